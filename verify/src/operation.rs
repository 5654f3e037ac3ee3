//! An operation is defined once; tools, subcommands, batch and `help` all come from this.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use veracas_numeric::Budget;
use veracas_parser::Definitions;

use crate::answer::{Answer, Refusal};
use crate::call::Call;
use crate::report::Report;

/// Implemented by the operation's argument struct, whose doc comments describe the arguments.
pub(crate) trait Operation: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    /// Written for a model: when to call it, and what comes back.
    const DESCRIPTION: &'static str;
    /// The arguments that the command line takes by position.
    const POSITIONAL: &'static [&'static str];
    /// The arguments of one call that ends `solved`, as JSON.
    const EXAMPLE: &'static str;

    type Details: Serialize + Default + Send + 'static;

    fn options(&self) -> &Options;

    fn perform(&self, call: &mut Call) -> Result<Answer<Self::Details>, Refusal>;
}

/// Runs an operation on this thread, which must have a large stack.
pub(crate) fn perform<O: Operation>(operation: &O, budget: &Budget) -> Report<O::Details> {
    perform_among(operation, None, budget)
}

/// The same, with a notebook's definitions.
pub(crate) fn perform_among<O: Operation>(
    operation: &O,
    definitions: Option<&Definitions>,
    budget: &Budget,
) -> Report<O::Details> {
    let mut call = Call::new(operation.options(), budget).among(definitions);
    let ending = operation
        .options()
        .validate()
        .and_then(|()| operation.perform(&mut call));
    call.finish(ending.map_or_else(Refusal::into_report, Answer::into_report))
}

/// The arguments that every operation takes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Such as "x > 0", "n in Z", "z in C". Variables are otherwise real.
    pub assume: Vec<String>,
    pub syntax: Dialect,
    /// Names to read as variables, such as e or i.
    pub symbols: Vec<String>,
    /// Digits in decimals; default 20.
    pub digits: Option<usize>,
    /// Default 10000.
    pub timeout_ms: Option<u64>,
}

impl Options {
    const MAX_DIGITS: usize = 100_000;
    const MAX_TIMEOUT_MS: u64 = 3_600_000;

    pub(crate) fn digits(&self) -> usize {
        self.digits.unwrap_or(20)
    }

    pub(crate) fn timeout(&self) -> std::time::Duration {
        // A value out of range still needs time to be refused.
        let valid = self
            .timeout_ms
            .filter(|ms| (1..=Self::MAX_TIMEOUT_MS).contains(ms));
        std::time::Duration::from_millis(valid.unwrap_or(10_000))
    }

    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        if !(1..=Self::MAX_DIGITS).contains(&self.digits()) {
            return Err(Refusal::Invalid(format!(
                "`digits` is {}, but the limit is 1 to 100,000 digits.",
                self.digits()
            )));
        }
        match self.timeout_ms {
            Some(ms) if !(1..=Self::MAX_TIMEOUT_MS).contains(&ms) => Err(Refusal::Invalid(
                format!("`timeout_ms` is {ms}, but the limit is 1 to 3,600,000."),
            )),
            _ => Ok(()),
        }
    }
}

/// The notation of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    #[default]
    Auto,
    Plain,
    Latex,
    Python,
    Wolfram,
    Maxima,
    C,
}

/// Not a `From`, which would put the parser's type in the stable interface.
pub fn parser_dialect(dialect: Dialect) -> veracas_parser::Dialect {
    use veracas_parser::Dialect as Parsed;
    match dialect {
        Dialect::Auto => Parsed::Auto,
        Dialect::Plain => Parsed::Plain,
        Dialect::Latex => Parsed::Latex,
        Dialect::Python => Parsed::Python,
        Dialect::Wolfram => Parsed::Wolfram,
        Dialect::Maxima => Parsed::Maxima,
        Dialect::C => Parsed::C,
    }
}
