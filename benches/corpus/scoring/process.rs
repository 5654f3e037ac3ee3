//! The binary under test, as `veracas batch`, fed one call at a time. A crash costs only its own case.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Process {
    child: Child,
    calls: ChildStdin,
    reports: BufReader<ChildStdout>,
}

impl Process {
    pub fn start() -> io::Result<Self> {
        let mut child = Command::new(env!("CARGO_BIN_EXE_veracas"))
            .args(["batch", "--jobs", "1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (calls, reports) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let mut process = Self {
            child,
            calls,
            reports: BufReader::new(reports),
        };
        // So that no case is charged for the start.
        process
            .call("help", json!({}))
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(process)
    }

    /// `None` if the process died.
    pub fn call(&mut self, tool: &str, args: Value) -> Option<Value> {
        self.calls
            .write_all(format!("{}\n", json!({"tool": tool, "args": args})).as_bytes())
            .ok()?;
        let mut line = String::new();
        self.reports.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may be dead already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
