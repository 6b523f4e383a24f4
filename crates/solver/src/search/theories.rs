//! The theories that follow the SAT core step by step.

use arith::Arith;
use base::{Budget, Lit, Stop, Var};
use congruence::Congruence;

#[derive(Default)]
pub struct Theories {
    pub arith: Arith,
    pub congruence: Congruence,
    /// By variable: whether it is an equality of congruence closure, not a bound of arithmetic.
    is_equality: Vec<bool>,
}

impl Theories {
    pub fn mark_equality(&mut self, var: Var) {
        self.is_equality.resize(self.is_equality.len().max(var.index() + 1), false);
        self.is_equality[var.index()] = true;
    }

    fn is_equality(&self, var: Var) -> bool {
        self.is_equality.get(var.index()) == Some(&true)
    }
}

impl sat::Theory for Theories {
    fn assign(&mut self, lit: Lit) {
        if self.is_equality(lit.var()) { self.congruence.assign(lit) } else { self.arith.assign(lit) }
    }

    fn push_level(&mut self) {
        self.arith.push_level();
        self.congruence.push_level();
    }

    fn backtrack(&mut self, level: usize) {
        self.arith.backtrack(level);
        self.congruence.backtrack(level);
    }

    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        match self.congruence.propagate(implied, budget)? {
            None if implied.is_empty() => self.arith.propagate(implied, budget),
            conflict => Ok(conflict),
        }
    }

    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        if self.is_equality(lit.var()) {
            self.congruence.explain(lit, because)
        } else {
            self.arith.explain(lit, because)
        }
    }

    fn phase(&mut self, var: Var) -> Option<bool> {
        if self.is_equality(var) { None } else { self.arith.phase(var) }
    }
}
