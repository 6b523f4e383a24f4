//! Rewrites of conversions, and their ranges.

use base::Int;
use lang::{CharSet, Regex};
use term::{Op, TermId};

use super::{ZERO_CODE, power_of_ten};
use crate::linear::Linear;
use crate::rewrite::{Range, Rewrite, Rewriter};
use crate::rule::Rule;

/// A longer string gets no constant bound on its value, which would only slow arithmetic down.
const MAX_BOUNDED_WIDTH: usize = 18;

/// The range of `to_int(s)`, from that of `|s|`.
pub fn value_range(length: Range) -> Range {
    let width = length.high.and_then(|high| high.to_usize()).filter(|&width| width <= MAX_BOUNDED_WIDTH);
    Range::new(-1, width.map(|width| power_of_ten(width) - 1))
}

/// The greatest length of `from_int(n)`, from the range of `n`.
pub fn longest_numeral(value: Range) -> Option<Int> {
    value.high.map(|high| if high.is_negative() { 0 } else { high.to_radix(10).len() }.into())
}

fn is_digit(code: &u32) -> bool {
    (ZERO_CODE..ZERO_CODE + 10).contains(code)
}

impl Rewriter {
    /// `[0-9]+`
    pub(super) fn digit_words(&mut self) -> Regex {
        let digit = self.languages().chars(CharSet::range(ZERO_CODE, ZERO_CODE + 9));
        self.languages().repeat(digit, Int::ONE, None)
    }

    pub fn rewrite_to_int(&mut self, s: TermId) -> Rewrite {
        let none = self.terms.int(-1);
        match (self.terms.op(s), &self.args(s)[..]) {
            // to_int(from_int(n)) is n, or -1 if that is negative.
            (Op::FromInt, &[n]) => {
                let valid = self.non_negative(self.linear(n));
                Some((Rule::NumeralRoundTrip, self.ite(valid, n, none)))
            }
            (Op::Ite, &[condition, a, b]) if self.is_constant(a) || self.is_constant(b) => {
                let [a, b] = [a, b].map(|branch| self.apply(Op::ToInt, &[branch]));
                Some((Rule::ValueOfChoice, self.ite(condition, a, b)))
            }
            (Op::Concat, parts) => {
                let mut words = parts.iter().filter_map(|&part| self.terms.as_word(part));
                words.any(|word| !word.iter().all(is_digit)).then_some((Rule::NotANumeral, none))
            }
            _ => None,
        }
    }

    /// A comparison that only asks for the sign of `to_int(s)` is `s ∈ [0-9]+` or its negation.
    pub fn sign_as_membership(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let (value, bound) = if self.terms.op(a) == Op::ToInt { (a, b) } else { (b, a) };
        let ([s], bound) = (self.matches(value, Op::ToInt)?, self.terms.as_int(bound)?.to_i64()?);
        let is_numeral = match (op, value == a, bound) {
            (Op::Eq, _, -1) | (Op::Le, true, -1) | (Op::Lt, true, 0) => false,
            (Op::Le, false, 0) | (Op::Lt, false, -1) => true,
            _ => return None,
        };
        if self.defined_width(s).is_some() {
            return None;
        }
        let digits = self.digit_words();
        let member = self.member(s, digits);
        Some((Rule::SignAsMembership, self.signed(member, is_numeral)))
    }

    /// An equation between `from_int(n)` and a literal or another numeral is one between numbers.
    pub fn numeral_equation(&mut self, a: TermId, b: TermId) -> Rewrite {
        let (numeral, other) = if self.terms.op(a) == Op::FromInt { (a, b) } else { (b, a) };
        let n = self.linear(self.matches::<1>(numeral, Op::FromInt)?[0]);
        if let Some([m]) = self.matches(other, Op::FromInt) {
            let m = self.linear(m);
            let negative = [&n, &m].map(|value| self.less(value, &Linear::default()));
            let cases = [self.same(&n, &m), self.and(negative)];
            return Some((Rule::NumeralEquation, self.or(cases)));
        }
        let result = match &self.terms.as_word(other)?[..] {
            [] => self.less(&n, &Linear::default()),
            [ZERO_CODE, _, ..] => TermId::FALSE,
            word if !word.iter().all(is_digit) => TermId::FALSE,
            _ => {
                let value = self.apply(Op::ToInt, &[other]);
                self.same(&n, &self.linear(value))
            }
        };
        Some((Rule::NumeralEquation, result))
    }
}
