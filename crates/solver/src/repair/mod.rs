//! Answers a query in a long run by repairing the last model, so that it costs what has changed.
//!
//! Only the formulas that the model breaks are solved: first with the older constants held at their values, then
//! with the older strings only growing at their ends, and then freely. A formula that the free solution breaks joins
//! them. If those few are unsatisfiable, so is the query. After some attempts the incremental search takes over.

mod standing;

use base::{Budget, Stop};
use eval::{Error, Evaluator};
use infer::{Options, Reason};
use normal::schedule::STEP;
use term::{Mark, Model, Op, SymbolId, TermId, Terms, Value};

use self::standing::{Standing, Undo, keys};
use crate::Verdict;
use crate::context::{Context, Pin};
use crate::scratch::Scratch;

/// A query with fewer conjuncts than this is cheap anyway.
const FEWEST_FORMULAS: usize = 24;
/// At most this share of the formulas is solved apart.
const LARGEST_SHARE: usize = 4;
/// Once a formula is broken, the others are evaluated until this many more have been true than came before it.
const LONGEST_RUN: usize = 32;
const FREE_ATTEMPTS: u64 = 6;
/// After failures in a row, the next attempt waits for twice as many queries each time, up to this many doublings.
const MOST_DOUBLINGS: u32 = 8;

#[derive(Default)]
pub struct Repair {
    standing: Standing,
    /// The number of assertions from which on they cannot be indexed.
    refused: Option<usize>,
    failures: u32,
    /// How many queries are still to be left to the search.
    pause: u32,
    pub count: u64,
}

/// One query.
struct Attempts<'a> {
    standing: &'a mut Standing,
    terms: &'a Terms,
    assumptions: &'a [TermId],
    options: &'a Options,
    budget: &'a Budget,
    /// The assertions and the assumptions that are being solved.
    working: [Vec<TermId>; 2],
}

impl Repair {
    pub fn truncate(&mut self, assertions: usize) {
        self.standing.truncate(assertions);
        self.refused.take_if(|first| *first >= assertions);
    }

    pub fn forget(&mut self, mark: Mark) {
        self.standing.forget(mark);
    }

    /// Indexes the assertions that are new, and says whether repairs are worth trying.
    pub fn follow(
        &mut self,
        terms: &Terms,
        scopes: &[Vec<TermId>],
        count: usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let new = Vec::from_iter(
            scopes.iter().rev().flat_map(|scope| scope.iter().rev()).take(if self.refused.is_some() {
                0
            } else {
                count - self.standing.assertions()
            }),
        );
        for &assertion in new.into_iter().rev() {
            if !self.standing.add(terms, assertion, budget)? {
                self.refused = Some(self.standing.assertions());
                break;
            }
        }
        Ok(self.refused.is_none() && self.standing.len() >= FEWEST_FORMULAS)
    }

    /// Takes the checked model of a query that was left to the search.
    pub fn adopt(&mut self, terms: &Terms, model: &Model) {
        if self.pause <= 1 {
            self.standing.adopt(terms, model);
        }
    }

    /// A model that this returns has been checked.
    pub fn solve(
        &mut self,
        terms: &Terms,
        assumptions: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Stop> {
        if self.pause > 0 {
            self.pause -= 1;
            return Ok(None);
        }
        let working = Default::default();
        let verdict =
            Attempts { standing: &mut self.standing, terms, assumptions, options, budget, working }.run()?;
        self.failures = if verdict.is_some() {
            self.failures.saturating_sub(1)
        } else {
            MOST_DOUBLINGS.min(self.failures + 1)
        };
        self.pause = if verdict.is_some() { 0 } else { (1 << self.failures) / 2 - 1 };
        self.count += u64::from(verdict.is_some());
        Ok(verdict)
    }
}

impl Attempts<'_> {
    fn run(&mut self) -> Result<Option<Verdict>, Stop> {
        self.standing.advance(self.terms, self.budget)?;
        let Some(broken) = self.broken(self.standing.holding..self.standing.len())? else { return Ok(None) };
        if self.take_in(broken) {
            return Ok(Some(self.accept()));
        }
        let Some((settled, has_others)) = self.settled()? else { return Ok(None) };
        let has_strings = settled.iter().any(|(_, value)| matches!(value, Value::Str(_)));
        for is_prefix in [false, true]
            .into_iter()
            .filter(|&is_prefix| if is_prefix { has_strings } else { has_others && !settled.is_empty() })
        {
            let pins = Vec::from_iter(settled.iter().cloned().map(|(symbol, value)| Pin {
                symbol,
                value,
                is_prefix,
            }));
            let Some(Verdict::Sat(part)) = self.search(&pins, 0)? else { continue };
            if let Some(broken) = self.try_on(part)?
                && self.take_in(broken)
            {
                return Ok(Some(self.accept()));
            }
        }
        let mut exclusions = 0;
        for _ in 0..FREE_ATTEMPTS {
            // The plainest values are the likeliest to have been blocked too.
            let seed =
                if exclusions > 1 { self.standing.len() as u64 * FREE_ATTEMPTS + exclusions } else { 0 };
            let broken = match self.search(&[], seed)? {
                Some(Verdict::Sat(part)) => self.try_on(part)?,
                other => return Ok(other),
            };
            let Some(broken) = broken else { break };
            exclusions += u64::from(broken[0].iter().any(|&formula| self.is_exclusion(formula)));
            if self.take_in(broken) {
                return Ok(Some(self.accept()));
            }
        }
        Ok(None)
    }

    /// Adds formulas to the working ones, and says whether there are none.
    fn take_in(&mut self, broken: [Vec<TermId>; 2]) -> bool {
        self.working.iter_mut().zip(&broken).for_each(|(working, new)| working.extend(new));
        broken.iter().all(Vec::is_empty)
    }

    fn is_exclusion(&self, formula: TermId) -> bool {
        let is_unequal = |formula| match (self.terms.op(formula), self.terms.args(formula)) {
            (Op::Not, &[inner]) => matches!(self.terms.op(inner), Op::Eq | Op::And),
            (op, _) => op == Op::Distinct,
        };
        is_unequal(formula)
            || self.terms.op(formula) == Op::Or
                && self.terms.args(formula).iter().all(|&case| is_unequal(case))
    }

    fn accept(&mut self) -> Verdict {
        self.standing.holding = self.standing.len();
        Verdict::Sat(self.standing.model.clone())
    }

    /// The assumptions and the `open` formulas that the model breaks, unless they are too many or have no value. The
    /// search for them ends at a long run of true ones.
    fn broken(&mut self, open: impl IntoIterator<Item = usize>) -> Result<Option<[Vec<TermId>; 2]>, Stop> {
        let (mut evaluator, mut broken) =
            (Evaluator::new(self.terms, &self.standing.model, self.budget), [Vec::new(), Vec::new()]);
        let (mut room, mut last) = (
            (self.standing.len() / LARGEST_SHARE).saturating_sub(self.working.iter().map(Vec::len).sum()),
            None,
        );
        let assertions = open.into_iter().map(|index| (Some(index), self.standing.formula(index)));
        let mut last_broken = self.standing.last_broken;
        for (place, (index, formula)) in
            self.assumptions.iter().map(|&formula| (None, formula)).chain(assertions).enumerate()
        {
            match evaluator.holds(formula) {
                Ok(true) if last.is_some_and(|last| place > 2 * last + LONGEST_RUN) => break,
                Ok(true) => {}
                Ok(false) if room > 0 => {
                    broken[usize::from(index.is_none())].push(formula);
                    last_broken = index.filter(|&index| index < self.standing.holding).unwrap_or(last_broken);
                    (room, last) = (room - 1, Some(place));
                }
                Err(Error::Stopped(stop)) if stop != Stop::Effort => return Err(stop),
                _ => return Ok(None),
            }
        }
        drop(evaluator);
        self.standing.last_broken = last_broken;
        Ok(Some(broken))
    }

    /// What the model breaks with `part` laid over it. That stays only if it breaks nothing.
    fn try_on(&mut self, part: Model) -> Result<Option<[Vec<TermId>; 2]>, Stop> {
        let mut undo = Undo::default();
        let open = self.standing.change(self.terms, part, &mut undo);
        let broken = self.broken(open);
        if !matches!(&broken, Ok(Some(broken)) if broken.iter().all(Vec::is_empty)) {
            self.standing.undo(undo);
        }
        broken
    }

    /// The constants of the working formulas that others depend on, with their values, and whether there are more.
    #[expect(clippy::type_complexity, reason = "it is used once")]
    fn settled(&self) -> Result<Option<(Vec<(SymbolId, Value)>, bool)>, Stop> {
        let mut symbols = Vec::new();
        for &formula in self.working.iter().flatten() {
            let Some(keys) = keys(self.terms, formula, &mut 0, self.budget)? else { return Ok(None) };
            symbols.extend(keys.into_iter().flatten());
        }
        symbols.sort_unstable();
        symbols.dedup();
        let value = |&symbol: &SymbolId| {
            let declared = self.terms.symbol(symbol);
            let is_pinned = declared.params.is_empty()
                && declared.sort.id().is_none()
                && self.standing.is_settled(symbol);
            is_pinned
                .then(|| {
                    self.standing
                        .model
                        .constants
                        .get(&symbol)
                        .cloned()
                        .or_else(|| Value::default_of(declared.sort))
                })?
                .map(|value| (symbol, value))
        };
        let settled = Vec::from_iter(symbols.iter().filter_map(value));
        let has_others = settled.len() < symbols.len();
        Ok(Some((settled, has_others)))
    }

    /// The verdict on the working formulas, if one turn gives any.
    fn search(&self, pins: &[Pin], seed: u64) -> Result<Option<Verdict>, Stop> {
        let (options, [assertions, assumptions]) = (Options { seed, ..self.options.clone() }, &self.working);
        let solve = || {
            Scratch::load(
                Context::new(options.trace),
                self.terms,
                assertions,
                assumptions,
                pins,
                &options,
                self.budget,
            )?
            .solve(self.terms, &options, self.budget)
        };
        Ok(STEP.run(self.budget, || Reason::apart(solve()))?.and_then(Result::ok))
    }
}
