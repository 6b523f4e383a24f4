//! Moves of single nonbasic columns that make a solution smaller or more integral.
//!
//! Invariant: `descend` and `patch` keep every hard bound, and never make an integer unknown fractional.
//! They move standard parts only, and stop short of a bound that a delta would then break.

use base::{Budget, Int, Stop};

use crate::bounds::Side;
use crate::form::{self, Column};
use crate::system::System;

/// A column further from home than this is worth the pivots that it takes to send it back.
const FAR: i64 = 16;
/// Patching solves a congruence, which takes time quadratic in the length of the denominator.
const MAX_PATCHED_BITS: usize = 1 << 13;
/// A second pass catches columns that were blocked by one that moved later in the first.
const DESCENT_PASSES: usize = 2;

impl System {
    /// Moves displaced columns so as to lessen the total distance of the unknowns from their homes.
    pub fn descend(&mut self, budget: &Budget) -> Result<(), Stop> {
        for _ in 0..DESCENT_PASSES {
            let mut moved = false;
            for index in (0..self.displaced.len()).rev() {
                let column = self.displaced[index];
                let home = &self.variables[column.index()].home;
                if !self.is_nonbasic(column) || self.tableau.nonbasic_value(column) == home {
                    self.variables[column.index()].displaced = false;
                    self.displaced.swap_remove(index);
                } else if let Some(value) = self.descent(column) {
                    self.set_value(column, &value);
                    moved = true;
                }
                let rows = self.tableau.occurrences(column).len();
                self.tableau.work += 2 + rows;
                self.charge(budget)?;
            }
            if !moved {
                break;
            }
        }
        Ok(())
    }

    /// Sends home the columns that bounds which are gone left far from it. Rows may then be violated.
    pub fn reset_distant(&mut self) -> bool {
        let mut any = false;
        for index in 0..self.displaced.len() {
            let column = self.displaced[index];
            let home = self.bounds.clamp(column, &self.variables[column.index()].home).clone();
            if self.is_nonbasic(column) && (self.tableau.nonbasic_value(column) - &home).abs() > FAR {
                self.set_value(column, &home);
                any = true;
            }
        }
        any
    }

    /// Makes fractional unknowns integral where moving one column of the row does it.
    pub fn patch(&mut self, budget: &Budget) -> Result<(), Stop> {
        for basic in self.fractional().collect::<Vec<_>>() {
            let Some(row) = self.tableau.row(basic) else { continue };
            if row.value.is_integer() || row.value.denominator.bit_len() > MAX_PATCHED_BITS {
                continue;
            }
            let mut work = 0;
            let repair = row.entries.iter().find_map(|entry| {
                self.bounds.fixed_value(entry.column).is_none().then_some(())?;
                work +=
                    (4 + self.tableau.occurrences(entry.column).len()) * form::cost(&row.value.denominator);
                let (up, period) =
                    solve_congruence(&entry.coefficient, &-&row.value.numerator, &row.value.denominator)?;
                let down = &up - period;
                let changes = if up <= -&down { [up, down] } else { [down, up] };
                let change = changes.into_iter().find(|change| self.keeps_solution(entry.column, change))?;
                Some((entry.column, self.tableau.nonbasic_value(entry.column) + change))
            });
            if let Some((column, value)) = repair {
                self.set_value(column, &value);
            }
            self.tableau.work += work;
            self.charge(budget)?;
        }
        Ok(())
    }

    /// Adds `change` to a basic column, if moving one column of its row does that within all bounds.
    pub fn shift_basic(&mut self, basic: Column, change: &Int) {
        let Some(row) = self.tableau.row(basic) else { return };
        let scaled = change * &row.value.denominator;
        let found = row.entries.iter().find_map(|entry| {
            let step = scaled.div_euclid(&entry.coefficient);
            (&step * &entry.coefficient == scaled && self.keeps_solution(entry.column, &step))
                .then(|| (entry.column, self.tableau.nonbasic_value(entry.column) + step))
        });
        self.tableau.work += 4 * row.entries.len();
        if let Some((column, value)) = found {
            self.set_value(column, &value);
            self.variables[column.index()].home = value;
        }
    }

    fn keeps_solution(&self, column: Column, change: &Int) -> bool {
        self.reach(column, Side::Upper.through(change), change.abs()) == change.abs()
            && self.tableau.occurrences(column).all(|(row, coefficient)| {
                !self.is_integer_unknown(row.basic)
                    || !row.value.is_integer()
                    || (coefficient * change).rem_euclid(&row.value.denominator).is_zero()
            })
    }

    /// How much of `distance` a nonbasic column can move to `side` within all hard bounds.
    fn reach(&self, column: Column, side: Side, mut distance: Int) -> Int {
        if let Some(bound) = self.bounds.hard(column, side) {
            let room = (&bound.value - self.tableau.nonbasic_value(column)).abs();
            distance = distance.min(if self.deltas.overhangs(column, side, bound) { room - 1 } else { room });
        }
        for (row, coefficient) in self.tableau.occurrences(column) {
            if distance.is_zero() {
                break;
            }
            let towards = side.through(coefficient);
            if let Some(bound) = self.bounds.hard(row.basic, towards) {
                let mut room = row.value.excess(&bound.value).abs();
                if self.deltas.row_overhangs(row, towards, bound) && !room.is_zero() {
                    room -= Int::ONE;
                }
                distance = distance.min(room.div_euclid(&coefficient.abs()));
            }
        }
        distance
    }

    /// A value nearer to the column's home at which the unknowns are nearer to theirs.
    fn descent(&self, column: Column) -> Option<Int> {
        let value = self.tableau.nonbasic_value(column);
        let way = &self.variables[column.index()].home - value;
        let side = Side::Upper.through(&way);
        let distance = self.reach(column, side, way.abs());
        if distance.is_zero() {
            return None;
        }
        let unknowns = || self.tableau.occurrences(column).filter(|(row, _)| !self.is_slack(row.basic));
        let integers = unknowns().filter(|(row, _)| !self.is_real(row.basic));
        let stride = integers.fold(Int::ONE, |stride, (row, coefficient)| {
            let denominator = &row.value.denominator;
            form::lcm(&stride, &denominator.div_euclid(&denominator.gcd(coefficient)))
        });
        let distance = &distance - distance.rem_euclid(&stride);
        let change = if side == Side::Upper { distance.clone() } else { -&distance };
        let mut gain = if self.is_slack(column) { Int::ZERO } else { distance };
        for (row, coefficient) in unknowns() {
            let offset = row.value.excess(&self.variables[row.basic.index()].home);
            gain +=
                (offset.abs() - (&offset + coefficient * &change).abs()).div_euclid(&row.value.denominator);
        }
        gain.is_positive().then(|| value + change)
    }
}

/// The least `x >= 0` with `factor * x = residue` modulo `modulus`, and the period of the solutions.
fn solve_congruence(factor: &Int, residue: &Int, modulus: &Int) -> Option<(Int, Int)> {
    let (mut divisor, mut remainder) = (modulus.clone(), factor.rem_euclid(modulus));
    let (mut inverse, mut next) = (Int::ZERO, Int::ONE);
    while !remainder.is_zero() {
        let quotient = divisor.div_euclid(&remainder);
        (divisor, remainder) = (remainder.clone(), divisor - &quotient * remainder);
        (inverse, next) = (next.clone(), inverse - quotient * next);
    }
    let period = modulus.div_euclid(&divisor);
    residue
        .rem_euclid(&divisor)
        .is_zero()
        .then(|| ((residue.div_euclid(&divisor) * inverse).rem_euclid(&period), period))
}
