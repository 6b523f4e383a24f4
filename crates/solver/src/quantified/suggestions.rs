//! Counterexamples to a model, as instances in the solver's own terms.

use base::{Budget, Map, Set, Stop};
use eval::Binding;
use normal::{Memo, Source};
use term::{Literals, Model, Op, TermId, Terms, Value};

use crate::scratch::Scratch;

/// How many counterexamples to one model are used.
const MOST_COUNTEREXAMPLES: usize = 512;
/// A longer string keeps its repetitions.
const LONGEST_LITERAL: usize = 1 << 12;

/// Each counterexample gives an instance at its literals. It gives another at terms that have those values in the
/// model, which may refute far more than this one model. `elements` has the search's name for each of the model's.
pub fn translate(
    scratch: &mut Scratch,
    terms: &Terms,
    counterexamples: &[Vec<Binding>],
    model: &Model,
    elements: &Map<Value, Value>,
    budget: &Budget,
) -> Result<Vec<Vec<(TermId, TermId)>>, Stop> {
    let (mut constants, mut suggestions, mut seen) = (Map::default(), Vec::new(), Set::default());
    for (symbol, constant) in scratch.undefined_constants() {
        constants.extend(model.constants.get(&symbol).map(|value| (value.clone(), constant)));
    }
    let mut named = |scratch: &mut Scratch, value: &Value| {
        let own = elements.get(value).unwrap_or(value);
        constants.get(value).copied().or_else(|| scratch.quantifiers()?.representative(value.sort(), own))
    };
    for counterexample in
        counterexamples.iter().filter(|&found| seen.insert(found)).take(MOST_COUNTEREXAMPLES)
    {
        let (mut literal, mut symbolic) = (Vec::new(), Vec::new());
        for (variable, value) in counterexample {
            let Some(variable) = scratch.context.variable(terms, *variable) else { continue };
            let spelled = spell(scratch, value, &mut named, budget)?;
            literal.push((variable, spelled));
            symbolic.push((variable, named(scratch, value).unwrap_or(spelled)));
        }
        suggestions.extend((symbolic != literal).then_some(symbolic));
        suggestions.push(literal);
    }
    Ok(suggestions)
}

/// An element has no literal. It is spelled by a term that has it, or else by a new constant.
fn spell(
    scratch: &mut Scratch,
    value: &Value,
    named: &mut impl FnMut(&mut Scratch, &Value) -> Option<TermId>,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let (mut terms, mut made, mut symbols) = (Terms::default(), Map::default(), Map::default());
    let literals = Literals {
        longest: LONGEST_LITERAL,
        element: &|_, _| "@element".into(),
        charge: &|work| budget.charge(work),
    };
    let literal = literals.term_among(&mut terms, value, &mut made)?;
    let own = scratch.context.build.rewrite(
        literal,
        &mut Source::Input(&terms, &mut symbols),
        &mut Memo::default(),
        budget,
    )?;
    let mut definitions = Map::default();
    for (element, constant) in made {
        if let (Op::Symbol(symbol), Some(term)) = (terms.op(constant), named(scratch, &element)) {
            definitions.insert(scratch.context.build.terms.app(Op::Symbol(symbols[&symbol]), &[]), term);
        }
    }
    scratch.context.build.rewrite(own, &mut Source::Definitions(&definitions), &mut Memo::default(), budget)
}
