//! Rewriting, preprocessing, the search and the theories. Internal to Ropewalk, with no stable API.

mod audit;
mod bitvec;
mod certify;
mod context;
mod convert;
mod define;
mod javascript;
mod linear;
mod options;
mod overlaps;
mod preprocess;
mod products;
mod refine;
mod rewrite;
mod rule;
mod search;
mod strings;
mod transduce;
mod valuation;
mod witness;

use std::collections::BTreeMap;

use base::Budget;
use eval::Error;
use term::{Mark, Model, TermId, Terms};

use crate::context::Context;
pub use crate::options::{Options, SWITCHES, Switch};
use crate::rule::Rule;

/// The incremental search gets this long before a query is also tried from scratch, fully preprocessed.
const INCREMENTAL_TICKS: u64 = 4_000_000;
/// The incremental search starts afresh once it holds this many terms, and `GARBAGE_RATIO` times as many as
/// after its first query. Most are then left over from closed scopes.
const GARBAGE_TERMS: usize = 2_000;
const GARBAGE_RATIO: usize = 4;
/// This many gates of a circuit slow the search down about as much as one term.
const GATES_PER_TERM: usize = 4;

/// The answer to one query.
#[derive(Debug)]
pub enum Verdict {
    /// The evaluator has found every assertion and assumption true under this model.
    Sat(Model),
    /// These assumptions contradict the assertions.
    Unsat(Vec<TermId>),
    Unknown(String),
}

/// A stack of assertions over the caller's term store, which must be the same in every call.
pub struct Solver {
    pub options: Options,
    /// Whether a first query checks its own rewrites and lemmas by enumeration, which is slow. A step that
    /// fails gives `Unknown`, with a reason that starts with "model check failed".
    pub audit: bool,
    scopes: Vec<Vec<TermId>>,
    /// What earlier queries left, and how many terms it had after the first of them.
    incremental: Option<(Box<Context>, usize)>,
    has_checked: bool,
    /// The newest search from scratch. It is freed late, as most processes end first.
    finished: Option<Box<Context>>,
    /// The counters of the contexts that are gone.
    counters: BTreeMap<String, u64>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            options: Options::default(),
            audit: false,
            scopes: vec![Vec::new()],
            incremental: None,
            has_checked: false,
            finished: None,
            counters: BTreeMap::new(),
        }
    }
}

impl Solver {
    pub fn push(&mut self) {
        self.scopes.push(Vec::new());
    }

    /// Drops the newest scope.
    pub fn pop(&mut self) {
        self.scopes.truncate(self.scopes.len().max(2) - 1);
        if let Some((context, _)) = &mut self.incremental {
            context.truncate(self.scopes.len());
        }
    }

    /// Must be called when the caller truncates its store to `mark`, after popping what used those terms.
    pub fn forget(&mut self, mark: Mark) {
        if let Some((context, _)) = &mut self.incremental {
            context.forget(mark);
        }
    }

    pub fn assert(&mut self, formula: TermId) {
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(formula));
    }

    /// Decides the assertions together with the `assumptions`, which may be any formulas.
    pub fn check(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Verdict {
        let verdict = self.decide(terms, assumptions, budget).and_then(|mut verdict| {
            if let Verdict::Sat(model) = &mut verdict {
                certify::certify(terms, &[&self.scopes.concat(), assumptions].concat(), model, budget)?;
            }
            Ok(verdict)
        });
        verdict.unwrap_or_else(|error| Verdict::Unknown(error.to_string()))
    }

    /// A first query is often the only one, so it is solved from scratch, with the stronger preprocessing.
    fn decide(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Error> {
        if std::mem::replace(&mut self.has_checked, true) {
            let attempt = budget.turn(INCREMENTAL_TICKS, || match self.resume(terms, assumptions, budget) {
                Err(Error::Stopped(stop)) => Err(stop),
                result => Ok(result.ok()),
            });
            if let Some(verdict) = attempt?.flatten() {
                return Ok(verdict);
            }
        }
        let last_query = (!self.options.shortest_model).then_some(assumptions);
        let load = |context: &mut Context| {
            context.load(terms, &[self.scopes.concat()], last_query, &self.options, budget)
        };
        let load_rival = |preference| {
            let mut rival = self.context();
            rival.rw.words.preference = preference;
            load(&mut rival).map(|()| rival)
        };
        let solve = |context: &mut Context| context.solve(terms, assumptions, &self.options, budget);
        let mut context = self.context();
        let mut verdict =
            load(&mut context).and_then(|()| bitvec::solve_in_turns(&mut context, load_rival, solve, budget));
        if let Some(fault) = self.audit.then(|| audit::first_fault(&mut context.rw)).flatten() {
            verdict = Err(Error::Unsupported(format!("model check failed: {fault}")));
        }
        if let Some(previous) = self.finished.replace(context) {
            count(&previous, &mut self.counters);
        }
        verdict
    }

    fn resume(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Error> {
        let (mut context, first_size) = self.incremental.take().unwrap_or_else(|| (self.context(), 0));
        let loaded = context.load(terms, &self.scopes, None, &self.options, budget);
        let is_sound = loaded.is_ok();
        let verdict = loaded.and_then(|()| context.solve(terms, assumptions, &self.options, budget));
        let size = context.rw.terms.count() + context.engine.views().gate_count() / GATES_PER_TERM;
        let first_size = if first_size == 0 { size } else { first_size };
        if is_sound && size <= GARBAGE_TERMS.max(GARBAGE_RATIO * first_size) {
            self.incremental = Some((context, first_size));
        } else {
            count(&context, &mut self.counters);
        }
        verdict
    }

    fn context(&self) -> Box<Context> {
        let mut context = Box::<Context>::default();
        context.rw.journal.steps = (self.options.trace || self.audit).then(Vec::new);
        context
    }

    /// Every counter that is not zero, by name.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        let mut counters = self.counters.clone();
        let live = self.finished.iter().chain(self.incremental.iter().map(|(context, _)| context));
        live.for_each(|context| count(context, &mut counters));
        counters.into_iter().collect()
    }
}

/// The name that the statistics give each rewrite and inference rule.
pub fn rule_names() -> impl Iterator<Item = String> {
    Rule::ALL.iter().map(|rule| format!("rule.{rule:?}"))
}

fn count(context: &Context, counters: &mut BTreeMap<String, u64>) {
    let rules = rule_names().zip(context.rw.journal.counts).filter(|rule| rule.1 > 0);
    let search = context.engine.statistics().into_iter().filter(|counter| counter.1 > 0);
    for (name, count) in rules.chain(search.map(|(name, count)| (name.into(), count))) {
        *counters.entry(name).or_default() += count;
    }
}
