//! The words of a language that consist of decimal digits, in the order of their values.
//!
//! Invariant: state 0 is the start, and every edge leads to a state from which a word is accepted.

use std::collections::VecDeque;

use base::{Budget, Int, Map, Stop};

use crate::{CharSet, Languages, Regex};

const ZERO: u32 = '0' as u32;

/// Bit `d` stands for the digit `d`.
type Digits = u16;

/// A nondeterministic automaton over digits.
#[derive(Clone, Debug)]
pub struct Numerals {
    edges: Vec<Vec<(Digits, usize)>>,
    accepting: Vec<bool>,
}

/// Where a number lies in a set of numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Member,
    /// The nearest members on either side.
    Gap {
        below: Option<Int>,
        above: Option<Int>,
    },
}

/// For each number of steps, the states that accept after exactly so many. The sequence ends in a cycle.
struct Countdown {
    sets: Vec<Vec<bool>>,
    cycle_start: usize,
}

impl Countdown {
    fn at(&self, steps: usize) -> &[bool] {
        let (start, known) = (self.cycle_start, self.sets.len());
        &self.sets[if steps < known { steps } else { start + (steps - start) % (known - start) }]
    }
}

impl Numerals {
    pub fn of(store: &mut Languages, r: Regex, budget: &Budget) -> Result<Self, Stop> {
        let (mut states, mut numbers, mut edges) = (vec![r], Map::from_iter([(r, 0)]), Vec::new());
        while let Some(&state) = states.get(edges.len()) {
            let mut out = Vec::new();
            for (set, target) in store.transitions(state, budget)?.iter() {
                budget.charge(8)?;
                let digits: Digits = (0..10).filter(|d| set.contains(ZERO + d)).map(|d| 1 << d).sum();
                if digits != 0 {
                    let number = numbers.entry(*target).or_insert_with(|| {
                        states.push(*target);
                        states.len() - 1
                    });
                    out.push((digits, *number));
                }
            }
            edges.push(out);
        }
        Ok(Self { edges, accepting: states.iter().map(|&state| store.nullable(state)).collect() }.trimmed())
    }

    /// The words of digits whose value is `residue` modulo `modulus`. The empty word counts as 0.
    pub fn residue_class(store: &mut Languages, residue: usize, modulus: usize) -> Regex {
        let edges = |from: usize| {
            (0..10).map(|d| (CharSet::single(ZERO + d as u32), (10 * from + d) % modulus)).collect()
        };
        store.automaton((0..modulus).map(|state| (state == residue, edges(state))).collect(), 0)
    }

    /// The residue and the greatest modulus above 1 that the values of all words share, if there are several values.
    ///
    /// The values of the words that lead to a state lie in `first + step·Z`. Each change of a step is to a divisor.
    pub fn common_residue(&self, budget: &Budget) -> Result<Option<(Int, Int)>, Stop> {
        fn widen(class: &mut Option<(Int, Int)>, value: Int, step: &Int) -> bool {
            let Some((first, known)) = class else { return class.replace((value, step.clone())).is_none() };
            let wider = known.gcd(step).gcd(&(value - &*first));
            std::mem::replace(known, wider) != *known
        }
        let (mut classes, mut pending, mut all) = (vec![None; self.edges.len()], VecDeque::from([0]), None);
        classes[0] = Some((Int::ZERO, Int::ZERO));
        while let Some(state) = pending.pop_front() {
            let Some((first, step)) = classes[state].clone() else { continue };
            if self.accepting[state] {
                widen(&mut all, first.clone(), &step);
            }
            for &(digits, target) in &self.edges[state] {
                for digit in (0..10).filter(|digit| digits >> digit & 1 != 0) {
                    budget.charge(8 + first.bit_len())?;
                    if widen(&mut classes[target], &first * 10 + digit, &(&step * 10)) {
                        pending.push_back(target);
                    }
                }
            }
        }
        Ok(all.filter(|class| class.1 > 1).map(|(first, step)| (first.rem_euclid(&step), step)))
    }

    fn trimmed(mut self) -> Self {
        let mut sources = vec![Vec::new(); self.edges.len()];
        for (source, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|edge| sources[edge.1].push(source));
        }
        let mut live = self.accepting.clone();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&state| live[state]).collect();
        while let Some(state) = pending.pop() {
            pending
                .extend(sources[state].iter().filter(|&&source| !std::mem::replace(&mut live[source], true)));
        }
        self.edges.iter_mut().for_each(|edges| edges.retain(|edge| live[edge.1]));
        self
    }

    /// The place of `value`, which is not negative, among the values of all words.
    pub fn place(&self, value: &Int, budget: &Budget) -> Result<Place, Stop> {
        let (mut after_zeros, mut seen, mut next) = (vec![0], vec![false; self.edges.len()], 0);
        while let Some(&state) = after_zeros.get(next) {
            let targets = self.edges[state].iter().filter(|edge| edge.0 & 1 != 0).map(|edge| edge.1);
            after_zeros.extend(targets.filter(|&target| !std::mem::replace(&mut seen[target], true)));
            next += 1;
        }
        // A new state reads any number of leading zeros, so one width serves for all smaller values.
        let (mut padded, start) = (self.clone(), self.edges.len());
        let first = after_zeros.iter().flat_map(|&state| &self.edges[state]).copied();
        padded.edges.push(first.chain([(1, start)]).collect());
        padded.accepting.push(after_zeros.iter().any(|&state| self.accepting[state]));
        // A word that is longer than this has a cycle to spare, and is still greater without it.
        let width = value.to_radix(10).len() + padded.edges.len();
        padded.locate(&[start], &padded.accepting, value, width, budget)
    }

    /// The place of `value`, which is not negative, among the values of the words of `width` digits.
    pub fn place_at_width(&self, value: &Int, width: usize, budget: &Budget) -> Result<Place, Stop> {
        self.locate(&[0], &self.accepting, value, width, budget)
    }

    /// The same among the values of the first `width` digits of the words that have so many.
    pub fn place_of_prefix(&self, value: &Int, width: usize, budget: &Budget) -> Result<Place, Stop> {
        let live =
            self.edges.iter().zip(&self.accepting).map(|(edges, &accepts)| accepts || !edges.is_empty());
        self.locate(&[0], &live.collect::<Vec<_>>(), value, width, budget)
    }

    /// The same among the values of the last `width` digits of the words that have so many.
    pub fn place_of_suffix(&self, value: &Int, width: usize, budget: &Budget) -> Result<Place, Stop> {
        // Trimming leaves every state that has an edge within reach of the start.
        let all: Vec<usize> = (0..self.edges.len()).collect();
        self.locate(&all, &self.accepting, value, width, budget)
    }

    fn locate(
        &self,
        starts: &[usize],
        ends: &[bool],
        value: &Int,
        width: usize,
        budget: &Budget,
    ) -> Result<Place, Stop> {
        let countdown = self.countdown(ends, width, budget)?;
        let text = if value.is_zero() { String::new() } else { value.to_radix(10) };
        let greatest = |options: Digits| (options != 0).then(|| options.ilog2() as u8);
        let least = |options: Digits| (options != 0).then(|| options.trailing_zeros() as u8);
        // Goes on from `word` to the full width by the digits that `choose` picks.
        let complete = |mut word: Vec<u8>, choose: &dyn Fn(Digits) -> Option<u8>| {
            let mut states = starts.to_vec();
            for at in 0..width {
                let alive = countdown.at(width - at - 1);
                if at == word.len() {
                    word.extend(choose(self.options(&states, alive)));
                }
                states = self.step(&states, word[at], alive, budget)?;
            }
            let text: String = word.iter().map(|&digit| char::from(b'0' + digit)).collect();
            Ok(Int::parse(&text, 10).unwrap_or_default())
        };
        if !starts.iter().any(|&start| countdown.at(width)[start]) {
            return Ok(Place::Gap { below: None, above: None });
        } else if text.len() > width {
            return Ok(Place::Gap { below: Some(complete(Vec::new(), &greatest)?), above: None });
        }
        let word: Vec<u8> =
            std::iter::repeat_n(0, width - text.len()).chain(text.bytes().map(|c| c - b'0')).collect();
        // The nearest words leave `word` as late as they can.
        let (mut states, mut lower, mut higher) = (starts.to_vec(), None, None);
        for (at, &digit) in word.iter().enumerate() {
            let alive = countdown.at(width - at - 1);
            let options = self.options(&states, alive);
            lower = greatest(options & ((1 << digit) - 1)).map(|other| (at, other)).or(lower);
            higher = least(options & !((2 << digit) - 1)).map(|other| (at, other)).or(higher);
            states = self.step(&states, digit, alive, budget)?;
            if states.is_empty() {
                let branch = |(at, other): (usize, u8)| [&word[..at], &[other]].concat();
                return Ok(Place::Gap {
                    below: lower.map(|fork| complete(branch(fork), &greatest)).transpose()?,
                    above: higher.map(|fork| complete(branch(fork), &least)).transpose()?,
                });
            }
        }
        Ok(Place::Member)
    }

    fn countdown(&self, ends: &[bool], steps: usize, budget: &Budget) -> Result<Countdown, Stop> {
        let (mut sets, mut seen, mut set) = (Vec::new(), Map::default(), ends.to_vec());
        while sets.len() <= steps && !seen.contains_key(&set) {
            budget.charge(8 + self.edges.len())?;
            let earlier = self.edges.iter().map(|edges| edges.iter().any(|edge| set[edge.1])).collect();
            seen.insert(set.clone(), sets.len());
            sets.push(std::mem::replace(&mut set, earlier));
        }
        Ok(Countdown { sets, cycle_start: seen.get(&set).copied().unwrap_or_default() })
    }

    /// The digits that lead from one of `states` to one that is `alive`.
    fn options(&self, states: &[usize], alive: &[bool]) -> Digits {
        let edges = states.iter().flat_map(|&state| &self.edges[state]);
        edges.filter(|edge| alive[edge.1]).fold(0, |digits, edge| digits | edge.0)
    }

    fn step(&self, states: &[usize], digit: u8, alive: &[bool], budget: &Budget) -> Result<Vec<usize>, Stop> {
        let edges = states.iter().flat_map(|&state| &self.edges[state]);
        let mut next: Vec<usize> =
            edges.filter(|edge| edge.0 >> digit & 1 != 0 && alive[edge.1]).map(|edge| edge.1).collect();
        budget.charge(2 + states.len() + next.len())?;
        next.sort_unstable();
        next.dedup();
        Ok(next)
    }
}
