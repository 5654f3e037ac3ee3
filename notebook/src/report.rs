//! Reading and amending reports in their JSON form.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::script::Statement;

/// The status of a statement that was stopped on request.
pub const INTERRUPTED: &str = "interrupted";
const BRIEF_CHARACTERS: usize = 200;

/// Whether what follows may build on it.
pub fn is_good(report: &Value) -> bool {
    report["status"] == "solved" || report["status"] == "unchanged"
}

/// Of a claim, or of a result that is true or false.
pub fn truth(report: &Value) -> Option<bool> {
    let word = report["verdict"].as_str().or(report["result"].as_str());
    match word.filter(|_| is_good(report))? {
        "proved" | "supported" | "true" => Some(true),
        "refuted" | "false" => Some(false),
        _ => None,
    }
}

/// Whether it is a refuted claim, or a block that holds one.
pub fn refutes(report: &Value) -> bool {
    report["verdict"] == "refuted" || !report["verdicts"]["refuted"].is_null()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The texts of a list, or the one text.
pub fn texts(value: &Value) -> impl Iterator<Item = String> {
    let all = list(value).iter().chain([value]);
    all.filter_map(Value::as_str).map(str::to_owned)
}

pub fn take(report: &mut Value, field: &str) -> Option<Value> {
    report.as_object_mut()?.shift_remove(field)
}

/// Sets a field, unless the value is null or an empty list: what does not apply is left out.
pub fn put(report: &mut Value, field: &str, value: Value) {
    if !value.is_null() && value != json!([]) {
        report[field] = value;
    }
}

pub fn put_after_status(report: &mut Value, field: &str, value: Value) {
    if let Some(fields) = report.as_object_mut() {
        fields.shift_remove(field);
        fields.shift_insert(fields.len().min(1), field.to_owned(), value);
    }
}

pub fn warn(report: &mut Value, warning: Value) {
    let mut warnings = list(&report["warnings"]).to_vec();
    if !warnings.contains(&warning) {
        warnings.push(warning);
        report["warnings"] = warnings.into();
    }
}

/// The warning for solutions that are used as a value, though some may be missing.
pub fn incompleteness(report: &Value) -> Option<Value> {
    let message = "These solutions are right, but there may be others.";
    (report["complete"] == false).then(|| json!({"code": "incomplete", "message": message}))
}

pub fn amended(report: &Value, status: &str, message: String) -> Value {
    let mut report = report.clone();
    report["status"] = status.into();
    report["message"] = message.into();
    report
}

/// With the statement's line and its first words.
pub fn labelled(mut report: Value, statement: &Statement) -> Value {
    label(&mut report, statement.line, &statement.code);
    report
}

pub fn label(report: &mut Value, line: usize, code: &str) {
    put_after_status(report, "statement", brief(code).into());
    put_after_status(report, "line", line.into());
}

pub fn brief(text: &str) -> String {
    match text.char_indices().nth(BRIEF_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn solved(summary: impl Into<String>) -> Value {
    json!({"status": "solved", "summary": summary.into()})
}

pub fn out_of_time() -> Value {
    let message = "The time budget ran out. Raise `timeout_ms`, or run it with `background`.";
    json!({"status": "timeout", "message": message})
}

pub fn internal(cause: &str) -> Value {
    let message = format!("Internal fault: {cause}. The input is not to blame; please report it.");
    json!({"status": "failed", "message": message, "internal": true})
}

/// How many claims had each verdict, in blocks too.
#[derive(Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    pub fn add(&mut self, report: &Value) {
        let inner = report["verdicts"].as_object().into_iter().flatten();
        let inner = inner.map(|(verdict, count)| (verdict.as_str(), count.as_u64().unwrap_or(0)));
        for (verdict, count) in inner.chain(report["verdict"].as_str().map(|own| (own, 1))) {
            *self.0.entry(verdict.to_owned()).or_default() += count;
        }
    }

    /// Null if there was no claim.
    pub fn verdicts(&self) -> Value {
        json!(Some(&self.0).filter(|counts| !counts.is_empty()))
    }

    /// Such as "; claims: 2 proved, 1 refuted", or nothing.
    pub fn verdicts_clause(&self) -> String {
        let counts = self.0.iter().map(|(word, count)| format!("{count} {word}"));
        match Vec::from_iter(counts).join(", ") {
            none if none.is_empty() => none,
            counts => format!("; claims: {counts}"),
        }
    }
}
