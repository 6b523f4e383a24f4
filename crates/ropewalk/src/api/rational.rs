//! Rational numbers, as users pass and receive them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use base::{Int, Ratio};

use super::{Error, ErrorKind, Integer};

/// A power of ten beyond this would take long to write out.
const LARGEST_EXPONENT: u32 = 100_000;

/// A fraction in lowest terms. It is read from text such as `-3`, `2/7`, `0.25` or `1e-9`.
///
/// ```
/// let quarter: ropewalk::Rational = "0.25".parse()?;
/// assert_eq!(quarter, ropewalk::Rational::new(2, 8)?);
/// assert_eq!(quarter.to_string(), "1/4");
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(super) Arc<Ratio>);

impl Rational {
    /// It is an error if the denominator is 0.
    pub fn new(numerator: impl Into<Integer>, denominator: impl Into<Integer>) -> Result<Self, Error> {
        let (numerator, denominator) = (numerator.into().0, denominator.into().0);
        if denominator.is_zero() {
            return Err(Error::term("the denominator is 0"));
        }
        Ok(Self(Ratio::new(numerator, denominator).into()))
    }

    /// It carries the sign.
    pub fn numerator(&self) -> Integer {
        Integer(self.0.numerator().clone())
    }

    /// It is positive.
    pub fn denominator(&self) -> Integer {
        Integer(self.0.denominator().clone())
    }

    /// The decimal, cut off after at most `places` digits of the fraction, and whether it is exact.
    pub fn decimal(&self, places: usize) -> (String, bool) {
        let (places, denominator) = (places.min(LARGEST_EXPONENT as usize), self.0.denominator());
        let scaled = self.0.numerator().abs() * Int::small(10).pow(places);
        let is_exact = scaled.rem_euclid(denominator).is_zero();
        let digits = scaled.div_euclid(denominator).to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let fraction = if is_exact { fraction.trim_end_matches('0') } else { fraction };
        let (sign, point) = (
            if self.0.numerator().is_negative() { "-" } else { "" },
            if fraction.is_empty() { "" } else { "." },
        );
        (format!("{sign}{whole}{point}{fraction}"), is_exact)
    }
}

impl<T: Into<Integer>> From<T> for Rational {
    fn from(whole: T) -> Self {
        Self(Ratio::from(whole.into().0).into())
    }
}

fn decimal(text: &str) -> Option<Ratio> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|power| power.unsigned_abs() <= LARGEST_EXPONENT)?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let unsigned = digits.strip_prefix(['+', '-']).filter(|_| !whole.is_empty()).unwrap_or(&digits);
    let number = unsigned.bytes().all(|byte| byte.is_ascii_digit()).then(|| Int::parse(&digits, 10))??;
    let power = |exponent: i32| Int::small(10).pow(exponent.max(0) as usize);
    Some(Ratio::new(&number * &power(exponent), &power(-exponent) * &Int::small(10).pow(fraction.len())))
}

impl FromStr for Rational {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let quotient = || Some(&decimal(above.trim())? * &decimal(below.trim())?.inverse()?);
        quotient()
            .map(|ratio| Self(ratio.into()))
            .ok_or_else(|| Error::new(ErrorKind::Conversion, "not a rational number"))
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.denominator() {
            one if *one == 1 => f.pad(&self.0.numerator().to_string()),
            denominator => f.pad(&format!("{}/{denominator}", self.0.numerator())),
        }
    }
}
