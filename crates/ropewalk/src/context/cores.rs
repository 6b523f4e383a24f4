//! Unsatisfiable cores, made small by trying each member's removal.
//!
//! Invariant: the members always contradict the untracked assertions, so shrinking may stop at any time.

use base::{Budget, Set};
use solver::Verdict;
use term::TermId;

use super::{Answer, Context};

/// A trial may take twice the work of the query, plus about a millisecond so that easy cores are minimal.
const TRIAL_SLACK_TICKS: u64 = 50_000;
/// All the trials together may take as much as this many that use up their turn.
const FULL_TRIALS: u64 = 16;

pub(crate) struct Core {
    members: Vec<TermId>,
    /// The work of the query, until the core has been shrunk.
    query_ticks: Option<u64>,
}

impl Core {
    pub(super) fn new(members: Vec<TermId>, query_ticks: u64) -> Self {
        Self { members, query_ticks: Some(query_ticks) }
    }
}

impl Context {
    /// The tracked assertions and the assumptions that the last `unsat` needs.
    pub fn core(&mut self) -> Result<Set<TermId>, String> {
        let Some(Answer::Unsat(core)) = &mut self.answer else {
            return Err(self.unavailable("core", "unsat"));
        };
        let mut members = core.members.clone();
        if let Some(ticks) = core.query_ticks {
            let turn = ticks.saturating_mul(2).saturating_add(TRIAL_SLACK_TICKS);
            self.within_limits(None, |context, budget| context.shrink(&mut members, turn, budget));
            self.answer = Some(Answer::Unsat(Core { members: members.clone(), query_ticks: None }));
        }
        Ok(members.into_iter().collect())
    }

    fn shrink(&mut self, members: &mut Vec<TermId>, turn: u64, budget: &Budget) {
        members.sort_unstable();
        members.dedup();
        for candidate in members.clone().into_iter().rev() {
            let Ok(at) = members.binary_search(&candidate) else { continue };
            if budget.charge(members.len()).is_err() || budget.spent() / FULL_TRIALS > turn {
                return;
            }
            let rest = [&members[..at], &members[at + 1..]].concat();
            if let Ok(Some(Verdict::Unsat(fewer))) =
                budget.turn(turn, || Ok(self.solve(&rest, false, budget)))
            {
                let fewer: Set<TermId> = fewer.into_iter().collect();
                members.retain(|member| fewer.contains(member));
            }
        }
    }
}
