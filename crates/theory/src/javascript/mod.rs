//! The JavaScript operations over unknown strings.
//!
//! `test` and the number of matches are memberships. A capture is a window between two *cuts* of the
//! subject, and the subject with a marker at each cut is in a regular language, which fixes them. An
//! operation that writes in the order in which it reads is also a transducer.

mod astral;
mod backreference;
mod count;
mod cuts;
mod item;
mod path;
mod preimage;
mod replace;
mod rewrite;
mod sequence;
mod transducers;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use base::{Budget, Dialect, Map, Stop};
use infer::{Candidate, Claim, Fault, Findings, Options, Reason, Theory};
use js::Pattern;
use js::automaton::{Automaton, Scan};
use lang::Regex;
use normal::schedule::{DECISION, STEP};
use normal::{Builder, Lemma};
use term::{Js, Op, PatternId, Sort, TermId};

use self::backreference::{define_test, refine_test};
use self::count::{bound_count, define_search, refine_count};
use self::cuts::{Boundary, Cut};
use self::item::{choose_item, define_item, item_of};
use self::path::follow_path;
use self::replace::{define_js_replace, refine_js_replace, replacement_of};

pub use self::rewrite::Rewriter;
pub use self::sequence::subjects_with_item;

normal::rules! {
    TestAsMembership MatchAsExec PatternAsTest ReadBranches CountOfExec MissingItem CountAsMembership
    PatternAsWord DefineTest DefineSearch DefineItem ChooseItem BoundMatches CountMatches UnfoldMatches
    FollowPath
}

/// How often a term that automata do not capture is corrected one path at a time before the search gives up.
const MAX_PATHS: u32 = 300;
/// How often a capture whose exact automaton is large is corrected without it.
const LOOSE_FAULTS: u32 = 8;

/// A pattern, and the way in which it goes over a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Search {
    pattern: PatternId,
    /// Its matches are the separators of `split`.
    splits: bool,
    /// Any way of matching stands for the first match. That spares the automaton priorities and counters.
    is_loose: bool,
}

/// What has been built for the patterns of one term store.
#[derive(Default)]
struct Cache {
    automata: Map<(PatternId, Scan, Vec<usize>), Arc<Automaton>>,
    tests: Map<PatternId, Regex>,
    counts: Map<(Search, usize), Regex>,
    marked: Map<(Search, Vec<Cut>), Regex>,
    /// By the number of their witness.
    boundaries: Vec<Boundary>,
    boundary_numbers: Map<Boundary, u32>,
}

#[derive(Default)]
pub struct Javascript {
    /// How often each term was corrected one path at a time.
    paths: Map<TermId, u32>,
    /// Terms whose automata proved too large.
    abandoned: base::Set<TermId>,
    /// How often each capture was corrected by its loose definition.
    loose: Map<TermId, u32>,
}

impl Theory for Javascript {
    /// A sequence has no value of its own: it is computed from its subject.
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        (build.terms.sort(term) == Sort::STRINGS).then_some(Claim::Settled)
    }

    fn start_query(&mut self, _: &Options, _: &Budget) {
        *self = Self::default();
    }

    fn correct(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        faults: &mut Vec<Fault>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let is_ours = |op| matches!(op, Op::Js(..) | Op::SeqLen | Op::SeqNth);
        Fault::take(faults, build, findings, is_ours, |build, fault, findings| {
            Ok(self.refute(build, candidate, fault, findings, budget)?)
        })
    }
}

impl Javascript {
    /// Corrects a JavaScript operation that has the wrong value.
    fn refute(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        fault: &Fault,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let term = fault.term;
        if self.refute_loosely(build, candidate, fault, findings, budget)? {
            return Ok(());
        } else if !self.abandoned.contains(&term) {
            let corrections = || {
                findings.lemmas.extend(definition(build, term, budget)?);
                findings.lemmas.extend(refinement(build, candidate, fault, budget)?);
                Ok(())
            };
            if DECISION.run(budget, corrections)?.is_none() {
                self.abandoned.insert(term);
            }
        }
        let has_astral = astral::has_astral_subject(build, candidate, term, budget)?;
        if let Some(feature) =
            self.approximated_feature(build, term).or(has_astral.then_some("a character above 0xFFFF"))
        {
            findings.gap = Some(Reason::Incomplete(feature));
            let count = self.paths.entry(term).or_default();
            *count += 1;
            if *count <= MAX_PATHS {
                DECISION.run(budget, || follow_path(build, candidate, fault, findings, budget))?;
            }
        }
        Ok(())
    }

    /// Puts off the exact automaton of a capture, if that is large. Says whether it did.
    ///
    /// Most patterns match most subjects in one way only, so any match is nearly always the first one.
    fn refute_loosely(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        fault: &Fault,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let term = fault.term;
        if !item_of(build, term).is_some_and(|item| item.is_of_first_match()) {
            return Ok(false);
        }
        let faults = match self.loose.entry(term) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let is_small = STEP.run(budget, || define_item(build, term, false, budget))?.is_some();
                new.insert(if is_small { LOOSE_FAULTS } else { 0 })
            }
        };
        *faults += 1;
        if *faults > LOOSE_FAULTS {
            return Ok(false);
        }
        let (is_first, known) = (*faults == 1, findings.lemmas.len());
        DECISION.run(budget, || {
            if !is_first {
                return follow_path(build, candidate, fault, findings, budget);
            }
            findings.add(Lemma::new(rules::DefineItem, [term], define_item(build, term, true, budget)?));
            Ok(())
        })?;
        Ok(findings.lemmas.len() > known)
    }

    /// The feature of a term's pattern that automata only approximate.
    fn approximated_feature(&self, build: &mut Builder, term: TermId) -> Option<&'static str> {
        let operation = if search_of(build, term).is_some() { term } else { build.terms.args(term)[0] };
        let pattern = compiled(build, search_of(build, operation)?.0.pattern).ok()?;
        if !pattern.is_regular() {
            Some("a backreference to a group with many possible texts")
        } else if reads_lookaround(build, term, &pattern) {
            Some(match pattern.dialect() {
                Dialect::JavaScript | Dialect::Ostrich => "a capture inside a lookaround",
                _ => "a capture inside a lookaround, or one that outlasts its round of a loop",
            })
        } else {
            self.abandoned.contains(&term).then_some("a JavaScript pattern whose automaton is too large")
        }
    }
}

fn compiled(build: &mut Builder, id: PatternId) -> Result<Arc<Pattern>, Stop> {
    // Whoever builds a term checks its pattern. An invalid one is reported when the term is evaluated.
    build.semantics.patterns.compiled(&build.terms, id).cloned().map_err(|_| Stop::Effort)
}

/// The automaton for the first `limit` matches. For a pattern that is not regular, it has a run for
/// every way in which a wider one can match once.
fn scan_automaton(
    build: &mut Builder,
    search: Search,
    limit: Option<usize>,
    groups: Vec<usize>,
    budget: &Budget,
) -> Result<Arc<Automaton>, Stop> {
    let scan = if search.splits { Scan::Separators(limit) } else { Scan::Matches(limit) };
    let key = (search.pattern, scan, groups);
    if let Some(known) = build.cache::<Cache>().automata.get(&key) {
        return Ok(known.clone());
    }
    let pattern = compiled(build, search.pattern)?;
    let automaton =
        Arc::new(if scan == Scan::Matches(Some(1)) && (search.is_loose || !pattern.is_regular()) {
            let wider = pattern.relaxed().pattern;
            if search.is_loose { wider.unbounded() } else { wider }.automaton(
                Scan::Anywhere,
                &key.2,
                budget,
            )?
        } else {
            pattern.automaton(scan, &key.2, budget)?
        });
    build.cache::<Cache>().automata.insert(key, automaton.clone());
    Ok(automaton)
}

/// The search and the subject of a JavaScript operation.
fn search_of(build: &Builder, term: TermId) -> Option<(Search, TermId)> {
    let Op::Js(operation, pattern) = build.terms.op(term) else { return None };
    Some((Search { pattern, splits: operation == Js::Split, is_loose: false }, build.terms.args(term)[0]))
}

/// What is known of a JavaScript operation for all subjects. Its first fault brings this in.
fn definition(build: &mut Builder, term: TermId, budget: &Budget) -> Result<Vec<Lemma>, Stop> {
    let (rule, formula) = match build.terms.op(term) {
        Op::Js(Js::Test, pattern) => return define_test(build, term, pattern, budget),
        Op::Js(Js::Search, _) => (rules::DefineSearch, define_search(build, term, budget)?),
        Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _) => {
            (rules::UnfoldMatches, define_js_replace(build, term, budget)?)
        }
        Op::SeqLen => (rules::BoundMatches, bound_count(build, term, budget)?),
        Op::SeqNth => (rules::DefineItem, define_item(build, term, false, budget)?),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Lemma::new(rule, [term], formula)])
}

/// Whether `term` reads a capture that automata do not follow.
fn reads_lookaround(build: &mut Builder, term: TermId, pattern: &Pattern) -> bool {
    let groups: Vec<usize> = match build.terms.op(term) {
        Op::SeqNth if let Some(item) = item_of(build, term) => item.group().into_iter().collect(),
        Op::SeqNth => (1..=pattern.groups()).collect(),
        _ => replacement_of(build, term).map_or(Vec::new(), |replacement| replacement.groups()),
    };
    pattern.may_reorder(&groups) || groups.into_iter().any(|group| pattern.captures_in_lookaround(group))
}

/// The part of an unbounded definition that the candidate breaks.
fn refinement(
    build: &mut Builder,
    candidate: &Candidate,
    fault: &Fault,
    budget: &Budget,
) -> Result<Option<Lemma>, Stop> {
    let (rule, formula) = match build.terms.op(fault.term) {
        Op::Js(Js::Test, pattern) => (rules::DefineTest, refine_test(build, pattern, fault, budget)?),
        Op::SeqLen => (rules::CountMatches, refine_count(build, candidate, fault, budget)?),
        Op::SeqNth => (rules::ChooseItem, choose_item(build, fault)),
        Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _) => {
            (rules::UnfoldMatches, refine_js_replace(build, fault, budget)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Lemma::new(rule, [fault.term], formula)))
}
