//! Running a script: alone, or in a notebook, where each step is written to the ledger.

pub mod summary;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use veracas_parser::Definitions;
use veracas_verify::registry::{Cancellation, failed};

use crate::interpreter::{Interpreter, LONGEST_CALL, on_large_stack};
use crate::ledger::history::Run;
use crate::ledger::{Entry, Outcome, Request, RunState, chain, change};
use crate::script::Script;
use crate::store::{self, Book, Pen};
use crate::{Notebooks, report};

/// How long a job waits for its notebook, since it is to return at once.
const JOB_PATIENCE: Duration = Duration::from_secs(1);

impl Notebooks {
    /// The report of the run, or of the earlier one with its key. The error is a report too.
    pub(crate) fn submit(
        self: &Arc<Self>,
        mut request: Request,
        notebook: Option<&str>,
        cancellation: &Cancellation,
    ) -> Result<Value, Value> {
        let started = Instant::now();
        let script = Script::read(&request.code).map_err(|malformed| malformed.report())?;
        if script.statements.is_empty() && request.expect.is_some() {
            return Err(failed(
                "`expect` is about the last statement, but `code` has none.",
            ));
        }
        request.code.clone_from(&script.code);
        request.veracas = env!("CARGO_PKG_VERSION").into();
        if request.background && request.key.is_none() {
            request.key = Some(store::random_id().map_err(|e| report::internal(&e.to_string()))?);
        }
        let own = request.key.as_deref().map(|key| self.notebook_of_key(key));
        let Some(name) = notebook.or(own.as_deref()) else {
            let mut run = Run::new(request, String::new());
            self.execute(&mut run, &script, None, cancellation, started)?;
            return Ok(summary::of(&run));
        };

        let book = self.store.find_or_make(name).map_err(failed)?;
        let mut report = self.submit_to(&book, request, &script, cancellation, started);
        if book.name != name && notebook.is_some() {
            let message = format!(
                "On this server a notebook is known only by an id, so a new one was made. To go on in it, give `{}` as `notebook`.",
                book.name
            );
            let (Ok(either) | Err(either)) = &mut report;
            report::warn(either, json!({"code": "new-notebook", "message": message}));
        }
        let (Ok(either) | Err(either)) = &mut report;
        report::put_after_status(either, "notebook", book.name.as_str().into());
        report
    }

    /// Where a run with a key is recorded if it names no notebook.
    pub(crate) fn notebook_of_key(&self, key: &str) -> String {
        match self.settings.private && !store::is_unguessable(key) {
            true => "job".to_owned(),
            false => format!("job-{}", &chain::sha256(key)[..32]),
        }
    }

    fn submit_to(
        self: &Arc<Self>,
        book: &Arc<Book>,
        request: Request,
        script: &Script,
        cancellation: &Cancellation,
        started: Instant,
    ) -> Result<Value, Value> {
        if let Some(report) = repeated(book, &request)? {
            return Ok(report);
        }
        let (patience, cancellation) = match request.background {
            true => (JOB_PATIENCE, &Cancellation::default()),
            false => (request.timeout().unwrap_or(JOB_PATIENCE), cancellation),
        };
        let pen = Pen::take(book, cancellation, started + patience).map_err(failed)?;
        // Another call with this key may have come first.
        if let Some(report) = repeated(book, &request)? {
            return Ok(report);
        }
        let mut pen = pen.ok_or_else(busy)?;
        if request.background {
            return self.start_job(pen, request);
        }
        pen.append(Entry::Run(request.clone())).map_err(not_run)?;
        let mut run = Run::new(request, String::new());
        pen.watched(|pen| self.execute(&mut run, script, Some(pen), cancellation, started))?;
        run.head = book
            .state(|state| state.link.hash.clone())
            .map_err(failed)?;
        Ok(summary::of(&run))
    }

    /// Runs the statements of a run whose first entry is written. The error is a report.
    pub(crate) fn execute(
        &self,
        run: &mut Run,
        script: &Script,
        mut pen: Option<&mut Pen>,
        cancellation: &Cancellation,
        started: Instant,
    ) -> Result<(), Value> {
        let definitions = match &pen {
            Some(pen) => (pen.book.state(|state| state.definitions.clone())).map_err(failed)?,
            None => Definitions::default(),
        };
        let request = run.request.clone();
        let mut record = |entry: Entry| {
            (pen.as_mut()).map_or(Ok(()), |pen| pen.append(entry.clone()))?;
            run.add(entry);
            Ok(())
        };
        let work = || {
            self.statements(
                &request,
                script,
                definitions,
                cancellation,
                started,
                &mut record,
            )
        };
        on_large_stack(work)?.map_err(|message| {
            if !pen.is_some_and(|pen| pen.sync()) {
                run.cells.clear();
            }
            summary::of_unrecorded(run, &message)
        })
    }

    /// The error is that of `record`.
    fn statements(
        &self,
        request: &Request,
        script: &Script,
        mut definitions: Definitions,
        cancellation: &Cancellation,
        mut started: Instant,
        record: &mut (impl FnMut(Entry) -> Result<(), String> + Send),
    ) -> Result<(), String> {
        let (begun, mut state) = (started, RunState::Complete);
        for (statement, place) in script.statements.iter().zip(1..) {
            record(Entry::Statement {
                line: statement.line,
                code: statement.code.clone(),
            })?;
            let now = Instant::now();
            let deadline = request.timeout().map(|time| started + time);
            let expect = (request.expect.as_deref()).filter(|_| place == script.statements.len());
            let options = &request.options;
            let (output, after) = Interpreter::new(
                &self.operations,
                options,
                cancellation,
                deadline,
                &definitions,
            )
            .run(statement, expect);
            let status = output["status"].clone();
            let is_good = report::is_good(&output);
            record(Entry::Outcome(Outcome {
                ms: now.elapsed().as_millis() as u64,
                output,
                changes: change::between(&definitions, &after),
            }))?;
            definitions = after;
            if status == report::INTERRUPTED {
                state = RunState::Interrupted;
                break;
            }
            if !is_good && request.stop_on_error {
                break;
            }
            // Otherwise one timeout would cost every statement after it.
            if request.background || status == "timeout" && begun.elapsed() < LONGEST_CALL {
                started = Instant::now();
            }
        }
        record(Entry::End { state })
    }
}

impl Request {
    fn timeout(&self) -> Option<Duration> {
        self.timeout_ms.map(Duration::from_millis)
    }
}

/// The report for a request whose key has been used.
fn repeated(book: &Book, request: &Request) -> Result<Option<Value>, Value> {
    let Some(key) = &request.key else {
        return Ok(None);
    };
    let Some(link) = (book.state(|state| state.keys.get(key).cloned())).map_err(failed)? else {
        return Ok(None);
    };
    let run = book.run_at(&link).map_err(failed)?;
    if !run.request.asks_the_same(request) {
        let mut report = failed(
            "This `key` was used for other code or options, so nothing was run. Use a new key; `reconcile` gives the earlier run.",
        );
        report["state"] = "source-changed".into();
        return Err(report);
    }
    let mut report = summary::of(&run);
    report["repeated"] = true.into();
    Ok(Some(report))
}

pub fn busy() -> Value {
    let message = "The notebook is busy with another run, so nothing was done. `status` shows that run, and `interrupt` stops it.";
    json!({"status": "timeout", "message": message, "busy": true})
}

pub fn not_run(message: String) -> Value {
    failed(format!("{message} Nothing was run."))
}
