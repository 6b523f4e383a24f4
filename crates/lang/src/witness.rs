//! Emptiness, with a short word as the proof of the opposite.
//!
//! Concatenations, unions and loops take their word from their operands. Everything else is searched,
//! best first. A state is skipped when one that was already met is seen to hold all of its words.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::{Budget, Int, Map, Rope, Set, Stop};

use crate::boolean::Members;
use crate::derivative::NODE_TICKS;
use crate::regex::{BIG_LOOP, Node};
use crate::spell::RopeBuilder;
use crate::structure::defer;
use crate::turns::take_turns;
use crate::{Languages, Regex};

/// How much more the characters still needed weigh than those read. Above 1, the search dives.
const GREED: i64 = 2;
/// How many earlier states with the same requirements a new one is compared with.
const MOST_RIVALS: usize = 64;
/// The ticks that a leap may cost before the search goes on without it.
const LEAP_TICKS: u64 = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    Forwards,
    Backwards,
    /// Forwards, where progress in any member of an intersection counts, not only in the longest.
    Diving,
    /// The least length, and then a word of it.
    Lengths,
    /// A superset without counters, which may be empty or have a lucky word.
    Loosened,
}

/// A state that the search reached, from the visit at `parent` by reading `read`.
struct Visit {
    state: Regex,
    parent: usize,
    read: Read,
    depth: i64,
}

enum Read {
    Nothing,
    Char(u32),
    Leap(Rope),
}

impl Languages {
    /// A short and readable word of `r`, or `None` if it is empty.
    pub fn witness(&mut self, r: Regex, budget: &Budget) -> Result<Option<Rope>, Stop> {
        let mut stack = vec![r];
        while let Some(top) = stack.pop() {
            budget.charge(NODE_TICKS)?;
            if !self.witnesses.contains_key(&top)
                && let Some(answer) = self.compose(top, &mut stack, budget)?
            {
                self.witnesses.insert(top, answer);
            }
        }
        Ok(self.witnesses[&r].clone())
    }

    pub fn equivalent(&mut self, a: Regex, b: Regex, budget: &Budget) -> Result<bool, Stop> {
        if a == b || self.nullable(a) != self.nullable(b) {
            return Ok(a == b);
        }
        if self.facts(a).marked || self.facts(b).marked {
            return self.bisimilar(a, b, budget);
        }
        let (not_a, not_b) = (self.complement(a), self.complement(b));
        let (only_a, only_b) = (self.inter(&[a, not_b]), self.inter(&[b, not_a]));
        Ok(self.witness(only_a, budget)?.is_none() && self.witness(only_b, budget)?.is_none())
    }

    /// Equivalence without complements, which are blind to markers.
    fn bisimilar(&mut self, a: Regex, b: Regex, budget: &Budget) -> Result<bool, Stop> {
        let mut seen = Set::default();
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            budget.charge(NODE_TICKS)?;
            if self.nullable(a) != self.nullable(b) {
                return Ok(false);
            }
            if a != b && seen.insert((a, b)) {
                let edges = [self.transitions(a, budget)?, self.transitions(b, budget)?];
                for &(lo, hi) in edges.iter().flat_map(|edges| edges.iter()).flat_map(|edge| edge.0.ranges())
                {
                    for c in [lo, hi.saturating_add(1)] {
                        pending.push((self.step(a, c, budget)?, self.step(b, c, budget)?));
                    }
                }
            }
        }
        Ok(true)
    }

    /// The answer for `r`, or `None` after deferring it to its operands.
    fn compose(
        &mut self,
        r: Regex,
        stack: &mut Vec<Regex>,
        budget: &Budget,
    ) -> Result<Option<Option<Rope>>, Stop> {
        let (known, facts) = (&self.witnesses, self.facts(r));
        let unknown = |r: &Regex| !known.contains_key(r);
        Ok(match self.node(r) {
            _ if self.nullable(r) => Some(Some(Rope::EMPTY)),
            Node::Chars(set) => Some(set.pick().map(|c| vec![c].into())),
            Node::Concat(..) => {
                let factors = self.spine(r);
                budget.charge(factors.len())?;
                (!defer(stack, r, factors.iter().copied().filter(unknown))).then(|| {
                    let mut word = RopeBuilder::default();
                    factors
                        .iter()
                        .try_for_each(|factor| known[factor].clone().map(|part| word.push(part)))?;
                    Some(word.finish())
                })
            }
            Node::Loop(body, lo, _) => (!defer(stack, r, Some(*body).filter(unknown)))
                .then(|| known[body].as_ref().map(|word| word.repeat(lo))),
            Node::Union(members) if facts.plain || facts.counted => {
                budget.charge(members.len())?;
                let open = members.iter().filter(|member| !matches!(known.get(member), Some(None)));
                match open.min_by_key(|&&member| (&self.facts(member).min, !self.facts(member).plain)) {
                    Some(best) => {
                        (!defer(stack, r, Some(*best).filter(unknown))).then(|| known[best].clone())
                    }
                    None => Some(None),
                }
            }
            _ => Some(self.decide(r, budget)?),
        })
    }

    fn decide(&mut self, r: Regex, budget: &Budget) -> Result<Option<Rope>, Stop> {
        let is_wide = matches!(self.node(r), Node::Inter(members) if members.iter().filter(|&&member| self.facts(member).min > 2).count() > 1);
        let is_apt = |method: &Method| match method {
            Method::Diving => is_wide,
            Method::Loosened | Method::Lengths => self.facts(r).counted,
            _ => true,
        };
        let methods =
            [Method::Forwards, Method::Diving, Method::Backwards, Method::Loosened, Method::Lengths];
        take_turns(&Vec::from_iter(methods.into_iter().filter(is_apt)), budget, |method| match method {
            Method::Forwards | Method::Diving => self.search(r, method, budget),
            Method::Backwards => {
                let reversed = self.reverse_within(r, budget)?;
                self.search(reversed, method, budget)
            }
            Method::Loosened => {
                let superset = self.loosened(r, budget)?;
                match self.search(superset, method, budget)? {
                    Some(word) if !self.matches(r, &word, budget)? => Err(Stop::Effort),
                    answer => Ok(answer),
                }
            }
            Method::Lengths => match self.lengths(r, budget)?.least() {
                Some(length) => self.witness_of_length(r, length, budget),
                None => Ok(None),
            },
        })
    }

    /// A word of `start`, which is turned around if the search goes backwards.
    pub(crate) fn search(
        &mut self,
        start: Regex,
        method: Method,
        budget: &Budget,
    ) -> Result<Option<Rope>, Stop> {
        let mirrored = method == Method::Backwards;
        let mut visits = vec![Visit { state: start, parent: 0, read: Read::Nothing, depth: 0 }];
        let mut queue = BinaryHeap::from([Reverse((Int::ZERO, 0, 0))]);
        let mut met = Met::default();
        met.admit(self, start, budget)?;
        while let Some(Reverse((_, _, index))) = queue.pop() {
            let Visit { state, depth, .. } = visits[index];
            if state != Regex::NONE && (self.nullable(state) || self.facts(state).plain) {
                return self.trace(&visits, index, mirrored, budget).map(Some);
            }
            let edges = self.transitions(state, budget)?;
            let mut moves: Vec<_> =
                edges.iter().map(|(set, target)| (Read::Char(set.best().1), *target)).collect();
            if self.facts(state).counted && !mirrored {
                moves.extend(self.leap(state, budget)?.map(|(word, target)| (Read::Leap(word), target)));
            }
            for (read, target) in moves {
                if met.admit(self, target, budget)? {
                    let estimate = match self.node(target) {
                        Node::Inter(members) if method == Method::Diving => {
                            members.iter().map(|&member| self.facts(member).min.clone()).sum::<Int>() * GREED
                                + depth
                        }
                        _ => &self.facts(target).min * GREED + depth,
                    };
                    queue.push(Reverse((estimate, -depth, visits.len())));
                    visits.push(Visit { state: target, parent: index, read, depth: depth + 1 });
                }
            }
        }
        self.witnesses.extend(visits.iter().map(|visit| (visit.state, None)));
        Ok(None)
    }

    /// A word that runs down most of the smallest big counter that `state` must exhaust, and where it leads.
    /// It is a guess at a shortcut, and the search does not rely on it.
    fn leap(&mut self, state: Regex, budget: &Budget) -> Result<Option<(Rope, Regex)>, Stop> {
        let members =
            if let Node::Inter(_) = self.node(state) { self.operands(state) } else { return Ok(None) };
        let counter = |&member: &Regex| match self.node(self.split_head(member).0) {
            Node::Loop(body, lo, _) if *lo > BIG_LOOP * BIG_LOOP && self.facts(*body).plain => {
                Some((lo.clone(), *body))
            }
            _ => None,
        };
        let Some((lo, body)) = members.iter().filter_map(counter).min() else { return Ok(None) };
        let leap = budget.turn(LEAP_TICKS, || {
            let mut words: Vec<Rope> = Vec::new();
            if let Node::Chars(_) = self.node(body) {
                words
                    .extend(self.transitions(state, budget)?.iter().map(|edge| vec![edge.0.best().1].into()));
            } else {
                words.extend(self.witness(body, budget)?);
            }
            for word in words.iter().map(|word| word.repeat(&(&lo - BIG_LOOP / 2))) {
                let target = self.after(state, &word, budget)?;
                if target != Regex::NONE {
                    return Ok(Some((word, target)));
                }
            }
            Ok(None)
        });
        Ok(leap?.flatten())
    }

    /// The word that leads to the visit at `index`, and on through its state, which is nullable or plain.
    fn trace(
        &mut self,
        visits: &[Visit],
        index: usize,
        mirrored: bool,
        budget: &Budget,
    ) -> Result<Rope, Stop> {
        let state = if self.nullable(visits[index].state) { Regex::EMPTY_WORD } else { visits[index].state };
        let state = if mirrored { self.reverse_within(state, budget)? } else { state };
        let mut parts = Vec::from_iter(self.witness(state, budget)?);
        let mut visit = &visits[index];
        loop {
            parts.push(match &visit.read {
                Read::Nothing => break,
                Read::Char(c) => vec![*c].into(),
                Read::Leap(word) => word.clone(),
            });
            visit = &visits[visit.parent];
        }
        if !mirrored {
            parts.reverse();
        }
        let mut word = RopeBuilder::default();
        parts.into_iter().for_each(|part| word.push(part));
        Ok(word.finish())
    }
}

/// The states that a search has met.
#[derive(Default)]
struct Met {
    states: Set<Regex>,
    /// For what some states require, what each of them excludes.
    exclusions: Map<Members, Vec<Regex>>,
}

impl Met {
    /// Whether `state` may have a word that no earlier state has.
    fn admit(&mut self, store: &Languages, state: Regex, budget: &Budget) -> Result<bool, Stop> {
        budget.charge(NODE_TICKS)?;
        if !self.states.insert(state) || matches!(store.witnesses.get(&state), Some(None)) {
            return Ok(false);
        }
        let mut required =
            if let Node::Inter(_) = store.node(state) { store.operands(state) } else { [state][..].into() };
        let complement = |(at, &r): (usize, &Regex)| match *store.node(r) {
            Node::Complement(inner) => Some((at, inner)),
            _ => None,
        };
        let Some((at, excluded)) = required.iter().enumerate().find_map(complement) else { return Ok(true) };
        required.remove(at);
        let rivals = self.exclusions.entry(required).or_default();
        budget.charge(rivals.len())?;
        let among = |some: &Regex, all: &Regex| {
            let (some, all) = (store.alternatives(some), store.alternatives(all));
            some.len() <= all.len() && some.iter().all(|r| all.binary_search(r).is_ok())
        };
        if rivals.iter().any(|rival| among(rival, &excluded)) {
            return Ok(false);
        }
        rivals.retain(|rival| !among(&excluded, rival));
        if rivals.len() < MOST_RIVALS {
            rivals.push(excluded);
        }
        Ok(true)
    }
}
