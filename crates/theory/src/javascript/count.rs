//! Whether there is a match, where the first is, and how many there are.

use base::{Budget, Int, Stop};
use eval::ecma;
use infer::{Candidate, Fault};
use js::automaton::Event;
use lang::Regex;
use normal::{Builder, Linear};
use term::{Js, Op, PatternId, TermId};

use super::cuts::{cut_at, cut_language, cuts_are_between};
use super::rewrite::word_of;
use super::{Cache, Search, astral, compiled, search_of};

/// A candidate's count is turned into an automaton only up to here. The true count always is.
const MAX_GUESSED_COUNT: i64 = 256;

pub fn test_atom(build: &mut Builder, pattern: PatternId, s: TermId) -> TermId {
    build.apply(Op::Js(Js::Test, pattern), &[s])
}

pub fn test_language(build: &mut Builder, id: PatternId, budget: &Budget) -> Result<Regex, Stop> {
    if let Some(&known) = build.cache::<Cache>().tests.get(&id) {
        return Ok(known);
    }
    let pattern = compiled(build, id)?;
    let language = ecma::language(build.languages(), &pattern, false, budget)?;
    build.cache::<Cache>().tests.insert(id, language);
    Ok(language)
}

/// `s` has a match with this index.
pub fn has_match(
    build: &mut Builder,
    search: Search,
    s: TermId,
    index: usize,
    budget: &Budget,
) -> Result<TermId, Stop> {
    if index == 0 && !search.splits {
        return Ok(test_atom(build, search.pattern, s));
    }
    let language = match build.cache::<Cache>().counts.get(&(search, index)) {
        Some(&known) => known,
        None => cut_language(build, search, &[(index, Event::Close(0))], false, budget)?,
    };
    build.cache::<Cache>().counts.insert((search, index), language);
    Ok(build.member(s, language))
}

/// The result of `split` or of a global `match` has at least `count` items.
pub fn has_items(
    build: &mut Builder,
    sequence: TermId,
    count: &Int,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let (search, s) = search_of(build, sequence).ok_or(Stop::Effort)?;
    if !count.is_positive() {
        return Ok(TermId::TRUE);
    }
    let count = count.to_u32().ok_or(Stop::Effort)? as usize;
    if !search.splits {
        return has_match(build, search, s, count - 1, budget);
    }
    let pattern = compiled(build, search.pattern)?;
    let void = if pattern.test(&[], budget)? { build.is_empty(s) } else { TermId::FALSE };
    let enough = match (count - 1).div_ceil(pattern.groups() + 1).checked_sub(1) {
        Some(last) => has_match(build, search, s, last, budget)?,
        None => TermId::TRUE,
    };
    let some = build.not(void);
    Ok(build.and([some, enough]))
}

/// Each match takes at least one code unit, or one position if it may be empty.
pub fn bound_count(build: &mut Builder, count: TermId, budget: &Budget) -> Result<TermId, Stop> {
    let Some((search, s)) = search_of(build, build.terms.args(count)[0]) else { return Ok(TermId::TRUE) };
    let pattern = compiled(build, search.pattern)?;
    budget.charge(pattern.nodes().len())?;
    let (count, length, size) =
        (build.linear(count), build.length(s), Int::from(pattern.shortest_match().max(1)));
    let may_be_empty = pattern.shortest_match() == 0;
    let [single, double] = [length.clone(), length.scaled(&2.into())].map(|units| {
        let (counted, room) = match search.splits {
            true => (count.clone() - 1, units.scaled(&Int::from(pattern.groups() + 1))),
            false => (count.clone(), units + i64::from(may_be_empty)),
        };
        build.at_most(&counted.scaled(&size), &room)
    });
    if pattern.flags().unicode || !(may_be_empty || pattern.reads_pairs()) {
        return Ok(single);
    }
    let units = astral::is_code_units(build, s);
    let single = build.implies(units, single);
    Ok(build.and([single, double]))
}

/// The count reaches a number exactly for a regular set of subjects. This says so for the numbers that
/// lie just beyond the true count and just within the candidate's.
pub fn refine_count(
    build: &mut Builder,
    candidate: &Candidate,
    fault: &Fault,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let (given, right) = (candidate.int(build, fault.term), fault.right.as_int().ok_or(Stop::Effort)?);
    let thresholds = if given < *right { [given + 1, right.clone()] } else { [right + 1, given] };
    let (sequence, mut facts) = (build.terms.args(fault.term)[0], Vec::new());
    for (index, threshold) in thresholds.into_iter().enumerate() {
        if index == 0 || threshold <= MAX_GUESSED_COUNT {
            let has = has_items(build, sequence, &threshold, budget)?;
            let reached = build.at_most(&Linear::constant(threshold), &build.linear(fault.term));
            facts.push(build.iff(reached, has));
        }
    }
    Ok(build.and(facts))
}

/// JavaScript counts code units, so the result is the position of the match only where none before is astral.
pub fn define_search(build: &mut Builder, index: TermId, budget: &Budget) -> Result<TermId, Stop> {
    let ((search, s), cuts) = (search_of(build, index).ok_or(Stop::Effort)?, [(0, Event::Open(0))]);
    let (start, cut, between) = if let Some(word) = word_of(build, search.pattern) {
        let start = build.apply(Op::IndexOf, &[s, word, TermId::ZERO]);
        (build.linear(start), TermId::TRUE, TermId::TRUE)
    } else {
        let (mut positions, cut) = cut_at(build, search, s, &cuts, budget)?;
        (positions.remove(0), cut, cuts_are_between(build, search, s, &cuts, budget)?)
    };
    let counts_characters = compiled(build, search.pattern)?.flags().characters;
    let units = if counts_characters { TermId::TRUE } else { astral::is_code_units(build, s) };
    let index = build.linear(index);
    let (test, at_start) = (test_atom(build, search.pattern, s), build.same(&index, &start));
    let most = start.scaled(&2.into()) + i64::from(between != TermId::TRUE);
    let found = [cut, build.implies(units, at_start), build.between(&start, &index, &most)];
    let (found, missing) = (build.and(found), build.is_zero(index + 1));
    Ok(build.ite(test, found, missing))
}
