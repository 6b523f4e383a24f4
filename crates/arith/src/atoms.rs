//! Atoms, which tie Boolean variables to bounds.
//!
//! Invariant: an atom's variable is true when `column <= threshold`, and false when `column >= threshold + 1`.
//! On a real column it is true when `column <= threshold + delta * δ`, and false when the column is at least one δ
//! more. No two atoms have the same column, threshold and delta.

use base::{Int, Lit, Var};

use crate::bounds::{BoundId, PERMANENT, Side};
use crate::form::Column;

const FOREIGN: u32 = u32::MAX;

pub struct Atom {
    pub var: Var,
    pub column: Column,
    pub threshold: Int,
    /// It is -1 for a strict inequality on a real column, and otherwise zero.
    pub delta: i8,
    pub real: bool,
    pub assigned: bool,
    /// The bound that last implied it.
    pub cause: BoundId,
}

impl Atom {
    /// The bound that the atom states when it has the value `truth`.
    pub fn bound(&self, truth: bool) -> (Side, (Int, i8)) {
        match (truth, self.real) {
            (true, _) => (Side::Upper, (self.threshold.clone(), self.delta)),
            (false, false) => (Side::Lower, (&self.threshold + 1, 0)),
            (false, true) => (Side::Lower, (self.threshold.clone(), self.delta + 1)),
        }
    }

    fn limit(&self) -> (&Int, i8) {
        (&self.threshold, self.delta)
    }
}

#[derive(Default)]
pub struct Atoms {
    pub list: Vec<Atom>,
    of_var: Vec<u32>,
    /// The atoms of each column, by rising threshold.
    of_column: Vec<Vec<u32>>,
}

impl Atoms {
    pub fn get(&self, var: Var) -> Option<&Atom> {
        self.list.get(*self.of_var.get(var.index())? as usize)
    }

    pub fn get_mut(&mut self, var: Var) -> Option<&mut Atom> {
        self.list.get_mut(*self.of_var.get(var.index())? as usize)
    }

    pub fn intern(
        &mut self,
        column: Column,
        real: bool,
        (threshold, delta): (Int, i8),
        fresh: impl FnOnce() -> Var,
    ) -> Var {
        if self.of_column.len() <= column.index() {
            self.of_column.resize_with(column.index() + 1, Vec::new);
        }
        let siblings = &mut self.of_column[column.index()];
        let place = match siblings
            .binary_search_by(|&atom| self.list[atom as usize].limit().cmp(&(&threshold, delta)))
        {
            Ok(found) => return self.list[siblings[found] as usize].var,
            Err(place) => place,
        };
        let var = fresh();
        if self.of_var.len() <= var.index() {
            self.of_var.resize(var.index() + 1, FOREIGN);
        }
        self.of_var[var.index()] = self.list.len() as u32;
        siblings.insert(place, self.list.len() as u32);
        self.list.push(Atom { var, column, threshold, delta, real, assigned: false, cause: PERMANENT });
        var
    }

    /// Implies the open atoms that the bound `id` decides as it moves from `before` to `value`.
    pub fn imply_between(
        &mut self,
        (column, side, id): (Column, Side, BoundId),
        value: (&Int, i8),
        before: Option<(&Int, i8)>,
        implied: &mut Vec<Lit>,
    ) {
        let Some(siblings) = self.of_column.get(column.index()) else { return };
        let below =
            |limit: (&Int, i8)| siblings.partition_point(|&atom| self.list[atom as usize].limit() < limit);
        let decided = match side {
            Side::Lower => before.map_or(0, below)..below(value),
            Side::Upper => below(value)..before.map_or(siblings.len(), below),
        };
        for &atom in &siblings[decided] {
            let atom = &mut self.list[atom as usize];
            if !atom.assigned {
                atom.cause = id;
                implied.push(Lit::new(atom.var, side == Side::Upper));
            }
        }
    }
}
