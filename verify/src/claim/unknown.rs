//! Unknown functions: those that the assumptions define, and examples to try for the rest.

use std::collections::{BTreeMap, BTreeSet};

use veracas_engine::{Context, Expr, nth_derivative};
use veracas_numeric::{Budget, Exhausted, Field};
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use super::primes;
use super::problem::{Kind, Problem, Variable};
use super::shape::{comparison, rewrite};

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Syntax,
}

impl Definition {
    /// `f(x, y) = body`, if that is what the formula is.
    fn read(formula: &Syntax) -> Option<Self> {
        let (head, Relation::Equal, body) = comparison(formula)? else {
            return None;
        };
        let Node::Unknown {
            name,
            primes: 0,
            args,
        } = head.node()
        else {
            return None;
        };
        let parameters: Vec<Name> = args
            .iter()
            .map(|arg| {
                if let Node::Variable(name) = arg.node() {
                    Some(name.clone())
                } else {
                    None
                }
            })
            .collect::<Option<_>>()?;
        let is_distinct = parameters.iter().collect::<BTreeSet<_>>().len() == parameters.len();
        let is_recursive =
            body.any(|node| matches!(node, Node::Unknown { name: other, .. } if other == name));
        // `f(a) = 0` gives one value, where `f(x) = 0` gives them all.
        let is_one_value = parameters.iter().all(|name| !body.mentions(name))
            && parameters
                .iter()
                .any(|name| !matches!(&**name, "x" | "y" | "z" | "t" | "n" | "k"));
        (is_distinct && !is_one_value && !is_recursive && !parameters.is_empty()).then(|| Self {
            name: name.clone(),
            parameters,
            body: body.clone(),
        })
    }

    pub fn head(&self) -> Syntax {
        Node::Unknown {
            name: self.name.clone(),
            primes: 0,
            args: self
                .parameters
                .iter()
                .cloned()
                .map(Syntax::variable)
                .collect(),
        }
        .into()
    }

    /// Puts the body in the place of each use. A derivative that cannot be taken stays unknown.
    pub fn apply(&self, syntax: &Syntax, budget: &Budget) -> Syntax {
        rewrite(syntax, &mut |part| match part.node() {
            Node::Unknown { name, primes, args }
                if *name == self.name && args.len() == self.parameters.len() =>
            {
                let values = self
                    .parameters
                    .iter()
                    .cloned()
                    .zip(args.iter().cloned())
                    .collect();
                self.derived(*primes, budget)
                    .map_or(part.clone(), |body| body.substitute(&values))
            }
            // Under a derivative, a bare `f` was given only the variables of that derivative.
            Node::Unknown {
                name,
                primes: 0,
                args,
            } if *name == self.name
                && (1..self.parameters.len()).contains(&args.len())
                && args.iter().all(|arg| self.head().children().contains(&arg)) =>
            {
                self.body.clone()
            }
            _ => part,
        })
    }

    fn derived(&self, primes: u32, budget: &Budget) -> Option<Syntax> {
        let context = Context::new(budget, Field::Real);
        match self.parameters.as_slice() {
            _ if primes == 0 => Some(self.body.clone()),
            [var] => Expr::from_syntax(&self.body, &context)
                .and_then(|body| nth_derivative(&body, var, primes, &context))
                .ok()
                .map(|body| body.to_syntax()),
            _ => None,
        }
    }
}

fn has_unknown(syntax: &Syntax) -> bool {
    syntax.any(|node| matches!(node, Node::Unknown { .. }))
}

/// Uses each assumption `f(x) = ...` as a definition, and reads a bare `y'` as a variable.
pub(crate) fn define_functions(problem: &mut Problem) -> Result<(), Exhausted> {
    if !problem.trees().any(has_unknown) {
        return Ok(());
    }
    let budget = problem.budget;
    while let Some((place, definition)) = problem
        .assumptions
        .iter()
        .enumerate()
        .find_map(|(place, formula)| Some((place, Definition::read(formula)?)))
    {
        problem.assumptions.remove(place);
        problem.change_trees(|tree| definition.apply(tree, budget));
        problem.functions.push(definition);
    }
    let orders = primes::highest_orders(problem.trees());
    problem.change_trees(primes_as_variables);
    primes::tie(problem, &orders)
}

pub(crate) fn primes_as_variables(tree: &Syntax) -> Syntax {
    rewrite(tree, &mut |part| match part.node() {
        Node::Unknown { name, primes, args } if args.is_empty() => {
            Syntax::variable(primes::primed(name, *primes))
        }
        _ => part,
    })
}

/// Whether the assumptions say something of an unknown function, which an example might not meet.
pub(crate) fn is_constrained(problem: &Problem) -> bool {
    problem.has_hidden_ties || problem.assumptions.iter().any(has_unknown)
}

/// The problem with a family of functions for each unknown one, and their coefficients as variables.
pub(crate) fn with_examples<'a>(problem: &Problem<'a>) -> Option<Problem<'a>> {
    let mut arities = BTreeSet::new();
    for tree in problem.trees() {
        tree.walk(|part| {
            if let Node::Unknown { name, args, .. } = part.node() {
                arities.insert((name.clone(), args.len()));
            }
        });
    }
    if arities.is_empty() {
        return None;
    }
    let mut example = problem.clone();
    for (name, arity) in arities {
        let mut coefficient = || {
            let name: Name = format!("{COEFFICIENT}{}", example.variables.len()).into();
            example
                .variables
                .push(Variable::new(name.clone(), Kind::Real));
            Syntax::variable(name)
        };
        let parameters: Vec<Name> = if arity == 1 {
            vec!["t".into()]
        } else {
            (1..=arity)
                .map(|place| format!("t_{place}").into())
                .collect()
        };
        let inputs: Vec<Syntax> = parameters.iter().cloned().map(Syntax::variable).collect();
        let mixed = inputs.iter().cloned().reduce(|a, b| a * b)?;
        let mut terms = vec![
            coefficient() * Syntax::call(Function::Sin, [mixed.clone()]),
            coefficient() * mixed.pow(Syntax::integer(2)),
        ];
        terms.extend(inputs.into_iter().map(|input| coefficient() * input));
        terms.push(coefficient());
        let definition = Definition {
            name,
            parameters,
            body: Node::Sum(terms).into(),
        };
        example.change_trees(|tree| definition.apply(tree, problem.budget));
        example.functions.push(definition);
    }
    Some(example)
}

/// No name that can be typed starts so.
const COEFFICIENT: char = '#';

pub(crate) fn is_coefficient(name: &str) -> bool {
    name.starts_with(COEFFICIENT)
}

/// Fixes the coefficients of the examples, and takes them out of `values`.
pub(crate) fn settle(functions: &mut [Definition], values: &mut BTreeMap<Name, Syntax>) {
    let coefficients: BTreeMap<Name, Syntax> = values
        .iter()
        .filter(|(name, _)| is_coefficient(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    values.retain(|name, _| !is_coefficient(name));
    functions
        .iter_mut()
        .for_each(|definition| definition.body = definition.body.substitute(&coefficients));
}
