//! Quadratic Hensel lifting along a factor tree (von zur Gathen and Gerhard, "Modern Computer
//! Algebra", 15.4 and 15.5).

use super::{IntPoly, ModPoly};
use crate::integer::{ExtendedGcd, RemEuclid};
use crate::{Budget, Exhausted, Integer};

impl IntPoly {
    pub(super) fn residues(&self, modulus: &Integer) -> Self {
        self.map(|c| c.rem_euclid(modulus).into())
    }

    /// With each coefficient the residue nearest to zero.
    pub(super) fn centred(&self, modulus: &Integer) -> Self {
        self.map(|c| centred(c, modulus))
    }

    fn div_rem_monic(&self, divisor: &Self, modulus: &Integer) -> (Self, Self) {
        let lower = &divisor.coefficients()[..divisor.degree().unwrap_or(0)];
        let mut rest = self.coefficients().to_vec();
        let mut quotient = vec![Integer::ZERO; rest.len().saturating_sub(lower.len())];
        for k in (0..quotient.len()).rev() {
            quotient[k] = rest.pop().unwrap_or_default() % modulus;
            for (slot, c) in rest[k..].iter_mut().zip(lower) {
                *slot -= c * &quotient[k];
            }
        }
        (Self::new(quotient), Self::new(rest).residues(modulus))
    }
}

pub(super) fn centred(value: &Integer, modulus: &Integer) -> Integer {
    let residue = Integer::from(value.rem_euclid(modulus));
    if &residue << 1 > *modulus {
        residue - modulus
    } else {
        residue
    }
}

/// Lifts the coprime monic `factors` of `poly` modulo their prime to monic factors modulo
/// `prime^exponent`.
pub(super) fn lift(
    poly: &IntPoly,
    factors: &[ModPoly],
    exponent: usize,
    budget: &Budget,
) -> Result<Vec<IntPoly>, Exhausted> {
    let prime = Integer::from(factors[0].prime());
    if factors.len() == 1 {
        let modulus = prime.pow(exponent);
        let (_, inverse, _) = poly.leading().gcd_ext(&modulus);
        return Ok(vec![poly.scale(&inverse).residues(&modulus)]);
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    let h = right[1..].iter().fold(right[0].clone(), |h, f| &h * f);
    let g = poly.reduce(h.prime()).quotient(&h);
    let [_, s, t] = g.extended_gcd(&h, budget)?;
    let [mut g, mut h, mut s, mut t] = [g, h, s, t].map(|p| p.lift());
    let exponents = std::iter::successors(Some(exponent), |&e| Some(e.div_ceil(2)));
    let exponents: Vec<usize> = exponents.take_while(|&e| e > 1).collect();
    for &reached in exponents.iter().rev() {
        budget.poll()?;
        let modulus = prime.pow(reached);
        let error = (poly - &(&g * &h)).residues(&modulus);
        let (quotient, remainder) = (&s * &error).div_rem_monic(&h, &modulus);
        g = (&g + &(&(&t * &error) + &(&quotient * &g))).residues(&modulus);
        h = (&h + &remainder).residues(&modulus);
        if reached < exponent {
            budget.poll()?;
            let excess = (&(&(&s * &g) + &(&t * &h)) - &IntPoly::one()).residues(&modulus);
            let (quotient, remainder) = (&s * &excess).div_rem_monic(&h, &modulus);
            s = (&s - &remainder).residues(&modulus);
            t = (&t - &(&(&t * &excess) + &(&quotient * &g))).residues(&modulus);
        }
    }
    let mut lifted = lift(&g, left, exponent, budget)?;
    lifted.extend(lift(&h, right, exponent, budget)?);
    Ok(lifted)
}
