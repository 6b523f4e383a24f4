//! What a query may spend, and why one ends without an answer.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base::Stop;

use crate::context::{Settings, resident_bytes};

/// What each query may spend. The default has no limit.
///
/// ```
/// # use std::time::Duration;
/// let mut solver = ropewalk::Solver::new();
/// solver.set_limits(ropewalk::Limits::new().time(Duration::from_secs(2)).memory(1 << 30));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits(pub(super) base::Limits);

impl Limits {
    /// No limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the wall-clock time.
    pub fn time(self, most: Duration) -> Self {
        Self(base::Limits { time: Some(most), ..self.0 })
    }

    /// Limits the work, in steps of some tens of nanoseconds. A query then ends alike on every machine.
    pub fn effort(self, steps: u64) -> Self {
        Self(base::Limits { ticks: Some(steps), ..self.0 })
    }

    /// Limits the resident memory of the whole process. Only Linux measures it.
    pub fn memory(self, bytes: usize) -> Self {
        Self(base::Limits { memory: Some((bytes, resident_bytes)), ..self.0 })
    }

    /// Ends a query once `interrupt` is raised.
    pub fn interrupt(self, interrupt: &Interrupt) -> Self {
        Self(base::Limits { interrupt: Some(interrupt.0.clone()), ..self.0 })
    }

    /// Asks `is_interrupted` often, on the thread that works, and ends a query once it says so.
    /// It serves a caller that must look for signals itself.
    pub fn poll(self, is_interrupted: fn() -> bool) -> Self {
        Self(base::Limits { poll: Some(is_interrupted), ..self.0 })
    }

    pub(crate) fn apply_to(&self, settings: &mut Settings) {
        (settings.limits, settings.sticky_interrupt) = (self.0.clone(), true);
    }
}

/// A flag that stops work from another thread. Clones share it, and so may any number of solvers.
///
/// It stays raised until it is cleared, so a query that has not started yet cannot miss it.
///
/// ```
/// use ropewalk::{Interrupt, Limits, Reason, Solver, Str, Verdict};
///
/// let (interrupt, mut solver) = (Interrupt::new(), Solver::new());
/// solver.set_limits(Limits::new().interrupt(&interrupt));
/// solver.assert(Str::var("x").contains("a"))?;
/// interrupt.raise();
/// assert_eq!(solver.check(), Verdict::Unknown(Reason::Interrupted));
/// interrupt.clear();
/// assert_eq!(solver.check(), Verdict::Sat);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the running query, and every later one until [`clear`](Self::clear).
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets queries run again.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The time ran out.
    Timeout,
    /// The memory limit was passed.
    Memory,
    /// The [`Interrupt`] was raised.
    Interrupted,
    /// The effort ran out.
    Effort,
    /// The query is beyond Ropewalk's procedures. The text says where, and may change between versions.
    Incomplete(String),
}

const STOPS: [(Stop, Reason); 4] = [
    (Stop::Timeout, Reason::Timeout),
    (Stop::Memory, Reason::Memory),
    (Stop::Interrupted, Reason::Interrupted),
    (Stop::Effort, Reason::Effort),
];

impl Reason {
    pub(super) fn of(text: &str) -> Self {
        let known = STOPS.into_iter().find(|(stop, _)| stop.to_string() == text);
        known.map_or_else(|| Self::Incomplete(text.into()), |(_, reason)| reason)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Incomplete(text) => f.write_str(text),
            _ => STOPS.iter().filter(|(_, reason)| reason == self).try_for_each(|(stop, _)| stop.fmt(f)),
        }
    }
}
