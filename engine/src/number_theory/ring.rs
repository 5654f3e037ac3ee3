//! Arithmetic modulo an odd number, for the inner loops of factoring.
//!
//! Up to 1,024 bits residues are fixed arrays in Montgomery's form, multiplied by coarsely
//! integrated operand scanning (Koç, Acar and Kaliski, 1996), and nothing allocates.

use veracas_numeric::integer::gcd;
use veracas_numeric::{Integer, Natural};

pub(super) trait Ring {
    type Residue: Clone;

    fn modulus(&self) -> &Natural;
    fn residue(&self, value: &Natural) -> Self::Residue;
    fn add(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn sub(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn mul(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    /// The value times some unit, which is all that a gcd needs.
    fn associate(&self, a: &Self::Residue) -> Natural;

    fn common_factor(&self, a: &Self::Residue) -> Natural {
        let modulus = Integer::from(self.modulus().clone());
        gcd(&self.associate(a).into(), &modulus).into_parts().1
    }
}

pub(super) struct Montgomery<const LIMBS: usize> {
    modulus: Natural,
    limbs: [u64; LIMBS],
    /// `-1/modulus`, modulo 2^64.
    negated_inverse: u64,
}

impl<const LIMBS: usize> Montgomery<LIMBS> {
    /// `modulus` is odd and fits the limbs.
    pub fn new(modulus: &Natural) -> Self {
        let limbs = limbs_of::<LIMBS>(modulus);
        // Newton's step doubles the correct bits, and an odd number is its own inverse modulo 8.
        let inverse = (0..5).fold(limbs[0], |x, _| {
            x.wrapping_mul(2u64.wrapping_sub(limbs[0].wrapping_mul(x)))
        });
        Self {
            modulus: modulus.clone(),
            limbs,
            negated_inverse: inverse.wrapping_neg(),
        }
    }

    /// Reduces a value below twice the modulus, whose top bit is `carry`.
    #[inline]
    fn reduced(&self, value: [u64; LIMBS], carry: bool) -> [u64; LIMBS] {
        let (less, borrow) = ripple(&value, &self.limbs, u64::overflowing_sub);
        if borrow && !carry { value } else { less }
    }
}

fn limbs_of<const LIMBS: usize>(value: &Natural) -> [u64; LIMBS] {
    let mut limbs = [0; LIMBS];
    for (place, byte) in value.to_le_bytes().iter().enumerate() {
        limbs[place / 8] |= u64::from(*byte) << (8 * (place % 8));
    }
    limbs
}

/// Adds or subtracts limb by limb, and gives the last carry.
#[inline]
fn ripple<const LIMBS: usize>(
    a: &[u64; LIMBS],
    b: &[u64; LIMBS],
    step: impl Fn(u64, u64) -> (u64, bool),
) -> ([u64; LIMBS], bool) {
    let (mut out, mut carry) = ([0; LIMBS], false);
    for k in 0..LIMBS {
        let (partial, first) = step(a[k], b[k]);
        let (limb, second) = step(partial, u64::from(carry));
        (out[k], carry) = (limb, first | second);
    }
    (out, carry)
}

/// The low and high limbs of `a*b + c + d`.
#[inline]
fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let wide = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
    (wide as u64, (wide >> 64) as u64)
}

impl<const LIMBS: usize> Ring for Montgomery<LIMBS> {
    type Residue = [u64; LIMBS];

    fn modulus(&self) -> &Natural {
        &self.modulus
    }

    fn residue(&self, value: &Natural) -> Self::Residue {
        limbs_of(&((value << (64 * LIMBS)) % &self.modulus))
    }

    #[inline]
    fn add(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue {
        let (sum, carry) = ripple(a, b, u64::overflowing_add);
        self.reduced(sum, carry)
    }

    #[inline]
    fn sub(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue {
        let (difference, borrow) = ripple(a, b, u64::overflowing_sub);
        let mask = u64::from(borrow).wrapping_neg();
        ripple(
            &difference,
            &self.limbs.map(|limb| limb & mask),
            u64::overflowing_add,
        )
        .0
    }

    #[inline]
    fn mul(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue {
        let (mut total, mut top) = ([0; LIMBS], false);
        for &digit in b {
            let (low, mut carry) = multiply_add(a[0], digit, total[0], 0);
            let quotient = low.wrapping_mul(self.negated_inverse);
            let (_, mut reduction_carry) = multiply_add(quotient, self.limbs[0], low, 0);
            for k in 1..LIMBS {
                let (limb, high) = multiply_add(a[k], digit, total[k], carry);
                carry = high;
                (total[k - 1], reduction_carry) =
                    multiply_add(quotient, self.limbs[k], limb, reduction_carry);
            }
            let last = u128::from(carry) + u128::from(reduction_carry) + u128::from(top);
            (total[LIMBS - 1], top) = (last as u64, last >> 64 != 0);
        }
        self.reduced(total, top)
    }

    fn associate(&self, a: &Self::Residue) -> Natural {
        let bytes: Vec<u8> = a.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        Natural::from_le_bytes(&bytes)
    }
}

/// Ordinary remainders, for a modulus of any size.
pub(super) struct Remainders(pub Natural);

impl Ring for Remainders {
    type Residue = Natural;

    fn modulus(&self) -> &Natural {
        &self.0
    }

    fn residue(&self, value: &Natural) -> Natural {
        value % &self.0
    }

    fn add(&self, a: &Natural, b: &Natural) -> Natural {
        let sum = a + b;
        if sum < self.0 { sum } else { sum - &self.0 }
    }

    fn sub(&self, a: &Natural, b: &Natural) -> Natural {
        if a < b { a + &self.0 - b } else { a - b }
    }

    fn mul(&self, a: &Natural, b: &Natural) -> Natural {
        a * b % &self.0
    }

    fn associate(&self, a: &Natural) -> Natural {
        a.clone()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn montgomery_agrees_with_remainders(n: [u8; 24], a: [u8; 24], b: [u8; 24]) {
            let [n, a, b] = [n, a, b].map(|bytes| Natural::from_le_bytes(&bytes));
            let n = n | Natural::ONE;
            let ring = Montgomery::<3>::new(&n);
            let (x, y) = (ring.residue(&a), ring.residue(&b));
            prop_assert_eq!(ring.mul(&x, &y), ring.residue(&(&a * &b)));
            prop_assert_eq!(ring.add(&x, &y), ring.residue(&(&a + &b)));
            prop_assert_eq!(ring.sub(&ring.add(&x, &y), &y), x);
        }
    }
}
