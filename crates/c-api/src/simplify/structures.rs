//! The rules for strings, arrays, datatypes and bit-vectors.

use base::{Int, Ratio};
use ropewalk::{Limits, Sort, Value};

use super::logic::is_literal;
use super::{merged, sums};
use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;
use crate::numbers::outer;
use crate::op::Op;

pub fn rule(c: &Context, op: &Op, args: &[Ast]) -> Result<Option<Ast>> {
    Ok(Some(match (op, args) {
        (Op::Test(wanted), [data]) if let Some(Op::Construct(found)) = data.op() => c.truth(wanted == found),
        (&Op::Select(wanted, at), [data]) if data.op() == Some(&Op::Construct(wanted)) => {
            data.args[at].clone()
        }
        (Op::Named("str.++", _), _) => concatenation(c, args)?,
        (Op::Named("str.len", _), [whole]) if whole.name() == "str.++" => {
            let length = |part: &Ast| match part.literal() {
                Some(Value::Str(text)) => Ok(c.integer(text.len())),
                _ if part.name() == "seq.unit" => Ok(c.integer(1)),
                _ => c.unary("str.len", part),
            };
            if whole.is_fixed {
                return Ok(None);
            }
            sums::total(c, &whole.args.iter().map(length).collect::<Result<Vec<_>>>()?)?
        }
        (Op::Named("str.len", _), [unit]) if unit.name() == "seq.unit" => c.integer(1),
        (Op::Named("select", _), [array, indices @ ..]) => read(c, array, indices)?,
        (Op::Named(name @ ("bvadd" | "bvor" | "bvxor" | "bvmul"), _), _)
            if args.iter().any(|arg| !arg.is_fixed) =>
        {
            let unit = Some(Ratio::from(Int::small((*name == "bvmul").into())));
            match &Vec::from_iter(args.iter().filter(|arg| arg.number() != unit).cloned())[..] {
                [only] => only.clone(),
                rest => c.named(name, rest)?,
            }
        }
        (Op::Named(name @ ("bvnot" | "bvneg"), _), [inner]) if inner.name() == *name => inner.args[0].clone(),
        (Op::Named("extract", bits), [whole])
            if whole.sort == Sort::BitVec(u32::try_from(&bits[0])? + 1) && bits[1] == 0 =>
        {
            whole.clone()
        }
        (Op::Named("fp.to_ieee_bv", _), [number])
            if let Some(Op::Float(float)) = number.op()
                && float.value().is_some() =>
        {
            c.literal(Value::BitVec(outer(&float.bits()), 1 + float.exponent_bits + float.fraction_bits))?
        }
        _ => return Ok(None),
    }))
}

/// Drops empty parts, and joins neighbouring literals.
fn concatenation(c: &Context, args: &[Ast]) -> Result<Ast> {
    let is_empty = |part: &Ast| {
        part.name() == "seq.empty" || matches!(part.literal(), Some(Value::Str(text)) if text.is_empty())
    };
    let (full, mut parts) =
        (Vec::from_iter(merged("str.++", args).filter(|part| !is_empty(part)).cloned()), Vec::new());
    for run in full.chunk_by(|a, b| a.literal().is_some() && b.literal().is_some()) {
        let whole = if let [only] = run { only.clone() } else { c.named("str.++", run)? };
        let value = whole
            .meaning
            .as_ref()
            .ok()
            .filter(|_| run.len() > 1)
            .and_then(|term| term.folded(&Limits::new()));
        parts.push(value.map_or(Ok(whole), |value| c.literal(value))?);
    }
    match &parts[..] {
        [] => Ok(args[0].clone()),
        [only] => Ok(only.clone()),
        _ => c.named("str.++", &parts),
    }
}

/// Looks through the stores that are surely elsewhere.
fn read(c: &Context, mut array: &Ast, indices: &[Ast]) -> Result<Ast> {
    loop {
        match (array.name(), &array.args[..]) {
            ("const", [element]) => return Ok(element.clone()),
            ("store", [_, places @ .., element]) if places == indices => return Ok(element.clone()),
            ("store", [inner, places @ .., _])
                if places.iter().zip(indices).any(|(a, b)| a != b && is_literal(a) && is_literal(b)) =>
            {
                array = inner;
            }
            _ => return c.named("select", &[std::slice::from_ref(array), indices].concat()),
        }
    }
}
