//! The unknowns of a node, and constraints on them.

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

pub type Sum = base::Linear<Unknown>;

/// Whether the signs alone show that the sum is at least its constant.
pub(crate) fn only_grows(sum: &Sum) -> bool {
    sum.summands.iter().all(|(unknown, coefficient)| !unknown.is_signed() && coefficient.is_positive())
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
        if sum.summands.is_empty() {
            return if self.is_equality { sum.constant.is_zero() } else { !sum.constant.is_negative() };
        }
        let mut factor = Int::ZERO;
        for (_, coefficient) in &sum.summands {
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
