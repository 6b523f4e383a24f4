//! The assumptions that the search makes on its own: a bound on the total length, or a hint at a model.
//!
//! Invariant: at most one is in force, for a limited effort, and a refutation that uses it only drops it.

use std::collections::VecDeque;

use base::{Budget, Int, Lit, Set};
use term::TermId;

use super::encoder::Encoder;
use super::lengths::LengthSearch;
use crate::linear::Linear;
use crate::rewrite::Rewriter;

/// The least effort that a guess gets before it is dropped. Later guesses get as much as all work so far.
const GUESS_TICKS: u64 = 200_000;
/// A hint that has not led to a model in this many rounds is dropped.
const HINT_ROUNDS: u64 = 24;

struct Guess {
    lit: Lit,
    last_tick: u64,
    /// Only a hint has one.
    last_round: Option<u64>,
}

/// The guesses of one query.
pub struct Guesses<'a> {
    budget: &'a Budget,
    first_tick: u64,
    rounds: u64,
    lengths: LengthSearch,
    hints: VecDeque<TermId>,
    hinted: Set<TermId>,
    current: Option<Guess>,
}

impl<'a> Guesses<'a> {
    pub fn new(binary_search: bool, budget: &'a Budget) -> Self {
        Self {
            budget,
            first_tick: budget.spent(),
            rounds: 0,
            lengths: LengthSearch::new(binary_search),
            hints: VecDeque::new(),
            hinted: Set::default(),
            current: None,
        }
    }

    /// The guess to search under, and the ticks that it has left. A hint goes before the bound.
    pub fn choose(&mut self, encoder: &mut Encoder, rw: &mut Rewriter) -> Option<(Lit, u64)> {
        let now = self.budget.spent();
        let is_spent =
            |guess: &Guess| now > guess.last_tick || guess.last_round.is_some_and(|last| self.rounds > last);
        if self.current.as_ref().is_some_and(is_spent) {
            self.give_up();
        }
        if !self.follows_hint()
            && let Some((formula, last_round)) = self.next(encoder, rw)
        {
            let lit = encoder.plain_literal();
            encoder.require(rw, &[lit], formula);
            let last_tick = now + GUESS_TICKS.max(now - self.first_tick);
            self.current = Some(Guess { lit, last_tick, last_round });
        }
        self.current.as_ref().map(|guess| (guess.lit, guess.last_tick - now + 2))
    }

    fn next(&mut self, encoder: &Encoder, rw: &mut Rewriter) -> Option<(TermId, Option<u64>)> {
        if let Some(hint) = self.hints.pop_front() {
            return Some((hint, Some(self.rounds + HINT_ROUNDS)));
        }
        let bound = self.lengths.bound.clone().filter(|_| self.current.is_none())?;
        let total = Linear::sum(&rw.terms, encoder.lengths.iter().copied());
        Some((rw.at_most(&total, &Linear::constant(bound)), None))
    }

    fn follows_hint(&self) -> bool {
        self.current.as_ref().is_some_and(|guess| guess.last_round.is_some())
    }

    pub fn give_up(&mut self) {
        if self.current.take().is_some_and(|guess| guess.last_round.is_none()) {
            self.lengths.relax();
        }
    }

    /// Whether a candidate with this total length is worth a round. If not, the bound is lowered.
    pub fn admit(&mut self, total: &Int) -> bool {
        let spent = self.budget.spent() - self.first_tick;
        if !self.follows_hint() && self.lengths.tighten(total, self.rounds, spent) {
            self.current = None;
            return false;
        }
        self.rounds += 1;
        true
    }

    /// Queues the hints that were not given before, and says whether there are any.
    pub fn take_hints(&mut self, hints: Vec<TermId>) -> bool {
        let known = self.hints.len();
        self.hints.extend(hints.into_iter().filter(|&hint| self.hinted.insert(hint)));
        self.hints.len() > known
    }

    /// Drops the hint in force, and says whether there was one.
    pub fn drop_hint(&mut self) -> bool {
        self.current.take_if(|guess| guess.last_round.is_some()).is_some()
    }
}
