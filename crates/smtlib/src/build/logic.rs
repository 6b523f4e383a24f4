//! The operators of the Core and Ints theories.

use base::Int;
use term::{Op, Sort, TermId, Terms};

use super::Kind::{Any, Bool as B, Int as I, Same};
use super::{Built, Misuse, chain, converse, core, flat, fold, not, operators, pairwise, spelled};

operators! {
    "=" => spelled(&[Any, Same], equal).at_least(2),
    "not" => core(&[B], Op::Not),
    "and" => spelled(&[B], |terms, _, args| Ok(junction(terms, Op::And, args))).at_least(0),
    "or" => spelled(&[B], |terms, _, args| Ok(junction(terms, Op::Or, args))).at_least(0),
    "ite" | "if" => core(&[B, Any, Same], Op::Ite),
    "true" => core(&[], Op::Bool(true)),
    "false" => core(&[], Op::Bool(false)),
    "=>" | "implies" => spelled(&[B], implies).at_least(2),
    "xor" => spelled(&[B], xor).at_least(1),
    "iff" => chain(&[B], Op::Eq),
    "distinct" => spelled(&[Any, Same], distinct).at_least(1),

    "+" => flat(&[I], Op::Add),
    "-" => spelled(&[I], minus).at_least(1),
    "*" => flat(&[I], Op::Mul),
    "<=" => chain(&[I], Op::Le),
    "<" => chain(&[I], Op::Lt),
    ">=" => converse(&[I], Op::Le),
    ">" => converse(&[I], Op::Lt),
    "div" => fold(&[I], Op::Div),
    "mod" => core(&[I, I], Op::Mod),
    "abs" => core(&[I], Op::Abs),
    "divisible" => spelled(&[I], divisible).indexed(1),
}

fn junction(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    match *args {
        [] => TermId::of_bool(op == Op::And),
        [only] => only,
        _ => terms.app(op, args),
    }
}

fn check_comparable(terms: &Terms, term: TermId) -> Result<(), Misuse> {
    if terms.sort(term) == Sort::Seq {
        return Err(Misuse::at(0, "cannot compare sequences; read them with seq.len and seq.nth"));
    }
    Ok(())
}

fn equal(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    check_comparable(terms, args[0])?;
    Ok(pairwise(terms, args, |terms, a, b| terms.app(Op::Eq, &[a, b])))
}

fn distinct(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    check_comparable(terms, args[0])?;
    Ok(if args.len() == 1 { TermId::TRUE } else { terms.app(Op::Distinct, args) })
}

/// Associates to the right: some premise is false, or the last argument is true.
fn implies(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let mut cases = args.to_vec();
    for premise in &mut cases[..args.len() - 1] {
        *premise = terms.app(Op::Not, &[*premise]);
    }
    Ok(terms.app(Op::Or, &cases))
}

fn xor(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(args[1..].iter().fold(args[0], |left, &right| not(terms, Op::Eq, &[left, right])))
}

/// The negation of a numeral is a numeral.
fn negate(terms: &mut Terms, term: TermId) -> TermId {
    match terms.as_int(term) {
        Some(value) => terms.int(-value),
        None => terms.app(Op::Neg, &[term]),
    }
}

pub(crate) fn sub(terms: &mut Terms, left: TermId, right: TermId) -> TermId {
    let negated = negate(terms, right);
    terms.app(Op::Add, &[left, negated])
}

fn minus(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(match *args {
        [only] => negate(terms, only),
        [left, right] => sub(terms, left, right),
        _ => {
            let mut summands = args.to_vec();
            summands[1..].iter_mut().for_each(|term| *term = negate(terms, *term));
            terms.app(Op::Add, &summands)
        }
    })
}

fn divisible(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    if indices[0].is_zero() {
        return Err(Misuse::new("needs a positive index"));
    }
    let divisor = terms.int(indices[0].clone());
    let remainder = terms.app(Op::Mod, &[args[0], divisor]);
    Ok(terms.app(Op::Eq, &[remainder, TermId::ZERO]))
}
