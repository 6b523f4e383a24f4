//! Rational numbers.
//!
//! Invariant: a ratio is in lowest terms with a positive denominator, so derived equality and hashing are right.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use crate::Int;

/// Its parts are `Int`s, which stay in a machine word and are what linear forms and the tableau hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ratio {
    numerator: Int,
    denominator: Int,
}

impl Ratio {
    pub const ZERO: Self = Self { numerator: Int::ZERO, denominator: Int::ONE };

    /// The denominator is not zero.
    pub fn new(numerator: Int, denominator: Int) -> Self {
        let divisor = numerator.gcd(&denominator) * if denominator.is_negative() { -1 } else { 1 };
        Self { numerator: numerator.div_euclid(&divisor), denominator: denominator.div_euclid(&divisor) }
    }

    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn floor(&self) -> Int {
        self.numerator.div_euclid(&self.denominator)
    }

    /// Zero has none.
    pub fn inverse(&self) -> Option<Self> {
        (!self.is_zero()).then(|| Self::new(self.denominator.clone(), self.numerator.clone()))
    }

    /// The number of bits in both parts.
    pub fn bit_len(&self) -> usize {
        self.numerator.bit_len() + self.denominator.bit_len()
    }
}

impl From<Int> for Ratio {
    fn from(numerator: Int) -> Self {
        Self { numerator, denominator: Int::ONE }
    }
}

impl Add for &Ratio {
    type Output = Ratio;

    fn add(self, other: Self) -> Ratio {
        let numerator = &self.numerator * &other.denominator + &other.numerator * &self.denominator;
        Ratio::new(numerator, &self.denominator * &other.denominator)
    }
}

impl Sub for &Ratio {
    type Output = Ratio;

    fn sub(self, other: Self) -> Ratio {
        self + &-other
    }
}

impl Mul for &Ratio {
    type Output = Ratio;

    fn mul(self, other: Self) -> Ratio {
        Ratio::new(&self.numerator * &other.numerator, &self.denominator * &other.denominator)
    }
}

impl Neg for &Ratio {
    type Output = Ratio;

    fn neg(self) -> Ratio {
        Ratio { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[test]
fn agrees_with_sixtieths() {
    let all = || (-7..=7).flat_map(|n| [-6, -4, -1, 1, 2, 3, 5].map(|d| (n, d)));
    let ratio = |n: i64, d: i64| Ratio::new(n.into(), d.into());
    for ((n, d), (m, e)) in all().flat_map(|a| all().map(move |b| (a, b))) {
        let (a, b, x, y) = (ratio(n, d), ratio(m, e), n * 60 / d, m * 60 / e);
        assert_eq!((&a + &b, &a - &b, &a * &b), (ratio(x + y, 60), ratio(x - y, 60), ratio(x * y, 3600)));
        assert_eq!((a.cmp(&b), a.floor()), (x.cmp(&y), x.div_euclid(60).into()));
        assert_eq!(a.inverse(), (n != 0).then(|| ratio(d, n)));
    }
}
