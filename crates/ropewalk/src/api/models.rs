//! Many models of one set of assertions.

use term::TermId;

use super::{Error, ErrorKind, Limits, Model, Solver, Sort, Term, Verdict};

/// The iterator of [`Solver::models`]. It has a solver of its own.
#[derive(Debug)]
pub struct Models {
    solver: Solver,
    terms: Vec<TermId>,
    /// Whether the solver's last model has been handed out, and is yet to be blocked.
    is_stale: bool,
    is_over: bool,
}

impl Solver {
    /// Models of the present assertions, any two of which differ in one of `terms`, or without terms in an unknown.
    /// They vary in lengths, characters and branches, and a [seed](Self::set_seed) picks another series.
    ///
    /// The iterator ends when no model is left. Where a query is not decided, it gives an error and then ends.
    ///
    /// ```
    /// use ropewalk::{Regex, Solver, Str};
    ///
    /// let (x, mut solver) = (Str::var("x"), Solver::new());
    /// solver.assert(x.matches(Regex::range('a', 'c').plus()) & x.len().le(2))?;
    /// assert_eq!(solver.models(&[])?.collect::<Result<Vec<_>, _>>()?.len(), 3 + 9);
    /// assert_eq!(solver.models(&[x.len().term()?])?.count(), 2);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn models(&self, terms: &[Term]) -> Result<Models, Error> {
        if terms.iter().any(|term| term.sort() == Sort::Regex) {
            return Err(Error::term("a regular expression has no value"));
        }
        terms.iter().try_for_each(Term::check_closed)?;
        let (mut solver, mut terms) = (self.clone(), terms.to_vec());
        if terms.is_empty() {
            let constants = solver.importer.functions.iter().filter(|function| function.params().is_empty());
            terms.extend(constants.map(|constant| Term::of_symbol(constant, Vec::new())));
        }
        let terms = terms.iter().map(|term| solver.import(term)).collect();
        Ok(Models { solver, terms, is_stale: false, is_over: false })
    }
}

impl Models {
    /// Replaces the limits of the query for each later model, which at first are the solver's.
    pub fn set_limits(&mut self, limits: Limits) {
        self.solver.set_limits(limits);
    }

    fn find(&mut self) -> Result<Option<Model>, Error> {
        if std::mem::replace(&mut self.is_stale, true) {
            self.solver.context.block_values(&self.terms).map_err(Error::state)?;
        }
        match self.solver.decide_as_imported(Vec::new()) {
            Verdict::Sat => self.solver.model().map(Some),
            Verdict::Unsat => Ok(None),
            Verdict::Unknown(reason) => {
                let message = format!("there may be more models: {reason}");
                Err(Error::new(ErrorKind::Stopped(reason), message))
            }
        }
    }
}

impl Iterator for Models {
    type Item = Result<Model, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.is_over { None } else { self.find().transpose() };
        self.is_over = !matches!(next, Some(Ok(_)));
        next
    }
}
