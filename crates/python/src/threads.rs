//! Long work without the GIL, which Ctrl-C can still stop.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So work on that thread takes the GIL
//! back now and then, and asks.
//!
//! Invariant: no call waits for a lock, as its holder may be waiting for the GIL.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use ropewalk::Limits;

use crate::convert::StateError;

/// Short enough that Ctrl-C feels immediate.
const POLL: Duration = Duration::from_millis(20);

enum Watch {
    Due(Instant),
    /// Nothing runs here, or this is not the main thread.
    Off,
    /// A handler has raised this.
    Raised(PyErr),
}

thread_local! {
    static WATCH: RefCell<Watch> = const { RefCell::new(Watch::Off) };
}

pub fn exclusive<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    shared.try_lock().map_err(|_| StateError::new_err("another call is using this solver"))
}

fn run_handlers(py: Python<'_>) -> PyResult<Watch> {
    py.check_signals()?;
    let threading = py.import("threading")?;
    let is_main = threading.call_method0("current_thread")?.is(threading.call_method0("main_thread")?);
    Ok(if is_main { Watch::Due(Instant::now() + POLL) } else { Watch::Off })
}

/// A handler may run a query of its own, so the watch is not borrowed meanwhile.
fn is_interrupted() -> bool {
    if WATCH.with_borrow(|watch| matches!(watch, Watch::Due(due) if Instant::now() >= *due)) {
        WATCH.set(
            Python::try_attach(run_handlers).map_or(Watch::Off, |next| next.unwrap_or_else(Watch::Raised)),
        );
    }
    WATCH.with_borrow(|watch| matches!(watch, Watch::Raised(_)))
}

/// Limits under which work that is `interruptible` ends when a signal handler raises an exception.
pub fn heeding_signals() -> Limits {
    Limits::new().poll(is_interrupted)
}

pub fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let outer = WATCH.replace(Watch::Due(Instant::now() + POLL));
    let result = py.detach(work);
    if let Watch::Raised(error) = WATCH.replace(outer) { Err(error) } else { Ok(result) }
}
