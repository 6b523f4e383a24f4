//! Conflict-driven clause learning that decides only what justifies the formula. Internal to Ropewalk,
//! with no stable API.
//!
//! A literal is *needed* if it is an assumption or was picked to meet an obligation. The search stops as
//! soon as every obligation is met, and keeps its trail, so that the caller can add lemmas and resume.

mod agenda;
mod analysis;
mod clauses;
mod order;
mod schedule;
mod search;
mod trail;

use base::{Budget, Lit, Stop, Var};

pub use search::Sat;

/// What the search asks of the theories.
pub trait Theory {
    /// Reports each assigned literal of a theory variable in trail order, also those the theory implied.
    fn assign(&mut self, lit: Lit);

    fn push_level(&mut self);

    /// Keeps this many decision levels.
    fn backtrack(&mut self, level: usize);

    /// Called at each Boolean fixpoint. Returns true literals that contradict each other, of any levels.
    /// Otherwise it may add to `implied`, where a literal that is already false is a conflict.
    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop>;

    /// Adds true literals that imply `lit` and were assigned before it was implied.
    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>);

    /// The value of `var` in the theory's candidate model.
    fn phase(&mut self, var: Var) -> Option<bool>;

    /// Reports each learned clause, after the conflict and the explanations that it follows from.
    fn learn(&mut self, _clause: &[Lit]) {}

    /// Whether the caller has variables to add before the next decision.
    fn wants_pause(&self) -> bool {
        false
    }
}

/// No theory.
impl Theory for () {
    fn assign(&mut self, _: Lit) {}

    fn push_level(&mut self) {}

    fn backtrack(&mut self, _: usize) {}

    fn propagate(&mut self, _: &mut Vec<Lit>, _: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        Ok(None)
    }

    fn explain(&mut self, _: Lit, _: &mut Vec<Lit>) {}

    fn phase(&mut self, _: Var) -> Option<bool> {
        None
    }
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing more propagates and every obligation is met. Variables may be left unassigned.
    Justified,
    /// These assumptions cannot hold together. With none, the clauses themselves cannot.
    Unsat(Vec<Lit>),
    /// The theory asked for a pause. The next `solve` goes on from here.
    Paused,
}
