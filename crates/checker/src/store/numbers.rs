//! Sums, inequalities, products and quotients.

use base::Int;
use term::Sort;

use super::{Form, Fun, Store, Term};

/// A longer sum gets a name, so that a nest of sums takes linear space.
const LONGEST_SUM: usize = 256;
/// A product whose coefficients would have more bits is not multiplied out.
const LONGEST_COEFFICIENT: usize = 1 << 16;

fn common_divisor(form: &Form, start: Int) -> Int {
    form.summands.iter().fold(start, |divisor, (_, coefficient)| divisor.gcd(coefficient))
}

fn bit_length(form: &Form) -> usize {
    form.summands.iter().fold(form.constant.bit_len(), |bits, summand| bits.max(summand.1.bit_len()))
}

impl Store {
    pub fn numeral(&mut self, value: impl Into<Int>) -> Term {
        self.sum(Form::constant(value))
    }

    pub fn as_numeral(&self, term: Term) -> Option<&Int> {
        match self.fun(term) {
            Fun::Sum(form, denominator) if *denominator == 1 => form.as_constant(),
            _ => None,
        }
    }

    /// A number as a form over a positive denominator.
    pub fn fraction(&self, number: Term) -> (Form, Int) {
        match self.fun(number) {
            Fun::Sum(form, denominator) => ((**form).clone(), denominator.clone()),
            _ => (Form::unknown(number), Int::ONE),
        }
    }

    /// An integer as a form.
    pub fn form(&self, integer: Term) -> Form {
        debug_assert!(self.sort(integer) != Sort::Real);
        self.fraction(integer).0
    }

    /// Whether a form has only integer values.
    pub fn is_integral(&self, form: &Form) -> bool {
        form.unknowns().all(|unknown| self.sort(unknown) != Sort::Real)
    }

    pub fn sum(&mut self, form: Form) -> Term {
        self.ratio(form, Int::ONE)
    }

    /// `form / denominator`, where the denominator is not zero.
    pub fn ratio(&mut self, mut form: Form, mut denominator: Int) -> Term {
        self.charge_for(&form, denominator.bit_len());
        if denominator != 1 {
            let divisor = common_divisor(&form, denominator.gcd(&form.constant));
            let divisor = if denominator.is_negative() { -divisor } else { divisor };
            form.map(|number| number.div_floor(&divisor));
            denominator = denominator.div_floor(&divisor);
        }
        match &form.summands[..] {
            [(only, factor)] if *factor == 1 && form.constant.is_zero() && denominator == 1 => *only,
            _ => {
                let sort = if denominator == 1 && self.is_integral(&form) { Sort::Int } else { Sort::Real };
                self.intern(Fun::Sum(form.into(), denominator), sort, &[])
            }
        }
    }

    fn charge_for(&mut self, form: &Form, other_bits: usize) {
        let (count, words) = (1 + form.summands.len(), 1 + bit_length(form).max(other_bits) / 64);
        self.work += count as u64 * words as u64 * (1 + words as u64 / 32);
        let (widest, longest) = self.extent;
        self.extent = (widest.max(count), longest.max(words));
        self.space += 4 * (self.extent.0 * self.extent.1 - widest * longest);
    }

    pub fn add(&mut self, parts: &[Term]) -> Term {
        let mut parts = parts.to_vec();
        parts.sort_unstable();
        // A part that is there many times is copied once.
        let fractions = Vec::from_iter(parts.chunk_by(Term::eq).map(|same| {
            let (form, denominator) = self.fraction(same[0]);
            (if same.len() > 1 { form.scaled(&same.len().into()) } else { form }, denominator)
        }));
        let common = fractions.iter().fold(Int::ONE, |all, (_, own)| own.div_floor(&own.gcd(&all)) * all);
        let scaled = Vec::from_iter(fractions.iter().map(|(form, own)| form.scaled(&common.div_floor(own))));
        let constant = scaled.iter().map(|form| form.constant.clone()).sum();
        let total = Form::new(scaled.into_iter().flat_map(|form| form.summands).collect(), constant);
        let is_long = total.summands.len() > LONGEST_SUM;
        let sum = self.ratio(total, common);
        if is_long { self.named(sum) } else { sum }
    }

    pub fn named(&mut self, number: Term) -> Term {
        self.intern(Fun::Named, self.sort(number), &[number])
    }

    pub fn product(&mut self, a: Term, b: Term) -> Term {
        let ((left, left_denominator), (right, right_denominator)) = (self.fraction(a), self.fraction(b));
        let denominator = left_denominator * right_denominator;
        let is_short = bit_length(&left) + bit_length(&right) + denominator.bit_len() <= LONGEST_COEFFICIENT;
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) if is_short => self.ratio(right.scaled(factor), denominator),
            (_, Some(factor)) if is_short => self.ratio(left.scaled(factor), denominator),
            _ => {
                let sort =
                    if [a, b].iter().any(|&x| self.sort(x) == Sort::Real) { Sort::Real } else { Sort::Int };
                self.intern(Fun::Product, sort, &[a.min(b), a.max(b)])
            }
        }
    }

    pub fn quotient(&mut self, dividend: Term, divisor: Term) -> Term {
        match (self.as_numeral(dividend), self.as_numeral(divisor)) {
            (Some(a), Some(b)) if !b.is_zero() => self.numeral(a.div_euclid(b)),
            (_, Some(b)) if *b == 1 => dividend,
            _ => self.intern(Fun::Quotient, Sort::Int, &[dividend, divisor]),
        }
    }

    /// By a numeral that is not zero, the remainder is the dividend less the divisor times the quotient.
    pub fn remainder(&mut self, dividend: Term, divisor: Term) -> Term {
        let Some(value) = self.as_numeral(divisor).filter(|value| !value.is_zero()).cloned() else {
            return self.intern(Fun::Remainder, Sort::Int, &[dividend, divisor]);
        };
        let quotient = self.quotient(dividend, divisor);
        self.sum(self.form(dividend) - self.form(quotient).scaled(&value))
    }

    pub fn floor(&mut self, number: Term) -> Term {
        let (form, denominator) = self.fraction(number);
        if !self.is_integral(&form) {
            return self.intern(Fun::Floor, Sort::Int, &[number]);
        }
        let (dividend, divisor) = (self.sum(form), self.numeral(denominator));
        self.quotient(dividend, divisor)
    }

    /// `form ≤ 0`, with no common factor. Over integers the bound is rounded, and `f ≤ 0` is `¬(1 − f ≤ 0)`.
    pub fn at_most_zero(&mut self, mut form: Form) -> Term {
        self.charge_for(&form, 0);
        let Some((_, first)) = form.summands.first() else { return Term::of_bool(form.constant <= 0) };
        let (is_integral, is_reversed) = (self.is_integral(&form), first.is_negative());
        let divisor = common_divisor(&form, if is_integral { Int::ZERO } else { form.constant.clone() });
        if divisor != 1 {
            form.map(|number| number.div_ceil(&divisor));
        }
        if is_integral && is_reversed {
            return !self.intern(Fun::AtMostZero((-&form + 1).into()), Sort::Bool, &[]);
        }
        self.intern(Fun::AtMostZero(form.into()), Sort::Bool, &[])
    }

    pub fn le(&mut self, a: &Form, b: &Form) -> Term {
        self.at_most_zero(a - b)
    }

    pub fn lt(&mut self, a: &Form, b: &Form) -> Term {
        !self.le(b, a)
    }

    pub fn same(&mut self, a: &Form, b: &Form) -> Term {
        let halves = [self.le(a, b), self.le(b, a)];
        self.and(&halves)
    }

    /// `form ≥ bound`
    pub fn at_least(&mut self, form: &Form, bound: impl Into<Int>) -> Term {
        self.le(&Form::constant(bound), form)
    }

    /// `form ≤ bound`
    pub fn at_most(&mut self, form: &Form, bound: impl Into<Int>) -> Term {
        self.le(form, &Form::constant(bound))
    }

    pub fn between(&mut self, form: &Form, low: impl Into<Int>, high: impl Into<Int>) -> Term {
        let halves = [self.at_least(form, low), self.at_most(form, high)];
        self.and(&halves)
    }

    /// `a ≤ b` for any two numbers.
    pub fn compare(&mut self, a: Term, b: Term) -> Term {
        let ((left, left_denominator), (right, right_denominator)) = (self.fraction(a), self.fraction(b));
        self.le(&left.scaled(&right_denominator), &right.scaled(&left_denominator))
    }

    /// What a literal says, as a form that is at most zero, or with the flag below zero.
    pub fn inequality(&self, literal: Term) -> Option<(Form, bool)> {
        let Fun::AtMostZero(form) = self.fun(literal) else { return None };
        Some(match literal.is_negated() {
            false => ((**form).clone(), false),
            true if self.is_integral(form) => (-&**form + 1, false),
            true => (-&**form, true),
        })
    }
}
