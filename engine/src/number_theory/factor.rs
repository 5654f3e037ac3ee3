//! Factoring an integer: trial division, perfect powers, rho, elliptic curves, then the quadratic sieve.

use std::collections::BTreeMap;

use veracas_numeric::integer::BitTest;
use veracas_numeric::primes::{Primality, primality, sieve};
use veracas_numeric::{Budget, Exhausted, Natural};

use super::ring::{Montgomery, Remainders, Ring};
use super::{ecm, quadratic_sieve, rho};

const TRIAL_BITS: usize = 16;
/// Rho finds factors of some 9 digits in this many steps; beyond, curves are quicker.
const RHO_STEPS: u64 = 1 << 15;
/// By the bits of the number: the curves that take a small part of the sieve's time.
const CURVES_BEFORE_SIEVE: [(usize, u64); 5] = [
    (128, 4),
    (160, 15),
    (190, 40),
    (215, 100),
    (quadratic_sieve::MOST_BITS, 170),
];

/// Each base with its exponent.
pub type PrimePowers = BTreeMap<Natural, u64>;

/// The product of all the powers is the number, however far the search got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Factorisation {
    /// Each passes the Baillie–PSW test.
    pub primes: PrimePowers,
    /// Parts that were not split, or not yet tested.
    pub unfactored: PrimePowers,
    /// Why the search ended early, if the budget ended it.
    pub stopped: Option<Exhausted>,
}

/// Factors a positive `n` until it is done or the budget runs out.
pub fn factor(n: &Natural, budget: &Budget) -> Factorisation {
    factor_with_curves(n, u64::MAX, budget)
}

/// The same, but gives up on a part that `curves` elliptic curves do not split.
pub(super) fn factor_with_curves(n: &Natural, curves: u64, budget: &Budget) -> Factorisation {
    let mut search = Search {
        found: Factorisation::default(),
        pending: PrimePowers::new(),
        next_curve: 0,
        curves,
        budget,
    };
    let mut rest = n.clone();
    let divided = search.divide_by_small_primes(&mut rest);
    if rest > Natural::ONE {
        search.pending.insert(rest, 1);
    }
    search.found.stopped = divided.and_then(|()| search.split_pending()).err();
    for (part, exponent) in search.pending {
        *search.found.unfactored.entry(part).or_default() += exponent;
    }
    search.found
}

struct Search<'a> {
    found: Factorisation,
    pending: PrimePowers,
    /// Curves that failed on a number would fail on its parts, so the count goes on.
    next_curve: u64,
    curves: u64,
    budget: &'a Budget,
}

impl Search<'_> {
    fn divide_by_small_primes(&mut self, rest: &mut Natural) -> Result<(), Exhausted> {
        for prime in sieve(1 << rest.bit_len().div_ceil(2).min(TRIAL_BITS)) {
            self.budget.poll()?;
            if &*rest % prime == 0 {
                let prime = Natural::from(prime);
                let exponent = rest.remove(&prime).unwrap_or(0);
                self.found.primes.insert(prime, exponent as u64);
            }
        }
        Ok(())
    }

    /// A part leaves `pending` only once its successors are known, so an early end loses nothing.
    fn split_pending(&mut self) -> Result<(), Exhausted> {
        while let Some((part, &exponent)) = self.pending.first_key_value() {
            let part = part.clone();
            if let Some((root, degree)) = perfect_power(&part, self.budget)? {
                *self.pending.entry(root).or_default() += exponent * degree;
            } else if primality(&part, self.budget)? != Primality::NotPrime {
                *self.found.primes.entry(part.clone()).or_default() += exponent;
            } else if let Some(divisor) = self.split(&part)? {
                let mut rest = part.clone();
                let times = rest.remove(&divisor).unwrap_or(0) as u64;
                *self.pending.entry(divisor).or_default() += exponent * times;
                if !rest.is_one() {
                    *self.pending.entry(rest).or_default() += exponent;
                }
            } else {
                *self.found.unfactored.entry(part.clone()).or_default() += exponent;
            }
            self.pending.remove(&part);
        }
        Ok(())
    }

    fn split(&mut self, n: &Natural) -> Result<Option<Natural>, Exhausted> {
        match n.bit_len().div_ceil(64) {
            1 => {
                let ring = Montgomery::<1>::new(n);
                // A factor has at most 32 bits, so only a shift that closes every cycle at once fails.
                (1..)
                    .find_map(|shift| rho::split(&ring, shift, 1 << 24, self.budget).transpose())
                    .transpose()
            }
            2 => self.split_in(&Montgomery::<2>::new(n)),
            3 => self.split_in(&Montgomery::<3>::new(n)),
            4 => self.split_in(&Montgomery::<4>::new(n)),
            5..=6 => self.split_in(&Montgomery::<6>::new(n)),
            7..=9 => self.split_in(&Montgomery::<9>::new(n)),
            10..=16 => self.split_in(&Montgomery::<16>::new(n)),
            _ => self.split_in(&Remainders(n.clone())),
        }
    }

    fn split_in(&mut self, ring: &impl Ring) -> Result<Option<Natural>, Exhausted> {
        if let Some(divisor) = rho::split(ring, 1, RHO_STEPS, self.budget)? {
            return Ok(Some(divisor));
        }
        let (n, budget) = (ring.modulus(), self.budget);
        let before_sieve = CURVES_BEFORE_SIEVE
            .iter()
            .find(|entry| n.bit_len() <= entry.0);
        if let Some(&(_, curves)) = before_sieve.filter(|entry| entry.1 < self.curves) {
            if let Some(divisor) = ecm::split(ring, &mut self.next_curve, curves, budget)? {
                return Ok(Some(divisor));
            } else if let Some(divisor) = quadratic_sieve::split(n, budget)? {
                return Ok(Some(divisor));
            }
        }
        ecm::split(ring, &mut self.next_curve, self.curves, budget)
    }
}

/// A root and its prime degree, for an `n` that trial division has finished with.
fn perfect_power(n: &Natural, budget: &Budget) -> Result<Option<(Natural, u64)>, Exhausted> {
    for degree in sieve((n.bit_len() / TRIAL_BITS) as u32) {
        budget.poll()?;
        let root = n.nth_root(degree as usize);
        if root.pow(degree as usize) == *n {
            return Ok(Some((root, degree.into())));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use veracas_numeric::primes::primes_from;

    use super::*;

    fn check(powers: &[(u128, u64)]) {
        let mut expected = PrimePowers::new();
        for &(prime, exponent) in powers {
            *expected.entry(prime.into()).or_default() += exponent;
        }
        let n = expected
            .iter()
            .map(|(prime, &exponent)| prime.pow(exponent as usize))
            .product();
        assert_eq!(
            factor(&n, &Budget::unhurried()),
            Factorisation {
                primes: expected,
                ..Factorisation::default()
            }
        );
    }

    #[test]
    fn each_method_has_its_turn() {
        check(&[]);
        check(&[(2, 1)]);
        check(&[(2, 5000), (3, 2), (65_521, 2)]);
        check(&[(65_537, 1), (65_539, 1)]);
        check(&[(193_707_721, 1), (761_838_257_287, 1)]);
        check(&[((1 << 89) - 1, 6), (65_537, 3)]);
        check(&[(1_000_000_000_039, 1), ((1 << 127) - 1, 1)]);
        check(&[((1 << 61) - 1, 1), (1_000_000_000_000_000_003, 1)]);
        check(&[(1_000_003, 1), ((1 << 127) - 1, 9)]);
    }

    #[test]
    fn an_early_end_keeps_the_product() {
        let hard = ((Natural::ONE << 107) - 1u8) * ((Natural::ONE << 127) - 1u8);
        let found = factor_with_curves(&(&hard * 12u8), 1, &Budget::unhurried());
        assert_eq!(
            found.primes,
            PrimePowers::from([(2u8.into(), 2), (3u8.into(), 1)])
        );
        assert_eq!(found.unfactored, PrimePowers::from([(hard.clone(), 1)]));

        let found = factor(
            &hard,
            &Budget::new(Duration::ZERO, u64::MAX, Arc::default()),
        );
        assert_eq!(found.stopped, Some(Exhausted::Time));
        assert_eq!(found.unfactored, PrimePowers::from([(hard, 1)]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn random_primes_are_recovered(starts in prop::collection::vec((2u64..1 << 26, 1u64..4), 1..5)) {
            let powers: Vec<_> = starts.iter().map(|&(start, exponent)| (primes_from(start).next().unwrap().into(), exponent)).collect();
            check(&powers);
        }
    }
}
