//! Keeps a node's constraints small and canonical, so that a node can be met again.
//!
//! An unknown is *live* while a word mentions it. Every solution of the input extends to one of the
//! output with the same live values.

use base::{Budget, Int, Map, Set, Stop};

use super::sum::only_grows;
use super::{Constraint, Sum, Unknown, is_refuted};

/// Removes what does not restrict the live unknowns. Returns `false` if there is no solution.
pub(crate) fn project(
    rows: &mut Vec<Constraint>,
    live: &Set<Unknown>,
    budget: &Budget,
) -> Result<bool, Stop> {
    loop {
        budget.charge(rows.iter().map(|row| 2 + 2 * row.sum.summands.len()).sum())?;
        if !normalize(rows) {
            return Ok(false);
        }
        if !solve_dead(rows, live) && !drop_slack(rows, live) {
            break;
        }
    }
    let apart = split_off_unconnected(rows, live, budget)?;
    Ok(apart.is_empty() || !is_refuted(&apart, budget)?)
}

fn normalize(rows: &mut Vec<Constraint>) -> bool {
    for row in rows.iter_mut() {
        // In `5x + y ≥ 2` the 5 might as well be a 2.
        if !row.is_equality && row.sum.constant.is_negative() && only_grows(&row.sum) {
            let needed = -&row.sum.constant;
            row.sum.map_coefficients(|coefficient| coefficient.min(&needed).clone());
        }
        if !row.tighten() {
            return false;
        }
        if row.is_equality && row.sum.summands.first().is_some_and(|term| term.1.is_negative()) {
            row.sum.map(|value| -value);
        }
    }
    let is_trivial = |row: &Constraint| !row.is_equality && only_grows(&row.sum) && row.sum.constant >= 0;
    rows.retain(|row| !row.sum.summands.is_empty() && !is_trivial(row));
    rows.sort_unstable();
    rows.dedup_by(|b, a| a == b || !b.is_equality && a.sum.summands == b.sum.summands);
    // `s ≥ 0` and `-s ≥ 0` are `s = 0`, which the other rules can use.
    let has_opposite = |row: &Constraint| {
        !row.is_equality && rows.binary_search(&Constraint::at_least_zero(-&row.sum)).is_ok()
    };
    let tight: Vec<_> = (0..rows.len()).filter(|&at| has_opposite(&rows[at])).collect();
    for &at in &tight {
        rows[at].is_equality = true;
    }
    tight.is_empty() || normalize(rows)
}

/// Solves one equality for a dead unknown with a unit coefficient.
fn solve_dead(rows: &mut Vec<Constraint>, live: &Set<Unknown>) -> bool {
    let found = rows.iter().enumerate().filter(|(_, row)| row.is_equality).find_map(|(at, row)| {
        let term = row.sum.summands.iter().rfind(|(unknown, c)| c.abs() == 1 && !live.contains(unknown))?;
        Some((at, term.0))
    });
    let Some((at, dead)) = found else { return false };
    let solved = rows.swap_remove(at);
    if !dead.is_signed() {
        rows.push(Constraint::at_least_zero(Sum::unknown(dead)));
    }
    for row in rows {
        row.sum.cancel(dead, &solved.sum);
    }
    true
}

/// Drops the rows that a dead unknown can always satisfy, and reduces those that it makes congruences.
fn drop_slack(rows: &mut Vec<Constraint>, live: &Set<Unknown>) -> bool {
    // How many rows keep each dead unknown from growing, and how many from shrinking.
    let mut locks: Map<Unknown, [usize; 2]> = Map::default();
    for row in rows.iter() {
        for (unknown, c) in row.sum.summands.iter().filter(|term| !live.contains(&term.0)) {
            let [up, down] = locks.entry(*unknown).or_default();
            *up += usize::from(row.is_equality || c.is_negative());
            *down += usize::from(row.is_equality || c.is_positive());
        }
    }
    let is_slack =
        |u: Unknown| locks.get(&u).is_some_and(|&[up, down]| up == 0 || down == 0 && u.is_signed());
    let before = rows.len();
    rows.retain(|row| !row.sum.unknowns().any(is_slack));
    let mut changed = rows.len() < before;
    for row in rows.iter_mut().filter(|row| row.is_equality) {
        let private = row.sum.summands.iter().rfind(|term| locks.get(&term.0) == Some(&[1, 1])).cloned();
        if let Some((quotient, coefficient)) = private {
            changed |= reduce_congruence(&mut row.sum, quotient, &coefficient);
        }
    }
    changed
}

/// `rest = m·k` says only `rest ≡ 0 (mod m)`, if `k` is signed or `rest` cannot be negative.
fn reduce_congruence(sum: &mut Sum, quotient: Unknown, coefficient: &Int) -> bool {
    let mut rest = if coefficient.is_negative() { sum.clone() } else { -&*sum };
    rest.remove(quotient);
    let modulus = coefficient.abs();
    let is_large = |value: &Int| value.abs() >= modulus;
    let is_congruence = quotient.is_signed() || only_grows(&rest) && rest.constant >= 0;
    if !is_congruence || !(is_large(&rest.constant) || rest.summands.iter().any(|term| is_large(&term.1))) {
        return false;
    }
    rest.map(|value| value.rem_euclid(&modulus));
    rest.add_term(quotient, -modulus);
    *sum = rest;
    true
}

/// Takes out the rows that no chain of rows links to a live unknown.
fn split_off_unconnected(
    rows: &mut Vec<Constraint>,
    live: &Set<Unknown>,
    budget: &Budget,
) -> Result<Vec<Constraint>, Stop> {
    let mut apart = std::mem::take(rows);
    let mut reached: Set<Unknown> = Set::default();
    loop {
        budget.charge(apart.len())?;
        let before = rows.len();
        rows.extend(
            apart.extract_if(.., |row| row.sum.unknowns().any(|u| live.contains(&u) || reached.contains(&u))),
        );
        if apart.is_empty() || rows.len() == before {
            return Ok(apart);
        }
        reached.extend(rows[before..].iter().flat_map(|row| row.sum.unknowns()));
    }
}
