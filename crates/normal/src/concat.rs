//! Concatenations, their lengths, and equations between them.
//!
//! Normal form: a concatenation has two or more parts and none is empty. Short concatenations are inlined
//! and short neighbouring literals are joined; long ones stay shared, so chains take linear space.

use base::{Budget, Int, MAX_CHAR, Rope, Shape, Word};
use term::{Op, TermId};

use crate::{Args, Builder, Linear, Rewrite, rules};

const MAX_INLINED_PARTS: usize = 64;
const MAX_JOINED_LITERAL: usize = 4096;
/// One concatenation copies about this many characters at most, as many parts may be the same literal.
const MAX_COPIED: usize = 1 << 21;

/// One end of a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Front, Self::Back];

    /// The index of the item that is `distance` away from this end.
    pub fn index(self, len: usize, distance: usize) -> usize {
        if self == Self::Front { distance } else { len - 1 - distance }
    }

    /// `items` less `count` at this end.
    pub fn without<T>(self, items: &[T], count: usize) -> &[T] {
        if self == Self::Front { &items[count..] } else { &items[..items.len() - count] }
    }
}

/// Where `pattern` first occurs in `text`.
pub(crate) fn find(text: &Word, pattern: &Word) -> Option<usize> {
    let (text, pattern) = (Rope::from(text.clone()), Rope::from(pattern.clone()));
    text.find(&pattern, &Int::ZERO, &Budget::unlimited()).ok()??.to_usize()
}

impl Builder {
    /// The parts of a concatenation. Any other string is its own only part, unless it is empty.
    pub fn parts(&self, s: TermId) -> Args {
        match self.terms.op(s) {
            Op::Concat => self.args(s),
            _ if s == TermId::EMPTY => Args::new(),
            _ => [s][..].into(),
        }
    }

    pub fn concat(&mut self, args: &[TermId]) -> TermId {
        let mut flat = Args::new();
        for &arg in args.iter().filter(|&&arg| arg != TermId::EMPTY) {
            let inline = self.terms.op(arg) == Op::Concat && self.terms.args(arg).len() <= MAX_INLINED_PARTS;
            flat.extend_from_slice(if inline { self.terms.args(arg) } else { std::slice::from_ref(&arg) });
        }
        let mut parts = Args::new();
        let (mut rest, mut copied) = (&flat[..], 0);
        while let Some(&first) = rest.first() {
            let short =
                |&part: &TermId| self.terms.as_word(part).filter(|word| word.len() <= MAX_JOINED_LITERAL);
            let fits = |word: &&Word| {
                copied += word.len();
                copied <= MAX_COPIED
            };
            let run = rest.iter().map_while(short).take_while(fits).count();
            parts.push(if run > 1 {
                let joined: Vec<u32> =
                    rest[..run].iter().map_while(short).flat_map(|word| word.iter().copied()).collect();
                self.terms.string(joined)
            } else {
                first
            });
            rest = &rest[run.max(1)..];
        }
        self.unpaid += flat.len() + copied.min(MAX_COPIED) / 16;
        match parts[..] {
            [] => TermId::EMPTY,
            [only] => only,
            _ => self.terms.app(Op::Concat, &parts),
        }
    }

    /// A term for `word`, as large as its description.
    pub fn spell(&mut self, word: &Rope) -> TermId {
        word.fold(|shape, parts| match shape {
            Shape::Flat(chars) => self.terms.string(chars),
            Shape::Concat(_) => self.terms.app(Op::Concat, &parts),
            Shape::Repeat(_, count) => {
                let count = self.terms.int(count.clone());
                self.terms.app(Op::Repeat, &[parts[0], count])
            }
        })
    }

    /// Whether a literal part of `s` holds a marker, a character above the alphabet that notes a position.
    pub fn has_markers(&self, s: TermId) -> bool {
        let parts = self.parts(s);
        parts
            .iter()
            .filter_map(|&part| self.terms.as_word(part))
            .any(|word| word.iter().any(|&c| c > MAX_CHAR))
    }

    pub fn length(&mut self, s: TermId) -> Linear {
        let term = self.length_term(s);
        self.linear(term)
    }

    pub fn length_term(&mut self, s: TermId) -> TermId {
        if self.terms.op(s) != Op::Concat {
            return self.part_length(s);
        }
        if let Some(&known) = self.lengths.get(&s) {
            return known;
        }
        let lengths: Args = self.args(s).iter().map(|&part| self.part_length(part)).collect();
        let sum = self.sum(&self.total(lengths));
        self.lengths.insert(s, sum);
        sum
    }

    /// The length of `s` as a part of a concatenation: a nested concatenation's is one atom.
    pub fn part_length(&mut self, s: TermId) -> TermId {
        match self.terms.op(s) {
            Op::Str(id) => self.terms.int(self.terms.word(id).len()),
            Op::Unit(_) => self.terms.int(1),
            Op::Update => {
                let mut base = s;
                while let Some([inner, _, _]) =
                    self.matches(base, Op::Update).filter(|_| !self.lengths.contains_key(&base))
                {
                    base = inner;
                }
                let known = self.lengths.get(&base).copied().filter(|_| self.terms.op(base) == Op::Update);
                let length = known.unwrap_or_else(|| self.part_length(base));
                *self.lengths.entry(s).or_insert(length)
            }
            _ => self.terms.app(Op::Len, &[s]),
        }
    }

    pub fn is_empty(&mut self, s: TermId) -> TermId {
        let length = self.length(s);
        self.is_zero(length)
    }

    pub(crate) fn rewrite_equation(&mut self, a: TermId, b: TermId) -> Rewrite {
        // s = "" is |s| = 0.
        if a == TermId::EMPTY || b == TermId::EMPTY {
            return Some((rules::EmptyEquation, self.is_empty(if a == TermId::EMPTY { b } else { a })));
        }
        if self.terms.op(a) == Op::Concat || self.terms.op(b) == Op::Concat {
            let (mut left, mut right) = (self.parts(a), self.parts(b));
            let mut changed = false;
            for end in End::BOTH {
                match self.strip_common(&mut left, &mut right, end) {
                    Some(stripped) => changed |= stripped,
                    // a·u = b·v is false for different characters a and b.
                    None => return Some((rules::ClashingEnds, TermId::FALSE)),
                }
            }
            // w·u = w·v is u = v.
            if changed {
                let (a, b) = (self.concat(&left), self.concat(&right));
                return Some((rules::StripEqualEnds, self.eq(a, b)));
            }
            if self.lacks_components(a, b) || self.lacks_components(b, a) {
                return Some((rules::MissingComponent, TermId::FALSE));
            }
        }
        let gap = self.length(a) - self.length(b);
        let unequal = self.entails(&gap - 1) || self.entails(-&gap - 1);
        unequal.then_some((rules::UnequalLengths, TermId::FALSE))
    }

    /// `ite(c, u·a·v, u·b·v)` is `u·ite(c, a, b)·v`, so a string that merged branches append to is one concatenation.
    pub(crate) fn factor_ite(&mut self, condition: TermId, a: TermId, b: TermId) -> Rewrite {
        // A long concatenation is one part of what extends it.
        let parts = |s, other| if self.parts(other).contains(&s) { [s][..].into() } else { self.parts(s) };
        let (left, right): (Args, Args) = (parts(a, b), parts(b, a));
        let front = left.iter().zip(&right).take_while(|(a, b)| a == b).count();
        let back =
            left[front..].iter().rev().zip(right[front..].iter().rev()).take_while(|(a, b)| a == b).count();
        (front + back > 0).then(|| {
            let [a, b] = [&left, &right].map(|parts| self.concat(&parts[front..parts.len() - back]));
            let middle = self.ite(condition, a, b);
            (rules::FactorIte, self.concat(&[&left[..front], &[middle], &left[left.len() - back..]].concat()))
        })
    }

    /// Removes what both lists have at `end`, and says whether there was any. `None` if they clash there.
    pub(crate) fn strip_common(&mut self, left: &mut Args, right: &mut Args, end: End) -> Option<bool> {
        let (mut done, mut changed) = ([0, 0], false);
        while done[0] < left.len() && done[1] < right.len() {
            let (i, j) = (end.index(left.len(), done[0]), end.index(right.len(), done[1]));
            if left[i] != right[j] {
                let Some((u, v)) =
                    self.terms.as_word(left[i]).cloned().zip(self.terms.as_word(right[j]).cloned())
                else {
                    break;
                };
                let shared = u.len().min(v.len());
                if (0..shared).any(|k| u[end.index(u.len(), k)] != v[end.index(v.len(), k)]) {
                    return None;
                }
                [left[i], right[j]] = [u, v].map(|word| self.terms.string(end.without(&word, shared)));
            } else {
                [left[i], right[j]] = [TermId::EMPTY; 2];
            }
            done = [
                done[0] + usize::from(left[i] == TermId::EMPTY),
                done[1] + usize::from(right[j] == TermId::EMPTY),
            ];
            changed = true;
        }
        *left = end.without(left, done[0]).into();
        *right = end.without(right, done[1]).into();
        Some(changed)
    }

    /// Whether `text` is a literal in which the literal parts of `pattern` do not occur in their order.
    pub(crate) fn lacks_components(&self, text: TermId, pattern: TermId) -> bool {
        let Some(text) = self.terms.as_word(text) else { return false };
        let (text, budget) = (Rope::from(text.clone()), Budget::unlimited());
        let mut from = Int::ZERO;
        self.parts(pattern).iter().filter_map(|&part| self.terms.as_word(part)).any(|word| {
            let found = text.find(&word.clone().into(), &from, &budget).ok().flatten();
            found.map(|at| from = at + word.len() as i64).is_none()
        })
    }
}
