//! `run`: statements, alone or in a notebook.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use veracas_verify::Options;
use veracas_verify::registry::{Tool, failed};

use super::{DEFAULT_TIMEOUT_MS, LONGEST_KEY, timeout, typed};
use crate::Notebooks;
use crate::interpreter::Manner;
use crate::ledger::Request;

const DESCRIPTION: &str = "Run statements that build on each other, each with its own checked report in `outputs`. \
    One a line: `a := 2`, `f(x) := x^2 + a`, `assume x > 0`, an expression, a claim such as `f(1) = 3`, \
    `for k in 1..5:` and `if c:` with indented blocks. Every operation is a function: `solve(f(x) = 6, x)`, \
    `factor(p)`, `series(g, x, 0, order = 4)`, `rank(M)`.";
const EXAMPLE: &str = r#"{"code": "f(x) := x^2 + 1\na := f(3)\nsolve(f(x) = a, x)"}"#;
const SYNONYMS: &[(&str, &str)] = &[
    ("script", "code"),
    ("source", "code"),
    ("statements", "code"),
];

#[derive(Deserialize, JsonSchema)]
struct Run {
    code: String,
    /// Keeps definitions between calls. Without it the script is isolated.
    notebook: Option<String>,
    /// Default true.
    stop_on_error: Option<bool>,
    /// The last statement's value or verdict; makes it a checkpoint.
    expect: Option<String>,
    /// Return at once; collect it with the tool `notebook`.
    #[serde(default)]
    background: bool,
    /// A run with the same key is never repeated.
    key: Option<String>,
    #[serde(flatten)]
    options: Options,
}

pub fn tool(notebooks: Arc<Notebooks>) -> Tool {
    let mut tool = Tool::new::<Run>("run", DESCRIPTION, EXAMPLE, move |arguments, session| {
        let attempt = || {
            let syntax = arguments.get("syntax").and_then(Value::as_str);
            let syntax = syntax.map(str::to_owned);
            let run: Run = typed(arguments)?;
            let request = Request {
                code: run.code,
                options: Manner {
                    assume: run.options.assume,
                    syntax,
                    symbols: run.options.symbols,
                    digits: run.options.digits.map(|digits| digits as u64),
                },
                stop_on_error: run.stop_on_error.unwrap_or(true),
                expect: run.expect,
                key: run.key,
                timeout_ms: run.options.timeout_ms,
                background: run.background,
                ..Request::default()
            };
            let notebook = run.notebook.as_deref();
            notebooks.submit(checked(request)?, notebook, session.cancellation())
        };
        attempt().unwrap_or_else(|report| report)
    });
    (tool.positional, tool.read_only, tool.synonyms) = (&["code"], false, SYNONYMS);
    tool
}

/// With its limits checked, and its default time.
pub(super) fn checked(mut request: Request) -> Result<Request, Value> {
    timeout(request.timeout_ms)?;
    if !request.background {
        request.timeout_ms.get_or_insert(DEFAULT_TIMEOUT_MS);
    }
    if (request.key.as_ref()).is_some_and(|key| key.len() > LONGEST_KEY) {
        return Err(failed("`key` is past the limit of 200 characters."));
    }
    Ok(request)
}
