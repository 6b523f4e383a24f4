//! Models, and series of them.

use std::sync::Mutex;

use pyo3::prelude::*;
use ropewalk::{ErrorKind, Reason};

use crate::convert::exception;
use crate::function::Function;
use crate::limits::Limits;
use crate::term::Term;
use crate::threads::{exclusive, heeding_signals, interruptible};

/// An evaluation that ends within this effort, about a millisecond, keeps the GIL.
const BRIEF_EFFORT: u64 = 30_000;

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Model {
    pub model: ropewalk::Model,
    pub limits: ropewalk::Limits,
}

#[pymethods]
impl Model {
    /// One of no assertions.
    #[new]
    fn new() -> Self {
        Self { model: ropewalk::Model::default(), limits: heeding_signals() }
    }

    fn unknowns(&self) -> Vec<Term> {
        self.model.unknowns().map(Term).collect()
    }

    fn functions(&self) -> Vec<Function> {
        self.model
            .functions()
            .filter(|function| !function.params().is_empty())
            .cloned()
            .map(Function)
            .collect()
    }

    fn elements(&self) -> PyResult<Vec<Term>> {
        self.model.elements().into_iter().map(Term::literal).collect()
    }

    /// Rows of arguments and their result, and the result elsewhere.
    fn interpretation(&self, function: &Function) -> PyResult<(Vec<Vec<Term>>, Term)> {
        let table = self.model.interpretation(&function.0).map_err(exception)?;
        let rows = table
            .entries
            .into_iter()
            .map(|(args, result)| args.into_iter().chain([result]).map(Term::literal).collect());
        Ok((rows.collect::<PyResult<_>>()?, Term(table.otherwise)))
    }

    fn eval(&self, py: Python<'_>, term: &Term) -> PyResult<Term> {
        let mut model = self.model.clone();
        model.set_limits(ropewalk::Limits::new().effort(BRIEF_EFFORT));
        let mut value = model.eval(&term.0);
        // A quantifier may give another reason when it runs out of effort.
        if value.as_ref().is_err_and(|error| {
            matches!(error.kind(), ErrorKind::Stopped(Reason::Effort | Reason::Incomplete(_)))
        }) {
            model.set_limits(self.limits.clone());
            value = interruptible(py, || model.eval(&term.0))?;
        }
        Term::literal(value.map_err(exception)?)
    }
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Models {
    pub models: Mutex<ropewalk::Models>,
    /// That of the solver which they are of.
    pub interrupt: ropewalk::Interrupt,
}

#[pymethods]
impl Models {
    fn next(&self, py: Python<'_>, limits: &Limits) -> PyResult<Option<Model>> {
        let models = &mut *exclusive(&self.models)?;
        self.interrupt.clear();
        models.set_limits(limits.0.clone().interrupt(&self.interrupt));
        let next = interruptible(py, || models.next())?.transpose().map_err(exception)?;
        Ok(next.map(|model| Model { model, limits: limits.0.clone() }))
    }
}
