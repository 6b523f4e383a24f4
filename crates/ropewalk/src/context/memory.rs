//! How much memory the process holds.
//!
//! A measurement takes a few system calls, so the last one stands for as long as the process could not have
//! reached the limit since.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::time::{Duration, Instant};

/// About the fastest that a process can fill new pages.
const BYTES_PER_NANOSECOND: usize = 4;
/// At the limit itself, measuring takes a few percent of the time.
const SHORTEST_WAIT: Duration = Duration::from_micros(500);
/// Most processes end sooner than this, and never measure.
const LONGEST_WAIT: Duration = Duration::from_millis(10);

thread_local! {
    /// When the last measurement was made, and its result.
    static LAST: Cell<Option<(Instant, usize)>> = const { Cell::new(None) };
}

/// The resident memory, or 0 where the system does not say.
pub(crate) fn resident_bytes(limit: usize) -> usize {
    recent("VmRSS:", limit)
}

/// The memory that was asked for, touched or not, which is what `ulimit` counts.
#[cfg(feature = "cli")]
pub(crate) fn reserved_bytes(limit: usize) -> usize {
    recent("VmData:", limit)
}

/// Makes the next call measure, as memory has just been freed.
pub(super) fn forget_measurement() {
    LAST.set(Instant::now().checked_sub(LONGEST_WAIT).map(|long_ago| (long_ago, 0)));
}

fn recent(field: &str, limit: usize) -> usize {
    let now = Instant::now();
    let (when, bytes) = LAST.get().unwrap_or((now, 0));
    let safe = Duration::from_nanos((limit.saturating_sub(bytes) / BYTES_PER_NANOSECOND) as u64);
    let is_due = now - when >= safe.clamp(SHORTEST_WAIT, LONGEST_WAIT);
    let last = if is_due { (now, measure(field).unwrap_or(0)) } else { (when, bytes) };
    LAST.set(Some(last));
    last.1
}

fn measure(field: &str) -> Option<usize> {
    let mut status = String::with_capacity(4096);
    File::open("/proc/self/status").ok()?.take(u64::MAX).read_to_string(&mut status).ok()?;
    let kilobytes = status.split_once(field)?.1.split_whitespace().next()?;
    kilobytes.parse::<usize>().ok()?.checked_mul(1024)
}
