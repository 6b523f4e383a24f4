//! Running SMT-LIB text.

use std::sync::Mutex;

use pyo3::prelude::*;
use ropewalk::Reply;

use crate::convert::{RopewalkError, ScriptError, python_verdict};
use crate::limits::{Interrupt, Limits};
use crate::threads::{exclusive, interruptible};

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

    fn run(&self, py: Python<'_>, script: &[u8]) -> PyResult<String> {
        let session = &mut *exclusive(&self.session)?;
        interruptible(py, &self.interrupt, || session.run(script))?.map_err(|error| {
            let (message, replies) = (error.message().to_owned(), error.replies().to_owned());
            ScriptError::new_err((message, error.line(), error.column(), replies))
        })
    }

    /// Each reply as a verdict and its reason, or as `error` or `text` and what it says.
    fn replies(&self, py: Python<'_>, script: &[u8]) -> PyResult<Vec<(&'static str, String)>> {
        let (session, mut replies) = (&mut *exclusive(&self.session)?, Vec::new());
        interruptible(py, &self.interrupt, || session.run_with(script, |reply| replies.push(reply)))?;
        let convert = |reply| match reply {
            Reply::Verdict(verdict) => Ok(python_verdict(verdict)),
            Reply::Error(error) => Ok(("error", error.to_string())),
            Reply::Text(text) => Ok(("text", text)),
            other => Err(RopewalkError::new_err(format!("the reply {other:?} has no Python value"))),
        };
        replies.into_iter().map(convert).collect()
    }
}
