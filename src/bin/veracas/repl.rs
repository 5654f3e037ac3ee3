//! Statements typed at a terminal, with line editing and history.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Arg, ArgMatches, Command};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use serde_json::json;
use veracas_notebook::Notebooks;
use veracas_verify::registry::{Cancellation, Registry};

use crate::notebooks::{self, PATIENT_MS};
use crate::outcome::{Failure, Outcome};

const NOTEBOOK: &str = "repl";
const MOST_HISTORY: usize = 1000;
const GUIDE: &str = "\
Statements   a := 2      f(x) := x^2 + a      assume x > 0      forget a
Claims       f(1) = 3    x + 1/x >= 2
Operations   solve(f(x) = 6, x)    factor(x^3 - x)    integrate(f(x), x, 0, 1)
Blocks       for k in 1..5:    if a > 1:    while a < 9:    (an empty line ends one)
Commands     :variables  :reset  :status  :verify  :finalize  :export  :help TOOL  :quit
Ctrl-C stops a statement and keeps the definitions. Ctrl-D leaves.";

pub fn command() -> Command {
    Command::new("repl")
        .about("Type statements and see each checked; the default at a terminal")
        .arg(
            Arg::new("notebook")
                .long("notebook")
                .value_name("NAME")
                .help("The workspace's notebook to work in; by default `repl`"),
        )
}

pub fn run(
    registry: &Registry,
    notebooks: &Notebooks,
    matches: &ArgMatches,
) -> Result<Outcome, Failure> {
    let name = matches.try_get_one::<String>("notebook").ok().flatten();
    let name = name.map_or(NOTEBOOK, String::as_str);
    let mut editor = editor(notebooks.scripts(name)).map_err(unreadable)?;
    let running = Arc::new(Mutex::new(Cancellation::default()));
    let current = Arc::clone(&running);
    // If it cannot be set, Ctrl-C ends the program.
    let _ = ctrlc::set_handler(move || {
        current
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .cancel()
    });
    if io::stdin().is_terminal() {
        let version = env!("CARGO_PKG_VERSION");
        writeln!(
            io::stdout(),
            "Veracas {version}. `:help` shows what to type; Ctrl-D leaves."
        )?;
    }
    while let Some(code) = entry(&mut editor)? {
        let command = match code.trim() {
            "" => continue,
            word @ ("help" | "quit" | "exit") => Some(word),
            other => other.strip_prefix(':'),
        };
        editor
            .add_history_entry(code.trim_end())
            .map_err(unreadable)?;
        let (tool, arguments) = match command.map(|line| line.split_once(' ').unwrap_or((line, "")))
        {
            Some(("quit" | "exit" | "q", _)) => break,
            Some(("help", "")) => {
                writeln!(io::stdout(), "{GUIDE}")?;
                continue;
            }
            Some(("help", topic)) => ("help", json!({"topic": topic})),
            Some((action, path)) => (
                "notebook",
                json!({"action": action, "notebook": name, "path": path.trim()}),
            ),
            None => (
                "run",
                json!({"code": code, "notebook": name, "timeout_ms": PATIENT_MS}),
            ),
        };
        let cancellation = Cancellation::default();
        *running.lock().unwrap_or_else(PoisonError::into_inner) = cancellation.clone();
        notebooks::print(&registry.call(tool, arguments, &cancellation), false)?;
    }
    Ok(Outcome::Done)
}

/// The history starts as the scripts in the notebook's ledger, so it needs no file of its own.
fn editor(scripts: Vec<String>) -> rustyline::Result<DefaultEditor> {
    let config = rustyline::Config::builder().max_history_size(MOST_HISTORY)?;
    let mut editor = DefaultEditor::with_config(config.build())?;
    for script in scripts {
        editor.add_history_entry(script.trim_end())?;
    }
    Ok(editor)
}

/// Lines, until no bracket or block is open. `None` at the end of the input.
fn entry(editor: &mut DefaultEditor) -> Result<Option<String>, Failure> {
    let mut lines: Vec<String> = Vec::new();
    loop {
        match editor.readline(if lines.is_empty() { "> " } else { ". " }) {
            Ok(line) => lines.push(line),
            Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
            Err(ReadlineError::Eof) => return Ok((!lines.is_empty()).then(|| lines.join("\n"))),
            Err(error) => return Err(unreadable(error)),
        }
        let code = lines.join("\n");
        if !veracas_notebook::is_unfinished(&code) {
            return Ok(Some(code));
        }
    }
}

fn unreadable(error: ReadlineError) -> Failure {
    Failure::Input(format!("cannot read the terminal: {error}"))
}
