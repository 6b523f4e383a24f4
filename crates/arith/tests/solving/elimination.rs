//! An oracle for small mixed problems: Fourier-Motzkin elimination of the reals, and enumeration of the integers.

use base::Int;

/// `factors · unknowns <= bound`, or `<` if it is strict.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Halfspace {
    pub factors: Vec<Int>,
    pub bound: Int,
    pub strict: bool,
}

fn eliminate(all: &[Halfspace], real: usize) -> Vec<Halfspace> {
    let mut rest: Vec<_> = all.iter().filter(|half| half.factors[real].is_zero()).cloned().collect();
    for upper in all.iter().filter(|half| half.factors[real].is_positive()) {
        for lower in all.iter().filter(|half| half.factors[real].is_negative()) {
            let mix = |a: &Int, b: &Int| b * &upper.factors[real] - a * &lower.factors[real];
            rest.push(Halfspace {
                factors: upper.factors.iter().zip(&lower.factors).map(|(a, b)| mix(a, b)).collect(),
                bound: mix(&upper.bound, &lower.bound),
                strict: upper.strict || lower.strict,
            });
        }
    }
    rest.sort();
    rest.dedup();
    rest
}

/// Whether there is a solution whose first unknowns are one of the integer `points`, and whose others are real.
pub fn is_feasible(mut all: Vec<Halfspace>, points: &[Vec<i64>]) -> bool {
    for real in points[0].len()..all.first().map_or(0, |half| half.factors.len()) {
        all = eliminate(&all, real);
    }
    points.iter().any(|point| {
        all.iter().all(|half| {
            let sum: Int = half.factors.iter().zip(point).map(|(factor, &value)| factor * value).sum();
            if half.strict { sum < half.bound } else { sum <= half.bound }
        })
    })
}
