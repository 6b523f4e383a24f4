//! A second search with the other view, for a query that the first finds hard.
//!
//! Neither view always wins: integers see at once that a product divides by ten, and circuits invert a
//! checksum that arithmetic would branch on for ever. The two take turns, and each keeps what it has learned.

use base::Budget;
use eval::Error;
use term::TermId;

use super::is_word;
use crate::pipeline::{Scratch, give_up_apart};
use crate::{Options, Verdict};

/// The first search has this long to itself, which is enough for most queries.
const FIRST_TURN: u64 = 500_000;
/// The first search is the better guess, so its turns are this many times as long as its rival's.
const LEAD: u64 = 3;

/// Which view arithmetic gets.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Preference {
    /// Integers where it meets an integer, and circuits elsewhere.
    #[default]
    Natural,
    /// Integers, also for products and quotients of unknowns, unless it meets an operator that needs bits.
    Integers,
    /// Circuits, right up to each conversion.
    Bits,
}

/// Solves `first`, and a rival that `load` prepares if that may help. `first` ends up as the
/// one that answered.
pub fn solve_in_turns(
    first: &mut Box<Scratch>,
    load: impl FnOnce(Preference) -> Result<Box<Scratch>, Error>,
    options: &Options,
    budget: &Budget,
) -> Result<Verdict, Error> {
    let solve = |query: &mut Scratch| query.solve(options, budget);
    let terms = &first.context.rw.terms;
    if !(0..terms.count()).any(|index| is_word(terms, TermId::new(index))) {
        return solve(first);
    }
    let turn = |query: &mut Scratch, ticks| budget.turn(ticks, || give_up_apart(solve(query)));
    // Encoding may take several turns, and the views are only known after it.
    let mut ticks = FIRST_TURN;
    let preference = loop {
        if let Some(result) = turn(first, ticks)? {
            return result;
        }
        ticks = ticks.saturating_mul(2);
        let alternative = first.engines().find_map(|engine| engine.views().alternative(&first.context.rw));
        if !first.engines().any(|engine| engine.views().has_work())
            && let Some(preference) = alternative
        {
            break preference;
        }
    };
    let mut rival = load(preference)?;
    loop {
        match turn(&mut rival, ticks / LEAD)? {
            Some(Ok(verdict)) => {
                *first = rival;
                return Ok(verdict);
            }
            Some(Err(_)) => return solve(first),
            None => {}
        }
        if let Some(result) = turn(first, ticks)? {
            return result;
        }
        ticks = ticks.saturating_mul(2);
    }
}
