//! The self-initialising quadratic sieve with one large prime (Contini, "Factoring integers with the
//! self-initializing quadratic sieve", 1997). Its time depends on the size of the number alone.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use veracas_numeric::integer::{BitTest, Signed, SquareRoot, UnsignedAbs};
use veracas_numeric::primes::{inverse_mod, pow_mod, primes_from, residue};
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

use super::squares::{self, Relation};

/// The bits of the number, the size of the factor base, and half the length of the interval.
const SIZES: [(usize, usize, u32); 9] = [
    (80, 120, 1 << 13),
    (100, 200, 1 << 14),
    (120, 350, 1 << 14),
    (140, 650, 1 << 15),
    (160, 1200, 1 << 15),
    (180, 2200, 1 << 15),
    (200, 4000, 1 << 16),
    (220, 6500, 1 << 16),
    (MOST_BITS, 10_000, 3 << 15),
];
pub(super) const MOST_BITS: usize = 240;
/// Smaller primes cost the most to sieve with, and tell the least.
const LEAST_SIEVED: u32 = 40;
/// What they are allowed to add to a logarithm.
const UNSIEVED_BITS: usize = 14;
/// A cofactor is kept if it is below this many times the largest prime of the base.
const LARGE_PRIME_RATIO: u64 = 64;
/// Each relation beyond the size of the base has an even chance of giving a factor.
const SPARE_RELATIONS: usize = 40;

#[derive(Clone, Copy)]
struct Prime {
    value: u32,
    /// A square root of the number.
    root: u32,
    bits: u8,
}

/// `(a*x + b)^2 - n`, which `a` divides, for each of the square roots `b` of `n` modulo `a`.
struct Family {
    a: Integer,
    b: Integer,
    /// The places in the base of the factors of `a`.
    places: Vec<usize>,
    /// `b` is a signed sum of these. With each, how far a change of its sign moves the zeros.
    parts: Vec<(Integer, Vec<u32>)>,
    /// For each prime, the two places in the interval where it first divides.
    zeros: Vec<[u32; 2]>,
}

struct Sieve {
    /// The number times a small multiplier.
    n: Integer,
    base: Vec<Prime>,
    reach: u32,
    relations: Vec<Relation>,
    /// By their large prime.
    partial: FxHashMap<u64, Relation>,
}

/// For a composite of 64 to [`MOST_BITS`] bits that is no power. `None` is very rare.
pub(super) fn split(n: &Natural, budget: &Budget) -> Result<Option<Natural>, Exhausted> {
    let Some(&(_, size, reach)) = SIZES.iter().find(|entry| n.bit_len() <= entry.0) else {
        return Ok(None);
    };
    let scaled = Integer::from(n * multiplier(n));
    let mut sieve = Sieve {
        base: factor_base(&scaled, size),
        n: scaled,
        reach,
        relations: Vec::new(),
        partial: FxHashMap::default(),
    };
    if let Some(prime) = sieve.base.iter().find(|prime| n % prime.value == 0) {
        return Ok(Some(prime.value.into()));
    }
    let (mut used, mut seed) = (BTreeSet::new(), 1);
    let mut sums = vec![0; 2 * reach as usize];
    let wanted = size + SPARE_RELATIONS;
    while sieve.relations.len() < wanted {
        budget.report(format!(
            "quadratic sieve: {} of {wanted} relations",
            sieve.relations.len()
        ));
        let mut choices = (0..1000).map(|_| sieve.choose_factors(&mut seed));
        let Some(places) = choices.find(|places| used.insert(places.clone())) else {
            return Ok(None);
        };
        let mut family = sieve.family(places);
        for step in 0..1_usize << (family.parts.len() - 1) {
            budget.poll()?;
            if step > 0 {
                family.advance(step, &sieve.base);
            }
            sieve.scan(&family, &mut sums);
        }
    }
    let primes: Vec<u32> = sieve.base.iter().map(|prime| prime.value).collect();
    squares::divisor(n, &primes, &sieve.relations, budget)
}

fn is_square(value: u64, prime: u64) -> bool {
    pow_mod(value, prime / 2, prime) == 1
}

/// The one that gives the base the most small primes, by Knuth and Schroeppel's estimate.
fn multiplier(n: &Natural) -> u32 {
    let residues: Vec<(u64, u64)> = primes_from(3).take(100).map(|p| (p, n % p)).collect();
    let merit = |k: u32| {
        let twos = match (n % 8_u32) * k % 8 {
            1 => 2.0,
            5 => 1.0,
            _ => 0.5,
        };
        let odd = residues.iter().map(|&(p, rest)| {
            let share = match rest * u64::from(k) % p {
                0 => 1.0 / p as f64,
                value if is_square(value, p) => 2.0 / (p - 1) as f64,
                _ => 0.0,
            };
            share * (p as f64).log2()
        });
        twos + odd.sum::<f64>() - f64::from(k).log2() / 2.0
    };
    let candidates = [1, 3, 5, 7, 11, 13, 15, 17, 19, 21, 23, 29, 31, 33, 35, 37];
    let merits = candidates.map(|k| (merit(k), k)).into_iter();
    merits
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(1, |best| best.1)
}

/// Of a square modulo an odd prime, by Tonelli and Shanks's method.
fn square_root(value: u64, prime: u64) -> u64 {
    let twos = (prime - 1).trailing_zeros();
    let odd = (prime - 1) >> twos;
    let non_square = (2..prime).find(|&z| !is_square(z, prime)).unwrap_or(0);
    let mut unit = pow_mod(non_square, odd, prime);
    let mut root = pow_mod(value, odd.div_ceil(2), prime);
    let mut error = pow_mod(value, odd, prime);
    for order in (1..twos).rev() {
        let square = unit * unit % prime;
        if pow_mod(error, 1 << (order - 1), prime) != 1 {
            (root, error) = (root * unit % prime, error * square % prime);
        }
        unit = square;
    }
    root
}

fn factor_base(n: &Integer, size: usize) -> Vec<Prime> {
    let member = |prime: u64| {
        let root = match residue(n, prime) {
            rest if rest == 0 || prime == 2 => rest,
            rest if is_square(rest, prime) => square_root(rest, prime),
            _ => return None,
        };
        Some(Prime {
            value: prime as u32,
            root: root as u32,
            bits: (prime as f64).log2().round() as u8,
        })
    };
    primes_from(2).filter_map(member).take(size).collect()
}

impl Family {
    /// Changes one sign, in the order of Gray's code.
    fn advance(&mut self, step: usize, base: &[Prime]) {
        let part = step.trailing_zeros() as usize;
        let falls = step >> (part + 1) & 1 == 0;
        let (term, moves) = &self.parts[part];
        self.b += term * if falls { -2 } else { 2 };
        for ((zeros, &by), prime) in self.zeros.iter_mut().zip(moves).zip(base) {
            let by = if falls { by } else { prime.value - by };
            *zeros = zeros.map(|zero| (zero + by).min((zero + by).wrapping_sub(prime.value)));
        }
    }
}

impl Sieve {
    /// Primes whose product is near `sqrt(2*n)/reach`, which keeps the values least.
    fn choose_factors(&self, seed: &mut u64) -> Vec<usize> {
        let target = (&self.n << 1).unsigned_abs().sqrt().to_f64().value() / f64::from(self.reach);
        let typical = f64::from(self.base[self.base.len() / 2].value.min(2500));
        let count = (target.log(typical).ceil() as usize).max(3);
        let place_of = |size: f64| {
            let place = self
                .base
                .partition_point(|p| f64::from(p.value) < size.max(LEAST_SIEVED.into()));
            place.min(self.base.len() - 1)
        };
        let middle = target.powf(1.0 / count as f64);
        let start = place_of(middle / 1.6);
        let end = place_of(middle * 1.6).max(start + 30).min(self.base.len());
        let (mut places, mut left) = (BTreeSet::new(), target);
        while places.len() < count - 1 {
            *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let place = start + (*seed >> 33) as usize % (end - start);
            if places.insert(place) {
                left /= f64::from(self.base[place].value);
            }
        }
        places.insert(place_of(left));
        places.into_iter().collect()
    }

    fn family(&self, places: Vec<usize>) -> Family {
        let chosen = || places.iter().map(|&place| self.base[place]);
        let a: Integer = chosen().map(|prime| Integer::from(prime.value)).product();
        let inverse = |value: &Integer, p: u64| inverse_mod(residue(value, p), p).unwrap_or(0);
        let moduli = || self.base.iter().map(|prime| u64::from(prime.value));
        let inverses: Vec<u64> = moduli().map(|p| inverse(&a, p)).collect();
        let part = |prime: Prime| {
            let (rest, q) = (&a / prime.value, u64::from(prime.value));
            let term = &rest * (u64::from(prime.root) * inverse(&rest, q) % q);
            let moves = moduli().zip(&inverses);
            let moves = moves.map(|(p, inverse)| (2 * residue(&term, p) * inverse % p) as u32);
            let moves = moves.collect();
            (term, moves)
        };
        let parts: Vec<(Integer, Vec<u32>)> = chosen().map(part).collect();
        let b: Integer = parts.iter().map(|part| &part.0).sum();
        let zeros = self.base.iter().zip(&inverses).map(|(prime, inverse)| {
            let (p, root) = (u64::from(prime.value), u64::from(prime.root));
            let offset = p - residue(&b, p);
            [root, p - root]
                .map(|root| (((root + offset) * inverse + u64::from(self.reach)) % p) as u32)
        });
        Family {
            zeros: zeros.collect(),
            a,
            b,
            places,
            parts,
        }
    }

    fn large_prime_bound(&self) -> u64 {
        LARGE_PRIME_RATIO * self.base.last().map_or(0, |prime| u64::from(prime.value))
    }

    fn scan(&mut self, family: &Family, sums: &mut [u8]) {
        // A sum that reaches the threshold has its top bit set.
        let most = self.n.bit_len() / 2 + self.reach.bit_len() - 1;
        let threshold = most.saturating_sub(self.large_prime_bound().bit_len() + UNSIEVED_BITS);
        sums.fill(128 - threshold.min(128) as u8);
        for (prime, &[first, second]) in self.base.iter().zip(&family.zeros) {
            if prime.value < LEAST_SIEVED || first == second {
                continue;
            }
            let (mut low, mut high) = (first.min(second) as usize, first.max(second) as usize);
            while high < sums.len() {
                sums[low] = sums[low].wrapping_add(prime.bits);
                sums[high] = sums[high].wrapping_add(prime.bits);
                (low, high) = (low + prime.value as usize, high + prime.value as usize);
            }
            if let Some(sum) = sums.get_mut(low) {
                *sum = sum.wrapping_add(prime.bits);
            }
        }
        for (start, block) in (0..).step_by(64).zip(sums.chunks(64)) {
            if block.iter().fold(0, |all, sum| all | sum) >= 128 {
                for (place, _) in (start..).zip(block).filter(|entry| *entry.1 >= 128) {
                    self.examine(family, place);
                }
            }
        }
    }

    fn examine(&mut self, family: &Family, place: u32) {
        let root = &family.a * (i64::from(place) - i64::from(self.reach)) + &family.b;
        let value = (&root * &root - &self.n) / &family.a;
        let mut relation = Relation {
            root,
            is_negative: value.is_negative(),
            places: family.places.clone(),
            large_prime: 1,
        };
        let mut rest = value.unsigned_abs();
        for (index, (prime, zeros)) in self.base.iter().zip(&family.zeros).enumerate() {
            // The zeros of a factor of `a` mean nothing, and are equal.
            if zeros[0] == zeros[1] || zeros.contains(&(place % prime.value)) {
                while !rest.is_zero() && &rest % prime.value == 0 {
                    rest /= prime.value;
                    relation.places.push(index);
                }
            }
        }
        match u64::try_from(&rest) {
            Ok(1) => self.relations.push(relation),
            Ok(large) if (2..self.large_prime_bound()).contains(&large) => {
                match self.partial.get(&large) {
                    Some(other) => self.relations.push(relation.times(other, large)),
                    None => drop(self.partial.insert(large, relation)),
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_products_of_two_primes() {
        for (a, b) in [(32, 33), (20, 58), (45, 45), (50, 57)] {
            let [p, q] =
                [3 << (a - 1), 5 << (b - 2)].map(|start| primes_from(start).next().unwrap());
            let found = split(&(Natural::from(p) * q), &Budget::unhurried()).unwrap();
            assert!(
                found == Some(p.into()) || found == Some(q.into()),
                "{p} * {q}"
            );
        }
    }
}
