//! `for`, `while` and `if`.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};
use veracas_parser::Definition;
use veracas_verify::registry::{clip, failed};

use super::define::variable_name;
use super::{Ended, Interpreter, good, value};
use crate::report::{self, Tally};
use crate::script::{Passage, Statement, text};

/// A block's report keeps this many of its first refuted claims, and of its last other reports.
const MOST_KEPT: usize = 100;
const LOOP_FORM: &str =
    "Write a loop as `for k in 1..10:` or `for v in [a, b]:`, with its statements indented.";

type Values = Box<dyn Iterator<Item = Definition>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Jump {
    Break,
    Continue,
}

/// The reports of the statements inside a block.
#[derive(Default)]
struct Gathered {
    refuted: Vec<Value>,
    latest: VecDeque<Value>,
    omitted: u64,
    tally: Tally,
}

impl Gathered {
    fn add(&mut self, mut report: Value) {
        self.tally.add(&report);
        for echo in ["latex", "parsed"] {
            report::take(&mut report, echo);
        }
        // Of a definition that is made again and again, only the last is of interest.
        let is_outdated = |old: &Value| {
            old["defined"].is_string()
                && ["line", "statement", "warnings"]
                    .iter()
                    .all(|field| old[field] == report[field])
        };
        if let Some(at) = self.latest.iter().rposition(is_outdated) {
            self.latest.remove(at);
            self.omitted += 1;
        }
        self.latest.push_back(report);
        if self.latest.len() <= MOST_KEPT {
            return;
        }
        match self.latest.pop_front() {
            Some(old) if report::refutes(&old) && self.refuted.len() < MOST_KEPT => {
                self.refuted.push(old);
            }
            _ => self.omitted += 1,
        }
    }

    fn into_report(self, opening: String, ending: Ended<()>) -> Value {
        let summary = format!("{opening}{}", self.tally.verdicts_clause());
        let mut report = json!({"status": "solved", "summary": format!("{summary}.")});
        match (ending, self.latest.back()) {
            (Ok(()), Some(last)) => report::put(&mut report, "result", last["result"].clone()),
            (Ok(()), None) => {}
            (Err(cause), _) => {
                let why = cause["message"].as_str().unwrap_or_default();
                report["status"] = cause["status"].clone();
                report["message"] = format!("{why} The whole block was undone.").into();
                report::put(&mut report, "position", cause["position"].clone());
                report::put(&mut report, "internal", cause["internal"].clone());
            }
        }
        report::put(&mut report, "verdicts", self.tally.verdicts());
        report["outputs"] = self.refuted.into_iter().chain(self.latest).collect();
        if self.omitted > 0 {
            report["omitted"] = self.omitted.into();
        }
        report
    }
}

impl<'a> Interpreter<'a> {
    /// `at` is the loop's variable and its value.
    fn block(&mut self, body: &'a [Statement], at: &Value, gathered: &mut Gathered) -> Ended<()> {
        self.time_left()?;
        for statement in body {
            let mut report = report::labelled(self.statement(statement), statement);
            report::put(&mut report, "at", at.clone());
            let failure = (!report::is_good(&report)).then(|| report.clone());
            gathered.add(report);
            failure.map_or(Ok(()), Err)?;
            if self.jump.is_some() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn jump(&mut self, jump: Jump) -> Ended {
        if self.loops == 0 {
            return Err(failed(
                "`break` and `continue` belong inside a `for` or a `while`.",
            ));
        }
        self.jump = Some(jump);
        let summary = match jump {
            Jump::Break => "The loop ends here.",
            Jump::Continue => "This round ends here.",
        };
        Ok(json!({"status": "solved", "summary": summary}))
    }

    /// Whether the loop goes on after it.
    fn round(&mut self, body: &'a [Statement], at: &Value, gathered: &mut Gathered) -> Ended<bool> {
        self.loops += 1;
        let ending = self.block(body, at, gathered);
        self.loops -= 1;
        let jump = self.jump.take();
        ending.map(|()| jump != Some(Jump::Break))
    }

    /// The variable has its value only inside the loop.
    pub(super) fn for_loop(&mut self, head: &'a Passage, body: &'a [Statement]) -> Ended {
        self.passage = Some(head);
        let head = text::inside(&head.text, '(', ')').unwrap_or(&head.text);
        let (name, range) = ["in", "from", ":=", "=", "∈"]
            .iter()
            .find_map(|mark| text::split_once(head, mark))
            .ok_or_else(|| failed(LOOP_FORM))?;
        let name = variable_name(name)?;
        let values = self.values(range)?;
        let outer = self.definitions.get(&name).cloned();
        let (mut gathered, mut rounds) = (Gathered::default(), 0);
        let mut endings = values.map(|value| {
            rounds += 1;
            let at = json!({&*name: value.text});
            self.definitions.define(name.clone(), Arc::new(value));
            self.round(body, &at, &mut gathered)
        });
        let last = endings.find(|ending| *ending != Ok(true));
        let ending = last.transpose().map(drop);
        match outer {
            Some(outer) => self.definitions.define(name, outer),
            None => self.definitions.remove(&name),
        }
        Ok(gathered.into_report(report::counted(rounds, "round"), ending))
    }

    fn values(&self, range: &str) -> Ended<Values> {
        let ends = |text| {
            let marks = ["...", "..=", "..", "to", ":"];
            marks.iter().find_map(|mark| text::split_once(text, mark))
        };
        let bare = text::inside(range, '[', ']').unwrap_or(range);
        let stepped = ["by", "step"].iter();
        let stepped = stepped
            .filter_map(|mark| text::split_once(bare, mark))
            .next();
        let (bare, step) = stepped.unwrap_or((bare, "1"));
        let (from, to, step, has_end) = match (text::call(range), ends(bare)) {
            (Some(("range", arguments)), _) => match arguments[..] {
                [to] => ("0", to, "1", false),
                [from, to] => (from, to, "1", false),
                [from, to, step] => (from, to, step, false),
                _ => return Err(failed(LOOP_FORM)),
            },
            (_, Some((from, to))) => (from, to, step, true),
            (_, None) => return self.entries(range),
        };
        let (from, to, step) = (self.integer(from)?, self.integer(to)?, self.integer(step)?);
        if step == 0 {
            return Err(failed("A loop's step cannot be 0."));
        }
        let is_within = move |k: &i64| has_end && *k == to || k.cmp(&to) == 0.cmp(&step);
        let numbers = std::iter::successors(Some(from), move |k| k.checked_add(step));
        Ok(Box::new(numbers.take_while(is_within).map(|k| {
            Definition {
                text: k.to_string(),
                ..Definition::default()
            }
        })))
    }

    fn entries(&self, list: &str) -> Ended<Values> {
        let whole = value::of(&self.kept(list)?)?;
        let entries = value::entries(&whole.trees().map_err(failed)?.value)
            .ok_or_else(|| failed(format!("`{}` is not a list. {LOOP_FORM}", clip(list))))?;
        let parts: Vec<_> = entries.iter().map(|e| value::part_of(&whole, e)).collect();
        Ok(Box::new(parts.into_iter()))
    }

    pub(super) fn while_loop(&mut self, head: &'a Passage, body: &'a [Statement]) -> Ended {
        let (mut gathered, mut rounds) = (Gathered::default(), 0);
        let mut rounds_in_turn = || loop {
            self.passage = Some(head);
            if !self.holds(&head.text)? {
                return Ok(());
            }
            rounds += 1;
            if !self.round(body, &Value::Null, &mut gathered)? {
                return Ok(());
            }
        };
        let ending = rounds_in_turn();
        Ok(gathered.into_report(report::counted(rounds, "round"), ending))
    }

    pub(super) fn choice(&mut self, branches: &'a [(Option<Passage>, Vec<Statement>)]) -> Ended {
        let mut gathered = Gathered::default();
        for (condition, body) in branches {
            self.passage = condition.as_ref();
            let opening = match condition {
                Some(condition) if !self.holds(&condition.text)? => continue,
                Some(condition) => format!("`{}` holds", clip(&condition.text)),
                None => "No condition holds, so `else` ran".to_owned(),
            };
            let ending = self.block(body, &Value::Null, &mut gathered);
            return Ok(gathered.into_report(opening, ending));
        }
        Ok(gathered.into_report("No condition holds".into(), Ok(())))
    }

    /// A condition with variables must hold for all their values, or for none.
    pub(super) fn holds(&self, condition: &str) -> Ended<bool> {
        let report = self.kept(condition)?;
        let value = value::of(&report)?;
        if let Ok(truth) = value.text.parse() {
            return Ok(truth);
        }
        if !value.trees().map_err(failed)?.value.is_formula() {
            return Err(failed(format!(
                "The condition is `{}`, which is not true or false. Write a relation, such as `k > 0`.",
                clip(&value.text)
            )));
        }
        let mut judge = self.reading_canonical(&value.symbols);
        judge.manner.assume.extend(value.conditions);
        for (claim, truth) in [
            (value.text.clone(), true),
            (format!("not ({})", value.text), false),
        ] {
            let report = good(judge.call("verify_claim", json!({"claim": claim}))?)?;
            if report::truth(&report) == Some(true) {
                return Ok(truth);
            }
        }
        Err(failed(format!(
            "The condition `{}` holds for some values and not for others. Define its variables, or `assume` enough to decide it. For a claim, write `p => q`.",
            clip(&value.text)
        )))
    }
}
