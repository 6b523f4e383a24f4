//! The paths of a given length through the automaton of partial derivatives.
//!
//! Short ones are walked lazily, depth first. Long ones come from the sets of states at each depth, which
//! are ultimately periodic, so that a path is a prefix, a repeated cycle and a suffix.

use std::sync::Arc;

use base::{Budget, Int, Map, Rope, Set, Stop};

use crate::regex::Node;
use crate::{Languages, LengthSet, Regex, Transitions};

/// Paths up to this length are always walked.
pub(crate) const SHORT_PATH: i64 = 64;
/// Paths beyond this length are never walked.
const LONGEST_WALK: usize = 1 << 20;
/// What the layers may cost per character, before a walk looks cheaper.
const LAYER_TICKS_PER_CHAR: u64 = 64;

/// The states at each depth from a start, up to where a set recurs or the exploration was told to stop.
pub(crate) struct Layers {
    pub sets: Vec<Arc<[Regex]>>,
    /// The depth whose set comes again after the last. `None` if the exploration was cut short.
    pub recurs_from: Option<usize>,
}

impl Layers {
    pub fn explore(
        store: &mut Languages,
        start: Regex,
        deepest: Option<usize>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::explore_from(store, vec![start], deepest, budget)
    }

    /// Starts from all of `next` at once.
    pub fn explore_from(
        store: &mut Languages,
        mut next: Vec<Regex>,
        deepest: Option<usize>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut sets: Vec<Arc<[Regex]>> = Vec::new();
        let mut depths = Map::default();
        loop {
            let recurs_from = depths.get(&next[..]).copied();
            if recurs_from.is_some()
                || (deepest.is_some_and(|deepest| sets.len() > deepest) && !next.is_empty())
            {
                return Ok(Self { sets, recurs_from });
            }
            let set: Arc<[Regex]> = next.drain(..).collect();
            for &state in &*set {
                let edges = store.transitions(state, budget)?;
                budget.charge(2 + edges.len())?;
                next.extend(edges.iter().map(|edge| edge.1));
            }
            next.sort_unstable();
            next.dedup();
            depths.insert(set.clone(), sets.len());
            sets.push(set);
        }
    }

    pub fn accepting_depths(&self, store: &Languages) -> Vec<usize> {
        (0..self.sets.len())
            .filter(|&depth| self.sets[depth].iter().any(|&state| store.nullable(state)))
            .collect()
    }

    /// The lengths at which the sets at the sorted `depths` occur.
    pub fn lengths(&self, depths: &[usize]) -> LengthSet {
        let start = self.recurs_from.unwrap_or(self.sets.len());
        LengthSet::periodic(depths, start, (self.sets.len() - start).max(1))
    }

    /// The states at `length`, which the exploration covered.
    pub fn at(&self, length: &Int) -> &[Regex] {
        &self.sets[self.depth_of(length)]
    }

    fn depth_of(&self, length: &Int) -> usize {
        let depth = match self.recurs_from.map(Int::from) {
            Some(start) if *length > start => {
                (length - &start).rem_euclid(&(Int::from(self.sets.len()) - &start)) + start
            }
            _ => length.clone(),
        };
        depth.to_usize().expect("the layers cover the length")
    }

    /// A word of `length` that leads to `end`, which is among the states at that length. Built from the back.
    fn word_to(&self, store: &Languages, end: Regex, length: &Int, budget: &Budget) -> Result<Rope, Stop> {
        let reversed = |chars: &[u32]| Rope::from(chars.iter().rev().copied().collect::<Vec<_>>());
        let (mut state, mut left) = (end, length.clone());
        let (mut chars, mut suffix) = (Vec::new(), Rope::EMPTY);
        let mut seen = Map::default();
        let mut periodic_from = self.recurs_from.map(Int::from);
        while left.is_positive() {
            if let Some(start) = periodic_from.as_ref().filter(|&start| left >= *start)
                && let Some(earlier) = seen.insert((state, self.depth_of(&left)), chars.len())
            {
                let cycle = reversed(&chars[earlier..]);
                let rounds = (&left - start).div_euclid(&cycle.len());
                left -= &rounds * cycle.len();
                suffix = Rope::concat([cycle.repeat(&(rounds + 1)), reversed(&chars[..earlier])]);
                chars.clear();
                periodic_from = None;
                continue;
            }
            left -= 1;
            let mut best = None;
            for &source in self.at(&left) {
                let edges = store.known_transitions(source).unwrap_or_default();
                budget.charge(1 + edges.len() / 4)?;
                let ways =
                    edges.iter().filter(|edge| edge.1 == state).map(|edge| (edge.0.best(), source, &edge.0));
                best = ways.chain(best).min_by_key(|way| (way.0, way.1));
            }
            let (_, source, set) = best.expect("a state in a layer has a source in the one before");
            chars.push(store.character(set));
            state = source;
        }
        Ok(Rope::concat([reversed(&chars), suffix]))
    }
}

/// Yields, one at a time, the accepting states that words of one length lead to.
pub(crate) struct Paths {
    length: Int,
    /// For each track of a product, the length of the word that it must be able to read afterwards.
    tails: Vec<Int>,
    method: Method,
}

enum Method {
    Walk(Walk),
    /// The layers, and how many states of the last have been looked at.
    Layers(Layers, usize),
}

/// A depth-first search for paths of one length.
pub(crate) struct Walk {
    length: usize,
    start: Option<Regex>,
    /// The edges out of each state on the current path, and how many have been taken.
    stack: Vec<(Transitions, usize)>,
    seen: Set<(Regex, usize)>,
}

impl Paths {
    pub fn new(
        store: &mut Languages,
        start: Regex,
        length: &Int,
        tails: Vec<Int>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let walk = |length| Method::Walk(Walk::new(start, length));
        let deepest = length.to_usize();
        let method = match deepest {
            Some(short) if *length <= SHORT_PATH => walk(short),
            Some(long) if long <= LONGEST_WALK => budget
                .turn(long as u64 * LAYER_TICKS_PER_CHAR, || Layers::explore(store, start, deepest, budget))?
                .map_or_else(|| walk(long), |layers| Method::Layers(layers, 0)),
            _ => Method::Layers(Layers::explore(store, start, deepest, budget)?, 0),
        };
        Ok(Self { length: length.clone(), tails, method })
    }

    pub fn next_end(&mut self, store: &mut Languages, budget: &Budget) -> Result<Option<Regex>, Stop> {
        match &mut self.method {
            Method::Walk(walk) => walk.next_end(store, &self.tails, budget),
            Method::Layers(layers, taken) => {
                let mut ends = layers.at(&self.length)[*taken..].iter().copied().inspect(|_| *taken += 1);
                Ok(ends.find(|&end| can_finish(store, end, 0, &self.tails)))
            }
        }
    }

    /// A word that leads to the state that was yielded last.
    pub fn word(&self, store: &Languages, budget: &Budget) -> Result<Rope, Stop> {
        match &self.method {
            Method::Walk(walk) => Ok(walk
                .stack
                .iter()
                .map(|(edges, taken)| store.character(&edges[taken - 1].0))
                .collect::<Vec<_>>()
                .into()),
            Method::Layers(layers, taken) => {
                layers.word_to(store, layers.at(&self.length)[taken - 1], &self.length, budget)
            }
        }
    }
}

impl Walk {
    pub fn new(start: Regex, length: usize) -> Self {
        Self { length, start: Some(start), stack: Vec::new(), seen: Set::default() }
    }

    /// Whether the path that was found last passes a state with an edge to itself.
    pub fn can_linger(&self) -> bool {
        self.stack.windows(2).any(|pair| {
            let (edges, taken) = &pair[0];
            pair[1].0.iter().any(|edge| edge.1 == edges[taken - 1].1)
        })
    }

    pub fn next_end(
        &mut self,
        store: &mut Languages,
        tails: &[Int],
        budget: &Budget,
    ) -> Result<Option<Regex>, Stop> {
        loop {
            budget.charge(2 + tails.len())?;
            let state = match (self.start.take(), self.stack.last_mut()) {
                (Some(start), _) => start,
                (None, None) => return Ok(None),
                (None, Some((edges, taken))) if *taken < edges.len() => {
                    *taken += 1;
                    edges[*taken - 1].1
                }
                (None, Some(_)) => {
                    self.stack.pop();
                    continue;
                }
            };
            let left = self.length - self.stack.len();
            if can_finish(store, state, left, tails) && self.seen.insert((state, left)) {
                if left == 0 {
                    return Ok(Some(state));
                }
                let edges = store.transitions(state, budget)?;
                self.stack.push((store.in_order(edges), 0));
            }
        }
    }
}

/// Whether the length bounds let `state` accept after `left` characters, and its tracks go on from there.
fn can_finish(store: &Languages, state: Regex, left: usize, tails: &[Int]) -> bool {
    let left = Int::from(left);
    store.facts(state).admits(&left)
        && store
            .tracks(state)
            .iter()
            .zip(tails)
            .all(|(&track, tail)| store.facts(track).admits(&(tail + &left)))
}

impl Languages {
    /// A state that accepts the words of `accepted` that every one of `tracks` can read.
    pub(crate) fn product(&mut self, tracks: &[Regex], accepted: Regex) -> Regex {
        if accepted == Regex::NONE || tracks.is_empty() {
            return accepted;
        }
        self.intern(Node::Product(tracks.iter().copied().chain([accepted]).collect()))
    }

    /// Where the tracks of a product stand.
    pub(crate) fn tracks(&self, state: Regex) -> &[Regex] {
        if let Node::Product(states) = self.node(state) { &states[..states.len() - 1] } else { &[] }
    }
}
