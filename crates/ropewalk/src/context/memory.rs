//! How much memory the process holds.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Little can be allocated this soon, and most processes end before they ever measure.
const FIRST_MEASUREMENT: Duration = Duration::from_millis(10);

/// The memory in use, or 0 where the system does not say.
pub(crate) fn resident_bytes() -> usize {
    thread_local!(static LAST: Cell<Option<(Instant, usize)>> = const { Cell::new(None) });
    let now = Instant::now();
    match LAST.get() {
        Some((when, bytes)) if now - when < FIRST_MEASUREMENT => bytes,
        last => {
            let bytes = last.and_then(|_| measure()).unwrap_or(0);
            LAST.set(Some((now, bytes)));
            bytes
        }
    }
}

fn measure() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    kilobytes.parse::<usize>().ok()?.checked_mul(1024)
}
