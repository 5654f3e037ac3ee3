//! Carries out statements. It does no mathematics: each step is a call of a checked tool.

mod checkpoint;
mod control;
mod define;
mod expression;
mod letters;
mod nested;
mod operation;
mod signature;
#[cfg(test)]
mod tests;
mod value;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use veracas_parser::Definitions;
use veracas_verify::registry::{Arguments, Cancellation, Registry, failed};

use self::control::Jump;
use crate::report;
use crate::script::{Kind, Passage, Statement, text};

/// Address space only, as for the workers: trees are read and printed by recursion.
const STACK_BYTES: usize = 256 << 20;
pub const LONGEST_CALL: Duration = Duration::from_secs(3600);

/// The error is the report of the step that ended the statement.
type Ended<T = Value> = Result<T, Value>;

/// The arguments of `run` that each operation is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manner {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assume: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syntax: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digits: Option<u64>,
}

/// What one statement runs under. It needs the stack that [`on_large_stack`] gives.
#[derive(Clone)]
pub struct Interpreter<'a> {
    tools: &'a Registry,
    manner: Manner,
    cancellation: &'a Cancellation,
    deadline: Option<Instant>,
    definitions: Definitions,
    /// Where the text now being read stands in the script.
    passage: Option<&'a Passage>,
    /// How many calls of functions and operations are open.
    depth: usize,
    /// How many loops are open.
    loops: usize,
    /// Set until the innermost loop has heeded it.
    jump: Option<Jump>,
}

/// The error is a report.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Ended<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        match thread.spawn_scoped(scope, work) {
            Ok(running) => running.join().map_err(|_| report::internal("a panic")),
            Err(error) => Err(report::internal(&format!(
                "no thread could start ({error})"
            ))),
        }
    })
}

impl<'a> Interpreter<'a> {
    pub fn new(
        tools: &'a Registry,
        manner: &Manner,
        cancellation: &'a Cancellation,
        deadline: Option<Instant>,
        definitions: &Definitions,
    ) -> Self {
        Self {
            tools,
            manner: manner.clone(),
            cancellation,
            deadline,
            definitions: definitions.clone(),
            passage: None,
            depth: 0,
            loops: 0,
            jump: None,
        }
    }

    /// The statement's report, and the definitions after it. One that does not end well changes
    /// none, even if it is a loop. `expect` makes it a checkpoint.
    pub fn run(mut self, statement: &'a Statement, expect: Option<&str>) -> (Value, Definitions) {
        let before = self.definitions.clone();
        let mut report = self.statement(statement);
        if !report::is_good(&report) {
            self.definitions = before;
        }
        if let Some(expect) = expect {
            report["checkpoint"] = self.checkpoint(&report, expect);
        }
        if !report::is_good(&report) && self.cancellation.is_cancelled() {
            report["status"] = report::INTERRUPTED.into();
            report["message"] = "It was interrupted, and changed nothing.".into();
        }
        (report, self.definitions)
    }

    fn statement(&mut self, statement: &'a Statement) -> Value {
        let ending = match &statement.kind {
            Kind::Simple(passage) => self.simple(passage),
            Kind::For(head, body) => self.for_loop(head, body),
            Kind::While(head, body) => self.while_loop(head, body),
            Kind::If(branches) => self.choice(branches),
        };
        ending.unwrap_or_else(|report| report)
    }

    fn simple(&mut self, passage: &'a Passage) -> Ended {
        self.passage = Some(passage);
        self.time_left()?;
        let text = passage.text.as_str();
        let definition = text::split_once(text, ":=").or_else(|| text::split_once(text, "≔"));
        if let Some((head, body)) = definition {
            return self.define(head.strip_prefix("let ").unwrap_or(head).trim(), body);
        }
        let word = text::word_at(text, 0);
        let rest = text[word.len()..].trim();
        let operand = text::inside(rest, '(', ')').unwrap_or(rest);
        if ["+=", "-=", "*=", "/="]
            .iter()
            .any(|mark| rest.starts_with(mark))
        {
            let sign = &rest[..1];
            return Err(failed(format!(
                "Write it out, as `{word} := {word} {sign} (...)`."
            )));
        }
        match word {
            _ if self.definitions.get(word).is_some() => self.shown(text),
            "assume" => self.assume(operand),
            "forget" | "clear" | "unset" => self.forget(operand),
            "function" | "functions" => self.declare(operand),
            "assert" => self.assert(rest),
            "break" if rest.is_empty() => self.jump(Jump::Break),
            "continue" if rest.is_empty() => self.jump(Jump::Continue),
            "pass" if rest.is_empty() => {
                Ok(json!({"status": "solved", "summary": "Nothing to do."}))
            }
            "return" | "exit" | "quit" | "stop" => Err(failed(format!(
                "There is no `{word}`. Leave a loop with `break`, or stop with `assert`."
            ))),
            "def" => Err(failed("Define a function on one line, as `f(x) := x^2`.")),
            _ => self.shown(text),
        }
    }

    fn assert(&self, claim: &str) -> Ended {
        let mut report = self.shown(claim)?;
        match report::truth(&report) {
            Some(true) => {}
            Some(false) => {
                report["status"] = "failed".into();
                report["message"] = "The assertion is false.".into();
            }
            None if report::is_good(&report) => {
                return Err(failed("`assert` needs a claim, such as `assert a = 2`."));
            }
            None => {}
        }
        Ok(report)
    }

    fn time_left(&self) -> Ended<Duration> {
        let left = self.deadline.map_or(LONGEST_CALL, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        if self.cancellation.is_cancelled() || left.as_millis() == 0 {
            return Err(report::out_of_time());
        }
        Ok(left.min(LONGEST_CALL))
    }

    /// The same, for text that was printed here, in which the `symbols` are variables.
    fn reading_canonical(&self, symbols: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut inner = self.clone();
        inner.manner.syntax = None;
        let symbols = symbols.into_iter().map(|symbol| symbol.to_string());
        let undefined = symbols.filter(|name| self.definitions.get(name).is_none());
        inner.manner.symbols.extend(undefined);
        inner
    }

    /// Calls a tool among the definitions, in the time that is left.
    fn call(&self, tool: &str, arguments: Value) -> Ended {
        let mut all: Arguments = serde_json::from_value(arguments).unwrap_or_default();
        let Value::Object(shared) = json!(self.manner) else {
            return Err(report::internal("the options have no JSON form"));
        };
        for (name, value) in shared {
            match (all.get_mut(&name), value) {
                (Some(Value::Array(own)), Value::Array(more)) => own.extend(more),
                (Some(_), _) => {}
                (None, value) => drop(all.insert(name, value)),
            }
        }
        let left = self.time_left()?.as_millis() as u64;
        let own = all.get("timeout_ms").and_then(Value::as_str);
        let own = own.and_then(|text| text.parse().ok()).unwrap_or(left);
        all.insert("timeout_ms".into(), left.min(own).into());
        let definitions = Some(&self.definitions);
        let report =
            (self.tools).call_among(tool, all.clone().into(), definitions, self.cancellation);
        Ok(self.placed(report, &all))
    }

    /// Moves a report's `position` from an argument of its tool to the script.
    fn placed(&self, mut report: Value, arguments: &Arguments) -> Value {
        let Some(position) = report::take(&mut report, "position") else {
            return report;
        };
        let number = |name: &str| position[name].as_u64().unwrap_or(1) as usize;
        let argument = position["argument"].as_str().unwrap_or_default();
        let source = match arguments.get(argument) {
            Some(Value::Array(items)) => items.get(number("item") - 1),
            other => other,
        };
        let message = report["message"].as_str().unwrap_or_default();
        let problem = message.split_once(": ").map(|(_, problem)| problem);
        let placed = source.and_then(Value::as_str).zip(problem);
        placed
            .and_then(|(source, problem)| {
                self.unreadable(source, number("line"), number("column"), problem)
            })
            .unwrap_or(report)
    }

    /// The report for a fault at this line and column of `source`, if that is a part of the script.
    fn unreadable(&self, source: &str, line: usize, column: usize, problem: &str) -> Option<Value> {
        let passage = self.passage?;
        let before = &passage.text[..passage.text.rfind(source)?];
        let margin = match before.rsplit_once('\n') {
            _ if line > 1 => 0,
            Some((_, last)) => last.chars().count(),
            None => passage.column - 1 + before.chars().count(),
        };
        let line = passage.line + before.matches('\n').count() + line - 1;
        let column = margin + column;
        let mut report = failed(format!(
            "Cannot read line {line}, column {column}: {problem}"
        ));
        report["position"] = json!({"argument": "code", "line": line, "column": column});
        Some(report)
    }
}

/// A report that can be built on, or else the end of the statement.
fn good(report: Value) -> Ended {
    if report::is_good(&report) {
        Ok(report)
    } else {
        Err(report)
    }
}
