//! The best model under objectives, found by queries that assume ever better bounds.
//!
//! Invariant: an optimum is only reported once a model reaches it and the next better value is refuted.

mod unbounded;
mod vary;

use base::{Budget, Int};
use infer::Reason;
use term::{Model, Op, Sort, TermId, Terms, Value};

use crate::{Solver, Verdict, evaluator};

/// The search for a better value gives up at a step of this many bits.
const LONGEST_STEP: usize = 1 << 20;

/// Which model is wanted.
#[derive(Clone, Default)]
pub struct Goals {
    /// Integer terms to make least, the most important first.
    pub costs: Vec<TermId>,
    /// Each cost is minimised on its own, and the model is one for the last.
    pub are_independent: bool,
    /// Picks one among the models that are equally good. With 0 it is a plain one.
    pub seed: u64,
}

impl Solver {
    /// Like `check`, for the model that `goals` asks for. After `sat`, `optima` has the least value of each cost, which is
    /// `None` if there is no least.
    pub fn solve(
        &mut self,
        terms: &mut Terms,
        assumptions: &[TermId],
        goals: &Goals,
        optima: &mut Vec<Option<Int>>,
        budget: &Budget,
    ) -> Verdict {
        let best = match self.check(terms, assumptions, budget) {
            Verdict::Sat(model) => model,
            other => return other,
        };
        let descent = Descent { solver: self, terms, assumed: assumptions.to_vec(), best, budget };
        descent.run(goals, optima).map_or_else(Verdict::Unknown, Verdict::Sat)
    }
}

struct Descent<'a> {
    solver: &'a mut Solver,
    terms: &'a mut Terms,
    /// The caller's assumptions, and then the optima so far.
    assumed: Vec<TermId>,
    best: Model,
    budget: &'a Budget,
}

impl Descent<'_> {
    fn run(mut self, goals: &Goals, optima: &mut Vec<Option<Int>>) -> Result<Model, Reason> {
        let given = self.assumed.len();
        let mut found = Vec::new();
        for &cost in &goals.costs {
            if goals.are_independent {
                self.assumed.truncate(given);
            }
            found.push(self.minimize(cost)?);
        }
        if self.solver.options.shortest_model {
            let total = self.total_length()?;
            self.minimize(total)?;
        }
        let varied = if goals.seed == 0 { None } else { self.vary(goals.seed)? };
        *optima = found;
        Ok(varied.unwrap_or(self.best))
    }

    fn subterms(&self) -> Result<Vec<TermId>, Reason> {
        Ok(self
            .terms
            .subterms(self.solver.scopes.iter().flatten().chain(&self.assumed).copied(), self.budget)?)
    }

    /// The sum of the lengths of the constants that are strings or sequences.
    fn total_length(&mut self) -> Result<TermId, Reason> {
        let mut lengths = vec![TermId::ZERO];
        for term in self.subterms()? {
            match (self.terms.op(term), self.terms.args(term), self.terms.sort(term)) {
                (Op::Symbol(_), [], Sort::String) => lengths.push(self.terms.app(Op::Len, &[term])),
                (Op::Symbol(_), [], Sort::Seq(_)) => lengths.push(self.terms.app(Op::SeqLen, &[term])),
                _ => {}
            }
        }
        Ok(self.terms.app(Op::Add, &lengths))
    }

    fn value(&self, cost: TermId) -> Result<Int, Reason> {
        match evaluator(self.terms, &self.best, self.budget).value(cost)? {
            Value::Int(value) => Ok(value),
            _ => Err(Reason::NoValue("an objective is not an integer".into())),
        }
    }

    fn at_most(&mut self, cost: TermId, bound: Int) -> TermId {
        let bound = self.terms.int(bound);
        self.terms.app(Op::Le, &[cost, bound])
    }

    /// Whether `formulas` can hold too. If so, their model is the best.
    fn admits(&mut self, formulas: &[TermId]) -> Result<bool, Reason> {
        match self.solver.check(self.terms, &[&self.assumed, formulas].concat(), self.budget) {
            Verdict::Sat(model) => {
                self.best = model;
                Ok(true)
            }
            Verdict::Unsat(_) => Ok(false),
            Verdict::Unknown(reason) => Err(reason),
        }
    }

    /// Squares the step until it goes too far, and then bisects. The optimum is assumed from then on. A cost
    /// without one leaves the model as it was, which is easier to read than any that showed it.
    fn minimize(&mut self, cost: TermId) -> Result<Option<Int>, Reason> {
        let (first, mut reached, mut step) = (self.best.clone(), self.value(cost)?, Int::ONE);
        let mut refuted = loop {
            let bound = self.at_most(cost, &reached - &step);
            if !self.admits(&[bound])? {
                break &reached - step;
            }
            reached = self.value(cost)?;
            if self.is_unbounded(cost, &reached)? {
                self.best = first;
                return Ok(None);
            } else if step.bit_len() > LONGEST_STEP / 2 {
                return Err(Reason::Incomplete("an objective may be unbounded"));
            }
            step = &step * &step + 1;
        };
        while &refuted + 1 < reached {
            let middle = &(&refuted + &reached) >> 1;
            let bound = self.at_most(cost, middle.clone());
            if self.admits(&[bound])? { reached = self.value(cost)? } else { refuted = middle }
        }
        let optimal = self.at_most(cost, reached.clone());
        self.assumed.push(optimal);
        Ok(Some(reached))
    }
}
