//! Finds which facts a refutation needs, by refuting again without some.

use base::{Budget, Stop};

use crate::{Answer, Problem, Search};

/// The most attempts, which bounds the work to a small multiple of the first refutation's.
const MOST_ATTEMPTS: usize = 24;

/// Drops facts from the refuted set `used` while the rest is still refuted within `ticks`.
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
    for _ in 0..MOST_ATTEMPTS {
        if doubtful.is_empty() || kept.len() + doubtful.len() == 1 {
            break;
        }
        block = block.clamp(1, doubtful.len());
        let rest = doubtful.len() - block;
        let facts = kept.iter().chain(&doubtful[..rest]).map(|&at| problem.facts[at].clone()).collect();
        let mut search = Search::new(Problem { variables: problem.variables, facts }).without_guess();
        if let Some(Answer::Refuted(_)) = budget.turn(ticks, || search.advance(budget))? {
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
