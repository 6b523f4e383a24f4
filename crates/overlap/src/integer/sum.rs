//! Linear sums and constraints.
//!
//! Invariant: the terms of a sum are sorted by unknown, and no coefficient is zero.

use base::Int;

/// A length, an exponent or an integer of the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unknown(u32);

const SIGNED: u32 = 1 << 31;

impl Unknown {
    /// An unknown that is never negative.
    pub const fn natural(number: u32) -> Self {
        Self(number)
    }

    /// An unknown of either sign. These are numbered apart from the natural ones.
    pub const fn signed(number: u32) -> Self {
        Self(number | SIGNED)
    }

    pub const fn is_signed(self) -> bool {
        self.0 & SIGNED != 0
    }

    pub const fn number(self) -> u32 {
        self.0 & !SIGNED
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    terms: Vec<(Unknown, Int)>,
    pub constant: Int,
}

impl Sum {
    pub fn constant(value: impl Into<Int>) -> Self {
        Self { terms: Vec::new(), constant: value.into() }
    }

    pub fn unknown(unknown: Unknown) -> Self {
        Self { terms: vec![(unknown, Int::ONE)], constant: Int::ZERO }
    }

    pub fn terms(&self) -> &[(Unknown, Int)] {
        &self.terms
    }

    pub fn add_term(&mut self, unknown: Unknown, coefficient: Int) {
        match self.terms.binary_search_by_key(&unknown, |term| term.0) {
            Ok(at) => {
                self.terms[at].1 += coefficient;
                if self.terms[at].1.is_zero() {
                    self.terms.remove(at);
                }
            }
            Err(at) if !coefficient.is_zero() => self.terms.insert(at, (unknown, coefficient)),
            Err(_) => {}
        }
    }

    pub fn add_scaled(&mut self, other: &Self, factor: &Int) {
        for (unknown, coefficient) in &other.terms {
            self.add_term(*unknown, coefficient * factor);
        }
        self.constant += &other.constant * factor;
    }

    pub(crate) fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.terms.iter().map(|term| term.0)
    }

    pub(crate) fn coefficient(&self, unknown: Unknown) -> Option<&Int> {
        self.terms.binary_search_by_key(&unknown, |term| term.0).ok().map(|at| &self.terms[at].1)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.constant.is_zero()
    }

    pub(crate) fn plus(mut self, constant: i64) -> Self {
        self.constant += constant;
        self
    }

    pub(crate) fn minus(mut self, other: &Self) -> Self {
        self.add_scaled(other, &Int::small(-1));
        self
    }

    pub(crate) fn negated(mut self) -> Self {
        self.map(|value| -value);
        self
    }

    /// Replaces each coefficient, and the constant.
    pub(crate) fn map(&mut self, change: impl Fn(&Int) -> Int) {
        self.map_coefficients(&change);
        self.constant = change(&self.constant);
    }

    pub(crate) fn map_coefficients(&mut self, change: impl Fn(&Int) -> Int) {
        self.terms.retain_mut(|(_, coefficient)| {
            *coefficient = change(coefficient);
            !coefficient.is_zero()
        });
    }

    pub(crate) fn remove(&mut self, unknown: Unknown) -> Option<Int> {
        let at = self.terms.binary_search_by_key(&unknown, |term| term.0).ok()?;
        Some(self.terms.remove(at).1)
    }

    /// `value` may mention `unknown`, which then stands for a new unknown of the same name.
    pub(crate) fn substitute(&mut self, unknown: Unknown, value: &Self) {
        if let Some(coefficient) = self.remove(unknown) {
            self.add_scaled(value, &coefficient);
        }
    }

    /// Cancels `unknown` against `row`, after scaling by a positive number. Returns whether it occurred.
    pub(crate) fn cancel(&mut self, unknown: Unknown, row: &Self) -> bool {
        let Some(own) = self.coefficient(unknown).cloned() else { return false };
        let Some(other) = row.coefficient(unknown) else { return false };
        let scale = other.abs();
        if scale != 1 {
            self.map(|value| value * &scale);
        }
        self.add_scaled(row, &if other.is_negative() { own } else { -own });
        true
    }

    /// `rename` must be injective.
    pub(crate) fn renamed(&self, mut rename: impl FnMut(Unknown) -> Unknown) -> Self {
        let mut terms: Vec<_> = self.terms.iter().map(|(unknown, c)| (rename(*unknown), c.clone())).collect();
        terms.sort_unstable_by_key(|term| term.0);
        Self { terms, constant: self.constant.clone() }
    }

    /// Whether the signs alone show that the sum is at least its constant.
    pub(crate) fn only_grows(&self) -> bool {
        self.terms.iter().all(|(unknown, coefficient)| !unknown.is_signed() && coefficient.is_positive())
    }
}

/// `sum = 0` or `sum ≥ 0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint {
    pub is_equality: bool,
    pub sum: Sum,
}

impl Constraint {
    pub fn zero(sum: Sum) -> Self {
        Self { is_equality: true, sum }
    }

    pub fn at_least_zero(sum: Sum) -> Self {
        Self { is_equality: false, sum }
    }

    /// Divides by the coefficients' common factor. Returns `false` if that shows that no integers fit.
    pub(crate) fn tighten(&mut self) -> bool {
        let sum = &mut self.sum;
        if sum.terms.is_empty() {
            return if self.is_equality { sum.constant.is_zero() } else { !sum.constant.is_negative() };
        }
        let mut factor = Int::ZERO;
        for (_, coefficient) in &sum.terms {
            factor = factor.gcd(coefficient);
            if factor == 1 {
                return true;
            }
        }
        if self.is_equality && !sum.constant.rem_euclid(&factor).is_zero() {
            return false;
        }
        sum.map(|value| value.div_euclid(&factor));
        true
    }
}
