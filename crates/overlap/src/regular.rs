//! Memberships carried through the graph, as "this word leads from these states to those".
//!
//! A membership of a concatenation is split by the state in between before any equation is split. Each
//! variable then has a set of state pairs, of which there are finitely many, so a finite graph stays finite.

use std::sync::Arc;

use base::{Budget, Int, MAX_CHAR, Map, Set, Stop};

use crate::branch::Cases;
use crate::system::{Step, System, Tables};
use crate::word::{Token, Word};
use crate::{Constraint, Sum, Unknown};

/// A set of lengths that has not repeated by this length is not worth listing.
const LONGEST_LASSO: usize = 256;

/// Reads one character of `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: u8,
    pub first: u32,
    pub last: u32,
    pub to: u8,
}

/// A nondeterministic automaton, whose sets of states are bit masks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub initial: u64,
    pub accepting: u64,
    pub edges: Vec<Edge>,
}

impl Automaton {
    pub const MOST_STATES: usize = 64;
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Membership {
    pub(crate) word: Word,
    passage: Passage,
}

/// The words that lead from one of the states `from` to one of the states `to`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Passage {
    /// Flipping the lowest bit gives the reversed automaton.
    automaton: usize,
    from: u64,
    to: u64,
}

impl Membership {
    /// Adapts the states to a word that has been reversed.
    pub(crate) fn turn_round(&mut self) {
        let Passage { automaton, from, to } = self.passage;
        self.passage = Passage { automaton: automaton ^ 1, from: to, to: from };
    }

    fn variable(&self) -> Option<Unknown> {
        if let [Token::Var(variable)] = self.word[..] { Some(variable) } else { None }
    }
}

/// An ultimately periodic set of numbers: `members` repeats from index `stem` on.
struct Lasso {
    members: Vec<bool>,
    stem: usize,
}

impl Lasso {
    /// Follows `next` until a value repeats.
    fn trace<T: PartialEq>(
        start: T,
        mut next: impl FnMut(&T) -> Result<T, Stop>,
        accepts: impl Fn(&T) -> bool,
    ) -> Result<Option<Self>, Stop> {
        let mut seen = vec![start];
        while seen.len() < LONGEST_LASSO {
            let value = next(&seen[seen.len() - 1])?;
            if let Some(stem) = seen.iter().position(|earlier| *earlier == value) {
                return Ok(Some(Self { members: seen.iter().map(accepts).collect(), stem }));
            }
            seen.push(value);
        }
        Ok(None)
    }

    fn least(&self) -> Option<usize> {
        self.members.iter().position(|&member| member)
    }

    /// The ways for `unknown` to be a member, one constraint each.
    fn alternatives(&self, unknown: Unknown, turns: Unknown) -> Vec<Constraint> {
        let period = Int::from(self.members.len() - self.stem);
        let members = (0..self.members.len()).filter(|&number| self.members[number]);
        let constraint = |number: usize| {
            let mut sum = Sum::unknown(unknown) - Sum::constant(number);
            if number >= self.stem {
                sum.add_term(turns, -&period);
            }
            Constraint::zero(sum)
        };
        members.map(constraint).collect()
    }
}

#[derive(Default)]
pub(crate) struct Automata {
    given: Vec<Arc<Automaton>>,
    edges: Vec<Vec<Edge>>,
    lengths: Map<Vec<Passage>, Option<Lasso>>,
}

impl Automata {
    pub(crate) fn membership(&mut self, word: Word, automaton: &Arc<Automaton>) -> Membership {
        let known = self.given.iter().position(|other| other == automaton);
        let index = known.unwrap_or_else(|| {
            self.given.push(automaton.clone());
            self.edges.push(automaton.edges.clone());
            self.edges.push(
                automaton.edges.iter().map(|&edge| Edge { from: edge.to, to: edge.from, ..edge }).collect(),
            );
            self.given.len() - 1
        });
        Membership {
            word,
            passage: Passage { automaton: 2 * index, from: automaton.initial, to: automaton.accepting },
        }
    }

    fn step(&self, automaton: usize, states: u64, c: Option<u32>, budget: &Budget) -> Result<u64, Stop> {
        let edges = &self.edges[automaton];
        budget.charge(1 + edges.len() / 8)?;
        let reads = |edge: &&Edge| {
            states >> edge.from & 1 == 1 && c.is_none_or(|c| (edge.first..=edge.last).contains(&c))
        };
        Ok(edges.iter().filter(reads).fold(0, |next, edge| next | 1 << edge.to))
    }

    fn reachable(&self, automaton: usize, mut states: u64, budget: &Budget) -> Result<u64, Stop> {
        loop {
            let more = states | self.step(automaton, states, None, budget)?;
            if more == states {
                return Ok(states);
            }
            states = more;
        }
    }

    /// Reads the characters at both ends of each membership. Returns `false` if one fails.
    pub(crate) fn simplify(&mut self, system: &mut System, budget: &Budget) -> Result<bool, Stop> {
        for Membership { word, passage } in &mut system.memberships {
            while let Some(Token::Char(c)) = word.last() {
                passage.to = self.step(passage.automaton ^ 1, passage.to, Some(*c), budget)?;
                word.pop();
            }
            let leading = word.iter().take_while(|token| token.char().is_some()).count();
            for token in word.drain(..leading) {
                passage.from = self.step(passage.automaton, passage.from, token.char(), budget)?;
            }
            if passage.from == 0 || passage.to == 0 || word.is_empty() && passage.from & passage.to == 0 {
                return Ok(false);
            }
        }
        system.memberships.retain(|membership| !membership.word.is_empty());
        system.memberships.sort_unstable();
        system.memberships.dedup();
        Ok(true)
    }

    /// Adds to `rows` how long each variable has to be, which is infeasible if its language is empty.
    pub(crate) fn add_least_lengths(
        &mut self,
        system: &System,
        rows: &mut Vec<Constraint>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        for group in system.memberships.chunk_by(|a, b| a.word == b.word) {
            let Some(variable) = group[0].variable() else { continue };
            let spare = match self.lengths(group, budget)?.map(Lasso::least) {
                None | Some(Some(0)) => continue,
                Some(Some(least)) => Sum::unknown(variable) - Sum::constant(least),
                Some(None) => Sum::constant(-1),
            };
            rows.push(Constraint::at_least_zero(spare));
        }
        Ok(())
    }

    /// The lengths of the words that pass all of `group`.
    fn lengths(&mut self, group: &[Membership], budget: &Budget) -> Result<Option<&Lasso>, Stop> {
        let passages: Vec<_> = group.iter().map(|membership| membership.passage).collect();
        budget.charge(2 + passages.len())?;
        if !self.lengths.contains_key(&passages) {
            let start = vec![passages.iter().map(|passage| passage.from).collect::<Vec<_>>()];
            let accepts = |tuples: &Vec<Vec<u64>>| {
                tuples.iter().any(|tuple| {
                    tuple.iter().zip(&passages).all(|(states, passage)| states & passage.to != 0)
                })
            };
            let lasso = Lasso::trace(start, |tuples| self.successors(&passages, tuples, budget), accepts)?;
            self.lengths.insert(passages.clone(), lasso);
        }
        Ok(self.lengths[&passages].as_ref())
    }

    /// Where one more character takes each tuple of the product automaton.
    fn successors(
        &self,
        passages: &[Passage],
        tuples: &[Vec<u64>],
        budget: &Budget,
    ) -> Result<Vec<Vec<u64>>, Stop> {
        let mut next = Vec::new();
        for tuple in tuples {
            let mut partial = vec![(0, MAX_CHAR, Vec::new())];
            for (passage, states) in passages.iter().zip(tuple) {
                let mut longer = Vec::new();
                for edge in self.edges[passage.automaton].iter().filter(|edge| states >> edge.from & 1 == 1) {
                    budget.charge(1 + 2 * partial.len())?;
                    for (first, last, targets) in &partial {
                        let (first, last) = (edge.first.max(*first), edge.last.min(*last));
                        if first <= last {
                            longer.push((first, last, [&targets[..], &[1 << edge.to]].concat()));
                        }
                    }
                }
                partial = longer;
            }
            next.extend(partial.into_iter().map(|(_, _, targets)| targets));
        }
        next.sort_unstable();
        next.dedup();
        Ok(next)
    }
}

/// The split that the memberships call for, unless each is of one variable that an equation mentions.
pub(crate) fn split(system: &System, tables: &mut Tables, budget: &Budget) -> Result<Option<Cases>, Stop> {
    if system.memberships.is_empty() {
        return Ok(None);
    }
    if let Some(at) = system.memberships.iter().position(|membership| membership.word.len() > 1) {
        return split_by_state(at, &system.memberships[at], &tables.automata, budget).map(Some);
    }
    let in_equations: Set<Token> = system.equations.iter().flatten().flatten().copied().collect();
    let mut at = 0;
    for group in system.memberships.chunk_by(|a, b| a.word == b.word) {
        let turns = tables.fresh();
        let (alternatives, settled) = match group[0].word[0] {
            Token::Power(root, exponent) => {
                let Passage { automaton, from, to } = group[0].passage;
                let read = |states, &c| tables.automata.step(automaton, states, Some(c), budget);
                let next = |states: &u64| tables.roots.chars(root).iter().try_fold(*states, read);
                let lasso = Lasso::trace(from, next, |states| states & to != 0)?;
                (lasso.map(|lasso| lasso.alternatives(exponent, turns)), 1)
            }
            token @ Token::Var(length) if !in_equations.contains(&token) => (
                tables.automata.lengths(group, budget)?.map(|lasso| lasso.alternatives(length, turns)),
                group.len(),
            ),
            _ => {
                at += group.len();
                continue;
            }
        };
        let forget = || (0..settled).map(|_| Step::Refine(at, Vec::new()));
        return Ok(Some(match alternatives {
            Some(rows) => {
                rows.into_iter().map(|row| forget().chain([Step::Require(row)]).collect()).collect()
            }
            None => vec![forget().collect()],
        }));
    }
    Ok(None)
}

fn split_by_state(
    at: usize,
    membership: &Membership,
    automata: &Automata,
    budget: &Budget,
) -> Result<Cases, Stop> {
    let Membership { word, passage } = membership;
    let between = automata.reachable(passage.automaton, passage.from, budget)?
        & automata.reachable(passage.automaton ^ 1, passage.to, budget)?;
    budget.charge(between.count_ones() as usize * (4 + word.len()))?;
    let case = |state: u64| {
        let head = Membership { word: word[..1].to_vec(), passage: Passage { to: state, ..*passage } };
        let rest = Membership { word: word[1..].to_vec(), passage: Passage { from: state, ..*passage } };
        vec![Step::Refine(at, vec![head, rest])]
    };
    Ok((0..Automaton::MOST_STATES)
        .map(|state| 1 << state)
        .filter(|state| between & state != 0)
        .map(case)
        .collect())
}
