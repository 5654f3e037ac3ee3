//! Runs the binary as an HTTP server on a free loopback port, and makes requests as curl would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::program::{AMPLE_MS, call_line, command, endless};

/// Only so that a fault ends as a failure, and not as a hang.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Server {
    pub process: Child,
    pub address: String,
}

/// A request whose reply has not been read. Dropping it closes the connection.
pub struct Pending(pub TcpStream);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        let mut process = command(&["serve", "--http", "127.0.0.1:0"])
            .args(options)
            .env_remove("VERACAS_TOKEN")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut notice = String::new();
        BufReader::new(process.stderr.take().unwrap())
            .read_line(&mut notice)
            .unwrap();
        let address = notice.split('/').nth(2).expect(&notice).to_owned();
        Self { process, address }
    }

    /// `target` is such as `GET /health`.
    pub fn send(&self, target: &str, headers: &[&str], body: &str) -> Pending {
        let mut head = format!(
            "{target} HTTP/1.1\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n",
            body.len()
        );
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.address);
        }
        head.extend(headers.iter().flat_map(|header| [header, "\r\n"]));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
            .write_all(format!("{head}\r\n{body}").as_bytes())
            .unwrap();
        Pending(stream)
    }

    pub fn get(&self, path: &str, headers: &[&str]) -> Reply {
        self.send(&format!("GET {path}"), headers, "").reply()
    }

    pub fn post(&self, body: &str) -> Pending {
        self.send("POST /mcp", &[], body)
    }

    pub fn begin(&self, tool: &str, mut arguments: Value) -> Pending {
        if arguments["timeout_ms"].is_null() {
            arguments["timeout_ms"] = AMPLE_MS.into();
        }
        self.post(&call_line(1, tool, arguments))
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.begin(tool, arguments).reply().report()
    }

    pub fn run_away(&self) -> Pending {
        let (tool, arguments) = endless(AMPLE_MS);
        self.begin(tool, arguments)
    }

    /// Waits until `/metrics` has this line.
    pub fn await_metric(&self, line: &str) {
        let started = Instant::now();
        loop {
            let metrics = self.get("/metrics", &[]).body;
            if metrics.lines().any(|found| found == line) {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "no `{line}` in {metrics}");
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        let ending = std::process::Command::new("sh")
            .args(["-c", &kill])
            .status();
        assert!(ending.unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Pending {
    pub fn reply(mut self) -> Reply {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.to_lowercase(),
            body: body.to_owned(),
        }
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }

    pub fn report(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        self.json()["result"]["structuredContent"].take()
    }
}
