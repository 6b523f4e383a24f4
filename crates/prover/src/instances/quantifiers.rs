//! Witnesses for false quantified formulas, and instances of true ones at the terms that are relevant.

use base::Set;
use checker::axioms::Axiom;
use checker::store::{Fun, Term};
use term::{Op, Sort, TermId};

use super::equality::Classes;
use crate::candidate::Round;

/// Instances make new terms, so only this many rounds have any.
const MOST_GENERATIONS: u32 = 24;
/// The most instances of one formula in one round.
const MOST_INSTANCES: usize = 128;

pub fn skolemise(round: &mut Round) {
    for formula in
        round.with(|fun| matches!(fun, Fun::Forall(_))).into_iter().filter(|fact| fact.is_negated())
    {
        round.instantiate(Axiom::Differ, &[formula.atom()], &[]);
    }
}

/// With `unfolds`, it also unfolds `str.replace_all` by one match, as if it were a recursive definition.
pub fn instantiate(round: &mut Round, classes: &Classes, generation: u32, unfolds: bool) {
    if generation > MOST_GENERATIONS {
        return;
    }
    for term in round.with(|fun| unfolds && *fun == Fun::Input(Op::ReplaceAll)) {
        round.instantiate(Axiom::At, &[term], &[term]);
    }
    for formula in round.facts.clone().into_iter().filter(|fact| !fact.is_negated()) {
        let Fun::Forall(binder) = *round.store().fun(formula) else { continue };
        let terms = round.proof.query.terms;
        let tuples = if terms.op(binder) == Op::Recursive {
            let callee = Fun::Input(terms.op(terms.args(binder)[0]));
            Vec::from_iter(
                round.with(|fun| *fun == callee).into_iter().map(|call| round.store().args(call).to_vec()),
            )
        } else {
            terms.bound_variables(binder).iter().fold(vec![Vec::new()], |tuples, &variable| {
                let values = values(round, classes, binder, variable);
                let longer = values
                    .iter()
                    .flat_map(|&value| tuples.iter().map(move |tuple| [&tuple[..], &[value]].concat()));
                longer.take(MOST_INSTANCES).collect()
            })
        };
        for tuple in tuples {
            round.instantiate(Axiom::At, &[&[formula], &tuple[..]].concat(), &[]);
        }
    }
}

/// Terms for a variable, one for each value: those in the places where the body has it, or else the constants.
fn values(round: &mut Round, classes: &Classes, binder: TermId, variable: TermId) -> Vec<Term> {
    let terms = round.proof.query.terms;
    let (sort, mut found) = (terms.sort(variable), Vec::new());
    for user in terms.subterms([binder], round.budget).unwrap_or_default() {
        for at in (0..terms.args(user).len()).filter(|&at| terms.args(user)[at] == variable) {
            let is_like = |fun: &Fun| match terms.op(user) {
                Op::At | Op::Substr | Op::SeqNth if at == 1 => {
                    matches!(fun, Fun::Read | Fun::Window | Fun::Input(Op::SeqNth))
                }
                op => *fun == Fun::Input(op),
            };
            found.extend(
                round
                    .with(is_like)
                    .into_iter()
                    .filter_map(|other| round.store().args(other).get(at).copied()),
            );
        }
    }
    let is_constant =
        |fun: &Fun| matches!(fun, Fun::Input(Op::Symbol(_)) | Fun::Witness(_) | Fun::Word(_) | Fun::IndexOf);
    if found.is_empty() || sort == Sort::Int {
        found.extend(
            round.with(is_constant).into_iter().map(Term::atom).filter(|&it| round.store().sort(it) == sort),
        );
    }
    match sort {
        Sort::Bool => found = vec![Term::TRUE, Term::FALSE],
        Sort::Int | Sort::Real | Sort::BitVec(_) => found.push(round.proof.store.numeral(0)),
        Sort::String if found.is_empty() => found.push(round.proof.store.word([])),
        _ => {}
    }
    let mut seen = Set::default();
    found.retain(|&term| {
        round.proof.store.fit(term, sort).is_some() && seen.insert(classes.value(round, term))
    });
    found
}
