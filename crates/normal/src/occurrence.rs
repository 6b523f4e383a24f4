//! Operators that look for one string in another: `contains`, the affix tests, `indexof` and `replace`.

use base::{Int, Word};
use term::{Op, TermId};

use crate::concat::{End, find};
use crate::{Builder, Linear, Rewrite, rules};

/// Trimming a literal against a pattern is quadratic in the pattern's length.
const MAX_TRIMMED_PATTERN: usize = 256;

impl Builder {
    pub fn contains(&mut self, s: TermId, pattern: TermId) -> TermId {
        self.apply(Op::Contains, &[s, pattern])
    }

    pub(crate) fn rewrite_contains(&mut self, s: TermId, pattern: TermId) -> Rewrite {
        if self.has_component(s, pattern) {
            return Some((rules::ContainsComponent, TermId::TRUE));
        } else if self.lacks_components(s, pattern) {
            return Some((rules::MissingComponent, TermId::FALSE));
        }
        // A pattern that is at least as long as s has to be s.
        let excess = self.length(pattern) - self.length(s);
        if self.entails(excess) {
            return Some((rules::ContainsTooLong, self.eq(s, pattern)));
        }
        let word = self.terms.as_word(pattern)?.clone();
        // A single character is in one of the parts.
        if word.len() == 1 && self.terms.op(s) == Op::Concat {
            let cases: Vec<TermId> =
                self.args(s).iter().map(|&part| self.descend(Op::Contains, &[part, pattern])).collect();
            return Some((rules::ContainsCharacter, self.or(cases)));
        }
        // Replacing u by a non-empty v neither makes nor breaks a word that shares no character with them.
        if let Some([inner, from, to]) = self.matches(s, Op::Replace)
            && let Some((from, to)) = self.terms.as_word(from).zip(self.terms.as_word(to))
            && (word.len() == 1 || !(from.is_empty() || to.is_empty()))
            && word.len() <= MAX_TRIMMED_PATTERN
            && !from.iter().chain(to.iter()).any(|c| word.contains(c))
        {
            return Some((rules::ContainsThroughReplace, self.contains(inner, pattern)));
        }
        let trimmed = End::BOTH.into_iter().find_map(|end| self.trim(s, &word, end))?;
        Some((rules::ContainsStripsEnd, self.contains(trimmed, pattern)))
    }

    /// Whether `pattern` is visibly a piece of `s`.
    fn has_component(&self, s: TermId, mut pattern: TermId) -> bool {
        let parts = self.parts(s);
        let inner = self.parts(pattern);
        if inner.is_empty() || parts.windows(inner.len()).any(|run| *run == inner[..]) {
            return true;
        }
        while let Some([base, ..]) = self.matches::<3>(pattern, Op::Substr) {
            if base == s || parts.contains(&base) {
                return true;
            }
            pattern = base;
        }
        let Some(word) = self.terms.as_word(pattern) else { return false };
        parts.iter().filter_map(|&part| self.terms.as_word(part)).any(|text| find(text, word).is_some())
    }

    /// `s` less the characters at `end` that no match of `word` can use. No literal part holds all of `word`.
    fn trim(&mut self, s: TermId, word: &Word, end: End) -> Option<TermId> {
        let mut parts = self.parts(s);
        if parts.len() < 2 || word.len() > MAX_TRIMMED_PATTERN {
            return None;
        }
        let index = end.index(parts.len(), 0);
        let text = self.terms.as_word(parts[index])?.clone();
        let usable = (0..=text.len().min(word.len())).rev().find(|&k| match end {
            End::Front => text.ends_with(&word[..k]),
            End::Back => word.ends_with(&text[..k]),
        })?;
        (usable < text.len()).then(|| {
            parts[index] = self.terms.string(end.without(&text, text.len() - usable));
            self.concat(&parts)
        })
    }

    pub(crate) fn rewrite_affix(&mut self, op: Op, affix: TermId, s: TermId) -> Rewrite {
        let (mut left, mut right) = (self.parts(affix), self.parts(s));
        match self.strip_common(
            &mut left,
            &mut right,
            if op == Op::PrefixOf { End::Front } else { End::Back },
        ) {
            None => Some((rules::ClashingEnds, TermId::FALSE)),
            Some(_) if left.is_empty() => Some((rules::StripEqualEnds, TermId::TRUE)),
            Some(true) => {
                let args = [self.concat(&left), self.concat(&right)];
                Some((rules::StripEqualEnds, self.apply(op, &args)))
            }
            // An affix that is at least as long as s has to be s.
            Some(false) => {
                let excess = self.length(affix) - self.length(s);
                self.entails(excess).then(|| (rules::AffixAsEquation, self.eq(affix, s)))
            }
        }
    }

    /// Where `pattern` first occurs in `s`, if the front of `s` shows it.
    fn known_index(&self, s: TermId, pattern: TermId) -> Option<usize> {
        let parts = self.parts(s);
        if parts.starts_with(&self.parts(pattern)) {
            return Some(0);
        }
        find(self.terms.as_word(*parts.first()?)?, self.terms.as_word(pattern)?)
    }

    pub(crate) fn rewrite_index(&mut self, s: TermId, pattern: TermId, start: TermId) -> Rewrite {
        let from = self.linear(start);
        if from.is_zero()
            && let Some(index) = self.known_index(s, pattern)
        {
            return Some((rules::IndexKnown, self.terms.int(index)));
        }
        let overrun = &from + self.length(pattern) - self.length(s);
        let missing =
            self.entails(-&from - 1) || self.entails(overrun - 1) || self.lacks_components(s, pattern);
        missing.then(|| (rules::IndexMissing, self.terms.int(-1)))
    }

    pub(crate) fn rewrite_replace(&mut self, s: TermId, pattern: TermId, with: TermId) -> Rewrite {
        if let Some(index) = self.known_index(s, pattern) {
            let index = Linear::constant(Int::from(index));
            let end = &index + self.length(pattern);
            let parts = [self.prefix(s, &index), with, self.suffix(s, &end)];
            return Some((rules::ReplaceKnown, self.concat(&parts)));
        }
        (pattern == with || self.contains(s, pattern) == TermId::FALSE).then_some((rules::ReplaceNothing, s))
    }
}
