//! Finds which facts a refutation needs, by refuting again without some.

use base::{Budget, Stop};

use crate::{Answer, Problem, Search};

/// An attempt that is not over after this fraction of the effort is taken to fail.
const ATTEMPT_SHARE: u64 = 6;

/// Drops facts from the refuted set `used` while the rest is still refuted, for about `ticks` in all.
/// The facts that are `free` cost the caller nothing to name, and are kept.
pub fn shrink(
    problem: &Problem,
    used: Vec<usize>,
    free: impl Fn(usize) -> bool,
    ticks: u64,
    budget: &Budget,
) -> Result<Vec<usize>, Stop> {
    let (mut kept, mut doubtful): (Vec<_>, Vec<_>) = used.into_iter().partition(|&at| free(at));
    // Blocks double while they can be dropped and halve when they cannot.
    let mut block = doubtful.len().div_ceil(2);
    let last_tick = budget.spent().saturating_add(ticks);
    while !doubtful.is_empty() && kept.len() + doubtful.len() > 1 && budget.spent() < last_tick {
        budget.charge(4 * (kept.len() + doubtful.len()))?;
        block = block.clamp(1, doubtful.len());
        let rest = doubtful.len() - block;
        let facts = kept.iter().chain(&doubtful[..rest]).map(|&at| problem.facts[at].clone()).collect();
        let mut search = Search::new(Problem { variables: problem.variables, facts }).without_guess();
        if let Some(Answer::Refuted(_)) = budget.turn(ticks / ATTEMPT_SHARE, || search.advance(budget))? {
            doubtful.truncate(rest);
            block *= 2;
        } else if block == 1 {
            kept.extend(doubtful.pop());
        } else {
            block /= 2;
        }
    }
    kept.append(&mut doubtful);
    kept.sort_unstable();
    Ok(kept)
}
