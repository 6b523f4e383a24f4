//! The check of a model against the caller's own assertions, which every `sat` passes first.

use base::{Budget, Set};
use eval::{Error, Evaluator};
use term::{Model, Op, Sort, SymbolId, TermId, Terms};

/// Adds the definitions of the language constants to `model`, and evaluates `formulas` under it.
pub fn certify(terms: &Terms, formulas: &[TermId], model: &mut Model, budget: &Budget) -> Result<(), Error> {
    define_languages(terms, formulas, model);
    let mut evaluator = Evaluator::new(terms, model, budget);
    for &formula in formulas {
        if evaluator.holds(formula)? {
            continue;
        }
        let is_open =
            |symbol| terms.symbol(symbol).sort == Sort::RegLan && !model.languages.contains_key(&symbol);
        return Err(Error::Unsupported(if mentions(terms, formula, model, is_open) {
            "a RegLan constant that no asserted equation defines".into()
        } else {
            "model check failed".into()
        }));
    }
    Ok(())
}

fn define_languages(terms: &Terms, formulas: &[TermId], model: &mut Model) {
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
    let (mut pending, mut seen) = (vec![root], Set::default());
    while let Some(term) = pending.pop() {
        if let Op::Symbol(symbol) = terms.op(term) {
            if wanted(symbol) {
                return true;
            }
            pending.extend(model.languages.get(&symbol));
        }
        pending.extend(terms.args(term).iter().filter(|&&arg| seen.insert(arg)));
    }
    false
}
