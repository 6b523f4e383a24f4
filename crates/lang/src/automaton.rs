//! Explicit automata, whose states are regular expressions like any other.
//!
//! Invariant: every state can reach an accepting one.

use std::collections::VecDeque;
use std::sync::Arc;

use base::{Budget, Int, Map, Set, Stop};

use crate::derivative::NODE_TICKS;
use crate::regex::{Facts, Node};
use crate::{CharSet, Languages, Regex};

impl Languages {
    /// The language of a nondeterministic automaton. A state says whether it accepts, and lists its edges.
    pub fn automaton(&mut self, states: Vec<(bool, Vec<(CharSet, usize)>)>, start: usize) -> Regex {
        let distances = distances_to_acceptance(&states);
        let labels = states.iter().flat_map(|state| &state.1).flat_map(|edge| edge.0.ranges());
        let alphabet = Arc::new(CharSet::from_ranges(labels.copied()));
        let mut node_of = |distance: usize| {
            let facts =
                Facts { min: Int::from(distance), marked: alphabet.has_markers(), ..Facts::default() };
            self.push(Node::State(Regex::new(self.entries.len())), facts)
        };
        let nodes: Vec<Regex> =
            distances.into_iter().map(|known| known.map_or(Regex::NONE, &mut node_of)).collect();
        for ((_, edges), &node) in states.into_iter().zip(&nodes).filter(|pair| *pair.1 != Regex::NONE) {
            let edges = self.tidy(edges.into_iter().map(|(set, target)| (set, nodes[target])).collect());
            let entry = &mut self.entries[node.index()];
            entry.transitions = Some(edges);
            entry.alphabet = alphabet.clone().into();
        }
        nodes[start]
    }

    /// Reverses the explicit automaton that starts at `start`.
    pub(crate) fn reverse_automaton(&mut self, start: Regex, budget: &Budget) -> Result<Regex, Stop> {
        // State 0 is the new start, which stands for all the accepting states at once.
        let mut states = vec![(self.nullable(start), Vec::new()), (true, Vec::new())];
        let mut numbers = Map::from_iter([(start, 1)]);
        let mut pending = vec![(start, 1)];
        while let Some((source, from)) = pending.pop() {
            for (set, target) in self.known_transitions(source).unwrap_or_default() {
                // This also pays for the state and the edge that `automaton` makes of it.
                budget.charge(2 * NODE_TICKS + set.ranges().len())?;
                let to = *numbers.entry(*target).or_insert_with(|| {
                    pending.push((*target, states.len()));
                    states.push((false, Vec::new()));
                    states.len() - 1
                });
                states[to].1.push((set.clone(), from));
                if self.nullable(*target) {
                    states[0].1.push((set.clone(), from));
                }
            }
        }
        Ok(self.automaton(states, 0))
    }

    /// Every state of the automaton of `r`.
    pub fn states(&mut self, r: Regex, budget: &Budget) -> Result<Vec<Regex>, Stop> {
        Ok(self.reachable(&[r], None, budget)?.0)
    }

    /// The states within `bound` characters of `starts`, and whether there are others.
    pub(crate) fn reachable(
        &mut self,
        starts: &[Regex],
        bound: Option<usize>,
        budget: &Budget,
    ) -> Result<(Vec<Regex>, bool), Stop> {
        let mut seen: Set<Regex> = starts.iter().copied().collect();
        let mut states: Vec<(Regex, usize)> = starts.iter().map(|&start| (start, 0)).collect();
        let mut next = 0;
        while let Some(&(state, depth)) =
            states.get(next).filter(|found| bound.is_none_or(|bound| found.1 <= bound))
        {
            let edges = self.transitions(state, budget)?;
            budget.charge(1 + edges.len())?;
            states.extend(edges.iter().filter(|edge| seen.insert(edge.1)).map(|edge| (edge.1, depth + 1)));
            next += 1;
        }
        Ok((states[..next].iter().map(|found| found.0).collect(), next < states.len()))
    }
}

fn distances_to_acceptance(states: &[(bool, Vec<(CharSet, usize)>)]) -> Vec<Option<usize>> {
    let mut sources = vec![Vec::new(); states.len()];
    for (source, (_, edges)) in states.iter().enumerate() {
        edges.iter().filter(|edge| !edge.0.is_empty()).for_each(|edge| sources[edge.1].push(source));
    }
    let mut distances: Vec<_> = states.iter().map(|state| state.0.then_some(0)).collect();
    let mut queue: VecDeque<_> =
        (0..states.len()).filter(|&state| states[state].0).map(|state| (state, 0)).collect();
    while let Some((state, distance)) = queue.pop_front() {
        for &source in &sources[state] {
            if distances[source].is_none() {
                distances[source] = Some(distance + 1);
                queue.push_back((source, distance + 1));
            }
        }
    }
    distances
}
