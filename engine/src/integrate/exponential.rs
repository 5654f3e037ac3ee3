//! Exponentials: functions of one `exp(k*x)`, and rational multiples of a hyperexponential function,
//! whose remainders give `Ei` and the error functions.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{common_measure, is_rational, nodes_with, partition};
use crate::rewrite::hyperbolic_to_exp;
use crate::{Context, Expr, Kind, Signs, Stop, rational};

const HIGHEST_MULTIPLE: i64 = 120;

/// A function `g` of `t = back`, where `t' = rate*t`.
pub(super) struct InExponential {
    pub g: Expr,
    pub t: Name,
    pub back: Expr,
    pub rate: Expr,
}

fn is_exponential(node: &Expr, x: &str) -> bool {
    matches!(node.kind(), Kind::Pow(base, exponent) if !base.contains(x) && exponent.contains(x))
}

/// Shares powers out over positive factors, and multiplies the exponents of a positive base.
pub(super) fn split_growth(expr: &Expr, x: &str, context: &Context) -> Expr {
    expr.transform(|node| match node.kind() {
        Kind::Pow(base, exponent) if base.contains(x) && exponent.as_integer().is_none() => {
            let (growing, rest) = partition(base, |factor| {
                is_exponential(factor, x) && context.signs(factor.base()).is_positive()
            });
            let raised = growing
                .symbolic_factors()
                .iter()
                .map(|factor| factor.base().pow(factor.as_power().1 * exponent));
            raised.product::<Expr>() * rest.pow(exponent)
        }
        _ => node.clone(),
    })
}

impl Integrator<'_> {
    /// `t = exp(k*x)`, where `x` occurs only in whole powers of that.
    pub fn exponential(&mut self, f: &Expr, x: &Name) -> Found {
        let InExponential { g, t, back, rate } = need!(self.in_one_exponential(f, x)?);
        self.integrate_then_put(&(g / &t / rate), &t, &back)
    }

    /// The same beside one exponential of another rate, which becomes a power of `t`.
    pub fn exponential_with_envelope(&mut self, f: &Expr, x: &Name) -> Found {
        let (envelope, rest) = partition(f, |factor| is_exponential(factor, x));
        let growth = need!(
            self.log_derivative(&envelope, x)?
                .filter(|growth| !growth.contains(x) && !growth.is_zero())
        );
        let InExponential { g, t, back, rate } = need!(self.in_one_exponential(&rest, x)?);
        let power = Expr::from(&t).pow(self.expanded(&self.plain(&(growth / &rate))?)?);
        let found = need!(self.integrate(&(g * &power / &t / rate), &t)?);
        let terms = super::finish::grouped(&found, &t)
            .into_iter()
            .map(|(functions, by)| functions * by / &power);
        Ok(Some(terms.sum::<Expr>().substitute(&t, &back) * envelope))
    }

    pub fn in_one_exponential(
        &mut self,
        f: &Expr,
        x: &Name,
    ) -> Result<Option<InExponential>, Stop> {
        let f = hyperbolic_to_exp(f);
        let mut powers = nodes_with(&f, x, |node| {
            is_exponential(node, x) && is_rational(&node.as_power().1, x)
        });
        powers.sort_by_key(|power| power.as_power().1.looks_negative());
        let mut rates = Vec::new();
        for power in &powers {
            let (slope, _) = need!(self.linear(&power.as_power().1, x)?);
            rates.push(slope * power.base().log());
        }
        let (rate, multiples) = need!(common_measure(&rates, &self.context)?);
        if multiples
            .iter()
            .any(|multiple| multiple.abs() > HIGHEST_MULTIPLE)
        {
            return Ok(None);
        }
        let (base, exponent) = powers[0].as_power();
        let back = base.pow(self.expanded(&(exponent / multiples[0]))?);
        let (t, symbol) = self.fresh(Signs::POSITIVE);
        let at_zero = |expr: &Expr| expr.substitute(x, &Expr::zero());
        let pairs = powers.iter().zip(multiples).map(|(power, multiple)| {
            (
                power.clone(),
                at_zero(power) / at_zero(&back).pow(multiple) * symbol.pow(multiple),
            )
        });
        let g = f.replace_all(&pairs.collect::<Vec<_>>());
        Ok((!g.contains(x)).then_some(InExponential { g, t, back, rate }))
    }

    /// The logarithmic derivative of a product of exponentials and powers of rational functions.
    pub fn log_derivative(&self, product: &Expr, x: &Name) -> Found {
        let mut terms = Vec::new();
        for factor in product.symbolic_factors() {
            let (base, exponent) = factor.as_power();
            terms.push(match (base.contains(x), exponent.contains(x)) {
                (false, _) => {
                    need!(Some(self.derivative(&exponent, x)?).filter(|rate| is_rational(rate, x)))
                        * base.log()
                }
                (true, false) => exponent * need!(self.log_derivative_of_base(&base, x)?),
                _ => return Ok(None),
            });
        }
        Ok(Some(Expr::add(terms)))
    }

    fn log_derivative_of_base(&self, base: &Expr, x: &Name) -> Found {
        match base.kind() {
            _ if is_rational(base, x) => Ok(Some(self.derivative(base, x)? / base)),
            Kind::Mul(_) | Kind::Pow(..) => self.log_derivative(base, x),
            _ => Ok(None),
        }
    }

    pub fn hyperexponential(&mut self, f: &Expr, x: &Name) -> Found {
        let (r, h) = partition(f, |factor| is_rational(factor, x));
        let log_derivative = rational::cancel(&need!(self.log_derivative(&h, x)?), &self.context)?;
        if h.is_one() {
            return Ok(None);
        }
        let (exact, rest) = self.reduce_exprs(&r, &log_derivative, x)?;
        let mut terms = vec![self.factored(&exact)? * &h];
        if !rest.is_zero() {
            let rate = need!(self.coefficients(&log_derivative, x)?);
            for term in &self.linear_fractions(&rest, x)? {
                terms.push(need!(self.exponential_remainder(term, &h, &rate, x)?));
            }
        }
        Ok(Some(Expr::add(terms)))
    }

    /// The integral of `term*h`, where `h'/h` is the polynomial with the coefficients `rate`.
    fn exponential_remainder(&mut self, term: &Expr, h: &Expr, rate: &[Expr], x: &Name) -> Found {
        let (constant, term) = term.split_factors(x);
        // `h` over the exponential of `exponent`: a constant, or at worst a step function.
        let level = |exponent: &Expr| {
            Ok::<_, Stop>(crate::expand(&(h * (-exponent).exp()), &self.context)? * &constant)
        };
        match rate {
            [] => Ok(self.integrate(&term, x)?.map(|found| found * h * constant)),
            [rate] => {
                let (slope, offset) = need!(self.linear(&term.recip(), x)?);
                let argument = self.shortest(&(rate * (offset / &slope + x)))?;
                Ok(Some(
                    level(&argument)? / slope * argument.apply(Function::Ei),
                ))
            }
            [offset, slope] if term.is_one() => {
                let is_falling = self.leans_negative(slope);
                let scale = self.any_root(&(slope / if is_falling { -2 } else { 2 }), 2)?;
                let centred = offset / slope + x;
                let integral = self.shortest(&(&scale * &centred))?.apply(if is_falling {
                    Function::Erf
                } else {
                    Function::Erfi
                });
                Ok(Some(
                    level(&(slope / 2 * centred.pow(2)))? * Expr::pi().sqrt() / scale / 2
                        * integral,
                ))
            }
            _ => Ok(None),
        }
    }
}
