//! Partial fractions over all the roots of the denominator, where radicals give them.

use veracas_parser::Name;

use super::reduction::X;
use super::search::Integrator;
use crate::rational::Kernels;
use crate::{Expr, Stop};

const HIGHEST_DEGREE: u32 = 6;

fn beyond_reach() -> Stop {
    Stop::unsupported("the roots of a denominator have no plain form")
}

impl Integrator<'_> {
    /// Monic real factors of a polynomial, each as its lower coefficients. Repeats are dropped.
    pub fn split_over_reals(
        &mut self,
        polynomial: &Expr,
        x: &Name,
    ) -> Result<Vec<Vec<Expr>>, Stop> {
        let mut factors = Vec::new();
        for factor in self
            .factored(polynomial)?
            .factors()
            .iter()
            .filter(|factor| factor.contains(x))
        {
            let coefficients = self
                .coefficients(factor.base(), x)?
                .ok_or_else(beyond_reach)?;
            match &coefficients[..] {
                [offset, slope] => factors.push(vec![offset / slope]),
                [c, b, a] if self.leans_negative(&self.expanded(&(b * b - a * c * 4))?) => {
                    factors.push(vec![c / a, b / a])
                }
                [c, b, a] => {
                    factors.extend(self.roots_of_quadratic(c, b, a)?.map(|root| vec![-root]))
                }
                _ => factors.extend(self.real_factors(&coefficients)?.ok_or_else(beyond_reach)?),
            }
        }
        Ok(factors)
    }

    fn roots_of_quadratic(&self, c: &Expr, b: &Expr, a: &Expr) -> Result<[Expr; 2], Stop> {
        let discriminant = self.expanded(&(b * b - a * c * 4))?;
        let root = if self.context.signs(&discriminant).is_nonpositive() {
            self.any_root(&-discriminant, 2)? * Expr::i()
        } else {
            self.any_root(&discriminant, 2)?
        };
        Ok([(&root - b) / a / 2, (-root - b) / a / 2])
    }

    /// Terms that add up to `r`: each a constant times a power of `x` or of a linear polynomial.
    pub fn linear_fractions(&mut self, r: &Expr, x: &Name) -> Result<Vec<Expr>, Stop> {
        let budget = self.context.budget;
        let mut kernels = Kernels::with_variables(&[x.into()], &[r]);
        let fraction = self.with_real_denominator(r, &mut kernels)?;
        self.spend_on(&fraction)?;
        let (whole, fractions) = fraction.apart(X, budget)?;
        let powers = whole.numerator().collect(X).into_iter();
        let mut terms: Vec<Expr> = powers
            .map(|(power, by)| {
                kernels.expr(&by) / kernels.expr(whole.denominator()) * Expr::from(x).pow(power)
            })
            .collect();
        for part in fractions {
            let (numerator, pole) = (
                kernels.expr_of_fraction(&part.numerator),
                kernels.expr(&part.base),
            );
            if part.base.degree(X) == 1 {
                terms.push(numerator * pole.pow(-i64::from(part.power)));
                continue;
            }
            if part.base.degree(X) > HIGHEST_DEGREE {
                return Err(beyond_reach());
            }
            let mut roots = Vec::new();
            for factor in self.split_over_reals(&pole, x)? {
                match &factor[..] {
                    [c, b] => roots.extend(self.roots_of_quadratic(c, b, &Expr::one())?),
                    _ => roots.push(-&factor[0]),
                }
            }
            if !self.is_bold && !r.has_i() && roots.iter().any(Expr::has_i) {
                return Err(beyond_reach());
            }
            for root in roots {
                terms.extend(self.principal_part(&numerator, &pole, part.power, &root, x)?);
            }
        }

        terms.retain(|term| !term.is_zero());
        Ok(terms)
    }

    /// Of `numerator/pole^order` at a simple root of `pole`, from the Taylor series of the rest.
    fn principal_part(
        &mut self,
        numerator: &Expr,
        pole: &Expr,
        order: u32,
        root: &Expr,
        x: &Name,
    ) -> Result<Vec<Expr>, Stop> {
        let shifted = self
            .coefficients(&pole.substitute(x, &(root + x)), x)?
            .ok_or_else(beyond_reach)?;
        let cofactor: Expr = shifted
            .iter()
            .skip(1)
            .enumerate()
            .map(|(power, by)| by * Expr::from(x).pow(power))
            .sum();
        let mut regular = numerator.substitute(x, &(root + x)) / cofactor.pow(order);
        let mut terms = Vec::new();
        for step in 0..order {
            self.spend(regular.size())?;
            terms.push(
                self.plain(&regular.substitute(x, &Expr::zero()))?
                    * (-root + x).pow(i64::from(step) - i64::from(order)),
            );
            regular = self.derivative(&regular, x)? / (step + 1);
        }
        Ok(terms)
    }
}
