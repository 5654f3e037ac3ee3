use serde_json::json;

use super::{ENDLESS, Server, check, scratch};

#[test]
fn definitions_survive_a_timeout_an_interrupt_and_a_restart() {
    let workspace = scratch("survive");
    let mut server = Server::on(&workspace);
    server.run("f(x) := x^2 + a\nassume t > 0\na := 1");

    let code = format!("{ENDLESS}\nlost := 1");
    let late = server.call("run", json!({"code": code, "timeout_ms": 300}));
    let not_run = json!([{"line": 2, "statement": "lost := 1"}]);
    check(&late, json!({"status": "timeout", "not_run": not_run}));

    let id = server
        .client
        .send("run", json!({"code": format!("b := 2\n{code}")}));
    let status = server.wait_for_endless();
    check(&status, json!({"state": "running", "definitions": 3}));
    #[cfg(target_os = "linux")]
    assert!(
        status["memory_bytes"].as_u64().unwrap() <= status["peak_memory_bytes"].as_u64().unwrap()
    );
    check(
        &server.call("evaluate", json!({"expr": "f(b)"})),
        json!({"result": "5"}),
    );
    let waiting = server.call("run", json!({"code": "c := 3", "timeout_ms": 50}));
    check(&waiting, json!({"status": "timeout", "busy": true}));
    let stop = server.act("interrupt");
    assert!(["stopped", "stop-requested"].contains(&stop["state"].as_str().unwrap()));
    let stopped = server.client.receive(id.unwrap()).unwrap();
    check(&stopped, json!({"status": "interrupted"}));
    check(&server.act("interrupt"), json!({"state": "idle"}));
    check(&server.run("1/0"), json!({"status": "failed"}));

    drop(server);
    let mut server = Server::on(&workspace);
    assert_eq!(
        server.variables(),
        json!({"a": "1", "b": "2", "f": "x^2 + a"})
    );
    check(&server.run("f(b) + abs(t) - t"), json!({"result": "5"}));
    check(
        &server.act("finalize"),
        json!({"sealed": true, "skipped": 2}),
    );
    server.act("reset");
    assert_eq!(Server::on(&workspace).variables(), json!({}));
}

#[test]
fn without_a_workspace_notebooks_live_in_memory() {
    let mut server = Server::in_memory();
    server.run("a := 2");
    let alone = server.call("run", json!({"code": "a", "notebook": null}));
    check(&alone, json!({"result": "a", "notebook": null}));
    server.call(
        "run",
        json!({"code": "b := a + 1", "background": true, "key": "k"}),
    );
    let job = server.call(
        "notebook",
        json!({"action": "reconcile", "key": "k", "wait": true}),
    );
    check(&job, json!({"state": "complete", "result": "3"}));
    check(
        &server.act("finalize"),
        json!({"sealed": true, "statements": 2}),
    );
    check(&server.act("list"), json!({"notebooks": ["n"]}));
    let import = server.call(
        "notebook",
        json!({"action": "import", "path": "Cargo.toml"}),
    );
    assert!(import["message"].as_str().unwrap().contains("--workspace"));
    server.act("delete");
    check(&server.act("list"), json!({"notebooks": []}));
}

#[test]
fn a_long_report_comes_in_pages_without_running_again() {
    let mut server = Server::in_memory();
    let code = format!("n := 0\n{}", "n := n + 1\n".repeat(200));
    let first = server.run(&code);
    check(&first, json!({"paged": "outputs", "result": "200"}));
    check(
        &server.call("run", json!({"code": code, "page": 2})),
        json!({"status": "failed"}),
    );
    let last = server.call(
        "notebook",
        json!({"action": "outputs", "page": first["pages"]}),
    );
    assert_eq!(
        last["outputs"].as_array().unwrap().last().unwrap()["line"],
        201
    );
}
