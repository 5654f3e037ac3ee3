//! The time, memory and cancellation of one call. Every unbounded loop polls it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub const DEFAULT_MEMORY_BYTES: u64 = 1 << 30;
/// Under a limit on the process, the room is measured again each time a call has grown by this.
const MEASURING_STEP: u64 = 2 << 20;
/// Left for the server, so that it can still reply.
const RESERVE: u64 = 48 << 20;

static ROOM: OnceLock<fn() -> u64> = OnceLock::new();

/// Bounds every budget by `room`, which says how many more bytes the process may take.
pub fn bound_by(room: fn() -> u64) {
    ROOM.get_or_init(|| room);
}

/// How many more bytes the process may take.
pub fn room() -> u64 {
    ROOM.get().map_or(u64::MAX, |room| room())
}

/// Which part of the budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
    Cancelled,
}

/// What a call and whoever waits for it tell each other.
#[derive(Debug, Default)]
pub struct Signals {
    cancelled: AtomicBool,
    progress: Mutex<Option<String>>,
}

impl Signals {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The last thing that the work said of itself.
    pub fn progress(&self) -> Option<String> {
        self.stage().clone()
    }

    fn stage(&self) -> MutexGuard<'_, Option<String>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Made on the thread that does the work, since memory is counted by thread.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    memory_bytes: u64,
    live_at_start: i64,
    signals: Arc<Signals>,
}

thread_local! {
    static LIVE_BYTES: Cell<i64> = const { Cell::new(0) };
    /// The live bytes of this thread's call, when there was last seen to be room.
    static MEASURED_AT: Cell<u64> = const { Cell::new(0) };
}

/// For a global allocator to report each change in this thread's live bytes.
///
/// Without one, only the predictions passed to [`Budget::require`] bound memory.
#[inline]
pub fn note_allocation(change: i64) {
    LIVE_BYTES.with(|live| live.set(live.get().wrapping_add(change)));
}

impl Budget {
    pub fn new(time: Duration, memory_bytes: u64, signals: Arc<Signals>) -> Self {
        MEASURED_AT.set(0);
        Self {
            deadline: Instant::now().checked_add(time),
            memory_bytes,
            live_at_start: LIVE_BYTES.get(),
            signals,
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

    /// Says how far a long computation has come, such as "degree 9, 412 pairs left".
    pub fn report(&self, progress: String) {
        *self.signals.stage() = Some(progress);
    }

    /// Reads the clock (some 25 ns), so the tightest loops call it every few hundred rounds.
    pub fn poll(&self) -> Result<(), Exhausted> {
        self.require(0)
    }

    /// Polls, and fails now if something predicted to take `bytes` would not fit.
    pub fn require(&self, bytes: u64) -> Result<(), Exhausted> {
        // Work with a budget of its own, such as an unhurried one, is still part of some call.
        veracas_parser::halt::checkpoint();
        if self.signals.is_cancelled() {
            Err(Exhausted::Cancelled)
        } else if !self.fits(bytes, 0) {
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

    /// Why work that does not poll must be halted before a step that takes `time`, if it must.
    ///
    /// It allows a little more than `poll`, so that work which polls ends in good order first.
    pub fn overdraft(&self, time: Duration) -> Option<Exhausted> {
        const SLACK: Duration = Duration::from_millis(100);
        let is_too_long =
            |deadline: Instant| time > SLACK + deadline.saturating_duration_since(Instant::now());
        if !self.fits(0, RESERVE / 2) {
            Some(Exhausted::Memory)
        } else {
            (time > SLACK && self.deadline.is_some_and(is_too_long)).then_some(Exhausted::Time)
        }
    }

    fn fits(&self, bytes: u64, slack: u64) -> bool {
        let live = u64::try_from(LIVE_BYTES.get().wrapping_sub(self.live_at_start)).unwrap_or(0);
        let wanted = live.saturating_add(bytes);
        if wanted > self.memory_bytes.saturating_add(slack) {
            return false;
        }
        if wanted <= MEASURED_AT.get() + MEASURING_STEP {
            return true;
        }
        // The next allocation may be a table that doubles, beside its old self.
        let (needed, room) = (wanted.saturating_add(live + RESERVE), room());
        if needed <= room {
            MEASURED_AT.set(live);
        }
        needed <= room.saturating_add(slack)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_part_that_ran_out() {
        let flag = Arc::new(Signals::default());
        let budget = Budget::new(Duration::MAX, 100, flag.clone());
        assert_eq!(budget.require(100), Ok(()));
        note_allocation(60);
        assert_eq!(budget.require(50), Err(Exhausted::Memory));
        flag.cancel();
        assert_eq!(budget.poll(), Err(Exhausted::Cancelled));
        assert_eq!(
            Budget::new(Duration::ZERO, 100, Arc::default()).poll(),
            Err(Exhausted::Time)
        );
    }
}
