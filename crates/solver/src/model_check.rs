//! The check of a model against the caller's own assertions, which every `sat` passes first.

use base::{Budget, Set};
use infer::Reason;
use term::{Model, Op, PostOrder, Sort, SymbolId, TermId, Terms};

use crate::quantified::evaluator_at;

/// Adds the definitions of the language constants to `model`, and evaluates `formulas` under it.
pub fn check_model(
    terms: &Terms,
    formulas: &[TermId],
    model: &mut Model,
    nesting: u32,
    budget: &Budget,
) -> Result<(), Reason> {
    define_languages(terms, formulas, model);
    let mut evaluator = evaluator_at(nesting, terms, model, budget);
    for &formula in formulas {
        if evaluator.holds(formula)? {
            continue;
        }
        let is_open =
            |symbol| terms.symbol(symbol).sort == Sort::RegLan && !model.languages.contains_key(&symbol);
        return Err(if mentions(terms, formula, model, is_open) {
            Reason::UndefinedLanguage
        } else {
            Reason::BadModel
        });
    }
    Ok(())
}

pub fn define_languages(terms: &Terms, formulas: &[TermId], model: &mut Model) {
    let (mut pending, mut seen): (Vec<TermId>, _) =
        (formulas.iter().rev().copied().collect(), Set::default());
    while let Some(formula) = pending.pop() {
        match (terms.op(formula), terms.args(formula)) {
            (Op::And, args) if seen.insert(formula) => pending.extend(args.iter().rev()),
            (Op::Eq, &[a, b]) if terms.sort(a) == Sort::RegLan => {
                for (name, body) in [(a, b), (b, a)] {
                    if let (Op::Symbol(symbol), []) = (terms.op(name), terms.args(name))
                        && !model.languages.contains_key(&symbol)
                        && !mentions(terms, body, model, |other| other == symbol)
                    {
                        model.languages.insert(symbol, body);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Whether `root` depends on a symbol that is `wanted`, also through the definitions of languages.
fn mentions(terms: &Terms, root: TermId, model: &Model, wanted: impl Fn(SymbolId) -> bool) -> bool {
    let symbol = |term| if let Op::Symbol(symbol) = terms.op(term) { Some(symbol) } else { None };
    let parts =
        |term| terms.args(term).iter().chain(symbol(term).and_then(|symbol| model.languages.get(&symbol)));
    let (mut walk, mut seen) = (PostOrder::new(root), Set::default());
    while let Some(term) = walk.next_by(parts, |term| seen.contains(&term)) {
        if symbol(term).is_some_and(&wanted) {
            return true;
        }
        seen.insert(term);
    }
    false
}
