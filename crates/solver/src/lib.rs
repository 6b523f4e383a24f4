//! Rewriting, preprocessing, the search and the theories. Internal to Ropewalk, with no stable API.

mod audit;
mod bitvec;
mod convert;
mod define;
mod javascript;
mod linear;
mod options;
mod overlaps;
mod pipeline;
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

pub use crate::options::{Options, SWITCHES, Switch};
use crate::pipeline::{Context, Incremental, Scratch};
use crate::rule::Rule;
use crate::search::Engine;

/// The incremental search gets this long before a query is also tried from scratch, fully preprocessed.
const INCREMENTAL_TICKS: u64 = 4_000_000;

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
    incremental: Option<Box<Incremental>>,
    has_checked: bool,
    /// The newest query from scratch. It is freed late, as most processes end first.
    finished: Option<Box<Scratch>>,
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
        if let Some(incremental) = &mut self.incremental {
            incremental.truncate(self.scopes.len());
        }
    }

    /// Must be called when the caller truncates its store to `mark`, after popping what used those terms.
    pub fn forget(&mut self, mark: Mark) {
        if let Some(incremental) = &mut self.incremental {
            incremental.context.forget(mark);
        }
    }

    pub fn assert(&mut self, formula: TermId) {
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(formula));
    }

    /// Decides the assertions together with the `assumptions`, which may be any formulas.
    pub fn check(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Verdict {
        let verdict = self.decide(terms, assumptions, budget).and_then(|mut verdict| {
            if let Verdict::Sat(model) = &mut verdict {
                pipeline::certify(terms, &[&self.scopes.concat(), assumptions].concat(), model, budget)?;
            }
            Ok(verdict)
        });
        verdict.unwrap_or_else(|error| Verdict::Unknown(error.to_string()))
    }

    /// A first query is often the only one, so it is solved from scratch, with the stronger preprocessing.
    fn decide(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Error> {
        if self.options.shortest_model {
            return self.resume(terms, assumptions, budget);
        } else if std::mem::replace(&mut self.has_checked, true) {
            let resume = || pipeline::give_up_apart(self.resume(terms, assumptions, budget));
            if let Some(Ok(verdict)) = budget.turn(INCREMENTAL_TICKS, resume)? {
                return Ok(verdict);
            }
        }
        let assertions = self.scopes.concat();
        let load = |preference| {
            let mut context = Context::new(self.options.trace || self.audit);
            context.rw.words.preference = preference;
            Scratch::load(context, terms, &assertions, assumptions, &self.options, budget).map(Box::new)
        };
        let mut scratch = load(bitvec::Preference::Natural)?;
        let mut verdict = bitvec::solve_in_turns(&mut scratch, load, &self.options, budget);
        if let Some(fault) = self.audit.then(|| audit::first_fault(&mut scratch.context.rw)).flatten() {
            verdict = Err(Error::Unsupported(format!("model check failed: {fault}")));
        }
        if let Some(previous) = self.finished.replace(scratch) {
            count(&previous.context, previous.engines(), &mut self.counters);
        }
        verdict
    }

    fn resume(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Error> {
        let start = || Box::new(Incremental::new(Context::new(self.options.trace)));
        let mut incremental = self.incremental.take().unwrap_or_else(start);
        let verdict = incremental.solve(terms, &self.scopes, assumptions, &self.options, budget);
        if incremental.is_worn_out() {
            count(&incremental.context, Some(&incremental.engine), &mut self.counters);
        } else {
            self.incremental = Some(incremental);
        }
        verdict
    }

    /// Every counter that is not zero, by name.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        let mut counters = self.counters.clone();
        self.finished.iter().for_each(|last| count(&last.context, last.engines(), &mut counters));
        self.incremental.iter().for_each(|kept| count(&kept.context, Some(&kept.engine), &mut counters));
        counters.into_iter().collect()
    }
}

/// The name that the statistics give each rewrite and inference rule.
pub fn rule_names() -> impl Iterator<Item = String> {
    Rule::ALL.iter().copied().map(rule_name)
}

fn count<'a>(
    context: &Context,
    engines: impl IntoIterator<Item = &'a Engine>,
    counters: &mut BTreeMap<String, u64>,
) {
    let rules = Rule::ALL.iter().zip(context.rw.journal.counts).filter(|rule| rule.1 > 0);
    let searches = context
        .counters
        .iter()
        .map(|(&name, &count)| (name, count))
        .chain(engines.into_iter().flat_map(Engine::statistics));
    let searches = searches.filter(|counter| counter.1 > 0).map(|(name, count)| (name.into(), count));
    for (name, count) in rules.map(|(&rule, count)| (rule_name(rule), count)).chain(searches) {
        *counters.entry(name).or_default() += count;
    }
}

fn rule_name(rule: Rule) -> String {
    format!("rule.{rule:?}")
}
