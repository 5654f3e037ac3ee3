//! The statements that change a notebook: `:=`, `assume`, `forget` and `function`.

use std::sync::Arc;

use serde_json::{Value, json};
use veracas_parser::{Definition, Name, Node, Syntax, is_known_function};
use veracas_verify::registry::{clip, failed};

use super::expression::Read;
use super::{Ended, Interpreter, good, value};
use crate::report::{self, texts};
use crate::script::text;

const MOST_NAMES: usize = 10_000;
const MOST_BYTES: usize = 64 << 20;

impl Interpreter<'_> {
    pub(super) fn define(&mut self, head: &str, body: &str) -> Ended {
        if body.is_empty() {
            return Err(failed("Nothing follows `:=`. Write the value after it."));
        }
        let arrow = ["->", "↦"]
            .iter()
            .find_map(|mark| text::split_once(body, mark));
        if let Some((parameter, value)) = arrow.filter(|(left, _)| variable_name(left).is_ok()) {
            return Err(failed(format!(
                "For a function, write `{}({parameter}) := {}`; for an implication, `=>`.",
                clip(head),
                clip(value)
            )));
        }
        let (name, parameters) = match head.split_once('(') {
            Some((name, rest)) => (function_name(name.trim())?, parameters(rest)?),
            None => (variable_name(head)?, Vec::new()),
        };
        let defined = match parameters.is_empty() {
            true => self.value(&name, body),
            false => self.function(&name, &parameters, body),
        };
        let (mut report, definition) = defined
            .and_then(|(report, definition)| self.admit(&definition).map(|()| (report, definition)))
            .map_err(|report| self.left_as_it_was(&name, report))?;
        let shown = match parameters.is_empty() {
            true => name.to_string(),
            false => format!("{name}({})", parameters.join(", ")),
        };
        if let Some(warning) = report::incompleteness(&report) {
            report::warn(&mut report, warning);
        }
        if report["status"] == "unchanged" {
            report::take(&mut report, "message");
            report["status"] = "solved".into();
            report["summary"] = "The operation made no progress, so this is its input.".into();
        }
        report::take(&mut report, "variables");
        if report["result"].is_null() {
            report["result"] = definition.text.as_str().into();
        }
        report::put_after_status(&mut report, "defined", shown.into());
        self.definitions.remove(&name);
        self.definitions.define(name, Arc::new(definition));
        Ok(report)
    }

    fn admit(&self, definition: &Definition) -> Ended<()> {
        let names = self.definitions.names();
        let count = names.len();
        let bytes: usize = names.map(|(_, known)| known.text.len()).sum();
        if count >= MOST_NAMES || bytes + definition.text.len() > MOST_BYTES {
            return Err(failed(
                "The notebook is at its limit of 10,000 names or 64 MB of values. `forget` some.",
            ));
        }
        Ok(())
    }

    fn left_as_it_was(&self, name: &str, mut report: Value) -> Value {
        let state = match self.definitions.get(name) {
            Some(_) => "keeps its earlier definition",
            None => "is not defined",
        };
        let cause = report["message"].as_str().unwrap_or_default();
        report["message"] = format!("{cause} `{name}` {state}.").trim().into();
        report
    }

    fn value(&self, name: &Name, body: &str) -> Ended<(Value, Definition)> {
        let report = self.kept(body)?;
        let definition = value::of(&report)?;
        let trees = definition.trees().map_err(failed)?;
        if trees.value.mentions(name) {
            return Err(failed(format!(
                "That would define `{name}` by itself, as `{}`. Give it a value first, or choose another name.",
                clip(&definition.text)
            )));
        }
        if trees.conditions.iter().any(|own| own.mentions(name)) {
            return Err(failed(format!(
                "That value holds only where {}, which is about `{name}` itself. Choose another name.",
                definition.conditions.join(" and ")
            )));
        }
        Ok((report, definition))
    }

    fn function(&self, name: &Name, parameters: &[Name], body: &str) -> Ended<(Value, Definition)> {
        let mut inner = self.inside(parameters)?;
        (inner.manner.symbols).extend(parameters.iter().map(ToString::to_string));
        let is_new = inner.definitions.get(name).is_none();
        if is_new {
            inner.definitions.declare_arbitrary(name.clone());
        }
        let read = inner.read(body, &[])?;
        let calls_itself = (read.syntax)
            .any(|node| matches!(node, Node::Unknown { name: called, .. } if called == name));
        let is_recursive =
            calls_itself && read.syntax.any(|node| matches!(node, Node::Piecewise(_)));
        if calls_itself && !is_recursive && is_new {
            return Err(failed(format!(
                "`{name}` calls itself with no base case. Write `piecewise((1, n = 0), (..., true))`, or a loop."
            )));
        }
        let needs_steps = inner.needs_steps(&read.syntax);
        // In `y(x) := rhs(solution)`, the `y` of the solution is about to be a variable no more.
        let hides_a_variable = needs_steps
            && inner
                .with_formulas_in(parameters, &read.syntax)?
                .mentions(name);
        if !is_recursive
            && (calls_itself || hides_a_variable || inner.operates_on(parameters, &read))
        {
            let report = match needs_steps {
                true => inner.kept(body)?,
                false => inner.call("parse", json!({"expr": body}))?,
            };
            let definition = Definition {
                parameters: parameters.to_vec(),
                ..value::of(&report)?
            };
            return Ok((report, definition));
        }
        let calls_operation = is_recursive || needs_steps;
        let syntax = match calls_operation {
            true => inner.with_formulas_in(parameters, &read.syntax)?,
            false => read.syntax.clone(),
        };
        let definition = Definition {
            parameters: parameters.to_vec(),
            text: read.scope.print(&syntax),
            symbols: read.scope.symbols().map(ToString::to_string).collect(),
            calls_operation,
            ..Definition::default()
        };
        definition.trees().map_err(failed)?;
        if !calls_operation {
            let report = good(inner.call("parse", json!({"expr": body}))?)?;
            return Ok((report, definition));
        }
        let mut report = json!({
            "status": "solved",
            "summary": "It is carried out, and checked, each time it is called.",
            "result": definition.text,
            "latex": veracas_parser::latex(&syntax),
        });
        report::put(&mut report, "warnings", read.warnings.into());
        Ok((report, definition))
    }

    /// Whether a parameter is the variable of an operation, as in `F(x) := integrate(x^2, x)`.
    /// That must be carried out now, before the parameter has a value.
    fn operates_on(&self, parameters: &[Name], read: &Read) -> bool {
        read.syntax.any(|node| match node {
            Node::Integral {
                var, bounds: None, ..
            } => parameters.contains(var),
            Node::Unknown { name, args, .. } if self.is_operation(name) => {
                let texts: Vec<String> = args.iter().map(|arg| read.scope.print(arg)).collect();
                let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
                let variables = self.variables_of_call(name, &texts);
                let is_implied = variables.is_empty()
                    && matches!(&**name, "differentiate" | "series" | "taylor" | "solve_ode");
                is_implied || variables.iter().any(|var| parameters.contains(var))
            }
            _ => false,
        })
    }

    /// Writes out the values that mention a parameter, so that an argument reaches them.
    fn with_formulas_in(&self, parameters: &[Name], body: &Syntax) -> Ended<Syntax> {
        let mut body = body.clone();
        for name in body.variables() {
            let variable = Syntax::variable(name.clone());
            let mut expansion = veracas_parser::Expansion::new(&self.definitions);
            let value = expansion.expand_over(&variable, parameters, parameters);
            let value = value.map_err(failed)?;
            if parameters.iter().any(|parameter| value.mentions(parameter)) {
                body = body.with(&name, &value);
            }
        }
        Ok(body)
    }

    pub(super) fn assume(&mut self, text: &str) -> Ended {
        if text.is_empty() {
            return Err(failed("`assume` needs a relation, such as `assume x > 0`."));
        }
        let text = text::unquoted(text).unwrap_or(text);
        let mut alone = self.clone();
        alone.manner.assume.clear();
        let report = good(alone.call("parse", json!({"expr": "0", "assume": [text]}))?)?;
        let assumption = Definition {
            text: texts(&report["parsed"]["assume"])
                .next()
                .unwrap_or_default(),
            symbols: texts(&report["parsed"]["symbols"]).collect(),
            ..Definition::default()
        };
        let formula = &assumption.trees().map_err(failed)?.value;
        let parts = match formula.node() {
            Node::And(parts) | Node::List(parts) => parts.as_slice(),
            _ => std::slice::from_ref(formula),
        };
        if let Some(part) = parts.iter().find(|part| !part.is_formula()) {
            return Err(failed(format!(
                "`{}` is not a relation. Write such as `assume x > 0` or `assume n in Z`.",
                clip(&part.to_string())
            )));
        }
        for part in parts {
            (self.definitions).assume(Arc::new(value::part_of(&assumption, part)));
        }
        let mut done = json!({"status": "solved", "summary": format!("Assuming {}.", assumption.text), "assumed": assumption.text});
        report::put(&mut done, "warnings", report["warnings"].clone());
        Ok(done)
    }

    /// Removes a name's definition, and every assumption that mentions it.
    pub(super) fn forget(&mut self, text: &str) -> Ended {
        let names = listed_names("forget", text, variable_name)?;
        for name in &names {
            self.definitions.remove(name);
            for assumption in self.definitions.assumptions().to_vec() {
                if assumption.trees().map_err(failed)?.value.mentions(name) {
                    self.definitions.withdraw(&assumption.text);
                }
            }
        }
        let summary = format!("Forgot {}.", names.join(", "));
        Ok(json!({"status": "solved", "summary": summary}))
    }

    pub(super) fn declare(&mut self, text: &str) -> Ended {
        let names = listed_names("function", text, function_name)?;
        for name in &names {
            self.definitions.declare_arbitrary(name.clone());
        }
        let summary = format!("Standing for any function: {}.", names.join(", "));
        Ok(json!({"status": "solved", "summary": summary}))
    }
}

fn listed_names(keyword: &str, text: &str, read: fn(&str) -> Ended<Name>) -> Ended<Vec<Name>> {
    if text.is_empty() {
        return Err(failed(format!(
            "Write the names after it: `{keyword} u, v`."
        )));
    }
    text::items(text).into_iter().map(read).collect()
}

/// A name that can stand for a value. Of the constants, only `e` and `i` give theirs up.
pub(super) fn variable_name(text: &str) -> Ended<Name> {
    let name = veracas_parser::name(text).map_err(|_| {
        failed(format!(
            "`{}` is not a name. Write one such as `a`, `v_0` or `f(x)`.",
            clip(text)
        ))
    })?;
    let alone = veracas_parser::parse(&name);
    if !matches!(&*name, "e" | "i") && alone != Ok(Syntax::variable(name.clone())) {
        return Err(failed(format!(
            "`{name}` already has a meaning. Choose another name."
        )));
    }
    Ok(name)
}

fn function_name(text: &str) -> Ended<Name> {
    match veracas_parser::name(text) {
        Ok(name) if is_known_function(&name) => Err(failed(format!(
            "`{name}` is a known function, and cannot be defined again. Choose another name."
        ))),
        _ => variable_name(text),
    }
}

/// From the text after the `(`.
fn parameters(text: &str) -> Ended<Vec<Name>> {
    let items = text.strip_suffix(')').map(text::items).unwrap_or_default();
    let names: Vec<Name> = items.iter().filter_map(|t| variable_name(t).ok()).collect();
    let is_repeated = |(at, name)| names[..at].contains(name);
    if names.is_empty() || names.len() < items.len() || names.iter().enumerate().any(is_repeated) {
        return Err(failed(
            "A function's parameters must be different names, as in `f(x, y) := ...`. For special values, write `piecewise((1, n = 0), (..., true))`.",
        ));
    }
    Ok(names)
}
