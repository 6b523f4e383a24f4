//! A stack of declarations and assertions with the answer to its last query. No text is involved.
//!
//! Invariants: the solver holds the untracked assertions, scope by scope, and some clauses against blocked
//! models. It can be rebuilt from the former.
//! An answer lasts until the assertions change. No `sat` is given while one is missing.

mod blocking;
mod certificates;
mod code_units;
mod cores;
mod objectives;

mod memory;
mod simplify;
#[cfg(test)]
mod tests;
mod values;
mod watch;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use base::{Budget, Int, Limits, Stop};
use solver::{Goals, Options, Solver, Verdict};
use term::{Mark, Model, Op, SymbolId, TermId, Terms};

#[cfg(feature = "cli")]
pub(crate) use memory::reserved_bytes;
pub(crate) use memory::resident_bytes;
pub(crate) use objectives::{Objective, Optimum};
pub(crate) use term::{Literals, rope_term};
pub(crate) use values::Shown;
pub(crate) use watch::{Account, Watch};

/// The most scopes that may be open.
const DEEPEST_SCOPE: usize = 1 << 20;

/// The bytes of code that a later query may be the first to run. Those become resident too, in no freed memory.
const CODE_MARGIN: usize = 4 << 20;

/// Each blocked model moves the seed on by this odd number, so that no two queries have the same.
const SEED_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// How many other seeds a query tries when its model is blocked, before it takes a clause against that.
const FRESH_SEEDS: u32 = 6;

/// The reason for `unknown` when the rest of the assertions are satisfiable.
pub(crate) const REJECTED: &str = "an assertion in scope was rejected";

pub(crate) struct Assertion {
    pub formula: TermId,
    /// The name under which it may appear in a core. The solver then gets it as an assumption.
    pub tracked_as: Option<Box<str>>,
}

struct Scope {
    mark: Mark,
    declared: usize,
    assertions: usize,
    objectives: usize,
    blocked: usize,
    rejected: bool,
}

pub(crate) enum Answer {
    Sat(Model),
    Unsat(cores::Core),
    Unknown(String),
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub solver: Options,
    /// For each query.
    pub limits: Limits,
    /// Leaves the interrupt flag to its owner. Otherwise it is lowered for the time of each query.
    pub sticky_interrupt: bool,
    /// When every query stops, whatever its own limit.
    pub deadline: Option<Instant>,
    /// The ticks of all queries together.
    pub total_ticks: Option<u64>,
    /// Declarations outlast their scope.
    pub global_declarations: bool,
    /// Picks among the models. With 0 they are plain.
    pub seed: u64,
    /// Each objective is optimised on its own, not within the optima of those before it.
    pub independent_objectives: bool,
}

impl Settings {
    /// Whether the owner of the interrupt flag has raised it.
    pub fn is_interrupted(&self) -> bool {
        self.sticky_interrupt && self.limits.is_interrupted()
    }
}

#[derive(Default)]
pub(crate) struct Context {
    pub terms: Terms,
    pub settings: Settings,
    pub account: Account,
    /// What the user should know about a model.
    pub warning: Option<&'static str>,
    solver: Solver,
    declared: Vec<SymbolId>,
    assertions: Vec<Assertion>,
    /// The places in `assertions` of those that are tracked.
    tracked: Vec<usize>,
    objectives: Vec<Objective>,
    /// The least value of each cost in the last query.
    optima: Vec<Option<Int>>,
    blocked: blocking::Blocked,
    scopes: Vec<Scope>,
    rejected: bool,
    answer: Option<Answer>,
    work: Work,
}

#[derive(Default)]
struct Work {
    checks: u64,
    ticks: u64,
    time: Duration,
    /// The counters of solvers that were replaced.
    retired: BTreeMap<String, u64>,
}

impl Context {
    pub fn declare(&mut self, symbol: SymbolId) {
        self.declared.push(symbol);
    }

    /// In the order of declaration.
    pub fn declared(&self) -> &[SymbolId] {
        &self.declared
    }

    pub fn assert(&mut self, formula: TermId, tracked_as: Option<Box<str>>) {
        self.answer = None;
        match tracked_as {
            Some(_) => self.tracked.push(self.assertions.len()),
            None => self.solver.assert(formula),
        }
        self.assertions.push(Assertion { formula, tracked_as });
    }

    pub fn assertions(&self) -> &[Assertion] {
        &self.assertions
    }

    /// Records that the current scope lacks an assertion that the caller meant it to have.
    pub fn reject_assertion(&mut self) {
        (self.rejected, self.answer) = (true, None);
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn push(&mut self, count: usize) -> Result<(), String> {
        if count > DEEPEST_SCOPE - self.depth() {
            return Err(format!("at most {DEEPEST_SCOPE} scopes may be open"));
        }
        for _ in 0..count {
            let (declared, assertions) = (self.declared.len(), self.assertions.len());
            self.scopes.push(Scope {
                mark: self.terms.mark(),
                declared,
                assertions,
                rejected: self.rejected,
                objectives: self.objectives.len(),
                blocked: self.blocked.count(),
            });
            self.solver.push();
            self.answer = None;
        }
        Ok(())
    }

    /// Unless declarations are global, every term made inside the scopes is forgotten with them.
    pub fn pop(&mut self, count: usize) -> Result<(), String> {
        let open = self.depth();
        let depth =
            open.checked_sub(count).ok_or_else(|| format!("cannot pop {count} of {open} open scopes"))?;
        let Some(scope) = self.scopes.drain(depth..).next() else { return Ok(()) };
        (0..count).for_each(|_| self.solver.pop());
        let definitions = self.global_definitions(scope.assertions);
        self.assertions.truncate(scope.assertions);
        self.objectives.truncate(scope.objectives);
        self.blocked.truncate(scope.blocked);
        self.tracked.truncate(self.tracked.partition_point(|&at| at < scope.assertions));
        (self.rejected, self.answer) = (scope.rejected, None);
        if !self.settings.global_declarations {
            self.declared.truncate(scope.declared);
            self.terms.truncate(scope.mark);
            self.solver.forget(scope.mark);
            self.reuse_memory();
        }
        definitions.into_iter().for_each(|definition| self.assert(definition, None));
        Ok(())
    }

    /// The recursive definitions from the assertion at `first` on that outlast their scope, as their names do.
    fn global_definitions(&self, first: usize) -> Vec<TermId> {
        let formulas = self.assertions[first..].iter().map(|assertion| assertion.formula);
        formulas.filter(|&formula| self.settings.global_declarations && self.is_definition(formula)).collect()
    }

    /// Whether an assertion stands for `define-fun-rec` or `define-funs-rec`.
    pub fn is_definition(&self, formula: TermId) -> bool {
        let first =
            if self.terms.op(formula) == Op::And { self.terms.args(formula).first() } else { Some(&formula) };
        first.is_some_and(|&first| self.terms.op(first) == Op::Recursive)
    }

    /// Drops every scope and assertion, and every declaration unless they are global.
    pub fn clear(&mut self) {
        let definitions = self.global_definitions(0);
        self.scopes.clear();
        self.objectives.clear();
        self.blocked.truncate(0);
        self.assertions.clear();
        self.tracked.clear();
        (self.rejected, self.answer) = (false, None);
        if !self.settings.global_declarations {
            (self.terms, self.declared) = Default::default();
        }
        self.replace_solver();
        self.reuse_memory();
        definitions.into_iter().for_each(|definition| self.assert(definition, None));
    }

    /// Freed memory stays with the process, so after the limit was hit it no longer counts against it.
    fn reuse_memory(&mut self) {
        if self.account.is_full.take() {
            memory::forget_measurement();
            let held = self.settings.limits.memory.map_or(0, |(most, in_use)| in_use(most));
            // The margin is given once, so that it does not add up over many queries.
            let margin = if self.account.held_memory == 0 { CODE_MARGIN } else { 0 };
            self.account.held_memory = self.account.held_memory.max(held.saturating_add(margin));
        }
    }

    pub fn check(&mut self, assumptions: &[TermId]) -> &Answer {
        let tracked = self.tracked.iter().map(|&at| self.assertions[at].formula);
        let assumed: Vec<TermId> = tracked.chain(assumptions.iter().copied()).collect();
        let started = Instant::now();
        let left = self.settings.total_ticks.map(|total| total.saturating_sub(self.work.ticks));
        let (verdict, ticks) = self
            .within_limits(left, |context, budget| (context.solve(&assumed, true, budget), budget.spent()));
        self.work.checks += 1;
        self.work.ticks = self.work.ticks.saturating_add(ticks);
        self.work.time += started.elapsed();
        self.answer.insert(match verdict {
            Verdict::Sat(_) if self.rejected => Answer::Unknown(REJECTED.into()),
            Verdict::Sat(model) => Answer::Sat(model),
            Verdict::Unsat(members) => Answer::Unsat(cores::Core::new(members, ticks)),
            Verdict::Unknown(reason) => Answer::Unknown(reason.to_string()),
        })
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }

    fn within_limits<T>(&mut self, ticks_left: Option<u64>, work: impl FnOnce(&mut Self, &Budget) -> T) -> T {
        let mut limits = self.settings.limits.clone();
        limits.ticks = limits.ticks.into_iter().chain(ticks_left).min();
        if let Some(deadline) = self.settings.deadline {
            let left = deadline.saturating_duration_since(Instant::now());
            limits.time = Some(limits.time.map_or(left, |time| time.min(left)));
        }
        if let Some((most, _)) = &mut limits.memory {
            *most = self.account.held_memory.max(*most);
        }
        self.set_interrupt_flag(false);
        let result = work(self, &Budget::new(limits));
        self.set_interrupt_flag(true);
        result
    }

    fn set_interrupt_flag(&self, raised: bool) {
        if let Some(flag) = &self.settings.limits.interrupt
            && !self.settings.sticky_interrupt
        {
            flag.store(raised, Ordering::Relaxed);
        }
    }

    /// A solver that panics or fills the memory is replaced, so that later queries start clean.
    fn solve(&mut self, assumed: &[TermId], wants_model: bool, budget: &Budget) -> Verdict {
        self.solver.options = Options {
            shortest_model: wants_model && self.settings.solver.shortest_model,
            ..self.settings.solver.clone()
        };
        match catch_panic(|| self.find_unblocked(assumed, wants_model, budget)) {
            Ok(Verdict::Unknown(_)) if budget.charge(0) == Err(Stop::Memory) => {
                self.replace_solver();
                self.account.is_full.set(true);
                self.reuse_memory();
                Verdict::Unknown(Stop::Memory.into())
            }

            Ok(verdict) => verdict,
            Err(reason) => {
                self.replace_solver();
                Verdict::Unknown(solver::Reason::Panic(reason))
            }
        }
    }

    fn find_unblocked(&mut self, assumed: &[TermId], wants_model: bool, budget: &Budget) -> Verdict {
        let mut goals = Goals { are_independent: self.settings.independent_objectives, ..Goals::default() };
        if wants_model {
            goals.costs = self.costs().iter().map(|cost| cost.term).collect();
            goals.seed =
                self.settings.seed.wrapping_add((self.blocked.count() as u64).wrapping_mul(SEED_STRIDE));
        }
        let mut seeds_left = FRESH_SEEDS;
        loop {
            let untracked = self.assertions.iter().filter(|assertion| assertion.tracked_as.is_none());
            let formulas = untracked
                .map(|assertion| assertion.formula)
                .chain(assumed.iter().chain(&goals.costs).copied());

            let solve = |solver: &mut Solver, terms: &mut Terms| {
                solver.solve(terms, assumed, &goals, &mut self.optima, budget)
            };
            let verdict = code_units::check(
                &mut self.solver,
                &mut self.terms,
                formulas,
                solve,
                &mut self.warning,
                budget,
            );
            let Verdict::Sat(model) = &verdict else { return verdict };
            match self.blocked.clause(&mut self.terms, model, budget) {
                Ok(Some(_)) if goals.seed != 0 && seeds_left > 0 => {
                    seeds_left -= 1;
                    goals.seed = goals.seed.rotate_left(17).wrapping_add(SEED_STRIDE);
                }
                Ok(Some(clause)) => self.solver.assert(clause),
                Ok(None) => return verdict,
                Err(reason) => return Verdict::Unknown(reason),
            }
        }
    }

    fn replace_solver(&mut self) {
        self.work.retired = self.counters();
        self.solver = Solver::default();
        self.solver.options.clone_from(&self.settings.solver);
        let mut scopes = self.scopes.iter().peekable();
        for (at, assertion) in self.assertions.iter().enumerate() {
            while scopes.next_if(|scope| scope.assertions <= at).is_some() {
                self.solver.push();
            }
            if assertion.tracked_as.is_none() {
                self.solver.assert(assertion.formula);
            }
        }
        scopes.for_each(|_| self.solver.push());
    }

    fn counters(&self) -> BTreeMap<String, u64> {
        let mut counters = self.work.retired.clone();
        for (name, count) in self.solver.statistics() {
            *counters.entry(name).or_default() += count;
        }
        counters
    }

    /// The totals of all queries, then the solver's counters by name.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        let totals = [
            ("checks", self.work.checks),
            ("check-microseconds", self.work.time.as_micros() as u64),
            ("ticks", self.work.ticks),
            ("input-terms", self.terms.count() as u64),
        ];
        totals.into_iter().map(|(name, count)| (name.into(), count)).chain(self.counters()).collect()
    }
}

/// Blames the effort limit only if it was reached.
pub(crate) fn explain(reason: String, budget: &Budget) -> String {
    if reason == Stop::Effort.to_string() && !budget.is_spent() {
        solver::Reason::TooLarge.to_string()
    } else {
        reason
    }
}

pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
        format!("internal error: {}", message.unwrap_or("panic").replace(char::is_control, " "))
    })
}
