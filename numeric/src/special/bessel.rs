//! Bessel and Airy functions of any order, from `0F1` near zero and from `U` far from it.
//!
//! Reference: DLMF chapters 9 and 10.

use super::gamma::reciprocal_gamma;
use super::series::{asymptotic_u, hypergeometric};
use super::{Enclosure, NO_METHOD, half, most_terms, ratio, sqrt_pi};
use crate::{Ball, Budget, ComplexBall, Exhausted};

fn hankel_series(
    order: &ComplexBall,
    z: &ComplexBall,
    budget: &Budget,
) -> Result<Option<ComplexBall>, Exhausted> {
    asymptotic_u(
        &(order + half()),
        &(order * 2 + 1),
        &z.clone().scaled(1),
        budget,
    )
}

/// The entire function `0F1(; order + 1; x) / gamma(order + 1)`.
fn regular(order: &ComplexBall, x: &ComplexBall, budget: &Budget) -> Enclosure {
    if let Some(n) = order.as_integer().filter(|n| *n < 0) {
        return Ok(regular(&-order, x, budget)? * x.powi(-n));
    }
    let (bits, z) = (x.bits(), (-x).sqrt().scaled(1));
    if !(-x).crosses_negative_axis()
        && let Some(outward) = hankel_series(order, &z.clone().over_i(), budget)?
        && let Some(inward) = hankel_series(order, &z.clone().times_i(), budget)?
    {
        let phase = (&z - (order + half()) * ComplexBall::pi(bits).scaled(-1)).times_i();
        let j = (phase.exp() * outward + (-phase).exp() * inward)
            / (sqrt_pi(bits) * z.clone().scaled(1).sqrt());
        return Ok(
            (j / z.scaled(-1).raised(order)).real_if(order.on_real_axis() && x.on_real_axis())
        );
    }
    Ok(hypergeometric(&[], &[order + 1, 1.into()], x, budget)?
        * reciprocal_gamma(&(order + 1), budget)?)
}

fn first_kind(order: &ComplexBall, z: &ComplexBall, sign: i64, budget: &Budget) -> Enclosure {
    if let Some(n) = order.as_integer().filter(|n| *n < 0) {
        return Ok(first_kind(&-order, z, sign, budget)? * if n % 2 == 0 { 1 } else { sign });
    }
    let halved = z.clone().scaled(-1);
    Ok(halved.raised(order) * regular(order, &(halved.square() * sign), budget)?)
}

pub fn bessel_j(order: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    first_kind(order, z, -1, budget)
}

pub fn bessel_i(order: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    first_kind(order, z, 1, budget)
}

/// `K_0`, as the sum of `(harmonic(k) - log(z/2) - EulerGamma) (z/2)^2k / k!^2`.
fn k_zero(z: &ComplexBall, i_zero: &ComplexBall, budget: &Budget) -> Enclosure {
    let (bits, halved) = (z.bits(), z.clone().scaled(-1));
    let x = halved.square();
    let mut sum = -(halved.log() + ComplexBall::from(Ball::euler_gamma(bits, budget)?)) * i_zero;
    let (mut term, mut harmonic) = (ComplexBall::from(1), ComplexBall::ZERO);
    for k in 1..most_terms(bits) {
        budget.poll()?;
        term = term * &x / (k * k);
        harmonic = harmonic + ratio(1, k as u64, bits);
        let part = &term * &harmonic;
        sum = sum + &part;
        // Then each later part is under half of the one before.
        if 4.0 * x.abs_upper().to_f64() < (k * k) as f64 && sum.hides(part.abs_upper()) {
            return Ok(sum.widened(part.abs_upper()));
        }
    }
    NO_METHOD
}

pub fn bessel_k(order: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let value = if let Some(series) = hankel_series(order, z, budget)? {
        series * (-z).exp() * sqrt_pi(bits) / z.clone().scaled(1).sqrt()
    } else if let Some(n) = order.as_integer() {
        if n.abs() > most_terms(bits) {
            return NO_METHOD;
        }
        let i = |order| bessel_i(&ComplexBall::from_integer(order, bits), z, budget);
        let i_zero = i(0)?;
        let mut current = k_zero(z, &i_zero, budget)?;
        // K_-1 is K_1, which the Wronskian gives.
        let mut before = (z.recip() - i(1)? * &current) / i_zero;
        for k in 0..n.abs() {
            budget.poll()?;
            (before, current) = (current.clone(), before + current * (2 * k) / z);
        }
        current
    } else {
        (bessel_i(&-order, z, budget)? - bessel_i(order, z, budget)?)
            * ComplexBall::pi(bits).scaled(-1)
            / order.sin_cos_pi().0
    };
    Ok(value.real_if(order.on_real_axis() && z.all_positive()))
}

pub fn bessel_y(order: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let j = bessel_j(order, z, budget)?;
    let Some(n) = order.as_integer() else {
        let (sine, cosine) = order.sin_cos_pi();
        return Ok((j * cosine - bessel_j(&-order, z, budget)?) / sine);
    };
    // Turn a quarter towards the positive axis, so that no cut is crossed.
    let side = ComplexBall::imaginary(if z.im.midpoint_sign().is_gt() { -1 } else { 1 }.into());
    let turned = z * &side;
    let sum = side.powi(n) * bessel_k(order, &turned, budget)? + (turned.log() - z.log()) * j;
    Ok((sum * -2 / ComplexBall::pi(z.bits())).real_if(z.all_positive()))
}

/// `Bi` if `growing`, else `Ai`; or the first derivative.
pub fn airy(growing: bool, derivative: bool, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let three = ComplexBall::from_integer(3, bits);
    let third = |count| ratio(count, 3, bits);
    if !growing && (&z.re + z.im.abs().scaled(-1) - 4).all_positive() {
        let root = z.sqrt();
        let (order, factor) = if derivative {
            (2, -z)
        } else {
            (1, root.clone())
        };
        let k = bessel_k(&third(order), &(z * root * third(2)), budget)?;
        return Ok(k * factor / (three.sqrt() * ComplexBall::pi(bits)));
    }
    let x = z.powi(3) / 9;
    let part = |power, order| -> Enclosure {
        Ok(three.pow(&third(power)) * regular(&third(order), &x, budget)?)
    };
    let (first, second) = if derivative {
        (part(-5, 2)? * z.square(), part(-1, -2)?)
    } else {
        (part(-2, -1)?, part(-4, 1)? * z)
    };
    Ok(if growing {
        (first + second) * three.sqrt()
    } else {
        first - second
    })
}
