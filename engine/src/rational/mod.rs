//! Expressions as rational functions of their kernels.

mod kernels;
mod roots;

use veracas_numeric::{Integer, Rational};
use veracas_parser::Name;

pub use kernels::Kernels;
pub use roots::as_root;

use crate::poly::{Factored, Poly, RationalFunction};
use crate::{Context, Expr, Kind, Stop};

const BYTES_PER_COEFFICIENT: u64 = 256;
const HIGHEST_SPLIT_MULTIPLE: u8 = 12;

impl Kernels {
    /// The numerator and the denominator, with integer coefficients.
    pub fn parts(
        &self,
        fraction: &RationalFunction,
        context: &Context,
    ) -> Result<(Expr, Expr), Stop> {
        let scale = match fraction.is_zero() {
            true => Rational::ONE,
            false => Integer::from(fraction.numerator().content().denominator().clone()).into(),
        };
        let above = self.try_expr(fraction.numerator(), context)?.scale(&scale);
        let below = self
            .try_expr(fraction.denominator(), context)?
            .scale(&scale);
        Ok(if below.looks_negative() {
            (-above, -below)
        } else {
            (above, below)
        })
    }

    /// The factors as expressions, the number first, each sum with its leading term positive.
    pub fn factors_of(&self, factored: &Factored) -> Vec<Expr> {
        let mut factors = vec![Expr::from(&factored.unit)];
        for (poly, count) in &factored.factors {
            let factor = self.expr(poly);
            if factor.is_sum() && factor.looks_negative() {
                factors.extend([Expr::from(-1).pow(*count), (-factor).pow(*count)]);
            } else {
                factors.push(factor.pow(*count));
            }
        }
        factors
    }

    /// The fraction as a product of powers of irreducible factors.
    pub fn factored(&self, fraction: &RationalFunction, context: &Context) -> Result<Expr, Stop> {
        if fraction.is_zero() {
            return Ok(Expr::zero());
        }
        let above = self.factors_of(&fraction.numerator().factor(context.budget)?);
        let below = self.factors_of(&fraction.denominator().factor(context.budget)?);
        Expr::factored(above.into_iter().chain(below.iter().map(Expr::recip))).defined()
    }
}

/// Coprime and multiplied out. The arguments of functions are left as they are.
pub fn numerator_denominator(expr: &Expr, context: &Context) -> Result<(Expr, Expr), Stop> {
    let mut kernels = Kernels::new(&[expr]);
    let fraction = kernels.reduced_fraction(expr, context)?;
    kernels.parts(&fraction, context)
}

/// One fraction in lowest terms, multiplied out above and below.
pub fn cancel(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let (above, below) = numerator_denominator(expr, context)?;
    (above / below).defined()
}

/// One fraction in lowest terms, over a factored denominator.
pub fn together(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let mut kernels = Kernels::new(&[expr]);
    let fraction = kernels.reduced_fraction(expr, context)?;
    let above = kernels.try_expr(fraction.numerator(), context)?;
    let below = kernels.factored(&fraction.denominator().clone().into(), context)?;
    let scale = above.content();
    Expr::factored([above / &scale, scale.into(), below.recip()]).defined()
}

/// Factors over the rationals, in the kernels. A number may stay outside one sum.
pub fn factor(expr: &Expr, context: &Context) -> Result<Expr, Stop> {
    let mut factors = Vec::new();
    for given in expr.factors() {
        let (base, exponent) = match given.kind() {
            Kind::Pow(base, exponent) if exponent.as_integer().is_some() => {
                (base, exponent.clone())
            }
            _ => (given, Expr::one()),
        };
        if !base.is_sum() {
            factors.push(given.clone());
            continue;
        }
        // With `exp(x)` as its kernel, `exp(2*x) - 1` has factors.
        let finer =
            base.find_all(|node| matches!(node.kind(), Kind::Pow(_, by) if !by.is_number()));
        let finer: Vec<Expr> = finer
            .iter()
            .flat_map(|power| {
                let (base, exponent) = power.as_power();
                let multiples = exponent
                    .terms()
                    .iter()
                    .filter(|term| term.content() <= HIGHEST_SPLIT_MULTIPLE.into());
                multiples
                    .map(|term| base.pow(term.split_coefficient().1))
                    .collect::<Vec<_>>()
            })
            .collect();
        let mut kernels = Kernels::new(&finer.iter().chain([base]).collect::<Vec<_>>());
        let fraction = kernels.reduced_fraction(base, context)?;
        let factored = kernels.factored(&fraction, context)?;
        factors.extend(
            factored
                .factors()
                .iter()
                .map(|factor| factor.pow(&exponent)),
        );
    }
    Expr::factored(factors).defined()
}

/// `expr` as a fraction in which `var` is variable 0; `None` if another kernel has `var` in it.
pub fn fraction_in(
    expr: &Expr,
    var: &Name,
    context: &Context,
) -> Result<Option<(Kernels, RationalFunction)>, Stop> {
    let mut kernels = Kernels::with_variables(&[var.into()], &[expr]);
    let fraction = kernels.reduced_fraction(expr, context)?;
    let mut others = kernels.kernels().iter().enumerate().skip(1);
    let is_rational =
        !others.any(|(index, kernel)| kernel.contains(var) && fraction.contains(index));
    Ok(is_rational.then_some((kernels, fraction)))
}

/// The coefficients, lowest first, if it is a polynomial in `var`. Zero has none.
pub fn coefficients(expr: &Expr, var: &Name, context: &Context) -> Result<Option<Vec<Expr>>, Stop> {
    let is_polynomial =
        |(_, fraction): &(Kernels, RationalFunction)| !fraction.denominator().contains(0);
    let Some((kernels, fraction)) = fraction_in(expr, var, context)?.filter(is_polynomial) else {
        return Ok(None);
    };
    if fraction.is_zero() {
        return Ok(Some(Vec::new()));
    }
    let (above, below) = fraction.into_parts();
    context
        .budget
        .require(u64::from(above.degree(0)) * BYTES_PER_COEFFICIENT)?;
    let coefficient = |poly: &Poly| {
        Ok(kernels.expr_of_fraction(&RationalFunction::reduced(poly, &below, context.budget)?))
    };
    above
        .coefficients_in(0)
        .iter()
        .map(coefficient)
        .collect::<Result<_, Stop>>()
        .map(Some)
}

/// The slope and the offset, if it is of degree exactly 1 in `var`.
pub fn linear(expr: &Expr, var: &Name, context: &Context) -> Result<Option<(Expr, Expr)>, Stop> {
    Ok(match coefficients(expr, var, context)?.as_deref() {
        Some([offset, slope]) => Some((slope.clone(), offset.clone())),
        _ => None,
    })
}

/// Partial fractions over the rationals and the other kernels.
pub fn apart(expr: &Expr, var: &Name, context: &Context) -> Result<Expr, Stop> {
    let mut kernels = Kernels::with_variables(&[var.into()], &[expr]);
    let fraction = kernels.reduced_fraction(expr, context)?;
    // A factor such as `exp(-s)` is carried along; one inside the denominator's sum is not.
    let below = fraction.denominator();
    let is_inside = |index: usize| {
        index > 0 && kernels.kernels()[index].contains(var) && below.collect(index).len() > 1
    };
    if below.variables().into_iter().any(is_inside) {
        return Err(Stop::Unsupported(format!(
            "its denominator is not a polynomial in {var}"
        )));
    }
    let (whole, parts) = fraction.apart(0, context.budget)?;
    let mut terms = Vec::new();
    for (degree, poly) in whole.numerator().collect(0) {
        let coefficient = RationalFunction::reduced(&poly, whole.denominator(), context.budget)?;
        terms.push(kernels.factored(&coefficient, context)? * Expr::from(var).pow(degree));
    }
    for part in parts {
        let mut base = kernels.expr(&part.base);
        let mut numerator = kernels.factored(&part.numerator, context)?;
        if kernels.expr(&part.base.leading_in(0)).looks_negative() {
            base = -base;
            numerator = Expr::factored([numerator, Expr::from(-1).pow(part.power)]);
        }
        terms.push(Expr::factored([
            numerator,
            base.pow(-i64::from(part.power)),
        ]));
    }
    Expr::add(terms).defined()
}
