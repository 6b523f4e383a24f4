//! Interval propagation through the definitions of slacks.
//!
//! Definitions are short and never change, unlike rows, so a derived bound needs only its slack and its place
//! on the trail to be explained later. Propagation is cut short at will: the simplex decides feasibility.
//! It rounds, so it never visits a definition that holds a real.

use base::{Budget, Int, Stop};

use crate::bounds::{BoundId, Cause, Side};
use crate::form::{self, Column};
use crate::system::System;

/// How often one round passes on an unknown's derived bounds. Around a cycle they would creep on for ever.
const RELAYS: u8 = 3;
/// A round visits the definitions that given bounds touch, and at most this many times as many more.
const RIPPLE_FACTOR: usize = 4;
const RIPPLE_ALLOWANCE: usize = 200;

#[derive(Default)]
pub struct Propagation {
    /// Passes go in alternate directions, so a chain takes two whichever way round it was stated.
    this_pass: Vec<Column>,
    next_pass: Vec<Column>,
    queued: Vec<bool>,
    /// The last round in which each column's derived bounds were passed on, and how often.
    relays: Vec<(u32, u8)>,
    round: u32,
}

impl Propagation {
    pub fn add_column(&mut self) {
        self.queued.push(false);
        self.relays.push((0, 0));
    }

    pub fn enqueue(&mut self, slack: Column) {
        if !std::mem::replace(&mut self.queued[slack.index()], true) {
            self.next_pass.push(slack);
        }
    }

    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    fn pop(&mut self) -> Option<Column> {
        if self.this_pass.is_empty() {
            std::mem::swap(&mut self.this_pass, &mut self.next_pass);
        }
        let slack = self.this_pass.pop()?;
        self.queued[slack.index()] = false;
        Some(slack)
    }

    fn may_relay(&mut self, column: Column) -> bool {
        let (round, count) = &mut self.relays[column.index()];
        *count = if *round == self.round { count.saturating_add(1) } else { 1 };
        *round = self.round;
        *count <= RELAYS
    }
}

/// One side of the range of a sum: the total of the bounded terms, and how many are unbounded.
#[derive(Default)]
struct Extent {
    total: Int,
    unbounded: usize,
}

impl System {
    /// Queues the definitions that can learn from a new bound on `column`.
    pub fn wake_definitions(&mut self, column: Column, cause: Cause) {
        let source = match cause {
            Cause::Given(_) | Cause::Multiple(_) => None,
            Cause::Definition(slack) => Some(slack),
        };
        if source.is_none() && self.is_slack(column) {
            self.propagation.enqueue(column);
        } else if source.is_none() || self.propagation.may_relay(column) {
            let users = &self.variables[column.index()].users;
            self.tableau.work += users.len() / 4;
            for &slack in users.iter().filter(|&&slack| Some(slack) != source) {
                self.propagation.enqueue(slack);
            }
        }
    }

    pub fn propagate_bounds(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.propagation.round = self.propagation.round.wrapping_add(1);
        self.propagation.next_pass.reverse();
        let mut visits = RIPPLE_ALLOWANCE + (1 + RIPPLE_FACTOR) * self.propagation.next_pass.len();
        while let Some(slack) = self.propagation.pop() {
            if visits > 0 && self.crossed.is_none() {
                visits -= 1;
                self.visit(slack);
                self.charge(budget)?;
            }
        }
        Ok(())
    }

    /// Bounds each unknown of a definition by the slack and the others, and the slack by the unknowns.
    fn visit(&mut self, slack: Column) {
        let definition = std::mem::take(&mut self.variables[slack.index()].definition);
        let mut extents = [Extent::default(), Extent::default()];
        for (unknown, coefficient) in &definition {
            self.tableau.work += 2 * form::cost(coefficient);
            for side in Side::BOTH {
                match self.bounds.known(*unknown, side.through(coefficient)) {
                    Some(bound) => extents[side as usize].total += coefficient * &bound.value,
                    None => extents[side as usize].unbounded += 1,
                }
            }
        }
        if !self.bounds.is_free(slack) {
            // Large coefficients come first, so one pass reads off all the digits of a fixed sum.
            for (unknown, coefficient) in &definition {
                for side in Side::BOTH {
                    self.bound_term(slack, side, *unknown, coefficient, &mut extents);
                }
            }
        }
        self.variables[slack.index()].definition = definition;
        for (side, extent) in Side::BOTH.into_iter().zip(extents) {
            if extent.unbounded == 0 {
                self.tighten(slack, side, extent.total, Cause::Definition(slack), false);
            }
        }
    }

    /// `term <= upper(slack) - lower(other terms)`, or its mirror image. Keeps `extents` up to date.
    fn bound_term(
        &mut self,
        slack: Column,
        side: Side,
        unknown: Column,
        coefficient: &Int,
        extents: &mut [Extent; 2],
    ) {
        let Some(limit) = self.bounds.hard(slack, side) else { return };
        let (rest, own_side) = (&extents[side.opposite() as usize], side.through(coefficient));
        let room = match (self.bounds.known(unknown, own_side.opposite()), rest.unbounded) {
            (Some(own), 0) => &limit.value - &rest.total + coefficient * &own.value,
            (None, 1) => &limit.value - &rest.total,
            _ => return,
        };
        self.tableau.work += 2 * form::cost(&room);
        let before = self.bounds.known(unknown, own_side).map(|bound| coefficient * &bound.value);
        if self.crossed.is_some() || before.as_ref().is_some_and(|before| !side.is_beyond(before, &room)) {
            return;
        }
        let value =
            if form::is_unit(coefficient) { &room * coefficient } else { own_side.round(&room, coefficient) };
        let after = coefficient * &value;
        self.tighten(unknown, own_side, value, Cause::Definition(slack), after != room);
        let extent = &mut extents[side as usize];
        extent.unbounded -= usize::from(before.is_none());
        extent.total += after - before.unwrap_or_default();
    }

    /// Adds the bounds from which the definition of `slack` gave the bound `id`.
    pub fn antecedents(&self, slack: Column, id: BoundId, ids: &mut Vec<BoundId>) {
        let change = &self.bounds.trail[id.index()];
        let definition = &self.variables[slack.index()].definition;
        let mut terms_side = change.side;
        if let Some((_, coefficient)) = definition.iter().find(|&&(unknown, _)| unknown == change.column) {
            let side = change.side.through(coefficient);
            ids.push(self.bounds.hard_before(slack, side, id));
            terms_side = side.opposite();
        }
        for (unknown, coefficient) in definition.iter().filter(|&&(unknown, _)| unknown != change.column) {
            ids.push(self.bounds.known_before(*unknown, terms_side.through(coefficient), id));
        }
    }
}
