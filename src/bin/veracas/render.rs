//! A report as text for a person. Fields are shown by their names, so a new tool needs nothing here.

use serde_json::Value;
use veracas_verify::registry::{Arguments, Tool};

/// Fields that are shown in a place of their own, or only with `--json`.
const NOT_LISTED: [&str; 17] = [
    "status",
    "verdict",
    "summary",
    "message",
    "result",
    "code",
    "latex",
    "parsed",
    "syntax",
    "warnings",
    "check",
    "transitions",
    "first_invalid",
    "version",
    "position",
    "step",
    "line",
];
/// How much of a long line is shown on each side of an error.
const CONTEXT: usize = 50;
/// In a longer derivation, only the steps that do not hold are shown.
const MOST_STEPS: usize = 40;

pub fn report(report: &Value) -> String {
    let mut lines = Vec::new();
    let status = text(&report["status"]);
    if let Some(transitions) = report["transitions"]
        .as_array()
        .filter(|transitions| !transitions.is_empty())
    {
        lines.extend(derivation(list(&report["parsed"]["steps"]), transitions));
        lines.push(String::new());
    }
    let label = report["verdict"]
        .as_str()
        .filter(|_| matches!(&*status, "solved" | "declined"))
        .unwrap_or(&status);
    let mut prose: Vec<&str> = ["summary", "message"]
        .iter()
        .filter_map(|&field| report[field].as_str())
        .collect();
    prose.dedup();
    lines.extend(
        prose
            .iter()
            .enumerate()
            .map(|(place, sentence)| match place {
                0 if label != "solved" => format!("{label}: {sentence}"),
                _ => (*sentence).to_owned(),
            }),
    );
    let answer = report["code"].as_str().or(report["result"].as_str());
    lines.extend(answer.map(|answer| answer.trim_end().to_owned()));
    let details =
        fields(report).filter(|(name, value)| *name != "decimal" || value.as_str() != answer);
    lines.extend(details.flat_map(|(name, value)| field(name, value, "  ")));
    if report["verdict"].is_string() && !report["transitions"].is_array() {
        let parsed = report["parsed"].as_object().into_iter().flatten();
        lines.extend(
            parsed.map(|(name, value)| format!("  {name} read as: {}", clip(&text(value)))),
        );
    }
    if let Some(method) = report["check"]["method"].as_str() {
        let counts = ["points", "digits"].map(|name| {
            report["check"][name]
                .as_u64()
                .map(|count| match count {
                    1 => format!(", 1 {}", name.trim_end_matches('s')),
                    _ => format!(", {count} {name}"),
                })
                .unwrap_or_default()
        });
        let level = if report["verdict"].is_string() {
            String::new()
        } else {
            format!("{}; ", text(&report["check"]["level"]))
        };
        lines.push(format!("  check: {level}{method}{}", counts.concat()));
    }
    lines.extend(warnings(report));
    lines.join("\n") + "\n"
}

/// The message of a `failed` report, over the place in the input that it names.
pub fn failure(report: &Value, arguments: &Arguments, tool: &Tool) -> String {
    let message = text(&report["message"]);
    let message = match message.split_once(" A call looks like") {
        Some((cause, _)) => format!(
            "{cause} See `veracas {} --help`.",
            tool.name.replace('_', "-")
        ),
        None => message,
    };
    let lines = std::iter::once(format!("error: {message}"))
        .chain(pointer(&report["position"], arguments))
        .chain(warnings(report));
    lines.map(|line| line + "\n").collect()
}

fn pointer(position: &Value, arguments: &Arguments) -> Option<String> {
    let index = |name: &str| {
        usize::try_from(position[name].as_u64().unwrap_or(1))
            .ok()?
            .checked_sub(1)
    };
    let source = match arguments.get(position["argument"].as_str()?)? {
        Value::Array(items) => items.get(index("item")?)?,
        // A list that was given as one text has places only in its entries.
        _ if index("item")? > 0 => return None,
        only => only,
    };
    let (line, column) = (
        source.as_str()?.lines().nth(index("line")?)?,
        index("column")?,
    );
    let skipped = column.saturating_sub(CONTEXT);
    let shown: String = line
        .replace('\t', " ")
        .chars()
        .skip(skipped)
        .take(2 * CONTEXT)
        .collect();
    let lead = if skipped > 0 { "…" } else { " " };
    Some(format!(
        " {lead}{shown}\n  {}^",
        " ".repeat(column - skipped)
    ))
}

/// The members in a column, with each transition's verdict between them.
fn derivation(members: &[Value], transitions: &[Value]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut shown = None;
    let several_lines = transitions.iter().any(|transition| transition["line"] != 1);
    let member = |place: usize| {
        format!(
            "    {}",
            clip(&members.get(place).map(text).unwrap_or_default())
        )
    };
    for (place, transition) in transitions.iter().enumerate() {
        let verdict = text(&transition["verdict"]);
        let holds = matches!(&*verdict, "proved" | "supported");
        if holds && transitions.len() > MOST_STEPS {
            continue;
        }
        if shown != Some(place) {
            lines.extend((place > 0).then(|| "    …".to_owned()));
            lines.push(member(place));
        }
        let line = transition["line"]
            .as_u64()
            .filter(|_| several_lines)
            .map(|line| format!(" (line {line})"))
            .unwrap_or_default();
        let (mark, verdict) = match &*verdict {
            "refuted" => ("==>", "BROKEN"),
            _ if holds => ("   ", &*verdict),
            _ => (" ? ", &*verdict),
        };
        lines.push(format!("{mark}   | step {}{line}: {verdict}", place + 1));
        let details = fields(transition).filter(|&(_, value)| value != "equivalent");
        lines.extend(
            transition["summary"]
                .as_str()
                .filter(|_| verdict != "BROKEN")
                .map(|why| format!("      |   {why}")),
        );
        lines.extend(details.flat_map(|(name, value)| field(name, value, "      |   ")));
        lines.push(member(place + 1));
        shown = Some(place + 1);
    }
    lines
}

fn fields(report: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let all = report
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str(), value));
    all.filter(|(name, _)| !NOT_LISTED.contains(name))
}

fn field(name: &str, value: &Value, indent: &str) -> Vec<String> {
    let label = format!("{indent}{}:", name.replace('_', " "));
    let row = |item: &Value| match item {
        Value::Object(point) if name == "solutions" => assignment(point),
        other => text(other),
    };
    match value {
        Value::Object(_) if name == "counterexample" => {
            vec![format!("{label} {}", counterexample(value))]
        }
        Value::Object(_) if name == "image" => {
            vec![format!(
                "{label} not shown; `veracas plot --output FILE` writes it"
            )]
        }
        Value::Object(_) if name == "diagnosis" => {
            let repaired = value["repaired"]
                .as_str()
                .map(|repaired| format!("{indent}repaired: {}", clip(repaired)));
            std::iter::once(format!("{label} {}", text(&value["message"])))
                .chain(repaired)
                .collect()
        }
        Value::String(block) if block.contains('\n') => std::iter::once(label)
            .chain(
                block
                    .lines()
                    .map(|line| format!("{indent}  {line}").trim_end().to_owned()),
            )
            .collect(),
        Value::Array(items) if items.is_empty() => vec![format!("{label} none")],
        Value::Array(items) if items.iter().any(Value::is_object) || name == "rows" => {
            std::iter::once(label)
                .chain(items.iter().map(|item| format!("{indent}  {}", row(item))))
                .collect()
        }
        Value::Array(items) => vec![format!(
            "{label} {}",
            items.iter().map(text).collect::<Vec<_>>().join(", ")
        )],
        other => vec![format!("{label} {}", text(other))],
    }
}

fn counterexample(example: &Value) -> String {
    let side = |name: &str| {
        let decimal = example[format!("{name}_decimal")]
            .as_str()
            .map(|decimal| format!(" ({decimal})"));
        example[name]
            .as_str()
            .map(|value| format!("{name} is {value}{}", decimal.unwrap_or_default()))
    };
    let point = example["at"].as_object().filter(|point| !point.is_empty());
    let parts = [
        point.map(|point| format!("at {}", assignment(point))),
        side("left"),
        side("right"),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn warnings(report: &Value) -> impl Iterator<Item = String> {
    list(&report["warnings"]).iter().map(|warning| {
        format!(
            "warning [{}]: {}",
            text(&warning["code"]),
            text(&warning["message"])
        )
    })
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(text).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(object) => {
            let part = |(name, value): (&String, &Value)| {
                format!("{}: {}", name.replace('_', " "), text(value))
            };
            object.iter().map(part).collect::<Vec<_>>().join("; ")
        }
        other => other.to_string(),
    }
}

fn assignment(point: &Arguments) -> String {
    point
        .iter()
        .map(|(name, value)| format!("{name} = {}", text(value)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// For an echo of the input, which may be a megabyte long.
fn clip(text: &str) -> String {
    text.char_indices()
        .nth(400)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
