//! Why a computation ended without an answer.

use std::fmt;

use veracas_numeric::Exhausted;

/// The texts are clauses, to be set inside a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exhausted(Exhausted),
    /// The input has no value.
    Undefined(String),
    /// No method applies.
    Unsupported(String),
}

impl Stop {
    pub fn undefined(clause: impl Into<String>) -> Self {
        Self::Undefined(clause.into())
    }

    pub fn unsupported(clause: impl Into<String>) -> Self {
        Self::Unsupported(clause.into())
    }

    /// For trying one method among several: only an exhausted budget stays an error.
    pub fn attempt<T>(result: Result<T, Self>) -> Result<Option<T>, Self> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(stop @ Self::Exhausted(_)) => Err(stop),
            Err(_) => Ok(None),
        }
    }
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhausted(Exhausted::Time) => "the time ran out",
            Self::Exhausted(Exhausted::Memory) => "the memory ran out",
            Self::Exhausted(Exhausted::Cancelled) => "the call was cancelled",
            Self::Undefined(clause) | Self::Unsupported(clause) => clause,
        })
    }
}

impl std::error::Error for Stop {}
