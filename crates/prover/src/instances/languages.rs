//! Unknown languages, and equations between languages.

use base::Set;
use checker::axioms::Axiom;
use checker::store::{Fun, Store, Term};
use term::Sort;

use super::equality::Classes;
use super::regular::{SCRUTINY, example};
use crate::candidate::Round;

/// Puts constant languages in the place of the unknown ones that they equal, and takes equations between languages apart.
pub fn resolve(round: &mut Round, classes: &Classes) {
    for fact in round.with(|fun| matches!(fun, Fun::Member | Fun::Eq)) {
        let node = round.store().node(fact);
        if round.store().sort(node.args[1]) != Sort::RegLan {
            continue;
        }
        if let Some((old, new)) = replacement(round.store(), classes, fact) {
            round.instantiate(Axiom::Chain, &classes.chain(old, new), &[]);
            round.instantiate(Axiom::Substitute, &[fact.atom(), old, new], &[]);
        } else if node.fun == Fun::Eq && fact.is_negated() {
            round.instantiate(Axiom::Differ, &[fact.atom()], &[]);
        } else if node.fun == Fun::Eq && node.args.iter().all(|&side| round.store().nullable(side).is_some())
        {
            let differences = [[0, 1], [1, 0]].map(|[a, b]| {
                let outside = round.proof.store.complement(node.args[b]);
                round.proof.store.inter(&[node.args[a], outside])
            });
            let either = round.proof.store.union(&differences);
            if let Some(word) = round.proof.within(SCRUTINY, |store| example(store, either)).flatten() {
                let word = round.proof.store.word(word);
                round.instantiate(Axiom::At, &[fact, word], &[]);
            }
        }
    }
}

/// An unknown language or string under `fact`, and an equal one that says more.
fn replacement(store: &Store, classes: &Classes, fact: Term) -> Option<(Term, Term)> {
    let is_equation = *store.fun(fact) == Fun::Eq;
    let (mut pending, mut seen) = (store.args(fact)[usize::from(!is_equation)..].to_vec(), Set::default());
    let is_operator =
        |term: Term| store.nullable(term).is_some() || !matches!(store.fun(term), Fun::Input(_) | Fun::Ite);
    if is_equation && !fact.is_negated() && !pending.iter().all(|&side| is_operator(side)) {
        return None;
    }
    while let Some(old) = pending.pop() {
        let mut members = classes.members(&old).iter().copied();
        let new = match store.sort(old) {
            _ if store.nullable(old).is_some() || !seen.insert(old) => continue,
            Sort::String => members.find(|&new| new != old && store.as_word(new).is_some()),
            _ if !is_operator(old) => members.find(|&new| is_operator(new)),
            _ => {
                pending.extend(store.args(old));
                continue;
            }
        };
        if let Some(new) = new {
            return Some((old, new));
        }
    }
    None
}
