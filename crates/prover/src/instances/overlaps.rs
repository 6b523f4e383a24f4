//! Equations in which a variable recurs, whose layouts may clash for ever: cancelling, counting letters, and periods.

use std::collections::BTreeSet;

use base::{Map, Set};
use checker::axioms::Axiom;
use checker::store::{Form, Fun, Store, Term, is_text};

use crate::candidate::Round;

/// The most equations between counts that one round adds.
const MOST_COUNTS: usize = 400;

pub fn check(round: &mut Round) {
    let (mut overlapping, mut periods, mut codes) = (Vec::new(), Vec::new(), BTreeSet::new());
    for equation in round.with(|fun| *fun == Fun::Eq).into_iter().filter(|fact| !fact.is_negated()) {
        let store = &mut round.proof.store;
        let &[a, b] = store.args(equation) else { continue };
        let Some((left, right)) =
            is_text(store.sort(a)).then(|| store.leaves(a).zip(store.leaves(b))).flatten()
        else {
            continue;
        };
        let mut seen = Set::default();
        if left.iter().chain(&right).all(|&leaf| store.as_word(leaf).is_some() || seen.insert(leaf)) {
            continue;
        }
        if let Some((i, j)) = cut(store, &left, &right) {
            let evidence = [a, b, store.numeral(i), store.numeral(j)];
            round.instantiate(Axiom::Cancel, &evidence, &[]);
        } else {
            codes.extend(left.iter().chain(&right).filter_map(|&leaf| Some(store.as_word(leaf)?[0])));
            overlapping.push([a, b]);
            for (sides, end) in [[a, b], [b, a]].into_iter().flat_map(|sides| [(sides, 0), (sides, 1)]) {
                let end = round.proof.store.numeral(end);
                periods.push([sides[0], sides[1], end]);
            }
        }
    }
    let codes = Vec::from_iter(codes.into_iter().map(|code| round.proof.store.numeral(code)));
    for ([a, b], code) in
        overlapping.iter().flat_map(|&sides| codes.iter().map(move |&code| (sides, code))).take(MOST_COUNTS)
    {
        round.instantiate(Axiom::Count, &[a, b, code], &[]);
    }

    if !round.has_findings() {
        periods.iter().for_each(|evidence| round.instantiate(Axiom::Period, evidence, &[]));
    }
}

/// Numbers of leaves after which both sides are plainly equally long, or have equally much left.
fn cut(store: &mut Store, left: &[Term], right: &[Term]) -> Option<(usize, usize)> {
    let is_proper = |&cut: &(usize, usize)| cut != (0, 0) && cut != (left.len(), right.len());
    let common = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let last = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
    if let Some(cut) = [(common, common), (left.len() - last, right.len() - last)].into_iter().find(is_proper)
    {
        return Some(cut);
    }
    let [left, right] = [left, right].map(|leaves| {
        let mut sums = vec![Form::default()];
        leaves.iter().for_each(|&leaf| sums.push(&sums[sums.len() - 1] + store.length(leaf)));
        sums
    });
    let excess = &right[right.len() - 1] - &left[left.len() - 1];
    let places: Map<&Form, usize> = right.iter().zip(0..).collect();
    let partners =
        |(sum, i): (&Form, usize)| [sum.clone(), sum + &excess].map(|sum| Some((i, *places.get(&sum)?)));
    left.iter().zip(0..).flat_map(partners).flatten().find(is_proper)
}
