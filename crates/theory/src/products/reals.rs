//! Products of real unknowns, which get a best effort: values are rational, so `x·x = 2` stays open.

use base::{Budget, Int, Map, Ratio};
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma};
use term::{Op, TermId};

use super::{MAX_BITS, expansion, rules, square_root};

/// `value` stands for `left · right`, and the candidate has the factors at `point`.
struct Product {
    value: TermId,
    factors: [TermId; 2],
    point: [Ratio; 2],
}

/// Adds lemmas and hints for the products that the candidate gets wrong. Returns whether their values have run away.
pub fn verify(
    build: &mut Builder,
    candidate: &Candidate,
    round: u32,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<bool, Reason> {
    let (mut products, known, mut has_run_away) = (Vec::new(), findings.lemmas.len(), false);
    for &value in &candidate.facts.terms {
        let (Op::RealMul, [left, rest @ ..]) = (build.terms.op(value), &build.args(value)[..]) else {
            continue;
        };
        let beta =
            rest.iter().fold(Ratio::from(Int::ONE), |all, &factor| &all * &candidate.real(build, factor));
        let product = Product {
            value,
            factors: [*left, build.apply(Op::RealMul, rest)],
            point: [candidate.real(build, *left), beta],
        };
        let ([alpha, beta], given) = (&product.point, candidate.real(build, value));
        let bits = alpha.bit_len() + beta.bit_len();
        budget.charge(64 + 4 * bits)?;
        if alpha * beta != given {
            has_run_away |= bits > MAX_BITS / 8;
            product.linearise(build, findings);
        }
        products.push(product);
    }
    if findings.lemmas.len() > known {
        let squares = products.iter().filter(|product| product.factors[0] == product.factors[1]);
        let roots: Map<TermId, Ratio> =
            squares.map(|square| (square.factors[0], square.root(build, candidate))).collect();
        let side = round as usize % 2;
        let here =
            Vec::from_iter(products.iter().map(|product| product.line(build, side, &product.point[side])));
        let rounded = Vec::from_iter(products.iter().map(|product| match roots.get(&product.factors[0]) {
            Some(root) => product.line(build, 0, root),
            None => product.line(build, side, &(product.point[side].floor() + 1).into()),
        }));
        findings.hints.extend([here, rounded].map(|lines| build.and(lines)));
    }
    Ok(has_run_away)
}

impl Product {
    fn linearise(&self, build: &mut Builder, findings: &mut Findings) {
        let [alpha, beta] = &self.point;
        findings.lemmas.extend(
            expansion(build, self.value).map(|same| Lemma::new(rules::DistributeProduct, [self.value], same)),
        );
        let [below, above] = [[alpha.floor(), beta.floor()], [alpha.floor() + 1, beta.floor() + 1]]
            .map(|corner| corner.map(Ratio::from));
        // The corners of the unit square around the point keep the numbers small, and give a square its secant.
        let corners =
            [[&below[0], &below[1]], [&below[0], &above[1]], [&above[0], &below[1]], [&above[0], &above[1]]];
        for point in [[&Ratio::ZERO; 2], [alpha, beta]].into_iter().chain(corners) {
            findings.add(Lemma::new(rules::SignOfProduct, [self.value], self.signs(build, point)));
        }
    }

    /// The sign of `(left − α)·(right − β)`, which is linear in `value`, follows from those of its factors.
    fn signs(&self, build: &mut Builder, [alpha, beta]: [&Ratio; 2]) -> TermId {
        let [left, right] = self.factors;
        let (one, zero) = (build.terms.real(&Int::ONE.into()), build.terms.real(&Ratio::ZERO));
        let forms = [
            combination(build, left, &[(-alpha, one)]),
            combination(build, right, &[(-beta, one)]),
            combination(build, self.value, &[(-beta, left), (-alpha, right), (alpha * beta, one)]),
        ];
        let [[a_up, a_down], [b_up, b_down], [up, down]] = forms.map(|form| {
            [[form, zero], [zero, form]].map(|sides| {
                let at_most = build.apply(Op::RealLe, &sides);
                build.not(at_most)
            })
        });
        let parts = [(up, [b_up, b_down]), (down, [b_down, b_up])].map(|(sign, [with_up, with_down])| {
            let cases = [build.and([a_up, with_up]), build.and([a_down, with_down])];
            let either = build.or(cases);
            build.iff(sign, either)
        });
        build.and(parts)
    }

    /// For a square: about the root of its value in the candidate, with the sign of the factor.
    fn root(&self, build: &Builder, candidate: &Candidate) -> Ratio {
        let (square, sign) =
            (candidate.real(build, self.value), if self.point[0].numerator().is_negative() { -1 } else { 1 });
        Ratio::new(square_root(&square.numerator().abs()) * sign, square_root(square.denominator()))
    }

    /// Fixes the factor on one `side`, which leaves a linear problem.
    fn line(&self, build: &mut Builder, side: usize, fixed: &Ratio) -> TermId {
        let fixed = build.terms.real(fixed);
        let line = build.apply(Op::RealMul, &[fixed, self.factors[1 - side]]);
        let parts = [build.eq(self.factors[side], fixed), build.eq(self.value, line)];
        build.and(parts)
    }
}

/// `first` plus the multiples of the `others`.
fn combination(build: &mut Builder, first: TermId, others: &[(Ratio, TermId)]) -> TermId {
    let mut summands = vec![first];
    for (factor, term) in others {
        let factor = build.terms.real(factor);
        summands.push(build.apply(Op::RealMul, &[factor, *term]));
    }
    build.apply(Op::RealAdd, &summands)
}
