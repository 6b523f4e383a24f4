//! The one budget that every loop charges.
//!
//! Ticks are deterministic and decide how procedures take turns. The clock, the memory limit and the
//! interrupt flag only ever end a whole query, so a run that finishes repeats exactly.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Ticks between looks at the clock. A tick stands for some tens of nanoseconds.
const POLL_TICKS: u64 = 4096;
/// Measuring memory takes a system call, so it happens far more rarely than a look at the clock.
const MEMORY_POLL: Duration = Duration::from_millis(4);

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    Memory,
    Interrupted,
    /// The ticks ran out, or a procedure met a size that it refuses.
    Effort,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Timeout => "timeout",
            Self::Memory => "memout",
            Self::Interrupted => "interrupted",
            Self::Effort => "resource limit",
        })
    }
}

/// What one query may spend.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub ticks: Option<u64>,
    /// The most bytes allowed, and how to measure the bytes in use.
    pub memory: Option<(usize, fn() -> usize)>,
    pub interrupt: Option<Arc<AtomicBool>>,
}

/// The running account of one query.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    deadline: Option<Instant>,
    spent: Cell<u64>,
    cap: Cell<u64>,
    next_poll: Cell<u64>,
    memory_polled: Cell<Option<Instant>>,
    ended: Cell<Option<Stop>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::unlimited()
    }
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self {
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            spent: Cell::new(0),
            cap: Cell::new(limits.ticks.unwrap_or(u64::MAX)),
            next_poll: Cell::new(0),
            memory_polled: Cell::new(None),
            ended: Cell::new(None),
            limits,
        }
    }

    pub fn unlimited() -> Self {
        Self::new(Limits::default())
    }

    pub fn of_ticks(ticks: u64) -> Self {
        Self::new(Limits { ticks: Some(ticks), ..Limits::default() })
    }

    /// A separate account of `ticks`, which the deadline and the interrupt flag of this one also end.
    pub fn aside(&self, ticks: u64) -> Self {
        let interrupt = self.limits.interrupt.clone();
        let aside = Self::new(Limits { ticks: Some(ticks), interrupt, ..Limits::default() });
        Self { deadline: self.deadline, next_poll: Cell::new(ticks.min(POLL_TICKS)), ..aside }
    }

    /// Whether the clock, the memory limit or the interrupt flag has stopped some work.
    pub fn has_ended(&self) -> bool {
        self.ended.get().is_some()
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    #[inline]
    pub fn charge(&self, ticks: usize) -> Result<(), Stop> {
        let spent = self.spent.get().saturating_add(ticks as u64);
        self.spent.set(spent);
        if spent < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    /// Gives `work` a turn of at most `ticks`. `Ok(None)` means that it gave up and the query goes on.
    pub fn turn<T>(&self, ticks: u64, work: impl FnOnce() -> Result<T, Stop>) -> Result<Option<T>, Stop> {
        let (start, outer) = (self.spent(), self.cap.get());
        let cap = outer.min(start.saturating_add(ticks));
        self.cap.set(cap);
        self.next_poll.set(self.next_poll.get().min(cap));
        let result = work();
        // A charge that was refused stands for work that was never done.
        self.spent.set(self.spent().min(cap.max(start)));
        self.cap.set(outer);
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Effort) if self.spent() < outer => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    #[cold]
    fn poll(&self) -> Result<(), Stop> {
        if let Some(stop) = self.ended.get().or_else(|| self.outside_limit()) {
            self.ended.set(Some(stop));
            return Err(stop);
        }
        if self.spent() >= self.cap.get() {
            return Err(Stop::Effort);
        }
        self.next_poll.set(self.cap.get().min(self.spent().saturating_add(POLL_TICKS)));
        Ok(())
    }

    fn outside_limit(&self) -> Option<Stop> {
        if self.limits.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Stop::Interrupted);
        }
        if self.deadline.is_none() && self.limits.memory.is_none() {
            return None;
        }
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Some(Stop::Timeout);
        }
        let (most, in_use) = self.limits.memory?;
        if self.memory_polled.get().is_some_and(|last| now - last < MEMORY_POLL) {
            return None;
        }
        self.memory_polled.set(Some(now));
        (in_use() > most).then_some(Stop::Memory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spin(budget: &Budget) -> Result<(), Stop> {
        loop {
            budget.charge(7)?;
        }
    }

    #[test]
    fn a_turn_ends_without_ending_the_query() {
        let budget = Budget::of_ticks(1000);
        assert_eq!(budget.turn(100, || spin(&budget)), Ok(None));
        assert_eq!(budget.turn(100, || budget.charge(usize::MAX)), Ok(None));
        assert_eq!(budget.turn(100, || budget.charge(5)), Ok(Some(())));
        assert_eq!(budget.turn(5000, || spin(&budget)), Err(Stop::Effort));
    }

    #[test]
    fn work_aside_has_its_own_ticks_and_the_same_deadline() {
        let budget = Budget::of_ticks(10);
        assert_eq!(budget.aside(100).charge(50), Ok(()));
        assert_eq!((spin(&budget.aside(100)), budget.spent()), (Err(Stop::Effort), 0));
        let late = Budget::new(Limits { time: Some(Duration::ZERO), ..Limits::default() });
        assert_eq!(spin(&late.aside(u64::MAX)), Err(Stop::Timeout));
    }

    #[test]
    fn outside_limits_end_every_turn() {
        let interrupt = Some(Arc::new(AtomicBool::new(true)));
        for (limits, stop) in [
            (Limits { interrupt, ..Limits::default() }, Stop::Interrupted),
            (Limits { time: Some(Duration::ZERO), ..Limits::default() }, Stop::Timeout),
            (Limits { memory: Some((1, || 2)), ..Limits::default() }, Stop::Memory),
        ] {
            let budget = Budget::new(limits);
            assert_eq!(budget.turn(100, || spin(&budget)), Err(stop));
            assert_eq!(budget.charge(1), Err(stop));
        }
    }
}
