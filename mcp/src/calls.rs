//! Runs tool calls, a bounded number at once, and records each in the metrics and the journal.

use std::io::{self, Write};
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::task::JoinError;
use tokio_util::sync::CancellationToken;
use veracas_verify::registry::{self, Arguments, Cancellation, Registry};

use crate::journal::{Entry, Journal};
use crate::metrics::{Counted, Metrics};
use crate::{Settings, notebooks, paging};

/// By default, calls past this many, or past the number of cores if that is more, wait their turn.
const CALLS_AT_ONCE: usize = 16;
const URGENT_AT_ONCE: usize = 4;
const WIND_UP: Duration = Duration::from_secs(2);

/// Shared by every client of a server.
pub(crate) struct Calls {
    pub registry: Registry,
    pub metrics: Metrics,
    pub at_once: usize,
    abort: CancellationToken,
    turns: Semaphore,
    urgent_turns: Semaphore,
    journal: Option<Journal>,
}

struct Call {
    tool: String,
    arguments: Arguments,
    cancellation: Cancellation,
    arrival: Timestamp,
    started: Instant,
}

impl Calls {
    pub fn new(registry: Registry, settings: Settings) -> Arc<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let at_once = settings
            .jobs
            .map_or_else(|| CALLS_AT_ONCE.max(cores()), |jobs| jobs.get().into());
        Arc::new(Self {
            registry,
            metrics: Metrics::new(),
            at_once,
            abort: CancellationToken::new(),
            turns: Semaphore::new(at_once),
            urgent_turns: Semaphore::new(URGENT_AT_ONCE),
            journal: settings.journal,
        })
    }

    /// A few more than the turns, for `/health` and for recording calls that were cancelled as they waited.
    pub fn blocking_threads(&self) -> usize {
        self.at_once + URGENT_AT_ONCE + 4
    }

    /// Cancels every call that is left, and gives them a moment to be recorded.
    pub async fn end(&self) {
        self.abort.cancel();
        let deadline = Instant::now() + WIND_UP;
        while self.metrics.waiting.get() + self.metrics.running.get() > 0
            && Instant::now() < deadline
        {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    /// The report, cut to fit a reply. Once `cancelled` ends, so does the work, and the report says so.
    pub async fn make(
        self: &Arc<Self>,
        tool: String,
        arguments: Arguments,
        cancellation: &Cancellation,
        cancelled: impl Future<Output = ()>,
    ) -> Result<Value, JoinError> {
        let turns = if notebooks::is_urgent(&tool, &arguments) {
            &self.urgent_turns
        } else {
            &self.turns
        };
        let call = Call {
            tool,
            arguments,
            cancellation: cancellation.clone(),
            arrival: Timestamp::now(),
            started: Instant::now(),
        };
        let mut stopped = std::pin::pin!(async {
            self.abort.run_until_cancelled(cancelled).await;
            cancellation.cancel();
        });
        let waiting = Counted::new(&self.metrics.waiting);
        // A call that is cancelled needs no turn: it ends at once, and is still recorded.
        let turn = tokio::select! {
            biased;
            () = &mut stopped => None,
            turn = turns.acquire() => turn.ok(),
        };
        let _running = Counted::new(&self.metrics.running);
        drop(waiting);
        let calls = Arc::clone(self);
        let mut work = tokio::task::spawn_blocking(move || calls.perform(call));
        tokio::select! {
            report = &mut work => report,
            () = stopped, if turn.is_some() => work.await,
        }
    }

    fn perform(&self, mut call: Call) -> Value {
        let page = paging::take_page(&mut call.arguments)
            .and_then(|page| notebooks::check_page(&call.tool, &call.arguments, page));
        let recorded = self
            .journal
            .as_ref()
            .map(|journal| (journal, call.arguments.clone()));
        let mut report = match &page {
            Ok(_) => catch_unwind(AssertUnwindSafe(|| {
                self.registry
                    .call(&call.tool, call.arguments.into(), &call.cancellation)
            }))
            .unwrap_or_else(|_| internal_fault()),
            Err(message) => registry::failed(message),
        };
        let page = page.unwrap_or(1);
        let (cancelled, time) = (call.cancellation.is_cancelled(), call.started.elapsed());
        let known = self
            .registry
            .tool(&call.tool)
            .map_or("unknown", |tool| tool.name);
        self.metrics.count_call(known, &report, cancelled, time);
        if let Some((journal, arguments)) = recorded
            && let Err(error) = journal.append(&Entry {
                time: format!("{:.3}", call.arrival),
                tool: &call.tool,
                args: &arguments,
                page: (page > 1).then_some(page),
                duration_ms: time.as_micros() as f64 / 1000.0,
                cancelled,
                report: &report,
            })
        {
            self.metrics.journal_errors.inc();
            warn_unrecorded(&mut report, &error);
        }
        paging::fit(report, page)
    }
}

fn internal_fault() -> Value {
    let mut report = registry::failed("Veracas met an internal fault. Please report this call.");
    report["internal"] = true.into();
    report
}

/// The answer is still good, but both the caller and whoever runs the server must know of the gap.
fn warn_unrecorded(report: &mut Value, error: &io::Error) {
    let message = format!("This call could not be written to the journal: {error}.");
    // The standard error may be on the same full disk.
    let _ = writeln!(io::stderr(), "warning: {message}");
    let warning = json!({"code": "journal-failed", "message": message});
    match report["warnings"].as_array_mut() {
        Some(warnings) => warnings.push(warning),
        None => report["warnings"] = json!([warning]),
    }
}
