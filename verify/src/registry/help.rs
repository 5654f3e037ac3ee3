//! `help`, and the reference page, which says the same of every tool at once.

use schemars::JsonSchema;
use serde_json::{Value, json};

use super::{
    Arguments, Kind, Parameter, Registry, Session, Tool, clip, failed, parameter, suggestion,
};
use crate::operation::Options;

const DESCRIPTION: &str = "How to use this server. With no `topic`: the version, the tools, and how to read a report. \
    Otherwise one tool's arguments with an example, or a page: `report`, `syntax`, `functions`, `reliability`.";
const REPORT: &str = include_str!("report.md");

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Help {
    /// The name of a tool or of a page.
    topic: Option<String>,
    /// Has no effect: help comes at once.
    timeout_ms: Option<u64>,
}

pub(super) fn tool() -> Tool {
    let mut tool = Tool::new::<Help>("help", DESCRIPTION, r#"{"topic": "parse"}"#, run);
    tool.positional = &["topic"];
    tool
}

fn run(arguments: Arguments, session: &Session) -> Value {
    let registry = session.registry;
    let topic = arguments
        .get("topic")
        .and_then(Value::as_str)
        .unwrap_or("tools")
        .trim()
        .to_lowercase();
    let topic = topic.strip_prefix("veracas://").unwrap_or(&topic);
    let text = if let Ok(tool) = registry.tool(topic) {
        section(tool, &[])
    } else if let Some(page) = registry.pages.iter().find(|page| page.name == topic) {
        page.text.clone()
    } else if topic == "report" {
        REPORT.to_owned()
    } else if matches!(topic, "tools" | "version") {
        overview(registry)
    } else {
        let topics: Vec<&str> = registry
            .tools
            .iter()
            .map(|tool| tool.name)
            .chain(page_names(registry))
            .collect();
        return failed(format!(
            "There is no topic `{}`.{} The topics are: {}.",
            clip(topic),
            suggestion(topic, &topics),
            topics.join(", ")
        ));
    };
    json!({"status": "solved", "version": env!("CARGO_PKG_VERSION"), "result": text})
}

fn page_names(registry: &Registry) -> impl Iterator<Item = &'static str> {
    ["report"]
        .into_iter()
        .chain(registry.pages.iter().map(|page| page.name))
}

fn overview(registry: &Registry) -> String {
    let tools: String = registry
        .tools
        .iter()
        .map(|tool| format!("- `{}`: {}\n", tool.name, tool.headline()))
        .collect();
    let pages: Vec<_> = page_names(registry).collect();
    format!(
        "# Veracas {}\n\nChecks mathematical claims, derivations and its own answers. Rely on an answer only when \
         `status` is `solved`; for a claim, then read `verdict`.\n\n{tools}\nTopics of `help`: each tool, {}.\n",
        env!("CARGO_PKG_VERSION"),
        pages.join(", ")
    )
}

pub(super) fn reference(registry: &Registry) -> String {
    let mut common = parameter::of::<Options>();
    common.extend(registry.notebooks.as_ref().map(|_| parameter::notebook()));
    let index: String = registry
        .tools
        .iter()
        .map(|tool| {
            format!(
                "| [`{0}`](#{0}) | {1} |\n",
                tool.name,
                cell(tool.headline())
            )
        })
        .collect();
    let sections: Vec<String> = registry
        .tools
        .iter()
        .map(|tool| section(tool, &common))
        .collect();
    format!(
        "| Tool | What it is for |\n|---|---|\n{index}\n{REPORT}\n## Common arguments\n\nEvery tool but `notebook` and `help` takes these.\n\n{}\n{}",
        table(common.iter()),
        sections.join("\n")
    )
}

/// One tool, without the parameters in `omitted`.
fn section(tool: &Tool, omitted: &[Parameter]) -> String {
    let own = tool
        .parameters
        .iter()
        .filter(|parameter| !omitted.contains(parameter));
    format!(
        "## {}\n\n{}\n\n{}\n```json\n{}\n```\n",
        tool.name,
        tool.description,
        table(own),
        tool.example
    )
}

fn table<'a>(parameters: impl Iterator<Item = &'a Parameter>) -> String {
    let row = |parameter: &Parameter| {
        let required = if parameter.required { ", required" } else { "" };
        format!(
            "| `{}` | {}{required} | {} |\n",
            parameter.name,
            type_name(&parameter.kind),
            cell(&parameter.description)
        )
    };
    format!(
        "| Argument | Type | Meaning |\n|---|---|---|\n{}",
        parameters.map(row).collect::<String>()
    )
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn type_name(kind: &Kind) -> String {
    match kind {
        Kind::Text => "string".into(),
        Kind::Choice(words) => format!("one of `{}`", words.join("`, `")),
        Kind::Integer { .. } => "integer".into(),
        Kind::Flag => "Boolean".into(),
        Kind::List => "list of strings".into(),
        Kind::Map | Kind::Object => "object".into(),
        Kind::Records(fields) => {
            let names: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
            format!("list of `{{{}}}`", names.join(", "))
        }
    }
}
