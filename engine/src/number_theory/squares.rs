//! The last step of a sieve: relations are multiplied into a congruence of squares, by Gaussian
//! elimination on their exponents modulo 2.

use veracas_numeric::integer::{UnsignedAbs, gcd};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

/// `root^2` is congruent to `large_prime^2` times some primes of the base, or to minus that.
pub(super) struct Relation {
    pub root: Integer,
    pub is_negative: bool,
    /// In the base, with repeats.
    pub places: Vec<usize>,
    pub large_prime: u64,
}

impl Relation {
    /// Of two that each left out the factor `large_prime`.
    pub fn times(mut self, other: &Self, large_prime: u64) -> Self {
        self.places.extend(&other.places);
        Self {
            root: self.root * &other.root,
            is_negative: self.is_negative != other.is_negative,
            places: self.places,
            large_prime,
        }
    }
}

/// A proper one; `None` if every congruence is trivial.
pub(super) fn divisor(
    n: &Natural,
    primes: &[u32],
    relations: &[Relation],
    budget: &Budget,
) -> Result<Option<Natural>, Exhausted> {
    // A row has a bit for each prime, the rarest first, and one for the sign. Then it has a bit for
    // each relation that went into it.
    let parities = primes.len() + 1;
    let mut pivots: Vec<Option<Vec<u64>>> = vec![None; parities];
    for (index, relation) in relations.iter().enumerate() {
        budget.poll()?;
        let mut row = vec![0_u64; (parities + index) / 64 + 1];
        let odd = relation.places.iter().map(|place| primes.len() - 1 - place);
        let sign = relation.is_negative.then_some(primes.len());
        for bit in odd.chain(sign).chain([parities + index]) {
            row[bit / 64] ^= 1 << (bit % 64);
        }
        let has = |row: &[u64], bit: usize| row[bit / 64] >> (bit % 64) & 1 == 1;
        let free = (0..parities).find(|&bit| match &pivots[bit] {
            _ if !has(&row, bit) => false,
            None => true,
            Some(pivot) => {
                let pairs = row[bit / 64..].iter_mut().zip(&pivot[bit / 64..]);
                pairs.for_each(|(word, other)| *word ^= other);
                false
            }
        });
        if let Some(bit) = free {
            pivots[bit] = Some(row);
            continue;
        }
        let chosen = (0..=index).filter(|k| has(&row, parities + k));
        let found = common_factor(n, primes, chosen.map(|k| &relations[k]));
        if !found.is_one() && found != *n {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn common_factor<'a>(
    n: &Natural,
    primes: &[u32],
    square: impl Iterator<Item = &'a Relation>,
) -> Natural {
    let n = Integer::from(n.clone());
    let (mut left, mut right) = (Integer::ONE, Integer::ONE);
    let mut is_unpaired = vec![false; primes.len()];
    for relation in square {
        left = left * &relation.root % &n;
        right *= relation.large_prime;
        for &place in &relation.places {
            if is_unpaired[place] {
                right *= primes[place];
            }
            is_unpaired[place] ^= true;
        }
        right %= &n;
    }
    gcd(&(left - right), &n).unsigned_abs()
}
