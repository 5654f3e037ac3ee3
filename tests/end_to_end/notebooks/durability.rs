use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::thread;
use std::time::Instant;

use serde_json::json;

use super::{Server, check, ledger, scratch};

/// Each run adds one to `n` and then sets `m` to it, so a kill can part them by one at most.
const STEP: &str = "n := n + 1\nm := n";

fn counters(server: &mut Server) -> [u64; 2] {
    let variables = server.variables();
    ["n", "m"].map(|name| variables[name].as_str().unwrap().parse().unwrap())
}

#[test]
fn two_hundred_kills_lose_nothing_that_was_acknowledged() {
    let mut cut_short = 0;
    // Several notebooks, since each restart reads the whole of one.
    for round in 0..10 {
        let workspace = scratch("kills");
        Server::on(&workspace).run("n := 0; m := 0");
        let mut acknowledged = 0;
        for kill in 0..20 {
            let mut server = Server::on(&workspace);
            let [n, m] = counters(&mut server);
            assert!(
                acknowledged <= m && m <= n && n <= acknowledged + 1,
                "{acknowledged} {n} {m}"
            );
            let started = Instant::now();
            check(&server.run(STEP), json!({"result": (n + 1).to_string()}));
            acknowledged = n + 1;
            // Somewhere in the next two runs, however fast this machine is.
            let share = BuildHasherDefault::<DefaultHasher>::new().hash_one((round, kill)) % 2000;
            let delay = started.elapsed() * share as u32 / 1000;
            let Server { process, client } = &mut server;
            thread::scope(|scope| {
                scope.spawn(|| {
                    thread::sleep(delay);
                    process.kill().unwrap();
                });
                while let Some(report) = client.call("run", json!({"code": STEP})) {
                    acknowledged += 1;
                    check(&report, json!({"result": acknowledged.to_string()}));
                }
            });
        }
        let mut server = Server::on(&workspace);
        assert!(counters(&mut server)[1] >= acknowledged);
        check(
            &server.act("finalize"),
            json!({"intact": true, "sealed": true}),
        );
        let entries = fs::read_to_string(ledger(&workspace)).unwrap();
        cut_short += entries.matches(r#""state":"interrupted""#).count();
    }
    assert!(cut_short > 0, "no kill fell inside a run");
}

#[test]
fn a_ledger_cut_at_any_byte_of_its_last_run_goes_on() {
    let workspace = scratch("cut");
    let mut server = Server::on(&workspace);
    server.run("a := 1");
    let head = ledger(&workspace).with_file_name("head.json");
    let (safe, old_head) = (
        fs::read(ledger(&workspace)).unwrap().len(),
        fs::read(&head).unwrap(),
    );
    server.run("a := 2");
    let whole = fs::read(ledger(&workspace)).unwrap();
    let near_newline = |at: &usize| whole[at - 2..=*at].contains(&b'\n');
    for length in (safe..whole.len()).filter(|at| at % 97 == 0 || near_newline(at)) {
        fs::write(ledger(&workspace), &whole[..length]).unwrap();
        fs::write(&head, &old_head).unwrap();
        let lines = whole[safe..=length]
            .iter()
            .filter(|byte| **byte == b'\n')
            .count();
        let expected = if lines >= 3 { "12" } else { "11" };
        let mut server = Server::on(&workspace);
        check(&server.run("a + 10"), json!({"result": expected}));
        check(&server.act("verify"), json!({"intact": true}));
    }
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing_that_was_acknowledged() {
    use std::process::{Command, Stdio};

    for blocks in 8..14 {
        let workspace = scratch("full");
        let script = format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" --workspace "$1""#);
        let mut limited = Command::new("sh");
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_veracas")]);
        limited
            .arg(&workspace)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = Server::start(limited);
        server.run("n := 0");
        let mut acknowledged = "0".to_owned();
        let refusal = loop {
            let report = server.run("n := n + 1");
            if let Some(value) = report["outputs"][0]["result"].as_str() {
                acknowledged = value.to_owned();
            }
            if report["status"] != "solved" {
                break report;
            }
        };
        assert!(
            refusal["message"]
                .as_str()
                .unwrap()
                .contains("cannot be written"),
            "{refusal}"
        );
        assert_eq!(server.variables(), json!({"n": acknowledged}));
        let mut server = Server::on(&workspace);
        check(&server.run("n"), json!({"result": acknowledged}));
        check(&server.act("finalize"), json!({"sealed": true}));
    }
}

#[test]
fn two_servers_take_turns_in_one_notebook() {
    let workspace = scratch("two");
    Server::on(&workspace).run("n := 0; m := 0; once := 0");
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut server = Server::on(&workspace);
                for key in 0..25 {
                    check(&server.run(STEP), json!({"status": "solved"}));
                    server.call("run", json!({"code": "once := once + 1", "key": key}));
                }
            });
        }
    });
    let mut server = Server::on(&workspace);
    assert_eq!(
        server.variables(),
        json!({"m": "50", "n": "50", "once": "25"})
    );
    check(&server.act("finalize"), json!({"sealed": true}));
}
