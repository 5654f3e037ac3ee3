//! Circular and hyperbolic quotients in lowest terms.
//!
//! With `t = tan(a/2)` for each independent angle `a`, a quotient is a rational function, and an
//! ordinary gcd finds every common factor (the idea of Mulholland and Monagan's trigonometric
//! simplification).

use std::collections::BTreeMap;

use veracas_numeric::Rational;

use super::trig::{HIGHEST_DEGREE, MOST_TERMS, calls, degree};
use crate::poly::{Monomial, Poly};
use crate::rational::Kernels;
use crate::rewrite::angles::Family;
use crate::{Context, Expr, Kind, Stop};

/// The angles of which every angle in `expr` is a sum of whole multiples.
fn base_angles(family: Family, expr: &Expr) -> BTreeMap<Expr, Rational> {
    let mut multiples = BTreeMap::<Expr, Vec<Expr>>::new();
    for (angle, ..) in calls(family, expr)
        .into_iter()
        .filter_map(|call| family.read(call))
    {
        for term in angle.terms().iter().filter(|term| !is_known(family, term)) {
            let (multiple, rest) = term.split_coefficient();
            let seen = multiples.entry(rest).or_default();
            seen.push(Expr::symbol("t").pow(seen.len()) * multiple);
        }
    }
    multiples
        .into_iter()
        .map(|(rest, seen)| (rest, Expr::add(seen).content()))
        .collect()
}

/// Whether the sine and the cosine of an angle can be written without the family.
fn is_known(family: Family, angle: &Expr) -> bool {
    let (sin, cos) = family.pair(angle);
    !family.occurs_in(&sin) && !family.occurs_in(&cos)
}

/// The numerator and the denominator with no common factor, as polynomials in sines and cosines.
pub fn lowest_terms(
    family: Family,
    expr: &Expr,
    context: &Context,
) -> Result<Option<(Expr, Expr)>, Stop> {
    let units = base_angles(family, expr);
    let count_in = |term: &Expr| {
        let (multiple, rest) = term.split_coefficient();
        units
            .get_key_value(&rest)
            .filter(|_| !is_known(family, term))
            .map(|(rest, unit)| (rest, multiple / unit))
    };
    let degree_in = |base: &Expr| {
        let weight = |angle: &Expr| {
            let counts = angle
                .terms()
                .iter()
                .filter_map(count_in)
                .filter(|(rest, _)| *rest == base);
            counts.map(|(_, count)| count.to_f64().value().abs()).sum()
        };
        degree(family, expr, &weight)
    };
    let degrees: Vec<f64> = units.keys().map(degree_in).collect();
    if degrees
        .iter()
        .any(|degree| *degree > f64::from(HIGHEST_DEGREE))
        || degrees
            .iter()
            .map(|degree| 2.0 * degree + 1.0)
            .product::<f64>()
            > MOST_TERMS
    {
        return Ok(None);
    }
    let tangents: Vec<_> = (0..units.len())
        .map(|k| Expr::symbol(format!("#t{k}")))
        .collect();
    let mut replacements = Vec::new();
    for call in calls(family, expr) {
        let Some((angle, sines, cosines)) = family.read(call) else {
            continue;
        };
        let (mut pair, mut scale) = ((Expr::zero(), Expr::one()), Expr::one());
        for term in angle.terms() {
            let found = count_in(term).and_then(|(rest, count)| {
                Some((
                    units.keys().position(|key| key == rest)?,
                    Expr::from(count).as_i64()?,
                ))
            });
            let next = match found {
                Some((at, count)) => {
                    let (t, square) = (&tangents[at], tangents[at].pow(2) * family.sign);
                    scale *= (1 + &square).pow(-count.abs());
                    family.multiple(&(t * 2, 1 - square), count, context)?
                }
                None => family.pair(term),
            };
            pair = family.add(&pair, &next, context)?;
        }
        replacements.push((
            call.clone(),
            (pair.0 * &scale).pow(sines) * (pair.1 * scale).pow(cosines),
        ));
    }
    let rational = replace_arithmetic(expr, &replacements);
    let mut kernels = Kernels::with_variables(&tangents, &[&rational]);
    let (mut above, mut below) = kernels.reduced_fraction(&rational, context)?.into_parts();
    if above.is_zero() {
        return Ok(Some((Expr::zero(), Expr::one())));
    }
    for (var, (rest, unit)) in units.iter().enumerate() {
        let degree = above.degree(var).max(below.degree(var));
        let is_odd = degree % 2 == 1;
        let angle = rest.scale(unit) / if is_odd { 2 } else { 1 };
        let (sin, cos) = family.pair(&angle);
        let (sin, cos) = (kernels.index(&sin), kernels.index(&cos));
        for poly in [&mut above, &mut below] {
            *poly = homogenise(family, poly, var, degree, (sin, cos), context)?;
        }
    }
    let content = above.content() / below.content();
    let (top, bottom) = (
        Rational::from(content.numerator().clone()),
        Rational::from(content.denominator().clone()),
    );
    Ok(Some((
        kernels.expr(&above.primitive().scale(&top)),
        kernels.expr(&below.primitive().scale(&bottom)),
    )))
}

/// Replaces calls, but not inside other calls or roots.
pub fn replace_arithmetic(expr: &Expr, replacements: &[(Expr, Expr)]) -> Expr {
    match expr.kind() {
        Kind::Add(_) | Kind::Mul(_) => expr.map(|part| replace_arithmetic(part, replacements)),
        Kind::Pow(base, exponent) if exponent.as_integer().is_some() => {
            replace_arithmetic(base, replacements).pow(exponent)
        }
        _ => replacements
            .iter()
            .find(|(call, _)| call == expr)
            .map_or(expr, |(_, new)| new)
            .clone(),
    }
}

/// `cos(a/2)^degree * poly(tan(a/2))`. The two variables stand for the sine and the cosine of `a`
/// if the degree is even, and of `a/2` if it is odd.
fn homogenise(
    family: Family,
    poly: &Poly,
    var: usize,
    degree: u32,
    (sin, cos): (usize, usize),
    context: &Context,
) -> Result<Poly, Stop> {
    let budget = context.budget;
    let (s, c) = (Poly::variable(sin), Poly::variable(cos));
    let (sign, half) = (
        Rational::from(family.sign),
        Rational::ONE / Rational::from(2),
    );
    let (sine_squared, cosine_squared) = (
        (Poly::one() - c.clone()).scale(&(&half * &sign)),
        (Poly::one() + c.clone()).scale(&half),
    );
    let mut terms = Vec::new();
    for (power, coefficient) in poly.collect(var) {
        let rest = degree - power;
        let wave = if degree % 2 == 1 {
            let square = (Poly::one() - c.pow(2, budget)?).scale(&sign);
            square
                .pow(power / 2, budget)?
                .times_monomial(&Monomial::power(sin, power % 2).times(&Monomial::power(cos, rest)))
        } else {
            let even = sine_squared
                .pow(power / 2, budget)?
                .times(&cosine_squared.pow(rest / 2, budget)?, budget)?;
            if power % 2 == 1 {
                even.times(&s.scale(&half), budget)?
            } else {
                even
            }
        };
        terms.push(coefficient.times(&wave, budget)?);
    }
    Ok(terms.into_iter().sum())
}
