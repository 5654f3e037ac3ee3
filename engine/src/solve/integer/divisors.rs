//! Equations in two unknowns that make some polynomial divide a constant.

use veracas_numeric::integer::UnsignedAbs;
use veracas_numeric::{Budget, Integer, Rational};
use veracas_parser::{Name, Relation};

use super::{Found, Search};
use crate::number_theory::{divisors, factor};
use crate::poly::Poly;
use crate::solve::formula::{conjuncts, equation};
use crate::solve::kernels::Kernels;
use crate::{Expr, Stop};

const MOST_DIVISORS: usize = 5000;

impl Search<'_> {
    pub(super) fn by_divisors(
        &mut self,
        formula: &Expr,
        equations: &[Expr],
        vars: &[Name],
    ) -> Found {
        let ([f], [_, _]) = (equations, vars) else {
            return Ok(None);
        };
        let budget = self.oracle.context.budget;
        let mut kernels = Kernels::starting_with(vars.iter().map(Expr::from));
        let poly = kernels.numerator(f, budget)?.primitive();
        if poly.variables() != [0, 1] {
            return Ok(None);
        }
        let factors = poly.factor(budget)?.factors;
        let (base, cases): (Expr, Vec<Poly>) = if !matches!(factors[..], [(_, 1)]) {
            let others = conjuncts(formula)
                .iter()
                .filter(|part| equation(part).is_none());
            (
                Expr::and(others.cloned()),
                factors.into_iter().map(|(factor, _)| factor).collect(),
            )
        } else if let Some((divisor, constant)) = dividing(&poly, budget)? {
            let Some(values) = signed_divisors(&constant, budget)? else {
                return Ok(None);
            };
            (
                formula.clone(),
                values
                    .into_iter()
                    .map(|value| &divisor - &Poly::constant(value))
                    .collect(),
            )
        } else {
            return Ok(None);
        };
        let mut all = Vec::new();
        for case in cases {
            all.extend(self.candidates(
                &Expr::and([
                    base.clone(),
                    kernels.expr(&case).compare(Relation::Equal, 0),
                ]),
                vars,
            )?);
        }
        Ok(Some(all))
    }
}

/// A polynomial with integer coefficients whose value divides a nonzero constant at each solution.
fn dividing(poly: &Poly, budget: &Budget) -> Result<Option<(Poly, Rational)>, Stop> {
    // In a*y + b = 0, a divides b, and so the resultant of the two.
    for (y, x) in [(1, 0), (0, 1)] {
        if let [b, a] = &poly.coefficients_in(y)[..]
            && a.contains(x)
        {
            let resultant = if b.contains(x) {
                Poly::resultant(a, b, x, budget)?
            } else {
                b.clone()
            };
            return Ok(resultant
                .as_constant()
                .map(|constant| (a.clone(), constant)));
        }
    }
    // Otherwise the polynomial may factor once a constant is added: its own, or that of a conic's centre.
    let at_origin = poly.coefficient_in(0, 0).coefficient_in(1, 0).as_constant();
    for level in at_origin
        .into_iter()
        .chain(level_at_centre(poly))
        .filter(|level| !level.is_zero())
    {
        let factored = (poly - &Poly::constant(level.clone())).factor(budget)?;
        if !matches!(factored.factors[..], [] | [(_, 1)]) {
            let constant = level / factored.unit;
            return Ok(factored
                .factors
                .into_iter()
                .map(|(factor, _)| (factor, constant.clone()))
                .min_by_key(|(factor, _)| factor.total_degree()));
        }
    }
    Ok(None)
}

fn level_at_centre(conic: &Poly) -> Option<Rational> {
    let at = |i, j| {
        conic
            .coefficient_in(0, i)
            .coefficient_in(1, j)
            .as_constant()
            .filter(|_| conic.total_degree() == 2)
    };
    let [a, b, c, d, e, f] = [
        at(2, 0)?,
        at(1, 1)?,
        at(0, 2)?,
        at(1, 0)?,
        at(0, 1)?,
        at(0, 0)?,
    ];
    let discriminant = &b * &b - Rational::from(4) * &a * &c;
    (!discriminant.is_zero()).then(|| f + (a * &e * &e + c * &d * &d - b * d * e) / discriminant)
}

/// `None` if the constant is zero, or has too many divisors, or could not be factored.
fn signed_divisors(constant: &Rational, budget: &Budget) -> Result<Option<Vec<Integer>>, Stop> {
    if constant.is_zero() {
        return Ok(None);
    } else if !constant.is_int() {
        return Ok(Some(Vec::new()));
    }
    let factorisation = factor(&constant.numerator().unsigned_abs(), budget);
    budget.poll()?;
    if !factorisation.unfactored.is_empty()
        || crate::number_theory::divisor_count(&factorisation.primes) > MOST_DIVISORS.into()
    {
        return Ok(None);
    }
    let positive = divisors(&factorisation.primes, budget)?
        .into_iter()
        .map(Integer::from);
    Ok(Some(
        positive.flat_map(|divisor| [-&divisor, divisor]).collect(),
    ))
}
