//! Datatypes, arrays and sets.

use base::{Map, Set};
use checker::axioms::Axiom;
use checker::store::{Fun, Store, Term};
use term::{Op, Sort};

use super::equality::Classes;
use crate::candidate::Round;

/// A value that the script does not test is only taken apart under this many fields, as its datatype may be recursive.
const DEEPEST_UNTESTED: usize = 4;

pub fn check(round: &mut Round, classes: &Classes) {
    datatypes(round, classes);
    arrays(round, classes);
}

fn is_constructed(store: &Store, term: Term) -> bool {
    matches!(store.fun(term), Fun::Input(Op::Construct(..)))
}

fn datatypes(round: &mut Round, classes: &Classes) {
    let tests = round.with(|fun| matches!(fun, Fun::Input(Op::Is(_) | Op::Field(..))));
    let tests = tests.into_iter().filter(|test| round.store().exemplars.contains_key(&test.atom()));
    let tested = Set::from_iter(tests.map(|test| round.store().args(test)[0]));
    let mut seen = Set::default();
    for term in round.terms.clone() {
        let store = round.store();
        let Sort::Datatype(_) = store.sort(term) else { continue };
        let outer = |&field: &Term| {
            matches!(store.fun(field), Fun::Input(Op::Field(..))).then(|| store.args(field)[0])
        };
        let is_deep =
            |&member: &Term| std::iter::successors(Some(member), outer).nth(DEEPEST_UNTESTED).is_some();
        let is_shallow = !classes.members(&term).iter().any(is_deep);

        let is_known = || classes.members(&term).iter().any(|&other| is_constructed(store, other));
        if (is_shallow || tested.contains(&term)) && seen.insert(classes.root(term)) && !is_known() {
            round.instantiate(Axiom::Cases, &[term], &[term]);
        }
    }
}

/// Says that constructed values are deeper than their fields, which refutes a cycle.
pub fn depths(round: &mut Round) {
    for term in round.with(|fun| matches!(fun, Fun::Input(Op::Construct(..)))) {
        round.instantiate(Axiom::Deeper, &[term], &[term]);
    }
}

/// Reads each operator on arrays at each index of its sort that the candidate tells apart.
fn arrays(round: &mut Round, classes: &Classes) {
    for equation in round.with(|fun| *fun == Fun::Eq).into_iter().filter(|fact| fact.is_negated()) {
        if let Sort::Array(_) = round.store().sort(round.store().args(equation)[0]) {
            round.instantiate(Axiom::Differ, &[equation.atom()], &[]);
        }
    }
    let (mut indices, mut seen) = (Map::<Sort, Vec<Term>>::default(), Set::default());
    for access in round.with(|fun| matches!(fun, Fun::Input(Op::Select | Op::Store))) {
        if let &[array, index, ..] = round.store().args(access)
            && let Sort::Array(id) = round.store().sort(array)
            && seen.insert((id.index(), classes.value(round, index)))
        {
            indices.entry(id.index()).or_default().push(index);
        }
    }
    let is_operator = |fun: &Fun| {
        matches!(
            fun,
            Fun::Input(Op::Store | Op::ConstArray(_) | Op::Recast(_) | Op::Union | Op::Inter | Op::Minus)
        )
    };
    for array in round.with(is_operator) {
        let Sort::Array(id) = round.store().sort(array) else { continue };
        for &index in indices.get(&id.index()).into_iter().flatten() {
            round.instantiate(Axiom::At, &[array, index], &[array, index]);
        }
    }
}

/// Decides whether arrays in one place of one operator are equal.
pub fn extensionality(round: &mut Round, classes: &Classes) {
    let mut places = Map::<_, Vec<Term>>::default();
    for term in round.with(|fun| matches!(fun, Fun::Input(Op::Symbol(_) | Op::Construct(..) | Op::Select))) {
        let node = round.store().node(term);

        for (at, &arg) in node.args.iter().enumerate().skip(usize::from(node.fun == Fun::Input(Op::Select))) {
            let sort @ Sort::Array(_) = round.store().sort(arg) else { continue };
            let others = places.entry((node.fun.clone(), at, sort)).or_default();
            if others.iter().all(|&other| classes.root(other) != classes.root(arg)) {
                for &other in &*others {
                    let equation = round.proof.store.eq(arg, other);
                    round.split(equation, &[arg, other]);
                }
                others.push(arg);
            }
        }
    }
}
