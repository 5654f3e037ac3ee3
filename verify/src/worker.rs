//! Runs work on a thread with a large stack, under a budget, and answers even if that thread does not.
//!
//! Threads are kept for the next call. One that overruns its deadline is left to finish alone.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use veracas_numeric::budget::{DEFAULT_MEMORY_BYTES, Signals};
use veracas_numeric::{Budget, Exhausted};

use crate::answer::Refusal;
use crate::operation::{self, Operation};
use crate::report::Report;

/// Address space only: pages are taken as the recursion reaches them.
const STACK_BYTES: usize = 256 << 20;
/// Time past the deadline for a worker to hand in what it has, such as a partial factorisation.
const GRACE: Duration = Duration::from_millis(200);
/// How often a waiting caller looks at the clock and for a cancellation.
const GLANCE: Duration = Duration::from_millis(50);
const MOST_IDLE_WORKERS: usize = 256;

/// Stops a call from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<Signals>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    /// How far the call has come, in words, if its algorithm says.
    pub fn progress(&self) -> Option<String> {
        self.0.progress()
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// The thread behind it ends when this is dropped.
struct Worker(Sender<Job>);

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    fn hire() -> Result<Self, Refusal> {
        if let Some(worker) = idle().pop() {
            return Ok(worker);
        }
        let (sender, jobs) = mpsc::channel::<Job>();
        thread::Builder::new()
            .name("veracas-worker".into())
            .stack_size(STACK_BYTES)
            .spawn(move || jobs.into_iter().for_each(|job| job()))
            .map_err(|error| Refusal::Internal(format!("no thread could be started ({error})")))?;
        Ok(Self(sender))
    }

    fn rest(self) {
        let mut idle = idle();
        if idle.len() < MOST_IDLE_WORKERS {
            idle.push(self);
        }
    }
}

/// Runs an operation to its end or its deadline.
pub(crate) fn run<O: Operation>(operation: O) -> Report<O::Details> {
    let time = operation.options().timeout();
    supervise(time, &Cancellation::default(), move |budget| {
        operation::perform(&operation, budget)
    })
    .unwrap_or_else(Refusal::into_report)
}

/// Waits for `work` until it ends, panics, is cancelled or runs past `time`.
pub(crate) fn supervise<T: Send + 'static>(
    time: Duration,
    cancellation: &Cancellation,
    work: impl FnOnce(&Budget) -> T + Send + 'static,
) -> Result<T, Refusal> {
    if cancellation.is_cancelled() {
        return Err(Exhausted::Cancelled.into());
    }
    let started = Instant::now();
    let flag = Arc::clone(&cancellation.0);
    let (sender, outcome) = mpsc::sync_channel(1);
    let job = move || {
        let budget = Budget::new(time, DEFAULT_MEMORY_BYTES, flag);
        // The caller may have stopped waiting.
        let _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&budget))));
    };
    let lost = || Refusal::Internal("the worker stopped".into());
    let worker = Worker::hire()?;
    worker.0.send(Box::new(job)).map_err(|_| lost())?;
    loop {
        match outcome.recv_timeout(GLANCE) {
            Ok(ending) => {
                worker.rest();
                return ending
                    .map_err(|payload| Refusal::Internal(panic_text(&*payload).to_owned()));
            }
            Err(RecvTimeoutError::Disconnected) => return Err(lost()),
            Err(_) if cancellation.is_cancelled() => return Err(Exhausted::Cancelled.into()),
            Err(_) if started.elapsed() > time.saturating_add(GRACE) => {
                return Err(Exhausted::Time.into());
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn panic_text(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned
        .or_else(|| payload.downcast_ref::<&str>().copied())
        .unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(600);

    fn check(
        time: Duration,
        work: impl FnOnce(&Budget) -> u32 + Send + 'static,
        expected: Result<u32, Refusal>,
    ) {
        assert_eq!(supervise(time, &Cancellation::default(), work), expected);
        assert_eq!(
            supervise(AMPLE, &Cancellation::default(), |_| 7),
            Ok(7),
            "the next call"
        );
    }

    #[test]
    fn a_panic_is_an_internal_fault() {
        check(
            AMPLE,
            |_| panic!("index {}", 3),
            Err(Refusal::Internal("index 3".into())),
        );
    }

    #[test]
    fn a_worker_that_never_polls_is_not_waited_for() {
        let (release, blocked) = mpsc::channel();
        check(
            Duration::from_millis(1),
            move |_| blocked.recv().unwrap_or(0),
            Err(Exhausted::Time.into()),
        );
        drop(release);
    }

    #[test]
    fn the_stack_is_large() {
        fn descend(depth: u32) -> u32 {
            let frame = std::hint::black_box([1u8; 16 << 10]);
            if depth == 0 {
                0
            } else {
                descend(depth - 1) + u32::from(std::hint::black_box(&frame)[0])
            }
        }
        check(AMPLE, |_| descend(1000), Ok(1000));
    }

    #[test]
    fn cancelling_stops_the_work() {
        let cancellation = Cancellation::default();
        let inside = cancellation.clone();
        let (sender, stopped) = mpsc::channel();
        let _ = supervise(AMPLE, &cancellation, move |budget| {
            inside.cancel();
            sender.send(budget.poll()).unwrap();
        });
        assert_eq!(stopped.recv(), Ok(Err(Exhausted::Cancelled)));
        assert_eq!(
            supervise(AMPLE, &cancellation, |_| 1),
            Err(Exhausted::Cancelled.into())
        );
    }
}
