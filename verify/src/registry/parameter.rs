//! A tool's parameters, read from the schema of its argument struct, and the flat schema made of them.
//!
//! Clients reject or misread `$ref`, `anyOf`, type arrays and `format`, so none of them is kept.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Arguments;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: String,
    pub description: String,
    pub kind: Kind,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Text,
    /// One of these words.
    Choice(Vec<String>),
    Integer {
        signed: bool,
    },
    Flag,
    /// A list of texts.
    List,
    /// Names, each with a text.
    Map,
    /// An object that is passed on as it is.
    Object,
    /// A list of objects with these fields, passed on as it is.
    Records(Vec<Parameter>),
}

pub(super) const NOTEBOOK: &str = "notebook";

/// The argument by which a read-only tool sees a notebook.
pub(super) fn notebook() -> Parameter {
    Parameter {
        name: NOTEBOOK.into(),
        description: "Use this notebook's definitions.".into(),
        kind: Kind::Text,
        required: false,
    }
}

pub(super) fn of<A: JsonSchema>() -> Vec<Parameter> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    fields(
        settings
            .into_generator()
            .into_root_schema_for::<A>()
            .as_value(),
    )
}

fn fields(object: &Value) -> Vec<Parameter> {
    let properties = object["properties"].as_object().into_iter().flatten();
    let parameter = |(name, schema): (&String, &Value)| Parameter {
        name: name.clone(),
        description: description(schema),
        kind: kind(schema),
        required: entries(&object["required"])
            .iter()
            .any(|required| required == name),
    };
    properties.map(parameter).collect()
}

fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A schema and, in turn, each of its alternatives.
fn alternatives(schema: &Value) -> Vec<&Value> {
    let inner = ["anyOf", "oneOf", "allOf"]
        .into_iter()
        .flat_map(|key| entries(&schema[key]));
    std::iter::once(schema)
        .chain(inner.flat_map(alternatives))
        .collect()
}

/// The field's doc comment on one line, followed by those of an enum's variants.
fn description(schema: &Value) -> String {
    let all = alternatives(schema);
    let own = all
        .iter()
        .filter(|part| part["const"].is_null())
        .find_map(|part| part["description"].as_str());
    let variants = all.iter().filter_map(|part| {
        Some(format!(
            "`{}`: {}",
            part["const"].as_str()?,
            part["description"].as_str()?
        ))
    });
    let parts: Vec<String> = own.map(str::to_owned).into_iter().chain(variants).collect();
    parts
        .join(" ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn kind(schema: &Value) -> Kind {
    let all = alternatives(schema);
    let words = all
        .iter()
        .flat_map(|part| entries(&part["enum"]).iter().chain([&part["const"]]));
    let words: Vec<String> = words.filter_map(Value::as_str).map(str::to_owned).collect();
    if !words.is_empty() {
        return Kind::Choice(words);
    }
    let typed = all.iter().find_map(|part| {
        let names = entries(&part["type"]).iter().chain([&part["type"]]);
        Some((
            names
                .filter_map(Value::as_str)
                .find(|&name| name != "null")?,
            *part,
        ))
    });
    match typed {
        Some(("integer", part)) => Kind::Integer {
            signed: part["minimum"].as_u64().is_none(),
        },
        Some(("boolean", _)) => Kind::Flag,
        Some(("array", part)) if part["items"]["properties"].is_object() => {
            Kind::Records(fields(&part["items"]))
        }
        Some(("array", _)) => Kind::List,
        Some(("object", part)) if part["additionalProperties"]["type"] == "string" => Kind::Map,
        Some(("object", _)) => Kind::Object,
        _ => Kind::Text,
    }
}

pub(super) fn schema(parameters: &[Parameter]) -> Arguments {
    let properties: Arguments = parameters
        .iter()
        .map(|parameter| (parameter.name.clone(), property(parameter)))
        .collect();
    let required: Vec<&str> = parameters
        .iter()
        .filter(|parameter| parameter.required)
        .map(|parameter| &*parameter.name)
        .collect();
    let mut schema = Arguments::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties.into());
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

fn property(parameter: &Parameter) -> Value {
    let mut property = match &parameter.kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Choice(words) => json!({"type": "string", "enum": words}),
        Kind::Integer { .. } => json!({"type": "integer"}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::List => json!({"type": "array", "items": {"type": "string"}}),
        Kind::Map | Kind::Object => json!({"type": "object"}),
        Kind::Records(fields) => json!({"type": "array", "items": schema(fields)}),
    };
    if !parameter.description.is_empty() {
        property["description"] = parameter.description.as_str().into();
    }
    property
}
