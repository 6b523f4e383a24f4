//! Automata with an output on each edge: exploring, trimming and merging equal states.
//!
//! State 0 is the start. In a reduced graph every state lies on an accepting run, except that a graph
//! with no accepting run is a lone start state.

use std::hash::Hash;

use base::{Budget, Map, Stop};

use crate::CharSet;

/// Ticks for making or regrouping one edge, which allocates and hashes.
pub(super) const EDGE_TICKS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edge<O> {
    pub on: CharSet,
    pub output: O,
    pub to: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct State<O> {
    pub edges: Vec<Edge<O>>,
    /// What is written when a run ends here, if it may.
    pub finish: Option<O>,
}

impl<O> Default for State<O> {
    fn default() -> Self {
        Self { edges: Vec::new(), finish: None }
    }
}

/// Numbers keys in the order in which they are first seen.
pub(super) struct Numbering<K> {
    pub keys: Vec<K>,
    numbers: Map<K, usize>,
}

impl<K: Clone + Eq + Hash> Numbering<K> {
    pub fn new(first: K) -> Self {
        let mut numbering = Self { keys: Vec::new(), numbers: Map::default() };
        numbering.number(first);
        numbering
    }

    pub fn number(&mut self, key: K) -> usize {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() - 1
        })
    }
}

/// The states that `start` reaches, with their keys. `expand` numbers the successors of a key.
pub(super) fn explore<K: Clone + Eq + Hash, O>(
    start: K,
    budget: &Budget,
    mut expand: impl FnMut(&K, &mut Numbering<K>) -> Result<State<O>, Stop>,
) -> Result<(Vec<State<O>>, Vec<K>), Stop> {
    let mut numbering = Numbering::new(start);
    let mut states = Vec::new();
    while let Some(key) = numbering.keys.get(states.len()).cloned() {
        let state = expand(&key, &mut numbering)?;
        budget.charge(EDGE_TICKS * (1 + state.edges.len()))?;
        states.push(state);
    }
    Ok((states, numbering.keys))
}

/// Drops the states that cannot accept and merges the bisimilar ones.
pub(super) fn reduce<O: Clone + Ord + Hash>(
    mut states: Vec<State<O>>,
    budget: &Budget,
) -> Result<Vec<State<O>>, Stop> {
    let alive = can_accept(&states);
    for state in &mut states {
        state.edges.retain(|edge| alive[edge.to]);
    }
    let mut class = vec![0; states.len()];
    let mut count = 1;
    loop {
        let mut signatures = Map::default();
        let mut refined = Vec::with_capacity(states.len());
        for state in &states {
            budget.charge(EDGE_TICKS * (1 + state.edges.len()))?;
            let fresh = signatures.len();
            refined.push(*signatures.entry(regroup(state, |to| class[to])).or_insert(fresh));
        }
        class = refined;
        if signatures.len() == count || signatures.len() == states.len() {
            break;
        }
        count = signatures.len();
    }
    let mut member = vec![0; states.len()];
    for (state, &class) in class.iter().enumerate().rev() {
        member[class] = state;
    }
    let (merged, _) = explore(class[0], budget, |&from, numbering| {
        Ok(regroup(&states[member[from]], |to| numbering.number(class[to])))
    })?;
    Ok(merged)
}

/// `state` with its targets renamed, and with one edge for each target and output.
fn regroup<O: Clone + Ord>(state: &State<O>, mut rename: impl FnMut(usize) -> usize) -> State<O> {
    let mut edges: Vec<_> =
        state.edges.iter().map(|edge| Edge { to: rename(edge.to), ..edge.clone() }).collect();
    edges.sort_by(|a, b| (a.to, &a.output).cmp(&(b.to, &b.output)));
    edges.dedup_by(|next, kept| {
        let same = next.to == kept.to && next.output == kept.output;
        if same {
            kept.on = kept.on.union(&next.on);
        }
        same
    });
    State { edges, finish: state.finish.clone() }
}

fn can_accept<O>(states: &[State<O>]) -> Vec<bool> {
    let incoming = incoming(states);
    let mut alive: Vec<bool> = states.iter().map(|state| state.finish.is_some()).collect();
    let mut pending: Vec<usize> = (0..states.len()).filter(|&state| alive[state]).collect();
    while let Some(state) = pending.pop() {
        for &(from, _) in &incoming[state] {
            if !std::mem::replace(&mut alive[from], true) {
                pending.push(from);
            }
        }
    }
    alive
}

/// For each state, the edges that enter it and their sources.
pub(super) fn incoming<O>(states: &[State<O>]) -> Vec<Vec<(usize, &Edge<O>)>> {
    let mut incoming = vec![Vec::new(); states.len()];
    for (from, state) in states.iter().enumerate() {
        for edge in &state.edges {
            incoming[edge.to].push((from, edge));
        }
    }
    incoming
}
