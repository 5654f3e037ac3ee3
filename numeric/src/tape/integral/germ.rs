//! Arithmetic on real functions of `t` from 0 (excluded) to a small `reach`, by their order at 0.

use crate::calculator::Calculator;
use crate::value::fraction;
use crate::{Ball, Magnitude, Rational, Value};

/// `limit + t^order * factor`, where the factor varies with `t` inside its ball.
///
/// Either the order is positive or the limit is 0.
#[derive(Clone)]
pub(super) struct Germ {
    pub limit: Value,
    pub order: Rational,
    pub factor: Ball,
}

/// A germ with a decaying exponential has at most this order.
const MOST_ORDER: f64 = 256.0;

pub(super) struct Germs<'a> {
    pub calculator: Calculator<'a>,
    /// At most 1.
    pub reach: Ball,
}

impl Germ {
    pub fn constant(limit: Value) -> Self {
        Self {
            limit,
            order: Rational::ONE,
            factor: Ball::ZERO,
        }
    }

    pub fn power(order: Rational, factor: Ball) -> Self {
        Self {
            limit: Value::ZERO,
            order,
            factor,
        }
    }

    pub fn neg(&self) -> Self {
        Self {
            limit: self.limit.neg(),
            order: self.order.clone(),
            factor: -&self.factor,
        }
    }

    pub fn converges(&self) -> bool {
        self.order > Rational::ZERO
    }
}

impl Germs<'_> {
    pub fn ball(&self, value: &Value) -> Ball {
        value.enclose(self.reach.bits()).re
    }

    pub fn reach_to(&self, exponent: &Rational) -> Ball {
        self.reach
            .pow(&Ball::from_rational(exponent, self.reach.bits()))
    }

    /// `factor * t^gap`, for a gap that is not negative.
    fn damped(&self, factor: &Ball, gap: &Rational) -> Ball {
        if gap.is_zero() {
            factor.clone()
        } else {
            factor * Ball::up_to(self.reach_to(gap).abs_upper(), self.reach.bits())
        }
    }

    /// The same function with its limit moved into the factor.
    pub fn pure(&self, germ: &Germ) -> Germ {
        if germ.limit.is_zero() == Some(true) {
            return germ.clone();
        }
        Germ::power(
            Rational::ZERO,
            self.ball(&germ.limit) + self.damped(&germ.factor, &germ.order),
        )
    }

    /// All of the function's values, and its limit if it has one; indeterminate if unbounded.
    pub fn range(&self, germ: &Germ) -> Ball {
        if germ.order < Rational::ZERO {
            Ball::INDETERMINATE
        } else {
            self.ball(&germ.limit) + self.damped(&germ.factor, &germ.order)
        }
    }

    pub fn add(&self, a: &Germ, b: &Germ) -> Option<Germ> {
        let limit = self.calculator.add(&a.limit, &b.limit).ok()?;
        let (low, high) =
            if b.factor.is_exact_zero() || (!a.factor.is_exact_zero() && a.order <= b.order) {
                (a, b)
            } else {
                (b, a)
            };
        let mut factor = low.factor.clone();
        if !high.factor.is_exact_zero() {
            factor = factor + self.damped(&high.factor, &(&high.order - &low.order));
        }
        Some(if low.converges() {
            Germ {
                limit,
                order: low.order.clone(),
                factor,
            }
        } else {
            Germ::power(
                low.order.clone(),
                factor + self.damped(&self.ball(&limit), &-&low.order),
            )
        })
    }

    pub fn mul(&self, a: &Germ, b: &Germ) -> Option<Germ> {
        let across =
            |x: &Germ, y: &Germ| Germ::power(x.order.clone(), &x.factor * self.ball(&y.limit));
        let both = Germ::power(&a.order + &b.order, &a.factor * &b.factor);
        let limit = Germ::constant(self.calculator.mul(&a.limit, &b.limit).ok()?);
        [across(a, b), across(b, a), both]
            .iter()
            .try_fold(limit, |sum, part| self.add(&sum, part))
    }

    /// A smooth function by the mean value theorem, from its value at the limit and its slope.
    pub fn smooth(&self, germ: &Germ, at_limit: Value, slope: &Germ) -> Option<Germ> {
        let change = self.mul(
            &Germ::power(germ.order.clone(), germ.factor.clone()),
            &self.pure(slope),
        )?;
        self.add(&Germ::constant(at_limit), &change)
            .filter(|germ| germ.factor.is_finite())
    }

    /// To a constant real power.
    pub fn pow(&self, base: &Germ, exponent: &Value) -> Option<Germ> {
        let raise = |base: Ball, by: i64| match exponent.as_i64() {
            Some(count) if count > i64::MIN => base.powi(count + by),
            _ => base.pow(&(self.ball(exponent) + by)),
        };
        if base.limit.is_zero() == Some(false) {
            let slope = Germ::power(
                Rational::ZERO,
                self.ball(exponent) * raise(self.range(base), -1),
            );
            return self.smooth(
                base,
                self.calculator.pow(&base.limit, exponent).ok()?,
                &slope,
            );
        }
        let base = self.pure(base);
        let mut factor = raise(base.factor, 0);
        let order = match exponent.as_rational() {
            Some(exponent) => exponent * base.order,
            None if base.order.is_zero() => base.order,
            None => {
                factor = factor * Ball::up_to(Magnitude::ONE, 32);
                let parts = Ball::from_rational(&base.order, 64) * self.ball(exponent) * 1024;
                Rational::from(parts.bounds()?.0.floor()) * fraction(1, 1024)
            }
        };
        factor.is_finite().then(|| Germ::power(order, factor))
    }

    /// Where the argument tends to 0 or infinity, `t^(1/64) log(t)` stays between -64 and 0.
    pub fn log(&self, germ: &Germ) -> Option<Germ> {
        if germ.limit.is_zero() == Some(false) {
            let slope = Germ::power(Rational::ZERO, self.range(germ).recip());
            let at_limit = self
                .calculator
                .call(veracas_parser::Function::Log, &[&germ.limit])
                .ok()?;
            return self.smooth(germ, at_limit, &slope);
        }
        let germ = self.pure(germ);
        let bounded = Germ::power(Rational::ZERO, germ.factor.log());
        let growing = Ball::up_to(Magnitude::above(64), 32) * -Ball::from_rational(&germ.order, 32);
        self.add(&bounded, &Germ::power(fraction(-1, 64), growing))
            .filter(|germ| germ.factor.is_finite())
    }

    /// `exp` of a germ that tends to minus infinity.
    ///
    /// `exp(-b t^-g) / t^k` grows with `t` while `b g t^-g >= k`, so it is largest at the reach.
    pub fn decay(&self, germ: &Germ) -> Option<Germ> {
        if !germ.factor.all_negative() {
            return None;
        }
        let depth = Ball::from_magnitude(germ.factor.abs_lower(), 64) * self.reach_to(&germ.order);
        let steepness = (&depth * Ball::from_rational(&germ.order, 64))
            .abs_lower()
            .to_f64();
        let order = Rational::from(steepness.min(MOST_ORDER) as i64);
        let most = ((-depth).exp() / self.reach_to(&order)).abs_upper();
        most.is_finite()
            .then(|| Germ::power(order, Ball::up_to(most, self.reach.bits())))
    }
}
