//! Lifting a reduced basis from prime fields to Q, by Chinese remainders and rational reconstruction
//! (Arnold, J. Symbolic Computation 35, 2003). It ends when a fresh prime confirms every coefficient.

use veracas_numeric::integer::{Abs, BitTest, DivRem};
use veracas_numeric::primes::{inverse_mod, is_prime_u64, residue, sub_mod};
use veracas_numeric::{Budget, Exhausted, Integer};

use super::f4::Sparse;
use super::order::monomial;
use super::ring::Sequence;
use crate::poly::Poly;

/// `image` gives the basis modulo a prime, or `None` if the prime will not do. It is told how many
/// primes that makes.
pub(super) fn lift(
    mut sequence: Sequence,
    budget: &Budget,
    image: impl Fn(u32, usize) -> Result<Option<Vec<Sparse>>, Exhausted>,
) -> Result<Vec<Poly>, Exhausted> {
    // An unlucky prime gives other monomials, and so starts a lift that no later prime joins.
    let mut lifts: Vec<Lift> = Vec::new();
    loop {
        budget.poll()?;
        let prime = (3 << 29) | sequence.below(1 << 29) | 1;
        if !is_prime_u64(prime) {
            continue;
        }
        let count = 1 + lifts.iter().map(|lift| lift.primes).sum::<usize>();
        let Some(basis) = image(prime as u32, count)? else {
            continue;
        };
        let known = lifts.iter().position(|lift| lift.has_shape_of(&basis));
        let place = known.unwrap_or_else(|| {
            lifts.push(Lift::shaped_like(&basis));
            lifts.len() - 1
        });
        if lifts[place].absorb(&basis, prime, budget)? {
            return lifts.swap_remove(place).into_polys(budget);
        }
    }
}

struct Lift {
    members: Vec<Member>,
    modulus: Integer,
    primes: usize,
    /// Reconstruction is slow, so it is tried at counts of primes that grow geometrically.
    next_try: usize,
}

struct Member {
    shape: Sparse,
    residues: Vec<Integer>,
    guess: Option<Vec<(Integer, Integer)>>,
}

impl Lift {
    fn shaped_like(basis: &[Sparse]) -> Self {
        let member = |shape: &Sparse| Member {
            shape: shape.clone(),
            residues: vec![Integer::ZERO; shape.coefficients.len()],
            guess: None,
        };
        Self {
            members: basis.iter().map(member).collect(),
            modulus: Integer::ONE,
            primes: 0,
            next_try: 1,
        }
    }

    fn has_shape_of(&self, basis: &[Sparse]) -> bool {
        let own = self.members.iter().map(|member| &member.shape.exponents);
        own.eq(basis.iter().map(|member| &member.exponents))
    }

    /// Whether this image confirmed a guess of everything.
    fn absorb(&mut self, basis: &[Sparse], prime: u64, budget: &Budget) -> Result<bool, Exhausted> {
        let Some(inverse) = inverse_mod(residue(&self.modulus, prime), prime) else {
            return Ok(false);
        };
        for (member, image) in self.members.iter_mut().zip(basis) {
            budget.poll()?;
            let images = || image.coefficients.iter().map(|&c| u64::from(c));
            member.guess.take_if(|guess| {
                let mut pairs = guess.iter().zip(images());
                pairs.any(|((top, bottom), c)| {
                    residue(top, prime) != residue(bottom, prime) * c % prime
                })
            });
            for (known, c) in member.residues.iter_mut().zip(images()) {
                *known +=
                    &self.modulus * (sub_mod(c, residue(known, prime), prime) * inverse % prime);
            }
        }
        self.modulus *= prime;
        self.primes += 1;
        if self.primes > 1 && self.members.iter().all(|member| member.guess.is_some()) {
            return Ok(true);
        }
        if self.primes >= self.next_try {
            self.next_try = self.primes + 1 + self.primes / 8;
            for member in self
                .members
                .iter_mut()
                .filter(|member| member.guess.is_none())
            {
                member.guess = fractions(&member.residues, &self.modulus, budget)?;
                if member.guess.is_none() {
                    break;
                }
            }
        }
        Ok(false)
    }

    fn into_polys(self, budget: &Budget) -> Result<Vec<Poly>, Exhausted> {
        let poly = |member: Member| {
            budget.poll()?;
            let guess = member.guess.unwrap_or_default();
            let common = guess.last().map_or(Integer::ONE, |last| last.1.clone());
            let numerators = guess.iter().map(|(top, bottom)| &common / bottom * top);
            let terms = member.shape.monomials().map(monomial).zip(numerators);
            Ok(Poly::from_integer_terms(terms, common.clone()))
        };
        self.members.into_iter().map(poly).collect()
    }
}

/// Numerators, and denominators that each divide the next. The coefficients of one polynomial share
/// most of their denominator, so once it is known the rest are found by a product alone.
fn fractions(
    residues: &[Integer],
    modulus: &Integer,
    budget: &Budget,
) -> Result<Option<Vec<(Integer, Integer)>>, Exhausted> {
    let bits = modulus.bit_len();
    let mut common = Integer::ONE;
    let mut found = Vec::with_capacity(residues.len());
    for value in residues {
        budget.poll()?;
        let mut top = value * &common % modulus;
        if top.bit_len() + 1 >= bits {
            top -= modulus;
        }
        if top.bit_len() + 20 > bits {
            let (mut above, mut rest) = (modulus.clone(), (top + modulus) % modulus);
            let (mut earlier, mut bottom) = (Integer::ZERO, Integer::ONE);
            while 2 * rest.bit_len() + 4 > bits {
                budget.poll()?;
                let (quotient, next) = above.div_rem(&rest);
                above = std::mem::replace(&mut rest, next);
                let next = earlier - quotient * &bottom;
                earlier = std::mem::replace(&mut bottom, next);
            }
            if 2 * bottom.bit_len() + 4 > bits {
                return Ok(None);
            }
            top = if bottom < Integer::ZERO { -rest } else { rest };
            common *= bottom.abs();
            if common.bit_len() > bits {
                return Ok(None);
            }
        }
        found.push((top, common.clone()));
    }
    Ok(Some(found))
}
