//! One round: the needed literals and the simplex's values, read as a model, and the lemmas found against it.

use base::{Budget, Int, Lit, Ratio, Stop};
use checker::axioms::Axiom;
use checker::store::{Form, Fun, Store, Term};
use term::{Op, Sort};

use crate::proof::{Proof, StepId};
use crate::search::{Finding, Search, meaning};

pub struct Round<'a, 'p> {
    pub proof: &'a mut Proof<'p>,
    search: &'a Search,
    pub budget: &'a Budget,
    /// The needed formulas, which are true.
    pub facts: Vec<Term>,
    /// The relevant terms that are no formulas, oldest first.
    pub terms: Vec<Term>,
    pub findings: Vec<Finding>,
}

impl<'a, 'p> Round<'a, 'p> {
    pub fn new(proof: &'a mut Proof<'p>, search: &'a Search, budget: &'a Budget) -> Result<Self, Stop> {
        budget.charge(200 + 4 * search.sat.needed().len())?;
        let needed = search.sat.needed().iter().map(|&lit| meaning(&search.meanings, lit));
        let (facts, mut terms): (Vec<_>, Vec<_>) =
            needed.partition(|&term| proof.store.sort(term) == Sort::Bool);
        terms.sort_unstable();
        Ok(Self { proof, search, budget, facts, terms, findings: Vec::new() })
    }

    pub fn store(&self) -> &Store {
        &self.proof.store
    }

    /// The facts or the relevant terms with an operator of this kind.
    pub fn with(&self, is_wanted: impl Fn(&Fun) -> bool) -> Vec<Term> {
        _ = self.budget.charge((self.facts.len() + self.terms.len()) / 8);
        self.facts
            .iter()
            .chain(&self.terms)
            .copied()
            .filter(|&term| is_wanted(self.store().fun(term)))
            .collect()
    }

    /// The relevant terms that replace all matches.
    pub fn replacements(&self) -> Vec<Term> {
        self.with(|fun| matches!(fun, Fun::Input(Op::ReplaceAll | Op::ReplaceReAll)))
    }

    /// The value of a form over integers. A term that the simplex does not know is 0.
    pub fn value(&self, form: &Form) -> Int {
        form.value(|term| {
            self.search.unknowns.get(&term).map_or(Int::ZERO, |&unknown| self.search.arith.value(unknown))
        })
    }

    pub fn integer(&self, term: Term) -> Int {
        self.value(&self.store().form(term))
    }

    pub fn length(&mut self, s: Term) -> Int {
        let length = self.proof.store.length(s);
        self.value(&length)
    }

    fn total(&self, form: &Form) -> Ratio {
        if self.store().is_integral(form) {
            return self.value(form).into();
        }
        let known = form
            .summands
            .iter()
            .filter_map(|(term, factor)| Some((*self.search.unknowns.get(term)?, factor)));
        known.fold(form.constant.clone().into(), |sum, (unknown, factor)| {
            &sum + &(&self.search.arith.ratio(unknown) * &factor.clone().into())
        })
    }

    pub fn number(&self, term: Term) -> Ratio {
        let (form, denominator) = self.store().fraction(term);
        if denominator == 1 {
            self.total(&form)
        } else {
            &self.total(&form) * &Ratio::new(Int::ONE, denominator)
        }
    }

    /// Whether a formula is needed, or the values show that it is true.
    pub fn holds(&self, formula: Term) -> bool {
        let by_value = |part: Term| match self.store().fun(part) {
            Fun::AtMostZero(form) => Some(self.total(form).numerator().is_positive() == part.is_negated()),
            _ => None,
        };
        let is_needed =
            |part: Term| self.search.known_literal(part).is_some_and(|lit| self.search.sat.is_needed(lit));
        let is_true = |part: Term| by_value(part).unwrap_or_else(|| is_needed(part));
        let parts = self.store().args(formula).iter().copied();
        match (self.store().fun(formula), formula.is_negated()) {
            (Fun::And, false) => is_needed(formula) || parts.into_iter().all(is_true),
            (Fun::And, true) => is_needed(formula) || parts.into_iter().any(|part| is_true(!part)),
            _ => is_true(formula),
        }
    }

    pub fn has_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    fn needed(&self, terms: impl Iterator<Item = Term>) -> Vec<Lit> {
        let lits = terms.filter_map(|term| self.search.known_literal(term));
        let mut lits = Vec::from_iter(lits.filter(|&lit| self.search.sat.is_needed(lit)));
        lits.sort_unstable();
        lits.dedup();
        lits
    }

    fn find(&mut self, finding: Finding) {
        _ = self.budget.charge(20);
        if !self.search.taken.contains(&finding)
            && self.findings.iter().rev().take(64).all(|known| *known != finding)
        {
            self.findings.push(finding);
        }
    }

    /// Adds a lemma, which matters while its premises beyond arithmetic are needed and the anchors are relevant.
    pub fn add(&mut self, step: StepId, anchors: &[Term]) {
        let is_arithmetic =
            |&premise: &Term| matches!(self.store().fun(premise), Fun::AtMostZero(_) | Fun::And);
        let premises =
            self.proof[step].clause.iter().map(|&literal| !literal).filter(|it| !is_arithmetic(it));
        self.find(Finding::Lemma(step, self.needed(premises.chain(anchors.iter().copied()))));
    }

    /// Adds the clauses of an instance.
    pub fn instantiate(&mut self, axiom: Axiom, evidence: &[Term], anchors: &[Term]) {
        self.proof.axiom(axiom, evidence).iter().for_each(|&step| self.add(step, anchors));
    }

    /// Adds the clauses of an instance, if one of them does not hold.
    pub fn enforce(&mut self, axiom: Axiom, evidence: &[Term], anchors: &[Term]) {
        let steps = self.proof.axiom(axiom, evidence);
        if !steps.iter().all(|&step| self.proof[step].clause.iter().any(|&literal| self.holds(literal))) {
            steps.iter().for_each(|&step| self.add(step, anchors));
        }
    }

    /// Has the search decide a formula while the anchors are relevant.
    pub fn split(&mut self, formula: Term, anchors: &[Term]) {
        if formula.atom() != Term::TRUE {
            self.find(Finding::Split(formula, self.needed(anchors.iter().copied())));
        }
    }
}
