//! Strict bounds, met by values with an infinitesimal part.
//!
//! A value is `standard + k * δ` for a positive δ that is as small as need be, and `x < c` is the bound
//! `x <= c - δ`. Such values are ordered, so the simplex and Bland's rule work on them as on rationals. The
//! tableau holds the standard parts. Only nonbasic columns store their `k`, their *delta*: a row's is summed
//! when its standard part ties with a bound, so a system without reals never meets one.
//!
//! Invariant: a nonbasic column that is not real has the delta zero.

use base::{Int, Ratio};

use crate::bounds::{Bound, Side};
use crate::form::{self, Column, Fraction};
use crate::system::System;
use crate::tableau::Row;

/// A repair without a pivot makes no delta larger than this, which keeps the concrete δ simple.
const MOST_DELTA: i64 = 1 << 8;

#[derive(Default)]
pub struct Deltas {
    /// It ends at the last real column. An entry is meaningful while its column is nonbasic.
    of_column: Vec<i64>,
    /// The concrete δ is two to the minus this.
    halvings: usize,
}

impl Deltas {
    pub fn add_real(&mut self, column: Column) {
        self.of_column.resize(column.index() + 1, 0);
    }

    #[inline]
    pub fn has_reals(&self) -> bool {
        !self.of_column.is_empty()
    }

    #[inline]
    pub fn nonbasic(&self, column: Column) -> i64 {
        self.of_column.get(column.index()).copied().unwrap_or(0)
    }

    /// The numerator of a row's delta, over the row's denominator.
    pub fn of_row(&self, row: &Row) -> Int {
        let mut sum = Int::ZERO;
        for entry in &row.entries {
            let delta = self.nonbasic(entry.column);
            if delta != 0 {
                sum += &entry.coefficient * delta;
            }
        }
        sum
    }

    /// The numerator of the row's delta less that of a bound.
    fn excess(&self, row: &Row, bound: &Bound) -> Int {
        self.of_row(row) - &row.value.denominator * i64::from(bound.delta)
    }

    /// Whether the row would break its bound on `side` if their standard parts were equal.
    #[inline]
    pub fn row_overhangs(&self, row: &Row, side: Side, bound: &Bound) -> bool {
        self.has_reals() && side.is_beyond(&self.excess(row, bound), &Int::ZERO)
    }

    /// Whether a nonbasic column would break its bound on `side` if their standard parts were equal.
    #[inline]
    pub fn overhangs(&self, column: Column, side: Side, bound: &Bound) -> bool {
        side.is_beyond(&self.nonbasic(column), &i64::from(bound.delta))
    }
}

impl System {
    /// The delta of any column.
    pub fn delta(&self, column: Column) -> Fraction {
        let variable = &self.variables[column.index()];
        match self.tableau.row(column) {
            Some(row) => {
                Fraction { numerator: self.deltas.of_row(row), denominator: row.value.denominator.clone() }
            }
            None if variable.dormant => self.delta_of_form(&variable.definition),
            None => Fraction::whole(self.deltas.nonbasic(column).into()),
        }
    }

    fn delta_of_form(&self, form: &[(Column, Int)]) -> Fraction {
        let mut sum = Fraction::whole(Int::ZERO);
        if self.deltas.has_reals() {
            form.iter().for_each(|(unknown, factor)| sum.add_multiple(factor, &self.delta(*unknown)));
        }
        sum
    }

    /// Whether the value of a form over unknowns is an integer, which `n + δ` is not.
    pub fn is_integral(&self, form: &[(Column, Int)]) -> bool {
        self.evaluate(form).is_integer() && self.delta_of_form(form).numerator.is_zero()
    }

    /// The value of a form over unknowns, rounded down. That of `n - δ` is `n - 1`.
    pub fn floor(&self, form: &[(Column, Int)]) -> Int {
        let value = self.evaluate(form);
        if value.is_integer() && self.delta_of_form(form).numerator.is_negative() {
            return value.floor() - 1;
        }
        value.floor()
    }

    /// Whether a row gives an integer unknown an infinitesimal part.
    #[inline(never)]
    pub fn is_off_by_delta(&self, row: &Row) -> bool {
        self.is_integer_unknown(row.basic) && !self.deltas.of_row(row).is_zero()
    }

    /// The side on which a row breaks a hard bound by its delta alone.
    pub fn violated_by_delta(&self, row: &Row) -> Option<Side> {
        self.ties(row).find(|&(side, bound)| self.deltas.row_overhangs(row, side, bound)).map(|tie| tie.0)
    }

    /// The hard bounds whose standard parts equal the row's.
    fn ties(&self, row: &Row) -> impl Iterator<Item = (Side, &Bound)> {
        self.bounds.hard_sides(row.basic).filter(|(_, bound)| row.value.excess(&bound.value).is_zero())
    }

    /// The delta nearest to `delta` that the hard bounds of a nonbasic column allow at its standard part.
    fn allowed_delta(&self, column: Column, mut delta: i64) -> i64 {
        for (side, bound) in self.bounds.hard_sides(column) {
            if side.is_beyond(&delta, &bound.delta.into())
                && bound.value == *self.tableau.nonbasic_value(column)
            {
                delta = bound.delta.into();
            }
        }
        delta
    }

    /// Gives a nonbasic column the allowed delta nearest to `delta`, and suspects the rows that their deltas now
    /// make violated. With reals about, this follows every change to a nonbasic column.
    pub fn set_delta(&mut self, column: Column, delta: i64) {
        if self.is_real(column) {
            self.deltas.of_column[column.index()] = self.allowed_delta(column, delta);
        }
        let rows = self.tableau.occurrences(column).len();
        self.tableau.work += rows;
        for (row, _) in self.tableau.occurrences(column) {
            if !self.suspects.contains(row.basic) && self.violated_by_delta(row).is_some() {
                self.suspects.insert(row.basic);
            }
        }
    }

    /// A new delta for one real column that repairs a row which ties with `target`, and breaks no other row.
    pub fn harmless_nudge(&self, row: &Row, target: &Bound, trials: usize) -> Option<(Column, i64)> {
        let gap = -self.deltas.excess(row, target);
        let able = row.entries.iter().filter_map(|entry| {
            (form::is_unit(&entry.coefficient) && self.is_real(entry.column)).then_some(())?;
            let delta = (&gap * &entry.coefficient + self.deltas.nonbasic(entry.column)).to_i64()?;
            ((-MOST_DELTA..=MOST_DELTA).contains(&delta) && self.allowed_delta(entry.column, delta) == delta)
                .then_some((entry.column, delta))
        });
        able.take(trials).find(|&(column, delta)| {
            self.tableau.occurrences(column).all(|(other, coefficient)| {
                let effect = coefficient * (delta - self.deltas.nonbasic(column));
                self.ties(other).all(|(side, bound)| {
                    !side.is_beyond(&(self.deltas.excess(other, bound) + &effect), &Int::ZERO)
                })
            })
        })
    }

    /// Picks the largest δ among 1, 1/2, 1/4 ... at which a solution keeps its hard bounds, and so all others.
    /// The integer columns are integral, so δ does not move them.
    pub fn fix_delta(&mut self) {
        let mut halvings = 0;
        for column in (0..self.deltas.of_column.len()).map(Column::new) {
            if !self.is_real(column) || self.bounds.is_free(column) {
                continue;
            }
            // Both have the denominator of the column's row, or one.
            let (value, drift) = (self.value(column), self.delta(column).numerator);
            for (side, bound) in self.bounds.hard_sides(column) {
                let room = value.excess(&bound.value).abs();
                if side.is_beyond(&drift, &Int::ZERO) && !room.is_zero() {
                    let needed = drift.abs() + i64::from(bound.delta != 0);
                    while &room << halvings < needed {
                        halvings += 1;
                    }
                }
            }
        }
        self.tableau.work += self.deltas.of_column.len();
        self.deltas.halvings = halvings;
    }

    /// The column's value at the δ that was last fixed.
    pub fn concrete_value(&self, column: Column) -> Ratio {
        let (value, delta) = (self.value(column), self.delta(column));
        &Ratio::new(value.numerator, value.denominator)
            + &Ratio::new(delta.numerator, &delta.denominator << self.deltas.halvings)
    }
}
