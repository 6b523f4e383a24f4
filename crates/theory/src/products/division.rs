//! Quotients and remainders, defined by a product, and rounding down.

use base::Ratio;
use normal::{Builder, Linear};
use term::{Op, TermId};

/// `b ≠ 0` gives `a = b·(a div b) + a mod b` and `0 ≤ a mod b < |b|`.
pub fn define(build: &mut Builder, a: TermId, b: TermId) -> TermId {
    let [quotient, remainder] = [Op::Div, Op::Mod].map(|op| build.terms.app(op, &[a, b]));
    let (multiple, size) = (build.apply(Op::Mul, &[b, quotient]), build.apply(Op::Abs, &[b]));
    let remainder = build.linear(remainder);
    let parts = [
        build.same(&build.linear(a), &(build.linear(multiple) + &remainder)),
        build.between(&Linear::default(), &remainder, &(build.linear(size) - 1)),
    ];
    let cases = [build.is_zero(build.linear(b)), build.and(parts)];
    build.or(cases)
}

/// On reals, `b ≠ 0` gives `a = b·(a / b)`.
pub fn define_ratio(build: &mut Builder, ratio: TermId, a: TermId, b: TermId) -> TermId {
    let (zero, multiple) = (build.terms.real(&Ratio::ZERO), build.apply(Op::RealMul, &[b, ratio]));
    let cases = [build.eq(b, zero), build.eq(a, multiple)];
    build.or(cases)
}

/// `⌊x⌋ ≤ x < ⌊x⌋ + 1`
pub fn define_floor(build: &mut Builder, floor: TermId, x: TermId) -> TermId {
    let next = build.sum(&(build.linear(floor) + 1));
    let [reached, passed] = [floor, next].map(|integer| {
        let real = build.apply(Op::ToReal, &[integer]);
        build.apply(Op::RealLe, &[real, x])
    });
    let within = build.not(passed);
    build.and([reached, within])
}
