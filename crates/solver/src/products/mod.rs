//! Products of unknowns: each is an unknown of its own, and is linearised where a candidate gets it wrong.
//! A quotient by an unknown is defined by a product.
//!
//! Nonlinear integer arithmetic is undecidable, so the number of rounds is bounded.

mod plane;

use base::{Budget, Int};
use eval::Error;
use term::{Op, TermId};

use self::plane::Product;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};

/// One query may have a wrong product this often.
const MAX_ROUNDS: u32 = 400;
/// Values that grow beyond this many bits have run away.
const MAX_BITS: usize = 1 << 12;
/// A product of sums is multiplied out if that gives no more monomials than this.
const MAX_MONOMIALS: usize = 32;
/// Each product is compared with this many others.
const MAX_PARTNERS: usize = 16;
/// Every so many rounds the factors are asked to be small, each time with one more bit.
const ROUNDS_PER_BIT: u32 = 4;

#[derive(Default)]
pub struct Products {
    rounds: u32,
}

impl Products {
    pub fn start_query(&mut self) {
        self.rounds = 0;
    }

    /// Adds lemmas and hints if the candidate gives a product a wrong value.
    pub fn check(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Error> {
        let all: Vec<TermId> =
            candidate.facts.terms.iter().copied().filter(|&term| rw.terms.op(term) == Op::Mul).collect();
        let reason = || "products or quotients of unknowns did not converge".to_string();
        let (known, mut has_run_away) = (findings.lemmas.len(), false);
        for &term in &all {
            let factors: Vec<Int> = rw.args(term).iter().map(|&factor| candidate.int(rw, factor)).collect();
            let bits: usize = factors.iter().map(Int::bit_len).sum();
            budget.charge(16 + bits / 8)?;
            let rest = factors[1..].iter().fold(Int::ONE, |product, factor| product * factor);
            if &factors[0] * &rest != candidate.atom(term) {
                budget.charge(512 + bits)?;
                has_run_away |= bits > MAX_BITS;
                linearise(rw, candidate, term, [&factors[0], &rest], findings);
                complete_square(rw, candidate, term, findings);
                for &other in all.iter().filter(|&&other| other != term).take(MAX_PARTNERS) {
                    compare(rw, candidate, [term, other], findings);
                }
            }
        }
        if findings.lemmas.len() > known {
            self.rounds += if has_run_away { MAX_ROUNDS / 8 } else { 1 };
            if self.rounds > MAX_ROUNDS {
                return Err(Error::Unsupported(reason()));
            }
            findings.gap = Some(reason());
            self.hint(rw, candidate, &all, findings);
        }
        Ok(())
    }

    /// Fixes all factors but one of each product, which leaves a linear problem. The free side alternates.
    fn hint(&self, rw: &mut Rewriter, candidate: &Candidate, all: &[TermId], findings: &mut Findings) {
        let (mut fixed, mut small) = (Vec::new(), Vec::new());
        let limit = Int::power_of_two((self.rounds / ROUNDS_PER_BIT) as usize);
        for &term in all {
            let factors = rw.args(term);
            let free = self.rounds as usize % factors.len();
            let mut scale = Int::ONE;
            for (index, &factor) in factors.iter().enumerate() {
                let (form, value) = (rw.linear(factor), candidate.int(rw, factor));
                small.push(rw.within(&form, &-&limit, Some(&limit)));
                if index != free {
                    scale *= &value;
                    fixed.push(rw.same(&form, &Linear::constant(value)));
                }
            }
            fixed.push(rw.same(&rw.linear(term), &rw.linear(factors[free]).scaled(&scale)));
        }
        findings.hints.push(rw.and(fixed));
        if self.rounds.is_multiple_of(ROUNDS_PER_BIT) {
            findings.hints.push(rw.and(small));
        }
    }
}

/// `term` as the product of the factor at `index` and all the others.
fn split(rw: &mut Rewriter, term: TermId, index: usize) -> Product {
    let mut factors = rw.args(term);
    let left = factors.remove(index);
    let right = rw.apply(Op::Mul, &factors);
    Product { value: rw.linear(term), left: rw.linear(left), right: rw.linear(right) }
}

/// Excludes the candidate's value for `term`, whose first factor and other factors come to `α` and `β`.
fn linearise(
    rw: &mut Rewriter,
    candidate: &Candidate,
    term: TermId,
    [alpha, beta]: [&Int; 2],
    findings: &mut Findings,
) {
    let mut add = |rule, formulas: Vec<TermId>| {
        findings.lemmas.extend(formulas.into_iter().map(|formula| Lemma::new(rule, [term], formula)))
    };
    let (product, given) = (split(rw, term, 0), candidate.atom(term));
    add(
        Rule::DistributeProduct,
        Vec::from_iter(expansion(rw, term).map(|sum| rw.same(&product.value, &sum))),
    );
    add(Rule::FixFactor, product.lines_through(rw, alpha, beta).into());
    add(Rule::TangentPlane, product.broken_near_origin(rw, candidate));
    add(Rule::TangentPlane, product.broken_at(rw, candidate, alpha, beta));
    if product.left == product.right {
        // Secants and chords at the root of the given value bound the factor in one step.
        let root = square_root(&given.clone().max(Int::ZERO));
        for k in [alpha.clone(), alpha - 1, root.clone(), -&root - 1] {
            add(Rule::SquareSecant, Vec::from_iter(candidate.violation(rw, &[], &[product.secant(&k)])));
        }
        let below = square_root(&(given - 1).max(Int::ZERO));
        add(Rule::TangentPlane, product.broken_at(rw, candidate, &-&below, &below));
    } else if !alpha.is_zero() {
        // The point at which the second factor would just fail to give the value.
        let floor = given.div_floor(alpha);
        let near = if floor < *beta { floor + 1 } else { given.div_ceil(alpha) - 1 };
        add(Rule::TangentPlane, product.broken_at(rw, candidate, alpha, &near));
    }
}

/// `a·b − a·c` is the product `a·(b − c)`, and `|a| ≤ |c|` with `|b| ≤ |d|` gives `|a·b| ≤ |c·d|`. If
/// `|a| < |c|`, the two are at least `|d|` apart.
fn compare(rw: &mut Rewriter, candidate: &Candidate, terms: [TermId; 2], findings: &mut Findings) {
    let factors = terms.map(|term| rw.args(term));
    let shared =
        (0..factors[0].len()).find_map(|i| Some([i, factors[1].iter().position(|&f| f == factors[0][i])?]));
    let [i, j] = shared.unwrap_or_default();
    let (p, q) = (split(rw, terms[0], i), split(rw, terms[1], j));
    let mut broken = Vec::new();
    if shared.is_some() {
        let difference =
            Product { value: &p.value - &q.value, left: p.left.clone(), right: &p.right - &q.right };
        broken = difference.broken_near_origin(rw, candidate);
    }
    let sign = |form: &Linear| Int::small(if candidate.form(form).is_negative() { -1 } else { 1 });
    let [p, q] = [p, q].map(|Product { value, left, right }| {
        let signs = [sign(&left), sign(&right)];
        [left.scaled(&signs[0]), right.scaled(&signs[1]), value.scaled(&(&signs[0] * &signs[1]))]
    });
    for ([a, b, small], [c, d, large]) in [(&p, &q), (&q, &p)] {
        for (c, d) in [(c, d), (d, c)] {
            broken.extend(candidate.violation(rw, &[a.clone(), b.clone(), c - a, d - b], &[large - small]));
            let strictly = [a.clone(), b.clone(), c - a - 1, d - b];
            broken.extend(candidate.violation(rw, &strictly, &[large - small - d]));
        }
    }
    findings
        .lemmas
        .extend(broken.into_iter().map(|formula| Lemma::new(Rule::CompareProducts, terms, formula)));
}

/// `a² ± 2·a·b + b² ≥ 0`, where both squares are in use.
fn complete_square(rw: &mut Rewriter, candidate: &Candidate, term: TermId, findings: &mut Findings) {
    let Some(factors) = rw.matches::<2>(term, Op::Mul) else { return };
    let squares = factors.map(|factor| rw.apply(Op::Mul, &[factor, factor]));
    if squares.iter().all(|square| candidate.facts.terms.contains(square)) {
        for sign in [-2, 2].map(Int::small) {
            let square = Linear::sum(&rw.terms, squares) + rw.linear(term).scaled(&sign);
            let broken = candidate.violation(rw, &[], &[square]);
            findings.lemmas.extend(broken.map(|formula| Lemma::new(Rule::SquareOfSum, [term], formula)));
        }
    }
}

/// A product of sums, multiplied out.
fn expansion(rw: &mut Rewriter, term: TermId) -> Option<Linear> {
    let mut monomials = vec![rw.terms.int(1)];
    for factor in rw.args(term) {
        let summands = if rw.terms.op(factor) == Op::Add { rw.args(factor) } else { [factor][..].into() };
        if monomials.len() * summands.len() > MAX_MONOMIALS {
            return None;
        }
        let pairs =
            monomials.iter().flat_map(|&monomial| summands.iter().map(move |&summand| [monomial, summand]));
        monomials = pairs.map(|pair| rw.apply(Op::Mul, &pair)).collect();
    }
    (monomials.len() > 1).then(|| Linear::sum(&rw.terms, monomials))
}

/// The square root of a number that is not negative, rounded down.
fn square_root(n: &Int) -> Int {
    // Starting from the root of the upper half leaves only a few divisions at the full length.
    let mut root = match n.bit_len() / 4 {
        0 => Int::small(3),
        shift => &(square_root(&(n >> (2 * shift))) + 1) << shift,
    };
    while &root * &root > *n {
        root = &(&root + n.div_floor(&root)) >> 1;
    }
    root
}

#[test]
fn square_roots_are_rounded_down() {
    for n in (0..2000).map(Int::small).chain((1..200).map(|exponent| Int::small(7).pow(exponent))) {
        let root = square_root(&n);
        assert!(root.pow(2) <= n && n < (root + 1).pow(2), "{n}");
    }
}
