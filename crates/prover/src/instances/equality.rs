//! The classes of terms that the candidate's equations join, and the chains and congruences that it breaks.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use base::{Map, Ratio};
use checker::axioms::Axiom;
use checker::store::{Fun, Store, Term, is_number, is_text};
use term::{Op, Sort};

use super::layout::Layout;
use crate::candidate::Round;

/// What tells two terms apart in a candidate.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(Ratio),
    Truth(bool),
    Class(Term),
    Letters(Vec<u32>),
}

#[derive(Default)]
pub struct Classes {
    /// The terms that each is equated with.
    neighbours: Map<Term, Vec<Term>>,
    roots: Map<Term, Term>,
    /// By root: the terms of its class.
    members: Map<Term, Vec<Term>>,
}

impl Classes {
    pub fn new(round: &Round) -> Self {
        let (store, mut classes, mut order) = (round.store(), Self::default(), Vec::new());
        for equation in round.with(|fun| *fun == Fun::Eq).into_iter().filter(|fact| !fact.is_negated()) {
            if let &[a, b] = store.args(equation)
                && store.sort(a) != Sort::Bool
            {
                classes.neighbours.entry(a).or_default().push(b);
                classes.neighbours.entry(b).or_default().push(a);
                order.push(a);
            }
        }
        for root in order {
            let (mut pending, mut members) = (vec![root], Vec::new());
            while let Some(term) = pending.pop() {
                if let Entry::Vacant(entry) = classes.roots.entry(term) {
                    entry.insert(root);
                    members.push(term);
                    pending.extend(&classes.neighbours[&term]);
                }
            }
            members.sort_unstable();
            classes.members.entry(root).or_insert(members);
        }
        classes
    }

    pub fn root(&self, term: Term) -> Term {
        self.roots.get(&term).copied().unwrap_or(term)
    }

    /// The terms that are equal to `term`, and itself, oldest first.
    pub fn members<'a>(&'a self, term: &'a Term) -> &'a [Term] {
        self.members.get(&self.root(*term)).map_or(std::slice::from_ref(term), |members| members)
    }

    /// A shortest chain of equations between two terms of one class, with both ends.
    pub fn chain(&self, from: Term, to: Term) -> Vec<Term> {
        let (mut pending, mut next) = (VecDeque::from([to]), Map::from_iter([(to, None)]));
        while let Some(term) = pending.pop_front().filter(|_| !next.contains_key(&from)) {
            for &neighbour in self.neighbours.get(&term).into_iter().flatten() {
                next.entry(neighbour).or_insert_with(|| {
                    pending.push_back(neighbour);
                    Some(term)
                });
            }
        }
        std::iter::successors(Some(from), |term| *next.get(term)?).collect()
    }

    pub fn value(&self, round: &Round, term: Term) -> Value {
        match round.store().sort(term) {
            Sort::Bool => Value::Truth(round.holds(term)),
            sort if is_number(sort) => Value::Number(round.number(term)),
            _ => Value::Class(self.root(term)),
        }
    }

    /// Refutes a false equation within a class, and a class with two literals.
    pub fn check(&self, round: &mut Round) {
        for equation in round.with(|fun| *fun == Fun::Eq) {
            let &[a, b] = round.store().args(equation) else { continue };
            let ends = match equation.is_negated() {
                true => (self.root(a) == self.root(b)).then_some([a, b]),
                false if self.root(a) == a => {
                    let mut words =
                        self.members(&a).iter().filter(|&&it| round.store().as_word(it).is_some());
                    words.next().zip(words.next()).map(|(&first, &second)| [first, second])
                }
                false => None,
            };
            if let Some([from, to]) = ends {
                round.instantiate(Axiom::Chain, &self.chain(from, to), &[]);
            }
        }
    }

    /// Where one operator has equal arguments and different results. With a layout, texts are compared by its letters.
    pub fn congruences(&self, round: &mut Round, layout: Option<&Layout>) {
        let applications = round.with(|fun| match fun {
            Fun::Input(_) | Fun::Depth | Fun::ToInt => true,
            Fun::Quotient | Fun::Remainder | Fun::FromInt | Fun::Forall(_) => layout.is_some(),
            _ => false,
        });
        let value = |round: &Round, term: Term| match layout.filter(|_| is_text(round.store().sort(term))) {
            Some(layout) if let Some(letters) = layout.letters(term) => Value::Letters(letters.to_vec()),
            _ => self.value(round, term),
        };
        let mut first = Map::default();
        for term in applications {
            let node = round.store().node(term);
            if node.args.is_empty() {
                continue;
            }
            let key =
                (node.fun.clone(), node.sort, Vec::from_iter(node.args.iter().map(|&arg| value(round, arg))));
            let other: Term = *first.entry(key).or_insert(term);
            if value(round, term.atom()) != value(round, other.atom()) {
                let old = round.store().node(other);
                self.conclude(
                    round,
                    &old.args,
                    &node.args,
                    Axiom::Congruence,
                    &[other.atom(), term.atom()],
                    &[other, term],
                );
            }
        }
    }

    /// Puts equal literals for the arguments of a search or a replacement, where that evaluates it or makes it regular.
    pub fn evaluate(&self, round: &mut Round, pulls_back: bool) {
        for term in round.with(|fun| matches!(fun, Fun::IndexOf | Fun::Input(Op::ReplaceAll))) {
            let node = round.store().node(term);
            let literals = Vec::from_iter(node.args.iter().map(|&arg| self.literal(round, arg)));
            if literals[1].is_none() || !(pulls_back || (literals[0].is_some() && literals[2].is_some())) {
                continue;
            }
            let args =
                Vec::from_iter(literals.iter().zip(&node.args).map(|(literal, &arg)| literal.unwrap_or(arg)));
            for (&old, _) in
                node.args.iter().zip(&args).filter(|(old, new)| self.root(**old) != self.root(**new))
            {
                let parts = self.parts(round.store(), old).unwrap_or_default();

                self.rebuild(round, old, &parts);
            }
            self.rebuild(round, term, &args);
        }
    }

    fn word(&self, store: &Store, s: Term) -> Option<Term> {
        self.members(&s).iter().copied().find(|&member| store.as_word(member).is_some())
    }

    /// The literals that the parts of a concatenation equal, if they all do.
    fn parts(&self, store: &Store, s: Term) -> Option<Vec<Term>> {
        let parts =
            (*store.fun(s) == Fun::Concat).then(|| store.args(s)).filter(|parts| !parts.is_empty())?;
        parts.iter().map(|&part| self.word(store, part)).collect()
    }

    /// A numeral itself, or the literals that a string equals.
    fn literal(&self, round: &mut Round, term: Term) -> Option<Term> {
        let store = &mut round.proof.store;
        let joined = |store: &mut Store| self.parts(store, term).map(|parts| store.concat(&parts));
        store.as_numeral(term).map(|_| term).or(self.word(store, term)).or_else(|| joined(store))
    }

    fn rebuild(&self, round: &mut Round, term: Term, args: &[Term]) {
        let node = round.store().node(term);
        self.conclude(round, &node.args, args, Axiom::Rebuild, &[&[term], args].concat(), &[term]);
    }

    /// Adds an instance of congruence, without those of its premises that follow from chains of equations.
    fn conclude(
        &self,
        round: &mut Round,
        old: &[Term],
        new: &[Term],
        axiom: Axiom,
        evidence: &[Term],
        anchors: &[Term],
    ) {
        let mut chain = Vec::new();
        for (&x, &y) in old.iter().zip(new).filter(|&(&x, &y)| x != y && self.root(x) == self.root(y)) {
            let equation = round.proof.store.eq(x, y);
            chain.extend(
                round.proof.axiom(Axiom::Chain, &self.chain(x, y)).iter().map(|&step| (step, equation)),
            );
        }
        chain.extend(round.proof.axiom(axiom, evidence).iter().map(|&step| (step, Term::FALSE)));
        if let Some(step) = round.proof.resolve(&chain) {
            round.add(step, anchors);
        }
    }
}
