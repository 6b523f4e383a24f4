//! Word-level rewrites.
//!
//! Shifts and masks by constants become products, extracts and concatenations, which both views handle well.
//! Every rule is optional: a circuit can be built for any operator.

use base::Int;
use normal::{Builder, Phase, Range, Rewrite, Rewrites};
use term::{Op, TermId};

use super::integers::integer_value;
use super::polynomial::{rewrite_ring, rewrite_ring_equation};
use super::{is_bit_vector, modulus, rules, width};

/// A mask with more runs of equal bits than this is a bit pattern rather than a field or an alignment.
const MAX_RUNS: usize = 3;
/// A longer sum is converted as a whole, which takes one link instead of one for each summand.
const MAX_CONVERTED: usize = 8;

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        match (phase, op, args) {
            (Phase::BeforeCore, Op::IntToBv(_), _) => rewrite_bit_vector(build, op, args),
            (Phase::BeforeCore, _, &[a, ..]) if is_bit_vector(&build.terms, a) => {
                rewrite_bit_vector(build, op, args)
            }
            (Phase::Lower, Op::UbvToInt | Op::SbvToInt, &[a]) => {
                Some((rules::IntegerValue, integer_value(build, op, a)))
            }
            _ => None,
        }
    }

    fn range(&self, build: &mut Builder, atom: TermId, _: u32) -> Option<Range> {
        let [bits] = build.matches(atom, Op::UbvToInt)?;
        Some(Range::new(0, Some(modulus(width(&build.terms, bits)) - 1)))
    }
}

/// Rewrites a bit-vector operator, or an equation between bit-vectors.
fn rewrite_bit_vector(build: &mut Builder, op: Op, args: &[TermId]) -> Rewrite {
    let rank = |term| (build.is_constant(term), term);
    match (op, args) {
        (Op::BvAdd | Op::BvMul | Op::BvAnd | Op::BvOr | Op::BvXor, &[a, b]) if rank(a) > rank(b) => {
            Some((rules::OrderOperands, build.apply(op, &[b, a])))
        }
        (Op::BvAdd | Op::BvSub, &[a, b]) => {
            gather_constants(build, op, a, b).or_else(|| rewrite_ring(build, op, args))
        }
        (Op::BvMul | Op::BvNeg | Op::BvNot, _) => rewrite_ring(build, op, args),
        (Op::BvAnd | Op::BvOr | Op::BvXor, &[a, b]) => {
            repeated_operand(build, op, a, b).or_else(|| mask(build, op, a, b))
        }
        (Op::BvShl | Op::BvLshr | Op::BvAshr, &[a, by]) => shift(build, op, a, by),
        (Op::BvUdiv | Op::BvUrem, &[a, b]) => divide_by_power(build, op, a, b),
        (Op::BvZeroExtend(bits), &[a]) => Some((rules::ExtendAsConcat, padded(build, a, bits))),
        (Op::BvExtract(high, low), &[a]) => rewrite_extract(build, a, high, low),
        (Op::BvConcat, &[high, low]) => join_extracts(build, high, low),
        (Op::BvUlt | Op::BvSlt, &[a, b]) if a == b => Some((rules::StrictOrder, TermId::FALSE)),
        (Op::BvUlt | Op::BvSlt, &[a, b]) => build.lift_ite(op, a, b),
        (Op::Eq, &[a, b]) => build
            .lift_ite(op, a, b)
            .or_else(|| split_equation(build, a, b))
            .or_else(|| split_equation(build, b, a))
            .or_else(|| rewrite_ring_equation(build, a, b)),
        (Op::IntToBv(bits), &[n]) => round_trip(build, n, bits).or_else(|| convert_summands(build, n, bits)),
        _ => None,
    }
}

/// The `count` bits of `a` from `low` up.
fn field(build: &mut Builder, a: TermId, low: u32, count: u32) -> TermId {
    build.apply(Op::BvExtract(low + count - 1, low), &[a])
}

/// `a` below `zeros` zero bits.
fn padded(build: &mut Builder, a: TermId, zeros: u32) -> TermId {
    if zeros == 0 {
        return a;
    }
    let zeros = build.terms.bit_vector(&Int::ZERO, zeros);
    build.apply(Op::BvConcat, &[zeros, a])
}

/// `(t + j) ± k` is `t + (j ± k)`.
fn gather_constants(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    let k = build.terms.as_bit_vector(b)?;
    let k = if op == Op::BvSub { -k } else { k.clone() };
    let (rest, total) = match build.matches(a, Op::BvAdd) {
        Some([rest, j]) if let Some(j) = build.terms.as_bit_vector(j) => (rest, j + k),
        _ if op == Op::BvSub => (a, k),
        _ => return None,
    };
    let total = build.terms.bit_vector(&total, width(&build.terms, a));
    Some((rules::GatherConstants, build.apply(Op::BvAdd, &[rest, total])))
}

/// A bitwise operator on `a` and `a`, or on `a` and its complement.
fn repeated_operand(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    let fill = match op {
        Op::BvXor if a == b => 0,
        _ if a == b => return Some((rules::RepeatedOperand, a)),
        _ if build.matches(b, Op::BvNot) != Some([a]) => return None,
        Op::BvAnd => 0,
        _ => -1,
    };
    Some((rules::RepeatedOperand, build.terms.bit_vector(&Int::small(fill), width(&build.terms, a))))
}

/// Each run of equal bits in a mask keeps, fills or inverts a field.
fn mask(build: &mut Builder, op: Op, a: TermId, mask: TermId) -> Rewrite {
    let (mask, width) = (build.terms.as_bit_vector(mask)?.clone(), width(&build.terms, a));
    build.owe(width as usize / 8);
    let is_edge = |&at: &u32| at == width || mask.bit(at as usize) != mask.bit(at as usize - 1);
    let ends: Vec<u32> = (1..=width).filter(is_edge).take(MAX_RUNS + 1).collect();
    if ends.len() > MAX_RUNS {
        return None;
    }
    let (mut result, mut start) = (None, 0);
    for end in ends {
        let field = field(build, a, start, end - start);
        let part = match (op, mask.bit(start as usize)) {
            (Op::BvAnd, false) => build.terms.bit_vector(&Int::ZERO, end - start),
            (Op::BvOr, true) => build.terms.bit_vector(&Int::small(-1), end - start),
            (Op::BvXor, true) => build.apply(Op::BvNot, &[field]),
            _ => field,
        };
        result = Some(result.map_or(part, |low| build.apply(Op::BvConcat, &[part, low])));
        start = end;
    }
    Some((rules::MaskAsFields, result?))
}

/// A constant shift to the left is a product, and one to the right extends the upper bits.
fn shift(build: &mut Builder, op: Op, a: TermId, by: TermId) -> Rewrite {
    let width = width(&build.terms, a);
    let most = if op == Op::BvAshr { width - 1 } else { width };
    let by = build.terms.as_bit_vector(by)?.to_u32().map_or(most, |by| by.min(most));
    let result = if by == 0 {
        a
    } else if op == Op::BvShl || by == width {
        let factor = build.terms.bit_vector(&modulus(by), width);
        build.apply(Op::BvMul, &[a, factor])
    } else {
        let kept = field(build, a, by, width - by);
        if op == Op::BvLshr { padded(build, kept, by) } else { build.apply(Op::BvSignExtend(by), &[kept]) }
    };
    Some((rules::ConstantShift, result))
}

/// The quotient by `2^k` is a shift, and the remainder a mask.
fn divide_by_power(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    let divisor = build.terms.as_bit_vector(b).filter(|k| k.is_positive() && (*k & (*k - 1)).is_zero())?;
    let (op, operand) = if op == Op::BvUdiv {
        (Op::BvLshr, (divisor.bit_len() - 1).into())
    } else {
        (Op::BvAnd, divisor - 1)
    };
    let operand = build.terms.bit_vector(&operand, width(&build.terms, a));
    Some((rules::DivideByPower, build.apply(op, &[a, operand])))
}

/// An extract goes to the parts that its bits come from.
fn rewrite_extract(build: &mut Builder, a: TermId, high: u32, low: u32) -> Rewrite {
    let count = high - low + 1;
    let result = match (build.terms.op(a), &build.args(a)[..]) {
        _ if count == width(&build.terms, a) => a,
        (Op::BvExtract(_, offset), &[inner]) => field(build, inner, offset + low, count),
        (Op::BvSignExtend(_), &[inner]) if high < width(&build.terms, inner) => {
            field(build, inner, low, count)
        }
        (Op::BvConcat, &[upper, lower]) => match width(&build.terms, lower) {
            cut if high < cut => field(build, lower, low, count),
            cut if low >= cut => field(build, upper, low - cut, count),
            cut => {
                let parts = [field(build, upper, 0, high - cut + 1), field(build, lower, low, cut - low)];
                build.apply(Op::BvConcat, &parts)
            }
        },
        _ => return None,
    };
    Some((rules::NarrowExtract, result))
}

/// Neighbouring fields of one term are one field.
fn join_extracts(build: &mut Builder, upper: TermId, lower: TermId) -> Rewrite {
    let (Op::BvExtract(high, cut), Op::BvExtract(below, low)) =
        (build.terms.op(upper), build.terms.op(lower))
    else {
        return None;
    };
    let source = build.terms.args(upper)[0];
    (below + 1 == cut && build.terms.args(lower) == [source])
        .then(|| (rules::JoinExtracts, field(build, source, low, high - low + 1)))
}

/// A concatenation with a constant part equals a constant part by part.
fn split_equation(build: &mut Builder, joined: TermId, constant: TermId) -> Rewrite {
    let [upper, lower] = build.matches(joined, Op::BvConcat)?;
    if !build.is_constant(constant) || !(build.is_constant(upper) || build.is_constant(lower)) {
        return None;
    }
    let parts = [(upper, width(&build.terms, lower)), (lower, 0)].map(|(part, low)| {
        let field = field(build, constant, low, width(&build.terms, part));
        build.eq(part, field)
    });
    Some((rules::SplitConcat, build.and(parts)))
}

/// The bits of a sum are the sum of the bits, so that circuits know how `n` and `n + 1` are related.
fn convert_summands(build: &mut Builder, n: TermId, bits: u32) -> Rewrite {
    let form = build.linear(n);
    if form.summands.len() > MAX_CONVERTED || form.summands.first()?.0 == n {
        return None;
    }
    let mut sum = build.terms.bit_vector(&Int::ZERO, bits);
    for (atom, factor) in &form.summands {
        let factors = [build.apply(Op::IntToBv(bits), &[*atom]), build.terms.bit_vector(factor, bits)];
        let multiple = build.apply(Op::BvMul, &factors);
        sum = build.apply(Op::BvAdd, &[sum, multiple]);
    }
    let constant = build.terms.bit_vector(&form.constant, bits);
    Some((rules::ConvertSummands, build.apply(Op::BvAdd, &[sum, constant])))
}

/// The bits of the value of a bit-vector are its own, cut or extended.
fn round_trip(build: &mut Builder, n: TermId, bits: u32) -> Rewrite {
    let [a] = build.matches(n, Op::UbvToInt)?;
    let own = width(&build.terms, a);
    Some((
        rules::BitsRoundTrip,
        if bits < own { field(build, a, 0, bits) } else { padded(build, a, bits - own) },
    ))
}
