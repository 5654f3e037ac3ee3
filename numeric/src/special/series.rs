//! Hypergeometric series with proven tails: convergent ones, and the asymptotic one of `U`.
//!
//! Reference: Johansson, "Computing hypergeometric functions rigorously" (2019).

use super::{Enclosure, NO_METHOD, most_terms};
use crate::{Ball, Budget, ComplexBall, Exhausted, Magnitude};

/// A partial sum. The next term is a point and a disc, since a rectangle grows as it turns.
struct Partial {
    sum: ComplexBall,
    sum_error: Magnitude,
    term: ComplexBall,
    term_error: Magnitude,
}

impl Partial {
    fn new(bits: usize) -> Self {
        Self {
            sum: ComplexBall::ZERO,
            sum_error: Magnitude::ZERO,
            term: ComplexBall::from_integer(1, bits),
            term_error: Magnitude::ZERO,
        }
    }

    fn term_size(&self) -> Magnitude {
        self.term.abs_upper() + self.term_error
    }

    fn advance(&mut self, ratio: &ComplexBall) {
        self.sum = &self.sum + &self.term;
        self.sum_error = self.sum_error + self.term_error;
        let next = &self.term * ratio;
        self.term_error = self.term_error * ratio.abs_upper() + next.radius();
        self.term = next.midpoint();
    }

    fn hides(&self, error: Magnitude) -> bool {
        error <= self.sum_error.scaled(-4) || self.sum.hides(error)
    }

    fn finish(self, tail: Magnitude) -> ComplexBall {
        self.sum.widened(self.sum_error + tail)
    }
}

/// A bound on the ratio of all terms from the `k`th on.
fn ratio_bound(upper: &[ComplexBall], lower: &[ComplexBall], z: &ComplexBall, k: i64) -> Magnitude {
    lower
        .iter()
        .enumerate()
        .fold(z.abs_upper(), |bound, (index, b)| {
            let shifted = &b.re + k;
            let least = if shifted.all_positive() {
                shifted.abs_lower()
            } else {
                Magnitude::ZERO
            };
            match upper.get(index) {
                Some(a) => bound * (Magnitude::ONE + (a - b).abs_upper() / least),
                None => bound / least,
            }
        })
}

/// The sum of `z^k` times the rising factorials of `upper` over those of `lower`.
///
/// No `k!` is implied: it is a 1 in `lower`, which is at least as long as `upper`.
pub fn hypergeometric(
    upper: &[ComplexBall],
    lower: &[ComplexBall],
    z: &ComplexBall,
    budget: &Budget,
) -> Enclosure {
    let real = upper
        .iter()
        .chain(lower)
        .chain([z])
        .all(ComplexBall::on_real_axis);
    let mut partial = Partial::new(z.bits());
    for k in 0..most_terms(z.bits()) {
        budget.poll()?;
        let top = upper.iter().fold(z.clone(), |product, a| product * (a + k));
        let bottom = lower
            .iter()
            .fold(ComplexBall::from_integer(1, z.bits()), |product, b| {
                product * (b + k)
            });
        partial.advance(&(top / bottom));
        let size = partial.term_size();
        if size.is_zero() {
            return Ok(partial.finish(size).real_if(real));
        }
        if !size.is_finite() {
            break;
        }
        if partial.hides(size) {
            let room = Magnitude::ONE.sub_down(ratio_bound(upper, lower, z, k + 1));
            if room.exponent() > -6 {
                return Ok(partial.finish(size / room).real_if(real));
            }
        }
    }
    NO_METHOD
}

/// `z^a U(a, b, z)` on the principal branch, if its asymptotic series reaches the precision.
///
/// Olver's bound (DLMF 13.7.5) for `|z| >= 4|b - 2a|`, with its constants rounded up: the error
/// is below `3 (2n + 1) 1.04^n exp(6 rho/|z|)` times the first term left out.
pub fn asymptotic_u(
    a: &ComplexBall,
    b: &ComplexBall,
    z: &ComplexBall,
    budget: &Budget,
) -> Result<Option<ComplexBall>, Exhausted> {
    let least = z.abs_lower();
    if least < Magnitude::above(z.bits() as u64 / 2) || least < (b - a * 2).abs_upper().scaled(2) {
        return Ok(None);
    }
    let rho = (a * (a - b) * 2 + b).abs_upper().scaled(-1) + Magnitude::ONE;
    let mut factor = Ball::from_magnitude(rho * Magnitude::above(6) / least, 32)
        .exp()
        .abs_upper();
    let growth = Magnitude::above(26) / Magnitude::below(25);
    let (other, step) = (a - b + 1, -z.recip());
    let turning = a.abs_upper().to_f64() + other.abs_upper().to_f64();
    let mut partial = Partial::new(z.bits());
    for k in 0..most_terms(z.bits()) {
        budget.poll()?;
        let ratio = (a + k) * (&other + k) * &step / (k + 1);
        partial.advance(&ratio);
        factor = factor * growth;
        let error = factor * Magnitude::above(6 * k as u64 + 9) * partial.term_size();
        if partial.hides(error) {
            return Ok(Some(partial.finish(error)));
        }
        if k as f64 > turning && ratio.abs_upper() > Magnitude::ONE {
            break;
        }
    }
    Ok(None)
}
