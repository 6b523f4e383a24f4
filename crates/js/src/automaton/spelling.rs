//! From an automaton over what a pattern reads, code units or code points, to one over a subject's characters.
//!
//! Each run of the one is exactly one run of the other, with the same events at the same offsets.

use std::collections::BTreeMap;

use base::{Budget, CharSet, Stop};

use super::{Edge, Event, Numbering, State};
use crate::utf16;

/// The edges of one state. Those that differ only in their characters are one edge.
#[derive(Default)]
struct Edges(BTreeMap<(usize, Vec<Event>, Vec<Event>), CharSet>);

impl Edges {
    fn add(&mut self, events: &[Event], on: CharSet, inside: &[Event], to: impl FnOnce() -> usize) {
        if !on.is_empty() {
            let known = self.0.entry((to(), events.to_vec(), inside.to_vec())).or_default();
            *known = known.union(&on);
        }
    }

    fn into_state(self, endings: Vec<Vec<Event>>) -> State {
        let edges = self.0.into_iter().map(|((to, events, inside), on)| Edge { events, on, inside, to });
        State { edges: edges.collect(), endings }
    }
}

/// Each symbol is a character, as far as the characters go.
pub(super) fn of_characters(states: &[State], budget: &Budget) -> Result<Vec<State>, Stop> {
    let spell = |state: &State| {
        let mut edges = Edges::default();
        for Edge { events, on, to, .. } in &state.edges {
            budget.charge(4 + on.ranges().len())?;
            edges.add(events, on.intersect(&CharSet::all()), &[], || *to);
        }
        Ok(edges.into_state(state.endings.clone()))
    };
    states.iter().map(spell).collect()
}

/// An astral character takes two edges at once.
pub(super) fn of_units(states: &[State], budget: &Budget) -> Result<Vec<State>, Stop> {
    let (leads, mut spelt) = (utf16::leads(), Vec::new());
    for state in states {
        let mut edges = Edges::default();
        for first in &state.edges {
            budget.charge(4 + first.on.ranges().len())?;
            edges.add(&first.events, first.on.clone(), &[], || first.to);
            if first.on.intersect(&leads).is_empty() {
                continue;
            }
            for second in &states[first.to].edges {
                let on = utf16::joined_sets(&first.on, &second.on);
                budget.charge(4 + on.ranges().len())?;
                edges.add(&first.events, on, &second.events, || second.to);
            }
        }
        spelt.push(edges.into_state(state.endings.clone()));
    }
    Ok(spelt)
}

/// What a run has guessed about the lead that it read last.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Lead {
    None,
    /// It stands alone, so no trail may follow.
    Lone,
    /// It is half of a pair, so one of these trails must follow.
    Paired(CharSet),
}

/// A code point above 0xFFFF is a pair or an astral character, and a pair is never two code points.
pub(super) fn of_code_points(states: &[State], budget: &Budget) -> Result<Vec<State>, Stop> {
    let (leads, trails) = (utf16::leads(), utf16::trails());
    let reads_trail = |state: &State| state.edges.iter().any(|edge| !edge.on.intersect(&trails).is_empty());
    let (mut keys, mut spelt) = (Numbering::new(), Vec::new());
    keys.number((0, Lead::None));
    while let Some((state, lead)) = keys.get(spelt.len())? {
        let mut edges = Edges::default();
        if let Lead::Paired(trails) = lead {
            edges.add(&[], trails, &[], || keys.number((state, Lead::None)));
            spelt.push(edges.into_state(Vec::new()));
            continue;
        }
        let whole =
            CharSet::all().minus(&if lead == Lead::Lone { utf16::surrogates() } else { leads.clone() });
        for Edge { events, on, to, .. } in &states[state].edges {
            budget.charge(16 + 4 * on.ranges().len())?;
            edges.add(events, on.intersect(&whole), &[], || keys.number((*to, Lead::None)));
            edges.add(events, on.intersect(&leads), &[], || {
                keys.number((*to, if reads_trail(&states[*to]) { Lead::Lone } else { Lead::None }))
            });
            for [leads, trails] in utf16::pairs(on) {
                edges.add(events, leads, &[], || keys.number((*to, Lead::Paired(trails))));
            }
        }
        spelt.push(edges.into_state(states[state].endings.clone()));
    }
    Ok(spelt)
}
