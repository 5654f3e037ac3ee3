//! Functions with kinks and jumps: absolute value, sign, rounding, remainders and extremes.

use std::cmp::Ordering;

use veracas_parser::Function;

use super::{Calculator, Computed, Failure, half, nonzero, require, unit};
use crate::integer::{self, BitTest, RemEuclid};
use crate::value::{Form, Scaled};
use crate::{Ball, Integer, Magnitude, Rational, Value};

/// The value as an integer; undefined if it is certainly not one.
pub(super) fn integer_of(value: &Value) -> Computed<&Integer> {
    require(value.is_integer())?;
    value.as_integer().ok_or(Failure::Unknown)
}

impl Calculator<'_> {
    pub(super) fn abs(&self, x: &Value) -> Computed {
        match (x.end_signs(), &x.0) {
            (Some((low, _)), _) if low.is_ge() => Ok(x.clone()),
            (Some((_, high)), _) if high.is_le() => Ok(x.neg()),
            (_, Form::Scaled(Scaled { re, im, pi })) => {
                let square = Scaled {
                    re: re.sqr() + im.sqr(),
                    im: Rational::ZERO,
                    pi: 2 * pi,
                };
                self.root(&square.into(), 2)
            }
            _ => self.inexact(self.ball(x).abs()),
        }
    }

    pub(super) fn sign(&self, x: &Value) -> Computed {
        match x.sign() {
            Some(sign) => Ok((sign as i64).into()),
            None if x.is_real() == Some(true) => {
                self.inexact(Ball::around_zero(Magnitude::ONE, self.effort.bits))
            }
            None => self.div(x, &self.abs(x)?),
        }
    }

    pub(super) fn conjugate(&self, x: &Value) -> Computed {
        match &x.0 {
            Form::Scaled(x) => Ok(Scaled {
                im: -&x.im,
                ..x.clone()
            }
            .into()),
            Form::Ball(ball, _) => self.inexact(ball.conjugate()),
            _ => Ok(x.clone()),
        }
    }

    pub(super) fn heaviside(&self, x: &Value) -> Computed {
        require(x.is_real())?;
        self.halved(&self.add(&self.sign(x)?, &Value::ONE)?)
    }

    /// The floor of a real value. Across a jump it is a ball that covers both sides.
    fn floor(&self, x: &Value) -> Computed {
        Ok(match &x.0 {
            Form::Rational(x) => x.floor().into(),
            Form::Algebraic(x) => x.floor().into(),
            _ => {
                let ball = self.argument(x).re;
                match ball.floor() {
                    Some(floor) => floor.into(),
                    None => self.inexact(ball - Ball::up_to(Magnitude::ONE, self.effort.bits))?,
                }
            }
        })
    }

    /// Rounds each part.
    pub(super) fn rounded(&self, function: Function, x: &Value) -> Computed {
        let round = |x: &Value| {
            let upward = match function {
                Function::Floor => false,
                Function::Ceiling => true,
                _ => match x.end_signs() {
                    Some((low, _)) if low.is_ge() => false,
                    Some((_, high)) if high.is_le() => true,
                    _ if self.ball(x).abs_upper().exponent() < 0 => return Ok(Value::ZERO),
                    _ => return Err(Failure::Unknown),
                },
            };
            let mut x = if upward { x.neg() } else { x.clone() };
            if function == Function::Round {
                x = self.add(&x, &half())?;
            }
            let floor = self.floor(&x)?;
            Ok(if upward { floor.neg() } else { floor })
        };
        let (re, im) = x.parts();
        if im.is_zero() == Some(true) {
            return round(&re);
        }
        self.add(&round(&re)?, &self.mul(&unit(), &round(&im)?)?)
    }

    pub(super) fn modulo(&self, a: &Value, b: &Value) -> Computed {
        nonzero(b)?;
        require(a.is_real())?;
        require(b.is_real())?;
        if let (Some(a), Some(b)) = (a.as_rational(), b.as_rational()) {
            return Ok((a - b * Rational::from((a / b).floor())).into());
        }
        let quotient = self.floor(&self.div(a, b)?)?;
        if !quotient.is_exact() {
            return self.inexact(self.ball(b).re.union(&Ball::ZERO));
        }
        self.sub(a, &self.mul(b, &quotient)?)
    }

    /// `mod(base^exponent, modulus)` without the power, if all three are integers that allow it.
    pub fn power_modulo(&self, [base, exponent, modulus]: [&Integer; 3]) -> Option<Computed> {
        if *exponent < Integer::ZERO || modulus.is_zero() {
            return None;
        }
        let reduce = |value: Integer| Integer::from(value.rem_euclid(modulus));
        let base = reduce(base.clone());
        let mut power = Integer::ONE;
        for place in (0..exponent.bit_len()).rev() {
            if let Err(reason) = self.budget.poll() {
                return Some(Err(reason.into()));
            }
            power = reduce(&power * &power);
            if exponent.bit(place) {
                power = reduce(power * &base);
            }
        }
        Some(self.modulo(&power.into(), &modulus.clone().into()))
    }

    pub(super) fn extreme(&self, greatest: bool, args: &[&Value]) -> Computed {
        let (first, rest) = args.split_first().ok_or(Failure::Undefined)?;
        require(first.is_real())?;
        rest.iter().try_fold((*first).clone(), |best, &next| {
            let (low, high) = if greatest {
                self.order(&best, next)?
            } else {
                self.order(next, &best)?
            };
            if low != Ordering::Less {
                return Ok(best);
            }
            if high != Ordering::Greater {
                return Ok(next.clone());
            }
            // The result is the better-placed one, moved by at most their overlap.
            let (a, b) = (self.ball(&best).re, self.ball(next).re);
            let (a, b) = if greatest { (a, b) } else { (-a, -b) };
            let (upper, lower) = if (&a - &b).midpoint_sign().is_ge() {
                (a, b)
            } else {
                (b, a)
            };
            let overlap = (lower - &upper).ends().1.abs_upper();
            let greater = upper + Ball::up_to(overlap, self.effort.bits);
            self.inexact(if greatest { greater } else { -greater })
        })
    }

    /// The greatest common divisor, or else the least common multiple, of integers.
    pub(super) fn common(&self, divisor: bool, args: &[&Value]) -> Computed {
        let mut result = Integer::from(u8::from(!divisor));
        for value in args {
            self.budget.poll()?;
            let value = integer_of(value)?;
            result = if divisor {
                integer::gcd(&result, value)
            } else {
                integer::lcm(&result, value)
            };
        }
        Ok(result.into())
    }
}
