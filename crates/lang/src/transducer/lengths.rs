//! The tuples of lengths of a relation, exactly, and a tuple of strings for each.
//!
//! The lengths are a finite union of linear sets. Each is an accepting run, its base, with the cycles
//! through the states of that run as its periods. Runs are explored until each new one is covered by a
//! known one that ends in the same state. A run that comes back to a state without being covered shows a
//! new cycle, and the exploration starts again with it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use base::{Budget, Int, Map, Rope, Stop};

use super::Relation;
use super::graph::Edge;
use super::periods::{Monoids, Vector, difference};
use super::relation::Tracks;

/// The vectors `base + Σ kᵢ·periods[i]` for all natural `kᵢ`.
#[derive(Clone, Debug)]
pub struct LinearSet {
    pub base: Vec<u32>,
    pub periods: Vec<Vec<u32>>,
    run: Vec<Step>,
    /// For each period, how many steps of the run precede its cycle, and the cycle.
    cycles: Vec<(usize, Vec<Step>)>,
}

/// The lengths of the tuples of a relation.
pub struct LengthTuples {
    relation: Relation,
    pub sets: Vec<LinearSet>,
}

/// A state, and the index of one of its edges.
type Step = (usize, usize);

/// A run from the start. It stands for its lengths plus any member of its monoid.
#[derive(Clone)]
struct Run {
    state: usize,
    lengths: Vector,
    monoid: usize,
    /// The run that this one extends, and the index of the edge.
    previous: Option<(usize, usize)>,
}

struct Exploration<'a> {
    relation: &'a Relation,
    monoids: Monoids,
    /// For each state, the monoid of its known cycles, and those cycles by their lengths.
    pumps: Vec<usize>,
    cycles: Vec<Map<Vector, Vec<Step>>>,
    runs: Vec<Run>,
}

fn after(lengths: &[u32], edge: &Edge<Tracks>) -> Vector {
    lengths.iter().zip(&edge.output).map(|(length, track)| length + track.len() as u32).collect()
}

impl Relation {
    pub fn lengths(&self, budget: &Budget) -> Result<LengthTuples, Stop> {
        let mut exploration = Exploration {
            relation: self,
            monoids: Monoids::new(),
            pumps: vec![Monoids::TRIVIAL; self.states.len()],
            cycles: vec![Map::default(); self.states.len()],
            runs: Vec::new(),
        };
        for (index, state) in self.states.iter().enumerate() {
            for (step, edge) in state.edges.iter().enumerate().filter(|(_, edge)| edge.to == index) {
                exploration.learn(&[(index, step)], after(&vec![0; self.arity], edge), budget)?;
            }
        }
        while !exploration.round(budget)? {}
        Ok(LengthTuples { sets: exploration.linear_sets(budget)?, relation: self.clone() })
    }

    /// A tuple from a run with the fewest edges among those whose lengths `accept` takes. Tracks without a
    /// limit are not counted, and the others stay within theirs.
    pub fn search(
        &self,
        limits: &[Option<u32>],
        mut accept: impl FnMut(&[u32]) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Rope>>, Stop> {
        let start = (0, Vector::from_elem(0, self.arity));
        let mut came_from: Map<(usize, Vector), Option<(Step, Vector)>> = Map::default();
        came_from.insert(start.clone(), None);
        let mut pending = VecDeque::from([start]);
        while let Some(mut at) = pending.pop_front() {
            let state = &self.states[at.0];
            if state.finish.is_some() && accept(&at.1) {
                let mut run = Vec::new();
                while let Some((step, lengths)) = came_from[&at].clone() {
                    run.push(step);
                    at = (step.0, lengths);
                }
                run.reverse();
                return Ok(Some((0..self.arity).map(|track| self.spell(&run, track)).collect()));
            }
            budget.charge(1 + 3 * state.edges.len())?;
            for (index, edge) in state.edges.iter().enumerate() {
                let counted = after(&at.1, edge).into_iter().zip(limits);
                let within = |(length, limit): (u32, &Option<u32>)| {
                    limit.map_or(Some(0), |limit| (length <= limit).then_some(length))
                };
                let Some(lengths) = counted.map(within).collect::<Option<Vector>>() else { continue };
                came_from.entry((edge.to, lengths)).or_insert_with_key(|next| {
                    pending.push_back(next.clone());
                    Some(((at.0, index), at.1.clone()))
                });
            }
        }
        Ok(None)
    }

    /// What `steps` write on `track`.
    fn spell(&self, steps: &[Step], track: usize) -> Rope {
        let written = steps.iter().flat_map(|&(state, index)| {
            let edge = &self.states[state].edges[index];
            let read = edge.on.pick().unwrap_or_default();
            edge.output[track].iter().map(move |out| out.value(read))
        });
        written.collect::<Vec<u32>>().into()
    }
}

impl LengthTuples {
    /// The first set that holds `lengths`, and how often it takes each of its periods for them.
    pub fn decompose(
        &self,
        lengths: &[u32],
        budget: &Budget,
    ) -> Result<Option<(&LinearSet, Vec<u32>)>, Stop> {
        let mut monoids = Monoids::new();
        for set in &self.sets {
            let Some(mut rest) = difference(lengths, &set.base) else { continue };
            let monoid =
                monoids.generate(set.periods.iter().map(|period| period[..].into()).collect(), budget)?;
            if !monoids.contains(monoid, rest.clone(), budget)? {
                continue;
            }
            let mut counts = vec![0; set.periods.len()];
            for (period, count) in set.periods.iter().zip(&mut counts) {
                while let Some(less) = difference(&rest, period)
                    && monoids.contains(monoid, less.clone(), budget)?
                {
                    (rest, *count) = (less, *count + 1);
                }
            }
            return Ok(Some((set, counts)));
        }
        Ok(None)
    }

    /// A tuple whose lengths are the base of `set` plus `counts[i]` times each of its periods.
    pub fn witness(&self, set: &LinearSet, counts: &[Int]) -> Vec<Rope> {
        let mut pumped: Vec<_> = set.cycles.iter().zip(counts).collect();
        pumped.sort_by_key(|((position, _), _)| *position);
        let track = |track| {
            let (mut parts, mut done) = (Vec::new(), 0);
            for &((position, cycle), count) in &pumped {
                parts.push(self.relation.spell(&set.run[done..*position], track));
                parts.push(self.relation.spell(cycle, track).repeat(count));
                done = *position;
            }
            parts.push(self.relation.spell(&set.run[done..], track));
            Rope::concat(parts)
        };
        (0..self.relation.arity).map(track).collect()
    }
}

impl Exploration<'_> {
    /// Records `cycle` at each of its states.
    fn learn(&mut self, cycle: &[Step], lengths: Vector, budget: &Budget) -> Result<(), Stop> {
        let monoid = self.monoids.generate(vec![lengths.clone()], budget)?;
        for (position, &(state, _)) in cycle.iter().enumerate() {
            let grown = self.monoids.sum(self.pumps[state], monoid, budget)?;
            if std::mem::replace(&mut self.pumps[state], grown) != grown {
                budget.charge(cycle.len())?;
                self.cycles[state].insert(lengths.clone(), [&cycle[position..], &cycle[..position]].concat());
            }
        }
        Ok(())
    }

    /// Explores runs from the shortest on. Returns whether they cover all runs.
    fn round(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let lengths = Vector::from_elem(0, self.relation.arity);
        let mut candidates = vec![Run { state: 0, lengths, monoid: self.pumps[0], previous: None }];
        let mut order = BinaryHeap::from([Reverse((0, 0))]);
        let mut ending_at = vec![Vec::new(); self.relation.states.len()];
        // A round that has to be repeated goes on as long again, to learn several cycles at once.
        let mut last_candidate = None;
        self.runs.clear();
        while let Some(Reverse((_, index))) = order.pop() {
            let run = candidates[index].clone();
            if last_candidate.is_some_and(|last| candidates.len() > last) {
                break;
            }
            if self.is_covered(&run, &ending_at[run.state], budget)? {
                continue;
            }
            if let Some((cycle, lengths)) = self.new_cycle(&run, budget)? {
                self.learn(&cycle, lengths, budget)?;
                last_candidate.get_or_insert(2 * candidates.len());
                continue;
            }
            for (step, edge) in self.relation.states[run.state].edges.iter().enumerate() {
                budget.charge(4)?;
                let lengths = after(&run.lengths, edge);
                let monoid = self.monoids.sum(run.monoid, self.pumps[edge.to], budget)?;
                order.push(Reverse((lengths.iter().sum::<u32>(), candidates.len())));
                candidates.push(Run {
                    state: edge.to,
                    lengths,
                    monoid,
                    previous: Some((self.runs.len(), step)),
                });
            }
            ending_at[run.state].push(self.runs.len());
            self.runs.push(run);
        }
        Ok(last_candidate.is_none())
    }

    /// Whether one of `others` stands for all the lengths that `run` stands for.
    fn is_covered(&mut self, run: &Run, others: &[usize], budget: &Budget) -> Result<bool, Stop> {
        for &other in others {
            budget.charge(1)?;
            let other = &self.runs[other];
            if let Some(rest) = difference(&run.lengths, &other.lengths)
                && self.monoids.sum(other.monoid, run.monoid, budget)? == other.monoid
                && self.monoids.contains(other.monoid, rest, budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The cycle that `run` has just closed, if the run could not pump it where it began.
    fn new_cycle(&mut self, run: &Run, budget: &Budget) -> Result<Option<(Vec<Step>, Vector)>, Stop> {
        let mut cycle = Vec::new();
        let mut link = run.previous;
        while let Some((earlier, step)) = link {
            let earlier = &self.runs[earlier];
            cycle.push((earlier.state, step));
            link = earlier.previous;
            if earlier.state == run.state {
                let lengths = difference(&run.lengths, &earlier.lengths).unwrap_or_default();
                cycle.reverse();
                let known = self.monoids.contains(earlier.monoid, lengths.clone(), budget)?;
                return Ok((!known).then_some((cycle, lengths)));
            }
        }
        budget.charge(cycle.len() / 4)?;
        Ok(None)
    }

    fn linear_sets(&mut self, budget: &Budget) -> Result<Vec<LinearSet>, Stop> {
        let mut kept: Vec<usize> = Vec::new();
        for index in 0..self.runs.len() {
            let run = self.runs[index].clone();
            if self.relation.states[run.state].finish.is_none() || self.is_covered(&run, &kept, budget)? {
                continue;
            }
            for other in std::mem::take(&mut kept) {
                if !self.is_covered(&self.runs[other].clone(), &[index], budget)? {
                    kept.push(other);
                }
            }
            kept.push(index);
        }
        Ok(kept.into_iter().map(|index| self.linear_set(&self.runs[index])).collect())
    }

    fn linear_set(&self, last: &Run) -> LinearSet {
        let links = std::iter::successors(last.previous, |&(earlier, _)| self.runs[earlier].previous);
        let mut run: Vec<Step> = links.map(|(earlier, step)| (self.runs[earlier].state, step)).collect();
        run.reverse();
        let periods = self.monoids.periods(last.monoid);
        let anchor = |period: &Vector| {
            let mut states = run.iter().map(|&(state, _)| state).chain([last.state]).enumerate();
            let found = states
                .find_map(|(position, state)| Some((position, self.cycles[state].get(period)?.clone())));
            found.expect("a minimal generator of a sum of monoids generates one of them")
        };
        LinearSet {
            base: last.lengths.to_vec(),
            periods: periods.iter().map(|period| period.to_vec()).collect(),
            cycles: periods.iter().map(anchor).collect(),
            run,
        }
    }
}
