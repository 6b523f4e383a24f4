//! The definitions of `to_int` and `from_int`.
//!
//! `from_int` is defined completely by `to_int`, and so is `to_int` of a string that is always short. Of any
//! other string, only the sign of the value is.

use base::Int;
use lang::{CharSet, Regex};
use normal::{Builder, Linear};
use term::{Op, TermId};

use super::ZERO_CODE;
use super::rewrite::digit_words;

/// A string that is never longer gets a digit sum for each length at once, and needs no membership.
const MAX_DEFINED_WIDTH: usize = 4;

/// The greatest length of `s`, if that is small enough to define its value by cases.
pub fn defined_width(build: &mut Builder, s: TermId) -> Option<usize> {
    let length = build.length(s);
    build.range(&length).high?.to_usize().filter(|&width| width <= MAX_DEFINED_WIDTH)
}

pub fn define_to_int(build: &mut Builder, value: TermId, s: TermId) -> TermId {
    let value = build.linear(value);
    let signed = build.non_negative(value.clone());
    let Some(width) = defined_width(build, s) else {
        let digits = digit_words(build);
        let (member, negative) = (build.member(s, digits), build.not(signed));
        return build.ite(member, signed, negative);
    };
    let (length, mut sums) = (build.length(s), TermId::FALSE);
    let mut valid = vec![build.non_negative(&length - 1)];
    for count in (1..=width).rev() {
        let cases = [build.less(&length, &Linear::constant(count)), is_digit_at(build, s, count - 1)];
        valid.push(build.or(cases));
        let (ends, sum) = (build.at_most(&length, &Linear::constant(count)), digit_sum(build, s, count));
        let right = build.same(&value, &sum);
        sums = build.ite(ends, right, sums);
    }
    let valid = build.and(valid);
    let (numeral, invalid) = (build.and([valid, sums]), build.not(valid));
    build.ite(signed, numeral, invalid)
}

/// For `n ≥ 0`, `from_int(n)` has the value `n` and no needless zero in front. Otherwise it is empty.
pub fn define_from_int(build: &mut Builder, s: TermId, n: TermId) -> TermId {
    let (n, value) = (build.linear(n), build.terms.app(Op::ToInt, &[s]));
    let canonical = if defined_width(build, s).is_some() {
        let (length, first) = (build.length(s), build.read(s, &Linear::default()));
        let cases = [build.non_negative(-&length + 1), build.less(&Linear::constant(ZERO_CODE), &first)];
        build.or(cases)
    } else {
        let canonical = canonical_numerals(build);
        build.member(s, canonical)
    };
    let parts = [build.same(&build.linear(value), &n), canonical];
    let (valid, numeral, empty) = (build.non_negative(n), build.and(parts), build.is_empty(s));
    build.ite(valid, numeral, empty)
}

/// `from_int(to_int(s))` is `s` if that is a numeral with no needless zero in front.
pub fn restore_numeral(build: &mut Builder, numeral: TermId, s: TermId) -> TermId {
    let canonical = canonical_numerals(build);
    let (is_canonical, same) = (build.member(s, canonical), build.eq(numeral, s));
    build.implies(is_canonical, same)
}

/// `0|[1-9][0-9]*`
pub fn canonical_numerals(build: &mut Builder) -> Regex {
    let languages = build.languages();
    let [zero, first, digit] = [(0, 0), (1, 9), (0, 9)]
        .map(|(low, high)| languages.chars(CharSet::range(ZERO_CODE + low, ZERO_CODE + high)));
    let rest = languages.star(digit);
    let positive = languages.concat(first, rest);
    languages.union(&[zero, positive])
}

pub fn is_digit_at(build: &mut Builder, s: TermId, index: usize) -> TermId {
    let code = build.read(s, &Linear::constant(index));
    build.within(&code, &ZERO_CODE.into(), Some(&(ZERO_CODE + 9).into()))
}

/// The value of the first `width` characters of `s`, if they are digits.
pub fn digit_sum(build: &mut Builder, s: TermId, width: usize) -> Linear {
    (0..width).fold(Linear::default(), |sum, index| {
        sum.scaled(&Int::small(10)) + build.read(s, &Linear::constant(index)) - i64::from(ZERO_CODE)
    })
}
