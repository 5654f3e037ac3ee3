//! `parse`: how a text is read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_parser::Source;

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::{check, worker};

/// Shows how a text is read, and computes nothing.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Parse {
    /// An expression, relation, list, set or matrix.
    pub expr: String,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ParseDetails {
    /// The free variables, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Vec<String>>,
}

impl Parse {
    pub fn new(expr: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<ParseDetails> {
        worker::run(self)
    }
}

impl Operation for Parse {
    const NAME: &'static str = "parse";
    const DESCRIPTION: &'static str = "Show how an expression is read, without computing: canonical text, LaTeX, variables, and warnings for likely slips such as 1/2x or x2.";
    const POSITIONAL: &'static [&'static str] = &["expr"];
    const EXAMPLE: &'static str = r#"{"expr": "1/2x + √y"}"#;

    type Details = ParseDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<ParseDetails>, Refusal> {
        let ([expr], _) = call.read_as_written(
            [Argument::Statement("expr", Source::Claim(&self.expr))],
            &[],
        )?;
        let shown = call.show(&expr.syntax)?;
        let variables = Some(
            expr.syntax
                .variables()
                .iter()
                .map(ToString::to_string)
                .collect(),
        );
        let checked = check::round_trip(&shown.text, &call.print(&shown.syntax));
        Ok(Answer::checked(checked, ParseDetails { variables }).result(&shown))
    }
}
