//! Linear forms over integer terms.
//!
//! Invariant: summands are sorted by term, and no coefficient is zero.

use std::ops::{Add, Neg, Sub};

use base::Int;
use smallvec::SmallVec;
use term::{Op, TermId, Terms};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub summands: SmallVec<[(TermId, Int); 3]>,
    pub constant: Int,
}

impl Linear {
    pub fn constant(value: impl Into<Int>) -> Self {
        Self { summands: SmallVec::new(), constant: value.into() }
    }

    /// Reads a rewritten integer term.
    pub fn of(terms: &Terms, term: TermId) -> Self {
        Self::sum(terms, [term])
    }

    /// The sum of rewritten integer terms.
    pub fn sum(terms: &Terms, parts: impl IntoIterator<Item = TermId>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            let summands = if terms.op(part) == Op::Add { terms.args(part) } else { &[part] };
            for &summand in summands {
                match (terms.op(summand), terms.args(summand)) {
                    (Op::Int(id), _) => sum.constant += terms.numeral(id),
                    (Op::Mul, &[factor, atom]) if let Some(factor) = terms.as_int(factor) => {
                        sum.summands.push((atom, factor.clone()));
                    }
                    _ => sum.summands.push((summand, Int::ONE)),
                }
            }
        }
        sum.normalised()
    }

    fn normalised(mut self) -> Self {
        if !self.summands.is_sorted_by(|a, b| a.0 < b.0) {
            self.summands.sort_by_key(|summand| summand.0);
            self.summands.dedup_by(|next, kept| {
                next.0 == kept.0 && {
                    kept.1 += &next.1;
                    true
                }
            });
            self.summands.retain(|summand| !summand.1.is_zero());
        }
        self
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
            self.summands.iter().map(|(atom, coefficient)| (*atom, coefficient * factor)).collect();
        Self { summands, constant: &self.constant * factor }
    }

    pub fn value(&self, mut value_of: impl FnMut(TermId) -> Int) -> Int {
        self.summands.iter().fold(self.constant.clone(), |sum, (atom, factor)| sum + value_of(*atom) * factor)
    }

    fn plus(&self, other: &Self, negate: bool) -> Self {
        let combine = |a: &Int, b: &Int| if negate { a - b } else { a + b };
        let mut summands = SmallVec::new();
        let mut own = self.summands.iter().peekable();
        for (atom, factor) in &other.summands {
            while let Some(earlier) = own.next_if(|summand| summand.0 < *atom) {
                summands.push(earlier.clone());
            }
            let sum = combine(own.next_if(|same| same.0 == *atom).map_or(&Int::ZERO, |same| &same.1), factor);
            if !sum.is_zero() {
                summands.push((*atom, sum));
            }
        }
        summands.extend(own.cloned());
        Self { summands, constant: combine(&self.constant, &other.constant) }
    }
}

macro_rules! operator {
    ($name:ident $method:ident $negate:literal) => {
        operator!(@for $name $method $negate Linear);
        operator!(@for $name $method $negate &Linear);
    };
    (@for $name:ident $method:ident $negate:literal $left:ty) => {
        impl $name<&Linear> for $left {
            type Output = Linear;
            fn $method(self, other: &Linear) -> Linear {
                self.plus(other, $negate)
            }
        }

        impl $name<Linear> for $left {
            type Output = Linear;
            fn $method(self, other: Linear) -> Linear {
                self.plus(&other, $negate)
            }
        }

        impl $name<i64> for $left {
            type Output = Linear;
            fn $method(self, other: i64) -> Linear {
                self.plus(&Linear::constant(other), $negate)
            }
        }
    };
}

operator!(Add add false);
operator!(Sub sub true);

impl Neg for &Linear {
    type Output = Linear;
    fn neg(self) -> Linear {
        self.scaled(&Int::small(-1))
    }
}
