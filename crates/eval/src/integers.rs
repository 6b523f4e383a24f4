//! The theory of integers.

use base::{Budget, Int, MOST_BITS, Stop};
use term::{Op, Value};

use crate::semantics::Args;
use crate::{Error, Operand};

/// Charges for multiplying, dividing or converting numbers of this size, and refuses huge ones.
pub fn charge_bits(bits: usize, budget: &Budget) -> Result<(), Error> {
    if bits > MOST_BITS {
        return Err(Stop::HugeNumber.into());
    }
    Ok(budget.charge(bits / 32)?)
}

pub fn apply(args: Args, budget: &Budget) -> Result<Value, Error> {
    let a = args.int(0)?;
    let mut rest = (1..args.operands.len()).map(|index| args.get(index, Operand::as_int));
    budget.charge(a.bit_len() / 1024)?;
    Ok(match args.op {
        Op::Add => Value::Int(rest.try_fold(a.clone(), |sum, b| b.map(|b| sum + b))?),
        Op::Mul => Value::Int(rest.try_fold(a.clone(), |product, b| {
            let b = b?;
            charge_bits(product.bit_len() + b.bit_len(), budget).map(|()| product * b)
        })?),
        Op::Neg => Value::Int(-a),
        Op::Abs => Value::Int(a.abs()),
        Op::Div | Op::Mod => {
            let b = args.int(1)?;
            charge_bits(a.bit_len(), budget)?;
            Value::Int(match (args.op, b.is_zero()) {
                (Op::Div, true) => Int::ZERO,
                (Op::Div, false) => a.div_euclid(b),
                (_, true) => a.clone(),
                (_, false) => a.rem_euclid(b),
            })
        }
        Op::Le => Value::Bool(a <= args.int(1)?),
        Op::Lt => Value::Bool(a < args.int(1)?),
        op => return Err(Error::undefined(op)),
    })
}
