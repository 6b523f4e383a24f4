//! Repairs a row of two columns by a cascade of shifts, as a solver for difference constraints does.
//!
//! Pivoting along a chain `x₀ < x₁ < … < xₙ` writes each unknown as a sum of all slacks before it, which takes
//! quadratic room. Here a column is shifted just enough to mend its row, and so is the other column of each row that
//! this breaks, the greatest shift first. If that comes round to undo the first row, the rows on the way sum to a
//! contradiction: all but the last are tight, the last is broken, and every column cancels.

use std::collections::BinaryHeap;

use base::{Int, Map};

use crate::bounds::{BoundId, Side};
use crate::form::{self, Column};
use crate::system::{System, violated_side};
use crate::tableau::{Entry, Row};

/// A smaller tableau cannot fill in enough to matter.
const FEWEST_ROWS: usize = 128;

pub enum Cascade {
    /// These values mend the row, and break none that holds now.
    Shifts(Vec<(Column, Int)>),
    /// These bounds contradict each other.
    Cycle(Vec<BoundId>),
}

enum Failure {
    TooLong,
    Blocked,
}

/// The change of a column, with the bound that it meets and the column whose shift broke that.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    distance: Int,
    column: Column,
    change: Int,
    bound: BoundId,
    after: Option<Column>,
}

/// The entries of a row `±x ± y`.
fn pair(row: &Row) -> Option<[&Entry; 2]> {
    let [a, b] = &row.entries[..] else { return None };
    (row.value.denominator == 1 && form::is_unit(&a.coefficient) && form::is_unit(&b.coefficient))
        .then_some([a, b])
}

impl System {
    /// Tries both columns of a row that lacks `gap` to meet its `bound`, with ever longer cascades.
    pub fn cascade(&self, row: &Row, bound: BoundId, gap: &Int, work: &mut usize) -> Option<Cascade> {
        let [a, b] =
            pair(row).filter(|_| self.tableau.rows().len() >= FEWEST_ROWS && !self.deltas.has_reals())?;
        let (mut ways, mut longest) = (vec![[a, b], [b, a]], 4);
        while !ways.is_empty() {
            for way @ [moved, other] in std::mem::take(&mut ways) {
                let change = gap * &moved.coefficient;
                let first = Shift { distance: gap.abs(), column: moved.column, change, bound, after: None };
                let undoes = |shift: &Shift| {
                    shift.column == other.column
                        && (&shift.change * &other.coefficient).is_negative() != gap.is_negative()
                };
                match self.follow(first, other.column, undoes, longest, work) {
                    Ok(cascade) => return Some(cascade),
                    Err(Failure::TooLong) => ways.push(way),
                    Err(Failure::Blocked) => {}
                }
            }
            longest *= 4;
        }
        None
    }

    /// Shifts each column but the `fixed` one at most once.
    fn follow(
        &self,
        first: Shift,
        fixed: Column,
        undoes: impl Fn(&Shift) -> bool,
        longest: usize,
        work: &mut usize,
    ) -> Result<Cascade, Failure> {
        let (mut pending, mut done) = (BinaryHeap::from([first]), Map::<Column, Shift>::default());
        let (mut effects, mut shifts) = (Map::<Column, Int>::default(), Vec::new());
        while let Some(shift) = pending.pop() {
            let (column, value) = (shift.column, self.tableau.nonbasic_value(shift.column) + &shift.change);
            if undoes(&shift) {
                let path = std::iter::successors(Some(&shift), |shift| done.get(&shift.after?));
                return Ok(Cascade::Cycle(path.map(|shift| shift.bound).collect()));
            } else if done.contains_key(&column) {
                continue;
            } else if column == fixed
                || self.bounds.hard_sides(column).any(|(side, bound)| side.is_beyond(&value, &bound.value))
            {
                return Err(Failure::Blocked);
            } else if done.len() == longest {
                return Err(Failure::TooLong);
            }
            for (row, coefficient) in self.tableau.occurrences(column) {
                *work += 8;
                let effect = effects.entry(row.basic).or_default();
                *effect += coefficient * &shift.change;
                let towards = Side::Upper.through(effect);
                let Some(bound) = self.bounds.hard(row.basic, towards) else { continue };
                let excess = row.value.excess(&bound.value) + &*effect;
                if !towards.is_beyond(&excess, &Int::ZERO)
                    || violated_side(row, &self.bounds) == Some(towards)
                {
                    continue;
                }
                let other = pair(row).into_iter().flatten().find(|entry| entry.column != column);
                let other =
                    other.filter(|other| !done.contains_key(&other.column)).ok_or(Failure::Blocked)?;
                let change = -&excess * &other.coefficient;
                pending.push(Shift {
                    distance: excess.abs(),
                    column: other.column,
                    change,
                    bound: bound.id,
                    after: Some(column),
                });
            }
            shifts.push((column, value));
            done.insert(column, shift);
        }
        Ok(Cascade::Shifts(shifts))
    }
}
