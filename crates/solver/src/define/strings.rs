//! String operators as windows and positions.

use base::Int;
use term::{Op, Sort, TermId};

use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::witness::Role;

/// The mismatch index that comes with a definition: nothing differs before it.
pub(super) const COMMON_PREFIX: Op = Op::Witness(Role::Mismatch as u16, 1);

impl Rewriter {
    /// `pattern` occurs in `s` at `start`.
    pub fn occurs(&mut self, s: TermId, start: &Linear, pattern: TermId) -> TermId {
        let size = self.length(pattern);
        let last = self.length(s) - &size;
        let equal = if size.as_constant() == Some(&Int::ONE) {
            let gap = self.read(s, start) - self.read(pattern, &Linear::default());
            self.is_zero(gap)
        } else {
            let window = self.window(s, start, &size);
            self.eq(window, pattern)
        };
        let inside = self.between(&Linear::default(), start, &last);
        self.and([inside, equal])
    }

    /// An equation between strings of at most one character is one between lengths and codes.
    pub(super) fn character_equation(&mut self, a: TermId, b: TermId) -> Option<TermId> {
        let lengths = [a, b].map(|s| self.length(s));
        if !lengths.iter().all(|length| self.is_plainly_non_negative(&(-length + 1))) {
            return None;
        }
        let gap = self.read(a, &Linear::default()) - self.read(b, &Linear::default());
        let cases = [self.is_zero(gap), self.is_empty(a), self.is_empty(b)];
        let single = lengths.iter().any(|length| length.as_constant() == Some(&Int::ONE));
        let parts = [self.same(&lengths[0], &lengths[1]), if single { cases[0] } else { self.or(cases) }];
        Some(self.and(parts))
    }

    /// Equal strings have equal lengths, and different ones are not both empty.
    pub(super) fn define_equation(&mut self, atom: TermId, a: TermId, b: TermId, lemmas: &mut Vec<Lemma>) {
        let gap = self.length(a) - self.length(b);
        lemmas.push(Lemma::new(Rule::DefineEquation, [atom], self.is_zero(gap)));
        let empty = [a, b].map(|s| self.is_empty(s));
        let both = self.and(empty);
        lemmas.push(Lemma::new(Rule::DefineEquation, [self.not(atom)], self.not(both)));
    }

    pub(super) fn affix(&mut self, op: Op, affix: TermId, s: TermId) -> TermId {
        let start = if op == Op::PrefixOf { Linear::default() } else { self.length(s) - self.length(affix) };
        self.occurs(s, &start, affix)
    }

    /// `a < b` if at their first difference `a` has ended or has the smaller character, and `b` goes on.
    pub(super) fn precedes(&mut self, a: TermId, b: TermId) -> TermId {
        let index = self.terms.app_of_sort(COMMON_PREFIX, &[a.min(b), a.max(b)], Sort::Int);
        let index = self.linear(index);
        let (lengths, codes) = ([a, b].map(|s| self.length(s)), [a, b].map(|s| self.read(s, &index)));
        let cases = [self.at_most(&lengths[0], &index), self.less(&codes[0], &codes[1])];
        let parts = [self.less(&index, &lengths[1]), self.or(cases)];
        self.and(parts)
    }

    pub(super) fn define_common_prefix(&mut self, index: TermId, a: TermId, b: TermId) -> TermId {
        let index = self.linear(index);
        let (lengths, prefixes) = ([a, b].map(|s| self.length(s)), [a, b].map(|s| self.prefix(s, &index)));
        let gap = self.read(a, &index) - self.read(b, &index);
        let same_code = self.is_zero(gap);
        let ends =
            [self.at_most(&lengths[0], &index), self.at_most(&lengths[1], &index), self.not(same_code)];
        let parts = [
            self.at_most(&index, &lengths[0]),
            self.at_most(&index, &lengths[1]),
            self.eq(prefixes[0], prefixes[1]),
            self.or(ends),
        ];
        self.and(parts)
    }

    /// The length of a window. Its characters come from its link to the base.
    pub(super) fn define_window(
        &mut self,
        window: TermId,
        s: TermId,
        start: TermId,
        count: TermId,
    ) -> TermId {
        let (start, count) = (self.linear(start), self.linear(count));
        let (length, room) = (self.length(window), self.length(s) - &start);
        let valid = [start, count.clone(), room.clone()].map(|form| self.non_negative(form));
        let (valid, fits) = (self.and(valid), self.at_most(&count, &room));
        let [whole, clamped, empty] =
            [&length - count, &length - room, length].map(|form| self.is_zero(form));
        let size = self.ite(fits, whole, clamped);
        self.ite(valid, size, empty)
    }

    fn first_match(&mut self, s: TermId, pattern: TermId) -> Linear {
        let witness = self.witness(Role::FirstMatch, 0, &[s, pattern], Sort::Int);
        self.linear(witness)
    }

    /// A pattern that is contained occurs somewhere, and one that is not contained is not empty.
    pub(super) fn define_contains(
        &mut self,
        atom: TermId,
        s: TermId,
        pattern: TermId,
        lemmas: &mut Vec<Lemma>,
    ) {
        let start = self.first_match(s, pattern);
        lemmas.push(Lemma::new(Rule::DefineContains, [atom], self.occurs(s, &start, pattern)));
        let empty = self.is_empty(pattern);
        lemmas.push(Lemma::new(Rule::DefineContains, [self.not(atom)], self.not(empty)));
    }

    /// The pattern occurs at the index and nowhere between the start and it, or nowhere from the start on.
    pub(super) fn define_index(
        &mut self,
        index: TermId,
        s: TermId,
        pattern: TermId,
        start: TermId,
    ) -> TermId {
        let (index, start, size) = (self.linear(index), self.linear(start), self.length(pattern));
        let (rest, skipped) = (self.suffix(s, &start), &index - &start);
        let (contained, first, length) =
            (self.contains(rest, pattern), self.first_match(rest, pattern), self.length(s));
        let valid = self.between(&Linear::default(), &start, &length);
        let before = self.window(s, &start, &(&skipped + size - 1));
        let (empty, earlier, at_once) =
            (self.is_empty(pattern), self.contains(before, pattern), self.is_zero(skipped.clone()));
        let none_earlier = self.not(earlier);
        let found = [
            valid,
            contained,
            self.same(&first, &skipped),
            self.occurs(s, &index, pattern),
            self.ite(empty, at_once, none_earlier),
        ];
        let (found, possible, is_found) =
            (self.and(found), self.and([valid, contained]), self.non_negative(index));
        let missing = self.not(possible);
        self.ite(is_found, found, missing)
    }

    pub(super) fn define_last_index(&mut self, index: TermId, s: TermId, pattern: TermId) -> TermId {
        let (index, length) = (self.linear(index), self.length(s));
        let after = self.suffix(s, &(&index + 1));
        let (empty, later, at_end) =
            (self.is_empty(pattern), self.contains(after, pattern), self.same(&index, &length));
        let (none_later, contained) = (self.not(later), self.contains(s, pattern));
        let found = [contained, self.occurs(s, &index, pattern), self.ite(empty, at_end, none_later)];
        let (found, missing, is_found) = (self.and(found), self.not(contained), self.non_negative(index));
        self.ite(is_found, found, missing)
    }

    pub(super) fn define_replace(
        &mut self,
        result: TermId,
        s: TermId,
        pattern: TermId,
        with: TermId,
    ) -> TermId {
        let index = self.apply(Op::IndexOf, &[s, pattern, TermId::ZERO]);
        let index = self.linear(index);
        let end = &index + self.length(pattern);
        let parts = [self.prefix(s, &index), with, self.suffix(s, &end)];
        let spliced = self.concat(&parts);
        let [changed, unchanged] = [spliced, s].map(|value| self.plain_equation(result, value));
        let is_found = self.non_negative(index);
        self.ite(is_found, changed, unchanged)
    }

    /// A power of `s` is the string of the right length that commutes with `s`.
    pub(super) fn define_repeat(&mut self, result: TermId, s: TermId, count: TermId) -> TermId {
        let count = self.linear(count).constant.max(Int::ZERO);
        let gap = self.length(result) - self.length(s).scaled(&count);
        let sides = [self.concat(&[result, s]), self.concat(&[s, result])];
        let parts = [self.is_zero(gap), self.plain_equation(sides[0], sides[1])];
        self.and(parts)
    }

    /// The lengths that the shape of a language, or of its complement, allows.
    pub(super) fn define_membership(
        &mut self,
        atom: TermId,
        s: TermId,
        language: TermId,
        lemmas: &mut Vec<Lemma>,
    ) {
        let Some(regex) = self.as_language(language) else { return };
        let (length, (least, most)) = (self.length(s), self.languages().length_bounds(regex));
        lemmas.push(Lemma::new(Rule::MembershipLength, [atom], self.within(&length, &least, most.as_ref())));
        if self.languages().nullable(regex) {
            lemmas.push(Lemma::new(Rule::MembershipLength, [self.not(atom)], self.non_negative(length - 1)));
        }
    }
}
