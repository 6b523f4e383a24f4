//! The values of terms under the last model.

use base::{Map, Rope, Set, Shape};
use eval::Evaluator;
use term::{Model, Op, Sort, TermId, Terms, Value};

use super::{Answer, Context, catch_panic};

/// A part of a long string is spelled out up to this length, where that is no longer than its structure.
const LONGEST_SPELLED_PART: usize = 32;

impl Context {
    pub fn model(&self) -> Result<&Model, String> {
        match &self.answer {
            Some(Answer::Sat(model)) => Ok(model),
            _ => Err(self.unavailable("model", "sat")),
        }
    }

    pub(super) fn unavailable(&self, what: &str, needed: &str) -> String {
        match &self.answer {
            Some(answer) => {
                format!("there is no {what}: the last answer was {}, not {needed}", answer.verdict())
            }
            None => format!("there is no {what}: the current assertions have not been checked"),
        }
    }

    /// The values of terms of any sort but `RegLan`.
    pub fn values(&mut self, terms: &[TermId]) -> Result<Vec<Value>, String> {
        self.within_limits(|context, budget| {
            let mut evaluator = Evaluator::new(&context.terms, context.model()?, budget);
            let value = |&term| evaluator.value(term).map_err(|error| format!("cannot evaluate: {error}"));
            catch_panic(|| terms.iter().map(value).collect())?
        })
    }

    /// A term without symbols for the value of a `RegLan` term.
    pub fn language(&mut self, root: TermId) -> Result<TermId, String> {
        let definitions = self.model()?.languages.clone();
        let parts = |terms: &Terms, term: TermId| match terms.op(term) {
            Op::Symbol(symbol) => Vec::from_iter(definitions.get(&symbol).copied()),
            _ => terms.args(term).to_vec(),
        };
        let (mut pending, mut seen) = (vec![(root, false)], Set::default());
        let (mut leaves, mut bottom_up) = (Vec::new(), Vec::new());
        while let Some((term, expanded)) = pending.pop() {
            if expanded {
                bottom_up.push(term);
            } else if !seen.insert(term) {
                continue;
            } else if self.terms.sort(term) == Sort::RegLan {
                pending.push((term, true));
                pending.extend(parts(&self.terms, term).into_iter().map(|part| (part, false)));
            } else {
                leaves.push(term);
            }
        }
        let mut closed: Map<TermId, TermId> = Map::default();
        for (&leaf, value) in leaves.iter().zip(self.values(&leaves)?) {
            let literal = match value {
                Value::Bool(value) => TermId::of_bool(value),
                Value::Str(rope) => rope_term(&mut self.terms, &rope),
                // The bounds of loops, which are numerals already.
                _ => leaf,
            };
            closed.insert(leaf, literal);
        }
        for term in bottom_up {
            let args: Vec<TermId> = parts(&self.terms, term).iter().map(|part| closed[part]).collect();
            let value = match (self.terms.op(term), &args[..]) {
                (Op::Symbol(_), &[value]) | (Op::Ite, &[TermId::TRUE, value, _] | &[_, _, value]) => value,
                (Op::Symbol(_), _) => self.terms.app(Op::ReNone, &[]),
                (op, _) => self.terms.app(op, &args),
            };
            closed.insert(term, value);
        }
        Ok(closed[&root])
    }
}

impl Answer {
    pub fn verdict(&self) -> &'static str {
        match self {
            Self::Sat(_) => "sat",
            Self::Unsat(_) => "unsat",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// A term for `root` that is no larger than the rope's own description.
pub(crate) fn rope_term(terms: &mut Terms, root: &Rope) -> TermId {
    let mut made: Map<usize, TermId> = Map::default();
    let mut pending = vec![(root, false)];
    while let Some((rope, expanded)) = pending.pop() {
        if made.contains_key(&rope.address()) {
            continue;
        }
        let term = match (rope.to_vec(LONGEST_SPELLED_PART), rope.shape(), expanded) {
            (Some(chars), ..) => terms.string(chars),
            (_, Shape::Flat(chars), _) => terms.string(chars),
            (_, Shape::Concat(parts), true) => {
                terms.app(Op::Concat, &parts.iter().map(|part| made[&part.address()]).collect::<Vec<_>>())
            }
            (_, Shape::Repeat(body, count), true) => {
                let count = terms.int(count.clone());
                terms.app(Op::Repeat, &[made[&body.address()], count])
            }
            (_, Shape::Concat(parts), false) => {
                pending.push((rope, true));
                pending.extend(parts.iter().map(|part| (part, false)));
                continue;
            }
            (_, Shape::Repeat(body, _), false) => {
                pending.extend([(rope, true), (body, false)]);
                continue;
            }
        };
        made.insert(rope.address(), term);
    }
    made[&root.address()]
}
