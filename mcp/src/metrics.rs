//! What `/metrics` reports. Every label comes from a fixed list, so no caller can make it grow.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use serde_json::Value;

const SECONDS: [f64; 12] = [
    0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 60.0, 600.0, 3600.0,
];

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    faults: Counter,
    responses: Family<Labels<1>, Counter>,
    pub journal_errors: Counter,
    pub running: Gauge,
    pub waiting: Gauge,
}

/// Counts one in a gauge for as long as it lives.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: prometheus_client::registry::Metric + Clone>(
            registry: &mut Registry,
            name: &str,
            help: &str,
            metric: M,
        ) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("veracas");
        let histogram: fn() -> Histogram = || Histogram::new(SECONDS);
        Self {
            calls: add(
                &mut registry,
                "calls",
                "Tool calls that have ended",
                Family::default(),
            ),
            durations: add(
                &mut registry,
                "call_duration_seconds",
                "From a call's arrival to its report",
                Family::new_with_constructor(histogram),
            ),
            faults: add(
                &mut registry,
                "internal_faults",
                "Calls that met a fault in Veracas",
                Counter::default(),
            ),
            responses: add(
                &mut registry,
                "http_responses",
                "HTTP responses",
                Family::default(),
            ),
            journal_errors: add(
                &mut registry,
                "journal_errors",
                "Calls missing from the journal",
                Counter::default(),
            ),
            running: add(
                &mut registry,
                "calls_running",
                "Calls being computed",
                Gauge::default(),
            ),
            waiting: add(
                &mut registry,
                "calls_waiting",
                "Calls waiting for a turn",
                Gauge::default(),
            ),
            registry,
        }
    }

    pub fn count_call(&self, tool: &'static str, report: &Value, cancelled: bool, time: Duration) {
        let status = match report["status"].as_str() {
            _ if cancelled => "cancelled",
            status => status.unwrap_or("failed"),
        };
        self.calls
            .get_or_create(&[("tool", tool.into()), ("status", status.into())])
            .inc();
        self.durations
            .get_or_create(&[("tool", tool.into())])
            .observe(time.as_secs_f64());
        if report["internal"] == true {
            self.faults.inc();
        }
    }

    pub fn count_response(&self, code: u16) {
        self.responses
            .get_or_create(&[("code", code.to_string())])
            .inc();
    }

    /// In the OpenMetrics text format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
