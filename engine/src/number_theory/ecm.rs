//! Lenstra's elliptic curve method, on Montgomery curves with Suyama's parameters and a
//! baby-step giant-step second stage.
//!
//! Montgomery, "Speeding the Pollard and elliptic curve methods of factorization", Math. Comp. 48
//! (1987).

use veracas_numeric::integer::{RemEuclid, gcd};
use veracas_numeric::primes::sieve;
use veracas_numeric::{Budget, Exhausted, Integer, Natural};

use super::modular::inverse_mod;
use super::ring::Ring;

/// First-stage bounds, each with the number of curves after which the next takes over. They suit
/// factors of about 12, 15, 20, 25, 30 and 35 digits.
const LEVELS: [(u32, u64); 6] = [
    (400, 10),
    (2_000, 25),
    (11_000, 90),
    (50_000, 300),
    (250_000, 700),
    (1_000_000, u64::MAX),
];
const MAX_SECOND_BOUND: u32 = 50_000_000;
const PRIMES_BETWEEN_GCDS: usize = 32;

/// Tries the curves numbered from `*next` to `end`, and leaves `*next` at the first untried one.
pub(super) fn split<R: Ring>(
    ring: &R,
    next: &mut u64,
    end: u64,
    budget: &Budget,
) -> Result<Option<Natural>, Exhausted> {
    let mut level_end = 0u64;
    for (bound, curves) in LEVELS {
        level_end = level_end.saturating_add(curves);
        if *next >= level_end.min(end) {
            continue;
        }
        let plan = Plan::new(bound, budget)?;
        while *next < level_end.min(end) {
            *next += 1;
            let factor = try_curve(ring, *next + 5, &plan, budget)?;
            if !factor.is_one() && factor != *ring.modulus() {
                return Ok(Some(factor));
            }
        }
    }
    Ok(None)
}

/// What all the curves of one level share.
struct Plan {
    prime_powers: Vec<u64>,
    stride: u64,
    /// For giant step `g`, from 1, each `k` such that `g*stride ± (2k + 1)` is a wanted prime.
    babies: Vec<Vec<u16>>,
}

impl Plan {
    fn new(bound: u32, budget: &Budget) -> Result<Self, Exhausted> {
        let second_bound = (100 * bound).min(MAX_SECOND_BOUND);
        budget.require(second_bound.into())?;
        let stride = if bound < 10_000 { 210 } else { 2310 };
        let mut prime_powers = Vec::new();
        let mut babies = vec![Vec::new(); (second_bound / stride + 1) as usize];
        for prime in sieve(second_bound) {
            if prime <= bound {
                prime_powers.push(u64::from(prime).pow(bound.ilog(prime)));
            } else {
                let giant = (prime + stride / 2) / stride;
                babies[giant as usize - 1].push((prime.abs_diff(giant * stride) / 2) as u16);
            }
        }
        for offsets in &mut babies {
            offsets.sort_unstable();
            offsets.dedup();
        }
        Ok(Self {
            prime_powers,
            stride: stride.into(),
            babies,
        })
    }
}

/// A divisor of the modulus, possibly trivial.
fn try_curve<R: Ring>(
    ring: &R,
    sigma: u64,
    plan: &Plan,
    budget: &Budget,
) -> Result<Natural, Exhausted> {
    let n = ring.modulus();
    let residue = |value: Integer| ring.residue(&value.rem_euclid(Integer::from(n.clone())));
    let (u, v) = (
        Integer::from(sigma).pow(2) - 5u8,
        Integer::from(sigma) * 4u8,
    );
    let denominator = u.pow(3) * &v * 16u8;
    let Some(inverse) = inverse_mod(&denominator, n) else {
        return Ok(gcd(&denominator, &n.clone().into()).into_parts().1);
    };
    let curve = Curve {
        ring,
        quarter: residue((&v - &u).pow(3) * (&u * 3u8 + &v) * inverse),
    };
    let mut point = (residue(u.pow(3)), residue(v.pow(3)));
    for powers in plan.prime_powers.chunks(PRIMES_BETWEEN_GCDS) {
        for &power in powers {
            budget.poll()?;
            point = curve.multiple(&point, power);
        }
        let factor = ring.common_factor(&point.1);
        if !factor.is_one() {
            return Ok(factor);
        }
    }
    curve.second_stage(&point, plan, budget)
}

/// `(x : z)`.
type Point<R> = (<R as Ring>::Residue, <R as Ring>::Residue);

struct Curve<'a, R: Ring> {
    ring: &'a R,
    /// `(A + 2)/4`, of `B*y^2 = x^3 + A*x^2 + x`.
    quarter: R::Residue,
}

impl<R: Ring> Curve<'_, R> {
    fn double(&self, (x, z): &Point<R>) -> Point<R> {
        let ring = self.ring;
        let (sum, difference) = (ring.add(x, z), ring.sub(x, z));
        let (sum, difference) = (ring.mul(&sum, &sum), ring.mul(&difference, &difference));
        let cross = ring.sub(&sum, &difference);
        let scaled = ring.add(&difference, &ring.mul(&self.quarter, &cross));
        (ring.mul(&sum, &difference), ring.mul(&cross, &scaled))
    }

    /// `p + q`, given `p - q`.
    fn add(&self, p: &Point<R>, q: &Point<R>, apart: &Point<R>) -> Point<R> {
        let ring = self.ring;
        let first = ring.mul(&ring.sub(&p.0, &p.1), &ring.add(&q.0, &q.1));
        let second = ring.mul(&ring.add(&p.0, &p.1), &ring.sub(&q.0, &q.1));
        let (sum, difference) = (ring.add(&first, &second), ring.sub(&first, &second));
        (
            ring.mul(&apart.1, &ring.mul(&sum, &sum)),
            ring.mul(&apart.0, &ring.mul(&difference, &difference)),
        )
    }

    /// Montgomery's ladder, for `times` from 1.
    fn multiple(&self, point: &Point<R>, times: u64) -> Point<R> {
        let (mut low, mut high) = (point.clone(), self.double(point));
        for bit in (0..times.ilog2()).rev() {
            let between = self.add(&low, &high, point);
            (low, high) = if (times >> bit) & 1 == 1 {
                (between, self.double(&high))
            } else {
                (self.double(&low), between)
            };
        }
        low
    }

    /// Finds a prime modulo which the order of `point` is one prime of the plan's second range.
    fn second_stage(
        &self,
        point: &Point<R>,
        plan: &Plan,
        budget: &Budget,
    ) -> Result<Natural, Exhausted> {
        let ring = self.ring;
        let twice = self.double(point);
        let mut odd_multiples = Vec::new();
        let (mut before, mut current) = (point.clone(), point.clone());
        for _ in 0..=plan.stride / 4 {
            budget.poll()?;
            odd_multiples.push((current.clone(), ring.mul(&current.0, &current.1)));
            (current, before) = (self.add(&current, &twice, &before), current);
        }
        let stride = self.multiple(point, plan.stride);
        let (mut giant, mut next) = (stride.clone(), self.double(&stride));
        let mut product = ring.residue(&Natural::ONE);
        for (count, offsets) in plan.babies.iter().enumerate() {
            budget.poll()?;
            let giant_xz = ring.mul(&giant.0, &giant.1);
            for &offset in offsets {
                let (baby, baby_xz) = &odd_multiples[usize::from(offset)];
                let crossed = ring.mul(&ring.sub(&giant.0, &baby.0), &ring.add(&giant.1, &baby.1));
                product = ring.mul(&product, &ring.add(&ring.sub(&crossed, &giant_xz), baby_xz));
            }
            if count % 64 == 63 && !ring.common_factor(&product).is_one() {
                break;
            }
            (next, giant) = (self.add(&next, &stride, &giant), next);
        }
        Ok(ring.common_factor(&product))
    }
}

#[cfg(test)]
mod tests {
    use super::super::ring::Montgomery;
    use super::*;

    #[test]
    fn the_second_stage_finds_what_the_first_misses() {
        let budget = Budget::unhurried();
        let prime = Natural::from(1_000_000_007u64);
        let ring = Montgomery::<2>::new(&(&prime * ((Natural::ONE << 89) - 1u8)));
        let both = Plan::new(400, &budget).unwrap();
        let first = Plan {
            babies: Vec::new(),
            ..Plan::new(400, &budget).unwrap()
        };
        let successes = |plan| {
            (6..46)
                .filter(|&sigma| try_curve(&ring, sigma, plan, &budget) == Ok(prime.clone()))
                .count()
        };
        assert!(successes(&both) >= 2 * successes(&first).max(4));
    }
}
