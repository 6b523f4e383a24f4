//! Checks a model, with an evaluator that shares only the reader and the numbers with the solver.
//!
//! A term that the evaluator cannot work out has a `Gap` in the place of its value, and the connectives follow
//! Kleene's logic. Invariant: a term that has a value has it however the gaps are filled.

mod evaluator;
mod languages;
mod numbers;
mod reading;
mod runs;
mod texts;
mod values;

use std::rc::Rc;

use term::{Op, Sort, SymbolId, TermId, Terms, display_name};

use self::evaluator::Evaluator;
use self::values::Value;
use crate::{Query, Script};

/// The most characters of a formula that a message repeats.
const LONGEST_QUOTE: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelVerdict {
    /// Every formula is true.
    Satisfies,
    /// No formula is known to be false. The text says why one is not known to be true.
    Undecided(String),
    /// A formula is false, or needs a value that the model lacks.
    Fails(String),
    /// The text is no model of the script's symbols.
    Malformed { line: usize, reason: String },
}

/// Why a term has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Gap {
    /// It is a string or a sequence that is too long to write out.
    Long(Rc<[runs::Run]>),
    TooLarge,
    Missing(SymbolId),
    /// The standard leaves the result of this operator open.
    Unspecified(&'static str),
    Unsupported(Op),
    /// A variable has this sort, which has too many values to try.
    Range(Sort),
    Endless,
    /// The definition of this recursive function may contradict itself.
    Definition(SymbolId),
}

type Outcome<T = Value> = Result<T, Gap>;

/// Checks the reply to `get-model` against the formulas of the query that `script` has read last.
pub fn check_model(script: &mut Script, formulas: &[TermId], text: &str) -> ModelVerdict {
    let (names, mark) = (script.reader.scope(), script.terms.mark());
    let verdict = judge(script, formulas, text);
    script.reader.restore(names);
    script.terms.truncate(mark);
    verdict
}

fn judge(script: &mut Script, formulas: &[TermId], text: &str) -> ModelVerdict {
    let subterms = Query::new(&script.terms, formulas.to_vec()).subterms;
    let model = match reading::read(script, &subterms, text) {
        Ok(model) => model,
        Err((offset, reason)) => {
            return ModelVerdict::Malformed { line: 1 + text[..offset].matches('\n').count(), reason };
        }
    };
    let (terms, mut first_gap) = (&script.terms, None);
    let mut evaluator = Evaluator::new(terms, &subterms, &model);
    for (number, &formula) in (1..).zip(formulas) {
        let about =
            |what: &str| format!("formula {number} of {} {what}: {}", formulas.len(), quote(terms, formula));
        match evaluator.value(formula) {
            Ok(Value::TRUE) => {}
            Ok(_) => return ModelVerdict::Fails(about("is false")),
            Err(gap @ Gap::Missing(_)) => return ModelVerdict::Fails(about(&gap.explain(terms))),
            Err(gap) => _ = first_gap.get_or_insert_with(|| about(&gap.explain(terms))),
        }
    }
    let lost = script.lost.as_ref().map(|lost| format!("the reader has refused an assertion at {}", lost.0));
    lost.or(first_gap).map_or(ModelVerdict::Satisfies, ModelVerdict::Undecided)
}

fn quote(terms: &Terms, formula: TermId) -> String {
    let text = terms.display(formula).to_string();
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

impl Gap {
    /// The predicate of a sentence about a formula.
    fn explain(&self, terms: &Terms) -> String {
        let name = |symbol: &SymbolId| display_name(&terms.symbol(*symbol).name);
        match self {
            Self::Long(_) | Self::TooLarge => {
                "needs more work or a larger value than the checker allows".into()
            }
            Self::Missing(symbol) => format!("needs a value for {}, which is missing", name(symbol)),
            Self::Unspecified(what) => format!("needs the result of {what}, which the model does not give"),
            Self::Unsupported(op) => {
                let name = op.name().unwrap_or("a pattern");
                format!("needs {name}, and the checker knows nothing of JavaScript or of patterns")
            }
            Self::Range(sort) => format!("has a quantifier over {sort}, which has too many values to try"),
            Self::Endless => "needs a recursion that does not seem to end".into(),
            Self::Definition(symbol) => {
                format!(
                    "is the recursive definition of {}, which is not shown to have a solution",
                    name(symbol)
                )
            }
        }
    }
}
