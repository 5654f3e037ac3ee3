//! The last resort for a product of powers: `hyp2f1` for two linear factors, `appellf1` for three,
//! and the incomplete gamma function for one beside an exponential.
//!
//! The factors are read from the logarithmic derivative, and each answer is the integrand times a
//! series, so it does not matter how the powers were grouped or which branches they are on.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{is_rational, partition};
use crate::{Expr, Stop, rational};

/// `(x - root)^exponent`.
#[derive(Clone)]
struct Power {
    root: Expr,
    exponent: Expr,
}

impl Integrator<'_> {
    pub fn hypergeometric(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, h) = partition(f, |factor| is_rational(factor, x));
        if h.is_one() || !self.is_bold {
            return Ok(None);
        }
        let log_derivative = need!(self.log_derivative(&h, x)?);
        let (_, own) = need!(self.linear_powers(&h, x)?);
        if let Some(found) = self.as_one_series(f, x, 2)? {
            return Ok(Some(found));
        }
        let (exact, rest) = self.reduce_exprs(&r, &log_derivative, x)?;
        let mut terms = vec![self.factored(&exact)? * &h];
        for term in self.linear_fractions(&rest, x)? {
            // A polynomial is taken about a root, so that it adds no factor.
            let about_root = match (self.coefficients(&term, x)?, own.first()) {
                (Some(_), Some(power)) => self.in_powers_of(&term, x, &power.root)?,
                _ => vec![term],
            };
            for term in about_root.iter().filter(|term| !term.is_zero()) {
                terms.push(need!(self.as_one_series(&(term * &h), x, 3)?));
            }
        }
        Ok(Some(Expr::add(terms)))
    }

    /// The terms of a polynomial in powers of `x - root`.
    fn in_powers_of(
        &mut self,
        polynomial: &Expr,
        x: &Name,
        root: &Expr,
    ) -> Result<Vec<Expr>, Stop> {
        let shifted = self
            .coefficients(&polynomial.substitute(x, &(root + x)), x)?
            .unwrap_or_default();
        Ok(shifted
            .iter()
            .enumerate()
            .map(|(power, by)| by * (-root + x).pow(power))
            .collect())
    }

    /// The rate of the exponential in `f`, and its powers of linear factors.
    fn linear_powers(&mut self, f: &Expr, x: &Name) -> Result<Option<(Expr, Vec<Power>)>, Stop> {
        let (mut rate, mut powers) = (Expr::zero(), Vec::<Power>::new());
        for factor in f.split_factors(x).1.factors() {
            let log_derivative = need!(self.log_derivative(factor, x)?);
            for term in self.linear_fractions(&log_derivative, x)? {
                let (constant, pole) = term.split_factors(x);
                if pole.is_one() {
                    rate += constant;
                    continue;
                }
                let (slope, offset) = need!(self.linear(&pole.recip(), x)?);
                let (root, exponent) = (
                    rational::cancel(&(-offset / &slope), &self.context)?,
                    constant / slope,
                );
                match powers.iter_mut().find(|power| power.root == root) {
                    Some(power) => power.exponent += exponent,
                    None => powers.push(Power { root, exponent }),
                }
            }
        }
        for power in &mut powers {
            power.exponent = self.plain(&power.exponent)?;
        }
        powers.retain(|power| !power.exponent.is_zero());
        powers.sort_by_key(|power| {
            (
                !power.exponent.is_number() && !power.root.is_zero(),
                power.exponent.as_integer().is_some(),
                !power.root.is_zero(),
            )
        });
        Ok(Some((rate, powers)))
    }

    fn as_one_series(&mut self, f: &Expr, x: &Name, most_factors: usize) -> Found {
        let (rate, mut powers) = need!(
            self.linear_powers(f, x)?
                .filter(|(_, powers)| powers.len() <= most_factors)
        );
        let is_pole = |power: &Power| power.exponent.as_i64().is_some_and(|exponent| exponent < 0);
        let origin = powers.remove(need!(powers.iter().position(|power| !is_pole(power))));
        let (distance, s) = (-&origin.root + x, &origin.exponent + 1);
        let argument = |other: &Power| self.shortest(&(&distance / (&other.root - &origin.root)));
        let series = match (&powers[..], rate.is_zero()) {
            ([], true) => s.recip(),
            ([], false) => {
                let z = self.shortest(&(-rate * &distance))?;
                -Expr::call(Function::UpperGamma, [s.clone(), z.clone()]) * z.exp() / z.pow(s)
            }
            ([other], true) => {
                let (z, total) = (argument(other)?, &s + &other.exponent);
                // The series is real for `z < 1`; beyond the second root, that about infinity is.
                let is_beyond = total.as_integer().is_none() && self.is_real_beyond(f, &z, x)?;
                if is_beyond {
                    (1 - z.recip()) / &total
                        * Expr::call(Function::Hyp2f1, [Expr::one(), 1 - s, 1 - total, z.recip()])
                } else {
                    self.shortest(&(1 - &z))? / &s
                        * Expr::call(Function::Hyp2f1, [Expr::one(), total + 1, s + 1, z])
                }
            }
            ([first, second], true) => {
                let (u, v) = (argument(first)?, argument(second)?);
                let levels = self.shortest(&(1 - &u))?.pow(&first.exponent)
                    * self.shortest(&(1 - &v))?.pow(&second.exponent);
                Expr::call(
                    Function::AppellF1,
                    [s.clone(), -&first.exponent, -&second.exponent, &s + 1, u, v],
                ) / levels
                    / s
            }
            _ => return Ok(None),
        };
        Ok(Some(f * distance * series))
    }

    /// Whether `f` is more often real where `z > 1` than where `z < 1`.
    fn is_real_beyond(&self, f: &Expr, z: &Expr, x: &Name) -> Result<bool, Stop> {
        let samples = self.samples(&[f.clone(), z.clone()], x)?;
        let count = |beyond: bool| {
            samples
                .iter()
                .filter(|at| at[0].is_finite() && (at[1] > 1.0) == beyond)
                .count()
        };
        Ok(count(true) > count(false))
    }
}
