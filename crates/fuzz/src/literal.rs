//! Values as terms, and a model as the formulas that pin each unknown to its value.

use base::Budget;
use eval::Evaluator;
use term::{Array, Model, Op, TermId, Terms, Value};

use crate::problem::{EVALUATION_TICKS, unknowns};

const LONGEST_STRING: usize = 1 << 12;
const LONGEST_SEQUENCE: i64 = 64;

/// Writes values as terms. An element of the declared sort has no literal, so it gets a constant.
#[derive(Default)]
pub struct Literals {
    elements: Vec<(u32, TermId)>,
}

impl Literals {
    /// A very long value has no term.
    pub fn term(&mut self, terms: &mut Terms, value: &Value) -> Option<TermId> {
        Some(match value {
            Value::Bool(truth) => TermId::of_bool(*truth),
            Value::Int(number) => terms.int(number.clone()),
            Value::Real(number) => terms.real(number),
            Value::Str(rope) => terms.string(rope.to_vec(LONGEST_STRING)?),
            Value::Bv(number, width) => terms.bit_vector(number, *width),
            Value::Element(_, number) => {
                if self.elements.iter().all(|named| named.0 != *number) {
                    self.elements.push((*number, terms.constant(&format!("u{number}"), value.sort())));
                }
                self.elements.iter().find(|named| named.0 == *number)?.1
            }
            Value::Data(data) => {
                let fields: Vec<TermId> =
                    data.fields().iter().map(|field| self.term(terms, field)).collect::<Option<_>>()?;
                terms.app(Op::Construct(data.sort(), data.constructor()), &fields)
            }
            Value::Array(array) => {
                let (default, indices) = as_stores(array);
                let default = self.term(terms, &default)?;
                let constant = terms.app(Op::ConstArray(array.sort()), &[default]);
                indices.iter().try_fold(constant, |inner, index| {
                    let args = [inner, self.term(terms, index)?, self.term(terms, array.get(index))?];
                    Some(terms.app(Op::Store, &args))
                })?
            }
            Value::Seq(sequence) if sequence.len() > LONGEST_SEQUENCE => return None,
            Value::Seq(sequence) => {
                let unit = |item| self.term(terms, item).map(|item| terms.app(Op::SeqUnit, &[item]));
                match &sequence.items().map(unit).collect::<Option<Vec<TermId>>>()?[..] {
                    [] => terms.app(Op::SeqEmpty(sequence.sort()), &[]),
                    &[only] => only,
                    units => terms.app(Op::Concat, units),
                }
            }
        })
    }

    /// That the constants differ. One more is named with them, since a peer may take the sort to be finite.
    fn distinctness(&self, terms: &mut Terms, has_spare: bool) -> Option<TermId> {
        let mut constants: Vec<TermId> = self.elements.iter().map(|named| named.1).collect();
        let sort = terms.sort(*constants.first()?);
        constants.extend(has_spare.then(|| terms.constant("spare", sort)));
        (constants.len() > 1).then(|| terms.app(Op::Distinct, &constants))
    }
}

/// A term without symbols, if the value has one.
pub fn literal(terms: &mut Terms, value: &Value) -> Option<TermId> {
    fn has_element(value: &Value) -> bool {
        matches!(value, Value::Element(..)) || value.parts().iter().any(has_element)
    }
    if has_element(value) { None } else { Literals::default().term(terms, value) }
}

/// An element, and the indices at which the array has another. A set over a small sort starts from the empty one.
pub fn as_stores(array: &Array) -> (Value, Vec<Value>) {
    let (id, member) = (array.sort(), Value::Bool(true));
    match id.index().size() {
        Some(size @ ..=8) if id.is_set() => {
            let all = (0..size).filter_map(|at| Value::listed(id.index(), at));
            (Value::Bool(false), all.filter(|index| *array.get(index) == member).collect())
        }
        _ => (array.default().clone(), array.entries().iter().map(|entry| entry[0].clone()).collect()),
    }
}

/// Formulas that leave the unknowns of `formulas` no values but those of the model, and `None` for each one that
/// cannot be written. An operator is pinned only where it is free, so its meaning elsewhere is still to be found.
pub fn pins(terms: &mut Terms, model: &Model, formulas: &[TermId]) -> Vec<Option<TermId>> {
    let (unknowns, budget) = (unknowns(terms, formulas), Budget::of_ticks(EVALUATION_TICKS));
    let mut evaluator = Evaluator::new(terms, model, &budget);
    let values: Vec<Option<Value>> = unknowns.iter().map(|&unknown| evaluator.value(unknown).ok()).collect();
    let mut literals = Literals::default();
    let pin = |(unknown, value): (TermId, Option<Value>)| {
        let value = literals.term(terms, &value?)?;
        let pin = terms.app(Op::Eq, &[unknown, value]);
        Some(definedness(terms, unknown).map_or(pin, |is_defined| terms.app(Op::Or, &[is_defined, pin])))
    };
    let mut pins: Vec<Option<TermId>> = unknowns.into_iter().zip(values).map(pin).collect();
    // A quantifier may need a universe with no more elements than the model has.
    let has_spare = !formulas.iter().any(|&formula| terms.mentions_variables(formula));
    pins.extend(literals.distinctness(terms, has_spare).map(Some));
    pins
}

/// The condition under which the standard gives `unknown` its value.
fn definedness(terms: &mut Terms, unknown: TermId) -> Option<TermId> {
    Some(match (terms.op(unknown), &terms.args(unknown).to_vec()[..]) {
        (Op::Div | Op::Mod, &[_, divisor]) => terms.app(Op::Distinct, &[divisor, TermId::ZERO]),
        (Op::Divide, &[_, divisor]) => {
            let zero = terms.real(&base::Ratio::ZERO);
            terms.app(Op::Distinct, &[divisor, zero])
        }
        (Op::Field(constructor, _), data) => terms.app(Op::Is(constructor), data),
        (Op::SeqNth, &[sequence, index]) => {
            let len = terms.app(Op::SeqLen, &[sequence]);
            let bounds = [terms.app(Op::Le, &[TermId::ZERO, index]), terms.app(Op::Lt, &[index, len])];
            terms.app(Op::And, &bounds)
        }
        _ => return None,
    })
}
