//! Real columns and their bounds.
//!
//! Bounds are integers, so a fractional one goes on a multiple of its form: `x <= 1/3` bounds a slack for `3x`.
//! The multiples of one form are a *family*. A bound given on one is passed to the others, rounded outwards, which
//! decides just the atoms that the exact bound would: `3x <= 1` gives `x < 1` and `2x < 1`.
//!
//! Invariant: the hard bounds of a real column are all given, not derived. A real slack is not among the users of
//! its unknowns, so interval propagation and components see only the integer constraints.

use base::{Int, Map};

use crate::bounds::{Bound, BoundId, Cause, Premise, Side};
use crate::form::{self, Column, Form};
use crate::system::System;

#[derive(Default)]
pub struct Families {
    /// The members of each family, with the positive factors by which they exceed its normalised form.
    members: Vec<Vec<(Column, Int)>>,
    of_form: Map<Form, usize>,
    /// The family of each column and its place there. Only the entries of members are meaningful.
    of_column: Vec<(usize, usize)>,
}

impl System {
    pub fn add_real(&mut self) -> Column {
        let column = self.add_unknown(None, None, &Int::ZERO);
        self.mark_real(column);
        column
    }

    /// Whether a column is a real unknown, or a slack whose definition holds one.
    #[inline]
    pub fn is_real(&self, column: Column) -> bool {
        self.variables[column.index()].real
    }

    fn mark_real(&mut self, column: Column) {
        self.variables[column.index()].real = true;
        self.deltas.add_real(column);
        self.families.of_column.resize(column.index() + 1, (0, 0));
    }

    /// The column that equals a positive multiple of a normalised form that holds a real.
    pub fn real_column_of(&mut self, form: Form, factor: Int) -> Column {
        let next = self.families.members.len();
        let family = *self.families.of_form.entry(form.clone()).or_insert(next);
        if family == next {
            self.families.members.push(Vec::new());
        }
        if let Some((column, _)) = self.families.members[family].iter().find(|member| member.1 == factor) {
            return *column;
        }
        let column = match form[..] {
            [(unknown, _)] if factor == 1 => unknown,
            _ => {
                let slack = self.add_slack(form::scaled(&form, &factor).collect());
                self.mark_real(slack);
                slack
            }
        };
        self.families.of_column[column.index()] = (family, self.families.members[family].len());
        self.families.members[family].push((column, factor));
        column
    }

    /// Asserts the bound `value + delta * δ` on a member of a family.
    pub fn assert_real(&mut self, column: Column, side: Side, limit: (Int, i8), premise: Premise) {
        let bound = Bound { value: limit.0, delta: limit.1, id: BoundId::new(self.bounds.trail.len()) };
        if !self.tighten_real(column, side, (bound.value.clone(), bound.delta), Cause::Given(premise)) {
            return;
        }
        if self.is_nonbasic(column) {
            let value = (self.tableau.nonbasic_value(column), self.deltas.nonbasic(column));
            if side.is_beyond(&value, &(&bound.value, bound.delta.into())) {
                self.move_to(column, &bound.value, bound.delta.into());
            }
        } else {
            self.suspects.insert(column);
        }
        let (family, source) = self.families.of_column[column.index()];
        for target in (0..self.families.members[family].len()).filter(|&target| target != source) {
            self.pass_on(family, (source, target), side, &bound);
        }
    }

    /// Gives a column, which may be new, the bounds that follow from those of the rest of its family.
    pub fn inherit_bounds(&mut self, column: Column) {
        let (family, target) = self.families.of_column[column.index()];
        for source in (0..self.families.members[family].len()).filter(|&source| source != target) {
            for side in Side::BOTH {
                if let Some(bound) = self.bounds.hard(self.families.members[family][source].0, side).cloned()
                {
                    self.pass_on(family, (source, target), side, &bound);
                }
            }
        }
    }

    fn pass_on(&mut self, family: usize, (source, target): (usize, usize), side: Side, bound: &Bound) {
        let members = &self.families.members[family];
        let ((_, divisor), (column, factor)) = (&members[source], &members[target]);
        let scaled = &bound.value * factor;
        let value = side.opposite().round(&scaled, divisor);
        let delta = if &value * divisor == scaled { bound.delta } else { side.inwards() };
        self.tableau.work += 4 * form::cost(&scaled);
        self.tighten_real(*column, side, (value, delta), Cause::Multiple(bound.id));
    }

    /// Records a bound as `tighten` does. Returns whether it was recorded and crossed no other.
    fn tighten_real(&mut self, column: Column, side: Side, (value, delta): (Int, i8), cause: Cause) -> bool {
        let is_outside = |known: &Bound| side.is_beyond(&known.limit(), &(&value, delta));
        if self.crossed.is_some() || !self.bounds.known(column, side).is_none_or(is_outside) {
            return false;
        }
        let crosses = self.bounds.known(column, side.opposite()).is_some_and(is_outside);
        self.crossed = crosses.then_some(column);
        self.bounds.push(column, side, (value, delta), cause, !crosses && matches!(cause, Cause::Given(_)));
        !crosses
    }
}
