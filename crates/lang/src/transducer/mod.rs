//! Finite transducers, and the rational relations that joining them gives.
//!
//! A [`Transducer`] is a string function. It may guess, but all accepting runs on one input write the
//! same output. A [`Relation`] is a set of tuples of strings, for questions about several at once.

mod acceptor;
mod compare;
mod graph;
mod lengths;
mod operators;
mod periods;
mod product;
mod relation;
#[cfg(test)]
mod tests;

use std::hash::Hash;

use base::{Budget, MAX_CHAR, Set, Stop};
use smallvec::SmallVec;

pub use compare::{Agreement, Comparison};
pub use lengths::{LengthTuples, LinearSet};
pub use relation::{Part, Relation};

use crate::CharSet;
use graph::{EDGE_TICKS, Edge, State};

/// One character of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Out {
    Char(u32),
    /// The character that the edge reads, plus an offset that keeps it in the alphabet.
    Copy(i32),
}

impl Out {
    fn value(self, read: u32) -> u32 {
        match self {
            Self::Char(c) => c,
            Self::Copy(offset) => read.wrapping_add_signed(offset),
        }
    }

    fn is_copy(self) -> bool {
        matches!(self, Self::Copy(_))
    }

    /// What is written when the character read is itself given by `read`.
    fn reading(self, read: Self) -> Self {
        match (self, read) {
            (_, Self::Char(c)) => Self::Char(self.value(c)),
            (Self::Copy(offset), Self::Copy(earlier)) => Self::Copy(offset + earlier),
            (Self::Char(_), _) => self,
        }
    }

    /// The characters of `on` for which this output lies in `set`.
    fn restrict(self, on: &CharSet, set: &CharSet) -> CharSet {
        match self {
            Self::Char(c) if set.contains(c) => on.clone(),
            Self::Char(_) => CharSet::empty(),
            Self::Copy(0) => on.intersect(set),
            Self::Copy(offset) => on.intersect(&shift(set, -offset)),
        }
    }

    /// The characters written as the one read ranges over `on`.
    fn range(self, on: &CharSet) -> CharSet {
        match self {
            Self::Char(c) => CharSet::single(c),
            Self::Copy(offset) => shift(on, offset),
        }
    }
}

type Output = SmallVec<[Out; 2]>;

fn constant(word: &[u32]) -> Output {
    word.iter().map(|&c| Out::Char(c)).collect()
}

/// `set` moved by `offset`, less what leaves the alphabet.
fn shift(set: &CharSet, offset: i32) -> CharSet {
    CharSet::from_ranges(set.ranges().iter().filter_map(|&(low, high)| {
        Some((low.saturating_add_signed(offset), high.checked_add_signed(offset)?.min(MAX_CHAR)))
    }))
}

/// A function on strings. Each edge reads exactly one character.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transducer {
    states: Vec<State<Output>>,
}

/// What a state can do, as told to [`Transducer::explore`].
pub struct Moves<K> {
    reads: Vec<(CharSet, Output, K)>,
    skips: Vec<(Output, K)>,
    finish: Option<Output>,
}

impl<K> Moves<K> {
    /// Reads one character of `on`.
    pub fn read(&mut self, on: CharSet, output: &[Out], to: K) {
        if !on.is_empty() {
            self.reads.push((on, output.into(), to));
        }
    }

    /// Reads nothing.
    pub fn skip(&mut self, output: &[u32], to: K) {
        self.skips.push((constant(output), to));
    }

    /// Accepts at the end of the input.
    pub fn finish(&mut self, output: &[u32]) {
        self.finish = Some(constant(output));
    }
}

impl Transducer {
    /// The transducer whose states are the keys that `moves` reaches from `start`. The caller sees to it
    /// that all accepting runs on one input write the same output.
    pub fn explore<K: Clone + Eq + Hash>(
        start: K,
        budget: &Budget,
        mut moves: impl FnMut(&K, &mut Moves<K>) -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let (states, _) = graph::explore(start, budget, |key, numbering| {
            let mut state = State::default();
            // Two ways of skipping to one key write the same, or else that key cannot accept.
            let mut skipped = Set::default();
            let mut pending = vec![(Output::new(), key.clone())];
            while let Some((written, key)) = pending.pop() {
                let mut found = Moves { reads: Vec::new(), skips: Vec::new(), finish: None };
                moves(&key, &mut found)?;
                budget.charge((EDGE_TICKS + written.len()) * (1 + found.reads.len() + found.skips.len()))?;
                let after = |output: Output| written.iter().copied().chain(output).collect::<Output>();
                for (on, output, to) in found.reads {
                    let output = prefer_copy(&on, after(output));
                    state.edges.push(Edge { on, output, to: numbering.number(to) });
                }
                state.finish = state.finish.or(found.finish.map(after));
                let fresh = found.skips.into_iter().filter(|(_, to)| skipped.insert(to.clone()));
                pending.extend(fresh.map(|(output, to)| (after(output), to)));
            }
            Ok(state)
        })?;
        Ok(Self { states: graph::reduce(states, budget)? })
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The output for `input`, if some run accepts it.
    pub fn apply(&self, input: &[u32], budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
        // A run is its state, its previous step and what it just wrote. Runs that meet have written the same.
        let mut steps: Vec<(usize, usize, &[Out])> = vec![(0, 0, &[])];
        let mut reached_at = vec![usize::MAX; self.states.len()];
        let mut layer = 0..1;
        for (position, &c) in input.iter().enumerate() {
            for step in layer.clone() {
                let edges = &self.states[steps[step].0].edges;
                budget.charge(1 + edges.len())?;
                for edge in edges.iter().filter(|edge| edge.on.contains(c)) {
                    if std::mem::replace(&mut reached_at[edge.to], position) != position {
                        steps.push((edge.to, step, &edge.output));
                    }
                }
            }
            layer = layer.end..steps.len();
        }
        let accepted = layer.find_map(|step| Some((step, self.states[steps[step].0].finish.as_ref()?)));
        Ok(accepted.map(|(mut step, finish)| {
            let mut output: Vec<u32> = finish.iter().rev().map(|out| out.value(0)).collect();
            for &c in input.iter().rev() {
                output.extend(steps[step].2.iter().rev().map(|out| out.value(c)));
                step = steps[step].1;
            }
            output.reverse();
            output
        }))
    }
}

/// One spelling for the output of an edge that reads a single character, so that equal edges merge.
fn prefer_copy(on: &CharSet, mut output: Output) -> Output {
    if let Some(c) = on.as_single() {
        output.iter_mut().for_each(|out| *out = Out::Char(out.value(c)));
        if output[..] == [Out::Char(c)] {
            output[0] = Out::Copy(0);
        }
    }
    output
}
