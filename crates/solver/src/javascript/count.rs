//! Whether there is a match, where the first is, and how many there are.

use base::{Budget, Int, Stop};
use eval::ecma;
use js::automaton::Event;
use lang::Regex;
use term::{Js, Op, PatternId, TermId};

use super::Search;
use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;
use crate::search::Candidate;

/// A candidate's count is turned into an automaton only up to here. The true count always is.
const MAX_GUESSED_COUNT: i64 = 256;

impl Rewriter {
    pub(super) fn test(&mut self, pattern: PatternId, s: TermId) -> TermId {
        self.apply(Op::Js(Js::Test, pattern), &[s])
    }

    pub(super) fn test_language(&mut self, id: PatternId, budget: &Budget) -> Result<Regex, Stop> {
        if let Some(&known) = self.javascript.tests.get(&id) {
            return Ok(known);
        }
        let pattern = self.pattern(id)?;
        let language = ecma::language(self.languages(), &pattern, false, budget)?;
        self.javascript.tests.insert(id, language);
        Ok(language)
    }

    /// `s` has a match with this index.
    pub(super) fn has_match(
        &mut self,
        search: Search,
        s: TermId,
        index: usize,
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        if index == 0 && !search.splits {
            return Ok(self.test(search.pattern, s));
        }
        let language = match self.javascript.counts.get(&(search, index)) {
            Some(&known) => known,
            None => self.cut_language(search, &[(index, Event::Close(0))], false, budget)?,
        };
        self.javascript.counts.insert((search, index), language);
        Ok(self.member(s, language))
    }

    /// The result of `split` or of a global `match` has at least `count` items.
    pub(super) fn has_items(
        &mut self,
        sequence: TermId,
        count: &Int,
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        let (search, s) = self.search_of(sequence).ok_or(Stop::Effort)?;
        if !count.is_positive() {
            return Ok(TermId::TRUE);
        }
        let count = count.to_u32().ok_or(Stop::Effort)? as usize;
        if !search.splits {
            return self.has_match(search, s, count - 1, budget);
        }
        let pattern = self.pattern(search.pattern)?;
        let void = if pattern.test(&[], budget)? { self.is_empty(s) } else { TermId::FALSE };
        let enough = match (count - 1).div_ceil(pattern.groups() + 1).checked_sub(1) {
            Some(last) => self.has_match(search, s, last, budget)?,
            None => TermId::TRUE,
        };
        let some = self.not(void);
        Ok(self.and([some, enough]))
    }

    /// Each match takes at least one character, or one position if it may be empty.
    pub(super) fn bound_count(&mut self, count: TermId, budget: &Budget) -> Result<TermId, Stop> {
        let Some((search, s)) = self.search_of(self.terms.args(count)[0]) else { return Ok(TermId::TRUE) };
        let pattern = self.pattern(search.pattern)?;
        budget.charge(pattern.nodes().len())?;
        let (count, length, size) =
            (self.linear(count), self.length(s), Int::from(pattern.shortest_match().max(1)));
        let (counted, room) = match search.splits {
            true => (count - 1, length.scaled(&Int::from(pattern.groups() + 1))),
            false => (count, length + i64::from(pattern.shortest_match() == 0)),
        };
        Ok(self.at_most(&counted.scaled(&size), &room))
    }

    /// The count reaches a number exactly for a regular set of subjects. This says so for the numbers that
    /// lie just beyond the true count and just within the candidate's.
    pub(super) fn refine_count(
        &mut self,
        candidate: &Candidate,
        fault: &Fault,
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        let (given, right) = (candidate.int(self, fault.term), fault.right.as_int().ok_or(Stop::Effort)?);
        let thresholds = if given < *right { [given + 1, right.clone()] } else { [right + 1, given] };
        let (sequence, mut facts) = (self.terms.args(fault.term)[0], Vec::new());
        for (index, threshold) in thresholds.into_iter().enumerate() {
            if index == 0 || threshold <= MAX_GUESSED_COUNT {
                let has = self.has_items(sequence, &threshold, budget)?;
                let reached = self.at_most(&Linear::constant(threshold), &self.linear(fault.term));
                facts.push(self.iff(reached, has));
            }
        }
        Ok(self.and(facts))
    }

    pub(super) fn define_search(&mut self, index: TermId, budget: &Budget) -> Result<TermId, Stop> {
        let (search, s) = self.search_of(index).ok_or(Stop::Effort)?;
        let ((start, cut), index) =
            (self.cut(search, s, &[(0, Event::Open(0))], budget)?, self.linear(index));
        let (test, at_start, missing) =
            (self.test(search.pattern, s), self.same(&index, &start[0]), self.is_zero(index + 1));
        let found = self.and([cut, at_start]);
        Ok(self.ite(test, found, missing))
    }
}
