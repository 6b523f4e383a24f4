//! Rids a case of its fresh unknowns, as far as divisibility can stand in for them.

use base::{Budget, Set, Stop};

use super::{Constraint, Sum, Unknown, project};
use crate::Case;

/// A case that `case` implies, in which each fresh unknown is the only one in its one row, an equality.
pub(crate) fn to_congruences(case: Case, variables: u32, budget: &Budget) -> Result<Case, Stop> {
    let is_fresh = |unknown: &Unknown| unknown.number() >= variables;
    let mut rows = case.constraints;
    let lengths: Set<_> = rows.iter().flat_map(|row| row.sum.unknowns()).filter(|u| !is_fresh(u)).collect();
    if !project(&mut rows, &lengths, budget)? {
        return Ok(Case { fresh: 0, constraints: vec![Constraint::zero(Sum::constant(1))] });
    }
    let mut congruences = Vec::new();
    for quotient in (variables..variables + case.fresh).map(Unknown::natural) {
        budget.charge(4 * rows.len())?;
        let defines = |row: &Constraint| row.is_equality && row.sum.coefficient(quotient).is_some();
        let Some(at) = rows.iter().position(defines) else { continue };
        let definition = rows.swap_remove(at);
        rows.push(Constraint::at_least_zero(Sum::unknown(quotient)));
        rows.iter_mut().for_each(|row| _ = row.sum.cancel(quotient, &definition.sum));
        congruences.push(definition);
    }
    rows.retain(|row| !row.sum.unknowns().any(|u| is_fresh(&u)));
    rows.extend(congruences.into_iter().filter(|row| row.sum.unknowns().filter(is_fresh).count() == 1));
    Ok(Case { fresh: case.fresh, constraints: rows })
}
