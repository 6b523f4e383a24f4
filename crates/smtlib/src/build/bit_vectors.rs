//! The operators of QF_BV, the overflow predicates and the conversions.

use base::Int;
use term::{Op, Sort, TermId, Terms};

use super::Kind::{self, Bits as V, Int as I, Same};
use super::{Built, Misuse, core, fold, not, operators, spelled, width};

const TWO: &[Kind] = &[V, Same];

// Z3 prints a division with `_i` once it has fixed the result for a zero divisor, which is the standard's.
operators! {
    "bvnot" => core(&[V], Op::BvNot),
    "bvneg" => core(&[V], Op::BvNeg),
    "bvand" => fold(TWO, Op::BvAnd).at_least(1),
    "bvor" => fold(TWO, Op::BvOr).at_least(1),
    "bvxor" => fold(TWO, Op::BvXor).at_least(1),
    "bvadd" => fold(TWO, Op::BvAdd).at_least(1),
    "bvmul" => fold(TWO, Op::BvMul).at_least(1),
    "bvsub" => fold(TWO, Op::BvSub),
    "bvudiv" | "bvudiv_i" => core(TWO, Op::BvUdiv),
    "bvurem" | "bvurem_i" => core(TWO, Op::BvUrem),
    "bvsdiv" | "bvsdiv_i" => core(TWO, Op::BvSdiv),
    "bvsrem" | "bvsrem_i" => core(TWO, Op::BvSrem),
    "bvsmod" | "bvsmod_i" => core(TWO, Op::BvSmod),
    "bvshl" => core(TWO, Op::BvShl),
    "bvlshr" => core(TWO, Op::BvLshr),
    "bvashr" => core(TWO, Op::BvAshr),
    "bvnand" => spelled(TWO, |terms, _, args| Ok(inverted(terms, Op::BvAnd, args))),
    "bvnor" => spelled(TWO, |terms, _, args| Ok(inverted(terms, Op::BvOr, args))),
    "bvxnor" => spelled(TWO, |terms, _, args| Ok(inverted(terms, Op::BvXor, args))),
    "bvcomp" => spelled(TWO, |terms, _, args| Ok(equality_bit(terms, args[0], args[1]))),
    "bvredand" => spelled(&[V], |terms, _, args| Ok(all_bits_are(terms, args[0], -1))),
    "bvredor" => spelled(&[V], |terms, _, args| {
        let none = all_bits_are(terms, args[0], 0);
        Ok(terms.app(Op::BvNot, &[none]))
    }),

    "bvult" => core(TWO, Op::BvUlt),
    "bvugt" => spelled(TWO, |terms, _, args| Ok(terms.app(Op::BvUlt, &[args[1], args[0]]))),
    "bvule" => spelled(TWO, |terms, _, args| Ok(not(terms, Op::BvUlt, &[args[1], args[0]]))),
    "bvuge" => spelled(TWO, |terms, _, args| Ok(not(terms, Op::BvUlt, args))),
    "bvslt" => core(TWO, Op::BvSlt),
    "bvsgt" => spelled(TWO, |terms, _, args| Ok(terms.app(Op::BvSlt, &[args[1], args[0]]))),
    "bvsle" => spelled(TWO, |terms, _, args| Ok(not(terms, Op::BvSlt, &[args[1], args[0]]))),
    "bvsge" => spelled(TWO, |terms, _, args| Ok(not(terms, Op::BvSlt, args))),

    "concat" => spelled(&[V], concat).at_least(1),
    "extract" => spelled(&[V], extract).indexed(2),
    "zero_extend" => spelled(&[V], |terms, by, args| extend(terms, Op::BvZeroExtend, &by[0], args[0])).indexed(1),
    "sign_extend" => spelled(&[V], |terms, by, args| extend(terms, Op::BvSignExtend, &by[0], args[0])).indexed(1),
    "repeat" => spelled(&[V], repeat).indexed(1),
    "rotate_left" => spelled(&[V], |terms, by, args| Ok(rotate_left(terms, args[0], &by[0]))).indexed(1),
    "rotate_right" => spelled(&[V], |terms, by, args| Ok(rotate_left(terms, args[0], &-&by[0]))).indexed(1),
    "ext_rotate_left" => spelled(TWO, |terms, _, args| Ok(rotate(terms, [Op::BvShl, Op::BvLshr], args))),
    "ext_rotate_right" => spelled(TWO, |terms, _, args| Ok(rotate(terms, [Op::BvLshr, Op::BvShl], args))),

    "bvnego" => spelled(&[V], |terms, _, args| Ok(is_most_negative(terms, args[0]))),
    "bvuaddo" => spelled(TWO, |terms, _, args| {
        let sum = terms.app(Op::BvAdd, args);
        Ok(terms.app(Op::BvUlt, &[sum, args[0]]))
    }),
    "bvusubo" => core(TWO, Op::BvUlt),
    "bvsaddo" => spelled(TWO, |terms, _, args| Ok(signed_overflow(terms, Op::BvAdd, args))),
    "bvssubo" => spelled(TWO, |terms, _, args| Ok(signed_overflow(terms, Op::BvSub, args))),
    "bvumulo" => spelled(TWO, |terms, _, args| Ok(unsigned_product_overflows(terms, args))),
    "bvsmulo" => spelled(TWO, |terms, _, args| {
        let ends = signed_product_passes(terms, args);
        Ok(terms.app(Op::Or, &ends))
    }),
    "bvsdivo" => spelled(TWO, |terms, _, args| {
        let minus_one = like(terms, args[1], -1);
        let both = [is_most_negative(terms, args[0]), terms.app(Op::Eq, &[args[1], minus_one])];
        Ok(terms.app(Op::And, &both))
    }),
    "bvumul_noovfl" => spelled(TWO, |terms, _, args| {
        let overflows = unsigned_product_overflows(terms, args);
        Ok(terms.app(Op::Not, &[overflows]))
    }),
    "bvsmul_noudfl" => spelled(TWO, |terms, _, args| {
        let [below, _] = signed_product_passes(terms, args);
        Ok(terms.app(Op::Not, &[below]))
    }),
    "bvsmul_noovfl" => spelled(TWO, |terms, _, args| {
        let [_, above] = signed_product_passes(terms, args);
        Ok(terms.app(Op::Not, &[above]))
    }),

    "int_to_bv" | "int2bv" => spelled(&[I], |terms, bits, args| Ok(terms.app(Op::IntToBv(width(&bits[0])?), args))).indexed(1),
    "ubv_to_int" | "bv2nat" | "bv2int" => core(&[V], Op::UbvToInt),
    "sbv_to_int" => core(&[V], Op::SbvToInt),
}

fn width_of(terms: &Terms, term: TermId) -> u32 {
    if let Sort::BitVec(bits) = terms.sort(term) { bits } else { 0 }
}

/// A literal as wide as `term`.
fn like(terms: &mut Terms, term: TermId, value: impl Into<Int>) -> TermId {
    terms.bit_vector(&value.into(), width_of(terms, term))
}

fn inverted(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    let plain = terms.app(op, args);
    terms.app(Op::BvNot, &[plain])
}

fn equality_bit(terms: &mut Terms, a: TermId, b: TermId) -> TermId {
    let cases = [terms.app(Op::Eq, &[a, b]), terms.bit_vector(&Int::ONE, 1), terms.bit_vector(&Int::ZERO, 1)];
    terms.app(Op::Ite, &cases)
}

fn all_bits_are(terms: &mut Terms, term: TermId, fill: i32) -> TermId {
    let filled = like(terms, term, fill);
    equality_bit(terms, term, filled)
}

fn concat(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    width(&args.iter().map(|&arg| Int::from(width_of(terms, arg))).sum())?;
    Ok(args[1..].iter().fold(args[0], |high, &low| terms.app(Op::BvConcat, &[high, low])))
}

fn extract(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    let bits = width_of(terms, args[0]);
    match (indices[0].to_u32(), indices[1].to_u32()) {
        (Some(high), Some(low)) if low <= high && high < bits => {
            Ok(terms.app(Op::BvExtract(high, low), args))
        }
        _ => Err(Misuse::new(format!("needs a highest and then a lowest bit, both below the width {bits}"))),
    }
}

fn extend(terms: &mut Terms, op: fn(u32) -> Op, by: &Int, term: TermId) -> Built {
    let bits = width_of(terms, term);
    let added = width(&(by + i64::from(bits)))? - bits;
    Ok(if added == 0 { term } else { terms.app(op(added), &[term]) })
}

/// Doubles, so that the term's size is logarithmic in the count.
fn repeat(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    let bits = width_of(terms, args[0]);
    let count = width(&(&indices[0] * i64::from(bits)))? / bits;
    Ok((0..count.ilog2()).rev().fold(args[0], |half, digit| {
        let doubled = terms.app(Op::BvConcat, &[half, half]);
        if count >> digit & 1 == 1 { terms.app(Op::BvConcat, &[doubled, args[0]]) } else { doubled }
    }))
}

fn rotate_left(terms: &mut Terms, term: TermId, by: &Int) -> TermId {
    let bits = width_of(terms, term);
    let Some(by @ 1..) = by.rem_euclid(&bits.into()).to_u32() else { return term };
    let parts = [Op::BvExtract(bits - by - 1, 0), Op::BvExtract(bits - 1, bits - by)]
        .map(|op| terms.app(op, &[term]));
    terms.app(Op::BvConcat, &parts)
}

/// Rotation by a term: the bits that one shift drops come back by the other.
fn rotate(terms: &mut Terms, [forward, back]: [Op; 2], args: &[TermId]) -> TermId {
    let bits = like(terms, args[0], width_of(terms, args[0]));
    let by = terms.app(Op::BvUrem, &[args[1], bits]);
    let rest = terms.app(Op::BvSub, &[bits, by]);
    let parts = [terms.app(forward, &[args[0], by]), terms.app(back, &[args[0], rest])];
    terms.app(Op::BvOr, &parts)
}

fn sign_value(terms: &Terms, term: TermId) -> Int {
    Int::power_of_two(width_of(terms, term) as usize - 1)
}

fn is_most_negative(terms: &mut Terms, term: TermId) -> TermId {
    let least = like(terms, term, sign_value(terms, term));
    terms.app(Op::Eq, &[term, least])
}

/// Without overflow, `a + b < a` exactly when `b < 0`, and `a < a - b` likewise.
fn signed_overflow(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    let (result, zero) = (terms.app(op, args), like(terms, args[0], 0));
    let order = if op == Op::BvAdd { [result, args[0]] } else { [args[0], result] };
    let sides = [terms.app(Op::BvSlt, &order), terms.app(Op::BvSlt, &[args[1], zero])];
    not(terms, Op::Eq, &sides)
}

fn exact_product(terms: &mut Terms, extension: fn(u32) -> Op, args: &[TermId]) -> TermId {
    let extension = extension(width_of(terms, args[0]));
    let wide = [terms.app(extension, &args[..1]), terms.app(extension, &args[1..])];
    terms.app(Op::BvMul, &wide)
}

fn unsigned_product_overflows(terms: &mut Terms, args: &[TermId]) -> TermId {
    let product = exact_product(terms, Op::BvZeroExtend, args);
    let most = like(terms, product, sign_value(terms, args[0]) * 2 - 1);
    terms.app(Op::BvUlt, &[most, product])
}

/// Whether the product is below the signed range, and whether it is above it.
fn signed_product_passes(terms: &mut Terms, args: &[TermId]) -> [TermId; 2] {
    let (product, sign) = (exact_product(terms, Op::BvSignExtend, args), sign_value(terms, args[0]));
    let (least, most) = (like(terms, product, -&sign), like(terms, product, sign - 1));
    [terms.app(Op::BvSlt, &[product, least]), terms.app(Op::BvSlt, &[most, product])]
}
