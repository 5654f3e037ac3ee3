//! The fields that a report on a claim has.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::claim::Ruling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// An exact argument shows it, and the numeric check agrees.
    Proved,
    /// No exact argument, but it held at every point tried, and sampling is evidence for it.
    Supported,
    /// It certainly fails at the counterexample.
    Refuted,
    Undecided,
}

impl Verdict {
    /// Proved or supported.
    pub fn holds(self) -> bool {
        matches!(self, Self::Proved | Self::Supported)
    }

    pub(crate) fn of(ruling: &Ruling) -> Self {
        match ruling {
            Ruling::Proved(_) => Self::Proved,
            Ruling::Supported { .. } => Self::Supported,
            Ruling::Refuted(_) => Self::Refuted,
            Ruling::Undecided(_) | Ruling::Nowhere => Self::Undecided,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClaimDetails {
    /// `None` if the input could not be read, or time ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// How the solutions of the second relation compare with those of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<SolutionSets>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The left side less the right, simplified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
    /// A plain region in which a refuted claim does hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds_when: Option<String>,
    /// How many leading digits two unequal constants share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreeing_digits: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SolutionSets {
    Equivalent,
    /// Solutions are gained, and none is lost.
    Widens,
    /// Solutions are lost, and none is gained.
    Narrows,
    Different,
}

/// An exact point, and what the two sides are there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    pub at: BTreeMap<String, String>,
    /// Exact if that is short, else a decimal; or `true`, `false`, `undefined`, `not real`.
    pub left: String,
    pub right: String,
    /// Beside an exact value that is not an integer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_decimal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_decimal: Option<String>,
    /// A value in `at` is a root that has no closed form, shown to ten digits. It certainly exists.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rounded: bool,
}

/// The smallest change found that makes a broken step true. It has itself been checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// `sign`, `number`, `term`, `factor`, `direction`, `region`, `solutions` or `value`.
    pub kind: &'static str,
    pub message: String,
    /// Which side to change: `left` or `right`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<&'static str>,
    /// The part to change, and what it should be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// That whole side after the change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repaired: Option<String>,
}

impl Diagnosis {
    pub(crate) fn remark(kind: &'static str, message: String) -> Self {
        Self {
            kind,
            message,
            side: None,
            from: None,
            to: None,
            repaired: None,
        }
    }
}
