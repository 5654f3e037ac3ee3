//! Power series near zero, in fixed point, by rectangular splitting.
//!
//! Reference: Smith, "Efficient multiple-precision evaluation of elementary functions",
//! Math. Comp. 52 (1989).

use super::{Ball, Magnitude};
use crate::Integer;

/// The sum of `c(k) x^k` with `c(0) = 1` and `c(k) = c(k-1) p/q`, where `(p, q) = ratio(k)`.
///
/// Needs `|x| <= 1/2` and `p <= q`. Then the tail is at most twice its first term, and the slope
/// at most 4. Each power is off by at most 2 units and each partial sum is below 4, so that a step
/// adds under 16 units of error.
pub(super) fn sum(x: &Ball, ratio: impl Fn(u64) -> (u64, u64)) -> Ball {
    let size = x.abs_upper();
    let scale = x.bits + 24;
    let fixed = x.fixed_point(scale as i128).filter(|_| size.exponent() < 0);
    let Some(fixed) = fixed else {
        return Ball::INDETERMINATE;
    };
    let (mut count, mut term) = (0, Magnitude::ONE);
    while term.exponent() > -(x.bits as i128) {
        count += 1;
        let (p, q) = ratio(count);
        term = term * size * Magnitude::above(p) / Magnitude::below(q);
    }
    let block = count.isqrt() as usize;
    let mut powers = Vec::with_capacity(block + 1);
    powers.extend([Integer::ONE << scale, fixed]);
    for k in 2..=block {
        veracas_parser::halt::checkpoint();
        powers.push((&powers[k - 1] * &powers[1]) >> scale);
    }
    let mut total = Integer::ZERO;
    for k in (1..count).rev() {
        let place = k as usize % block;
        total += &powers[place];
        let (p, q) = ratio(k);
        if p != 1 {
            total *= p;
        }
        total /= q;
        if place == 0 {
            veracas_parser::halt::checkpoint();
            total = (total * &powers[block]) >> scale;
        }
    }
    total += &powers[0];
    let rounding = Magnitude::above(16 * count + 4).scaled(-(scale as i128));
    Ball::new(
        total,
        -(scale as i128),
        rounding + term.scaled(1) + x.radius.scaled(2),
        x.bits,
    )
}

/// `atanh(t)`, or `atan(t)` if `circular`, for small `t`.
pub(super) fn inverse_tangent(t: &Ball, circular: bool) -> Ball {
    let square = t * t;
    t * sum(&if circular { -square } else { square }, |k| {
        (2 * k - 1, 2 * k + 1)
    })
}

/// How many halvings bring `x` down to where the series and the doublings cost about the same.
pub(super) fn halvings(x: &Ball) -> usize {
    let target = ((x.bits as f64).cbrt() * 1.3) as i128;
    (x.abs_upper().exponent() + target).max(0) as usize
}
