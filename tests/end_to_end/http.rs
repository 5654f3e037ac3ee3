//! The server over HTTP.

use std::io::{BufRead, BufReader};
use std::sync::Barrier;
use std::thread;

use serde_json::{Value, json};

use crate::program::{AMPLE_MS, call_line, command, endless, file, run};
use crate::web::Server;

const PING: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;

fn assert_serves(server: &Server) {
    assert_eq!(server.call("parse", json!({"expr": "2x"}))["result"], "2*x");
}

#[test]
fn sixty_four_clients_get_their_own_answers_while_one_call_runs_away() {
    let server = Server::start(&[]);
    let runaway = server.run_away();
    server.await_metric("veracas_calls_running 1");
    let together = Barrier::new(64);
    // Every request has the id 1.
    let client = |n: u64| {
        together.wait();
        let power = server.call(
            "evaluate",
            json!({"expr": "x^3 + 1", "at": {"x": n.to_string()}}),
        );
        assert_eq!(power["result"], (n.pow(3) + 1).to_string(), "{power}");
        let right = format!("x^2 + {}x + {}", 2 * n, n * n + n % 2);
        let claim = server.call(
            "verify_equal",
            json!({"left": format!("(x + {n})^2"), "right": right}),
        );
        assert_eq!(
            claim["verdict"],
            ["proved", "refuted"][n as usize % 2],
            "{claim}"
        );
        assert_eq!(claim["parsed"]["left"], format!("(x + {n})^2"));
    };
    thread::scope(|scope| {
        for n in 1..=64 {
            scope.spawn(move || client(n));
        }
    });
    server.await_metric(r#"veracas_calls_total{tool="evaluate",status="solved"} 64"#);
    server.await_metric("veracas_calls_running 1");

    drop(runaway);
    server.await_metric(r#"veracas_calls_total{tool="evaluate",status="cancelled"} 1"#);
    server.await_metric("veracas_calls_running 0");
}

#[test]
fn a_full_queue_refuses_and_then_recovers() {
    let server = Server::start(&["--jobs", "1", "--queue", "1"]);
    let runaway = server.run_away();
    server.await_metric("veracas_calls_running 1");
    let waiting = server.begin("evaluate", json!({"expr": "6*7"}));
    server.await_metric("veracas_calls_waiting 1");

    let refused = server.begin("parse", json!({"expr": "x"})).reply();
    assert_eq!((refused.status, &refused.json()["id"]), (503, &json!(1)));
    assert!(refused.head.contains("retry-after: 1"), "{refused:?}");
    let long = server.begin("parse", json!({"expr": "1".repeat(100_000)}));
    assert_eq!(long.reply().status, 503);
    assert_eq!(server.get("/health", &[]).status, 200);
    assert_eq!(server.post(PING).reply().status, 200);

    drop(runaway);
    assert_eq!(waiting.reply().report()["result"], "42");
    assert_serves(&server);
}

#[test]
fn a_call_that_streams_progress_holds_its_place_until_its_client_leaves() {
    let server = Server::start(&["--jobs", "1", "--queue", "0"]);
    let (tool, arguments) = endless(AMPLE_MS);
    let mut request: Value = serde_json::from_str(&call_line(1, tool, arguments)).unwrap();
    request["params"]["_meta"] = json!({"progressToken": "p"});
    let mut stream = BufReader::new(server.post(&request.to_string()).0).lines();
    let event = stream.find_map(|line| Some(line.unwrap().strip_prefix("data: ")?.to_owned()));
    let event: Value = serde_json::from_str(&event.unwrap()).unwrap();
    assert_eq!(event["params"]["progressToken"], "p");
    assert_eq!(
        server.begin("parse", json!({"expr": "x"})).reply().status,
        503
    );
    drop(stream);
    server.await_metric(r#"veracas_calls_total{tool="evaluate",status="cancelled"} 1"#);
}

#[test]
fn health_and_metrics_need_no_tool_and_take_no_label_from_a_caller() {
    let server = Server::start(&["--tools", "parse"]);
    assert_eq!(server.get("/health", &[]).json()["status"], "ok");
    let unknown = server.begin("made_up", json!({})).reply();
    assert_eq!(unknown.json()["error"]["code"], -32602);
    assert_serves(&server);
    let metrics = server.get("/metrics", &[]).body;
    for line in [
        r#"veracas_calls_total{tool="unknown",status="failed"} 1"#,
        r#"veracas_call_duration_seconds_count{tool="parse"} 1"#,
        r#"veracas_http_responses_total{code="200"} 3"#,
    ] {
        assert!(metrics.contains(line), "{metrics}");
    }
    assert!(!metrics.contains("made_up") && metrics.ends_with("# EOF\n"));
}

#[test]
fn host_and_origin_are_checked_on_every_path() {
    let server = Server::start(&[
        "--allow-host",
        "cas.example",
        "--allow-origin",
        "https://app.example",
    ]);
    for target in ["POST /mcp", "GET /health", "GET /metrics"] {
        for (header, status) in [
            ("Host: other.example", 403),
            ("Origin: https://other.example", 403),
            ("Host: cas.example", 200),
            ("Origin: https://app.example", 200),
        ] {
            let body = if target == "POST /mcp" { PING } else { "" };
            let reply = server.send(target, &[header], body).reply();
            assert_eq!(reply.status, status, "{target} {header}");
            let shared = reply
                .head
                .contains("access-control-allow-origin: https://app.example");
            assert_eq!(shared, header.ends_with("app.example"));
        }
    }
}

#[test]
fn a_token_guards_all_but_health() {
    const BEARER: &str = "Authorization: Bearer correct-horse-battery";
    let token = file("token", "\u{feff}correct-horse-battery\r\n");
    let server = Server::start(&["--token-file", &token]);
    for headers in [&[][..], &["Authorization: Bearer incorrect-horse-battery"]] {
        let reply = server.send("POST /mcp", headers, PING).reply();
        assert_eq!(reply.status, 401);
        assert!(reply.head.contains("www-authenticate: bearer"));
        assert_eq!(server.get("/metrics", headers).status, 401);
        assert_eq!(server.get("/health", headers).status, 200);
    }
    assert_eq!(
        server.send("POST /mcp", &[BEARER], PING).reply().status,
        200
    );
    assert_eq!(server.get("/metrics", &[BEARER]).status, 200);
    let asking = [
        "Origin: http://localhost",
        "Access-Control-Request-Headers: authorization",
    ];
    let preflight = server.send("OPTIONS /mcp", &asking, "").reply();
    assert_eq!(preflight.status, 204);
    assert!(preflight.head.contains("allow-headers: authorization"));
}

#[test]
fn it_does_not_start_unguarded_or_on_a_port_in_use() {
    let server = Server::start(&[]);
    // On the port in use, so that even a broken guard would open nothing.
    let everywhere = server.address.replace("127.0.0.1", "0.0.0.0");
    let open = command(&["serve", "--http", &everywhere])
        .env_remove("VERACAS_TOKEN")
        .output()
        .unwrap();
    assert_eq!(open.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&open.stderr).contains("bearer token"));

    let second = run(&["serve", "--http", &server.address], "");
    assert!(
        second.code == 2 && second.err.contains("cannot listen"),
        "{second:?}"
    );
}

#[test]
fn bad_requests_get_their_errors() {
    let server = Server::start(&[]);
    let too_long = call_line(1, "parse", json!({"expr": "1".repeat(17 << 20)}));
    for (target, body, status, code) in [
        ("POST /mcp", "{not json", 400, -32700),
        ("POST /mcp", "[1]", 400, -32600),
        ("POST /mcp", &too_long, 413, -32600),
        ("GET /mcp", "", 405, -32600),
        ("POST /health", "", 405, -32600),
        ("GET /", "", 404, -32600),
    ] {
        let reply = server.send(target, &[], body).reply();
        assert_eq!(
            (reply.status, &reply.json()["error"]["code"]),
            (status, &json!(code)),
            "{reply:?}"
        );
    }
    assert_serves(&server);
}

#[test]
fn the_stateless_revision_has_no_handshake() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let request =
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"_meta": meta}});
    let headers = ["MCP-Protocol-Version: 2026-07-28", "Mcp-Method: initialize"];
    let server = Server::start(&[]);
    let reply = server
        .send("POST /mcp", &headers, &request.to_string())
        .reply();
    assert_eq!(
        (reply.status, &reply.json()["error"]["code"]),
        (404, &json!(-32601))
    );
}

#[test]
fn a_body_is_read_as_a_line_is() {
    let server = Server::start(&[]);
    let numbers = "[0.30000000000000000000001, 18446744073709551616]";
    let body = call_line(1, "parse", json!({"expr": "?"})).replace("\"?\"", numbers);
    let reply = server.post(&format!("\u{feff}{body}\r\n")).reply();
    assert_eq!(reply.report()["result"], numbers);
}

#[cfg(unix)]
#[test]
fn a_signal_lets_running_calls_finish() {
    let mut server = Server::start(&["--grace", "3600"]);
    let (tool, arguments) = endless(2000);
    let call = server.begin(tool, arguments);
    server.await_metric("veracas_calls_running 1");
    let _idle = std::net::TcpStream::connect(&server.address).unwrap();
    server.signal("TERM");
    let report = call.reply().report();
    assert!(
        report["message"].as_str().unwrap().contains("time budget"),
        "{report}"
    );
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn after_the_grace_or_a_second_signal_calls_are_cancelled_and_answered() {
    for (grace, signals) in [("0", &["INT"][..]), ("3600", &["TERM", "INT"])] {
        let mut server = Server::start(&["--grace", grace, "--jobs", "1"]);
        let calls = [server.run_away(), server.run_away()];
        server.await_metric("veracas_calls_running 1");
        server.await_metric("veracas_calls_waiting 1");
        signals.iter().for_each(|name| server.signal(name));
        for call in calls {
            assert_eq!(call.reply().report()["message"], "The call was cancelled.");
        }
        assert!(server.process.wait().unwrap().success());
    }
}
