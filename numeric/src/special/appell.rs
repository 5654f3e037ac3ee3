//! Appell's `F1` where its double series converges, directly or in `x/(x - 1)` and `y/(y - 1)`.
//!
//! Reference: DLMF 16.13.1 and 16.16(ii).

use super::{Enclosure, NO_METHOD};
use crate::{Budget, ComplexBall, Magnitude};

/// The series is used up to this size of its arguments.
const FAST: f64 = 0.8;
const MOST_DEGREE: usize = 1500;

pub fn appell_f1(
    [a, b1, b2, c]: [&ComplexBall; 4],
    x: &ComplexBall,
    y: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    let size = |x: &ComplexBall, y: &ComplexBall| x.abs_upper().max(y.abs_upper());
    let (u, v) = (x / (x - 1), y / (y - 1));
    if size(&u, &v) < size(x, y) {
        let factor = (1 - x).raised(&-b1) * (1 - y).raised(&-b2);
        return Ok(factor * series([&(c - a), b1, b2, c], &u, &v, budget)?);
    }
    series([a, b1, b2, c], x, y, budget)
}

/// Sums by total degree `n`, whose terms together are below `(|b1| + |b2|)_n r^n / n!`.
fn series(
    [a, b1, b2, c]: [&ComplexBall; 4],
    x: &ComplexBall,
    y: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    let reach = x.abs_upper().max(y.abs_upper());
    if reach.to_f64() > FAST {
        return NO_METHOD;
    }
    let weight = b1.abs_upper() + b2.abs_upper();
    let one = ComplexBall::from_integer(1, x.bits());
    let (mut in_x, mut in_y) = (vec![one.clone()], vec![one.clone()]);
    let (mut sum, mut factor, mut bound) = (ComplexBall::ZERO, one, Magnitude::ONE);
    for degree in 0..MOST_DEGREE {
        budget.poll()?;
        let n = degree as i64;
        sum = sum
            + &factor
                * in_x
                    .iter()
                    .zip(in_y.iter().rev())
                    .fold(ComplexBall::ZERO, |sum, (p, q)| sum + p * q);
        in_x.push(&in_x[degree] * (b1 + n) * x / (n + 1));
        in_y.push(&in_y[degree] * (b2 + n) * y / (n + 1));
        factor = factor * (a + n) / (c + n);
        let count = Magnitude::below(degree as u64 + 1);
        bound = bound * reach * (weight + Magnitude::above(degree as u64)) / count;
        let (next, shifted) = (bound * factor.abs_upper(), &c.re + (n + 1));
        if sum.hides(next) && shifted.all_positive() {
            let growth = (Magnitude::ONE + weight / count)
                * (Magnitude::ONE + (a - c).abs_upper() / shifted.abs_lower());
            let room = Magnitude::ONE.sub_down(reach * growth);
            if room.exponent() > -6 {
                return Ok(sum
                    .widened(next / room)
                    .real_if([a, b1, b2, c, x, y].iter().all(|p| p.on_real_axis())));
            }
        }
    }
    NO_METHOD
}
