//! The tool list. A model pays for it in every conversation, so it says nothing twice.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::Value;
use veracas_verify::registry::{self, Arguments, Registry};

use crate::paging;

/// Nearly every tool takes these. The first to do so describes them, and so do the instructions.
const SHARED: [&str; 7] = [
    "assume",
    "syntax",
    "symbols",
    "digits",
    "timeout_ms",
    "notebook",
    "page",
];

pub(crate) fn list(registry: &Registry) -> Vec<Tool> {
    let mut said = Vec::new();
    let describe_once = |tool| {
        let mut schema = schema(tool);
        for name in SHARED {
            if let Some(Value::Object(property)) = schema["properties"].get_mut(name)
                && let Some(description) = property.get("description")
            {
                if said.contains(description) {
                    property.shift_remove("description");
                    property.shift_remove("enum");
                } else {
                    said.push(description.clone());
                }
            }
        }
        with_schema(tool, schema)
    };
    registry.tools().iter().map(describe_once).collect()
}

pub(crate) fn describe(tool: &registry::Tool) -> Tool {
    with_schema(tool, schema(tool))
}

fn schema(tool: &registry::Tool) -> Arguments {
    let mut schema = tool.schema();
    schema["properties"]["page"] = paging::page_schema();
    schema
}

fn with_schema(tool: &registry::Tool, schema: Arguments) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(tool.read_only)
        .destructive(!tool.read_only)
        .idempotent(tool.read_only)
        .open_world(false);
    Tool::new(tool.name, tool.description, schema).with_annotations(annotations)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whichever_tool_comes_first_describes_the_shared_arguments() {
        let tools = list(&Registry::default().only(&["parse", "evaluate"]).unwrap());
        let assume = |place: usize| &tools[place].input_schema["properties"]["assume"];
        assert!(assume(0)["description"].is_string());
        assert!(assume(1)["description"].is_null() && assume(1)["type"] == "array");
    }
}
