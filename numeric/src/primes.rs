//! Primes, and arithmetic modulo a machine word.
//!
//! Below 2^64 the Miller–Rabin test to the first twelve prime bases decides. Above, the test is
//! Baillie and Wagstaff's ("Lucas pseudoprimes", 1980), which no known composite passes.

use dashu_int::fast_div::ConstDivisor;

use crate::integer::{BitTest, RemEuclid, SquareRootRem, UnsignedAbs};
use crate::{Budget, Exhausted, Integer, Natural};

const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primality {
    /// Certainly composite, or below 2.
    NotPrime,
    /// Passes the Baillie–PSW test, which is not a proof.
    Probable,
    Prime,
}

/// The primes up to and including `limit`, by the sieve of Eratosthenes on odd numbers.
pub fn sieve(limit: u32) -> Vec<u32> {
    if limit < 2 {
        return Vec::new();
    }
    // Entry k stands for 2k + 1.
    let mut composite = vec![false; limit.div_ceil(2) as usize];
    let mut primes = vec![2];
    for k in 1..composite.len() {
        if !composite[k] {
            let prime = 2 * k + 1;
            primes.push(prime as u32);
            for multiple in (prime.saturating_mul(prime) / 2..composite.len()).step_by(prime) {
                composite[multiple] = true;
            }
        }
    }
    primes
}

/// The primes from `start` upwards that fit a word.
pub fn primes_from(start: u64) -> impl Iterator<Item = u64> {
    (start..=u64::MAX).filter(|&n| is_prime_u64(n))
}

/// The primes below `end`, descending.
pub fn primes_below(end: u64) -> impl Iterator<Item = u64> {
    (2..end).rev().filter(|&n| is_prime_u64(n))
}

/// The sum of two residues, each below `modulus`.
#[inline]
pub fn add_mod(a: u64, b: u64, modulus: u64) -> u64 {
    sub_mod(a, modulus - b, modulus)
}

/// The difference of two residues, each below `modulus`.
#[inline]
pub fn sub_mod(a: u64, b: u64, modulus: u64) -> u64 {
    if a >= b { a - b } else { a + (modulus - b) }
}

#[inline]
pub fn mul_mod(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

pub fn pow_mod(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut power = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = mul_mod(power, base, modulus);
        }
        base = mul_mod(base, base, modulus);
        exponent >>= 1;
    }
    power
}

/// `None` if `a` shares a factor with `modulus`.
pub fn inverse_mod(a: u64, modulus: u64) -> Option<u64> {
    let (mut remainder, mut next_remainder) = (modulus, a % modulus);
    let (mut cofactor, mut next_cofactor) = (0i128, 1i128);
    while let Some(quotient) = remainder.checked_div(next_remainder) {
        (remainder, next_remainder) = (next_remainder, remainder % next_remainder);
        (cofactor, next_cofactor) = (
            next_cofactor,
            cofactor - i128::from(quotient) * next_cofactor,
        );
    }
    (remainder == 1).then(|| cofactor.rem_euclid(i128::from(modulus)) as u64)
}

/// The least residue of `value` that is not negative.
pub fn residue(value: &Integer, modulus: u64) -> u64 {
    let magnitude = value.unsigned_abs() % modulus;
    if *value < Integer::ZERO {
        sub_mod(0, magnitude, modulus)
    } else {
        magnitude
    }
}

/// Certain, either way.
pub fn is_prime_u64(n: u64) -> bool {
    if n < 2 {
        return false;
    }
    if let Some(&divisor) = WITNESSES.iter().find(|&&p| n.is_multiple_of(p)) {
        return n == divisor;
    }
    let twos = (n - 1).trailing_zeros();
    n < 41 * 41
        || WITNESSES.iter().all(|&base| {
            let first = pow_mod(base, (n - 1) >> twos, n);
            first == 1
                || std::iter::successors(Some(first), |&x| Some(mul_mod(x, x, n)))
                    .take(twos as usize)
                    .any(|x| x == n - 1)
        })
}

pub fn primality(n: &Natural, budget: &Budget) -> Result<Primality, Exhausted> {
    Ok(match u64::try_from(n) {
        Ok(word) if is_prime_u64(word) => Primality::Prime,
        Ok(_) => Primality::NotPrime,
        Err(_) => {
            let passes = sieve(1000).into_iter().all(|p| n % p != 0)
                && passes_strong_base_two(n, budget)?
                && passes_strong_lucas(n, budget)?;
            if passes {
                Primality::Probable
            } else {
                Primality::NotPrime
            }
        }
    })
}

/// The Jacobi symbol of `a` over an odd `n`.
pub fn jacobi(a: &Integer, n: &Natural) -> i8 {
    let mut top = a.rem_euclid(Integer::from(n.clone()));
    let mut bottom = n.clone();
    let mut symbol = 1;
    while let Some(twos) = top.trailing_zeros() {
        top >>= twos;
        if twos % 2 == 1 && bottom.bit(1) != bottom.bit(2) {
            symbol = -symbol;
        }
        if top.bit(1) && bottom.bit(1) {
            symbol = -symbol;
        }
        (top, bottom) = (&bottom % &top, top);
    }
    if bottom.is_one() { symbol } else { 0 }
}

fn passes_strong_base_two(n: &Natural, budget: &Budget) -> Result<bool, Exhausted> {
    let ring = ConstDivisor::new(n.clone());
    let one = ring.reduce(1u8);
    let minus_one = -one.clone();
    let even = n - Natural::ONE;
    let twos = even.trailing_zeros().unwrap_or(0);
    let mut power = one.clone();
    for bit in (1..even.bit_len()).rev() {
        budget.poll()?;
        power = power.sqr();
        if even.bit(bit) {
            power = power.dbl();
        }
        if (bit == twos && power == one) || (bit <= twos && power == minus_one) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// With Selfridge's parameters: P = 1, and D the first of 5, -7, 9, ... that is not a square.
fn passes_strong_lucas(n: &Natural, budget: &Budget) -> Result<bool, Exhausted> {
    if n.sqrt_rem().1.is_zero() {
        return Ok(false);
    }
    let mut discriminant = 5i64;
    loop {
        budget.poll()?;
        match jacobi(&discriminant.into(), n) {
            -1 => break,
            0 => return Ok(*n == Natural::from(discriminant.unsigned_abs())),
            _ => discriminant = -discriminant - 2 * discriminant.signum(),
        }
    }
    let ring = ConstDivisor::new(n.clone());
    let (zero, q) = (ring.reduce(0u8), ring.reduce((1 - discriminant) / 4));
    let even = n + Natural::ONE;
    let twos = even.trailing_zeros().unwrap_or(0);
    // V(k), V(k + 1) and Q^k, for k the leading bits of n + 1.
    let (mut v, mut next, mut q_power) = (ring.reduce(2u8), ring.reduce(1u8), ring.reduce(1u8));
    for bit in (1..even.bit_len()).rev() {
        budget.poll()?;
        let between = &v * &next - &q_power;
        if even.bit(bit) {
            let q_next = &q_power * &q;
            (v, next) = (between, next.sqr() - q_next.clone().dbl());
            q_power *= q_next;
        } else {
            (v, next) = (v.sqr() - q_power.clone().dbl(), between);
            q_power = q_power.sqr();
        }
        // D*U(k) = 2*V(k + 1) - V(k).
        if (bit == twos && next.clone().dbl() == v) || (bit <= twos && v == zero) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_and_the_word_test_agree() {
        let tested: Vec<u64> = primes_from(0).take_while(|&p| p <= 20_011).collect();
        let sieved: Vec<u64> = sieve(20_011).into_iter().map(u64::from).collect();
        assert_eq!(tested, sieved);
        assert_eq!(sieved.len(), 2263);
        assert_eq!(primes_below(u64::MAX).next(), Some(u64::MAX - 58));
        assert!(!is_prime_u64(3_825_123_056_546_413_051));
    }

    #[test]
    fn each_half_of_the_big_test_has_its_known_pseudoprimes() {
        let budget = Budget::unhurried();
        let errors = |test: fn(&Natural, &Budget) -> Result<bool, Exhausted>| -> Vec<u64> {
            (3..17_000u64)
                .step_by(2)
                .filter(|&n| test(&n.into(), &budget) != Ok(is_prime_u64(n)))
                .collect()
        };
        assert_eq!(
            errors(passes_strong_base_two),
            [2047, 3277, 4033, 4681, 8321, 15841]
        );
        assert_eq!(errors(passes_strong_lucas), [5459, 5777, 10877, 16109]);
    }

    #[test]
    fn mersenne_numbers() {
        let verdict = |p: usize| primality(&((Natural::ONE << p) - 1u8), &Budget::unhurried());
        assert_eq!(verdict(61), Ok(Primality::Prime));
        assert_eq!(verdict(67), Ok(Primality::NotPrime));
        assert_eq!(verdict(521), Ok(Primality::Probable));
    }

    #[test]
    fn word_arithmetic_does_not_overflow() {
        let p = u64::MAX - 58;
        assert_eq!(add_mod(p - 1, p - 2, p), p - 3);
        assert_eq!(add_mod(5, 0, p), 5);
        assert_eq!(inverse_mod(p - 2, p), Some(p / 2));
        assert_eq!(inverse_mod(6, 9), None);
        assert_eq!(residue(&Integer::from(-7), 7), 0);
        assert_eq!(residue(&Integer::from(-8), 7), 6);
    }
}
