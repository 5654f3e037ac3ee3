//! The checks. Only code in this folder can say that an answer passed.

mod antiderivative;
pub(crate) mod approach;
mod approximation;
mod boolean;
pub(crate) mod congruence;
pub(crate) mod continued_fraction;
pub(crate) mod definite;
mod domain;
pub(crate) mod ideal;
mod induction;
mod infinity;
pub(crate) mod matrix;
pub(crate) mod ode;
mod picture;
pub(crate) mod primes;
mod rational;
mod rewrite;
pub(crate) mod solve;
mod stored;
mod translation;
mod value;

pub(crate) use self::antiderivative::antiderivative;
pub(crate) use self::approximation::worst_error;
pub(crate) use self::boolean::{Row, numbered_row, truth_in, truth_table};
pub(crate) use self::domain::domain;
pub(crate) use self::induction::partial_sums;
pub(crate) use self::infinity::extended_value;
pub(crate) use self::picture::picture;
pub(crate) use self::rewrite::{congruent, enclosed};
pub(crate) use self::stored::{digits_in_base, nearest_word};
pub(crate) use self::translation::translation;
pub(crate) use self::value::{estimated_counterexample, holds, rewriting, same_value, verdict};
use crate::report::{Check, Level};

/// The outcome of a check, which a `solved` report needs.
#[derive(Clone, Debug)]
#[must_use]
pub(crate) struct Checked(Result<Check, String>);

impl Checked {
    /// `method` is a phrase: "multiplied back".
    fn proved(method: impl Into<String>) -> Self {
        Self(Ok(Check {
            level: Level::Proved,
            method: method.into(),
            points: None,
            digits: None,
        }))
    }

    fn supported(method: impl Into<String>, points: Option<usize>, digits: Option<usize>) -> Self {
        Self(Ok(Check {
            level: Level::Supported,
            method: method.into(),
            points,
            digits,
        }))
    }

    /// The outcome of an exact test, which `method` describes.
    fn exactly(holds: bool, method: &str) -> Self {
        if holds {
            Self::proved(method)
        } else {
            Self::failed(format!("it fails its check ({method})"))
        }
    }

    /// The check failed or could not be made. `why` is a clause: "it differs from the input at x = 2".
    pub fn failed(why: impl Into<String>) -> Self {
        Self(Err(why.into()))
    }

    pub fn passed(&self) -> bool {
        self.0.is_ok()
    }

    pub fn is_proved(&self) -> bool {
        self.0
            .as_ref()
            .is_ok_and(|check| check.level == Level::Proved)
    }

    /// The weaker of two checks that must both pass.
    pub fn and(self, other: Self) -> Self {
        match (&self.0, &other.0) {
            (Ok(first), Ok(second)) if second.level < first.level => other,
            (Ok(_), Err(_)) => other,
            _ => self,
        }
    }

    /// Says what was compared, ahead of how: "differentiated back: exact normal form".
    pub fn by(mut self, what: &str) -> Self {
        if let Ok(check) = &mut self.0 {
            check.method = format!("{what}: {}", check.method);
        }
        self
    }

    pub fn into_result(self) -> Result<Check, String> {
        self.0
    }
}

/// The check of `parse`: the canonical text reads back as the same text.
pub(crate) fn round_trip(text: &str, reprinted: &str) -> Checked {
    if text == reprinted {
        Checked::proved("the canonical text reads back unchanged")
    } else {
        Checked::failed(format!("the canonical text reads back as `{reprinted}`"))
    }
}
