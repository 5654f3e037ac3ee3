//! Euler's formula, in both directions.

use veracas_parser::Function::*;

use super::angles::{CIRCULAR, Family, HYPERBOLIC};
use crate::{Context, Expr, Kind, Stop, distribute, expand};

fn family_to_exp(family: Family, expr: &Expr) -> Expr {
    let unit = if family == CIRCULAR {
        Expr::i()
    } else {
        Expr::one()
    };
    expr.transform(|node| {
        let Some((angle, sines, cosines)) = family.read(node) else {
            return node.clone();
        };
        let exponent: Expr = angle.terms().iter().map(|term| term * &unit).sum();
        let (up, down) = (exponent.exp(), (-exponent).exp());
        let scale = (&unit * 2).pow(-sines) * Expr::from(2).pow(-cosines);
        Expr::mul([scale, (&up - &down).pow(sines), (up + down).pow(cosines)])
    })
}

pub fn hyperbolic_to_exp(expr: &Expr) -> Expr {
    family_to_exp(HYPERBOLIC, expr)
}

pub fn inverse_hyperbolic_to_logs(expr: &Expr) -> Expr {
    expr.transform(|node| match node.as_unary() {
        Some((Asinh, x)) => (x + (x.pow(2) + 1).sqrt()).log(),
        Some((Acosh, x)) => (x + (x - 1).sqrt() * (x + 1).sqrt()).log(),
        Some((Atanh, x)) => ((1 + x).log() - (1 - x).log()) / 2,
        _ => node.clone(),
    })
}

/// Circular and hyperbolic functions become exponentials, and inverse hyperbolic ones logarithms.
/// If there are none, `a^x` becomes `exp(x*log(a))` for positive `a`.
pub fn to_exp(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let rewritten = inverse_hyperbolic_to_logs(&family_to_exp(CIRCULAR, &hyperbolic_to_exp(expr)));
    if rewritten != *expr {
        return distribute(&rewritten, context);
    }
    Ok(expr.transform(|node| match node.kind() {
        Kind::Pow(base, exponent) if !exponent.is_number() && context.signs(base).is_positive() => {
            (exponent * base.log()).exp()
        }
        _ => node.clone(),
    }))
}

/// `exp(a + i*b)` becomes `exp(a)*(cos(b) + i*sin(b))`, and likewise a root of -1.
pub fn exp_to_trig(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let cis = |angle: Expr| angle.cos() + Expr::i() * angle.sin();
    expr.try_transform(|node| match node.kind() {
        Kind::Pow(base, exponent) if base.as_i64() == Some(-1) && exponent.is_number() => {
            Ok(cis(exponent * Expr::pi()))
        }
        Kind::Pow(_, exponent) if node.as_exp().is_some() && exponent.has_i() => {
            let terms = distribute(exponent, context)?.terms().to_vec();
            let (turning, rest): (Vec<_>, Vec<_>) = terms
                .into_iter()
                .partition(|term| term.factors().contains(&Expr::i()));
            Ok(Expr::add(rest).exp() * cis(turning.iter().map(|term| term / Expr::i()).sum()))
        }
        _ => Ok(node.clone()),
    })
}

pub fn exp_to_hyperbolic(expr: &Expr) -> Expr {
    expr.transform(|node| {
        node.as_exp()
            .map_or_else(|| node.clone(), |x| x.cosh() + x.sinh())
    })
}

/// Imaginary exponentials become circular functions; if there are none, real ones become
/// hyperbolic functions.
pub fn to_trig(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let circular = exp_to_trig(&expand(expr, context)?, context)?;
    if expr.any(|node| node.as_exp().is_some_and(Expr::has_i))
        || CIRCULAR.occurs_in(&circular) != CIRCULAR.occurs_in(expr)
    {
        return expand(&circular, context);
    }
    let hyperbolic = exp_to_hyperbolic(expr);
    if hyperbolic == *expr {
        Ok(hyperbolic)
    } else {
        expand(&hyperbolic, context)
    }
}
