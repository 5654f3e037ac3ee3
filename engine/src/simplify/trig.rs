//! Short forms of circular and hyperbolic expressions: in powers or in multiple angles, factored or
//! not, and with quotients contracted to tangents and secants.

use std::collections::BTreeMap;

use veracas_parser::Function;

use super::cost::is_too_big;
use super::forms::{cheapest, factors, orient, tidy};
use super::half_angle::{lowest_terms, replace_arithmetic};
use crate::rational::Kernels;
use crate::rewrite::angles::Family;
use crate::{Context, Expr, Kind, Stop, distribute};

/// The most terms that a polynomial in the half-angle tangents may be expected to have.
pub const MOST_TERMS: f64 = 700.0;
pub const HIGHEST_DEGREE: u32 = 16;

/// The calls of the family that are reached through sums, products and whole powers.
pub fn calls(family: Family, expr: &Expr) -> Vec<&Expr> {
    let mut found = Vec::new();
    expr.descend(|node| {
        if family.read(node).is_some() && !found.contains(&node) {
            found.push(node);
        }
        match node.kind() {
            Kind::Pow(_, exponent) => exponent.as_integer().is_some(),
            kind => matches!(kind, Kind::Add(_) | Kind::Mul(_)),
        }
    });
    found
}

/// A bound on the degree in the family's calls, each counted with its `weight`.
pub fn degree(family: Family, expr: &Expr, weight: &impl Fn(&Expr) -> f64) -> f64 {
    match expr.kind() {
        Kind::Add(terms) => terms
            .iter()
            .map(|term| degree(family, term, weight))
            .fold(0.0, f64::max),
        Kind::Mul(factors) => factors
            .iter()
            .map(|factor| degree(family, factor, weight))
            .sum(),
        Kind::Pow(base, exponent) if exponent.as_integer().is_some() => {
            degree(family, base, weight) * exponent.coefficient().to_f64().value().abs()
        }
        _ => family.read(expr).map_or(0.0, |(angle, ..)| weight(angle)),
    }
}

/// Writes the sines and cosines of one angle in a product as tangents, secants or a double angle.
pub fn contract(family: Family, expr: &Expr) -> Expr {
    if expr.is_sum() {
        return expr.map(|term| contract(family, term));
    }
    let mut powers = BTreeMap::<&Expr, (i64, i64)>::new();
    let mut others = Vec::new();
    for factor in expr.factors() {
        match (family.read(factor.base()), factor.as_power().1.as_ratio()) {
            (Some((angle, sines, cosines)), Some((count, 1))) => {
                let total = powers.entry(angle).or_default();
                *total = (total.0 + sines * count, total.1 + cosines * count);
            }
            _ if factor.base().is_sum() && factor.as_power().1.as_integer().is_some() => {
                others.push(contract(family, factor.base()).pow(factor.as_power().1));
            }
            _ => others.push(factor.clone()),
        }
    }
    let plain = |angle: &Expr, sines: i64, cosines: i64| {
        angle.apply(family.sin).pow(sines) * angle.apply(family.cos).pow(cosines)
    };
    let mut chosen: Vec<_> = powers
        .iter()
        .map(|(angle, (s, c))| plain(angle, *s, *c))
        .collect();
    for (at, (angle, &(s, c))) in powers.iter().enumerate() {
        let shared = s.abs().min(c.abs()) * s.signum();
        let call = |function, count: i64| angle.apply(function).pow(count);
        let upright = |s: i64, c: i64| {
            plain(angle, s.max(0), c.max(0))
                * call(family.csc, -s.min(0))
                * call(family.sec, -c.min(0))
        };
        let mut options = vec![chosen[at].clone(), upright(s, c)];
        if s * c < 0 {
            let (rest, quotient) = (
                (s - shared, c + shared),
                if s > 0 {
                    call(family.tan, shared)
                } else {
                    call(family.cot, -shared)
                },
            );
            options.extend([
                &quotient * plain(angle, rest.0, rest.1),
                quotient * upright(rest.0, rest.1),
            ]);
        } else if s * c > 0 {
            options.push(
                ((*angle * 2).apply(family.sin) / 2).pow(shared)
                    * plain(angle, s - shared, c - shared),
            );
        }
        let whole = |option: &Expr| {
            let rest = chosen
                .iter()
                .enumerate()
                .filter(|(k, _)| *k != at)
                .map(|(_, other)| other);
            super::cost(&Expr::factored(
                rest.chain(&others).chain([option]).cloned(),
            ))
        };
        if let Some(best) = options.into_iter().min_by_key(whole) {
            chosen[at] = best;
        }
    }
    Expr::factored(others.into_iter().chain(chosen))
}

/// Replaces each square of a sine by cosines, or the other way round.
fn reduce_squares(
    family: Family,
    expr: &Expr,
    sines: bool,
    context: &Context,
) -> Result<Expr, Stop> {
    let reduce = |factor: &Expr| match (family.read(factor.base()), factor.as_power().1.as_i64()) {
        (Some((angle, s, c)), Some(count @ 2..))
            if (s, c) == if sines { (1, 0) } else { (0, 1) } =>
        {
            let (sin, cos) = family.pair(angle);
            let square = if sines {
                (1 - cos.pow(2)) * family.sign
            } else {
                1 - sin.pow(2) * family.sign
            };
            square.pow(count / 2) * factor.base().pow(count % 2)
        }
        _ => factor.clone(),
    };
    let terms = distribute(expr, context)?;
    distribute(
        &terms
            .terms()
            .iter()
            .map(|term| term.factors().iter().map(reduce).product::<Expr>())
            .sum(),
        context,
    )
}

pub fn is_small(family: Family, expr: &Expr) -> bool {
    let (count, degree) = (
        calls(family, expr).len() as f64,
        degree(family, expr, &|_| 1.0),
    );
    degree <= f64::from(2 * HIGHEST_DEGREE)
        && 2f64.powf(count.min(degree)) * degree <= MOST_TERMS
        && !is_too_big(expr)
}

/// Short forms of a polynomial in sines and cosines.
fn polynomial_forms(family: Family, expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    if !expr.is_sum() || !is_small(family, expr) {
        return Ok(vec![expr.clone()]);
    }
    let variants = |expr: &Expr| -> Result<Vec<Expr>, Stop> {
        let mut all = vec![expr.clone(), family.linearise(expr, context)?];
        for sines in [true, false] {
            let reduced = reduce_squares(family, expr, sines, context)?;
            if !all.contains(&reduced) {
                all.push(reduced);
            }
        }
        all.dedup();
        Ok(all)
    };
    let mut forms = Vec::new();
    for variant in variants(expr)? {
        let mut kernels = Kernels::new(&[&variant]);
        if let Some(poly) = kernels.polynomial(&variant, context)? {
            let parts = Expr::factored(factors(&kernels, &poly, context)?);
            let mut shortened = Vec::new();
            for factor in parts.factors() {
                let (base, exponent) = factor.as_power();
                let is_proper = base.is_sum() && exponent.as_integer().is_some() && base != variant;
                shortened.push(if is_proper {
                    cheapest(base.clone(), variants(&base)?).pow(exponent)
                } else {
                    factor.clone()
                });
            }
            forms.push(Expr::factored(shortened));
        }
        forms.push(variant);
    }
    forms.sort_by_cached_key(super::cost);
    forms.dedup();
    forms.truncate(3);
    Ok(forms)
}

fn quotient_forms(
    family: Family,
    above: &Expr,
    below: &Expr,
    context: &Context,
) -> Result<Vec<Expr>, Stop> {
    let mut forms = Vec::new();
    let bottoms = polynomial_forms(family, below, context)?;
    for top in polynomial_forms(family, above, context)? {
        for bottom in &bottoms {
            // A double angle made in the first pass may meet another in the second.
            let quotient = contract(family, &Expr::factored([top.clone(), bottom.recip()]));
            forms.push(orient(&contract(family, &quotient)));
            if top.is_sum() && !bottom.is_sum() && !bottom.is_one() {
                forms.push(contract(
                    family,
                    &top.terms().iter().map(|term| term / bottom).sum(),
                ));
            }
        }
    }
    Ok(forms)
}

/// `a*sin(x) + b*cos(x)` as one sine, if the phase is a simple angle.
fn shift_phase(sum: &Expr) -> Option<Expr> {
    let [first, second] = sum.terms() else {
        return None;
    };
    let sine_in = |term: &Expr| {
        term.factors()
            .iter()
            .find_map(|factor| factor.argument_of(Function::Sin).cloned())
    };
    let (angle, with_sine, other) = sine_in(first)
        .map(|x| (x, first, second))
        .or_else(|| sine_in(second).map(|x| (x, second, first)))?;
    let (a, b) = (with_sine / angle.sin(), other / angle.cos());
    let phase = (b / &a).atan();
    (&phase / Expr::pi())
        .is_number()
        .then(|| a / phase.cos() * (angle + phase).sin())
}

pub fn trig_forms(family: Family, expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    let found = calls(family, expr);
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let mut forms = vec![contract(family, expr)];
    forms.extend(shift_phase(expr));
    let is_linear = found.len() == 1
        && degree(family, expr, &|_| 1.0) <= 1.0
        && !expr
            .terms()
            .iter()
            .any(|term| term.factors().iter().any(|f| f.base().is_sum()));
    if is_linear || !is_small(family, expr) {
        return Ok(forms);
    }
    let in_sines: Vec<_> = found
        .iter()
        .map(|call| ((*call).clone(), written_out(family, call)))
        .collect();
    let plain = replace_arithmetic(expr, &in_sines);
    if is_too_big(&plain) {
        return Ok(forms);
    }
    let (above, below) = crate::rational::numerator_denominator(&plain, context)?;
    forms.extend(quotient_forms(family, &above, &below, context)?);
    let has_several_angles = found
        .iter()
        .any(|call| call.children() != found[0].children());
    if (has_several_angles || family.occurs_in(&below))
        && let Some((above, below)) = lowest_terms(family, &plain, context)?
    {
        forms.extend(quotient_forms(family, &above, &below, context)?);
    }
    let best = cheapest(expr.clone(), forms.clone());
    forms.push(tidy(&best, context)?);
    Ok(forms)
}

fn written_out(family: Family, call: &Expr) -> Expr {
    match family.read(call) {
        Some((angle, sines, cosines)) => {
            angle.apply(family.sin).pow(sines) * angle.apply(family.cos).pow(cosines)
        }
        None => call.clone(),
    }
}
