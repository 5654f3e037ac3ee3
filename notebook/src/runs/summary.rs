//! The report of a run, which is the same whether it has just ended or is read from the ledger.

use serde_json::{Value, json};

use crate::ledger::RunState;
use crate::ledger::history::Run;
use crate::report::{self, Tally};
use crate::script::Script;

/// More statements that did not run are only counted.
const MOST_LISTED: usize = 50;

pub fn of(run: &Run) -> Value {
    let outputs = outputs(run);
    let script = Script::read(&run.request.code).map(|script| script.statements);
    let statements = script.unwrap_or_default();
    let left = statements.get(outputs.len()..).unwrap_or_default();
    let mut tally = Tally::default();
    outputs.iter().for_each(|output| tally.add(output));
    let done = outputs.iter().filter(|output| report::is_good(output));
    let count = match (done.count(), statements.len()) {
        (done, all) if done == all => format!("{} done", report::counted(all, "statement")),
        (done, all) => format!("{done} of {} done", report::counted(all, "statement")),
    };
    let is_running = run.state == RunState::Running;
    let opening = if is_running { "Running: " } else { "" };
    let mut report = report::solved(format!("{opening}{count}{}.", tally.verdicts_clause()));

    let last = outputs.last().filter(|_| left.is_empty());
    let checkpoint = match (&run.request.expect, last) {
        (Some(_), Some(last)) if last["checkpoint"].is_object() => last["checkpoint"].clone(),
        (Some(expect), _) if !is_running => {
            json!({"expect": expect, "met": false, "message": "The last statement did not run."})
        }
        _ => Value::Null,
    };
    let interrupted = (outputs.iter()).find(|output| output["status"] == report::INTERRUPTED);
    if let Some(bad) = interrupted.or(outputs.iter().find(|output| !report::is_good(output))) {
        let cause = bad["message"].as_str().unwrap_or_default();
        let place = match cause.starts_with("Cannot read line") {
            true => String::new(),
            false => format!("Line {}: ", bad["line"]),
        };
        let rest = match left.len() {
            0 => String::new(),
            count => format!(
                " {} did not run.",
                report::counted(count, "later statement")
            ),
        };
        report = report::amended(&report, "", format!("{place}{cause}{rest}"));
        for field in ["status", "position", "internal"] {
            report::put(&mut report, field, bad[field].clone());
        }
    } else if run.state == RunState::Interrupted && !left.is_empty() {
        let message = format!("Its process stopped before line {}.", left[0].line);
        report = report::amended(&report, report::INTERRUPTED, message);
    } else if checkpoint["met"] == false {
        let cause = checkpoint["message"].as_str().unwrap_or_default();
        report = report::amended(
            &report,
            "suspect",
            format!("The checkpoint is not met. {cause}"),
        );
    }

    if let Some(last) = last.filter(|last| report::is_good(last)) {
        for field in ["result", "decimal", "conditions"] {
            report::put(&mut report, field, last[field].clone());
        }
    }
    report::put(&mut report, "verdicts", tally.verdicts());
    report::put(&mut report, "checkpoint", checkpoint);
    if let Some(key) = &run.request.key {
        (report["key"], report["state"]) = (json!(key), json!(run.state));
    }
    report::put(&mut report, "manifest", json!(run.request.manifest));
    report["outputs"] = outputs.into();
    if !is_running {
        let listed = left.iter().take(MOST_LISTED);
        let listed = listed.map(|s| json!({"line": s.line, "statement": report::brief(&s.code)}));
        report::put(&mut report, "not_run", listed.collect());
    }
    if !run.head.is_empty() {
        report["head"] = run.head.as_str().into();
    }
    report
}

/// For a run that stopped because its ledger could not be written.
pub fn of_unrecorded(run: &mut Run, cause: &str) -> Value {
    run.cells.retain(|cell| cell.outcome.is_some());
    run.state = RunState::Interrupted;
    let message = format!("{cause} Only the statements in `outputs` are recorded.");
    report::amended(&of(run), "failed", message)
}

/// A report for each statement that has ended.
pub fn outputs(run: &Run) -> Vec<Value> {
    let ended = run.cells.iter().filter_map(|cell| {
        let mut output = match &cell.outcome {
            Some(outcome) => outcome.output.clone(),
            None if run.state == RunState::Running => return None,
            None => json!({
                "status": report::INTERRUPTED,
                "message": "Its process stopped before it had an outcome, so it changed nothing.",
            }),
        };
        report::label(&mut output, cell.line, &cell.code);
        Some(output)
    });
    ended.collect()
}
