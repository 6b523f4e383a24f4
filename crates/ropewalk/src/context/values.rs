//! The values of terms under the last model.

use base::Map;

use term::{Model, Op, PostOrder, Sort, SymbolId, TermId, Terms, Value};

use super::{Answer, Context, catch_panic, explain, rope_term};

/// What a reply shows for a term.
pub(crate) enum Shown {
    Value(Value),
    Term(TermId),
}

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
        self.within_limits(None, |context, budget| {
            let mut evaluator = solver::evaluator(&context.terms, context.model()?, budget);
            let values =
                catch_panic(|| terms.iter().map(|&term| evaluator.value(term)).collect::<Result<_, _>>())?;
            values.map_err(|error| format!("cannot evaluate: {}", explain(error.to_string(), budget)))
        })
    }

    /// The values of terms of any sort.
    pub fn shown(&mut self, terms: &[TermId]) -> Result<Vec<Shown>, String> {
        let plain =
            Vec::from_iter(terms.iter().copied().filter(|&term| self.terms.sort(term) != Sort::RegLan));
        let (mut values, mut shown) = (self.values(&plain)?.into_iter(), Vec::new());
        for &term in terms {
            match self.terms.sort(term) {
                Sort::RegLan => shown.push(Shown::Term(self.language(term)?)),
                _ => shown.extend(values.next().map(Shown::Value)),
            }
        }
        Ok(shown)
    }

    /// A term without symbols for the value of a `RegLan` term.
    pub fn language(&mut self, root: TermId) -> Result<TermId, String> {
        let definitions = self.model()?.languages.clone();
        let mut closed: Map<TermId, TermId> = Map::default();
        let (mut walk, mut leaves, mut bottom_up) = (PostOrder::new(root), Vec::new(), Vec::new());
        let terms = &self.terms;
        while let Some(term) =
            walk.next_by(|term| parts(terms, &definitions, term), |term| closed.contains_key(&term))
        {
            closed.insert(term, term);
            if terms.sort(term) == Sort::RegLan { bottom_up.push(term) } else { leaves.push(term) }
        }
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
            let args: Vec<TermId> =
                parts(&self.terms, &definitions, term).iter().map(|part| closed[part]).collect();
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

/// What a language is made of: its arguments, or the definition of a constant. Any other term has no parts.
fn parts<'a>(terms: &'a Terms, definitions: &'a Map<SymbolId, TermId>, term: TermId) -> &'a [TermId] {
    match terms.op(term) {
        _ if terms.sort(term) != Sort::RegLan => &[],
        Op::Symbol(symbol) => definitions.get(&symbol).map_or(&[], std::slice::from_ref),
        _ => terms.args(term),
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
