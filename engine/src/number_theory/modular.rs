//! Congruences: inverses, powers and the Chinese remainder theorem; and the next prime.

use veracas_numeric::integer::{BitTest, ExtendedGcd, RemEuclid};
use veracas_numeric::primes::{Primality, primality};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

/// `x = residue` modulo a positive `modulus`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Congruence {
    pub residue: Integer,
    pub modulus: Natural,
}

/// `(g, s, t)`, with `g = gcd(a, b) = s*a + t*b`.
pub fn bezout(a: &Integer, b: &Integer) -> (Natural, Integer, Integer) {
    if a.is_zero() && b.is_zero() {
        return (Natural::ZERO, Integer::ZERO, Integer::ZERO);
    }
    a.gcd_ext(b)
}

fn least_residue(value: &Integer, modulus: &Natural) -> Natural {
    value.rem_euclid(Integer::from(modulus.clone()))
}

/// `None` if `value` shares a factor with the positive `modulus`.
pub fn inverse_mod(value: &Integer, modulus: &Natural) -> Option<Natural> {
    let (common, inverse, _) = bezout(value, &modulus.clone().into());
    common.is_one().then(|| least_residue(&inverse, modulus))
}

/// By squaring from the top bit down. `modulus` is positive.
pub fn pow_mod(
    base: &Integer,
    exponent: &Natural,
    modulus: &Natural,
    budget: &Budget,
) -> Result<Natural, Exhausted> {
    let base = least_residue(base, modulus);
    let mut power = Natural::ONE % modulus;
    for bit in (0..exponent.bit_len()).rev() {
        budget.poll()?;
        power = power.sqr() % modulus;
        if exponent.bit(bit) {
            power = power * &base % modulus;
        }
    }
    Ok(power)
}

/// The least solution and the period of all of them; the moduli need not be coprime.
/// The inner error is the index of the first congruence that contradicts those before it.
pub fn crt(system: &[Congruence], budget: &Budget) -> Result<Result<Congruence, usize>, Exhausted> {
    let (mut solution, mut period) = (Integer::ZERO, Natural::ONE);
    for (index, Congruence { residue, modulus }) in system.iter().enumerate() {
        budget.poll()?;
        let (common, inverse, _) = bezout(&period.clone().into(), &modulus.clone().into());
        let gap = residue - &solution;
        if !(&gap % &common).is_zero() {
            return Ok(Err(index));
        }
        let growth = modulus / &common;
        solution += least_residue(&(gap / &common * inverse), &growth) * &period;
        period *= growth;
    }
    Ok(Ok(Congruence {
        residue: solution,
        modulus: period,
    }))
}

/// The least number above `n` that passes the Baillie–PSW test.
pub fn next_prime(n: &Integer, budget: &Budget) -> Result<Natural, Exhausted> {
    let mut candidate = Natural::try_from(n.clone()).unwrap_or_default();
    loop {
        budget.poll()?;
        candidate += 1u8;
        if primality(&candidate, budget)? != Primality::NotPrime {
            return Ok(candidate);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(system: &[(i64, u64)], expected: Result<(i64, u64), usize>) {
        let congruence = |&(residue, modulus): &(i64, u64)| Congruence {
            residue: residue.into(),
            modulus: modulus.into(),
        };
        let system: Vec<_> = system.iter().map(congruence).collect();
        assert_eq!(
            crt(&system, &Budget::unhurried()),
            Ok(expected.map(|pair| congruence(&pair)))
        );
    }

    #[test]
    fn moduli_may_share_factors() {
        check(&[(2, 3), (3, 5), (2, 7)], Ok((23, 105)));
        check(&[(3, 4), (-1, 6), (0, 1)], Ok((11, 12)));
        check(&[(1, 4), (0, 5), (2, 6)], Err(2));
    }

    #[test]
    fn edges_of_inverses_powers_and_primes() {
        let budget = Budget::unhurried();
        assert_eq!(inverse_mod(&(-3).into(), &7u8.into()), Some(2u8.into()));
        assert_eq!(inverse_mod(&0.into(), &Natural::ONE), Some(Natural::ZERO));
        assert_eq!(inverse_mod(&6.into(), &9u8.into()), None);
        assert_eq!(
            pow_mod(&(-2).into(), &5u8.into(), &7u8.into(), &budget),
            Ok(3u8.into())
        );
        assert_eq!(
            pow_mod(&5.into(), &Natural::ZERO, &Natural::ONE, &budget),
            Ok(Natural::ZERO)
        );
        assert_eq!(next_prime(&(-9).into(), &budget), Ok(2u8.into()));
        assert_eq!(next_prime(&113.into(), &budget), Ok(127u8.into()));
    }
}
