//! What holds of the whole result of `split` or a global `match`: its size, its last item, and any item.

use std::sync::Arc;

use base::{Budget, Int, Stop};
use eval::ecma::char_set;
use js::automaton::{Automaton, Event};
use lang::Regex;
use lang::transducer::{Out, Transducer};
use term::{Js, Op, TermId};

use crate::rewrite::Rewriter;

/// What a count is written in. Only the length of that output matters.
const TALLY: u32 = '1' as u32;

/// The one run of a pattern over a whole subject.
struct Scan {
    automaton: Arc<Automaton>,
    splits: bool,
    /// The items that each match adds.
    stride: usize,
}

/// Where a run is, relative to the item that it has guessed to be the last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    /// No item has begun, and the result may have none.
    Unmatched,
    Before,
    Inside,
    After,
}

impl Scan {
    /// The events at which an item that is not a capture begins and ends.
    fn item_events(&self) -> [Event; 2] {
        if self.splits { [Event::Close(0), Event::Open(0)] } else { [Event::Open(0), Event::Close(0)] }
    }

    /// The phases that `events` may lead to.
    fn phases(&self, phase: Phase, events: &[Event]) -> Vec<Phase> {
        let [begin, _] = self.item_events();
        events.iter().fold(vec![phase], |phases, &event| {
            let next = |phase| match (phase, event == begin) {
                (Phase::Unmatched | Phase::Before, true) => vec![Phase::Before, Phase::Inside],
                (_, true) => Vec::new(),
                (Phase::Inside, false) => vec![Phase::After],
                (_, false) => vec![phase],
            };
            phases.into_iter().flat_map(next).collect()
        })
    }
}

impl Rewriter {
    fn scan(&mut self, sequence: TermId, budget: &Budget) -> Result<Option<Scan>, Stop> {
        let (Op::Js(Js::Split | Js::Match, id), Some((search, _))) =
            (self.terms.op(sequence), self.search_of(sequence))
        else {
            return Ok(None);
        };
        let pattern = self.pattern(id)?;
        if !pattern.is_regular() || !(search.splits || pattern.flags().global) {
            return Ok(None);
        }
        let stride = if search.splits { pattern.groups() + 1 } else { 1 };
        Ok(Some(Scan {
            automaton: self.automaton(search, None, vec![0], budget)?,
            splits: search.splits,
            stride,
        }))
    }

    /// Writes one character for each item of `sequence`.
    pub fn count_transducer(
        &mut self,
        sequence: TermId,
        budget: &Budget,
    ) -> Result<Option<Transducer>, Stop> {
        let Some(Scan { automaton, splits, stride }) = self.scan(sequence, budget)? else { return Ok(None) };
        let items =
            |events: &[Event]| stride * events.iter().filter(|&&event| event == Event::Close(0)).count();
        let transducer = Transducer::explore((0, true), budget, |&(state, is_start), moves| {
            for edge in &automaton.states[state].edges {
                moves.read(
                    char_set(&edge.on),
                    &vec![Out::Char(TALLY); items(&edge.events)],
                    (edge.to, false),
                );
            }
            for events in &automaton.states[state].endings {
                // Splitting the empty string gives nothing if the pattern matches it.
                let is_void = splits && is_start && !events.is_empty();
                moves.finish(&vec![TALLY; if is_void { 0 } else { items(events) + usize::from(splits) }]);
            }
            Ok(())
        });
        transducer.map(Some)
    }

    /// Whether `term` is `seq.nth(q, seq.len(q) − 1)`.
    pub fn is_last_item(&self, term: TermId) -> bool {
        let Some([sequence, index]) = self.matches(term, Op::SeqNth) else { return false };
        let index = self.linear(index);
        let is_count = |(atom, factor): &(TermId, Int)| {
            self.matches(*atom, Op::SeqLen) == Some([sequence]) && *factor == 1
        };
        index.constant == -1 && matches!(&index.summands[..], [only] if is_count(only))
    }

    /// Guesses which item is the last, and copies it.
    pub fn last_item_transducer(
        &mut self,
        sequence: TermId,
        budget: &Budget,
    ) -> Result<Option<Transducer>, Stop> {
        let Some(scan) = self.scan(sequence, budget)? else { return Ok(None) };
        let transducer = Transducer::explore(None, budget, |&key, moves| {
            let Some((state, phase)) = key else {
                let first: &[_] =
                    if scan.splits { &[Phase::Before, Phase::Inside] } else { &[Phase::Unmatched] };
                first.iter().for_each(|&phase| moves.skip(&[], Some((0, phase))));
                return Ok(());
            };
            let state: &js::automaton::State = &scan.automaton.states[state];
            for edge in &state.edges {
                for next in scan.phases(phase, &edge.events) {
                    let copied = (next == Phase::Inside).then_some(Out::Copy(0));
                    moves.read(char_set(&edge.on), copied.as_slice(), Some((edge.to, next)));
                }
            }
            if state
                .endings
                .iter()
                .flat_map(|events| scan.phases(phase, events))
                .any(|last| last != Phase::Before)
            {
                moves.finish(&[]);
            }
            Ok(())
        });
        transducer.map(Some)
    }

    /// A language that holds every item of `sequence`, whatever the subject.
    pub(super) fn item_language(&mut self, sequence: TermId, budget: &Budget) -> Result<Regex, Stop> {
        let Some(scan) = self.scan(sequence, budget)?.filter(|scan| scan.stride == 1) else {
            return Ok(Regex::ALL);
        };
        let ([begin, end], states) = (scan.item_events(), &scan.automaton.states);
        let (mut nfa, mut has_empty, mut entries) = (Vec::new(), false, Vec::new());
        for state in states {
            budget.charge(8 * (1 + state.edges.len()))?;
            let steps = state.edges.iter().map(|edge| &edge.events).chain(&state.endings);
            has_empty |= steps.clone().any(|events| events.windows(2).any(|pair| pair == [begin, end]))
                || state.endings.iter().any(|events| events.last() == Some(&begin));
            let ends = steps.clone().any(|events| events.first() == Some(&end))
                || (scan.splits && state.endings.iter().any(Vec::is_empty));
            let edges = |last: Option<Event>| {
                let chosen = state.edges.iter().filter(move |edge| edge.events.last().copied() == last);
                chosen.map(|edge| (char_set(&edge.on), edge.to))
            };
            entries.extend(edges(Some(begin)));
            nfa.push((ends, edges(None).collect::<Vec<_>>()));
        }
        if scan.splits {
            has_empty |= nfa[0].0;
            entries.extend(nfa[0].1.clone());
        }
        nfa.push((has_empty, entries));
        Ok(self.languages().automaton(nfa, states.len()))
    }
}
