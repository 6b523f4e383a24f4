//! Guesses at values under which the transducers of a candidate are right. None is ever believed.

use base::{Budget, Map, Rope};
use eval::{Error, Operand};
use term::{Model, Op, Sort, TermId, Value};

use crate::preprocess::spell;
use crate::rewrite::Rewriter;
use crate::search::Candidate;
use crate::valuation::{Leaf, Valuation};

/// A longer result is not run backwards, which takes an automaton state for each character.
const MAX_INVERTED_LENGTH: usize = 2048;

/// The `sources` have these values and all other unknowns keep theirs, and the `results` follow from that.
pub fn forward(
    rw: &mut Rewriter,
    candidate: &Candidate,
    sources: &Map<TermId, Rope>,
    results: &[TermId],
    budget: &Budget,
) -> Result<TermId, Error> {
    let mut pinned: Vec<TermId> = sources.keys().chain(results).copied().collect();
    pinned.extend(results.iter().flat_map(|&result| rw.terms.args(result)));
    pinned.retain(|&term| !rw.is_constant(term) && matches!(rw.terms.sort(term), Sort::String | Sort::Int));
    pinned.sort_unstable();
    pinned.dedup();
    let leaf = |rw: &mut Rewriter, term| match (sources.get(&term), rw.terms.op(term)) {
        (Some(text), _) => Leaf::Value(Value::Str(text.clone())),
        (None, Op::Symbol(_) | Op::Witness(..))
            if let Ok(Operand::Value(value)) = candidate.value(rw, term, budget) =>
        {
            Leaf::Value(value)
        }
        _ => Leaf::Compute,
    };
    let model = Model::default();
    let mut valuation = Valuation::new(&model, budget);
    let mut equations = Vec::new();
    for term in pinned {
        let value = match valuation.value(rw, term, leaf)? {
            Operand::Value(Value::Str(text)) => literal(rw, &text),
            Operand::Value(Value::Int(n)) => rw.terms.int(n),
            _ => continue,
        };
        equations.push(rw.plain_equation(term, value));
    }
    Ok(rw.and(equations))
}

/// The `results` keep their values, and their subjects are whatever gives those.
pub fn backward(rw: &mut Rewriter, candidate: &Candidate, results: &[TermId]) -> TermId {
    let mut parts = Vec::new();
    for result in results {
        if let Some(word) = candidate.strings.get(result).and_then(|text| text.to_vec(MAX_INVERTED_LENGTH)) {
            let word = rw.terms.string(word);
            parts.extend([rw.plain_equation(*result, word), rw.eq(*result, word)]);
        }
    }
    rw.and(parts)
}

fn literal(rw: &mut Rewriter, text: &Rope) -> TermId {
    match text.to_vec(MAX_INVERTED_LENGTH) {
        Some(word) => rw.terms.string(word),
        None => spell(rw, text),
    }
}
