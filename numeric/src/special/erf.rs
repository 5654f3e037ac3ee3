//! The error functions, their inverse, and the Fresnel integrals.
//!
//! Reference: DLMF chapter 7.

use super::series::{asymptotic_u, hypergeometric};
use super::{Enclosure, NO_METHOD, half, newton, sqrt_pi};
use crate::{Ball, Budget, ComplexBall};

fn slope(z: &ComplexBall) -> ComplexBall {
    (-z.square()).exp().scaled(1) / sqrt_pi(z.bits())
}

/// `erf(z)`, or `erfc(z)` if `complement`, at an exact point.
fn at_point(z: &ComplexBall, complement: bool, budget: &Budget) -> Enclosure {
    if z.re.all_negative() {
        let mirrored = at_point(&-z, complement, budget)?;
        return Ok(if complement { 2 - mirrored } else { -mirrored });
    }
    let square = z.square();
    if let Some(u) = asymptotic_u(&half(), &half(), &square, budget)? {
        let erfc = (u * slope(z) / z).scaled(-1);
        return Ok(if complement { erfc } else { 1 - erfc });
    }
    let erf = if square.re.midpoint_sign().is_gt() {
        hypergeometric(&[], &[half() + 1], &square, budget)? * z * slope(z)
    } else {
        (hypergeometric(&[half()], &[half() + 1, 1.into()], &-square, budget)? * z
            / sqrt_pi(z.bits()))
        .scaled(1)
    };
    Ok(if complement { 1 - erf } else { erf })
}

fn either(z: &ComplexBall, complement: bool, budget: &Budget) -> Enclosure {
    let value = z.through_midpoint(|| slope(z).abs_upper(), |z| at_point(z, complement, budget))?;
    if z.re.is_exact_zero() {
        return Ok(ComplexBall::new(i64::from(complement).into(), value.im));
    }
    Ok(value.real_if(z.on_real_axis()))
}

pub fn erf(z: &ComplexBall, budget: &Budget) -> Enclosure {
    either(z, false, budget)
}

pub fn erfc(z: &ComplexBall, budget: &Budget) -> Enclosure {
    either(z, true, budget)
}

pub fn erfi(z: &ComplexBall, budget: &Budget) -> Enclosure {
    Ok(erf(&z.clone().times_i(), budget)?.over_i())
}

/// The real inverse, between -1 and 1.
pub fn erfinv(y: &ComplexBall, budget: &Budget) -> Enclosure {
    let gap = 1 - y.re.abs();
    if !y.on_real_axis() || !gap.all_positive() {
        return NO_METHOD;
    }
    if y.re.all_negative() {
        return Ok(-erfinv(&-y, budget)?);
    }
    if gap.to_f64() > 0.5 {
        return newton::root(
            y.clone(),
            |x| Ok(erf(x, budget)? - y),
            |x| Ok(slope(x)),
            budget,
        );
    }
    // In logarithms the tail is close to a parabola, on which Newton's method is quick.
    let depth = ComplexBall::from(gap.log());
    let residual = |x: &ComplexBall| Ok(erfc(x, budget)?.log() - &depth);
    newton::root(
        (-&depth).sqrt(),
        residual,
        |x| Ok(-slope(x) / erfc(x, budget)?),
        budget,
    )
}

/// The Fresnel sine integral, or else the cosine integral, of `pi t^2/2`.
pub fn fresnel(sine: bool, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let slope = || {
        let (s, c) = z.square().scaled(-1).sin_cos_pi();
        if sine { s } else { c }.abs_upper()
    };
    let value = z.through_midpoint(slope, |z| {
        let diagonal = ComplexBall::new(Ball::from(1), Ball::from(1)).scaled(-1);
        let scaled = z * sqrt_pi(bits);
        // The integrals of exp(i pi t^2/2) and of exp(-i pi t^2/2).
        let forward = erf(&(&scaled * diagonal.conjugate()), budget)? * &diagonal;
        let backward = if z.on_real_axis() {
            forward.conjugate()
        } else {
            erf(&(scaled * &diagonal), budget)? * diagonal.conjugate()
        };
        Ok(if sine {
            (forward - backward).over_i()
        } else {
            forward + backward
        }
        .scaled(-1))
    })?;
    Ok(if z.re.is_exact_zero() {
        ComplexBall::imaginary(value.im)
    } else {
        value.real_if(z.on_real_axis())
    })
}
