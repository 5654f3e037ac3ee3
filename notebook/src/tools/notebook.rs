//! `notebook`: everything about notebooks but running new code.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use veracas_verify::registry::{Cancellation, Tool, clip, failed};

use super::{DEFAULT_TIMEOUT_MS, inspect, run, timeout, typed};
use crate::ledger::chain::{Link, sha256};
use crate::ledger::{Entry, Request, RunState};
use crate::script::{self, Script};
use crate::store::workspace::{Workspace, refusal};
use crate::store::{self, Book, Pen};
use crate::{Notebooks, audit, export, report, runs};

const DESCRIPTION: &str = "Inspect, stop and audit the notebooks of `run`. `outputs` gives a run's reports again. \
    `reconcile` gives the `state` of the run with a `key`. `import` and `replay` run a script. `verify` checks the \
    ledger's hashes (`intact`). `finalize` runs the ledger again from nothing, and is `sealed` only if all agrees.";
const EXAMPLE: &str = r#"{"action": "list"}"#;
const SYNONYMS: &[(&str, &str)] = &[
    ("name", "notebook"),
    ("file", "path"),
    ("script", "code"),
    ("source", "code"),
    ("to", "format"),
    ("md", "markdown"),
    ("vars", "variables"),
    ("definitions", "variables"),
    ("clear", "reset"),
    ("stop", "interrupt"),
    ("cancel", "interrupt"),
    ("seal", "finalize"),
    ("finalise", "finalize"),
    ("load", "import"),
];
/// How long `interrupt` waits, to be able to say "stopped".
const STOP_PATIENCE: Duration = Duration::from_secs(2);
const GLANCE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Variables,
    Outputs,
    Status,
    Interrupt,
    Reset,
    Delete,
    Import,
    Replay,
    Reconcile,
    Verify,
    Finalize,
    Export,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Html,
}

#[derive(Deserialize, JsonSchema)]
struct Order {
    action: Action,
    notebook: Option<String>,
    key: Option<String>,
    /// A script to import or replay, or to compare in reconcile.
    code: Option<String>,
    /// A file in the workspace: such a script, or where to export.
    path: Option<String>,
    format: Option<Format>,
    /// verify: a `head` from an earlier report, which must still be there.
    head: Option<String>,
    /// reconcile: wait up to `timeout_ms` for the end.
    #[serde(default)]
    wait: bool,
    #[serde(default)]
    background: bool,
    stop_on_error: Option<bool>,
    timeout_ms: Option<u64>,
}

pub fn tool(notebooks: Arc<Notebooks>) -> Tool {
    let mut tool = Tool::new::<Order>(
        "notebook",
        DESCRIPTION,
        EXAMPLE,
        move |arguments, session| {
            let attempt = || {
                let order: Order = typed(arguments)?;
                let clerk = Clerk {
                    notebooks: &notebooks,
                    timeout: timeout(order.timeout_ms)?,
                    cancellation: session.cancellation(),
                    order,
                };
                clerk.act()
            };
            attempt().unwrap_or_else(|report| report)
        },
    );
    (tool.positional, tool.read_only, tool.synonyms) = (&["action", "notebook"], false, SYNONYMS);
    tool
}

/// Carries out one order. Each error is a report.
struct Clerk<'a> {
    notebooks: &'a Arc<Notebooks>,
    order: Order,
    timeout: Option<Duration>,
    cancellation: &'a Cancellation,
}

impl Clerk<'_> {
    fn act(&self) -> Result<Value, Value> {
        let order = &self.order;
        let has_script = order.code.is_some() || order.path.is_some();
        let book = match (order.action, &order.notebook) {
            (Action::List, _) => return inspect::list(self.notebooks),
            (Action::Import, _) => return self.import(),
            (Action::Replay, _) if has_script => return self.import(),
            (Action::Reconcile, _) => return self.reconcile(),
            (_, Some(name)) => self.notebooks.store.existing(name).map_err(failed)?,
            (_, None) => match self.find_key()? {
                Some((book, _)) => book,
                None if order.action == Action::Status => return inspect::server(self.notebooks),
                None => return Err(failed("Give the name in `notebook`; `list` shows them.")),
            },
        };
        let rerun = |seals| (self.notebooks).rerun(&book, seals, self.timeout, self.cancellation);
        let mut report = match order.action {
            Action::Variables => inspect::variables(&book),
            Action::Outputs => self.outputs(&book),
            Action::Interrupt => self.interrupt(&book),
            Action::Reset => self.reset(&book),
            Action::Delete => self.delete(&book),
            Action::Verify => audit::verify(&book, order.head.as_deref()),
            Action::Finalize => rerun(true),
            Action::Replay => rerun(false),
            Action::Export => self.export(&book),
            _ => inspect::status(&book),
        };
        let (Ok(either) | Err(either)) = &mut report;
        report::put_after_status(either, "notebook", book.name.as_str().into());
        report
    }

    fn deadline(&self) -> Instant {
        Instant::now() + (self.timeout).unwrap_or(Duration::from_millis(DEFAULT_TIMEOUT_MS))
    }

    /// Until `is_done` or the deadline; whether it was done.
    fn wait(&self, deadline: Instant, is_done: impl Fn() -> bool) -> bool {
        while !is_done() {
            if Instant::now() >= deadline || self.cancellation.is_cancelled() {
                return false;
            }
            thread::sleep(GLANCE);
        }
        true
    }

    fn pen(&self, book: &Arc<Book>) -> Result<Pen, Value> {
        let pen = Pen::take(book, self.cancellation, self.deadline());
        pen.map_err(failed)?.ok_or_else(runs::busy)
    }

    fn reset(&self, book: &Arc<Book>) -> Result<Value, Value> {
        self.pen(book)?.append(Entry::Reset).map_err(failed)?;
        Ok(report::solved(
            "Every definition and assumption is gone. The ledger keeps its entries.",
        ))
    }

    fn delete(&self, book: &Arc<Book>) -> Result<Value, Value> {
        if self.notebooks.store.workspace.is_some() {
            return Err(failed(
                "No tool deletes a record from the workspace. `reset` clears its definitions.",
            ));
        }
        let _pen = self.pen(book)?;
        self.notebooks.store.delete(&book.name);
        Ok(report::solved("The notebook is deleted."))
    }

    fn interrupt(&self, book: &Book) -> Result<Value, Value> {
        let open = || book.state(|state| state.open.as_ref().and(state.last_run.clone()));
        let target = open().map_err(failed)?;
        let is_meant = match &self.order.key {
            Some(_) => target.is_some() && self.link_of_key(book)? == target,
            None => true,
        };
        let was_busy = is_meant && book.is_busy();
        if was_busy {
            book.request_stop().map_err(failed)?;
        }
        let deadline = self.deadline().min(Instant::now() + STOP_PATIENCE);
        // A run that was waiting its turn may hold the notebook by now.
        let has_stopped = || !book.is_busy() || open().is_ok_and(|now| now != target);
        let (state, summary) = match was_busy {
            false => ("idle", "Nothing was running."),
            true if self.wait(deadline, has_stopped) => {
                ("stopped", "Stopped. Only the running statement is lost.")
            }
            true => (
                "stop-requested",
                "A stop is requested, but the run has not ended yet. `status` says when it has.",
            ),
        };
        let mut report = report::solved(summary);
        report["state"] = state.into();
        Ok(report)
    }

    fn link_of_key(&self, book: &Book) -> Result<Option<Link>, Value> {
        let key = self.order.key.as_ref();
        (book.state(|state| state.keys.get(key?).cloned())).map_err(failed)
    }

    /// The run with the order's key: in its notebook, or else in any that can be listed.
    fn find_key(&self) -> Result<Option<(Arc<Book>, Link)>, Value> {
        let Some(key) = &self.order.key else {
            return Ok(None);
        };
        let store = &self.notebooks.store;
        let own = self.notebooks.notebook_of_key(key);
        let names = match &self.order.notebook {
            Some(name) => vec![name.clone()],
            None if store.find(&own).map_err(failed)?.is_some() => vec![own],
            None if self.notebooks.settings.private && !store::is_unguessable(key) => {
                return Err(failed(
                    "Give the `notebook` that `run` returned with this key.",
                ));
            }
            None => store.names().map_err(failed)?,
        };
        let (mut found, mut unread) = (Vec::new(), None);
        for name in names {
            if let Some(book) = store.find(&name).map_err(failed)? {
                match self.link_of_key(&book) {
                    Ok(link) => found.extend(link.map(|link| (book, link))),
                    Err(report) => unread = Some(report),
                }
            }
        }
        match (found.as_slice(), unread) {
            // The key may be in the notebook that cannot be read.
            ([], Some(report)) => Err(report),
            ([(first, _), (second, _), ..], _) => Err(failed(format!(
                "Notebooks `{}` and `{}` both have this key. Name one in `notebook`.",
                first.name, second.name
            ))),
            _ => Ok(found.pop()),
        }
    }

    fn outputs(&self, book: &Book) -> Result<Value, Value> {
        let link = match self.order.key {
            Some(_) => self.link_of_key(book)?,
            None => book.state(|state| state.last_run.clone()).map_err(failed)?,
        };
        let link = link.ok_or_else(|| failed("The notebook has no such run."))?;
        Ok(runs::summary::of(&book.run_at(&link).map_err(failed)?))
    }

    fn reconcile(&self) -> Result<Value, Value> {
        let key = (self.order.key.as_ref()).ok_or_else(|| failed("`reconcile` needs a `key`."))?;
        let Some((book, link)) = self.find_key()? else {
            let mut report = report::solved("No run has this key, so it is safe to submit.");
            (report["key"], report["state"]) = (json!(key), "never-submitted".into());
            return Ok(report);
        };
        if self.order.wait {
            let is_last = || book.state(|state| state.last_run.as_ref() == Some(&link));
            let has_ended = || is_last() != Ok(true) || book.is_running() != Ok(true);
            self.wait(self.deadline(), has_ended);
        }
        let run = book.run_at(&link).map_err(failed)?;
        let now = match (self.script()?, &run.request.path) {
            (Some(code), _) => Some(code),
            (None, Some(path)) => self.read(path).ok(),
            (None, None) => None,
        };
        let recorded = run.request.code.trim_end();
        let mut report = runs::summary::of(&run);
        if now.is_some_and(|now| script::normalised(&now).trim_end() != recorded) {
            report = report::solved(
                "The script is not the one that was run under this key, so those results are not its own. Run it under a new key; `outputs` gives the old results.",
            );
            (report["key"], report["state"]) = (json!(key), "source-changed".into());
        } else if run.state == RunState::Running {
            report::put(&mut report, "running", inspect::running(&book)?);
        } else if run.state == RunState::Interrupted {
            // That is the answer to the question, and no fault of this call.
            report["status"] = "solved".into();
        }
        report::put_after_status(&mut report, "notebook", book.name.as_str().into());
        Ok(report)
    }

    fn workspace(&self) -> Result<&Workspace, Value> {
        self.notebooks.store.workspace.as_deref().ok_or_else(|| {
            failed("No file is read or written unless the server has `--workspace DIR`. Give a script as `code`; an export comes back in `result`.")
        })
    }

    fn read(&self, path: &str) -> Result<String, Value> {
        let workspace = self.workspace()?;
        let read = || {
            let file = workspace.read(workspace.relative(path))?;
            (self.notebooks.settings.decode)(&mut file.ok_or(std::io::ErrorKind::NotFound)?)
        };
        read().map_err(|error| failed(refusal("read", path, &error)))
    }

    fn script(&self) -> Result<Option<String>, Value> {
        match (&self.order.code, &self.order.path) {
            (Some(_), Some(_)) => Err(failed("Give the script as `code` or as `path`, not both.")),
            (None, Some(path)) => self.read(path).map(Some),
            (code, None) => Ok(code.clone()),
        }
    }

    /// `replay` differs in its manifest, and in having a notebook of its own if it is given none.
    fn import(&self) -> Result<Value, Value> {
        let order = &self.order;
        let code = self.script()?.ok_or_else(|| {
            failed("Give the script as `code`, or as the `path` of a file in the workspace.")
        })?;
        let is_replay = order.action == Action::Replay;
        let own = match (&order.notebook, &order.key) {
            (None, None) if is_replay => store::random_id().ok().map(|id| format!("replay-{id}")),
            (None, None) => return Err(failed("Give the name to import it under in `notebook`.")),
            (name, _) => name.clone(),
        };
        let request = Request {
            manifest: is_replay.then(|| manifest(&code)).transpose()?,
            code,
            stop_on_error: order.stop_on_error.unwrap_or(true),
            key: order.key.clone(),
            timeout_ms: order.timeout_ms,
            background: order.background,
            path: order.path.clone(),
            ..Request::default()
        };
        (self.notebooks).submit(run::checked(request)?, own.as_deref(), self.cancellation)
    }

    fn export(&self, book: &Book) -> Result<Value, Value> {
        let path = self.order.path.as_deref();
        let of_path = path.map(
            |path| match Path::new(path).extension().and_then(|e| e.to_str()) {
                Some("md" | "markdown") => Ok(Format::Markdown),
                Some("html" | "htm") => Ok(Format::Html),
                _ => Err(failed(format!(
                    "`{}` must end in `.md` or `.html`.",
                    clip(path)
                ))),
            },
        );
        let format = self.order.format.or(of_path.transpose()?);
        let reading = book.read_all().map_err(failed)?;
        if let Some(damage) = reading.damage.first() {
            return Err(failed(book.damaged(damage)));
        }
        let (format, document) = match format {
            Some(Format::Html) => ("html", export::html(&book.name, &reading)),
            _ => ("markdown", export::markdown(&book.name, &reading)),
        };
        let Some(path) = path else {
            return Ok(json!({"status": "solved", "format": format, "result": document}));
        };
        if self.notebooks.settings.private {
            return Err(failed(
                "Clients share this workspace, so none may write a file in it. Leave out `path`.",
            ));
        }
        let workspace = self.workspace()?;
        let file = workspace.relative(path);
        let folder = file.parent().filter(|folder| *folder != Path::new(""));
        (folder.map_or(Ok(()), |folder| workspace.make_folder(folder)))
            .and_then(|()| workspace.replace(file, document.as_bytes()))
            .map_err(|error| failed(refusal("write", path, &error)))?;
        let mut report = report::solved(format!("Wrote {} bytes.", document.len()));
        (report["format"], report["path"]) = (format.into(), path.into());
        Ok(report)
    }
}

fn manifest(code: &str) -> Result<Value, Value> {
    let script = Script::read(code).map_err(|malformed| malformed.report())?;
    let cells = script.statements.iter();
    let cells = cells.map(|cell| json!({"line": cell.line, "sha256": sha256(&cell.code)}));
    Ok(json!({"sha256": sha256(&script.code), "cells": Vec::from_iter(cells)}))
}
