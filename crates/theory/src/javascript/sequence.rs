//! What holds of the whole result of `split` or a global `match`: its size, its last item, and any item.

use std::sync::Arc;

use base::{Budget, Int, Stop};
use js::automaton::{Automaton, Event};
use lang::Regex;
use lang::transducer::{Out, Transducer};
use normal::Builder;
use term::{Js, Op, TermId};

use super::astral::{Half, read_halves, with_halves_apart};
use super::{compiled, scan_automaton, search_of};

/// What a count is written in. Only the length of that output matters.
const TALLY: u32 = '1' as u32;

/// The one run of a pattern over a whole subject.
struct Scan {
    automaton: Arc<Automaton>,
    splits: bool,
    /// The items that each match adds.
    stride: usize,
}

/// Where a run is, relative to the item that it has picked.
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
    fn phases(&self, phase: Phase, events: &[Event], is_last: bool) -> Vec<Phase> {
        let [begin, _] = self.item_events();
        events.iter().fold(vec![phase], |phases, &event| {
            let next = |phase| match (phase, event == begin) {
                (Phase::Unmatched | Phase::Before, true) => vec![Phase::Before, Phase::Inside],
                (Phase::After, true) if !is_last => vec![Phase::After],
                (_, true) => Vec::new(),
                (Phase::Inside, false) => vec![Phase::After],
                (_, false) => vec![phase],
            };
            phases.into_iter().flat_map(next).collect()
        })
    }
}

fn scan_of(build: &mut Builder, sequence: TermId, budget: &Budget) -> Result<Option<Scan>, Stop> {
    let (Op::Js(Js::Split | Js::Match, id), Some((search, _))) =
        (build.terms.op(sequence), search_of(build, sequence))
    else {
        return Ok(None);
    };
    let pattern = compiled(build, id)?;
    if !pattern.is_regular() || !(search.splits || pattern.flags().global) {
        return Ok(None);
    }
    let stride = if search.splits { pattern.groups() + 1 } else { 1 };
    Ok(Some(Scan {
        automaton: scan_automaton(build, search, None, vec![0], budget)?,
        splits: search.splits,
        stride,
    }))
}

/// Writes one character for each item of `sequence`.
pub fn count_transducer(
    build: &mut Builder,
    sequence: TermId,
    budget: &Budget,
) -> Result<Option<Transducer>, Stop> {
    let Some(Scan { automaton, splits, stride }) = scan_of(build, sequence, budget)? else { return Ok(None) };
    let items = |events: &[Event]| stride * events.iter().filter(|&&event| event == Event::Close(0)).count();
    let transducer = Transducer::explore((0, true), budget, |&(state, is_start), moves| {
        for edge in &automaton.states[state].edges {
            moves.read(edge.on.clone(), &vec![Out::Char(TALLY); items(&edge.all_events())], (edge.to, false));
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
pub fn is_last_item(build: &Builder, term: TermId) -> bool {
    let Some([sequence, index]) = build.matches(term, Op::SeqNth) else { return false };
    let index = build.linear(index);
    let is_count =
        |(atom, factor): &(TermId, Int)| build.matches(*atom, Op::SeqLen) == Some([sequence]) && *factor == 1;
    index.constant == -1 && matches!(&index.summands[..], [only] if is_count(only))
}

/// The subjects for which some match or field of `sequence` lies in `language`.
pub fn subjects_with_item(
    build: &mut Builder,
    sequence: TermId,
    language: Regex,
    budget: &Budget,
) -> Result<Option<Regex>, Stop> {
    let transducer = item_transducer(build, sequence, false, budget)?;
    transducer.map(|transducer| transducer.preimage(build.languages(), language, budget)).transpose()
}

/// Picks a match or a field, which is the last or any, and copies it.
pub fn item_transducer(
    build: &mut Builder,
    sequence: TermId,
    is_last: bool,
    budget: &Budget,
) -> Result<Option<Transducer>, Stop> {
    let Some(scan) = scan_of(build, sequence, budget)? else { return Ok(None) };
    let transducer = Transducer::explore(None, budget, |&key, moves| {
        let Some((state, phase, is_start)) = key else {
            let first: &[_] = if scan.splits { &[Phase::Before, Phase::Inside] } else { &[Phase::Unmatched] };
            first.iter().for_each(|&phase| moves.skip(&[], Some((0, phase, !is_last))));
            return Ok(());
        };
        let state: &js::automaton::State = &scan.automaton.states[state];
        for edge in &state.edges {
            for middle in scan.phases(phase, &edge.events, is_last) {
                if edge.inside.is_empty() {
                    let copied = (middle == Phase::Inside).then_some(Out::Copy(0));
                    moves.read(edge.on.clone(), copied.as_slice(), Some((edge.to, middle, false)));
                    continue;
                }
                for next in scan.phases(middle, &edge.inside, is_last) {
                    let halves =
                        [middle, next].map(|phase| Half { text: &[], is_copied: phase == Phase::Inside });
                    read_halves(moves, &edge.on, halves, Some((edge.to, next, false)));
                }
            }
        }
        // Splitting the empty string gives nothing if the pattern matches it, and then the last item is "".
        if state
            .endings
            .iter()
            .filter(|events| is_last || !(is_start && scan.splits) || events.is_empty())
            .flat_map(|events| scan.phases(phase, events, is_last))
            .any(|last| last != Phase::Before && (is_last || last != Phase::Unmatched))
        {
            moves.finish(&[]);
        }
        Ok(())
    });
    transducer.map(Some)
}

/// A language that holds every item of `sequence`, whatever the subject.
pub fn item_language(build: &mut Builder, sequence: TermId, budget: &Budget) -> Result<Regex, Stop> {
    let Some(scan) = scan_of(build, sequence, budget)?.filter(|scan| scan.stride == 1) else {
        return Ok(Regex::ALL);
    };
    let ([begin, end], states) = (scan.item_events(), &with_halves_apart(&scan.automaton));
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
            chosen.map(|edge| (edge.on.clone(), edge.to))
        };
        entries.extend(edges(Some(begin)));
        nfa.push((ends, edges(None).collect::<Vec<_>>()));
    }
    if scan.splits {
        has_empty |= nfa[0].0;
        entries.extend(nfa[0].1.clone());
    }
    nfa.push((has_empty, entries));
    Ok(build.languages().automaton(nfa, states.len()))
}
