//! Patterns that must not occur in a text.

use base::{Budget, Stop};

use crate::system::System;
use crate::word::{Roots, TOKENS_PER_TICK, Token};

impl System {
    /// Whether some text shows the pattern that it must not contain, which an empty pattern always is.
    pub(super) fn shows_absent(&mut self, roots: &mut Roots, budget: &Budget) -> Result<bool, Stop> {
        self.absences
            .retain(|[text, pattern]| !text.is_empty() || pattern.iter().all(|token| token.char().is_none()));
        for sides in &mut self.absences {
            let has_power = sides.iter().flatten().any(|token| token.root().is_some());
            // Powers gather at the front of a run, so a pattern may show from one end only.
            for _end in 0..if has_power { 2 } else { 1 } {
                if has_power {
                    sides.iter_mut().try_for_each(|word| roots.mirror(word, budget))?;
                }
                if occurs(&sides[1], &sides[0], budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn occurs(pattern: &[Token], text: &[Token], budget: &Budget) -> Result<bool, Stop> {
    budget.charge(1 + text.len() * (1 + pattern.len() / TOKENS_PER_TICK) / TOKENS_PER_TICK)?;
    Ok(pattern.is_empty() || text.windows(pattern.len()).any(|window| window == pattern))
}
