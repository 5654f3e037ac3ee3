//! Faults that no input is known to cause. The binary's own server runs here, with tools that misbehave.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use veracas::Options;
use veracas_mcp::Settings;
use veracas_verify::registry::{Arguments, Registry, Session, Tool};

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
        thread::spawn(move || {
            veracas_mcp::serve(registry, Settings::default(), BufReader::new(input), output)
        });
        let mut wire = Self {
            requests,
            replies: BufReader::new(replies).lines(),
        };
        wire.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "faulty", "_meta": {"progressToken": 7}}}));
        wire
    }

    fn send(&mut self, message: Value) {
        writeln!(self.requests, "{message}").unwrap();
    }

    fn next(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn report(&mut self) -> Value {
        let mut replies = std::iter::repeat_with(|| self.next());
        replies.find(|reply| reply["id"].is_number()).unwrap()["result"]["structuredContent"].take()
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
fn so_is_a_panic_outside_the_worker() {
    let mut wire = Wire::calling(|_, _| panic!("on purpose"));
    assert_eq!(wire.report()["internal"], true);
    wire.assert_serves();
}

#[test]
fn progress_carries_what_the_work_reports() {
    let (stages, orders) = mpsc::channel::<&str>();
    let orders = Arc::new(Mutex::new(orders));
    let mut wire = Wire::calling(move |_, session| {
        let orders = Arc::clone(&orders);
        session.work(AMPLE, move |budget| {
            for stage in orders.lock().unwrap().iter() {
                budget.report(stage.into());
            }
            json!({"status": "solved"})
        })
    });
    let mut last = 0.0;
    for stage in ["degree 8", "degree 9"] {
        stages.send(stage).unwrap();
        loop {
            let news = wire.next()["params"].take();
            let progress = news["progress"].as_f64().unwrap();
            assert!(news["progressToken"] == 7 && progress > last, "{news}");
            last = progress;
            if news["message"] == stage {
                break;
            }
        }
    }
    drop(stages);
    assert_eq!(wire.report()["status"], "solved");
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
