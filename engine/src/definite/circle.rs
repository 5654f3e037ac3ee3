//! Means over a circle: rational functions of the cosine, Bessel's and elliptic integrals, and a logarithm.

use veracas_parser::Function::*;
use veracas_parser::Name;

use super::search::{Found, Search, need};
use super::span::Span;
use crate::rational::{apart, coefficients, factor, linear};
use crate::rewrite::angles::CIRCULAR;
use crate::{Expr, distribute, nth_derivative};

const HIGHEST_POWER: i64 = 16;

impl Search<'_> {
    /// A function of the cosine over half a turn, or of the sine or the cosine over a whole one.
    pub fn on_a_circle(&mut self, f: &Expr, span: &Span) -> Found {
        need!(CIRCULAR.occurs_in(f).then_some(()));
        let (var, c) = (self.var(), Name::from("#cos"));
        let length = &span.high - &span.low;
        let is_whole = length == Expr::pi() * 2;
        need!((is_whole || *span == Span::new(&Expr::zero(), &Expr::pi())).then_some(()));
        let plain = CIRCULAR.expand(&CIRCULAR.to_sin_cos(f), &self.context)?;
        let is_even = || self.is_zero(&(f - f.substitute(&self.x, &-&var)));
        let (own, other) = match plain.has(&var.cos()) {
            true if is_even()? => (var.cos(), var.sin()),
            false if is_whole || is_even()? => (var.sin(), var.cos()),
            _ => return Ok(None),
        };
        let rest = (1 - Expr::from(&c).pow(2)).sqrt();
        let g = plain.replace_all(&[(own, (&c).into()), (other, rest)]);
        need!((!g.contains(&self.x)).then_some(()));
        for method in [Self::special_mean, Self::elliptic_mean, Self::rational_mean] {
            if let Some(mean) = self.attempt(|search| method(search, &g, &c))? {
                return Ok(Some(mean * length));
            }
        }
        Ok(None)
    }

    /// Of the root of `a + b*c^2`, or of its reciprocal: the arc of an ellipse, the swing of a pendulum.
    fn elliptic_mean(&mut self, g: &Expr, c: &Name) -> Found {
        let (scale, varying) = g.split_factors(c);
        let (base, power) = varying.as_power();
        let kind = match power.as_ratio() {
            Some((1, 2)) => EllipticE,
            Some((-1, 2)) => EllipticK,
            _ => return Ok(None),
        };
        let [a, odd, b] = &need!(coefficients(&base, c, &self.context)?)[..] else {
            return Ok(None);
        };
        let ends = [a.clone(), distribute(&(a + b), &self.context)?];
        need!((odd.is_zero() && ends.iter().all(|end| self.require(end))).then_some(()));
        let [mut low, mut high] = ends;
        if self
            .context
            .signs(&factor(b, &self.context)?)
            .is_nonpositive()
        {
            std::mem::swap(&mut low, &mut high);
        }
        let complete = (1 - low / &high).apply(kind);
        Ok(Some(scale * high.pow(power) * complete * 2 / Expr::pi()))
    }

    fn special_mean(&mut self, g: &Expr, c: &Name) -> Found {
        let (scale, varying) = g.split_factors(c);
        let (function, argument) = need!(varying.as_exp().map(|u| (Exp, u)).or(varying.as_unary()));
        let (b, a) = need!(linear(argument, c, &self.context)?);
        let bessel = |kind| Expr::call(kind, [Expr::zero(), b.clone()]);
        let mean = match function {
            Exp => a.exp() * bessel(BesselI),
            Cos => a.cos() * bessel(BesselJ),
            Log if self.require(&a) => {
                for end in [&a - &b, &a + &b] {
                    need!(
                        (self.context.signs(&end).is_nonnegative() || self.require(&end))
                            .then_some(())
                    );
                }
                ((&a + (a.pow(2) - b.pow(2)).sqrt()) / 2).log()
            }
            _ => return Ok(None),
        };
        Ok(Some(scale * mean))
    }

    /// By partial fractions in the cosine `c`.
    fn rational_mean(&mut self, g: &Expr, c: &Name) -> Found {
        let mut mean = Expr::zero();
        for term in distribute(&apart(g, c, &self.context)?, &self.context)?.terms() {
            let (scale, varying) = term.split_factors(c);
            let (base, power) = varying.as_power();
            let power = need!(power.as_i64().filter(|k| k.abs() <= HIGHEST_POWER));
            mean += scale
                * match linear(&base, c, &self.context)? {
                    None if varying.is_one() => Expr::one(),
                    Some(_) if power > 0 && base == c.into() => match power % 2 {
                        0 => {
                            Expr::call(Binomial, [power.into(), (power / 2).into()])
                                / Expr::from(2).pow(power)
                        }
                        _ => Expr::zero(),
                    },
                    Some((b, a)) if power < 0 => need!(self.reciprocal_mean(&a, &b, -power)?),
                    _ => return Ok(None),
                };
        }
        Ok(Some(mean))
    }

    /// Of `(a + b*c)^-power`, by differentiating `1/sqrt(a^2 - b^2)`.
    fn reciprocal_mean(&mut self, a: &Expr, b: &Expr, power: i64) -> Found {
        let sign = need!(self.required_sign(a));
        for end in [a - b, a + b] {
            let end = factor(&(end * sign), &self.context)?;
            need!(self.require(&end).then_some(()));
        }
        let t = Name::from("#a");
        let first = (Expr::from(&t).pow(2) - b.pow(2)).sqrt().recip() * sign;
        let derived = nth_derivative(&first, &t, power as u32 - 1, &self.context)?;
        let weight = Expr::from(-1).pow(power - 1) / Expr::from(power - 1).apply(Factorial);
        Ok(Some(derived.substitute(&t, a) * weight))
    }
}
