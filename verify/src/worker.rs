//! Runs work on a thread with a large stack, under a budget, and answers even if that thread does not.
//!
//! Threads are kept for the next call. One whose reply has gone without it is halted at its next checkpoint.

use std::any::Any;
use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use veracas_numeric::budget::{self, DEFAULT_MEMORY_BYTES, Signals};
use veracas_numeric::{Budget, Exhausted};
use veracas_parser::halt;

use crate::answer::Refusal;
use crate::operation::{self, Operation};
use crate::registry::refused;
use crate::report::Report;

/// Address space only: pages are taken as the recursion reaches them.
const STACK_BYTES: u64 = 256 << 20;
/// Where address space is short.
const LEAST_STACK_BYTES: u64 = 32 << 20;
/// Time past the deadline for a worker to hand in what it has, such as a partial factorisation.
const GRACE: Duration = Duration::from_millis(120);
/// How often a waiting caller looks at the clock and for a cancellation.
pub const GLANCE: Duration = Duration::from_millis(50);
const MOST_IDLE_WORKERS: usize = 256;

/// Stops a call from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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

/// Lets one thread keep the deadline of a call that another makes on its own stack.
///
/// That saves handing the work to a worker and back, which costs a small call more than its mathematics.
#[derive(Debug, Default)]
pub struct Watch {
    pub(crate) cancellation: Cancellation,
    /// When the computation began, and the time that it has.
    term: OnceLock<(Instant, Duration)>,
    /// The reply has gone, or is going, without the work.
    is_abandoned: Arc<AtomicBool>,
}

impl Watch {
    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// The report to give in place of the call's own, once that is no longer worth waiting for.
    /// The work is then halted.
    pub fn overdue(&self) -> Option<serde_json::Value> {
        self.lateness().map(|cause| refused(cause.into()))
    }

    fn lateness(&self) -> Option<Exhausted> {
        let is_late =
            |(started, time): &(Instant, Duration)| started.elapsed() > time.saturating_add(GRACE);
        let cause = if self.cancellation.is_cancelled() {
            Some(Exhausted::Cancelled)
        } else {
            self.term
                .get()
                .is_some_and(is_late)
                .then_some(Exhausted::Time)
        };
        if cause.is_some() {
            self.is_abandoned.store(true, Ordering::Relaxed);
            halt::alert();
        }
        cause
    }

    /// Does `work` on this thread, which must have a large stack.
    pub(crate) fn run<T>(
        &self,
        time: Duration,
        work: impl FnOnce(&Budget) -> T,
    ) -> Result<T, Refusal> {
        if self.cancellation.is_cancelled() {
            return Err(Exhausted::Cancelled.into());
        }
        self.term.get_or_init(|| (Instant::now(), time));
        let budget = Budget::new(time, DEFAULT_MEMORY_BYTES, Arc::clone(&self.cancellation.0));
        let (watched, is_abandoned) = (budget.clone(), Arc::clone(&self.is_abandoned));
        let cancellation = self.cancellation.clone();
        let outer = halt::watch(Some(Box::new(move |time| {
            let cause = if is_abandoned.load(Ordering::Relaxed) {
                Some(if cancellation.is_cancelled() {
                    Exhausted::Cancelled
                } else {
                    Exhausted::Time
                })
            } else if stack_position() < STACK_FLOOR.get() {
                Some(Exhausted::Memory)
            } else {
                watched.overdraft(time)
            };
            // In a host built with `panic = "abort"`, unwinding would end the process.
            if let Some(cause) = cause.filter(|_| cfg!(panic = "unwind")) {
                resume_unwind(Box::new(cause));
            }
        })));
        let ending = catching(|| work(&budget));
        halt::watch(outer);
        ending
    }
}

thread_local! {
    /// On a worker, the address below which half its stack is used. Stacks grow downwards.
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

/// A halt becomes its cause, and a panic an internal fault.
pub(crate) fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        match payload.downcast_ref::<Exhausted>() {
            Some(&cause) => cause.into(),
            None => Refusal::Internal(panic_text(&*payload).to_owned()),
        }
    })
}

type Job = Box<dyn FnOnce() + Send>;

/// The thread behind it ends when this is dropped.
struct Worker(Sender<Job>);

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    fn hire() -> io::Result<Self> {
        if let Some(worker) = idle().pop() {
            return Ok(worker);
        }
        let (sender, jobs) = mpsc::channel::<Job>();
        let stack = (budget::room() / 32).clamp(LEAST_STACK_BYTES, STACK_BYTES) as usize & !0xffff;
        thread::Builder::new()
            .name("veracas-worker".into())
            .stack_size(stack)
            .spawn(move || {
                STACK_FLOOR.set(stack_position().saturating_sub(stack / 2));
                jobs.into_iter().for_each(|job| job());
            })?;
        Ok(Self(sender))
    }

    fn rest(self) {
        let mut idle = idle();
        if idle.len() < MOST_IDLE_WORKERS {
            idle.push(self);
        }
    }
}

/// Starts `work` on a thread with a large stack. The thread is free again before `deliver` is
/// called, so that the next call finds it, and its caches warm.
pub fn spawn<T>(
    work: impl FnOnce() -> T + Send + 'static,
    deliver: impl FnOnce(T) + Send + 'static,
) -> io::Result<()> {
    let worker = Worker::hire()?;
    let jobs = worker.0.clone();
    let job = move || {
        let outcome = work();
        worker.rest();
        deliver(outcome);
    };
    jobs.send(Box::new(job))
        .map_err(|_| io::Error::other("the worker has stopped"))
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
    let watch = Arc::new(Watch {
        cancellation: cancellation.clone(),
        ..Watch::default()
    });
    let (watched, (sender, outcome)) = (Arc::clone(&watch), mpsc::sync_channel(1));
    // The caller may have stopped waiting.
    spawn(
        move || watched.run(time, work),
        move |ending| drop(sender.send(ending)),
    )
    .map_err(|_| Exhausted::Memory)?;
    loop {
        match outcome.recv_timeout(GLANCE) {
            Ok(ending) => return ending,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Refusal::Internal("the worker stopped".into()));
            }
            Err(RecvTimeoutError::Timeout) => {
                if let Some(cause) = watch.lateness() {
                    return Err(cause.into());
                }
            }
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
    fn a_watch_gives_up_on_work_that_never_polls() {
        let watch = Arc::new(Watch::default());
        assert_eq!(watch.overdue(), None);
        let (watched, (release, blocked)) = (Arc::clone(&watch), mpsc::channel::<()>());
        spawn(
            move || watched.run(Duration::ZERO, |_| blocked.recv()),
            drop,
        )
        .unwrap();
        let mut glances = std::iter::repeat_with(|| thread::sleep(GLANCE)).take(10_000);
        let report = glances.find_map(|()| watch.overdue()).unwrap();
        assert_eq!(report["status"], "timeout");
        drop(release);
    }

    /// Works for ever, and never polls. The channel closes when it is halted.
    fn check_halted(time: Duration, step: fn(), expected: Exhausted) {
        let (alive, ended) = mpsc::channel::<()>();
        let work = move |_: &Budget| {
            let _alive = alive;
            loop {
                step();
            }
        };
        check(time, work, Err(expected.into()));
        assert_eq!(
            ended.recv_timeout(AMPLE),
            Err(RecvTimeoutError::Disconnected)
        );
    }

    #[test]
    fn work_that_never_polls_is_halted() {
        fn descend() {
            halt::checkpoint();
            std::hint::black_box(descend as fn())();
            std::hint::black_box(());
        }
        let grow = || {
            budget::note_allocation(1 << 20);
            halt::checkpoint();
        };
        let build = || drop(veracas_parser::Syntax::integer(1));
        check_halted(Duration::from_millis(1), build, Exhausted::Time);
        check_halted(AMPLE, || halt::before(AMPLE * 2), Exhausted::Time);
        check_halted(AMPLE, grow, Exhausted::Memory);
        check_halted(AMPLE, descend, Exhausted::Memory);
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
