//! Rewrites of conversions, and their ranges.

use base::Int;
use lang::{CharSet, Regex};
use normal::{Builder, Linear, Phase, Range, Rewrite, Rewrites};
use term::{Op, Sort, TermId};

use super::define::defined_width;
use super::{MAX_WRITTEN_BITS, ZERO_CODE, power_of_ten, rules};

/// A longer string gets no constant bound on its value, which would only slow arithmetic down.
pub const MAX_BOUNDED_WIDTH: usize = 18;

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        match (phase, op, args) {
            (Phase::BeforeCore, Op::ToInt, &[s]) => rewrite_to_int(build, s),
            (Phase::BeforeCore, Op::Eq, &[a, b]) if build.terms.sort(a) == Sort::String => {
                numeral_equation(build, a, b)
            }
            (Phase::BeforeCore, Op::Eq | Op::Le | Op::Lt, &[a, b]) => sign_as_membership(build, op, a, b),
            _ => None,
        }
    }

    fn range(&self, build: &mut Builder, atom: TermId, depth: u32) -> Option<Range> {
        if let Some([s]) = build.matches(atom, Op::ToInt) {
            return Some(value_range(build.measure(s, depth)));
        }
        let [n] = build.matches(build.matches::<1>(atom, Op::Len)?[0], Op::FromInt)?;
        Some(Range::new(0, longest_numeral(build.measure(n, depth))))
    }
}

/// The range of `to_int(s)`, from that of `|s|`.
fn value_range(length: Range) -> Range {
    let width = length.high.and_then(|high| high.to_usize()).filter(|&width| width <= MAX_BOUNDED_WIDTH);
    Range::new(-1, width.map(|width| power_of_ten(width) - 1))
}

/// The greatest length of `from_int(n)`, from the range of `n`.
fn longest_numeral(value: Range) -> Option<Int> {
    value
        .high
        .filter(|high| high.bit_len() <= MAX_WRITTEN_BITS)
        .map(|high| if high.is_negative() { 0 } else { high.to_radix(10).len() }.into())
}

fn is_digit(code: &u32) -> bool {
    (ZERO_CODE..ZERO_CODE + 10).contains(code)
}

/// `[0-9]+`
pub fn digit_words(build: &mut Builder) -> Regex {
    let digit = build.languages().chars(CharSet::range(ZERO_CODE, ZERO_CODE + 9));
    build.languages().repeat(digit, Int::ONE, None)
}

fn rewrite_to_int(build: &mut Builder, s: TermId) -> Rewrite {
    let none = build.terms.int(-1);
    match (build.terms.op(s), &build.args(s)[..]) {
        // to_int(from_int(n)) is n, or -1 if that is negative.
        (Op::FromInt, &[n]) => {
            let valid = build.non_negative(build.linear(n));
            Some((rules::NumeralRoundTrip, build.ite(valid, n, none)))
        }
        (Op::Ite, &[condition, a, b]) if build.is_constant(a) || build.is_constant(b) => {
            let [a, b] = [a, b].map(|branch| build.apply(Op::ToInt, &[branch]));
            Some((rules::ValueOfChoice, build.ite(condition, a, b)))
        }
        (Op::Concat, parts) => {
            let mut words = parts.iter().filter_map(|&part| build.terms.as_word(part));
            words.any(|word| !word.iter().all(is_digit)).then_some((rules::NotANumeral, none))
        }
        _ => None,
    }
}

/// A comparison that only asks for the sign of `to_int(s)` is `s ∈ [0-9]+` or its negation.
fn sign_as_membership(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    let (value, bound) = if build.terms.op(a) == Op::ToInt { (a, b) } else { (b, a) };
    let ([s], bound) = (build.matches(value, Op::ToInt)?, build.terms.as_int(bound)?.to_i64()?);
    let is_numeral = match (op, value == a, bound) {
        (Op::Eq, _, -1) | (Op::Le, true, -1) | (Op::Lt, true, 0) => false,
        (Op::Le, false, 0) | (Op::Lt, false, -1) => true,
        _ => return None,
    };
    if defined_width(build, s).is_some() {
        return None;
    }
    let digits = digit_words(build);
    let member = build.member(s, digits);
    Some((rules::SignAsMembership, build.signed(member, is_numeral)))
}

/// An equation between `from_int(n)` and a literal or another numeral is one between numbers.
fn numeral_equation(build: &mut Builder, a: TermId, b: TermId) -> Rewrite {
    let (numeral, other) = if build.terms.op(a) == Op::FromInt { (a, b) } else { (b, a) };
    let n = build.linear(build.matches::<1>(numeral, Op::FromInt)?[0]);
    if let Some([m]) = build.matches(other, Op::FromInt) {
        let m = build.linear(m);
        let negative = [&n, &m].map(|value| build.less(value, &Linear::default()));
        let cases = [build.same(&n, &m), build.and(negative)];
        return Some((rules::NumeralEquation, build.or(cases)));
    }
    let result = match &build.terms.as_word(other)?[..] {
        [] => build.less(&n, &Linear::default()),
        [ZERO_CODE, _, ..] => TermId::FALSE,
        word if !word.iter().all(is_digit) => TermId::FALSE,
        _ => {
            let value = build.apply(Op::ToInt, &[other]);
            build.same(&n, &build.linear(value))
        }
    };
    Some((rules::NumeralEquation, result))
}
