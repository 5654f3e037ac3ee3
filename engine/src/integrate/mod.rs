//! Antiderivatives.
//!
//! `search` tries the methods in a fixed order, each of which decides a class or reduces to another
//! integral. They work formally, with `log(u)` for a logarithm of either sign and with generic
//! parameters; `finish` then makes the answer real and short. Nothing here is trusted: the caller
//! differentiates the answer back.

mod algebraic;
mod ansatz;
mod bessel;
mod elliptic;
mod exponential;
mod finish;
mod hypergeometric;
mod inverse;
mod linear_fractions;
mod parts;
mod polylogarithm;
mod quadratic_root;
mod rational;
mod real_factors;
mod reduction;
mod rewriting;
mod roots;
mod samples;
mod search;
mod shapes;
mod stepwise;
mod substitution;
mod table;
mod trigonometric;
mod waves;
mod weierstrass;

#[cfg(test)]
mod tests;

use veracas_parser::Name;

use crate::{Context, Expr, Stop};
use search::Integrator;

/// An antiderivative of `integrand`, or `None` if no method finds one.
///
/// It holds where it is defined, which may exclude values of the parameters: `x^(n + 1)/(n + 1)`.
pub fn antiderivative(
    integrand: &Expr,
    var: &Name,
    context: &Context,
) -> Result<Option<Expr>, Stop> {
    if integrand.has_infinity() {
        return Ok(None);
    }
    let mut integrator = Integrator::new(integrand, var, context);
    let found = integrator.search(integrand, var)?;
    found
        .map(|formal| finish::finish(&formal, integrand, var, context))
        .transpose()
}
