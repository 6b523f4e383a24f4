//! The bounds of each column, and the trail that undoes and explains them.
//!
//! A column has two bounds on each side. The *known* one is the tightest, and drives propagation. The *hard*
//! one is what the simplex enforces. Invariant: the hard bounds imply the known ones over the rationals, so a
//! derived bound is hard only if it was rounded, and a form gets a row only when its bound says something new.

use std::iter::successors;

use base::{Int, Lit};

use crate::form::Column;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Lower, Self::Upper];

    pub fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The side of `x` that bounds this side of `coefficient * x`.
    #[inline]
    pub fn through(self, coefficient: &Int) -> Self {
        if coefficient.is_negative() { self.opposite() } else { self }
    }

    /// Whether `a` lies strictly further to this side than `b`.
    #[inline]
    pub fn is_beyond<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        if self == Self::Lower { a < b } else { a > b }
    }

    /// The delta of a strict bound on this side.
    pub fn inwards(self) -> i8 {
        if self == Self::Lower { 1 } else { -1 }
    }

    /// The integer bound on this side that `numerator / denominator` gives.
    pub fn round(self, numerator: &Int, denominator: &Int) -> Int {
        if self == Self::Lower { numerator.div_ceil(denominator) } else { numerator.div_floor(denominator) }
    }
}

base::id! {
    /// A place on the trail of bounds.
    pub BoundId
}

/// The id of the bounds that a column is born with. It names no place on the trail.
pub const PERMANENT: BoundId = BoundId::new(u32::MAX as usize);

#[derive(Clone)]
pub struct Bound {
    pub value: Int,
    /// The bound is `value + delta * δ`. This is zero unless it is strict, which only a real column's can be.
    pub delta: i8,
    pub id: BoundId,
}

impl Bound {
    /// A key that orders bounds along the line.
    pub fn limit(&self) -> (&Int, i8) {
        (&self.value, self.delta)
    }
}

/// A bound that is given, not derived. Explanations are made of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    Literal(Lit),
    /// A numbered constraint of the problem from which this system was made.
    Constraint(u32),
    /// The choice at this depth of a search.
    Branch(u32),
}

#[derive(Clone, Copy)]
pub enum Cause {
    Given(Premise),
    /// It follows from the definition of this slack and the earlier bounds of the other columns in it.
    Definition(Column),
    /// It follows from this bound on another multiple of the same real form.
    Multiple(BoundId),
}

pub struct Change {
    pub column: Column,
    pub side: Side,
    pub value: Int,
    pub delta: i8,
    pub cause: Cause,
    pub known_before: Option<Bound>,
    /// Set if the new bound is hard.
    hard_before: Option<Option<Bound>>,
    /// The last explanation that passed through it.
    pub visited: u64,
}

#[derive(Default)]
pub struct Bounds {
    known: Vec<[Option<Bound>; 2]>,
    hard: Vec<[Option<Bound>; 2]>,
    pub trail: Vec<Change>,
}

impl Bounds {
    pub fn add_column(&mut self, lower: Option<Int>, upper: Option<Int>) {
        let range = [lower, upper].map(|value| value.map(|value| Bound { value, delta: 0, id: PERMANENT }));
        self.known.push(range.clone());
        self.hard.push(range);
    }

    #[inline]
    pub fn known(&self, column: Column, side: Side) -> Option<&Bound> {
        self.known[column.index()][side as usize].as_ref()
    }

    #[inline]
    pub fn hard(&self, column: Column, side: Side) -> Option<&Bound> {
        self.hard[column.index()][side as usize].as_ref()
    }

    pub fn hard_sides(&self, column: Column) -> impl Iterator<Item = (Side, &Bound)> {
        Side::BOTH.into_iter().filter_map(move |side| Some((side, self.hard(column, side)?)))
    }

    pub fn is_free(&self, column: Column) -> bool {
        matches!(self.hard[column.index()], [None, None])
    }

    pub fn fixed_value(&self, column: Column) -> Option<&Int> {
        let (lower, upper) = (self.known(column, Side::Lower)?, self.known(column, Side::Upper)?);
        (lower.value == upper.value).then_some(&lower.value)
    }

    /// The value within the column's known bounds that is nearest to `value`.
    pub fn clamp<'a>(&'a self, column: Column, value: &'a Int) -> &'a Int {
        let passed =
            |side: Side| self.known(column, side).filter(|bound| side.is_beyond(value, &bound.value));
        passed(Side::Lower).or_else(|| passed(Side::Upper)).map_or(value, |bound| &bound.value)
    }

    #[inline]
    pub fn improves(&self, column: Column, side: Side, value: &Int) -> bool {
        self.known(column, side).is_none_or(|bound| side.is_beyond(&bound.value, value))
    }

    /// The bound that was known just before the one at `time` came.
    pub fn known_before(&self, column: Column, side: Side, time: BoundId) -> BoundId {
        let history = successors(self.known(column, side), |bound| {
            self.trail.get(bound.id.index())?.known_before.as_ref()
        });
        history.map(|bound| bound.id).find(|&id| id < time).unwrap_or(PERMANENT)
    }

    /// The bound that was hard just before the one at `time` came.
    pub fn hard_before(&self, column: Column, side: Side, time: BoundId) -> BoundId {
        let history = successors(self.hard(column, side), |bound| self.weaker(bound.id));
        history.map(|bound| bound.id).find(|&id| id < time).unwrap_or(PERMANENT)
    }

    /// The hard bound that the hard bound `id` replaced.
    pub fn weaker(&self, id: BoundId) -> Option<&Bound> {
        self.trail.get(id.index())?.hard_before.as_ref()?.as_ref()
    }

    pub fn push(&mut self, column: Column, side: Side, (value, delta): (Int, i8), cause: Cause, hard: bool) {
        let bound = Bound { value: value.clone(), delta, id: BoundId::new(self.trail.len()) };
        let hard_before = hard.then(|| self.hard[column.index()][side as usize].replace(bound.clone()));
        let known_before = self.known[column.index()][side as usize].replace(bound);
        self.trail.push(Change { column, side, value, delta, cause, known_before, hard_before, visited: 0 });
    }

    pub fn truncate(&mut self, length: usize) {
        for change in self.trail.drain(length..).rev() {
            self.known[change.column.index()][change.side as usize] = change.known_before;
            if let Some(before) = change.hard_before {
                self.hard[change.column.index()][change.side as usize] = before;
            }
        }
    }
}
