//! Whether a record can be trusted: `verify` checks its hashes, and `finalize` its mathematics.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use veracas_parser::Definitions;
use veracas_verify::registry::{Cancellation, clip, failed};

use crate::interpreter::{Interpreter, on_large_stack};
use crate::ledger::chain::DamageKind;
use crate::ledger::history::{Event, Run};
use crate::ledger::{Entry, Outcome, change};
use crate::script::{Script, Statement};
use crate::store::{Book, Pen, Reading};
use crate::{Notebooks, report, runs};

/// Wording, and extras that depend on the time left. Every other field must come out the same.
const NOT_COMPARED: [&str; 10] = [
    "summary",
    "message",
    "warnings",
    "method",
    "points",
    "digits",
    "diagnosis",
    "difference",
    "holds_when",
    "image",
];
const MOST_LISTED: usize = 20;
const PATIENCE: Duration = Duration::from_secs(10);

/// `head` is a hash that an earlier report gave, which the ledger must still hold.
pub fn verify(book: &Book, head: Option<&str>) -> Result<Value, Value> {
    Ok(integrity(&book.read_all().map_err(failed)?, head))
}

fn integrity(reading: &Reading, head: Option<&str>) -> Value {
    let mut faults: Vec<String> = reading.damage.iter().map(ToString::to_string).collect();
    if let Some(head) = head.filter(|head| !reading.hashes.iter().any(|hash| hash == head)) {
        faults.push(format!("no entry has the hash `{}`", clip(head)));
    }
    let is_sealed = faults.is_empty() && matches!(reading.events.last(), Some(Event::Seal { .. }));
    let entries = reading.hashes.len();
    let mut report = report::solved(match (faults.is_empty(), is_sealed) {
        (true, true) => format!("The ledger is intact and sealed: {entries} entries."),
        (true, false) => format!(
            "The ledger is intact: {entries} entries. It is not sealed; `finalize` runs it again and seals it."
        ),
        (false, _) => format!("The ledger is not intact: {}.", faults.join("; ")),
    });
    (report["intact"], report["sealed"]) = (faults.is_empty().into(), is_sealed.into());
    if faults.is_empty() {
        report["entries"] = entries.into();
        report::put(&mut report, "head", json!(reading.hashes.last()));
    }
    for (field, kind) in [
        ("edited_code", DamageKind::EditedCode),
        ("edited_output", DamageKind::EditedOutput),
    ] {
        if reading.damage.iter().any(|damage| damage.kind == kind) {
            report[field] = true.into();
        }
    }
    report::put(&mut report, "damage", json!(reading.damage));
    report
}

/// What running the whole ledger again showed.
#[derive(Default)]
struct Findings {
    reproduced: usize,
    /// Statements that were stopped, and so had no result and changed nothing.
    skipped: usize,
    /// Of those reproduced, how many end with no answer to rely on.
    unanswered: usize,
    mismatches: Vec<Value>,
    checkpoints: usize,
    /// Checkpoints that were not met, and have not been put right since.
    unmet: Vec<Value>,
    superseded: usize,
}

impl Notebooks {
    /// Runs every recorded statement again from nothing. With `seals`, a record that holds is sealed.
    pub(crate) fn rerun(
        &self,
        book: &Arc<Book>,
        seals: bool,
        timeout: Option<Duration>,
        cancellation: &Cancellation,
    ) -> Result<Value, Value> {
        let started = Instant::now();
        let sound = || {
            let reading = book.read_all().map_err(failed)?;
            if reading.damage.is_empty() {
                return Ok(reading);
            }
            let report = integrity(&reading, None);
            let message = report["summary"].as_str().unwrap_or_default().to_owned();
            Err(report::amended(&report, "suspect", message))
        };
        sound()?;
        let pen = Pen::take(book, cancellation, started + timeout.unwrap_or(PATIENCE));
        let mut pen = pen.map_err(failed)?.ok_or_else(runs::busy)?;
        let reading = sound()?;
        let deadline = started + timeout.unwrap_or(PATIENCE + 4 * recorded_time(&reading));
        let work = || self.findings(&reading.events, cancellation, deadline);
        let findings = pen.watched(|_| on_large_stack(work))?;
        let findings = findings.map_err(|mut report| {
            report["sealed"] = false.into();
            report
        })?;

        let mut report = findings.report();
        let holds = report::is_good(&report);
        let was_sealed = matches!(reading.events.last(), Some(Event::Seal { .. }));
        if seals && holds && !was_sealed {
            let seal = Entry::Seal {
                statements: findings.reproduced,
                checkpoints: findings.checkpoints,
            };
            pen.append(seal).map_err(failed)?;
        }
        report::put_after_status(&mut report, "intact", true.into());
        report::put_after_status(
            &mut report,
            "sealed",
            (holds && (seals || was_sealed)).into(),
        );
        report["head"] = (book
            .state(|state| state.link.hash.clone())
            .map_err(failed)?)
        .into();
        Ok(report)
    }

    /// The error is the report of a timeout or an interrupt.
    fn findings(
        &self,
        events: &[Event],
        cancellation: &Cancellation,
        deadline: Instant,
    ) -> Result<Findings, Value> {
        let (mut findings, mut definitions) = (Findings::default(), Definitions::default());
        for event in events {
            let run = match event {
                Event::Run(run) => run,
                Event::Seal { .. } => continue,
                Event::Reset => {
                    definitions = Definitions::default();
                    findings.superseded += std::mem::take(&mut findings.unmet).len();
                    continue;
                }
            };
            let script = Script::read(&run.request.code).map(|script| script.statements);
            let statements = script.unwrap_or_default();
            let mut is_met = false;
            for (place, cell) in run.cells.iter().enumerate() {
                let Some(outcome) = cell.outcome.as_ref().filter(|own| !was_stopped(own)) else {
                    findings.skipped += 1;
                    continue;
                };
                let Some(statement) = statements.get(place).filter(|own| own.code == cell.code)
                else {
                    findings.mismatch(cell.line, &cell.code, "code", &Value::Null, &Value::Null);
                    continue;
                };
                let expect =
                    (run.request.expect.as_deref()).filter(|_| place + 1 == statements.len());
                let (tools, options) = (&self.operations, &run.request.options);
                let (output, after) =
                    Interpreter::new(tools, options, cancellation, Some(deadline), &definitions)
                        .run(statement, expect);
                if output["status"] == "timeout" || output["status"] == report::INTERRUPTED {
                    let (status, cause) = (&output["status"], output["message"].as_str());
                    let (code, cause) = (clip(&cell.code), cause.unwrap_or_default());
                    let message = format!("`{code}` was not run again to its end. {cause}");
                    return Err(json!({"status": status, "message": message}));
                }
                findings.compare(
                    statement,
                    outcome,
                    &output,
                    change::between(&definitions, &after),
                );
                is_met = output["checkpoint"]["met"] == true;
                definitions = after;
            }
            findings.checkpoint(run, statements.last(), is_met);
        }
        Ok(findings)
    }
}

/// One that claims a change all the same is run again, and found out.
fn was_stopped(outcome: &Outcome) -> bool {
    let status = &outcome.output["status"];
    (status == "timeout" || status == report::INTERRUPTED) && outcome.changes.is_empty()
}

fn recorded_time(reading: &Reading) -> Duration {
    let runs = reading.events.iter().filter_map(|event| match event {
        Event::Run(run) => Some(run),
        _ => None,
    });
    let outcomes = runs
        .flat_map(|run| &run.cells)
        .flat_map(|cell| &cell.outcome);
    let times = outcomes.map(|outcome| Duration::from_millis(outcome.ms.min(u32::MAX.into())));
    times.sum()
}

fn compared(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(compared).collect(),
        Value::Object(fields) => (fields.iter())
            .filter(|(name, _)| !NOT_COMPARED.contains(&name.as_str()))
            .map(|(name, value)| (name.clone(), compared(value)))
            .collect(),
        other => other.clone(),
    }
}

impl Findings {
    fn compare(
        &mut self,
        statement: &Statement,
        recorded: &Outcome,
        output: &Value,
        changes: Vec<change::Change>,
    ) {
        let [mut old, mut new] = [&recorded.output, output].map(compared);
        for (report, changes) in [(&mut old, &recorded.changes), (&mut new, &changes)] {
            if report.is_object() {
                report["definitions"] = json!(changes);
            }
        }
        let fields = [&old, &new].into_iter().flat_map(Value::as_object);
        let fields: BTreeSet<&str> = fields
            .flat_map(|all| all.keys().map(String::as_str))
            .collect();
        let first = ["status", "verdict", "result"].into_iter().chain(fields);
        match first.into_iter().find(|field| old[field] != new[field]) {
            Some(field) => {
                self.mismatch(
                    statement.line,
                    &statement.code,
                    field,
                    &old[field],
                    &new[field],
                );
            }
            None => {
                self.reproduced += 1;
                self.unanswered += usize::from(!report::is_good(output));
            }
        }
    }

    fn mismatch(&mut self, line: usize, code: &str, field: &str, old: &Value, new: &Value) {
        let shown = |value: &Value| {
            report::brief(
                &value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            )
        };
        self.mismatches.push(json!({
            "line": line,
            "statement": report::brief(code),
            "field": field,
            "recorded": shown(old),
            "now": shown(new),
        }));
    }

    /// A checkpoint that is met puts right the earlier ones with its statement or its expectation.
    fn checkpoint(&mut self, run: &Run, last: Option<&Statement>, is_met: bool) {
        let (Some(expect), Some(last)) = (&run.request.expect, last) else {
            return;
        };
        let own = json!({"statement": report::brief(&last.code), "expect": report::brief(expect)});
        if !is_met {
            return self.unmet.push(own);
        }
        self.checkpoints += 1;
        let before = self.unmet.len();
        (self.unmet).retain(|old| ["statement", "expect"].iter().all(|f| old[f] != own[f]));
        self.superseded += before - self.unmet.len();
    }

    fn report(&self) -> Value {
        let (statements, checkpoints) = (self.reproduced, self.checkpoints);
        let mut report = report::solved(format!(
            "Run again from nothing: {} came out the same, and {} met.",
            report::counted(statements, "statement"),
            report::counted(checkpoints, "checkpoint"),
        ));
        let fault = match (self.mismatches.len(), self.unmet.len()) {
            (0, 0) if statements == 0 => Some(("declined", "No statement has a result.".into())),
            (0, 0) => None,
            (0, unmet) => Some((
                "suspect",
                format!(
                    "The record has {} not met. Run the statement again with an `expect` that it meets, or `reset`.",
                    report::counted(unmet, "checkpoint")
                ),
            )),
            (different, _) => Some((
                "suspect",
                format!(
                    "{} did not come out as recorded; see `mismatches`.",
                    report::counted(different, "statement")
                ),
            )),
        };
        if let Some((status, message)) = fault {
            report = report::amended(&report, status, message);
        }
        (report["statements"], report["checkpoints"]) = (statements.into(), checkpoints.into());
        for (field, count) in [
            ("unanswered", self.unanswered),
            ("skipped", self.skipped),
            ("superseded", self.superseded),
        ] {
            report::put(&mut report, field, json!((count > 0).then_some(count)));
        }
        for (field, all) in [("mismatches", &self.mismatches), ("unmet", &self.unmet)] {
            report::put(
                &mut report,
                field,
                all.iter().take(MOST_LISTED).cloned().collect(),
            );
        }
        report
    }
}
