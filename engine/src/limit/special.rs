//! Special functions at their singular points and at infinity, as elementary factors times a power
//! series. Where only the leading terms are used, a bounded symbol stands for the error.
//!
//! Reference: NIST DLMF, chapters 4 to 10, 15, 19 and 25.

use veracas_parser::Constant;
use veracas_parser::Function::{self, *};

use super::Scale;
use crate::series::{Germ, rising};
use crate::{Expr, Stop, nth_derivative};

/// Poles of the gamma function further out, and higher orders of polygamma, are not expanded.
const FURTHEST: i64 = 200;

fn half() -> Expr {
    Expr::ratio(1, 2)
}

fn euler() -> Expr {
    Expr::constant(Constant::EulerGamma)
}

fn unknown(function: Function) -> Stop {
    Stop::Unsupported(format!(
        "no expansion of {} is known there",
        function.name()
    ))
}

impl Scale<'_> {
    fn hyper<const P: usize, const Q: usize>(
        &mut self,
        above: [Expr; P],
        below: [Expr; Q],
        w: Expr,
    ) -> Expr {
        self.germ(Germ::Hypergeometric(above.into(), below.into()), w)
    }

    fn gamma(&mut self, u: Expr) -> Result<Expr, Stop> {
        self.unary(Gamma, &u)
    }

    pub(super) fn special(&mut self, function: Function, args: &[Expr]) -> Result<Expr, Stop> {
        let (a, z) = (&args[0], &args[args.len() - 1]);
        Ok(match function {
            Factorial => self.gamma(a + 1)?,
            Binomial => match z.as_i64() {
                Some(count @ 0..=FURTHEST) => {
                    rising(&(a - count + 1), count as usize) / z.factorial()
                }
                _ => self.gamma(a + 1)? / self.gamma(z + 1)? / self.gamma(a - z + 1)?,
            },
            Beta => self.gamma(a.clone())? * self.gamma(z.clone())? / self.gamma(a + z)?,
            CatalanNumber => self.call(Binomial, &[a * 2, a.clone()])? / (a + 1),
            Harmonic => self.unary(Digamma, &(a + 1))? + euler(),
            Fibonacci | Lucas => {
                let root = Expr::from(5).sqrt();
                let large = self.power(&((&root + 1) / 2), a)?;
                let small = self.unary(Cos, &(a * Expr::pi()))? / &large;
                if function == Lucas {
                    large + small
                } else {
                    (large - small) / root
                }
            }
            Li => self.unary(Ei, &a.log())?,
            ExpInt => self.power(z, &(a - 1))? * self.call(UpperGamma, &[1 - a, z.clone()])?,
            Gcd | Lcm | Factorial2 | Multinomial | Stirling1 | Stirling2 | Bell | Partitions => {
                return Err(unknown(function));
            }
            EllipticF | EllipticPi | EllipticE | AppellF1 if args.len() > 1 => {
                Expr::call(function, args)
            }
            _ if args[..args.len() - 1]
                .iter()
                .any(|arg| arg.contains(&self.var)) =>
            {
                return Err(unknown(function));
            }
            _ => {
                let limit = self.value(z)?;
                let special = match (limit.infinite_sign(), limit.as_i64()) {
                    (Some(1), _) => Some(self.at_infinity(function, a, z)?),
                    (Some(_), _) => Some(self.at_minus_infinity(function, a, z)?),
                    (_, Some(point)) => self.at_integer(function, args, point)?,
                    _ if function == LambertW && limit == -Expr::from(-1).exp() => {
                        let root = ((Expr::e() * z + 1) * 2).sqrt();
                        Some(&root - 1 - root.pow(2) / 3 + root.pow(3) * self.bounded()?)
                    }
                    _ => None,
                };
                special.unwrap_or_else(|| Expr::call(function, args))
            }
        })
    }

    /// The derivative of `loggamma` that `function` is, from a formula for `loggamma(%t)`.
    fn of_log_gamma(
        &mut self,
        formula: Expr,
        function: Function,
        order: &Expr,
        z: &Expr,
    ) -> Result<Expr, Stop> {
        let count = match (function, order.as_i64()) {
            (LogGamma, _) => 0,
            (Digamma, _) => 1,
            (_, Some(order @ 0..=FURTHEST)) => order as u32 + 1,
            _ => return Err(unknown(function)),
        };
        Ok(nth_derivative(&formula, &"%t".into(), count, &self.context)?.substitute("%t", z))
    }

    fn at_infinity(&mut self, function: Function, a: &Expr, z: &Expr) -> Result<Expr, Stop> {
        let (one, pi) = (Expr::one(), Expr::pi());
        let hankel = [half() + a, half() - a];
        Ok(match function {
            Gamma => self.at_infinity(LogGamma, a, z)?.exp(),
            LogGamma | Digamma | Polygamma => {
                let t = Expr::symbol("%t");
                let constant = (Expr::from(2).log() + pi.log()) / 2;
                let formula =
                    (&t - half()) * t.log() - &t + constant + self.germ(Germ::Stirling, t.recip());
                self.of_log_gamma(formula, function, a, z)?
            }
            UpperGamma => z.pow(a - 1) * (-z).exp() * self.hyper([one, 1 - a], [], -z.recip()),
            LowerGamma => a.gamma() - self.at_infinity(UpperGamma, a, z)?,
            Erf => 1 - self.at_infinity(Erfc, a, z)?,
            Erfc | Erfi => {
                let square = z.pow(2) * if function == Erfc { -1 } else { 1 };
                square.exp() * self.hyper([half(), one], [], square.recip()) / z / pi.sqrt()
            }
            Ei => z.exp() / z * self.hyper([one.clone(), one], [], z.recip()),
            Shi => (self.at_infinity(Ei, a, z)? - self.at_infinity(Ei, a, &-z)?) / 2,
            Chi => (self.at_infinity(Ei, a, z)? + self.at_infinity(Ei, a, &-z)?) / 2,
            Si | Ci => {
                let w = z.pow(-2) * -4;
                let f = self.hyper([half(), one.clone()], [], w.clone()) / z;
                let g = self.hyper([one, half() * 3], [], w) / z.pow(2);
                let (sin, cos) = (self.unary(Sin, z)?, self.unary(Cos, z)?);
                if function == Si {
                    pi / 2 - f * cos - g * sin
                } else {
                    f * sin - g * cos
                }
            }
            FresnelS | FresnelC => {
                let angle = &pi * z.pow(2) / 2;
                let (w, quarter) = (angle.pow(-2) * -4, |count| Expr::ratio(count, 4));
                let f =
                    self.hyper([quarter(1), quarter(3), one.clone()], [], w.clone()) / (&pi * z);
                let g = self.hyper([quarter(3), quarter(5), one], [], w) / (pi.pow(2) * z.pow(3));
                let (sin, cos) = (self.unary(Sin, &angle)?, self.unary(Cos, &angle)?);
                half()
                    + if function == FresnelS {
                        -f * cos - g * sin
                    } else {
                        f * sin - g * cos
                    }
            }
            BesselK => (pi / z / 2).sqrt() * (-z).exp() * self.hyper(hankel, [], -(z * 2).recip()),
            BesselI => z.exp() / (pi * z * 2).sqrt() * self.hyper(hankel, [], (z * 2).recip()),
            BesselJ | BesselY => {
                let w = Expr::i() / (z * 2);
                let (out, back) = (
                    self.hyper(hankel.clone(), [], -&w),
                    self.hyper(hankel, [], w),
                );
                let (p, q) = ((&out + &back) / 2, (out - back) / Expr::i() / 2);
                let angle = z - (a * 2 + 1) * &pi / 4;
                let (sin, cos) = (self.unary(Sin, &angle)?, self.unary(Cos, &angle)?);
                (2 / (pi * z)).sqrt()
                    * if function == BesselJ {
                        p * cos - q * sin
                    } else {
                        p * sin + q * cos
                    }
            }
            AiryAi | AiryBi => {
                let (third, phase) = (Expr::ratio(1, 3), z.pow(half() * 3) * 2 / 3);
                match function {
                    AiryAi => (z / 3).sqrt() * self.at_infinity(BesselK, &third, &phase)? / pi,
                    _ => (z / 3).sqrt() * self.at_infinity(BesselI, &third, &phase)? * 2,
                }
            }
            Zeta => {
                let term = |k: i64| (-z * Expr::from(k).log()).exp();
                1 + term(2) + term(3) + term(4) + term(5) * (self.bounded()? / 2 + 1)
            }
            LambertW => {
                let (log, log_log) = (z.log(), z.log().log());
                &log - &log_log + &log_log / &log + (log_log / log).pow(2) * self.bounded()?
            }
            _ => return Err(unknown(function)),
        })
    }

    fn at_minus_infinity(&mut self, function: Function, a: &Expr, z: &Expr) -> Result<Expr, Stop> {
        Ok(match (function, a.as_i64()) {
            (Erf | Erfi | Si | Shi | FresnelS | FresnelC, _) => {
                -self.at_infinity(function, a, &-z)?
            }
            (Erfc, _) => 2 - self.at_infinity(Erfc, a, &-z)?,
            (Ei, _) => self.at_infinity(Ei, a, z)?,
            (Gamma, _) => Expr::pi() / self.unary(Sin, &(Expr::pi() * z))? / self.gamma(1 - z)?,
            (AiryAi | AiryBi, _) => (-z).pow(Expr::ratio(-1, 4)) * self.bounded()?,
            (BesselJ | BesselI, Some(order)) => {
                Expr::from(-1).pow(order) * self.at_infinity(function, a, &-z)?
            }
            (Polylog, Some(n @ 2..=FURTHEST)) => {
                let power = |k: i64| (-z).log().pow(k) / Expr::from(k).factorial();
                let lower = (1..=n / 2)
                    .map(|k| power(n - 2 * k) * Expr::call(Polylog, [(2 * k).into(), (-1).into()]));
                let inverted = self.germ(Germ::Polylog(a.clone()), z.recip());
                lower.sum::<Expr>() * 2 - power(n) - Expr::from(-1).pow(n) * inverted
            }
            _ => return Err(unknown(function)),
        })
    }

    /// `bessely` or `besselk` of a rational order, at 0.
    fn second_kind(&mut self, function: Function, a: &Expr, z: &Expr) -> Result<Expr, Stop> {
        let (is_modified, pi) = (function == BesselK, Expr::pi());
        let first = if is_modified { BesselI } else { BesselJ };
        if a.as_integer().is_none() {
            let own = self.call(first, &[a.clone(), z.clone()])?;
            let (other, angle) = (self.call(first, &[-a, z.clone()])?, a * &pi);
            return Ok(match is_modified {
                true => pi / 2 * (other - own) / angle.sin(),
                false => (own * angle.cos() - other) / angle.sin(),
            });
        }
        let n = a
            .as_i64()
            .map(i64::saturating_abs)
            .filter(|n| *n <= FURTHEST)
            .ok_or_else(|| unknown(function))?;
        let (u, parity) = (z / 2, Expr::from(-1).pow(n));
        let w = u.pow(2) * if is_modified { 1 } else { -1 };
        let poles = (0..n)
            .map(|k| Expr::from(n - k - 1).factorial() / Expr::from(k).factorial() * (-&w).pow(k));
        let poles = poles.sum::<Expr>() / u.pow(n);
        let rest = u.pow(n) * self.germ(Germ::BesselLogarithm(n), w)
            - u.log() * 2 * self.call(first, &[n.into(), z.clone()])?;
        Ok(match is_modified {
            true => (poles + parity * rest) / 2,
            false if a.looks_negative() => -parity * (poles + rest) / pi,
            false => -(poles + rest) / pi,
        })
    }

    /// `None` if the function is regular at `point`, and its derivatives give its series.
    fn at_integer(
        &mut self,
        function: Function,
        args: &[Expr],
        point: i64,
    ) -> Result<Option<Expr>, Stop> {
        let (a, z) = (&args[0], &args[args.len() - 1]);
        let (one, two, pi) = (Expr::one(), Expr::from(2), Expr::pi());
        Ok(Some(match (function, point) {
            (Gamma | LogGamma | Digamma | Polygamma, ..=0) => {
                if point < -FURTHEST || (function == LogGamma && point < 0) {
                    return Err(unknown(function));
                }
                let count = 1 - point;
                if function == Gamma {
                    return Ok(Some((z + count).gamma() / rising(z, count as usize)));
                }
                let t = Expr::symbol("%t");
                let logs: Expr = (0..count).map(|k| (&t + k).log()).sum();
                self.of_log_gamma((t + count).apply(LogGamma) - logs, function, a, z)?
            }
            (Ei, 0) => {
                let series = self.hyper([one.clone(), one], [two.clone(), two], z.clone());
                euler() + self.unary(Abs, z)?.log() + z * series
            }
            (Ci | Chi, 0) => {
                let w = z.pow(2) / if function == Ci { -4 } else { 4 };
                euler()
                    + z.log()
                    + &w * self.hyper(
                        [one.clone(), one],
                        [two.clone(), two, half() * 3],
                        w.clone(),
                    )
            }
            (LowerGamma, 0) => z.pow(a) / a * self.hyper([a.clone()], [a + 1], -z),
            (UpperGamma, 0) => match a.as_i64() {
                Some(0) => -self.unary(Ei, &-z)?,
                Some(order) if (-FURTHEST..0).contains(&order) => {
                    (self.call(UpperGamma, &[a + 1, z.clone()])? - z.pow(a) * (-z).exp()) / a
                }
                _ => a.gamma() - self.call(LowerGamma, args)?,
            },
            (BesselJ | BesselI, 0) => {
                let sign = Expr::from(if function == BesselJ { -1 } else { 1 });
                if a.as_i64().is_some_and(|order| order < 0) {
                    return Ok(Some(sign.pow(a) * self.call(function, &[-a, z.clone()])?));
                }
                (z / 2).pow(a) / a.factorial() * self.hyper([], [a + 1], sign * z.pow(2) / 4)
            }
            (BesselK | BesselY, 0) if a.is_number() => self.second_kind(function, a, z)?,
            (BesselK | BesselY, 0) => {
                if self.compare(a, &half())?.is_lt() {
                    return Err(unknown(function));
                }
                let leading = a.gamma() * (z / 2).pow(-a) * (1 + z.sqrt() * self.bounded()?);
                leading / if function == BesselK { two } else { -pi }
            }
            (AiryAi | AiryBi, 0) => {
                let (third, three, w) = (Expr::ratio(1, 3), Expr::from(3), z.pow(3) / 9);
                let even = self.hyper([], [&third * 2], w.clone())
                    / three.pow(&third * 2)
                    / (&third * 2).gamma();
                let odd = z * self.hyper([], [&third * 4], w) / three.pow(&third) / third.gamma();
                if function == AiryAi {
                    even - odd
                } else {
                    (even + odd) * three.sqrt()
                }
            }
            (LambertW, 0) => self.germ(Germ::Lambert, z.clone()),
            (Polylog, 0) => self.germ(Germ::Polylog(a.clone()), z.clone()),
            (Polylog, 1) => {
                let n = a
                    .as_i64()
                    .filter(|n| (2..=FURTHEST).contains(n))
                    .ok_or_else(|| unknown(function))?;
                let (log, last) = (z.log(), a - 1);
                let singular =
                    log.pow(&last) / last.factorial() * (last.apply(Harmonic) - (-&log).log());
                singular + self.germ(Germ::PolylogAtOne(n), log)
            }
            (Zeta, 1) => (z - 1).recip() + self.germ(Germ::ZetaAtOne, z - 1),
            (EllipticK, 0) => pi / 2 * self.hyper([half(), half()], [one], z.clone()),
            (EllipticE, 0) => pi / 2 * self.hyper([-half(), half()], [one], z.clone()),
            (EllipticK, 1) => {
                two.log() * 2 - (1 - z).log() / 2 + (1 - z).sqrt() * self.bounded()?
            }
            (EllipticE, 1) => 1 + (1 - z).sqrt() * self.bounded()?,
            (Hyp2f1, 1) => {
                let (b, c) = (&args[1], &args[2]);
                let excess = c - a - b;
                if self.compare(&excess, &Expr::zero())?.is_le() {
                    return Err(unknown(function));
                }
                let error = (1 - z).pow(&excess / (&excess + 1)) * self.bounded()?;
                c.gamma() * excess.gamma() / (c - a).gamma() / (c - b).gamma() + error
            }
            (ErfInv, 1 | -1) => (-(1 - z * point).log()).sqrt() * point + self.bounded()?,
            _ => return Ok(None),
        }))
    }
}
