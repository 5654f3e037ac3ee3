use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::{Value, json};

use super::*;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Echo {
    expr: String,
    assume: Option<Vec<String>>,
    vars: Option<Vec<String>>,
    at: Option<BTreeMap<String, String>>,
    order: Option<u32>,
    strict: Option<bool>,
    /// Which side.
    side: Option<Side>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code, reason = "only its schema is used")]
enum Side {
    BothSides,
    /// From below.
    Left,
}

fn registry() -> Registry {
    Registry::default().with_tool(Tool::new::<Echo>(
        "echo",
        "Echoes.",
        r#"{"expr": "x"}"#,
        |arguments, _| arguments.into(),
    ))
}

fn call(tool: &str, arguments: &str) -> Value {
    registry().call(
        tool,
        serde_json::from_str(arguments).unwrap(),
        &Cancellation::default(),
    )
}

fn check(name: &str, given: &str, expected: Value) {
    let report = call("echo", &format!(r#"{{"expr": "x", "{name}": {given}}}"#));
    assert_eq!(report[name], expected, "{report}");
}

fn check_refused(tool: &str, arguments: &str, expected: &str) {
    let report = call(tool, arguments);
    assert_eq!(report["status"], "failed", "{report}");
    assert!(
        report["message"].as_str().unwrap().contains(expected),
        "{report}"
    );
}

#[test]
fn arguments_are_taken_as_clients_send_them() {
    check(
        "expr",
        "0.10000000000000000000001",
        json!("0.10000000000000000000001"),
    );
    check(
        "expr",
        r#"[[1, "a"], [2.5, -4]]"#,
        json!("[[1, a], [2.5, -4]]"),
    );
    check("assume", r#""x > 0""#, json!(["x > 0"]));
    check(
        "assume",
        r#""[\"x > 0\", \"n in Z\"]""#,
        json!(["x > 0", "n in Z"]),
    );
    check("vars", r#""[x, a_{1,2}]""#, json!(["x", "a_{1,2}"]));
    check("at", r#""{\"x\": 2}""#, json!({"x": "2"}));
    check(
        "at",
        r#"["x = max(1, 2), y=3", "z=4"]"#,
        json!({"x": "max(1, 2)", "y": "3", "z": "4"}),
    );
    check("order", r#""3""#, json!(3));
    check("order", "2.0", json!(2));
    check("order", r#""""#, Value::Null);
    check("strict", r#""True""#, json!(true));
    check("side", r#""Both-Sides""#, json!("both_sides"));
}

#[test]
fn bad_arguments_are_named_with_a_fix() {
    check_refused("echo", "{}", "needs the argument `expr`");
    check_refused(
        "echo",
        r#"{"expression": "x"}"#,
        "no argument `expression`. Did you mean `expr`?",
    );
    check_refused(
        "echo",
        r#"{"expr": {"text": "x"}}"#,
        "`expr` must be a string",
    );
    check_refused("echo", r#"{"expr": [1, null]}"#, "`expr` must be a string");
    check_refused(
        "echo",
        r#"{"expr": "x", "order": -1}"#,
        "not negative, not -1",
    );
    check_refused("echo", r#"{"expr": "x", "order": 1.5}"#, "whole number");
    check_refused(
        "echo",
        r#"{"expr": "x", "side": "up"}"#,
        "one of both_sides, left",
    );
    check_refused(
        "echo",
        r#"{"expr": "x", "at": "x=1, x=2"}"#,
        "`x` is given twice",
    );
    check_refused("echo", "[1]", "must be an object");
    check_refused("prase", "{}", "Did you mean `parse`?");
    check_refused("help", r#"{"topic": "reprot"}"#, "Did you mean `report`?");
}

#[test]
fn an_enum_becomes_a_plain_string_that_keeps_its_comments() {
    let expected = json!({"type": "string", "enum": ["both_sides", "left"], "description": "Which side. `left`: From below."});
    assert_eq!(
        registry().tool("echo").unwrap().schema()["properties"]["side"],
        expected
    );
}

#[test]
fn every_tool_fits_the_clients_and_solves_its_example() {
    for tool in Registry::default().tools() {
        let name = tool.name;
        assert!(
            tool.description.len() <= 2048,
            "{name}: description too long"
        );
        assert!(
            Value::from(tool.schema()).to_string().len() < 4800,
            "{name}: schema too long"
        );
        assert!(
            tool.positional
                .iter()
                .all(|argument| tool.parameter(argument).is_some()),
            "{name}"
        );
        let report = call(name, tool.example);
        assert_eq!(report["status"], "solved", "{name}: {report}");
    }
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_past_bad_calls() {
    let calls = json!([
        {"id": 7, "tool": "echo", "args": {"expr": 1}},
        {"tool": "batch", "args": {"calls": []}},
        "nonsense",
        {"tool": "echo", "args": {"expr": 1}, "assume": "x > 1"},
        {"name": "echo", "arguments": r#"{"expr": "y", "assume": []}"#},
    ]);
    let report = call(
        "batch",
        &json!({"calls": calls, "assume": "x > 0"}).to_string(),
    );
    let reports = report["reports"].as_array().unwrap();
    assert_eq!(
        reports[0],
        json!({"id": 7, "expr": "1", "assume": ["x > 0"]})
    );
    assert!(
        reports[1..4]
            .iter()
            .all(|report| report["status"] == "failed"),
        "{report}"
    );
    assert_eq!(reports[4], json!({"expr": "y", "assume": []}));
}

#[test]
fn a_subset_binds_batch_too() {
    let registry = registry().only(&["batch", "echo"]).unwrap();
    let calls = json!({"calls": [{"tool": "parse", "args": {"expr": "x"}}]});
    let report = registry.call("batch", calls, &Cancellation::default());
    assert_eq!(report["summary"], "1 call: 1 failed.");
    assert!(registry.only(&["parse"]).is_err());
}
