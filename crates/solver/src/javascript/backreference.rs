//! Patterns with a backreference that no automaton can follow.
//!
//! A match is then some way of matching a wider pattern, in which each reference outside loops has the text
//! of its group. That says nothing of priority, so candidates are also checked against the matcher.

use base::{Budget, Stop};
use eval::ecma;
use js::automaton::Event;
use term::{PatternId, TermId};

use super::Search;
use super::cuts::Cut;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};

impl Rewriter {
    /// A `test` that was not rewritten lies between a narrower and a wider language.
    pub(super) fn define_test(
        &mut self,
        atom: TermId,
        id: PatternId,
        budget: &Budget,
    ) -> Result<Vec<Lemma>, Stop> {
        let (pattern, s) = (self.pattern(id)?, self.terms.args(atom)[0]);
        let (sufficient, necessary) = if pattern.is_regular() {
            let language = self.test_language(id, budget)?;
            let member = self.member(s, language);
            (member, member)
        } else {
            let narrower = ecma::language(self.languages(), &pattern.restricted(), false, budget)?;
            let search = Search { pattern: id, splits: false };
            (self.member(s, narrower), self.some_match(search, s, &[], budget)?.1)
        };
        let (refuted, excluded) = (self.not(atom), self.not(sufficient));
        Ok(vec![
            Lemma::new(Rule::DefineTest, [atom], necessary),
            Lemma::new(Rule::DefineTest, [refuted], excluded),
        ])
    }

    /// Cuts of the first match only, and a formula that they meet.
    pub(super) fn cut_approximately(
        &mut self,
        search: Search,
        s: TermId,
        cuts: &[Cut],
        budget: &Budget,
    ) -> Result<(Vec<Linear>, TermId), Stop> {
        if search.splits || cuts.iter().any(|cut| cut.0 > 0) {
            return Err(Stop::Effort);
        }
        let (positions, found) = self.some_match(search, s, cuts, budget)?;
        let length = self.length(s);
        let at_end: Vec<TermId> = positions.iter().map(|position| self.same(position, &length)).collect();
        let (test, at_end) = (self.test(search.pattern, s), self.and(at_end));
        Ok((positions, self.ite(test, found, at_end)))
    }

    /// The positions of `cuts`, and a formula that holds if there is a match.
    fn some_match(
        &mut self,
        search: Search,
        s: TermId,
        cuts: &[Cut],
        budget: &Budget,
    ) -> Result<(Vec<Linear>, TermId), Stop> {
        let relaxed = self.pattern(search.pattern)?.relaxed();
        let opened =
            cuts.iter().filter_map(|cut| if let Event::Open(group) = cut.1 { Some(group) } else { None });
        let groups: Vec<usize> =
            opened.chain(relaxed.copies.iter().flat_map(|&(group, copy)| [group, copy])).collect();
        let all: Vec<Cut> = relaxed.pattern.events(&groups).into_iter().map(|event| (0, event)).collect();
        let (positions, marked) = self.mark(search, s, &all, budget)?;
        let at = |event| &positions[all.iter().position(|cut| cut.1 == event).unwrap_or_default()];
        let mut facts = vec![marked];
        for &(group, copy) in &relaxed.copies {
            let [text, repeated] =
                [group, copy].map(|group| self.slice(s, at(Event::Open(group)), at(Event::Close(group))));
            let skipped =
                if relaxed.pattern.always_captures(copy) { TermId::FALSE } else { self.is_empty(repeated) };
            let same = self.eq(text, repeated);
            facts.push(self.or([same, skipped]));
        }
        Ok((cuts.iter().map(|cut| at(cut.1).clone()).collect(), self.and(facts)))
    }
}
