//! Decides strings that have only regular constraints, by the emptiness of one language each.

use std::collections::BTreeMap;

use base::{Budget, Int, Map, Set, Stop};
use lang::Regex;
use normal::schedule::DECISION;
use normal::{Builder, Lemma, Step};
use term::{Op, Sort, TermId};
use theory::MANY_PATTERNS;

use super::unconstrained::count_uses;
use super::{Preprocessor, is_constant_symbol, rules};

/// Boolean structure is followed this deep.
const MAX_DEPTH: u32 = 24;
/// A length bound above this is better left to arithmetic than counted by an automaton.
const MAX_COUNTED_LENGTH: i64 = 256;

impl Preprocessor {
    /// Gives each such string a word of its language. Returns whether anything changed.
    pub(super) fn solve_languages(
        &mut self,
        build: &mut Builder,
        formulas: &mut Vec<TermId>,
        kept: &[TermId],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (mut regular, mut others) = (BTreeMap::<TermId, Vec<TermId>>::new(), kept.to_vec());
        let mut subjects = Map::default();
        for &formula in formulas.iter() {
            match subject(build, formula, MAX_DEPTH, &mut subjects) {
                Some(s) => regular.entry(s).or_default().push(formula),
                None => others.push(formula),
            }
        }
        if regular.is_empty() {
            return Ok(false);
        }
        let elsewhere = count_uses(build, others.into_iter(), budget)?;
        let (mut solved, mut known) = (Set::default(), Map::default());
        for (s, constraints) in regular.into_iter().filter(|(s, _)| !elsewhere.contains_key(s)) {
            // The automaton has a state for each set of patterns that it has seen.
            if constraints.iter().filter(|&&formula| build.terms.op(formula) == Op::Contains).count()
                >= MANY_PATTERNS
            {
                continue;
            }
            let languages: Option<Vec<Regex>> = constraints
                .iter()
                .map(|&formula| build.language_of(formula, u32::MAX, &mut known, &mut language))
                .collect();
            let Some(language) = languages.map(|languages| build.languages().inter(&languages)) else {
                continue;
            };
            match DECISION.run(budget, || build.languages().witness(language, budget))? {
                Some(Some(word)) => {
                    let value = build.spell(&word);
                    build.journal.record(rules::ChooseWord, || Step::Solution {
                        definitions: vec![(s, value)],
                        formulas: constraints.clone(),
                        rest: TermId::TRUE,
                    });
                    self.define(s, value);
                    solved.extend(constraints);
                }
                Some(None) => {
                    let refutation =
                        || Step::Lemma(Lemma::new(rules::EmptyLanguage, constraints, TermId::FALSE));
                    build.journal.record(rules::EmptyLanguage, refutation);
                    *formulas = vec![TermId::FALSE];
                    return Ok(true);
                }
                None => {}
            }
        }
        formulas.retain(|formula| !solved.contains(formula));
        Ok(!solved.is_empty())
    }
}

/// The one string constant that `formula` is a regular constraint on.
fn subject(
    build: &Builder,
    formula: TermId,
    depth: u32,
    known: &mut Map<TermId, Option<TermId>>,
) -> Option<TermId> {
    let is_string = |&s: &TermId| is_constant_symbol(build, s) && build.declared_sort(s) == Sort::String;
    match (build.terms.op(formula), build.terms.args(formula)) {
        (Op::Not | Op::And | Op::Or | Op::Ite | Op::Eq, args @ [first, ..])
            if build.terms.sort(*first) == Sort::Bool =>
        {
            if let Some(&result) = known.get(&formula) {
                return result;
            }
            let depth = depth.checked_sub(1)?;
            let result = subject(build, *first, depth, known)
                .filter(|&s| args[1..].iter().all(|&arg| subject(build, arg, depth, known) == Some(s)));
            known.insert(formula, result);
            result
        }
        (Op::Le | Op::Eq, &[length, bound]) if let Some(bound) = build.terms.as_int(bound) => build
            .matches(length, Op::Len)
            .map(|[s]| s)
            .filter(|s| is_string(s) && *bound <= MAX_COUNTED_LENGTH),
        _ => build.regular_subject(formula).filter(is_string),
    }
}

/// The values of its subject for which `atom` holds.
fn language(build: &mut Builder, atom: TermId) -> Option<Regex> {
    let Some(most) = build.terms.as_int(build.terms.args(atom)[1]).cloned() else {
        return build.as_membership(atom).map(|(_, language)| language);
    };
    let least = if build.terms.op(atom) == Op::Eq { most.clone() } else { Int::ZERO };
    Some(build.languages().repeat(Regex::ANY_CHAR, least, Some(most)))
}
