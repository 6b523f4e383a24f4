//! How the procedures of a query share its effort.
//!
//! Work that may not end, or that only may help, gets a *turn*: a number of ticks after which it is dropped and
//! the query goes on. Every procedure takes one of the turns below; the engines only divide the turn that they
//! are given. A tick is some tens of nanoseconds.

use base::{Budget, Stop};

#[derive(Clone, Copy)]
pub struct Turn {
    least: u64,
    /// The turn is longer if this percentage of the ticks spent so far is.
    percent: u64,
}

/// A look that is repeated for many items, or whose result has a cheap substitute: the symbolic position of a
/// match, one inclusion between two languages, the first turn of the Nielsen graph.
pub const GLANCE: Turn = Turn { least: 25_000, percent: 0 };

/// A search under a guess: a hint, or a bound on the lengths. It gets as much as all work before it, so wrong
/// guesses at most double the effort each, and a right one is not dropped for ever.
pub const GUESS: Turn = Turn { least: 200_000, percent: 100 };

/// One explanation of a failed candidate, or the first turn of a search that has an alternative encoding. Most
/// queries end within it, so nothing that follows it costs them anything. Whoever needs more doubles it.
pub const STEP: Turn = Turn { least: 400_000, percent: 0 };

/// All implications between the many regular atoms on one string. Finding them at once saves a round for
/// each, so it may cost several times the rounds so far. It is tried only when their number has doubled.
pub const SURVEY: Turn = Turn { least: 400_000, percent: 400 };

/// One automaton or relation that a lemma could use. A query that goes on gives larger ones their chance.
pub const CONSTRUCTION: Turn = Turn { least: 1_000_000, percent: 25 };

/// One question about such a relation: a tuple, a smaller core, an image. There are several to each relation.
pub const INSPECTION: Turn = Turn { least: 250_000, percent: 6 };

/// Evaluating one constant term, or one rewrite that builds an automaton. The search takes over what costs
/// more. This does not grow, as a term must always have the same normal form.
pub const REWRITE: Turn = Turn { least: 2_000_000, percent: 0 };

/// A whole search, before another gets its turn: one independent component, so that a hard one does not hide
/// an easy refutation, the incremental search before the query is also tried from scratch, or one attempt to
/// improve a model.
pub const SEARCH: Turn = Turn { least: 4_000_000, percent: 0 };

/// The search for the model that a seed picks, once a plain one is known. Its random choices make it costlier.
pub const VARIATION: Turn = Turn { least: 4_000_000, percent: 400 };

/// The query that decides one quantifier under a model. It grows, so that a model is not doubted for ever.
pub const ORACLE: Turn = Turn { least: 2_000_000, percent: 25 };

/// The search for more counterexamples to a model that has failed. They save rounds, but so might triggers.
pub const CHECK: Turn = Turn { least: 400_000, percent: 25 };

/// An exact method that settles a whole string or term, where the alternative is far weaker: the emptiness of
/// a purely regular constraint, or the automata of one JavaScript operation.
pub const DECISION: Turn = Turn { least: 60_000_000, percent: 0 };

/// Work that is only dropped if it refuses a size.
pub const UNLIMITED: Turn = Turn { least: u64::MAX, percent: 0 };

impl Turn {
    /// The length of the turn, after `spent` ticks of other work.
    pub const fn ticks(self, spent: u64) -> u64 {
        let share = spent.saturating_mul(self.percent) / 100;
        if share > self.least { share } else { self.least }
    }

    /// The turn for work that has run out of ticks this often. Doubling keeps the waste below the last turn.
    pub const fn doubled(self, times: u32) -> Self {
        Self { least: self.least.saturating_mul(2u64.saturating_pow(times)), ..self }
    }

    /// Gives `work` this turn. `Ok(None)` means that it gave up and the query goes on.
    pub fn run<T>(self, budget: &Budget, work: impl FnOnce() -> Result<T, Stop>) -> Result<Option<T>, Stop> {
        budget.turn(self.ticks(budget.spent()), work)
    }
}

/// A part of all ticks, for work that goes on where it was stopped and only ever may help.
#[derive(Clone, Copy)]
pub struct Share {
    /// The least turn that is worth taking.
    least: u64,
    percent: u64,
    /// Beyond this many ticks of its own, success is unlikely, and the share falls to a fifth.
    hopeful: u64,
}

/// Local search. It begins after most queries have ended.
pub const LOCAL: Share = Share { least: 50_000, percent: 25, hopeful: 8_000_000 };

impl Share {
    /// The turn that is due after `elapsed` ticks, of which this work has had `own`.
    pub fn due(self, elapsed: u64, own: u64) -> Option<u64> {
        let full = elapsed / 100 * self.percent;
        let allowed = full.min(self.hopeful) + full.saturating_sub(self.hopeful) / 5;
        Some(allowed.saturating_sub(own)).filter(|&ticks| ticks >= self.least)
    }
}
