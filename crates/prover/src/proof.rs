//! Steps, each a clause with its reason. Most are never used, so the costly reasons are found afterwards.

use std::rc::Rc;

use base::{Budget, Int, Map, Set, Stop};
use checker::Query;
use checker::axioms::{self, Axiom, Clause};
use checker::store::{Exhausted, Images, Store, Term};
use term::TermId;

base::id!(pub StepId);

#[derive(Clone)]
pub enum Reason {
    Assertion(TermId),
    Axiom(Axiom, Rc<[Term]>),
    Resolution(Vec<StepId>),
    /// A coefficient for each literal.
    Linear(Vec<(Term, Int)>),
    /// The solver's rule, and the formulas of the script with the values that it refuted.
    Trusted(String, Vec<(TermId, bool)>),
    /// It holds by linear arithmetic, and `linear::elaborate` has yet to say why.
    Arithmetic,
    /// The SAT core learned it, and `resolution::replay` has yet to say from what.
    Learned,
}

/// An axiom with its evidence.
type Instance = (Axiom, Rc<[Term]>);

pub struct Step {
    pub clause: Clause,
    pub reason: Reason,
}

pub struct Proof<'a> {
    pub query: &'a Query<'a>,
    pub store: Store,
    pub images: Images<'a>,
    pub steps: Vec<Step>,
    instances: Map<Instance, Rc<[StepId]>>,
    /// The steps that were derived from axioms alone, so that one clause has one step.
    derived: Map<Clause, StepId>,
    /// The store's work that a budget has paid for.
    paid: u64,
}

impl std::ops::Index<StepId> for Proof<'_> {
    type Output = Step;

    fn index(&self, step: StepId) -> &Step {
        &self.steps[step.index()]
    }
}

impl<'a> Proof<'a> {
    pub fn new(query: &'a Query<'a>) -> Self {
        let (store, steps, instances, derived) = Default::default();
        Self { query, store, images: Images::new(query.terms), steps, instances, derived, paid: 0 }
    }

    /// A new step, unless the literals make a tautology.
    pub fn step(&mut self, literals: impl IntoIterator<Item = Term>, reason: Reason) -> Option<StepId> {
        self.steps.push(Step { clause: axioms::clause(literals)?, reason });
        Some(StepId::new(self.steps.len() - 1))
    }

    pub fn assertions(&mut self) -> Vec<StepId> {
        let query = self.query;
        let assertion = |&formula| {
            let image = self.images.of(&mut self.store, formula)?;
            self.step([image], Reason::Assertion(formula))
        };
        query.formulas.iter().filter_map(assertion).collect()
    }

    /// A step for each clause of an instance. There are none if the evidence does not fit.
    pub fn axiom(&mut self, axiom: Axiom, evidence: &[Term]) -> Rc<[StepId]> {
        let key = (axiom, Rc::<[Term]>::from(evidence));
        if let Some(steps) = self.instances.get(&key) {
            return steps.clone();
        }
        let clauses =
            axioms::instance(&mut self.store, &mut self.images, axiom, evidence).unwrap_or_default();
        let steps: Rc<[StepId]> = (self.steps.len()..).take(clauses.len()).map(StepId::new).collect();
        let reason = Reason::Axiom(axiom, key.1.clone());
        self.steps.extend(clauses.into_iter().map(|clause| Step { clause, reason: reason.clone() }));
        self.instances.insert(key, steps.clone());
        steps
    }

    /// Charges the store's work since the last call. Its units take about two ticks.
    pub fn pay(&mut self, budget: &Budget) -> Result<(), Stop> {
        budget.charge(2 * (self.store.work - std::mem::replace(&mut self.paid, self.store.work)) as usize)
    }

    /// Runs work on automata, which gives `None` if it needs more than `work`.
    pub fn within<T>(
        &mut self,
        work: u64,
        run: impl FnOnce(&mut Store) -> Result<T, Exhausted>,
    ) -> Option<T> {
        self.store.limit = self.store.work + work;
        let result = run(&mut self.store).ok();
        self.store.limit = u64::MAX;
        result
    }

    /// The steps that `last` rests on and itself, each after its premises.
    pub fn used(&self, last: StepId) -> Vec<StepId> {
        let (mut pending, mut seen, mut order) = (vec![(last, false)], Set::default(), Vec::new());
        while let Some((step, is_ready)) = pending.pop() {
            if is_ready {
                order.push(step);
            } else if seen.insert(step) {
                pending.push((step, true));
                if let Reason::Resolution(premises) = &self[step].reason {
                    pending.extend(premises.iter().rev().map(|&premise| (premise, false)));
                }
            }
        }
        order
    }

    /// The clause that is left when each step's conclusion is resolved against the later steps, of which the last
    /// has none. A conclusion may be one that the normal forms have made true or false, or that is a premise already.
    pub fn resolve(&mut self, chain: &[(StepId, Term)]) -> Option<StepId> {
        // For each literal that is false: the place in the chain that made it so, or none if it is assumed.
        let mut falsified = Map::<Term, Option<usize>>::default();
        let mut last = None;
        for (place, &(step, conclusion)) in chain.iter().enumerate() {
            let clause = &self[step].clause;
            if clause.iter().any(|&literal| falsified.contains_key(&!literal)) {
                continue;
            }
            let is_conflict = !clause.contains(&conclusion) || falsified.contains_key(&conclusion);
            for &literal in clause.iter().filter(|&&literal| literal != conclusion) {
                falsified.entry(literal).or_insert(None);
            }
            if is_conflict {
                last = Some(place);
                break;
            }
            falsified.insert(!conclusion, Some(place));
        }
        let (mut used, mut literals) = (Set::from_iter([last?]), Vec::new());
        let mut premises = Vec::new();
        for (place, &(step, conclusion)) in chain.iter().enumerate().rev() {
            if used.contains(&place) {
                premises.push(step);
                for &literal in
                    self[step].clause.iter().filter(|&&it| it != conclusion || Some(place) == last)
                {
                    match falsified[&literal] {
                        Some(earlier) => _ = used.insert(earlier),
                        None => literals.push(literal),
                    }
                }
            }
        }
        premises.reverse();
        let clause = axioms::clause(literals)?;
        if let Some(&known) = self.derived.get(&clause).or(premises.first().filter(|_| premises.len() == 1)) {
            return Some(known);
        }
        let step = self.step(clause.iter().copied(), Reason::Resolution(premises))?;
        self.derived.insert(clause, step);
        Some(step)
    }
}
