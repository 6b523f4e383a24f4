//! Unbounded integers that stay in a machine word when they can.
//!
//! Invariant: a value that fits an `i64` is always `Small`, so derived equality and hashing are right.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, Gcd, RemEuclid, UnsignedAbs};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<IBig>),
}

use Repr::{Big, Small};

/// An unbounded integer. Operators take values, references or an `i64` on the right.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

impl Int {
    pub const ZERO: Self = Self::small(0);
    pub const ONE: Self = Self::small(1);

    pub const fn small(value: i64) -> Self {
        Self(Small(value))
    }

    /// Reads digits in `radix`, with an optional sign.
    pub fn parse(text: &str, radix: u32) -> Option<Self> {
        if let Ok(small) = i64::from_str_radix(text, radix) {
            return Some(Self::small(small));
        }
        IBig::from_str_radix(text, radix).ok().filter(|_| !text.contains('_')).map(Self::from_big)
    }

    pub fn to_radix(&self, radix: u8) -> String {
        self.big().in_radix(radix.into()).to_string()
    }

    pub fn power_of_two(exponent: usize) -> Self {
        &Self::ONE << exponent
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(value) => Some(value),
            Big(_) => None,
        }
    }

    #[inline]
    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    pub fn to_u32(&self) -> Option<u32> {
        self.to_i64()?.try_into().ok()
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0))
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Small(value) => *value < 0,
            Big(value) => **value < IBig::ZERO,
        }
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// SMT-LIB's `div`, which rounds down for a positive divisor. The divisor is not zero.
    #[inline]
    pub fn div_euclid(&self, divisor: &Self) -> Self {
        self.combine(divisor, i64::checked_div_euclid, |a, b| a.div_euclid(b))
    }

    /// SMT-LIB's `mod`, which is never negative. The divisor is not zero.
    #[inline]
    pub fn rem_euclid(&self, divisor: &Self) -> Self {
        self.combine(divisor, i64::checked_rem_euclid, |a, b| a.rem_euclid(b).into())
    }

    pub fn div_floor(&self, divisor: &Self) -> Self {
        if divisor.is_negative() { (-self).div_euclid(&-divisor) } else { self.div_euclid(divisor) }
    }

    pub fn div_ceil(&self, divisor: &Self) -> Self {
        -(-self).div_floor(divisor)
    }

    /// The greatest common divisor, which is never negative.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Small(a), Small(b)) = (&self.0, &other.0) {
            let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return a.into();
        }
        // `dashu` sizes its scratch space for the first division, and panics if a later one needs more. Adding a
        // long multiple of the shorter operand makes the first one the most demanding.
        const BITS_WITHOUT_SCRATCH: usize = 1024;
        let (long, short) = if self.bit_len() < other.bit_len() { (other, self) } else { (self, other) };
        if short.bit_len() > BITS_WITHOUT_SCRATCH {
            let padded = long.abs() + (&short.abs() << (short.bit_len() + BITS_WITHOUT_SCRATCH));
            return Self::from_big(padded.big().gcd(short.big()).into());
        }
        Self::from_big(self.big().gcd(other.big()).into())
    }

    pub fn pow(&self, exponent: usize) -> Self {
        Self::from_big(self.big().pow(exponent))
    }

    /// The number of bits in the magnitude.
    pub fn bit_len(&self) -> usize {
        match &self.0 {
            Small(value) => (64 - value.unsigned_abs().leading_zeros()) as usize,
            Big(value) => (&**value).unsigned_abs().bit_len(),
        }
    }

    /// One bit of the two's complement form.
    pub fn bit(&self, index: usize) -> bool {
        match &self.0 {
            Small(value) => value >> index.min(63) & 1 == 1,
            Big(value) => value.bit(index),
        }
    }

    fn big(&self) -> IBig {
        match &self.0 {
            Small(value) => IBig::from(*value),
            Big(value) => (**value).clone(),
        }
    }

    fn from_big(value: IBig) -> Self {
        Self(i64::try_from(&value).map_or_else(|_| Big(Arc::new(value)), Small))
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl Fn(i64, i64) -> Option<i64>,
        big: fn(&IBig, &IBig) -> IBig,
    ) -> Self {
        if let (Small(a), Small(b)) = (&self.0, &other.0)
            && let Some(value) = small(*a, *b)
        {
            return Self::small(value);
        }
        Self::from_big(self.widened(other, big))
    }

    #[cold]
    fn widened<T>(&self, other: &Self, big: fn(&IBig, &IBig) -> T) -> T {
        match (&self.0, &other.0) {
            (Big(a), Big(b)) => big(a, b),
            (Big(a), Small(b)) => big(a, &IBig::from(*b)),
            (Small(a), Big(b)) => big(&IBig::from(*a), b),
            (Small(a), Small(b)) => big(&IBig::from(*a), &IBig::from(*b)),
        }
    }
}

macro_rules! operator {
    ($name:ident $method:ident, $small:expr $(, $assign:ident $assign_method:ident)?) => {
        impl $name<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                self.combine(other, $small, |a, b| a.$method(b))
            }
        }
        operator!(@forward $name $method, Int, Int, |a, b| (&a).$method(&b));
        operator!(@forward $name $method, Int, &Int, |a, b| (&a).$method(b));
        operator!(@forward $name $method, &Int, Int, |a, b| a.$method(&b));
        operator!(@forward $name $method, Int, i64, |a, b| (&a).$method(&Int::small(b)));
        operator!(@forward $name $method, &Int, i64, |a, b| a.$method(&Int::small(b)));
        $(impl<T> $assign<T> for Int where for<'a> &'a Int: $name<T, Output = Int> {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = $name::$method(&*self, other);
            }
        })?
    };
    (@forward $name:ident $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $body:expr) => {
        impl $name<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, $b: $right) -> Int {
                let $a = self;
                $body
            }
        }
    };
}

operator!(Add add, i64::checked_add, AddAssign add_assign);
operator!(Sub sub, i64::checked_sub, SubAssign sub_assign);
operator!(Mul mul, i64::checked_mul, MulAssign mul_assign);
operator!(BitAnd bitand, |a, b| Some(a & b));
operator!(BitOr bitor, |a, b| Some(a | b));
operator!(BitXor bitxor, |a, b| Some(a ^ b));

impl Shl<usize> for &Int {
    type Output = Int;
    fn shl(self, bits: usize) -> Int {
        Int::from_big(self.big() << bits)
    }
}

/// Rounds down.
impl Shr<usize> for &Int {
    type Output = Int;
    fn shr(self, bits: usize) -> Int {
        match &self.0 {
            Small(value) => Int::small(value >> bits.min(63)),
            Big(value) => Int::from_big(&**value >> bits),
        }
    }
}

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.widened(other, IBig::cmp),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Self::small(*other)))
    }
}

macro_rules! from_primitive {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Self {
                i64::try_from(value).map_or_else(|_| Self::from_big(value.into()), Self::small)
            }
        }
    )*};
}

from_primitive!(i32 i64 i128 u32 u64 u128 usize);

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Sum for Int {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(f),
            Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gcd_survives_a_long_quotient_after_a_short_one() {
        let ten = Int::small(10);
        for (long, short) in [(2000, 1000), (3000, 700), (9000, 4000)] {
            let a = ten.pow(long) * 7;
            assert_eq!((&a + ten.pow(short)).gcd(&-a), ten.pow(short));
        }
    }

    #[test]
    fn agrees_with_wide_arithmetic_around_the_word_boundary() {
        let edge = i128::from(i64::MAX);
        let values = [0, 1, -1, 6, -7, edge, edge + 1, -edge, -edge - 1, -edge - 2];
        for a in values {
            for b in values {
                let (x, y) = (Int::from(a), Int::from(b));
                assert_eq!(&x + &y, Int::from(a + b));
                assert_eq!(&x - &y, Int::from(a - b));
                assert_eq!(&x * &y, Int::from(a * b));
                assert_eq!(&x & &y, Int::from(a & b));
                assert_eq!(&x >> 3, Int::from(a >> 3));
                assert_eq!(x.cmp(&y), a.cmp(&b));
                assert_eq!(Int::parse(&a.to_string(), 10), Some(x.clone()));
                if b != 0 {
                    assert_eq!(x.div_euclid(&y), Int::from(a.div_euclid(b)));
                    assert_eq!(x.rem_euclid(&y), Int::from(a.rem_euclid(b)));
                    assert!(x.rem_euclid(&x.gcd(&y)).is_zero());
                }
            }
        }
    }
}
