//! A short run of `benches/fuzz`, and a case of each kind of fault that it has found.

#![cfg(target_os = "linux")]

#[path = "../../benches/fuzz/calls.rs"]
mod calls;
#[path = "../../benches/fuzz/expressions.rs"]
mod expressions;
#[path = "../../benches/fuzz/mutation.rs"]
mod mutation;
#[path = "../../benches/fuzz/random.rs"]
#[expect(dead_code, reason = "the benchmark uses the rest")]
mod random;
#[path = "../../benches/fuzz/server.rs"]
#[expect(dead_code, reason = "the benchmark uses the rest")]
mod server;

use std::time::Duration;

use serde_json::{Value, json};

use self::calls::{Call, Generator};
use self::server::Server;
use crate::program::AMPLE_MS;

fn start(address_mb: u64) -> Server {
    Server::start(env!("CARGO_BIN_EXE_veracas"), Some(address_mb)).unwrap()
}

fn check(server: &mut Server, tool: &str, arguments: Value, timeout_ms: u64, expected: &str) {
    let tool = tool.to_owned();
    let call = Call { tool, arguments };
    let ending = server.call(&call, timeout_ms);
    // Far more than it takes to stop, and far less than any of these would take to finish.
    let rest = server.check_rest(Duration::from_secs(10));
    assert!(
        ending.as_ref().is_ok_and(|status| status == expected) && rest.is_ok(),
        "{:.300}: {ending:?}, {rest:?}",
        call.arguments.to_string()
    );
}

#[test]
fn generated_calls_meet_no_internal_fault() {
    let mut server = start(4000);
    let mut generator = Generator::new(1, server.tools().unwrap()).unwrap();
    for call in (0..500).map(|_| generator.call()) {
        let ending = server.call(&call, 200);
        assert!(
            ending.is_ok(),
            "{} {}: {ending:?}",
            call.tool,
            call.arguments
        );
    }
}

#[test]
fn a_call_that_runs_away_frees_its_core() {
    let mut server = start(4000);
    let sums = ["j", "k", "m"]
        .iter()
        .fold("sin(j*k*m*x)".to_owned(), |body, var| {
            format!("sum({body}, {var}, 1, 900)")
        });
    let waves = (0..60).fold("x".to_owned(), |inner, _| format!("sin(x + {inner})"));
    for (tool, arguments) in [
        ("plot", json!({"exprs": sums})),
        (
            "limit",
            json!({"expr": "trace([[x, 1], [1, 2]]^(10^6))", "var": "x", "to": "oo"}),
        ),
        (
            "run",
            json!({"code": "u := trace([[x, 1], [1, 2]]^(10^6))"}),
        ),
        ("rewrite", json!({"expr": waves, "form": "exp"})),
        (
            "check_domain",
            json!({"expr": "root_of(t^900 - t - 1, t, 7) + x"}),
        ),
        ("simplify", json!({"expr": "x*3^(10^7)/7^(10^7)"})),
    ] {
        check(&mut server, tool, arguments, 500, "timeout");
    }
}

#[test]
fn a_call_stays_within_the_address_space() {
    let mut server = start(300);
    // Alone, this fits the budget of 1 GiB.
    let expansion = json!({"expr": "(a + b + c + d)^150", "form": "expand"});
    check(&mut server, "rewrite", expansion, AMPLE_MS, "timeout");
    let nested = format!("{}x{}", "(1+".repeat(300), ")".repeat(300));
    check(
        &mut server,
        "verify_equal",
        json!({"left": nested, "right": "x + 300"}),
        AMPLE_MS,
        "solved",
    );
}

#[test]
fn what_was_an_internal_fault_has_a_proper_reply() {
    let mut server = start(4000);
    let deep = format!("{}x{}", "sin(".repeat(600), ")".repeat(600));
    for (tool, arguments, expected) in [
        (
            "differentiate",
            json!({"expr": ["x", "[x, y]"], "var": ["x", "y"]}),
            "failed",
        ),
        (
            "rewrite",
            json!({"expr": deep, "form": "substitute", "at": {"x": deep}}),
            "declined",
        ),
    ] {
        check(&mut server, tool, arguments, AMPLE_MS, expected);
    }
}
