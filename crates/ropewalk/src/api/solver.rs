//! The solver that programs drive with terms.
//!
//! Invariants: the importer's marks and the context's scopes are opened and closed together. A recursive
//! function is defined in the scope that first mentions it.

use std::fmt;

use smtlib::build;
use term::TermId;

use super::elements;
use super::import::{Importer, Mark};
use super::{Bool, Error, Function, Limits, Model, Objective, Reason, Term};
use crate::context::{Answer, Context};

/// The answer to a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// There is a model, under which every assertion has been evaluated to true.
    Sat,
    /// There is no model.
    Unsat,
    /// The query was not decided. The solver stays usable.
    Unknown(Reason),
}

impl Verdict {
    pub(crate) fn of(answer: &Answer) -> Self {
        match answer {
            Answer::Sat(_) => Self::Sat,
            Answer::Unsat(_) => Self::Unsat,
            Answer::Unknown(reason) => Self::Unknown(Reason::of(reason)),
        }
    }
}

/// A stack of assertions. It can move between threads, and solvers share nothing but immutable terms.
///
/// ```
/// use ropewalk::{Int, Solver, Verdict};
///
/// let (n, mut solver) = (Int::var("n"), Solver::new());
/// solver.assert(n.gt(0))?;
/// solver.push()?;
/// solver.assert(n.lt(1))?;
/// assert_eq!(solver.check(), Verdict::Unsat);
/// solver.pop()?;
/// assert_eq!(solver.check(), Verdict::Sat);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    pub(super) context: Context,
    pub(super) importer: Importer,
    pub(super) assertions: Vec<Assertion>,
    pub(super) objectives: Vec<Objective>,
    /// Those of the last query.
    pub(super) assumptions: Vec<(Term, TermId)>,
    /// The recursive functions that had no definition when they were met.
    undefined: Vec<Function>,
    scopes: Vec<Scope>,
    pub(super) limits: Limits,
}

pub(super) struct Assertion {
    pub term: Term,
    id: TermId,
    is_tracked: bool,
}

struct Scope {
    mark: Mark,
    assertions: usize,
    objectives: usize,
    undefined: usize,
}

impl Solver {
    /// A solver with no assertions and no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the limits of each later query.
    pub fn set_limits(&mut self, limits: Limits) {
        limits.apply_to(&mut self.context.settings);
        self.limits = limits;
    }

    /// Whether to find a model whose strings have the least total length, which takes longer. Off at first.
    pub fn set_shortest_model(&mut self, shortest: bool) {
        self.context.settings.solver.shortest_model = shortest;
    }

    /// Picks among the models: in their lengths, their characters and their branches. The same seed always gives
    /// the same model. With 0, as at first, models are short and plain.
    pub fn set_seed(&mut self, seed: u64) {
        self.context.settings.seed = seed;
    }

    /// Adds a formula to the current scope.
    ///
    /// # Errors
    ///
    /// If a step in building the formula was a misuse, such as adding bit-vectors of different widths.
    pub fn assert(&mut self, formula: impl Into<Bool>) -> Result<(), Error> {
        self.add(formula.into().closed()?, false);
        Ok(())
    }

    /// The same as [`assert`](Self::assert), but the formula may appear in a [`core`](Self::core).
    pub fn assert_tracked(&mut self, formula: impl Into<Bool>) -> Result<(), Error> {
        self.add(formula.into().closed()?, true);
        Ok(())
    }

    fn add(&mut self, term: Term, is_tracked: bool) {
        let id = self.import(&term);
        self.context.assert(id, is_tracked.then(Box::default));
        self.assertions.push(Assertion { term, id, is_tracked });
    }

    /// Copies a closed term into the store, and asserts the definitions that it is the first to need.
    pub(super) fn import(&mut self, term: &Term) -> TermId {
        let mut next = self.importer.functions.len();
        let id = self.importer.import(&mut self.context.terms, term);
        while let Some(function) = self.importer.functions.get(next).cloned() {
            next += 1;
            if let Some(body) = function.definition() {
                let (terms, symbol) = (&mut self.context.terms, self.importer.symbols[&function]);
                let [head, body] = self.importer.definition(terms, symbol, body);
                let formula = build::recursive(terms, head, body).expect("it was checked when it was given");
                self.context.assert(formula, None);
            } else if function.is_recursive() {
                self.undefined.push(function);
            }
        }
        id
    }

    /// Whether a function got its definition after it was met. A copy of the solver has that in its place.
    pub(super) fn has_late_definition(&self) -> bool {
        self.undefined.iter().any(|function| function.definition().is_some())
    }

    /// Opens a scope. It is an error to have more than 2^20 open.
    pub fn push(&mut self) -> Result<(), Error> {
        self.context.push(1).map_err(Error::state)?;
        let (assertions, undefined) = (self.assertions.len(), self.undefined.len());
        self.scopes.push(Scope {
            mark: self.importer.mark(),
            assertions,
            objectives: self.objectives.len(),
            undefined,
        });
        Ok(())
    }

    /// Drops the newest scope with its assertions. It is an error if none is open.
    pub fn pop(&mut self) -> Result<(), Error> {
        self.context.pop(1).map_err(Error::state)?;
        if let Some(scope) = self.scopes.pop() {
            self.importer.truncate(scope.mark);
            self.assertions.truncate(scope.assertions);
            self.objectives.truncate(scope.objectives);
            self.undefined.truncate(scope.undefined);
        }
        Ok(())
    }

    /// Decides whether the assertions can all hold.
    pub fn check(&mut self) -> Verdict {
        self.decide(Vec::new())
    }

    /// Decides the assertions together with formulas that hold for this query alone.
    pub fn check_assuming(
        &mut self,
        assumptions: impl IntoIterator<Item: Into<Bool>>,
    ) -> Result<Verdict, Error> {
        let terms = assumptions.into_iter().map(|formula| formula.into().closed());
        Ok(self.decide(terms.collect::<Result<_, _>>()?))
    }

    fn decide(&mut self, assumptions: Vec<Term>) -> Verdict {
        if self.has_late_definition() {
            *self = self.clone();
        }
        self.decide_as_imported(assumptions)
    }

    /// A definition that came after its function was met does not count.
    pub(super) fn decide_as_imported(&mut self, assumptions: Vec<Term>) -> Verdict {
        let mark = self.importer.mark();
        let mut ids = Vec::from_iter(assumptions.iter().map(|term| self.import(term)));
        self.importer.release(mark);
        self.assumptions = assumptions.into_iter().zip(ids.iter().copied()).collect();
        let literals = self.importer.elements.iter().map(|element| element.1);
        ids.extend(elements::distinctions(&mut self.context.terms, literals));
        Verdict::of(self.context.check(&ids))
    }

    /// The model of the last query. It is an error unless that was `Sat` and the assertions are unchanged.
    pub fn model(&self) -> Result<Model, Error> {
        Model::new(
            self.context.model().map_err(Error::state)?,
            &self.context.terms,
            &self.importer,
            &self.limits,
        )
    }

    /// Tracked assertions and assumptions that contradict the other assertions, in the order given.
    ///
    /// The core is made small with bounded work, and is minimal for easy queries. It is an error unless the
    /// last query was `Unsat` and the assertions are unchanged.
    ///
    /// ```
    /// use ropewalk::{Solver, Str, Verdict};
    ///
    /// let (x, mut solver) = (Str::var("x"), Solver::new());
    /// let (long, ends, short) = (x.starts_with("abc"), x.ends_with("c"), x.len().lt(3));
    /// assert_eq!(solver.check_assuming([&long, &ends, &short])?, Verdict::Unsat);
    /// assert_eq!(solver.core()?, [long, short]);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn core(&mut self) -> Result<Vec<Bool>, Error> {
        let mut core = self.context.core().map_err(Error::state)?;
        let tracked = self.assertions.iter().filter(|assertion| assertion.is_tracked);
        let assumed = self.assumptions.iter().map(|(term, id)| (term, *id));
        let candidates = tracked.map(|assertion| (&assertion.term, assertion.id)).chain(assumed);
        candidates.filter(|(_, id)| core.remove(id)).map(|(term, _)| term.clone().try_into()).collect()
    }

    /// Counters over all queries so far. Their names may change between versions.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        self.context.statistics()
    }
}

/// A solver with the same scopes, assertions, objectives and settings, which has not been asked yet.
impl Clone for Solver {
    fn clone(&self) -> Self {
        let mut copy = Self { limits: self.limits.clone(), ..Self::default() };
        copy.context.settings = self.context.settings.clone();
        for scope in self.scopes.iter().map(Some).chain([None]) {
            let all = (self.assertions.len(), self.objectives.len());
            let (assertions, objectives) = scope.map_or(all, |scope| (scope.assertions, scope.objectives));
            for assertion in &self.assertions[copy.assertions.len()..assertions] {
                copy.add(assertion.term.clone(), assertion.is_tracked);
            }
            for objective in &self.objectives[copy.objectives.len()..objectives] {
                copy.add_objective(objective.clone()).expect("the original took it");
            }
            scope.inspect(|_| copy.push().expect("the original has as many scopes"));
        }
        copy
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let assertions = Vec::from_iter(self.assertions.iter().map(|assertion| &assertion.term));
        f.debug_struct("Solver").field("assertions", &assertions).finish_non_exhaustive()
    }
}
