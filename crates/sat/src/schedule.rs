//! When to restart, to forget clauses, and to switch between justification and activity order.
//!
//! Each search starts in justification order, which assigns the least. One that turns out hard alternates
//! with ever longer stretches of activity order, which is far stronger on Boolean structure.

/// The conflicts of a search's first stretch. Most queries end within it.
const FIRST_STRETCH: u64 = 300;
/// A stretch in activity order is this many times as long as the one before it.
const ACTIVITY_SHARE: u64 = 4;
const LUBY_UNIT: u64 = 100;
/// Agile restarts come when recent glue exceeds the long-run average by this factor.
const GLUE_MARGIN: f64 = 1.1;
const SHORTEST_RUN: u64 = 10;
const RECENT_WINDOW: f64 = 32.0;
const LONG_WINDOW: f64 = 8192.0;
/// The gap between reductions starts here and grows, so that the search stays complete.
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_GROWTH: u64 = 200;

#[derive(Default)]
pub struct Schedule {
    pub conflicts: u64,
    pub restarts: u64,
    pub reductions: u64,
    stretch: u64,
    in_stretch: u64,
    since_restart: u64,
    since_reduction: u64,
    /// Knuth's reluctant doubling, less one in each part, which yields the Luby sequence.
    luby: (u64, u64),
    recent_glue: f64,
    long_glue: f64,
}

impl Schedule {
    pub fn end_search(&mut self) {
        (self.stretch, self.in_stretch) = (0, 0);
    }

    pub fn by_activity(&self) -> bool {
        self.stretch % 2 == 1
    }

    pub fn record_conflict(&mut self, glue: usize) {
        self.conflicts += 1;
        self.in_stretch += 1;
        self.since_restart += 1;
        self.since_reduction += 1;
        let seen = self.conflicts as f64;
        self.recent_glue += (glue as f64 - self.recent_glue) / RECENT_WINDOW.min(seen);
        self.long_glue += (glue as f64 - self.long_glue) / LONG_WINDOW.min(seen);
    }

    pub fn reduction_is_due(&self) -> bool {
        self.since_reduction >= FIRST_REDUCTION + REDUCTION_GROWTH * self.reductions
    }

    pub fn record_reduction(&mut self) {
        self.reductions += 1;
        self.since_reduction = 0;
    }

    /// Whether to restart now. If so, the restart is counted.
    pub fn take_restart(&mut self) -> bool {
        let share = if self.by_activity() { ACTIVITY_SHARE } else { 1 };
        if self.in_stretch >= FIRST_STRETCH * share * (self.stretch / 2 + 1) {
            self.stretch += 1;
            self.in_stretch = 0;
        } else if self.stretch % 4 == 1 {
            // Every other activity stretch restarts eagerly, which suits refutations.
            if self.since_restart < SHORTEST_RUN || self.recent_glue <= GLUE_MARGIN * self.long_glue {
                return false;
            }
        } else {
            let (count, run) = (self.luby.0 + 1, self.luby.1 + 1);
            if self.since_restart < LUBY_UNIT * run {
                return false;
            }
            self.luby =
                if 1 << count.trailing_zeros() == run { (count, 0) } else { (count - 1, 2 * run - 1) };
        }
        self.restarts += 1;
        self.since_restart = 0;
        true
    }
}
