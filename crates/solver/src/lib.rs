//! Takes a query from the caller's terms to a checked verdict: import, preprocessing, the search with all
//! theories, and the model check. Internal to Ropewalk, with no stable API.

mod audit;
mod context;
mod incremental;
mod model_check;
mod optimize;
mod outside_results;
mod portfolio;
mod preprocess;
mod quantified;
mod repair;
mod scratch;

use std::collections::BTreeMap;

use base::{Budget, Stop};
pub use infer::{Options, Reason, SWITCHES, Switch};
use normal::Rule;
pub use normal::schedule;
use normal::schedule::SEARCH;
use search::Engine;
use term::{Mark, Model, TermId, Terms};
use theory::Preference;

pub use crate::audit::Audit;
use crate::context::Context;
use crate::incremental::Incremental;
use crate::model_check::check_model;
pub use crate::optimize::Goals;
use crate::quantified::Query;
pub use crate::quantified::evaluator;
use crate::repair::Repair;
use crate::scratch::Scratch;

/// The answer to one query.
#[derive(Debug)]
pub enum Verdict {
    /// The evaluator has found every assertion and assumption true under this model.
    Sat(Model),
    /// These assumptions contradict the assertions.
    Unsat(Vec<TermId>),
    Unknown(Reason),
}

/// A stack of assertions over the caller's term store, which must be the same in every call.
pub struct Solver {
    pub options: Options,
    /// Has each query check its own rewrites and lemmas by enumeration, which is slow. A step that fails gives
    /// `Reason::BadStep`.
    pub audit: Option<Audit>,
    scopes: Vec<Vec<TermId>>,
    /// The number of assertions in all scopes.
    assertions: usize,
    repair: Repair,
    incremental: Option<Box<Incremental>>,
    has_checked: bool,
    /// Whether any query has had a pattern in its store.
    has_seen_patterns: bool,
    /// The number of queries that wait for this solver to decide a quantifier.
    nesting: u32,
    /// The newest query from scratch. It is freed late, as most processes end first.
    finished: Option<Box<Scratch>>,
    /// The counters of the contexts that are gone.
    counters: BTreeMap<String, u64>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            options: Options::default(),
            audit: None,
            scopes: vec![Vec::new()],
            assertions: 0,
            repair: Repair::default(),
            incremental: None,
            has_checked: false,
            has_seen_patterns: false,
            nesting: 0,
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
        self.assertions -=
            self.scopes.drain(self.scopes.len().max(2) - 1..).map(|scope| scope.len()).sum::<usize>();
        self.repair.truncate(self.assertions);
        if let Some(incremental) = &mut self.incremental {
            incremental.truncate(self.scopes.len());
        }
    }

    /// Must be called when the caller truncates its store to `mark`, after popping what used those terms.
    pub fn forget(&mut self, mark: Mark) {
        self.repair.forget(mark);
        if let Some(incremental) = &mut self.incremental {
            incremental.context.forget(mark);
        }
    }

    pub fn assert(&mut self, formula: TermId) {
        self.assertions += 1;
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(formula));
    }

    /// Decides the assertions together with the `assumptions`, which may be any formulas.
    pub fn check(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Verdict {
        let mut verdict = self.check_once(terms, assumptions, budget);
        self.has_seen_patterns |= terms.has_patterns();
        if self.has_seen_patterns {
            verdict = outside_results::confirm(self, verdict, terms, assumptions, budget);
        }
        verdict.unwrap_or_else(|reason| match reason {
            Reason::Stopped(Stop::Effort) if !budget.is_spent() => Verdict::Unknown(Reason::TooLarge),
            reason => Verdict::Unknown(reason),
        })
    }

    fn check_ground(
        &mut self,
        terms: &Terms,
        assumptions: &[TermId],
        budget: &Budget,
    ) -> Result<Verdict, Reason> {
        let is_long = self.has_checked
            && self.audit.is_none()
            && self.repair.follow(terms, &self.scopes, self.assertions, budget)?;
        if is_long && let Some(verdict) = self.repair.solve(terms, assumptions, &self.options, budget)? {
            return Ok(verdict);
        }
        let mut verdict = self.decide(terms, assumptions, budget)?;
        if let Verdict::Sat(model) = &mut verdict {
            check_model(terms, &[&self.scopes.concat(), assumptions].concat(), model, self.nesting, budget)?;
            if is_long {
                self.repair.adopt(terms, model);
            }
        }
        Ok(verdict)
    }

    /// A first query is often the only one, so it is solved from scratch, with the stronger preprocessing.
    fn decide(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Reason> {
        if std::mem::replace(&mut self.has_checked, true) {
            let resume = || Reason::apart(self.resume(terms, assumptions, budget));
            match SEARCH.run(budget, resume)? {
                Some(Err(reason)) if !reason.is_bug() => {}
                Some(verdict) => return verdict,
                None => {}
            }
        }
        self.solve_from_scratch(terms, assumptions, false, budget)
    }

    /// Only the model of a query that `has_binders` has been checked.
    fn solve_from_scratch(
        &mut self,
        terms: &Terms,
        assumptions: &[TermId],
        has_binders: bool,
        budget: &Budget,
    ) -> Result<Verdict, Reason> {
        let mut assertions = self.scopes.concat();
        let quantified = has_binders
            .then(|| Query::new(terms, &mut assertions, assumptions, self.nesting, budget))
            .transpose()?;
        let load = |preference: Preference| {
            let mut context = self.new_context();
            preference.apply_to(&mut context.build);
            Scratch::load(context, terms, &assertions, assumptions, &[], &self.options, budget).map(Box::new)
        };
        let mut scratch = load(Preference::Natural)?;
        let search =
            |scratch: &mut Box<Scratch>| portfolio::solve(scratch, load, terms, &self.options, budget);
        let verdict = match quantified {
            Some(query) => query.solve(&mut scratch, search),
            None => search(&mut scratch),
        };
        let verdict = self.audited(&mut scratch.context, verdict);
        if let Some(previous) = self.finished.replace(scratch) {
            count(&previous.context, previous.engines(), &mut self.counters);
        }
        verdict
    }

    fn resume(&mut self, terms: &Terms, assumptions: &[TermId], budget: &Budget) -> Result<Verdict, Reason> {
        let kept = self.incremental.take();
        let start = || Box::new(Incremental::new(self.new_context()));
        let mut incremental = kept.unwrap_or_else(start);
        let verdict = incremental.solve(terms, &self.scopes, assumptions, &self.options, budget);
        let verdict = self.audited(&mut incremental.context, verdict);
        if incremental.is_worn_out() {
            count(&incremental.context, Some(&incremental.engine), &mut self.counters);
        } else {
            self.incremental = Some(incremental);
        }
        verdict
    }

    /// A verdict whose model is checked.
    fn check_once(
        &mut self,
        terms: &Terms,
        assumptions: &[TermId],
        budget: &Budget,
    ) -> Result<Verdict, Reason> {
        let formulas = || self.scopes.iter().flatten().chain(assumptions).copied();
        if terms.has_variables() && formulas().any(|formula| terms.mentions_variables(formula)) {
            self.solve_from_scratch(terms, assumptions, true, budget)
        } else {
            self.check_ground(terms, assumptions, budget)
        }
    }

    fn new_context(&self) -> Context {
        Context::new(self.options.trace || self.audit.is_some())
    }

    fn audited(&self, context: &mut Context, verdict: Result<Verdict, Reason>) -> Result<Verdict, Reason> {
        let failure = self.audit.and_then(|audit| audit::first_failure(&mut context.build, audit));
        failure.map_or(verdict, |step| Err(Reason::BadStep(step)))
    }

    /// Every counter that is not zero, by name.
    pub fn statistics(&self) -> Vec<(String, u64)> {
        let mut counters = self.counters.clone();
        counters.extend((self.repair.count > 0).then(|| ("repairs".into(), self.repair.count)));
        self.finished.iter().for_each(|last| count(&last.context, last.engines(), &mut counters));
        self.incremental.iter().for_each(|kept| count(&kept.context, Some(&kept.engine), &mut counters));
        counters.into_iter().collect()
    }
}

/// The name that the statistics give each rewrite and inference rule.
pub fn rule_names() -> impl Iterator<Item = String> {
    [normal::rules::ALL, infer::rules::ALL, search::rules::ALL, preprocess::rules::ALL, &theory::rules()]
        .concat()
        .into_iter()
        .map(rule_name)
}

fn count<'a>(
    context: &Context,
    engines: impl IntoIterator<Item = &'a Engine>,
    counters: &mut BTreeMap<String, u64>,
) {
    let rules = context.build.journal.counts();
    let searches = context
        .counters
        .iter()
        .map(|(&name, &count)| (name, count))
        .chain(engines.into_iter().flat_map(Engine::statistics));
    let searches = searches.filter(|counter| counter.1 > 0).map(|(name, count)| (name.into(), count));
    for (name, count) in rules.map(|(rule, count)| (rule_name(rule), count)).chain(searches) {
        *counters.entry(name).or_default() += count;
    }
}

fn rule_name(rule: Rule) -> String {
    format!("rule.{rule}")
}
