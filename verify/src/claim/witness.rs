//! A counterexample, in the caller's own variables.

use std::collections::{BTreeMap, BTreeSet};

use veracas_engine::Context;
use veracas_numeric::{Budget, Exhausted, Field};
use veracas_parser::{Name, Syntax};

use super::algebra::{self, attempt, tidied};
use super::logic::Atom;
use super::probe::Probe;
use super::problem::Kind;
use super::search::Failure;
use super::shape::truth;
use super::unknown::{self, Definition};

#[derive(Clone, Debug)]
pub(crate) struct Witness {
    /// A Boolean variable is 0 or 1 here.
    pub values: BTreeMap<Name, Syntax>,
    /// The sides of a comparison that fails there.
    pub sides: Option<(Syntax, Syntax)>,
    booleans: BTreeSet<Name>,
    /// The variables whose value is a root with no closed form, given to ten digits.
    rounded: BTreeSet<Name>,
    definitions: BTreeMap<Name, Syntax>,
    functions: Vec<Definition>,
}

impl Witness {
    pub(super) fn new(failure: &Failure, probe: &Probe) -> Result<Self, Exhausted> {
        let problem = probe.problem;
        let mut values = BTreeMap::new();
        for (variable, at) in problem.variables.iter().zip(&failure.point) {
            values.insert(
                variable.name.clone(),
                if at.as_rational().is_some() || !at.is_named() {
                    at.syntax()
                } else {
                    tidied(&at.syntax(), problem.budget)?
                },
            );
        }
        let coefficients = values
            .iter()
            .filter(|(name, _)| unknown::is_coefficient(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let sides = match failure.atom.map(|atom| &probe.atoms.list[atom]) {
            Some(Atom::Compare { left, right, .. }) => Some((
                left.substitute(&coefficients),
                right.substitute(&coefficients),
            )),
            _ => None,
        };
        let mut functions = problem.functions.clone();
        unknown::settle(&mut functions, &mut values);
        let booleans = problem
            .variables
            .iter()
            .filter(|variable| variable.kind == Kind::Boolean)
            .map(|variable| variable.name.clone())
            .collect();
        let rounded = problem
            .variables
            .iter()
            .zip(&failure.point)
            .filter(|(_, at)| !at.is_named())
            .map(|(variable, _)| variable.name.clone())
            .collect();
        Ok(Self {
            rounded,
            values,
            sides,
            booleans,
            definitions: problem.definitions.clone(),
            functions,
        })
    }

    pub fn is_rounded(&self) -> bool {
        !self.rounded.is_empty()
    }

    pub fn is_boolean(&self, syntax: &Syntax) -> bool {
        matches!(syntax.node(), veracas_parser::Node::Variable(name) if self.booleans.contains(name))
    }

    /// A tree of the caller's, in terms of `values` alone.
    pub fn restate(&self, syntax: &Syntax, budget: &Budget) -> Syntax {
        let applied = self
            .functions
            .iter()
            .fold(syntax.clone(), |tree, function| {
                function.apply(&tree, budget)
            });
        unknown::primes_as_variables(&applied).substitute(&self.definitions)
    }

    /// The point in words after `lead`, or nothing if there are no variables.
    pub fn place(&self, lead: &str, budget: &Budget) -> Result<String, Exhausted> {
        let pairs: Vec<String> = self
            .assignments(budget)?
            .iter()
            .map(|(name, value)| {
                format!(
                    "{name} {} {}",
                    if self.rounded.contains(&*name.to_string()) {
                        "≈"
                    } else {
                        "="
                    },
                    crate::text::brief(value)
                )
            })
            .collect();
        Ok(if pairs.is_empty() {
            String::new()
        } else {
            format!("{lead}{}", pairs.join(", "))
        })
    }

    /// Each variable or unknown function, with its value.
    pub fn assignments(&self, budget: &Budget) -> Result<Vec<(Syntax, Syntax)>, Exhausted> {
        let mut values = self.values.clone();
        for name in &self.booleans {
            values
                .entry(name.clone())
                .and_modify(|value| *value = truth(*value == Syntax::integer(1)));
        }
        for (name, body) in &self.definitions {
            let value = attempt(algebra::at(
                body,
                &self.values,
                &Context::new(budget, Field::Complex),
            ))?;
            values.insert(
                name.clone(),
                value.map_or_else(|| body.substitute(&self.values), |value| value.to_syntax()),
            );
        }
        let mut found: Vec<_> = values
            .into_iter()
            .map(|(name, value)| (Syntax::variable(name), value))
            .collect();
        for function in &self.functions {
            found.push((function.head(), tidied(&function.body, budget)?));
        }
        Ok(found)
    }
}
