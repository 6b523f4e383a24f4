//! Finds a definition that holds in every case of a disjunction.
//!
//! `(x = "" ∧ y = "") ∨ (x ≠ "" ∧ y = f(x))` gives `y = f(x)` if `f("")` is empty. Once `y` is solved for, the
//! rewrites see functions of one string where they saw unrelated constants.

use base::{Budget, Map, Stop};
use normal::{Builder, Lemma, Memo, Source, Step};
use term::{Op, Sort, TermId};

use super::definitions::solve;
use super::{is_constant_symbol, rules};

/// A disjunction with more cases, or a case with more conjuncts, is left to the search.
const MOST_PARTS: usize = 8;

/// Adds those definitions to `formulas`.
pub(super) fn add_common_definitions(
    build: &mut Builder,
    formulas: &mut Vec<TermId>,
    budget: &Budget,
) -> Result<(), Stop> {
    for index in 0..formulas.len() {
        let formula = formulas[index];
        let Some(cases) = parts(build, formula, Op::Or).filter(|cases| cases.len() > 1) else { continue };
        let Some(cases) =
            cases.into_iter().map(|case| parts(build, case, Op::And)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        budget.charge(4 * cases.len())?;
        let Some(equation) = cases.iter().flatten().copied().find(|&fact| is_definition(build, fact)) else {
            continue;
        };
        if holds_in_all(build, equation, &cases, budget)? {
            build.journal.record(rules::CommonDefinition, || {
                Step::Lemma(Lemma::new(rules::CommonDefinition, [formula], equation))
            });
            formulas.push(equation);
        }
    }
    Ok(())
}

/// The operands of `formula` as an `and` or an `or`, unless they are too many.
fn parts(build: &mut Builder, formula: TermId, op: Op) -> Option<Vec<TermId>> {
    let (inner, positive) = build.unsigned(formula);
    let own = build.terms.op(inner);
    if !matches!(own, Op::And | Op::Or) || (own == op) != positive {
        return Some(vec![formula]);
    }
    (build.terms.args(inner).len() <= MOST_PARTS)
        .then(|| build.args(inner).iter().map(|&arg| build.signed(arg, positive)).collect())
}

/// Whether `fact` equates a string constant with a function other than concatenation.
fn is_definition(build: &Builder, fact: TermId) -> bool {
    let is_function = |term| !build.terms.args(term).is_empty() && build.terms.op(term) != Op::Concat;
    build.matches(fact, Op::Eq).is_some_and(|[a, b]| {
        build.terms.sort(a) == Sort::String
            && [(a, b), (b, a)].into_iter().any(|(a, b)| is_constant_symbol(build, a) && is_function(b))
    })
}

/// Whether each case has `equation`, or gives values that make it true.
fn holds_in_all(
    build: &mut Builder,
    equation: TermId,
    cases: &[Vec<TermId>],
    budget: &Budget,
) -> Result<bool, Stop> {
    for case in cases.iter().filter(|case| !case.contains(&equation)) {
        let mut values =
            Map::from_iter(case.iter().filter_map(|&fact| solve(build, fact, is_constant_symbol)));
        values.retain(|_, value| build.is_constant(*value));
        if !build.terms.args(equation).iter().any(|side| values.contains_key(side))
            || build.rewrite(equation, &mut Source::Definitions(&values), &mut Memo::default(), budget)?
                != TermId::TRUE
        {
            return Ok(false);
        }
    }
    Ok(true)
}
