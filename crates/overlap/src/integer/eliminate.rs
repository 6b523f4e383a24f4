//! Refutation by elimination: equalities exactly over the integers, then Fourier-Motzkin with rounding.

use base::{Budget, Int, Map, Stop};

use super::{Constraint, Sum, Unknown};

/// Fourier-Motzkin can square the rows at each step. It gives up when one step would make more than this.
const MOST_COMBINATIONS: usize = 200;

/// Whether elimination shows that the constraints have no integer solution.
pub(crate) fn is_refuted(constraints: &[Constraint], budget: &Budget) -> Result<bool, Stop> {
    let mut naturals: Vec<_> = constraints.iter().flat_map(|row| row.sum.unknowns()).collect();
    naturals.retain(|unknown| !unknown.is_signed());
    naturals.sort_unstable();
    naturals.dedup();
    // From here on the rows say everything, and an unknown's name implies no sign.
    let mut rows: Vec<_> = naturals.into_iter().map(|u| Constraint::at_least_zero(Sum::unknown(u))).collect();
    rows.extend_from_slice(constraints);
    loop {
        budget.charge(rows.iter().map(|row| 1 + row.sum.terms().len()).sum())?;
        if !rows.iter_mut().all(Constraint::tighten) {
            return Ok(true);
        }
        rows.retain(|row| !row.sum.terms().is_empty());
        if let Some(at) = rows.iter().rposition(|row| row.is_equality) {
            shrink_equality(&mut rows, at);
            continue;
        }
        // Of two rows with the same terms, the stronger sorts first.
        rows.sort_unstable();
        rows.dedup_by(|later, earlier| later.sum.terms() == earlier.sum.terms());
        let Some(unknown) = cheapest(&rows) else { return Ok(false) };
        let (with, without): (Vec<_>, _) =
            rows.into_iter().partition(|row| row.sum.coefficient(unknown).is_some());
        let (lower, upper): (Vec<_>, Vec<_>) =
            with.into_iter().partition(|row| row.sum.coefficient(unknown).is_some_and(Int::is_positive));
        rows = without;
        for below in &lower {
            for above in &upper {
                let mut combined = below.clone();
                combined.sum.cancel(unknown, &above.sum);
                budget.charge(4 + combined.sum.constant.bit_len() / 8)?;
                rows.push(combined);
            }
        }
    }
}

/// One step of Euclid's algorithm, as a change of variable. With a unit coefficient it solves the row.
fn shrink_equality(rows: &mut [Constraint], at: usize) {
    let mut value = rows[at].sum.clone();
    let Some((pivot, least)) = value.terms().iter().min_by_key(|term| term.1.abs()).cloned() else { return };
    value.remove(pivot);
    value.map(|coefficient| -coefficient.div_euclid(&least));
    if least.abs() != 1 {
        value.add_term(pivot, Int::ONE);
    }
    for row in rows {
        row.sum.substitute(pivot, &value);
    }
}

/// The unknown whose elimination makes the fewest rows, unless even that is too many.
fn cheapest(rows: &[Constraint]) -> Option<Unknown> {
    let mut sides: Map<Unknown, [usize; 2]> = Map::default();
    for (unknown, coefficient) in rows.iter().flat_map(|row| row.sum.terms()) {
        sides.entry(*unknown).or_default()[usize::from(coefficient.is_negative())] += 1;
    }
    let (count, unknown) =
        sides.into_iter().map(|(unknown, [below, above])| (below * above, unknown)).min()?;
    (count <= MOST_COMBINATIONS).then_some(unknown)
}
