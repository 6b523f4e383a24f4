//! Solvers.

use std::sync::Mutex;

use pyo3::prelude::*;
use ropewalk::{Bool, Objective, Optimum, Parser, Rational, Value};

use crate::convert::{Name, RopewalkError, TermError, exception, python_verdict};
use crate::limits::Limits;
use crate::model::{Model, Models};
use crate::term::{Term, inner};
use crate::threads::{exclusive, interruptible};

/// Whether to find a shortest model, the seed, and whether each objective is optimised on its own.
type Settings = (bool, u64, bool);

fn formulas(terms: &[PyRef<'_, Term>]) -> PyResult<Vec<Bool>> {
    inner(terms).into_iter().map(|term| Bool::try_from(term).map_err(exception)).collect()
}

#[derive(Default)]
struct State {
    solver: ropewalk::Solver,
    /// The last model, if only scopes have been opened and closed since.
    kept: Option<ropewalk::Model>,
}

impl State {
    /// For any use but opening and closing scopes.
    fn changed(&mut self) -> &mut ropewalk::Solver {
        self.kept = None;
        &mut self.solver
    }

    fn configured(&mut self, (shortest_model, seed, independent): Settings) -> &mut ropewalk::Solver {
        self.solver.set_shortest_model(shortest_model);
        self.solver.set_seed(seed);
        self.solver.set_independent_objectives(independent);
        &mut self.solver
    }

    fn model(&self) -> Result<ropewalk::Model, ropewalk::Error> {
        self.kept.clone().map_or_else(|| self.solver.model(), Ok)
    }
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Solver {
    state: Mutex<State>,
    interrupt: ropewalk::Interrupt,
}

impl Solver {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        work: impl FnOnce(&mut State) -> Result<T, ropewalk::Error> + Send,
    ) -> PyResult<T> {
        let state = &mut *exclusive(&self.state)?;
        self.interrupt.clear();
        state.solver.set_limits(limits.0.clone().interrupt(&self.interrupt));
        interruptible(py, || work(state))?.map_err(exception)
    }

    fn change_scope(&self, change: fn(&mut ropewalk::Solver) -> Result<(), ropewalk::Error>) -> PyResult<()> {
        let mut state = exclusive(&self.state)?;
        state.kept = state.model().ok();
        change(&mut state.solver).map_err(exception)
    }

    fn add_objective(&self, objective: Objective) -> PyResult<usize> {
        exclusive(&self.state)?.changed().add_objective(objective).map_err(exception)
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new() -> Self {
        Self { state: Mutex::default(), interrupt: ropewalk::Interrupt::new() }
    }

    fn copy(&self) -> PyResult<Self> {
        let solver = exclusive(&self.state)?.solver.clone();
        Ok(Self { state: State { solver, kept: None }.into(), ..Self::new() })
    }

    fn add(&self, terms: Vec<PyRef<'_, Term>>, tracked: bool) -> PyResult<()> {
        let (formulas, mut state) = (formulas(&terms)?, exclusive(&self.state)?);
        if terms.iter().any(|term| !term.0.is_closed()) {
            return Err(TermError::new_err("the term has a variable that nothing binds"));
        }
        let add = |formula| {
            if tracked { state.changed().assert_tracked(formula) } else { state.changed().assert(formula) }
        };
        formulas.into_iter().try_for_each(add).map_err(exception)
    }

    fn optimize(&self, number: &Term, maximize: bool) -> PyResult<usize> {
        self.add_objective(if maximize { Objective::Maximize } else { Objective::Minimize }(number.0.clone()))
    }

    fn add_soft(&self, formula: &Term, weight: &Term, group: Name) -> PyResult<usize> {
        let Some(Value::Real(weight)) = weight.0.as_value() else {
            return Err(TermError::new_err("a weight must be a number"));
        };
        self.add_objective(Objective::Soft(formula.0.clone(), weight.clone(), group.0))
    }

    /// Adds the objectives of a script, and returns its assertions.
    fn read(&self, py: Python<'_>, script: &[u8], limits: &Limits) -> PyResult<Vec<Term>> {
        let script = interruptible(py, || Parser::default().read(script, &limits.0))?.map_err(exception)?;
        script.objectives.into_iter().try_for_each(|objective| self.add_objective(objective).map(drop))?;
        Ok(script.assertions.into_iter().map(Term).collect())
    }

    /// Each as its term, its weight or its sign, and the group if it is soft.
    fn objectives(&self) -> PyResult<Vec<(Term, Term, Option<String>)>> {
        let entry = |objective: &Objective| {
            let (weight, group) = match objective {
                Objective::Soft(_, weight, group) => (weight.clone(), Some(group.clone())),
                Objective::Maximize(_) => (Rational::from(-1), None),
                _ => (Rational::from(1), None),
            };
            Ok((Term(objective.term().clone()), Term::literal(Value::Real(weight))?, group))
        };
        exclusive(&self.state)?.solver.objectives().iter().map(entry).collect()
    }

    /// Each as the sign of its infinity, or as 0 and its value.
    fn optima(&self) -> PyResult<Vec<(i32, Option<Term>)>> {
        let entry = |optimum| match optimum {
            Optimum::Reached(value) => Ok((0, Some(Term::literal(Value::Real(value))?))),
            Optimum::UnboundedAbove => Ok((1, None)),
            Optimum::UnboundedBelow => Ok((-1, None)),
            other => Err(RopewalkError::new_err(format!("the optimum {other:?} has no Python value"))),
        };
        exclusive(&self.state)?.solver.optima().map_err(exception)?.into_iter().map(entry).collect()
    }

    fn reset(&self) -> PyResult<()> {
        *exclusive(&self.state)? = State::default();
        Ok(())
    }

    fn push(&self) -> PyResult<()> {
        self.change_scope(ropewalk::Solver::push)
    }

    fn pop(&self) -> PyResult<()> {
        self.change_scope(ropewalk::Solver::pop)
    }

    fn check(
        &self,
        py: Python<'_>,
        assumptions: Vec<PyRef<'_, Term>>,
        limits: &Limits,
        settings: Settings,
    ) -> PyResult<(&'static str, String)> {
        let assumptions = formulas(&assumptions)?;
        let verdict = self.run(py, limits, |state| {
            state.configured(settings);
            state.changed().check_assuming(assumptions)
        })?;
        Ok(python_verdict(verdict))
    }

    fn core(&self, py: Python<'_>, limits: &Limits) -> PyResult<Vec<Term>> {
        self.run(py, limits, |state| {
            state.solver.core()?.iter().map(|member| member.term().map(Term)).collect()
        })
    }

    /// The script, and the certificate for it.
    fn certificate(&self, py: Python<'_>, limits: &Limits) -> PyResult<(String, String)> {
        self.run(py, limits, |state| state.solver.certificate().map(|made| (made.script, made.text)))
    }

    fn model(&self, limits: &Limits) -> PyResult<Model> {
        Ok(Model { model: exclusive(&self.state)?.model().map_err(exception)?, limits: limits.0.clone() })
    }

    fn models(&self, terms: Vec<PyRef<'_, Term>>, settings: Settings) -> PyResult<Models> {
        let models =
            exclusive(&self.state)?.configured(settings).models(&inner(&terms)).map_err(exception)?;
        Ok(Models { models: models.into(), interrupt: self.interrupt.clone() })
    }

    fn statistics(&self) -> PyResult<Vec<(String, u64)>> {
        Ok(exclusive(&self.state)?.solver.statistics())
    }

    fn script(&self, settings: Settings) -> PyResult<String> {
        Ok(exclusive(&self.state)?.configured(settings).to_string())
    }

    fn interrupt(&self) {
        self.interrupt.raise();
    }
}
