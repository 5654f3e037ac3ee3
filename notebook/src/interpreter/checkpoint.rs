//! Holds a statement's outcome against what its writer expected.

use serde_json::{Value, json};

use super::{Ended, Interpreter, good, value};
use crate::report;
use crate::script::text;

impl Interpreter<'_> {
    /// `{expect, met}`, and a `message` if it is not met.
    pub(super) fn checkpoint(&self, report: &Value, expect: &str) -> Value {
        let why_not = match self.meets(report, expect.trim()) {
            Ok(true) => return json!({"expect": expect, "met": true}),
            Ok(false) => {
                let got = report["verdict"].as_str().map(str::to_owned);
                let got = got.or_else(|| value::text_of(report));
                let got = got.map_or("no value".into(), |got| {
                    format!("`{}`", report::brief(&got))
                });
                format!("Expected `{}`, but got {got}.", report::brief(expect))
            }
            Err(cause) => format!(
                "It could not be compared: {}",
                cause["message"].as_str().unwrap_or_default()
            ),
        };
        json!({"expect": expect, "met": false, "message": why_not})
    }

    fn meets(&self, report: &Value, expect: &str) -> Ended<bool> {
        let report = good(report.clone())?;
        match expect {
            "proved" | "supported" | "refuted" => return Ok(report["verdict"] == expect),
            "true" | "holds" => return Ok(report::truth(&report) == Some(true)),
            "false" => return Ok(report::truth(&report) == Some(false)),
            _ => {}
        }
        let Some(got) = value::text_of(&report) else {
            return Ok(false);
        };
        let judge = self.reading_canonical(report::texts(&report["parsed"]["symbols"]));
        let rounded = expect.strip_prefix('≈').or(expect.strip_prefix("~="));
        let comparison = match (rounded, text::inside(&got, '[', ']')) {
            (Some(rounded), _) => judge.call(
                "verify_claim",
                json!({"claim": format!("({got}) ≈ {rounded}")}),
            ),
            // Solutions have no order.
            (None, Some(solutions)) if report["solutions"].is_array() => {
                let wanted = text::inside(expect, '[', ']').or(text::inside(expect, '{', '}'));
                let [left, right] =
                    [solutions, wanted.unwrap_or(expect)].map(|s| format!("{{{s}}}"));
                judge.call("verify_equal", json!({"left": left, "right": right}))
            }
            _ => judge.call("verify_equal", json!({"left": got, "right": expect})),
        };
        Ok(report::truth(&good(comparison?)?) == Some(true))
    }
}
