//! Splits the membership of a concatenation by the state that its automaton reaches between two parts.
//!
//! Where several parts are functions of one string, each half is then pulled back to that string.

use base::{Budget, Stop};
use lang::Regex;
use lang::transducer::Transducer;
use normal::Builder;
use term::TermId;

/// Each state costs two pre-images.
const MAX_STATES: usize = 96;

/// `u·v ∈ r` as: for some state `q`, `u` leads from `r` to `q`, and `v ∈ q`.
pub fn split(build: &mut Builder, s: TermId, language: Regex, budget: &Budget) -> Result<TermId, Stop> {
    let parts = build.parts(s);
    let cut = 1 + parts.iter().position(|&part| !build.is_constant(part)).unwrap_or_default();
    let (front, back) = (build.concat(&parts[..cut]), build.concat(&parts[cut..]));
    let states = build.languages().states(language, budget)?;
    if states.len() > MAX_STATES {
        return Err(Stop::Effort);
    }
    let mut cases = Vec::new();
    for goal in states {
        let paths = Transducer::explore(language, budget, |&state, moves| {
            for (on, to) in build.languages().transitions(state, budget)?.iter() {
                moves.read(on.clone(), &[], *to);
            }
            if state == goal {
                moves.finish(&[]);
            }
            Ok(())
        })?;
        let leads_there = paths.domain(build.languages(), budget)?;
        let halves = [build.member(front, leads_there), build.member(back, goal)];
        cases.push(build.and(halves));
        budget.charge(build.take_ticks())?;
    }
    Ok(build.or(cases))
}
