//! The comparisons in the body of a quantifier, solved for one of its variables.

use base::Int;
use normal::{Affine, Builder, Linear};
use term::{Op, Sort, TermId};

/// The coefficient of `variable` in `form` and the rest of the form, if the variable is nowhere in that.
pub fn split(build: &Builder, form: &Linear, variable: TermId) -> Option<(Int, Linear)> {
    let mut rest = form.clone();
    let factor = rest.remove(variable)?;
    let is_apart = rest.unknowns().all(|atom| !build.terms.depends_on(atom, variable));
    is_apart.then_some((factor, rest))
}

/// The value of `variable` at which `form` is zero, if its sort always has one.
pub fn isolate(build: &mut Builder, form: &Linear, variable: TermId) -> Option<TermId> {
    let (factor, rest) = split(build, form, variable)?;
    let root =
        Affine { numerator: if factor.is_negative() { rest } else { -&rest }, denominator: factor.abs() };
    if build.terms.sort(variable) == Sort::Real {
        return Some(build.real_sum(&root));
    }
    (root.denominator == 1 && build.is_integral(&root.numerator)).then(|| build.sum(&root.numerator))
}

/// A disjunction about an integer variable. It is false only between all `lows` and all `highs`, both included.
#[derive(Default)]
pub struct Guarded {
    pub lows: Vec<Linear>,
    pub highs: Vec<Linear>,
    /// The disjuncts that are no such bounds.
    pub rest: Vec<TermId>,
}

impl Guarded {
    pub fn new(build: &mut Builder, body: TermId, variable: TermId) -> Self {
        let mut guarded = Self::default();
        for disjunct in build.joined(Op::Or, body) {
            let (atom, positive) = build.unsigned(disjunct);
            // The disjunct is false where this form is not negative.
            let form = build
                .matches(atom, Op::Le)
                .map(|[sum, bound]| if positive { build.gap(sum, bound) - 1 } else { build.gap(bound, sum) });
            match form.and_then(|form| split(build, &form, variable)) {
                Some((factor, rest)) if factor == 1 => guarded.lows.push(-&rest),
                Some((factor, rest)) if factor == -1 => guarded.highs.push(rest),
                _ => guarded.rest.push(disjunct),
            }
        }
        guarded
    }
}
