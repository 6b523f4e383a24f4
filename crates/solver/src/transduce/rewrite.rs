//! Rewrites that remove transducers from atoms, or move them out of the way.
//!
//! A *chain* is a nest of terms that each depend on one string. Only chains with an open operator are
//! rewritten: the search does better on the others by positions.

use std::ops::Range;

use base::{Budget, Rope, Stop};
use lang::Regex;
use lang::transducer::{Agreement, Relation, Transducer};
use term::{Op, Sort, TermId};

use crate::linear::Linear;
use crate::rewrite::{Args, Rewrite, Rewriter};
use crate::rule::Rule;

/// How many operators that are not open may lie above an open one. Every string atom pays for this look.
const MAX_CLOSED_LINKS: usize = 6;
/// Longer chains are not composed into one transducer.
const MAX_COMPOSED_LINKS: usize = 48;

/// What an equation between two chains comes to.
#[derive(Clone, Copy)]
pub(super) enum Equivalent {
    Membership(TermId, Regex),
    Equation(TermId, TermId),
}

impl Rewriter {
    pub fn rewrite_transduction(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        match (op, args) {
            (Op::Eq, &[a, _]) if self.terms.sort(a) != Sort::String => None,
            (Op::Eq, &[a, b]) if !self.is_constant(a) && !self.is_constant(b) => self.equate_chains(a, b),
            (Op::Contains, &[s, c]) if let Some(cases) = self.character_of_replacement(s, c) => {
                Some((Rule::CharacterOfReplacement, cases))
            }
            (Op::InRe | Op::Eq | Op::Contains | Op::PrefixOf | Op::SuffixOf, &[a, b]) => {
                self.pull_back(op, a, b)
            }
            (Op::ReplaceAll, &[s, pattern, with]) => {
                let idle = pattern == TermId::EMPTY || pattern == with || s == TermId::EMPTY;
                if idle {
                    return Some((Rule::NothingMatches, s));
                }
                Some((Rule::ReplaceInLiteral, self.replace_in_literal(s, pattern, with)?))
            }
            (Op::IndexOfRe, &[s, pattern, start]) if start != TermId::ZERO => {
                Some((Rule::IndexFromStart, self.index_from_start(s, pattern, start)))
            }
            (Op::Substr, &[s, start, count]) => {
                Some((Rule::WindowOfMapping, self.window_of_mapping(s, start, count)?))
            }
            (Op::Reverse, &[s]) => Some((Rule::ReverseInward, self.reverse_inward(s)?)),
            _ => None,
        }
    }

    /// Where only the replacement is unknown, the result is a concatenation.
    fn replace_in_literal(&mut self, s: TermId, pattern: TermId, with: TermId) -> Option<TermId> {
        let (text, word) = (self.terms.as_word(s)?.clone(), self.terms.as_word(pattern)?.clone());
        let ranges = self.attempt(|_, budget| {
            let (size, mut ranges) = (word.len(), Vec::<Range<usize>>::new());
            let (text, word) = (Rope::from(text.clone()), Rope::from(word));
            while let Some(at) = text.find(&word, &ranges.last().map_or(0, |last| last.end).into(), budget)? {
                let at = at.to_usize().ok_or(Stop::Effort)?;
                ranges.push(at..at + size);
            }
            Ok::<_, Stop>(ranges)
        })?;
        Some(self.replace_ranges(&text, &ranges, with))
    }

    /// `text` with `with` in the place of each of the ascending `ranges`.
    pub fn replace_ranges(&mut self, text: &[u32], ranges: &[Range<usize>], with: TermId) -> TermId {
        let (mut parts, mut copied) = (Vec::new(), 0);
        for range in ranges {
            parts.extend([self.terms.string(&text[copied..range.start]), with]);
            copied = range.end;
        }
        parts.push(self.terms.string(&text[copied..]));
        self.concat(&parts)
    }

    /// Whether `term` is a chain with an open operator near its top.
    fn is_open_chain(&self, term: TermId) -> bool {
        let links = std::iter::successors(self.application(term), |link| self.application(link.subject));
        links.take(MAX_CLOSED_LINKS + 1).any(|link| link.is_open)
    }

    /// `f(s) ∈ r` is `s ∈ f⁻¹(r)`, also where the membership is spelt as a test against a literal.
    fn pull_back(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let is_candidate = |s| self.terms.op(s) == Op::Reverse || self.is_open_chain(s);
        if !((self.is_constant(a) && is_candidate(b)) || (self.is_constant(b) && is_candidate(a))) {
            return None;
        }
        let atom = self.terms.app(op, &[a, b]);
        let (mut s, mut language) = self.as_membership(atom)?;
        if let Some([inner]) = self.matches(s, Op::Reverse) {
            let reversed = self.languages().reverse(language);
            return Some((Rule::Preimage, self.member(inner, reversed)));
        }
        let top = s;
        while let Some(link) = self.application(s)
            && (self.is_open_chain(s) || (s != top && self.terms.op(s) == Op::Replace))
            && let Some(preimage) = self.preimage(s, language)
        {
            (s, language) = (link.subject, preimage);
        }
        (s != top).then(|| (Rule::Preimage, self.member(s, language)))
    }

    /// With an unknown replacement, a character of the result is left over or comes from the replacement.
    fn character_of_replacement(&mut self, result: TermId, c: TermId) -> Option<TermId> {
        let [s, pattern, with] = self.matches(result, Op::ReplaceAll)?;
        if self.terms.as_word(c)?.len() != 1
            || self.terms.as_word(pattern)?.is_empty()
            || self.is_constant(with)
        {
            return None;
        }
        let rest = self.apply(Op::ReplaceAll, &[s, pattern, TermId::EMPTY]);
        let inserted = [self.contains(s, pattern), self.contains(with, c)];
        let cases = [self.contains(rest, c), self.and(inserted)];
        Some(self.or(cases))
    }

    /// The subjects for which `term` lies in `language`.
    pub(super) fn preimage(&mut self, term: TermId, language: Regex) -> Option<Regex> {
        let Some(id) = self.transducer(term) else {
            return self.attempt(|rw, budget| rw.js_preimage(term, language, budget));
        };
        if let Some(&known) = self.transducers.preimages.get(&(id, language)) {
            return known;
        }
        let transducer = self.transducers.get(id);
        let preimage = self.attempt(|rw, budget| transducer.preimage(rw.languages(), language, budget));
        self.transducers.preimages.insert((id, language), preimage);
        preimage
    }

    /// `f(s) = g(s)` is a membership of `s` where the agreeing inputs can be told, and `f(s) = f(t)` is
    /// `s = t` for an injective `f`.
    fn equate_chains(&mut self, a: TermId, b: TermId) -> Rewrite {
        if let (Some([a]), Some([b])) = (self.matches(a, Op::Reverse), self.matches(b, Op::Reverse)) {
            return Some((Rule::Injective, self.eq(a, b)));
        } else if !self.is_open_chain(a) && !self.is_open_chain(b) {
            return None;
        }
        let key = [a.min(b), a.max(b)];
        if !self.transducers.equations.contains_key(&key) {
            let chains = key.map(|side| self.chain(side));
            let equivalent = self.agreeing_inputs(&chains).or_else(|| self.cancel_injective(&chains));
            self.transducers.equations.insert(key, equivalent);
        }
        Some(match self.transducers.equations[&key]? {
            Equivalent::Membership(s, language) => (Rule::ChainsAgree, self.member(s, language)),
            Equivalent::Equation(s, t) => (Rule::Injective, self.eq(s, t)),
        })
    }

    /// `term`, its subject, the subject of that, and so on.
    fn chain(&self, term: TermId) -> Vec<TermId> {
        let terms = std::iter::successors(Some(term), |&term| Some(self.application(term)?.subject));
        terms.take(MAX_COMPOSED_LINKS).collect()
    }

    /// The function of `links`, of which the last is applied first.
    fn compose(&mut self, links: &[TermId], budget: &Budget) -> Result<Relation, Stop> {
        let mut whole = Transducer::identity(budget)?;
        for &link in links.iter().rev() {
            let id = self.transducer(link).ok_or(Stop::Effort)?;
            whole = whole.then(&self.transducers.get(id), budget)?;
        }
        Ok(Relation::of_transducer(&whole))
    }

    fn agreeing_inputs(&mut self, [left, right]: &[Vec<TermId>; 2]) -> Option<Equivalent> {
        let meeting = |(i, term)| Some((i, right.iter().position(|other| other == term)?));
        let (i, j) = left.iter().enumerate().find_map(meeting)?;
        let language = self.attempt(|rw, budget| {
            let (f, g) = (rw.compose(&left[..i], budget)?, rw.compose(&right[..j], budget)?);
            let comparison = f.join(0, &g, 0, budget)?.compare([1, 2], budget)?;
            if comparison.has(Agreement::Undecided) {
                return Err(Stop::Effort);
            }
            comparison.select(&[Agreement::Same], budget)?.language(0, rw.languages(), budget)
        })?;
        Some(Equivalent::Membership(left[i], language))
    }

    /// Cancels the longest injective run of the operators that both chains begin with. An escaper is often
    /// injective only as a whole.
    fn cancel_injective(&mut self, [left, right]: &[Vec<TermId>; 2]) -> Option<Equivalent> {
        let mut shared = 0;
        while shared + 1 < left.len().min(right.len())
            && left[shared] != right[shared]
            && self.transducer(left[shared]).is_some_and(|id| self.transducer(right[shared]) == Some(id))
        {
            shared += 1;
        }
        let depth = self.attempt(|rw, budget| {
            for depth in (1..=shared).rev() {
                let f = rw.compose(&left[..depth], budget)?;
                let comparison = f.join(1, &f, 1, budget)?.compare([0, 2], budget)?;
                if !comparison.has(Agreement::Different) && !comparison.has(Agreement::Undecided) {
                    return Ok(depth);
                }
            }
            Err(Stop::Effort)
        })?;
        Some(Equivalent::Equation(left[depth], right[depth]))
    }

    /// A search from `start` is a search of the suffix.
    fn index_from_start(&mut self, s: TermId, pattern: TermId, start: TermId) -> TermId {
        let (start, length) = (self.linear(start), self.length(s));
        let rest = self.suffix(s, &start);
        let index = self.apply(Op::IndexOfRe, &[rest, pattern, TermId::ZERO]);
        let index = self.linear(index);
        let conditions =
            [self.between(&Linear::default(), &start, &length), self.non_negative(index.clone())];
        let (found, shifted, missing) =
            (self.and(conditions), self.sum(&(index + start)), self.terms.int(-1));
        self.ite(found, shifted, missing)
    }

    /// A window of a string that is mapped position by position is the mapping of a window.
    fn window_of_mapping(&mut self, s: TermId, start: TermId, count: TermId) -> Option<TermId> {
        let op = self.terms.op(s);
        let [inner] =
            self.matches(s, op).filter(|_| matches!(op, Op::ToLower | Op::ToUpper | Op::Reverse))?;
        if op != Op::Reverse {
            let window = self.apply(Op::Substr, &[inner, start, count]);
            return Some(self.apply(op, &[window]));
        }
        let (start, count) = (self.linear(start), self.linear(count));
        let end = self.length(inner) - &start;
        let (valid, fits) = (self.non_negative(start), self.at_most(&count, &end));
        let (whole, clamped) = (self.window(inner, &(&end - &count), &count), self.prefix(inner, &end));
        let [whole, clamped] = [whole, clamped].map(|window| self.apply(Op::Reverse, &[window]));
        let window = self.ite(fits, whole, clamped);
        Some(self.ite(valid, window, TermId::EMPTY))
    }

    /// Reversing twice changes nothing, and reversing a concatenation reverses its parts and their order.
    fn reverse_inward(&mut self, s: TermId) -> Option<TermId> {
        match (self.terms.op(s), &self.args(s)[..]) {
            (Op::Reverse, &[inner]) => Some(inner),
            (Op::Concat, parts) => {
                let parts: Args = parts.iter().rev().map(|&part| self.apply(Op::Reverse, &[part])).collect();
                Some(self.concat(&parts))
            }
            (op @ (Op::ToLower | Op::ToUpper), &[inner]) => {
                let reversed = self.apply(Op::Reverse, &[inner]);
                Some(self.apply(op, &[reversed]))
            }
            _ => {
                let slack = -&self.length(s) + 1;
                self.is_plainly_non_negative(&slack).then_some(s)
            }
        }
    }
}
