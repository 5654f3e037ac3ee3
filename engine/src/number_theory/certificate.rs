//! Looks for a proof of primality from a partial factorisation of `n - 1`.
//!
//! Brillhart, Lehmer and Selfridge, "New primality criteria and factorizations of 2^m ± 1",
//! Math. Comp. 29 (1975). Whoever checks the certificate applies the theorem.

use veracas_numeric::integer::BitTest;
use veracas_numeric::{Budget, Exhausted, Natural};

use super::factor::factor_with_curves;
use super::modular::pow_mod;

/// Past this size `n - 1` gets trial division and rho only, and past the next, no attempt.
const MAX_BITS_FOR_CURVES: usize = 256;
const MAX_BITS: usize = 1024;
const CURVES: u64 = 12;
/// Each base fails with probability at most one half.
const MAX_BASE: u32 = 200;

/// Primes whose full powers in `n - 1` multiply to more than the cube root of `n`.
/// Empty for an `n` that fits a word, which needs none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate(pub Vec<PocklingtonPrime>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PocklingtonPrime {
    pub prime: Natural,
    /// `base^((n - 1)/prime)` is not 1 modulo `n`.
    pub base: u32,
    pub certificate: Certificate,
}

/// For a probable prime. `None` if too little of `n - 1` factors with a small, fixed effort.
pub fn certify(n: &Natural, budget: &Budget) -> Result<Option<Certificate>, Exhausted> {
    if n.bit_len() <= 64 {
        return Ok(Some(Certificate::default()));
    }
    if n.bit_len() > MAX_BITS {
        return Ok(None);
    }
    let order = n - Natural::ONE;
    let curves = if n.bit_len() <= MAX_BITS_FOR_CURVES {
        CURVES
    } else {
        0
    };
    let found = factor_with_curves(&order, curves, budget);
    if let Some(exhausted) = found.stopped {
        return Err(exhausted);
    }
    let (mut primes, mut factored) = (Vec::new(), Natural::ONE);
    for (prime, exponent) in found.primes {
        let Some(certificate) = certify(&prime, budget)? else {
            continue;
        };
        let Some(base) = base_for(n, &(&order / &prime), budget)? else {
            continue;
        };
        factored *= prime.pow(exponent as usize);
        primes.push(PocklingtonPrime {
            prime,
            base,
            certificate,
        });
        if factored.pow(3) > *n {
            return Ok(Some(Certificate(primes)));
        }
    }
    Ok(None)
}

fn base_for(n: &Natural, exponent: &Natural, budget: &Budget) -> Result<Option<u32>, Exhausted> {
    for base in 2..MAX_BASE {
        if !pow_mod(&base.into(), exponent, n, budget)?.is_one() {
            return Ok(Some(base));
        }
    }
    Ok(None)
}
