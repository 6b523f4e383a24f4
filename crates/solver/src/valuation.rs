//! Evaluates the solver's own terms, with the caller saying what the unknowns are.

use base::{Budget, Int, Map};
use eval::{Error, Operand};
use lang::Regex;
use term::{Model, Op, TermId, Value};

use crate::rewrite::Rewriter;

/// How to find the value of a term.
pub enum Leaf {
    Value(Value),
    /// It is that of another term.
    Alias(TermId),
    /// From its arguments. Symbols are looked up in the model.
    Compute,
}

pub struct Valuation<'a> {
    model: &'a Model,
    budget: &'a Budget,
    values: Map<TermId, Operand>,
}

impl<'a> Valuation<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget) -> Self {
        Self { model, budget, values: Map::default() }
    }

    pub fn value(
        &mut self,
        rw: &mut Rewriter,
        root: TermId,
        mut leaf: impl FnMut(&mut Rewriter, TermId) -> Leaf,
    ) -> Result<Operand, Error> {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            self.budget.charge(4)?;
            if self.values.contains_key(&term) {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            let value = match leaf(rw, term) {
                Leaf::Value(value) => Some(Operand::Value(value)),
                Leaf::Alias(other) => {
                    pending.extend((!self.values.contains_key(&other)).then_some(other));
                    self.values.get(&other).cloned()
                }
                Leaf::Compute => {
                    pending.extend(rw.terms.args(term).iter().filter(|arg| !self.values.contains_key(arg)));
                    if pending.len() > waiting { None } else { Some(self.compute(rw, term)?) }
                }
            };
            self.values.extend(value.map(|value| (term, value)));
        }
        Ok(self.values[&root].clone())
    }

    fn compute(&self, rw: &mut Rewriter, term: TermId) -> Result<Operand, Error> {
        if let Some(constant) = rw.operand(term) {
            return Ok(constant);
        }
        let args: Vec<Operand> = rw.terms.args(term).iter().map(|arg| self.values[arg].clone()).collect();
        let default =
            || Value::default_of(rw.terms.sort(term)).map_or(Operand::Language(Regex::NONE), Operand::Value);
        let listed = match (rw.terms.op(term), &args[..]) {
            (Op::Symbol(symbol), []) => {
                return Ok(self.model.constants.get(&symbol).cloned().map_or_else(default, Operand::Value));
            }
            (Op::Symbol(symbol), _) => {
                for (row, result) in self.model.functions.get(&symbol).into_iter().flatten() {
                    if all_equal(row, &args, self.budget)? {
                        return Ok(Operand::Value(result.clone()));
                    }
                }
                return Ok(default());
            }
            (Op::Witness(..), _) => return crate::witness::intended(rw, term, &args, self.budget),
            (Op::Read, [Operand::Value(Value::Str(s)), Operand::Value(Value::Int(index))]) => {
                let code = if index.is_negative() { None } else { s.at(index) };
                Some(Int::from(code.unwrap_or_default()))
            }
            (op @ (Op::Div | Op::Mod), [Operand::Value(Value::Int(a)), Operand::Value(Value::Int(b))])
                if b.is_zero() =>
            {
                if op == Op::Div { &self.model.div_by_zero } else { &self.model.mod_by_zero }.get(a).cloned()
            }
            _ => None,
        };
        match listed {
            Some(value) => Ok(Operand::Value(Value::Int(value))),
            None => rw.semantics.apply(&rw.terms, rw.terms.op(term), &args, self.budget),
        }
    }
}

/// Whether `row` and `args` hold the same values.
pub fn all_equal(row: &[Value], args: &[Operand], budget: &Budget) -> Result<bool, base::Stop> {
    for (value, arg) in row.iter().zip(args) {
        if !matches!(arg, Operand::Value(arg) if eval::equal(value, arg, budget)?) {
            return Ok(false);
        }
    }
    Ok(true)
}
