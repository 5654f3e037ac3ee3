//! Notebooks on the command line: the workspace, `veracas run`, and the process of a job.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgMatches, Command, ValueHint, value_parser};
use serde_json::Value;
use veracas_notebook::{JOB_COMMAND, Notebooks, Settings};
use veracas_verify::registry::{Arguments, Cancellation, Registry};

use crate::outcome::{Failure, Outcome};
use crate::{command, input, render, tool};

/// Someone who runs a script here can stop it, so it gets the most time that a call may have.
pub const PATIENT_MS: u64 = 3_600_000;

pub fn workspace_option() -> Arg {
    Arg::new("workspace")
        .long("workspace")
        .value_name("DIR")
        .value_parser(value_parser!(PathBuf))
        .value_hint(ValueHint::DirPath)
        .global(true)
        .help("Keep notebooks and their ledgers in DIR. No tool reads or writes outside it")
}

pub fn job_command() -> Command {
    Command::new(JOB_COMMAND)
        .hide(true)
        .arg(Arg::new("notebook").required(true))
}

pub fn workspace(matches: &ArgMatches) -> Option<&Path> {
    matches
        .get_one::<PathBuf>("workspace")
        .map(PathBuf::as_path)
}

pub fn open(workspace: Option<&Path>, private: bool) -> Result<Arc<Notebooks>, Failure> {
    let settings = Settings {
        workspace: workspace.map(Path::to_owned),
        private,
        program: std::env::current_exe().ok(),
        decode: input::decode,
    };
    Notebooks::open(settings).map_err(|error| {
        let path = workspace.unwrap_or(Path::new("")).display();
        Failure::Input(format!("cannot use `{path}` as the workspace: {error}"))
    })
}

pub fn job(notebooks: &Notebooks, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let name = matches
        .get_one::<String>("notebook")
        .map_or("", |name| name);
    notebooks.carry_on_job(name).map_err(Failure::Input)?;
    Ok(Outcome::Done)
}

/// The subcommands `run` and `notebook`.
pub fn run(registry: &Registry, name: &str, matches: &ArgMatches) -> Result<Outcome, Failure> {
    let mut arguments = command::arguments(registry.tool(name).map_err(Failure::Input)?, matches);
    let is_on = |flag: &str| arguments.get(flag).is_some_and(|value| value != "false");
    let is_background = is_on("background");
    if workspace(matches).is_none() && (is_background || is_on("notebook") || is_on("key")) {
        return Err(Failure::Input(
            "a notebook or a job would end with this command. Give `--workspace DIR` to keep it."
                .into(),
        ));
    }
    if name == "run" {
        if let Some(path) = script_file(&arguments) {
            arguments.insert("code".into(), input::read(&path)?.into());
        }
        if !is_background {
            arguments.entry("timeout_ms").or_insert(PATIENT_MS.into());
        }
    }
    let cancellation = Cancellation::default();
    let on_interrupt = cancellation.clone();
    // If it cannot be set, Ctrl-C ends the process, which the ledger survives too.
    let _ = ctrlc::set_handler(move || on_interrupt.cancel());
    let report = registry.call(name, arguments.into(), &cancellation);
    let outcome = outcome(&report);
    if matches.get_flag("json") {
        writeln!(io::stdout(), "{report}")?;
    } else {
        print(&report, true)?;
    }
    Ok(outcome)
}

/// The path in `code`, if that is a file or is plainly meant as one; the standard input if that is piped.
fn script_file(arguments: &Arguments) -> Option<String> {
    match arguments.get("code").and_then(Value::as_str) {
        None if !io::stdin().is_terminal() => Some(input::STDIN.to_owned()),
        Some(text)
            if text == input::STDIN || Path::new(text).exists() || tool::has_extension(text) =>
        {
            Some(text.to_owned())
        }
        _ => None,
    }
}

pub fn outcome(report: &Value) -> Outcome {
    let is_refuted = !report["verdicts"]["refuted"].is_null()
        || report["status"] == "suspect" && report["checkpoint"]["met"] == false
        || report["intact"] == false
        || report["mismatches"].is_array()
        || report["unmet"].is_array();
    match Outcome::of(report) {
        _ if is_refuted => Outcome::Refuted,
        Outcome::Done if report["state"] == "interrupted" => Outcome::NoAnswer,
        own => own,
    }
}

/// With `echoes`, each statement stands above its report, and a summary follows them all.
pub fn print(report: &Value, echoes: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if let (Some(document), true) = (report["result"].as_str(), report["format"].is_string()) {
        return write!(out, "{document}");
    }
    let outputs = report["outputs"].as_array().map_or(&[][..], Vec::as_slice);
    for output in outputs {
        write!(out, "{}", statement(output, echoes))?;
    }
    let has_said_all = outputs
        .last()
        .is_some_and(|last| last["status"] == report["status"]);
    if !echoes && has_said_all && report["not_run"].is_null() {
        return Ok(());
    }
    let mut rest = report.clone();
    if let (Some(fields), true) = (rest.as_object_mut(), report["outputs"].is_array()) {
        const KEPT: [&str; 7] = [
            "status", "summary", "message", "notebook", "key", "state", "running",
        ];
        fields.retain(|name, _| KEPT.contains(&name.as_str()));
    }
    if report["status"] == "failed" {
        let message = report["message"].as_str().unwrap_or_default();
        return writeln!(io::stderr(), "error: {message}");
    }
    let definitions = variables(&mut rest);
    write!(out, "{definitions}{}", render::report(&rest))
}

/// Takes the definitions out of a report of `variables`, and gives them as statements.
fn variables(report: &mut Value) -> String {
    let Some(fields) = report.as_object_mut() else {
        return String::new();
    };
    let [values, parameters] =
        ["variables", "parameters"].map(|name| fields.shift_remove(name).unwrap_or_default());
    let line = |(name, value): (&String, &Value)| {
        let own = parameters[name].as_array().map(|names| {
            let names: Vec<&str> = names.iter().filter_map(Value::as_str).collect();
            format!("({})", names.join(", "))
        });
        let value = value.as_str().unwrap_or_default();
        format!("{name}{} := {value}\n", own.unwrap_or_default())
    };
    values.as_object().into_iter().flatten().map(line).collect()
}

fn statement(output: &Value, echoes: bool) -> String {
    let mut own = output.as_object().cloned().unwrap_or_default();
    let [code, defined, at, inner, _, _] = [
        "statement",
        "defined",
        "at",
        "outputs",
        "verdicts",
        "assumed",
    ]
    .map(|name| own.shift_remove(name).unwrap_or_default());
    if let (Some(name), Some(Value::String(result))) = (defined.as_str(), own.get_mut("result")) {
        let is_number = output["decimal"] == **result;
        *result = format!("{name} := {result}");
        own.retain(|field, _| field != "decimal" || !is_number);
    }
    // One line of method under each line of a script would bury the results.
    if output["check"]["level"] == "proved" {
        own.shift_remove("check");
    }
    let mut text = String::new();
    if echoes {
        let at = at.as_object().into_iter().flatten();
        let at = at.map(|(name, value)| format!("   # {name} = {}", value.as_str().unwrap_or("")));
        let code = code.as_str().unwrap_or_default().replace('\n', "\n  ");
        text += &format!("> {code}{}\n", at.collect::<String>());
    }
    if let Some(inner) = inner.as_array() {
        own.shift_remove("result");
        // What a block defines on the way is not shown, as in any language.
        let shown = inner.iter().filter(|inner| inner["defined"].is_null());
        let lines: String = shown.map(|inner| statement(inner, true)).collect();
        text.extend(lines.lines().map(|line| format!("  {line}\n")));
    }
    text + &render::report(&own.into())
}
