//! Free functions: declared ones, and division by zero. Equal arguments must give equal results.

use base::{Budget, Int, Map, Stop};
use eval::Operand;
use term::{Model, Op, Sort, TermId, Value};

use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::valuation::all_equal;

/// Strings are told apart by their length and this many characters before they are compared.
const KEY_CHARACTERS: i64 = 32;

pub fn is_free(op: Op, args: &[Operand]) -> bool {
    match (op, args) {
        (Op::Div | Op::Mod, [_, Operand::Value(Value::Int(divisor))]) => divisor.is_zero(),
        _ => matches!(op, Op::Symbol(_)),
    }
}

struct Row {
    term: TermId,
    op: Op,
    args: Vec<Value>,
    result: Value,
}

/// The applications of a candidate, one for each list of argument values.
#[derive(Default)]
pub struct Functions {
    rows: Vec<Row>,
    index: Map<(Op, Vec<Int>), Vec<usize>>,
}

impl Functions {
    /// Records an application, or gives the lemma that ties it to an earlier one with another result.
    pub fn insert(
        &mut self,
        rw: &mut Rewriter,
        term: TermId,
        args: &[Operand],
        result: Value,
        budget: &Budget,
    ) -> Result<Option<Lemma>, Stop> {
        let op = rw.terms.op(term);
        let values = args
            .iter()
            .filter_map(|arg| if let Operand::Value(value) = arg { Some(value.clone()) } else { None });
        let values: Vec<Value> = values.collect();
        let similar = self.index.entry((op, values.iter().map(key).collect())).or_default();
        for row in similar.iter().map(|&index| &self.rows[index]) {
            if all_equal(&row.args, args, budget)? {
                return Ok(
                    (!eval::equal(&row.result, &result, budget)?).then(|| congruence(rw, row.term, term))
                );
            }
        }
        similar.push(self.rows.len());
        self.rows.push(Row { term, op, args: values, result });
        Ok(None)
    }

    pub fn into_model(self) -> Model {
        let mut model = Model::default();
        for Row { op, args, result, .. } in self.rows {
            match (op, &args[..], result) {
                (Op::Symbol(symbol), _, result) => {
                    model.functions.entry(symbol).or_default().push((args, result))
                }
                (Op::Div, [Value::Int(n), _], Value::Int(result)) => {
                    _ = model.div_by_zero.insert(n.clone(), result)
                }
                (_, [Value::Int(n), _], Value::Int(result)) => {
                    _ = model.mod_by_zero.insert(n.clone(), result)
                }
                _ => {}
            }
        }
        model
    }
}

/// A number that equal values share.
pub fn key(value: &Value) -> Int {
    match value {
        Value::Bool(value) => u32::from(*value).into(),
        Value::Int(value) | Value::Bv(value, _) => value.clone(),
        Value::Element(_, element) => (*element).into(),
        Value::Seq(items) => items.len().into(),
        Value::Str(text) => {
            let head = text.slice(&Int::ZERO, &text.len().min(KEY_CHARACTERS.into()));
            text.len()
                + i64::from(
                    head.chunks().flatten().fold(0u32, |hash, &c| hash.wrapping_mul(31).wrapping_add(c)),
                )
        }
    }
}

/// Equal arguments give equal results.
fn congruence(rw: &mut Rewriter, a: TermId, b: TermId) -> Lemma {
    let same: Vec<TermId> = rw.args(a).into_iter().zip(rw.args(b)).map(|(x, y)| rw.eq(x, y)).collect();
    let (same, equal) = (rw.and(same), rw.plain_equation(a, b));
    let premises = if rw.terms.sort(a) == Sort::Bool { Vec::new() } else { vec![a, b] };
    Lemma::new(Rule::Congruence, premises, rw.implies(same, equal))
}
