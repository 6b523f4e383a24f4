//! Operators that only Z3 has, and that z3py prints. Its characters are strings of length one.

use base::{Int, MAX_CHAR};
use term::{OUT_OF_RANGE, Op, Sort, SymbolId, TermId, Terms};

use super::Kind::{Bits as V, Bool as B, Int as I, Str as S};
use super::{Built, Misuse, OnReals, looped, operators, spelled, step};
use crate::pace::Pace;

/// The width of a character as a bit-vector.
const CHARACTER_BITS: u32 = 18;
/// A power is written out as a product.
const LARGEST_EXPONENT: usize = 64;

operators! {
    "char.to_bv" => spelled(&[S], |terms, _, args| {
        let code = terms.app(Op::ToCode, args);
        Ok(terms.app(Op::IntToBv(CHARACTER_BITS), &[code]))
    }),
    "char.from_bv" => spelled(&[V], character_of_bits),
    "^" | "**" => spelled(&[I, I], |terms, _, args| power(terms, Op::Mul, args)).or_reals(OnReals::Power),
    "rem" => spelled(&[I, I], remainder),
    "at-most" => looped(&[B], |terms, k, args, pace| count(terms, AT_MOST, k, args, pace)).at_least(0).indexed(1),
    "at-least" => looped(&[B], |terms, k, args, pace| count(terms, AT_LEAST, k, args, pace)).at_least(0).indexed(1),
    "pble" => looped(&[B], |terms, k, args, pace| count(terms, AT_MOST, k, args, pace)).weighted(),
    "pbge" => looped(&[B], |terms, k, args, pace| count(terms, AT_LEAST, k, args, pace)).weighted(),
    "pbeq" => looped(&[B], |terms, k, args, pace| count(terms, EXACTLY, k, args, pace)).weighted(),
}

/// `seq.nth` on a string, which gives some character even out of range.
pub(super) fn character_at(terms: &mut Terms, args: &[TermId]) -> TermId {
    let known =
        (0..terms.mark().symbols).map(SymbolId::new).find(|&id| &*terms.symbol(id).name == OUT_OF_RANGE);
    let free = known.unwrap_or_else(|| terms.declare(OUT_OF_RANGE, &[Sort::String, Sort::Int], Sort::Int));
    let (number, alphabet) = (terms.app(Op::Symbol(free), args), terms.int(MAX_CHAR + 1));
    let code = terms.app(Op::Mod, &[number, alphabet]);
    let length = terms.app(Op::Len, &args[..1]);
    let bounds = [terms.app(Op::Le, &[TermId::ZERO, args[1]]), terms.app(Op::Lt, &[args[1], length])];
    let cases = [terms.app(Op::And, &bounds), terms.app(Op::At, args), terms.app(Op::FromCode, &[code])];
    terms.app(Op::Ite, &cases)
}

/// The character with this code. Above the last code it is some character, as `seq.nth` is out of range.
fn character_of_bits(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let (code, last) = (terms.app(Op::UbvToInt, args), terms.int(MAX_CHAR));
    let cases = [terms.app(Op::Le, &[code, last]), TermId::ZERO, code];
    let place = [terms.app(Op::FromCode, &[code]), terms.app(Op::Ite, &cases)];
    Ok(character_at(terms, &place))
}

pub(super) fn power(terms: &mut Terms, product: Op, args: &[TermId]) -> Built {
    match terms.as_int(args[1]).and_then(Int::to_usize) {
        Some(exponent @ 1..=LARGEST_EXPONENT) => Ok(terms.app(product, &vec![args[0]; exponent])),
        _ => Err(Misuse::at(1, format!("needs a numeral from 1 to {LARGEST_EXPONENT} as its exponent"))),
    }
}

/// `mod` with the sign of the divisor.
fn remainder(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let modulus = terms.app(Op::Mod, args);
    let cases = [terms.app(Op::Le, &[TermId::ZERO, args[1]]), modulus, terms.app(Op::Neg, &[modulus])];
    Ok(terms.app(Op::Ite, &cases))
}

/// Relates a total to a bound.
type Relation = fn(&mut Terms, TermId, TermId) -> TermId;

const AT_MOST: Relation = |terms, total, bound| terms.app(Op::Le, &[total, bound]);
const AT_LEAST: Relation = |terms, total, bound| terms.app(Op::Le, &[bound, total]);
const EXACTLY: Relation = |terms, total, bound| terms.app(Op::Eq, &[total, bound]);

/// Compares the total weight of the true arguments with the first index. Without more indices, each weighs 1.
fn count(terms: &mut Terms, relation: Relation, indices: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let weights = &indices[1..];
    if !weights.is_empty() && weights.len() != args.len() {
        return Err(Misuse::new("needs a bound and then one weight for each argument"));
    }
    let mut summands = vec![TermId::ZERO];
    for (index, &arg) in args.iter().enumerate() {
        step(terms, pace)?;
        let weight = terms.int(weights.get(index).cloned().unwrap_or(Int::ONE));
        summands.push(terms.app(Op::Ite, &[arg, weight, TermId::ZERO]));
    }
    let (total, bound) = (terms.app(Op::Add, &summands), terms.int(indices[0].clone()));
    Ok(relation(terms, total, bound))
}
