//! Gomory's mixed-integer cuts.
//!
//! Write each nonbasic column of a fractional row as its bound plus or minus a distance `y >= 0`. Modulo the
//! row's denominator `d`, the row says `sum of f * y = r` for some `0 < r < d`. Every solution of that has
//! `sum of min(f / r, (d - f) / (d - r)) * y >= 1`, which the current one, with every `y = 0`, breaks.

use base::Int;

use crate::bounds::{BoundId, Side};
use crate::form::{self, Form};
use crate::system::System;
use crate::tableau::Row;

/// Cuts from rows with longer denominators slow the simplex more than they help.
const MOST_DENOMINATOR_BITS: usize = 16;

/// The bounds `premises` imply `terms <= bound`, which is over integer unknowns.
pub struct Cut {
    pub premises: Vec<BoundId>,
    pub terms: Form,
    pub bound: Int,
}

impl System {
    /// A cut from the shortest row that gives one.
    pub fn gomory_cut(&self) -> Option<Cut> {
        let rows = self.fractional().filter_map(|unknown| self.tableau.row(unknown));
        let mut rows: Vec<&Row> =
            rows.filter(|row| row.value.denominator.bit_len() <= MOST_DENOMINATOR_BITS).collect();
        rows.sort_by_key(|row| row.entries.len());
        rows.into_iter().find_map(|row| self.cut_from(row))
    }

    fn cut_from(&self, row: &Row) -> Option<Cut> {
        // A cut through a real column would not be over integer unknowns.
        if row.entries.iter().any(|entry| self.is_real(entry.column)) {
            return None;
        }
        let modulus = &row.value.denominator;
        let residue = (-&row.value.numerator).rem_euclid(modulus);
        let complement = modulus - &residue;
        let mut cut = Cut { premises: Vec::new(), terms: Form::new(), bound: -(&residue * &complement) };
        for entry in row.entries.iter().filter(|entry| !entry.coefficient.rem_euclid(modulus).is_zero()) {
            let value = self.tableau.nonbasic_value(entry.column);
            let tight = |side| self.bounds.known(entry.column, side).filter(|bound| bound.value == *value);
            let (lower, upper) = (tight(Side::Lower), tight(Side::Upper));
            cut.premises.extend(lower.into_iter().chain(upper).map(|bound| bound.id));
            let sign = match (lower, upper) {
                (None, None) => return None,
                (Some(_), Some(_)) => continue,
                (Some(_), None) => 1,
                (None, Some(_)) => -1,
            };
            let part = (&entry.coefficient * sign).rem_euclid(modulus);
            let weight = (&part * &complement).min((modulus - part) * &residue) * -sign;
            cut.bound += &weight * value;
            self.expand(entry.column, weight, &mut cut.terms);
        }
        cut.terms = form::collect(cut.terms);
        (!cut.terms.is_empty()).then_some(cut)
    }
}

#[cfg(test)]
mod tests {
    use base::Budget;

    use super::*;
    use crate::bounds::Premise;
    use crate::form::Column;

    #[test]
    fn cuts_off_the_vertex_and_no_integer_point() {
        let mut cuts = 0;
        for seed in 0..600 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut system = System::default();
            let unknowns = [(); 3].map(|()| system.add_unknown(Some(Int::ZERO), None, &Int::ZERO));
            let mut constraints = Vec::new();
            for number in 0..4 {
                let mut terms =
                    Form::from_iter(unknowns.map(|unknown| (unknown, Int::from(2 * rng.i32(-4..4) + 1))));
                form::normalise(&mut terms);
                let (side, value) = (Side::BOTH[rng.usize(..2)], Int::from(rng.i32(-9..20)));
                let column = system.column_of(terms.clone());
                system.assert(column, side, value.clone(), Premise::Constraint(number));
                constraints.push((Premise::Constraint(number), terms, side, value));
            }
            let feasible = system.check(&Budget::unlimited()).unwrap().is_none();
            let Some(cut) = system.gomory_cut().filter(|_| feasible) else { continue };
            cuts += 1;
            assert!(system.evaluate(&cut.terms).excess(&cut.bound).is_positive());
            let premises = system.explain(cut.premises);
            constraints.retain(|(premise, ..)| premises.contains(premise));
            for point in 0..512 {
                let digit = |column: Column| point >> (3 * column.index()) & 7;
                let at =
                    |terms: &Form| terms.iter().map(|(column, factor)| factor * digit(*column)).sum::<Int>();
                let excluded =
                    constraints.iter().any(|(_, terms, side, value)| side.is_beyond(&at(terms), value));
                assert!(excluded || at(&cut.terms) <= cut.bound, "seed {seed}");
            }
        }
        assert!(cuts > 50);
    }
}
