//! Sequences as strings of codes.
//!
//! In the solver's store a sequence is a string, with one character for each item, so every rule and procedure
//! for strings serves it too. The theory of containers keeps the codes of equal items equal and those of
//! different items different. Only the results of JavaScript's operations keep their sort, until something
//! other than a length or an item is asked of one.

use base::Map;
use eval::Operand;
use term::{Op, Sort, TermId, Terms, Value};

use crate::{Args, Builder};

impl Builder {
    /// The normal form of the caller's `term`, whose operator is `op` here, on these arguments.
    pub(crate) fn import(&mut self, input: &Terms, term: TermId, op: Op, args: &[TermId]) -> TermId {
        let is_result = |&arg: &TermId| self.terms.sort(arg) == Sort::STRINGS;
        let keeps_results = match (op, args) {
            (Op::SeqLen | Op::SeqNth, [sequence, ..]) => is_result(sequence),
            (Op::Ite, [_, then, otherwise]) => is_result(then) == is_result(otherwise),
            (Op::SeqEmpty(_), _) => return TermId::EMPTY,
            _ => op != Op::SeqUnit && !args.iter().any(is_result),
        };
        if keeps_results {
            return self.apply(op, args);
        }
        let op = match (op, input.sort(term)) {
            (Op::SeqLen, _) => Op::Len,
            (Op::SeqUnit, Sort::Seq(id)) => Op::Unit(id),
            (Op::SeqNth, _) if let Sort::Seq(id) = input.sort(input.args(term)[0]) => Op::Item(id),
            _ => op,
        };
        let args: Args = args
            .iter()
            .map(
                |&arg| {
                    if self.terms.sort(arg) == Sort::STRINGS { self.apply(Op::Codes, &[arg]) } else { arg }
                },
            )
            .collect();
        self.apply(op, &args)
    }

    /// The sort that a term has for the caller, as far as its own operator shows it.
    pub fn declared_sort(&self, term: TermId) -> Sort {
        let sort = self.terms.sort_by_operator(self.terms.op(term), self.terms.args(term));
        sort.unwrap_or(self.terms.sort(term))
    }

    /// Whether `op` is a free function at these arguments. A read of a JavaScript result never is.
    pub fn is_free(op: Op, args: &[Operand]) -> bool {
        match (op, args) {
            (Op::Item(_), [Operand::Value(Value::Str(codes)), Operand::Value(Value::Int(index))]) => {
                index.is_negative() || *index >= codes.len()
            }
            _ => op != Op::SeqNth && eval::is_free(op, args),
        }
    }
}

/// `Value::listed`, with each sequence as a string. Such a sequence repeats one item, which has the code 0.
pub fn listed(sort: Sort, index: u64) -> Option<Value> {
    let root = Value::listed(sort, index)?;
    if root.parts().is_empty() && !matches!(root, Value::Seq(_)) {
        return Some(root);
    }
    let (mut pending, mut coded) = (vec![&root], Map::<&Value, Value>::default());
    while let Some(&value) = pending.last() {
        let waiting = pending.len();
        if let Value::Seq(items) = value {
            coded.insert(value, Value::Str(items.codes().clone()));
        } else {
            pending.extend(value.parts().iter().filter(|part| !coded.contains_key(part)));
        }
        if pending.len() == waiting {
            pending.pop();
            if !coded.contains_key(value) {
                let parts = value.parts().iter().map(|part| coded[part].clone()).collect();
                coded.insert(value, value.with_parts(parts));
            }
        }
    }
    coded.remove(&root)
}
