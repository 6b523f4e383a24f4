//! The SAT core and the simplex over the kernel's terms, with a log of every clause that they use.
//!
//! As in the solver, only what justifies the formula is needed. A term that is no formula has a literal that is always
//! true and in no other clause, and the term is *relevant* while that literal is needed.

use arith::{Arith, Inequality, Integrality, Unknown};
use base::{Budget, Lit, Map, Set, Stop, Var};
use checker::axioms::Axiom;
use checker::store::{Form, Fun, Store, Term, is_text};
use sat::{Outcome, Sat};
use term::Sort;

use crate::proof::{Proof, Reason, StepId};

/// What a round asks of the search. Each counts while its guards are needed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Finding {
    Lemma(StepId, Vec<Lit>),
    /// A formula that has to be decided.
    Split(Term, Vec<Lit>),
}

#[derive(Default)]
pub struct Search {
    pub sat: Sat,
    pub arith: Arith,
    /// By variable: the formula that it stands for, or the term whose relevance it marks.
    pub meanings: Vec<Term>,
    literals: Map<Term, Lit>,
    pub unknowns: Map<Term, Unknown>,
    /// By unknown: its term.
    summands: Vec<Term>,
    /// The terms whose definitions are due. Those of the second kind wait until the rest has a candidate.
    undefined: [Vec<Term>; 2],
    /// The clauses that the SAT core got, was told or learned, in that order.
    pub log: Vec<StepId>,
    logged: Set<StepId>,
    pub taken: Set<Finding>,
    level: usize,
}

impl Search {
    pub fn known_literal(&self, term: Term) -> Option<Lit> {
        self.literals.get(&term.atom()).map(|&lit| if term.is_negated() { !lit } else { lit })
    }

    /// The literal of a formula, or the one that marks another term as relevant.
    fn literal(&mut self, store: &Store, term: Term) -> Lit {
        if let Some(lit) = self.known_literal(term) {
            return lit;
        }
        let (atom, var) = (term.atom(), self.sat.new_var());
        let mut lit = Lit::new(var, true);
        match store.fun(atom) {
            Fun::AtMostZero(form) => {
                let summands = form.summands.iter();
                let terms =
                    summands.map(|(part, factor)| (self.unknown(store, *part), factor.clone())).collect();
                lit = self.arith.atom(Inequality { terms, bound: -&form.constant }, || var);
                self.sat.mark_theory(var);
            }
            _ if store.sort(atom) != Sort::Bool => self.sat.add_clause(&[lit]),
            _ => {}
        }
        self.meanings.push(if lit.is_positive() { atom } else { !atom });
        self.literals.insert(atom, lit);
        let is_urgent =
            matches!(store.fun(atom), Fun::And | Fun::Eq | Fun::Ite | Fun::AtMostZero(_) | Fun::Length);
        self.undefined[usize::from(!is_urgent)].push(atom);
        if term.is_negated() { !lit } else { lit }
    }

    fn unknown(&mut self, store: &Store, term: Term) -> Unknown {
        *self.unknowns.entry(term).or_insert_with(|| {
            self.summands.push(term);
            if store.sort(term) == Sort::Real {
                self.arith.new_real()
            } else {
                self.arith.new_unknown(None, None)
            }
        })
    }

    /// Adds a step's clause. While the guards are needed, so is one of its other literals.
    pub fn add(&mut self, proof: &Proof, step: StepId, guards: &[Lit]) {
        let mut lits =
            Vec::from_iter(proof[step].clause.iter().map(|&term| self.literal(&proof.store, term)));
        if self.logged.insert(step) {
            self.log.push(step);
            self.sat.add_clause(&lits);
        }
        lits.retain(|&lit| !guards.contains(&!lit));
        if !lits.is_empty() {
            self.sat.add_obligation(guards, &lits);
        }
    }

    pub fn take(&mut self, proof: &Proof, findings: Vec<Finding>) {
        for finding in findings {
            match &finding {
                Finding::Lemma(step, guards) => self.add(proof, *step, guards),
                Finding::Split(formula, guards) => {
                    let lit = self.literal(&proof.store, *formula);
                    self.sat.add_obligation(guards, &[lit, !lit]);
                }
            }
            self.taken.insert(finding);
        }
    }

    /// Adds what the kernel says about a term, and makes its parts relevant with it.
    fn define(&mut self, proof: &mut Proof, term: Term) {
        let lit = self.literals[&term];
        let guards = &[lit, !lit][..1 + usize::from(proof.store.sort(term) == Sort::Bool)];
        for part in parts(&mut proof.store, term) {
            let own = self.literal(&proof.store, part);
            let options = &[own, !own][..1 + usize::from(proof.store.sort(part) == Sort::Bool)];
            guards.iter().for_each(|&guard| self.sat.add_obligation(&[guard], options));
        }
        if matches!(proof.store.fun(term), Fun::AtMostZero(_)) {
            return;
        }
        for &step in &*proof.axiom(Axiom::Define, &[term]) {
            match proof[step].clause.iter().find(|literal| literal.atom() == term) {
                Some(&own) => self.add(proof, step, &[if own == term { !lit } else { lit }]),
                None => guards.iter().for_each(|&guard| self.add(proof, step, &[guard])),
            }
        }
    }

    /// Searches until the assignment is justified and integral, or there is none.
    pub fn justify(&mut self, proof: &mut Proof, budget: &Budget) -> Result<bool, Stop> {
        let mut kinds = if self.taken.is_empty() { 1 } else { 2 };
        loop {
            while let Some(term) = self.undefined[..kinds].iter_mut().find_map(Vec::pop) {
                self.define(proof, term);
                proof.pay(budget)?;
            }
            let Self { sat, arith, meanings, log, level, .. } = self;
            if sat.solve(&mut Follower { arith, proof, meanings, log, level }, &[], budget)?
                != Outcome::Justified
            {
                return Ok(false);
            }
            if std::mem::replace(&mut kinds, 2) == 1 {
                continue;
            }
            let (premises, conclusion) = match self.arith.integrality(budget)? {
                Integrality::Integral => return Ok(true),
                Integrality::Conflict(premises) => (premises, None),
                Integrality::Cut(premises, cut) => (premises, Some(self.inequality(proof, cut))),
                Integrality::Branch(side) => {
                    let side = self.inequality(proof, side);
                    let side = self.literal(&proof.store, side);
                    self.sat.prefer(side);
                    self.sat.add_obligation(&[], &[side, !side]);
                    continue;
                }
            };
            let clause = premises.iter().map(|&lit| !meaning(&self.meanings, lit)).chain(conclusion);
            let step = proof.step(clause, Reason::Arithmetic).ok_or(Stop::Effort)?;
            self.add(proof, step, &premises);
        }
    }

    fn inequality(&self, proof: &mut Proof, Inequality { terms, bound }: Inequality) -> Term {
        let summands = terms.into_iter().map(|(unknown, factor)| (self.summands[unknown.index()], factor));
        proof.store.at_most_zero(Form::new(summands.collect(), -bound))
    }
}

pub fn meaning(meanings: &[Term], lit: Lit) -> Term {
    let term = meanings[lit.var().index()];
    if lit.is_positive() { term } else { !term }
}

/// The terms that are relevant with `term`. Those of a connective or an `ite` become so through its definition.
fn parts(store: &mut Store, term: Term) -> Vec<Term> {
    let node = store.node(term);
    let mut parts = match &node.fun {
        Fun::AtMostZero(form) => return form.unknowns().collect(),
        Fun::And | Fun::Ite | Fun::Witness(_) => Vec::new(),
        Fun::Eq if store.sort(node.args[0]) == Sort::Bool => Vec::new(),
        _ => node.args.to_vec(),
    };
    if is_text(node.sort) && !matches!(node.fun, Fun::Concat) {
        parts.push(store.length_term(term));
    }
    let leaves = |part: Term| match store.fun(part) {
        Fun::Sum(form, _) => form.unknowns().collect(),
        _ if store.nullable(part).is_some() || part.atom() == Term::TRUE => Vec::new(),
        _ => vec![part],
    };
    parts.into_iter().flat_map(leaves).collect()
}

/// The simplex during one search, which logs what it tells the SAT core and what that learns.
struct Follower<'a, 'p> {
    arith: &'a mut Arith,
    proof: &'a mut Proof<'p>,
    meanings: &'a [Term],
    log: &'a mut Vec<StepId>,
    level: &'a mut usize,
}

impl Follower<'_, '_> {
    fn note(&mut self, premises: &[Lit], conclusion: Option<Lit>) {
        let lits = premises.iter().map(|&premise| !premise).chain(conclusion);
        self.log.extend(self.proof.step(lits.map(|lit| meaning(self.meanings, lit)), Reason::Arithmetic));
    }
}

impl sat::Theory for Follower<'_, '_> {
    fn assign(&mut self, lit: Lit) {
        self.arith.assign(lit);
    }

    fn push_level(&mut self) {
        *self.level += 1;
        self.arith.push_level();
    }

    fn backtrack(&mut self, level: usize) {
        *self.level = level;
        self.arith.backtrack(level);
    }

    /// The SAT core never asks why a literal holds without any decision, so those are explained at once.
    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        let conflict = self.arith.propagate(implied, budget)?;
        if *self.level == 0 {
            implied.iter().for_each(|&lit| self.explain(lit, &mut Vec::new()));
        }
        Ok(conflict.inspect(|conflict| self.note(conflict, None)))
    }

    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        let known = because.len();
        self.arith.explain(lit, because);
        self.note(&because[known..], Some(lit));
    }

    fn phase(&mut self, var: Var) -> Option<bool> {
        self.arith.phase(var)
    }

    fn learn(&mut self, clause: &[Lit]) {
        self.log
            .extend(self.proof.step(clause.iter().map(|&lit| meaning(self.meanings, lit)), Reason::Learned));
    }
}
