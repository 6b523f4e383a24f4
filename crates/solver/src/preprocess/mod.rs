//! Simplifies assertions before the search, and extends a model of the result to one of the original.
//!
//! Invariant: definitions are acyclic, and no defined constant occurs in anything that the search was given.

mod definitions;
mod languages;
mod unconstrained;

use base::{Budget, Map, Set, Stop};
use eval::{Error, Operand};
use term::{Model, Op, TermId};

pub use self::languages::spell;
use crate::rewrite::{Memo, Rewriter, Source};
use crate::valuation::{Leaf, Valuation};

/// Each round can uncover definitions for the next. Long chains of them are left to the search.
const MAX_ROUNDS: usize = 12;

#[derive(Default)]
pub struct Preprocessor {
    definitions: Map<TermId, TermId>,
    /// The defined constants, oldest first.
    trail: Vec<TermId>,
    memo: Memo,
    /// The terms that the search has seen. A constant among them can no longer be defined.
    frozen: Set<TermId>,
}

impl Preprocessor {
    /// Simplifies `formulas` to a list of conjuncts. If `kept` is given, no assertion will ever be added and
    /// those formulas are all the others, so constants that hardly matter may be given any suitable value.
    pub fn simplify(
        &mut self,
        rw: &mut Rewriter,
        formulas: &[TermId],
        kept: Option<&[TermId]>,
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        let mut formulas = self.substitute(rw, formulas, budget)?;
        for _ in 0..MAX_ROUNDS {
            let known = self.trail.len();
            formulas = conjuncts(rw, &formulas, budget)?;
            if formulas == [TermId::FALSE] {
                break;
            }
            self.solve_equations(rw, &mut formulas, budget)?;
            if let Some(kept) = kept.filter(|_| self.trail.len() == known) {
                let kept = self.substitute(rw, kept, budget)?;
                if !(self.drop_unconstrained(rw, &mut formulas, &kept, budget)?
                    || self.solve_languages(rw, &mut formulas, &kept, budget)?)
                {
                    break;
                }
            } else if self.trail.len() == known {
                break;
            } else {
                self.memo = Memo::default();
                formulas = self.substitute(rw, &formulas, budget)?;
            }
        }
        conjuncts(rw, &formulas, budget)
    }

    pub fn substitute(
        &mut self,
        rw: &mut Rewriter,
        formulas: &[TermId],
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        if self.definitions.is_empty() {
            return Ok(formulas.to_vec());
        }
        let source = &mut Source::Definitions(&self.definitions);
        formulas.iter().map(|&formula| rw.rewrite(formula, source, &mut self.memo, budget)).collect()
    }

    fn define(&mut self, constant: TermId, body: TermId) {
        self.definitions.insert(constant, body);
        self.trail.push(constant);
    }

    /// Notes that the search has seen `formulas`.
    pub fn freeze(&mut self, rw: &Rewriter, formulas: &[TermId]) {
        let mut pending = formulas.to_vec();
        while let Some(term) = pending.pop() {
            if self.frozen.insert(term) {
                pending.extend(rw.terms.args(term));
            }
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Undoes the definitions since `mark`.
    pub fn restore(&mut self, mark: usize) {
        if mark < self.trail.len() {
            self.trail.drain(mark..).for_each(|constant| _ = self.definitions.remove(&constant));
            self.memo = Memo::default();
        }
    }

    pub fn is_defined(&self, constant: TermId) -> bool {
        self.definitions.contains_key(&constant)
    }

    /// Adds the values of the defined constants.
    pub fn complete(&self, rw: &mut Rewriter, model: &mut Model, budget: &Budget) -> Result<(), Error> {
        let (mut valuation, mut values) = (Valuation::new(model, budget), Vec::new());
        for &constant in &self.trail {
            let leaf = |_: &mut Rewriter, term| {
                self.definitions.get(&term).copied().map_or(Leaf::Compute, Leaf::Alias)
            };
            if let (Op::Symbol(symbol), Operand::Value(value)) =
                (rw.terms.op(constant), valuation.value(rw, constant, leaf)?)
            {
                values.push((symbol, value));
            }
        }
        model.constants.extend(values);
        Ok(())
    }
}

fn is_constant_symbol(rw: &Rewriter, term: TermId) -> bool {
    matches!(rw.terms.op(term), Op::Symbol(_)) && rw.terms.args(term).is_empty()
}

/// The distinct conjuncts of `formulas`, or `false` alone.
fn conjuncts(rw: &mut Rewriter, formulas: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Stop> {
    let mut pending: Vec<TermId> = formulas.iter().rev().copied().collect();
    let (mut seen, mut conjuncts) = (Set::from_iter([TermId::TRUE]), Vec::new());
    while let Some(formula) = pending.pop() {
        budget.charge(2)?;
        let (inner, positive) = rw.unsigned(formula);
        match (rw.terms.op(inner), positive) {
            _ if !seen.insert(formula) => {}
            (Op::And, true) | (Op::Or, false) => {
                pending.extend(rw.args(inner).iter().rev().map(|&arg| rw.signed(arg, positive)))
            }
            _ => conjuncts.push(formula),
        }
    }
    let is_false = |&formula: &TermId| {
        formula == TermId::FALSE || rw.matches(formula, Op::Not).is_some_and(|[atom]| seen.contains(&atom))
    };
    Ok(if conjuncts.iter().any(is_false) { vec![TermId::FALSE] } else { conjuncts })
}
