//! A second search with the other view of bit-vectors, for a query that the first finds hard.
//!
//! Neither view always wins: integers see at once that a product divides by ten, and circuits invert a
//! checksum that arithmetic would branch on for ever. The two take turns, and each keeps what it has learned.

use base::Budget;
use infer::{Options, Reason, Theory};
use normal::schedule::STEP;
use term::Terms;
use theory::{BitVectors, Preference, has_bit_vectors};

use crate::Verdict;
use crate::scratch::Scratch;

/// Solves `first`, and a second search that `load` prepares if that may help. `first` ends up as the
/// one that answered.
pub fn solve(
    first: &mut Box<Scratch>,
    load: impl Fn(Preference) -> Result<Box<Scratch>, Reason>,
    input: &Terms,
    options: &Options,
    budget: &Budget,
) -> Result<Verdict, Reason> {
    let solve = |query: &mut Scratch| query.solve(input, options, budget);
    if !has_bit_vectors(&first.context.build.terms) {
        return solve(first);
    }
    let turn =
        |query: &mut Scratch, doublings| STEP.doubled(doublings).run(budget, || Reason::apart(solve(query)));
    // Encoding may take several turns, and the views are only known after it.
    let mut doublings = 0;
    let preference = loop {
        if let Some(result) = turn(first, doublings)? {
            return result;
        }
        doublings += 1;
        let views = || first.engines().filter_map(|engine| engine.theory::<BitVectors>());
        let alternative = views().find_map(|views| views.alternative(&first.context.build));
        if !views().any(Theory::has_clauses)
            && let Some(preference) = alternative
        {
            break preference;
        }
    };
    let mut second = load(preference)?;
    loop {
        // The first search is the better guess, so its turns are twice as long.
        match turn(&mut second, doublings - 1)? {
            Some(Ok(verdict)) => {
                *first = second;
                return Ok(verdict);
            }
            Some(Err(_)) => return solve(first),
            None => {}
        }
        if let Some(result) = turn(first, doublings)? {
            return result;
        }
        doublings += 1;
    }
}
