//! The limits on the work around queries: reading a command, and printing its reply.
//!
//! A refused command costs a client far more than an `unknown` does. So each limit has a margin here, within
//! which a script of ordinary commands is read to its end however tight its limits are.

use std::cell::Cell;
use std::time::{Duration, Instant};

use base::Stop;

use super::Settings;

/// A command may take this long even if a query may not, and so may all commands after the run's deadline.
const LEAST_TIME: Duration = Duration::from_millis(250);
/// Commands may add this much memory to what was first measured, even if that is above the limit.
const LEAST_MEMORY: usize = 16 << 20;
/// Of the time between two commands no more than this counts as work, since the client may have been idle.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// What the watch remembers.
#[derive(Default)]
pub(crate) struct Account {
    /// When the watch was first asked about the current command.
    began: Cell<Option<Instant>>,
    /// The time that commands have taken since the deadline, and when it was last added to.
    overdue: Cell<Option<(Duration, Instant)>>,
    first_measured: Cell<usize>,
    /// The memory that was still held after the limit was last hit. The allocator reuses it.
    pub(super) held_memory: usize,
    /// Whether the memory limit has stopped a command since anything was freed.
    pub(super) is_full: Cell<bool>,
}

impl Account {
    /// Whether the run is so far past its deadline that it must end.
    pub fn is_expired(&self) -> bool {
        self.overdue.get().is_some_and(|(time, _)| time > LEAST_TIME)
    }
}

pub(crate) struct Watch<'a> {
    settings: &'a Settings,
    account: &'a Account,
}

impl<'a> Watch<'a> {
    /// Starts the clock of one command, or of one reply.
    pub fn new(settings: &'a Settings, account: &'a Account) -> Self {
        account.began.set(None);
        Self { settings, account }
    }

    fn limits_of_run(&self, now: Instant, bytes: usize) -> Result<(), Stop> {
        let Self { settings, account } = self;
        if settings.is_interrupted() {
            return Err(Stop::Interrupted);
        }
        if settings.deadline.is_some_and(|deadline| now >= deadline) {
            let (time, last) = account.overdue.get().unwrap_or((Duration::ZERO, now));
            let most = if account.began.get().is_some() { Duration::MAX } else { LONGEST_PAUSE };
            account.overdue.set(Some((time + most.min(now - last), now)));
            if account.is_expired() {
                return Err(Stop::Timeout);
            }
        }
        let Some((most, in_use)) = settings.limits.memory else { return Ok(()) };
        let held = in_use(most.saturating_sub(bytes));
        if account.first_measured.get() == 0 {
            account.first_measured.set(held);
        }
        let allowed = most.max(account.held_memory).max(account.first_measured.get() + LEAST_MEMORY);
        if held.saturating_add(bytes) > allowed {
            account.is_full.set(true);
            return Err(Stop::Memory);
        }
        Ok(())
    }
}

impl smtlib::Watch for Watch<'_> {
    fn working(&self, bytes: usize) -> Result<(), Stop> {
        let now = Instant::now();
        self.limits_of_run(now, bytes)?;
        let began = self.account.began.get().unwrap_or(now);
        self.account.began.set(Some(began));
        let is_late = self.settings.limits.time.is_some_and(|time| now - began > time.max(LEAST_TIME));
        if is_late { Err(Stop::Timeout) } else { Ok(()) }
    }

    fn fetching(&self) -> Result<(), Stop> {
        self.limits_of_run(Instant::now(), 0)
    }
}
