//! The operations by name, with JSON in and out. MCP tools, subcommands, batch, `help` and the
//! reference page all come from here.

mod arguments;
mod batch;
mod help;
mod parameter;
#[cfg(test)]
mod tests;
mod tool;
mod tools;

use std::sync::Arc;

use serde_json::{Map, Value};
use veracas_parser::Definitions;

use crate::answer::Refusal;
use crate::report::NoDetails;
pub use crate::worker::{Cancellation, GLANCE, Watch, spawn};
pub use parameter::{Kind, Parameter};
pub use tool::{Session, Tool};

/// A call's arguments, by name.
pub type Arguments = Map<String, Value>;

/// The tools and pages on offer. The default is every built-in tool.
#[derive(Clone)]
pub struct Registry {
    tools: Vec<Tool>,
    pages: Vec<Page>,
    notebooks: Option<Arc<FindNotebook>>,
}

/// From a notebook's name to its definitions, or else to a message.
type FindNotebook = dyn Fn(&str) -> Result<Definitions, String> + Send + Sync;

/// A page of Markdown: a topic of `help`, and an MCP resource.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    pub name: &'static str,
    pub description: &'static str,
    pub text: String,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            tools: tools::built_in(),
            pages: Vec::new(),
            notebooks: None,
        }
    }
}

impl Registry {
    /// Adds a tool, in place of any other of that name.
    #[must_use]
    pub fn with_tool(mut self, mut tool: Tool) -> Self {
        if self.notebooks.is_some() {
            tool.offer_notebook();
        }
        self.tools.retain(|known| known.name != tool.name);
        self.tools.push(tool);
        (self.tools)
            .sort_by_key(|tool| ["batch", "help"].iter().position(|last| *last == tool.name));
        self
    }

    /// Lets the read-only tools take a `notebook`, whose definitions `find` gives.
    #[must_use]
    pub fn with_notebooks(
        mut self,
        find: impl Fn(&str) -> Result<Definitions, String> + Send + Sync + 'static,
    ) -> Self {
        self.notebooks = Some(Arc::new(find));
        self.tools.iter_mut().for_each(Tool::offer_notebook);
        self
    }

    #[must_use]
    pub fn with_page(
        mut self,
        name: &'static str,
        description: &'static str,
        text: String,
    ) -> Self {
        self.pages.push(Page {
            name,
            description,
            text,
        });
        self
    }

    /// Keeps only the tools named. The error is that of [`Registry::tool`].
    pub fn only(mut self, names: &[&str]) -> Result<Self, String> {
        let kept: Vec<_> = names
            .iter()
            .map(|name| self.tool(name).map(|tool| tool.name))
            .collect::<Result<_, _>>()?;
        self.tools.retain(|tool| kept.contains(&tool.name));
        Ok(self)
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// Finds a tool, spelled with `_` or `-`. The error is a message that says which there are.
    pub fn tool(&self, name: &str) -> Result<&Tool, String> {
        let wanted = name.replace('-', "_");
        self.tools
            .iter()
            .find(|tool| tool.name == wanted)
            .ok_or_else(|| {
                let names: Vec<_> = self.tools.iter().map(|tool| tool.name).collect();
                format!(
                    "There is no tool `{}`.{} The tools are: {}.",
                    clip(name),
                    suggestion(name, &names),
                    names.join(", ")
                )
            })
    }

    /// Calls a tool and waits for its report. An unknown tool gets a `failed` report.
    pub fn call(&self, name: &str, arguments: Value, cancellation: &Cancellation) -> Value {
        self.call_among(name, arguments, None, cancellation)
    }

    /// The same, with a notebook's definitions.
    pub fn call_among(
        &self,
        name: &str,
        arguments: Value,
        definitions: Option<&Definitions>,
        cancellation: &Cancellation,
    ) -> Value {
        let session = Session {
            registry: self,
            cancellation,
            definitions,
            watch: None,
        };
        self.tool(name)
            .map_or_else(failed, |tool| tool.call(arguments, &session))
    }

    /// Like [`Registry::call`], but an operation computes on this thread, which must come from
    /// [`spawn`]. Whoever waits for the report must ask [`Watch::overdue`] meanwhile.
    pub fn call_watched(&self, name: &str, arguments: Value, watch: &Watch) -> Value {
        self.watched(watch, |session| {
            self.tool(name)
                .map_or_else(failed, |tool| tool.call(arguments, session))
        })
    }

    /// The same for the call `{"tool", "args"}`. Its `id`, if it has one, comes first in the report.
    pub fn call_record(&self, record: Value, watch: &Watch) -> Value {
        self.watched(watch, |session| {
            batch::call_record(record, session, |_, _| Ok(()))
        })
    }

    fn watched(&self, watch: &Watch, call: impl FnOnce(&Session) -> Value) -> Value {
        let session = Session {
            registry: self,
            cancellation: watch.cancellation(),
            definitions: None,
            watch: Some(watch),
        };
        crate::worker::catching(|| call(&session)).unwrap_or_else(refused)
    }

    /// The reference for every tool, in Markdown.
    pub fn reference(&self) -> String {
        help::reference(self)
    }
}

/// The report for a call that no thread could be started for.
pub fn out_of_memory() -> Value {
    refused(veracas_numeric::Exhausted::Memory.into())
}

/// The report for a request that is bad input.
pub fn failed(message: impl Into<String>) -> Value {
    refused(Refusal::Invalid(message.into()))
}

pub(crate) fn refused(refusal: Refusal) -> Value {
    serde_json::to_value(refusal.into_report::<NoDetails>()).unwrap_or_default()
}

/// A sentence that offers the nearest of `known`, after a space; or nothing, if none is near.
pub fn suggestion(given: &str, known: &[&str]) -> String {
    let given = clip(given).to_lowercase();
    let scored = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&given, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score > 0.8 => format!(" Did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// As much of a caller's text as a message should repeat.
pub fn clip(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
