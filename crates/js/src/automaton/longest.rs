//! The longest match as a priority: a deterministic automaton that prefers reading on to stopping.

use std::collections::BTreeSet;

use base::{Budget, Stop};

use super::Numbering;
use super::threads::{Move, Symbol, Thread};

/// Each set of threads becomes a fork, a read and an end.
const MOVES: usize = 3;

/// The subset construction, for `moves` without assertions. With `nonempty`, the start does not accept.
pub(super) fn determinise(
    moves: &[Move],
    symbols: &[Symbol],
    nonempty: bool,
    budget: &Budget,
) -> Result<Vec<Move>, Stop> {
    let (mut sets, mut result) = (Numbering::new(), Vec::new());
    sets.number((BTreeSet::from([0]), nonempty));
    while let Some((set, must_read)) = sets.get(result.len() / MOVES)? {
        let (mut pending, mut seen) = (Vec::from_iter(set), BTreeSet::<Thread>::new());
        let (mut reads, mut accepts) = (Vec::new(), false);
        while let Some(thread) = pending.pop() {
            budget.charge(4 + symbols.len())?;
            match moves[thread] {
                _ if !seen.insert(thread) => {}
                Move::Accept => accepts = !must_read,
                Move::Read(ref own) => reads.extend(own),
                Move::Skip(_, next) => pending.push(next),
                Move::Fork(first, second) => pending.extend([first, second]),
                Move::Return | Move::Assert(..) | Move::Look { .. } => return Err(Stop::Effort),
            }
        }
        let mut edges = Vec::new();
        for Symbol { class, .. } in symbols {
            let taken = reads.iter().filter(|(on, _)| on.contains(class.ranges()[0].0));
            let targets = BTreeSet::from_iter(taken.map(|&&(_, next)| next));
            if !targets.is_empty() {
                edges.push((class.clone(), MOVES * sets.number((targets, false))));
            }
        }
        let (fork, end) = (result.len(), if accepts { Move::Accept } else { Move::Read(Vec::new()) });
        result.extend([Move::Fork(fork + 1, fork + 2), Move::Read(edges), end]);
    }
    Ok(result)
}
