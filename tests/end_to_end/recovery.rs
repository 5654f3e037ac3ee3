//! Faults that no input is known to cause. The binary's own server runs here, with tools that misbehave.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use veracas::Options;
use veracas::registry::{Arguments, Registry, Session, Tool};

const AMPLE: Duration = Duration::from_secs(3600);

struct Wire {
    requests: PipeWriter,
    replies: Lines<BufReader<PipeReader>>,
}

impl Wire {
    /// Calls a tool that does `handler`, with the id 1.
    fn calling(handler: impl Fn(Arguments, &Session) -> Value + Send + Sync + 'static) -> Self {
        let registry = Registry::default().with_tool(Tool::new::<Options>(
            "faulty",
            "Misbehaves.",
            "{}",
            handler,
        ));
        let ((input, requests), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        thread::spawn(move || veracas_mcp::serve(registry, BufReader::new(input), output));
        let mut wire = Self {
            requests,
            replies: BufReader::new(replies).lines(),
        };
        wire.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "faulty"}}));
        wire
    }

    fn send(&mut self, message: Value) {
        writeln!(self.requests, "{message}").unwrap();
    }

    fn report(&mut self) -> Value {
        serde_json::from_str::<Value>(&self.replies.next().unwrap().unwrap()).unwrap()["result"]["structuredContent"].take()
    }

    fn assert_serves(&mut self) {
        self.send(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "parse", "arguments": {"expr": "2x"}}}));
        assert_eq!(self.report()["result"], "2*x");
    }
}

#[test]
fn a_panic_is_an_internal_failure() {
    let mut wire = Wire::calling(|_, session| session.work(AMPLE, |_| panic!("on purpose")));
    let report = wire.report();
    assert_eq!(
        (&report["status"], &report["internal"]),
        (&json!("failed"), &json!(true))
    );
    wire.assert_serves();
}

#[test]
fn a_stuck_worker_is_not_waited_for() {
    let mut wire = Wire::calling(|_, session| {
        session.work(Duration::from_millis(1), |_| {
            loop {
                thread::park();
            }
        })
    });
    assert_eq!(wire.report()["status"], "timeout");
    wire.assert_serves();
}

#[test]
fn a_cancelled_call_stops_and_is_not_answered() {
    let (sender, events) = mpsc::channel();
    let mut wire = Wire::calling(move |_, session| {
        let sender = sender.clone();
        session.work(AMPLE, move |budget| {
            sender.send("started").unwrap();
            while budget.poll().is_ok() {
                thread::sleep(Duration::from_millis(1));
            }
            sender.send("stopped").unwrap();
            json!({"status": "solved"})
        })
    });
    assert_eq!(events.recv(), Ok("started"));
    wire.send(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}),
    );
    assert_eq!(events.recv(), Ok("stopped"));
    wire.assert_serves();
}
