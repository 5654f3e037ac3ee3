//! The roots of a polynomial modulo any number: modulo each of its primes, lifted to the prime's power
//! by Hensel's lemma, and joined by Chinese remainders.

use veracas_numeric::integer::RemEuclid;
use veracas_numeric::poly::IntPoly;
use veracas_numeric::primes::{inverse_mod, mul_mod, residue, sub_mod};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

use super::factor::PrimePowers;
use super::modular::bezout;

const MOST_ROOTS: usize = 5000;

/// Ascending from 0. `None` if they are too many, or if a prime does not fit a word.
pub fn roots_modulo(
    poly: &IntPoly,
    modulus: &PrimePowers,
    budget: &Budget,
) -> Result<Option<Vec<Integer>>, Exhausted> {
    let (mut roots, mut period) = (vec![Integer::ZERO], Integer::ONE);
    for (prime, &exponent) in modulus {
        let own = modulo_power(poly, prime, exponent, budget)?;
        let Some(own) = own.filter(|own| own.len() * roots.len() <= MOST_ROOTS) else {
            return Ok(None);
        };
        let power = Integer::from(prime.pow(exponent as usize));
        let inverse = bezout(&period, &power).1;
        let joined =
            |a: &Integer, b: &Integer| a + &period * ((b - a) * &inverse).rem_euclid(&power);
        let pairs = roots.iter().flat_map(|a| own.iter().map(move |b| (a, b)));
        roots = pairs.map(|(a, b)| joined(a, b)).collect();
        period *= power;
    }
    roots.sort();
    Ok(Some(roots))
}

fn value(poly: &IntPoly, point: &Integer, modulus: &Integer) -> Integer {
    let highest_first = poly.coefficients().iter().rev();
    highest_first.fold(Integer::ZERO, |value, c| (value * point + c) % modulus)
}

fn modulo_power(
    poly: &IntPoly,
    prime: &Natural,
    exponent: u64,
    budget: &Budget,
) -> Result<Option<Vec<Integer>>, Exhausted> {
    let Ok(prime) = u64::try_from(prime) else {
        return Ok(None);
    };
    let image = poly.reduce(prime);
    let every_digit = || 0..prime.min(MOST_ROOTS as u64 + 1);
    let mut roots: Vec<Integer> = match image.is_zero() {
        true => every_digit().map(Into::into).collect(),
        false => {
            let factors = image.factor(budget)?.1.into_iter();
            let linear = factors.filter(|(factor, _)| factor.degree() == Some(1));
            linear
                .map(|(factor, _)| sub_mod(0, factor.coefficients()[0], prime).into())
                .collect()
        }
    };
    let (slope, mut power) = (image.derivative(), Integer::from(prime));
    for _ in 1..exponent {
        let (next, mut lifted) = (&power * prime, Vec::new());
        if roots.len() > MOST_ROOTS {
            return Ok(None);
        }
        for root in roots {
            budget.poll()?;
            let excess = residue(&(value(poly, &root, &next) / &power), prime);
            match inverse_mod(slope.eval(residue(&root, prime)), prime) {
                Some(inverse) => {
                    lifted.push(root + &power * sub_mod(0, mul_mod(excess, inverse, prime), prime))
                }
                None if excess == 0 => {
                    lifted.extend(every_digit().map(|digit| &root + &power * digit))
                }
                None => {}
            }
            if lifted.len() > MOST_ROOTS {
                return Ok(None);
            }
        }
        (roots, power) = (lifted, next);
    }
    Ok((roots.len() <= MOST_ROOTS).then_some(roots))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number_theory::factor;

    #[test]
    fn agrees_with_trying_every_residue() {
        let budget = Budget::unhurried();
        for coefficients in [
            &[-1, 0, 1][..],
            &[0, 0, 4],
            &[6, -3, 0, 9],
            &[5],
            &[-17, 0, 1],
        ] {
            let poly = IntPoly::from_i64(coefficients);
            for modulus in (1..50_u32).chain([128, 360, 675]) {
                let all = (0..modulus).map(Integer::from);
                let expected = all.filter(|x| value(&poly, x, &modulus.into()).is_zero());
                let primes = factor(&modulus.into(), &budget).primes;
                assert_eq!(
                    roots_modulo(&poly, &primes, &budget),
                    Ok(Some(expected.collect()))
                );
            }
        }
    }
}
