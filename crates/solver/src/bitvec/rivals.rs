//! A second search with the other view, for a query that the first finds hard.
//!
//! Neither view always wins: integers see at once that a product divides by ten, and circuits invert a
//! checksum that arithmetic would branch on for ever. The two take turns, and each keeps what it has learned.

use base::Budget;
use eval::Error;
use term::TermId;

use super::is_word;
use crate::Verdict;
use crate::context::Context;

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
    /// Integers, unless it meets an operator that needs bits.
    Integers,
    /// Circuits, right up to each conversion.
    Bits,
}

/// Runs `solve` on `first`, and on a rival that `load` prepares if that may help. `first` ends up as the
/// context that answered.
pub fn solve_in_turns(
    first: &mut Box<Context>,
    load: impl FnOnce(Preference) -> Result<Box<Context>, Error>,
    solve: impl Fn(&mut Context) -> Result<Verdict, Error>,
    budget: &Budget,
) -> Result<Verdict, Error> {
    let terms = &first.rw.terms;
    if !(0..terms.count()).any(|index| is_word(terms, TermId::new(index))) {
        return solve(first);
    }
    let turn = |context: &mut Context, ticks| {
        budget.turn(ticks, || match solve(context) {
            Err(Error::Stopped(stop)) => Err(stop),
            result => Ok(result),
        })
    };
    // Encoding may take several turns, and the views are only known after it.
    let mut ticks = FIRST_TURN;
    let preference = loop {
        if let Some(result) = turn(first, ticks)? {
            return result;
        }
        ticks = ticks.saturating_mul(2);
        match first.engine.views() {
            views if views.has_work() => {}
            views if let Some(preference) = views.alternative(&first.rw) => break preference,
            _ => return solve(first),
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
