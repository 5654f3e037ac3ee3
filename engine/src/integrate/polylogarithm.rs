//! Integrals that end in polylogarithms: a logarithm over a linear polynomial, and a polynomial
//! times a rational function of one exponential.

use veracas_parser::Function::{Log, Polylog};
use veracas_parser::Name;

use super::exponential::InExponential;
use super::search::{Found, Integrator, need};
use super::shapes::{is_polynomial, is_rational, partition};
use crate::{Expr, Kind, Signs, Stop, rational};

fn polylog(order: impl Into<Expr>, z: &Expr) -> Expr {
    Expr::call(Polylog, [order.into(), z.clone()])
}

impl Integrator<'_> {
    /// A logarithm or a polylogarithm over a linear polynomial.
    pub fn dilogarithm(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, call) = partition(f, |factor| is_rational(factor, x));
        let (slope, offset) = need!(self.linear(&r.recip(), x)?);
        let (order, z) = match call.kind() {
            Kind::Call(Polylog, args) => (args[0].clone(), args[1].clone()),
            Kind::Call(Log, args) => (Expr::one(), 1 - &args[0]),
            _ => return Ok(None),
        };
        let degree = rational::cancel(&(self.derivative(&z, x)? / &z / &r), &self.context)?;
        if !degree.contains(x) && !order.contains(x) {
            return Ok(Some(
                polylog(order + 1, &self.shortest(&z)?) / degree
                    * if call.argument_of(Log).is_some() {
                        -1
                    } else {
                        1
                    },
            ));
        }
        let u = need!(call.argument_of(Log));
        if self.linear(u, x)?.is_none() {
            return self.split_logarithm(&r, u, x);
        }
        let height = self.expanded(&u.substitute(x, &(-offset / &slope)))?;
        if height.is_zero() {
            return Ok(Some(call.pow(2) / slope / 2));
        }
        let scaled = u * self.plain(&height.recip())?;
        let z = self.shortest(&(1 - &scaled))?;
        // For a positive height, the second form would be real only on one side of the pole.
        let is_positive = self.context.signs(&height).is_positive();
        let found = if is_positive {
            height.log() * r.recip().log() - polylog(2, &z)
        } else {
            &call * z.log() + polylog(2, &self.shortest(&scaled)?)
        };
        Ok(Some(found / slope))
    }

    /// The logarithm of a product is the sum of those of its factors, plus a step function.
    fn split_logarithm(&mut self, r: &Expr, u: &Expr, x: &Name) -> Found {
        let mut logs = Vec::new();
        for term in self.linear_fractions(&(self.derivative(u, x)? / u), x)? {
            let (constant, pole) = term.split_factors(x);
            let (slope, _) = need!(self.linear(&pole.recip(), x)?);
            logs.push(self.plain(&(constant / slope))? * pole.recip().log());
        }
        let step = u.log() - Expr::add(logs.clone());
        let rest = need!(self.integrate(&logs.iter().map(|log| log * r).sum(), x)?);
        Ok(self.integrate(r, x)?.map(|outer| step * outer + rest))
    }

    pub fn polynomial_times_exponential_fraction(&mut self, f: &Expr, x: &Name) -> Found {
        let (polynomial, rest) = partition(f, |factor| is_polynomial(factor, x));
        let form = need!(
            self.in_one_exponential(&rest, x)?
                .filter(|form| !polynomial.is_one() && is_rational(&form.g, &form.t))
        );
        let (t, _) = self.fresh(Signs::POSITIVE);
        let form = match self.in_terms_of(&form.g, &form.t, &Expr::from(&form.t).pow(2), &t)? {
            Some(g) => InExponential {
                g,
                t,
                back: form.back.pow(2),
                rate: form.rate * 2,
            },
            None => form,
        };
        let mut terms = Vec::new();
        for term in self.linear_fractions(&form.g, &form.t)? {
            let (constant, power) = term.split_factors(&form.t);
            let (base, exponent) = power.as_power();
            terms.push(
                constant
                    * if base.is_sum() {
                        let ((slope, offset), order) = (
                            need!(self.linear(&base, &form.t)?),
                            -need!(exponent.as_i64()),
                        );
                        let scale = self.plain(&(-slope / &offset))?;
                        offset.pow(exponent)
                            * need!(self.over_binomial(
                                &polynomial,
                                &scale,
                                &form.back,
                                &form.rate,
                                order,
                                x
                            )?)
                    } else {
                        need!(
                            self.integrate(
                                &(&polynomial * power.substitute(&form.t, &form.back)),
                                x
                            )?
                        )
                    },
            );
        }
        Ok(Some(Expr::add(terms)))
    }

    /// The integral of `polynomial/(1 - z)^order`, where `z = scale*growth` and `z' = rate*z`.
    fn over_binomial(
        &mut self,
        polynomial: &Expr,
        scale: &Expr,
        growth: &Expr,
        rate: &Expr,
        order: i64,
        x: &Name,
    ) -> Found {
        self.spend(10)?;
        if polynomial.is_zero() {
            return Ok(Some(Expr::zero()));
        }
        let z = scale * growth;
        if order > 1 {
            let same = need!(self.over_binomial(polynomial, scale, growth, rate, order - 1, x)?);
            let lower = need!(self.over_binomial(
                &self.derivative(polynomial, x)?,
                scale,
                growth,
                rate,
                order - 1,
                x
            )?);
            return Ok(Some(
                same + (polynomial * (1 - z).pow(1 - order) - lower) / rate / (order - 1),
            ));
        }
        // A polylogarithm is real below 1, so a `z` that passes 1 is turned over to serve for `x > 0`.
        if self.context.signs(scale).is_positive() && self.leans_positive(rate) {
            return self
                .tower_of_polylogarithms(polynomial, &z.recip(), &-rate, x)
                .map(|tower| Some(-tower));
        }
        let whole = need!(self.integrate(polynomial, x)?);
        Ok(Some(
            whole + self.tower_of_polylogarithms(polynomial, &z, rate, x)?,
        ))
    }

    /// The integral of `polynomial*z/(1 - z)`, by parts until the polynomial is used up.
    fn tower_of_polylogarithms(
        &mut self,
        polynomial: &Expr,
        z: &Expr,
        rate: &Expr,
        x: &Name,
    ) -> Result<Expr, Stop> {
        let mut factor = polynomial / rate;
        let mut terms = vec![-&factor * (1 - z).log()];
        for order in 2.. {
            self.spend(factor.size())?;
            factor = -self.derivative(&factor, x)? / rate;
            if factor.is_zero() {
                break;
            }
            terms.push(&factor * polylog(order, z));
        }
        Ok(Expr::add(terms))
    }
}
