//! Treats many conversions at once, where correcting the wrong ones would only move the fault to the next.

use base::Stop;
use normal::{Lemma, Linear};

use super::class::Classes;
use super::rewrite::MAX_BOUNDED_WIDTH;
use super::{Conversion, Round, power_of_ten, rules};

/// Fewer conversions are corrected one at a time.
pub const MANY: usize = 8;
/// How many rounds of a query ask for all strings to follow their numbers.
pub const MOST_ATTEMPTS: u32 = 4;

impl Round<'_> {
    /// Bounds each value by the longest word of its language. If all are within these bounds, guesses that they stay
    /// as they are and that the strings spell them.
    pub(super) fn settle_together(&mut self, all: &[Conversion], classes: &Classes) -> Result<(), Stop> {
        let (mut parts, mut fits) = (Vec::new(), true);
        for conversion in all {
            self.budget.charge(64 + self.build.take_ticks())?;
            let class = classes.of(self.build, conversion.subject, self.budget)?;
            let longest = self.build.languages().length_bounds(class.language).1;
            if let Some(width) =
                longest.and_then(|width| width.to_usize()).filter(|&width| width <= MAX_BOUNDED_WIDTH)
            {
                let (value, power) = (self.build.linear(conversion.term), power_of_ten(width));
                fits &= conversion.value < power;
                let below = self.build.less(&value, &Linear::constant(power));
                let premises = [&class.premises[..], &[conversion.term]].concat();
                self.findings.add(Lemma::new(rules::NumeralWidth, premises, below));
            }
            parts.push(self.widened_assignment(conversion));
        }
        if fits {
            self.hint(parts);
        }
        Ok(())
    }
}
