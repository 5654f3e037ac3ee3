//! Pollard's rho method with Brent's cycle search and batched gcds.
//!
//! Brent, "An improved Monte Carlo factorization algorithm", BIT 20 (1980).

use veracas_numeric::{Budget, Exhausted, Natural};

use super::ring::Ring;

/// Differences multiplied together before each gcd.
const BATCH: u64 = 128;

/// A proper factor of the modulus, from iterating `x^2 + shift` over cycles up to `longest`.
pub(super) fn split<R: Ring>(
    ring: &R,
    shift: u64,
    longest: u64,
    budget: &Budget,
) -> Result<Option<Natural>, Exhausted> {
    let shift = ring.residue(&shift.into());
    let step = |x: &R::Residue| ring.add(&ring.mul(x, x), &shift);
    let mut hare = ring.residue(&2u8.into());
    let mut product = ring.residue(&Natural::ONE);
    let mut length = BATCH;
    while length <= longest {
        let tortoise = hare.clone();
        for _ in 0..length / BATCH {
            budget.poll()?;
            let mut again = hare.clone();
            for _ in 0..BATCH {
                hare = step(&hare);
                product = ring.mul(&product, &ring.sub(&tortoise, &hare));
            }
            if ring.common_factor(&product).is_one() {
                continue;
            }
            // Several primes may have closed their cycles in this batch: take the first.
            let first = (0..BATCH).find_map(|_| {
                again = step(&again);
                Some(ring.common_factor(&ring.sub(&tortoise, &again)))
                    .filter(|factor| !factor.is_one())
            });
            return Ok(first.filter(|factor| factor != ring.modulus()));
        }
        length *= 2;
    }
    Ok(None)
}
