//! Keeps the total length of the strings short: at most 64, or about twice the greatest bound that was given up.
//!
//! The bound is an assumption, so a refutation that uses it only raises it. Short candidates make readable
//! models, and stop the search from following one ever longer solution that is not there.

use base::Int;

/// A total up to this is short enough at first.
const GENEROUS_TOTAL: i64 = 64;
/// After this many rounds, or a few that took this long, even that is cut down and doubled from the bottom.
/// Rounds that unfold a replacement grow costly long before they are many.
const PATIENT_ROUNDS: u64 = 48;
const PATIENT_TICKS: u64 = 1_500_000;
const FEW_ROUNDS: u64 = 6;
const STRICT_TOTAL: i64 = 3;

pub struct LengthSearch {
    binary: bool,
    /// No model is looked for at or below this total any more.
    refuted: Int,
    pub bound: Option<Int>,
}

impl LengthSearch {
    pub fn new(binary: bool) -> Self {
        Self { binary, refuted: Int::small(-1), bound: None }
    }

    /// Lowers the bound if a candidate with this total is needlessly long, and says whether it did.
    pub fn tighten(&mut self, total: &Int, rounds: u64, ticks: u64) -> bool {
        let is_patient = rounds < if ticks < PATIENT_TICKS { PATIENT_ROUNDS } else { FEW_ROUNDS };
        let floor = Int::small(if is_patient { GENEROUS_TOTAL } else { STRICT_TOTAL });
        let fair = if self.binary { (&self.refuted * 2 + 2).max(floor.clone()) } else { &self.refuted + 1 };
        if *total <= fair {
            return false;
        }
        // Bisecting the exponent finds the magnitude of a forced length like 2^64 in a few steps.
        let middle =
            Int::power_of_two((self.refuted.bit_len() + total.bit_len()) / 2 - usize::from(*total > 1));
        self.bound = Some(if self.binary && self.refuted >= floor { fair.max(middle) } else { fair });
        true
    }

    /// Raises the total that counts as short enough, and drops the bound.
    pub fn allow(&mut self, growth: Int) {
        self.refuted += growth;
        self.bound = None;
    }

    /// Gives up on the totals within the bound.
    pub fn relax(&mut self) {
        if let Some(bound) = self.bound.take() {
            self.refuted = bound;
        }
    }
}
