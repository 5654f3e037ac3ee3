//! Keeps a report under 32 KB and valid JSON: what matters least is shortened, and the answer is paged.
//!
//! The server keeps nothing between pages: the same call gives the same report, cut at the same places.

use std::io;

use serde_json::{Value, json};
use veracas_verify::registry::{Arguments, failed};

/// Of compact JSON. The fields that describe the cuts come on top, and still leave it under 32,000.
const REPORT_BYTES: usize = 31_000;
const PAGE_BYTES: usize = 24_000;
/// These only repeat the answer or the input.
const ECHOES: [&str; 2] = ["latex", "parsed"];

#[derive(Clone, Copy)]
struct Cap {
    characters: usize,
    items: usize,
}

/// Tried in turn, until the report fits.
const CAPS: [Cap; 6] = [
    Cap {
        characters: 8000,
        items: 1000,
    },
    Cap {
        characters: 2000,
        items: 200,
    },
    Cap {
        characters: 600,
        items: 50,
    },
    Cap {
        characters: 300,
        items: 10,
    },
    Cap {
        characters: 120,
        items: 3,
    },
    Cap {
        characters: 40,
        items: 1,
    },
];
const ECHO_CAP: Cap = Cap {
    characters: 200,
    items: 10,
};
/// An object with more keys than this is data, such as a point, and not a record whose fields all matter.
const RECORD_KEYS: usize = 32;

pub(crate) fn page_schema() -> Value {
    json!({"type": "integer", "description": "For the rest of a truncated report: 2, 3, ..."})
}

/// Takes `page` out of the arguments. The error is a message for the caller.
pub(crate) fn take_page(arguments: &mut Arguments) -> Result<usize, String> {
    let page = match arguments.shift_remove("page").unwrap_or_default() {
        Value::Null => Some(1.0),
        Value::String(text) if text.is_empty() => Some(1.0),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    let whole = page.filter(|page| *page >= 1.0 && page.fract() == 0.0);
    whole
        .map(|page| page as usize)
        .ok_or_else(|| "`page` must be a whole number, from 1.".to_owned())
}

/// Whether a report needs no cutting. It looks no further than the limit.
pub(crate) fn fits(report: &Value) -> bool {
    struct Room(usize);
    impl io::Write for Room {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self
                .0
                .checked_sub(bytes.len())
                .ok_or(io::ErrorKind::WriteZero)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    serde_json::to_writer(Room(REPORT_BYTES), report).is_ok()
}

pub(crate) fn fit(report: Value, page: usize) -> Value {
    if page == 1 && fits(&report) {
        return report;
    }
    let Value::Object(mut fields) = report else {
        return report;
    };
    let mut shortened = Vec::new();
    let mut pages = Vec::new();
    let mut paged = None;
    if size(&fields) > REPORT_BYTES {
        for (name, value) in &mut fields {
            let mut cut = ECHOES.contains(&name.as_str()) && shorten(value, ECHO_CAP);
            if name == "reports" || name == "outputs" {
                cut |= shorten_echoes_in(value);
            }
            shortened.extend(cut.then(|| name.clone()));
        }
    }
    if size(&fields) > REPORT_BYTES {
        paged = field_to_page(&fields);
        if let Some(name) = &paged {
            let (split, cut) = split(fields[name].take());
            pages = split;
            shortened.extend(cut.then(|| name.clone()));
        }
        let room = REPORT_BYTES.saturating_sub(pages.iter().map(size).max().unwrap_or(0));
        shortened.extend(squeeze(&mut fields, room));
    }

    let count = pages.len().max(1);
    // With no answer there is nothing to page, and the report's own message says more.
    if page > count
        && fields
            .get("status")
            .is_some_and(|status| status == "solved")
    {
        return failed(format!("There is no page {page}: the report has {count}."));
    }
    if count > 1 || !shortened.is_empty() {
        fields.insert("truncated".into(), true.into());
    }
    if let Some(name) = paged {
        let page = page.min(count);
        fields[&name] = pages.swap_remove(page - 1);
        if count > 1 {
            fields.extend([
                ("paged".into(), name.into()),
                ("page".into(), page.into()),
                ("pages".into(), count.into()),
            ]);
        }
    }
    if !shortened.is_empty() {
        shortened.sort();
        shortened.dedup();
        fields.insert("shortened".into(), shortened.into());
    }
    fields.into()
}

fn size(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// The same for each report of a batch. Says whether anything was cut.
fn shorten_echoes_in(reports: &mut Value) -> bool {
    let mut any = false;
    for report in reports
        .as_array_mut()
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        let echoes = report
            .iter_mut()
            .filter(|(name, _)| ECHOES.contains(&name.as_str()));
        if echoes.fold(false, |cut, (_, value)| shorten(value, ECHO_CAP) | cut) {
            report.insert("truncated".into(), true.into());
            any = true;
        }
    }
    any
}

/// `result` if it needs several pages; else the largest text or list that is part of the answer.
fn field_to_page(fields: &Arguments) -> Option<String> {
    let prose = |name: &str| {
        ECHOES.contains(&name) || ["status", "summary", "message", "warnings"].contains(&name)
    };
    let candidates = fields
        .iter()
        .filter(|(name, value)| !prose(name) && (value.is_string() || value.is_array()));
    let rank = |(name, value): &(&String, &Value)| {
        (*name == "result" && size(value) > PAGE_BYTES, size(value))
    };
    candidates.max_by_key(rank).map(|(name, _)| name.clone())
}

/// At least one page; and whether an entry of a list had to be cut to fit on one.
fn split(value: Value) -> (Vec<Value>, bool) {
    match value {
        Value::String(text) => {
            let escaped_size = |symbol: &char| match symbol {
                '"' | '\\' | '\n' => 2,
                ..' ' => 6,
                _ => symbol.len_utf8(),
            };
            (
                pack(text.chars(), escaped_size)
                    .into_iter()
                    .map(|page| String::from_iter(page).into())
                    .collect(),
                false,
            )
        }
        Value::Array(mut items) => {
            let mut any = false;
            for item in items.iter_mut().filter(|item| size(item) > PAGE_BYTES) {
                any = true;
                for cap in CAPS {
                    shorten(item, cap);
                    if size(item) <= PAGE_BYTES {
                        break;
                    }
                }
                if item["status"].is_string() {
                    item["truncated"] = true.into();
                }
            }
            (
                pack(items.into_iter(), |item| size(item) + 1)
                    .into_iter()
                    .map(Value::from)
                    .collect(),
                any,
            )
        }
        other => (vec![other], false),
    }
}

fn pack<T>(items: impl Iterator<Item = T>, size_of: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut pages, mut page, mut used) = (Vec::new(), Vec::new(), 0);
    for item in items {
        let needed = size_of(&item);
        if used + needed > PAGE_BYTES && !page.is_empty() {
            pages.push(std::mem::take(&mut page));
            used = 0;
        }
        used += needed;
        page.push(item);
    }
    pages.push(page);
    pages
}

/// Shortens the fields until they fit in `room`, and names those that it cut.
fn squeeze(fields: &mut Arguments, room: usize) -> Vec<String> {
    let mut names = Vec::new();
    for cap in CAPS {
        if size(fields) <= room {
            break;
        }
        for (name, value) in fields.iter_mut() {
            names.extend(shorten(value, cap).then(|| name.clone()));
        }
    }
    names
}

/// Says whether anything was cut.
fn shorten(value: &mut Value, cap: Cap) -> bool {
    match value {
        Value::String(text) => shorten_text(text, cap.characters),
        Value::Array(items) => {
            let cut = items.len() > cap.items;
            items.truncate(cap.items);
            items
                .iter_mut()
                .fold(cut, |cut, item| shorten(item, cap) | cut)
        }
        Value::Object(object) => {
            let most = cap.items.max(RECORD_KEYS);
            let mut cut = object.len() > most;
            for (mut key, mut item) in std::mem::take(object).into_iter().take(most) {
                cut |= shorten_text(&mut key, cap.characters) | shorten(&mut item, cap);
                object.insert(key, item);
            }
            cut
        }
        _ => false,
    }
}

/// Cuts from the middle: the end of a number holds its exponent, and the end of a message its fix.
fn shorten_text(text: &mut String, characters: usize) -> bool {
    if text.chars().nth(characters).is_none() {
        return false;
    }
    let start = text
        .char_indices()
        .nth(characters * 2 / 3)
        .map_or(0, |(place, _)| place);
    let end = text
        .char_indices()
        .nth_back(characters / 4)
        .map_or(text.len(), |(place, _)| place);
    text.replace_range(start..end, "…");
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every page fits, and together they give back `field`. Returns the first.
    fn check(report: &Value, field: &str) -> Value {
        let first = fit(report.clone(), 1);
        let count = first["pages"].as_u64().unwrap_or(1) as usize;
        let pages: Vec<Value> = (1..=count).map(|page| fit(report.clone(), page)).collect();
        assert!(pages.iter().all(|page| size(page) < 32_000));
        let joined: Value = if report[field].is_string() {
            pages
                .iter()
                .map(|page| page[field].as_str().unwrap())
                .collect::<String>()
                .into()
        } else {
            pages
                .iter()
                .flat_map(|page| page[field].as_array().unwrap().clone())
                .collect()
        };
        assert!(
            joined == report[field],
            "the pages do not add up to `{field}`"
        );
        assert_eq!(fit(report.clone(), count + 1)["status"], "failed");
        first
    }

    #[test]
    fn a_short_report_is_left_alone() {
        let report = json!({"status": "solved", "result": "x", "latex": "x".repeat(5000)});
        assert_eq!(check(&report, "result"), report);
    }

    #[test]
    fn echoes_go_first() {
        let long = "x + ".repeat(7000);
        let first = check(
            &json!({"status": "solved", "result": long, "latex": long, "parsed": {"expr": long}}),
            "result",
        );
        assert_eq!(first["shortened"], json!(["latex", "parsed"]));
        assert_eq!(
            (&first["truncated"], &first["pages"]),
            (&json!(true), &Value::Null)
        );
    }

    #[test]
    fn the_result_is_paged_whatever_its_characters() {
        let decimal = format!("1.{}e500", "3".repeat(90_000));
        let first = check(
            &json!({"status": "solved", "result": "θ\"\\\n\u{1}".repeat(5000), "decimal": decimal}),
            "result",
        );
        assert_eq!(first["shortened"], json!(["decimal"]));
        assert!(first["decimal"].as_str().unwrap().ends_with("33e500"));
    }

    #[test]
    fn a_long_decimal_or_list_is_paged_when_the_result_is_short() {
        let first = check(
            &json!({"status": "solved", "result": "pi", "decimal": "3".repeat(100_000)}),
            "decimal",
        );
        assert_eq!(
            (&first["result"], &first["paged"]),
            (&json!("pi"), &json!("decimal"))
        );
        let transitions: Vec<Value> = (0..3000)
            .map(|step| json!({"step": step, "verdict": "proved"}))
            .collect();
        check(
            &json!({"status": "solved", "transitions": transitions}),
            "transitions",
        );
    }

    #[test]
    fn any_shape_fits() {
        let point: Arguments = (0..500)
            .map(|place| (format!("{place}{}", "x".repeat(500)), json!("1")))
            .collect();
        let inner = json!({"status": "solved", "result": "9".repeat(50_000)});
        let report = json!({"status": "solved", "message": "m".repeat(99_000), "counterexample": {"at": point}, "reports": [inner]});
        let page = fit(report, 1);
        assert!(size(&page) < 32_000);
        assert_eq!(page["reports"][0]["truncated"], true);
    }
}
