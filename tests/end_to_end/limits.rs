//! Each limit holds, says its name, and leaves the server serving.

use serde_json::{Value, json};

use crate::program::Session;

async fn check(tool: &'static str, arguments: Value, status: &str, words: &str) {
    let session = Session::start(&[]).await;
    let report = session.call(tool, arguments).await;
    assert_eq!(report["status"], status, "{report}");
    assert!(report["internal"].is_null(), "{report}");
    assert!(
        report["message"].as_str().unwrap_or("").contains(words),
        "{report}"
    );
    session.assert_serves().await;
}

fn nested(opening: &str, levels: usize) -> String {
    format!("{}x{}", opening.repeat(levels), ")".repeat(levels))
}

#[tokio::test]
async fn an_expression_has_at_most_a_megabyte() {
    check(
        "parse",
        json!({"expr": "x+".repeat(600_000) + "1"}),
        "failed",
        "1 MB",
    )
    .await;
    check(
        "parse",
        json!({"expr": "1234567*x + ".repeat(80_000) + "1"}),
        "solved",
        "",
    )
    .await;
}

#[tokio::test]
async fn nesting_has_at_most_a_thousand_levels() {
    for too_deep in [
        nested("(", 1001),
        nested("sin(", 100_000),
        "x^".repeat(100_000) + "x",
    ] {
        check("parse", json!({"expr": too_deep}), "failed", "1,000").await;
    }
    check(
        "verify_equal",
        json!({"left": nested("(1+", 900), "right": "x + 900"}),
        "solved",
        "",
    )
    .await;
}

#[tokio::test]
async fn a_derivation_has_at_most_ten_thousand_steps() {
    check(
        "check_steps",
        json!({"steps": vec!["1"; 10_002]}),
        "failed",
        "10,000",
    )
    .await;
    check(
        "check_steps",
        json!({"steps": vec!["1"; 10_000]}),
        "solved",
        "",
    )
    .await;
}

#[tokio::test]
async fn options_have_their_bounds() {
    check(
        "evaluate",
        json!({"expr": "pi", "digits": 100_001}),
        "failed",
        "100,000",
    )
    .await;
    check(
        "evaluate",
        json!({"expr": "pi", "timeout_ms": 3_600_001}),
        "failed",
        "3,600,000",
    )
    .await;
    check(
        "batch",
        json!({"calls": vec![json!({"tool": "help"}); 10_001]}),
        "failed",
        "10,000",
    )
    .await;
}

#[tokio::test]
async fn what_would_not_fit_in_memory_is_not_started() {
    check("evaluate", json!({"expr": "9^9^9^9"}), "timeout", "memory").await;
    check(
        "rewrite",
        json!({"expr": "(a+b+c+d)^10000", "form": "expand"}),
        "timeout",
        "memory",
    )
    .await;
}

#[tokio::test]
async fn bad_arguments_are_named() {
    check("verify_equal", json!({"left": "x"}), "failed", "`right`").await;
    check(
        "simplify",
        json!({"expr": {"text": "x"}}),
        "failed",
        "`expr`",
    )
    .await;
    check(
        "simplify",
        json!({"expr": "x", "asume": "x > 0"}),
        "failed",
        "Did you mean `assume`?",
    )
    .await;
    check(
        "parse",
        json!({"expr": "x", "page": 2}),
        "failed",
        "no page 2",
    )
    .await;
}

#[tokio::test]
async fn a_long_result_comes_in_pages() {
    let session = Session::start(&[]).await;
    let mut digits = String::new();
    for page in 1.. {
        let report = session
            .call("evaluate", json!({"expr": "10^70000 + 7", "page": page}))
            .await;
        assert_eq!(report["truncated"], true);
        digits += report["result"].as_str().unwrap();
        if report["pages"] == page {
            break;
        }
    }
    assert!(digits == format!("1{}7", "0".repeat(69_999)));
}
