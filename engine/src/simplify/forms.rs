//! The ways to write a rational function of kernels: factored, multiplied out, or rationalised.

use std::collections::BTreeMap;

use super::cost::{cost, is_too_big};
use crate::poly::{Poly, RationalFunction};
use crate::rational::Kernels;
use crate::{Context, Expr, Kind, Stop, distribute};

const MOST_FACTORED_TERMS: usize = 400;
const HIGHEST_FACTORED_DEGREE: u64 = 64;
const MOST_FACTORED_KERNELS: usize = 16;

/// The first of the cheapest.
pub fn cheapest(first: Expr, others: impl IntoIterator<Item = Expr>) -> Expr {
    let mut best = (cost(&first), first);
    for other in others {
        let its = cost(&other);
        if its < best.0 {
            best = (its, other);
        }
    }
    best.1
}

/// Negates sums in a product where that saves minus signs: `-(x - 1)*y` is `(1 - x)*y`.
pub fn orient(product: &Expr) -> Expr {
    let mut best = product.clone();
    for factor in product
        .factors()
        .iter()
        .filter(|factor| factor.base().is_sum())
    {
        let (base, exponent) = factor.as_power();
        if exponent.as_integer().is_some() && best.factors().contains(factor) {
            let others = best
                .factors()
                .iter()
                .filter(|other| *other != factor)
                .cloned();
            let flipped = Expr::factored(
                others.chain([(-&base).pow(&exponent), Expr::from(-1).pow(&exponent)]),
            );
            best = if base.terms().iter().all(Expr::looks_negative) {
                flipped
            } else {
                cheapest(best, [flipped])
            };
        }
    }
    best
}

/// Takes out of a sum what its terms share, multiplying nothing out.
pub fn common_factor(sum: &Expr) -> Expr {
    let rational_power = |factor: &Expr| match factor.kind() {
        Kind::Pow(base, exponent) if exponent.is_number() && !base.is_number() => {
            (base.clone(), exponent.coefficient().clone())
        }
        _ => (factor.clone(), 1.into()),
    };
    let powers = |term: &Expr| {
        term.symbolic_factors()
            .iter()
            .map(rational_power)
            .collect::<BTreeMap<_, _>>()
    };
    let mut shared = powers(&sum.terms()[0]);
    for term in &sum.terms()[1..] {
        let own = powers(term);
        shared.retain(|base, least| {
            own.get(base).is_some_and(|power| {
                *least = least.clone().min(power.clone());
                true
            })
        });
    }
    let shared: Expr = shared.iter().map(|(base, power)| base.pow(power)).product();
    let inverse = shared.recip();
    let rest: Expr = sum.terms().iter().map(|term| term * &inverse).sum();
    let content = rest.content();
    orient(&Expr::factored([rest / &content, content.into(), shared]))
}

/// The irreducible factors of `poly`, or only its content if it is large.
pub fn factors(kernels: &Kernels, poly: &Poly, context: &Context) -> Result<Vec<Expr>, Stop> {
    if poly.term_count() > MOST_FACTORED_TERMS
        || poly.total_degree() > HIGHEST_FACTORED_DEGREE
        || poly.variables().len() > MOST_FACTORED_KERNELS
        || poly.term_count() < 2
    {
        return Ok(common_factor(&kernels.expr(poly)).factors().to_vec());
    }
    Ok(kernels.factors_of(&poly.factor(context.budget)?))
}

/// The polynomial multiplied out, and in a few degrees of factoring.
fn polynomial_forms(kernels: &Kernels, poly: &Poly, context: &Context) -> Result<Vec<Expr>, Stop> {
    let expanded = kernels.expr(poly);
    if poly.term_count() < 2 {
        return Ok(vec![expanded]);
    }
    let factored = Expr::factored(factors(kernels, poly, context)?);
    // Factors of one multiplicity may be shorter multiplied together: `(x^2 - 1)^2`.
    let mut by_power = BTreeMap::<Expr, Vec<Expr>>::new();
    let mut merged = Vec::new();
    for factor in factored.factors() {
        match factor.as_power() {
            (base, power) if base.is_sum() && power.as_integer().is_some() => {
                by_power.entry(power).or_default().push(base)
            }
            _ => merged.push(factor.clone()),
        }
    }
    for (power, bases) in by_power {
        let product = Expr::mul(bases);
        merged.push(cheapest(
            product.pow(&power),
            [distribute(&product, context)?.pow(&power)],
        ));
    }
    let mut forms = vec![
        factored,
        Expr::factored(merged),
        common_factor(&expanded),
        expanded,
    ];
    forms.dedup();
    Ok(forms)
}

/// Divides out each radicand that divides `poly`, so that it can merge with its root.
fn take_radicands(
    poly: &mut Poly,
    radicands: &[(Expr, Poly)],
    context: &Context,
) -> Result<Expr, Stop> {
    let mut taken = Expr::one();
    for (radicand, divisor) in radicands {
        while let Some(quotient) = poly.div_exact(divisor, context.budget)? {
            *poly = quotient;
            taken *= radicand;
        }
    }
    Ok(taken)
}

pub fn fraction_forms(
    kernels: &mut Kernels,
    fraction: &RationalFunction,
    context: &Context,
) -> Result<Vec<Expr>, Stop> {
    if let Some(value) = fraction.as_constant() {
        return Ok(vec![value.into()]);
    }
    let (mut above, mut below) = fraction.clone().into_parts();
    let mut radicands = Vec::new();
    for (_, _, radicand) in kernels
        .roots_in(&above)
        .into_iter()
        .chain(kernels.roots_in(&below))
    {
        if radicand.is_sum()
            && !is_too_big(&radicand)
            && let Some(poly) = kernels
                .polynomial(&radicand, context)?
                .filter(|poly| !poly.is_constant())
        {
            radicands.push((radicand, poly));
        }
    }
    let taken = take_radicands(&mut above, &radicands, context)?
        / take_radicands(&mut below, &radicands, context)?;
    let (tops, bottoms) = (
        polynomial_forms(kernels, &above, context)?,
        polynomial_forms(kernels, &below, context)?,
    );
    let mut forms = Vec::new();
    for top in &tops {
        for bottom in &bottoms {
            forms.push(orient(&Expr::factored([
                top.clone(),
                bottom.recip(),
                taken.clone(),
            ])));
        }
    }
    if below.term_count() == 1 {
        let scale = taken / kernels.expr(&below);
        forms.push(
            kernels
                .expr(&above)
                .terms()
                .iter()
                .map(|term| term * &scale)
                .sum(),
        );
    }
    Ok(forms)
}

/// Equal forms of `expr` as one fraction, all defined wherever it is.
pub fn rational_forms(expr: &Expr, context: &Context) -> Result<Vec<Expr>, Stop> {
    if is_too_big(expr) {
        return Ok(Vec::new());
    }
    let mut kernels = Kernels::new(&[expr]);
    let fraction = kernels.reduced_fraction(expr, context)?;
    let mut forms = fraction_forms(&mut kernels, &fraction, context)?;
    if expr.has_i() && fraction.denominator().term_count() > 1 {
        let turned = |poly: &Poly| distribute(&(kernels.expr(poly) * Expr::i()), context);
        forms.push(orient(
            &(turned(fraction.numerator())? / turned(fraction.denominator())?),
        ));
    }
    let is_small = fraction.numerator().term_count() <= 64
        && (2..=8).contains(&fraction.denominator().term_count());
    if is_small
        && let Some(cleared) = kernels
            .rationalise(&fraction, context)?
            .filter(|cleared| *cleared != fraction)
    {
        let below = cleared.denominator();
        if fraction
            .denominator()
            .div_exact(below, context.budget)?
            .is_some()
            || context.signs(&kernels.expr(below)).is_nonzero()
        {
            forms.extend(fraction_forms(&mut kernels, &cleared, context)?);
        }
    }
    Ok(forms)
}

/// The cheapest of `expr` and its forms as one fraction.
pub fn tidy(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    Ok(cheapest(expr.clone(), rational_forms(expr, context)?))
}
