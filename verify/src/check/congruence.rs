//! Checks of greatest common divisors, least common multiples and congruences.

use veracas_engine::number_theory::{Congruence, bezout};
use veracas_numeric::integer::{BitTest, RemEuclid, UnsignedAbs};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

use super::Checked;

fn divides(divisor: &Integer, value: &Integer) -> bool {
    value.is_zero() || (!divisor.is_zero() && (value % divisor).is_zero())
}

/// The sum of the values times the cofactors that the engine proposes. Whatever those are, every
/// common divisor divides it.
fn combination(values: impl Iterator<Item = Integer>) -> Integer {
    values.fold(Integer::ZERO, |so_far, value| {
        let (_, s, t) = bezout(&so_far, &value);
        s * so_far + t * value
    })
}

pub(crate) fn gcd(values: &[Integer], answer: &Integer) -> Checked {
    let is_common = *answer >= Integer::ZERO && values.iter().all(|value| divides(answer, value));
    Checked::exactly(
        is_common && combination(values.iter().cloned()) == *answer,
        "it divides each number, and is an integer combination of them",
    )
}

pub(crate) fn lcm(values: &[Integer], answer: &Integer) -> Checked {
    let is_least = if values.iter().any(Integer::is_zero) {
        answer.is_zero()
    } else {
        *answer > Integer::ZERO
            && values.iter().all(|value| divides(value, answer))
            && combination(values.iter().map(|value| answer / value)).is_one()
    };
    Checked::exactly(
        is_least,
        "each number divides it, and the quotients share no factor",
    )
}

fn is_residue(answer: &Integer, modulus: &Integer) -> bool {
    Integer::ZERO <= *answer && answer < modulus
}

pub(crate) fn inverse(value: &Integer, modulus: &Natural, answer: &Integer) -> Checked {
    let modulus = Integer::from(modulus.clone());
    Checked::exactly(
        is_residue(answer, &modulus) && divides(&modulus, &(value * answer - 1u8)),
        "multiplied back",
    )
}

/// Squares from the lowest bit up, where the engine works from the highest down.
pub(super) fn power_by_low_bits(
    base: &Natural,
    exponent: &Natural,
    modulus: &Natural,
    budget: &Budget,
) -> Result<Natural, Exhausted> {
    let (mut power, mut square) = (Natural::ONE % modulus, base % modulus);
    for bit in 0..exponent.bit_len() {
        budget.poll()?;
        if exponent.bit(bit) {
            power = power * &square % modulus;
        }
        square = square.sqr() % modulus;
    }
    Ok(power)
}

pub(crate) fn power(
    base: &Integer,
    exponent: &Integer,
    modulus: &Natural,
    answer: &Integer,
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    let signed = Integer::from(modulus.clone());
    let positive = Integer::from(power_by_low_bits(
        &base.rem_euclid(&signed),
        &exponent.unsigned_abs(),
        modulus,
        budget,
    )?);
    Ok(if *exponent < Integer::ZERO {
        inverse(&positive, modulus, answer)
    } else {
        Checked::exactly(
            positive == *answer,
            "computed again by another chain of squarings",
        )
    })
}

pub(crate) fn system(system: &[Congruence], answer: &Integer, period: &Integer) -> Checked {
    let moduli: Vec<Integer> = system
        .iter()
        .map(|congruence| congruence.modulus.clone().into())
        .collect();
    let solves = system
        .iter()
        .zip(&moduli)
        .all(|(congruence, modulus)| divides(modulus, &(answer - &congruence.residue)));
    Checked::exactly(
        solves && is_residue(answer, period),
        "substituted into each congruence",
    )
    .and(lcm(&moduli, period))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lazy_wrong_answers_fail() {
        let values = [12, -18].map(Integer::from);
        let passes = |check: &dyn Fn(&Integer) -> Checked| {
            (-250..250)
                .filter(|&answer| check(&answer.into()).passed())
                .collect::<Vec<_>>()
        };
        let seven = Natural::from(7u8);
        assert_eq!(passes(&|answer| gcd(&values, answer)), [6]);
        assert_eq!(passes(&|answer| lcm(&values, answer)), [36]);
        assert_eq!(passes(&|answer| inverse(&3.into(), &seven, answer)), [5]);
        assert_eq!(
            passes(&|answer| power(
                &(-2).into(),
                &(-5).into(),
                &seven,
                answer,
                &Budget::unhurried()
            )
            .unwrap()),
            [5]
        );
        let congruences = [(3, 4u8), (5, 6)].map(|(residue, modulus)| Congruence {
            residue: residue.into(),
            modulus: modulus.into(),
        });
        assert_eq!(
            passes(&|answer| system(&congruences, answer, &12.into())),
            [11]
        );
        assert_eq!(
            passes(&|period| system(&congruences, &11.into(), period)),
            [12]
        );
    }
}
