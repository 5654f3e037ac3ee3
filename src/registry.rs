//! The tools by name.

use std::fmt;

use serde_json::Value;
use veracas_verify::registry::{self, Cancellation};

/// The tools by name, with the arguments and reports that they have over MCP.
///
/// ```
/// use serde_json::json;
/// use veracas::{Cancellation, Registry};
///
/// let arguments = json!({"left": "(x + 1)^2", "right": "x^2 + 1"});
/// let report = Registry::default().call("verify_equal", arguments, &Cancellation::default());
/// assert_eq!(report["verdict"], "refuted");
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Registry(registry::Registry);

impl Registry {
    /// The name of every tool.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.tools().iter().map(|tool| tool.name)
    }

    /// When to call a tool and what comes back, written for a model.
    pub fn description(&self, name: &str) -> Option<&str> {
        Some(self.0.tool(name).ok()?.description)
    }

    /// The JSON Schema of a tool's arguments.
    pub fn schema(&self, name: &str) -> Option<Value> {
        Some(self.0.tool(name).ok()?.schema().into())
    }

    /// Calls a tool and waits for its report. An unknown tool gets a `failed` report.
    pub fn call(&self, name: &str, arguments: Value, cancellation: &Cancellation) -> Value {
        self.0.call(name, arguments, cancellation)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.names()).finish()
    }
}
