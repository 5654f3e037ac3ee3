//! What the text of an expression comes to: shown as a statement, or kept as a value.

use serde_json::{Value, json};
use veracas_parser::{Dialect, Expansion, Name, Node, Options, Scope, Source, Syntax};
use veracas_verify::registry::{clip, failed, suggestion};

use super::nested::Steps;
use super::{Ended, Interpreter};
use crate::report;
use crate::script::text;

/// A text as it was read, with no definition written out.
pub(super) struct Read {
    pub syntax: Syntax,
    pub scope: Scope,
    pub warnings: Vec<Value>,
}

/// What an expression is wanted for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// A relation is a claim, and gets a verdict.
    Shown,
    /// A relation is a value like any other.
    Kept,
}

impl Interpreter<'_> {
    pub(super) fn shown(&self, text: &str) -> Ended {
        self.worked_out(text, Use::Shown)
    }

    pub(super) fn kept(&self, text: &str) -> Ended {
        self.worked_out(text, Use::Kept)
    }

    fn worked_out(&self, text: &str, purpose: Use) -> Ended {
        if let Some(report) = self.as_operation(text)? {
            return Ok(report);
        }
        let read = self.read(text, &[])?;
        if !self.needs_steps(&read.syntax) {
            return self.plain(text, &read.syntax, purpose);
        }
        let mut steps = Steps::new(self, &read);
        let rest = steps.carry_out(&read.syntax)?;
        let text = read.scope.print(&rest);
        let report = match steps.outer.as_operation(&text)? {
            Some(report) => report,
            None => steps.outer.plain(&text, &rest, purpose)?,
        };
        Ok(steps.before(report))
    }

    /// An expression with no operation in it but those that the tools carry out themselves.
    fn plain(&self, text: &str, written: &Syntax, purpose: Use) -> Ended {
        let expanded = self.expanded(written, &[])?;
        let is_name = matches!(written.node(), Node::Variable(_));
        let as_written = || self.call("parse", json!({"expr": text}));
        let has_variables = !expanded.variables().is_empty();
        let is_relation = holds_relation(&expanded);
        let has_unknowns = expanded.any(|node| matches!(node, Node::Unknown { .. }));
        if is_relation && (purpose == Use::Kept || is_name) && (has_variables || has_unknowns) {
            return as_written();
        }
        self.require_defined(&expanded)?;
        if expanded.is_formula() && purpose == Use::Shown && !is_name {
            let mut report = self.call("verify_claim", json!({"claim": text}))?;
            self.doubt_assignment(written, &mut report);
            return Ok(report);
        }
        let is_only_written = purpose == Use::Kept && has_variables && !expanded.any(is_work);
        if is_only_written && expanded == *written {
            return as_written();
        }
        let report = self.call("evaluate", json!({"expr": text}))?;
        // As it was written, it shows its own domain.
        if is_only_written && !report["conditions"].is_null() {
            return as_written();
        }
        Ok(report)
    }

    /// `parameters` are variables in it, whatever else they are.
    pub(super) fn read(&self, text: &str, parameters: &[Name]) -> Ended<Read> {
        self.refuse_indexing(text)?;
        let own = self.manner.symbols.iter().map(String::as_str);
        let symbols: Vec<&str> = own.chain(parameters.iter().map(|name| &**name)).collect();
        let dialect = serde_json::from_value::<veracas_verify::Dialect>(json!(self.manner.syntax));
        let options = Options {
            dialect: dialect.map_or(Dialect::Auto, veracas_verify::parser_dialect),
            symbols: &symbols,
        };
        let reading = self.definitions.read(&[Source::Claim(text)], &options);
        let mut reading = reading.map_err(|error| {
            let (at, problem) = (error.position, format!("{}; {}.", error.problem, error.fix));
            self.unreadable(text, at.line, at.column, &problem)
                .unwrap_or_else(|| failed(format!("Cannot read `{}`: {problem}", clip(text))))
        })?;
        let parsed = reading.parsed.swap_remove(0);
        let is_about_operation = |message: &str| {
            let name = message.split('`').nth(1).unwrap_or_default();
            self.is_operation(name)
        };
        let warnings = (parsed.traps.iter())
            .filter(|trap| !trap.quiet && !is_about_operation(&trap.message))
            .map(|trap| json!({"code": trap.code.code(), "message": trap.message}));
        Ok(Read {
            warnings: warnings.collect(),
            syntax: parsed.syntax,
            scope: reading.scope,
        })
    }

    pub(super) fn expanded(&self, syntax: &Syntax, parameters: &[Name]) -> Ended<Syntax> {
        let symbols = self.manner.symbols.iter();
        let symbols = symbols.filter_map(|symbol| veracas_parser::name(symbol).ok());
        let variables: Vec<Name> = symbols.chain(parameters.iter().cloned()).collect();
        let mut expansion = Expansion::new(&self.definitions);
        expansion.expand(syntax, &variables).map_err(failed)
    }

    /// `L[1]` would be read as another variable, or as a product.
    pub(super) fn refuse_indexing(&self, text: &str) -> Ended<()> {
        let is_list = |name| (self.definitions.get(name)).is_some_and(|d| d.text.starts_with('['));
        match text::names(text).find(|(name, after)| after.starts_with('[') && is_list(name)) {
            Some((name, _)) => Err(failed(format!(
                "Brackets do not index a list. Write `nth({name}, k)`, which counts from 1."
            ))),
            None => Ok(()),
        }
    }

    fn require_defined(&self, expanded: &Syntax) -> Ended<()> {
        let Some(name) = self.definitions.undefined_in(expanded).pop_first() else {
            return Ok(());
        };
        let defined = self.definitions.names().map(|(name, _)| &**name);
        let known: Vec<&str> = defined.chain(self.operation_names()).collect();
        let near = match name.len() {
            1 => String::new(),
            _ => suggestion(&name, &known),
        };
        let name = clip(&name);
        Err(failed(format!(
            "The function `{name}` is not defined.{near} Define it with `{name}(x) := ...`, or write `function {name}` if it stands for any function, or `{name}*(...)` for a product."
        )))
    }

    /// `a = 2` is a claim, but is often typed for a definition.
    fn doubt_assignment(&self, written: &Syntax, report: &mut Value) {
        if let Node::Chain(left, links) = written.node()
            && let (Node::Variable(name), [(veracas_parser::Relation::Equal, _)]) =
                (left.node(), links.as_slice())
            && self.definitions.get(name).is_none()
            && report["verdict"] == "refuted"
        {
            let message = format!(
                "`{name} = ...` was checked as a claim, and defines nothing. To define it, write `{name} := ...`."
            );
            report::warn(
                report,
                json!({"code": "not-a-definition", "message": message}),
            );
        }
    }
}

fn holds_relation(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) | Node::Set(items) => {
            items.iter().any(holds_relation)
        }
        _ => syntax.is_formula(),
    }
}

/// Whether it asks for something to be done, beyond arithmetic.
fn is_work(node: &Node) -> bool {
    matches!(
        node,
        Node::Composite(..)
            | Node::Derivative { .. }
            | Node::Integral { .. }
            | Node::Limit { .. }
            | Node::Iterated { .. }
    )
}
