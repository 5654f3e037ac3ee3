//! Keeps calls within `ulimit -v`, past which a failed allocation would abort the process. Linux only.

use std::fs;
use std::sync::OnceLock;

use veracas_numeric::budget;

use crate::allocator;

static LIMIT: OnceLock<u64> = OnceLock::new();

/// Call it before any thread is started.
pub fn heed_limit() {
    if let Some(limit) = number_after("/proc/self/limits", "Max address space") {
        LIMIT.get_or_init(|| limit);
        // Each arena reserves 64 MiB, used or not.
        allocator::limit_arenas(limit >> 30);
        budget::bound_by(room);
    }
}

fn room() -> u64 {
    let used = number_after("/proc/self/status", "VmSize:").unwrap_or(0) << 10;
    LIMIT
        .get()
        .map_or(u64::MAX, |limit| limit.saturating_sub(used))
}

fn number_after(path: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let (_, rest) = text.split_once(label)?;
    rest.split_whitespace().next()?.parse().ok()
}
