//! A notebook's record: a hash-chained entry a line. `docs/notebooks.md` gives the format.

pub mod chain;
pub mod change;
pub mod history;
pub mod state;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::interpreter::Manner;
use change::Change;

pub const FORMAT: &str = "veracas-ledger";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Entry {
    Header {
        format: String,
        version: u32,
        notebook: String,
    },
    Run(Request),
    /// Written before the statement runs.
    Statement {
        line: usize,
        code: String,
    },
    Outcome(Outcome),
    End {
        state: RunState,
    },
    Reset,
    Seal {
        statements: usize,
        checkpoints: usize,
    },
}

/// All that is needed to run a script, written before any of it runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub code: String,
    pub options: Manner,
    pub stop_on_error: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Absent for a job with no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub background: bool,
    /// The workspace's file that `code` was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifest: Option<Value>,
    /// The version that ran it.
    pub veracas: String,
}

impl Request {
    /// Whether the two would give the same results, given time.
    pub fn asks_the_same(&self, other: &Self) -> bool {
        self.code.trim_end() == other.code.trim_end()
            && (&self.options, &self.expect, self.stop_on_error)
                == (&other.options, &other.expect, other.stop_on_error)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ms: u64,
    pub output: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    /// It reached its last statement, or one that stopped it.
    Complete,
    /// It was stopped on request, or its process died.
    Interrupted,
    /// Never written: a run with no `end`, whose notebook is locked.
    Running,
}
