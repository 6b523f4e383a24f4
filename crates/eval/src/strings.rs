//! The string operators that take no regular expression. None expands a rope.

use base::{Budget, Int, MAX_CHAR, Rope, Shape, Stop};
use term::{Op, Value};

use crate::integers::charge_bits;
use crate::replace::{replace_all, splice};
use crate::semantics::Args;
use crate::{Error, Operand};

/// Reaching a position of a tree takes no budget of its own, so it is charged this much.
const DESCENT_TICKS: usize = 128;
const CHARS_PER_TICK: usize = 16;
const CASE_DISTANCE: u32 = b'a' as u32 - b'A' as u32;

fn is_between(c: u32, low: char, high: char) -> bool {
    (low.into()..=high.into()).contains(&c)
}

/// The character of a string of length one.
pub fn only_char(s: &Rope) -> Option<u32> {
    s.at(&Int::ZERO).filter(|_| s.len() == 1)
}

/// Charges for one pass over the description.
pub fn charge_pass(s: &Rope, budget: &Budget) -> Result<(), Stop> {
    budget.charge(s.size() / CHARS_PER_TICK)
}

fn substr(s: &Rope, start: &Int, len: &Int) -> Rope {
    let len = (s.len() - start).min(len.clone());
    if start.is_negative() || !len.is_positive() { Rope::EMPTY } else { s.slice(start, &len) }
}

fn update(s: &Rope, start: &Int, patch: &Rope) -> Rope {
    if start.is_negative() || *start >= s.len() {
        return s.clone();
    }
    let patch = substr(patch, &Int::ZERO, &(s.len() - start));
    splice(s, start, &patch.len(), &patch)
}

/// A numeral without its leading zeros. `None` if `s` is no numeral.
pub fn significant_digits(s: &Rope, budget: &Budget) -> Result<Option<Rope>, Stop> {
    charge_pass(s, budget)?;
    let all_digits = s.fold(|shape, parts: Vec<bool>| match shape {
        Shape::Flat(chars) => chars.iter().all(|&c| is_between(c, '0', '9')),
        _ => !parts.contains(&false),
    });
    if s.is_empty() || !all_digits {
        return Ok(None);
    }
    let significant = match s.as_flat() {
        Some(chars) => chars.iter().position(|&c| c != u32::from('0')).map(Int::from),
        None => s.mismatch(&Rope::from("0").repeat(&s.len()), budget)?,
    };
    Ok(Some(significant.map_or(Rope::EMPTY, |start| substr(s, &start, &s.len()))))
}

fn to_int(s: &Rope, budget: &Budget) -> Result<Int, Error> {
    let Some(digits) = significant_digits(s, budget)? else { return Ok(-Int::ONE) };
    if digits.is_empty() {
        return Ok(Int::ZERO);
    }
    charge_bits((digits.len() * 4).to_usize().unwrap_or(usize::MAX), budget)?;
    let text: String = digits.chunks().flatten().map(|&c| char::from(c as u8)).collect();
    Ok(Int::parse(&text, 10).expect("these are digits"))
}

/// A position, or -1 for none.
pub fn position(found: Option<Int>) -> Value {
    Value::Int(found.unwrap_or(Int::small(-1)))
}

pub fn apply(args: Args, budget: &Budget) -> Result<Value, Error> {
    Ok(match args.op {
        Op::Concat => Value::Str(Rope::concat(args.all(|arg| arg.as_str().cloned())?)),
        Op::Len => Value::Int(args.str(0)?.len()),
        Op::FromCode => {
            let code = args.int(0)?.to_u32().filter(|&code| code <= MAX_CHAR);
            Value::Str(code.as_slice().into())
        }
        Op::FromInt => {
            let number = args.int(0)?;
            charge_bits(number.bit_len(), budget)?;
            Value::Str(if number.is_negative() { Rope::EMPTY } else { number.to_string().as_str().into() })
        }
        _ => {
            let trees = args.operands.iter().filter_map(Operand::as_str).filter(|s| s.as_flat().is_none());
            budget.charge(DESCENT_TICKS * trees.count())?;
            apply_to_subject(args.str(0)?, args, budget)?
        }
    })
}

/// The operators that look into `s`, their first argument.
fn apply_to_subject(s: &Rope, args: Args, budget: &Budget) -> Result<Value, Error> {
    if matches!(args.op, Op::Reverse | Op::ToLower | Op::ToUpper) {
        charge_pass(s, budget)?;
    }
    Ok(match args.op {
        Op::At => Value::Str(substr(s, args.int(1)?, &Int::ONE)),
        Op::Substr => Value::Str(substr(s, args.int(1)?, args.int(2)?)),
        Op::Update => Value::Str(update(s, args.int(1)?, args.str(2)?)),
        Op::Repeat => Value::Str(s.repeat(args.int(1)?)),
        Op::Reverse => Value::Str(s.reversed()),
        Op::ToLower => Value::Str(s.map(|c| if is_between(c, 'A', 'Z') { c + CASE_DISTANCE } else { c })),
        Op::ToUpper => Value::Str(s.map(|c| if is_between(c, 'a', 'z') { c - CASE_DISTANCE } else { c })),

        Op::Contains => Value::Bool(s.find(args.str(1)?, &Int::ZERO, budget)?.is_some()),
        Op::IndexOf => position(s.find(args.str(1)?, args.int(2)?, budget)?),
        Op::LastIndexOf => position(s.rfind(args.str(1)?, budget)?),
        Op::Replace => {
            let (pattern, with) = (args.str(1)?, args.str(2)?);
            let found = s.find(pattern, &Int::ZERO, budget)?;
            Value::Str(found.map_or_else(|| s.clone(), |start| splice(s, &start, &pattern.len(), with)))
        }
        Op::ReplaceAll => Value::Str(replace_all(s, args.str(1)?, args.str(2)?, budget)?),

        Op::PrefixOf => {
            Value::Bool(s.len() <= args.str(1)?.len() && s.mismatch(args.str(1)?, budget)?.is_none())
        }
        Op::SuffixOf => {
            let whole = args.str(1)?;
            Value::Bool(s.equals(&substr(whole, &(whole.len() - s.len()), &s.len()), budget)?)
        }
        Op::StrLt => Value::Bool(s.compare(args.str(1)?, budget)?.is_lt()),
        Op::StrLe => Value::Bool(s.compare(args.str(1)?, budget)?.is_le()),

        Op::ToCode => position(only_char(s).map(Int::from)),
        Op::IsDigit => Value::Bool(only_char(s).is_some_and(|c| is_between(c, '0', '9'))),
        Op::ToInt => Value::Int(to_int(s, budget)?),
        op => return Err(Error::undefined(op)),
    })
}
