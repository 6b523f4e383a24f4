//! Running SMT-LIB text, and checking an answer to it.

use std::sync::Mutex;

use pyo3::prelude::*;
use ropewalk::{Reply, Verification};

use crate::convert::{RopewalkError, ScriptError, python_verdict};
use crate::limits::{Interrupt, Limits};
use crate::threads::{exclusive, interruptible};

/// The status, and what the checker says.
#[pyfunction]
pub fn verify(py: Python<'_>, script: &[u8], evidence: &[u8]) -> (&'static str, String) {
    match py.detach(|| ropewalk::verify(script, evidence)) {
        Verification::Verified(details) => ("verified", details),
        Verification::Incomplete(details) => ("incomplete", details),
        Verification::Rejected(details) => ("rejected", details),
    }
}

#[pyclass(frozen, module = "ropewalk._native")]
pub struct Session {
    session: Mutex<ropewalk::Session>,
    interrupt: ropewalk::Interrupt,
}

#[pymethods]
impl Session {
    #[new]
    fn new(limits: &Limits, interrupt: &Interrupt) -> Self {
        let mut session = ropewalk::Session::new();
        session.set_limits(limits.0.clone().interrupt(&interrupt.0));
        Self { session: session.into(), interrupt: interrupt.0.clone() }
    }

    /// The replies and the warnings. A call that is turned away must not clear the interrupt of one that runs.
    fn run(&self, py: Python<'_>, script: &[u8]) -> PyResult<(String, Vec<String>)> {
        let session = &mut *exclusive(&self.session)?;
        self.interrupt.clear();
        let replies = interruptible(py, || session.run(script))?.map_err(|error| {
            let (message, replies) = (error.message().to_owned(), error.replies().to_owned());
            ScriptError::new_err((message, error.line(), error.column(), replies))
        })?;
        Ok((replies, std::iter::from_fn(|| session.take_warning()).collect()))
    }

    /// Each reply as a verdict and its reason, or as `error` or `text` and what it says.
    fn replies(&self, py: Python<'_>, script: &[u8]) -> PyResult<Vec<(&'static str, String)>> {
        let (session, mut replies) = (&mut *exclusive(&self.session)?, Vec::new());
        interruptible(py, || session.run_with(script, |reply| replies.push(reply)))?;
        let convert = |reply| match reply {
            Reply::Verdict(verdict) => Ok(python_verdict(verdict)),
            Reply::Error(error) => Ok(("error", error.to_string())),
            Reply::Text(text) => Ok(("text", text)),
            other => Err(RopewalkError::new_err(format!("the reply {other:?} has no Python value"))),
        };
        replies.into_iter().map(convert).collect()
    }
}
