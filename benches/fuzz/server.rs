//! A server on the standard streams, watched through `/proc` as it answers one call at a time.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use super::calls::Call;

/// For the reply, and again for the work to stop.
const GRACE: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(20);
/// A call's budget, and some for the program itself and the request.
const MOST_RESIDENT_KB: u64 = (1024 + 128) << 10;
const MOST_REPORT_BYTES: usize = 32_000;

#[derive(Debug)]
pub struct Fault {
    pub kind: &'static str,
    pub detail: String,
}

fn fault<T>(kind: &'static str, detail: impl ToString) -> Result<T, Fault> {
    let detail = detail.to_string();
    Err(Fault { kind, detail })
}

pub struct Server {
    child: Child,
    input: ChildStdin,
    replies: Receiver<String>,
}

impl Server {
    pub fn start(binary: &str, address_mb: Option<u64>) -> io::Result<Self> {
        let limit = address_mb.map(|mb| format!("ulimit -v {} && ", mb << 10));
        let mut child = Command::new("sh")
            .args([
                "-c",
                &(limit.unwrap_or_default() + r#"exec "$0" serve"#),
                binary,
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::channel();
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        let mut server = Self {
            child,
            input,
            replies,
        };
        // So that no call is charged for the start.
        server.tools()?;
        Ok(server)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn tools(&mut self) -> io::Result<Vec<Value>> {
        let result = self.request("tools/list", json!({}), PATIENCE);
        let mut result = result.map_err(|fault| io::Error::other(format!("{fault:?}")))?;
        Ok(serde_json::from_value(result["tools"].take())?)
    }

    fn request(&mut self, method: &str, params: Value, patience: Duration) -> Result<Value, Fault> {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        // If this fails, so does the wait.
        let _ = self.input.write_all(format!("{request}\n").as_bytes());
        let line = match self.replies.recv_timeout(patience) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => return fault("hang", "no reply"),
            Err(RecvTimeoutError::Disconnected) => {
                return fault(
                    "abort",
                    self.child
                        .wait()
                        .map(|status| status.to_string())
                        .unwrap_or_default(),
                );
            }
        };
        match serde_json::from_str::<Value>(&line) {
            Ok(mut reply) if reply["result"].is_object() => Ok(reply["result"].take()),
            _ => fault("protocol", line),
        }
    }

    /// The report's status, unless the call met an internal fault or got no proper reply.
    pub fn call(&mut self, call: &Call, timeout_ms: u64) -> Result<String, Fault> {
        let mut arguments = call.arguments.clone();
        arguments["timeout_ms"] = timeout_ms.into();
        let params = json!({"name": call.tool, "arguments": arguments});
        let result = self.request(
            "tools/call",
            params,
            Duration::from_millis(timeout_ms) + PATIENCE,
        )?;
        let last = result["content"]
            .as_array()
            .and_then(|content| content.last());
        let text = last
            .and_then(|block| block["text"].as_str())
            .unwrap_or_default();
        let report: Value = serde_json::from_str(text).unwrap_or_default();
        let inner = ["reports", "outputs"]
            .iter()
            .filter_map(|field| report[field].as_array());
        if let Some(broken) = inner
            .flatten()
            .chain([&report])
            .find(|report| report["internal"] == true)
        {
            return fault("internal", &broken["message"]);
        }
        match report["status"].as_str() {
            _ if text.len() > MOST_REPORT_BYTES => fault("long", text.len()),
            Some(status) => Ok(status.into()),
            None => fault("protocol", text),
        }
    }

    /// The same, but the reply must be on time, the work must stop, and memory stay in bounds.
    pub fn watch(&mut self, call: &Call, timeout_ms: u64) -> Result<String, Fault> {
        let started = Instant::now();
        let status = self.call(call, timeout_ms)?;
        let Some(lateness) = started
            .elapsed()
            .checked_sub(Duration::from_millis(timeout_ms))
        else {
            return self.check_memory().map(|()| status);
        };
        self.check_rest(GRACE)?;
        self.check_memory()?;
        if lateness > GRACE {
            return fault("late", format!("by {lateness:.0?}"));
        }
        Ok(status)
    }

    /// Waits until no thread runs. It counts processor time, so a busy machine does not fail it.
    pub fn check_rest(&mut self, allowed: Duration) -> Result<(), Fault> {
        let before = self.processor_time();
        while self.is_running() {
            if self.processor_time().saturating_sub(before) > allowed {
                return fault("busy", "after the reply");
            }
            thread::sleep(Duration::from_millis(10));
        }
        match self.child.try_wait() {
            Ok(Some(status)) => fault("abort", format!("after the reply, {status}")),
            _ => Ok(()),
        }
    }

    pub fn check_memory(&self) -> Result<(), Fault> {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .split_whitespace()
                .next()?
                .parse::<u64>()
                .ok()
        });
        match peak {
            Some(kb) if kb > MOST_RESIDENT_KB => fault("memory", format!("{} MB", kb >> 10)),
            _ => Ok(()),
        }
    }

    fn processor_time(&self) -> Duration {
        let fields = stat(&format!("/proc/{}", self.child.id()));
        let ticks = fields
            .iter()
            .skip(11)
            .take(2)
            .filter_map(|field| field.parse::<u64>().ok());
        Duration::from_millis(ticks.sum::<u64>() * 10)
    }

    fn is_running(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id()));
        let mut states = threads
            .into_iter()
            .flatten()
            .flatten()
            .map(|thread| stat(&thread.path().to_string_lossy()));
        states.any(|fields| {
            fields
                .first()
                .is_some_and(|state| state == "R" || state == "D")
        })
    }
}

/// The fields of a process or thread, from its state on.
fn stat(folder: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("{folder}/stat")).unwrap_or_default();
    let (_, fields) = text.rsplit_once(')').unwrap_or_default();
    fields.split_whitespace().map(String::from).collect()
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
