//! Gates as clauses of the SAT core. Constants fold, and equal gates are one.
//!
//! Invariant: the clauses of a gate define its output and constrain nothing else. They hold in every scope,
//! and values for the inputs propagate to all gates.

use base::{Budget, Lit, Map, Stop};
use infer::Clauses;
use normal::Builder;
use term::TermId;

use super::rules;

/// What making a variable and its clauses costs.
const GATE_TICKS: usize = 16;

/// The inputs are ordered, and have as few negations as the gate's symmetries allow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Choice(Lit, Lit, Lit),
    Majority(Lit, Lit, Lit),
}

pub struct Circuit<'a> {
    pub build: &'a mut Builder,
    pub clauses: &'a mut dyn Clauses,
    gates: &'a mut Map<Gate, Lit>,
    pub budget: &'a Budget,
    pub one: Lit,
    pub zero: Lit,
}

fn flipped(lit: Lit, flip: bool) -> Lit {
    if flip { !lit } else { lit }
}

impl<'a> Circuit<'a> {
    pub fn new(
        build: &'a mut Builder,
        clauses: &'a mut dyn Clauses,
        gates: &'a mut Map<Gate, Lit>,
        budget: &'a Budget,
    ) -> Self {
        let one = clauses.literal(build, TermId::TRUE);
        Self { build, clauses, gates, budget, one, zero: !one }
    }

    pub fn is_constant(&self, lit: Lit) -> bool {
        lit.var() == self.one.var()
    }

    pub fn input(&mut self) -> Result<Lit, Stop> {
        self.budget.charge(GATE_TICKS)?;
        Ok(self.clauses.fresh(true))
    }

    fn output(&mut self, gate: Gate) -> Result<Lit, Stop> {
        self.budget.charge(GATE_TICKS)?;
        if let Some(&known) = self.gates.get(&gate) {
            return Ok(known);
        }
        let out = self.clauses.fresh(false);
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Choice(c, a, b) => {
                &[&[!out, !c, a], &[!out, c, b], &[out, !c, !a], &[out, c, !b], &[!out, a, b], &[out, !a, !b]]
            }
            Gate::Majority(a, b, c) => {
                &[&[!out, a, b], &[!out, a, c], &[!out, b, c], &[out, !a, !b], &[out, !a, !c], &[out, !b, !c]]
            }
        };
        clauses.iter().for_each(|clause| self.clauses.add_clause(self.build, rules::BlastGate, clause));
        self.gates.insert(gate, out);
        Ok(out)
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Result<Lit, Stop> {
        if a == self.zero || b == self.zero || a == !b {
            Ok(self.zero)
        } else if a == self.one || a == b {
            Ok(b)
        } else if b == self.one {
            Ok(a)
        } else {
            self.output(Gate::And(a.min(b), a.max(b)))
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Result<Lit, Stop> {
        Ok(!self.and(!a, !b)?)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Result<Lit, Stop> {
        let flip = a.is_positive() != b.is_positive();
        let [a, b] = [a, b].map(|lit| Lit::new(lit.var(), true));
        let plain = match (a, b) {
            _ if a == b => self.zero,
            (constant, other) | (other, constant) if constant == self.one => !other,
            _ => self.output(Gate::Xor(a.min(b), a.max(b)))?,
        };
        Ok(flipped(plain, flip))
    }

    pub fn choice(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Result<Lit, Stop> {
        if !condition.is_positive() {
            self.choice(!condition, otherwise, then)
        } else if condition == self.one || then == otherwise {
            Ok(then)
        } else if then == !otherwise {
            self.xor(condition, otherwise)
        } else if then == self.one || then == condition {
            self.or(condition, otherwise)
        } else if then == self.zero || then == !condition {
            self.and(!condition, otherwise)
        } else if otherwise == self.one || otherwise == !condition {
            self.or(!condition, then)
        } else if otherwise == self.zero || otherwise == condition {
            self.and(condition, then)
        } else {
            let flip = !then.is_positive();
            Ok(flipped(
                self.output(Gate::Choice(condition, flipped(then, flip), flipped(otherwise, flip)))?,
                flip,
            ))
        }
    }

    pub fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Result<Lit, Stop> {
        for (a, b, c) in [(a, b, c), (b, c, a), (c, a, b)] {
            if a == self.one {
                return self.or(b, c);
            } else if a == self.zero {
                return self.and(b, c);
            } else if a.var() == b.var() {
                return Ok(if a == b { a } else { c });
            }
        }
        let mut inputs = [a, b, c];
        inputs.sort_unstable();
        let flip = !inputs[0].is_positive();
        let [a, b, c] = inputs.map(|lit| flipped(lit, flip));
        Ok(flipped(self.output(Gate::Majority(a, b, c))?, flip))
    }

    /// The conjunction of any number of literals, as a balanced tree.
    pub fn all(&mut self, lits: &[Lit]) -> Result<Lit, Stop> {
        match lits {
            [] => Ok(self.one),
            [only] => Ok(*only),
            _ => {
                let (front, back) = lits.split_at(lits.len() / 2);
                let (front, back) = (self.all(front)?, self.all(back)?);
                self.and(front, back)
            }
        }
    }
}
