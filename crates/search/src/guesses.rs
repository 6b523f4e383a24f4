//! The assumptions that the search makes on its own: a bound on the total length, or a hint at a model.
//!
//! Invariant: at most one is in force, for a limited effort, and a refutation that uses it only drops it.

use std::collections::VecDeque;

use base::{Budget, Int, Lit, Set};
use normal::schedule::GUESS;
use normal::{Builder, Linear};
use term::TermId;

use crate::encoder::Encoder;
use crate::lengths::LengthSearch;
use crate::rules;

struct Guess {
    lit: Lit,
    last_tick: u64,
    is_hint: bool,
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
    pub fn choose(&mut self, encoder: &mut Encoder, build: &mut Builder) -> Option<(Lit, u64)> {
        let now = self.budget.spent();

        if self.current.as_ref().is_some_and(|guess| now > guess.last_tick) {
            self.give_up();
        }
        if !self.follows_hint()
            && let Some((formula, is_hint)) = self.next(encoder, build)
        {
            let lit = encoder.plain_literal();
            encoder.assume(build, rules::Guess, Some(lit), formula);
            let last_tick = now + GUESS.ticks(now - self.first_tick);
            self.current = Some(Guess { lit, last_tick, is_hint });
        }
        self.current.as_ref().map(|guess| (guess.lit, guess.last_tick - now + 2))
    }

    /// The next guess, and whether it is a hint.
    fn next(&mut self, encoder: &Encoder, build: &mut Builder) -> Option<(TermId, bool)> {
        if let Some(hint) = self.hints.pop_front() {
            return Some((hint, true));
        }
        let bound = self.lengths.bound.clone().filter(|_| self.current.is_none())?;
        let total = build.total(encoder.lengths.iter().copied());
        Some((build.at_most(&total, &Linear::constant(bound)), false))
    }

    fn follows_hint(&self) -> bool {
        self.current.as_ref().is_some_and(|guess| guess.is_hint)
    }

    pub fn give_up(&mut self) {
        if self.current.take().is_some_and(|guess| !guess.is_hint) {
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

    /// Makes room for strings that were lengthened on purpose.
    pub fn allow(&mut self, growth: Int) {
        if growth.is_positive() {
            self.lengths.allow(growth);
            self.current.take_if(|guess| !guess.is_hint);
        }
    }

    /// Queues the hints that were not given before, and says whether there are any.
    pub fn take_hints(&mut self, hints: Vec<TermId>) -> bool {
        let known = self.hints.len();
        self.hints.extend(hints.into_iter().filter(|&hint| self.hinted.insert(hint)));
        self.hints.len() > known
    }

    /// Drops the hint in force, and says whether there was one.
    pub fn drop_hint(&mut self) -> bool {
        self.current.take_if(|guess| guess.is_hint).is_some()
    }
}
