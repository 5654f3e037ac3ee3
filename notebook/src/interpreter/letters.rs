//! The letters that an operation brings in itself, such as `n` and `C1`, kept apart from defined names.

use std::collections::BTreeSet;

use serde_json::Value;
use veracas_parser::{Definitions, Name};

use crate::report;
use crate::script::text;

const STEMS: [&str; 6] = ["C", "k", "m", "n", "t", "lambda"];
const ANSWERS: [&str; 7] = [
    "result",
    "solutions",
    "implicit",
    "conditions",
    "valid_when",
    "parameters",
    "constants",
];

fn names_in(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(own) => found.extend(text::names(own).map(|(name, _)| name.to_owned())),
        Value::Array(items) => items.iter().for_each(|item| names_in(item, found)),
        Value::Object(fields) => fields.values().for_each(|item| names_in(item, found)),
        _ => {}
    }
}

fn rename(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(own) => {
            let (mut changed, mut copied) = (String::new(), 0);
            for (_, after) in text::names(own).filter(|(name, _)| *name == old) {
                let end = own.len() - after.len();
                changed.extend([&own[copied..end - old.len()], new]);
                copied = end;
            }
            *own = changed + &own[copied..];
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|item| rename(item, old, new)),
        _ => {}
    }
}

/// Renames each letter of the answer that is not in the input, and would take a definition's value.
pub(super) fn keep_apart(report: &mut Value, variables: &[Name], definitions: &Definitions) {
    let (mut given, mut shown) = (BTreeSet::new(), BTreeSet::new());
    for field in ANSWERS {
        names_in(&report[field], &mut shown);
    }
    names_in(&report["parsed"], &mut given);
    given.extend(variables.iter().map(ToString::to_string));
    for old in &shown - &given {
        let stem = old.trim_end_matches(|own: char| own.is_ascii_digit());
        if definitions.get(&old).is_none() || !STEMS.contains(&stem) {
            continue;
        }
        let is_free = |name: &String| {
            definitions.get(name).is_none() && !shown.contains(name) && !given.contains(name)
        };
        let Some(new) = (1..).map(|k| format!("{stem}{k}")).find(is_free) else {
            continue;
        };
        for field in ANSWERS {
            if let Some(value) = report.get_mut(field) {
                rename(value, &old, &new);
            }
        }
        report::take(report, "latex");
        shown.insert(new);
    }
}
