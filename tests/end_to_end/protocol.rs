//! Lines that no client library would send.

use serde_json::{Value, json};

use crate::program::{call_line, endless, run};

/// `line` gets `expected`, an id and an error code, or else nothing; and the next call is served.
fn check(line: impl AsRef<[u8]>, expected: Option<(Value, i32)>) {
    let ending = run(
        &[],
        [
            line.as_ref(),
            b"\n",
            call_line(99, "parse", json!({"expr": "2x"})).as_bytes(),
        ]
        .concat(),
    );
    let (next, others): (Vec<Value>, Vec<Value>) = ending
        .json_lines()
        .into_iter()
        .partition(|reply| reply["id"] == 99);
    let errors: Vec<_> = others
        .iter()
        .map(|reply| (reply["id"].clone(), reply["error"]["code"].clone()))
        .collect();
    assert_eq!(
        errors,
        Vec::from_iter(expected.map(|(id, code)| (id, json!(code)))),
        "{ending:?}"
    );
    assert_eq!(next[0]["result"]["structuredContent"]["result"], "2*x");
    assert_eq!(ending.code, 0);
}

#[test]
fn a_bare_request_is_answered() {
    let ending = run(
        &[],
        "\u{feff}{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}\r\n",
    );
    assert_eq!(
        ending.json_lines()[0]["result"]["tools"][0]["name"],
        "check_steps"
    );
}

#[test]
fn every_malformed_request_is_answered() {
    check("{not json", Some((Value::Null, -32700)));
    check(b"\xff\xfe\x00", Some((Value::Null, -32700)));
    check("[1, 2]", Some((Value::Null, -32600)));
    check(
        r#"{"id": "a", "method": "ping"}"#,
        Some((json!("a"), -32600)),
    );
    check(
        r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#,
        Some((json!(1.5), -32600)),
    );
    check(
        r#"{"jsonrpc": "2.0", "id": 1, "method": "nothing"}"#,
        Some((json!(1), -32601)),
    );
    check(
        r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {}}"#,
        Some((json!(1), -32602)),
    );
    check(
        r#"{"jsonrpc": "2.0", "id": null, "method": "ping"}"#,
        Some((Value::Null, -32600)),
    );
    check(
        r#"{"jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": {}}"#,
        Some((json!(1), -32602)),
    );
    check(call_line(1, "nothing", json!({})), Some((json!(1), -32602)));
    check(
        call_line(1, "parse", json!({"expr": "?"}))
            .replace("\"?\"", &("[".repeat(5000) + &"]".repeat(5000))),
        Some((json!(1), -32600)),
    );
}

#[test]
fn what_is_no_request_is_not_answered() {
    check("  ", None);
    check(
        r#"{"jsonrpc": "2.0", "method": "notifications/other", "params": 3}"#,
        None,
    );
}

#[test]
fn a_request_past_sixteen_megabytes_is_refused_by_its_id() {
    let long = "1".repeat(17 << 20);
    check(
        format!(
            r#"{{"jsonrpc": "2.0", "method": "tools/call", "params": {{"id": 3, "name": "{long}"}}, "id": 7}}"#
        ),
        Some((json!(7), -32600)),
    );
}

#[test]
fn a_json_number_is_read_by_its_digits() {
    let sum = "[0.30000000000000000000001, 340282366920938463463374607431768211455, 18446744073709551616]";
    let ending = run(
        &[],
        call_line(1, "parse", json!({"expr": "?"})).replace("\"?\"", sum),
    );
    assert_eq!(
        ending.json_lines()[0]["result"]["structuredContent"]["result"],
        sum
    );
}

/// rmcp alone would give up on the call after five seconds.
#[test]
fn a_call_reports_progress_and_is_answered_after_the_input_has_closed() {
    let (tool, arguments) = endless(5500);
    let mut request: Value = serde_json::from_str(&call_line(1, tool, arguments)).unwrap();
    request["params"]["_meta"] = json!({"progressToken": "p"});
    let replies = run(
        &["serve"],
        format!("{request}\n{}", call_line(1, "help", json!({}))),
    )
    .json_lines();
    assert_eq!(replies[0]["error"]["code"], -32600, "the id was in use");
    assert_eq!(replies[1]["params"]["progressToken"], "p");
    assert_eq!(
        replies.last().unwrap()["result"]["structuredContent"]["status"],
        "timeout"
    );
}
