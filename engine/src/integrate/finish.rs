//! Makes a formal antiderivative real wherever the integrand is, and short.
//!
//! `log(u)`, `log(-u)` and `log(abs(u))` have one derivative, as have `atanh(u)` and `atanh(1/u)`,
//! so each that the search brought in may be exchanged for the one that is real.

use std::collections::BTreeMap;

use veracas_numeric::Field;
use veracas_parser::{Function, Name};

use super::samples::is_seen_negative;
use super::shapes::{as_radical, is_rational, nodes_with, partition};
use crate::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use crate::simplify::{cost, is_too_big, polish, refine};
use crate::zero::prove_zero;
use crate::{Context, Expr, Kind, Signs, Stop, distribute, rational, simplify};

/// Larger parts are left as they are.
const LARGEST_TO_TIDY: usize = 1_500;
const LARGEST_TO_SIMPLIFY: usize = 80;
/// An answer is short if it is no more than this many characters longer than twice the integrand.
const SHORT_BY: usize = 24;

pub(super) fn finish(
    formal: &Expr,
    integrand: &Expr,
    x: &Name,
    context: &Context,
) -> Result<Expr, Stop> {
    let mut context = context.clone();
    let is_real = context.field == Field::Real;
    if is_real {
        assume_domain(integrand, &mut context, |_| true);
    }
    let plain = refine(
        &formal.transform(|node| split_logarithm(node, integrand, x)),
        &context,
    );
    let tidied = tidy(
        if plain.is_undefined() { formal } else { &plain },
        integrand,
        x,
        &context,
    )?;
    // A polylogarithm's derivative has a logarithm of its own, which those beside it must match.
    let is_loose_polylog = |node: &Expr| matches!(node.kind(), Kind::Call(Function::Polylog, args) if args[1].symbols().len() > 1);
    // Where the simplifier has made `u/abs(u)` a sign, the answer would have a value at its jump.
    let tidied = tidied.transform(|node| match node.argument_of(Function::Sign) {
        Some(u) if u.contains(x) && !formal.has(node) => u / u.abs(),
        _ => node.clone(),
    });
    if !is_real || tidied.has_i() || tidied.any(is_loose_polylog) {
        return Ok(tidied);
    }
    let general = context.clone();
    assume_domain(&tidied, &mut context, |part| !part.contains(x));
    tidied.try_transform(|node| match node.as_unary() {
        Some((function, u)) if u.contains(x) && !integrand.has(node) => {
            Ok(real_form(function, u, &general, &context)?.unwrap_or_else(|| node.clone()))
        }
        _ => Ok(node.clone()),
    })
}

/// Assumes what makes the `chosen` radicands and arguments of `expr` real.
fn assume_domain(expr: &Expr, context: &mut Context, chosen: impl Fn(&Expr) -> bool) {
    let mut facts = Vec::new();
    expr.descend(|node| {
        facts.extend(match (as_radical(node), node.as_unary()) {
            (Some((base, _)), _) => Some((base.clone(), Signs::NON_NEGATIVE)),
            (_, Some((Function::Log, u))) => Some((u.clone(), Signs::POSITIVE)),
            (_, Some((Function::Asin | Function::Acos | Function::Atanh, u))) => {
                Some((1 - u.pow(2), Signs::NON_NEGATIVE))
            }
            (_, Some((Function::Asec | Function::Acsc | Function::Acoth, u))) => {
                Some((u.pow(2) - 1, Signs::NON_NEGATIVE))
            }
            (_, Some((Function::Acosh, u))) => Some((u - 1, Signs::NON_NEGATIVE)),
            _ => None,
        });
        node.binder().is_none()
    });
    for (part, signs) in facts {
        if chosen(&part) && !part.is_constant() && context.signs(&part).may_be(signs) {
            context.assume_signs(&part, signs);
        }
    }
}

/// Takes constant factors and powers out of a logarithm that the search brought in.
fn split_logarithm(node: &Expr, integrand: &Expr, x: &Name) -> Expr {
    let Some(u) = node
        .argument_of(Function::Log)
        .filter(|u| u.contains(x) && !integrand.has(node))
    else {
        return node.clone();
    };
    match u.kind() {
        Kind::Pow(base, exponent) if !base.contains(x) || !exponent.contains(x) => {
            exponent * base.log()
        }
        _ => node.clone(),
    }
}

/// `context` also assumes that the roots of parameters are real, which `general` does not.
fn real_form(
    function: Function,
    u: &Expr,
    general: &Context,
    context: &Context,
) -> Result<Option<Expr>, Stop> {
    let is_nonnegative = |v: &Expr| {
        Ok::<_, Stop>(
            !is_seen_negative(v, context)?
                && (context.signs(v).is_nonnegative()
                    || prove_zero(&(v.abs() - v), context)?.is_some()),
        )
    };
    // `abs` is not analytic: it would spoil an answer that holds for any sign of a radicand.
    let has_loose_root = u.any(|node| {
        as_radical(node).is_some_and(|(base, _)| !general.signs(base).is_nonnegative())
    });
    let log_of_magnitude = |v: Expr| {
        if has_loose_root {
            v.pow(2).log() / 2
        } else {
            v.abs().log()
        }
    };
    Ok(match function {
        Function::Log | Function::Ci | Function::Chi if is_nonnegative(u)? => None,
        Function::Log | Function::Ci | Function::Chi if is_nonnegative(&-u)? => {
            Some((-u).apply(function))
        }
        Function::Log => Some(log_of_magnitude(u.clone())),
        Function::Ci | Function::Chi => Some(u.abs().apply(function)),
        Function::Atanh if is_nonnegative(&(1 - u.pow(2)))? => None,
        Function::Atanh if is_nonnegative(&(u.pow(2) - 1))? => {
            Some(u.recip().apply(Function::Atanh))
        }
        Function::Atanh => {
            Some(log_of_magnitude(rational::cancel(&((1 + u) / (1 - u)), context)?) / 2)
        }
        _ => None,
    })
}

/// Gathers the terms by their functions, drops the constant, and writes each coefficient at its shortest.
fn tidy(expr: &Expr, integrand: &Expr, x: &Name, context: &Context) -> Result<Expr, Stop> {
    if expr.size() > LARGEST_TO_TIDY || is_too_big(expr) {
        return Ok(expr.clone());
    }
    let inner = expr.try_transform(|node| match node.as_unary() {
        Some((function, u)) if u.contains(x) && u.size() > 3 => {
            Ok::<_, Stop>(shortest(u, context)?.apply(function))
        }
        _ => match as_radical(node) {
            Some((base, exponent)) if base.is_sum() && base.size() > 7 && !integrand.has(base) => {
                Ok(cheapest(base.clone(), Stop::attempt(distribute(base, context))?).pow(exponent))
            }
            _ => Ok(node.clone()),
        },
    })?;
    let (mut apart, mut by_outer) = (Vec::new(), BTreeMap::<Expr, Vec<Expr>>::new());
    for (functions, coefficient) in grouped(&inner, x) {
        let coefficient = if functions.is_one() {
            coefficient.split_terms(x).1
        } else {
            coefficient
        };
        let term = join(&coefficient, &functions, context)?;
        by_outer
            .entry(partition(&functions, |factor| is_of_waves_or_growth(factor, x)).1)
            .or_default()
            .push(term);
    }
    // Terms that differ only in waves and exponentials may be shorter over one denominator.
    for (outer, terms) in by_outer {
        let (sum, outer_is_one) = (Expr::add(terms), outer.is_one());
        let joined = if sum.is_sum() {
            Some(shortest(&sum.terms().iter().map(|term| term / &outer).sum(), context)? * outer)
        } else {
            None
        };
        let best = cheapest(sum, joined);
        let simplified = if outer_is_one && best.is_sum() {
            simplified(&best, integrand, context)?
        } else {
            None
        };
        apart.push(cheapest(best, simplified));
    }
    let gathered = Expr::add(apart);
    let simplified = simplified(&gathered, integrand, context)?;
    Ok(cheapest(gathered, simplified))
}

/// Over the complex numbers, so that it holds for parameters of either sign. Logarithms are not yet real, and stay.
fn simplified(expr: &Expr, integrand: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    if expr.size() > LARGEST_TO_SIMPLIFY
        || expr.any(|node| node.argument_of(Function::Log).is_some())
    {
        return Ok(None);
    }
    // The simplifier costs more than the whole search, and gains little on what is short already.
    let polished = polish(expr);
    if cost(&polished) <= 2 * cost(integrand) + SHORT_BY {
        return Ok(Some(polished));
    }
    Stop::attempt(simplify(expr, &context.over(Field::Complex)))
}

fn is_of_waves_or_growth(factor: &Expr, x: &Name) -> bool {
    let is_other = |node: &Expr| match node.kind() {
        Kind::Call(..) => CIRCULAR.read(node).or(HYPERBOLIC.read(node)).is_none(),
        Kind::Pow(base, exponent) => base.contains(x) && exponent.as_integer().is_none(),
        _ => false,
    };
    nodes_with(factor, x, is_other).is_empty()
}

/// The products of functions in `expr`, each with its coefficient, a rational function of `x`.
pub(super) fn grouped(expr: &Expr, x: &Name) -> Vec<(Expr, Expr)> {
    let mut groups: BTreeMap<Expr, Vec<Expr>> = BTreeMap::new();
    for (coefficient, functions) in spread(expr, x) {
        groups.entry(functions).or_default().push(coefficient);
    }
    groups
        .into_iter()
        .map(|(functions, coefficients)| (functions, Expr::add(coefficients)))
        .collect()
}

/// The terms, each as a rational function of `x` and a product of other functions.
fn spread(expr: &Expr, x: &Name) -> Vec<(Expr, Expr)> {
    match expr.kind() {
        _ if is_rational(expr, x) => vec![(expr.clone(), Expr::one())],
        Kind::Add(terms) => terms.iter().flat_map(|term| spread(term, x)).collect(),
        Kind::Mul(factors) => {
            factors
                .iter()
                .fold(vec![(Expr::one(), Expr::one())], |so_far, factor| {
                    let more = spread(factor, x);
                    let pairs = so_far.iter().flat_map(|(a, f)| {
                        more.iter().map(move |(b, g)| {
                            (a * b, partition(&(f * g), |factor| is_rational(factor, x)))
                        })
                    });
                    pairs
                        .map(|(coefficient, (freed, functions))| (coefficient * freed, functions))
                        .collect()
                })
        }
        Kind::Pow(base, exponent) if is_rational(base, x) => {
            let whole = Expr::from(exponent.split_offset().0.floor());
            vec![(base.pow(&whole), base.pow(exponent - whole))]
        }
        _ => vec![(Expr::one(), expr.clone())],
    }
}

/// The product, with whole powers of each radicand moved to where it is shortest.
fn join(coefficient: &Expr, functions: &Expr, context: &Context) -> Result<Expr, Stop> {
    let (mut coefficient, mut functions) = (shortest(coefficient, context)?, functions.clone());
    for radical in functions.clone().factors().iter().filter(|factor| matches!(factor.kind(), Kind::Pow(base, exponent) if exponent.as_integer().is_none() && !base.is_constant())) {
        for step in [radical.base().clone(), radical.base().recip()] {
            loop {
                let moved = (shortest(&rational::cancel(&(&coefficient / &step), context)?, context)?, &functions * &step);
                if cost(&moved.0) >= cost(&coefficient) {
                    break;
                }
                (coefficient, functions) = moved;
            }
        }
    }
    Ok(Expr::factored([coefficient, functions]))
}

/// Such as `2*x + 1`, which has no other form.
fn is_primitive_linear(expr: &Expr) -> bool {
    matches!(expr.terms(), [number, term] if number.is_number() && matches!(term.symbolic_factors(), [only] if only.size() == 1))
        && expr.content().is_one()
        && !expr.terms().iter().all(Expr::looks_negative)
}

fn shortest(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    if !expr.any(Expr::is_sum) || is_primitive_linear(expr) || is_too_big(expr) {
        return Ok(expr.clone());
    }
    let together = Stop::attempt(rational::together(expr, context))?;
    let factored = together
        .as_ref()
        .map(|together| Stop::attempt(rational::factor(together, context)))
        .transpose()?
        .flatten();
    Ok(cheapest(
        expr.clone(),
        [
            Stop::attempt(distribute(expr, context))?,
            together,
            factored,
        ]
        .into_iter()
        .flatten(),
    ))
}

fn cheapest(first: Expr, others: impl IntoIterator<Item = Expr>) -> Expr {
    others
        .into_iter()
        .filter(|other| !other.is_undefined())
        .fold(first, |best, other| {
            if cost(&other) < cost(&best) {
                other
            } else {
                best
            }
        })
}
