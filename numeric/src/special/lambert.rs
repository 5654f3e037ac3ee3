//! Lambert's W on every branch: a certified root of `w e^w = z`, then a check of its branch.
//!
//! Reference: Corless, Gonnet, Hare, Jeffrey and Knuth, "On the Lambert W function" (1996);
//! Jeffrey, Hare and Corless, "Unwinding the branches of the Lambert W function" (1996).

use super::{Enclosure, NO_METHOD, newton};
use crate::{Ball, Budget, ComplexBall, Magnitude};

pub fn lambert_w(z: &ComplexBall, branch: i64, budget: &Budget) -> Enclosure {
    let bits = z.bits();
    let past_fork = z * ComplexBall::from_integer(1, bits).exp() + 1;
    let real = past_fork.all_positive() && (branch == 0 || (branch == -1 && z.re.all_negative()));
    if real && z.radius() > z.abs_lower().scaled(-16) {
        let (low, high) = z.re.ends();
        return Ok(lambert_w(&low.into(), branch, budget)?.union(&lambert_w(
            &high.into(),
            branch,
            budget,
        )?));
    }
    let turn = ComplexBall::pi(bits).scaled(1).times_i();
    let log = z.log() + &turn * branch;
    let fork = past_fork.clone().scaled(1).sqrt();
    let near_fork = |p: &ComplexBall| p - 1 - p.square() / 3;
    let far = if real && branch == -1 {
        (&log.re - (-&log.re).log()).into()
    } else {
        &log - log.log()
    };
    let mut guesses = vec![far, (z + 1).log(), near_fork(&fork), near_fork(&-fork)];
    if past_fork.abs_upper() < Magnitude::ONE {
        guesses.rotate_left(if branch == 0 { 2 } else { 3 });
    } else if branch == 0 && z.abs_upper().exponent() < 3 {
        guesses.rotate_left(1);
    }
    for guess in guesses
        .into_iter()
        .filter(|guess| guess.is_finite() && (!real || guess.on_real_axis()))
    {
        let w = newton::root(
            guess,
            |w| Ok(w * w.exp() - z),
            |w| Ok((w + 1) * w.exp()),
            budget,
        )?;
        let on_branch = if real {
            let side: Ball = &w.re + 1;
            if branch == 0 {
                side.all_positive()
            } else {
                side.all_negative()
            }
        } else if w.abs_upper() < Magnitude::ONE {
            branch == 0
        } else {
            // Off the real axis `w + log(w) - log(z)` is exactly `branch` turns.
            !w.im.contains_zero() && (&w + w.log() - &log).abs_upper() < Magnitude::ONE
        };
        if on_branch {
            return Ok(w);
        }
    }
    NO_METHOD
}
