//! Long work without the GIL, which Ctrl-C can still stop.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So that thread hands the work
//! to another and keeps asking. The worker ends before the call returns, so a later `fork` is safe.
//!
//! Invariant: no call waits for a lock, as its holder may be waiting for the GIL.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;
use ropewalk::Interrupt;

use crate::convert::StateError;

/// Short enough that Ctrl-C feels immediate.
const POLL: Duration = Duration::from_millis(20);

pub fn exclusive<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    shared.try_lock().map_err(|_| StateError::new_err("another call is using this solver"))
}

/// Raises `interrupt`, which `work` must heed, when a signal handler raises an exception.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    interrupt: &Interrupt,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let threading = py.import("threading")?;
    if !threading.call_method0("current_thread")?.is(threading.call_method0("main_thread")?) {
        return Ok(py.detach(work));
    }
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work()
            })?;
            while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.raise())?;
            }
            Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    })
}
