//! Looks up the results that a model lists for its free functions.

use base::Map;
use term::{Model, Op, Value};

use crate::Operand;

pub struct Tables<'a> {
    model: &'a Model,
    /// The rows of each function that was asked for, by their arguments.
    indices: Map<Op, Map<&'a [Value], &'a Value>>,
}

impl<'a> Tables<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, indices: Map::default() }
    }

    pub fn get(&mut self, op: Op, args: &[Operand]) -> Option<&'a Value> {
        let table = self.model.table(op)?;
        let rows = || table.iter().rev().map(|(args, result)| (&args[..], result)).collect();
        let args: Vec<Value> = args.iter().map(|arg| arg.as_value().cloned()).collect::<Option<_>>()?;
        self.indices.entry(op).or_insert_with(rows).get(&args[..]).copied()
    }
}
