//! Running the solver on a problem, and deciding whether its answer can be right.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use base::{Budget, Limits};
use eval::Evaluator;
use solver::{Options, SWITCHES, Solver, Verdict};
use term::{Model, Op, TermId, Terms};

use crate::Problem;
use crate::problem::{EVALUATION_TICKS, literal, unknowns};

/// Ticks end a query long before this, so a timeout points at a loop that charges too little.
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sat,
    Unsat,
    Unknown(String),
    /// `unsat` of a problem that has a model.
    WrongUnsat,
    /// `sat` with a model that falsifies an assertion, or the solver's own report of one.
    BadModel,
    /// A core that is satisfiable, or not among the assumptions.
    BadCore,
    Panic(String),
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Sat | Self::Unsat | Self::Unknown(_))
    }

    /// The outcome as far as the verdict shows it, without asking whether `unsat` is right.
    pub(crate) fn of(verdict: &Verdict, terms: &Terms, formulas: &[TermId]) -> Self {
        match verdict {
            Verdict::Sat(model) if falsifies(terms, model, formulas) => Self::BadModel,
            Verdict::Sat(_) => Self::Sat,
            Verdict::Unsat(_) => Self::Unsat,
            Verdict::Unknown(reason) if reason.starts_with("model check failed") => Self::BadModel,
            Verdict::Unknown(reason) => Self::Unknown(reason.clone()),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sat => f.write_str("sat"),
            Self::Unsat => f.write_str("unsat"),
            Self::Unknown(reason) => write!(f, "unknown: {reason}"),
            Self::WrongUnsat => f.write_str("wrong-unsat"),
            Self::BadModel => f.write_str("bad-model"),
            Self::BadCore => f.write_str("bad-core"),
            Self::Panic(message) => write!(f, "panic: {message}"),
        }
    }
}

fn falsifies(terms: &Terms, model: &Model, formulas: &[TermId]) -> bool {
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    formulas.iter().any(|&formula| evaluator.holds(formula) == Ok(false))
}

/// Turns a panic into an outcome with the first line of its message. Digits are left out, so that it stays
/// the same while a problem shrinks.
pub(crate) fn guarded(work: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let line = message.and_then(|message| message.lines().next()).unwrap_or_default();
        Outcome::Panic(line.replace(|c: char| c.is_ascii_digit(), ""))
    })
}

/// How much is spent on one problem.
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    pub ticks: u64,
    /// Values that brute force tries against an `unsat`.
    pub evaluations: usize,
    /// Whether the solver also checks each of its rewrites and lemmas by enumeration.
    pub audit: bool,
}

impl Default for Judge {
    fn default() -> Self {
        Self { ticks: 500_000, evaluations: 600, audit: false }
    }
}

impl Judge {
    pub(crate) fn budget(&self) -> Budget {
        Budget::new(Limits { ticks: Some(self.ticks), time: Some(TIME_LIMIT), ..Limits::default() })
    }

    /// The verdict of a new solver.
    pub(crate) fn solve(&self, terms: &Terms, formulas: &[TermId], options: &Options) -> Verdict {
        let mut solver = Solver::default();
        solver.options.clone_from(options);
        solver.audit = self.audit;
        formulas.iter().for_each(|&formula| solver.assert(formula));
        solver.check(terms, &[], &self.budget())
    }

    /// Solves the problem. A model that turns up becomes its solution.
    pub fn judge(&self, problem: &mut Problem) -> Outcome {
        guarded(|| {
            if self.learns_to_exclude_solution(problem) {
                return Outcome::WrongUnsat;
            }
            let verdict = self.solve(&problem.terms, &problem.assertions, &problem.options);
            let outcome = Outcome::of(&verdict, &problem.terms, &problem.assertions);
            match (&outcome, verdict) {
                (Outcome::Sat, Verdict::Sat(model)) => problem.solution = Some(model),
                (Outcome::Unsat, _) => {
                    let found = problem.solution.take().or_else(|| problem.brute_force(self.evaluations));
                    problem.solution = found.or_else(|| self.second_opinion(problem));
                    if problem.solution.is_some() {
                        return Outcome::WrongUnsat;
                    }
                }
                _ => {}
            }
            outcome
        })
    }

    /// Whether what a search learns on the problem excludes its known solution. A false lemma seldom excludes
    /// all solutions, so this sees many more of them than the verdict does.
    fn learns_to_exclude_solution(&self, problem: &mut Problem) -> bool {
        let Some(solution) = &problem.solution else { return false };
        let mut pins = Vec::new();
        for unknown in unknowns(&problem.terms, &problem.assertions) {
            if let Op::Symbol(symbol) = problem.terms.op(unknown)
                && let Some(value) = solution.constants.get(&symbol)
                && let Some(value) = literal(&mut problem.terms, value)
            {
                pins.push(problem.terms.app(Op::Eq, &[unknown, value]));
            }
        }
        let mut solver = Solver::default();
        solver.options = Options { shortest_model: false, ..problem.options.clone() };
        // Only the queries after the first share a search.
        solver.check(&problem.terms, &[], &self.budget());
        problem.assertions.iter().for_each(|&formula| solver.assert(formula));
        let refutes = |pins| matches!(solver.check(&problem.terms, pins, &self.budget()), Verdict::Unsat(_));
        [&[], &pins[..]].into_iter().any(refutes)
    }

    /// A model from the solver itself, with the techniques that are on by default switched the other way.
    fn second_opinion(&self, problem: &Problem) -> Option<Model> {
        let mut options = problem.options.clone();
        for switch in SWITCHES {
            *(switch.field)(&mut options) ^= *(switch.field)(&mut Options::default());
        }
        let brief = Self { ticks: self.ticks / 16, audit: false, ..*self };
        match brief.solve(&problem.terms, &problem.assertions, &options) {
            Verdict::Sat(model) if !falsifies(&problem.terms, &model, &problem.assertions) => Some(model),
            _ => None,
        }
    }
}
