//! The solver that programs drive with terms.
//!
//! Invariant: the importer's marks and the context's scopes are opened and closed together.

use std::fmt;

use base::Set;
use term::{TermId, Terms, display_name};

use super::store::{Importer, Mark};
use super::{Bool, Error, Limits, Model, Reason, Term};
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
    context: Context,
    importer: Importer,
    /// In step with the context's.
    assertions: Vec<Term>,
    /// Those of the last query.
    assumptions: Vec<(Term, TermId)>,
    scopes: Vec<Mark>,
    limits: Limits,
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

    /// Adds a formula to the current scope.
    ///
    /// # Errors
    ///
    /// If a step in building the formula was a misuse, such as adding bit-vectors of different widths.
    pub fn assert(&mut self, formula: impl Into<Bool>) -> Result<(), Error> {
        self.add(&formula.into(), None)
    }

    /// The same as [`assert`](Self::assert), but the formula may appear in a [`core`](Self::core).
    pub fn assert_tracked(&mut self, formula: impl Into<Bool>) -> Result<(), Error> {
        self.add(&formula.into(), Some(Box::default()))
    }

    fn add(&mut self, formula: &Bool, tracked_as: Option<Box<str>>) -> Result<(), Error> {
        let term = formula.term()?;
        let id = self.importer.import(&mut self.context.terms, &term);
        self.context.assert(id, tracked_as);
        self.assertions.push(term);
        Ok(())
    }

    /// Opens a scope. It is an error to have more than 2^20 open.
    pub fn push(&mut self) -> Result<(), Error> {
        self.context.push(1).map_err(Error::state)?;
        self.scopes.push(self.importer.mark());
        Ok(())
    }

    /// Drops the newest scope with its assertions. It is an error if none is open.
    pub fn pop(&mut self) -> Result<(), Error> {
        self.context.pop(1).map_err(Error::state)?;
        self.scopes.pop().into_iter().for_each(|mark| self.importer.truncate(mark));
        self.assertions.truncate(self.context.assertions().len());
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
        let terms = assumptions.into_iter().map(|formula| formula.into().term());
        Ok(self.decide(terms.collect::<Result<_, _>>()?))
    }

    fn decide(&mut self, assumptions: Vec<Term>) -> Verdict {
        let mark = self.importer.mark();
        let ids = Vec::from_iter(
            assumptions.iter().map(|term| self.importer.import(&mut self.context.terms, term)),
        );
        self.importer.release(mark);
        self.assumptions = assumptions.into_iter().zip(ids.iter().copied()).collect();
        Verdict::of(self.context.check(&ids))
    }

    /// The model of the last query. It is an error unless that was `Sat` and the assertions are unchanged.
    pub fn model(&self) -> Result<Model, Error> {
        Ok(Model::new(self.context.model().map_err(Error::state)?, &self.importer, &self.limits))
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
        let asserted = self.assertions.iter().zip(self.context.assertions());
        let tracked = asserted.filter(|(_, inner)| inner.tracked_as.is_some());
        let assumed = self.assumptions.iter().map(|(term, id)| (term, *id));
        let candidates = tracked.map(|(term, inner)| (term, inner.formula)).chain(assumed);
        candidates.filter(|(_, id)| core.remove(id)).map(|(term, _)| term.clone().try_into()).collect()
    }

    /// Counters over all queries so far. Their names may change between versions.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        self.context.statistics()
    }
}

/// The declarations and assertions as an SMT-LIB script without a query. An unknown whose name is taken or
/// cannot be written is renamed.
impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        let mut taken: Set<String> = smtlib::build::names().map(String::from).collect();
        for function in &self.importer.functions {
            let mut name = function.0.name.replace(|c: char| c == '|' || c == '\\' || c.is_control(), "!");
            // The printer names shared terms with a leading dot.
            if name.starts_with('.') {
                name.insert(0, '!');
            }
            while !taken.insert(name.clone()) {
                name.push('!');
            }
            importer.symbol(&mut terms, &name, function);
            let params = Vec::from_iter(function.0.params.iter().map(ToString::to_string)).join(" ");
            writeln!(f, "(declare-fun {} ({params}) {})", display_name(&name), function.0.sort)?;
        }
        self.assertions.iter().try_for_each(|term| {
            let formula = importer.import(&mut terms, term);
            writeln!(f, "(assert {})", terms.display(formula))
        })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("assertions", &self.assertions).finish_non_exhaustive()
    }
}
