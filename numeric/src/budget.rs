//! The time, memory and cancellation of one call. Every unbounded loop polls it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub const DEFAULT_MEMORY_BYTES: u64 = 1 << 30;

/// Which part of the budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
    Cancelled,
}

/// Made on the thread that does the work, since memory is counted by thread.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    memory_bytes: u64,
    live_at_start: i64,
    cancelled: Arc<AtomicBool>,
}

thread_local! {
    static LIVE_BYTES: Cell<i64> = const { Cell::new(0) };
}

/// For a global allocator to report each change in this thread's live bytes.
///
/// Without one, only the predictions passed to [`Budget::require`] bound memory.
#[inline]
pub fn note_allocation(change: i64) {
    LIVE_BYTES.with(|live| live.set(live.get().wrapping_add(change)));
}

impl Budget {
    pub fn new(time: Duration, memory_bytes: u64, cancelled: Arc<AtomicBool>) -> Self {
        Self {
            deadline: Instant::now().checked_add(time),
            memory_bytes,
            live_at_start: LIVE_BYTES.get(),
            cancelled,
        }
    }

    /// No deadline, and the default memory.
    pub fn unhurried() -> Self {
        Self::new(Duration::MAX, DEFAULT_MEMORY_BYTES, Arc::default())
    }

    /// The same, but out of time once `share` of the time now left has passed.
    pub fn sooner(&self, share: f64) -> Self {
        let now = Instant::now();
        let deadline = self
            .deadline
            .map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share));
        Self {
            deadline,
            ..self.clone()
        }
    }

    /// Reads the clock (some 25 ns), so the tightest loops call it every few hundred rounds.
    pub fn poll(&self) -> Result<(), Exhausted> {
        self.require(0)
    }

    /// Polls, and fails now if something predicted to take `bytes` would not fit.
    pub fn require(&self, bytes: u64) -> Result<(), Exhausted> {
        let live = u64::try_from(LIVE_BYTES.get().wrapping_sub(self.live_at_start)).unwrap_or(0);
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Exhausted::Cancelled)
        } else if live.saturating_add(bytes) > self.memory_bytes {
            Err(Exhausted::Memory)
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_part_that_ran_out() {
        let flag = Arc::new(AtomicBool::new(false));
        let budget = Budget::new(Duration::MAX, 100, flag.clone());
        assert_eq!(budget.require(100), Ok(()));
        note_allocation(60);
        assert_eq!(budget.require(50), Err(Exhausted::Memory));
        flag.store(true, Ordering::Relaxed);
        assert_eq!(budget.poll(), Err(Exhausted::Cancelled));
        assert_eq!(
            Budget::new(Duration::ZERO, 100, Arc::default()).poll(),
            Err(Exhausted::Time)
        );
    }
}
