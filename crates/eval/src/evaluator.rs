//! Evaluating terms under a model.
//!
//! Each term is evaluated at most once, on an explicit stack. `ite`, `and` and `or` look only at the
//! arguments that decide them.

use base::{Budget, Map, Set};
use term::{Model, Op, SymbolId, TermId, Terms, Value};

use crate::{Error, Operand, Semantics, equal};

enum Task {
    /// Push the value of the term.
    Visit(TermId),
    /// Replace this many operands by the value of the term.
    Apply(TermId, usize),
    /// The condition of this `ite` is on top.
    Branch(TermId),
    /// This `and` or `or` has come to the argument at this index, with its value so far on top.
    Junction(TermId, usize),
    /// The value of the term is on top.
    Remember(TermId),
}

pub struct Evaluator<'a> {
    terms: &'a Terms,
    model: &'a Model,
    budget: &'a Budget,
    semantics: Semantics,
    known: Map<TermId, Operand>,
    /// Terms whose arguments were handed to a parent with the same operator.
    spliced: Set<TermId>,
    tasks: Vec<Task>,
    operands: Vec<Operand>,
}

impl<'a> Evaluator<'a> {
    pub fn new(terms: &'a Terms, model: &'a Model, budget: &'a Budget) -> Self {
        Self {
            terms,
            model,
            budget,
            semantics: Semantics::default(),
            known: Map::default(),
            spliced: Set::default(),
            tasks: Vec::new(),
            operands: Vec::new(),
        }
    }

    pub fn value(&mut self, term: TermId) -> Result<Value, Error> {
        match self.operand(term)? {
            Operand::Value(value) => Ok(value),
            Operand::Language(_) => Err(Error::Unsupported("a term of sort RegLan has no value".into())),
        }
    }

    pub fn holds(&mut self, formula: TermId) -> Result<bool, Error> {
        self.operand(formula)?.as_bool().ok_or_else(|| Error::Unsupported("the term is not a formula".into()))
    }

    fn operand(&mut self, root: TermId) -> Result<Operand, Error> {
        self.tasks.clear();
        self.operands.clear();
        self.tasks.push(Task::Visit(root));
        while let Some(task) = self.tasks.pop() {
            self.budget.charge(1)?;
            match task {
                Task::Visit(term) => self.visit(term)?,
                Task::Apply(term, count) => {
                    let first = self.operands.len() - count;
                    let result = self.apply(term, first)?;
                    self.operands.truncate(first);
                    self.known.insert(term, result.clone());
                    self.operands.push(result);
                }
                Task::Branch(term) => {
                    let condition = self.operands.pop().and_then(|top| top.as_bool());
                    let taken = if condition.ok_or_else(|| Error::undefined(Op::Ite))? { 1 } else { 2 };
                    self.tasks.extend([Task::Remember(term), Task::Visit(self.terms.args(term)[taken])]);
                }
                Task::Junction(term, index) => {
                    let neutral = Some(self.terms.op(term) == Op::And);
                    if let Some(&arg) = self.terms.args(term).get(index)
                        && self.operands.pop_if(|so_far| so_far.as_bool() == neutral).is_some()
                    {
                        self.tasks.extend([Task::Junction(term, index + 1), Task::Visit(arg)]);
                    }
                }
                Task::Remember(term) => {
                    self.known.extend(self.operands.last().map(|top| (term, top.clone())))
                }
            }
        }
        Ok(self.operands.pop().expect("the root has a value"))
    }

    fn visit(&mut self, term: TermId) -> Result<(), Error> {
        let (op, args) = (self.terms.op(term), self.terms.args(term));
        if let Some(known) = self.known.get(&term) {
            self.operands.push(known.clone());
            return Ok(());
        }
        match op {
            _ if op.is_literal() => {
                self.operands.push(self.semantics.apply(self.terms, op, &[], self.budget)?)
            }
            Op::Ite => self.tasks.extend([Task::Branch(term), Task::Visit(args[0])]),
            Op::And | Op::Or => {
                self.operands.push(Value::Bool(op == Op::And).into());
                self.tasks.extend([Task::Remember(term), Task::Junction(term, 0)]);
            }
            Op::Symbol(symbol) if let Some(&definition) = self.model.languages.get(&symbol) => {
                self.tasks.extend([Task::Remember(term), Task::Visit(definition)]);
            }
            Op::InRe if matches!(self.terms.op(args[1]), Op::ReEcma(_)) => self.schedule(term, &args[..1]),
            Op::ReConcat | Op::ReUnion | Op::ReInter => {
                let args = self.splice(term);
                self.schedule(term, &args);
            }
            _ => self.schedule(term, args),
        }
        Ok(())
    }

    fn schedule(&mut self, term: TermId, args: &[TermId]) {
        self.tasks.push(Task::Apply(term, args.len()));
        self.tasks.extend(args.iter().rev().map(|&arg| Task::Visit(arg)));
    }

    /// The arguments of a nest of one associative operator, as normalising a language at each level would take
    /// quadratic time. A term is spliced only once, as a shared one could be reached exponentially often.
    fn splice(&mut self, term: TermId) -> Vec<TermId> {
        let (mut args, mut pending) = (Vec::new(), vec![term]);
        while let Some(next) = pending.pop() {
            if next == term || self.terms.op(next) == self.terms.op(term) && self.spliced.insert(next) {
                pending.extend(self.terms.args(next).iter().rev());
            } else {
                args.push(next);
            }
        }
        args
    }

    /// Applies the operator of `term` to the operands from `first` on.
    fn apply(&mut self, term: TermId, first: usize) -> Result<Operand, Error> {
        let (op, args) = (self.terms.op(term), &self.operands[first..]);
        match (op, args) {
            (Op::Symbol(symbol), _) => return self.look_up(symbol, args),
            (Op::Div | Op::Mod, [Operand::Value(Value::Int(a)), Operand::Value(Value::Int(b))])
                if b.is_zero() =>
            {
                let table = if op == Op::Div { &self.model.div_by_zero } else { &self.model.mod_by_zero };
                if let Some(result) = table.get(a) {
                    return Ok(Value::Int(result.clone()).into());
                }
            }
            (Op::InRe, [Operand::Value(Value::Str(subject))])
                if let Op::ReEcma(pattern) = self.terms.op(self.terms.args(term)[1]) =>
            {
                let Semantics { patterns, languages, .. } = &mut self.semantics;
                let matches =
                    patterns.accepts(self.terms, (pattern, true), subject, languages, self.budget)?;
                return Ok(Value::Bool(matches).into());
            }
            _ => {}
        }
        self.semantics.apply(self.terms, op, args, self.budget)
    }

    fn look_up(&self, symbol: SymbolId, args: &[Operand]) -> Result<Operand, Error> {
        if let Some(value) = self.model.constants.get(&symbol) {
            return Ok(value.clone().into());
        }
        'rows: for (row, result) in self.model.functions.get(&symbol).into_iter().flatten() {
            for (expected, arg) in row.iter().zip(args) {
                let Operand::Value(arg) = arg else { return Err(Error::undefined(Op::Symbol(symbol))) };
                if !equal(expected, arg, self.budget)? {
                    continue 'rows;
                }
            }
            return Ok(result.clone().into());
        }
        let default = Value::default_of(self.terms.symbol(symbol).sort);
        Ok(default.map_or(Operand::Language(lang::Regex::NONE), Operand::Value))
    }
}
