//! The laws of logarithms, applied only where the signs allow.

use std::collections::BTreeMap;

use veracas_numeric::Rational;
use veracas_numeric::integer::Signed;
use veracas_parser::Function::{Abs, Log};

use crate::expr::radical::coprime_powers;
use crate::{Context, Expr, Kind, Signs, Stop, rational};

/// Logarithms are not combined if that raises an argument to a higher power than this.
const HIGHEST_POWER: i64 = 32;
/// A longer argument is not factored.
const MOST_FACTORED_NODES: usize = 60;

/// Splits logarithms of products, powers and rationals; with `factoring`, of sums that factor too.
pub fn expand_logs(expr: &Expr, factoring: bool, context: &Context) -> Result<Expr, Stop> {
    expr.try_transform(|node| {
        let Some(argument) = node.argument_of(Log) else {
            return Ok(node.clone());
        };
        let is_factored = factoring
            && argument.size() <= MOST_FACTORED_NODES
            && !crate::simplify::is_too_big(argument);
        let factored = if is_factored {
            Stop::attempt(rational::factor(argument, context))?
        } else {
            None
        };
        Ok(split(
            factored.as_ref().unwrap_or(argument),
            context.signs(argument).is_positive(),
            context,
        ))
    })
}

/// `log(x)`, where `x` is not zero.
fn split(x: &Expr, is_positive: bool, context: &Context) -> Expr {
    let signs = |part: &Expr| context.signs(part) & Signs::NON_ZERO;
    match x.kind() {
        Kind::Number(value) if *value > Rational::ZERO => {
            let below = value.denominator().clone().into();
            let primes = coprime_powers([
                (value.numerator(), &Rational::ONE),
                (&below, &Rational::NEG_ONE),
            ]);
            primes
                .into_iter()
                .map(|(prime, count)| Expr::from(prime).log() * count)
                .sum()
        }
        Kind::Pow(base, exponent)
            if signs(base).is_positive()
                && signs(exponent).is_real()
                && !exponent.has_infinity() =>
        {
            let may_vanish = context.signs(base).may_be(Signs::ZERO)
                && context.signs(exponent).may_be(Signs::ZERO);
            if may_vanish {
                x.log()
            } else {
                exponent * split(base, true, context)
            }
        }
        Kind::Pow(base, exponent)
            if signs(base).is_negative() && exponent.is_number() && context.is_even(exponent) =>
        {
            exponent * split(&-base, true, context)
        }
        Kind::Pow(base, exponent)
            if is_positive
                && exponent.is_number()
                && signs(base).is_real()
                && context.is_odd(exponent) =>
        {
            exponent * split(base, true, context)
        }
        Kind::Call(Abs, args) if matches!(args[0].kind(), Kind::Mul(_) | Kind::Pow(..)) => {
            let each = args[0]
                .factors()
                .iter()
                .map(|factor| match factor.as_power() {
                    (base, exponent) if exponent.is_number() => exponent * base.abs().log(),
                    _ => factor.abs().log(),
                });
            each.sum()
        }
        Kind::Mul(factors) => {
            let (mut logs, mut rest) = (Vec::new(), Vec::new());
            for factor in factors {
                if signs(factor).is_positive() {
                    logs.push(split(factor, true, context));
                } else if signs(factor).is_negative() && factor.as_i64() != Some(-1) {
                    let (base, exponent) = factor.as_power();
                    let flipped = if context.is_odd(&exponent) {
                        (-base).pow(exponent)
                    } else {
                        -factor
                    };
                    logs.push(if matches!(flipped.kind(), Kind::Mul(_)) {
                        flipped.log()
                    } else {
                        split(&flipped, true, context)
                    });
                    rest.push(Expr::from(-1));
                } else {
                    rest.push(factor.clone());
                }
            }
            let rest = Expr::mul(rest);
            logs.push(if matches!(rest.kind(), Kind::Mul(_)) {
                rest.log()
            } else {
                split(&rest, is_positive, context)
            });
            Expr::add(logs)
        }
        _ => x.log(),
    }
}

/// Joins the terms of a sum that are like multiples of logarithms of positive values.
/// `tidy` is given each new argument.
pub fn combine_logs(
    expr: &Expr,
    context: &Context,
    mut tidy: impl FnMut(&Expr) -> Result<Expr, Stop>,
) -> Result<Expr, Stop> {
    let mut terms = Vec::new();
    let mut groups = BTreeMap::<Expr, Vec<(Rational, &Expr)>>::new();
    for term in expr.terms() {
        let is_usable = |factor: &&Expr| {
            factor
                .argument_of(Log)
                .is_some_and(|x| context.signs(x).is_nonnegative())
        };
        match term
            .factors()
            .iter()
            .find(is_usable)
            .and_then(|log| Some((log, log.argument_of(Log)?)))
        {
            Some((log, argument)) => {
                let (multiple, rest) = (term / log).split_coefficient();
                groups.entry(rest).or_default().push((multiple, argument));
            }
            None => terms.push(term.clone()),
        }
    }
    for (rest, members) in groups {
        let multiples = members
            .iter()
            .enumerate()
            .map(|(k, (multiple, _))| Expr::symbol("t").pow(k) * multiple);
        let mut unit = Expr::add(multiples).content();
        if members.iter().all(|(multiple, _)| multiple.is_negative()) {
            unit = -unit;
        }
        let is_small = |multiple: &Rational| {
            Expr::from(multiple / &unit)
                .as_i64()
                .is_some_and(|n| n.abs() <= HIGHEST_POWER)
        };
        if members.len() > 1 && members.iter().all(|(multiple, _)| is_small(multiple)) {
            let product: Expr = members
                .iter()
                .map(|(multiple, x)| x.pow(multiple / &unit))
                .product();
            terms.push(tidy(&product)?.log() * rest * unit);
        } else {
            terms.extend(
                members
                    .iter()
                    .map(|(multiple, x)| x.log() * &rest * multiple),
            );
        }
    }
    Ok(Expr::add(terms))
}
