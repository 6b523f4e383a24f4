//! Solvers and models.

use std::sync::Mutex;

use pyo3::prelude::*;
use ropewalk::{Bool, ErrorKind, Reason, Value};

use crate::convert::{exception, python_verdict};
use crate::limits::Limits;
use crate::term::{Term, inner};
use crate::threads::{exclusive, interruptible};

/// An evaluation that ends within this effort, about a millisecond, is not worth a thread.
const BRIEF_EFFORT: u64 = 30_000;

fn formulas(terms: &[PyRef<'_, Term>]) -> PyResult<Vec<Bool>> {
    inner(terms).into_iter().map(|term| Bool::try_from(term).map_err(exception)).collect()
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Solver {
    solver: Mutex<ropewalk::Solver>,
    interrupt: ropewalk::Interrupt,
}

impl Solver {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        work: impl FnOnce(&mut ropewalk::Solver) -> Result<T, ropewalk::Error> + Send,
    ) -> PyResult<T> {
        let solver = &mut *exclusive(&self.solver)?;
        self.interrupt.clear();
        solver.set_limits(limits.0.clone().interrupt(&self.interrupt));
        interruptible(py, &self.interrupt, || work(solver))?.map_err(exception)
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new() -> Self {
        Self { solver: Mutex::default(), interrupt: ropewalk::Interrupt::new() }
    }

    fn add(&self, terms: Vec<PyRef<'_, Term>>, tracked: bool) -> PyResult<()> {
        let mut solver = exclusive(&self.solver)?;
        let add = |formula| if tracked { solver.assert_tracked(formula) } else { solver.assert(formula) };
        formulas(&terms)?.into_iter().try_for_each(add).map_err(exception)
    }

    fn push(&self) -> PyResult<()> {
        exclusive(&self.solver)?.push().map_err(exception)
    }

    fn pop(&self) -> PyResult<()> {
        exclusive(&self.solver)?.pop().map_err(exception)
    }

    fn check(
        &self,
        py: Python<'_>,
        assumptions: Vec<PyRef<'_, Term>>,
        limits: &Limits,
        shortest_model: bool,
    ) -> PyResult<(&'static str, String)> {
        let assumptions = formulas(&assumptions)?;
        let verdict = self.run(py, limits, |solver| {
            solver.set_shortest_model(shortest_model);
            solver.check_assuming(assumptions)
        })?;
        Ok(python_verdict(verdict))
    }

    fn core(&self, py: Python<'_>, limits: &Limits) -> PyResult<Vec<Term>> {
        self.run(py, limits, |solver| solver.core()?.iter().map(|member| member.term().map(Term)).collect())
    }

    fn model(&self, limits: &Limits) -> PyResult<Model> {
        Ok(Model { model: exclusive(&self.solver)?.model().map_err(exception)?, limits: limits.0.clone() })
    }

    fn statistics(&self) -> PyResult<Vec<(String, u64)>> {
        Ok(exclusive(&self.solver)?.statistics())
    }

    fn script(&self) -> PyResult<String> {
        Ok(exclusive(&self.solver)?.to_string())
    }

    fn interrupt(&self) {
        self.interrupt.raise();
    }
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Model {
    model: ropewalk::Model,
    limits: ropewalk::Limits,
}

#[pymethods]
impl Model {
    fn unknowns(&self) -> Vec<Term> {
        self.model.unknowns().map(Term).collect()
    }

    /// The items of a sequence, or else one literal.
    fn eval(&self, py: Python<'_>, term: &Term) -> PyResult<Vec<Term>> {
        let mut model = self.model.clone();
        model.set_limits(ropewalk::Limits::new().effort(BRIEF_EFFORT));
        let mut value = model.eval(&term.0);
        if value.as_ref().is_err_and(|error| *error.kind() == ErrorKind::Stopped(Reason::Effort)) {
            let interrupt = ropewalk::Interrupt::new();
            model.set_limits(self.limits.clone().interrupt(&interrupt));
            value = interruptible(py, &interrupt, || model.eval(&term.0))?;
        }
        match value.map_err(exception)? {
            Value::Seq(items) => items.into_iter().map(|item| Term::literal(Value::Str(item))).collect(),
            value => Ok(vec![Term::literal(value)?]),
        }
    }
}
