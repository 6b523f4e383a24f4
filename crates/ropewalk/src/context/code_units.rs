//! The unknown strings that reach JavaScript's operators, which range over code units as JavaScript's own do.
//!
//! The operators also take a character above 0xFFFF, as its pair. But `str.len` counts it once, so a model
//! that holds one for no reason of the query's own, such as four of them for `/.{8}/`, is none in JavaScript.
//! Such characters are therefore tried only when code units fail.

use std::ops::RangeInclusive;

use base::{Budget, Set, Stop};
use solver::schedule::SEARCH;
use solver::{Solver, Verdict};
use term::{Op, Sort, TermId, Terms};

const LAST_UNIT: u32 = 0xFFFF;
const SURROGATES: RangeInclusive<u32> = 0xD800..=0xDFFF;
const ASTRAL_MODEL: &str = "only a character above 0xFFFF satisfies the query: str.len counts it once, and \
    JavaScript twice. To rule it out, assert (str.in_re s (re.* (re.range \"\\u{0}\" \"\\u{ffff}\")))";

/// Decides the query with `solve`. `formulas` are all that it speaks of. Sets `warning` if the model
/// needs an astral character that the query does not spell.
pub(super) fn check(
    solver: &mut Solver,
    terms: &mut Terms,
    formulas: impl Iterator<Item = TermId>,
    mut solve: impl FnMut(&mut Solver, &mut Terms) -> Verdict,
    warning: &mut Option<&'static str>,
    budget: &Budget,
) -> Verdict {
    if !terms.has_patterns() && !terms.has_recodings {
        return solve(solver, terms);
    }
    let survey = terms.subterms(formulas, budget);
    let (subjects, all) = match survey.and_then(|all| Ok((subjects(terms, &all, budget)?, all))) {
        Ok(found) => found,
        Err(stop) => return Verdict::Unknown(stop.into()),
    };
    let is_plain = all.iter().all(|&term| !is_spelled_wide(terms, term));
    let is_blind =
        is_plain && !terms.has_variables() && all.iter().all(|&term| ignores_spelling(terms, term));
    let mut check = |narrow: &[TermId]| check_within(solver, terms, narrow, &mut solve);
    let first = check(&subjects);
    if subjects.is_empty() || is_blind || matches!(first, Verdict::Sat(_)) {
        return first;
    }
    let mut best = check(&[]);
    if is_plain && matches!((&first, &best), (Verdict::Unsat(_), Verdict::Sat(_))) {
        *warning = Some(ASTRAL_MODEL);
    }
    if subjects.len() == 1 || !matches!(best, Verdict::Sat(_)) {
        return best;
    }
    // Each string that can do without gives them up, for as long as that is cheap to find out.
    let mut narrow = Vec::new();
    for &subject in &subjects {
        narrow.push(subject);
        match SEARCH.run(budget, || Ok(check(&narrow))) {
            Ok(Some(verdict @ Verdict::Sat(_))) => best = verdict,
            _ if budget.has_ended() => break,
            _ => _ = narrow.pop(),
        }
    }
    best
}

/// Decides the query with each of `narrow` made of code units.
fn check_within(
    solver: &mut Solver,
    terms: &mut Terms,
    narrow: &[TermId],
    mut solve: impl FnMut(&mut Solver, &mut Terms) -> Verdict,
) -> Verdict {
    if narrow.is_empty() {
        return solve(solver, terms);
    }
    let ends = [0, LAST_UNIT].map(|code| terms.string([code]));
    let unit = terms.app(Op::ReRange, &ends);
    let units = terms.app(Op::ReLoop, &[unit, TermId::ZERO]);
    solver.push();
    narrow.iter().for_each(|&s| solver.assert(terms.app(Op::InRe, &[s, units])));
    let verdict = solve(solver, terms);
    solver.pop();
    verdict
}

/// The unknown strings that a subject is made from: constants, results of declared functions, codes, and what
/// is read from a container.
fn subjects(terms: &Terms, all: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Stop> {
    // A language constant may be defined by a pattern.
    let (has_ecma, mut with_pattern, mut roots) = (
        all.iter().any(|&term| matches!(terms.op(term), Op::ReEcma(_)) && reads_units(terms, term)),
        Set::default(),
        Vec::new(),
    );
    for &term in all {
        let (op, args) = (terms.op(term), terms.args(term));
        let below = args.iter().any(|arg| with_pattern.contains(arg));
        if terms.sort(term) == Sort::RegLan {
            if below || reads_units(terms, term) || (has_ecma && matches!(op, Op::Symbol(_))) {
                with_pattern.insert(term);
            }
        } else if reads_units(terms, term)
            || matches!(op, Op::Recode(recoding) if recoding != term::Recoding::Table)
            || (below && terms.sort(args[0]) == Sort::String)
        {
            roots.push(args[0]);
        }
    }
    let mut subjects = terms.subterms(roots, budget)?;
    subjects.retain(|&term| {
        let is_unknown = match terms.op(term) {
            Op::Symbol(_) | Op::FromCode | Op::Field(..) | Op::Select => true,
            // The items of a result are parts of its own subject.
            Op::SeqNth => !matches!(terms.op(terms.args(term)[0]), Op::Js(..)),
            _ => false,
        };
        is_unknown && terms.sort(term) == Sort::String && terms.is_closed(term)
    });
    Ok(subjects)
}

/// Whether `term` has a pattern of JavaScript's. The other dialects read characters.
fn reads_units(terms: &Terms, term: TermId) -> bool {
    matches!(terms.op(term), Op::Js(_, id) | Op::ReEcma(id) if terms.pattern(id).dialect == base::Dialect::JavaScript)
}

/// Whether `term` is a literal with an astral character or a half of one.
fn is_spelled_wide(terms: &Terms, term: TermId) -> bool {
    let Op::Str(id) = terms.op(term) else { return false };
    terms.word(id).iter().any(|code| *code > LAST_UNIT || SURROGATES.contains(code))
}

/// Whether the operator of `term` commutes with spelling each astral character as its pair, given that no
/// literal holds either. If all do, a model stays one under that spelling, so code units have the last word.
fn ignores_spelling(terms: &Terms, term: TermId) -> bool {
    let may_hold_text =
        |&term: &TermId| !matches!(terms.sort(term), Sort::Bool | Sort::Int | Sort::BitVec(_) | Sort::RegLan);
    let is_literal = |term: TermId| matches!(terms.op(term), Op::Str(_));
    match (terms.op(term), terms.args(term)) {
        (_, args) if !may_hold_text(&term) && !args.iter().any(may_hold_text) => true,
        (Op::Symbol(_), []) | (Op::Str(_) | Op::Concat | Op::Ite, _) => terms.sort(term) == Sort::String,
        (Op::Js(..), _) => reads_units(terms, term),
        (Op::SeqLen | Op::SeqNth, &[result, ..]) => matches!(terms.op(result), Op::Js(..)),
        (Op::InRe, &[_, language]) => reads_units(terms, language),
        (Op::Contains, &[_, part]) | (Op::PrefixOf | Op::SuffixOf, &[part, _]) => is_literal(part),
        (Op::Eq | Op::Distinct, &[left, right]) => is_literal(left) || is_literal(right),
        _ => false,
    }
}
