//! The gamma function and its logarithm, by Stirling's series after a shift.
//!
//! Reference: Johansson, "Arbitrary-precision computation of the gamma function" (2023);
//! DLMF 5.11(ii) for the remainder.

use super::bernoulli::Bernoulli;
use super::{Enclosure, NO_METHOD, half, most_terms};
use crate::ball::split;
use crate::{Ball, Budget, ComplexBall, Integer, Magnitude, Rational};

/// `(z + from)...(z + to - 1)`, by halves, so that rectangles are turned few times.
fn rising(z: &ComplexBall, from: i64, to: i64, budget: &Budget) -> Enclosure {
    match to - from {
        0 => Ok(1.into()),
        1 => Ok(z + from),
        _ => {
            budget.poll()?;
            let middle = from.midpoint(to);
            Ok(rising(z, from, middle, budget)? * rising(z, middle, to, budget)?)
        }
    }
}

/// How far to move right for Stirling's series to reach the precision within `bits/5` terms.
fn shift_for(z: &ComplexBall) -> i64 {
    let bits = z.bits() as f64;
    // At high precision a longer shift is cheaper than more Bernoulli numbers.
    let wanted = if bits > 2000.0 {
        2.0 * bits
    } else {
        0.3 * bits + 4.0
    };
    let least = if z.im.abs_lower().to_f64() > 2.0 * wanted {
        1.0
    } else {
        wanted
    };
    (least - z.re.to_f64() + z.re.radius().to_f64())
        .ceil()
        .max(0.0) as i64
}

/// `loggamma(z)` in the right half-plane, where the remainder is below `2^k` times term `k`.
fn stirling(z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    if !z.re.all_positive() {
        return NO_METHOD;
    }
    let count = bits / if bits > 2000 { 11 } else { 5 } + 4;
    let numbers = Bernoulli::up_to(count, budget)?;
    let mut power = z.recip();
    let step = power.square();
    let mut sum = ComplexBall::ZERO;
    for k in 1..=count {
        budget.poll()?;
        let term = &power * ComplexBall::from(numbers.ball(k, bits) / (2 * k * (2 * k - 1)) as i64);
        let error = term
            .abs_upper()
            .scaled(if z.on_real_axis() { 0 } else { k as i128 });
        if k == count || error < Magnitude::power_of_two(-(bits as i128)) {
            sum = sum.widened(error).real_if(z.on_real_axis());
            break;
        }
        sum = sum + term;
        power = power * &step;
    }
    Ok((z - half()) * z.log() - z
        + ComplexBall::from(Ball::pi(bits).scaled(1).log().scaled(-1))
        + sum)
}

fn on_the_right(z: &ComplexBall, budget: &Budget) -> Enclosure {
    let shift = shift_for(z);
    if !z.is_finite() || shift > most_terms(z.bits()) {
        return NO_METHOD;
    }
    let z = z.guarded(z.abs_upper().exponent().clamp(0, 128) as usize + 8);
    Ok(stirling(&(&z + shift), budget)?.exp() / rising(&z, 0, shift, budget)?)
}

fn on_the_left(z: &ComplexBall) -> bool {
    (z.re.midpoint().scaled(1) - 1).midpoint_sign().is_lt()
}

pub fn gamma(z: &ComplexBall, budget: &Budget) -> Enclosure {
    if on_the_left(z) {
        Ok(reciprocal_gamma(z, budget)?.recip())
    } else {
        on_the_right(z, budget)
    }
}

/// `1/gamma(z)`, which has no poles.
pub fn reciprocal_gamma(z: &ComplexBall, budget: &Budget) -> Enclosure {
    if !on_the_left(z) {
        return Ok(on_the_right(z, budget)?.recip());
    }
    Ok(on_the_right(&(1 - z), budget)? * z.sin_cos_pi().0 / ComplexBall::pi(z.bits()))
}

/// The branch that is continuous off the negative axis.
pub fn log_gamma(z: &ComplexBall, budget: &Budget) -> Enclosure {
    let shift = shift_for(z);
    if z.on_real_axis()
        && z.re.all_negative()
        && let Some(floor) = z.re.floor()
    {
        let sine = ComplexBall::from(z.re.sin_cos_pi().0.abs() / Ball::pi(z.bits()));
        let size = -(sine.log() + log_gamma(&(1 - z), budget)?).re;
        return Ok(ComplexBall::new(
            size,
            Ball::pi(z.bits()) * Ball::from_integer(floor, z.bits()),
        ));
    }
    if !z.is_finite() || shift > most_terms(z.bits()) {
        return NO_METHOD;
    }
    let mut value = stirling(&(z + shift), budget)?;
    if z.all_positive() {
        return Ok(value - rising(z, 0, shift, budget)?.log());
    }
    for k in 0..shift {
        budget.poll()?;
        value = value - (z + k).log();
    }
    Ok(value)
}

/// `gamma(x)` for a rational from 0 to 1, as the integral up to `n`, by binary splitting.
///
/// The rest of the integral is below `e^-n`, and so is that of the series after `4n` terms.
pub fn gamma_of_fraction(x: &Rational, bits: usize, budget: &Budget) -> Enclosure {
    let n = bits as i64 * 7 / 10 + 8;
    let (top, bottom) = (x.numerator(), Integer::from(x.denominator().clone()));
    let term = |k| {
        budget
            .poll()
            .map(|()| [&bottom * n, top + &bottom * k, Integer::ONE])
    };
    let [_, q, t] = split(0, 4 * n, &term)?;
    let end = Ball::from_integer(n, bits);
    let scale = end.pow(&(Ball::from_rational(x, bits) - 1)) * (-end).exp();
    let value = Ball::from_integer(t, bits) / Ball::from_integer(q, bits) * scale;
    Ok(value
        .widened(Magnitude::power_of_two(-(bits as i128)))
        .into())
}
