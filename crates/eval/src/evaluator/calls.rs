//! Calls of the functions that a model gives by their definitions.

use base::Map;
use term::{Op, TermId, Value};

use super::{Evaluator, Task};
use crate::{Error, Operand};

/// A definition that goes deeper than this, or makes more calls, is taken not to end.
const DEEPEST: usize = 1 << 17;
const MOST_CALLS: usize = 1 << 20;

type Call = (Op, Vec<Value>);

#[derive(Default)]
pub(super) struct Calls {
    /// The result of each call, or `None` while it is open.
    results: Map<Call, Option<Operand>>,
    open: Vec<Call>,
}

impl Calls {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Forgets the open calls beyond `depth`.
    pub fn abandon(&mut self, depth: usize) {
        self.open.drain(depth..).for_each(|call| _ = self.results.remove(&call));
    }
}

impl Evaluator<'_> {
    /// The definition of the function that `term` applies.
    #[inline]
    pub(super) fn definition(&self, term: TermId) -> Option<[TermId; 2]> {
        if self.model.definitions.is_empty() {
            return None;
        }
        let Op::Symbol(symbol) = self.terms.op(term) else { return None };
        self.model.definitions.get(&symbol).copied()
    }

    /// Starts the call `term` on the newest `count` operands.
    pub(super) fn call(
        &mut self,
        term: TermId,
        [head, body]: [TermId; 2],
        count: usize,
    ) -> Result<(), Error> {
        self.budget.charge(16)?;
        let args = self.operands.split_off(self.operands.len() - count);
        let call = (self.terms.op(term), Vec::from_iter(args.iter().filter_map(Operand::as_value).cloned()));
        self.tasks.push(Task::Remember(term));
        match self.calls.results.get(&call) {
            Some(Some(result)) => self.operands.push(result.clone()),
            None if self.calls.depth() < DEEPEST && self.calls.results.len() < MOST_CALLS => {
                self.bindings.extend(self.terms.args(head).iter().copied().zip(call.1.iter().cloned()));
                self.frames.push(Map::default());
                self.tasks.extend([Task::Return, Task::Visit(body)]);
                self.calls.results.insert(call.clone(), None);
                self.calls.open.push(call);
            }
            _ => return Err(Error::Unsupported("a recursive definition does not end".into())),
        }
        Ok(())
    }

    pub(super) fn finish_call(&mut self) {
        let Some(call) = self.calls.open.pop() else { return };
        self.frames.pop();
        self.bindings.truncate(self.bindings.len() - call.1.len());
        self.calls.results.insert(call, self.operands.last().cloned());
    }
}
