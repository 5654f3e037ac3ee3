//! Reading the shape of an integrand.

use veracas_numeric::Rational;

use super::search::need;
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::{Context, Expr, Kind, Stop, rational};

/// Whether `x` occurs only in the linear arguments of circular and hyperbolic functions.
pub(super) fn is_of_waves(expr: &Expr, x: &str) -> bool {
    match CIRCULAR.read(expr).or(HYPERBOLIC.read(expr)) {
        Some((angle, ..)) => is_linear(angle, x),
        None => {
            expr.as_symbol().is_none_or(|name| &**name != x)
                && expr
                    .children()
                    .iter()
                    .all(|child| !child.contains(x) || is_of_waves(child, x))
        }
    }
}

pub(super) fn is_rational(expr: &Expr, x: &str) -> bool {
    !expr.contains(x)
        || match expr.kind() {
            Kind::Symbol(_) => true,
            Kind::Add(parts) | Kind::Mul(parts) => parts.iter().all(|part| is_rational(part, x)),
            Kind::Pow(base, exponent) => exponent.as_integer().is_some() && is_rational(base, x),
            _ => false,
        }
}

pub(super) fn is_polynomial(expr: &Expr, x: &str) -> bool {
    is_rational(expr, x)
        && nodes_with(
            expr,
            x,
            |node| matches!(node.kind(), Kind::Pow(_, exponent) if exponent.looks_negative()),
        )
        .is_empty()
}

/// Whether it is written as a polynomial of degree at most 1.
pub(super) fn is_linear(expr: &Expr, x: &str) -> bool {
    !expr.contains(x)
        || match expr.kind() {
            Kind::Symbol(_) => true,
            Kind::Add(terms) => terms.iter().all(|term| is_linear(term, x)),
            Kind::Mul(factors) => {
                matches!(Vec::from_iter(factors.iter().filter(|factor| factor.contains(x)))[..], [only] if is_linear(only, x))
            }
            _ => false,
        }
}

/// The distinct nodes that hold `x` and pass `test`, parents first.
pub(super) fn nodes_with(expr: &Expr, x: &str, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
    expr.find_all(|node| node.contains(x) && test(node))
}

/// The base and the exponent of a power with a fraction for exponent.
pub(super) fn as_radical(expr: &Expr) -> Option<(&Expr, &Rational)> {
    match expr.kind() {
        Kind::Pow(base, exponent) if exponent.as_integer().is_none() => {
            Some((base, exponent.as_rational()?))
        }
        _ => None,
    }
}

/// The product of the factors that pass `test`, and that of the others.
pub(super) fn partition(product: &Expr, test: impl Fn(&Expr) -> bool) -> (Expr, Expr) {
    let (passed, others): (Vec<_>, Vec<_>) = product.factors().iter().cloned().partition(test);
    (Expr::mul(passed), Expr::mul(others))
}

/// Rewrites from the root down; `change` gives `None` to go on into a node.
pub(super) fn rewrite(expr: &Expr, x: &str, change: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
    if !expr.contains(x) {
        return expr.clone();
    }
    change(expr).unwrap_or_else(|| expr.map(|child| rewrite(child, x, change)))
}

/// The largest expression of which all are whole multiples, and those multiples. Its sign is the first's.
pub(super) fn common_measure(
    exprs: &[Expr],
    context: &Context,
) -> Result<Option<(Expr, Vec<i64>)>, Stop> {
    let first = need!(exprs.first());
    let mut ratios = Vec::new();
    for expr in exprs {
        let ratio = expr / first;
        let ratio = if ratio.is_number() {
            ratio
        } else {
            rational::cancel(&ratio, context)?
        };
        ratios.push(need!(ratio.as_rational()).clone());
    }
    let marked = ratios
        .iter()
        .enumerate()
        .map(|(index, ratio)| Expr::symbol(index.to_string()) * ratio);
    let unit = Expr::add(marked).content();
    let multiples: Option<Vec<i64>> = ratios
        .iter()
        .map(|ratio| Expr::from(ratio / &unit).as_i64())
        .collect();
    Ok(multiples.map(|multiples| (first * unit, multiples)))
}
