//! The incomplete gamma functions, and the exponential and trigonometric integrals.
//!
//! Each is a convergent series near zero, and the asymptotic series of `U` far from it.
//!
//! Reference: DLMF chapters 6 and 8.

use super::gamma::gamma;
use super::series::{asymptotic_u, hypergeometric};
use super::{Enclosure, NO_METHOD, most_terms};
use crate::{Ball, Budget, ComplexBall, Exhausted, Magnitude};

fn euler(bits: usize, budget: &Budget) -> Enclosure {
    Ball::euler_gamma(bits, budget).map(ComplexBall::from)
}

fn integrand(a: &ComplexBall, z: &ComplexBall) -> ComplexBall {
    z.raised(&(a - 1)) * (-z).exp()
}

fn asymptotic_upper(
    a: &ComplexBall,
    z: &ComplexBall,
    budget: &Budget,
) -> Result<Option<ComplexBall>, Exhausted> {
    Ok(asymptotic_u(&(1 - a), &(1 - a), z, budget)?.map(|u| u * integrand(a, z)))
}

/// Whichever of Kummer's two forms has terms of one sign on the real axis.
fn lower_series(a: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let sum = if z.re.midpoint_sign().is_lt() {
        hypergeometric(std::slice::from_ref(a), &[a + 1, 1.into()], &-z, budget)?
    } else {
        hypergeometric(&[], &[a + 1], z, budget)? * (-z).exp()
    };
    Ok(sum * z.raised(a) / a)
}

/// Evaluates an integral of the gamma function's integrand at the midpoint of `z`.
fn incomplete(
    a: &ComplexBall,
    z: &ComplexBall,
    function: impl FnOnce(&ComplexBall) -> Enclosure,
) -> Enclosure {
    let entire = a.as_integer().is_some_and(|a| a > 0);
    if !entire && z.crosses_negative_axis() {
        return NO_METHOD;
    }
    let real = a.on_real_axis() && (z.all_positive() || (entire && z.on_real_axis()));
    Ok(
        z.through_midpoint(|| integrand(a, z).abs_upper(), function)?
            .real_if(real),
    )
}

pub fn upper_gamma(a: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    incomplete(a, z, |z| {
        if let Some(value) = asymptotic_upper(a, z, budget)? {
            return Ok(value);
        }
        match a.as_integer() {
            Some(n) if n < -most_terms(z.bits()) => NO_METHOD,
            Some(n) if n <= 0 => {
                let mut value = ein_series(z, budget)? - z.log() - euler(z.bits(), budget)?;
                let decay = (-z).exp();
                for k in (n..0).rev() {
                    budget.poll()?;
                    value = (value - z.powi(k) * &decay) / k;
                }
                Ok(value)
            }
            _ => Ok(gamma(a, budget)? - lower_series(a, z, budget)?),
        }
    })
}

pub fn lower_gamma(a: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    incomplete(a, z, |z| match asymptotic_upper(a, z, budget)? {
        Some(upper) => Ok(gamma(a, budget)? - upper),
        None => lower_series(a, z, budget),
    })
}

/// The generalised exponential integral `E_order(z)`.
pub fn expint(order: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(z.raised(&(order - 1)) * upper_gamma(&(1 - order), z, budget)?)
}

fn ein_series(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(z * hypergeometric(&[1.into()], &[2.into(), 2.into()], &-z, budget)?)
}

/// The entire function `E_1(z) + log(z) + EulerGamma`, whose slope is `(1 - e^-z)/z`.
fn ein(z: &ComplexBall, budget: &Budget) -> Enclosure {
    let slope = || {
        let growth = (-&z.re).exp().abs_upper().max(Magnitude::ONE);
        growth.min(growth.scaled(1) / z.abs_lower())
    };
    let value = z.through_midpoint(slope, |z| match asymptotic_upper(&0.into(), z, budget)? {
        Some(tail) => Ok(tail + z.log() + euler(z.bits(), budget)?),
        None => ein_series(z, budget),
    })?;
    Ok(value.real_if(z.on_real_axis()))
}

/// Real on the negative axis, where it is the mean of its two limits.
pub fn ei(z: &ComplexBall, budget: &Budget) -> Enclosure {
    if z.on_real_axis() && z.re.all_negative() {
        return Ok(-upper_gamma(
            &ComplexBall::ZERO.with_bits(z.bits()),
            &-z,
            budget,
        )?);
    }
    Ok(euler(z.bits(), budget)? + z.log() - ein(&-z, budget)?)
}

/// The odd and the even part of `ein`.
fn ein_parts(z: &ComplexBall, budget: &Budget) -> Result<(ComplexBall, ComplexBall), Exhausted> {
    let ahead = ein(z, budget)?;
    if z.re.is_exact_zero() {
        return Ok((ComplexBall::imaginary(ahead.im), ahead.re.into()));
    }
    let behind = ein(&-z, budget)?;
    Ok(((&ahead - &behind).scaled(-1), (ahead + behind).scaled(-1)))
}

pub fn shi(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(ein_parts(z, budget)?.0)
}

pub fn si(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(shi(&z.clone().times_i(), budget)?.over_i())
}

pub fn chi(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(euler(z.bits(), budget)? + z.log() - ein_parts(z, budget)?.1)
}

pub fn ci(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(euler(z.bits(), budget)? + z.log() - ein_parts(&z.clone().times_i(), budget)?.1)
}
