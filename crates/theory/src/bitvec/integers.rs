//! The integer view: bit-vector arithmetic as linear arithmetic with explicit wrap-around.
//!
//! Invariant: the *residue* of a term is congruent to its value modulo `2^width`. Sums and multiples work on
//! residues. Only an operator that needs the value itself wraps, and not even that if the residue's range lies
//! within one period. Any term that is not arithmetic is the integer unknown `ubv_to_int(term)`.

use base::Int;
use normal::{Args, Builder, Linear};
use term::{Op, PostOrder, TermId};

use super::{Cache, Preference, modulus, width};

/// A longer residue is wrapped, which makes it one summand, so that a chain of sums takes linear time.
const MAX_SUMMANDS: usize = 64;
/// How far below a term the search for its zero bits goes.
const SUPPORT_DEPTH: u32 = 24;

/// Whether the residue of `term` is a formula in the values of its arguments.
pub fn is_arithmetic(build: &mut Builder, term: TermId) -> bool {
    match (build.terms.op(term), &build.args(term)[..]) {
        (Op::Bv(..) | Op::IntToBv(_), _) => true,
        _ if Preference::of(build) == Preference::Bits => false,
        (Op::Ite | Op::BvNot | Op::BvNeg | Op::BvAdd | Op::BvSub, _) => true,
        (Op::BvConcat | Op::BvExtract(..) | Op::BvZeroExtend(_) | Op::BvSignExtend(_), _) => true,
        (Op::BvMul | Op::BvUdiv | Op::BvUrem, _) if Preference::of(build) == Preference::Integers => true,
        (Op::BvMul, &[_, factor]) => build.is_constant(factor),
        (Op::BvUdiv | Op::BvUrem | Op::BvSdiv | Op::BvSrem | Op::BvSmod, &[_, divisor]) => {
            build.terms.as_bit_vector(divisor).is_some_and(Int::is_positive)
        }
        (Op::BvOr | Op::BvXor, &[a, b]) => {
            (support(build, a, SUPPORT_DEPTH) & support(build, b, SUPPORT_DEPTH)).is_zero()
        }
        _ => false,
    }
}

/// The bits of `term` that may be set. The answer for a term never changes.
fn support(build: &mut Builder, term: TermId, depth: u32) -> Int {
    if let Some(known) =
        build.terms.as_bit_vector(term).or_else(|| build.cached::<Cache>()?.supports.get(&term))
    {
        return known.clone();
    }
    let all = modulus(width(&build.terms, term)) - 1;
    let support = match (build.terms.op(term), &build.args(term)[..]) {
        _ if depth == 0 => all,
        (Op::BvOr | Op::BvXor, &[a, b]) => support(build, a, depth - 1) | support(build, b, depth - 1),
        (Op::BvConcat, &[high, low]) => {
            let shift = width(&build.terms, low) as usize;
            &support(build, high, depth - 1) << shift | support(build, low, depth - 1)
        }
        (Op::BvMul, &[a, k])
            if let Some(k) = build.terms.as_bit_vector(k).filter(|k| (*k & (*k - 1)).is_zero()) =>
        {
            (k.clone() * support(build, a, depth - 1)) & all
        }
        _ => all,
    };
    build.cache::<Cache>().supports.insert(term, support.clone());
    support
}

/// `ubv_to_int(a)` or `sbv_to_int(a)`
pub fn integer_value(build: &mut Builder, op: Op, a: TermId) -> TermId {
    let value = if op == Op::UbvToInt { unsigned_value(build, a) } else { signed_value(build, a) };
    build.sum(&value)
}

/// An equation or comparison of bit-vectors, as one of integers.
pub fn integer_atom(build: &mut Builder, atom: TermId) -> TermId {
    let (op, args) = (build.terms.op(atom), build.args(atom));
    let [a, b] = [args[0], args[1]]
        .map(|side| if op == Op::BvSlt { signed_value(build, side) } else { unsigned_value(build, side) });
    if op == Op::Eq { build.same(&a, &b) } else { build.less(&a, &b) }
}

pub fn unsigned_value(build: &mut Builder, term: TermId) -> Linear {
    let residue = residue(build, term);
    divided(build, Op::Mod, &residue, &modulus(width(&build.terms, term)))
}

fn signed_value(build: &mut Builder, term: TermId) -> Linear {
    let width = width(&build.terms, term);
    let (period, half) = (modulus(width), Linear::constant(modulus(width - 1)));
    let raised = residue(build, term) + &half;
    if let Some(turns) = fixed_quotient(build, &raised, &period) {
        return raised - half - Linear::constant(turns * period);
    }
    let value = unsigned_value(build, term);
    let is_negative = build.at_most(&half, &value);
    value - choice(build, is_negative, &Linear::constant(1), &Linear::default()).scaled(&period)
}

/// The quotient by a positive `divisor`, if ranges leave only one.
fn fixed_quotient(build: &mut Builder, form: &Linear, divisor: &Int) -> Option<Int> {
    let range = build.range(form);
    let low = range.low?.div_euclid(divisor);
    (low == range.high?.div_euclid(divisor)).then_some(low)
}

/// `div` or `mod` by a positive constant.
fn divided(build: &mut Builder, op: Op, form: &Linear, divisor: &Int) -> Linear {
    match fixed_quotient(build, form, divisor) {
        Some(quotient) if op == Op::Div => Linear::constant(quotient),
        Some(quotient) => form - Linear::constant(quotient * divisor),
        None => {
            let args = [build.sum(form), build.terms.int(divisor.clone())];
            let result = build.apply(op, &args);
            build.linear(result)
        }
    }
}

fn choice(build: &mut Builder, condition: TermId, then: &Linear, otherwise: &Linear) -> Linear {
    let (then, otherwise) = (build.sum(then), build.sum(otherwise));
    let choice = build.ite(condition, then, otherwise);
    build.linear(choice)
}

pub fn has_residue(build: &Builder, term: TermId) -> bool {
    build.cached::<Cache>().is_some_and(|cache| cache.residues.contains_key(&term))
}

fn residue(build: &mut Builder, root: TermId) -> Linear {
    let mut walk = PostOrder::new(root);
    loop {
        // The table is set aside while the walk asks the builder which terms are arithmetic.
        let known = std::mem::take(&mut build.cache::<Cache>().residues);
        let parts = |term| {
            if is_arithmetic(build, term) {
                super::operands(&build.terms, term).collect()
            } else {
                Args::new()
            }
        };
        let next = walk.next_by(parts, |term| known.contains_key(&term));
        build.cache::<Cache>().residues = known;
        let Some(term) = next else { break };
        let width = width(&build.terms, term);
        let residue = if is_arithmetic(build, term) {
            let residue = translate(build, term);
            reduced(build, residue, width)
        } else {
            let unknown = build.terms.app(Op::UbvToInt, &[term]);
            build.linear(unknown)
        };
        build.owe((8 + residue.summands.len()) * (1 + width as usize / 64));
        build.cache::<Cache>().residues.insert(term, residue);
    }
    build.cache::<Cache>().residues[&root].clone()
}

/// A congruent form with coefficients of the least size.
fn reduced(build: &mut Builder, mut form: Linear, width: u32) -> Linear {
    let (period, offset) = (modulus(width), modulus(width - 1) - 1);
    let least = |value: &Int| (value + &offset).rem_euclid(&period) - &offset;
    form.constant = least(&form.constant);
    form.summands.iter_mut().for_each(|summand| summand.1 = least(&summand.1));
    form.summands.retain(|summand| !summand.1.is_zero());
    if form.summands.len() <= MAX_SUMMANDS {
        return form;
    }
    let args = [build.sum(&form), build.terms.int(period)];
    let wrapped = build.terms.app(Op::Mod, &args);
    build.linear(wrapped)
}

/// The residue of an arithmetic term whose operands have theirs.
fn translate(build: &mut Builder, term: TermId) -> Linear {
    match (build.terms.op(term), &build.args(term)[..]) {
        (Op::IntToBv(_), &[n]) => build.linear(n),
        (Op::Ite, &[condition, then, otherwise]) => {
            let (then, otherwise) = (unsigned_value(build, then), unsigned_value(build, otherwise));
            choice(build, condition, &then, &otherwise)
        }
        (Op::BvNot, &[a]) => -&residue(build, a) - 1,
        (Op::BvNeg, &[a]) => -&residue(build, a),
        (Op::BvAdd | Op::BvOr | Op::BvXor, &[a, b]) => residue(build, a) + residue(build, b),
        (Op::BvSub, &[a, b]) => residue(build, a) - residue(build, b),
        (Op::BvMul, &[a, k]) if build.is_constant(k) => residue(build, a).scaled(&residue(build, k).constant),
        (Op::BvMul, &[a, b]) => nonlinear(build, Op::Mul, a, b),
        (Op::BvConcat, &[high, low]) => {
            unsigned_value(build, high).scaled(&modulus(width(&build.terms, low)))
                + unsigned_value(build, low)
        }
        (Op::BvExtract(_, 0), &[a]) => residue(build, a),
        (Op::BvExtract(_, low), &[a]) => {
            let value = unsigned_value(build, a);
            divided(build, Op::Div, &value, &modulus(low))
        }
        (Op::BvZeroExtend(_), &[a]) => unsigned_value(build, a),
        (Op::BvSignExtend(_), &[a]) => signed_value(build, a),
        (op @ (Op::BvUdiv | Op::BvUrem), &[a, b])
            if !build.terms.as_bit_vector(b).is_some_and(Int::is_positive) =>
        {
            let divisor = unsigned_value(build, b);
            let by_zero = if op == Op::BvUdiv { Linear::constant(-1) } else { residue(build, a) };
            let result = nonlinear(build, if op == Op::BvUdiv { Op::Div } else { Op::Mod }, a, b);
            let is_zero = build.is_zero(divisor);
            choice(build, is_zero, &by_zero, &result)
        }
        (op @ (Op::BvUdiv | Op::BvUrem), &[a, k]) => {
            let (value, k) = (unsigned_value(build, a), unsigned_value(build, k).constant);
            divided(build, if op == Op::BvUdiv { Op::Div } else { Op::Mod }, &value, &k)
        }
        (op, &[a, k]) => signed_division(build, op, a, k),
        _ => Linear::constant(build.terms.as_bit_vector(term).cloned().unwrap_or_default()),
    }
}

/// The integer operator `op` on the unsigned values of two terms.
fn nonlinear(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Linear {
    let args = [a, b].map(|operand| integer_value(build, Op::UbvToInt, operand));
    let result = build.apply(op, &args);
    build.linear(result)
}

/// `bvsdiv`, `bvsrem` or `bvsmod` by a constant other than zero.
fn signed_division(build: &mut Builder, op: Op, a: TermId, k: TermId) -> Linear {
    let (value, k) = (signed_value(build, a), signed_value(build, k).constant);
    let (size, sign) = (k.abs(), Int::small(if k.is_negative() { -1 } else { 1 }));
    if op == Op::BvSmod {
        return divided(build, Op::Mod, &value.scaled(&sign), &size).scaled(&sign);
    }
    let part = if op == Op::BvSdiv { Op::Div } else { Op::Mod };
    let (above, below) = (divided(build, part, &value, &size), divided(build, part, &-&value, &size));
    let is_natural = build.non_negative(value);
    let truncated = choice(build, is_natural, &above, &-&below);
    if op == Op::BvSdiv { truncated.scaled(&sign) } else { truncated }
}
