//! Guesses at values under which the transducers of a candidate are right. None is ever believed.

use base::{Budget, Map, Rope};
use eval::{Error, Operand};
use infer::Candidate;
use normal::{Builder, Leaf, Valuation};
use term::{Model, Op, Sort, TermId, Value};

/// A longer result is not run backwards, which takes an automaton state for each character.
const MAX_INVERTED_LENGTH: usize = 2048;

/// The `sources` have these values and all other unknowns keep theirs, and the `results` follow from that.
pub fn forward(
    build: &mut Builder,
    candidate: &Candidate,
    sources: &Map<TermId, Rope>,
    results: &[TermId],
    budget: &Budget,
) -> Result<TermId, Error> {
    let mut pinned: Vec<TermId> = sources.keys().chain(results).copied().collect();
    pinned.extend(results.iter().flat_map(|&result| build.terms.args(result)));
    pinned.retain(|&term| {
        !build.is_constant(term) && matches!(build.terms.sort(term), Sort::String | Sort::Int)
    });
    pinned.sort_unstable();
    pinned.dedup();
    let leaf = |build: &mut Builder, term| match (sources.get(&term), build.terms.op(term)) {
        (Some(text), _) => Leaf::Value(Value::Str(text.clone())),
        (None, Op::Symbol(_) | Op::Witness(..) | Op::Forall(_))
            if let Ok(Operand::Value(value)) = candidate.value(build, term, budget) =>
        {
            Leaf::Value(value)
        }
        _ => Leaf::Compute,
    };
    let model = Model::default();
    let mut valuation = Valuation::new(&model, budget);
    let mut equations = Vec::new();
    for term in pinned {
        let value = match valuation.value(build, term, leaf)? {
            Operand::Value(Value::Str(text)) => literal(build, &text),
            Operand::Value(Value::Int(n)) => build.terms.int(n),
            _ => continue,
        };
        equations.push(build.plain_equation(term, value));
    }
    Ok(build.and(equations))
}

/// The `results` keep their values, and their subjects are whatever gives those.
pub fn backward(build: &mut Builder, candidate: &Candidate, results: &[TermId]) -> TermId {
    let mut parts = Vec::new();
    for result in results {
        if let Some(word) =
            candidate.values.strings.get(result).and_then(|text| text.to_vec(MAX_INVERTED_LENGTH))
        {
            let word = build.terms.string(word);
            parts.extend([build.plain_equation(*result, word), build.eq(*result, word)]);
        }
    }
    build.and(parts)
}

fn literal(build: &mut Builder, text: &Rope) -> TermId {
    match text.to_vec(MAX_INVERTED_LENGTH) {
        Some(word) => build.terms.string(word),
        None => build.spell(text),
    }
}
