//! Cyclotomic polynomials, built a prime at a time from `Φ(np)(x) = Φ(n)(x^p) / Φ(n)(x)`.

use super::IntPoly;
use crate::{Budget, Exhausted};

impl IntPoly {
    /// The minimal polynomial of the primitive roots of unity of a positive `order`.
    pub fn cyclotomic(order: usize, budget: &Budget) -> Result<Self, Exhausted> {
        budget.require((order as u64).saturating_mul(64))?;
        let mut poly = Self::from_i64(&[-1, 1]);
        let (mut rest, mut radical) = (order, 1);
        for prime in 2..=order {
            if rest.is_multiple_of(prime) {
                budget.poll()?;
                poly = poly.inflate(prime).cofactor(&poly);
                radical *= prime;
                while rest.is_multiple_of(prime) {
                    rest /= prime;
                }
            }
        }
        Ok(poly.inflate(order / radical))
    }

    /// The factors of `x^n - 1` or `x^n + 1`, which split too finely modulo every prime to search.
    pub(super) fn split_unit_binomial(
        &self,
        budget: &Budget,
    ) -> Result<Option<Vec<Self>>, Exhausted> {
        let (inner, n) = self.deflate();
        let plus = inner == Self::from_i64(&[1, 1]);
        if !plus && inner != Self::from_i64(&[-1, 1]) {
            return Ok(None);
        }
        (1..=2 * n)
            .filter(|&order| (2 * n).is_multiple_of(order) && n.is_multiple_of(order) != plus)
            .map(|order| Self::cyclotomic(order, budget))
            .collect::<Result<_, _>>()
            .map(Some)
    }
}
