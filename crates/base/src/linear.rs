//! Linear forms with integer coefficients, over unknowns of any kind.
//!
//! Invariant: summands are sorted by unknown, and no coefficient is zero.

use std::ops::{Add, Neg, Sub};

use smallvec::SmallVec;

use crate::Int;

/// Unknowns with their coefficients.
pub type Summands<K> = SmallVec<[(K, Int); 3]>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear<K> {
    pub summands: Summands<K>,
    pub constant: Int,
}

impl<K> Default for Linear<K> {
    fn default() -> Self {
        Self { summands: Summands::new(), constant: Int::ZERO }
    }
}

impl<K: Copy + Ord> Linear<K> {
    /// Sorts the summands, adds up those of one unknown, and drops zeros.
    pub fn new(mut summands: Summands<K>, constant: Int) -> Self {
        if !summands.is_sorted_by(|a, b| a.0 < b.0) {
            summands.sort_unstable_by_key(|summand| summand.0);
            summands.dedup_by(|next, kept| {
                next.0 == kept.0 && {
                    kept.1 += &next.1;
                    true
                }
            });
        }
        summands.retain(|summand| !summand.1.is_zero());
        Self { summands, constant }
    }

    pub fn constant(value: impl Into<Int>) -> Self {
        Self { summands: Summands::new(), constant: value.into() }
    }

    pub fn unknown(unknown: K) -> Self {
        Self { summands: [(unknown, Int::ONE)].into_iter().collect(), constant: Int::ZERO }
    }

    pub fn unknowns(&self) -> impl Iterator<Item = K> {
        self.summands.iter().map(|summand| summand.0)
    }

    pub fn coefficient(&self, unknown: K) -> Option<&Int> {
        self.place(unknown).ok().map(|at| &self.summands[at].1)
    }

    fn place(&self, unknown: K) -> Result<usize, usize> {
        self.summands.binary_search_by_key(&unknown, |summand| summand.0)
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.summands.is_empty().then_some(&self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.summands.is_empty() && self.constant.is_zero()
    }

    pub fn scaled(&self, factor: &Int) -> Self {
        if factor.is_zero() {
            return Self::default();
        }
        let summands =
            self.summands.iter().map(|(unknown, coefficient)| (*unknown, coefficient * factor)).collect();
        Self { summands, constant: &self.constant * factor }
    }

    pub fn value(&self, mut value_of: impl FnMut(K) -> Int) -> Int {
        self.summands
            .iter()
            .fold(self.constant.clone(), |sum, (unknown, factor)| sum + value_of(*unknown) * factor)
    }

    pub fn add_term(&mut self, unknown: K, coefficient: Int) {
        match self.place(unknown) {
            Ok(at) => {
                self.summands[at].1 += coefficient;
                if self.summands[at].1.is_zero() {
                    self.summands.remove(at);
                }
            }
            Err(at) if !coefficient.is_zero() => self.summands.insert(at, (unknown, coefficient)),
            Err(_) => {}
        }
    }

    pub fn add_scaled(&mut self, other: &Self, factor: &Int) {
        other
            .summands
            .iter()
            .for_each(|(unknown, coefficient)| self.add_term(*unknown, coefficient * factor));
        self.constant += &other.constant * factor;
    }

    /// Replaces each coefficient, and the constant.
    pub fn map(&mut self, change: impl Fn(&Int) -> Int) {
        self.map_coefficients(&change);
        self.constant = change(&self.constant);
    }

    pub fn map_coefficients(&mut self, change: impl Fn(&Int) -> Int) {
        self.summands.retain(|(_, coefficient)| {
            *coefficient = change(coefficient);
            !coefficient.is_zero()
        });
    }

    /// Takes out an unknown, and gives its coefficient.
    pub fn remove(&mut self, unknown: K) -> Option<Int> {
        self.place(unknown).ok().map(|at| self.summands.remove(at).1)
    }

    /// `value` may mention `unknown`, which then stands for a new unknown of the same name.
    pub fn substitute(&mut self, unknown: K, value: &Self) {
        if let Some(coefficient) = self.remove(unknown) {
            self.add_scaled(value, &coefficient);
        }
    }

    /// Cancels `unknown` against `row`, after scaling by a positive number. Returns whether it occurred.
    pub fn cancel(&mut self, unknown: K, row: &Self) -> bool {
        let Some((own, other)) = self.coefficient(unknown).cloned().zip(row.coefficient(unknown)) else {
            return false;
        };
        let scale = other.abs();
        if scale != 1 {
            self.map(|value| value * &scale);
        }
        self.add_scaled(row, &if other.is_negative() { own } else { -own });
        true
    }

    pub fn renamed<L: Copy + Ord>(&self, mut rename: impl FnMut(K) -> L) -> Linear<L> {
        Linear::new(
            self.summands.iter().map(|(unknown, factor)| (rename(*unknown), factor.clone())).collect(),
            self.constant.clone(),
        )
    }

    fn plus(&self, other: &Self, negate: bool) -> Self {
        let combine = |a: &Int, b: &Int| if negate { a - b } else { a + b };
        let mut summands = Summands::new();
        let mut own = self.summands.iter().peekable();
        for (unknown, factor) in &other.summands {
            while let Some(earlier) = own.next_if(|summand| summand.0 < *unknown) {
                summands.push(earlier.clone());
            }
            let sum =
                combine(own.next_if(|same| same.0 == *unknown).map_or(&Int::ZERO, |same| &same.1), factor);
            if !sum.is_zero() {
                summands.push((*unknown, sum));
            }
        }
        summands.extend(own.cloned());
        Self { summands, constant: combine(&self.constant, &other.constant) }
    }
}

macro_rules! operator {
    ($name:ident $method:ident $negate:literal) => {
        operator!(@for $name $method $negate Linear<K>);
        operator!(@for $name $method $negate &Linear<K>);
    };
    (@for $name:ident $method:ident $negate:literal $left:ty) => {
        impl<K: Copy + Ord> $name<&Linear<K>> for $left {
            type Output = Linear<K>;
            fn $method(self, other: &Linear<K>) -> Linear<K> {
                self.plus(other, $negate)
            }
        }

        impl<K: Copy + Ord> $name<Linear<K>> for $left {
            type Output = Linear<K>;
            fn $method(self, other: Linear<K>) -> Linear<K> {
                self.plus(&other, $negate)
            }
        }

        impl<K: Copy + Ord> $name<i64> for $left {
            type Output = Linear<K>;
            fn $method(self, other: i64) -> Linear<K> {
                self.plus(&Linear::constant(other), $negate)
            }
        }
    };
}

operator!(Add add false);
operator!(Sub sub true);

impl<K: Copy + Ord> Neg for &Linear<K> {
    type Output = Linear<K>;
    fn neg(self) -> Linear<K> {
        self.scaled(&Int::small(-1))
    }
}
