//! Decides strings that have only regular constraints, by the emptiness of one language each.

use std::collections::BTreeMap;

use base::{Budget, Int, Map, Rope, Set, Shape, Stop};
use lang::Regex;
use term::{Op, Sort, TermId};

use super::unconstrained::count_uses;
use super::{Preprocessor, is_constant_symbol};
use crate::rewrite::Rewriter;
use crate::strings::MANY_PATTERNS;

/// Boolean structure is followed this deep.
const MAX_DEPTH: u32 = 24;
/// A length bound above this is better left to arithmetic than counted by an automaton.
const MAX_COUNTED_LENGTH: i64 = 256;
/// What one emptiness check may cost before the search, which can go by lengths, takes over.
const WITNESS_TICKS: u64 = 30_000_000;

impl Preprocessor {
    /// Gives each such string a word of its language. Returns whether anything changed.
    pub(super) fn solve_languages(
        &mut self,
        rw: &mut Rewriter,
        formulas: &mut Vec<TermId>,
        kept: &[TermId],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (mut regular, mut others) = (BTreeMap::<TermId, Vec<TermId>>::new(), kept.to_vec());
        let mut subjects = Map::default();
        for &formula in formulas.iter() {
            match subject(rw, formula, MAX_DEPTH, &mut subjects) {
                Some(s) => regular.entry(s).or_default().push(formula),
                None => others.push(formula),
            }
        }
        if regular.is_empty() {
            return Ok(false);
        }
        let elsewhere = count_uses(rw, others.into_iter(), budget)?;
        let (mut solved, mut known) = (Set::default(), Map::default());
        for (s, constraints) in regular.into_iter().filter(|(s, _)| !elsewhere.contains_key(s)) {
            // The automaton has a state for each set of patterns that it has seen.
            if constraints.iter().filter(|&&formula| rw.terms.op(formula) == Op::Contains).count()
                >= MANY_PATTERNS
            {
                continue;
            }
            let languages: Option<Vec<Regex>> =
                constraints.iter().map(|&formula| language(rw, formula, &mut known)).collect();
            let Some(language) = languages.map(|languages| rw.languages().inter(&languages)) else {
                continue;
            };
            match budget.turn(WITNESS_TICKS, || rw.languages().witness(language, budget))? {
                Some(Some(word)) => {
                    let value = spell(rw, &word);
                    self.define(s, value);
                    solved.extend(constraints);
                }
                Some(None) => {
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
    rw: &Rewriter,
    formula: TermId,
    depth: u32,
    known: &mut Map<TermId, Option<TermId>>,
) -> Option<TermId> {
    let is_string = |&s: &TermId| is_constant_symbol(rw, s) && rw.terms.sort(s) == Sort::String;
    match (rw.terms.op(formula), rw.terms.args(formula)) {
        (Op::Not | Op::And | Op::Or | Op::Ite | Op::Eq, args @ [first, ..])
            if rw.terms.sort(*first) == Sort::Bool =>
        {
            if let Some(&result) = known.get(&formula) {
                return result;
            }
            let depth = depth.checked_sub(1)?;
            let result = subject(rw, *first, depth, known)
                .filter(|&s| args[1..].iter().all(|&arg| subject(rw, arg, depth, known) == Some(s)));
            known.insert(formula, result);
            result
        }
        (Op::Le | Op::Eq, &[length, bound]) if let Some(bound) = rw.terms.as_int(bound) => {
            rw.matches(length, Op::Len).map(|[s]| s).filter(|s| is_string(s) && *bound <= MAX_COUNTED_LENGTH)
        }
        _ => rw.regular_subject(formula).filter(is_string),
    }
}

/// The values of its subject for which `formula` holds.
fn language(rw: &mut Rewriter, formula: TermId, known: &mut Map<TermId, Regex>) -> Option<Regex> {
    let (op, args) = (rw.terms.op(formula), rw.args(formula));
    if let Some(&language) = known.get(&formula) {
        return Some(language);
    } else if rw.terms.sort(args[0]) == Sort::Int {
        let most = rw.terms.as_int(args[1])?.clone();
        return Some(rw.languages().repeat(
            Regex::ANY_CHAR,
            if op == Op::Eq { most.clone() } else { Int::ZERO },
            Some(most),
        ));
    } else if rw.terms.sort(args[0]) == Sort::String {
        return rw.as_membership(formula).map(|(_, language)| language);
    }
    let parts: Vec<Regex> = args.iter().map(|&arg| language(rw, arg, known)).collect::<Option<_>>()?;
    let languages = rw.languages();
    let result = match op {
        Op::Not => languages.complement(parts[0]),
        Op::And => languages.inter(&parts),
        Op::Or => languages.union(&parts),
        _ => {
            let otherwise = if op == Op::Ite { parts[2] } else { languages.complement(parts[1]) };
            let unless = languages.complement(parts[0]);
            let cases = [languages.inter(&[parts[0], parts[1]]), languages.inter(&[unless, otherwise])];
            languages.union(&cases)
        }
    };
    known.insert(formula, result);
    Some(result)
}

/// A term for `word`, as large as its description.
pub fn spell(rw: &mut Rewriter, word: &Rope) -> TermId {
    let (mut pending, mut spelled) = (vec![word], Map::default());
    while let Some(&rope) = pending.last() {
        let parts = match rope.shape() {
            Shape::Flat(_) => &[],
            Shape::Concat(parts) => parts,
            Shape::Repeat(body, _) => std::slice::from_ref(body),
        };
        let waiting = pending.len();
        pending.extend(parts.iter().filter(|part| !spelled.contains_key(&part.address())));
        if pending.len() == waiting {
            let parts: Vec<TermId> = parts.iter().map(|part| spelled[&part.address()]).collect();
            let term = match rope.shape() {
                Shape::Flat(chars) => rw.terms.string(chars),
                Shape::Concat(_) => rw.terms.app(Op::Concat, &parts),
                Shape::Repeat(_, count) => {
                    let count = rw.terms.int(count.clone());
                    rw.terms.app(Op::Repeat, &[parts[0], count])
                }
            };
            spelled.insert(rope.address(), term);
            pending.pop();
        }
    }
    spelled[&word.address()]
}
