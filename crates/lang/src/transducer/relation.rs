//! Sets of tuples of strings, as automata that write on several tracks.
//!
//! An edge picks one character of its set and writes a word on each track, in which copies stand for that
//! character. An edge has copies only if its set has several members. Accepting writes nothing.

use std::ops::Range;

use base::{Budget, Stop, Word};

use super::graph::{self, EDGE_TICKS, Edge, State};
use super::{Out, Output, Transducer, constant};
use crate::{CharSet, Languages, Regex};

/// A character that one edge writes twice on a track has to be spelt out when the track is read letter by
/// letter. This covers the ASCII classes that such patterns use.
const MOST_SPELT_OUT: u64 = 128;

pub(super) type Tracks = Vec<Output>;

/// A rational relation between a fixed number of strings.
#[derive(Clone, Debug)]
pub struct Relation {
    pub(super) arity: usize,
    pub(super) states: Vec<State<Tracks>>,
}

/// A part of a concatenation.
pub enum Part {
    Track(usize),
    Word(Word),
}

/// The edge that writes `output` for each character of `on`, which is not empty.
pub(super) fn edge(on: CharSet, mut output: Tracks, to: usize) -> Edge<Tracks> {
    if let Some(c) = on.as_single() {
        output.iter_mut().flatten().for_each(|out| *out = Out::Char(out.value(c)));
    }
    let copies = output.iter().flatten().any(|out| out.is_copy());
    Edge { on: if copies { on } else { CharSet::all() }, output, to }
}

impl Relation {
    pub(super) fn reduced(arity: usize, states: Vec<State<Tracks>>, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { arity, states: graph::reduce(states, budget)? })
    }

    /// The words of `language`, on one track.
    pub fn of_language(languages: &mut Languages, language: Regex, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self::of_transducer(&Transducer::acceptor(languages, language, budget)?).project(&[0]))
    }

    /// Each input on track 0, with its output on track 1.
    pub fn of_transducer(transducer: &Transducer) -> Self {
        let end = transducer.states.len();
        let mut states = Vec::with_capacity(end + 1);
        for state in &transducer.states {
            let read = |e: &Edge<Output>| {
                edge(e.on.clone(), vec![[Out::Copy(0)][..].into(), e.output.clone()], e.to)
            };
            let mut tracked = State { edges: state.edges.iter().map(read).collect(), finish: None };
            match &state.finish {
                Some(last) if last.is_empty() => tracked.finish = Some(Tracks::new()),
                Some(last) => {
                    tracked.edges.push(edge(CharSet::all(), vec![Output::new(), last.clone()], end))
                }
                None => {}
            }
            states.push(tracked);
        }
        if states.iter().flat_map(|state| &state.edges).any(|edge| edge.to == end) {
            states.push(State { edges: Vec::new(), finish: Some(Tracks::new()) });
        }
        Self { arity: 2, states }
    }

    /// Any string on track 0, cut into `count` pieces, with a further track for each range of pieces.
    pub fn pieces(count: usize, spans: &[Range<usize>]) -> Self {
        let read = |piece: usize| {
            let inside = [true].into_iter().chain(spans.iter().map(|span| span.contains(&piece)));
            let output = inside.map(|inside| Output::from_elem(Out::Copy(0), usize::from(inside)));
            edge(CharSet::all(), output.collect(), piece)
        };
        let state = |first| State { edges: (first..count).map(read).collect(), finish: Some(Tracks::new()) };
        Self { arity: 1 + spans.len(), states: (0..count.max(1)).map(state).collect() }
    }

    /// The characters of `among` that no track of any edge tells apart from `c`.
    pub fn alike(&self, c: u32, among: CharSet) -> CharSet {
        let edges = self.states.iter().flat_map(|state| &state.edges);
        let sets = edges.flat_map(|edge| edge.output.iter().flatten().map(|out| out.range(&edge.on)));
        sets.fold(among, |class, set| if set.contains(c) { class.intersect(&set) } else { class.minus(&set) })
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn is_empty(&self) -> bool {
        self.states[0].edges.is_empty() && self.states[0].finish.is_none()
    }

    /// The given tracks, in the given order.
    pub fn project(&self, tracks: &[usize]) -> Self {
        self.rewrite(tracks.len(), |output| tracks.iter().map(|&track| output[track].clone()).collect())
    }

    fn rewrite(&self, arity: usize, tracks: impl Fn(&Tracks) -> Tracks) -> Self {
        let states = self.states.iter().map(|state| State {
            edges: state.edges.iter().map(|e| edge(e.on.clone(), tracks(&e.output), e.to)).collect(),
            finish: state.finish.clone(),
        });
        Self { arity, states: states.collect() }
    }

    /// One tuple of each part side by side, and on a last track the concatenation of the track that each
    /// part names.
    pub fn concat(parts: &[(Self, usize)], budget: &Budget) -> Result<Self, Stop> {
        let arity = 1 + parts.iter().map(|(part, _)| part.arity).sum::<usize>();
        let mut states = Vec::new();
        let mut first_track = 0;
        for (part, track) in parts {
            budget.charge(EDGE_TICKS * arity * part.states.len())?;
            let widened = part.rewrite(arity, |output| {
                let mut wide = vec![Output::new(); arity];
                wide[first_track..first_track + part.arity].clone_from_slice(output);
                wide[arity - 1] = output[*track].clone();
                wide
            });
            let (offset, next_part) = (states.len(), states.len() + part.states.len());
            for mut state in widened.states {
                state.edges.iter_mut().for_each(|edge| edge.to += offset);
                if state.finish.take().is_some() {
                    state.edges.push(edge(CharSet::all(), vec![Output::new(); arity], next_part));
                }
                states.push(state);
            }
            first_track += part.arity;
        }
        states.push(State { edges: Vec::new(), finish: Some(Tracks::new()) });
        Self::reduced(arity, states, budget)
    }

    /// This relation with the concatenation of `parts` on a further track. `None` unless every run has
    /// finished each part before it begins a later one.
    pub fn glue(&self, parts: &[Part], budget: &Budget) -> Result<Option<Self>, Stop> {
        let mut in_order = true;
        let words = |range: Range<usize>| {
            let words = parts[range]
                .iter()
                .filter_map(|part| if let Part::Word(word) = part { Some(word) } else { None });
            words.flat_map(|word| constant(word)).collect::<Output>()
        };
        // A key is a state and the part being written, and `None` is the end.
        let (states, _) = graph::explore(Some((0, 0)), budget, |key, numbering| {
            let Some((state, current)) = *key else {
                return Ok(State { edges: Vec::new(), finish: Some(Tracks::new()) });
            };
            let mut edges = Vec::new();
            for step in &self.states[state].edges {
                let (mut reached, mut glued) = (current, Output::new());
                for (index, part) in parts.iter().enumerate() {
                    if let Part::Track(track) = *part
                        && !step.output[track].is_empty()
                    {
                        in_order &= index >= reached;
                        glued.extend(words(reached.min(index)..index));
                        glued.extend_from_slice(&step.output[track]);
                        reached = index;
                    }
                }
                let output = step.output.iter().cloned().chain([glued]).collect();
                edges.push(edge(step.on.clone(), output, numbering.number(Some((step.to, reached)))));
            }
            if self.states[state].finish.is_some() {
                let output = (0..self.arity).map(|_| Output::new()).chain([words(current..parts.len())]);
                edges.push(edge(CharSet::all(), output.collect(), numbering.number(None)));
            }
            Ok(State { edges, finish: None })
        })?;
        in_order.then(|| Self::reduced(self.arity + 1, states, budget)).transpose()
    }

    /// The pairs of tuples that have the same string on `track` and `other_track`: this relation's tracks,
    /// then the remaining ones of `other`.
    pub fn join(
        &self,
        track: usize,
        other: &Self,
        other_track: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (left, right) = (self.letterwise(track, budget)?, other.letterwise(other_track, budget)?);
        let (left_idle, right_idle) = (vec![Output::new(); self.arity], vec![Output::new(); other.arity]);
        let beside = |mut left: Tracks, mut right: Tracks| {
            right.remove(other_track);
            left.append(&mut right);
            left
        };
        let (states, _) = graph::explore((0, 0), budget, |&(p, q), numbering| {
            budget.charge(left[p].edges.len() * right[q].edges.len())?;
            let mut edges = Vec::new();
            let mut add = |on, output, to| edges.push(edge(on, output, numbering.number(to)));
            for a in &left[p].edges {
                let Some(&letter) = a.output[track].first() else {
                    add(a.on.clone(), beside(a.output.clone(), right_idle.clone()), (a.to, q));
                    continue;
                };
                for b in &right[q].edges {
                    let Some(&other_letter) = b.output[other_track].first() else { continue };
                    let shared = letter.range(&a.on).intersect(&other_letter.range(&b.on));
                    if !shared.is_empty() {
                        let output = beside(rebase(&a.output, letter), rebase(&b.output, other_letter));
                        add(shared, output, (a.to, b.to));
                    }
                }
            }
            for b in right[q].edges.iter().filter(|b| b.output[other_track].is_empty()) {
                add(b.on.clone(), beside(left_idle.clone(), b.output.clone()), (p, b.to));
            }
            Ok(State { edges, finish: left[p].finish.clone().and(right[q].finish.clone()) })
        })?;
        Self::reduced(self.arity + other.arity - 1, states, budget)
    }

    /// The strings on `track`.
    pub fn language(&self, track: usize, languages: &mut Languages, budget: &Budget) -> Result<Regex, Stop> {
        let states = self.project(&[track]).letterwise(0, budget)?;
        let acceptor = Transducer::explore(0, budget, |&state, moves| {
            for edge in &states[state].edges {
                match edge.output[0].first() {
                    Some(letter) => moves.read(letter.range(&edge.on), &[], edge.to),
                    None => moves.skip(&[], edge.to),
                }
            }
            if states[state].finish.is_some() {
                moves.finish(&[]);
            }
            Ok(())
        })?;
        acceptor.domain(languages, budget)
    }

    /// The same relation with at most one letter on `track` in each edge, and with no copies in an edge
    /// whose letter is constant.
    fn letterwise(&self, track: usize, budget: &Budget) -> Result<Vec<State<Tracks>>, Stop> {
        let mut states = self.states.clone();
        for from in 0..self.states.len() {
            for whole in std::mem::take(&mut states[from].edges) {
                for instance in spell_out(whole, track)? {
                    let links = self.links(instance.on, instance.output, track);
                    budget.charge(EDGE_TICKS * links.len())?;
                    let (mut at, count) = (from, links.len());
                    for (index, (on, output)) in links.into_iter().enumerate() {
                        let to = if index + 1 == count { instance.to } else { states.len() };
                        states.resize_with(states.len().max(to + 1), State::default);
                        states[at].edges.push(edge(on, output, to));
                        at = to;
                    }
                }
            }
        }
        Ok(states)
    }

    /// Cuts an edge with at most one copy on `track` into a chain. The link with that copy writes the
    /// other tracks.
    fn links(&self, on: CharSet, mut output: Tracks, track: usize) -> Vec<(CharSet, Tracks)> {
        let letters = std::mem::take(&mut output[track]);
        let mut links = vec![(CharSet::all(), vec![Output::new(); self.arity]); letters.len()];
        for (link, &letter) in links.iter_mut().zip(&letters) {
            link.1[track].push(letter);
        }
        let constant = !letters.is_empty() && !output.iter().flatten().any(|out| out.is_copy());
        match letters.iter().position(|letter| letter.is_copy()).or(constant.then_some(0)) {
            Some(carrier) => {
                output[track].push(letters[carrier]);
                links[carrier] = (on, output);
            }
            None => links.insert(0, (on, output)),
        }
        links
    }

    /// The part of the relation in which every edge picks one of two fixed characters of its set.
    pub fn sample(&self) -> Self {
        let mut sample = self.clone();
        for state in &mut sample.states {
            for whole in std::mem::take(&mut state.edges) {
                let first = whole.on.pick();
                let second = first.and_then(|c| whole.on.minus(&CharSet::single(c)).pick());
                let picks = first.into_iter().chain(second);
                state.edges.extend(picks.map(|c| edge(CharSet::single(c), whole.output.clone(), whole.to)));
            }
        }
        sample
    }
}

/// `output` with its copies counted from the character that `letter` writes.
fn rebase(output: &Tracks, letter: Out) -> Tracks {
    let Out::Copy(offset) = letter else { return output.clone() };
    output.iter().map(|track| track.iter().map(|out| out.reading(Out::Copy(-offset))).collect()).collect()
}

/// `whole`, or if it has several copies on `track`, an edge for each character.
fn spell_out(whole: Edge<Tracks>, track: usize) -> Result<Vec<Edge<Tracks>>, Stop> {
    if whole.output[track].iter().filter(|out| out.is_copy()).count() < 2 {
        return Ok(vec![whole]);
    }
    if whole.on.count() > MOST_SPELT_OUT {
        return Err(Stop::Effort);
    }
    let members = whole.on.ranges().iter().flat_map(|&(low, high)| low..=high);
    Ok(members.map(|c| edge(CharSet::single(c), whole.output.clone(), whole.to)).collect())
}
