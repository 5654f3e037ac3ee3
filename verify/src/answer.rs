//! How an operation ends: with an [`Answer`] or a [`Refusal`]. Both become a [`Report`].

use veracas_engine::Stop;
use veracas_numeric::{CompileError, Exhausted};

use crate::call::Shown;
use crate::check::Checked;
use crate::report::{Position, Report, Status};

/// A report whose status is `solved` only if a check said so.
pub(crate) struct Answer<D>(Report<D>);

impl<D> Answer<D> {
    /// `solved` if the check passed, else `suspect`.
    pub fn checked(checked: Checked, details: D) -> Self {
        match checked.into_result() {
            Ok(check) => Self(Report {
                check: Some(check),
                ..Report::blank(Status::Solved, details)
            }),
            Err(why) => Self::ended(
                Status::Suspect,
                format!("Do not rely on this answer: {why}."),
                details,
            ),
        }
    }

    pub fn unchanged(message: impl Into<String>, details: D) -> Self {
        Self::ended(Status::Unchanged, message.into(), details)
    }

    /// Declines, but with something to show. With nothing, use [`Refusal::Declined`].
    pub fn declined(message: impl Into<String>, details: D) -> Self {
        Self::ended(Status::Declined, message.into(), details)
    }

    /// Out of time, but with something to show.
    pub fn cut_short(exhausted: Exhausted, details: D) -> Self {
        Self(Refusal::Exhausted(exhausted).into_report_with(details))
    }

    fn ended(status: Status, message: String, details: D) -> Self {
        Self(Report {
            message: Some(message),
            ..Report::blank(status, details)
        })
    }

    /// Sets `result` and `latex`.
    pub fn result(mut self, shown: &Shown) -> Self {
        self.0.result = Some(shown.text.clone());
        self.0.latex = Some(veracas_parser::latex(&shown.syntax));
        self
    }

    /// Sets a `result` that is not an expression.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.result = Some(text.into());
        self
    }

    pub fn decimal(mut self, decimal: Option<String>) -> Self {
        self.0.decimal = decimal;
        self
    }

    pub fn conditions(mut self, conditions: Vec<String>) -> Self {
        if self.0.status == Status::Solved && conditions.iter().any(|own| own == "false") {
            self.0.status = Status::Suspect;
            self.0.check = None;
            self.0.message = Some("Do not rely on this answer: its conditions never hold.".into());
        }
        self.0.conditions = conditions;
        self
    }

    pub fn summary(mut self, summary: String) -> Self {
        self.0.summary = Some(summary);
        self
    }

    pub fn into_report(self) -> Report<D> {
        self.0
    }
}

/// Why there is no answer. Each message is whole sentences: the cause, then what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Unreadable(String, Position),
    /// Input that makes no sense for the operation, or whose value is undefined.
    Invalid(String),
    Declined(String),
    Exhausted(Exhausted),
    Internal(String),
}

impl Refusal {
    pub fn into_report<D: Default>(self) -> Report<D> {
        self.into_report_with(D::default())
    }

    fn into_report_with<D>(self, details: D) -> Report<D> {
        let mut report = Report::blank(Status::Failed, details);
        let message = match self {
            Self::Unreadable(message, position) => {
                report.position = Some(position);
                message
            }
            Self::Invalid(message) => message,
            Self::Declined(message) => {
                report.status = Status::Declined;
                message
            }
            Self::Exhausted(exhausted) => {
                report.status = Status::Timeout;
                exhaustion_message(exhausted).to_owned()
            }
            Self::Internal(cause) => {
                report.internal = true;
                format!("Internal fault: {cause}. The input is not to blame; please report it.")
            }
        };
        report.message = Some(message);
        report
    }
}

fn exhaustion_message(exhausted: Exhausted) -> &'static str {
    match exhausted {
        Exhausted::Time => "The time budget ran out. Raise `timeout_ms`, or try a smaller problem.",
        Exhausted::Memory => {
            "The memory budget would be exceeded: the result or a step towards it is too large. Try a smaller problem."
        }
        Exhausted::Cancelled => "The call was cancelled.",
    }
}

impl From<Exhausted> for Refusal {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Exhausted(exhausted) => Self::Exhausted(exhausted),
            Stop::Undefined(what) => Self::Invalid(format!("The value is undefined: {what}.")),
            Stop::Unsupported(what) => Self::Declined(format!("No method applies: {what}.")),
        }
    }
}

impl From<CompileError> for Refusal {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Exhausted(exhausted) => Self::Exhausted(exhausted),
            CompileError::Unsupported { what, .. } => Self::Declined(format!(
                "This cannot be checked, since there is no rigorous evaluation for {what}."
            )),
        }
    }
}
