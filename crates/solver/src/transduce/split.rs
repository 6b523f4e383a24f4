//! Splits the membership of a concatenation by the state that its automaton reaches between two parts.
//!
//! Where several parts are functions of one string, each half is then pulled back to that string.

use base::{Budget, Stop};
use lang::Regex;
use lang::transducer::Transducer;
use term::TermId;

use crate::rewrite::Rewriter;

/// Each state costs two pre-images.
const MAX_STATES: usize = 96;

/// `u·v ∈ r` as: for some state `q`, `u` leads from `r` to `q`, and `v ∈ q`.
pub fn split(rw: &mut Rewriter, s: TermId, language: Regex, budget: &Budget) -> Result<TermId, Stop> {
    let parts = rw.parts(s);
    let cut = 1 + parts.iter().position(|&part| !rw.is_constant(part)).unwrap_or_default();
    let (front, back) = (rw.concat(&parts[..cut]), rw.concat(&parts[cut..]));
    let states = rw.languages().states(language, budget)?;
    if states.len() > MAX_STATES {
        return Err(Stop::Effort);
    }
    let mut cases = Vec::new();
    for goal in states {
        let paths = Transducer::explore(language, budget, |&state, moves| {
            for (on, to) in rw.languages().transitions(state, budget)?.iter() {
                moves.read(on.clone(), &[], *to);
            }
            if state == goal {
                moves.finish(&[]);
            }
            Ok(())
        })?;
        let leads_there = paths.domain(rw.languages(), budget)?;
        let halves = [rw.member(front, leads_there), rw.member(back, goal)];
        cases.push(rw.and(halves));
        budget.charge(rw.take_ticks())?;
    }
    Ok(rw.or(cases))
}
