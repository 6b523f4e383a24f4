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

/// The most bits in a number. Repeated squaring would otherwise fill any memory, and one product of this size
/// already takes a good part of a second.
pub const MOST_BITS: usize = 1 << 23;

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    Memory,
    Interrupted,
    /// The ticks ran out, or a procedure met a size that it refuses.
    Effort,
    /// A number would have more than [`MOST_BITS`] bits.
    HugeNumber,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Timeout => "timeout",
            Self::Memory => "memout",
            Self::Interrupted => "interrupted",
            Self::Effort => "resource limit",
            Self::HugeNumber => return write!(f, "a number has more than {MOST_BITS} bits"),
        })
    }
}

/// Gives the bytes in use. It is told the limit, so that it can spare itself a measurement while that is far.
type Gauge = fn(usize) -> usize;

/// What one query may spend.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub ticks: Option<u64>,
    /// The most bytes allowed, and how to find the bytes in use.
    pub memory: Option<(usize, Gauge)>,
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Is asked whenever the flag is looked at, on the thread that works. `true` is an interrupt.
    pub poll: Option<fn() -> bool>,
}

impl Limits {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.poll.is_some_and(|poll| poll())
    }
}

/// The running account of one query.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    deadline: Option<Instant>,
    spent: Cell<u64>,
    cap: Cell<u64>,
    next_poll: Cell<u64>,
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
        let (interrupt, poll) = (self.limits.interrupt.clone(), self.limits.poll);
        let aside = Self::new(Limits { ticks: Some(ticks), interrupt, poll, ..Limits::default() });
        Self { deadline: self.deadline, next_poll: Cell::new(ticks.min(POLL_TICKS)), ..aside }
    }

    /// Whether the clock, the memory limit or the interrupt flag has stopped some work.
    pub fn has_ended(&self) -> bool {
        self.ended.get().is_some()
    }

    /// Whether all the ticks are spent, as opposed to a procedure having refused a size.
    pub fn is_spent(&self) -> bool {
        self.spent() >= self.cap.get()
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
        if self.is_spent() {
            return Err(Stop::Effort);
        }
        self.next_poll.set(self.cap.get().min(self.spent().saturating_add(POLL_TICKS)));
        Ok(())
    }

    fn outside_limit(&self) -> Option<Stop> {
        if self.limits.is_interrupted() {
            return Some(Stop::Interrupted);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Some(Stop::Timeout);
        }
        let (most, in_use) = self.limits.memory?;
        (in_use(most) > most).then_some(Stop::Memory)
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
            (Limits { memory: Some((1, |_| 2)), ..Limits::default() }, Stop::Memory),
        ] {
            let budget = Budget::new(limits);
            assert_eq!(budget.turn(100, || spin(&budget)), Err(stop));
            assert_eq!(budget.charge(1), Err(stop));
        }
    }
}
