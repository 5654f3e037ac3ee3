//! One tool: its description, and the function that turns arguments into a report.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use veracas_numeric::Budget;
use veracas_parser::Definitions;

use super::parameter::NOTEBOOK;
use super::{Arguments, Cancellation, Parameter, Registry, arguments, failed, parameter, refused};
use crate::answer::Refusal;
use crate::operation::{self, Operation};
use crate::worker::{self, Watch};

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
    /// Other spellings of an argument's name or of a choice, each with the one that it stands for.
    pub synonyms: &'static [(&'static str, &'static str)],
    handler: Arc<Handler>,
}

/// What a tool is given beside its arguments.
pub struct Session<'a> {
    pub(super) registry: &'a Registry,
    pub(super) cancellation: &'a Cancellation,
    pub(super) definitions: Option<&'a Definitions>,
    /// Present if this thread may compute, since another keeps the deadline.
    pub(super) watch: Option<&'a Watch>,
}

impl Session<'_> {
    /// What stops this call.
    pub fn cancellation(&self) -> &Cancellation {
        self.cancellation
    }

    /// The report that `work` makes on a worker, or else the one for its panic or its lateness.
    pub fn work(
        &self,
        time: Duration,
        work: impl FnOnce(&Budget) -> Value + Send + 'static,
    ) -> Value {
        worker::supervise(time, self.cancellation, work).unwrap_or_else(refused)
    }

    /// The same for work whose report is the whole call's, so that nothing is lost if it never returns.
    fn finish(
        &self,
        time: Duration,
        work: impl FnOnce(&Budget) -> Value + Send + 'static,
    ) -> Value {
        match self.watch {
            Some(watch) => watch.run(time, work).unwrap_or_else(refused),
            None => self.work(time, work),
        }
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
            synonyms: &[],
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
        let attempt = || {
            let mut arguments = arguments::conform(self, given)?;
            let notebook = match &session.registry.notebooks {
                Some(find) if self.read_only => (arguments.shift_remove(NOTEBOOK))
                    .map(|name| find(name.as_str().unwrap_or_default()))
                    .transpose()?,
                _ => None,
            };
            let session = Session {
                definitions: notebook.as_ref().or(session.definitions),
                ..*session
            };
            Ok((self.handler)(arguments, &session))
        };
        attempt().unwrap_or_else(|message: String| failed(message))
    }

    /// Gives the argument `notebook` to a read-only tool that reads expressions.
    pub(super) fn offer_notebook(&mut self) {
        if self.read_only
            && self.parameter("assume").is_some()
            && self.parameter(NOTEBOOK).is_none()
        {
            self.parameters.push(parameter::notebook());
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
    let definitions = session.definitions.cloned();
    session.finish(operation.options().timeout(), move |budget| {
        let report = operation::perform_among(&operation, definitions.as_ref(), budget);
        serde_json::to_value(report).unwrap_or_else(|error| {
            refused(Refusal::Internal(format!(
                "the report has no JSON form ({error})"
            )))
        })
    })
}
