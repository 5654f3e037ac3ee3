//! Multiplying out products and whole powers of sums.

use crate::poly::{Monomial, Poly};
use crate::rational::Kernels;
use crate::{Context, Expr, Kind, Stop};
use veracas_numeric::Exhausted;
use veracas_numeric::integer::Signed;

/// Multiplies out everywhere, inside functions too. A denominator keeps its factors, and is
/// shared out among the terms above it.
pub fn expand(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    expr.try_transform(|node| distribute(node, context))?
        .defined()
}

/// As [`expand`], but the arguments of functions, radicands and denominators stay as they are.
pub fn distribute(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let mut expr = expr.clone();
    // A root raised to its index may leave a new sum to multiply by.
    while !expr.has_infinity() && expr.terms().iter().any(is_expandable) {
        let mut kernels = Kernels::default();
        let poly = polynomial(&expr, &mut kernels, context)?;
        expr = kernels.try_expr(&poly, context)?;
    }
    Ok(expr)
}

fn is_expandable(term: &Expr) -> bool {
    term.factors().iter().any(|factor| match factor.kind() {
        Kind::Pow(base, exponent) => {
            base.is_sum()
                && exponent
                    .as_integer()
                    .is_some_and(|count| !count.is_negative())
        }
        _ => factor.is_sum(),
    })
}

fn polynomial(expr: &Expr, kernels: &mut Kernels, context: &Context) -> Result<Poly, Stop> {
    let budget = context.budget;
    budget.poll()?;
    Ok(match expr.kind() {
        Kind::Number(value) => Poly::constant(value.clone()),
        Kind::Add(terms) => {
            let each = terms.iter().map(|term| polynomial(term, kernels, context));
            each.collect::<Result<Vec<_>, _>>()?.into_iter().sum()
        }
        Kind::Mul(factors) => factors.iter().try_fold(Poly::one(), |product, factor| {
            Ok::<_, Stop>(product.times(&polynomial(factor, kernels, context)?, budget)?)
        })?,
        Kind::Pow(base, exponent) if is_expandable(expr) => {
            let count = exponent
                .as_i64()
                .and_then(|count| u32::try_from(count).ok());
            polynomial(base, kernels, context)?.pow(count.ok_or(Exhausted::Memory)?, budget)?
        }
        Kind::Pow(base, exponent) if matches!(exponent.as_i64(), Some(1..=0xffff)) => {
            let count = exponent.as_i64().unwrap_or(1) as u32;
            Poly::term(Monomial::power(kernels.index(base), count), 1.into())
        }
        _ => Poly::variable(kernels.index(expr)),
    })
}
