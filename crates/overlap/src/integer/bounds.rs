//! The equalities and the intervals that a set of constraints implies.

use base::{Budget, Int, Map, Stop};

use super::{Constraint, Echelon, Sum, Unknown};

/// Propagation can creep on for ever, and what it finds it nearly always finds at once.
const ROUNDS: usize = 5;

#[derive(Default)]
pub(crate) struct Bounds {
    pub(crate) equalities: Echelon,
    lower: Map<Unknown, Int>,
    upper: Map<Unknown, Int>,
}

impl Bounds {
    /// `None` if the constraints are found to have no solution.
    pub(crate) fn of(constraints: &[Constraint], budget: &Budget) -> Result<Option<Self>, Stop> {
        let mut equalities = Echelon::default();
        for constraint in constraints.iter().filter(|constraint| constraint.is_equality) {
            if !equalities.add(constraint.sum.clone(), budget)? {
                return Ok(None);
            }
        }
        let mut bounds = Self::default();
        // A single constraint is its own echelon form.
        let combined = if constraints.len() > 1 { usize::MAX } else { 0 };
        for _ in 0..ROUNDS {
            let mut changed = false;
            for row in equalities.rows().map(|(_, row)| row).take(combined).chain(constraints) {
                budget.charge(1 + 2 * row.sum.summands.len())?;
                for &flip in if row.is_equality { &[false, true][..] } else { &[false] } {
                    match bounds.propagate(&row.sum, flip) {
                        Some(tightened) => changed |= tightened,
                        None => return Ok(None),
                    }
                }
            }
            if !changed {
                break;
            }
        }
        for (&unknown, value) in &bounds.upper {
            if bounds.lower(unknown).as_ref() == Some(value)
                && !equalities.add(Sum::unknown(unknown) - Sum::constant(value.clone()), budget)?
            {
                return Ok(None);
            }
        }
        bounds.equalities = equalities;
        Ok(Some(bounds))
    }

    fn lower(&self, unknown: Unknown) -> Option<Int> {
        self.lower.get(&unknown).cloned().or((!unknown.is_signed()).then_some(Int::ZERO))
    }

    /// The interval of a natural unknown. An end that is absent or too large is `usize::MAX`.
    pub(crate) fn range(&self, unknown: Unknown) -> std::ops::RangeInclusive<usize> {
        let clamp = |bound: &Int| bound.to_usize().unwrap_or(usize::MAX);
        self.lower.get(&unknown).map_or(0, clamp)..=self.upper.get(&unknown).map_or(usize::MAX, clamp)
    }

    /// Whether `sum ≥ 0` is possible as far as the equalities and intervals show.
    pub(crate) fn allows(&self, sum: Sum) -> bool {
        let fits = |sum: &Sum| {
            let most: Option<Int> = sum.summands.iter().map(|(unknown, c)| self.most(*unknown, c)).sum();
            most.is_none_or(|most| !(most + &sum.constant).is_negative())
        };
        fits(&sum) && fits(&self.equalities.reduce(sum))
    }

    /// The largest value of `coefficient · unknown`.
    fn most(&self, unknown: Unknown, coefficient: &Int) -> Option<Int> {
        let bound =
            if coefficient.is_negative() { self.lower(unknown) } else { self.upper.get(&unknown).cloned() };
        Some(bound? * coefficient)
    }

    /// Uses `sum ≥ 0`, or `sum ≤ 0` if `flip`. Returns whether a bound moved, or `None` on a conflict.
    fn propagate(&mut self, sum: &Sum, flip: bool) -> Option<bool> {
        let signed = |value: &Int| if flip { -value } else { value.clone() };
        let (mut total, mut unbounded) = (signed(&sum.constant), None);
        for (unknown, coefficient) in &sum.summands {
            match self.most(*unknown, &signed(coefficient)) {
                Some(most) => total += most,
                None if unbounded.is_none() => unbounded = Some(*unknown),
                None => return Some(false),
            }
        }
        if unbounded.is_none() && total.is_negative() {
            return None;
        }
        let mut changed = false;
        for (unknown, coefficient) in
            sum.summands.iter().filter(|term| unbounded.is_none_or(|only| only == term.0))
        {
            let coefficient = signed(coefficient);
            let least = self.most(*unknown, &coefficient).unwrap_or_default() - &total;
            if coefficient.is_negative() {
                let bound = least.div_floor(&coefficient);
                if self.upper.get(unknown).is_none_or(|old| bound < *old) {
                    self.upper.insert(*unknown, bound);
                    changed = true;
                }
            } else {
                let bound = least.div_ceil(&coefficient);
                if self.lower(*unknown).is_none_or(|old| bound > old) {
                    self.lower.insert(*unknown, bound);
                    changed = true;
                }
            }
            if self
                .upper
                .get(unknown)
                .is_some_and(|upper| self.lower(*unknown).is_some_and(|lower| lower > *upper))
            {
                return None;
            }
        }
        Some(changed)
    }
}
