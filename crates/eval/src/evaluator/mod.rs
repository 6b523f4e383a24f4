//! Evaluating terms under a model.
//!
//! Each closed term is evaluated at most once, on an explicit stack. `ite`, `and` and `or` look only at the
//! arguments that decide them.

mod calls;
mod numerals;
mod quantifiers;
mod ranges;

use base::{Budget, Map, Set};
use term::{Model, Op, TermId, Terms, Value};

use self::calls::Calls;
pub use self::quantifiers::Oracle;
use crate::{Error, Operand, Semantics, Tables, is_free};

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
    /// The result of the newest call is on top.
    Return,
}

/// A variable with its value.
pub type Binding = (TermId, Value);

pub struct Evaluator<'a> {
    terms: &'a Terms,
    model: &'a Model,
    budget: &'a Budget,
    semantics: Semantics,
    tables: Tables<'a>,
    known: Map<TermId, Operand>,
    /// Terms whose arguments were handed to a parent with the same operator.
    spliced: Set<TermId>,
    tasks: Vec<Task>,
    operands: Vec<Operand>,
    /// The variables in scope, innermost last.
    bindings: Vec<Binding>,
    /// For each binder that is being evaluated, the values of the terms with free variables.
    frames: Vec<Map<TermId, Operand>>,
    calls: Calls,
    /// The number of quantifiers that are being evaluated.
    nesting: usize,
    /// The number of comparisons that are being decided by the length of a numeral.
    estimates: usize,
    /// Decides the quantifiers that have no small range.
    pub oracle: Option<Box<dyn Oracle>>,
    /// If there is a list, it gains the variables in scope wherever the body of a `forall` is found false.
    pub counterexamples: Option<Vec<Vec<Binding>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(terms: &'a Terms, model: &'a Model, budget: &'a Budget) -> Self {
        Self {
            terms,
            model,
            budget,
            semantics: Semantics::default(),
            tables: Tables::new(model),
            known: Map::default(),
            spliced: Set::default(),
            tasks: Vec::new(),
            operands: Vec::new(),
            bindings: Vec::new(),
            frames: Vec::new(),
            calls: Calls::default(),
            nesting: 0,
            estimates: 0,
            oracle: None,
            counterexamples: None,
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

    /// A quantifier calls this again for its body. A failure leaves the stacks as they were.
    fn operand(&mut self, root: TermId) -> Result<Operand, Error> {
        let heights = (
            self.tasks.len(),
            self.operands.len(),
            self.bindings.len(),
            self.frames.len(),
            self.calls.depth(),
        );
        self.run(root).inspect_err(|_| {
            self.tasks.truncate(heights.0);
            self.operands.truncate(heights.1);
            self.bindings.truncate(heights.2);
            self.frames.truncate(heights.3);
            self.calls.abandon(heights.4);
        })
    }

    fn remember(&mut self, term: TermId, value: Operand) {
        let frame = self.frames.last_mut().filter(|_| !self.terms.is_closed(term));
        frame.unwrap_or(&mut self.known).insert(term, value);
    }

    fn run(&mut self, root: TermId) -> Result<Operand, Error> {
        let outer = self.tasks.len();
        self.tasks.push(Task::Visit(root));
        while self.tasks.len() > outer
            && let Some(task) = self.tasks.pop()
        {
            self.budget.charge(1)?;
            match task {
                Task::Visit(term) => self.visit(term)?,
                Task::Apply(term, count) if let Some(definition) = self.definition(term) => {
                    self.call(term, definition, count)?
                }
                Task::Apply(term, _)
                    if self.terms.op(term) == Op::ToInt && self.compare_by_length(outer)? => {}
                Task::Return => self.finish_call(),
                Task::Apply(term, count) => {
                    let first = self.operands.len() - count;
                    let result = self.apply(term, first)?;
                    self.operands.truncate(first);
                    self.remember(term, result.clone());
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
                Task::Remember(term) => self.remember(term, self.operands[self.operands.len() - 1].clone()),
            }
        }
        Ok(self.operands.pop().expect("the root has a value"))
    }

    fn visit(&mut self, term: TermId) -> Result<(), Error> {
        let (op, args) = (self.terms.op(term), self.terms.args(term));
        if let Some(known) = self.recall(term) {
            self.operands.push(known.clone());
            return Ok(());
        }
        match op {
            _ if op.is_literal() => {
                self.operands.push(self.semantics.apply(self.terms, op, &[], self.budget)?)
            }
            Op::Variable(_) => {
                let value =
                    self.bound(term).ok_or_else(|| Error::Unsupported("a variable is not bound".into()))?;
                self.operands.push(value.clone().into());
            }
            Op::Forall(_) => {
                let holds = self.forall(term)?;
                self.operands.push(Value::Bool(holds).into());
                self.tasks.push(Task::Remember(term));
            }
            Op::Recursive if self.definition(args[0]) == Some([args[0], args[1]]) => {
                self.operands.push(Value::Bool(true).into())
            }
            // A constant may have been given its value.
            Op::Recursive if self.terms.args(args[0]).is_empty() => {
                let holds = self.value(args[0])? == self.value(args[1])?;
                self.operands.push(Value::Bool(holds).into())
            }
            Op::Recursive => {
                return Err(Error::Unsupported("a function has two recursive definitions".into()));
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
            Op::Store => {
                let args = self.stores(term);
                self.schedule(term, &args);
            }
            Op::ReConcat | Op::ReUnion | Op::ReInter => {
                let args = self.splice(term);
                self.schedule(term, &args);
            }
            _ => self.schedule(term, args),
        }
        Ok(())
    }

    #[inline]
    fn recall(&self, term: TermId) -> Option<&Operand> {
        self.known.get(&term).or_else(|| self.frames.last()?.get(&term))
    }

    /// Whether a sequence that has been evaluated came from a JavaScript operation, also as a branch of an `ite`.
    fn is_javascript_result(&self, mut sequence: TermId) -> bool {
        while let (Op::Ite, &[condition, then, otherwise]) =
            (self.terms.op(sequence), self.terms.args(sequence))
        {
            let value = self.recall(condition).and_then(Operand::as_bool);
            let holds = condition == TermId::TRUE
                || value == Some(true)
                || self.bound(condition) == Some(&Value::Bool(true));
            sequence = if holds { then } else { otherwise };
        }
        matches!(self.terms.op(sequence), Op::Js(..))
    }

    fn bound(&self, variable: TermId) -> Option<&Value> {
        self.bindings.iter().rfind(|binding| binding.0 == variable).map(|binding| &binding.1)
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

    /// The innermost array of a nest of stores, and then each index and element, as copying the array at each
    /// level would take quadratic time.
    fn stores(&mut self, term: TermId) -> Vec<TermId> {
        let (mut args, mut array) = (Vec::new(), term);
        while let (Op::Store, &[inner, index, element]) = (self.terms.op(array), self.terms.args(array))
            && (array == term || !self.known.contains_key(&array) && self.spliced.insert(array))
        {
            args.extend([element, index]);
            array = inner;
        }
        args.push(array);
        args.reverse();
        args
    }

    /// Applies the operator of `term` to the operands from `first` on.
    fn apply(&mut self, term: TermId, first: usize) -> Result<Operand, Error> {
        let (op, args) = (self.terms.op(term), &self.operands[first..]);
        match (op, args) {
            (Op::Symbol(symbol), _) => {
                let listed = if args.is_empty() { None } else { self.tables.get(op, args) };
                let listed = listed.or_else(|| self.model.constants.get(&symbol)).cloned();
                let value = listed.or_else(|| Value::default_of(self.terms.symbol(symbol).sort));
                return Ok(value.map_or(Operand::Language(lang::Regex::NONE), Operand::Value));
            }
            (Op::SeqNth, _) if self.is_javascript_result(self.terms.args(term)[0]) => {}
            _ if is_free(op, args)
                && let Some(result) = self.tables.get(op, args) =>
            {
                return Ok(result.clone().into());
            }
            (Op::InRe, [Operand::Value(Value::Str(subject))])
                if let Op::ReEcma(pattern) = self.terms.op(self.terms.args(term)[1]) =>
            {
                return self.semantics.matches_whole(self.terms, pattern, subject, self.budget);
            }
            _ => {}
        }
        self.semantics.apply(self.terms, op, args, self.budget)
    }
}
