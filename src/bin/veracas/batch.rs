//! `veracas batch`: a call for each line, on all cores. Reports stream out in order, in flat memory.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::Value;
use veracas::registry::{Cancellation, Registry, failed};
use veracas_mcp::lines::{self, Line};

use crate::input;
use crate::outcome::{Failure, Outcome};

/// How far the reader may run ahead of the writer, a core: enough to work on behind one slow call.
const LINES_AHEAD: usize = 1024;
/// So that many short reports share a write, and none waits long for it.
const FLUSH_AFTER: Duration = Duration::from_millis(2);

/// A report on its way, and the length of the line that it answers.
struct Slot {
    report: Receiver<String>,
    bytes: u64,
}

pub fn run(registry: &Registry, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let path = matches
        .get_one::<String>("file")
        .map_or(input::STDIN, String::as_str);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let jobs = matches
        .get_one::<NonZero<u16>>("jobs")
        .map_or(cores, |jobs| jobs.get().into());
    let pool = ThreadPoolBuilder::new()
        .num_threads(jobs)
        .build()
        .map_err(|error| Failure::Input(format!("cannot start {jobs} threads: {error}")))?;
    let (raw, size) = input::open(path).map_err(|error| input::unreadable(path, &error))?;

    let (slots, queue) = mpsc::sync_channel(LINES_AHEAD * jobs);
    let (registry, read_error) = (Arc::new(registry.clone()), Arc::new(OnceLock::new()));
    let noted = Arc::clone(&read_error);
    // Never joined: if the output closes first, it may be waiting for input that never comes.
    thread::spawn(move || {
        if let Err(error) =
            input::transcode(raw).and_then(|lines| dispatch(lines, &registry, &pool, &slots))
        {
            noted.get_or_init(|| error);
        }
    });
    let bar = progress_bar(size);
    let written = write_in_order(&queue, &bar);
    bar.finish_and_clear();
    written?;
    read_error.get().map_or(Ok(Outcome::Done), |error| {
        Err(input::unreadable(path, error))
    })
}

fn dispatch(
    mut input: impl BufRead,
    registry: &Arc<Registry>,
    pool: &ThreadPool,
    slots: &SyncSender<Slot>,
) -> io::Result<()> {
    // Says whether the writer is still there.
    let start = |bytes: usize, make: Box<dyn FnOnce() -> Value + Send>| {
        let (sender, report) = mpsc::sync_channel(1);
        pool.spawn_fifo(move || drop(sender.send(make().to_string())));
        slots
            .send(Slot {
                report,
                bytes: bytes as u64 + 1,
            })
            .is_ok()
    };
    let mut number = 0;
    while let Some(line) = lines::read_line(&mut input)? {
        let bytes = match line {
            Line::Bytes(bytes) => bytes,
            Line::TooLong { id } => {
                number += 1;
                start(
                    lines::MAX_LINE_BYTES,
                    Box::new(move || bad_line(number, id, "is past the limit of 16 MB")),
                );
                continue;
            }
        };
        // JSON holds no bare carriage return, so one can only end a line.
        for text in input::text(bytes.strip_suffix(b"\r").unwrap_or(&bytes)).split('\r') {
            number += 1;
            // Files that were joined have a BOM in the middle, and DOS ends a file with Ctrl-Z.
            let text = text
                .trim_matches(|symbol: char| {
                    symbol.is_whitespace() || "\u{feff}\u{1a}".contains(symbol)
                })
                .to_owned();
            let registry = Arc::clone(registry);
            if !text.is_empty()
                && !start(
                    text.len(),
                    Box::new(move || answer(&registry, number, &text)),
                )
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn answer(registry: &Registry, number: usize, line: &str) -> Value {
    let with_plain_spaces = |_| serde_json::from_str(&line.replace(char::is_whitespace, " "));
    match serde_json::from_str(line).or_else(with_plain_spaces) {
        Ok(record) => registry.call_record(record, &Cancellation::default()),
        Err(error) => {
            let cause = error.to_string().replace("line 1 ", "");
            let fix = if cause.contains("escape") {
                "Write each backslash twice"
            } else {
                r#"Write one call a line, such as {"id": 1, "tool": "parse", "args": {"expr": "2x"}}"#
            };
            bad_line(
                number,
                lines::find_id(line.as_bytes()),
                &format!("is not valid JSON: {cause}. {fix}"),
            )
        }
    }
}

fn bad_line(number: usize, id: Option<Value>, problem: &str) -> Value {
    let mut report = failed(format!("Line {number} {problem}."));
    if let (Some(id), Some(fields)) = (id, report.as_object_mut()) {
        fields.shift_insert(0, "id".into(), id);
    }
    report
}

fn write_in_order(queue: &Receiver<Slot>, bar: &ProgressBar) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let mut count = 0u64;
    while let Some(slot) = receive(queue, Duration::ZERO, &mut output)? {
        let report = receive(&slot.report, FLUSH_AFTER, &mut output)?
            .ok_or_else(|| io::Error::other("a call ended without a report"))?;
        writeln!(output, "{report}")?;
        count += 1;
        if !bar.is_hidden() {
            bar.set_message(format!("{count} calls"));
            bar.inc(slot.bytes);
        }
    }
    output.flush()
}

/// Flushes before a long wait, so that a program that sends a line and waits gets its report.
fn receive<T>(
    channel: &Receiver<T>,
    patience: Duration,
    output: &mut impl Write,
) -> io::Result<Option<T>> {
    if let Ok(item) = channel.recv_timeout(patience) {
        return Ok(Some(item));
    }
    output.flush()?;
    Ok(channel.recv().ok())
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
