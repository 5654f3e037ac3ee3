//! Background jobs. With a workspace, a job is a process of its own that outlives its server.
//!
//! The server writes the run's first entry, and hands the notebook's lock to the job as its
//! standard input. So the lock is never free in between, and a job that is recorded is running
//! exactly while the lock is held.

use std::fs::File;
use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};
use veracas_verify::registry::{Cancellation, failed};

use crate::ledger::{Entry, Request, RunState};
use crate::runs::not_run;
use crate::script::Script;
use crate::store::Pen;
use crate::{JOB_COMMAND, Notebooks, report};

const MOST_JOBS: usize = 16;

/// One of the places that a server has for jobs.
struct Place(Arc<Notebooks>);

impl Drop for Place {
    fn drop(&mut self) {
        self.0.jobs.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Notebooks {
    pub(crate) fn start_job(
        self: &Arc<Self>,
        mut pen: Pen,
        request: Request,
    ) -> Result<Value, Value> {
        let (others, place) = (
            self.jobs.fetch_add(1, Ordering::Relaxed),
            Place(Arc::clone(self)),
        );
        if others >= MOST_JOBS {
            return Err(not_run(
                "The server is at its limit of 16 jobs at once.".into(),
            ));
        }
        let key = request.key.clone();
        pen.append(Entry::Run(request)).map_err(not_run)?;
        let lifetime = match self.spawn_process(&pen) {
            Some(Ok(mut process)) => {
                drop(pen);
                // Waiting only frees the place; without it the job runs all the same.
                let _ = thread::Builder::new().spawn(move || drop((process.wait(), place)));
                "It goes on if this server stops.".to_owned()
            }
            no_process => {
                let work = move || drop(place.0.carry_on(pen));
                (thread::Builder::new().spawn(work)).map_err(|error| {
                    failed(format!("The job could not start: {error}. Use a new key."))
                })?;
                match no_process {
                    Some(Err(error)) => {
                        format!("No process could start ({error}), so it ends if this server does.")
                    }
                    _ => "It ends if this server does.".to_owned(),
                }
            }
        };
        let mut report = report::solved(format!(
            "The job has started, and has no results yet. {lifetime} Collect it with `notebook`, action `reconcile`, and this `key`."
        ));
        (report["key"], report["state"]) = (json!(key), json!(RunState::Running));
        Ok(report)
    }

    fn spawn_process(&self, pen: &Pen) -> Option<io::Result<Child>> {
        let (program, workspace) = (
            self.settings.program.as_ref()?,
            self.store.workspace.as_ref()?,
        );
        let mut command = Command::new(program);
        command
            .args([JOB_COMMAND, "--workspace"])
            .arg(&workspace.path)
            .args(["--", &pen.book.name])
            .stdin(pen.copy_of_lock().filter(|_| cfg!(unix))?)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // A signal to the server's group, such as Ctrl-C, is not for the job.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Some(command.spawn())
    }

    /// In a job's process: runs what the server recorded. The error is a message.
    pub fn carry_on_job(&self, notebook: &str) -> Result<(), String> {
        let lock = standard_input().map_err(|error| error.to_string())?;
        self.carry_on(Pen::inherit(&self.store.existing(notebook)?, lock)?)
    }

    fn carry_on(&self, mut pen: Pen) -> Result<(), String> {
        let link = pen.book.state(|state| state.last_run.clone())?;
        let mut run = pen.book.run_at(&link.unwrap_or_default())?;
        if run.state != RunState::Running || !run.cells.is_empty() {
            return Err("No job is waiting to start.".into());
        }
        let script = Script::read(&run.request.code).map_err(|malformed| malformed.message)?;
        let cancellation = pen.cancellation.clone();
        pen.watched(|pen| self.execute(&mut run, &script, Some(pen), &cancellation, Instant::now()))
            .map_err(|report| report["message"].to_string())
    }
}

#[cfg(unix)]
fn standard_input() -> io::Result<File> {
    use std::os::fd::AsFd;
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn standard_input() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// How this process is doing with the work that `cancellation` stops.
pub fn pulse(cancellation: &Cancellation) -> Value {
    let mut pulse = json!({"pid": std::process::id()});
    add_memory(&mut pulse);
    report::put(&mut pulse, "progress", json!(cancellation.progress()));
    pulse
}

/// This process's resident memory, now and at its peak, where the system says.
pub fn add_memory(report: &mut Value) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    for (field, label) in [("memory_bytes", "VmRSS:"), ("peak_memory_bytes", "VmHWM:")] {
        let line = status.lines().find_map(|line| line.strip_prefix(label));
        let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
        report::put(report, field, json!(kilobytes.map(|count| count * 1024)));
    }
}
