//! Linear bounds on one product, all from the sign of `(a − α)·(b − β)` in the quadrants around a point.

use base::Int;
use infer::Candidate;
use normal::{Builder, Linear};
use term::TermId;

/// `value` stands for `left · right`.
pub struct Product {
    pub value: Linear,
    pub left: Linear,
    pub right: Linear,
}

impl Product {
    /// The bounds around `(α, β)` that the candidate breaks.
    pub fn broken_at(
        &self,
        build: &mut Builder,
        candidate: &Candidate,
        alpha: &Int,
        beta: &Int,
    ) -> Vec<TermId> {
        let excess = self.excess(alpha, beta);
        let (a, b) =
            (&self.left - Linear::constant(alpha.clone()), &self.right - Linear::constant(beta.clone()));
        let mut broken = Vec::new();
        for (conditions, bound) in [
            ([a.clone(), b.clone()], excess.clone()),
            ([-&a, -&b], excess.clone()),
            ([a.clone(), -&b], -&excess),
            ([-&a, b], -&excess),
        ] {
            broken.extend(candidate.violation(build, &conditions, &[bound]));
        }
        broken
    }

    /// `(left − α)·(right − β)`
    fn excess(&self, alpha: &Int, beta: &Int) -> Linear {
        &self.value - self.left.scaled(beta) - self.right.scaled(alpha) + Linear::constant(alpha * beta)
    }

    /// The bounds around the points next to the origin. They give the sign, zeros, and `|a·b| ≥ |a|`.
    pub fn broken_near_origin(&self, build: &mut Builder, candidate: &Candidate) -> Vec<TermId> {
        let mut broken = Vec::new();
        for alpha in (-1..=1).map(Int::small) {
            (-1..=1)
                .for_each(|beta| broken.extend(self.broken_at(build, candidate, &alpha, &Int::small(beta))));
        }
        broken
    }

    /// The product is linear while either factor has the given value.
    pub fn lines_through(&self, build: &mut Builder, alpha: &Int, beta: &Int) -> [TermId; 2] {
        [(&self.left, alpha, &self.right), (&self.right, beta, &self.left)].map(|(factor, value, other)| {
            let (fixed, linear) = (
                build.same(factor, &Linear::constant(value.clone())),
                build.same(&self.value, &other.scaled(value)),
            );
            build.implies(fixed, linear)
        })
    }

    /// For a square: no integer lies between `k` and `k + 1`, so `(a − k)·(a − k − 1) ≥ 0`.
    pub fn secant(&self, k: &Int) -> Linear {
        self.excess(k, &(k + 1))
    }
}
