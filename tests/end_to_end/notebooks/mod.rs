//! Notebooks through the real binary: state, the record, jobs and the command line.

mod command_line;
mod durability;
#[cfg(unix)]
mod jobs;
mod privacy;
mod record;
mod state;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use serde_json::{Value, json};

use crate::program::{self, AMPLE_MS};

/// A statement that only a timeout or an interrupt ends.
const ENDLESS: &str = "while true: spin := 1";

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("notebooks")
        .join(name);
    let _ = fs::remove_dir_all(&path);
    fs::create_dir_all(&path).unwrap();
    path
}

fn ledger(workspace: &Path) -> PathBuf {
    workspace.join("notebooks/n/ledger.jsonl")
}

/// A server that is killed when this is dropped. Its calls are about the notebook `n`.
struct Server {
    process: Child,
    client: Client,
}

struct Client {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    sent: u64,
    /// Replies that came before they were asked for.
    early: Vec<Value>,
}

impl Server {
    fn in_memory() -> Self {
        Self::start(program::command(&[]))
    }

    fn on(workspace: &Path) -> Self {
        Self::start(program::command(&[
            "serve",
            "--workspace",
            workspace.to_str().unwrap(),
        ]))
    }

    fn start(mut command: Command) -> Self {
        let mut process = command.spawn().unwrap();
        let client = Client {
            input: process.stdin.take().unwrap(),
            output: BufReader::new(process.stdout.take().unwrap()),
            sent: 0,
            early: Vec::new(),
        };
        Self { process, client }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.client.call(tool, arguments).unwrap()
    }

    fn run(&mut self, code: &str) -> Value {
        self.call("run", json!({"code": code}))
    }

    fn act(&mut self, action: &str) -> Value {
        self.call("notebook", json!({"action": action}))
    }

    fn variables(&mut self) -> Value {
        self.act("variables")["variables"].take()
    }

    /// The status, once it shows [`ENDLESS`] running.
    fn wait_for_endless(&mut self) -> Value {
        loop {
            let status = self.act("status");
            if status["running"]["statement"] == ENDLESS && status["running"]["pid"].is_u64() {
                return status;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Client {
    /// `None` if the server is gone, here and below.
    fn send(&mut self, tool: &str, mut arguments: Value) -> Option<u64> {
        let fields = arguments.as_object_mut().unwrap();
        fields.entry("notebook").or_insert("n".into());
        fields.entry("timeout_ms").or_insert(AMPLE_MS.into());
        self.sent += 1;
        let params = json!({"name": tool, "arguments": arguments});
        let request =
            json!({"jsonrpc": "2.0", "id": self.sent, "method": "tools/call", "params": params});
        self.input
            .write_all(format!("{request}\n").as_bytes())
            .ok()?;
        Some(self.sent)
    }

    fn receive(&mut self, id: u64) -> Option<Value> {
        loop {
            if let Some(reply) = self.early.iter_mut().find(|reply| reply["id"] == id) {
                return Some(reply.take()["result"]["structuredContent"].take());
            }
            let mut line = String::new();
            self.output.read_line(&mut line).ok()?;
            self.early.push(serde_json::from_str(&line).ok()?);
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Option<Value> {
        let id = self.send(tool, arguments)?;
        self.receive(id)
    }
}

/// Every field of `expected` is in `report`.
#[track_caller]
fn check(report: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value, "`{field}` of {report:#}");
    }
}
