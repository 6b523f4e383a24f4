//! Evaluates the solver's own terms, with the caller saying what the unknowns are.

use base::{Budget, Map};
use eval::{Error, Operand, Tables};
use lang::Regex;
use term::{Model, Op, PostOrder, Sort, TermId, Value};

use crate::{Args, Builder, listed};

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
    tables: Tables<'a>,
    values: Map<TermId, Operand>,
    /// Gives the results of free functions, division by zero included, in place of the model.
    pub functions: Option<&'a Interpretation<'a>>,
}

/// The result of an operator on these arguments, which has this sort.
pub type Interpretation<'a> = dyn Fn(Op, &[Operand], Sort) -> Option<Value> + 'a;

impl<'a> Valuation<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget) -> Self {
        Self { model, budget, tables: Tables::new(model), values: Map::default(), functions: None }
    }

    pub fn value(
        &mut self,
        build: &mut Builder,
        root: TermId,
        mut leaf: impl FnMut(&mut Builder, TermId) -> Leaf,
    ) -> Result<Operand, Error> {
        let mut walk = PostOrder::new(root);
        loop {
            let parts = |term| match leaf(build, term) {
                Leaf::Value(_) => Args::new(),
                Leaf::Alias(other) => [other][..].into(),
                Leaf::Compute => operands(build, term).into(),
            };
            let Some(term) = walk.next_by(parts, |term| self.values.contains_key(&term)) else { break };
            self.budget.charge(6)?;
            let value = match leaf(build, term) {
                Leaf::Value(value) => Operand::Value(value),
                Leaf::Alias(other) => self.values[&other].clone(),
                Leaf::Compute => self.compute(build, term)?,
            };
            self.values.insert(term, value);
        }
        Ok(self.values[&root].clone())
    }

    fn compute(&mut self, build: &mut Builder, term: TermId) -> Result<Operand, Error> {
        if let Some(constant) = build.operand(term) {
            return Ok(constant);
        }
        let args: Vec<Operand> = operands(build, term).iter().map(|arg| self.values[arg].clone()).collect();
        let (op, theories) = (build.terms.op(term), build.theories);
        let is_free = Builder::is_free(op, &args);
        let value = match (op, &args[..]) {
            (Op::Symbol(symbol), []) => self.model.constants.get(&symbol).cloned(),
            _ if is_free && let Some(interpret) = self.functions => {
                interpret(op, &args, build.declared_sort(term))
            }
            _ if is_free && let Some(listed) = self.tables.get(op, &args) => Some(listed.clone()),
            _ if is_free && op != Op::Mod => None,
            _ if let Some(value) = theories.evaluate(build, op, &args) => Some(value),
            _ if let Some((role, number)) = build.role(term) => {
                let missing = || Error::Unsupported("a witness has no intended value".into());
                Some((role.intended)(build, number, &args, self.budget)?.ok_or_else(missing)?)
            }
            (Op::InRe, [Operand::Value(Value::Str(s))])
                if let Op::ReEcma(pattern) = build.terms.op(build.terms.args(term)[1]) =>
            {
                return build.semantics.matches_whole(&build.terms, pattern, s, self.budget);
            }
            (Op::Read, [Operand::Value(Value::Str(s)), Operand::Value(Value::Int(index))]) => {
                let code = if index.is_negative() { None } else { s.at(index) };
                Some(Value::Int(code.unwrap_or_default().into()))
            }
            _ => return build.semantics.apply(&build.terms, op, &args, self.budget),
        };
        Ok(value
            .or_else(|| listed(build.declared_sort(term), 0))
            .map_or(Operand::Language(Regex::NONE), Operand::Value))
    }
}

/// The arguments of `term`, less a pattern that is matched directly.
fn operands(build: &Builder, term: TermId) -> &[TermId] {
    match (build.terms.op(term), build.terms.args(term)) {
        (Op::InRe, args) if matches!(build.terms.op(args[1]), Op::ReEcma(_)) => &args[..1],
        (_, args) => args,
    }
}
