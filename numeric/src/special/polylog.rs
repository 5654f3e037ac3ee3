//! The polylogarithm: its series near 0, a series in `log(z)` near the unit circle, and inversion.
//!
//! On the cut from 1 to infinity it takes the limit from below, as `-log(1 - z)` does.
//!
//! Reference: Wood, "The computation of polylogarithms" (1992); DLMF 25.12.

use super::bernoulli::Bernoulli;
use super::gamma::gamma;
use super::zeta::{hurwitz, zeta};
use super::{Enclosure, NO_METHOD, half, most_terms};
use crate::{Ball, Budget, ComplexBall, Magnitude};

/// Past this integer order only the series at 0 is tried.
const MOST_ORDER: i64 = 200;

pub fn polylog(s: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let size = z.abs_upper().to_f64();
    let value = match s.as_integer() {
        Some(1) => -(1 - z).log(),
        _ if size <= 0.5 => near_zero(s, z, budget)?,
        Some(n @ 2..=MOST_ORDER) if z.abs_lower().to_f64() >= 2.0 => inverted(n, z, budget)?,
        Some(n @ 2..=MOST_ORDER) => near_circle(n, z, budget)?,
        _ if size <= 0.8 => near_zero(s, z, budget)?,
        _ => by_hurwitz(s, z, budget)?,
    };
    Ok(value.real_if(s.on_real_axis() && (1 - z).all_positive()))
}

fn near_zero(s: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let mut powers = vec![1.into(), z.clone()];
    let mut sum = z.clone();
    for k in 2..most_terms(bits) as usize {
        budget.poll()?;
        // By halves, so that rectangles are turned few times.
        powers.push(&powers[k / 2] * &powers[k - k / 2]);
        let term = &powers[k] / ComplexBall::from_integer(k, bits).raised(s);
        if sum.hides(term.abs_upper()) {
            // Later ratios are at most |z| (1 + 1/k)^-re(s).
            let growth = (Ball::from_integer(1, 32) / k as i64 + 1)
                .pow(&-&s.re)
                .abs_upper()
                .max(Magnitude::ONE);
            let room = Magnitude::ONE.sub_down(z.abs_upper() * growth);
            if room.exponent() > -6 {
                return Ok(sum.widened(term.abs_upper() / room));
            }
        }
        sum = sum + term;
    }
    NO_METHOD
}

fn inverted(n: i64, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let log = (-z).log();
    let mut power = ComplexBall::from_integer(1, bits);
    let mut sum = ComplexBall::ZERO;
    for k in 0..n {
        if (n - k) % 2 == 0 {
            let alternating =
                2 - ComplexBall::from_integer(1, bits).scaled(i128::from(2 - (n - k)));
            sum =
                sum + &power * alternating * zeta(&ComplexBall::from_integer(n - k, bits), budget)?;
        }
        power = power * &log / (k + 1);
    }
    let inner = near_zero(&n.into(), &z.recip(), budget)?;
    Ok(if n % 2 == 0 { -inner } else { inner } - sum - power)
}

fn near_circle(n: i64, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    // Any branch of the logarithm will do, so on the left take one with no cut there.
    let log = if z.re.all_negative() {
        let half_turn = ComplexBall::pi(bits).times_i();
        (-z).log()
            + if z.im.midpoint_sign().is_lt() {
                -half_turn
            } else {
                half_turn
            }
    } else {
        z.log()
    };
    let shrink = log.abs_upper() / Ball::pi(32).scaled(1).abs_lower();
    if shrink.to_f64() > 0.75 {
        return NO_METHOD;
    }
    let mut power = ComplexBall::from_integer(1, bits);
    let (mut sum, mut harmonic) = (ComplexBall::ZERO, ComplexBall::ZERO);
    for k in 0..n - 1 {
        sum = sum + &power * zeta(&ComplexBall::from_integer(n - k, bits), budget)?;
        power = power * &log / (k + 1);
        harmonic = harmonic + ComplexBall::from_integer(1, bits) / (k + 1);
    }
    sum = sum + &power * (harmonic - (-&log).log() - &log / (2 * n));

    // The term with zeta(-m) is below |log|^n shrink^m / n!, and those with even m are zero.
    let count = (bits as f64 / -shrink.log2() / 2.0) as usize + 1;
    let numbers = Bernoulli::up_to(count, budget)?;
    let tail = (&power * &log).abs_upper() * shrink.pow(2 * count as u64 + 1).scaled(2);
    let mut squares = vec![1.into(), log.square()];
    let mut scale = Ball::from_integer(1, bits);
    let mut rest = ComplexBall::ZERO;
    for k in 1..=count {
        budget.poll()?;
        squares.push(&squares[k.div_ceil(2)] * &squares[k / 2 + 1]);
        let order = n - 1 + 2 * k as i64;
        scale = scale / (order * (order - 1));
        rest =
            rest + &squares[k] * ComplexBall::from(&scale * numbers.ball(k, bits) / (2 * k as i64));
    }
    Ok((sum - power * rest).widened(tail))
}

/// Jonquiere's formula, for an order that is not a positive integer.
fn by_hurwitz(s: &ComplexBall, z: &ComplexBall, budget: &Budget) -> Enclosure {
    let mirror = 1 - s;
    if mirror.as_integer() == Some(1) {
        return Ok(z / (1 - z));
    }
    let circle = ComplexBall::pi(z.bits()).scaled(1);
    let log = if z.on_real_axis() && z.re.all_positive() {
        // The real part of the offset is then exactly one half.
        ComplexBall::new(half().re, -(z.log() / &circle).re)
    } else {
        (-z).log().over_i() / &circle
    };
    let quarter = mirror.clone().scaled(-1).exp_pi_i();
    let sum = hurwitz(&mirror, &(half() + &log), budget)? * &quarter
        + hurwitz(&mirror, &(half() - log), budget)? / quarter;
    Ok(sum * gamma(&mirror, budget)? / circle.pow(&mirror))
}
