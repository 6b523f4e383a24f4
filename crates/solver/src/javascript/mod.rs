//! The JavaScript operations over unknown strings.
//!
//! `test` and the number of matches are memberships. A capture is a window between two *cuts* of the
//! subject, and the subject with a marker at each cut is in a regular language, which fixes them. An
//! operation that writes in the order in which it reads is also a transducer.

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

use std::sync::Arc;

use base::{Budget, Map, Stop};
use js::Pattern;
use js::automaton::{Automaton, Scan};
use lang::Regex;
use term::{Js, Op, PatternId, TermId};

use self::cuts::{Boundary, Cut};
use crate::refine::Fault;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};

/// What the automata for one correction may cost.
const CORRECTION_TICKS: u64 = 60_000_000;
/// How often a term that automata do not capture is corrected one path at a time before the search gives up.
const MAX_PATHS: u32 = 300;

/// A pattern, and the way in which it goes over a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Search {
    pattern: PatternId,
    /// Its matches are the separators of `split`.
    splits: bool,
}

/// What has been built for the patterns of a query.
#[derive(Default)]
pub struct Javascript {
    automata: Map<(PatternId, Scan, Vec<usize>), Arc<Automaton>>,
    tests: Map<PatternId, Regex>,
    counts: Map<(Search, usize), Regex>,
    marked: Map<(Search, Vec<Cut>), Regex>,
    /// By the number of their witness.
    boundaries: Vec<Boundary>,
    boundary_numbers: Map<Boundary, u32>,
    paths: Map<TermId, u32>,
    /// Terms whose automata proved too large.
    abandoned: base::Set<TermId>,
}

impl Rewriter {
    fn pattern(&mut self, id: PatternId) -> Result<Arc<Pattern>, Stop> {
        // Whoever builds a term checks its pattern. An invalid one is reported when the term is evaluated.
        self.semantics.patterns.compiled(&self.terms, id).cloned().map_err(|_| Stop::Effort)
    }

    /// The automaton for the first `limit` matches. For a pattern that is not regular, it has a run for
    /// every way in which a wider one can match once.
    fn automaton(
        &mut self,
        search: Search,
        limit: Option<usize>,
        groups: Vec<usize>,
        budget: &Budget,
    ) -> Result<Arc<Automaton>, Stop> {
        let scan = if search.splits { Scan::Separators(limit) } else { Scan::Matches(limit) };
        let key = (search.pattern, scan, groups);
        if let Some(known) = self.javascript.automata.get(&key) {
            return Ok(known.clone());
        }
        let pattern = self.pattern(search.pattern)?;
        let automaton = Arc::new(if scan == Scan::Matches(Some(1)) && !pattern.is_regular() {
            pattern.relaxed().pattern.automaton(Scan::Anywhere, &key.2, budget)?
        } else {
            pattern.automaton(scan, &key.2, budget)?
        });
        self.javascript.automata.insert(key, automaton.clone());
        Ok(automaton)
    }

    /// The search and the subject of a JavaScript operation.
    fn search_of(&self, term: TermId) -> Option<(Search, TermId)> {
        let Op::Js(operation, pattern) = self.terms.op(term) else { return None };
        Some((Search { pattern, splits: operation == Js::Split }, self.terms.args(term)[0]))
    }

    /// What is known of a JavaScript operation for all subjects. Its first fault brings this in.
    fn definition(&mut self, term: TermId, budget: &Budget) -> Result<Vec<Lemma>, Stop> {
        let (rule, formula) = match self.terms.op(term) {
            Op::Js(Js::Test, pattern) => return self.define_test(term, pattern, budget),
            Op::Js(Js::Search, _) => (Rule::DefineSearch, self.define_search(term, budget)?),
            Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _) => {
                (Rule::UnfoldMatches, self.define_js_replace(term, budget)?)
            }
            Op::SeqLen => (Rule::BoundMatches, self.bound_count(term, budget)?),
            Op::SeqNth => (Rule::DefineItem, self.define_item(term, budget)?),
            _ => return Ok(Vec::new()),
        };
        Ok(vec![Lemma::new(rule, [term], formula)])
    }

    /// The feature of a term's pattern that automata only approximate.
    fn approximated_feature(&mut self, term: TermId) -> Option<&'static str> {
        let operation = if self.search_of(term).is_some() { term } else { self.terms.args(term)[0] };
        let pattern = self.pattern(self.search_of(operation)?.0.pattern).ok()?;
        if !pattern.is_regular() {
            Some("a backreference to a group with many possible texts")
        } else if self.reads_lookaround(term, &pattern) {
            Some("a capture inside a lookaround")
        } else {
            self.javascript
                .abandoned
                .contains(&term)
                .then_some("a JavaScript pattern whose automaton is too large")
        }
    }

    fn reads_lookaround(&mut self, term: TermId, pattern: &Pattern) -> bool {
        let groups = match self.terms.op(term) {
            Op::SeqNth if let Some(item) = self.item(term) => item.group().into_iter().collect(),
            Op::SeqNth => (1..=pattern.groups()).collect(),
            _ => self.replacement(term).map_or(Vec::new(), |replacement| replacement.groups()),
        };
        groups.into_iter().any(|group| pattern.captures_in_lookaround(group))
    }
}

/// Corrects a JavaScript operation that has the wrong value.
pub fn correct(
    rw: &mut Rewriter,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    let term = fault.term;
    if !rw.javascript.abandoned.contains(&term) {
        let corrections = || {
            findings.lemmas.extend(rw.definition(term, budget)?);
            findings.lemmas.extend(refinement(rw, candidate, fault, budget)?);
            Ok(())
        };
        if budget.turn(CORRECTION_TICKS, corrections)?.is_none() {
            rw.javascript.abandoned.insert(term);
        }
    }
    if let Some(feature) = rw.approximated_feature(term) {
        findings.gap = Some(feature.into());
        let count = rw.javascript.paths.entry(term).or_default();
        *count += 1;
        if *count <= MAX_PATHS {
            budget.turn(CORRECTION_TICKS, || rw.follow_path(candidate, fault, findings, budget))?;
        }
    }
    Ok(())
}

/// The part of an unbounded definition that the candidate breaks.
fn refinement(
    rw: &mut Rewriter,
    candidate: &Candidate,
    fault: &Fault,
    budget: &Budget,
) -> Result<Option<Lemma>, Stop> {
    let (rule, formula) = match rw.terms.op(fault.term) {
        Op::SeqLen => (Rule::CountMatches, rw.refine_count(candidate, fault, budget)?),
        Op::SeqNth => (Rule::ChooseItem, rw.choose_item(fault)),
        Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _) => {
            (Rule::UnfoldMatches, rw.refine_js_replace(fault, budget)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Lemma::new(rule, [fault.term], formula)))
}
