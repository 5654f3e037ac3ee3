//! `--journal`: every call is recorded, in the documented format.

use std::fs;

use serde_json::{Value, json};

use crate::program::{AMPLE_MS, call_line, endless, file, run};
use crate::web::Server;

const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/journal-1.jsonl"
);

fn entries(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// What must not change: the fields, and the call. A report may gain fields.
fn lasting(entry: &Value) -> Value {
    let fields: Vec<&String> = entry.as_object().unwrap().keys().collect();
    let report = &entry["report"];
    assert!(entry["duration_ms"].is_number() && entry["time"].as_str().unwrap().ends_with('Z'));
    json!([
        fields,
        entry["version"],
        entry["tool"],
        entry["args"],
        entry["page"],
        report["status"],
        report["result"]
    ])
}

#[test]
fn the_calls_of_the_fixture_are_recorded_as_it_has_them() {
    let path = file("same.jsonl", "");
    let stored = entries(FIXTURE);
    for entry in &stored {
        let mut arguments = entry["args"].clone();
        if !entry["page"].is_null() {
            arguments["page"] = entry["page"].clone();
        }
        let mut input = call_line(1, entry["tool"].as_str().unwrap(), arguments);
        if entry["cancelled"] == true {
            let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
            input += &format!("\n{cancel}");
        }
        assert_eq!(run(&["--journal", &path], input).code, 0);
    }
    let lasting = |entries: &[Value]| entries.iter().map(lasting).collect::<Vec<_>>();
    assert_eq!(lasting(&entries(&path)), lasting(&stored));
}

#[test]
fn batch_replays_a_journal() {
    let mut stored = entries(FIXTURE);
    stored.retain(|entry| entry["cancelled"] != true);
    let input: Vec<String> = stored.iter().map(Value::to_string).collect();
    let reports = run(&["batch"], input.join("\n")).json_lines();
    let gist = |report: &Value| json!([report["status"], report["verdict"], report["result"]]);
    assert_eq!(
        reports.iter().map(gist).collect::<Vec<_>>(),
        stored
            .iter()
            .map(|entry| gist(&entry["report"]))
            .collect::<Vec<_>>()
    );
}

#[test]
fn over_http_a_call_is_recorded_whole_before_its_reply() {
    let path = file("http.jsonl", "");
    let server = Server::start(&["--journal", &path]);
    assert_eq!(
        server.call("evaluate", json!({"expr": "10^70000"}))["truncated"],
        true
    );
    assert_eq!(
        entries(&path)[0]["report"]["result"]
            .as_str()
            .unwrap()
            .len(),
        70_001
    );

    let runaway = server.run_away();
    server.await_metric("veracas_calls_running 1");
    drop(runaway);
    server.await_metric(r#"veracas_calls_total{tool="evaluate",status="cancelled"} 1"#);
    let entry = &entries(&path)[1];
    assert_eq!(
        (&entry["args"], &entry["cancelled"]),
        (&endless(AMPLE_MS).1, &json!(true))
    );
}

#[test]
fn a_line_torn_by_a_crash_is_kept_apart() {
    const TORN: &str = r#"{"version":1,"ti"#;
    let path = file("torn.jsonl", TORN);
    run(
        &["serve", "--journal", &path],
        call_line(1, "parse", json!({"expr": "x"})),
    );
    let text = fs::read_to_string(&path).unwrap();
    let (first, second) = text.split_once('\n').unwrap();
    assert_eq!(first, TORN);
    assert_eq!(
        serde_json::from_str::<Value>(second).unwrap()["tool"],
        "parse"
    );
}

#[test]
fn a_journal_that_cannot_be_opened_stops_the_server() {
    let ending = run(&["serve", "--journal", env!("CARGO_TARGET_TMPDIR")], "");
    assert!(
        ending.code == 2 && ending.err.contains("journal"),
        "{ending:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_a_warning_and_not_the_answer() {
    let ending = run(
        &["--journal", "/dev/full"],
        call_line(1, "parse", json!({"expr": "2x"})),
    );
    let report = &ending.json_lines()[0]["result"]["structuredContent"];
    assert_eq!(report["result"], "2*x");
    assert_eq!(report["warnings"][0]["code"], "journal-failed");
    assert!(ending.err.contains("journal"), "{ending:?}");
}
