//! Irredundant primary decomposition. An isolated component is cut out by saturation (Shimoyama and
//! Yokoyama, J. Symbolic Computation 22, 1996). While the components so far meet in some J other
//! than I, the minimal primes of I : J are embedded primes of I, and adding high enough powers of a
//! prime's generators to I gives a component for it, by the Artin–Rees lemma.

use super::division::Divisors;
use super::primes::{Prime, contract, minimal_primes};
use super::ring::Ring;
use crate::Stop;
use crate::poly::Poly;

#[derive(Clone, Debug)]
pub struct Component {
    pub primary: Vec<Poly>,
    pub prime: Prime,
    pub embedded: bool,
}

/// The isolated components come first. The whole ring has none.
pub fn primary_decomposition(ring: Ring, ideal: &[Poly]) -> Result<Vec<Component>, Stop> {
    let primes = minimal_primes(ring, ideal)?;
    let radical = ring.intersect_all(
        &primes
            .iter()
            .map(|prime| prime.ideal.as_slice())
            .collect::<Vec<_>>(),
    )?;
    let is_radical = radical == ideal;
    let mut components = Vec::new();
    for prime in &primes {
        let primary = if is_radical {
            prime.ideal.clone()
        } else {
            isolated(ring, ideal, prime, &primes)?
        };
        components.push(Component {
            primary,
            prime: prime.clone(),
            embedded: false,
        });
    }
    if is_radical {
        return Ok(components);
    }
    let mut meet = ring.intersect_all(
        &components
            .iter()
            .map(|c| c.primary.as_slice())
            .collect::<Vec<_>>(),
    )?;
    while meet != ideal {
        for prime in minimal_primes(ring, &ring.quotient(ideal, &meet)?)? {
            let primary = embedded(ring, ideal, &meet, &prime)?;
            meet = ring.intersect(&meet, &primary)?;
            components.push(Component {
                primary,
                prime,
                embedded: true,
            });
        }
    }
    Ok(components)
}

fn isolated(ring: Ring, ideal: &[Poly], prime: &Prime, all: &[Prime]) -> Result<Vec<Poly>, Stop> {
    let members = Divisors::of(ring, &prime.ideal)?;
    let (mut part, mut used) = (ideal.to_vec(), Vec::new());
    for other in all {
        let ascending: Vec<Poly> = other.ideal.iter().rev().cloned().collect();
        if let Some(separator) = members.outsider(&ascending)?
            && !used.contains(separator)
        {
            part = ring.invert(&part, separator)?;
            used.push(separator.clone());
        }
    }
    contract(ring, &part, &prime.parameters)
}

fn embedded(ring: Ring, ideal: &[Poly], meet: &[Poly], prime: &Prime) -> Result<Vec<Poly>, Stop> {
    let (in_ideal, in_prime) = (
        Divisors::of(ring, ideal)?,
        Divisors::of(ring, &prime.ideal)?,
    );
    // The component from these powers, if with `meet` it gives the ideal near the prime.
    let attempt = |powers: &[Poly]| -> Result<Option<Vec<Poly>>, Stop> {
        let primary = contract(
            ring,
            &ring.ideal(&[ideal, powers].concat())?,
            &prime.parameters,
        )?;
        let left = ring.quotient(ideal, &ring.intersect(meet, &primary)?)?;
        Ok((!in_prime.contains(&left)?).then_some(primary))
    };
    let mut powers = prime.ideal.clone();
    let mut exponent = 1;
    let mut primary = loop {
        if let Some(primary) = attempt(&powers)? {
            break primary;
        }
        for _ in 0..=exponent / 4 {
            for (power, generator) in powers.iter_mut().zip(&prime.ideal) {
                *power = in_ideal.remainder(&ring.times(power, generator)?)?;
            }
            exponent += 1;
        }
    };
    // The component is not unique, and is plainer with first powers where they will do.
    for (place, generator) in prime.ideal.iter().enumerate().rev() {
        let mut lower = powers.clone();
        lower[place] = generator.clone();
        if lower != powers
            && let Some(plainer) = attempt(&lower)?
        {
            (powers, primary) = (lower, plainer);
        }
    }
    Ok(primary)
}
