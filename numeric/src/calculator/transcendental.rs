//! Special functions of values: their poles, their exact values, and otherwise their balls.

use std::cmp::Ordering;

use veracas_parser::Function;

use super::{Calculator, Computed, Failure, half, nonzero, require};
use crate::integer::{Abs, BitTest};
use crate::special::bernoulli::Bernoulli;
use crate::special::elliptic::{self, Kind};
use crate::special::{
    Enclosure, appell, bessel, erf, gamma, gauss, incomplete, lambert, polylog, zeta,
};
use crate::value::{Origin, Scaled, fraction, height};
use crate::{Budget, ComplexBall, Integer, Rational, Value};

/// Finite sums and Bernoulli numbers give exact values up to this order.
const MOST_EXACT_ORDER: i64 = 256;

fn is_zero(value: &Value) -> bool {
    value.is_zero() == Some(true)
}

/// Whether the value is certainly 0, -1, -2, ...
fn is_gamma_pole(value: &Value) -> bool {
    value.as_integer().is_some_and(|n| *n <= Integer::ZERO)
}

fn unless(undefined: bool) -> Computed<()> {
    require(Some(!undefined))
}

/// At an argument of zero, a function with the factor `z^power` needs `re(power) > 0`.
fn vanishes(power: &Value) -> Computed<()> {
    require(power.parts().0.sign().map(Ordering::is_gt))
}

impl Calculator<'_> {
    fn unary(&self, x: &Value, method: fn(&ComplexBall, &Budget) -> Enclosure) -> Computed {
        self.refined([x], |[x]| method(x, self.budget))
    }

    fn binary(
        &self,
        a: &Value,
        z: &Value,
        method: fn(&ComplexBall, &ComplexBall, &Budget) -> Enclosure,
    ) -> Computed {
        self.refined([a, z], |[a, z]| method(a, z, self.budget))
    }

    pub(super) fn transcendental(&self, function: Function, args: &[&Value]) -> Computed {
        use Function as F;
        let budget = self.budget;
        match (function, args) {
            (F::Gamma, [x]) => self.gamma(x),
            (F::LogGamma, [x]) if matches!(x.as_i64(), Some(1 | 2)) => Ok(Value::ZERO),
            (F::LogGamma, [x]) => {
                unless(is_gamma_pole(x)).and_then(|()| self.unary(x, gamma::log_gamma))
            }
            (F::Digamma, [x]) => self.polygamma(&Value::ZERO, x),
            (F::Polygamma, [order, x]) => self.polygamma(order, x),
            (F::Beta, [a, b]) => self.beta(a, b),
            (F::UpperGamma, [a, z]) if is_zero(z) => vanishes(a).and_then(|()| self.gamma(a)),
            (F::UpperGamma, [a, z]) => self.binary(a, z, incomplete::upper_gamma),
            (F::LowerGamma, [a, z]) if is_zero(z) => vanishes(a).map(|()| Value::ZERO),
            (F::LowerGamma, [a, z]) => {
                unless(is_gamma_pole(a)).and_then(|()| self.binary(a, z, incomplete::lower_gamma))
            }
            (F::ExpInt, [order, z]) if is_zero(z) => {
                let power = self.sub(order, &Value::ONE)?;
                vanishes(&power).and_then(|()| self.recip(&power))
            }
            (F::ExpInt, [order, z]) => self.binary(order, z, incomplete::expint),
            (F::Zeta, [s]) => self.zeta(s),
            (F::Zeta, [s, order]) => self.binary(s, order, crate::special::zeta::zeta_derivative),
            (F::Polylog, [s, z]) => self.polylog(s, z),
            (F::Erf, [x]) => self.unary(x, erf::erf),
            (F::Erfc, [x]) => self.unary(x, erf::erfc),
            (F::Erfi, [x]) => self.unary(x, erf::erfi),
            (F::ErfInv, [x]) => {
                require(x.is_real())?;
                require(
                    self.sub(&Value::ONE, &self.abs(x)?)?
                        .sign()
                        .map(Ordering::is_gt),
                )?;
                self.unary(x, erf::erfinv)
            }
            (F::FresnelS | F::FresnelC, [x]) => {
                self.refined([x], |[x]| erf::fresnel(function == F::FresnelS, x, budget))
            }
            (F::Ei | F::Ci | F::Chi, [x]) if is_zero(x) => Err(Failure::Undefined),
            (F::Ei, [x]) => self.unary(x, incomplete::ei),
            (F::Ci, [x]) => self.unary(x, incomplete::ci),
            (F::Chi, [x]) => self.unary(x, incomplete::chi),
            (F::Si, [x]) => self.unary(x, incomplete::si),
            (F::Shi, [x]) => self.unary(x, incomplete::shi),
            (F::Li, [x]) if is_zero(x) => Ok(Value::ZERO),
            (F::Li, [x]) => self.transcendental(F::Ei, &[&self.log(x)?]),
            (F::LambertW, [x]) => self.lambert_w(x, &Value::ZERO),
            (F::LambertW, [x, branch]) => self.lambert_w(x, branch),
            (F::BesselJ | F::BesselI, [order, z]) if is_zero(z) => match order.as_integer() {
                Some(n) => Ok(i64::from(n.is_zero()).into()),
                None if order.is_integer().is_none() && vanishes(order).is_err() => {
                    Err(Failure::Unknown)
                }
                None => vanishes(order).map(|()| Value::ZERO),
            },
            (F::BesselY | F::BesselK, [_, z]) if is_zero(z) => Err(Failure::Undefined),
            (F::BesselJ, [order, z]) => self.binary(order, z, bessel::bessel_j),
            (F::BesselY, [order, z]) => self.binary(order, z, bessel::bessel_y),
            (F::BesselI, [order, z]) => self.binary(order, z, bessel::bessel_i),
            (F::BesselK, [order, z]) => self.binary(order, z, bessel::bessel_k),
            // A second argument, which only the tape adds, asks for the derivative.
            (F::AiryAi | F::AiryBi, [x, derivative @ ..]) => self.refined([x], |[x]| {
                bessel::airy(function == F::AiryBi, !derivative.is_empty(), x, budget)
            }),
            (F::Hyp2f1, [a, b, c, z]) => self.hyp2f1([a, b, c], z),
            (F::AppellF1, [a, b1, b2, c, x, y]) => self
                .refined([a, b1, b2, c, x, y], |[a, b1, b2, c, x, y]| {
                    appell::appell_f1([a, b1, b2, c], x, y, budget)
                }),
            (F::EllipticK | F::EllipticE, [m]) => {
                self.elliptic(function, &Value::ZERO, &Value::pi_times(fraction(1, 2)), m)
            }
            (F::EllipticF | F::EllipticE, [amplitude, m]) => {
                self.elliptic(function, &Value::ZERO, amplitude, m)
            }
            (F::EllipticPi, [n, m]) => {
                self.elliptic(function, n, &Value::pi_times(fraction(1, 2)), m)
            }
            (F::EllipticPi, [n, amplitude, m]) => self.elliptic(function, n, amplitude, m),
            _ => Err(Failure::Unknown),
        }
    }

    pub(super) fn gamma(&self, x: &Value) -> Computed {
        unless(is_gamma_pole(x))?;
        if let Some(n) = x.as_integer()
            && let Some(count) = self.few(&(n - Integer::ONE), n.bit_len())
        {
            return Ok(self
                .progression(&Integer::ONE, &Integer::ONE, count)?
                .into());
        }
        let bits = self.effort.bits;
        match x.as_rational() {
            Some(x)
                if bits > 2000
                    && !x.is_int()
                    && height(x) < 64
                    && x.clone().abs() < 1000.into() =>
            {
                let part = x - Rational::from(x.floor());
                let mut value = if part == fraction(1, 2) {
                    self.root(&Value::pi_times(Rational::ONE), 2)?
                } else {
                    self.inexact(gamma::gamma_of_fraction(&part, bits + 32, self.budget)?)?
                };
                let (mut low, high) = (x.min(&part).clone(), x.max(&part));
                while low < *high {
                    let factor = low.clone().into();
                    value = if *x > part {
                        self.mul(&value, &factor)?
                    } else {
                        self.div(&value, &factor)?
                    };
                    low += Rational::ONE;
                }
                Ok(value)
            }
            _ => self.unary(x, gamma::gamma),
        }
    }

    fn beta(&self, a: &Value, b: &Value) -> Computed {
        let sum = self.add(a, b)?;
        match (is_gamma_pole(a) || is_gamma_pole(b), is_gamma_pole(&sum)) {
            (true, true) if !(is_gamma_pole(a) && is_gamma_pole(b)) => Err(Failure::Unknown),
            (_, true) => self
                .mul(&self.gamma(a)?, &self.gamma(b)?)
                .map(|_| Value::ZERO),
            _ => self.div(
                &self.mul(&self.gamma(a)?, &self.gamma(b)?)?,
                &self.gamma(&sum)?,
            ),
        }
    }

    fn polygamma(&self, order: &Value, x: &Value) -> Computed {
        let order = order
            .as_i64()
            .filter(|order| *order >= 0)
            .ok_or(Failure::Unknown)?;
        unless(is_gamma_pole(x))?;
        self.refined([x], |[x]| zeta::polygamma(order, x, self.budget))
    }

    fn zeta(&self, s: &Value) -> Computed {
        let bernoulli = |n: i64| {
            Ok::<_, Failure>(Bernoulli::up_to(n as usize / 2, self.budget)?.exact(n as usize / 2))
        };
        match s.as_i64() {
            Some(1) => Err(Failure::Undefined),
            Some(0) => Ok(half().neg()),
            Some(n) if n < 0 && n % 2 == 0 => Ok(Value::ZERO),
            Some(n) if (-MOST_EXACT_ORDER..0).contains(&n) => {
                Ok((bernoulli(1 - n)? / Rational::from(n - 1)).into())
            }
            Some(n) if (2..=MOST_EXACT_ORDER).contains(&n) && n % 2 == 0 => {
                let factorial = self.progression(&Integer::ONE, &Integer::ONE, n as usize)?;
                let re = bernoulli(n)?.abs()
                    * Rational::from_parts_signed(Integer::ONE << (n as usize - 1), factorial);
                Ok(Scaled {
                    re,
                    im: Rational::ZERO,
                    pi: n,
                }
                .into())
            }
            _ => self.unary(s, zeta::zeta),
        }
    }

    fn polylog(&self, s: &Value, z: &Value) -> Computed {
        match (s.as_i64(), z.as_i64()) {
            (_, Some(0)) => Ok(Value::ZERO),
            (_, Some(1)) => vanishes(&self.sub(s, &Value::ONE)?).and_then(|()| self.zeta(s)),
            (Some(1), _) => Ok(self.log(&self.sub(&Value::ONE, z)?)?.neg()),
            (Some(n), _) if (-MOST_EXACT_ORDER..=0).contains(&n) => {
                // The sum of k! stirling2(1 - n, k + 1) w^(k+1), by Horner's rule.
                let w = self.div(z, &self.sub(&Value::ONE, z)?)?;
                let size = (1 - n) as usize;
                let row = self.stirling_row(false, size, size)?;
                (1..=size).rev().try_fold(Value::ZERO, |sum, k| {
                    self.mul(
                        &w,
                        &self.add(&row[k].clone().into(), &self.mul(&sum, &(k as i64).into())?)?,
                    )
                })
            }
            (Some(n), Some(-1)) if n > 1 => {
                let factor = self.sub(
                    &self.integer_power(&2.into(), &(1 - n).into())?,
                    &Value::ONE,
                )?;
                self.mul(&factor, &self.zeta(s)?)
            }
            _ => self.binary(s, z, polylog::polylog),
        }
    }

    fn lambert_w(&self, x: &Value, branch: &Value) -> Computed {
        require(branch.is_integer())?;
        let branch = branch.as_i64().ok_or(Failure::Unknown)?;
        if is_zero(x) {
            return unless(branch != 0).map(|()| Value::ZERO);
        }
        if let Some(Origin::Exp { factor, power }) = x.origin()
            && power.as_rational() == Some(factor)
        {
            let side = (factor + Rational::ONE).cmp(&Rational::ZERO);
            if (branch == 0 && side.is_ge()) || (branch == -1 && side.is_le()) {
                return Ok(power.clone());
            }
        }
        self.refined([x], |[x]| lambert::lambert_w(x, branch, self.budget))
    }

    fn hyp2f1(&self, [a, b, c]: [&Value; 3], z: &Value) -> Computed {
        let degree = [a, b]
            .into_iter()
            .filter(|p| is_gamma_pole(p))
            .filter_map(Value::as_integer)
            .max();
        unless(is_gamma_pole(c) && degree < c.as_integer())?;
        if let Some(degree) = degree
            .and_then(|degree| i64::try_from(-degree).ok())
            .filter(|degree| *degree <= MOST_EXACT_ORDER)
        {
            return (0..degree).rev().try_fold(Value::ONE, |sum, k| {
                let shifted = |p| self.add(p, &k.into());
                let top = self.mul(&self.mul(&shifted(a)?, &shifted(b)?)?, &self.mul(z, &sum)?)?;
                self.add(
                    &Value::ONE,
                    &self.div(&top, &self.mul(&shifted(c)?, &(k + 1).into())?)?,
                )
            });
        }
        if z.as_i64() == Some(1) && degree.is_none() {
            let may_end = |p: &Value| p.is_integer().is_none();
            let converges = vanishes(&self.sub(c, &self.add(a, b)?)?);
            converges.map_err(|failure| {
                if may_end(a) || may_end(b) {
                    Failure::Unknown
                } else {
                    failure
                }
            })?;
        }
        self.refined([a, b, c, z], |[a, b, c, z]| {
            gauss::hyp2f1([a, b, c], z, self.budget)
        })
    }

    fn elliptic(&self, function: Function, n: &Value, amplitude: &Value, m: &Value) -> Computed {
        if is_zero(amplitude) || (is_zero(m) && is_zero(n)) {
            return Ok(amplitude.clone());
        }
        fn kind(function: Function, n: &ComplexBall) -> Kind<'_> {
            match function {
                Function::EllipticE => Kind::Second,
                Function::EllipticPi => Kind::Third(n),
                _ => Kind::First,
            }
        }
        let quarters = amplitude
            .to_pi_multiple()
            .map(|turns| turns * Rational::from(2));
        if let Some(quarters) = quarters.filter(Rational::is_int) {
            if function != Function::EllipticE {
                nonzero(&self.sub(&Value::ONE, m)?)?;
                nonzero(&self.sub(&Value::ONE, n)?)?;
            }
            let complete = self.refined([n, m], |[n, m]| {
                elliptic::complete(kind(function, n), m, self.budget)
            })?;
            return self.mul(&complete, &quarters.into());
        }
        // An arcsine may lie exactly on the edge of the strip, which its ball cannot show.
        if let Some(Origin::Asin(sine)) = amplitude.origin() {
            return self.refined([n, sine, m], |[n, sine, m]| {
                elliptic::in_strip(
                    kind(function, n),
                    sine,
                    (1 - sine.square()).sqrt(),
                    m,
                    self.budget,
                )
            });
        }
        self.refined([n, amplitude, m], |[n, amplitude, m]| {
            elliptic::incomplete(kind(function, n), amplitude, m, self.budget)
        })
    }
}
