//! What every operation returns. Fields that do not apply are left out of the JSON.

use std::collections::BTreeMap;

use serde::Serialize;

/// The outcome of a call, with the fields of its own operation in `details`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report<D> {
    pub status: Status,
    /// For a claim: one sentence that is safe to repeat alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// With any status but `Solved`: the cause, and what to try.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The answer in canonical text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// Where the answer is a number. Every digit shown is right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<String>,
    #[serde(flatten)]
    pub details: D,
    /// What must hold for the answer to hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// `Some("complex")` if values were not kept real.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// The answer in LaTeX.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latex: Option<String>,
    /// For each argument, the canonical text that was understood.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parsed: BTreeMap<&'static str, Echo>,
    /// The dialect that was read, if not plain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syntax: Option<&'static str>,
    /// For each argument, a unit or currency mark that was set aside.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub units: BTreeMap<&'static str, String>,
    /// Where the input could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The fault is ours, not the input's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub internal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is an answer and it passed its check. For a claim: a verdict was reached.
    Solved,
    /// A rewrite made no progress.
    Unchanged,
    /// No method applies, or a claim is undecided.
    Declined,
    /// There is an answer, but its check failed or could not be made.
    Suspect,
    /// The time or memory budget ran out.
    Timeout,
    /// Bad input, an undefined value, or an internal fault.
    Failed,
}

/// How an answer was checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    pub level: Level,
    pub method: String,
    /// How many points were compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<usize>,
    /// The fewest digits that agreed at any of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digits: Option<usize>,
}

/// Ordered from the weaker to the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// It held at every point tried.
    Supported,
    /// An exact argument shows it.
    Proved,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    pub code: &'static str,
    pub message: String,
}

/// An argument as it was understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Echo {
    One(String),
    Many(Vec<String>),
}

/// A place in an argument. Everything counts from 1; columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    pub argument: &'static str,
    /// Which entry, if the argument is a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    pub line: usize,
    pub column: usize,
}

/// The details of a report that belongs to no operation.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct NoDetails {}

impl<D> Report<D> {
    pub(crate) fn blank(status: Status, details: D) -> Self {
        Self {
            status,
            summary: None,
            message: None,
            result: None,
            decimal: None,
            details,
            conditions: Vec::new(),
            over: None,
            warnings: Vec::new(),
            check: None,
            latex: None,
            parsed: BTreeMap::new(),
            syntax: None,
            units: BTreeMap::new(),
            position: None,
            internal: false,
        }
    }
}
