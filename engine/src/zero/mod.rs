//! The exact zero test. This is trusted code: it may fail to find a proof, but never gives a false one.
//!
//! The expression becomes a rational function of kernels (`value`, `evaluate`), in a tower that
//! holds the relations among them (`tower`, which states the invariant). Where a branch depends on
//! a sign, the sign is deduced from the assumptions (`deduce`) or each case is proved (`cases`).

mod angles;
mod cases;
mod constants;
mod deduce;
mod definitions;
mod evaluate;
mod expansion;
mod exponentials;
mod facts;
mod hypergeometric;
mod integers;
mod linear;
mod radicals;
mod residual;
mod signs;
mod span;
mod special;
mod tower;
mod value;

#[cfg(test)]
mod tests;

use std::cell::Cell;

use veracas_parser::Function;

use crate::{Context, Expr, Kind, Signs, Stop};
use cases::{Goal, Outcome};
use tower::{Halt, Tower};

/// The work allowed, in products of two terms: a fixed amount, and some for each node of the input.
const FUEL: u64 = 3_000_000;
const FUEL_PER_NODE: u64 = 100;
const MOST_FUEL: u64 = 60_000_000;

/// Proves that `expr` is zero at every point where the assumptions hold and it is defined; over the
/// reals, with every subexpression real. Gives the method, or `None` if no proof was found.
///
/// An expression that it finds to be defined nowhere is not called zero.
pub fn prove_zero(expr: &Expr, context: &Context) -> Result<Option<&'static str>, Stop> {
    if expr.is_zero() {
        return Ok(Some("exact normal form"));
    }
    if expr.is_number() || expr.is_undefined() || expr.has_infinity() {
        return Ok(None);
    }
    let goal = goal(expr, context);
    let fuel = Cell::new(
        FUEL_PER_NODE
            .saturating_mul(expr.size() as u64)
            .saturating_add(FUEL)
            .min(MOST_FUEL),
    );
    let mut tower = Tower::new(context, &fuel);
    tower.cartesian = goal.expr.any(|part| {
        matches!(
            part.kind(),
            Kind::Call(
                Function::Abs | Function::Re | Function::Im | Function::Conjugate,
                _
            )
        )
    });
    match goal.settle(tower, 0) {
        Ok(Outcome::Zero) => Ok(Some("exact normal form")),
        Ok(Outcome::ZeroByCases) => Ok(Some("exact normal form in each case")),
        Err(Halt::Exhausted(exhausted)) => Err(exhausted.into()),
        Ok(Outcome::Open | Outcome::Empty) | Err(_) => Ok(None),
    }
}

/// Substitutes the assumptions that define a symbol, and puts the simplest of the others first.
fn goal(expr: &Expr, context: &Context) -> Goal {
    let mut goal = Goal {
        expr: expr.clone(),
        assumptions: context.facts().to_vec(),
    };
    goal.assumptions.retain(|(fact, _)| !fact.has_infinity());
    for index in 0..goal.assumptions.len() {
        let (fact, signs) = goal.assumptions[index].clone();
        let definition = fact.terms().iter().find_map(|term| {
            let (by, symbol) = term.split_coefficient();
            let name = symbol
                .as_symbol()
                .filter(|_| signs == Signs::ZERO && !context.is_integer(&symbol))?;
            let value = (term - &fact) / by;
            (!value.contains(name)).then(|| (name.clone(), value))
        });
        if let Some((name, value)) = definition {
            goal.expr = goal.expr.substitute(&name, &value);
            goal.assumptions
                .iter_mut()
                .for_each(|(fact, _)| *fact = fact.substitute(&name, &value));
        }
    }
    goal.assumptions.sort_by_key(|(fact, _)| fact.size());
    goal
}
