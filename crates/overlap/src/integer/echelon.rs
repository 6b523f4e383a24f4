//! Linear equalities in reduced echelon form.
//!
//! Invariant: a row's pivot has a positive coefficient there, and occurs in no other row.

use base::{Budget, Stop};

use super::{Constraint, Sum, Unknown};

#[derive(Default)]
pub(crate) struct Echelon {
    rows: Vec<(Unknown, Constraint)>,
}

impl Echelon {
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Unknown, &Constraint)> {
        self.rows.iter().map(|(pivot, row)| (*pivot, row))
    }

    /// A positive multiple of `sum`, written without pivots.
    pub(crate) fn reduce(&self, mut sum: Sum) -> Sum {
        for (pivot, row) in &self.rows {
            sum.cancel(*pivot, &row.sum);
        }
        sum
    }

    /// Adds `sum = 0`. Returns `false` if the rows then have no integer solution.
    pub(crate) fn add(&mut self, sum: Sum, budget: &Budget) -> Result<bool, Stop> {
        let mut new = Constraint::zero(self.reduce(sum));
        budget.charge(2 + self.rows.len() + 2 * new.sum.summands.len())?;
        if !new.tighten() {
            return Ok(false);
        }
        // With the signed unknowns as pivots, the other rows speak of naturals only.
        let best = new.sum.summands.iter().min_by_key(|(unknown, c)| (!unknown.is_signed(), c.abs()));
        let Some((pivot, is_negative)) = best.map(|(unknown, c)| (*unknown, c.is_negative())) else {
            return Ok(true);
        };
        if is_negative {
            new.sum = -&new.sum;
        }
        for (_, row) in &mut self.rows {
            if row.sum.cancel(pivot, &new.sum) {
                budget.charge(row.sum.summands.len() * (1 + row.sum.summands[0].1.bit_len() / 32))?;
                if !row.tighten() {
                    return Ok(false);
                }
            }
        }
        self.rows.push((pivot, new));
        Ok(true)
    }
}
