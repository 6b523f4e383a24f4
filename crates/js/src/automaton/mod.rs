//! Finite automata that say exactly where a pattern matches and what it captures.
//!
//! A run reads the whole subject and reports events between characters. `threads` makes a prioritised
//! automaton of the pattern, `position` decides assertions, and `scan` follows the one thread that wins.
//! `spelling` then takes the result from the pattern's alphabet to the characters of subjects.

mod longest;
mod position;
mod scan;
mod spelling;
mod threads;

use std::hash::Hash;

use base::{Budget, CharSet, Map, Stop};

use crate::{Node, Pattern};

/// The most states of any one construction, which bounds its memory.
const MAX_STATES: usize = 200_000;

/// Which matches a run reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    /// There is a run for each way of matching the whole subject.
    Whole,
    /// There is a run for each way in which `test` could succeed.
    Anywhere,
    /// Every subject has one run, with the matches of a global search up to a limit.
    Matches(Option<usize>),
    /// Every subject has one run, with the separators of `split` up to a limit. The empty subject has one
    /// if the pattern matches it.
    Separators(Option<usize>),
}

/// The boundary of a match (group 0), or of the capture with which a group ends its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Event {
    Open(usize),
    Close(usize),
}

#[derive(Clone, Debug)]
pub struct Edge {
    /// These come before the character.
    pub events: Vec<Event>,
    pub on: CharSet,
    /// These come between the halves of the character. If there are any, `on` is astral.
    pub inside: Vec<Event>,
    pub to: usize,
}

impl Edge {
    /// The events before the character, then those inside it.
    pub fn all_events(&self) -> Vec<Event> {
        [&self.events[..], &self.inside].concat()
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub edges: Vec<Edge>,
    /// The last events of each run that may end here.
    pub endings: Vec<Vec<Event>>,
}

/// State 0 is the start. Every other state is on some complete run.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub states: Vec<State>,
}

impl Pattern {
    /// The events of `groups` and of the match. Those that a match has come in this order, as an iteration
    /// clears whatever earlier ones captured, unless they `may_reorder`.
    pub fn events(&self, groups: &[usize]) -> Vec<Event> {
        let (mut events, mut pending) = (vec![Event::Open(0)], vec![(self.root(), false)]);
        while let Some((id, leaving)) = pending.pop() {
            match *self.node(id) {
                Node::Group(group, _) if leaving => events.push(Event::Close(group)),
                Node::Group(group, body) if groups.contains(&group) => {
                    events.push(Event::Open(group));
                    pending.extend([(id, true), (body, false)]);
                }
                Node::Look { .. } => {}
                ref node => pending.extend(node.children().iter().rev().map(|&child| (child, false))),
            }
        }
        events.push(Event::Close(0));
        events
    }

    /// The automaton that reports `groups`, of which those in lookarounds never take part. A pattern that is
    /// not regular, or whose automaton is too large, gives `Stop::Effort`.
    pub fn automaton(&self, scan: Scan, groups: &[usize], budget: &Budget) -> Result<Automaton, Stop> {
        if !self.is_regular() {
            return Err(Stop::Effort);
        }
        let threads = threads::Threads::new(self, groups, budget)?;
        let states = scan::explore(&threads, scan, self.flags().sticky, self.empty_match(), groups, budget)?;
        let spell = match self.flags() {
            flags if flags.characters => spelling::of_characters,
            flags if flags.unicode => spelling::of_code_points,
            _ => spelling::of_units,
        };
        let states = spell(&Automaton { states }.trimmed().states, budget)?;
        Ok(Automaton { states }.trimmed())
    }
}

impl Automaton {
    /// Whether an event can fall between the halves of an astral character.
    pub fn cuts_characters(&self) -> bool {
        self.states.iter().flat_map(|state| &state.edges).any(|edge| !edge.inside.is_empty())
    }

    fn trimmed(self) -> Self {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (index, state) in self.states.iter().enumerate() {
            state.edges.iter().for_each(|edge| sources[edge.to].push(index));
        }
        let mut live: Vec<bool> = self.states.iter().map(|state| !state.endings.is_empty()).collect();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&index| live[index]).collect();
        while let Some(index) = pending.pop() {
            pending
                .extend(sources[index].iter().filter(|&&source| !std::mem::replace(&mut live[source], true)));
        }
        let kept: Vec<usize> = (0..live.len()).filter(|&index| index == 0 || live[index]).collect();
        let mut states = self.states;
        let renumbered = |&index: &usize| {
            let mut state = std::mem::take(&mut states[index]);
            state.edges.retain(|edge| live[edge.to]);
            state.edges.iter_mut().for_each(|edge| edge.to = kept.partition_point(|&other| other < edge.to));
            state
        };
        Self { states: kept.iter().map(renumbered).collect() }
    }
}

/// Numbers keys in the order in which they are met.
struct Numbering<K> {
    keys: Vec<K>,
    numbers: Map<K, usize>,
}

impl<K: Clone + Eq + Hash> Numbering<K> {
    fn new() -> Self {
        Self { keys: Vec::new(), numbers: Map::default() }
    }

    fn number(&mut self, key: K) -> usize {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() - 1
        })
    }

    /// The key with this number, if it has been met.
    fn get(&self, number: usize) -> Result<Option<K>, Stop> {
        if self.keys.len() > MAX_STATES { Err(Stop::Effort) } else { Ok(self.keys.get(number).cloned()) }
    }
}
