//! Union, intersection and complement.
//!
//! Derivatives flatten, sort and deduplicate members without limit, which keeps their number finite. An
//! intersection gathers everything it excludes under one complement.

use base::Int;
use smallvec::{SmallVec, smallvec};

use crate::regex::Node;
use crate::{CharSet, Languages, Regex};

/// The public constructors leave wider operands nested, so that adding members one by one is linear.
const WIDEST_FLATTENED: usize = 64;
/// How far into each member a union looks for a counter to merge.
const MOST_HEADS: usize = 4;
pub(crate) const FLATTEN_ALL: usize = usize::MAX;

pub(crate) type Members = SmallVec<[Regex; 8]>;

impl Languages {
    pub fn union(&mut self, members: &[Regex]) -> Regex {
        self.join(members, WIDEST_FLATTENED)
    }

    pub fn inter(&mut self, members: &[Regex]) -> Regex {
        self.meet(members, &[], WIDEST_FLATTENED)
    }

    /// The words without markers that are not in `r`.
    pub fn complement(&mut self, r: Regex) -> Regex {
        self.meet(&[], &[r], WIDEST_FLATTENED)
    }

    /// The members of a union, or else `r` alone.
    pub(crate) fn alternatives<'a>(&'a self, r: &'a Regex) -> &'a [Regex] {
        if let Node::Union(members) = self.node(*r) { members } else { std::slice::from_ref(r) }
    }

    pub(crate) fn join(&mut self, operands: &[Regex], widest: usize) -> Regex {
        if let [only] = operands {
            return *only;
        }
        let mut pending = Members::from_slice(operands);
        let mut members = Members::new();
        let mut ranges: SmallVec<[(u32, u32); 16]> = SmallVec::new();
        let mut loops = Vec::new();
        while let Some(r) = pending.pop() {
            match self.node(r) {
                Node::Union(inner) if inner.len() <= widest => pending.extend_from_slice(inner),
                Node::Chars(set) => ranges.extend_from_slice(set.ranges()),
                _ => match self.as_counting(r) {
                    Some(term) => loops.push(term),
                    None => members.push(r),
                },
            }
        }
        if !ranges.is_empty() {
            members.push(self.chars(CharSet::from_ranges(ranges)));
        }
        self.merge_loops(loops, &mut members);
        members.sort_unstable();
        members.dedup();
        let has = |r: Regex| members.binary_search(&r).is_ok();
        if members
            .iter()
            .any(|&r| r == Regex::ALL || matches!(*self.node(r), Node::Complement(inner) if has(inner)))
        {
            members.retain(|r| self.facts(*r).marked);
            members.insert(0, Regex::ALL);
            members.sort_unstable();
        }
        if members.first() == Some(&Regex::EMPTY_WORD) && members[1..].iter().any(|&r| self.nullable(r)) {
            members.remove(0);
        }
        match members[..] {
            [] => Regex::NONE,
            [only] => only,
            _ => self.intern(Node::Union(members[..].into())),
        }
    }

    /// Takes `r` apart at its first loop that counts beyond 1, if that comes early.
    fn as_counting(&self, r: Regex) -> Option<Counting> {
        let mut heads = [Regex::EMPTY_WORD; MOST_HEADS];
        let mut rest = r;
        for at in 0..MOST_HEADS {
            let (head, tail) = self.split_head(rest);
            match self.node(head) {
                Node::Loop(body, lo, hi) if *hi.as_ref().unwrap_or(lo) > 1 => {
                    return Some(Counting {
                        around: (*body, tail, heads),
                        lo: lo.clone(),
                        hi: hi.clone(),
                        term: r,
                    });
                }
                _ if tail == Regex::EMPTY_WORD => break,
                _ => (heads[at], rest) = (head, tail),
            }
        }
        None
    }

    /// `H·B{a,b}·K ∪ H·B{c,d}·K` is one term when the counts overlap or touch.
    fn merge_loops(&mut self, mut loops: Vec<Counting>, out: &mut Members) {
        loops.sort_unstable();
        let mut loops = loops.into_iter().peekable();
        while let Some(Counting { around, lo, hi: first_hi, term }) = loops.next() {
            let mut hi = first_hi.clone();
            while let Some(next) =
                loops.next_if(|next| next.around == around && hi.as_ref().is_none_or(|hi| next.lo <= hi + 1))
            {
                hi = hi.zip(next.hi).map(|(a, b)| a.max(b));
            }
            if hi == first_hi {
                out.push(term);
            } else {
                let (body, tail, heads) = around;
                let merged = self.repeat(body, lo, hi);
                out.push(heads.into_iter().chain([merged]).rfold(tail, |rest, head| self.concat(head, rest)));
            }
        }
    }

    /// The words in all of `inside`, and in the complement of each of `outside`.
    pub(crate) fn meet(&mut self, inside: &[Regex], outside: &[Regex], widest: usize) -> Regex {
        if let ([only], []) = (inside, outside) {
            return *only;
        }
        let Some(mut parts) = self.gather(inside, outside, widest) else { return Regex::NONE };
        let (min, max) = self.common_bounds(&parts.members);
        if max.as_ref().is_some_and(|max| *max < min) || self.contradicts(&parts) {
            return Regex::NONE;
        }
        if max == Some(Int::ZERO) {
            return if parts.excluded.iter().any(|&r| self.nullable(r)) {
                Regex::NONE
            } else {
                Regex::EMPTY_WORD
            };
        }
        parts.excluded.retain(|r| {
            let facts = self.facts(*r);
            facts.max.as_ref().is_none_or(|most| *most >= min)
                && max.as_ref().is_none_or(|max| facts.min <= *max)
        });
        let Conjunction { mut members, excluded, unmarked, .. } = parts;
        if !excluded.is_empty() {
            let excluded = self.join(&excluded, widest);
            members.push(self.negate(excluded));
        }
        // `ALL` and bounds on the length go without saying where the other members imply them.
        let any = members
            .iter()
            .position(|&r| self.as_class_loop(r).is_some_and(|class| class.0 == Regex::ANY_CHAR));
        if let Some(any) = any.map(|at| members.remove(at)).or(unmarked.then_some(Regex::ALL)) {
            let ((min, max), facts) = (self.common_bounds(&members), self.facts(any));
            let bounded =
                facts.min <= min && facts.max.as_ref().is_none_or(|most| max.is_some_and(|max| max <= *most));
            if !bounded || members.iter().all(|&r| self.facts(r).marked) {
                members.push(any);
            }
        }
        members.sort_unstable();
        members.dedup();
        match members[..] {
            [] => Regex::ALL,
            [only] | [only @ Regex::NONE, ..] => only,
            _ => self.intern(Node::Inter(members[..].into())),
        }
    }

    /// Flattens a conjunction. `None` if it is plainly empty.
    fn gather(&mut self, inside: &[Regex], outside: &[Regex], widest: usize) -> Option<Conjunction> {
        let (mut inside, mut outside) = (Members::from_slice(inside), Members::from_slice(outside));
        let mut parts = Conjunction {
            members: smallvec![],
            excluded: smallvec![],
            implied: smallvec![],
            unmarked: false,
        };
        let mut class = None;
        loop {
            if let Some(r) = inside.pop() {
                parts.implied.push(r);
                match self.node(r) {
                    _ if r == Regex::NONE => return None,
                    _ if r == Regex::ALL => parts.unmarked = true,
                    Node::Inter(inner) if inner.len() <= widest => inside.extend_from_slice(inner),
                    Node::Complement(inner) => outside.push(*inner),
                    _ if self.as_class_loop(r).is_none() => parts.members.push(r),
                    _ => match class.take() {
                        Some(other) => inside.push(self.meet_class_loops(r, other)),
                        None => class = Some(r),
                    },
                }
            } else if let Some(r) = outside.pop() {
                parts.unmarked = true;
                match self.node(r) {
                    _ if r == Regex::NONE => {}
                    _ if r == Regex::ALL => return None,
                    Node::Union(inner) if inner.len() <= widest => outside.extend_from_slice(inner),
                    Node::Complement(inner) => inside.push(*inner),
                    _ => match self.as_occurrence(r).map(CharSet::complement) {
                        Some(others) => {
                            let others = self.chars(others);
                            inside.push(self.star(others));
                        }
                        None => parts.excluded.push(r),
                    },
                }
            } else {
                parts.members.extend(class);
                parts.excluded.sort_unstable();
                parts.implied.sort_unstable();
                return Some(parts);
            }
        }
    }

    /// Whether something is both required and excluded.
    fn contradicts(&self, parts: &Conjunction) -> bool {
        let within = |some: &[Regex], all: &[Regex]| some.iter().all(|r| all.binary_search(r).is_ok());
        let required = |r: Regex| matches!(self.node(r), Node::Inter(inner) if within(inner, &parts.implied));
        !parts.excluded.is_empty()
            && (parts.implied.iter().any(|r| within(self.alternatives(r), &parts.excluded))
                || parts.excluded.iter().any(|&r| required(r)))
    }

    /// Reads `r` as `ALL·C·ALL`.
    fn as_occurrence(&self, r: Regex) -> Option<&CharSet> {
        let Node::Concat(Regex::ALL, rest) = *self.node(r) else { return None };
        let Node::Concat(class, Regex::ALL) = *self.node(rest) else { return None };
        if let Node::Chars(set) = self.node(class) { Some(set) } else { None }
    }

    fn meet_class_loops(&mut self, a: Regex, b: Regex) -> Regex {
        let set = self.as_class_loop(a).zip(self.as_class_loop(b)).map(|(a, b)| a.1.intersect(b.1));
        let (lo, hi) = self.common_bounds(&[a, b]);
        let class = self.chars(set.unwrap_or_default());
        self.repeat(class, lo, hi)
    }

    /// The complement, with no regard for the members of `r`.
    fn negate(&mut self, r: Regex) -> Regex {
        if r != Regex::EMPTY_WORD && self.as_class_loop(r).is_none_or(|class| class.0 != Regex::ANY_CHAR) {
            return self.intern(Node::Complement(r));
        }
        let (lo, hi) = self.length_bounds(r);
        let shorter = self.repeat(Regex::ANY_CHAR, Int::ZERO, Some(lo - 1));
        let longer = hi.map_or(Regex::NONE, |hi| self.repeat(Regex::ANY_CHAR, hi + 1, None));
        self.union(&[shorter, longer])
    }
}

/// A term `H·B{lo,hi}·K`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Counting {
    /// `B`, `K` and the factors of `H`.
    around: (Regex, Regex, [Regex; MOST_HEADS]),
    lo: Int,
    hi: Option<Int>,
    term: Regex,
}

struct Conjunction {
    members: Members,
    /// Sorted.
    excluded: Members,
    /// Every language met on the way that holds the result. Sorted.
    implied: Members,
    /// The result lies within `ALL`.
    unmarked: bool,
}
