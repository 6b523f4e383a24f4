//! Patterns with a backreference that no automaton can follow.
//!
//! A match is then some way of matching a wider pattern, in which each reference outside loops has the text
//! of its group. That says nothing of priority, so candidates are also checked against the matcher.

use base::{Budget, Stop};
use eval::ecma;
use infer::Fault;
use js::automaton::Event;
use normal::{Builder, Lemma, Linear};
use term::{PatternId, TermId};

use super::count::{test_atom, test_language};
use super::cuts::{Cut, mark, slice};
use super::{Search, astral, compiled, rules};

/// A `test` that was not rewritten lies between a narrower and a wider language.
pub fn define_test(
    build: &mut Builder,
    atom: TermId,
    id: PatternId,
    budget: &Budget,
) -> Result<Vec<Lemma>, Stop> {
    let (pattern, s) = (compiled(build, id)?, build.terms.args(atom)[0]);
    let (sufficient, necessary) = if pattern.is_regular() {
        let simple = ecma::simple_subjects(build.languages(), &pattern);
        let language = ecma::simple_language(build.languages(), &pattern, false, budget)?;
        let (simple, member) = (build.member(s, simple), build.member(s, language));
        (build.and([simple, member]), build.implies(simple, member))
    } else {
        let narrower = ecma::language(build.languages(), &pattern.restricted(), false, budget)?;
        let search = Search { pattern: id, splits: false, is_loose: false };
        (build.member(s, narrower), some_match(build, search, s, &[], budget)?.1)
    };
    let (refuted, excluded) = (build.not(atom), build.not(sufficient));
    Ok(vec![
        Lemma::new(rules::DefineTest, [atom], necessary),
        Lemma::new(rules::DefineTest, [refuted], excluded),
    ])
}

/// The exact language of a regular pattern, which only a subject that is not simple calls for.
pub fn refine_test(
    build: &mut Builder,
    id: PatternId,
    fault: &Fault,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let (pattern, subject) = (compiled(build, id)?, fault.args[0].as_str().ok_or(Stop::Effort)?);
    let simple = ecma::simple_subjects(build.languages(), &pattern);
    if !pattern.is_regular() || build.languages().matches(simple, subject, budget)? {
        return Ok(TermId::TRUE);
    }
    let language = test_language(build, id, budget)?;
    let member = build.member(build.terms.args(fault.term)[0], language);
    Ok(build.iff(fault.term, member))
}

/// Cuts of the first match only, and a formula that they meet.
pub fn cut_approximately(
    build: &mut Builder,
    search: Search,
    s: TermId,
    cuts: &[Cut],
    budget: &Budget,
) -> Result<(Vec<Linear>, TermId), Stop> {
    if search.splits || cuts.iter().any(|cut| cut.0 > 0) {
        return Err(Stop::Effort);
    }
    let (positions, found) = some_match(build, search, s, cuts, budget)?;
    let length = build.length(s);
    let at_end: Vec<TermId> = positions.iter().map(|position| build.same(position, &length)).collect();
    let (test, at_end) = (test_atom(build, search.pattern, s), build.and(at_end));
    Ok((positions, build.ite(test, found, at_end)))
}

/// The positions of `cuts`, and a formula that holds if there is a match.
fn some_match(
    build: &mut Builder,
    search: Search,
    s: TermId,
    cuts: &[Cut],
    budget: &Budget,
) -> Result<(Vec<Linear>, TermId), Stop> {
    let relaxed = compiled(build, search.pattern)?.relaxed();
    let opened =
        cuts.iter().filter_map(|cut| if let Event::Open(group) = cut.1 { Some(group) } else { None });
    let groups: Vec<usize> =
        opened.chain(relaxed.copies.iter().flat_map(|&(group, copy)| [group, copy])).collect();
    let all: Vec<Cut> = relaxed.pattern.events(&groups).into_iter().map(|event| (0, event)).collect();
    let (positions, marked) = mark(build, search, s, &all, budget)?;
    let at = |event| &positions[all.iter().position(|cut| cut.1 == event).unwrap_or_default()];
    // Two texts with the same code units may differ in how they spell a pair.
    let spelt_alike = if relaxed.copies_pairs { astral::is_code_units(build, s) } else { TermId::TRUE };
    let mut facts = Vec::new();
    for &(group, copy) in &relaxed.copies {
        let [text, repeated] =
            [group, copy].map(|group| slice(build, s, at(Event::Open(group)), at(Event::Close(group))));
        let skipped =
            if relaxed.pattern.always_captures(copy) { TermId::FALSE } else { build.is_empty(repeated) };
        let same = build.eq(text, repeated);
        facts.push(build.or([same, skipped]));
    }
    let copied = build.and(facts);
    let copied = build.implies(spelt_alike, copied);
    Ok((cuts.iter().map(|cut| at(cut.1).clone()).collect(), build.and([marked, copied])))
}
