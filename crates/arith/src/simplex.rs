//! The search for a rational solution: repair one violated row at a time.
//!
//! Invariant: the least violated column is always the one repaired. Once the entering column is the least
//! too, that is Bland's rule, which cannot cycle.

use base::{Budget, Int, Stop};

use crate::bounds::{Bound, BoundId, Side};
use crate::cascade::Cascade;
use crate::form::{self, Column};
use crate::system::{Conflict, System, violated_side};
use crate::tableau::{Entry, Row};

/// Bland's rule is slow, so it takes over only after this many steps more than twice the rows.
const FREE_STEPS: usize = 100;
/// How many columns of a violated row are tried for a repair that needs no pivot.
const SHIFT_TRIALS: usize = 8;

impl System {
    pub fn restore_feasibility(&mut self, budget: &Budget) -> Result<Option<Conflict>, Stop> {
        let mut cycle = Vec::new();
        let stuck = self.repair(Some(&mut cycle), budget)?;
        if !cycle.is_empty() {
            return Ok(Some(self.explain(cycle)));
        }
        let conflict = stuck.and_then(|(basic, side)| {
            let row = self.tableau.row(basic)?;
            let margin = row.value.excess(&self.bounds.hard(basic, side)?.value).abs();
            Some(self.weakest_bounds(row, side, margin))
        });
        Ok(conflict.map(|bounds| self.explain(bounds)))
    }

    /// Meets all hard bounds, or returns a basic column that the others in its row keep beyond its bound on a side.
    pub fn repair_rows(&mut self, budget: &Budget) -> Result<Option<(Column, Side)>, Stop> {
        self.repair(None, budget)
    }

    /// With a place for a `cycle` of contradicting bounds, this may also stop at a row that is one of those.
    fn repair(
        &mut self,
        mut cycle: Option<&mut Vec<BoundId>>,
        budget: &Budget,
    ) -> Result<Option<(Column, Side)>, Stop> {
        let mut steps = 0;
        loop {
            self.charge(budget)?;
            let Some(basic) = self.suspects.pop() else { return Ok(None) };
            let variable = &mut self.variables[basic.index()];
            if variable.dormant && !self.bounds.is_free(basic) {
                variable.dormant = false;
                self.tableau.add_row(basic, &variable.definition);
            }
            let Some(row) = self.tableau.row(basic) else { continue };
            let by_delta = || self.deltas.has_reals().then(|| self.violated_by_delta(row))?;
            let Some(side) = violated_side(row, &self.bounds).or_else(by_delta) else { continue };
            let Some(target) = self.bounds.hard(basic, side) else { continue };
            let (gap, mut work) = (-row.value.excess(&target.value), 2 * row.entries.len());
            steps += 1;
            let bland = steps > FREE_STEPS + 2 * self.tableau.rows().len();
            if !bland
                && gap.is_zero()
                && let Some((column, delta)) = self.harmless_nudge(row, target, SHIFT_TRIALS)
            {
                self.set_delta(column, delta);
            } else if !bland
                && !gap.is_zero()
                && let Some((column, value)) = self.harmless_shift(row, side, &gap)
            {
                self.set_value(column, &value);
            } else if !bland
                && let Some(cycle) = &mut cycle
                && let Some(cascade) = self.cascade(row, target.id, &gap, &mut work)
            {
                match cascade {
                    Cascade::Shifts(values) => {
                        values.iter().for_each(|(column, value)| self.set_value(*column, value))
                    }
                    Cascade::Cycle(bounds) => {
                        **cycle = bounds;
                        self.tableau.work += work;
                        self.suspects.insert(basic);
                        return Ok(Some((basic, side)));
                    }
                }
            } else if let Some(place) = self.entering(row, side, &gap, bland) {
                self.pivot(basic, row.entries[place].column, place, target.clone());
            } else {
                self.suspects.insert(basic);
                return Ok(Some((basic, side)));
            }
            self.tableau.work += work;
        }
    }

    /// How far the entry's column may move to bring its row back from `side`, or `None` for any distance.
    fn room(&self, entry: &Entry, side: Side) -> Option<Int> {
        let bound = self.bounds.hard(entry.column, side.opposite().through(&entry.coefficient))?;
        Some((&bound.value - self.tableau.nonbasic_value(entry.column)).abs())
    }

    /// Whether a column with no room in its standard part has none in its delta either.
    fn is_delta_tight(&self, entry: &Entry, side: Side) -> bool {
        let bound = || self.bounds.hard(entry.column, side.opposite().through(&entry.coefficient));
        !self.deltas.has_reals()
            || bound().is_some_and(|bound| self.deltas.nonbasic(entry.column) == i64::from(bound.delta))
    }

    /// A whole move of one column that closes the `gap` in a row's numerator and breaks no other row. It keeps
    /// the tableau sparse, and leaves fewer rows violated in their standard parts, so it cannot cycle.
    fn harmless_shift(&self, row: &Row, side: Side, gap: &Int) -> Option<(Column, Int)> {
        let distance = gap.abs();
        let able = row.entries.iter().filter(|entry| {
            form::is_unit(&entry.coefficient) && self.room(entry, side).is_none_or(|room| room >= distance)
        });
        able.take(SHIFT_TRIALS).find_map(|entry| {
            let change = gap * &entry.coefficient;
            let harmless = self.tableau.occurrences(entry.column).all(|(other, coefficient)| {
                let effect = coefficient * &change;
                let towards = Side::Upper.through(&effect);
                self.bounds.hard(other.basic, towards).is_none_or(|bound| {
                    !towards.is_beyond(&(other.value.excess(&bound.value) + effect), &Int::ZERO)
                })
            });
            harmless.then(|| (entry.column, self.tableau.nonbasic_value(entry.column) + change))
        })
    }

    /// The place of the column to pivot on. The best one stays within its bounds, keeps the tableau
    /// integral, and causes the least fill.
    fn entering(&self, row: &Row, side: Side, gap: &Int, bland: bool) -> Option<usize> {
        let distance = gap.abs();
        let ranked = row.entries.iter().enumerate().filter_map(|(place, entry)| {
            let overshoots = match self.room(entry, side) {
                Some(room) if room.is_zero() && self.is_delta_tight(entry, side) => return None,
                room => room.is_some_and(|room| room * entry.coefficient.abs() < distance),
            };
            let fill = self.tableau.occurrences(entry.column).len();
            let rank =
                (overshoots, !form::is_unit(&entry.coefficient), fill, !self.bounds.is_free(entry.column));
            Some(((!bland).then_some(rank), entry.column, place))
        });
        ranked.min().map(|(.., place)| place)
    }

    fn pivot(&mut self, leaving: Column, entering: Column, place: usize, target: Bound) {
        let touched = self.tableau.occurrences(entering).map(|(row, _)| row.basic).chain([entering]);
        let idle: Vec<Column> =
            touched.filter(|&column| self.is_slack(column) && self.bounds.is_free(column)).collect();
        for &slack in idle.iter().filter(|&&slack| slack != entering) {
            self.put_to_sleep(slack);
        }
        self.pivots += 1;
        self.tableau.pivot(leaving, place, target.value, |row| self.suspects.inspect(row, &self.bounds));
        if self.deltas.has_reals() {
            self.set_delta(leaving, target.delta.into());
        }
        self.note_displaced(leaving);
        if idle.last() == Some(&entering) {
            self.put_to_sleep(entering);
        }
    }

    fn put_to_sleep(&mut self, slack: Column) {
        self.tableau.remove_row(slack);
        self.variables[slack.index()].dormant = true;
    }

    /// The bounds that keep a row beyond `side`, each traded for an earlier one while the `margin` lasts.
    /// Some of the margin is always left, so strictness matters only if there was none, and then nothing is traded.
    fn weakest_bounds(&self, row: &Row, side: Side, mut margin: Int) -> Vec<BoundId> {
        let others = row
            .entries
            .iter()
            .map(|entry| (entry.column, side.opposite().through(&entry.coefficient), &entry.coefficient));
        let mut ids = Vec::new();
        for (column, side, coefficient) in others.chain([(row.basic, side, &row.value.denominator)]) {
            let Some(mut bound) = self.bounds.hard(column, side) else { continue };
            while let Some(weaker) = self.bounds.weaker(bound.id) {
                let loss = ((&weaker.value - &bound.value) * coefficient).abs();
                if loss >= margin {
                    break;
                }
                margin -= loss;
                bound = weaker;
            }
            ids.push(bound.id);
        }
        ids
    }
}
