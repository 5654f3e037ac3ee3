//! `veracas batch`: a call for each line, on all cores. Reports stream out in order, in flat memory.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use veracas_mcp::lines::{self, Line};
use veracas_verify::registry::{self, GLANCE, Registry, Watch, failed};

use crate::input;
use crate::outcome::{Failure, Outcome};

/// How far the reader may run ahead of the writer, a core: enough to work on behind one slow call.
const LINES_AHEAD: usize = 1024;
/// With lines in hand, the writer lets reports gather for this long, and is not woken for each.
const GATHER: Duration = Duration::from_millis(4);

/// A line on its way from the reader, through a worker, to the writer.
struct Call {
    number: usize,
    text: String,
    watch: Watch,
}

/// Where a call's report will arrive. The writer closes it once it has given up on the call.
struct Slot {
    call: Arc<Call>,
    report: Receiver<String>,
}

type Task = (Arc<Call>, SyncSender<String>);

/// Workers that each compute on their own stack. The writer keeps their deadlines.
struct Pool {
    registry: Registry,
    tasks: Mutex<Receiver<Task>>,
}

impl Pool {
    fn add_worker(self: &Arc<Self>) -> io::Result<()> {
        let pool = Arc::clone(self);
        registry::spawn(move || pool.work(), drop)
    }

    /// Ends with the input, or after a call so late that another worker has taken this one's place.
    fn work(&self) -> Option<()> {
        loop {
            let (call, slot) = self.tasks.lock().ok()?.recv().ok()?;
            slot.send(answer(&self.registry, &call).to_string()).ok()?;
        }
    }
}

pub fn run(registry: &Registry, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let path = matches
        .get_one::<String>("file")
        .map_or(input::STDIN, String::as_str);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let jobs = matches
        .get_one::<NonZero<u16>>("jobs")
        .map_or(cores, |jobs| jobs.get().into());
    let (tasks, taken) = mpsc::channel();
    let pool = Arc::new(Pool {
        registry: registry.clone(),
        tasks: Mutex::new(taken),
    });
    (0..jobs)
        .try_for_each(|_| pool.add_worker())
        .map_err(|error| Failure::Input(format!("cannot start {jobs} threads: {error}")))?;
    let (raw, size) = input::open(path).map_err(|error| input::unreadable(path, &error))?;

    let (slots, queue) = mpsc::sync_channel(LINES_AHEAD * jobs);
    let read_error = Arc::new(OnceLock::new());
    let noted = Arc::clone(&read_error);
    // Never joined: if the output closes first, it may be waiting for input that never comes.
    thread::spawn(move || {
        if let Err(error) = input::transcode(raw).and_then(|lines| dispatch(lines, &tasks, &slots))
        {
            noted.get_or_init(|| error);
        }
    });
    let bar = progress_bar(size);
    let written = write_in_order(&queue, &pool, &bar);
    bar.finish_and_clear();
    written?;
    read_error.get().map_or(Ok(Outcome::Done), |error| {
        Err(input::unreadable(path, error))
    })
}

fn dispatch(
    mut input: impl BufRead,
    tasks: &Sender<Task>,
    slots: &SyncSender<Slot>,
) -> io::Result<()> {
    // `None` once the writer has gone.
    let reserve = |number, text: &str| {
        let call = Arc::new(Call {
            number,
            text: text.to_owned(),
            watch: Watch::default(),
        });
        let (sender, report) = mpsc::sync_channel(1);
        let task = (Arc::clone(&call), sender);
        slots.send(Slot { call, report }).ok().map(|()| task)
    };
    let mut number = 0;
    while let Some(line) = lines::read_line(&mut input)? {
        let bytes = match line {
            Line::Bytes(bytes) => bytes,
            Line::TooLong { id } => {
                number += 1;
                let report = bad_line(number, id, "is past the limit of 16 MB");
                reserve(number, "").and_then(|(_, slot)| slot.send(report.to_string()).ok());
                continue;
            }
        };
        // JSON holds no bare carriage return, so one can only end a line.
        for text in input::text(bytes.strip_suffix(b"\r").unwrap_or(&bytes)).split('\r') {
            number += 1;
            // Files that were joined have a BOM in the middle, and DOS ends a file with Ctrl-Z.
            let text = text.trim_matches(|symbol: char| {
                symbol.is_whitespace() || "\u{feff}\u{1a}".contains(symbol)
            });
            if !text.is_empty()
                && reserve(number, text)
                    .and_then(|task| tasks.send(task).ok())
                    .is_none()
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn answer(registry: &Registry, call: &Call) -> Value {
    let line = &call.text;
    let with_plain_spaces = |_| serde_json::from_str(&line.replace(char::is_whitespace, " "));
    match serde_json::from_str(line).or_else(with_plain_spaces) {
        Ok(record) => registry.call_record(record, &call.watch),
        Err(error) => {
            let cause = error.to_string().replace("line 1 ", "");
            let fix = if cause.contains("escape") {
                "Write each backslash twice"
            } else {
                r#"Write one call a line, such as {"id": 1, "tool": "parse", "args": {"expr": "2x"}}"#
            };
            bad_line(
                call.number,
                lines::find_id(line.as_bytes()),
                &format!("is not valid JSON: {cause}. {fix}"),
            )
        }
    }
}

fn bad_line(number: usize, id: Option<Value>, problem: &str) -> Value {
    with_id(failed(format!("Line {number} {problem}.")), id)
}

fn with_id(mut report: Value, id: Option<Value>) -> Value {
    if let (Some(id), Some(fields)) = (id, report.as_object_mut()) {
        fields.shift_insert(0, "id".into(), id);
    }
    report
}

/// Flushes before each wait, so that a program that sends a line and waits gets its report.
fn write_in_order(queue: &Receiver<Slot>, pool: &Arc<Pool>, bar: &ProgressBar) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let (mut count, mut next) = (0u64, None);
    while let Some(slot) = next.or_else(|| queue.recv().ok()) {
        next = queue.try_recv().ok();
        let bytes = slot.call.text.len() as u64 + 1;
        let report = match slot.report.try_recv() {
            Ok(report) => report,
            Err(_) => {
                output.flush()?;
                if next.is_some() {
                    thread::sleep(GATHER);
                }
                wait_for(slot, pool)?
            }
        };
        writeln!(output, "{report}")?;
        if next.is_none() {
            output.flush()?;
        }
        count += 1;
        if !bar.is_hidden() {
            bar.set_message(format!("{count} calls"));
            bar.inc(bytes);
        }
    }
    Ok(())
}

fn wait_for(slot: Slot, pool: &Arc<Pool>) -> io::Result<String> {
    loop {
        match slot.report.recv_timeout(GLANCE) {
            Ok(report) => return Ok(report),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(io::Error::other("a call ended without a report"));
            }
            Err(RecvTimeoutError::Timeout) => {
                if let Some(report) = slot.call.watch.overdue() {
                    pool.add_worker()?;
                    return Ok(
                        with_id(report, lines::find_id(slot.call.text.as_bytes())).to_string()
                    );
                }
            }
        }
    }
}

/// Shown on a terminal, unless the reports go there too, where they would tear it.
fn progress_bar(size: Option<u64>) -> ProgressBar {
    if !io::stderr().is_terminal() || io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match size {
        Some(size) => (
            ProgressBar::new(size),
            "{wide_bar} {percent}%, {msg}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{spinner} {msg} in {elapsed}"),
    };
    bar.with_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    )
}
