//! Arithmetic and congruence closure, which follow the SAT core step by step.

use arith::Arith;
use base::{Budget, Lit, Stop, Var};
use congruence::Congruence;
use normal::{Journal, Step};

use crate::rules;

#[derive(Default)]
pub struct Solvers {
    pub arith: Arith,
    pub congruence: Congruence,
    /// By variable: whether it is an equality of congruence closure, not a bound of arithmetic.
    is_equality: Vec<bool>,
}

impl Solvers {
    pub fn mark_equality(&mut self, var: Var) {
        self.is_equality.resize(self.is_equality.len().max(var.index() + 1), false);
        self.is_equality[var.index()] = true;
    }

    fn is_equality(&self, var: Var) -> bool {
        self.is_equality.get(var.index()) == Some(&true)
    }
}

/// The solvers during one search. What they tell the SAT core is a clause, so it goes in the journal.
pub struct Followers<'a>(pub &'a mut Solvers, pub &'a mut Journal);

impl sat::Theory for Followers<'_> {
    fn assign(&mut self, lit: Lit) {
        if self.0.is_equality(lit.var()) { self.0.congruence.assign(lit) } else { self.0.arith.assign(lit) }
    }

    fn push_level(&mut self) {
        self.0.arith.push_level();
        self.0.congruence.push_level();
    }

    fn backtrack(&mut self, level: usize) {
        self.0.arith.backtrack(level);
        self.0.congruence.backtrack(level);
    }

    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        let (rule, conflict) = match self.0.congruence.propagate(implied, budget)? {
            None if implied.is_empty() => {
                (rules::LinearCombination, self.0.arith.propagate(implied, budget)?)
            }
            conflict => (rules::EqualityChain, conflict),
        };
        Ok(conflict.inspect(|conflict| self.1.record(rule, || clause(conflict, None))))
    }

    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        let known = because.len();
        let rule = if self.0.is_equality(lit.var()) {
            self.0.congruence.explain(lit, because);
            rules::EqualityChain
        } else {
            self.0.arith.explain(lit, because);
            rules::LinearCombination
        };
        self.1.record(rule, || clause(&because[known..], Some(lit)));
    }

    fn wants_pause(&self) -> bool {
        self.0.congruence.wants_shortcut()
    }

    fn phase(&mut self, var: Var) -> Option<bool> {
        if self.0.is_equality(var) { None } else { self.0.arith.phase(var) }
    }
}

fn clause(premises: &[Lit], conclusion: Option<Lit>) -> Step {
    Step::Clause(premises.iter().map(|&premise| !premise).chain(conclusion).collect())
}
