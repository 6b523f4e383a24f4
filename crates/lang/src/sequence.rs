//! The constructors that put words one after another: characters, words, concatenations and loops.
//!
//! Concatenations lean right where that is cheap. Nothing depends on it but sharing.

use base::{Int, Map, Rope, Shape};
use smallvec::SmallVec;

use crate::regex::Node;
use crate::{CharSet, Languages, Regex};

/// A left operand of more factors stays nested, so that building a long concatenation is linear.
const MOST_REASSOCIATED: usize = 8;
/// A run of one character is a loop from this length on.
const SHORTEST_RUN: usize = 32;

impl Languages {
    pub fn chars(&mut self, set: CharSet) -> Regex {
        self.intern(Node::Chars(set))
    }

    pub fn word(&mut self, word: &[u32]) -> Regex {
        let mut rest = Regex::EMPTY_WORD;
        for run in word.chunk_by(|a, b| a == b).rev() {
            let c = self.chars(CharSet::single(run[0]));
            if run.len() >= SHORTEST_RUN {
                let run = self.repeat(c, run.len().into(), Some(run.len().into()));
                rest = self.prepend(run, rest);
            } else {
                run.iter().for_each(|_| rest = self.prepend(c, rest));
            }
        }
        rest
    }

    /// The language of one word, of a size in the rope's description.
    pub fn rope(&mut self, rope: &Rope) -> Regex {
        let mut built: Map<usize, Regex> = Map::default();
        let mut stack = vec![(rope, false)];
        while let Some((top, expanded)) = stack.pop() {
            let r = match top.shape() {
                _ if built.contains_key(&top.address()) => continue,
                Shape::Flat(word) => self.word(word),
                Shape::Concat(parts) if expanded => parts
                    .iter()
                    .rfold(Regex::EMPTY_WORD, |rest, part| self.concat(built[&part.address()], rest)),
                Shape::Repeat(body, count) if expanded => {
                    self.repeat(built[&body.address()], count.clone(), Some(count.clone()))
                }
                Shape::Concat(parts) => {
                    stack.push((top, true));
                    stack.extend(parts.iter().map(|part| (part, false)));
                    continue;
                }
                Shape::Repeat(body, _) => {
                    stack.extend([(top, true), (body, false)]);
                    continue;
                }
            };
            built.insert(top.address(), r);
        }
        built[&rope.address()]
    }

    pub fn concat(&mut self, a: Regex, b: Regex) -> Regex {
        if b == Regex::EMPTY_WORD {
            return a;
        }
        let mut heads: SmallVec<[Regex; MOST_REASSOCIATED]> = SmallVec::new();
        let mut last = a;
        while let Node::Concat(head, tail) = *self.node(last) {
            if heads.len() == MOST_REASSOCIATED {
                return self.prepend(a, b);
            }
            heads.push(head);
            last = tail;
        }
        let rest = self.prepend(last, b);
        heads.into_iter().rfold(rest, |rest, head| self.prepend(head, rest))
    }

    pub fn concat_all(&mut self, factors: &[Regex]) -> Regex {
        factors.iter().rfold(Regex::EMPTY_WORD, |rest, &factor| self.concat(factor, rest))
    }

    pub fn star(&mut self, r: Regex) -> Regex {
        self.repeat(r, Int::ZERO, None)
    }

    /// From `lo` to `hi` words of `body` in a row. `None` is no upper bound, and `lo > hi` gives `NONE`.
    pub fn repeat(&mut self, mut body: Regex, lo: Int, mut hi: Option<Int>) -> Regex {
        let mut lo = lo.max(Int::ZERO);
        if hi.as_ref().is_some_and(|hi| *hi < lo) || (body == Regex::NONE && lo.is_positive()) {
            return Regex::NONE;
        }
        if hi == Some(Int::ZERO) || body == Regex::NONE || body == Regex::EMPTY_WORD {
            return Regex::EMPTY_WORD;
        }
        loop {
            if hi == Some(Int::ONE) && (lo == 1 || self.nullable(body)) {
                return body;
            }
            if self.nullable(body) {
                lo = Int::ZERO;
            }
            match self.node(body).clone() {
                Node::Union(members) if members[0] == Regex::EMPTY_WORD => body = self.union(&members[1..]),
                Node::Loop(inner, least, most)
                    if counts_are_contiguous(&least, most.as_ref(), &lo, hi.as_ref()) =>
                {
                    (body, lo, hi) = (inner, least * lo, most.zip(hi).map(|(most, hi)| most * hi));
                }
                // A leading `ALL` swallows any further rounds.
                Node::Concat(Regex::ALL, _)
                    if !self.facts(body).marked && lo <= 1 && hi != Some(Int::ONE) =>
                {
                    hi = Some(Int::ONE);
                }
                _ => return self.intern(Node::Loop(body, lo, hi)),
            }
        }
    }

    /// What is left of the loop `body{lo,hi}` after `rounds`, which is at most `hi`.
    pub(crate) fn loop_after(&mut self, body: Regex, lo: &Int, hi: Option<&Int>, rounds: &Int) -> Regex {
        self.repeat(body, lo - rounds, hi.map(|hi| hi - rounds))
    }

    /// The first factor and the rest.
    pub(crate) fn split_head(&self, r: Regex) -> (Regex, Regex) {
        match *self.node(r) {
            Node::Concat(head, tail) => (head, tail),
            _ => (r, Regex::EMPTY_WORD),
        }
    }

    /// Reads `r` as `C{lo,hi}` for a set of characters `C`.
    pub(crate) fn as_class_loop(&self, r: Regex) -> Option<(Regex, &CharSet)> {
        let class = if let Node::Loop(body, ..) = self.node(r) { *body } else { r };
        if let Node::Chars(set) = self.node(class) { Some((class, set)) } else { None }
    }

    fn prepend(&mut self, mut head: Regex, mut rest: Regex) -> Regex {
        loop {
            match (head, rest) {
                (Regex::NONE, _) | (_, Regex::NONE) => return Regex::NONE,
                (Regex::EMPTY_WORD, only) | (only, Regex::EMPTY_WORD) => return only,
                _ => {}
            }
            let (next, tail) = self.split_head(rest);
            match self.fuse(head, next) {
                Some(fused) => (head, rest) = (fused, tail),
                None => return self.intern(Node::Concat(head, rest)),
            }
        }
    }

    /// One factor for `a·b`, if there is one.
    fn fuse(&mut self, a: Regex, b: Regex) -> Option<Regex> {
        let absorbed = |r: Regex| self.nullable(r) && !self.facts(r).marked;
        if (a == Regex::ALL && absorbed(b)) || (b == Regex::ALL && absorbed(a)) {
            return Some(Regex::ALL);
        }
        if a == b && matches!(self.node(a), Node::Loop(_, lo, None) if lo.is_zero()) {
            return Some(a);
        }
        let ((class, set), (other, _)) = (self.as_class_loop(a)?, self.as_class_loop(b)?);
        // The doubled letters of a word stay letters.
        if class != other || (a == class && b == class && set.as_single().is_some()) {
            return None;
        }
        let ((lo, hi), (more_lo, more_hi)) = (self.length_bounds(a), self.length_bounds(b));
        Some(self.repeat(class, lo + more_lo, hi.zip(more_hi).map(|(hi, more)| hi + more)))
    }
}

/// Whether `lo` to `hi` rounds of `least` to `most` each give an interval of totals.
fn counts_are_contiguous(least: &Int, most: Option<&Int>, lo: &Int, hi: Option<&Int>) -> bool {
    // The gaps between consecutive rounds only narrow, so the first decides.
    hi == Some(lo) || *least <= 1 || most.map_or(lo.is_positive(), |most| (lo + 1) * least <= lo * most + 1)
}
