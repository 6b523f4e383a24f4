//! Variables that only take a value apart, as `x` and `y` do in `∃x y. s = x·"@"·y`. They need no quantifier.

use base::Map;
use lang::Regex;
use normal::Builder;
use term::{Op, TermId};

use super::atoms::{DEEPEST, as_regular};

/// Rewrites one of the `disjuncts` that is a disequation with a pattern, and those that it takes in. Returns whether
/// there was any.
pub fn eliminate(build: &mut Builder, variables: &[TermId], disjuncts: &mut Vec<TermId>) -> bool {
    for at in 0..disjuncts.len() {
        let Some([a, b]) =
            build.matches(disjuncts[at], Op::Not).and_then(|[atom]| build.matches(atom, Op::Eq))
        else {
            continue;
        };
        for (pattern, subject) in [(a, b), (b, a)] {
            if !build.terms.args(pattern).iter().any(|part| variables.contains(part)) {
                continue;
            }
            let others = [&disjuncts[..at], &disjuncts[at + 1..]].concat();
            let found = match build.terms.op(pattern) {
                Op::Construct(_, constructor) => Some((fields(build, constructor, pattern, subject), others)),
                Op::Concat => membership(build, variables, pattern, subject, others),
                _ => None,
            };
            if let Some((matches, others)) = found {
                *disjuncts = others;
                disjuncts.push(build.not(matches));
                return true;
            }
        }
    }
    false
}

/// `t = C(x, y)` says that `t` has that constructor and those fields, which solves for `x` and `y`.
fn fields(build: &mut Builder, constructor: u32, pattern: TermId, subject: TermId) -> TermId {
    let mut parts = vec![build.apply(Op::Is(constructor), &[subject])];
    for (field, arg) in (0..).zip(build.args(pattern)) {
        let read = build.apply(Op::Field(constructor, field), &[subject]);
        parts.push(build.eq(arg, read));
    }
    build.and(parts)
}

/// `∃x. s = u·x·v ∧ x ∈ R` is `s ∈ u·R·v`, if `x` is nowhere else. Also returns the `others` that are left.
fn membership(
    build: &mut Builder,
    variables: &[TermId],
    pattern: TermId,
    subject: TermId,
    mut others: Vec<TermId>,
) -> Option<(TermId, Vec<TermId>)> {
    let (parts, mut factors) = (build.args(pattern), Vec::new());
    build.owe(parts.len() * (parts.len() + others.len()));
    for &part in &parts {
        if !variables.contains(&part) {
            factors.push(build.apply(Op::ToRe, &[part]));
            continue;
        } else if parts.iter().chain([&subject]).filter(|&&other| build.terms.depends_on(other, part)).count()
            > 1
        {
            return None;
        }
        let constraints = Vec::from_iter(others.extract_if(.., |other| build.terms.depends_on(*other, part)));
        let of_part = &mut |build: &mut Builder, atom| {
            as_regular(build, atom).filter(|regular| regular.0 == part).map(|regular| regular.1)
        };
        let excluded = constraints
            .into_iter()
            .map(|formula| build.language_of(formula, DEEPEST, &mut Map::default(), of_part));
        let excluded: Vec<Regex> = excluded.collect::<Option<_>>()?;
        let excluded = build.languages().union(&excluded);
        let allowed = build.languages().complement(excluded);
        factors.push(build.language(allowed));
    }
    let language = build.apply(Op::ReConcat, &factors);
    Some((build.apply(Op::InRe, &[subject, language]), others))
}
