//! Completes integer values with real ones, or learns an integer constraint that says why there are none.
//!
//! With the integer columns pinned to a point, the simplex moves only real ones. If it gets stuck, the row is an
//! identity between a sum of real columns and a sum of integer ones, so the bounds of the former bound the latter.
//! That inequality holds no real, excludes the point, and may be rounded. From `2x - 2n = 1` and `x - m = 0` comes
//! `2m - 2n >= 1`, and so `m - n >= 1`. This is Benders' decomposition.
//!
//! Given bounds have finitely many such rows, and the point keeps the cuts that are asserted. So a mixed search
//! ends whenever the integer searches in it do, however unbounded the problem.

use base::{Budget, Int, Map, Stop};

use crate::bounds::{Cause, Premise, Side};
use crate::cut::Cut;
use crate::form::{self, Column, Form};
use crate::system::System;
use crate::tableau::Row;

impl System {
    /// Moves some integer unknowns to new values, at which all are integral and the integer constraints hold.
    /// Finds reals to go with them, or a cut that they break. After a cut, rows may be violated.
    pub fn complete(&mut self, values: &Map<Column, Int>, budget: &Budget) -> Result<Option<Cut>, Stop> {
        let pinned = (0..self.variables.len())
            .map(Column::new)
            .filter(|&column| !self.is_real(column) && (!self.is_slack(column) || self.is_nonbasic(column)));
        let point: Vec<_> = pinned.map(|column| (column, self.value_with(values, column))).collect();
        self.tableau.work += 4 * self.variables.len();
        let level = self.level();
        self.push_level();
        for (column, value) in point {
            if self.is_nonbasic(column) {
                self.set_value(column, &value);
            } else {
                self.suspects.insert(column);
            }
            for side in Side::BOTH {
                self.bounds.push(column, side, (value.clone(), 0), Cause::Given(Premise::Branch(0)), true);
            }
        }
        let stuck = self.repair_rows(budget);
        self.backtrack(level);
        Ok(stuck?.and_then(|(basic, side)| Some(self.project(self.tableau.row(basic)?, side))))
    }

    /// The bound that the real columns of a row which is stuck beyond `side` put on its integer columns.
    fn project(&self, row: &Row, side: Side) -> Cut {
        // The terms sum to zero, and each has a lower bound that keeps the row stuck.
        let sign = if side == Side::Upper { 1 } else { -1 };
        let entries = row.entries.iter().map(|entry| (entry.column, &entry.coefficient * sign));
        let mut cut = Cut { premises: Vec::new(), terms: Form::new(), bound: Int::ZERO };
        let mut is_strict = false;
        for (column, factor) in entries.chain([(row.basic, &row.value.denominator * -sign)]) {
            if self.is_real(column) {
                let bound = self.bounds.hard(column, Side::Lower.through(&factor));
                let bound = bound.expect("a column without this bound could repair the row");
                cut.premises.push(bound.id);
                cut.bound -= &factor * &bound.value;
                is_strict |= bound.delta != 0;
            } else {
                self.expand(column, factor, &mut cut.terms);
            }
        }
        cut.bound -= Int::from(i64::from(is_strict));
        cut.terms = form::collect(cut.terms);
        debug_assert!(!cut.terms.is_empty(), "the bounds have a rational solution");
        cut
    }
}
