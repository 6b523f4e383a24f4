//! A system of bounds on integer and real unknowns, and on linear forms over them.
//!
//! Invariant: nonbasic columns lie within their hard bounds, and every basic or dormant column that may break
//! its own is among the suspects. A slack is *dormant* while it has no row and is in none: it wakes when it
//! gets a hard bound, and sleeps again when a pivot would rewrite its row although it has none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::{Budget, Int, Map, Stop};

use crate::bounds::{BoundId, Bounds, Cause, Premise, Side};
use crate::delta::Deltas;
use crate::form::{self, Column, Form, Fraction};
use crate::propagation::Propagation;
use crate::real::Families;
use crate::tableau::{Row, Tableau};

/// Entry operations that make up one tick.
const WORK_PER_TICK: usize = 3;

/// Premises that contradict each other.
pub type Conflict = Vec<Premise>;

pub struct Variable {
    /// The form that a slack names, largest coefficient first. It is empty for an unknown.
    pub definition: Form,
    /// The integer slacks whose definitions mention an unknown.
    pub users: Vec<Column>,
    /// The value that it takes unless the bounds push it away.
    pub home: Int,
    pub real: bool,
    pub dormant: bool,
    /// Whether it is listed in `System::displaced`.
    pub displaced: bool,
}

/// A set of columns that yields the least first, as Bland's rule asks.
#[derive(Default)]
pub struct Suspects {
    heap: BinaryHeap<Reverse<Column>>,
    listed: Vec<bool>,
}

impl Suspects {
    pub fn insert(&mut self, column: Column) {
        if !std::mem::replace(&mut self.listed[column.index()], true) {
            self.heap.push(Reverse(column));
        }
    }

    pub fn contains(&self, column: Column) -> bool {
        self.listed[column.index()]
    }

    pub fn pop(&mut self) -> Option<Column> {
        let Reverse(column) = self.heap.pop()?;
        self.listed[column.index()] = false;
        Some(column)
    }

    pub fn inspect(&mut self, row: &Row, bounds: &Bounds) {
        if !self.listed[row.basic.index()] && violated_side(row, bounds).is_some() {
            self.insert(row.basic);
        }
    }
}

/// The side on which the standard part of a row's value breaks a hard bound.
#[inline]
pub fn violated_side(row: &Row, bounds: &Bounds) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| {
        let bound = bounds.hard(row.basic, side);
        bound.is_some_and(|bound| {
            side.is_beyond(&row.value.numerator, &(&bound.value * &row.value.denominator))
        })
    })
}

#[derive(Default)]
pub struct System {
    pub variables: Vec<Variable>,
    pub tableau: Tableau,
    pub bounds: Bounds,
    pub deltas: Deltas,
    pub families: Families,
    pub suspects: Suspects,
    pub propagation: Propagation,
    /// The nonbasic columns that may be away from home.
    pub displaced: Vec<Column>,
    /// A column whose known bounds have crossed.
    pub crossed: Option<Column>,
    pub pivots: u64,
    slacks: Map<Form, Column>,
    /// The length of the trail of bounds at the start of each level.
    levels: Vec<usize>,
    explanations: u64,
}

impl System {
    /// Adds an unknown whose range is not empty.
    pub fn add_unknown(&mut self, lower: Option<Int>, upper: Option<Int>, home: &Int) -> Column {
        self.bounds.add_column(lower, upper);
        let home = self.bounds.clamp(Column::new(self.variables.len()), home).clone();
        self.add_variable(Form::new(), home)
    }

    /// The column that equals a normalised form of integer unknowns.
    pub fn column_of(&mut self, form: Form) -> Column {
        if let [(unknown, _)] = form[..] {
            return unknown;
        }
        if let Some(&slack) = self.slacks.get(&form) {
            return slack;
        }
        let slack = Column::new(self.variables.len());
        for (unknown, _) in &form {
            self.variables[unknown.index()].users.push(slack);
        }
        self.slacks.insert(form.clone(), slack);
        self.add_slack(form)
    }

    pub fn add_slack(&mut self, mut definition: Form) -> Column {
        let mut home = Int::ZERO;
        for (unknown, coefficient) in &definition {
            home += coefficient * &self.variables[unknown.index()].home;
        }
        definition.sort_by_key(|(_, coefficient)| Reverse(coefficient.bit_len()));
        self.bounds.add_column(None, None);
        self.add_variable(definition, home)
    }

    fn add_variable(&mut self, definition: Form, home: Int) -> Column {
        let column = self.tableau.add_column(home.clone());
        let dormant = !definition.is_empty();
        self.variables.push(Variable {
            definition,
            users: Vec::new(),
            home,
            real: false,
            dormant,
            displaced: false,
        });
        self.suspects.listed.push(false);
        self.propagation.add_column();
        column
    }

    pub fn is_slack(&self, column: Column) -> bool {
        !self.variables[column.index()].definition.is_empty()
    }

    pub fn is_integer_unknown(&self, column: Column) -> bool {
        !self.is_slack(column) && !self.is_real(column)
    }

    /// Adds a multiple of a column to a sum over unknowns.
    pub fn expand(&self, column: Column, factor: Int, terms: &mut Form) {
        match &self.variables[column.index()].definition[..] {
            [] => terms.push((column, factor)),
            definition => terms.extend(form::scaled(definition, &factor)),
        }
    }

    pub fn is_nonbasic(&self, column: Column) -> bool {
        !self.variables[column.index()].dormant && self.tableau.row(column).is_none()
    }

    /// The standard part of a column's value.
    pub fn value(&self, column: Column) -> Fraction {
        let variable = &self.variables[column.index()];
        if variable.dormant { self.evaluate(&variable.definition) } else { self.tableau.value(column) }
    }

    /// The standard part of the value of a form over unknowns.
    pub fn evaluate(&self, form: &[(Column, Int)]) -> Fraction {
        let mut sum = Fraction::whole(Int::ZERO);
        for (unknown, coefficient) in form {
            sum.add_multiple(coefficient, &self.tableau.value(*unknown));
        }
        sum
    }

    /// The integer unknowns whose values are not integers.
    pub fn fractional(&self) -> impl Iterator<Item = Column> {
        let has_reals = self.deltas.has_reals();
        let rows = self
            .tableau
            .rows()
            .iter()
            .filter(move |row| !row.value.is_integer() || has_reals && self.is_off_by_delta(row));
        rows.map(|row| row.basic).filter(|&column| self.is_integer_unknown(column))
    }

    /// Gives a nonbasic column a standard part within its hard bounds. Its delta stays if they allow that.
    pub fn set_value(&mut self, column: Column, value: &Int) {
        let change = value - self.tableau.nonbasic_value(column);
        if !change.is_zero() {
            self.shift(column, &change);
            if self.deltas.has_reals() {
                self.set_delta(column, self.deltas.nonbasic(column));
            }
        }
    }

    /// Gives a nonbasic real column a value within its hard bounds.
    pub fn move_to(&mut self, column: Column, value: &Int, delta: i64) {
        self.shift(column, &(value - self.tableau.nonbasic_value(column)));
        self.set_delta(column, delta);
    }

    #[inline]
    fn shift(&mut self, column: Column, change: &Int) {
        self.tableau.shift(column, change, |row| self.suspects.inspect(row, &self.bounds));
        self.note_displaced(column);
    }

    pub fn note_displaced(&mut self, column: Column) {
        if !std::mem::replace(&mut self.variables[column.index()].displaced, true) {
            self.displaced.push(column);
        }
    }

    /// What an integer column comes to if some unknowns take new values, and the others are integral.
    pub fn value_with(&self, values: &Map<Column, Int>, column: Column) -> Int {
        let value =
            |unknown: Column| values.get(&unknown).cloned().unwrap_or_else(|| self.value(unknown).floor());
        match &self.variables[column.index()].definition[..] {
            [] => value(column),
            definition => definition.iter().map(|(unknown, coefficient)| coefficient * value(*unknown)).sum(),
        }
    }

    /// Moves some unknowns of a system without reals. The result is an integer point within all hard bounds.
    pub fn install(&mut self, values: &Map<Column, Int>) {
        let nonbasic = (0..self.variables.len()).map(Column::new).filter(|&column| self.is_nonbasic(column));
        let moves: Vec<_> = nonbasic.map(|column| (column, self.value_with(values, column))).collect();
        self.tableau.work += self.variables.len();
        for (column, value) in moves {
            self.set_value(column, &value);
        }
    }

    pub fn assert(&mut self, column: Column, side: Side, value: Int, premise: Premise) {
        self.tighten(column, side, value, Cause::Given(premise), true);
    }

    /// Records a bound on an integer column, if it is tighter than the known one and no conflict is pending.
    pub fn tighten(&mut self, column: Column, side: Side, value: Int, cause: Cause, hard: bool) {
        if self.crossed.is_some() || !self.bounds.improves(column, side, &value) {
            return;
        }
        let other = self.bounds.known(column, side.opposite());
        if other.is_some_and(|other| side.is_beyond(&other.value, &value)) {
            self.crossed = Some(column);
            self.bounds.push(column, side, (value, 0), cause, false);
            return;
        }
        if self.is_nonbasic(column) {
            // Following derived bounds too lets chains of differences be met without a pivot.
            if side.is_beyond(self.tableau.nonbasic_value(column), &value) {
                self.set_value(column, &value);
            }
        } else if hard {
            self.suspects.insert(column);
        }
        self.bounds.push(column, side, (value, 0), cause, hard);
        self.wake_definitions(column, cause);
    }

    /// Propagates bounds, and then finds a rational solution or a conflict.
    pub fn check(&mut self, budget: &Budget) -> Result<Option<Conflict>, Stop> {
        self.propagate_bounds(budget)?;
        if let Some(column) = self.crossed {
            let ids =
                Side::BOTH.iter().filter_map(|&side| Some(self.bounds.known(column, side)?.id)).collect();
            return Ok(Some(self.explain(ids)));
        }
        self.restore_feasibility(budget)
    }

    pub fn charge(&mut self, budget: &Budget) -> Result<(), Stop> {
        budget.charge(1 + std::mem::take(&mut self.tableau.work) / WORK_PER_TICK)
    }

    /// The premises from which the given bounds follow.
    pub fn explain(&mut self, mut ids: Vec<BoundId>) -> Vec<Premise> {
        self.explanations += 1;
        let mut premises = Vec::new();
        while let Some(id) = ids.pop() {
            self.tableau.work += 1;
            let Some(change) = self.bounds.trail.get_mut(id.index()) else { continue };
            if std::mem::replace(&mut change.visited, self.explanations) != self.explanations {
                match change.cause {
                    Cause::Given(premise) => premises.push(premise),
                    Cause::Definition(slack) => self.antecedents(slack, id, &mut ids),
                    Cause::Multiple(source) => ids.push(source),
                }
            }
        }
        premises
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    pub fn push_level(&mut self) {
        self.levels.push(self.bounds.trail.len());
    }

    /// Keeps this many levels. Values stay as they are, since looser bounds still admit the nonbasic ones.
    pub fn backtrack(&mut self, level: usize) {
        if let Some(&length) = self.levels.get(level) {
            self.levels.truncate(level);
            self.bounds.truncate(length);
            self.crossed = None;
            self.propagation.clear();
        }
    }
}
