//! The operators of the Core and Ints theories.

use base::Int;
use term::{Op, TermId, Terms};

use super::Kind::{Any, Bool as B, Int as I, Same};
use super::{Built, Misuse, chain, converse, core, flat, fold, looped, not, operators, spelled};
use super::{OnReals, fold_left, map_each, pairwise};
use crate::pace::Pace;

operators! {
    "=" => looped(&[Any, Same], equal).at_least(2),
    "not" => core(&[B], Op::Not),
    "and" => spelled(&[B], |terms, _, args| Ok(junction(terms, Op::And, args))).at_least(0),
    "or" => spelled(&[B], |terms, _, args| Ok(junction(terms, Op::Or, args))).at_least(0),
    "ite" | "if" => core(&[B, Any, Same], Op::Ite),
    "true" => core(&[], Op::Bool(true)),
    "false" => core(&[], Op::Bool(false)),
    "=>" | "implies" => looped(&[B], implies).at_least(2),
    "xor" => looped(&[B], xor).at_least(1),
    "iff" => chain(&[B], Op::Eq),
    "distinct" => spelled(&[Any, Same], distinct).at_least(1),

    "+" => flat(&[I], Op::Add).or_reals(OnReals::Add),
    "-" => looped(&[I], minus).at_least(1).or_reals(OnReals::Subtract),
    "*" => flat(&[I], Op::Mul).or_reals(OnReals::Multiply),
    "<=" => chain(&[I], Op::Le).or_reals(OnReals::AtMost),
    "<" => chain(&[I], Op::Lt).or_reals(OnReals::Less),
    ">=" => converse(&[I], Op::Le).or_reals(OnReals::AtLeast),
    ">" => converse(&[I], Op::Lt).or_reals(OnReals::Greater),
    "div" => fold(&[I], Op::Div),
    "mod" => core(&[I, I], Op::Mod),
    "div_total" => spelled(&[I, I], |terms, _, args| Ok(total(terms, Op::Div, args, TermId::ZERO))),
    "mod_total" => spelled(&[I, I], |terms, _, args| Ok(total(terms, Op::Mod, args, args[0]))),
    "abs" => core(&[I], Op::Abs).or_reals(OnReals::Abs),
    "divisible" => spelled(&[I], divisible).indexed(1),
}

fn junction(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    match *args {
        [] => TermId::of_bool(op == Op::And),
        [only] => only,
        _ => terms.app(op, args),
    }
}

fn equal(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    pairwise(terms, args, pace, |terms, a, b| terms.app(Op::Eq, &[a, b]))
}

fn distinct(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(if args.len() == 1 { TermId::TRUE } else { terms.app(Op::Distinct, args) })
}

/// Associates to the right: some premise is false, or the last argument is true.
fn implies(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let mut cases = args.to_vec();
    map_each(terms, &mut cases[..args.len() - 1], pace, |terms, premise| terms.app(Op::Not, &[premise]))?;
    Ok(terms.app(Op::Or, &cases))
}

fn xor(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    fold_left(terms, args, pace, |terms, left, right| not(terms, Op::Eq, &[left, right]))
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

fn minus(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    Ok(match *args {
        [only] => negate(terms, only),
        [left, right] => sub(terms, left, right),
        _ => {
            let mut summands = args.to_vec();
            map_each(terms, &mut summands[1..], pace, negate)?;
            terms.app(Op::Add, &summands)
        }
    })
}

/// cvc5's quotient or remainder, which is `by_zero` where the standard leaves it open.
fn total(terms: &mut Terms, op: Op, args: &[TermId], by_zero: TermId) -> TermId {
    match terms.as_int(args[1]).map(Int::is_zero) {
        Some(true) => by_zero,
        Some(false) => terms.app(op, args),
        None => {
            let cases = [terms.app(Op::Eq, &[args[1], TermId::ZERO]), by_zero, terms.app(op, args)];
            terms.app(Op::Ite, &cases)
        }
    }
}

fn divisible(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    if indices[0].is_zero() {
        return Err(Misuse::new("needs a positive index"));
    }
    let divisor = terms.int(indices[0].clone());
    let remainder = terms.app(Op::Mod, &[args[0], divisor]);
    Ok(terms.app(Op::Eq, &[remainder, TermId::ZERO]))
}
