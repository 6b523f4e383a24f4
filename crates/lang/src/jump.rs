//! Jumps counters over a repeated word `u`.
//!
//! Take a term `H·B{lo,hi}·K`, and `c` so large that `u` cannot get through `H·B^c`. If reading `u` takes
//! `H·B^c` to `H·B^(c-d)`, then it takes `H·B^k·K` to `H·B^(k-d)·K` for every `k >= c`. So a term with
//! `lo >= c` just counts down by `d`. A term with `lo = 0` also has its *near* part `H·B{0,c-1}·K`, which
//! may leave the loop. If reading `u` counts the near parts down too, and gives back exactly the terms that
//! do not count, then it does the same to the whole state for as long as every counter stays at `c` or above.

use base::{Int, Rope, Stop};

use crate::boolean::FLATTEN_ALL;
use crate::derivative::NODE_TICKS;
use crate::quotient::Reader;
use crate::regex::Node;
use crate::{Languages, Regex};

/// Added to `c`, so that what is left of a loop is not simplified into something else.
const MARGIN: i64 = 4;

/// A term `head·body{lo,hi}·tail` that counts down by `drop` while it has `floor` rounds left.
struct Countdown {
    head: Regex,
    body: Regex,
    lo: Int,
    hi: Option<Int>,
    tail: Regex,
    floor: Int,
    drop: Int,
}

impl Countdown {
    fn with_counts(&self, store: &mut Languages, lo: Int, hi: Option<Int>) -> Regex {
        let rounds = store.repeat(self.body, lo, hi);
        store.concat_all(&[self.head, rounds, self.tail])
    }

    /// The counter that must not fall below the floor.
    fn counter(&self) -> &Int {
        self.hi.as_ref().filter(|_| self.lo.is_zero()).unwrap_or(&self.lo)
    }
}

impl Reader<'_> {
    /// Reads `word` many times, at most `most`, if the state counts down every `period` times. Returns the
    /// new state and how many times it was read. `most` is at least `period`.
    pub fn jump(
        &mut self,
        state: Regex,
        word: &Rope,
        period: usize,
        most: &Int,
    ) -> Result<Option<(Regex, Int)>, Stop> {
        let (mut countdowns, mut others) = (Vec::new(), Vec::new());
        for term in self.store.alternatives(&state).to_vec() {
            match self.countdown(term, word, period)? {
                Some(countdown) => countdowns.push(countdown),
                None => others.push(term),
            }
        }
        let room =
            countdowns.iter().map(|term| (term.counter() - &term.floor).div_euclid(&term.drop) + 1).min();
        let Some(jumps) = room.map(|room| room.min(most.div_euclid(&period.into()))) else { return Ok(None) };
        let (mut now, mut next) = (others.clone(), others.clone());
        for term in countdowns.iter().filter(|term| term.lo.is_zero()) {
            now.push(term.with_counts(self.store, Int::ZERO, Some(&term.floor - 1)));
            next.push(term.with_counts(self.store, Int::ZERO, Some(&term.floor - 1 - &term.drop)));
        }
        let (now, next) = (self.store.join(&now, FLATTEN_ALL), self.store.join(&next, FLATTEN_ALL));
        let reached = self.read_rounds(now, word, period)?;
        if !self.same_terms(reached, next) {
            return Ok(None);
        }
        for term in &countdowns {
            let rounds = &term.drop * &jumps;
            others.push(term.with_counts(
                self.store,
                &term.lo - &rounds,
                term.hi.as_ref().map(|hi| hi - &rounds),
            ));
        }
        Ok(Some((self.store.join(&others, FLATTEN_ALL), jumps * Int::from(period))))
    }

    fn countdown(&mut self, term: Regex, word: &Rope, period: usize) -> Result<Option<Countdown>, Stop> {
        if !self.store.facts(term).counted {
            return Ok(None);
        }
        let factors = self.store.factors(term).unwrap_or_default();
        self.budget.charge(factors.len())?;
        for (index, &factor) in factors.iter().enumerate() {
            let Node::Loop(body, lo, hi) = self.store.node(factor).clone() else { continue };
            let shortest = self.store.facts(body).min.clone();
            if shortest.is_zero() {
                continue;
            }
            let floor = (word.len() * Int::from(period)).div_euclid(&shortest) + MARGIN;
            if *hi.as_ref().filter(|_| lo.is_zero()).unwrap_or(&lo) < floor {
                continue;
            }
            self.budget.charge(factors.len() * NODE_TICKS)?;
            let head = self.store.concat_all(&factors[..index]);
            let mut found = Countdown { head, body, lo, hi, tail: Regex::EMPTY_WORD, floor, drop: Int::ZERO };
            let probe = found.with_counts(self.store, found.floor.clone(), Some(found.floor.clone()));
            let reached = self.read_rounds(probe, word, period)?;
            found.drop =
                (&self.store.facts(probe).min - &self.store.facts(reached).min).div_euclid(&shortest);
            let left = &found.floor - &found.drop;
            if found.drop.is_positive() && left.is_positive() {
                let expected = found.with_counts(self.store, left.clone(), Some(left));
                if self.same_terms(reached, expected) {
                    return Ok(Some(Countdown {
                        tail: self.store.concat_all(&factors[index + 1..]),
                        ..found
                    }));
                }
            }
        }
        Ok(None)
    }

    /// Whether two states are the same but for how their concatenations are nested.
    fn same_terms(&self, a: Regex, b: Regex) -> bool {
        let terms = |r: Regex| {
            let factors = |&term: &Regex| self.store.factors(term).unwrap_or_else(|| vec![term]);
            let mut terms: Vec<_> = self.store.alternatives(&r).iter().map(factors).collect();
            terms.sort_unstable();
            terms.dedup();
            terms
        };
        a == b || terms(a) == terms(b)
    }
}
