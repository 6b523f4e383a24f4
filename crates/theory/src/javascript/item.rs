//! One string of the result of `exec`, `match` or `split`.

use base::{Budget, Int, Stop};
use infer::Fault;
use js::automaton::Event;
use normal::{Builder, Linear};
use term::{Js, Op, TermId};

use super::cuts::{Cut, cut_at, cuts_are_between, slice};
use super::sequence::item_language;
use super::{Search, astral, compiled, reads_lookaround, search_of};
use crate::transduce::derived_equation;

/// An item is the text that ends at the last of its cuts, and starts at the one before or with the subject.
pub(super) struct Item {
    pub search: Search,
    /// None at all for an item that is always empty.
    pub cuts: Vec<Cut>,
}

impl Item {
    pub fn is_of_first_match(&self) -> bool {
        !self.search.splits && self.cuts.last().is_some_and(|cut| cut.0 == 0)
    }

    pub fn group(&self) -> Option<usize> {
        if let [(_, Event::Open(group)), _] = self.cuts[..] { Some(group) } else { None }
    }
}

/// What `term` reads, if it is `seq.nth` of an operation at a numeral.
pub fn item_of(build: &mut Builder, term: TermId) -> Option<Item> {
    let [sequence, index] = build.matches(term, Op::SeqNth)?;
    item_at(build, sequence, &build.terms.as_int(index)?.clone())
}

pub fn item_at(build: &mut Builder, sequence: TermId, index: &Int) -> Option<Item> {
    let (search, _) = search_of(build, sequence)?;
    let pattern = compiled(build, search.pattern).ok()?;
    let capture = |index: usize, group: usize| {
        let lasts = group <= pattern.groups()
            && (pattern.events(&[group]).len() > 2 || group == 0 || pattern.captures_in_lookaround(group));
        if lasts { vec![(index, Event::Open(group)), (index, Event::Close(group))] } else { Vec::new() }
    };
    if index.is_negative() {
        return Some(Item { search, cuts: Vec::new() });
    }
    let (index, stride) = (index.to_u32()? as usize, pattern.groups() + 1);
    let cuts = match build.terms.op(sequence) {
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

pub fn define_item(
    build: &mut Builder,
    term: TermId,
    is_loose: bool,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let [sequence, index] = [0, 1].map(|index| build.terms.args(term)[index]);
    let Some((search, s)) = search_of(build, sequence) else { return Ok(TermId::TRUE) };
    let pattern = compiled(build, search.pattern)?;
    let exact =
        item_of(build, term).filter(|item| !item.cuts.is_empty() && !reads_lookaround(build, term, &pattern));
    let Some(Item { cuts, .. }) = exact else {
        // An item is empty out of range, and a part of the subject unless it has half of a character.
        let count = build.apply(Op::SeqLen, &[sequence]);
        let inside = build.between(&Linear::default(), &build.linear(index), &(build.linear(count) - 1));
        let language = item_language(build, sequence, budget)?;
        let language = build.language(language);
        let may_cut = !pattern.flags().unicode && (pattern.reads_pairs() || pattern.shortest_match() == 0);
        let between = if may_cut { astral::is_code_units(build, s) } else { TermId::TRUE };
        let contained = build.contains(s, term);
        let part = [build.implies(between, contained), build.terms.app(Op::InRe, &[term, language])];
        let (part, empty) = (build.and(part), build.is_empty(term));
        return Ok(build.ite(inside, part, empty));
    };
    let search = Search { is_loose, ..search };
    let (positions, cut) = cut_at(build, search, s, &cuts, budget)?;
    let text = match &positions[..] {
        [start, end] => slice(build, s, start, end),
        _ => build.prefix(s, &positions[0]),
    };
    let (between, same) =
        (cuts_are_between(build, search, s, &cuts, budget)?, derived_equation(build, term, text));
    let same = build.implies(between, same);
    Ok(build.and([cut, same]))
}

/// At the candidate's index, the item is the one at that numeral.
pub fn choose_item(build: &mut Builder, fault: &Fault) -> TermId {
    let [sequence, index] = [0, 1].map(|index| build.terms.args(fault.term)[index]);
    let Some(numeral) = build.literal(&fault.args[1]) else { return TermId::TRUE };
    let (chosen, item) = (build.eq(index, numeral), build.apply(Op::SeqNth, &[sequence, numeral]));
    let same = build.plain_equation(fault.term, item);
    build.implies(chosen, same)
}
