//! The definitions of `to_int` and `from_int`.
//!
//! `from_int` is defined completely by `to_int`, and so is `to_int` of a string that is always short. Of any
//! other string, only the sign of the value is.

use base::Int;
use lang::{CharSet, Regex};
use term::{Op, TermId};

use super::ZERO_CODE;
use crate::linear::Linear;
use crate::rewrite::Rewriter;

/// A string that is never longer gets a digit sum for each length at once, and needs no membership.
const MAX_DEFINED_WIDTH: usize = 4;

impl Rewriter {
    /// The greatest length of `s`, if that is small enough to define its value by cases.
    pub(super) fn defined_width(&mut self, s: TermId) -> Option<usize> {
        let length = self.length(s);
        self.range(&length).high?.to_usize().filter(|&width| width <= MAX_DEFINED_WIDTH)
    }

    pub fn define_to_int(&mut self, value: TermId, s: TermId) -> TermId {
        let value = self.linear(value);
        let signed = self.non_negative(value.clone());
        let Some(width) = self.defined_width(s) else {
            let digits = self.digit_words();
            let (member, negative) = (self.member(s, digits), self.not(signed));
            return self.ite(member, signed, negative);
        };
        let (length, mut sums) = (self.length(s), TermId::FALSE);
        let mut valid = vec![self.non_negative(&length - 1)];
        for count in (1..=width).rev() {
            let cases = [self.less(&length, &Linear::constant(count)), self.is_digit_at(s, count - 1)];
            valid.push(self.or(cases));
            let (ends, sum) = (self.at_most(&length, &Linear::constant(count)), self.digit_sum(s, count));
            let right = self.same(&value, &sum);
            sums = self.ite(ends, right, sums);
        }
        let valid = self.and(valid);
        let (numeral, invalid) = (self.and([valid, sums]), self.not(valid));
        self.ite(signed, numeral, invalid)
    }

    /// For `n ≥ 0`, `from_int(n)` has the value `n` and no needless zero in front. Otherwise it is empty.
    pub fn define_from_int(&mut self, s: TermId, n: TermId) -> TermId {
        let (n, value) = (self.linear(n), self.terms.app(Op::ToInt, &[s]));
        let canonical = if self.defined_width(s).is_some() {
            let (length, first) = (self.length(s), self.read(s, &Linear::default()));
            let cases = [self.non_negative(-&length + 1), self.less(&Linear::constant(ZERO_CODE), &first)];
            self.or(cases)
        } else {
            let canonical = self.canonical_numerals();
            self.member(s, canonical)
        };
        let parts = [self.same(&self.linear(value), &n), canonical];
        let (valid, numeral, empty) = (self.non_negative(n), self.and(parts), self.is_empty(s));
        self.ite(valid, numeral, empty)
    }

    /// `0|[1-9][0-9]*`
    pub(super) fn canonical_numerals(&mut self) -> Regex {
        let languages = self.languages();
        let [zero, first, digit] = [(0, 0), (1, 9), (0, 9)]
            .map(|(low, high)| languages.chars(CharSet::range(ZERO_CODE + low, ZERO_CODE + high)));
        let rest = languages.star(digit);
        let positive = languages.concat(first, rest);
        languages.union(&[zero, positive])
    }

    pub(super) fn is_digit_at(&mut self, s: TermId, index: usize) -> TermId {
        let code = self.read(s, &Linear::constant(index));
        self.within(&code, &ZERO_CODE.into(), Some(&(ZERO_CODE + 9).into()))
    }

    /// The value of the first `width` characters of `s`, if they are digits.
    pub(super) fn digit_sum(&mut self, s: TermId, width: usize) -> Linear {
        (0..width).fold(Linear::default(), |sum, index| {
            sum.scaled(&Int::small(10)) + self.read(s, &Linear::constant(index)) - i64::from(ZERO_CODE)
        })
    }
}
