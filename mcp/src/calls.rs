//! Runs tool calls, a bounded number at once, and records each in the metrics and the journal.

use std::io::{self, Write};
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rmcp::model::ContentBlock;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, oneshot};
use tokio::task::JoinError;
use tokio_util::sync::CancellationToken;
use veracas_verify::registry::{self, Arguments, GLANCE, Registry, Watch};

use crate::journal::{Entry, Journal};
use crate::metrics::{Counted, Metrics};
use crate::{Settings, notebooks, paging, pictures};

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
    /// Each call holds a clone until it is recorded.
    open: Arc<()>,
    turns: Semaphore,
    urgent_turns: Semaphore,
    journal: Option<Journal>,
}

pub(crate) struct Reply {
    pub report: Value,
    pub pictures: Vec<ContentBlock>,
}

/// What there is to record of a call, beside its report.
struct Call {
    tool: String,
    /// Kept only for a journal.
    arguments: Option<Arguments>,
    page: usize,
    arrival: Timestamp,
    duration: Duration,
    cancelled: bool,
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
            open: Arc::default(),
            turns: Semaphore::new(at_once),
            urgent_turns: Semaphore::new(URGENT_AT_ONCE),
            journal: settings.journal,
        })
    }

    /// A few more than the turns, for `/health` and for the journal.
    pub fn blocking_threads(&self) -> usize {
        self.at_once + URGENT_AT_ONCE + 4
    }

    /// Cancels every call that is left, and gives them a moment to be recorded.
    pub async fn end(&self) {
        self.abort.cancel();
        let deadline = Instant::now() + WIND_UP;
        while Arc::strong_count(&self.open) > 1 && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    /// The report, cut to fit a reply. Once `cancelled` ends, so does the work, and the report says so.
    pub async fn make(
        self: &Arc<Self>,
        tool: String,
        mut arguments: Arguments,
        watch: &Arc<Watch>,
        cancelled: impl Future<Output = ()>,
    ) -> Result<Reply, JoinError> {
        let _open = Arc::clone(&self.open);
        let (arrival, started) = (Timestamp::now(), Instant::now());
        let page = paging::take_page(&mut arguments)
            .and_then(|page| notebooks::check_page(&tool, &arguments, page));
        let kept = self.journal.as_ref().map(|_| arguments.clone());
        let report = match &page {
            Ok(_) => {
                let stopped = async {
                    self.abort.run_until_cancelled(cancelled).await;
                    watch.cancellation().cancel();
                };
                self.compute(tool.clone(), arguments, watch, stopped).await
            }
            Err(message) => registry::failed(message),
        };
        let call = Call {
            tool,
            arguments: kept,
            page: page.unwrap_or(1),
            arrival,
            duration: started.elapsed(),
            cancelled: watch.cancellation().is_cancelled(),
        };
        if self.journal.is_none() && paging::fits(&report) {
            return Ok(self.conclude(&call, report));
        }
        // Writing a file, or cutting a long report, would hold up other calls' replies.
        let calls = Arc::clone(self);
        tokio::task::spawn_blocking(move || calls.conclude(&call, report)).await
    }

    async fn compute(
        self: &Arc<Self>,
        tool: String,
        arguments: Arguments,
        watch: &Arc<Watch>,
        stopped: impl Future<Output = ()>,
    ) -> Value {
        let turns = if notebooks::is_urgent(&tool, &arguments) {
            &self.urgent_turns
        } else {
            &self.turns
        };
        let mut stopped = std::pin::pin!(stopped);
        let waiting = Counted::new(&self.metrics.waiting);
        let _turn = tokio::select! {
            biased;
            () = &mut stopped => return watch.overdue().unwrap_or_else(internal_fault),
            turn = turns.acquire() => turn,
        };
        let _running = Counted::new(&self.metrics.running);
        drop(waiting);
        let mut work = std::pin::pin!(self.work(tool, arguments.into(), Arc::clone(watch)));
        let report = tokio::select! {
            report = &mut work => report,
            () = stopped => work.await,
        };
        report.unwrap_or_else(internal_fault)
    }

    /// `None` if the thread was lost.
    async fn work(
        self: &Arc<Self>,
        tool: String,
        arguments: Value,
        watch: Arc<Watch>,
    ) -> Option<Value> {
        let calls = Arc::clone(self);
        if self.registry.tool(&tool).is_ok_and(|tool| !tool.read_only) {
            // A tool with state keeps its own deadlines, and must be left to tidy up after them.
            let call = move || calls.registry.call(&tool, arguments, watch.cancellation());
            return tokio::task::spawn_blocking(call).await.ok();
        }
        let (watched, (sender, mut report)) = (Arc::clone(&watch), oneshot::channel());
        let call = move || calls.registry.call_watched(&tool, arguments, &watched);
        if registry::spawn(call, |report| drop(sender.send(report))).is_err() {
            return Some(registry::out_of_memory());
        }
        loop {
            if let Ok(report) = tokio::time::timeout(GLANCE, &mut report).await {
                return report.ok();
            }
            if let Some(report) = watch.overdue() {
                return Some(report);
            }
        }
    }

    fn conclude(&self, call: &Call, mut report: Value) -> Reply {
        let pictures = pictures::take(&mut report);
        if let (Some(journal), Some(args)) = (&self.journal, &call.arguments)
            && let Err(error) = journal.append(&Entry {
                time: format!("{:.3}", call.arrival),
                tool: &call.tool,
                args,
                page: (call.page > 1).then_some(call.page),
                duration_ms: call.duration.as_micros() as f64 / 1000.0,
                cancelled: call.cancelled,
                report: &report,
            })
        {
            self.metrics.journal_errors.inc();
            warn_unrecorded(&mut report, &error);
        }
        let known = self
            .registry
            .tool(&call.tool)
            .map_or("unknown", |tool| tool.name);
        self.metrics
            .count_call(known, &report, call.cancelled, call.duration);
        Reply {
            report: paging::fit(report, call.page),
            pictures,
        }
    }
}

fn internal_fault() -> Value {
    let mut report = registry::failed(
        "The call's thread failed, or could not be started for lack of memory. If it happens again, please report it.",
    );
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
