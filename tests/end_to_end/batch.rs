//! `veracas batch`, and the `batch` tool.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::program::{Session, as_saved, command, endless, file, run};

fn parse(id: usize, expr: &str) -> String {
    format!("{{\"id\": {id}, \"tool\": \"parse\", \"args\": {{\"expr\": \"{expr}\"}}}}\n")
}

#[test]
fn reports_keep_their_order_behind_a_slow_call() {
    let (tool, args) = endless(300);
    let quick: String = (1..5000).map(|id| parse(id, &id.to_string())).collect();
    let reports = run(
        &["batch"],
        format!("{}\n{quick}", json!({"id": 0, "tool": tool, "args": args})),
    )
    .json_lines();
    assert_eq!(
        (reports.len(), &reports[0]["status"]),
        (5000, &json!("timeout"))
    );
    for (id, report) in reports.iter().enumerate().skip(1) {
        assert_eq!(
            (&report["id"], &report["result"]),
            (&json!(id), &json!(id.to_string()))
        );
    }
}

#[test]
fn a_bad_line_fails_alone() {
    let lines = [
        parse(1, "\\sqrt{2}"),
        "\n".into(),
        "prose\n".into(),
        "{\"id\": 4}\n".into(),
        parse(5, &"1".repeat(17 << 20)),
        parse(6, "2x"),
    ];
    let ending = run(&["batch"], lines.concat());
    let expected = [
        (json!(1), "backslash twice"),
        (Value::Null, "Line 3"),
        (json!(4), "`tool`"),
        (json!(5), "16 MB"),
    ];
    let reports = ending.json_lines();
    for (report, (id, words)) in reports.iter().zip(expected) {
        assert_eq!((&report["id"], &report["status"]), (&id, &json!("failed")));
        assert!(
            report["message"].as_str().unwrap().contains(words),
            "{report}"
        );
    }
    assert_eq!(
        (ending.code, reports.len(), &reports[4]["result"]),
        (0, 5, &json!("2*x"))
    );
}

#[test]
fn a_report_comes_while_the_input_is_open() {
    let mut child = command(&["batch"]).spawn().unwrap();
    let (mut calls, mut reports) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    );
    for id in 1..3 {
        calls.write_all(parse(id, "x").as_bytes()).unwrap();
        assert!(
            reports
                .next()
                .unwrap()
                .unwrap()
                .starts_with(&format!("{{\"id\":{id},\"status\":\"solved\""))
        );
    }
    drop(calls);
    assert!(child.wait().unwrap().success());
}

#[test]
fn files_are_read_however_they_were_saved() {
    for (variant, bytes) in as_saved(&[parse(1, "2 × x²"), "\n".into(), parse(2, "y")].concat()) {
        let reports = run(&["batch", &file(&format!("{variant}.jsonl"), bytes)], "").json_lines();
        assert_eq!(
            reports
                .iter()
                .map(|report| &report["result"])
                .collect::<Vec<_>>(),
            ["2*x^2", "y"],
            "{variant}"
        );
    }
}

#[tokio::test]
async fn the_tool_shares_its_options_and_its_deadline() {
    let session = Session::start(&[]).await;
    let claim = json!({"tool": "verify_equal", "args": {"left": "sqrt(x^2)", "right": "x"}});
    let report = session
        .call(
            "batch",
            json!({"calls": [claim, {"tool": "nothing"}], "assume": "x > 0"}),
        )
        .await;
    assert_eq!(report["summary"], "2 calls: 1 failed, 1 proved.");

    let (tool, args) = endless(3_600_000);
    let report = session
        .call(
            "batch",
            json!({"calls": vec![json!({"tool": tool, "args": args}); 100], "timeout_ms": 200}),
        )
        .await;
    assert_eq!(report["summary"], "100 calls: 100 timeout.");
}
