//! The record of which rules fired. Every rewrite and every source of a clause passes through it.

use base::{Lit, Map};
use term::{Op, TermId};

use crate::{Lemma, Linear, Range, Rule};

/// One use of a rule.
#[derive(Clone, Debug)]
pub enum Step {
    /// `op` on `args` has the value of `result`.
    Rewrite {
        op: Op,
        args: Vec<TermId>,
        result: TermId,
    },
    Lemma(Lemma),
    /// Where the index is in range, the character of a string there has this code.
    Read {
        s: TermId,
        index: Linear,
        code: Linear,
    },
    /// An integer atom always lies in this range.
    Range(TermId, Range),
    /// `formulas` imply `rest`, and follow from it where each constant equals its body.
    Solution {
        definitions: Vec<(TermId, TermId)>,
        formulas: Vec<TermId>,
        rest: TermId,
    },
    /// A formula that is given, or only guessed for a while.
    Assumption(TermId),
    /// A literal is defined to have the value of a connective.
    Gate(Lit, TermId),
    /// A clause of the SAT core that no formula spells.
    Clause(Vec<Lit>),
}

#[derive(Default)]
pub struct Journal {
    /// By the address of the name, which is quicker to hash than its text. A rule may have several.
    counts: Map<usize, (Rule, u64)>,
    /// Every step, when a trace or an audit wants them.
    pub steps: Option<Vec<(Rule, Step)>>,
}

impl Journal {
    #[inline]
    pub fn record(&mut self, rule: Rule, step: impl FnOnce() -> Step) {
        self.count(rule);
        if let Some(steps) = &mut self.steps {
            steps.push((rule, step()));
        }
    }

    fn count(&mut self, rule: Rule) {
        self.counts.entry(rule.0.as_ptr().addr() ^ rule.0.len().rotate_right(8)).or_insert((rule, 0)).1 += 1;
    }

    /// How often rules fired, in no order. The counts of one rule are to be added up.
    pub fn counts(&self) -> impl Iterator<Item = (Rule, u64)> {
        self.counts.values().copied()
    }
}
