//! One tool: its description, and the function that turns arguments into a report.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use veracas_numeric::Budget;

use super::{Arguments, Cancellation, Parameter, Registry, arguments, failed, parameter, refused};
use crate::answer::Refusal;
use crate::operation::{self, Operation};
use crate::worker;

type Handler = dyn Fn(Arguments, &Session) -> Value + Send + Sync;

#[derive(Clone)]
#[non_exhaustive]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Vec<Parameter>,
    /// The arguments that the command line takes by position.
    pub positional: &'static [&'static str],
    /// The arguments of one call that ends `solved`, as JSON.
    pub example: &'static str,
    /// Changes nothing, so the same call gives the same report. Only these can be batched.
    pub read_only: bool,
    handler: Arc<Handler>,
}

/// What a tool is given beside its arguments.
pub struct Session<'a> {
    pub(super) registry: &'a Registry,
    pub(super) cancellation: &'a Cancellation,
}

impl Session<'_> {
    /// The report that `work` makes on a worker, or else the one for its panic or its lateness.
    pub fn work(
        &self,
        time: Duration,
        work: impl FnOnce(&Budget) -> Value + Send + 'static,
    ) -> Value {
        worker::supervise(time, self.cancellation, work).unwrap_or_else(refused)
    }
}

impl Tool {
    /// A read-only tool whose arguments are the fields of `A`.
    ///
    /// `handler` gets them in the types of the schema, and computes inside [`Session::work`].
    pub fn new<A: schemars::JsonSchema>(
        name: &'static str,
        description: &'static str,
        example: &'static str,
        handler: impl Fn(Arguments, &Session) -> Value + Send + Sync + 'static,
    ) -> Self {
        let parameters = parameter::of::<A>();
        Self {
            name,
            description,
            parameters,
            positional: &[],
            example,
            read_only: true,
            handler: Arc::new(handler),
        }
    }

    pub(super) fn of<O: Operation>() -> Self {
        Self {
            positional: O::POSITIONAL,
            ..Self::new::<O>(O::NAME, O::DESCRIPTION, O::EXAMPLE, perform::<O>)
        }
    }

    /// The first sentence of the description.
    pub fn headline(&self) -> &'static str {
        self.description
            .find(". ")
            .map_or(self.description, |end| &self.description[..=end])
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters
            .iter()
            .find(|parameter| parameter.name == name)
    }

    /// A JSON Schema that every known client takes: one type a property, and no references.
    pub fn schema(&self) -> Arguments {
        parameter::schema(&self.parameters)
    }

    pub(super) fn call(&self, given: Value, session: &Session) -> Value {
        match arguments::conform(self, given) {
            Ok(arguments) => (self.handler)(arguments, session),
            Err(message) => failed(message),
        }
    }
}

fn perform<O: Operation>(arguments: Arguments, session: &Session) -> Value {
    let operation: O = match serde_json::from_value(Value::Object(arguments)) {
        Ok(operation) => operation,
        Err(error) => {
            return failed(format!(
                "An argument does not fit: {error}. A call looks like {}.",
                O::EXAMPLE
            ));
        }
    };
    session.work(operation.options().timeout(), move |budget| {
        serde_json::to_value(operation::perform(&operation, budget)).unwrap_or_else(|error| {
            refused(Refusal::Internal(format!(
                "the report has no JSON form ({error})"
            )))
        })
    })
}
