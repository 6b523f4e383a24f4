//! Real terms and comparisons.
//!
//! Normal form: a sum of multiples of atoms with the constant last, where `to_real` stands only on integer atoms.
//! A comparison is `sum ≤ k` or `sum = k` with coprime integer coefficients, or an equation of two atoms. One that
//! has no real atom is a comparison of integers, so reals cost nothing where they only scale integers.

use base::{Int, Ratio};
use term::{Op, Sort, TermId};

use crate::integer::MAX_INLINED_FACTORS;
use crate::{Args, Builder, Linear, Rewrite, rules};

/// A linear form over real and integer atoms, divided by a positive number.
#[derive(Clone, Debug)]
pub struct Affine {
    pub numerator: Linear,
    pub denominator: Int,
}

impl Affine {
    fn scaled(&self, factor: &Ratio) -> Self {
        Self {
            numerator: self.numerator.scaled(factor.numerator()),
            denominator: &self.denominator * factor.denominator(),
        }
    }

    fn ratio(&self, numerator: &Int) -> Ratio {
        Ratio::new(numerator.clone(), self.denominator.clone())
    }

    /// The bits of its longest number.
    pub fn bit_len(&self) -> usize {
        let numbers = self.numerator.summands.iter().map(|summand| &summand.1);
        numbers
            .chain([&self.numerator.constant, &self.denominator])
            .map(Int::bit_len)
            .max()
            .unwrap_or_default()
    }
}

impl Builder {
    /// The sum of real terms.
    pub fn affine(&self, parts: &[TermId]) -> Affine {
        let (terms, mut summands) = (&self.terms, Vec::new());
        let atom = |term| self.matches(term, Op::ToReal).map_or(term, |[integer]| integer);
        for part in parts {
            for &summand in
                if terms.op(*part) == Op::RealAdd { terms.args(*part) } else { std::slice::from_ref(part) }
            {
                summands.push(match self.matches(summand, Op::RealMul) {
                    Some([factor, scaled]) if let Some(factor) = terms.as_real(factor) => {
                        (Some(atom(scaled)), factor)
                    }
                    _ if let Some(constant) = terms.as_real(summand) => (None, constant),
                    _ => (Some(atom(summand)), Int::ONE.into()),
                });
            }
        }
        let denominator = summands.iter().fold(Int::ONE, |all, (_, factor)| {
            let own = factor.denominator();
            own.div_euclid(&own.gcd(&all)) * all
        });
        let whole = |factor: &Ratio| factor.numerator() * denominator.div_euclid(factor.denominator());
        let constant =
            summands.iter().filter(|summand| summand.0.is_none()).map(|summand| whole(&summand.1)).sum();
        let summands = summands.iter().filter_map(|(atom, factor)| Some(((*atom)?, whole(factor)))).collect();
        Affine { numerator: Linear::new(summands, constant), denominator }
    }

    pub fn real_sum(&mut self, affine: &Affine) -> TermId {
        let mut args = Args::new();
        for &(atom, ref factor) in &affine.numerator.summands {
            let atom =
                if self.terms.sort(atom) == Sort::Int { self.terms.app(Op::ToReal, &[atom]) } else { atom };
            args.push(if *factor == affine.denominator {
                atom
            } else {
                let factor = self.terms.real(&affine.ratio(factor));
                self.terms.app(Op::RealMul, &[factor, atom])
            });
        }
        if args.is_empty() || !affine.numerator.constant.is_zero() {
            args.push(self.terms.real(&affine.ratio(&affine.numerator.constant)));
        }
        if let [only] = args[..] { only } else { self.terms.app(Op::RealAdd, &args) }
    }

    /// A positive multiple of `a − b`, for two reals or two integers.
    #[inline]
    pub fn gap(&self, a: TermId, b: TermId) -> Linear {
        if self.terms.sort(a) == Sort::Int { self.linear(a) - self.linear(b) } else { self.real_gap(a, b) }
    }

    fn real_gap(&self, a: TermId, b: TermId) -> Linear {
        let (a, b) = (self.affine(&[a]), self.affine(&[b]));
        a.numerator.scaled(&b.denominator) - b.numerator.scaled(&a.denominator)
    }

    /// Whether all atoms of a form are integers.
    pub fn is_integral(&self, form: &Linear) -> bool {
        form.unknowns().all(|atom| self.terms.sort(atom) == Sort::Int)
    }

    #[inline(never)]
    pub(crate) fn normal_real(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        let affine = match op {
            Op::RealAdd => self.affine(args),
            Op::ToReal => Affine { numerator: self.linear(args[0]), denominator: Int::ONE },
            Op::RealMul => self.real_product(args),
            Op::Divide => self.affine(&args[..1]).scaled(&self.terms.as_real(args[1])?.inverse()?),
            _ => {
                let Affine { numerator, denominator } = self.affine(args);
                let quotient = self
                    .is_integral(&numerator)
                    .then(|| [self.sum(&numerator), self.terms.int(denominator)])?;
                return Some((rules::FloorAsQuotient, self.apply(Op::Div, &quotient)));
            }
        };
        Some((rules::NormalRealSum, self.real_sum(&affine)))
    }

    /// Constants move to the front. A product of unknowns is an atom, and an integer one if they all are.
    fn real_product(&mut self, args: &[TermId]) -> Affine {
        let (mut scale, mut factors) = (Ratio::from(Int::ONE), Vec::new());
        for &arg in args {
            let affine = self.affine(&[arg]);
            let (content, rest) = match &affine.numerator.summands[..] {
                [] => (affine.numerator.constant.clone(), None),
                [(atom, factor)] if affine.numerator.constant.is_zero() => {
                    (factor.clone(), Some(Linear::unknown(*atom)))
                }
                _ => (Int::ONE, Some(affine.numerator.clone())),
            };
            scale = &scale * &affine.ratio(&content);
            factors.extend(rest);
        }
        let numerator = match &factors[..] {
            [] => Linear::constant(1),
            [only] => only.clone(),
            _ if factors.iter().all(|factor| self.is_integral(factor)) => {
                let factors: Args = factors.iter().map(|factor| self.sum(factor)).collect();
                let product = self.apply(Op::Mul, &factors);
                self.linear(product)
            }
            _ => {
                let whole: Args = factors.into_iter().map(|factor| self.whole_sum(factor)).collect();
                let is_inlined = |factor: TermId| {
                    self.terms.op(factor) == Op::RealMul
                        && self.terms.args(factor).len() <= MAX_INLINED_FACTORS
                        && !self.is_constant(self.terms.args(factor)[0])
                };
                let mut factors: Args = whole
                    .into_iter()
                    .flat_map(
                        |factor| if is_inlined(factor) { self.args(factor) } else { [factor][..].into() },
                    )
                    .collect();
                factors.sort_unstable();
                Linear::unknown(self.terms.app(Op::RealMul, &factors))
            }
        };
        Affine { numerator, denominator: Int::ONE }.scaled(&scale)
    }

    fn whole_sum(&mut self, numerator: Linear) -> TermId {
        self.real_sum(&Affine { numerator, denominator: Int::ONE })
    }

    /// `a = b` or `a ≤ b`
    #[inline(never)]
    pub(crate) fn real_comparison(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        let mut gap = self.real_gap(a, b);
        if self.is_integral(&gap) {
            return if op == Op::Eq { self.is_zero(gap) } else { self.non_negative(-&gap) };
        }
        let sign = if op == Op::Eq && gap.summands[0].1.is_negative() { -1 } else { 1 };
        let divisor = gap.summands.iter().fold(Int::ZERO, |gcd, (_, factor)| gcd.gcd(factor)) * sign;
        let bound = Ratio::new(-std::mem::take(&mut gap.constant), divisor.clone());
        gap.map_coefficients(|factor| factor.div_euclid(&divisor));
        let sides = match gap.summands[..] {
            [(x, ref plus), (y, ref minus)]
                if op == Op::Eq && bound.is_zero() && *plus == 1 && *minus == -1 =>
            {
                [x, y].map(|atom| self.whole_sum(Linear::unknown(atom)))
            }
            _ => [self.whole_sum(gap), self.terms.real(&bound)],
        };
        self.terms.app(op, &sides)
    }
}
