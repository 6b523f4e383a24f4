//! Asks the arithmetic engine about the constraints of one node.

use arith::{Arith, Inequality, Integrality};
use base::{Budget, Int, Map, Set, Stop, Var};

use super::Constraint;

/// Whether the constraints are seen to have no integer solution, without a case split.
pub(crate) fn is_refuted(constraints: &[Constraint], budget: &Budget) -> Result<bool, Stop> {
    let (mut arith, mut unknowns, mut assigned) = (Arith::default(), Map::default(), Set::default());
    for row in constraints {
        budget.charge(1 + row.sum.summands.len())?;
        if row.sum.summands.is_empty() {
            if row.clone().tighten() {
                continue;
            }
            return Ok(true);
        }
        // A row says that its sum is at least zero, and an atom that a sum is at most a bound.
        for sign in [-1_i64].into_iter().chain(row.is_equality.then_some(1)) {
            let terms = row.sum.summands.iter().map(|(unknown, coefficient)| {
                let least = (!unknown.is_signed()).then_some(Int::ZERO);
                (
                    *unknowns.entry(*unknown).or_insert_with(|| arith.new_unknown(least, None)),
                    coefficient * sign,
                )
            });
            let inequality = Inequality { terms: terms.collect(), bound: &row.sum.constant * -sign };
            let lit = arith.atom(inequality, || Var::new(assigned.len() + 1));
            if assigned.contains(&!lit) {
                return Ok(true);
            } else if assigned.insert(lit) {
                arith.assign(lit);
            }
        }
    }
    Ok(matches!(arith.integrality(budget)?, Integrality::Conflict(_)))
}
