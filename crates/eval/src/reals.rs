//! The theory of reals, whose values are rational.

use base::{Budget, Ratio};
use term::{Op, Value};

use crate::integers::charge_bits;
use crate::semantics::Args;
use crate::{Error, Operand};

/// Reducing a fraction takes quadratic time and cannot be stopped, so reals stay shorter than integers.
pub const MOST_REAL_BITS: usize = 1 << 18;

pub fn apply(args: Args, budget: &Budget) -> Result<Value, Error> {
    if args.op == Op::ToReal {
        return Ok(Ratio::from(args.int(0)?.clone()).into());
    }
    let (a, all) = (args.get(0, Operand::as_real)?, args.all(Operand::as_real)?);
    let combine = |join: fn(&Ratio, &Ratio) -> Ratio, rest: &[&Ratio]| {
        rest.iter().try_fold(a.clone(), |result, b| {
            let bits = result.bit_len() + b.bit_len();
            charge_bits(if bits > MOST_REAL_BITS { usize::MAX } else { 8 * bits }, budget)
                .map(|()| join(&result, b))
        })
    };
    Ok(match (args.op, &all[1..]) {
        (Op::RealAdd, rest) => combine(|a, b| a + b, rest)?.into(),
        (Op::RealMul, rest) => combine(|a, b| a * b, rest)?.into(),
        (Op::Divide, [b]) => combine(|a, b| a * b, &[&b.inverse().unwrap_or(Ratio::ZERO)])?.into(),
        (Op::RealLe, [b]) => Value::Bool(a <= b),
        (Op::Floor, _) => Value::Int(a.floor()),
        (op, _) => return Err(Error::undefined(op)),
    })
}
