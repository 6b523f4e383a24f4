//! Integers, reals and bit-vectors.

use base::{Int, Ratio};
use term::{Op, Sort, TermId, Terms};

use super::values::{Shape, Values};
use super::{Gap, Outcome};

/// Charges for a product, a quotient or a conversion of numbers with this many bits.
pub fn charge_bits(values: &mut Values, bits: usize) -> Outcome<()> {
    let words = 1 + bits / 64;
    values.charge(words.saturating_mul(1 + words / 4))
}

pub fn apply(values: &mut Values, terms: &Terms, term: TermId, shapes: &[&Shape]) -> Outcome {
    let op = terms.op(term);
    let number = |shape: &&Shape| if let Shape::Number(number) = shape { Some(number.clone()) } else { None };
    let args: Vec<Ratio> = shapes.iter().map(number).collect::<Option<_>>().ok_or(Gap::Unsupported(op))?;
    let width = |term: &TermId| if let Sort::BitVec(width) = terms.sort(*term) { width as usize } else { 0 };
    let widths = Vec::from_iter(terms.args(term).iter().map(width));
    let bits = args.iter().map(Ratio::bit_len).chain(widths.iter().copied()).max().unwrap_or(0);
    charge_bits(values, bits + width(&term))?;
    let result: Ratio = match (op, &args[..]) {
        (Op::Int(id) | Op::Bv(id, _), _) => terms.numeral(id).clone().into(),
        (Op::Real(..), _) => terms.ratio(op).ok_or(Gap::Unsupported(op))?,
        (Op::Add | Op::RealAdd | Op::Mul | Op::RealMul, [first, rest @ ..]) => {
            rest.iter().try_fold(first.clone(), |all, next| {
                charge_bits(values, all.bit_len() + next.bit_len())?;
                Ok(if matches!(op, Op::Add | Op::RealAdd) { &all + next } else { &all * next })
            })?
        }
        (Op::Le | Op::RealLe, [a, b]) => return values.make(Shape::Bool(a <= b)),
        (Op::Lt | Op::BvUlt, [a, b]) => return values.make(Shape::Bool(a < b)),
        (Op::Div | Op::Mod | Op::Divide, [_, b]) if b.is_zero() => {
            return Err(Gap::Unspecified("a division by zero"));
        }
        (Op::Divide, [a, b]) => Ratio::new(a.numerator() * b.denominator(), a.denominator() * b.numerator()),
        (Op::ToReal, [a]) => a.clone(),
        (Op::Floor, [a]) => a.floor().into(),
        (Op::BvSlt, [a, b]) => {
            return values
                .make(Shape::Bool(signed(a.numerator(), widths[0]) < signed(b.numerator(), widths[0])));
        }
        (_, [a] | [a, _]) => {
            let exact = on_integers(op, a.numerator(), args[args.len() - 1].numerator(), &widths);
            let exact = exact.ok_or(Gap::Unsupported(op))?;
            if width(&term) > 0 { exact.rem_euclid(&Int::power_of_two(width(&term))) } else { exact }.into()
        }
        _ => return Err(Gap::Unsupported(op)),
    };
    values.make(Shape::Number(result))
}

fn signed(bits: &Int, width: usize) -> Int {
    if width > 0 && bits.bit(width - 1) { bits - Int::power_of_two(width) } else { bits.clone() }
}

/// The result before a bit-vector wraps around. With one argument, `b` is `a`.
fn on_integers(op: Op, a: &Int, b: &Int, widths: &[usize]) -> Option<Int> {
    let (width, s, t) = (widths[0], signed(a, widths[0]), signed(b, widths[0]));
    let shift = || Int::power_of_two(b.to_usize().map_or(width, |distance| distance.min(width)));
    let with_sign = |size: Int, is_negative: bool| if is_negative { -size } else { size };
    Some(match op {
        Op::Neg | Op::BvNeg => -a,
        Op::Abs => a.abs(),
        Op::IntToBv(_) | Op::UbvToInt | Op::BvZeroExtend(_) => a.clone(),
        Op::SbvToInt | Op::BvSignExtend(_) => s,
        Op::BvExtract(_, low) => a.div_floor(&Int::power_of_two(low as usize)),
        Op::BvConcat => a * Int::power_of_two(widths[1]) + b,
        Op::BvNot => -a - 1,
        Op::BvAnd => a & b,
        Op::BvOr => a | b,
        Op::BvXor => a ^ b,
        Op::BvAdd => a + b,
        Op::BvSub => a - b,
        Op::BvMul => a * b,
        Op::BvShl => a * shift(),
        Op::BvLshr => a.div_floor(&shift()),
        Op::BvAshr => s.div_floor(&shift()),
        Op::BvUdiv if b.is_zero() => Int::small(-1),
        Op::BvSdiv if b.is_zero() => with_sign(Int::small(-1), s.is_negative()),
        Op::BvUrem | Op::BvSrem | Op::BvSmod if b.is_zero() => a.clone(),
        Op::Div | Op::BvUdiv => a.div_euclid(b),
        Op::Mod | Op::BvUrem => a.rem_euclid(b),
        Op::BvSdiv => with_sign(s.abs().div_floor(&t.abs()), s.is_negative() != t.is_negative()),
        Op::BvSrem => with_sign(s.abs().rem_euclid(&t), s.is_negative()),
        Op::BvSmod => with_sign(with_sign(s, t.is_negative()).rem_euclid(&t), t.is_negative()),
        _ => return None,
    })
}
