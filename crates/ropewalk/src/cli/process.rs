//! The limits that come from the operating system: memory and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use base::Limits;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::context::resident_bytes;

const DEFAULT_MEGABYTES: u64 = 4096;
/// The share of a resource limit to use. A vector that doubles counts twice against it, and then fails.
const PERCENT_OF_RESOURCE_LIMIT: u64 = 40;

/// `megabytes` of 0 means no limit.
pub(super) fn limit_memory(limits: &mut Limits, megabytes: Option<u64>) {
    let bytes = match megabytes {
        Some(0) => u64::MAX,
        Some(megabytes) => megabytes.saturating_mul(1 << 20),
        None => (DEFAULT_MEGABYTES << 20).min(resource_limit() / 100 * PERCENT_OF_RESOURCE_LIMIT),
    };
    limits.memory = Some((bytes.try_into().unwrap_or(usize::MAX), resident_bytes));
}

/// The flag is down only during a query. So Ctrl-C stops a query, and at any other time the process.
pub(super) fn catch_interrupts(limits: &mut Limits) {
    let interrupt = Arc::new(AtomicBool::new(true));
    let registered = flag::register_conditional_default(SIGINT, interrupt.clone())
        .and_then(|_| flag::register(SIGINT, interrupt.clone()));
    limits.interrupt = registered.ok().map(|_| interrupt);
}

#[cfg(target_os = "linux")]
fn resource_limit() -> u64 {
    use rlimit::Resource;
    Resource::DATA.get_soft().unwrap_or(u64::MAX).min(Resource::AS.get_soft().unwrap_or(u64::MAX))
}

#[cfg(not(target_os = "linux"))]
fn resource_limit() -> u64 {
    u64::MAX
}
