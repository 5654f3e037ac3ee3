//! What scheduling and paging must know of the two tools that have state.

use serde_json::Value;
use veracas_verify::registry::Arguments;

fn text<'a>(arguments: &'a Arguments, name: &str) -> Option<&'a str> {
    let text = arguments.get(name).and_then(Value::as_str);
    text.map(str::trim).filter(|text| !text.is_empty())
}

fn is_action(tool: &str, arguments: &Arguments, actions: &[&str]) -> bool {
    tool == "notebook"
        && text(arguments, "action").is_some_and(|given| {
            actions
                .iter()
                .any(|action| action.eq_ignore_ascii_case(given))
        })
}

/// Computes nothing, and must get through while runaway calls hold every turn.
pub(crate) fn is_urgent(tool: &str, arguments: &Arguments) -> bool {
    is_action(tool, arguments, &["interrupt", "stop", "cancel", "status"])
}

/// A later page is cut from the same call made again, which must not run statements twice.
pub(crate) fn check_page(tool: &str, arguments: &Arguments, page: usize) -> Result<usize, String> {
    let runs_again = (tool == "run" && text(arguments, "notebook").is_some()
        || is_action(tool, arguments, &["import", "load", "replay"]))
        && text(arguments, "key").is_none();
    if page > 1 && runs_again {
        return Err("Running it again would change the notebook. `notebook` with action `outputs` gives the last run's reports, in pages.".into());
    }
    Ok(page)
}
