//! A stack of declarations and assertions with the answer to its last query. No text is involved.
//!
//! Invariants: the solver holds exactly the untracked assertions, scope by scope, and can be rebuilt
//! from them. An answer lasts until the assertions change. No `sat` is given while one is missing.

mod cores;
mod memory;
mod values;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use base::{Budget, Limits, Stop};
use solver::{Options, Solver, Verdict};
use term::{Mark, Model, SymbolId, TermId, Terms};

pub(crate) use memory::resident_bytes;
pub(crate) use values::rope_term;

/// The most scopes that may be open.
const DEEPEST_SCOPE: usize = 1 << 20;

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
    /// Declarations outlast their scope.
    pub global_declarations: bool,
}

#[derive(Default)]
pub(crate) struct Context {
    pub terms: Terms,
    pub settings: Settings,
    solver: Solver,
    declared: Vec<SymbolId>,
    assertions: Vec<Assertion>,
    /// The places in `assertions` of those that are tracked.
    tracked: Vec<usize>,
    scopes: Vec<Scope>,
    rejected: bool,
    answer: Option<Answer>,
    /// The memory that was still held after the limit was last hit. The allocator reuses it.
    held_memory: usize,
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
        self.assertions.truncate(scope.assertions);
        self.tracked.truncate(self.tracked.partition_point(|&at| at < scope.assertions));
        (self.rejected, self.answer) = (scope.rejected, None);
        if !self.settings.global_declarations {
            self.declared.truncate(scope.declared);
            self.terms.truncate(scope.mark);
            self.solver.forget(scope.mark);
        }
        Ok(())
    }

    /// Drops every scope and assertion, and every declaration unless they are global.
    pub fn clear(&mut self) {
        self.scopes.clear();
        self.assertions.clear();
        self.tracked.clear();
        (self.rejected, self.answer) = (false, None);
        if !self.settings.global_declarations {
            (self.terms, self.declared) = Default::default();
        }
        self.replace_solver();
    }

    pub fn check(&mut self, assumptions: &[TermId]) -> &Answer {
        let tracked = self.tracked.iter().map(|&at| self.assertions[at].formula);
        let assumed: Vec<TermId> = tracked.chain(assumptions.iter().copied()).collect();
        let started = Instant::now();
        let (verdict, ticks) =
            self.within_limits(|context, budget| (context.solve(&assumed, budget), budget.spent()));
        self.work.checks += 1;
        self.work.ticks = self.work.ticks.saturating_add(ticks);
        self.work.time += started.elapsed();
        self.answer.insert(match verdict {
            Verdict::Sat(_) if self.rejected => Answer::Unknown(REJECTED.into()),
            Verdict::Sat(model) => Answer::Sat(model),
            Verdict::Unsat(members) => Answer::Unsat(cores::Core::new(members, ticks)),
            Verdict::Unknown(reason) => Answer::Unknown(reason),
        })
    }

    /// Whether the owner of the interrupt flag has raised it.
    pub fn is_interrupted(&self) -> bool {
        let flag = self.settings.limits.interrupt.as_ref();
        self.settings.sticky_interrupt && flag.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }

    fn within_limits<T>(&mut self, work: impl FnOnce(&mut Self, &Budget) -> T) -> T {
        let mut limits = self.settings.limits.clone();
        if let Some(deadline) = self.settings.deadline {
            let left = deadline.saturating_duration_since(Instant::now());
            limits.time = Some(limits.time.map_or(left, |time| time.min(left)));
        }
        if let Some((most, _)) = &mut limits.memory {
            *most = self.held_memory.max(*most);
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
    fn solve(&mut self, assumed: &[TermId], budget: &Budget) -> Verdict {
        self.solver.options.clone_from(&self.settings.solver);
        match catch_panic(|| self.solver.check(&self.terms, assumed, budget)) {
            Ok(Verdict::Unknown(_)) if budget.charge(0) == Err(Stop::Memory) => {
                self.replace_solver();
                self.held_memory = self.settings.limits.memory.map_or(0, |(_, in_use)| in_use());
                Verdict::Unknown(Stop::Memory.to_string())
            }
            Ok(verdict) => verdict,
            Err(reason) => {
                self.replace_solver();
                Verdict::Unknown(reason)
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

pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
        format!("internal error: {}", message.unwrap_or("panic").replace(char::is_control, " "))
    })
}
