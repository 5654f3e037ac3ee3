//! The net beneath the budget: stops a thread that works on after its reply has gone.
//!
//! Algorithms poll their budget, and end in good order. Walks, printers and arithmetic have none, and
//! on a large enough input any of them can run for minutes. So what they all pass through, such as
//! the making of a node, calls [`checkpoint`], from which the thread's watcher may unwind.
//!
//! It is in this crate because every other uses it. No lock may be held across a checkpoint.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Checkpoints between two looks of a watcher that has not been alerted.
const INTERVAL: u32 = 256;

/// Given how long the next step is foreseen to take.
type Watcher = Box<dyn Fn(Duration)>;

static ALERTS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// Checkpoints until the next look, and the count of alerts at the last.
    static PACE: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

/// Replaces this thread's watcher, and gives back the one it had.
pub fn watch(watcher: Option<Watcher>) -> Option<Watcher> {
    WATCHER.replace(watcher)
}

/// Makes every thread's watcher look at its next checkpoint.
pub fn alert() {
    ALERTS.fetch_add(1, Ordering::Release);
}

#[inline]
pub fn checkpoint() {
    let (left, seen) = PACE.get();
    if left == 0 || seen != ALERTS.load(Ordering::Relaxed) {
        before(Duration::ZERO);
    } else {
        PACE.set((left - 1, seen));
    }
}

/// A checkpoint ahead of a step that has none, and is foreseen to take `time`.
#[cold]
pub fn before(time: Duration) {
    PACE.set((INTERVAL, ALERTS.load(Ordering::Acquire)));
    if !std::thread::panicking() {
        // A thread that is ending has lost its watcher.
        let _ = WATCHER.try_with(|watcher| watcher.borrow().iter().for_each(|look| look(time)));
    }
}
