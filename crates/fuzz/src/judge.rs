//! Running the solver on a problem, and deciding whether its answer can be right.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use base::{Budget, Limits};
use eval::{Error, Evaluator};
use solver::{Audit, Options, Reason, SWITCHES, Solver, Verdict};
use term::{Model, Op, Sort, TermId, Terms};

use crate::Problem;
use crate::literal::pins;
use crate::problem::{EVALUATION_TICKS, blank_model, misreads_javascript, subterms};

/// Ticks end a query long before this, so a timeout points at a loop that charges too little.
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sat,
    Unsat,
    /// `unsat` with a certificate that has no trusted step.
    Verified,
    Unknown(Reason),
    /// `unsat` of a problem that has a model.
    WrongUnsat,
    /// `unsat` from a solver that has searched the problem once, and is then given its solution.
    RefutedSolution,
    /// `sat` with a model that falsifies an assertion.
    BadModel,
    /// The solver's own report of a bad model or a bad step.
    Bug(Reason),
    /// The search gave up with ticks to spare, as a round found nothing new.
    Stuck(Reason),
    /// A core that is satisfiable, or not among the assumptions.
    BadCore,
    /// An optimum that the model misses, or that another model beats.
    WrongOptimum,
    /// A certificate of the prover's that the checker rejects.
    BadCertificate(String),
    /// A certificate without a trusted step, for a problem that has a model.
    FalseProof,
    Panic(String),
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Sat | Self::Unsat | Self::Verified | Self::Unknown(_))
    }

    /// The outcome as far as the verdict shows it, without asking whether `unsat` is right.
    pub(crate) fn of(verdict: &Verdict, terms: &Terms, formulas: &[TermId]) -> Self {
        match verdict {
            Verdict::Sat(model) if falsifies(terms, model, formulas) => Self::BadModel,
            Verdict::Sat(model) if misreads_javascript(terms, model, formulas) => Self::BadModel,
            Verdict::Sat(_) => Self::Sat,
            Verdict::Unsat(_) => Self::Unsat,
            Verdict::Unknown(reason) if reason.is_bug() => Self::Bug(reason.clone()),
            Verdict::Unknown(
                reason @ (Reason::NoProgress | Reason::NoProgressOn(_) | Reason::NoProgressBy(_)),
            ) => Self::Stuck(reason.clone()),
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
            Self::Verified => f.write_str("verified"),
            Self::BadCertificate(reason) => write!(f, "bad-certificate: {reason}"),
            Self::FalseProof => f.write_str("false-proof"),
            Self::WrongUnsat => f.write_str("wrong-unsat"),
            Self::RefutedSolution => f.write_str("refuted-solution"),
            Self::BadModel => f.write_str("bad-model"),
            Self::Bug(reason) => write!(f, "bug: {reason}"),
            Self::Stuck(reason) => write!(f, "stuck: {reason}"),
            Self::BadCore => f.write_str("bad-core"),
            Self::WrongOptimum => f.write_str("wrong-optimum"),
            Self::Panic(message) => write!(f, "panic: {message}"),
        }
    }
}

fn falsifies(terms: &Terms, model: &Model, formulas: &[TermId]) -> bool {
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    formulas.iter().any(|&formula| evaluator.holds(formula) == Ok(false))
}

/// Whether the formulas use a pattern where the evaluator gives it no meaning, as with a backreference inside another
/// regular expression. No step about such a term can be audited.
fn has_unsupported_pattern(terms: &Terms, formulas: &[TermId]) -> bool {
    let (model, budget) = (blank_model(terms, formulas), Budget::of_ticks(EVALUATION_TICKS));
    let mut evaluator = Evaluator::new(terms, &model, &budget);
    let has_pattern = |&language: &TermId| {
        terms.sort(language) == Sort::RegLan
            && subterms(terms, &[language]).iter().any(|&part| matches!(terms.op(part), Op::ReEcma(_)))
    };
    subterms(terms, formulas).into_iter().any(|term| {
        terms.sort(term) != Sort::RegLan
            && terms.is_closed(term)
            && terms.args(term).iter().any(has_pattern)
            && matches!(evaluator.value(term), Err(Error::Unsupported(_)))
    })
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
    pub audit: Option<Audit>,
}

impl Default for Judge {
    fn default() -> Self {
        Self { ticks: 500_000, evaluations: 600, audit: None }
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
        solver.audit = self.audit.filter(|_| !has_unsupported_pattern(terms, formulas));
        formulas.iter().for_each(|&formula| solver.assert(formula));
        solver.check(terms, &[], &self.budget())
    }

    /// Solves the problem. A model that turns up becomes its solution.
    pub fn judge(&self, problem: &mut Problem) -> Outcome {
        guarded(|| {
            if self.learns_to_exclude_solution(problem) {
                return Outcome::RefutedSolution;
            }
            let verdict = self.solve(&problem.terms, &problem.assertions, &problem.options);
            let outcome = Outcome::of(&verdict, &problem.terms, &problem.assertions);
            match (&outcome, verdict) {
                (Outcome::Sat, _) if !problem.costs.is_empty() && self.misses_optimum(problem) => {
                    return Outcome::WrongOptimum;
                }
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
        let pins: Vec<TermId> =
            pins(&mut problem.terms, solution, &problem.assertions).into_iter().flatten().collect();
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
        let brief = Self { ticks: self.ticks / 16, audit: None, ..*self };
        match brief.solve(&problem.terms, &problem.assertions, &options) {
            Verdict::Sat(model) if !falsifies(&problem.terms, &model, &problem.assertions) => Some(model),
            _ => None,
        }
    }
}
