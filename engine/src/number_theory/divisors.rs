//! Multiplicative functions, from a complete factorisation.

use veracas_numeric::integer::BitTest;
use veracas_numeric::{Budget, Exhausted, Natural};

use super::PrimePowers;

pub fn totient(primes: &PrimePowers) -> Natural {
    primes
        .iter()
        .map(|(prime, &exponent)| prime.pow(exponent as usize - 1) * (prime - 1u8))
        .product()
}

pub fn divisor_count(primes: &PrimePowers) -> Natural {
    primes
        .values()
        .map(|exponent| Natural::from(exponent + 1))
        .product()
}

/// Ascending.
pub fn divisors(primes: &PrimePowers, budget: &Budget) -> Result<Vec<Natural>, Exhausted> {
    let bits: u64 = primes
        .iter()
        .map(|(prime, exponent)| prime.bit_len() as u64 * exponent)
        .sum();
    // Each will also be printed, and read back as a tree.
    let bytes = divisor_count(primes) * (bits + 400);
    budget.require(u64::try_from(bytes).unwrap_or(u64::MAX))?;
    let mut divisors = vec![Natural::ONE];
    for (prime, &exponent) in primes {
        for index in 0..divisors.len() * exponent as usize {
            budget.poll()?;
            divisors.push(&divisors[index] * prime);
        }
    }
    divisors.sort_unstable();
    Ok(divisors)
}

#[cfg(test)]
mod tests {
    use super::super::factor;
    use super::*;

    #[test]
    fn they_agree_with_counting() {
        let budget = Budget::unhurried();
        for n in 1u32..200 {
            let primes = factor(&n.into(), &budget).primes;
            let listed: Vec<Natural> = (1..=n).filter(|d| n % d == 0).map(Natural::from).collect();
            let coprime = (1..=n)
                .filter(|k| (2..=n).all(|d| n % d != 0 || k % d != 0))
                .count();
            assert_eq!(divisor_count(&primes), listed.len().into());
            assert_eq!(divisors(&primes, &budget), Ok(listed));
            assert_eq!(totient(&primes), coprime.into());
        }
    }
}
