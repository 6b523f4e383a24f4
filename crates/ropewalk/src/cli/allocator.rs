//! The last resort when the system refuses memory: an error and an exit, where Rust would abort.
//!
//! The memory limit is polled, so one large request can pass `ulimit` between two polls. Stable Rust offers
//! no hook for that moment but the allocator itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;

use super::FAILED;

/// Where the last words go, if not to standard output as a reply.
#[derive(Clone, Copy)]
pub(super) enum Listener {
    StandardError,
    /// The parent of a batch's child, which reads this record.
    Batch(&'static str),
}

pub(super) static LISTENER: OnceLock<Listener> = OnceLock::new();

/// The system's allocator, but for what a failure does.
pub struct Allocator;

/// Allocates nothing, as the streams have their buffers before any input is read.
#[cold]
fn out_of_memory() -> ! {
    const ERROR: &[u8] = b"(error \"out of memory; the rest of the input is skipped\")\n";
    let (_, status) = match LISTENER.get() {
        None => (io::stdout().write_all(ERROR), FAILED),
        Some(Listener::StandardError) => (io::stderr().write_all(ERROR), FAILED),
        Some(Listener::Batch(record)) => (io::stdout().write_all(record.as_bytes()), 0),
    };
    std::process::exit(status.into())
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

// SAFETY: each method passes its arguments to `System` unchanged, under the same contract, and returns the
// block that it got. `out_of_memory` ends the process without unwinding.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(block, layout) }
    }
}
