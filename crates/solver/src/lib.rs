//! Rewriting, preprocessing, the search and the theories. Internal to Ropewalk, with no stable API.

mod options;

use base::Budget;
use term::{Mark, Model, TermId, Terms};

pub use options::{Options, SWITCHES, Switch};

/// The answer to one query.
#[derive(Debug)]
pub enum Verdict {
    /// The evaluator has found every assertion and assumption true under this model.
    Sat(Model),
    /// These assumptions contradict the assertions.
    Unsat(Vec<TermId>),
    Unknown(String),
}

/// A stack of assertions over the caller's term store, which must be the same in every call.
#[derive(Default)]
pub struct Solver {
    pub options: Options,
}

impl Solver {
    pub fn push(&mut self) {}

    /// Drops the newest scope.
    pub fn pop(&mut self) {}

    /// Must be called when the caller truncates its store to `mark`, after popping what used those terms.
    pub fn forget(&mut self, _mark: Mark) {}

    pub fn assert(&mut self, _formula: TermId) {}

    /// Decides the assertions together with the `assumptions`, which may be any formulas.
    pub fn check(&mut self, _terms: &Terms, _assumptions: &[TermId], _budget: &Budget) -> Verdict {
        Verdict::Unknown("no engine".into())
    }

    /// Every counter that is not zero, by name.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        Vec::new()
    }
}
