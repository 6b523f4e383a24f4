//! Gives each quantifier as few variables and as small a body as it can have.

use base::{Budget, Set, Stop};
use normal::{Args, Builder, Phase, Rewrite, Rewrites};
use term::{Op, PostOrder, Sort, TermId};

use super::guards::isolate;
use super::{patterns, rules};

/// A conjunction with more parts than this stays under one quantifier.
const MOST_CONJUNCTS: usize = 256;

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        let (Phase::AfterCore, Op::Forall(count)) = (phase, op) else { return None };
        let (variables, rest) = args.split_at(count as usize);
        simplify(build, variables, rest[0], &rest[1..])
    }
}

/// A trigger that has a variable which is no longer bound is dropped.
fn quantify(build: &mut Builder, variables: &[TermId], body: TermId, triggers: &[TermId]) -> TermId {
    if variables.is_empty() {
        return body;
    }
    let is_in_scope =
        |variable: &TermId| variables.contains(variable) || build.terms.depends_on(body, *variable);
    let triggers =
        triggers.iter().filter(|&&trigger| build.terms.free_variables(trigger).iter().all(is_in_scope));
    let args: Args = variables.iter().chain([&body]).chain(triggers).copied().collect();
    build.apply(Op::Forall(variables.len() as u32), &args)
}

/// The body of `forall` at `bindings`, for all values of its other variables.
pub fn instance(
    build: &mut Builder,
    forall: TermId,
    bindings: &[(TermId, TermId)],
    budget: &Budget,
) -> Result<TermId, Stop> {
    let mut rest = build.terms.bound_variables(forall).to_vec();
    let body = build.substitute(build.terms.args(forall)[rest.len()], bindings, budget)?;
    rest.retain(|&variable| bindings.iter().all(|binding| binding.0 != variable));
    Ok(quantify(build, &rest, body, &[]))
}

#[inline(never)]
fn simplify(build: &mut Builder, variables: &[TermId], body: TermId, triggers: &[TermId]) -> Rewrite {
    let used =
        Vec::from_iter(variables.iter().copied().filter(|&variable| build.terms.depends_on(body, variable)));
    if used.len() < variables.len() {
        return Some((rules::UnusedVariables, quantify(build, &used, body, triggers)));
    }
    // ∀x (A ∧ B) is ∀x A ∧ ∀x B. Triggers are meant for the whole.
    let conjuncts = if triggers.is_empty() { build.joined(Op::And, body) } else { Vec::new() };
    if (2..=MOST_CONJUNCTS).contains(&conjuncts.len()) {
        let parts = Vec::from_iter(conjuncts.into_iter().map(|part| quantify(build, variables, part, &[])));
        return Some((rules::NarrowScope, build.and(parts)));
    }
    // ∀x (A ∨ B) is A ∨ ∀x B where A has no x.
    let disjuncts = build.joined(Op::Or, body);
    build.owe(disjuncts.len() * variables.len());
    let (mut inside, mut outside): (Vec<TermId>, Vec<TermId>) = disjuncts
        .iter()
        .partition(|&&part| variables.iter().any(|&variable| build.terms.depends_on(part, variable)));
    if !outside.is_empty() {
        let body = build.or(inside);
        outside.push(quantify(build, variables, body, triggers));
        return Some((rules::NarrowScope, build.or(outside)));
    }
    if let Some(solved) = solve(build, variables, body, &inside) {
        return Some(solved);
    }
    if patterns::eliminate(build, variables, &mut inside) {
        let body = build.or(inside);
        return Some((rules::MatchPattern, quantify(build, variables, body, &[])));
    }
    triggers.is_empty().then(|| merge(build, variables, &inside))?
}

/// ∀x (x ≠ t ∨ B) is B with t for x.
fn solve(build: &mut Builder, variables: &[TermId], body: TermId, disjuncts: &[TermId]) -> Rewrite {
    let (mut bindings, mut touched) = (Vec::new(), Set::default());
    for &disjunct in disjuncts {
        let Some((variable, term)) = solution(build, variables, disjunct) else { continue };
        let mentioned = [build.terms.free_variables(term), &[variable]].concat();
        if mentioned.iter().all(|variable| !touched.contains(variable)) && !has_binder(build, term) {
            touched.extend(mentioned.into_iter().filter(|variable| variables.contains(variable)));
            bindings.push((variable, term));
        }
    }
    let body = (!bindings.is_empty())
        .then(|| build.attempt(|build, budget| build.substitute(body, &bindings, budget)))??;
    let rest =
        Vec::from_iter(variables.iter().copied().filter(|&variable| build.terms.depends_on(body, variable)));
    Some((rules::SolvedVariable, quantify(build, &rest, body, &[])))
}

/// The one value of some variable at which `disjunct` is false.
fn solution(build: &mut Builder, variables: &[TermId], disjunct: TermId) -> Option<(TermId, TermId)> {
    let (atom, positive) = build.unsigned(disjunct);
    if variables.contains(&atom) {
        return Some((atom, TermId::of_bool(!positive)));
    }
    let [a, b] = build.matches(atom, Op::Eq).filter(|_| !positive)?;
    if matches!(build.terms.sort(a), Sort::Int | Sort::Real) {
        let gap = build.gap(a, b);
        return gap
            .unknowns()
            .filter(|atom| variables.contains(atom))
            .find_map(|variable| Some((variable, isolate(build, &gap, variable)?)));
    }
    [(a, b), (b, a)]
        .into_iter()
        .find(|&(variable, term)| variables.contains(&variable) && !build.terms.depends_on(term, variable))
}

/// ∀x (A ∨ ∀y B) is ∀x y (A ∨ B).
fn merge(build: &mut Builder, variables: &[TermId], disjuncts: &[TermId]) -> Rewrite {
    let (inner, mut others): (Vec<TermId>, Vec<TermId>) =
        disjuncts.iter().partition(|&&part| matches!(build.terms.op(part), Op::Forall(_)));
    let (own, body, triggers) = build.terms.as_forall(*inner.first().filter(|_| inner.len() == 1)?)?;
    let (all, triggers) = ([variables, own].concat(), triggers.to_vec());
    if !(triggers.is_empty() || others.is_empty()) || others.iter().any(|&part| has_binder(build, part)) {
        return None;
    }
    others.push(body);
    let body = build.or(others);
    Some((rules::MergeQuantifiers, quantify(build, &all, body, &triggers)))
}

/// Whether `root` has a quantifier that is not closed. Moving such a term under another quantifier could bind one
/// variable twice.
pub fn has_binder(build: &mut Builder, root: TermId) -> bool {
    let parts = open_parts(build, root);
    parts.iter().any(|&part| matches!(build.terms.op(part), Op::Forall(_)))
}

/// The terms in `root` that have free variables, each after its arguments.
pub fn open_parts(build: &mut Builder, root: TermId) -> Vec<TermId> {
    let (mut walk, mut seen, mut parts) = (PostOrder::new(root), Set::default(), Vec::new());
    while let Some(term) = walk.next(&build.terms, |term| seen.contains(&term) || build.terms.is_closed(term))
    {
        seen.insert(term);
        parts.push(term);
    }
    build.owe(2 * parts.len());
    parts
}
