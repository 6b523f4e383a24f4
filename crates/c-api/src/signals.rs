//! Ctrl-C during a query. As in Z3, it ends the query and the program does not see it.
//!
//! A query takes the signal over only once it has run for a while, so that a short one makes no system call.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A query polls about every tenth of a millisecond.
const IDLE_POLLS: u32 = 16;

static SIGNALS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// The polls of this thread's query, and the number of signals before it.
    static QUERY: Cell<Option<(u32, u32)>> = const { Cell::new(None) };
}

/// Lasts as long as a query.
pub struct Watch(());

impl Watch {
    pub fn start() -> Self {
        QUERY.set(Some((0, SIGNALS.load(Relaxed))));
        Self(())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if QUERY.take().is_some_and(|(polls, _)| polls >= IDLE_POLLS) {
            system::give_back();
        }
    }
}

/// Whether there has been a signal since this thread's `Watch` started.
pub fn poll() -> bool {
    let Some((polls, before)) = QUERY.get() else { return false };
    QUERY.set(Some((polls.saturating_add(1), before)));
    if polls == IDLE_POLLS - 1 {
        system::take_over();
    }
    SIGNALS.load(Relaxed) != before
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    use std::sync::Mutex;

    use crate::context::lock;

    /// How many queries listen, and what the program had in place before the first.
    static LISTENERS: Mutex<(usize, Option<libc::sigaction>)> = Mutex::new((0, None));

    extern "C" fn note(_: libc::c_int) {
        super::SIGNALS.fetch_add(1, super::Relaxed);
    }

    pub fn take_over() {
        let mut listeners = lock(&LISTENERS);
        listeners.0 += 1;
        listeners.1.get_or_insert_with(|| {
            // SAFETY: zeros are a valid `sigaction`, and the handler only adds to an atomic.
            unsafe {
                let (mut ours, mut theirs): (libc::sigaction, _) = std::mem::zeroed();
                libc::sigaction(libc::SIGINT, std::ptr::null(), &mut theirs);
                (ours.sa_sigaction, ours.sa_flags) = (note as *const () as usize, libc::SA_RESTART);
                if theirs.sa_sigaction != libc::SIG_IGN {
                    libc::sigaction(libc::SIGINT, &ours, std::ptr::null_mut());
                }
                theirs
            }
        });
    }

    pub fn give_back() {
        let mut listeners = lock(&LISTENERS);
        listeners.0 -= 1;
        if let (0, Some(theirs)) = *listeners {
            // SAFETY: the system gave this very `sigaction`.
            unsafe { libc::sigaction(libc::SIGINT, &theirs, std::ptr::null_mut()) };
            listeners.1 = None;
        }
    }
}

#[cfg(not(unix))]
mod system {
    pub fn take_over() {}

    pub fn give_back() {}
}
