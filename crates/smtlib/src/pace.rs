//! How reading heeds the caller's limits.
//!
//! The reader asks its [`Watch`] once for each few kilobytes of text and each few thousand terms that it
//! builds, counted across commands. So a small script never asks, and a token costs one comparison.

use std::cell::Cell;

use base::Stop;

/// The bytes of text, or the steps of building, between two questions. Either takes some tens of microseconds.
pub(crate) const INTERVAL: usize = 4096;

/// The limits of whoever reads a script. An error refuses the current command.
pub trait Watch {
    /// Whether work on the current command may go on, and take `bytes` more of memory at once.
    fn working(&self, bytes: usize) -> Result<(), Stop>;

    /// Whether more of a long command may be fetched. The wait for its writer is no work on the command.
    fn fetching(&self) -> Result<(), Stop>;
}

pub(crate) struct Unlimited;

impl Watch for Unlimited {
    fn working(&self, _: usize) -> Result<(), Stop> {
        Ok(())
    }

    fn fetching(&self) -> Result<(), Stop> {
        Ok(())
    }
}

/// The account of one command.
pub(crate) struct Pace<'a> {
    pub watch: &'a dyn Watch,
    /// The steps since the watch was last asked.
    pub steps: Cell<usize>,
    pub stopped: Cell<Option<Stop>>,
}

impl<'a> Pace<'a> {
    pub fn new(watch: &'a dyn Watch, steps: usize) -> Self {
        Self { watch, steps: steps.into(), stopped: None.into() }
    }

    pub fn unlimited() -> Self {
        Self::new(&Unlimited, 0)
    }

    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), Stop> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() < INTERVAL { Ok(()) } else { self.ask(0) }
    }

    #[cold]
    pub fn ask(&self, bytes: usize) -> Result<(), Stop> {
        self.steps.set(0);
        self.watch.working(bytes).inspect_err(|&stop| self.stopped.set(Some(stop)))
    }
}
