//! The theory of bit-vectors, computed on integers and wrapped.

use base::{Budget, Int};
use term::{Op, Value};

use crate::integers::charge_bits;
use crate::semantics::Args;
use crate::{Error, Operand};

fn wrapped(number: Int, width: u32) -> Value {
    Value::Bv(number.rem_euclid(&Int::power_of_two(width as usize)), width)
}

fn signed(number: &Int, width: u32) -> Int {
    let width = width as usize;
    if number.bit(width - 1) { number - Int::power_of_two(width) } else { number.clone() }
}

fn view(operand: &Operand) -> Option<(&Int, u32)> {
    if let Operand::Value(Value::Bv(number, width)) = operand { Some((number, *width)) } else { None }
}

/// The quotient rounded towards zero.
fn truncated_quotient(a: &Int, b: &Int) -> Int {
    if a.is_negative() { -(-a).div_euclid(b) } else { a.div_euclid(b) }
}

pub fn apply(args: Args, budget: &Budget) -> Result<Value, Error> {
    if let Op::IntToBv(width) = args.op {
        charge_bits(args.int(0)?.bit_len().max(width as usize), budget)?;
        return Ok(wrapped(args.int(0)?.clone(), width));
    }
    let (a, width) = args.get(0, view)?;
    charge_bits(width as usize, budget)?;
    Ok(match args.op {
        Op::BvNot => wrapped(-a - 1, width),
        Op::BvNeg => wrapped(-a, width),
        Op::BvExtract(high, low) => wrapped(a >> low as usize, high - low + 1),
        Op::BvZeroExtend(bits) => Value::Bv(a.clone(), width + bits),
        Op::BvSignExtend(bits) => wrapped(signed(a, width), width + bits),
        Op::UbvToInt => Value::Int(a.clone()),
        Op::SbvToInt => Value::Int(signed(a, width)),
        op => {
            let (b, low_width) = args.get(1, view)?;
            match op {
                Op::BvConcat => Value::Bv((a << low_width as usize) + b, width + low_width),
                Op::BvUlt => Value::Bool(a < b),
                Op::BvSlt => Value::Bool(signed(a, width) < signed(b, width)),
                _ => wrapped(binary(op, a, b, width).ok_or_else(|| Error::undefined(op))?, width),
            }
        }
    })
}

/// The result before wrapping, for an operator that keeps the width.
fn binary(op: Op, a: &Int, b: &Int, width: u32) -> Option<Int> {
    let shift = b.to_u32().map_or(width, |shift| shift.min(width)) as usize;
    let (s, t) = (signed(a, width), signed(b, width));
    Some(match op {
        Op::BvAnd => a & b,
        Op::BvOr => a | b,
        Op::BvXor => a ^ b,
        Op::BvAdd => a + b,
        Op::BvSub => a - b,
        Op::BvMul => a * b,
        Op::BvShl => a << shift,
        Op::BvLshr => a >> shift,
        Op::BvAshr => &s >> shift,
        Op::BvSdiv if b.is_zero() && s.is_negative() => Int::ONE,
        Op::BvUdiv | Op::BvSdiv if b.is_zero() => -Int::ONE,
        Op::BvUrem | Op::BvSrem | Op::BvSmod if b.is_zero() => a.clone(),
        Op::BvUdiv => a.div_euclid(b),
        Op::BvUrem => a.rem_euclid(b),
        Op::BvSdiv => truncated_quotient(&s, &t),
        Op::BvSrem => &s - truncated_quotient(&s, &t) * &t,
        Op::BvSmod => &s - s.div_floor(&t) * &t,
        _ => return None,
    })
}
