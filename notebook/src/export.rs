//! A notebook's record as a document. Whatever a user wrote stays text in it.

use serde_json::Value;
use veracas_plot::formula_svg;

use crate::ledger::history::{Event, Run};
use crate::script::Script;
use crate::store::Reading;
use crate::{report, runs};

/// Fields of a report that are shown in a place of their own, or not at all.
const NOT_LISTED: [&str; 14] = [
    "status",
    "line",
    "statement",
    "verdict",
    "summary",
    "message",
    "latex",
    "parsed",
    "check",
    "warnings",
    "outputs",
    "image",
    "position",
    "verdicts",
];

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:50rem;margin:2rem auto;padding:0 1rem;color:#1b1b1b;background:#fff}\
pre{white-space:pre-wrap;overflow-wrap:anywhere;margin:.4rem 0}\
.code{background:#f3f4f6;padding:.5rem .75rem;border-radius:4px;margin-top:1.2rem}\
.output{font-size:.85rem;color:#444;border-left:3px solid #2e7d32;padding-left:.75rem}\
.doubt{border-color:#c62828}.formula{overflow-x:auto;margin:.6rem .75rem}img{max-width:100%}";

enum Block {
    Title(String),
    Heading(String),
    Prose(String),
    Code(String),
    /// In LaTeX.
    Formula(String),
    /// In base64.
    Png(String),
    /// Lines of text, and whether all is well.
    Output(String, bool),
}

pub fn markdown(name: &str, reading: &Reading) -> String {
    let fenced = |text: &str| {
        let longest = text.split(|symbol| symbol != '`').map(str::len).max();
        let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
        format!("{fence}text\n{text}\n{fence}")
    };
    let inert = |text: &str| -> String {
        let escaped = |symbol: char| match symbol {
            '<' => "&lt;".to_owned(),
            '>' => "&gt;".to_owned(),
            _ if "\\`*_[]#$&|~!".contains(symbol) => format!("\\{symbol}"),
            _ if symbol.is_control() => " ".to_owned(),
            _ => symbol.to_string(),
        };
        text.chars().map(escaped).collect()
    };
    let parts = blocks(name, reading).into_iter().filter_map(|block| {
        Some(match block {
            Block::Title(text) => format!("# {}", inert(&text)),
            Block::Heading(text) => format!("## {}", inert(&text)),
            Block::Prose(text) => inert(&text),
            Block::Code(text) | Block::Output(text, _) => fenced(&text),
            Block::Formula(latex) if !latex.contains(['$', '\n']) => {
                format!("$${}$$", latex.replace('<', "\\lt ").replace('>', "\\gt "))
            }
            Block::Formula(_) | Block::Png(_) => return None,
        })
    });
    parts.collect::<Vec<_>>().join("\n\n") + "\n"
}

/// One file that loads nothing and runs nothing.
pub fn html(name: &str, reading: &Reading) -> String {
    let parts = blocks(name, reading).into_iter().filter_map(|block| {
        Some(match block {
            Block::Title(text) => format!("<h1>{}</h1>", escaped(&text)),
            Block::Heading(text) => format!("<h2>{}</h2>", escaped(&text)),
            Block::Prose(text) => format!("<p>{}</p>", escaped(&text)),
            Block::Code(text) => format!("<pre class=\"code\">{}</pre>", escaped(&text)),
            Block::Formula(latex) => {
                format!("<div class=\"formula\">{}</div>", formula_svg(&latex)?)
            }
            Block::Png(data) => {
                format!(
                    "<img alt=\"A plot\" src=\"data:image/png;base64,{}\">",
                    escaped(&data)
                )
            }
            Block::Output(text, is_well) => {
                let class = if is_well { "output" } else { "output doubt" };
                format!("<pre class=\"{class}\">{}</pre>", escaped(&text))
            }
        })
    });
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
        escaped(name),
        parts.collect::<Vec<_>>().join("\n")
    )
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

fn blocks(name: &str, reading: &Reading) -> Vec<Block> {
    let standing = match reading.events.last() {
        Some(Event::Seal { .. }) => {
            "Sealed: every result was computed again and came out the same."
        }
        _ => "Not sealed: the results are as they were recorded.",
    };
    let head = reading.hashes.last().map_or("", String::as_str);
    let mut blocks = vec![
        Block::Title(format!("Notebook {name}")),
        Block::Prose(format!(
            "{standing} The ledger is intact, and its last hash is {head}."
        )),
    ];
    let mut runs = 0;
    for event in &reading.events {
        match event {
            Event::Run(run) => {
                runs += 1;
                blocks.push(Block::Heading(format!("Run {runs}")));
                add_run(&mut blocks, run);
            }
            Event::Reset => blocks.push(Block::Prose("Every definition was reset here.".into())),
            Event::Seal { time } => blocks.push(Block::Prose(format!("Sealed at {time}."))),
        }
    }
    blocks
}

fn add_run(blocks: &mut Vec<Block>, run: &Run) {
    let request = &run.request;
    let mut about = format!("{}, Veracas {}.", run.time, request.veracas);
    if !request.options.assume.is_empty() {
        about += &format!(" Assuming {}.", request.options.assume.join(", "));
    }
    blocks.push(Block::Prose(about));
    let script = Script::read(&request.code).map(|script| script.statements);
    let outputs = runs::summary::outputs(run);
    for (place, statement) in script.unwrap_or_default().into_iter().enumerate() {
        if !statement.remarks.is_empty() {
            blocks.push(Block::Prose(statement.remarks.join(" ")));
        }
        blocks.push(Block::Code(statement.code));
        let Some(output) = outputs.get(place) else {
            blocks.push(Block::Output("not run".into(), false));
            continue;
        };
        if let Some(latex) = output["latex"].as_str().filter(|_| report::is_good(output)) {
            blocks.push(Block::Formula(latex.to_owned()));
        }
        if let (Some(data), true) = (
            output["image"]["data"].as_str(),
            output["image"]["mime_type"] == "image/png",
        ) {
            blocks.push(Block::Png(data.to_owned()));
        }
        let is_well = report::is_good(output)
            && !report::refutes(output)
            && output["checkpoint"]["met"] != false;
        blocks.push(Block::Output(lines(output).join("\n"), is_well));
    }
}

fn lines(output: &Value) -> Vec<String> {
    let label = match &output["verdict"] {
        Value::String(verdict) if report::is_good(output) => verdict.clone(),
        _ => flat(&output["status"]),
    };
    let prose = ["summary", "message"].map(|field| output[field].as_str());
    let prose = Vec::from_iter(prose.into_iter().flatten()).join(" ");
    let mut lines = vec![match prose.is_empty() {
        true => label,
        false => format!("{label}: {prose}"),
    }];
    let fields = output.as_object().into_iter().flatten();
    let is_listed = |(name, value): &(&String, &Value)| {
        !NOT_LISTED.contains(&name.as_str()) && (*name != "decimal" || **value != output["result"])
    };
    lines
        .extend((fields.filter(is_listed)).map(|(name, value)| format!("{name}: {}", flat(value))));
    if let Some(method) = output["check"]["method"].as_str() {
        lines.push(format!(
            "check: {}; {method}",
            flat(&output["check"]["level"])
        ));
    }
    let warnings = report::list(&output["warnings"]).iter();
    lines.extend(warnings.map(|warning| format!("warning: {}", flat(&warning["message"]))));
    for inner in report::list(&output["outputs"]) {
        lines.push(format!(
            "  {}",
            flat(&inner["statement"]).replace('\n', "\n  ")
        ));
        lines.extend(self::lines(inner).iter().map(|line| format!("    {line}")));
    }
    lines
}

fn flat(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flat)).join(", ")),
        Value::Object(fields) => {
            let parts = fields
                .iter()
                .map(|(name, value)| format!("{name}: {}", flat(value)));
            format!("{{{}}}", Vec::from_iter(parts).join(", "))
        }
        other => other.to_string(),
    }
}
