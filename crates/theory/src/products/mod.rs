//! Products of unknowns: each is an unknown of its own, and is linearised where a candidate gets it wrong.
//! A quotient by an unknown is defined by a product.
//!
//! Nonlinear integer arithmetic is undecidable, so the number of rounds is bounded.

mod division;
mod plane;
mod reals;

use base::{Budget, Int};

use infer::{Candidate, Claim, Findings, Options, Reason, Stage, Theory};
use normal::{Builder, Lemma, Linear};
use term::{Op, TermId};

use self::plane::Product;

normal::rules! { DefineDivision DistributeProduct FixFactor TangentPlane SquareSecant CompareProducts SquareOfSum DefineFloor SignOfProduct }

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
    has_reals: bool,
}

impl Theory for Products {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        match (build.terms.op(term), build.terms.args(term)) {
            (Op::Mul | Op::RealMul | Op::Floor, _) => Some(Claim::Settled),
            (Op::Div | Op::Mod | Op::Divide, _) if build.may_divide_by_zero(term) => Some(Claim::Evaluated),
            (Op::Div | Op::Mod, _) => Some(Claim::Settled),
            _ => None,
        }
    }

    fn start_query(&mut self, _: &Options, _: &Budget) {
        self.rounds = 0;
    }

    fn define(&mut self, build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
        let (rule, formula) = match (build.terms.op(term), build.terms.args(term)) {
            (Op::Div | Op::Mod, &[a, b]) => (rules::DefineDivision, division::define(build, a, b)),
            (Op::Divide, &[a, b]) => (rules::DefineDivision, division::define_ratio(build, term, a, b)),
            (Op::Floor, &[x]) => (rules::DefineFloor, division::define_floor(build, term, x)),
            (op, _) => {
                self.has_reals |= op == Op::RealMul;
                return;
            }
        };
        lemmas.push(Lemma::axiom(rule, term, formula));
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if stage == Stage::Verify { self.verify(build, candidate, findings, budget) } else { Ok(()) }
    }
}

impl Products {
    /// Adds lemmas and hints if the candidate gives a product a wrong value.
    fn verify(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let all: Vec<TermId> =
            candidate.facts.terms.iter().copied().filter(|&term| build.terms.op(term) == Op::Mul).collect();
        let reason = Reason::Incomplete("products or quotients of unknowns did not converge");
        let (known, mut has_run_away) = (findings.lemmas.len(), false);
        for &term in &all {
            let factors: Vec<Int> =
                build.args(term).iter().map(|&factor| candidate.int(build, factor)).collect();
            let bits: usize = factors.iter().map(Int::bit_len).sum();
            budget.charge(16 + bits / 8)?;
            let rest = factors[1..].iter().fold(Int::ONE, |product, factor| product * factor);
            if &factors[0] * &rest != candidate.atom(term) {
                budget.charge(512 + bits)?;
                has_run_away |= bits > MAX_BITS;
                linearise(build, candidate, term, [&factors[0], &rest], findings);
                complete_square(build, candidate, term, findings);
                for &other in all.iter().filter(|&&other| other != term).take(MAX_PARTNERS) {
                    compare(build, candidate, [term, other], findings);
                }
            }
        }
        let has_wrong_integers = findings.lemmas.len() > known;
        has_run_away |= self.has_reals && reals::verify(build, candidate, self.rounds, findings, budget)?;
        if findings.lemmas.len() > known {
            self.rounds += if has_run_away { MAX_ROUNDS / 8 } else { 1 };
            if self.rounds > MAX_ROUNDS {
                return Err(reason);
            }
            findings.gap = Some(reason);
            if has_wrong_integers {
                self.hint(build, candidate, &all, findings);
            }
        }
        Ok(())
    }

    /// Fixes all factors but one of each product, which leaves a linear problem. The free side alternates.
    fn hint(&self, build: &mut Builder, candidate: &Candidate, all: &[TermId], findings: &mut Findings) {
        let (mut fixed, mut small) = (Vec::new(), Vec::new());
        let limit = Int::power_of_two((self.rounds / ROUNDS_PER_BIT) as usize);
        for &term in all {
            let factors = build.args(term);
            let free = self.rounds as usize % factors.len();
            let mut scale = Int::ONE;
            for (index, &factor) in factors.iter().enumerate() {
                let (form, value) = (build.linear(factor), candidate.int(build, factor));
                small.push(build.within(&form, &-&limit, Some(&limit)));
                if index != free {
                    scale *= &value;
                    fixed.push(build.same(&form, &Linear::constant(value)));
                }
            }
            fixed.push(build.same(&build.linear(term), &build.linear(factors[free]).scaled(&scale)));
        }
        findings.hints.push(build.and(fixed));
        if self.rounds.is_multiple_of(ROUNDS_PER_BIT) {
            findings.hints.push(build.and(small));
        }
    }
}

/// `term` as the product of the factor at `index` and all the others.
fn split(build: &mut Builder, term: TermId, index: usize) -> Product {
    let mut factors = build.args(term);
    let left = factors.remove(index);
    let right = build.apply(Op::Mul, &factors);
    Product { value: build.linear(term), left: build.linear(left), right: build.linear(right) }
}

/// Excludes the candidate's value for `term`, whose first factor and other factors come to `α` and `β`.
fn linearise(
    build: &mut Builder,
    candidate: &Candidate,
    term: TermId,
    [alpha, beta]: [&Int; 2],
    findings: &mut Findings,
) {
    let mut add = |rule, formulas: Vec<TermId>| {
        findings.lemmas.extend(formulas.into_iter().map(|formula| Lemma::new(rule, [term], formula)))
    };
    let (product, given) = (split(build, term, 0), candidate.atom(term));
    add(rules::DistributeProduct, Vec::from_iter(expansion(build, term)));
    add(rules::FixFactor, product.lines_through(build, alpha, beta).into());
    add(rules::TangentPlane, product.broken_near_origin(build, candidate));
    add(rules::TangentPlane, product.broken_at(build, candidate, alpha, beta));
    if product.left == product.right {
        // Secants and chords at the root of the given value bound the factor in one step.
        let root = square_root(&given.clone().max(Int::ZERO));
        for k in [alpha.clone(), alpha - 1, root.clone(), -&root - 1] {
            add(rules::SquareSecant, Vec::from_iter(candidate.violation(build, &[], &[product.secant(&k)])));
        }
        let below = square_root(&(given - 1).max(Int::ZERO));
        add(rules::TangentPlane, product.broken_at(build, candidate, &-&below, &below));
    } else if !alpha.is_zero() {
        // The point at which the second factor would just fail to give the value.
        let floor = given.div_floor(alpha);
        let near = if floor < *beta { floor + 1 } else { given.div_ceil(alpha) - 1 };
        add(rules::TangentPlane, product.broken_at(build, candidate, alpha, &near));
    }
}

/// `a·b − a·c` is the product `a·(b − c)`, and `|a| ≤ |c|` with `|b| ≤ |d|` gives `|a·b| ≤ |c·d|`. If
/// `|a| < |c|`, the two are at least `|d|` apart.
fn compare(build: &mut Builder, candidate: &Candidate, terms: [TermId; 2], findings: &mut Findings) {
    let factors = terms.map(|term| build.args(term));
    let shared =
        (0..factors[0].len()).find_map(|i| Some([i, factors[1].iter().position(|&f| f == factors[0][i])?]));
    let [i, j] = shared.unwrap_or_default();
    let (p, q) = (split(build, terms[0], i), split(build, terms[1], j));
    let mut broken = Vec::new();
    if shared.is_some() {
        let difference =
            Product { value: &p.value - &q.value, left: p.left.clone(), right: &p.right - &q.right };
        broken = difference.broken_near_origin(build, candidate);
    }
    let sign = |form: &Linear| Int::small(if candidate.form(form).is_negative() { -1 } else { 1 });
    let [p, q] = [p, q].map(|Product { value, left, right }| {
        let signs = [sign(&left), sign(&right)];
        [left.scaled(&signs[0]), right.scaled(&signs[1]), value.scaled(&(&signs[0] * &signs[1]))]
    });
    for ([a, b, small], [c, d, large]) in [(&p, &q), (&q, &p)] {
        for (c, d) in [(c, d), (d, c)] {
            broken.extend(candidate.violation(
                build,
                &[a.clone(), b.clone(), c - a, d - b],
                &[large - small],
            ));
            let strictly = [a.clone(), b.clone(), c - a - 1, d - b];
            broken.extend(candidate.violation(build, &strictly, &[large - small - d]));
        }
    }
    findings
        .lemmas
        .extend(broken.into_iter().map(|formula| Lemma::new(rules::CompareProducts, terms, formula)));
}

/// `a² ± 2·a·b + b² ≥ 0`, where both squares are in use.
fn complete_square(build: &mut Builder, candidate: &Candidate, term: TermId, findings: &mut Findings) {
    let Some(factors) = build.matches::<2>(term, Op::Mul) else { return };
    let squares = factors.map(|factor| build.apply(Op::Mul, &[factor, factor]));
    if squares.iter().all(|square| candidate.facts.terms.contains(square)) {
        for sign in [-2, 2].map(Int::small) {
            let square = build.total(squares) + build.linear(term).scaled(&sign);
            let broken = candidate.violation(build, &[], &[square]);
            findings.lemmas.extend(broken.map(|formula| Lemma::new(rules::SquareOfSum, [term], formula)));
        }
    }
}

/// A product of sums, integer or real, equals what multiplying it out gives.
fn expansion(build: &mut Builder, term: TermId) -> Option<TermId> {
    let times = build.terms.op(term);
    let (plus, one) = if times == Op::Mul {
        (Op::Add, build.terms.int(1))
    } else {
        (Op::RealAdd, build.terms.real(&Int::ONE.into()))
    };
    let mut monomials = vec![one];
    for factor in build.args(term) {
        let summands = if build.terms.op(factor) == plus { build.args(factor) } else { [factor][..].into() };
        if monomials.len() * summands.len() > MAX_MONOMIALS {
            return None;
        }
        let pairs =
            monomials.iter().flat_map(|&monomial| summands.iter().map(move |&summand| [monomial, summand]));
        monomials = pairs.map(|pair| build.apply(times, &pair)).collect();
    }
    let sum = (monomials.len() > 1).then(|| build.apply(plus, &monomials))?;
    Some(build.plain_equation(term, sum))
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
