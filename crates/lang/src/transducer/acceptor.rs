//! Between regular expressions and transducers that write nothing.

use base::{Budget, Stop};

use super::Transducer;
use crate::{CharSet, Languages, Regex};

/// Ticks for each edge of an automaton that determinising it may take. A minimal deterministic automaton
/// shows a language that is everything, and makes complements free, but is not worth an explosion.
const DETERMINISING_TICKS: u64 = 1500;

impl Transducer {
    /// Accepts `language` and writes nothing.
    pub(super) fn acceptor(
        languages: &mut Languages,
        language: Regex,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::explore(language, budget, |&regex, moves| {
            for (on, to) in languages.transitions(regex, budget)?.iter() {
                moves.read(on.intersect(&CharSet::all()), &[], *to);
            }
            if languages.nullable(regex) {
                moves.finish(&[]);
            }
            Ok(())
        })
    }

    /// The inputs that some run accepts.
    pub fn domain(&self, languages: &mut Languages, budget: &Budget) -> Result<Regex, Stop> {
        let edges: usize = self.states.iter().map(|state| 1 + state.edges.len()).sum();
        let deterministic = budget.turn(DETERMINISING_TICKS * edges as u64, || self.determinise(budget))?;
        let small = deterministic.as_ref().filter(|dfa| dfa.states.len() <= 2 * self.states.len());
        let states = &small.unwrap_or(self).states;
        if let [only] = &states[..] {
            let set = only.edges.iter().fold(CharSet::empty(), |set, edge| set.union(&edge.on));
            let letter = languages.chars(set);
            return Ok(if only.finish.is_some() { languages.star(letter) } else { Regex::NONE });
        }
        let is_chain = states.iter().enumerate().all(|(index, state)| match &state.edges[..] {
            [edge] => edge.to == index + 1 && state.finish.is_none(),
            edges => edges.is_empty(),
        });
        if is_chain {
            let edges = states.iter().flat_map(|state| &state.edges);
            let letters: Vec<Regex> = edges.map(|edge| languages.chars(edge.on.clone())).collect();
            return Ok(languages.concat_all(&letters));
        }
        let explicit = states.iter().map(|state| {
            (state.finish.is_some(), state.edges.iter().map(|edge| (edge.on.clone(), edge.to)).collect())
        });
        Ok(languages.automaton(explicit.collect(), 0))
    }

    /// The minimal deterministic acceptor of the domain.
    fn determinise(&self, budget: &Budget) -> Result<Self, Stop> {
        Self::explore(vec![0], budget, |subset, moves| {
            let members = || subset.iter().map(|&state| &self.states[state]);
            let edges: Vec<_> =
                members().flat_map(|state| &state.edges).map(|edge| (edge.on.clone(), edge.to)).collect();
            for (on, targets) in classes(&edges, budget)? {
                if !targets.is_empty() {
                    moves.read(on, &[], targets);
                }
            }
            if members().any(|state| state.finish.is_some()) {
                moves.finish(&[]);
            }
            Ok(())
        })
    }
}

/// Splits the alphabet and the markers in use into classes that no edge tells apart, each with the sorted
/// targets of its edges.
pub(super) fn classes<T: Copy + Ord>(
    edges: &[(CharSet, T)],
    budget: &Budget,
) -> Result<Vec<(CharSet, Vec<T>)>, Stop> {
    let marked = edges.iter().map(|edge| &edge.0).filter(|on| on.has_markers());
    let mut classes = vec![(marked.fold(CharSet::all(), |all, on| all.union(on)), Vec::new())];
    for (on, to) in edges {
        budget.charge(2 + classes.len())?;
        for index in 0..classes.len() {
            let inside = classes[index].0.intersect(on);
            if inside.is_empty() {
                continue;
            }
            if inside != classes[index].0 {
                classes.push((classes[index].0.minus(on), classes[index].1.clone()));
                classes[index].0 = inside;
            }
            classes[index].1.push(*to);
        }
    }
    Ok(classes.into_iter().map(|(on, targets)| (on, sorted(targets))).collect())
}

pub(super) fn sorted<T: Ord>(mut set: Vec<T>) -> Vec<T> {
    set.sort_unstable();
    set.dedup();
    set
}
