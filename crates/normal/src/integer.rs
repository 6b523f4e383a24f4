//! Integer terms and comparisons.
//!
//! Normal form: a sum of multiples of atoms with the constant last. A comparison is `sum ≤ k` or
//! `sum = k`, with coprime coefficients of which the first is positive.

use base::{Int, Summands};
use term::{Op, TermId};

use crate::{Args, Builder, Rewrite, rules};

/// A product with more factors than this is not copied into its parent, so repeated squaring stays small.
pub const MAX_INLINED_FACTORS: usize = 8;

/// A linear form over integer terms.
pub type Linear = base::Linear<TermId>;

impl Builder {
    /// Reads an integer term as a linear form.
    pub fn linear(&self, term: TermId) -> Linear {
        self.total([term])
    }

    /// The sum of integer terms, as a linear form.
    pub fn total(&self, parts: impl IntoIterator<Item = TermId>) -> Linear {
        let (terms, mut summands, mut constant) = (&self.terms, Summands::new(), Int::ZERO);
        for part in parts {
            for &summand in
                if terms.op(part) == Op::Add { terms.args(part) } else { std::slice::from_ref(&part) }
            {
                match (terms.op(summand), terms.args(summand)) {
                    (Op::Int(id), _) => constant += terms.numeral(id),
                    (Op::Mul, &[factor, atom]) if let Some(factor) = terms.as_int(factor) => {
                        summands.push((atom, factor.clone()))
                    }
                    _ => summands.push((summand, Int::ONE)),
                }
            }
        }
        Linear::new(summands, constant)
    }

    pub fn sum(&mut self, linear: &Linear) -> TermId {
        let mut args = Args::new();
        for (atom, factor) in &linear.summands {
            args.push(if *factor == 1 {
                *atom
            } else {
                let factor = self.terms.int(factor.clone());
                self.terms.app(Op::Mul, &[factor, *atom])
            });
        }
        if args.is_empty() || !linear.constant.is_zero() {
            args.push(self.terms.int(linear.constant.clone()));
        }
        if let [only] = args[..] { only } else { self.terms.app(Op::Add, &args) }
    }

    pub(crate) fn normal_sum(&mut self, op: Op, args: &[TermId]) -> TermId {
        let linear = match op {
            Op::Add => self.total(args.iter().copied()),
            Op::Neg => -&self.linear(args[0]),
            _ => self.product(args),
        };
        self.sum(&linear)
    }

    /// Constants move to the front, and a product of unknowns is an atom.
    fn product(&mut self, args: &[TermId]) -> Linear {
        let (mut scale, mut factors) = (Int::ONE, Args::new());
        for &arg in args {
            let linear = self.linear(arg);
            match &linear.summands[..] {
                [] => scale *= &linear.constant,
                [(atom, factor)] if linear.constant.is_zero() => {
                    scale *= factor;
                    let inner = self.terms.args(*atom);
                    let inline = self.terms.op(*atom) == Op::Mul && inner.len() <= MAX_INLINED_FACTORS;
                    factors.extend_from_slice(if inline { inner } else { std::slice::from_ref(atom) });
                }
                _ => factors.push(arg),
            }
        }
        factors.sort_unstable();
        let unscaled = match factors[..] {
            [] => return Linear::constant(scale),
            [only] => only,
            _ => self.terms.app(Op::Mul, &factors),
        };
        self.linear(unscaled).scaled(&scale)
    }

    pub(crate) fn comparison(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        let gap = self.linear(b) - self.linear(a);
        match op {
            Op::Eq => self.is_zero(gap),
            Op::Le => self.non_negative(gap),
            _ => self.non_negative(gap - 1),
        }
    }

    /// `a ≤ b`
    pub fn at_most(&mut self, a: &Linear, b: &Linear) -> TermId {
        self.non_negative(b - a)
    }

    /// `a < b`
    pub fn less(&mut self, a: &Linear, b: &Linear) -> TermId {
        self.non_negative(b - a - 1)
    }

    /// `a = b`
    pub fn same(&mut self, a: &Linear, b: &Linear) -> TermId {
        self.is_zero(a - b)
    }

    /// `low ≤ value ≤ high`
    pub fn between(&mut self, low: &Linear, value: &Linear, high: &Linear) -> TermId {
        let bounds = [self.at_most(low, value), self.at_most(value, high)];
        self.and(bounds)
    }

    /// `linear ≥ 0`
    pub fn non_negative(&mut self, linear: Linear) -> TermId {
        let range = self.range(&linear);
        if range.low.is_some_and(|low| !low.is_negative()) {
            return TermId::TRUE;
        } else if range.high.is_some_and(|high| high.is_negative()) {
            return TermId::FALSE;
        }
        let flipped = linear.summands[0].1.is_negative();
        let (sum, constant, divisor) = self.primitive(if flipped { -&linear } else { linear + 1 });
        let bound = self.terms.int((-constant).div_floor(&divisor));
        let atom = self.terms.app(Op::Le, &[sum, bound]);
        self.signed(atom, flipped)
    }

    /// `linear = 0`
    pub fn is_zero(&mut self, linear: Linear) -> TermId {
        let range = self.range(&linear);
        if range.low.is_some_and(|low| !low.is_negative()) && !linear.is_zero() {
            return self.non_negative(-&linear);
        } else if range.high.is_some_and(|high| !high.is_positive()) {
            return self.non_negative(linear);
        }
        let flipped = linear.summands[0].1.is_negative();
        let (sum, constant, divisor) = self.primitive(if flipped { -&linear } else { linear });
        if !constant.rem_euclid(&divisor).is_zero() {
            return TermId::FALSE;
        }
        let value = self.terms.int(-constant.div_euclid(&divisor));
        self.terms.app(Op::Eq, &[sum, value])
    }

    /// Writes `linear` as `divisor · sum + constant`.
    fn primitive(&mut self, mut linear: Linear) -> (TermId, Int, Int) {
        let constant = std::mem::take(&mut linear.constant);
        let divisor = linear.summands.iter().fold(Int::ZERO, |gcd, (_, factor)| gcd.gcd(factor));
        linear.summands.iter_mut().for_each(|(_, factor)| *factor = factor.div_euclid(&divisor));
        (self.sum(&linear), constant, divisor)
    }

    pub(crate) fn abs(&mut self, n: TermId) -> TermId {
        let (positive, negated) = (self.non_negative(self.linear(n)), self.apply(Op::Neg, &[n]));
        self.ite(positive, n, negated)
    }

    /// Whether `term` is a quotient or a remainder whose divisor may be zero, which makes it a free function.
    pub fn may_divide_by_zero(&self, term: TermId) -> bool {
        matches!(self.terms.op(term), Op::Div | Op::Mod | Op::Divide)
            && self.terms.as_int(self.terms.args(term)[1]).is_none_or(Int::is_zero)
    }

    /// `(k·a + r) div k` is `a + r div k`, and a constant quotient needs no division.
    pub(crate) fn divide_exactly(&mut self, op: Op, dividend: TermId, divisor: TermId) -> Rewrite {
        let k = self.terms.as_int(divisor).filter(|k| k.is_positive())?.clone();
        let (mut whole, mut rest) = (Linear::default(), self.linear(dividend));
        rest.summands.retain(|(atom, factor)| {
            !factor.rem_euclid(&k).is_zero() || {
                whole.summands.push((*atom, factor.div_euclid(&k)));
                false
            }
        });
        let range = self.range(&rest);
        let [low, high] = [range.low, range.high].map(|end| end.map(|end| end.div_euclid(&k)));
        let part = match low.filter(|low| Some(low) == high.as_ref()) {
            Some(quotient) if op == Op::Div => Linear::constant(quotient),
            Some(quotient) => rest - Linear::constant(quotient * &k),
            None if whole.is_zero() => return None,
            None => {
                let rest = self.sum(&rest);
                let part = self.apply(op, &[rest, divisor]);
                self.linear(part)
            }
        };
        Some((rules::DivideExactly, self.sum(&if op == Op::Div { whole + part } else { part })))
    }
}
