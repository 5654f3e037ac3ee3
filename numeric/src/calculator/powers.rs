//! Powers, roots, the exponential and the logarithm of values.

use std::cmp::Ordering;

use veracas_parser::Function;

use super::{Calculator, Computed, Failure, half, nonzero, unit};
use crate::integer::{Abs, BitTest, RemEuclid, UnsignedAbs};
use crate::value::{Form, Origin, Scaled, fraction, height};
use crate::{Ball, ComplexBall, Field, Integer, Natural, Rational, Value};

/// The `n`th root of a rational that is not negative, if that is rational.
fn rational_root(value: &Rational, n: usize) -> Option<Rational> {
    let root = |value: &Natural| {
        if value.bit_len() <= 1 {
            return Some(value.clone());
        }
        if n >= value.bit_len() || !value.trailing_zeros()?.is_multiple_of(n) {
            return None;
        }
        Some(value.nth_root(n)).filter(|root| root.pow(n) == *value)
    };
    let bottom = root(value.denominator())?;
    Some(Rational::from_parts(
        root(&value.numerator().unsigned_abs())?.into(),
        bottom,
    ))
}

/// The principal `n`th root, if it has the same form.
fn scaled_root(Scaled { re, im, pi }: &Scaled, n: u32) -> Option<Scaled> {
    if pi % i64::from(n) != 0 {
        return None;
    }
    let pi = pi / i64::from(n);
    if im.is_zero() && *re >= Rational::ZERO {
        return Some(Scaled {
            re: rational_root(re, n as usize)?,
            im: Rational::ZERO,
            pi,
        });
    }
    if n != 2 {
        return None;
    }
    let size = rational_root(&(re.sqr() + im.sqr()), 2)?;
    let part = |sum: Rational| rational_root(&(sum * fraction(1, 2)), 2);
    let rise = part(&size - re)?;
    Some(Scaled {
        re: part(size + re)?,
        im: if *im < Rational::ZERO { -rise } else { rise },
        pi,
    })
}

/// `power`, if the value is known to be `exp(power)` for a real one.
fn real_logarithm(value: &Value) -> Option<&Value> {
    match value.origin() {
        Some(Origin::Exp { factor, power }) if factor.is_one() && power.is_real() == Some(true) => {
            Some(power)
        }
        _ => None,
    }
}

impl Calculator<'_> {
    /// Stops early where the result would certainly not be real.
    fn refuse_negative(&self, value: &Value) -> Computed<()> {
        if self.field == Field::Real && value.sign() == Some(Ordering::Less) {
            Err(Failure::NotReal)
        } else {
            Ok(())
        }
    }

    pub fn pow(&self, base: &Value, exponent: &Value) -> Computed {
        if let Some(power) = real_logarithm(base) {
            return self.exp(&self.mul(power, exponent)?);
        }
        if let Some(count) = exponent.as_integer() {
            return self.integer_power(base, count);
        }
        match base.as_i64() {
            Some(1) => return Ok(Value::ONE),
            Some(0) => {
                return match (exponent.parts().0.sign(), exponent.is_zero()) {
                    (Some(Ordering::Greater), _) => Ok(Value::ZERO),
                    (Some(_), Some(false)) => Err(Failure::Undefined),
                    _ => Err(Failure::Unknown),
                };
            }
            _ => {}
        }
        if let Some(ratio) = exponent.as_rational() {
            self.refuse_negative(base)?;
            if let Ok(n) = u32::try_from(ratio.denominator()) {
                if let Some(root) = self.exact_root(base, n)? {
                    return self.integer_power(&root, ratio.numerator());
                }
                if n == 2
                    && let Ok(count) = i32::try_from(ratio.numerator())
                {
                    return self.inexact(
                        self.argument(base)
                            .guarded(32)
                            .sqrt()
                            .powi(count.into())
                            .rounded(self.effort.bits),
                    );
                }
            }
        }
        self.ball_power(base, exponent)
    }

    fn ball_power(&self, base: &Value, exponent: &Value) -> Computed {
        let bits = self.effort.bits;
        let extra = exponent.scale().unwrap_or(0).clamp(0, 1 << 12) as usize + 16;
        self.inexact(
            base.enclose(bits + extra)
                .pow(&self.argument(exponent))
                .rounded(bits),
        )
    }

    pub(super) fn integer_power(&self, base: &Value, count: &Integer) -> Computed {
        if count.is_zero() {
            return Ok(Value::ONE);
        }
        if base.is_zero() == Some(true) {
            return if *count > Integer::ZERO {
                Ok(Value::ZERO)
            } else {
                Err(Failure::Undefined)
            };
        }
        if count.is_one() {
            return Ok(base.clone());
        }
        let small = i32::try_from(count).ok();
        let fits = |length: usize, integer| {
            small.filter(|n| {
                length.saturating_mul(n.unsigned_abs() as usize) <= self.exact_limit(integer)
            })
        };
        match &base.0 {
            Form::Rational(x) if height(x) == 2 => {
                return Ok(if count.bit(0) {
                    base.clone()
                } else {
                    Value::ONE
                });
            }
            Form::Rational(x) => {
                if let Some(n) = fits(height(x) - 1, x.is_int()) {
                    return Ok(x.pow(n as isize).into());
                }
            }
            Form::Scaled(x) if x.pi == 0 && x.re.is_zero() && height(&x.im) == 2 => {
                let turns = u32::try_from(count.rem_euclid(Integer::from(4))).unwrap_or(0);
                return self.by_squaring(base, turns);
            }
            Form::Scaled(x) => {
                if let Some(n) = fits(height(&x.re) + height(&x.im), false) {
                    let power = self.by_squaring(base, n.unsigned_abs())?;
                    return if n < 0 { self.recip(&power) } else { Ok(power) };
                }
            }
            Form::Algebraic(x) if self.effort.exactness => {
                if let Some(n) = small
                    && let Some(power) = x.pow(n.into(), self.budget)?
                {
                    return Ok(Value::algebraic(power));
                }
            }
            _ => {}
        }
        let bits = self.effort.bits;
        match i64::try_from(count) {
            Ok(n) => self.inexact(base.enclose(bits + count.bit_len()).with_bits(bits).powi(n)),
            Err(_) if base.is_real() == Some(true) => {
                let size = self.ball_power(&self.abs(base)?, &count.clone().into())?;
                if count.bit(0) {
                    self.mul(&self.sign(base)?, &size)
                } else {
                    Ok(size)
                }
            }
            Err(_) => self.ball_power(base, &count.clone().into()),
        }
    }

    fn by_squaring(&self, base: &Value, count: u32) -> Computed {
        (0..32 - count.leading_zeros())
            .rev()
            .try_fold(Value::ONE, |power, place| {
                let square = self.mul(&power, &power)?;
                if count >> place & 1 == 1 {
                    self.mul(&square, base)
                } else {
                    Ok(square)
                }
            })
    }

    fn exact_root(&self, value: &Value, n: u32) -> Computed<Option<Value>> {
        if let Some(root) = value.to_scaled().and_then(|value| scaled_root(&value, n)) {
            return Ok(Some(root.into()));
        }
        if self.effort.exactness
            && let Some(value) = value.to_algebraic()
            && value.sign().is_gt()
        {
            return Ok(value.nth_root(n, self.budget)?.map(Value::algebraic));
        }
        Ok(None)
    }

    /// The principal root.
    pub(super) fn root(&self, value: &Value, n: u32) -> Computed {
        self.refuse_negative(value)?;
        match self.exact_root(value, n)? {
            Some(root) => Ok(root),
            None if n == 2 => self.inexact(self.ball(value).sqrt()),
            None => self.ball_power(value, &fraction(1, n.into()).into()),
        }
    }

    pub(super) fn real_root(&self, value: &Value, n: &Value) -> Computed {
        let exponent = self.recip(n)?;
        let odd = match n.as_integer() {
            Some(n) => Some(n.bit(0)),
            None => n.is_integer().filter(|integer| !integer),
        };
        if odd == Some(false) || value.is_real() == Some(false) {
            return self.pow(value, &exponent);
        }
        match value.end_signs() {
            Some((low, _)) if low.is_ge() => self.pow(value, &exponent),
            None => Err(Failure::Unknown),
            Some(_) if odd.is_none() => Err(Failure::Unknown),
            Some((_, high)) if high.is_le() => Ok(self.pow(&value.neg(), &exponent)?.neg()),
            Some(_) => {
                let size = self
                    .ball(&self.pow(&self.abs(value)?, &exponent)?)
                    .abs_upper();
                self.inexact(Ball::around_zero(size, self.effort.bits))
            }
        }
    }

    pub fn exp(&self, x: &Value) -> Computed {
        if let Some(Origin::Log(value)) = x.origin() {
            return Ok(value.clone());
        }
        match &x.0 {
            Form::Rational(x) if x.is_zero() => Ok(Value::ONE),
            Form::Scaled(angle) if angle.pi == 1 && angle.re.is_zero() => {
                let angle = x.parts().1;
                let rise = self.mul(&unit(), &self.circular(Function::Sin, &angle)?)?;
                self.add(&self.circular(Function::Cos, &angle)?, &rise)
            }
            _ => {
                let origin = x.is_exact().then(|| Origin::Exp {
                    factor: Rational::ONE,
                    power: x.clone(),
                });
                Ok(self.inexact(self.argument(x).exp())?.made_from(origin))
            }
        }
    }

    pub(super) fn log(&self, x: &Value) -> Computed {
        if let Some(power) = real_logarithm(x) {
            return Ok(power.clone());
        }
        nonzero(x)?;
        self.refuse_negative(x)?;
        if let Some((re, im)) = x.to_gaussian()
            && (re.is_zero() || im.is_zero())
            && (&re + &im).abs().is_one()
        {
            return self.mul(&unit(), &self.arg(x)?);
        }
        // Near 1 the result is as small as the denominator allows.
        let extra = x
            .as_rational()
            .map_or(0, |x| x.denominator().bit_len().min(1 << 12));
        let ball: ComplexBall = x
            .enclose(self.effort.bits + extra)
            .with_bits(self.effort.bits);
        Ok(self
            .inexact(ball.log())?
            .made_from(x.is_exact().then(|| Origin::Log(x.clone()))))
    }

    pub(super) fn log_to_base(&self, x: &Value, base: &Value) -> Computed {
        let quotient = self.div(&self.log(x)?, &self.log(base)?)?;
        // With a positive base, a real power that gives `x` is the logarithm.
        if !quotient.is_exact()
            && x.is_exact()
            && base.is_exact()
            && base.sign() == Some(Ordering::Greater)
            && let Some(guess) = super::circular::simple_fraction(&quotient)
        {
            let power = self.pow(base, &guess.clone().into())?;
            if power.is_exact() && self.equal(&power, x)? {
                return Ok(guess.into());
            }
        }
        Ok(quotient)
    }

    pub(super) fn halved(&self, value: &Value) -> Computed {
        self.mul(value, &half())
    }
}
