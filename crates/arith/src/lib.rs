//! Incremental linear arithmetic over integers and reals. Internal to Ropewalk, with no stable API.
//!
//! Literals become bounds, which are propagated and then met by a simplex over the rationals. Integer values
//! are only sought when asked for. Unknowns and atoms may be added at any level, and survive backtracking.

mod atoms;
mod bounds;
mod branch;
mod cascade;
mod component;
mod cut;
mod delta;
mod form;
mod integer;
mod lattice;
mod polish;
mod projection;
mod propagation;
mod real;
mod reduction;
mod simplex;
mod system;
mod tableau;

use base::{Budget, Int, Lit, Ratio, Stop, Var};

use atoms::Atoms;
use bounds::{Bound, BoundId, Premise, Side};
use form::{Column, Form};
use integer::{Answer, IntegerSearch};
use system::System;

base::id! {
    /// An integer or real variable. They are numbered from zero.
    pub Unknown
}

/// `sum of terms <= bound`, with at least one term. The unknowns are distinct and the coefficients nonzero.
/// If an unknown is real, the negation is the strict `sum of terms > bound`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inequality {
    pub terms: Vec<(Unknown, Int)>,
    pub bound: Int,
}

/// What the search for integer values came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Integrality {
    /// Every integer unknown is integral, and all assigned atoms hold.
    Integral,
    /// These true literals have no integer solution.
    Conflict(Vec<Lit>),
    /// The caller is to decide this inequality over integer unknowns, trying true first.
    Branch(Inequality),
    /// The true literals imply the inequality, which is over integer unknowns. The current values break it, or
    /// else an integer point does that keeps all assigned atoms without reals.
    Cut(Vec<Lit>, Inequality),
}

/// How far `propagate` has got through the assigned literals, the atoms and the trail of bounds.
#[derive(Clone, Copy, Default)]
struct Progress {
    asserted: usize,
    introduced: usize,
    implied: usize,
}

/// The theory of linear arithmetic.
#[derive(Default)]
pub struct Arith {
    system: System,
    atoms: Atoms,
    integers: IntegerSearch,
    /// The column of each unknown, which rises with its number.
    columns: Vec<Column>,
    assigned: Vec<Lit>,
    progress: Progress,
    frames: Vec<(Progress, usize)>,
    has_empty_range: bool,
}

impl Arith {
    /// An integer unknown with bounds that need no reason. It starts at the value in range that is nearest to zero.
    pub fn new_unknown(&mut self, lower: Option<Int>, upper: Option<Int>) -> Unknown {
        let empty = lower.as_ref().zip(upper.as_ref()).is_some_and(|(lower, upper)| lower > upper);
        self.has_empty_range |= empty;
        self.columns.push(self.system.add_unknown(lower, upper.filter(|_| !empty), &Int::ZERO));
        Unknown::new(self.columns.len() - 1)
    }

    /// A real unknown without bounds. It starts at zero.
    pub fn new_real(&mut self) -> Unknown {
        self.columns.push(self.system.add_real());
        Unknown::new(self.columns.len() - 1)
    }

    /// Sets the value that a new integer unknown starts at, and tends back to.
    pub fn suggest(&mut self, unknown: Unknown, value: Int) {
        let column = self.columns[unknown.index()];
        let home = self.system.bounds.clamp(column, &value).clone();
        if self.system.is_nonbasic(column) {
            self.system.set_value(column, &home);
        }
        self.system.variables[column.index()].home = home;
    }

    /// Adds `change` to an integer unknown's value and makes it tend back there, unless its own bounds forbid that.
    /// Other bounds that this breaks are met again by the next `propagate`.
    pub fn shift(&mut self, unknown: Unknown, change: &Int) -> bool {
        let (column, value) = (self.columns[unknown.index()], self.value(unknown) + change);
        let is_beyond = |side: Side| {
            self.system.bounds.known(column, side).is_some_and(|bound| side.is_beyond(&value, &bound.value))
        };
        if Side::BOTH.into_iter().any(is_beyond) {
            return false;
        }
        self.system.shift_basic(column, change);
        self.suggest(unknown, value);
        true
    }

    /// The literal for an inequality. Those that are equivalent or opposite share a variable, and a new one
    /// takes its variable from `fresh`.
    pub fn atom(&mut self, inequality: Inequality, fresh: impl FnOnce() -> Var) -> Lit {
        let terms =
            inequality.terms.into_iter().map(|(unknown, factor)| (self.columns[unknown.index()], factor));
        let mut terms = form::collect(terms.collect());
        let divisor = form::normalise(&mut terms);
        let positive = divisor.is_positive();
        if self.system.deltas.has_reals() && terms.iter().any(|&(column, _)| self.system.is_real(column)) {
            // `-form <= bound` is the negation of `form < -bound`.
            let bound = Ratio::new(inequality.bound, divisor);
            let column = self.system.real_column_of(terms, bound.denominator().clone());
            let limit = (bound.numerator().clone(), if positive { 0 } else { -1 });
            return Lit::new(self.atoms.intern(column, true, limit, fresh), positive);
        }
        // `-form <= bound` is the negation of `form <= -bound - 1`.
        let bound = if positive { inequality.bound } else { -inequality.bound - 1 };
        let column = self.system.column_of(terms);
        Lit::new(self.atoms.intern(column, false, (bound.div_euclid(&divisor.abs()), 0), fresh), positive)
    }

    /// Notes a true literal, unless it is not an atom's.
    pub fn assign(&mut self, lit: Lit) {
        if let Some(atom) = self.atoms.get_mut(lit.var()) {
            atom.assigned = true;
            self.assigned.push(lit);
        }
    }

    pub fn push_level(&mut self) {
        debug_assert!(self.system.crossed.is_none());
        self.frames.push((self.progress, self.assigned.len()));
        self.system.push_level();
    }

    /// Keeps this many levels.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&(progress, assigned)) = self.frames.get(level) else { return };
        self.frames.truncate(level);
        self.progress = progress;
        self.integers.loosened |= assigned < self.assigned.len();
        for lit in self.assigned.drain(assigned..) {
            if let Some(atom) = self.atoms.get_mut(lit.var()) {
                atom.assigned = false;
            }
        }
        self.system.backtrack(level);
    }

    /// Finds a rational solution and adds to `implied`, or returns true literals that contradict each other.
    pub fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        if self.has_empty_range {
            return Ok(Some(Vec::new()));
        }
        self.assert_literals();
        for atom in &self.atoms.list[self.progress.introduced..] {
            if atom.real {
                self.system.inherit_bounds(atom.column);
            } else if self.system.is_slack(atom.column) {
                self.system.propagation.enqueue(atom.column);
            }
        }
        if let Some(conflict) = self.system.check(budget)? {
            return Ok(Some(literals(conflict).collect()));
        }
        self.imply_atoms(implied);
        Ok(None)
    }

    /// Adds the true literals from which `propagate` implied `lit`.
    pub fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        let cause = self.atoms.get(lit.var()).map(|atom| atom.cause);
        because.extend(literals(self.system.explain(Vec::from_iter(cause))));
    }

    /// Whether the current values satisfy the atom, if `var` is one.
    pub fn phase(&mut self, var: Var) -> Option<bool> {
        let atom = self.atoms.get(var)?;
        let value = self.system.value(atom.column);
        if !atom.real {
            return Some(value.round() <= atom.threshold);
        }
        let excess = value.excess(&atom.threshold);
        let excess = if excess.is_zero() { self.system.delta(atom.column).numerator } else { excess };
        Some(excess <= i64::from(atom.delta))
    }

    /// Looks for values that satisfy the assigned atoms, and are integers for the integer unknowns.
    pub fn integrality(&mut self, budget: &Budget) -> Result<Integrality, Stop> {
        if self.has_empty_range {
            return Ok(Integrality::Conflict(Vec::new()));
        }
        self.assert_literals();
        Ok(match self.integers.run(&mut self.system, budget)? {
            Answer::Integral => Integrality::Integral,
            Answer::Conflict(conflict) => Integrality::Conflict(literals(conflict).collect()),
            Answer::Cut(cut) => {
                let premises = literals(self.system.explain(cut.premises)).collect();
                Integrality::Cut(premises, self.inequality(&cut.terms, 1, cut.bound))
            }
            Answer::Split(form) => Integrality::Branch(self.homeward_branch(form)),
        })
    }

    /// An integer unknown's value, rounded down unless `integrality` has just answered `Integral`.
    pub fn value(&self, unknown: Unknown) -> Int {
        self.system.value(self.columns[unknown.index()]).floor()
    }

    /// Any unknown's value. If `integrality` has just answered `Integral`, these satisfy all assigned atoms.
    pub fn ratio(&self, unknown: Unknown) -> Ratio {
        self.system.concrete_value(self.columns[unknown.index()])
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("arith.unknowns", self.columns.len() as u64),
            ("arith.atoms", self.atoms.list.len() as u64),
            ("arith.pivots", self.system.pivots),
            ("arith.integer-searches", self.integers.searches),
            ("arith.lattice-searches", self.integers.components),
            ("arith.splits", self.integers.splits),
            ("arith.cuts", self.integers.cuts),
        ]
    }

    fn assert_literals(&mut self) {
        for &lit in &self.assigned[self.progress.asserted..] {
            if let Some(atom) = self.atoms.get(lit.var()) {
                let (side, limit) = atom.bound(lit.is_positive());
                if atom.real {
                    self.system.assert_real(atom.column, side, limit, Premise::Literal(lit));
                } else {
                    self.system.assert(atom.column, side, limit.0, Premise::Literal(lit));
                }
            }
        }
        self.progress.asserted = self.assigned.len();
    }

    /// Implies the atoms that new bounds decide, and the new atoms that old bounds decide.
    fn imply_atoms(&mut self, implied: &mut Vec<Lit>) {
        let bounds = &self.system.bounds;
        for atom in self.atoms.list[self.progress.introduced..].iter_mut().filter(|atom| !atom.assigned) {
            for truth in [true, false] {
                let (side, (value, delta)) = atom.bound(truth);
                if let Some(known) = bounds.known(atom.column, side)
                    && !side.is_beyond(&known.limit(), &(&value, delta))
                {
                    atom.cause = known.id;
                    implied.push(Lit::new(atom.var, truth));
                }
            }
        }
        for (place, change) in bounds.trail.iter().enumerate().skip(self.progress.implied) {
            let before = change.known_before.as_ref().map(Bound::limit);
            let bound = (change.column, change.side, BoundId::new(place));
            self.atoms.imply_between(bound, (&change.value, change.delta), before, implied);
        }
        (self.progress.introduced, self.progress.implied) = (self.atoms.list.len(), bounds.trail.len());
    }

    /// The half of a split on `form` that lies towards the unknowns' homes.
    fn homeward_branch(&self, form: Form) -> Inequality {
        let floor = self.system.floor(&form);
        let home: Int =
            form.iter().map(|(column, factor)| factor * &self.system.variables[column.index()].home).sum();
        let (sign, bound) = if home <= floor { (1, floor) } else { (-1, -floor - 1) };
        self.inequality(&form, sign, bound)
    }

    /// `sign * form <= bound`, for a form over unknowns.
    fn inequality(&self, form: &Form, sign: i64, bound: Int) -> Inequality {
        let unknown = |column| Unknown::new(self.columns.partition_point(|&other| other < column));
        Inequality {
            terms: form.iter().map(|(column, factor)| (unknown(*column), factor * sign)).collect(),
            bound,
        }
    }
}

fn literals(premises: Vec<Premise>) -> impl Iterator<Item = Lit> {
    premises.into_iter().map(|premise| match premise {
        Premise::Literal(lit) => lit,
        Premise::Constraint(_) | Premise::Branch(_) => {
            unreachable!("inner searches resolve their own premises")
        }
    })
}
