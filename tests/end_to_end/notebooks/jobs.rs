use std::process::Command;

use serde_json::{Value, json};

use super::{ENDLESS, Server, check, scratch};
use crate::program;

/// So that a job which a failing test leaves behind still ends.
const LONGEST_MS: u64 = 120_000;

fn reconcile(server: &mut Server, key: &str, wait: bool) -> Value {
    let order = json!({"action": "reconcile", "notebook": null, "key": key, "wait": wait});
    server.call("notebook", order)
}

#[test]
fn a_job_is_collected_by_a_new_client_after_the_first_has_gone() {
    let workspace = scratch("collected");
    let mut first = Server::on(&workspace);
    first.run("runs := 0");
    check(
        &reconcile(&mut first, "k", false),
        json!({"state": "never-submitted"}),
    );
    let code = "runs := runs + 1\ns := 0\nfor k in 1..500: s := s + k\ns";
    let job = json!({"code": code, "background": true, "key": "k"});
    check(
        &first.call("run", job.clone()),
        json!({"state": "running", "outputs": null}),
    );
    drop(first);

    let mut second = Server::on(&workspace);
    check(&second.call("run", job.clone()), json!({"repeated": true}));
    let report = reconcile(&mut second, "k", true);
    check(&report, json!({"state": "complete", "notebook": "n"}));
    assert_eq!(report["outputs"][3]["result"], "125250");
    check(
        &second.call("run", job),
        json!({"repeated": true, "result": "125250"}),
    );
    let other = second.call("run", json!({"code": "runs := 9", "key": "k"}));
    check(
        &other,
        json!({"status": "failed", "state": "source-changed"}),
    );
    assert_eq!(second.variables(), json!({"runs": "1", "s": "125250"}));
}

#[test]
fn a_job_outlives_its_server_until_it_is_stopped_or_dies() {
    let workspace = scratch("outlives");
    for key in ["stopped", "killed"] {
        let code = format!("{key} := 1\n{ENDLESS}\nlost := 1");
        let job = json!({"code": code, "background": true, "key": key, "timeout_ms": LONGEST_MS});
        Server::on(&workspace).call("run", job.clone());

        let mut server = Server::on(&workspace);
        let running = server.wait_for_endless()["running"].take();
        check(&running, json!({"key": key, "line": 2, "finished": 1}));
        check(
            &reconcile(&mut server, key, false),
            json!({"state": "running"}),
        );
        if key == "stopped" {
            server.act("interrupt");
        } else {
            let kill = format!("kill -9 {}", running["pid"]);
            assert!(
                Command::new("sh")
                    .args(["-c", &kill])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let report = reconcile(&mut server, key, true);
        check(&report, json!({"state": "interrupted"}));
        assert_eq!(report["outputs"][1]["status"], "interrupted");
        check(
            &server.call("run", job),
            json!({"status": "interrupted", "repeated": true}),
        );
        check(
            &server.run(&format!("{key} + lost")),
            json!({"result": "lost + 1"}),
        );
    }
}

#[test]
fn a_job_needs_no_notebook_and_no_key() {
    let workspace = scratch("unnamed");
    let job = json!({"code": "6*7", "background": true, "notebook": null});
    let started = Server::on(&workspace).call("run", job);
    let report = reconcile(
        &mut Server::on(&workspace),
        started["key"].as_str().unwrap(),
        true,
    );
    check(&report, json!({"state": "complete", "result": "42"}));

    let name = started["notebook"].as_str().unwrap();
    let by_hand = program::run(
        &["job", "--workspace", workspace.to_str().unwrap(), name],
        "",
    );
    assert!(
        by_hand.code == 2 && by_hand.err.contains("Only a server"),
        "{by_hand:?}"
    );
}
