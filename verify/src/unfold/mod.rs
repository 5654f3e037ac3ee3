//! Writes out matrix arithmetic and the functions of lists, matrices and distributions by their
//! definitions, so that only functions of numbers remain.
//!
//! The judge relies on this, so it uses nothing of the engine. Formulas are not simplified, and
//! their subterms are shared: walk the result by [`Syntax::identity`].

mod arithmetic;
pub(crate) mod array;
mod determinant;
mod distribution;
mod formula;
mod statistics;
#[cfg(test)]
mod tests;
mod vector;

use std::collections::BTreeMap;

use veracas_numeric::literal::syntax_of;
use veracas_numeric::{Budget, CompileError, Effort, Exhausted, Field, Outcome, Rational, Tape};
use veracas_parser::{Composite, Node, Relation, Syntax};

use self::array::{Array, describe};
use crate::answer::Refusal;

/// The same value, with no `Composite` in it and no list under an arithmetic operation.
pub(crate) fn unfold(syntax: &Syntax, budget: &Budget) -> Result<Syntax, Refusal> {
    if !syntax.any(|node| matches!(node, Node::Composite(..) | Node::List(_) | Node::Tuple(_))) {
        return Ok(syntax.clone());
    }
    Unfolding {
        budget,
        done: BTreeMap::new(),
    }
    .visit(syntax)
}

/// Two sides, unfolded as they would be in one relation, where `0` may be the zero vector.
pub(crate) fn sides(
    left: &Syntax,
    right: &Syntax,
    budget: &Budget,
) -> Result<[Syntax; 2], Refusal> {
    let relation = unfold(
        &left.clone().compare(Relation::Equal, right.clone()),
        budget,
    )?;
    let sides = relation.children();
    Ok([sides[0].clone(), sides[1].clone()])
}

/// The value of a constant formula, if rigorous arithmetic finds it exactly.
fn exact_value(syntax: &Syntax, budget: &Budget) -> Result<Option<Rational>, Exhausted> {
    if !syntax.variables().is_empty() {
        return Ok(None);
    }
    let tape = match Tape::compile(std::slice::from_ref(syntax), &[], budget) {
        Ok(tape) => tape,
        Err(CompileError::Exhausted(exhausted)) => return Err(exhausted),
        Err(_) => return Ok(None),
    };
    let effort = Effort {
        bits: 256,
        exactness: false,
    };
    Ok(
        match tape
            .evaluate(&[], Field::Real, effort, budget)?
            .outcomes
            .pop()
        {
            Some(Outcome::Number(value)) => value.as_rational().cloned(),
            _ => None,
        },
    )
}

struct Unfolding<'a> {
    budget: &'a Budget,
    /// By the identity of a shared node of the input.
    done: BTreeMap<usize, Syntax>,
}

impl Unfolding<'_> {
    fn visit(&mut self, syntax: &Syntax) -> Result<Syntax, Refusal> {
        if let Some(known) = self.done.get(&syntax.identity()) {
            return Ok(known.clone());
        }
        self.budget.poll()?;
        let shared = syntax.is_shared();
        let mut unfolded = match syntax.node() {
            Node::Composite(function, args) => self.composite(*function, args)?,
            _ => arithmetic::apply(
                syntax,
                syntax.try_map(|child| self.visit(child))?,
                self.budget,
            )?,
        };
        unfolded.span = syntax.span;
        if shared {
            self.done.insert(syntax.identity(), unfolded.clone());
        }
        Ok(unfolded)
    }

    fn visit_all(&mut self, items: &[Syntax]) -> Result<Vec<Syntax>, Refusal> {
        items.iter().map(|item| self.visit(item)).collect()
    }

    fn composite(&mut self, function: Composite, args: &[Syntax]) -> Result<Syntax, Refusal> {
        if let Some((first, rest)) = args.split_first()
            && let Node::Composite(Composite::Distribution(family), parameters) = first.node()
        {
            let formula = distribution::apply(
                function,
                *family,
                &self.visit_all(parameters)?,
                &self.visit_all(rest)?,
            )?;
            // A count's quantile is a search, which no engine would turn into a number.
            let is_search = matches!(function, Composite::Quantile | Composite::Median);
            let found = if is_search {
                exact_value(&formula, self.budget)?
            } else {
                None
            };
            return Ok(found.map_or(formula, |value| syntax_of(&value)));
        }
        let (budget, name) = (self.budget, function.name());
        let args = self.visit_all(args)?;
        let array = |operand| Array::required(operand, name);
        Ok(match (function, args.as_slice()) {
            (Composite::Det, [a]) => determinant::determinant(&array(a)?.square(name)?, budget)?,
            (Composite::Inverse, [a]) => {
                determinant::inverse(&array(a)?.square(name)?, budget)?.into()
            }
            (Composite::Trace, [a]) => array(a)?.square(name)?.trace(),
            (Composite::Transpose, [a]) => array(a)?.transpose().into(),
            (Composite::Kron, [first, rest @ ..]) => rest
                .iter()
                .try_fold(array(first)?, |product, next| {
                    product.kron(&array(next)?, budget)
                })?
                .into(),
            (Composite::Dot, [a, b]) => vector::dot(&array(a)?, &array(b)?)?,
            (Composite::Cross, [a, b]) => vector::cross(&array(a)?, &array(b)?)?,
            (Composite::Norm, [a]) => vector::norm(&array(a)?),
            (Composite::Grad, [f, vars]) => {
                vector::gradient(f, &vector::coordinates(vars, name)?, budget)?
            }
            (Composite::Div, [f, vars]) => {
                vector::divergence(&array(f)?, &vector::coordinates(vars, name)?)?
            }
            (Composite::Curl, [f, vars]) => {
                vector::curl(&array(f)?, &vector::coordinates(vars, name)?)?
            }
            (Composite::Laplacian, [f, vars]) => {
                vector::laplacian(f, &vector::coordinates(vars, name)?, budget)?
            }
            (Composite::Mean, _) => statistics::mean(&statistics::sample(&args, name)?),
            (Composite::Median, _) => statistics::median(statistics::sample(&args, name)?, budget)?,
            (Composite::Variance, _) => statistics::variance(&statistics::sample(&args, name)?, 0)?,
            (Composite::SampleVariance, _) => {
                statistics::variance(&statistics::sample(&args, name)?, 1)?
            }
            (Composite::StandardDeviation, _) => {
                formula::sqrt(statistics::variance(&statistics::sample(&args, name)?, 0)?)
            }
            (Composite::Pdf | Composite::Cdf | Composite::Quantile, [first, ..]) => {
                return Err(Refusal::Invalid(format!(
                    "`{name}` takes a distribution first, as in `{name}(Normal(0, 1), 1/2)`, but was given {}.",
                    describe(first)
                )));
            }
            (Composite::Distribution(_), _) => {
                return Err(Refusal::Invalid(format!(
                    "`{name}(...)` is a distribution, which has no value; put it first in `pdf`, `cdf`, `quantile`, `mean`, `median` or `variance`."
                )));
            }
            _ => {
                return Err(Refusal::Invalid(format!(
                    "`{name}` does not take {} argument(s).",
                    args.len()
                )));
            }
        })
    }
}
