//! The actions that only look. None waits for a running statement.

use serde_json::{Map, Value, json};
use veracas_verify::registry::failed;

use crate::store::Book;
use crate::{Notebooks, jobs, report};

pub fn list(notebooks: &Notebooks) -> Result<Value, Value> {
    let names = notebooks.store.names().map_err(failed)?;
    let place = match notebooks.store.workspace {
        Some(_) => "in the workspace",
        None => "in memory, until the server stops",
    };
    let mut report = report::solved(match notebooks.settings.private {
        true => {
            "This server lists no notebooks: each is known only by the id that `run` gave.".into()
        }
        false => format!("{} {place}.", report::counted(names.len(), "notebook")),
    });
    report["notebooks"] = names.into();
    Ok(report)
}

pub fn variables(book: &Book) -> Result<Value, Value> {
    let definitions = book
        .state(|state| state.definitions.clone())
        .map_err(failed)?;
    let (mut values, mut parameters, mut conditions) = (Map::new(), Map::new(), Map::new());
    for (name, definition) in definitions.names() {
        values.insert(name.to_string(), definition.text.as_str().into());
        if !definition.parameters.is_empty() {
            let names = definition.parameters.iter().map(|parameter| &**parameter);
            parameters.insert(name.to_string(), names.collect());
        }
        if !definition.conditions.is_empty() {
            conditions.insert(name.to_string(), json!(definition.conditions));
        }
    }
    let mut report = report::solved(format!("{}.", report::counted(values.len(), "definition")));
    report["variables"] = values.into();
    for (field, map) in [("parameters", parameters), ("valid_when", conditions)] {
        report::put(&mut report, field, json!((!map.is_empty()).then_some(map)));
    }
    let assumptions = definitions
        .assumptions()
        .iter()
        .map(|own| own.text.as_str());
    report::put(&mut report, "assumptions", assumptions.collect());
    let arbitrary = definitions.arbitrary().iter().map(|name| &**name);
    report::put(&mut report, "functions", arbitrary.collect());
    Ok(report)
}

pub fn status(book: &Book) -> Result<Value, Value> {
    let running = running(book)?;
    let (state, summary) = match running.is_null() {
        true => ("idle", "Nothing is running."),
        false if book.is_stop_requested() => (
            "stop-requested",
            "A stop is requested, but the run has not ended yet.",
        ),
        false => ("running", "A run is going on."),
    };
    let mut report = report::solved(summary);
    report["state"] = state.into();
    report::put(&mut report, "running", running);
    let counts = book.state(|state| {
        report["definitions"] = state.definitions.names().len().into();
        report["statements"] = state.statements.into();
        report["sealed"] = state.is_sealed.into();
        report["head"] = state.link.hash.as_str().into();
    });
    counts.map_err(failed)?;
    jobs::add_memory(&mut report);
    Ok(report)
}

/// The run that is going on, with the memory of its process; or null.
pub fn running(book: &Book) -> Result<Value, Value> {
    let is_running = book.is_running().map_err(failed)?;
    let open = book.state(|state| state.open.clone()).map_err(failed)?;
    let Some(open) = open.filter(|_| is_running) else {
        return Ok(Value::Null);
    };
    let mut running = json!({"since": open.since, "finished": open.finished});
    report::put(&mut running, "key", json!(open.key));
    if let Some((line, code)) = open.statement {
        (running["line"], running["statement"]) = (line.into(), code.into());
    }
    let pulse = book.pulse().unwrap_or_default();
    for field in ["progress", "pid", "memory_bytes", "peak_memory_bytes"] {
        report::put(&mut running, field, pulse[field].clone());
    }
    Ok(running)
}

pub fn server(notebooks: &Notebooks) -> Result<Value, Value> {
    let mut names = notebooks.store.names().map_err(failed)?;
    let count = names.len();
    names.retain(|name| matches!(notebooks.store.find(name), Ok(Some(book)) if book.is_busy()));
    let mut report = report::solved(match notebooks.settings.private {
        true => "Give a `notebook` to see its state.".into(),
        false => format!(
            "{}, {} busy.",
            report::counted(count, "notebook"),
            names.len()
        ),
    });
    report::put(&mut report, "busy", names.into());
    jobs::add_memory(&mut report);
    Ok(report)
}
