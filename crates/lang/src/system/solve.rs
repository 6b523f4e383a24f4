//! Words of given lengths for the pieces: depth first over the stages, never entering a frontier twice.

use base::{Budget, Rope, Set, Stop};

use super::System;
use super::plan::{Frontier, Plan};
use crate::boolean::Members;
use crate::paths::{Layers, Paths};
use crate::{Languages, Regex};

/// The choices that are left at one stage.
struct Choices {
    frontier: Frontier,
    guess: Option<Vec<usize>>,
    /// The words for the current guess, once they have been started on.
    words: Option<Words>,
}

enum Words {
    /// Without tracks, any word is as good as another.
    One(Rope),
    Many(Paths),
}

impl System {
    /// Words of exactly the pieces' lengths that meet all memberships, or `None` if there are none.
    pub fn solve(&self, store: &mut Languages, budget: &Budget) -> Result<Option<Vec<Rope>>, Stop> {
        let Some(mut plan) = Plan::new(store, self, true, budget)? else { return Ok(None) };
        plan.find_ends(store, budget, |store, occurrence, starts| {
            let length = &self.pieces[occurrence.piece].length;
            let layers = Layers::explore_from(store, starts.to_vec(), length.to_usize(), budget)?;
            Ok(layers
                .at(length)
                .iter()
                .copied()
                .filter(|&end| store.facts(end).admits(&occurrence.tail))
                .collect())
        })?;
        let mut entered = Set::default();
        let mut stack: Vec<Choices> = Vec::new();
        let mut frontier = Frontier::new();
        while let Some(stage) = plan.stages.get(stack.len()) {
            stack.push(Choices { frontier, guess: plan.first_guess(stage), words: None });
            frontier = loop {
                let level = stack.len() - 1;
                match stack[level].next_frontier(store, &plan, level, self, budget)? {
                    Some(next) if entered.insert((level, next.clone())) => break next,
                    Some(_) => {}
                    None if plan.stages[level].fresh => return Ok(None),
                    None => drop(stack.pop()),
                }
            };
        }
        let mut values = vec![None; self.pieces.len()];
        for (stage, choices) in plan.stages.iter().zip(stack) {
            values[stage.piece] = match choices.words {
                Some(Words::Many(paths)) => Some(paths.word(store, budget)?),
                Some(Words::One(word)) => Some(word),
                None => None,
            };
        }
        let filler = Rope::from("a");
        let values = values.into_iter().zip(&self.pieces);
        Ok(Some(values.map(|(value, piece)| value.unwrap_or_else(|| filler.repeat(&piece.length))).collect()))
    }
}

impl Choices {
    fn next_frontier(
        &mut self,
        store: &mut Languages,
        plan: &Plan,
        level: usize,
        system: &System,
        budget: &Budget,
    ) -> Result<Option<Frontier>, Stop> {
        let stage = &plan.stages[level];
        let length = &system.pieces[stage.piece].length;
        while let Some(guess) = &self.guess {
            let ends = match &mut self.words {
                Some(Words::One(_)) => None,
                Some(Words::Many(paths)) => {
                    paths.next_end(store, budget)?.map(|end| Members::from_slice(store.tracks(end)))
                }
                None => match plan.start(store, stage, &self.frontier, guess, budget)? {
                    Regex::NONE => None,
                    start if store.tracks(start).is_empty() => {
                        self.words = store.witness_of_length(start, length, budget)?.map(Words::One);
                        self.words.as_ref().map(|_| Members::new())
                    }
                    start => {
                        self.words =
                            Some(Words::Many(Paths::new(store, start, length, plan.tails(stage), budget)?));
                        continue;
                    }
                },
            };
            if let Some(ends) = ends {
                if let Some(next) = plan.advance(store, stage, &self.frontier, guess, &ends, budget)? {
                    return Ok(Some(next));
                }
            } else {
                self.words = None;
                self.guess = self.guess.take().and_then(|guess| plan.next_guess(stage, guess));
            }
        }
        Ok(None)
    }
}
