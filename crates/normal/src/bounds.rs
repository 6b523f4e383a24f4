//! What is known about an integer term under every model.
//!
//! Invariant: the range of an atom never changes, and arithmetic is given that same range. So a
//! comparison that ranges decide is never needed by the search.

use base::{Int, MAX_CHAR};
use term::{Op, Sort, TermId};

use crate::{Builder, Linear, Role};

/// How far below an atom the search for its range goes.
const RANGE_DEPTH: u32 = 12;
/// How many atoms one entailment check replaces by their symbolic bounds.
const ENTAILMENT_STEPS: usize = 6;

/// Inclusive bounds. `None` is unbounded.
#[derive(Clone, Debug, Default)]
pub struct Range {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl Range {
    pub fn new(low: impl Into<Int>, high: Option<Int>) -> Self {
        Self { low: Some(low.into()), high }
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }
}

impl Builder {
    pub fn range(&mut self, linear: &Linear) -> Range {
        self.range_within(linear, RANGE_DEPTH)
    }

    fn range_within(&mut self, linear: &Linear, depth: u32) -> Range {
        let mut sum = Range::new(linear.constant.clone(), Some(linear.constant.clone()));
        for (atom, factor) in &linear.summands {
            let Range { low, high } = self.range_of_atom(*atom, depth);
            let (low, high) = if factor.is_negative() { (high, low) } else { (low, high) };
            sum.low = sum.low.zip(low).map(|(sum, low)| sum + low * factor);
            sum.high = sum.high.zip(high).map(|(sum, high)| sum + high * factor);
            if sum.low.is_none() && sum.high.is_none() {
                break;
            }
        }
        sum
    }

    fn range_of_atom(&mut self, atom: TermId, depth: u32) -> Range {
        if let Some(range) = self.ranges.get(&atom) {
            return range.clone();
        }
        let range = self.derive_range(atom, depth);
        self.ranges.insert(atom, range.clone());
        range
    }

    /// The range of an integer term, or of a string's length, looking at most `depth` levels down.
    pub fn measure(&mut self, term: TermId, depth: u32) -> Range {
        let is_string = self.terms.sort(term) == Sort::String;
        let Some(depth) = depth.checked_sub(1) else {
            return Range { low: is_string.then_some(Int::ZERO), high: None };
        };
        let linear = if is_string { self.length(term) } else { self.linear(term) };
        self.range_within(&linear, depth)
    }

    fn derive_range(&mut self, atom: TermId, depth: u32) -> Range {
        if let Some(range) = self.theories.range(self, atom, depth) {
            return range;
        }
        match (self.terms.op(atom), &self.args(atom)[..]) {
            (Op::Len, &[s]) => self.length_range(s, depth),
            (Op::Ite, &[_, a, b]) => self.measure(a, depth).hull(self.measure(b, depth)),
            (Op::IndexOf | Op::LastIndexOf, &[s, ..]) => Range::new(-1, self.measure(s, depth).high),
            (Op::ToCode, _) => Range::new(-1, Some(MAX_CHAR.into())),
            (Op::Read, _) => Range::new(0, Some(MAX_CHAR.into())),
            _ if let Some((Role { range: [low, high], .. }, _)) = self.role(atom) => {
                Range { low: low.map(Int::from), high: high.map(Int::from) }
            }
            (Op::Div | Op::Mod, &[a, b]) if let Some(k) = self.terms.as_int(b).filter(|k| !k.is_zero()) => {
                let k = k.clone();
                if self.terms.op(atom) == Op::Mod {
                    return Range::new(0, Some(k.abs() - 1));
                }
                let Range { low, high } = self.measure(a, depth);
                let (low, high) = if k.is_negative() { (high, low) } else { (low, high) };
                Range { low: low.map(|low| low.div_euclid(&k)), high: high.map(|high| high.div_euclid(&k)) }
            }
            _ => Range::default(),
        }
    }

    fn length_range(&mut self, s: TermId, depth: u32) -> Range {
        let high = match (self.terms.op(s), &self.args(s)[..]) {
            (Op::Ite, &[_, a, b]) => return self.measure(a, depth).hull(self.measure(b, depth)),
            (Op::Substr, &[base, _, count]) => {
                let limits = [self.measure(base, depth).high, self.measure(count, depth).high];
                limits.into_iter().flatten().min().map(|high| high.max(Int::ZERO))
            }
            (Op::Replace, &[base, _, with]) => {
                self.measure(base, depth).high.zip(self.measure(with, depth).high).map(|(a, b)| a + b)
            }
            (Op::FromCode, _) => Some(Int::ONE),
            _ => None,
        };
        Range::new(0, high)
    }

    /// Whether ranges alone show `linear ≥ 0`.
    pub fn is_plainly_non_negative(&mut self, linear: &Linear) -> bool {
        self.range(linear).low.is_some_and(|low| !low.is_negative())
    }

    /// Whether `linear ≥ 0` under every model, also by how a result's size is bounded by its arguments'.
    pub fn entails(&mut self, mut linear: Linear) -> bool {
        for _ in 0..ENTAILMENT_STEPS {
            if self.is_plainly_non_negative(&linear) {
                return true;
            }
            let mut negative =
                linear.summands.iter().enumerate().rev().filter(|(_, summand)| summand.1.is_negative());
            let Some((index, bound)) =
                negative.find_map(|(index, summand)| Some((index, self.ceiling(summand.0)?)))
            else {
                return false;
            };
            let (_, factor) = linear.summands.remove(index);
            linear = linear + bound.scaled(&factor);
        }
        false
    }

    /// A form that `atom` never exceeds.
    fn ceiling(&mut self, atom: TermId) -> Option<Linear> {
        let inner = self.matches(atom, Op::Len).map_or(atom, |[s]| s);
        match (self.terms.op(inner), &self.args(inner)[..]) {
            (Op::Substr | Op::IndexOf | Op::LastIndexOf, &[s, ..]) => Some(self.length(s)),
            (Op::Replace, &[s, pattern, with]) => {
                let (length, added) = (self.length(s), self.length(with));
                let shrinks = self.length(pattern) - &added;
                Some(if self.is_plainly_non_negative(&shrinks) { length } else { length + added })
            }
            _ => None,
        }
    }
}
