//! Integers of any size, as users pass and receive them.

use std::fmt;
use std::str::FromStr;

use super::{Error, ErrorKind};

/// An integer of any size.
///
/// ```
/// let big: ropewalk::Integer = "18446744073709551616".parse()?;
/// assert!(u64::try_from(&big).is_err());
/// assert_eq!(u128::try_from(&big)?, 1 << 64);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(super) base::Int);

impl Integer {
    /// Reads an optional sign and digits in a radix from 2 to 36.
    pub fn from_str_radix(text: &str, radix: u32) -> Result<Self, Error> {
        let number = (2..=36).contains(&radix).then(|| base::Int::parse(text, radix)).flatten();
        let refusal = || Error::new(ErrorKind::Conversion, format!("not an integer in radix {radix}"));
        number.map(Self).ok_or_else(refusal)
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_str_radix(text, 10)
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(!self.0.is_negative(), "", &self.0.abs().to_string())
    }
}

/// A negative number is written with a sign.
impl fmt::LowerHex for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(!self.0.is_negative(), "0x", &self.0.abs().to_radix(16))
    }
}

impl PartialEq<i64> for Integer {
    fn eq(&self, other: &i64) -> bool {
        self.0 == *other
    }
}

impl From<&Integer> for Integer {
    fn from(value: &Self) -> Self {
        value.clone()
    }
}

macro_rules! primitives {
    ($($primitive:ident)*) => {$(
        impl From<$primitive> for Integer {
            fn from(value: $primitive) -> Self {
                Self(value.into())
            }
        }

        impl TryFrom<&Integer> for $primitive {
            type Error = Error;

            fn try_from(value: &Integer) -> Result<Self, Error> {
                let fitted = match value.0.to_i64() {
                    Some(small) => <Self as TryFrom<i128>>::try_from(small.into()).ok(),
                    None => Self::from_str_radix(&value.0.to_radix(16), 16).ok(),
                };
                let message = concat!("the integer does not fit in ", stringify!($primitive));
                fitted.ok_or_else(|| Error::new(ErrorKind::Conversion, message))
            }
        }
    )*};
}

primitives!(i32 i64 i128 u32 u64 u128 usize);
