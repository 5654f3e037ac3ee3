//! Checks that a number is prime, and that a factorisation is complete.

use veracas_engine::number_theory::{Certificate, PocklingtonPrime, certify};
use veracas_numeric::integer::{BitTest, SquareRootRem, gcd};
use veracas_numeric::primes::{Primality, is_prime_u64, primality};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

use super::Checked;
use super::congruence::power_by_low_bits;

/// Whether `n` is prime exactly when `claimed` says so.
pub(crate) fn is_prime(n: &Integer, claimed: bool, budget: &Budget) -> Result<Checked, Exhausted> {
    let n = Natural::try_from(n.clone()).unwrap_or_default();
    if let Some(is_prime) = lucas_lehmer(&n, budget)? {
        return Ok(if is_prime == claimed {
            Checked::proved("the Lucas–Lehmer test")
        } else {
            wrong(is_prime)
        });
    }
    Ok(match (primality(&n, budget)?, claimed) {
        (Primality::NotPrime, false) => Checked::proved("it fails a test that every prime passes"),
        (Primality::Prime, true) => Checked::proved("Miller–Rabin to bases that decide below 2^64"),
        (Primality::Probable, true) => match certify(&n, budget)? {
            Some(certificate) if certifies(&certificate, &n, budget)? => {
                Checked::proved("a Pocklington certificate of primality")
            }
            _ => Checked::supported(
                "the Baillie–PSW test, which no known composite passes",
                None,
                None,
            ),
        },
        _ => wrong(!claimed),
    })
}

fn wrong(is_prime: bool) -> Checked {
    Checked::failed(if is_prime {
        "a number given as composite is prime"
    } else {
        "a number given as prime is not"
    })
}

/// Decides `2^p - 1` past a machine word; `None` for any other number.
fn lucas_lehmer(n: &Natural, budget: &Budget) -> Result<Option<bool>, Exhausted> {
    let bits = n.bit_len();
    if bits <= 64 || n.count_ones() != bits {
        return Ok(None);
    }
    if !is_prime_u64(bits as u64) {
        return Ok(Some(false));
    }
    let mut term = Natural::from(4u8);
    for _ in 2..bits {
        budget.poll()?;
        let (low, high) = (term.sqr() + n - 2u8).split_bits(bits);
        term = (low + high) % n;
    }
    Ok(Some(term.is_zero()))
}

/// Pocklington's theorem, with the cube-root bound of Brillhart, Lehmer and Selfridge.
fn certifies(certificate: &Certificate, n: &Natural, budget: &Budget) -> Result<bool, Exhausted> {
    if let Ok(word) = u64::try_from(n) {
        return Ok(is_prime_u64(word));
    }
    let order = n - Natural::ONE;
    let mut rest = order.clone();
    for PocklingtonPrime {
        prime,
        base,
        certificate,
    } in &certificate.0
    {
        if rest.remove(prime).is_none_or(|times| times == 0)
            || !certifies(certificate, prime, budget)?
        {
            return Ok(false);
        }
        let partial = power_by_low_bits(&(*base).into(), &(&order / prime), n, budget)?;
        let is_unit = gcd(&(Integer::from(partial.clone()) - 1u8), &n.clone().into()).is_one();
        if !is_unit || !power_by_low_bits(&partial, prime, n, budget)?.is_one() {
            return Ok(false);
        }
    }
    // Every prime factor is now 1 modulo F, so a composite is (aF + 1)(bF + 1), whose digits in
    // base F are ab and a + b.
    let factored = &order / &rest;
    let (product, sum) = (&rest / &factored, &rest % &factored);
    let discriminant = Natural::try_from(Integer::from(sum.sqr()) - &product * 4u8);
    Ok(factored.pow(3) > *n
        && (product.is_zero() || !discriminant.is_ok_and(|value| value.sqrt_rem().1.is_zero())))
}

/// The powers, with ascending bases, multiply to `n`, and each base is prime.
pub(crate) fn factorisation(
    n: &Natural,
    powers: &[(Natural, u64)],
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    let product: Natural = powers
        .iter()
        .map(|(base, exponent)| base.pow(*exponent as usize))
        .product();
    if product != *n
        || !powers.is_sorted_by(|a, b| a.0 < b.0)
        || powers.iter().any(|(_, exponent)| *exponent == 0)
    {
        return Ok(Checked::failed(
            "the factors do not multiply back to the number",
        ));
    }
    let mut checked = None;
    for (base, _) in powers.iter().rev() {
        let prime = is_prime(&base.clone().into(), true, budget)?;
        checked = Some(match checked {
            Some(larger) => Checked::and(larger, prime),
            None => prime,
        });
    }
    Ok(checked.map_or_else(
        || Checked::proved("multiplied back"),
        |checked| checked.by("multiplied back, and each factor is prime"),
    ))
}

/// `answer` is prime, and no number between `n` and it is.
pub(crate) fn next_prime(
    n: &Integer,
    answer: &Integer,
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    let mut between = Natural::try_from(n.clone()).unwrap_or_default() + 1u8;
    while Integer::from(between.clone()) < *answer {
        budget.poll()?;
        if primality(&between, budget)? != Primality::NotPrime {
            return Ok(Checked::failed("a smaller prime was skipped"));
        }
        between += 1u8;
    }
    if answer <= n {
        return Ok(Checked::failed("it is not above the number given"));
    }
    Ok(is_prime(answer, true, budget)?
        .by("each number skipped is composite, and this one is prime"))
}

/// The rest take a factorisation that has passed its own check.
pub(crate) fn totient(n: &Natural, powers: &[(Natural, u64)], answer: &Integer) -> Checked {
    let expected = powers
        .iter()
        .fold(n.clone(), |count, (prime, _)| &count - &count / prime);
    Checked::exactly(
        Integer::from(expected) == *answer,
        "Euler's product over the prime factors",
    )
}

pub(crate) fn divisor_count(powers: &[(Natural, u64)], answer: &Integer) -> Checked {
    let expected = powers
        .iter()
        .fold(Integer::ONE, |count, (_, exponent)| count * (exponent + 1));
    Checked::exactly(expected == *answer, "counted from the prime factors")
}

pub(crate) fn divisors(n: &Natural, powers: &[(Natural, u64)], answer: &[Integer]) -> Checked {
    let divide = answer
        .iter()
        .all(|divisor| *divisor > Integer::ZERO && (n % divisor).is_zero());
    Checked::exactly(
        divide && answer.is_sorted_by(|a, b| a < b),
        "each divides, and they are as many as the prime factors give",
    )
    .and(divisor_count(powers, &answer.len().into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Level;

    fn level(checked: Checked) -> Option<Level> {
        checked.into_result().ok().map(|check| check.level)
    }

    #[test]
    fn a_probable_prime_is_proved_only_with_a_certificate() {
        let check =
            |n: Integer, claimed| level(is_prime(&n, claimed, &Budget::unhurried()).unwrap());
        let ten = Integer::from(10);
        assert_eq!(check(ten.pow(20) + 39, true), Some(Level::Proved));
        assert_eq!(check(ten.pow(400) + 69, true), Some(Level::Supported));
        assert_eq!(check((Integer::ONE << 521) - 1, true), Some(Level::Proved));
        assert_eq!(check((Integer::ONE << 67) - 1, true), None);
        assert_eq!(check(3_825_123_056_546_413_051u64.into(), true), None);
        assert_eq!(check(7.into(), false), None);
    }

    #[test]
    fn a_certificate_must_cover_enough() {
        let (n, budget) = (Natural::from(10u8).pow(20) + 39u8, Budget::unhurried());
        let mut certificate = certify(&n, &budget).unwrap().unwrap();
        assert_eq!(certifies(&certificate, &n, &budget), Ok(true));
        certificate.0.pop();
        assert_eq!(certifies(&certificate, &n, &budget), Ok(false));
    }

    #[test]
    fn lazy_wrong_answers_fail() {
        let (n, budget) = (Natural::from(12u8), Budget::unhurried());
        let powers = [(Natural::from(2u8), 2), (Natural::from(3u8), 1)];
        assert!(
            !factorisation(&n, &[(n.clone(), 1)], &budget)
                .unwrap()
                .passed()
        );
        assert!(!factorisation(&n, &powers[..1], &budget).unwrap().passed());
        assert!(!divisors(&n, &powers, &[1, 2, 3, 4, 12].map(Integer::from)).passed());
        assert!(!divisors(&n, &powers, &[1, 2, 2, 3, 4, 12].map(Integer::from)).passed());
        assert!(!totient(&n, &powers, &11.into()).passed());
        assert!(!next_prime(&7.into(), &13.into(), &budget).unwrap().passed());
        assert!(!next_prime(&7.into(), &7.into(), &budget).unwrap().passed());
    }
}
