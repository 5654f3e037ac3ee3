//! How a run of the program ends.

use std::io;
use std::process::ExitCode;

use serde_json::Value;

/// Of several, the greatest is the one to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Done,
    NoAnswer,
    BadInput,
    Refuted,
}

impl Outcome {
    pub fn of(report: &Value) -> Self {
        match report["status"].as_str() {
            Some("failed") if report["internal"] != true => Self::BadInput,
            Some("solved" | "timeout") if report["verdict"] == "refuted" => Self::Refuted,
            Some("solved" | "unchanged") => Self::Done,
            _ => Self::NoAnswer,
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(match outcome {
            Outcome::Done => 0,
            Outcome::Refuted => 1,
            Outcome::BadInput => 2,
            Outcome::NoAnswer => 3,
        })
    }
}

/// Why there is no report to print.
#[derive(Debug)]
pub enum Failure {
    /// A message for the user.
    Input(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
