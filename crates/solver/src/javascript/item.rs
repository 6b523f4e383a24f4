//! One string of the result of `exec`, `match` or `split`.

use base::{Budget, Int, Stop};
use js::automaton::Event;
use term::{Js, Op, TermId};

use super::Search;
use super::cuts::Cut;
use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;

/// An item is the text that ends at the last of its cuts, and starts at the one before or with the subject.
pub(super) struct Item {
    pub search: Search,
    /// None at all for an item that is always empty.
    pub cuts: Vec<Cut>,
}

impl Item {
    pub fn group(&self) -> Option<usize> {
        if let [(_, Event::Open(group)), _] = self.cuts[..] { Some(group) } else { None }
    }
}

impl Rewriter {
    /// What `term` reads, if it is `seq.nth` of an operation at a numeral.
    pub(super) fn item(&mut self, term: TermId) -> Option<Item> {
        let [sequence, index] = self.matches(term, Op::SeqNth)?;
        self.item_at(sequence, &self.terms.as_int(index)?.clone())
    }

    pub(super) fn item_at(&mut self, sequence: TermId, index: &Int) -> Option<Item> {
        let (search, _) = self.search_of(sequence)?;
        let pattern = self.pattern(search.pattern).ok()?;
        let capture = |index: usize, group: usize| {
            let lasts = group <= pattern.groups()
                && (pattern.events(&[group]).len() > 2
                    || group == 0
                    || pattern.captures_in_lookaround(group));
            if lasts { vec![(index, Event::Open(group)), (index, Event::Close(group))] } else { Vec::new() }
        };
        if index.is_negative() {
            return Some(Item { search, cuts: Vec::new() });
        }
        let (index, stride) = (index.to_u32()? as usize, pattern.groups() + 1);
        let cuts = match self.terms.op(sequence) {
            Op::Js(Js::Exec, _) => capture(0, index),
            Op::Js(Js::Match, _) => capture(index, 0),
            _ if index == 0 => vec![(0, Event::Open(0))],
            _ if index % stride == 0 => {
                vec![(index / stride - 1, Event::Close(0)), (index / stride, Event::Open(0))]
            }
            _ => capture(index / stride, index % stride),
        };
        Some(Item { search, cuts })
    }

    pub(super) fn define_item(&mut self, term: TermId, budget: &Budget) -> Result<TermId, Stop> {
        let [sequence, index] = [0, 1].map(|index| self.terms.args(term)[index]);
        let Some((search, s)) = self.search_of(sequence) else { return Ok(TermId::TRUE) };
        let pattern = self.pattern(search.pattern)?;
        let exact =
            self.item(term).filter(|item| !item.cuts.is_empty() && !self.reads_lookaround(term, &pattern));
        let Some(Item { cuts, .. }) = exact else {
            // An item is empty out of range, and always a part of the subject.
            let count = self.apply(Op::SeqLen, &[sequence]);
            let inside = self.between(&Linear::default(), &self.linear(index), &(self.linear(count) - 1));
            let language = self.item_language(sequence, budget)?;
            let language = self.language(language);
            let part = [self.contains(s, term), self.terms.app(Op::InRe, &[term, language])];
            let (part, empty) = (self.and(part), self.is_empty(term));
            return Ok(self.ite(inside, part, empty));
        };
        let (positions, cut) = self.cut(search, s, &cuts, budget)?;
        let text = match &positions[..] {
            [start, end] => self.slice(s, start, end),
            _ => self.prefix(s, &positions[0]),
        };
        let same = self.derived_equation(term, text);
        Ok(self.and([cut, same]))
    }

    /// At the candidate's index, the item is the one at that numeral.
    pub(super) fn choose_item(&mut self, fault: &Fault) -> TermId {
        let [sequence, index] = [0, 1].map(|index| self.terms.args(fault.term)[index]);
        let Some(numeral) = self.literal(&fault.args[1]) else { return TermId::TRUE };
        let (chosen, item) = (self.eq(index, numeral), self.apply(Op::SeqNth, &[sequence, numeral]));
        let same = self.plain_equation(fault.term, item);
        self.implies(chosen, same)
    }
}
