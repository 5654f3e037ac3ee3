//! A hypergeometric solution of a recurrence with rational coefficients.
//!
//! Reference: Petkovšek, Wilf and Zeilberger, "A = B" (1996), chapter 8.

use veracas_parser::Name;

use super::solver::{Found, Solver, need};
use crate::rational::{coefficients, linear, numerator_denominator};
use crate::{Expr, Stop};

/// Of the polynomial factor of a solution.
const HIGHEST_DEGREE: i64 = 4;
const MOST_LINEAR_FACTORS: usize = 4;

impl Solver<'_> {
    /// The ratio `y(n + 1)/y(n)` of a solution, as `z*A(n)/B(n)*C(n + 1)/C(n)` with polynomials.
    pub fn hypergeometric_ratio(&mut self, monic: &[Expr], n: &Name) -> Found {
        let shifted = |expr: &Expr, by: i64| expr.substitute(n, &(Expr::from(n) + by));
        let mut p = monic.to_vec();
        for k in 0..p.len() {
            let (_, below) = numerator_denominator(&p[k], &self.context)?;
            p = p
                .iter()
                .map(|own| self.cancel(&(own * &below)))
                .collect::<Result<_, _>>()?;
        }
        let order = p.len() as i64 - 1;
        let lower = self.monic_divisors(&shifted(&p[p.len() - 1], 1 - order), n)?;
        for above in self.monic_divisors(&p[0], n)? {
            for below in &lower {
                let side = |k: i64| {
                    (0..order)
                        .map(|j| shifted(if j < k { &above } else { below }, j))
                        .product::<Expr>()
                };
                let scaled: Vec<Expr> = (0..).zip(&p).map(|(k, own)| own * side(k)).collect();
                for z in need!(self.growth_rates(&scaled, n)?) {
                    if let Some(c) = self.polynomial_solution(&scaled, &z, n)? {
                        return self
                            .cancel(&(z * above / below * shifted(&c, 1) / c))
                            .map(Some);
                    }
                }
            }
        }
        Ok(None)
    }

    /// The products of its linear factors.
    fn monic_divisors(&self, polynomial: &Expr, n: &Name) -> Result<Vec<Expr>, Stop> {
        let mut factors = Vec::new();
        for factor in self.factored(polynomial)?.factors() {
            let (base, count) = factor.as_power();
            if let Some((slope, offset)) = linear(&base, n, &self.context)? {
                let count = count
                    .as_i64()
                    .unwrap_or(0)
                    .clamp(0, MOST_LINEAR_FACTORS as i64);
                factors.extend((0..count).map(|_| &offset / &slope + n));
            }
        }
        let mut divisors = vec![Expr::one()];
        for factor in factors.iter().take(MOST_LINEAR_FACTORS) {
            for known in divisors.clone() {
                let product = known * factor;
                if !divisors.contains(&product) {
                    divisors.push(product);
                }
            }
        }
        Ok(divisors)
    }

    /// The real `z`, not 0, at which the highest powers of `n` cancel.
    fn growth_rates(&mut self, scaled: &[Expr], n: &Name) -> Found<Vec<Expr>> {
        let mut lists = Vec::new();
        for polynomial in scaled {
            lists.push(need!(coefficients(polynomial, n, &self.context)?));
        }
        let degree = need!(
            lists
                .iter()
                .map(Vec::len)
                .max()
                .and_then(|length| length.checked_sub(1))
        );
        let z = self.fresh();
        let terms = (0..)
            .zip(&lists)
            .filter_map(|(k, list)| Some(list.get(degree)? * Expr::from(&z).pow(k)));
        let roots = self
            .isolate(&terms.sum(), &z)?
            .into_iter()
            .map(|(root, _)| root);
        Ok(Some(roots.filter(|root| !root.is_zero()).collect()))
    }

    fn polynomial_solution(&mut self, scaled: &[Expr], z: &Expr, n: &Name) -> Found {
        for degree in 0..=HIGHEST_DEGREE {
            let unknowns: Vec<Name> = (0..degree).map(|_| self.fresh()).collect();
            let lower = (0..).zip(&unknowns).map(|(k, c)| Expr::from(n).pow(k) * c);
            let trial = lower.sum::<Expr>() + Expr::from(n).pow(degree);
            let terms = (0..).zip(scaled).map(|(k, own): (i64, _)| {
                own * z.pow(k) * trial.substitute(n, &(Expr::from(n) + k))
            });
            let equations = need!(self.identically(&terms.sum(), n)?);
            if let Some(values) = self.solve_linear(&equations, &unknowns, false)? {
                return Ok(Some(trial.substitute_all(&values)));
            }
        }
        Ok(None)
    }
}
