//! Bernoulli numbers, from the tangent numbers.
//!
//! Reference: Brent and Harvey, "Fast computation of Bernoulli, Tangent and Secant numbers" (2011).

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::{Ball, Budget, Exhausted, Integer, Natural, Rational};

/// The sizes of the tables that are kept. The last takes under a megabyte.
const KEPT: [usize; 4] = [48, 128, 320, 800];

/// `B(2), B(4), ...`, as the tangent numbers.
pub struct Bernoulli(Cow<'static, [Natural]>);

fn tangent_numbers(count: usize, budget: &Budget) -> Result<Vec<Natural>, Exhausted> {
    budget.require((count as u64).saturating_pow(2).saturating_mul(2))?;
    let mut numbers = vec![Natural::ONE];
    for k in 1..count {
        numbers.push(&numbers[k - 1] * k);
    }
    for k in 1..count {
        budget.poll()?;
        for j in k..count {
            numbers[j] = &numbers[j - 1] * (j - k) + &numbers[j] * (j - k + 2);
        }
    }
    Ok(numbers)
}

impl Bernoulli {
    /// Up to `B(2 * count)`.
    pub fn up_to(count: usize, budget: &Budget) -> Result<Self, Exhausted> {
        static TABLES: [OnceLock<Vec<Natural>>; KEPT.len()] =
            [const { OnceLock::new() }; KEPT.len()];
        let Some((table, size)) = TABLES.iter().zip(KEPT).find(|(_, size)| *size >= count) else {
            return Ok(Self(tangent_numbers(count, budget)?.into()));
        };
        if let Some(known) = table.get() {
            return Ok(Self(known.into()));
        }
        let numbers = tangent_numbers(size, budget)?;
        Ok(Self(table.get_or_init(|| numbers).into()))
    }

    fn numerator(&self, k: usize) -> Integer {
        let size = Integer::from(&self.0[k - 1] * (2 * k));
        if k % 2 == 1 { size } else { -size }
    }

    /// `B(2k)`, from `k = 1`.
    pub fn exact(&self, k: usize) -> Rational {
        Rational::from_parts(self.numerator(k), Natural::ones(2 * k) << (2 * k))
    }

    /// `B(2k)`, from `k = 1`.
    pub fn ball(&self, k: usize, bits: usize) -> Ball {
        (Ball::from_integer(self.numerator(k), bits)
            / Ball::from_integer(Natural::ones(2 * k), bits))
        .scaled(-2 * k as i128)
    }
}
