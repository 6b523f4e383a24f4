//! Follows a stretch of one string through the links, and says symbolically why it arrives where it does.
//!
//! A path of links is an *arrangement*: it holds under the equations on it and under linear conditions on
//! lengths, all of which the candidate meets. Every string lemma is built from such paths.

use std::ops::{Add, Sub};

use base::{Budget, Int, Map, Stop};
use normal::{Builder, Lemma, Linear, Rule};
use smallvec::SmallVec;
use term::TermId;

use super::graph::{Graph, LinkId, NodeId, Via};

/// An offset or a length: a form, and its value in the candidate.
#[derive(Clone, Debug, Default)]
pub struct Position {
    pub form: Linear,
    pub value: Int,
}

impl Position {
    pub fn fixed(value: impl Into<Int>) -> Self {
        let value = value.into();
        Self { form: Linear::constant(value.clone()), value }
    }
}

impl Add for &Position {
    type Output = Position;
    fn add(self, other: Self) -> Position {
        Position { form: &self.form + &other.form, value: &self.value + &other.value }
    }
}

impl Sub for &Position {
    type Output = Position;
    fn sub(self, other: Self) -> Position {
        Position { form: &self.form - &other.form, value: &self.value - &other.value }
    }
}

/// What an inference rests on.
#[derive(Clone, Default)]
pub struct Explanation {
    /// Literals that the candidate needs, and reads.
    pub facts: Vec<TermId>,
    /// Forms that are not negative.
    pub conditions: Vec<Linear>,
}

impl Explanation {
    pub fn require(&mut self, build: &mut Builder, condition: Linear) {
        if !build.is_plainly_non_negative(&condition) && !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
    }

    pub fn require_zero(&mut self, build: &mut Builder, form: Linear) {
        self.require(build, -&form);
        self.require(build, form);
    }

    pub fn extend(&mut self, build: &mut Builder, other: &Self) {
        self.facts.extend(&other.facts);
        other.conditions.iter().for_each(|condition| self.require(build, condition.clone()));
    }

    pub fn lemma(&self, build: &mut Builder, rule: Rule, conclusion: TermId) -> Lemma {
        // Two conditions may imply each other, so one is only dropped for another that is still kept.
        let mut kept = self.conditions.clone();
        build.owe(2 * kept.len() * kept.len());
        for index in (0..kept.len()).rev() {
            let condition = kept.remove(index);
            if !kept.iter().any(|other| build.is_plainly_non_negative(&(&condition - other))) {
                kept.insert(index, condition);
            }
        }
        let mut cases = vec![conclusion];
        cases.extend(kept.iter().map(|condition| build.non_negative(-condition - 1)));
        let mut premises = self.facts.clone();
        premises.sort_unstable();
        premises.dedup();
        Lemma::new(rule, premises, build.or(cases))
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub link: LinkId,
    /// From the parent to the child.
    pub down: bool,
}

/// The offsets `low..high` of the first node lie in `node`, `shift` further on.
pub struct Visit {
    pub node: NodeId,
    pub low: Int,
    pub high: Int,
    pub shift: Int,
    from: Option<(usize, Step)>,
}

type Stretches = SmallVec<[(Int, Int); 1]>;

/// A breadth-first search, so shorter paths are found first. It does not go on through sources.
pub struct PathSearch<'g> {
    graph: &'g Graph,
    pub visits: Vec<Visit>,
    covered: Map<(NodeId, Int), Stretches>,
    next: usize,
}

impl<'g> PathSearch<'g> {
    pub fn new(graph: &'g Graph, node: NodeId, low: Int, high: Int) -> Self {
        let mut paths = Self { graph, visits: Vec::new(), covered: Map::default(), next: 0 };
        paths.reach(Visit { node, low, high, shift: Int::ZERO, from: None });
        paths
    }

    /// The next visit that is `wanted`. The search does not go on through it. The start is never wanted.
    pub fn find(
        &mut self,
        mut wanted: impl FnMut(&Visit) -> bool,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        while let Some(visit) = self.visits.get(self.next) {
            let index = self.next;
            self.next += 1;
            if index > 0 && wanted(visit) {
                return Ok(Some(index));
            } else if index == 0 || self.graph.node(visit.node).text.is_none() {
                budget.charge(8 + 2 * self.expand(index))?;
            }
        }
        Ok(None)
    }

    /// Returns how many links it looked at.
    fn expand(&mut self, index: usize) -> usize {
        let Visit { node, ref low, ref high, ref shift, .. } = self.visits[index];
        let (low, high, shift) = (low.clone(), high.clone(), shift.clone());
        let mut looked_at = 0;
        for id in self.graph.incident(node, &(&low + &shift), &(&high + &shift)) {
            looked_at += 1;
            let link = &self.graph.links[id.index()];
            let len = &self.graph.node(link.child).len;
            let from = Some((index, Step { link: id, down: link.parent == node }));
            if link.parent != node {
                if low < high || (len.is_zero() && matches!(link.via, Via::Equation(_))) {
                    let shift = &shift + &link.offset;
                    self.reach(Visit {
                        node: link.parent,
                        low: low.clone(),
                        high: high.clone(),
                        shift,
                        from,
                    });
                }
                continue;
            }
            // Empty parts are followed too: a lemma that knows them also holds when they are longer.
            let start = &link.offset - &shift;
            let (low, high) = ((&low).max(&start).clone(), (&start + len).min(high.clone()));
            if low < high || (low == high && len.is_zero()) {
                self.reach(Visit { node: link.child, low, high, shift: -start, from });
            }
        }
        looked_at
    }

    fn reach(&mut self, visit: Visit) {
        let covered = self.covered.entry((visit.node, visit.shift.clone())).or_default();
        if !covered.iter().any(|(low, high)| *low <= visit.low && visit.high <= *high) {
            covered.push((visit.low.clone(), visit.high.clone()));
            self.visits.push(visit);
        }
    }

    pub fn path(&self, mut visit: usize) -> Path<'g> {
        let mut steps = Vec::new();
        while let Some((previous, step)) = self.visits[visit].from {
            steps.push(step);
            visit = previous;
        }
        steps.reverse();
        Path { graph: self.graph, steps }
    }
}

pub struct Path<'g> {
    graph: &'g Graph,
    pub steps: Vec<Step>,
}

/// A node that a path descends into, as a stretch of the first node.
pub struct Interval {
    pub start: Position,
    pub end: Position,
}

/// A path in symbols.
pub struct Route {
    /// Added to an offset in the first node, this gives the offset in the last.
    pub shift: Position,
    /// A stretch arrives if it lies in all of these. The last node has one even if the path ends upwards.
    pub intervals: Vec<Interval>,
    pub why: Explanation,
}

impl Path<'_> {
    pub fn reversed(&self) -> Self {
        Self {
            graph: self.graph,
            steps: self.steps.iter().rev().map(|&s| Step { down: !s.down, ..s }).collect(),
        }
    }

    pub fn route(&self, build: &mut Builder) -> Route {
        let mut route =
            Route { shift: Position::default(), intervals: Vec::new(), why: Explanation::default() };
        for (index, step) in self.steps.iter().enumerate() {
            let link = &self.graph.links[step.link.index()];
            let offset = Position { form: self.graph.offset(build, link), value: link.offset.clone() };
            route.shift = if step.down { &route.shift - &offset } else { &route.shift + &offset };
            match link.via {
                Via::Equation(equation) => route.why.facts.push(equation),
                Via::Read => {
                    route.why.facts.push(self.graph.node(link.child).term);
                    if !step.down {
                        let room = self.graph.length(build, link.parent) - &offset.form - 1;
                        [offset.form, room]
                            .into_iter()
                            .for_each(|condition| route.why.require(build, condition));
                    }
                }
                Via::Part(_) | Via::Window => {}
            }
            let narrows = step.down && !matches!(link.via, Via::Equation(_));
            if narrows || index + 1 == self.steps.len() {
                let node = if step.down { link.child } else { link.parent };
                let len = Position {
                    form: self.graph.length(build, node),
                    value: self.graph.node(node).len.clone(),
                };
                route
                    .intervals
                    .push(Interval { start: &Position::default() - &route.shift, end: &len - &route.shift });
            }
        }
        route
    }
}

impl Interval {
    pub fn admits(&self, low: &Int, high: &Int) -> bool {
        self.start.value <= *low && *high <= self.end.value
    }

    /// Requires that `low..high` lies in the interval.
    pub fn pass(&self, build: &mut Builder, low: &Linear, high: &Linear, why: &mut Explanation) {
        why.require(build, low - &self.start.form);
        why.require(build, &self.end.form - high);
    }
}

impl Route {
    /// Why the offsets `low..high` of the first node arrive.
    pub fn carry(&self, build: &mut Builder, low: &Linear, high: &Linear) -> Explanation {
        let mut why = self.why.clone();
        self.intervals.iter().for_each(|interval| interval.pass(build, low, high, &mut why));
        why
    }

    /// The part of `low..high` that arrives in the candidate.
    pub fn clip(&self, build: &mut Builder, mut low: Position, mut high: Position) -> (Position, Position) {
        for Interval { start, end } in &self.intervals {
            if start.value > low.value
                || (start.value == low.value && !build.is_plainly_non_negative(&(&low.form - &start.form)))
            {
                low = start.clone();
            }
            if end.value < high.value
                || (end.value == high.value && !build.is_plainly_non_negative(&(&end.form - &high.form)))
            {
                high = end.clone();
            }
        }
        (low, high)
    }
}
