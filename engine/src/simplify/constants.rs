//! Constants: algebraic numbers of low degree, nested square roots, and sums of arctangents.

use std::cmp::Ordering;

use veracas_numeric::{Rational, RealAlgebraic};
use veracas_parser::Function::*;

use super::forms::tidy;
use crate::expr::radical;
use crate::functions::circular::split_pi;
use crate::rational::Kernels;
use crate::{Context, Expr, Kind, Stop, distribute};

const MOST_NODES: usize = 80;
/// Arithmetic stops before the degree of a result could pass this.
const HIGHEST_DEGREE: usize = 36;
const DEEPEST_NESTING: usize = 3;

/// The exact value of a real constant made of roots and of circular functions of simple angles.
fn algebraic(expr: &Expr, context: &Context) -> Result<Option<RealAlgebraic>, Stop> {
    let budget = context.budget;
    macro_rules! known {
        ($value:expr) => {
            match $value {
                Some(value) => value,
                None => return Ok(None),
            }
        };
    }
    Ok(match expr.kind() {
        Kind::Number(value) => Some(value.clone().into()),
        Kind::Add(items) | Kind::Mul(items) => {
            let mut total = known!(algebraic(&items[0], context)?);
            for item in &items[1..] {
                let next = known!(
                    algebraic(item, context)?
                        .filter(|next| next.degree() * total.degree() <= HIGHEST_DEGREE)
                );
                total = known!(if expr.is_sum() {
                    total.add(&next, budget)?
                } else {
                    total.mul(&next, budget)?
                });
            }
            Some(total)
        }
        Kind::Pow(base, exponent) => {
            let (count, index) = known!(exponent.as_ratio().filter(|(count, _)| count.abs() <= 64));
            let mut value = known!(algebraic(base, context)?);
            if index > 1 {
                known!(
                    (value.sign() == Ordering::Greater
                        && value.degree() * index as usize <= HIGHEST_DEGREE)
                        .then_some(())
                );
                value = known!(value.nth_root(index as u32, budget)?);
            }
            value.pow(count, budget)?
        }
        Kind::Call(Cbrt, args) => {
            known!(algebraic(&args[0], context)?.filter(|x| x.degree() * 3 <= HIGHEST_DEGREE))
                .nth_root(3, budget)?
        }
        Kind::Call(function @ (Sin | Cos | Tan | Cot | Sec | Csc), args) => {
            let (multiple, rest) = split_pi(&args[0]);
            known!((rest.is_zero() && *multiple.denominator() <= 36u8.into()).then_some(()));
            match function {
                Cos => RealAlgebraic::cos_pi(&multiple, budget)?,
                Sin => {
                    RealAlgebraic::cos_pi(&(Rational::ONE / Rational::from(2) - multiple), budget)?
                }
                _ => algebraic(&crate::rewrite::angles::CIRCULAR.to_sin_cos(expr), context)?,
            }
        }
        Kind::RootOf {
            polynomial,
            var,
            index,
        } => {
            let mut kernels = Kernels::with_variables(&[var.into()], &[]);
            let poly = known!(
                kernels
                    .polynomial(polynomial, context)?
                    .filter(|poly| poly.degree(0) as usize <= HIGHEST_DEGREE)
            );
            let dense = known!(poly.to_dense(0, budget)?);
            known!((dense.square_free_part(budget)?.degree() == dense.degree()).then_some(()));
            RealAlgebraic::real_roots(&dense, budget)?
                .into_iter()
                .nth(*index as usize)
        }
        _ => None,
    })
}

/// The constant in radicals, if a power of it is rational or quadratic.
fn closed_form(expr: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    let is_plain = expr.terms().iter().all(|term| {
        term.symbolic_factors()
            .iter()
            .all(|factor| radical::parts(factor).is_some())
    });
    if is_plain || expr.size() > MOST_NODES {
        return Ok(None);
    }
    let Some(value) = algebraic(expr, context)? else {
        return Ok(None);
    };
    if let Some(rational) = value.as_rational() {
        return Ok(Some(rational.into()));
    }
    let (coefficients, degree) = (value.polynomial().coefficients(), value.degree());
    let sign = if value.sign() == Ordering::Less {
        -1
    } else {
        1
    };
    let at = |k: usize| Expr::from(&coefficients[k]) / &coefficients[degree];
    let only = |kept: usize| (1..degree).all(|k| k == kept || coefficients[k].is_zero());
    if only(0) {
        return Ok(Some(at(0).abs().pow(Expr::ratio(1, degree as i64)) * sign));
    }
    let half = degree / 2;
    if degree % 2 == 1 || !only(half) {
        return Ok(None);
    }
    let middle = -at(half) / 2;
    let Some(power) = value.pow(half as i64, context.budget)? else {
        return Ok(None);
    };
    let side = if power.cmp_rational(middle.coefficient()) == Ordering::Less {
        -1
    } else {
        1
    };
    let power = &middle + (middle.pow(2) - at(0)).sqrt() * side;
    Ok(Some(match half {
        1 => power,
        2 => denest(&power, context)?.unwrap_or_else(|| power.sqrt()) * sign,
        _ => (power * Expr::from(sign).pow(half)).pow(Expr::ratio(1, half as i64)) * sign,
    }))
}

/// The square root of a positive sum of square roots of rationals, as such a sum.
///
/// `sqrt(a + b)` is `sqrt((a + d)/2) ± sqrt((a - d)/2)` with `d = sqrt(a^2 - b^2)`, where `b` holds
/// the terms under one prime; the three new roots have one prime fewer.
fn denest(radicand: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    denest_within(radicand, DEEPEST_NESTING, context)
}

fn denest_within(radicand: &Expr, depth: usize, context: &Context) -> Result<Option<Expr>, Stop> {
    if !context.signs(radicand).is_nonnegative() {
        return Ok(None);
    }
    if !radicand.is_sum() {
        return Ok(radicand.is_number().then(|| radicand.sqrt()));
    }
    let square_under = |term: &Expr| match term.symbolic_factors() {
        [] => Some(1.into()),
        [root] if root.as_power().1.as_ratio() == Some((1, 2)) => root.base().as_integer().cloned(),
        _ => None,
    };
    let squares: Option<Vec<_>> = radicand.terms().iter().map(square_under).collect();
    let Some(squares) = squares.filter(|squares| depth > 0 && squares.len() <= 8) else {
        return Ok(None);
    };
    let one = Rational::ONE;
    let Some((prime, _)) =
        radical::coprime_powers(squares.iter().map(|square| (square, &one))).pop_last()
    else {
        return Ok(None);
    };
    let under = radicand
        .terms()
        .iter()
        .zip(&squares)
        .filter(|(_, square)| (*square % &prime).is_zero());
    let b: Expr = under.map(|(term, _)| term.clone()).sum();
    let a = radicand - &b;
    let sign = context.signs(&b);
    let Some(d) = denest_within(
        &distribute(&(a.pow(2) - b.pow(2)), context)?,
        depth - 1,
        context,
    )?
    else {
        return Ok(None);
    };
    let first = denest_within(&((&a + &d) / 2), depth - 1, context)?;
    let second = if first.is_some() {
        denest_within(&((a - d) / 2), depth - 1, context)?
    } else {
        None
    };
    Ok(first
        .zip(second)
        .filter(|_| sign.is_positive() || sign.is_negative())
        .map(|(first, second)| {
            if sign.is_positive() {
                first + second
            } else {
                first - second
            }
        }))
}

/// A sum of whole multiples of inverse circular functions of constants, as one arctangent and a
/// multiple of pi. The angles add as the arguments of a product of complex numbers.
fn add_angles(sum: &Expr, context: &Context) -> Result<Option<Expr>, Stop> {
    let (mut product, mut estimate, mut rest, mut count) = (Expr::one(), 0.0, Vec::new(), 0);
    for term in sum.terms() {
        let (multiple, call) = term.split_coefficient();
        let is_angle = matches!(call.as_unary(), Some((Atan | Asin | Acos, x)) if x.is_plainly_real() && x.size() <= 8);
        let tangent = is_angle
            .then(|| context.range(&call.tan()))
            .filter(|range| range.signs.is_positive());
        match (
            Expr::from(multiple).as_i64(),
            tangent.and_then(|range| range.low),
        ) {
            (Some(times @ -64..=64), Some(low)) => {
                let step = 1 + Expr::i() * call.tan() * times.signum();
                product = distribute(&(product * step.pow(times.abs())), context)?;
                estimate += times as f64 * low.value.to_f64().value().atan();
                count += times.abs();
            }
            _ => rest.push(term.clone()),
        }
    }
    let Some((across, up)) = super::complex_parts(&product, context)
        .filter(|_| count > 1 && product.size() <= MOST_NODES)
    else {
        return Ok(None);
    };
    let angle = if across.is_zero() {
        Expr::pi() / 2
    } else {
        tidy(&(&up / &across), context)?.atan()
    };
    let Some(low) = context
        .range(&(up / &across))
        .low
        .map(|low| low.value.to_f64().value().atan())
        .or(across.is_zero().then_some(std::f64::consts::FRAC_PI_2))
    else {
        return Ok(None);
    };
    let turns = (estimate - low) / std::f64::consts::PI;
    Ok(((turns - turns.round()).abs() < 1e-6)
        .then(|| Expr::add(rest) + angle + Expr::pi() * turns.round() as i64))
}

pub fn constant_forms(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    let mut forms = Vec::from_iter(closed_form(expr, context)?);
    forms.extend(add_angles(expr, context)?);
    let denested = expr.try_transform(|node| match node.kind() {
        Kind::Pow(base, exponent)
            if base.is_sum() && matches!(exponent.as_ratio(), Some((_, 2))) =>
        {
            Ok::<_, Stop>(
                denest(base, context)?.map_or_else(|| node.clone(), |root| root.pow(exponent * 2)),
            )
        }
        _ => Ok(node.clone()),
    })?;
    if denested != *expr {
        forms.push(tidy(&denested, context)?);
    }
    if expr.has_i()
        && let Some((re, im)) = super::complex_parts(expr, context)
    {
        forms.push(tidy(&re, context)? + tidy(&im, context)? * Expr::i());
    }
    Ok(forms)
}
