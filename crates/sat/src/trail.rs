//! The partial assignment, in the order in which it was made.
//!
//! Invariant: the reason of a literal holds only literals that come before it. A literal's level is that
//! of its place on the trail, except that a known fact has level 0 wherever it stands.

use base::{Lit, Var};

use crate::clauses::ClauseId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// A decision, an assumption or a fact.
    None,
    Clause(ClauseId),
    Theory,
}

#[derive(Default)]
pub struct Trail {
    values: Vec<Option<bool>>,
    causes: Vec<(u32, Reason)>,
    pub lits: Vec<Lit>,
    /// Where each decision level starts in `lits`.
    starts: Vec<usize>,
    /// How many literals have had their watches visited.
    pub propagated: usize,
}

impl Trail {
    pub fn new_var(&mut self) -> Var {
        self.values.extend([None, None]);
        self.causes.push((0, Reason::None));
        Var::new(self.causes.len() - 1)
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Some(true)
    }

    #[inline]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.value(lit) == Some(false)
    }

    pub fn is_fixed(&self, lit: Lit) -> bool {
        self.is_true(lit) && self.level_of(lit) == 0
    }

    #[inline]
    pub fn level(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn level_of(&self, lit: Lit) -> usize {
        self.causes[lit.var().index()].0 as usize
    }

    #[inline]
    pub fn reason(&self, lit: Lit) -> Reason {
        self.causes[lit.var().index()].1
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        debug_assert!(self.value(lit).is_none());
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        self.causes[lit.var().index()] = (self.starts.len() as u32, reason);
        self.lits.push(lit);
    }

    /// Makes a literal that is not false a fact.
    pub fn fix(&mut self, lit: Lit) {
        if !self.is_true(lit) {
            self.assign(lit, Reason::None);
        }
        self.causes[lit.var().index()] = (0, Reason::None);
    }

    pub fn push_level(&mut self) {
        self.starts.push(self.lits.len());
    }

    /// Keeps `level` levels, which is fewer than there are, and reports each literal that it removes.
    pub fn backtrack(&mut self, level: usize, mut unassigned: impl FnMut(Lit)) {
        let start = self.starts[level];
        self.starts.truncate(level);
        self.propagated = self.propagated.min(start);
        let mut facts = Vec::new();
        for lit in self.lits.drain(start..) {
            if self.causes[lit.var().index()].0 == 0 {
                facts.push(lit);
            } else {
                self.values[lit.index()] = None;
                self.values[(!lit).index()] = None;
                unassigned(lit);
            }
        }
        // Facts move down to the end of the trail, where they are propagated again.
        self.lits.append(&mut facts);
    }
}
