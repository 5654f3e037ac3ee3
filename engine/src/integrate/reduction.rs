//! Hermite reduction for a hyperexponential function: one whose logarithmic derivative is rational.
//!
//! It writes `r*H` as `(b*H)' + rest*H`, where `rest` has only simple poles, none shared with
//! `H'/H`, and a polynomial part of bounded degree (Bostan, Chen, Chyzak, Li and Xin, 2013). With
//! `H = 1` this is Hermite's own; it also gives the algebraic part of an integral with a radical.

use veracas_parser::Name;

use super::search::Integrator;
use crate::poly::{Monomial, Poly, RationalFunction};
use crate::rational::Kernels;
use crate::{Expr, Stop};

/// The variable of integration, in the polynomials of this folder.
pub(super) const X: usize = 0;

/// A step is not taken from a numerator with more terms.
const MOST_TERMS: usize = 1_500;

impl Integrator<'_> {
    /// `(b, rest)`, for rational functions of `x`.
    pub fn reduce_exprs(
        &mut self,
        r: &Expr,
        log_derivative: &Expr,
        x: &Name,
    ) -> Result<(Expr, Expr), Stop> {
        let mut kernels = Kernels::with_variables(&[x.into()], &[r, log_derivative]);
        let r = self.with_real_denominator(r, &mut kernels)?;
        let log_derivative = self.with_real_denominator(log_derivative, &mut kernels)?;
        let (exact, rest) = self.reduce(r, &log_derivative)?;
        Ok((
            kernels.expr_of_fraction(&exact),
            kernels.expr_of_fraction(&rest),
        ))
    }

    /// With no `i` below the line, where it could hide a common root of two factors.
    pub fn with_real_denominator(
        &self,
        r: &Expr,
        kernels: &mut Kernels,
    ) -> Result<RationalFunction, Stop> {
        let fraction = kernels.reduced_fraction(r, &self.context)?;
        Ok(if r.has_i() {
            kernels
                .rationalise(&fraction, &self.context)?
                .unwrap_or(fraction)
        } else {
            fraction
        })
    }

    pub fn reduce(
        &mut self,
        mut rest: RationalFunction,
        log_derivative: &RationalFunction,
    ) -> Result<(RationalFunction, RationalFunction), Stop> {
        let budget = self.context.budget;
        let image = |b: &RationalFunction| {
            b.derivative(X, budget)?
                .plus(&b.times(log_derivative, budget)?, budget)
        };
        let singular = RationalFunction::from(log_derivative.denominator().clone());
        let mut exact = RationalFunction::zero();
        for (pole, order) in rest
            .denominator()
            .factor(budget)?
            .factors
            .into_iter()
            .filter(|(pole, _)| pole.contains(X))
        {
            let is_singular = singular.numerator().div_exact(&pole, budget)?.is_some();
            for depth in (1..=order - u32::from(!is_singular)).rev() {
                self.spend_on(&rest)?;
                let trial = quotient(&singular, &pole.pow(depth, budget)?.into(), self)?;
                let Some(ratio) = rest.divided_by(&image(&trial)?, budget)? else {
                    break;
                };
                let Some(inverse) = ratio.denominator().inverse_mod(&pole, X, budget)? else {
                    break;
                };
                let (_, above) =
                    RationalFunction::from(ratio.numerator().clone()).div_rem(&pole, X, budget)?;
                let (_, multiplier) = above.times(&inverse, budget)?.div_rem(&pole, X, budget)?;
                let step = multiplier.times(&trial, budget)?;
                rest = rest.minus(&image(&step)?, budget)?;
                exact = exact.plus(&step, budget)?;
            }
        }
        let (mut whole, _) = RationalFunction::from(rest.numerator().clone()).div_rem(
            rest.denominator(),
            X,
            budget,
        )?;
        let proper = rest.minus(&whole, budget)?;
        let of_numerator = if log_derivative.is_zero() {
            -1
        } else {
            i64::from(log_derivative.numerator().degree(X))
        };
        let rise = of_numerator.max(i64::from(singular.numerator().degree(X)) - 1);
        while let Ok(power) = u32::try_from(i64::from(whole.numerator().degree(X)) - rise)
            && !whole.is_zero()
        {
            self.spend_on(&whole)?;
            let trial = RationalFunction::from(
                singular
                    .numerator()
                    .times_monomial(&Monomial::power(X, power)),
            );
            let raised = image(&trial)?;
            if raised.is_zero() || raised.numerator().degree(X) != whole.numerator().degree(X) {
                break;
            }
            let multiplier = quotient(&leading(&whole, self)?, &leading(&raised, self)?, self)?;
            whole = whole.minus(&raised.times(&multiplier, budget)?, budget)?;
            exact = exact.plus(&trial.times(&multiplier, budget)?, budget)?;
        }
        Ok((exact, proper.plus(&whole, budget)?))
    }

    pub fn spend_on(&mut self, fraction: &RationalFunction) -> Result<(), Stop> {
        let terms = fraction.numerator().term_count() + fraction.denominator().term_count();
        self.spend(if terms > MOST_TERMS {
            usize::MAX
        } else {
            2 + terms / 2
        })
    }

    /// The rational function `g(x)` as one of `t = u(x)`, if it is that.
    pub fn in_terms_of(
        &mut self,
        g: &Expr,
        x: &Name,
        u: &Expr,
        t: &Name,
    ) -> Result<Option<Expr>, Stop> {
        let budget = self.context.budget;
        let mut kernels = Kernels::with_variables(&[x.into(), t.into()], &[g, u]);
        let (g, u) = (
            kernels.fraction(g, &self.context)?,
            kernels.fraction(u, &self.context)?,
        );
        self.spend_on(&g)?;
        let minimal = u.numerator() - u.denominator() * Poly::variable(1);
        let (_, above) =
            RationalFunction::from(g.numerator().clone()).div_rem(&minimal, X, budget)?;
        let (_, below) =
            RationalFunction::from(g.denominator().clone()).div_rem(&minimal, X, budget)?;
        let reduced = above
            .divided_by(&below, budget)?
            .filter(|reduced| !reduced.contains(X));
        Ok(reduced.map(|reduced| kernels.expr_of_fraction(&reduced)))
    }
}

fn quotient(
    a: &RationalFunction,
    b: &RationalFunction,
    integrator: &Integrator,
) -> Result<RationalFunction, Stop> {
    a.divided_by(b, integrator.context.budget)?
        .ok_or_else(|| Stop::undefined("it divides by zero"))
}

/// The leading coefficient of a polynomial in the variable.
fn leading(poly: &RationalFunction, integrator: &Integrator) -> Result<RationalFunction, Stop> {
    quotient(
        &poly.numerator().leading_in(X).into(),
        &poly.denominator().clone().into(),
        integrator,
    )
}
