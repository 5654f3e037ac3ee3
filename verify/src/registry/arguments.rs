//! Brings arguments, as clients really send them, to the types of the schema.
//!
//! Anything that has one plain meaning is accepted. The rest is refused by name, with a fix.

use serde_json::Value;

use super::{Arguments, Kind, Parameter, Tool, clip, suggestion};

/// Lists of names, where a comma can only be a separator.
const NAME_LISTS: [&str; 3] = ["vars", "symbols", "unknowns"];

pub(super) fn conform(tool: &Tool, given: Value) -> Result<Arguments, String> {
    let example = || format!("A call looks like {}.", tool.example);
    let given = object(given).map_err(|other| {
        format!(
            "The arguments must be an object, not {}. {}",
            describe(&other),
            example()
        )
    })?;
    let mut arguments = Arguments::new();
    let meant = |word: &str| {
        let pair = tool.synonyms.iter().find(|(other, _)| *other == word);
        pair.map(|(_, meant)| (*meant).to_owned())
    };
    for (name, value) in given {
        let name = meant(&name).unwrap_or(name);
        let Some(parameter) = tool.parameter(&name) else {
            if value.is_null() {
                continue;
            }
            let names: Vec<&str> = tool
                .parameters
                .iter()
                .map(|parameter| &*parameter.name)
                .collect();
            return Err(format!(
                "`{}` has no argument `{}`.{} It takes: {}.",
                tool.name,
                clip(&name),
                suggestion(&name, &names),
                names.join(", ")
            ));
        };
        // Some clients fill in every property, and leave those they do not mean empty.
        if value.is_null() || (!parameter.required && value == "") {
            continue;
        }
        let value = match (&parameter.kind, value.as_str().and_then(meant)) {
            (Kind::Choice(_), Some(word)) => word.into(),
            _ => value,
        };
        let value =
            convert(parameter, value).map_err(|problem| format!("`{name}` must be {problem}."))?;
        if arguments.insert(name.clone(), value).is_some() {
            return Err(format!(
                "`{name}` is given twice, under two names. Keep one."
            ));
        }
    }
    match tool
        .parameters
        .iter()
        .find(|parameter| parameter.required && !arguments.contains_key(&parameter.name))
    {
        Some(missing) => Err(format!(
            "`{}` needs the argument `{}`. {}",
            tool.name,
            missing.name,
            example()
        )),
        None => Ok(arguments),
    }
}

/// An object, given as one, as JSON text, or not at all. The error is the value itself.
pub(super) fn object(value: Value) -> Result<Arguments, Value> {
    match unpack(value) {
        Value::Object(object) => Ok(object),
        Value::Null => Ok(Arguments::new()),
        other => Err(other),
    }
}

/// The error completes "`name` must be ...".
fn convert(parameter: &Parameter, value: Value) -> Result<Value, String> {
    let not = |wanted: &str, value: &Value| format!("{wanted}, not {}", describe(value));
    match &parameter.kind {
        Kind::Text => text(&value)
            .map(Value::from)
            .ok_or_else(|| not("a string, such as \"x + 1\"", &value)),
        Kind::Choice(words) => choice(words, &value)
            .ok_or_else(|| not(&format!("one of {}", words.join(", ")), &value)),
        Kind::Integer { signed } => {
            let wanted = if *signed {
                "a whole number"
            } else {
                "a whole number that is not negative"
            };
            integer(&value)
                .filter(|&number| *signed || number >= 0)
                .map(Value::from)
                .ok_or_else(|| not(wanted, &value))
        }
        Kind::Flag => flag(&value)
            .map(Value::from)
            .ok_or_else(|| not("true or false", &value)),
        Kind::List => {
            let items = list(unpack(value)).map_err(|item| not("a list of strings", &item))?;
            if NAME_LISTS.contains(&&*parameter.name) {
                return Ok(items.iter().flat_map(|item| split_list(item)).collect());
            }
            Ok(items.into())
        }
        Kind::Map => map(unpack(value)).map(Value::from).map_err(|problem| {
            format!("names with their values, such as {{\"x\": \"2\"}} or x=2, but {problem}")
        }),
        Kind::Object => object(value)
            .map(Value::from)
            .map_err(|other| not("an object", &other)),
        Kind::Records(_) => match unpack(value) {
            records @ Value::Array(_) => Ok(records),
            record @ Value::Object(_) => Ok(vec![record].into()),
            other => Err(not("a list of objects", &other)),
        },
    }
}

/// A list or object that was sent as JSON text.
fn unpack(value: Value) -> Value {
    let packed = value
        .as_str()
        .filter(|text| text.trim_start().starts_with(['[', '{']));
    packed
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(value)
}

/// A number is read by its digits, and a nested array as a list or matrix.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(text).collect::<Option<_>>()?;
            Some(format!("[{}]", items.join(", ")))
        }
        Value::Null | Value::Object(_) => None,
    }
}

fn choice(words: &[String], value: &Value) -> Option<Value> {
    let given = text(value)?.trim().replace(['-', ' '], "_");
    words
        .iter()
        .find(|word| word.eq_ignore_ascii_case(&given))
        .map(|word| word.as_str().into())
}

pub(super) fn integer(value: &Value) -> Option<i64> {
    const EXACT_UP_TO: f64 = (1u64 << 53) as f64;
    let digits = text(value)?;
    let whole = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT_UP_TO;
    let from_float = || {
        digits
            .trim()
            .parse()
            .ok()
            .filter(whole)
            .map(|number| number as i64)
    };
    digits.trim().parse().ok().or_else(from_float)
}

fn flag(value: &Value) -> Option<bool> {
    match text(value)?.trim().to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

/// The error is the entry that is not a text.
fn list(value: Value) -> Result<Vec<String>, Value> {
    let items = match value {
        Value::Array(items) => items,
        only => vec![only],
    };
    items
        .into_iter()
        .map(|item| text(&item).ok_or(item))
        .collect()
}

/// The error completes "..., but ...".
fn map(value: Value) -> Result<Arguments, String> {
    let mut pairs = Vec::new();
    if let Value::Object(object) = value {
        for (name, value) in object {
            let value = text(&value)
                .ok_or_else(|| format!("`{}` has {}", clip(&name), describe(&value)))?;
            pairs.push((name, value));
        }
    } else {
        let items = list(value).map_err(|item| format!("it holds {}", describe(&item)))?;
        for item in items.iter().flat_map(|item| split_list(item)) {
            let (name, value) = item
                .split_once('=')
                .ok_or_else(|| format!("`{}` has no `=`", clip(item)))?;
            pairs.push((name.trim().to_owned(), value.trim().to_owned()));
        }
    }
    let mut map = Arguments::new();
    for (name, value) in pairs {
        if map.insert(name.clone(), value.into()).is_some() {
            return Err(format!("`{}` is given twice", clip(&name)));
        }
    }
    Ok(map)
}

/// The parts of `a, b` or `[a, b]`, cut at the commas that are outside all brackets.
fn split_list(text: &str) -> Vec<&str> {
    let text = text.trim();
    let text = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    let mut depth = 0i64;
    let is_separator = |symbol: char| {
        depth += i64::from("([{".contains(symbol)) - i64::from(")]}".contains(symbol));
        symbol == ',' && depth == 0
    };
    text.split(is_separator)
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect()
}

pub(super) fn describe(value: &Value) -> String {
    clip(&value.to_string())
}
