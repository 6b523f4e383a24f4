//! Branch and bound with backjumping, and the cube test.
//!
//! Invariant: both leave the system at the level at which they found it, also when the budget ends them.

use base::{Budget, Int, Stop};

use crate::bounds::{Premise, Side};
use crate::form::Column;
use crate::system::{Conflict, System};

pub enum Verdict {
    /// The system's integer unknowns are now integral.
    Integral,
    Conflict(Conflict),
    /// The search gave up. The system's values may break its bounds until the next check.
    Open,
}

struct Node {
    unknown: Column,
    floor: Int,
    side: Side,
    /// What refuted the other branch, once this is the second.
    refuted: Option<Conflict>,
}

impl System {
    /// Searches at most `nodes` nodes, branching on the fractional unknown of least `rank`.
    pub fn branch_and_bound<R: Ord>(
        &mut self,
        nodes: usize,
        rank: impl Fn(&Self, Column) -> R,
        budget: &Budget,
    ) -> Result<Verdict, Stop> {
        let level = self.level();
        let verdict = self.explore(nodes, rank, budget);
        self.backtrack(level);
        verdict
    }

    fn explore<R: Ord>(
        &mut self,
        nodes: usize,
        rank: impl Fn(&Self, Column) -> R,
        budget: &Budget,
    ) -> Result<Verdict, Stop> {
        let root = self.level();
        let mut path: Vec<Node> = Vec::new();
        for _ in 0..nodes {
            self.tableau.work += self.tableau.rows().len();
            let node = if let Some(mut conflict) = self.check(budget)? {
                loop {
                    let Some(node) = path.pop() else { return Ok(Verdict::Conflict(conflict)) };
                    let before = conflict.len();
                    conflict.retain(|&premise| premise != Premise::Branch(path.len() as u32));
                    if conflict.len() < before {
                        let Some(other) = node.refuted else {
                            break Node { side: node.side.opposite(), refuted: Some(conflict), ..node };
                        };
                        conflict.extend(other);
                        conflict.sort_unstable();
                        conflict.dedup();
                    }
                }
            } else if let Some(unknown) =
                self.fractional().min_by_key(|&unknown| (rank(self, unknown), unknown))
            {
                let floor = self.floor(&[(unknown, Int::ONE)]);
                // Going towards home first keeps the search from running off along an unbounded ray.
                let side =
                    if self.variables[unknown.index()].home <= floor { Side::Upper } else { Side::Lower };
                Node { unknown, floor, side, refuted: None }
            } else {
                return Ok(Verdict::Integral);
            };
            self.backtrack(root + path.len());
            self.push_level();
            let value = &node.floor + i64::from(node.side == Side::Lower);
            self.assert(node.unknown, node.side, value, Premise::Branch(path.len() as u32));
            path.push(node);
        }
        Ok(Verdict::Open)
    }

    /// How many values an unknown has left, as a rank that puts the unbounded last.
    pub fn range_rank(&self, unknown: Column) -> usize {
        let range = self.bounds.known(unknown, Side::Lower).zip(self.bounds.known(unknown, Side::Upper));
        range.map_or(usize::MAX, |(lower, upper)| (&upper.value - &lower.value).bit_len())
    }

    /// Whether the system still has a rational solution with `bounds` added. Its values are then one.
    pub fn admits(&mut self, bounds: Vec<(Column, Side, Int)>, budget: &Budget) -> Result<bool, Stop> {
        let level = self.level();
        self.push_level();
        for (column, side, value) in bounds {
            self.assert(column, side, value, Premise::Branch(0));
        }
        let conflict = self.check(budget);
        self.backtrack(level);
        Ok(conflict?.is_none())
    }

    /// Looks for the centre of a unit cube within the bounds. If there is one, rounding each unknown's value
    /// gives a solution, as rounding moves a form by at most half the sum of its coefficients.
    pub fn fits_cube(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let mut inner = Vec::new();
        for (index, variable) in self.variables.iter().enumerate() {
            let margin =
                &variable.definition.iter().map(|(_, coefficient)| coefficient.abs()).sum::<Int>() >> 1;
            for (side, sign) in [(Side::Lower, 1), (Side::Upper, -1)] {
                if let Some(bound) = self.bounds.hard(Column::new(index), side) {
                    inner.push((Column::new(index), side, &bound.value + &margin * sign));
                }
            }
        }
        self.admits(inner, budget)
    }
}
