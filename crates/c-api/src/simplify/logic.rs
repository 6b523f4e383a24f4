//! The rules for connectives, equations and `ite`.

use base::Set;

use super::merged;
use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;
use crate::op::Op;

pub fn rule(c: &Context, name: &'static str, args: &[Ast]) -> Result<Option<Ast>> {
    Ok(Some(match (name, args) {
        ("not", [formula]) => negation(c, formula)?,
        ("and" | "or", _) => junction(c, name, args)?,
        ("=>", [premise, conclusion]) => junction(c, "or", &[conclusion.clone(), negation(c, premise)?])?,
        ("=", [a, b]) => return equation(c, a, b),
        ("distinct", [_]) => c.truth(true),
        ("distinct", _) if Set::from_iter(args).len() < args.len() => c.truth(false),
        ("distinct", _) if args.iter().all(is_literal) => c.truth(true),
        ("xor" | "distinct", [a, b]) => match equation(c, a, b)? {
            None if a.is_fixed && b.is_fixed => return Ok(None),
            same => negation(c, &same.map_or_else(|| c.binary("=", a, b), Ok)?)?,
        },
        ("ite", [_, then, otherwise]) if then == otherwise => then.clone(),
        ("ite", [condition, then, otherwise]) => match (then.truth(), otherwise.truth()) {
            (Some(true), _) => junction(c, "or", &[condition.clone(), otherwise.clone()])?,
            (Some(false), _) => junction(c, "and", &[negation(c, condition)?, otherwise.clone()])?,
            (_, Some(true)) => junction(c, "or", &[negation(c, condition)?, then.clone()])?,
            (_, Some(false)) => junction(c, "and", &[condition.clone(), then.clone()])?,
            _ if condition.name() == "not" => c.ite(&condition.args[0], otherwise, then)?,
            _ => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

/// Different literals have different values.
pub fn is_literal(ast: &Ast) -> bool {
    ast.args.is_empty() && matches!(ast.op(), Some(Op::Literal(_) | Op::Float(_) | Op::Construct(_)))
}

pub fn negation(c: &Context, formula: &Ast) -> Result<Ast> {
    match formula.truth() {
        Some(truth) => Ok(c.truth(!truth)),
        None if formula.name() == "not" => Ok(formula.args[0].clone()),
        None => c.not(formula),
    }
}

fn junction(c: &Context, name: &'static str, args: &[Ast]) -> Result<Ast> {
    let (unit, mut seen) = (name == "and", Set::default());
    let parts = Vec::from_iter(
        merged(name, args).filter(|arg| arg.truth() != Some(unit) && seen.insert(arg.id)).cloned(),
    );
    let decides =
        |part: &Ast| part.truth().is_some() || (part.name() == "not" && seen.contains(&part.args[0].id));
    match &parts[..] {
        _ if parts.iter().any(decides) => Ok(c.truth(!unit)),
        [] => Ok(c.truth(unit)),
        [only] => Ok(only.clone()),
        _ => c.named(name, &parts),
    }
}

fn equation(c: &Context, a: &Ast, b: &Ast) -> Result<Option<Ast>> {
    let signed = |formula: &Ast, truth| if truth { Ok(formula.clone()) } else { negation(c, formula) };
    match (a.truth(), b.truth(), a.op(), b.op()) {
        _ if a == b => Ok(c.truth(true)),
        _ if is_literal(a) && is_literal(b) => Ok(c.truth(false)),
        (Some(truth), ..) => signed(b, truth),
        (_, Some(truth), ..) => signed(a, truth),
        (.., Some(Op::Construct(one)), Some(Op::Construct(other))) if one != other => Ok(c.truth(false)),
        _ => return super::sums::comparison(c, "=", a, b),
    }
    .map(Some)
}
