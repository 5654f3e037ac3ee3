//! The zeta functions and the polygamma functions, by Euler-Maclaurin summation.
//!
//! Reference: Johansson, "Rigorous high-precision computation of the Hurwitz zeta function and its
//! derivatives", Numer. Algorithms 69 (2015), theorem 1.

use super::bernoulli::Bernoulli;
use super::gamma::gamma;
use super::{Enclosure, NO_METHOD, half, most_terms};
use crate::{Ball, Budget, ComplexBall, Magnitude};

/// The sum of `(a + k)^-s`, continued in `s`. At exactly `s = 1` it is `-digamma(a)`.
pub fn hurwitz(s: &ComplexBall, a: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = s.bits().max(a.bits());
    let (s, a) = (&s.clone().with_bits(bits), &a.clone().with_bits(bits));
    let mut reach =
        bits as f64 * if bits > 2000 { 1.0 } else { 0.3 } + s.abs_upper().to_f64() + 4.0;
    if a.on_real_axis() && s.re.to_f64() > 2.0 * bits as f64 {
        reach = reach.min(4.0 * a.abs_upper().to_f64() + 4.0);
    }
    let direct = (reach - a.re.to_f64()).ceil().max(0.0) as i64;
    if !s.is_finite()
        || !a.is_finite()
        || direct > 4 * most_terms(bits)
        || -s.re.to_f64() > bits as f64
    {
        return NO_METHOD;
    }
    let mut sum = ComplexBall::ZERO;
    for k in 0..direct {
        budget.poll()?;
        sum = sum + (a + k).raised(&-s);
    }
    let end = a + direct;
    if !end.re.all_positive() {
        return NO_METHOD;
    }
    let last = end.raised(&-s);
    sum = sum
        + &last * half()
        + if s.as_integer() == Some(1) {
            -end.log()
        } else {
            &last * &end / (s - 1)
        };

    // After term k the remainder is below `bound / (re(s) + 2k - 1)`.
    let turn = (&s.im * end.arg()).abs().exp();
    let mut bound = (turn * end.re.pow(&(1 - &s.re))).abs_upper().scaled(2);
    let circle = (Ball::pi(32) * &end.re).scaled(1).square().abs_lower();
    let most = bits / if bits > 2000 { 8 } else { 4 } + 8 + (-s.re.to_f64()).max(0.0) as usize;
    let numbers = Bernoulli::up_to(most, budget)?;
    let (mut factor, step) = (last * &end, end.recip().square());
    for k in 1..=most as i64 {
        budget.poll()?;
        factor = factor * (s + (2 * k - 2)) * &step / (2 * k * (2 * k - 1));
        sum = sum + &factor * ComplexBall::from(numbers.ball(k as usize, bits));
        let next = s + (2 * k - 1);
        bound = bound * (&next - 1).abs_upper() * next.abs_upper() / circle;
        let error = if next.re.all_positive() {
            bound / next.re.abs_lower()
        } else {
            Magnitude::INFINITE
        };
        if k == most as i64 || sum.hides(error) {
            let real = s.on_real_axis()
                && (a.all_positive() || (a.on_real_axis() && s.as_integer().is_some()));
            return Ok(sum.widened(error).real_if(real));
        }
        factor = factor * next;
    }
    NO_METHOD
}

pub fn zeta(s: &ComplexBall, budget: &Budget) -> Enclosure {
    if (s - 1).contains_zero() {
        return NO_METHOD;
    }
    if s.as_integer() == Some(3) {
        return Ok(Ball::apery(s.bits()).into());
    }
    if !(&s.re + 1).all_negative() {
        return hurwitz(s, &1.into(), budget);
    }
    let (pi, mirror) = (ComplexBall::pi(s.bits()), 1 - s);
    let factor = (&pi * 2).pow(s) / pi * s.clone().scaled(-1).sin_cos_pi().0;
    Ok(factor * gamma(&mirror, budget)? * zeta(&mirror, budget)?)
}

/// A derivative of `zeta`, by a central difference whose error Cauchy's estimate bounds.
///
/// The difference is a mean of the derivative within `order*step/2` of the centre.
pub fn zeta_derivative(s: &ComplexBall, order: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = s.bits().max(64);
    let Some(order) = order.as_integer().filter(|order| (1..=12).contains(order)) else {
        return NO_METHOD;
    };
    let reach = ((s - 1).abs_lower().log2().clamp(-1e4, 0.0).floor() as i128) - 3;
    let shift = reach - bits as i128 - 8 * i128::from(order);
    let stray = s.radius().scaled(1) + Magnitude::power_of_two(shift + 3);
    if stray.log2() > reach as f64 - 1.0 {
        return NO_METHOD;
    }
    let working = (order as usize + 1) * shift.unsigned_abs() as usize + 32;
    let centre = s.midpoint().with_bits(working);
    let (mut sum, mut weight) = (ComplexBall::ZERO, 1);
    for k in 0..=order {
        let offset = ComplexBall::from_integer(order - 2 * k, working).scaled(shift - 1);
        sum = sum + zeta(&(&centre + offset), budget)? * weight;
        weight = -weight * (order - k) / (k + 1);
    }
    let around = zeta(
        &s.midpoint()
            .with_bits(64)
            .widened(Magnitude::power_of_two(reach + 1)),
        budget,
    )?;
    let factorial = Magnitude::above((1..=order as u64 + 1).product());
    let error = (stray * factorial * around.abs_upper()).scaled(-reach * i128::from(order + 1));
    Ok(sum
        .scaled(-shift * i128::from(order))
        .widened(error)
        .real_if(s.on_real_axis())
        .rounded(bits))
}

/// The derivative of `loggamma` of order `order + 1`.
pub fn polygamma(order: i64, z: &ComplexBall, budget: &Budget) -> Enclosure {
    if order == 0 && (&z.re + 8).all_negative() {
        let (sine, cosine) = z.sin_cos_pi();
        return Ok(polygamma(0, &(1 - z), budget)? - ComplexBall::pi(z.bits()) * cosine / sine);
    }
    let s = ComplexBall::from_integer(order, z.bits()) + 1;
    let factor = if order < 2 {
        1.into()
    } else {
        gamma(&s, budget)?
    };
    let value = factor * hurwitz(&s, z, budget)?;
    Ok(if order % 2 == 0 { -value } else { value })
}
