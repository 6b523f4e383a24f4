//! Finds a plain expression for a small Boolean combination, before a large counter multiplies its cost.

use base::{Budget, CharSet, Int, Stop};

use crate::regex::Node;
use crate::{Languages, Regex};

/// Smaller counters are cheap over any body.
const LARGE_COUNT: i64 = 64;
const SIMPLIFY_TICKS: u64 = 20_000;

impl Languages {
    /// The language of `body`, in the best form for a loop of `count` rounds.
    pub fn loop_body(&mut self, body: Regex, count: &Int, budget: &Budget) -> Result<Regex, Stop> {
        if *count < LARGE_COUNT || self.facts(body).marked || !matches!(self.node(body), Node::Inter(_)) {
            return Ok(body);
        }
        Ok(budget.turn(SIMPLIFY_TICKS, || self.plain_form(body, budget))?.unwrap_or(body))
    }

    /// Tries a run of one class, the powers of the shortest word, and each member of the intersection.
    fn plain_form(&mut self, r: Regex, budget: &Budget) -> Result<Regex, Stop> {
        let Some(word) = self.witness(r, budget)? else { return Ok(Regex::NONE) };
        let mut first = CharSet::empty();
        for (set, target) in self.transitions(r, budget)?.iter() {
            if self.witness(*target, budget)?.is_some() {
                first = first.union(set);
            }
        }
        let (class, least) = (self.chars(first), word.len());
        let mut forms =
            vec![self.repeat(class, least.clone(), None), self.repeat(class, least.clone(), Some(least))];
        if let Some(word) = word.to_vec(LARGE_COUNT as usize) {
            let once = self.word(&word);
            forms.extend([once, self.repeat(once, Int::ONE, None)]);
        }
        forms.extend(self.operands(r).into_iter().filter(|&member| self.facts(member).plain));
        for form in forms {
            if self.equivalent(form, r, budget)? {
                return Ok(form);
            }
        }
        Ok(r)
    }
}
