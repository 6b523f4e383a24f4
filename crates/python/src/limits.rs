//! What a query may spend.

use std::time::Duration;

use pyo3::prelude::*;

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Interrupt(pub ropewalk::Interrupt);

#[pymethods]
impl Interrupt {
    #[new]
    fn new() -> Self {
        Self(ropewalk::Interrupt::new())
    }

    fn set(&self) {
        self.0.raise();
    }

    fn clear(&self) {
        self.0.clear();
    }
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Limits(pub ropewalk::Limits);

#[pymethods]
impl Limits {
    /// 0 is no limit.
    #[new]
    fn new(milliseconds: u64, effort: u64, megabytes: usize) -> Self {
        let mut limits = crate::threads::heeding_signals();
        if milliseconds > 0 {
            limits = limits.time(Duration::from_millis(milliseconds));
        }
        if effort > 0 {
            limits = limits.effort(effort);
        }
        if megabytes > 0 {
            limits = limits.memory(megabytes.saturating_mul(1 << 20));
        }
        Self(limits)
    }
}
