//! Operations inside an expression: each is carried out first, and its checked value is named.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;
use veracas_parser::{Expansion, Factor, Name, Node, Scope, Syntax};
use veracas_verify::registry::failed;

use super::expression::Read;
use super::{Ended, Interpreter, value};
use crate::report;

const MOST_DEPTH: usize = 500;
const MOST_TERMS: i64 = 10_000;

impl Interpreter<'_> {
    /// Whether `syntax` holds something that no single tool can work out.
    pub(super) fn needs_steps(&self, syntax: &Syntax) -> bool {
        // A claim compares antiderivatives up to a constant, so it keeps them.
        let is_antiderivative = |node: &Node| matches!(node, Node::Integral { bounds: None, .. });
        !syntax.is_formula() && syntax.any(is_antiderivative) || self.calls_step(syntax)
    }

    pub(super) fn calls_step(&self, syntax: &Syntax) -> bool {
        syntax.any(|node| matches!(node, Node::Unknown { name, .. } if self.is_step(name)))
    }

    /// Whether `name` is an operation, or a function that leads to one or to itself.
    pub(super) fn is_step(&self, name: &str) -> bool {
        let (mut pending, mut seen) = (vec![Name::from(name)], BTreeSet::new());
        while let Some(next) = pending.pop() {
            let Some(definition) = self.definitions.get(&next) else {
                if self.is_operation(&next) {
                    return true;
                }
                continue;
            };
            if definition.calls_operation {
                return true;
            }
            if let (Ok(trees), true) = (definition.trees(), seen.insert(next)) {
                trees.value.walk(|part| {
                    if let Node::Unknown { name, .. } = part.node() {
                        pending.push(name.clone());
                    }
                });
            }
        }
        false
    }

    /// The same, one call deeper, and with these names as variables.
    pub(super) fn inside(&self, variables: &[Name]) -> Ended<Self> {
        self.time_left()?;
        if self.depth >= MOST_DEPTH {
            return Err(failed(
                "Calls nest deeper than the limit of 500. If a function calls itself, see that it reaches its base case, or write a loop.",
            ));
        }
        let mut inner = self.clone();
        inner.depth += 1;
        for variable in variables {
            if inner.definitions.get(variable).is_some() {
                inner.definitions.remove(variable);
            }
        }
        Ok(inner)
    }
}

/// The inner operations of one expression.
pub(super) struct Steps<'a> {
    /// For the rest of the expression. It knows the names of the steps' values.
    pub outer: Interpreter<'a>,
    scope: Scope,
    /// The names that the expression itself uses.
    taken: BTreeSet<Name>,
    count: usize,
    /// The variables that are bound around the part in hand.
    bound: Vec<Name>,
    warnings: Vec<Value>,
    is_only_supported: bool,
}

impl<'a> Steps<'a> {
    pub fn new(interpreter: &Interpreter<'a>, read: &Read) -> Self {
        let mut steps = Self::around(interpreter);
        steps.adopt(read);
        steps
    }

    /// For an operation whose arguments are read one at a time, by [`Self::adopt`].
    pub fn around(interpreter: &Interpreter<'a>) -> Self {
        Self {
            outer: interpreter.clone(),
            scope: Scope::default(),
            taken: BTreeSet::new(),
            count: 0,
            bound: Vec::new(),
            warnings: Vec::new(),
            is_only_supported: false,
        }
    }

    pub fn adopt(&mut self, read: &Read) {
        self.outer = self.outer.reading_canonical(read.scope.symbols());
        self.scope = read.scope.clone();
        self.taken.extend(read.syntax.variables());
        self.warnings.extend(read.warnings.iter().cloned());
    }

    pub fn binding(mut self, variables: Vec<Name>) -> Self {
        self.bound = variables;
        self
    }

    /// `syntax` with a name in the place of each operation.
    pub fn carry_out(&mut self, syntax: &Syntax) -> Ended<Syntax> {
        if !self.outer.needs_steps(syntax) {
            return Ok(syntax.clone());
        }
        match syntax.node() {
            Node::Unknown {
                name,
                primes: 0,
                args,
            } if self.outer.is_step(name) => match self.outer.definitions.get(name).cloned() {
                Some(function) => {
                    let args = args.iter().map(|arg| self.argument(arg));
                    let args = args.collect::<Ended<Vec<_>>>()?;
                    let body = Expansion::called(name, &function, &args).map_err(failed)?;
                    self.step(&body)
                }
                None => self.step(syntax),
            },
            Node::Integral { bounds: None, .. } => {
                let inner = self.children(syntax)?;
                self.step(&inner)
            }
            Node::Piecewise(pieces) => self.chosen_piece(pieces),
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            } if self.outer.needs_steps(body) => match self.whole_range(from, to) {
                Some(range) => {
                    let term = |k| self.step(&body.with(var, &Syntax::integer(k)));
                    Ok(combined(range.map(term).collect::<Ended<_>>()?, *product))
                }
                None => self.children(syntax),
            },
            _ => self.children(syntax),
        }
    }

    fn children(&mut self, syntax: &Syntax) -> Ended<Syntax> {
        let binder = match syntax.node() {
            Node::Derivative { var, .. } | Node::Integral { var, .. } => Some((var, 1)),
            _ => syntax.binder(),
        };
        let mut place = 0;
        syntax.try_map(|child| {
            place += 1;
            let outside = self.bound.len();
            let var = binder.filter(|(_, scoped)| place <= *scoped);
            self.bound.extend(var.map(|(var, _)| var.clone()));
            let child = self.carry_out(child);
            self.bound.truncate(outside);
            child
        })
    }

    /// A number is worked out before the call, so that a recursion does not pile up `n - 1 - 1`.
    fn argument(&mut self, arg: &Syntax) -> Ended<Syntax> {
        let arg = self.carry_out(arg)?;
        if arg.variables().is_empty() && !arg.children().is_empty() {
            let report = self.inner()?.kept(&self.scope.print(&arg))?;
            if let Ok(number) = value::of(&report)?.text.parse() {
                return Ok(Syntax::integer(number));
            }
        }
        Ok(arg)
    }

    /// Only the piece that applies is carried out, which lets a function call itself.
    fn chosen_piece(&mut self, pieces: &[(Syntax, Syntax)]) -> Ended<Syntax> {
        for (value, condition) in pieces {
            if self.inner()?.holds(&self.scope.print(condition))? {
                return self.carry_out(value);
            }
        }
        Err(failed("The value is undefined: no piece applies."))
    }

    fn whole_range(&self, from: &Syntax, to: &Syntax) -> Option<std::ops::RangeInclusive<i64>> {
        let inner = self.inner().ok()?;
        let [from, to] = [from, to].map(|end| inner.integer(&self.scope.print(end)).ok());
        let (from, to) = from.zip(to)?;
        (-1..MOST_TERMS)
            .contains(&to.checked_sub(from)?)
            .then_some(from..=to)
    }

    fn inner(&self) -> Ended<Interpreter<'a>> {
        self.outer.inside(&self.bound)
    }

    /// Works out `syntax`, and gives the name of its value.
    fn step(&mut self, syntax: &Syntax) -> Ended<Syntax> {
        let mut scope = self.scope.clone();
        scope.resettle(|_| false, [syntax]);
        let inner = self.inner()?.reading_canonical(scope.symbols());
        let report = inner.kept(&scope.print(syntax))?;
        let value = value::of(&report)?;
        self.is_only_supported |= report["check"]["level"] == "supported";
        for warning in report::list(&report["warnings"]) {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
        self.warnings.extend(report::incompleteness(&report));
        self.taken
            .extend(value.trees().map_err(failed)?.value.variables());
        let name = loop {
            self.count += 1;
            let name = Name::from(format!("step_{}", self.count));
            if !self.taken.contains(&name) && self.outer.definitions.get(&name).is_none() {
                break name;
            }
        };
        self.outer.definitions.define(name.clone(), Arc::new(value));
        Ok(Syntax::variable(name))
    }

    /// The report of the whole: no better checked than its steps, and with their warnings.
    pub fn before(self, mut report: Value) -> Value {
        for warning in self.warnings {
            report::warn(&mut report, warning);
        }
        if self.is_only_supported && report["check"]["level"] == "proved" {
            report["check"]["level"] = "supported".into();
            let method = report["check"]["method"].as_str().unwrap_or_default();
            report["check"]["method"] =
                format!("{method}; an operation inside was checked only numerically").into();
            if report["verdict"] == "proved" {
                report["verdict"] = "supported".into();
            }
        }
        report
    }
}

fn combined(mut terms: Vec<Syntax>, is_product: bool) -> Syntax {
    let times = |value| Factor {
        value,
        divides: false,
    };
    match terms.len() {
        0 => Syntax::integer(is_product.into()),
        1 => terms.remove(0),
        _ if is_product => Node::Product(terms.into_iter().map(times).collect()).into(),
        _ => Node::Sum(terms).into(),
    }
}
