//! What a replacement by an unknown text can give.
//!
//! If the subject lies in `S` and the replacement in `R`, the result lies in the image of `S` with a marker
//! for each match, and then any word of `R` for each marker. That forgets only that the words are all the same.

use base::{Budget, MAX_CHAR, Stop};
use infer::Candidate;
use lang::transducer::Transducer;
use lang::{CharSet, Languages, Regex};
use normal::{Builder, Lemma};
use term::{Op, Sort, TermId};

use super::application::{application, replaces, transducer};
use super::{Cache, is_derived, rules};

const MARKER: u32 = MAX_CHAR + 1;

/// A lemma that excludes the candidate's value of `term`, if the memberships of its arguments do.
pub fn restrict(
    build: &mut Builder,
    candidate: &Candidate,
    term: TermId,
    budget: &Budget,
) -> Result<Option<Lemma>, Stop> {
    let (op, mut args) = (build.terms.op(term), build.args(term));
    let Some(text) =
        candidate.values.strings.get(&term).filter(|_| replaces(build, op) && !is_derived(build, term))
    else {
        return Ok(None);
    };
    let at = if matches!(op, Op::Js(..)) { 1 } else { 2 };
    let (subject, with) = (args[0], args[at]);
    if build.is_constant(with) || build.terms.sort(with) != Sort::String {
        return Ok(None);
    }
    let mut facts = vec![term];
    let [subjects, texts] = [subject, with].map(|s| language_of(build, candidate, s, &mut facts));
    if texts == Regex::ALL {
        return Ok(None);
    }
    args[at] = build.terms.string([MARKER]);
    let marking = build.terms.app(op, &args);
    let Some(id) = application(build, marking).and_then(|_| transducer(build, marking)) else {
        return Ok(None);
    };
    let marked = build.cache::<Cache>().get(id).image(build.languages(), subjects, budget)?;
    let results = substituted(build.languages(), marked, texts, budget)?;
    if build.languages().matches(results, text, budget)? {
        return Ok(None);
    }
    let results = build.language(results);
    let atom = build.terms.app(Op::InRe, &[term, results]);
    Ok(Some(Lemma::new(rules::ReplacementImage, facts, atom)))
}

/// The intersection of the candidate's memberships of `s`, which are added to `facts`.
fn language_of(build: &mut Builder, candidate: &Candidate, s: TermId, facts: &mut Vec<TermId>) -> Regex {
    let mut languages = vec![Regex::ALL];
    for &(atom, holds) in &candidate.facts.memberships {
        if let Some((_, language)) = build.as_membership(atom).filter(|&(own, _)| own == s) {
            languages.push(if holds { language } else { build.languages().complement(language) });
            facts.push(build.signed(atom, holds));
        }
    }
    build.languages().inter(&languages)
}

/// The words of `marked`, with a word of `texts` for each marker.
fn substituted(
    languages: &mut Languages,
    marked: Regex,
    texts: Regex,
    budget: &Budget,
) -> Result<Regex, Stop> {
    let acceptor = Transducer::explore((marked, None), budget, |&(outer, inner), moves| {
        let state = inner.unwrap_or(outer);
        for (on, to) in languages.transitions(state, budget)?.iter() {
            let next = if inner.is_some() { (outer, Some(*to)) } else { (*to, None) };
            moves.read(on.intersect(&CharSet::all()), &[], next);
            if inner.is_none() && on.contains(MARKER) {
                moves.skip(&[], (*to, Some(texts)));
            }
        }
        match inner {
            _ if !languages.nullable(state) => {}
            Some(_) => moves.skip(&[], (outer, None)),
            None => moves.finish(&[]),
        }
        Ok(())
    })?;
    acceptor.domain(languages, budget)
}
