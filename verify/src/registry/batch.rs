//! `batch`: many calls in one request, run side by side and reported in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use veracas_numeric::Exhausted;

use super::{Arguments, Session, Tool, arguments, failed, refused};
use crate::answer::Refusal;
use crate::operation::Options;

const NAME: &str = "batch";
const DESCRIPTION: &str = "Make many calls in one request, such as every formula of a document or every answer of a \
    problem set. Gives `reports`, one a call, in order; read the `status` and `verdict` of each. A bad call does not \
    stop the rest. `assume`, `syntax`, `symbols` and `digits` apply to each call that does not give its own; \
    `timeout_ms`, if given, bounds the whole batch.";
const EXAMPLE: &str = r#"{"calls": [{"tool": "parse", "args": {"expr": "2x"}}, {"tool": "parse", "args": {"expr": "√2"}}]}"#;
const MOST_CALLS: usize = 10_000;

#[derive(JsonSchema)]
#[expect(
    dead_code,
    reason = "only its schema is used, so that one bad call cannot spoil the rest"
)]
struct Batch {
    /// The calls to make.
    calls: Vec<Record>,
    #[serde(flatten)]
    options: Options,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "as for `Batch`")]
struct Record {
    /// The tool's name.
    tool: String,
    /// Its arguments.
    args: Arguments,
    /// Repeated in its report.
    id: Option<String>,
}

pub(super) fn tool() -> Tool {
    Tool::new::<Batch>(NAME, DESCRIPTION, EXAMPLE, run)
}

fn run(mut shared: Arguments, session: &Session) -> Value {
    let calls = match shared.shift_remove("calls") {
        Some(Value::Array(calls)) if calls.len() <= MOST_CALLS => calls,
        _ => return failed("`calls` is past the limit of 10,000 calls. Send several batches."),
    };
    let options = Options::deserialize(Value::Object(shared.clone()))
        .map_err(|error| Refusal::Invalid(format!("An argument does not fit: {error}.")));
    let options = match options.and_then(|options| options.validate().map(|()| options)) {
        Ok(options) => options,
        Err(refusal) => return refused(refusal),
    };
    let deadline = shared
        .shift_remove("timeout_ms")
        .map(|_| Instant::now() + options.timeout());
    // Each call needs a worker and a deadline of its own.
    let session = &Session {
        watch: None,
        ..*session
    };
    let reports = side_by_side(calls, |call| {
        call_record(call, session, |tool, arguments| {
            if !tool.read_only || tool.name == NAME {
                return Err(Refusal::Invalid(format!(
                    "`{}` cannot be part of a batch. Call it on its own.",
                    tool.name
                )));
            }
            inherit(tool, arguments, &shared, deadline)
        })
    });
    json!({"status": "solved", "summary": summary(&reports), "reports": reports})
}

/// Gives a call the batch's options where it has none, and no more time than the batch has left.
fn inherit(
    tool: &Tool,
    arguments: &mut Arguments,
    shared: &Arguments,
    deadline: Option<Instant>,
) -> Result<(), Refusal> {
    for (name, value) in shared
        .iter()
        .filter(|(name, _)| tool.parameter(name).is_some())
    {
        if arguments.get(name).is_none_or(Value::is_null) {
            arguments.insert(name.clone(), value.clone());
        }
    }
    let Some(deadline) = deadline.filter(|_| tool.parameter("timeout_ms").is_some()) else {
        return Ok(());
    };
    let left = deadline.saturating_duration_since(Instant::now());
    if left < Duration::from_millis(1) {
        return Err(Exhausted::Time.into());
    }
    let left = i64::try_from(left.as_millis()).unwrap_or(i64::MAX);
    let own = arguments.entry("timeout_ms").or_insert(Value::Null);
    if own.is_null() || *own == "" || arguments::integer(own).is_some_and(|own| own > left) {
        *own = left.into();
    }
    Ok(())
}

/// Plain threads, since each only waits for a worker, and would starve a shared pool.
fn side_by_side(calls: Vec<Value>, call: impl Fn(Value) -> Value + Sync) -> Vec<Value> {
    // At least four, so that a slow call or two do not hold up the quick ones.
    let threads = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .max(4)
        .min(calls.len());
    let mut reports = vec![Value::Null; calls.len()];
    let queue = Mutex::new(calls.into_iter().zip(&mut reports));
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(|(record, report)| *report = call(record));
    thread::scope(|scope| {
        for _ in 1..threads {
            // If no thread can be started, this one does the work.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(queue);
    reports
}

fn summary(reports: &[Value]) -> String {
    let mut counts = BTreeMap::new();
    for report in reports {
        let verdict = report["verdict"]
            .as_str()
            .filter(|_| report["status"] == "solved");
        *counts
            .entry(verdict.or(report["status"].as_str()).unwrap_or("failed"))
            .or_insert(0) += 1;
    }
    let counts: Vec<String> = counts
        .iter()
        .map(|(outcome, count)| format!("{count} {outcome}"))
        .collect();
    match reports.len() {
        0 => "No calls.".to_owned(),
        1 => format!("1 call: {}.", counts.join(", ")),
        total => format!("{total} calls: {}.", counts.join(", ")),
    }
}

/// Makes the call `{"id", "tool", "args"}`, once `prepare` has let it through.
pub(super) fn call_record(
    record: Value,
    session: &Session,
    prepare: impl FnOnce(&Tool, &mut Arguments) -> Result<(), Refusal>,
) -> Value {
    const SHAPE: &str = r#"A call looks like {"tool": "parse", "args": {"expr": "2x"}}."#;
    let mut record = match arguments::object(record) {
        Ok(record) => record,
        Err(other) => {
            return failed(format!(
                "{} is not a call. {SHAPE}",
                arguments::describe(&other)
            ));
        }
    };
    let id = record.shift_remove("id");
    // The second spellings are those of MCP's own `tools/call`.
    let mut take = |keys: [&str; 2]| {
        keys.into_iter()
            .find_map(|key| record.shift_remove(key))
            .unwrap_or_default()
    };
    let (name, given) = (take(["tool", "name"]), take(["args", "arguments"]));
    let attempt = || {
        let name = name
            .as_str()
            .ok_or_else(|| Refusal::Invalid(format!("`tool` must name a tool. {SHAPE}")))?;
        let tool = session.registry.tool(name).map_err(Refusal::Invalid)?;
        // Other keys are the caller's own notes, but an argument beside `args` would be lost.
        if let Some(stray) = record.keys().find(|key| tool.parameter(key).is_some()) {
            return Err(Refusal::Invalid(format!(
                "`{stray}` belongs inside `args`. {SHAPE}"
            )));
        }
        let mut given = arguments::object(given)
            .map_err(|_| Refusal::Invalid(format!("`args` must be an object. {SHAPE}")))?;
        prepare(tool, &mut given)?;
        Ok(tool.call(given.into(), session))
    };
    let mut report = attempt().unwrap_or_else(refused);
    if let (Some(id), Some(fields)) = (id, report.as_object_mut()) {
        fields.shift_insert(0, "id".into(), id);
    }
    report
}
