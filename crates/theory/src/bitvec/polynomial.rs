//! Sums and products of bit-vectors, identified by their polynomials modulo `2^width`.
//!
//! The first term with a polynomial stands for all later ones. That decides the ring identities without
//! multiplying any term out, so a circuit keeps the sharing that its author gave it.
//!
//! Invariant: a term mentions no unknown that its polynomial lacks. Otherwise taking it in place of an equal
//! one could bring back a constant that was solved for.

use std::collections::BTreeMap;

use base::{Int, Set};
use normal::{Builder, Rewrite};
use smallvec::SmallVec;
use term::{Op, TermId};

use super::{Cache, modulus, rules, width};

/// A term whose polynomial has more monomials, or a higher degree, counts as an unknown of its own.
const MAX_MONOMIALS: usize = 32;
const MAX_DEGREE: usize = 8;

/// Sorted factors. The constant monomial has none.
type Monomial = SmallVec<[TermId; 4]>;

/// Sorted monomials, with coefficients in `1..2^width`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Polynomial {
    width: u32,
    summands: Vec<(Monomial, Int)>,
}

impl Polynomial {
    fn new(width: u32, summands: impl IntoIterator<Item = (Monomial, Int)>) -> Self {
        let (mut sums, modulus) = (BTreeMap::<Monomial, Int>::new(), modulus(width));
        summands.into_iter().for_each(|(monomial, factor)| *sums.entry(monomial).or_default() += factor);
        let reduced = sums.into_iter().map(|(monomial, factor)| (monomial, factor.rem_euclid(&modulus)));
        Self { width, summands: reduced.filter(|summand| !summand.1.is_zero()).collect() }
    }

    fn constant(width: u32, value: impl Into<Int>) -> Self {
        Self::new(width, [(Monomial::new(), value.into())])
    }

    /// `self + sign·other`
    fn plus(&self, sign: i64, other: &Self) -> Self {
        let signed = other.summands.iter().map(|(monomial, factor)| (monomial.clone(), factor * sign));
        Self::new(self.width, self.summands.iter().cloned().chain(signed))
    }

    fn times(&self, other: &Self) -> Self {
        let pairs = self.summands.iter().flat_map(|a| other.summands.iter().map(move |b| (a, b)));
        let products = pairs.map(|(a, b)| {
            let mut monomial: Monomial = a.0.iter().chain(&b.0).copied().collect();
            monomial.sort_unstable();
            (monomial, &a.1 * &b.1)
        });
        Self::new(self.width, products)
    }

    fn unknowns(&self) -> impl Iterator<Item = TermId> {
        self.summands.iter().flat_map(|summand| summand.0.iter().copied())
    }

    /// Whether an unknown of `parts` has cancelled out.
    fn lacks_some_of(&self, parts: &[Self]) -> bool {
        let own: Set<TermId> = self.unknowns().collect();
        parts.iter().flat_map(Self::unknowns).any(|unknown| !own.contains(&unknown))
    }

    fn is_small(&self) -> bool {
        self.summands.len() <= MAX_MONOMIALS && self.summands.iter().all(|s| s.0.len() <= MAX_DEGREE)
    }

    /// Whether a coefficient is better read as a negative number.
    fn is_negative(&self, factor: &Int) -> bool {
        factor.bit(self.width as usize - 1) && *factor != modulus(self.width - 1)
    }
}

fn polynomial(build: &Builder, term: TermId) -> Polynomial {
    let width = width(&build.terms, term);
    match (
        build.terms.as_bit_vector(term),
        build.cached::<Cache>().and_then(|cache| cache.polynomials.get(&term)),
    ) {
        (Some(value), _) => Polynomial::constant(width, value.clone()),
        (_, Some(known)) => known.clone(),
        _ => Polynomial { width, summands: vec![(Monomial::from_slice(&[term]), Int::ONE)] },
    }
}

/// A sum, difference, product, negation or complement, with its arguments in order.
pub fn rewrite_ring(build: &mut Builder, op: Op, args: &[TermId]) -> Rewrite {
    let parts: SmallVec<[Polynomial; 2]> = args.iter().map(|&arg| polynomial(build, arg)).collect();
    let width = parts[0].width;
    build
        .owe(parts.iter().map(|part| part.summands.len() + 1).product::<usize>() * (1 + width as usize / 64));
    let polynomial = match op {
        Op::BvAdd => parts[0].plus(1, &parts[1]),
        Op::BvSub => parts[0].plus(-1, &parts[1]),
        Op::BvMul => parts[0].times(&parts[1]),
        Op::BvNeg => Polynomial::constant(width, 0).plus(-1, &parts[0]),
        _ => Polynomial::constant(width, -1).plus(-1, &parts[0]),
    };
    if !polynomial.is_small() {
        return None;
    } else if let Some(&known) = build.cache::<Cache>().representatives.get(&polynomial) {
        return Some((rules::SamePolynomial, known));
    }
    let is_simpler = polynomial.unknowns().count() <= 1 || polynomial.lacks_some_of(&parts);
    let term = if is_simpler { spell(build, &polynomial) } else { build.terms.app(op, args) };
    build.cache::<Cache>().polynomials.insert(term, polynomial.clone());
    build.cache::<Cache>().representatives.insert(polynomial, term);
    Some((rules::CollectMonomials, term))
}

/// Cancels what both sides of `a = b` have, and solves `k·x + c = 0` for an odd `k`.
pub fn rewrite_ring_equation(build: &mut Builder, a: TermId, b: TermId) -> Rewrite {
    let parts = [polynomial(build, a), polynomial(build, b)];
    let gap = parts[0].plus(-1, &parts[1]);
    let width = gap.width;
    let has_constant = gap.summands.first().is_some_and(|summand| summand.0.is_empty());
    let (constant, rest) = gap.summands.split_at(usize::from(has_constant));
    let sides = match rest {
        [] => return Some((rules::CancelMonomials, TermId::of_bool(!has_constant))),
        [(monomial, factor)] if factor.bit(0) => {
            let value = constant.first().map_or(Int::ZERO, |(_, c)| -c * inverse(factor, width));
            [Polynomial::new(width, [(monomial.clone(), Int::ONE)]), Polynomial::constant(width, value)]
        }
        _ if gap.lacks_some_of(&parts) => {
            let left = gap.summands.iter().filter(|summand| !gap.is_negative(&summand.1));
            let left = Polynomial::new(width, left.cloned());
            [left.plus(-1, &gap), left]
        }
        _ => return None,
    };
    let [left, right] = sides.map(|side| spell(build, &side));
    ([left, right] != [a, b] && [left, right] != [b, a])
        .then(|| (rules::CancelMonomials, build.eq(left, right)))
}

/// A term with this polynomial, with the constant last.
fn spell(build: &mut Builder, polynomial: &Polynomial) -> TermId {
    let (width, ones) = (polynomial.width, modulus(polynomial.width) - 1);
    if let [(constant, c), (monomial, k)] = &polynomial.summands[..]
        && let ([], [only]) = (&constant[..], &monomial[..])
        && [c, k] == [&ones; 2]
    {
        return build.terms.app(Op::BvNot, &[*only]);
    }
    let mut sum = None;
    for (monomial, factor) in polynomial.summands.iter().rev() {
        let subtract = !monomial.is_empty() && polynomial.is_negative(factor);
        let size = if subtract { modulus(width) - factor } else { factor.clone() };
        let scale = (size != 1 || monomial.is_empty()).then(|| build.terms.bit_vector(&size, width));
        let product =
            monomial.iter().copied().chain(scale).reduce(|a, b| build.terms.app(Op::BvMul, &[a, b]));
        sum = match (sum, product) {
            (Some(sum), Some(next)) => {
                Some(build.terms.app(if subtract { Op::BvSub } else { Op::BvAdd }, &[sum, next]))
            }
            (None, Some(first)) if subtract => Some(build.terms.app(Op::BvNeg, &[first])),
            _ => product,
        };
    }
    sum.unwrap_or_else(|| build.terms.bit_vector(&Int::ZERO, width))
}

/// The inverse of an odd number modulo `2^width`. Each of Newton's steps doubles the bits that are right.
fn inverse(odd: &Int, width: u32) -> Int {
    let (mut inverse, mut right) = (Int::ONE, 1);
    while right < width {
        right = width.min(2 * right);
        inverse = (&inverse * (Int::small(2) - odd * &inverse)).rem_euclid(&modulus(right));
    }
    inverse
}
