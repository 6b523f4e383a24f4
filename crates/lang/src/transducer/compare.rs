//! Whether two tracks of a relation hold the same string.
//!
//! A run is followed together with its delay: what one track has written and the other still owes. If the
//! tracks agree on all runs then each state has a single delay, so a bound on the delays of a state loses
//! no proof of agreement. In general the runs on which they agree are not regular, and some stay undecided.

use base::{Budget, Map, Stop};

use super::graph::{self, Edge, State};
use super::relation::{Tracks, edge};
use super::{Out, Relation};
use crate::CharSet;

/// Delays followed for one state. More decide only runs that are rare and long.
const MOST_DELAYS: usize = 24;
/// A lead in length that can grow beyond this counts as unbounded.
const LONGEST_LEAD: i64 = 256;

/// What a run shows about two of its tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Different,
    Undecided,
}

/// A relation in which each accepting state knows whether two tracks agree.
pub struct Comparison {
    relation: Relation,
    agreements: Vec<Agreement>,
}

impl Comparison {
    /// Whether some run ends with `agreement`.
    pub fn has(&self, agreement: Agreement) -> bool {
        let mut states = self.relation.states.iter().zip(&self.agreements);
        states.any(|(state, &found)| state.finish.is_some() && found == agreement)
    }

    /// The tuples of the runs that end with one of `wanted`.
    pub fn select(&self, wanted: &[Agreement], budget: &Budget) -> Result<Relation, Stop> {
        let mut states = self.relation.states.clone();
        for (state, agreement) in states.iter_mut().zip(&self.agreements) {
            state.finish.take_if(|_| !wanted.contains(agreement));
        }
        Relation::reduced(self.relation.arity, states, budget)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Progress {
    Open(Delay),
    Different,
    Undecided,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Delay {
    /// For each side, what is known of the characters that it alone has written. One list is empty.
    ahead: [Vec<CharSet>; 2],
    /// Whether two characters were paired that may or may not be equal.
    doubtful: bool,
}

/// A character that is being compared: from an earlier edge, or from the current one.
#[derive(Clone, Copy)]
enum Letter<'a> {
    Past(&'a CharSet),
    Now(Out),
}

impl Relation {
    pub fn compare(&self, tracks: [usize; 2], budget: &Budget) -> Result<Comparison, Stop> {
        let gains = [self.gains(tracks, budget)?, self.gains([tracks[1], tracks[0]], budget)?];
        let mut delays: Map<usize, Vec<Delay>> = Map::default();
        let mut settle = |state: usize, progress: Progress| {
            let Progress::Open(delay) = &progress else { return progress };
            let lead = delay.ahead[0].len() as i64 - delay.ahead[1].len() as i64;
            if lead > gains[1][state] || -lead > gains[0][state] {
                return Progress::Different;
            }
            let known = delays.entry(state).or_default();
            if !known.contains(delay) {
                if known.len() >= MOST_DELAYS && *delay != Delay::default() {
                    return Progress::Undecided;
                }
                known.push(delay.clone());
            }
            progress
        };
        let start = (0, Progress::Open(Delay::default()));
        let (states, keys) = graph::explore(start, budget, |(state, progress), numbering| {
            let mut edges = Vec::new();
            for step in &self.states[*state].edges {
                let outcomes = match progress {
                    Progress::Open(delay) => {
                        budget.charge(MOST_DELAYS + 2 * (delay.ahead[0].len() + delay.ahead[1].len()))?;
                        delay.advance(step, tracks)
                    }
                    settled => [(step.on.clone(), settled.clone()), (CharSet::empty(), Progress::Different)],
                };
                for (on, next) in outcomes.into_iter().filter(|(on, _)| !on.is_empty()) {
                    edges.push(edge(
                        on,
                        step.output.clone(),
                        numbering.number((step.to, settle(step.to, next))),
                    ));
                }
            }
            Ok(State { edges, finish: self.states[*state].finish.clone() })
        })?;
        let agreements = keys.iter().map(|(_, progress)| progress.agreement()).collect();
        Ok(Comparison { relation: Self { arity: self.arity, states }, agreements })
    }

    /// For each state, a bound on how much more the first track can still write than the second.
    fn gains(&self, [first, second]: [usize; 2], budget: &Budget) -> Result<Vec<i64>, Stop> {
        let incoming = graph::incoming(&self.states);
        let start = |state: &State<Tracks>| if state.finish.is_some() { 0 } else { i64::MIN };
        let mut gains: Vec<i64> = self.states.iter().map(start).collect();
        let mut pending: std::collections::VecDeque<usize> =
            (0..gains.len()).filter(|&s| gains[s] == 0).collect();
        let mut queued: Vec<bool> = gains.iter().map(|&gain| gain == 0).collect();
        while let Some(state) = pending.pop_front() {
            queued[state] = false;
            budget.charge(1 + incoming[state].len() / 4)?;
            for &(from, edge) in &incoming[state] {
                let step = edge.output[first].len() as i64 - edge.output[second].len() as i64;
                let gain = gains[state].saturating_add(step);
                let gain = if gain > LONGEST_LEAD { i64::MAX } else { gain };
                if gain > gains[from] {
                    gains[from] = gain;
                    if !std::mem::replace(&mut queued[from], true) {
                        pending.push_back(from);
                    }
                }
            }
        }
        Ok(gains)
    }
}

impl Progress {
    /// Whether the tracks agree if the run ends here.
    fn agreement(&self) -> Agreement {
        match self {
            Self::Open(delay) if delay.ahead.iter().any(|ahead| !ahead.is_empty()) => Agreement::Different,
            Self::Open(delay) if !delay.doubtful => Agreement::Same,
            Self::Open(_) | Self::Undecided => Agreement::Undecided,
            Self::Different => Agreement::Different,
        }
    }
}

impl Delay {
    /// Splits the characters of `edge` into those that may keep the tracks in agreement and the rest.
    fn advance(&self, edge: &Edge<Tracks>, tracks: [usize; 2]) -> [(CharSet, Progress); 2] {
        let letters = [0, 1].map(|side| {
            let now = edge.output[tracks[side]].iter().map(|&out| Letter::Now(out));
            self.ahead[side].iter().map(Letter::Past).chain(now).collect::<Vec<_>>()
        });
        let (mut on, mut doubtful) = (edge.on.clone(), self.doubtful);
        for pair in letters[0].iter().zip(&letters[1]) {
            on = match pair {
                (Letter::Now(Out::Copy(a)), Letter::Now(Out::Copy(b))) if a == b => on,
                (Letter::Now(out), Letter::Now(Out::Char(c)))
                | (Letter::Now(Out::Char(c)), Letter::Now(out)) => out.restrict(&on, &CharSet::single(*c)),
                (Letter::Now(out), Letter::Past(set)) | (Letter::Past(set), Letter::Now(out)) => {
                    doubtful |= set.as_single().is_none();
                    out.restrict(&on, set)
                }
                // Copies with different offsets; two past letters never meet.
                _ => CharSet::empty(),
            };
        }
        let paired = letters[0].len().min(letters[1].len());
        let ahead = letters.map(|letters| {
            let known = letters[paired..].iter().map(|letter| match letter {
                Letter::Past(set) => (*set).clone(),
                Letter::Now(out) => out.range(&on),
            });
            known.collect()
        });
        let rest = edge.on.minus(&on);
        [(on, Progress::Open(Self { ahead, doubtful })), (rest, Progress::Different)]
    }
}
