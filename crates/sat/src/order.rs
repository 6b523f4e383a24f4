//! Variable activities (VSIDS) and saved phases.
//!
//! Invariant: the heap holds every unassigned variable that must be decided, and while it is `wide`, also
//! every unassigned variable that has been in a conflict.

use base::{Lit, Var};

/// Each conflict counts this much more than the one before.
const GROWTH: f64 = 1.0 / 0.94;
const RESCALE_ABOVE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub saved: Option<bool>,
    pub preferred: Option<bool>,
    pub theory: bool,
    required: bool,
    bumped: bool,
}

pub struct Order {
    pub hints: Vec<Hints>,
    activity: Vec<f64>,
    increment: f64,
    heap: Vec<Var>,
    places: Vec<u32>,
    bumped: Vec<Var>,
    wide: bool,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            hints: Vec::new(),
            activity: Vec::new(),
            increment: 1.0,
            heap: Vec::new(),
            places: Vec::new(),
            bumped: Vec::new(),
            wide: false,
        }
    }
}

impl Order {
    pub fn new_var(&mut self) {
        self.hints.push(Hints::default());
        self.activity.push(0.0);
        self.places.push(ABSENT);
    }

    pub fn activity(&self, var: Var) -> f64 {
        self.activity[var.index()]
    }

    pub fn require(&mut self, var: Var) {
        self.hints[var.index()].required = true;
        self.insert(var);
    }

    pub fn set_wide(&mut self, wide: bool) {
        if wide && !self.wide {
            for index in 0..self.bumped.len() {
                self.insert(self.bumped[index]);
            }
        }
        self.wide = wide;
    }

    #[inline]
    pub fn unassign(&mut self, lit: Lit) {
        self.hints[lit.var().index()].saved = Some(lit.is_positive());
        if self.is_eligible(lit.var()) {
            self.insert(lit.var());
        }
    }

    /// Raises the activity of an assigned variable.
    pub fn bump(&mut self, var: Var) {
        if !std::mem::replace(&mut self.hints[var.index()].bumped, true) {
            self.bumped.push(var);
        }
        self.activity[var.index()] += self.increment;
        if self.places[var.index()] != ABSENT {
            self.sift_up(self.places[var.index()] as usize, var);
        }
    }

    pub fn decay(&mut self) {
        self.increment *= GROWTH;
        if self.increment > RESCALE_ABOVE {
            self.increment /= RESCALE_ABOVE;
            for var in &self.bumped {
                self.activity[var.index()] /= RESCALE_ABOVE;
            }
        }
    }

    /// Removes and returns the most active variable that may be decided.
    pub fn pop(&mut self, is_unassigned: impl Fn(Var) -> bool) -> Option<Var> {
        while let Some(last) = self.heap.pop() {
            let top = self.heap.first().copied().unwrap_or(last);
            if !self.heap.is_empty() {
                self.sift_down(last);
            }
            self.places[top.index()] = ABSENT;
            if is_unassigned(top) && self.is_eligible(top) {
                return Some(top);
            }
        }
        None
    }

    fn is_eligible(&self, var: Var) -> bool {
        let hints = self.hints[var.index()];
        hints.required || (self.wide && hints.bumped)
    }

    fn insert(&mut self, var: Var) {
        if self.places[var.index()] == ABSENT {
            self.heap.push(var);
            self.sift_up(self.heap.len() - 1, var);
        }
    }

    /// Ties go to the older variable, so that a circuit's inputs are decided before its gates.
    #[inline]
    fn precedes(&self, a: Var, b: Var) -> bool {
        let (first, second) = (self.activity(a), self.activity(b));
        first > second || (first == second && a < b)
    }

    fn put(&mut self, place: usize, var: Var) {
        self.heap[place] = var;
        self.places[var.index()] = place as u32;
    }

    fn sift_up(&mut self, mut place: usize, var: Var) {
        while place > 0 && self.precedes(var, self.heap[(place - 1) / 2]) {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, var);
    }

    fn sift_down(&mut self, var: Var) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).is_some_and(|&right| self.precedes(right, left));
            let child = 2 * place + 1 + usize::from(right);
            if !self.precedes(self.heap[child], var) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, var);
    }
}
