//! Floating-point literals, and the sorts of the operators on them. None of these has a meaning for the solver.

use std::fmt;

use base::{Int, Ratio};
use ropewalk::{Integer, Sort};
use term::display_bits;

use crate::error::{Code, Result, expected};
use crate::sort::{self, ROUNDING, View, view};

/// A literal, by its fields in IEEE 754. There is one NaN.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Float {
    pub sort: Sort,
    pub is_negative: bool,
    /// With its bias.
    pub exponent: i64,
    /// Without the hidden bit.
    pub fraction: Int,
    pub exponent_bits: u32,
    pub fraction_bits: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Zero,
    Subnormal,
    Normal,
    Infinite,
    Nan,
}

pub fn power_of_two(exponent: i64) -> Ratio {
    let power = Int::power_of_two(exponent.unsigned_abs() as usize);
    if exponent < 0 { Ratio::new(Int::ONE, power) } else { power.into() }
}

impl Float {
    pub fn zero(sort: Sort, is_negative: bool) -> Result<Self> {
        let View::Float(exponent_bits, bits) = view(sort) else {
            return Err(expected("a floating-point sort"));
        };
        Ok(Self {
            sort,
            is_negative,
            exponent: 0,
            fraction: Int::ZERO,
            exponent_bits,
            fraction_bits: bits - 1,
        })
    }

    pub fn infinity(sort: Sort, is_negative: bool) -> Result<Self> {
        Self::zero(sort, is_negative).map(|zero| Self { exponent: 2 * zero.bias() + 1, ..zero })
    }

    pub fn nan(sort: Sort) -> Result<Self> {
        Ok(Self { fraction: Int::ONE, ..Self::infinity(sort, false)? })
    }

    /// The exponent has no bias, and the fraction no hidden bit.
    pub fn of_fields(sort: Sort, is_negative: bool, exponent: i64, fraction: Int) -> Result<Self> {
        let zero = Self::zero(sort, is_negative)?;
        if !(-zero.bias()..=zero.bias() + 1).contains(&exponent)
            || fraction.bit_len() > zero.fraction_bits as usize
        {
            return Err(expected("an exponent and a significand that fit the sort"));
        }
        let float = Self { exponent: exponent + zero.bias(), fraction, ..zero };
        if float.class() == Class::Nan { Self::nan(sort) } else { Ok(float) }
    }

    /// A tie goes to the even neighbour.
    pub fn nearest(sort: Sort, number: &Ratio) -> Result<Self> {
        let zero = Self::zero(sort, number.numerator().is_negative())?;
        if number.is_zero() {
            return Ok(zero);
        }
        let size = if zero.is_negative { -number } else { number.clone() };
        let estimate = size.numerator().bit_len() as i64 - size.denominator().bit_len() as i64;
        let exponent = (estimate - i64::from(size < power_of_two(estimate))).max(1 - zero.bias());
        let scaled = &size * &power_of_two(i64::from(zero.fraction_bits) - exponent);
        let (below, twice_rest) =
            (scaled.floor(), scaled.numerator().rem_euclid(scaled.denominator()) * Int::small(2));
        let goes_up =
            twice_rest > *scaled.denominator() || (twice_rest == *scaled.denominator() && below.bit(0));
        // The hidden bit, and a carry out of it, add to the exponent.
        let (significand, hidden) =
            (below + Int::small(goes_up.into()), Int::power_of_two(zero.fraction_bits as usize));
        let exponent = exponent + zero.bias() - 1 + significand.div_euclid(&hidden).to_i64().unwrap_or(0);
        if exponent > 2 * zero.bias() {
            return Self::infinity(sort, zero.is_negative);
        }
        Ok(Self { exponent, fraction: significand.rem_euclid(&hidden), ..zero })
    }

    pub fn of_double(sort: Sort, number: f64) -> Result<Self> {
        let (bits, is_negative) = (number.to_bits() as i64, number.is_sign_negative());
        let (exponent, fraction) = ((bits >> 52 & 0x7FF) - 1023, Int::small(bits & ((1 << 52) - 1)));
        let double = Self::of_fields(sort::float(11, 53)?, is_negative, exponent, fraction)?;
        match double.value() {
            Some(value) => Ok(Self { is_negative, ..Self::nearest(sort, &value)? }),
            None if number.is_nan() => Self::nan(sort),
            None => Self::infinity(sort, is_negative),
        }
    }

    pub fn bias(&self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    pub fn class(&self) -> Class {
        match (self.exponent, self.fraction.is_zero()) {
            (0, true) => Class::Zero,
            (0, false) => Class::Subnormal,
            (exponent, _) if exponent <= 2 * self.bias() => Class::Normal,
            (_, true) => Class::Infinite,
            (_, false) => Class::Nan,
        }
    }

    /// The power of two that scales the significand.
    pub fn scale(&self) -> i64 {
        self.exponent.max(1) - self.bias()
    }

    /// With its hidden bit, so below 2.
    pub fn significand(&self) -> Ratio {
        let one = Int::power_of_two(self.fraction_bits as usize);
        Ratio::new(
            if self.class() == Class::Normal { &self.fraction + &one } else { self.fraction.clone() },
            one,
        )
    }

    pub fn value(&self) -> Option<Ratio> {
        let size = &self.significand() * &power_of_two(self.scale());
        (!matches!(self.class(), Class::Infinite | Class::Nan))
            .then(|| if self.is_negative { -&size } else { size })
    }

    /// All its fields as one number.
    pub fn bits(&self) -> Int {
        let above = i64::from(self.is_negative) << self.exponent_bits | self.exponent;
        Int::small(above) * Int::power_of_two(self.fraction_bits as usize) + &self.fraction
    }

    /// Its declaration's name and `Z3_decl_kind`.
    pub fn identity(&self) -> (&'static str, u32) {
        match (self.class(), self.is_negative) {
            (Class::Infinite, false) => ("+oo", 45062),
            (Class::Infinite, true) => ("-oo", 45063),
            (Class::Nan, _) => ("NaN", 45064),
            (Class::Zero, false) => ("+zero", 45065),
            (Class::Zero, true) => ("-zero", 45066),
            _ => ("fp.numeral", 45061),
        }
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.class(), Class::Normal | Class::Subnormal) {
            return write!(f, "(_ {} {} {})", self.identity().0, self.exponent_bits, self.fraction_bits + 1);
        }
        let exponent = display_bits(&Int::small(self.exponent), self.exponent_bits).to_string();
        write!(
            f,
            "(fp #b{} {exponent} {})",
            u8::from(self.is_negative),
            display_bits(&self.fraction, self.fraction_bits)
        )
    }
}

pub fn is_operator(name: &str) -> bool {
    name == "fp" || ["fp.", "to_fp", "round"].iter().any(|start| name.starts_with(start))
}

/// The sort that a floating-point operator gives on arguments of these sorts.
pub fn result(name: &str, indices: &[Integer], args: &[Sort]) -> Result<Sort> {
    let index = |at: usize| u32::try_from(&indices[at]);
    let rounds = args.first() == Some(&*ROUNDING);
    let rest = &args[usize::from(rounds)..];
    let views = Vec::from_iter(rest.iter().map(|&sort| view(sort)));
    let floats = if matches!(views[..], [View::Float(..), ..]) && rest.iter().all(|sort| *sort == rest[0]) {
        rest.len()
    } else {
        0
    };
    Ok(match (name, rounds, floats, &views[..]) {
        (_, false, _, []) if name.starts_with("round") => *ROUNDING,
        ("fp.add" | "fp.sub" | "fp.mul" | "fp.div", true, 2, _)
        | ("fp.fma", true, 3, _)
        | ("fp.sqrt" | "fp.roundToIntegral", true, 1, _)
        | ("fp.neg" | "fp.abs", false, 1, _)
        | ("fp.rem" | "fp.min" | "fp.max", false, 2, _) => rest[0],
        ("fp.eq" | "fp.lt" | "fp.gt" | "fp.leq" | "fp.geq", false, 2, _) => Sort::Bool,
        (_, false, 1, _) if name.starts_with("fp.is") => Sort::Bool,
        ("fp.to_real", false, 1, _) => Sort::Real,
        ("fp.to_ieee_bv", false, _, &[View::Float(exponent, significand)]) => {
            sort::bits(exponent + significand)?
        }
        ("fp.to_ubv" | "fp.to_sbv", true, 1, _) => sort::bits(index(0)?)?,
        ("fp", false, _, &[View::Bits(1), View::Bits(exponent), View::Bits(fraction)]) => {
            sort::float(exponent, fraction + 1)?
        }
        ("to_fp", false, _, &[View::Bits(width)]) if width == index(0)? + index(1)? => {
            sort::float(index(0)?, index(1)?)?
        }
        (
            "to_fp",
            true,
            _,
            [View::Float(..) | View::Real | View::Int | View::Bits(_)] | [View::Int, View::Real],
        )
        | ("to_fp_unsigned", true, _, [View::Bits(_)]) => sort::float(index(0)?, index(1)?)?,
        _ => return Err(Code::Sort.says(format!("'{name}' cannot take arguments of these sorts"))),
    })
}
