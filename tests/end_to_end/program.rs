//! Runs the binary: to its end, or as the server of rmcp's client.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_veracas");
/// A call's time, where the test is not about time.
pub const AMPLE_MS: u64 = 3_600_000;

#[derive(Debug)]
pub struct Ending {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ending {
    pub fn json_lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command
}

pub fn run(arguments: &[&str], input: impl Into<Vec<u8>>) -> Ending {
    let mut child = command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    // The program need not read it all.
    let feeder = thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ending {
        code: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Writes a scratch file, and gives its path.
pub fn file(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, content).unwrap();
    path.to_str().unwrap().to_owned()
}

/// `text` as editors save it.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        ("utf8", text.into()),
        ("no-last-newline", text.trim_end().into()),
        ("cr", text.replace('\n', "\r").into()),
        ("bom-crlf", marked.clone().into()),
        ("no-break-spaces", text.replace(' ', "\u{a0}").into()),
        (
            "windows-1252",
            encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
        ),
        (
            "utf16le",
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "utf16be",
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
        (
            "utf16le-no-bom",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
    ]
}

/// A tool and arguments that take far longer than any test will wait.
pub fn endless(timeout_ms: u64) -> (&'static str, Value) {
    (
        "evaluate",
        json!({"expr": "sum(sin(k^2 + pi/7), k, 1, 9000)", "digits": 100_000, "timeout_ms": timeout_ms}),
    )
}

pub fn call_line(id: u32, tool: &str, arguments: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}).to_string()
}

pub struct Session {
    pub client: RunningService<RoleClient, ()>,
    pub server: tokio::process::Child,
}

impl Session {
    pub async fn start(arguments: &[&str]) -> Self {
        let mut server = tokio::process::Command::from(command(arguments))
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let client =
            ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap()))
                .await
                .unwrap();
        Self { client, server }
    }

    /// The report, once it is seen to keep the promises that every report makes.
    pub async fn call(&self, tool: &'static str, mut arguments: Value) -> Value {
        arguments
            .as_object_mut()
            .unwrap()
            .entry("timeout_ms")
            .or_insert(AMPLE_MS.into());
        let result = self
            .client
            .call_tool(request(tool, arguments))
            .await
            .unwrap();
        let (report, text) = (
            result.structured_content.unwrap(),
            &result.content[0].as_text().unwrap().text,
        );
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), report);
        assert!(text.len() < 32_000, "{} bytes", text.len());
        assert_eq!(
            result.is_error,
            Some(report["status"] == "failed"),
            "{report}"
        );
        assert!(
            report["status"] == "solved" || report["message"].is_string(),
            "{report}"
        );
        report
    }

    pub async fn assert_serves(&self) {
        let report = self
            .call(
                "verify_equal",
                json!({"left": "(x+1)^2", "right": "x^2 + 2x + 1"}),
            )
            .await;
        assert_eq!(report["verdict"], "proved", "{report}");
    }
}

pub fn request(tool: &'static str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments).unwrap())
}
