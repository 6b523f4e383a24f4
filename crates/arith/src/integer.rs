//! The final check: from a rational solution to a small integer one, by ever costlier means.
//!
//! Invariant: a split is only asked for on a form whose value is fractional, so either branch excludes the
//! current solution. With reals, components are solved without the constraints that hold one, so a conflict
//! among them is final, and a solution has yet to be completed.

use base::{Budget, Int, Map, Set, Stop};

use crate::branch::Verdict;
use crate::component::{Component, Finding};
use crate::cut::Cut;
use crate::form::{Column, Form};
use crate::system::{Conflict, System};

/// Nodes for branching on the unknowns themselves, besides two for each fractional one.
const DIRECT_NODES: usize = 8;
/// Nodes for a component's search. The limit doubles with each search in a row that gives up.
const COMPONENT_NODES: usize = 200;
const MOST_DOUBLINGS: u32 = 5;
/// A bound that is retracted can leave a column far from its preferred value. Resetting those columns may always
/// cost this many ticks. After a costlier reset, the next waits until other work has cost as much.
const FREE_RESET: u64 = 20_000;
/// Projections alone may exclude the points of a bounded problem one by one, so a split follows this many.
const PROJECTIONS_PER_SPLIT: u64 = 7;

pub enum Answer {
    Integral,
    Conflict(Conflict),
    Split(Form),
    Cut(Cut),
}

#[derive(Default)]
pub struct IntegerSearch {
    /// Whether bounds were retracted since values were last made small.
    pub loosened: bool,
    /// The ticks that other work must take before the next reset.
    reset_debt: u64,
    last_seen: u64,
    failures: u32,
    /// How many integer points had no reals to go with them.
    incomplete: u64,
    pub searches: u64,
    pub components: u64,
    pub splits: u64,
    pub cuts: u64,
}

impl IntegerSearch {
    pub fn run(&mut self, system: &mut System, budget: &Budget) -> Result<Answer, Stop> {
        if let Some(conflict) = system.check(budget)? {
            return Ok(Answer::Conflict(conflict));
        }
        let start = budget.spent();
        // A count that went down belongs to a new query.
        self.reset_debt =
            self.reset_debt.saturating_sub(start.checked_sub(self.last_seen).unwrap_or(u64::MAX));
        let mut was_reset = false;
        if std::mem::take(&mut self.loosened) {
            system.descend(budget)?;
            was_reset = self.reset_debt == 0 && system.reset_distant();
        }
        let answer = self.search(system, budget)?;
        if system.deltas.has_reals() && matches!(answer, Answer::Integral) {
            system.fix_delta();
        }
        self.last_seen = budget.spent();
        if was_reset {
            self.reset_debt = (self.last_seen - start).saturating_sub(FREE_RESET);
        }
        Ok(answer)
    }

    fn search(&mut self, system: &mut System, budget: &Budget) -> Result<Answer, Stop> {
        if let Some(conflict) = system.check(budget)? {
            return Ok(Answer::Conflict(conflict));
        }
        system.tableau.work += system.tableau.rows().len() / 4;
        if system.fractional().next().is_none() {
            return Ok(Answer::Integral);
        }
        self.searches += 1;
        system.patch(budget)?;
        let nodes = DIRECT_NODES + 2 * system.fractional().count();
        let answer = match system.branch_and_bound(nodes, System::range_rank, budget)? {
            Verdict::Integral => Answer::Integral,
            Verdict::Conflict(conflict) => Answer::Conflict(conflict),
            Verdict::Open => self.search_components(system, budget)?,
        };
        if matches!(answer, Answer::Integral) {
            system.descend(budget)?;
        }
        let gave_up = matches!(answer, Answer::Split(_) | Answer::Cut(_));
        self.failures = if gave_up { MOST_DOUBLINGS.min(self.failures + 1) } else { 0 };
        Ok(answer)
    }

    fn search_components(&mut self, system: &mut System, budget: &Budget) -> Result<Answer, Stop> {
        if let Some(conflict) = system.check(budget)? {
            return Ok(Answer::Conflict(conflict));
        }
        let (mut seen, mut values, mut split) = (Set::default(), Map::default(), None);
        for start in system.fractional().collect::<Vec<_>>() {
            if !seen.contains(&start) {
                self.components += 1;
                let component = Component::around(start, system, &mut seen);
                match component.solve(system, COMPONENT_NODES << self.failures, budget)? {
                    Finding::Solution(solution) => values.extend(solution),
                    Finding::Conflict(bounds) => return Ok(Answer::Conflict(system.explain(bounds))),
                    Finding::Split(form) => split = split.or(Some(form)),
                }
            }
        }
        if let Some(form) = split {
            // Cuts alone can converge very slowly, so there are never more of them than splits.
            if self.cuts < self.splits
                && let Some(cut) = system.gomory_cut()
            {
                self.cuts += 1;
                return Ok(Answer::Cut(cut));
            }
            self.splits += 1;
            return Ok(Answer::Split(form));
        }
        if system.deltas.has_reals() {
            return self.complete(system, &values, budget);
        }
        system.install(&values);
        Ok(system.check(budget)?.map_or(Answer::Integral, Answer::Conflict))
    }

    /// Looks for reals to go with a solution of the integer constraints.
    fn complete(
        &mut self,
        system: &mut System,
        values: &Map<Column, Int>,
        budget: &Budget,
    ) -> Result<Answer, Stop> {
        let Some(cut) = system.complete(values, budget)? else { return Ok(Answer::Integral) };
        if let Some(conflict) = system.check(budget)? {
            return Ok(Answer::Conflict(conflict));
        }
        let Some(unknown) = system.fractional().min_by_key(|&unknown| (system.range_rank(unknown), unknown))
        else {
            return Ok(Answer::Integral);
        };
        self.incomplete += 1;
        if self.incomplete.is_multiple_of(PROJECTIONS_PER_SPLIT + 1) {
            self.splits += 1;
            return Ok(Answer::Split(Form::from_iter([(unknown, Int::ONE)])));
        }
        Ok(Answer::Cut(cut))
    }
}
