//! Powers of ten with a length as the exponent, which let linear lemmas speak of all lengths at once.
//!
//! A power is a witness that only these lemmas constrain. Its value need not be right in a model.

use base::{Int, Stop};
use normal::{Lemma, Linear, Role};
use term::{Sort, TermId, Value};

use super::{Conversion, MAX_DIGITS, Round, power_of_ten, rules};

/// Coarse lemmas tell differences of exponents apart up to this. It outweighs everyday coefficients.
pub const COARSE_REACH: usize = 6;
/// A power is compared with this many of the next larger ones.
const NEIGHBOURS: usize = 6;

/// `(n)`: `10^n`, for a sum of lengths.
static POWER_OF_TEN: Role = Role {
    range: [Some(1), None],
    is_function: false,
    intended: |_, _, args, _| {
        let exponent = args[0].as_int().filter(|exponent| !exponent.is_negative());
        exponent.map(|exponent| intended_power(exponent).map(Value::Int).ok_or(Stop::Effort)).transpose()
    },
};

/// `10^exponent`, unless that is too large to compute with.
fn intended_power(exponent: &Int) -> Option<Int> {
    exponent.to_usize().filter(|&exponent| exponent <= MAX_DIGITS).map(power_of_ten)
}

/// `value` stands for `10^exponent`.
struct Power {
    term: TermId,
    exponent: Linear,
    value: Linear,
}

impl Round<'_> {
    /// `10^length`, for a sum of lengths. Those that differ by a constant share a witness.
    pub(super) fn power(&mut self, length: &Linear) -> Linear {
        let (rest, scale) = match intended_power(&length.constant) {
            Some(scale) if length.summands.is_empty() => return Linear::constant(scale),
            Some(scale) => (length - Linear::constant(length.constant.clone()), scale),
            None => (length.clone(), Int::ONE),
        };
        let exponent = self.build.sum(&rest);
        let witness = self.build.witness(&POWER_OF_TEN, 0, &[exponent], Sort::Int);
        self.build.linear(witness).scaled(&scale)
    }

    /// Whether the power for the length of the subject is in use.
    pub(super) fn has_power(&mut self, conversion: &Conversion) -> bool {
        let length = self.build.length(conversion.subject);
        self.power(&length).summands.iter().all(|(witness, _)| self.candidate.facts.terms.contains(witness))
    }

    /// `to_int(s) < 10^|s|`
    pub(super) fn below_power(&mut self, conversion: &Conversion) {
        let length = self.build.length(conversion.subject);
        let room = self.power(&length) - self.build.linear(conversion.term) - 1;
        if self.has_power(conversion) {
            self.offer(rules::BelowPower, &[conversion.term], &[], &[room]);
        } else {
            self.findings.add(Lemma::new(
                rules::BelowPower,
                [conversion.term],
                self.build.non_negative(room),
            ));
        }
    }

    fn powers(&self) -> Vec<Power> {
        let is_power = |term: &&TermId| self.build.as_witness(**term, &POWER_OF_TEN).is_some();
        let power = |&term: &TermId| Power {
            term,
            exponent: self.build.linear(self.build.terms.args(term)[0]),
            value: self.build.linear(term),
        };
        self.candidate.facts.terms.iter().filter(is_power).map(power).collect()
    }

    /// Relates the powers to their exponents and to one another, with factors of at most `10^reach`. A greater
    /// reach than the coarse one is only for the powers that it can make exact.
    pub(super) fn compare_powers(&mut self, reach: usize) -> Result<(), Stop> {
        let mut powers = self.powers();
        powers.retain(|power| reach == COARSE_REACH || self.candidate.form(&power.exponent) <= reach as i64);
        powers.sort_by_cached_key(|power| self.candidate.form(&power.exponent));
        let one = Power { term: TermId::TRUE, exponent: Linear::default(), value: Linear::constant(1) };
        for (index, power) in powers.iter().enumerate() {
            // The graph is convex: 10^n ≥ 10^k · (1 + 9·(n − k)) for all integers.
            let k =
                self.candidate.form(&power.exponent).to_usize().map_or(COARSE_REACH, |k| k.min(COARSE_REACH));
            let secant = ((&power.exponent - k as i64).scaled(&Int::small(9)) + 1).scaled(&power_of_ten(k));
            self.offer(rules::PowerSecant, &[power.term], &[], &[&power.value - secant]);
            for other in powers[index + 1..].iter().take(NEIGHBOURS).chain([&one]) {
                self.budget.charge(64 + self.candidate.form(&power.value).bit_len() / 8)?;
                self.compare(power, other, reach);
                self.compare(other, power, reach);
            }
        }
        Ok(())
    }

    /// `m − n ≥ k` gives `10^m ≥ 10^k · 10^n`, also for a negative `k`.
    fn compare(&mut self, a: &Power, b: &Power, reach: usize) {
        let gap = &a.exponent - &b.exponent;
        let k = self.candidate.form(&gap).min(reach.into());
        let Some(factor) = k.abs().to_usize().filter(|&size| size <= reach).map(power_of_ten) else { return };
        let excess = if k.is_negative() {
            a.value.scaled(&factor) - &b.value
        } else {
            &a.value - b.value.scaled(&factor)
        };
        self.offer(rules::ComparePowers, &[a.term, b.term], &[gap - Linear::constant(k)], &[excess]);
    }

    /// Formulas that keep each exponent as it is, and give its power the right value.
    pub(super) fn right_powers(&mut self) -> Vec<TermId> {
        let mut formulas = Vec::new();
        for Power { exponent, value, .. } in self.powers() {
            let current = self.candidate.form(&exponent);
            formulas.extend(
                intended_power(&current).map(|right| self.build.same(&value, &Linear::constant(right))),
            );
            formulas.push(self.build.same(&exponent, &Linear::constant(current)));
        }
        formulas
    }
}
