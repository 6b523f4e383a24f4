//! The operators on reals. As in Z3 and cvc5, an integer among reals stands for its `to_real`.

use base::{Int, Ratio};
use term::{Op, TermId, Terms};

use super::Kind::{Int as I, Real as R};
use super::{Built, core, fold_left, looped, map_each, not, operators, pairwise, spelled, z3};
use crate::pace::Pace;

operators! {
    "/" => looped(&[R], |terms, _, args, pace| fold_left(terms, args, pace, divide)).at_least(2),
    "to_real" => spelled(&[R], |_, _, args| Ok(args[0])),
    "to_int" => core(&[R], Op::Floor),
    "is_int" => spelled(&[R], |terms, _, args| {
        let floor = terms.app(Op::Floor, args);
        let whole = to_real(terms, floor);
        Ok(terms.app(Op::Eq, &[whole, args[0]]))
    }),
}

/// What an operator on integers means once it has a real argument.
#[derive(Clone, Copy)]
pub(crate) enum OnReals {
    Add,
    Subtract,
    Multiply,
    AtMost,
    Less,
    AtLeast,
    Greater,
    Abs,
    Power,
}

impl OnReals {
    #[cold]
    pub(super) fn apply(self, terms: &mut Terms, written: &[TermId], pace: &Pace<'_>) -> Built {
        let kinds: &[_] = if let Self::Power = self { &[R, I] } else { &[R] };
        let mut args = core(kinds, Op::RealAdd).coerce(terms, written, pace)?;
        match (self, &args[..]) {
            (Self::Add | Self::Multiply, &[only]) => Ok(only),
            (Self::Subtract, &[only]) => Ok(negate(terms, only)),
            (Self::Add, _) => Ok(terms.app(Op::RealAdd, &args)),
            (Self::Subtract, _) => {
                map_each(terms, &mut args[1..], pace, negate)?;
                Ok(terms.app(Op::RealAdd, &args))
            }
            (Self::Multiply, _) => Ok(terms.app(Op::RealMul, &args)),
            (Self::AtMost, _) => pairwise(terms, &args, pace, |terms, a, b| terms.app(Op::RealLe, &[a, b])),
            (Self::AtLeast, _) => pairwise(terms, &args, pace, |terms, a, b| terms.app(Op::RealLe, &[b, a])),
            (Self::Less, _) => pairwise(terms, &args, pace, |terms, a, b| not(terms, Op::RealLe, &[b, a])),
            (Self::Greater, _) => pairwise(terms, &args, pace, |terms, a, b| not(terms, Op::RealLe, &[a, b])),
            (Self::Abs, _) => {
                let zero = terms.real(&Ratio::ZERO);
                let cases = [terms.app(Op::RealLe, &[zero, args[0]]), args[0], negate(terms, args[0])];
                Ok(terms.app(Op::Ite, &cases))
            }
            (Self::Power, _) => z3::power(terms, Op::RealMul, &args),
        }
    }
}

pub(super) fn to_real(terms: &mut Terms, integer: TermId) -> TermId {
    match terms.as_int(integer) {
        Some(value) => terms.real(&value.clone().into()),
        None => terms.app(Op::ToReal, &[integer]),
    }
}

/// The negation of a literal is a literal.
fn negate(terms: &mut Terms, term: TermId) -> TermId {
    if let Some(value) = terms.as_real(term) {
        return terms.real(&-&value);
    }
    let factor = terms.real(&Int::small(-1).into());
    terms.app(Op::RealMul, &[factor, term])
}

/// The quotient of two whole literals is a literal. Others are not folded, as a chain of them would grow.
fn divide(terms: &mut Terms, dividend: TermId, divisor: TermId) -> TermId {
    let whole =
        |term| terms.as_real(term).filter(|value| *value.denominator() == 1).map(|value| value.floor());
    match whole(dividend).zip(whole(divisor).filter(|divisor| !divisor.is_zero())) {
        Some((numerator, denominator)) => terms.real(&Ratio::new(numerator, denominator)),
        None => terms.app(Op::Divide, &[dividend, divisor]),
    }
}
