//! Circular and hyperbolic functions of values, exact at rational multiples of pi.

use std::cmp::Ordering;

use veracas_parser::Function;

use super::{Calculator, Computed, Failure, nonzero, unit};
use crate::integer::{Abs, RemEuclid};
use crate::value::{Form, Origin, fraction};
use crate::{Ball, ComplexBall, Integer, Rational, RealAlgebraic, Value};

/// A guess at a real value, as a fraction with a small denominator. It must be confirmed.
pub(super) fn simple_fraction(value: &Value) -> Option<Rational> {
    let (re, im) = value.approx();
    nearby_fraction(re).filter(|_| im == 0.0)
}

fn nearby_fraction(value: f64) -> Option<Rational> {
    const PARTS: u32 = 5040;
    let scaled = value * f64::from(PARTS);
    ((scaled - scaled.round()).abs() < 1e-6 && scaled.abs() < 1e15)
        .then(|| fraction(scaled.round() as i64, PARTS.into()))
}

impl Calculator<'_> {
    /// `cos(pi * turns)`.
    fn cos_pi(&self, turns: &Rational) -> Computed {
        let period = Integer::from(turns.denominator() * 2u8);
        let top = turns.numerator().rem_euclid(period);
        match (u8::try_from(turns.denominator()), u8::try_from(&top)) {
            (Ok(1), Ok(top)) => return Ok((1 - 2 * i64::from(top)).into()),
            (Ok(2), _) => return Ok(Value::ZERO),
            (Ok(3), Ok(top)) => return Ok(fraction(if top % 2 == 1 { 1 } else { -1 }, 2).into()),
            _ => {}
        }
        let turns = Rational::from_parts(top.into(), turns.denominator().clone());
        if self.effort.exactness
            && let Some(exact) = RealAlgebraic::cos_pi(&turns, self.budget)?
        {
            return Ok(Value::algebraic(exact));
        }
        // Taken from the nearest zero, so that a small result keeps its digits.
        let zero = if turns < Rational::ONE {
            fraction(1, 2) - turns
        } else {
            turns - fraction(3, 2)
        };
        self.inexact(Ball::from_rational(&zero, self.effort.bits).sin_cos_pi().0)
    }

    pub(super) fn circular(&self, function: Function, x: &Value) -> Computed {
        if let (Function::Sin, Some(Origin::Asin(sine))) = (function, x.origin()) {
            return Ok(sine.clone());
        }
        let Some(turns) = x.to_pi_multiple() else {
            let x = self.argument(x);
            return self.inexact(match function {
                Function::Sin => x.sin(),
                Function::Cos => x.cos(),
                Function::Tan => x.tan(),
                Function::Sec => x.cos().recip(),
                Function::Csc => x.sin().recip(),
                _ => {
                    let (sine, cosine) = x.sin_cos();
                    cosine / sine
                }
            });
        };
        let sine = || self.cos_pi(&(fraction(1, 2) - &turns));
        let cosine = || self.cos_pi(&turns);
        match function {
            Function::Sin => sine(),
            Function::Cos => cosine(),
            Function::Sec => self.recip(&cosine()?),
            Function::Csc => self.recip(&sine()?),
            _ if u8::try_from(turns.denominator()) == Ok(4) => {
                let odd_quadrant = turns.numerator().rem_euclid(Integer::from(4)).is_one();
                Ok(if odd_quadrant { 1 } else { -1 }.into())
            }
            Function::Tan => self.div(&sine()?, &cosine()?),
            _ => self.div(&cosine()?, &sine()?),
        }
    }

    pub(super) fn hyperbolic(&self, function: Function, x: &Value) -> Computed {
        let (re, im) = x.parts();
        if re.is_zero() == Some(true) && im.to_pi_multiple().is_some() {
            let (circular, factor) = match function {
                Function::Sinh => (Function::Sin, unit()),
                Function::Cosh => (Function::Cos, Value::ONE),
                Function::Tanh => (Function::Tan, unit()),
                Function::Coth => (Function::Cot, unit().neg()),
                Function::Sech => (Function::Sec, Value::ONE),
                _ => (Function::Csc, unit().neg()),
            };
            return self.mul(&factor, &self.circular(circular, &im)?);
        }
        let x = self.argument(x);
        self.inexact(match function {
            Function::Sinh => x.sinh(),
            Function::Cosh => x.cosh(),
            Function::Tanh => x.tanh(),
            Function::Coth => x.tanh().recip(),
            Function::Sech => x.cosh().recip(),
            _ => x.sinh().recip(),
        })
    }

    /// An inverse function: a multiple of pi if `forward` confirms the guess, else a ball.
    fn inverse(
        &self,
        x: &Value,
        forward: Function,
        rough: fn(f64) -> f64,
        enclose: fn(&ComplexBall) -> ComplexBall,
    ) -> Computed {
        if matches!(x.0, Form::Rational(_) | Form::Algebraic(_))
            && let Some(turns) = nearby_fraction(rough(x.approx().0) / std::f64::consts::PI)
        {
            let angle = Value::pi_times(turns);
            match self.circular(forward, &angle) {
                Ok(back) if back.is_exact() && self.equal(&back, x)? => return Ok(angle),
                Err(Failure::Exhausted(reason)) => return Err(reason.into()),
                _ => {}
            }
        }
        self.inexact(enclose(&self.ball(x)))
    }

    pub(super) fn asin(&self, x: &Value) -> Computed {
        let angle = self.inverse(x, Function::Sin, f64::asin, ComplexBall::asin)?;
        Ok(angle.made_from(Some(Origin::Asin(x.clone()))))
    }

    pub(super) fn acos(&self, x: &Value) -> Computed {
        self.inverse(x, Function::Cos, f64::acos, ComplexBall::acos)
    }

    pub(super) fn atan(&self, x: &Value) -> Computed {
        if x.to_gaussian()
            .is_some_and(|(re, im)| re.is_zero() && im.abs().is_one())
        {
            return Err(Failure::Undefined);
        }
        self.inverse(x, Function::Tan, f64::atan, ComplexBall::atan)
    }

    pub(super) fn asinh(&self, x: &Value) -> Computed {
        match x.parts() {
            (re, im) if re.is_zero() == Some(true) => {
                self.mul(&unit(), &self.asin(&im.neg())?.neg())
            }
            _ => self.inexact(self.ball(x).asinh()),
        }
    }

    pub(super) fn acosh(&self, x: &Value) -> Computed {
        match x.as_rational() {
            Some(cosine) if cosine.clone().abs() <= Rational::ONE => {
                self.mul(&unit(), &self.acos(x)?)
            }
            _ => self.inexact(self.ball(x).acosh()),
        }
    }

    pub(super) fn atanh(&self, x: &Value) -> Computed {
        match x.parts() {
            _ if matches!(x.as_i64(), Some(1 | -1)) => Err(Failure::Undefined),
            (re, im) if re.is_zero() == Some(true) => self.mul(&unit(), &self.atan(&im)?),
            _ => self.inexact(self.ball(x).atanh()),
        }
    }

    pub(super) fn arg(&self, z: &Value) -> Computed {
        let (x, y) = z.parts();
        self.atan2(&y, &x)
    }

    pub(super) fn atan2(&self, y: &Value, x: &Value) -> Computed {
        use Ordering::{Equal, Greater, Less};
        if y.is_real() != Some(true) || x.is_real() != Some(true) {
            let size = self.root(&self.add(&self.mul(x, x)?, &self.mul(y, y)?)?, 2)?;
            nonzero(&size)?;
            let direction = self.div(&self.add(x, &self.mul(&unit(), y)?)?, &size)?;
            return self.mul(&unit().neg(), &self.log(&direction)?);
        }
        let turn = |top, bottom| Value::pi_times(fraction(top, bottom));
        match (y.sign(), x.sign()) {
            (Some(Equal), Some(Equal)) => Err(Failure::Undefined),
            (Some(Equal), Some(side)) => Ok(turn(side.is_lt().into(), 1)),
            (Some(side), Some(Equal)) => Ok(turn(side as i64, 2)),
            (Some(_), Some(Greater)) if y.is_exact() && x.is_exact() => self.atan(&self.div(y, x)?),
            (Some(side), Some(Less)) if y.is_exact() && x.is_exact() => {
                self.add(&turn(side as i64, 1), &self.atan(&self.div(y, x)?)?)
            }
            _ => self.inexact(self.ball(y).re.atan2(&self.ball(x).re)),
        }
    }
}
