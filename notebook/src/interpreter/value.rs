//! The value that a report gives, with all that it rests on.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use veracas_parser::{Definition, Name, Node, Scope, Syntax};
use veracas_verify::registry::{clip, failed};

use super::{Ended, Interpreter, good};
use crate::report::{self, texts};
use crate::script::text;

const MOST_BYTES: usize = 1 << 20;

/// The functions that take a value apart. They compute nothing.
pub(super) const PICKERS: [&str; 6] = ["nth", "first", "last", "length", "lhs", "rhs"];

/// The value of a report that can be relied on. Any other report is the error.
pub(super) fn of(report: &Value) -> Ended<Definition> {
    if !report::is_good(report) {
        return Err(report.clone());
    }
    let refused = |message: String| report::amended(report, "failed", message);
    let Some(text) = text_of(report) else {
        let why = report["summary"].as_str().unwrap_or_default();
        return Err(refused(
            format!("This has no single value. {why}").trim().into(),
        ));
    };
    if text.len() > MOST_BYTES {
        return Err(refused("The value is past the limit of 1 MB.".into()));
    }
    let symbols: Vec<String> = texts(&report["parsed"]["symbols"]).collect();
    let mut conditions: Vec<String> = texts(&report["conditions"]).collect();
    let of_each = report::list(&report["valid_when"]).iter().flat_map(texts);
    let assumed = assumptions_behind(report, &symbols);
    for condition in of_each.chain(texts(&report["parameters"])).chain(assumed) {
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    // The solutions already meet what was asked of the unknowns alone.
    let unknowns = &report["solutions"][0];
    conditions.retain(|condition| {
        let variables = variables(condition, &symbols);
        variables.is_empty() || variables.iter().any(|name| unknowns.get(&**name).is_none())
    });
    let definition = Definition {
        text,
        conditions,
        symbols,
        ..Definition::default()
    };
    definition.trees().map_err(refused)?;
    Ok(definition)
}

/// Solutions are a list: of values for one unknown, and of lists of values for several.
pub(super) fn text_of(report: &Value) -> Option<String> {
    if report["verdict"].is_string() {
        return report::truth(report).map(|holds| holds.to_string());
    }
    if let Some(result) = report["result"].as_str() {
        return Some(result.to_owned());
    }
    let solution = |solution: &Value| {
        let values: Vec<Value> = solution.as_object()?.values().cloned().collect();
        written(&match <[Value; 1]>::try_from(values) {
            Ok([only]) => only,
            Err(several) => several.into(),
        })
    };
    let solutions = report["solutions"].as_array()?.iter().map(solution);
    written(&solutions.collect::<Option<Vec<_>>>()?.into())
}

fn written(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(written).collect::<Option<_>>()?;
            Some(format!("[{}]", items.join(", ")))
        }
        Value::Null | Value::Object(_) => None,
    }
}

/// Makes one of a report's fields its `result`: a factor of a decomposition, an unknown's value.
pub(super) fn choose_part(report: Value, name: &str) -> Ended {
    let mut report = good(report)?;
    let across = |field: &str| -> Option<Value> {
        let entries = report[field].as_array()?.iter();
        let found: Vec<Value> = entries
            .map(|e| e.get(name).cloned())
            .collect::<Option<_>>()?;
        Some(match <[Value; 1]>::try_from(found) {
            Ok([only]) if field == "solutions" => only,
            Ok(only) => only.to_vec().into(),
            Err(several) => several.into(),
        })
    };
    let part = (report["parts"].get(name).cloned())
        .or_else(|| report.get(name).cloned())
        .or_else(|| across("solutions"))
        .or_else(|| across("pairs"));
    let Some(text) = part.as_ref().and_then(written) else {
        let message = format!("The report has no part `{}` that is a value.", clip(name));
        return Err(report::amended(&report, "failed", message));
    };
    for stale in ["latex", "decimal", "verdict"] {
        report::take(&mut report, stale);
    }
    report["result"] = text.into();
    Ok(report)
}

/// The assumptions of a call that concern its input, and so may have shaped its answer.
fn assumptions_behind(report: &Value, symbols: &[String]) -> Vec<String> {
    let parsed = report["parsed"].as_object().into_iter().flatten();
    let inputs = parsed.filter(|(name, _)| !["assume", "symbols"].contains(&name.as_str()));
    let inputs: Vec<String> = inputs.flat_map(|(_, echo)| texts(echo)).collect();
    let names = inputs.iter().flat_map(|input| text::names(input));
    let mut names: BTreeSet<String> = names.map(|(name, _)| name.to_owned()).collect();
    let mut rest: Vec<_> = texts(&report["parsed"]["assume"])
        .map(|text| (text.clone(), variables(&text, symbols)))
        .collect();
    let mut behind = Vec::new();
    while let Some(at) = (rest.iter()).position(|(_, own)| own.iter().any(|v| names.contains(&**v)))
    {
        let (text, own) = rest.remove(at);
        names.extend(own.iter().map(ToString::to_string));
        behind.push(text);
    }
    behind
}

/// None if `text` cannot be read.
fn variables(text: &str, symbols: &[String]) -> BTreeSet<Name> {
    let definition = Definition {
        text: text.to_owned(),
        symbols: symbols.to_vec(),
        ..Definition::default()
    };
    let trees = definition.trees();
    trees.map_or_else(|_| BTreeSet::new(), |trees| trees.value.variables())
}

/// A part of a value, which rests on all that the whole does.
pub(super) fn part_of(whole: &Definition, part: &Syntax) -> Definition {
    let mut scope = Scope::default();
    scope.resettle(|_| false, [part]);
    Definition {
        text: scope.print(part),
        conditions: whole.conditions.clone(),
        symbols: whole.symbols.clone(),
        ..Definition::default()
    }
}

pub(super) fn entries(syntax: &Syntax) -> Option<&[Syntax]> {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) | Node::Set(items) => Some(items),
        _ => None,
    }
}

impl Interpreter<'_> {
    /// The whole number that `text` comes to.
    pub(super) fn integer(&self, text: &str) -> Ended<i64> {
        if let Ok(literal) = text.parse() {
            return Ok(literal);
        }
        let value = of(&self.kept(text)?)?.text;
        value.parse().map_err(|_| {
            failed(format!(
                "A whole number is needed here, but `{}` is `{}`.",
                clip(text),
                clip(&value)
            ))
        })
    }

    /// One of the [`PICKERS`].
    pub(super) fn pick(&self, name: &str, arguments: &[&str]) -> Ended {
        let (whole, indices) = match arguments {
            [whole, indices @ ..] if indices.is_empty() != (name == "nth") => (whole, indices),
            _ if name == "nth" => return Err(failed("Write `nth(list, k)` or `nth(M, i, j)`.")),
            _ => return Err(failed(format!("`{name}` takes one argument."))),
        };
        let source = self.kept(whole)?;
        let whole = of(&source)?;
        let mut part = whole.trees().map_err(failed)?.value.clone();
        let is_not = |kind: &str| failed(format!("`{}` is not {kind}.", clip(&whole.text)));
        let entry = |list: &Syntax, index: i64| {
            let entries = entries(list).ok_or_else(|| is_not("a list of that depth"))?;
            let found = usize::try_from(index).ok().and_then(|k| k.checked_sub(1));
            found.and_then(|k| entries.get(k)).cloned().ok_or_else(|| {
                failed(format!(
                    "There is no entry {index}: the list has {}, counted from 1.",
                    entries.len()
                ))
            })
        };
        if name == "length" && !report::list(&source["parameters"]).is_empty() {
            return Err(is_not("a finite list, but families of solutions"));
        }
        let length = entries(&part).map(|entries| entries.len() as i64);
        part = match (name, part.node()) {
            ("lhs", Node::Chain(left, links)) if links.len() == 1 => left.clone(),
            ("rhs", Node::Chain(_, links)) if links.len() == 1 => links[0].1.clone(),
            ("lhs" | "rhs", _) => return Err(is_not("one equation or inequality")),
            ("length", _) => Syntax::integer(length.ok_or_else(|| is_not("a list"))?),
            ("first", _) => entry(&part, 1)?,
            ("last", _) => entry(&part, length.unwrap_or(1))?,
            _ => indices
                .iter()
                .try_fold(part.clone(), |list, k| entry(&list, self.integer(k)?))?,
        };
        let picked = part_of(&whole, &part);
        let mut report = json!({"status": "solved", "result": picked.text});
        for (field, value) in [
            ("conditions", json!(picked.conditions)),
            ("complete", source["complete"].clone()),
            ("warnings", source["warnings"].clone()),
            ("check", source["check"].clone()),
            ("latex", veracas_parser::latex(&part).into()),
        ] {
            report::put(&mut report, field, value);
        }
        if !picked.symbols.is_empty() {
            report["parsed"] = json!({"symbols": picked.symbols});
        }
        Ok(report)
    }
}
