//! The limits that come from the operating system: memory and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use base::Limits;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::context::{reserved_bytes, resident_bytes};

const DEFAULT_MEGABYTES: u64 = 4096;
/// The share of a resource limit to use. A vector that doubles counts twice against it, and then fails.
const PERCENT_OF_RESOURCE_LIMIT: u64 = 40;

/// `megabytes` of 0 means no limit but the share of a resource limit.
pub(super) fn limit_memory(limits: &mut Limits, megabytes: Option<u64>) {
    let wanted = match megabytes.unwrap_or(DEFAULT_MEGABYTES) {
        0 => u64::MAX,
        megabytes => megabytes.saturating_mul(1 << 20),
    };
    let bytes = |count: u64| count.try_into().unwrap_or(usize::MAX);
    limits.memory = Some(match resource_limit() {
        u64::MAX => (bytes(wanted), resident_bytes),
        // A user who asks for more than the share may be right, and at worst meets the allocator's error.
        limit if megabytes.is_some() && wanted < limit => (bytes(wanted), resident_bytes),
        limit if limit / 100 * PERCENT_OF_RESOURCE_LIMIT > wanted => (bytes(wanted), resident_bytes),
        limit => (bytes(limit / 100 * PERCENT_OF_RESOURCE_LIMIT), reserved_bytes),
    });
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
