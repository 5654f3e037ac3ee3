//! Arithmetic on polynomials modulo a prime that fits a word.

use std::ops::{Add, Mul, Sub};

use super::IntPoly;
use crate::primes::{add_mod, inverse_mod, mul_mod, pow_mod, sub_mod};
use crate::{Budget, Exhausted};

/// Coefficients are lowest first, and the last is never zero. Operands share one prime.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModPoly {
    coefficients: Vec<u64>,
    prime: u64,
}

impl ModPoly {
    pub fn new(mut coefficients: Vec<u64>, prime: u64) -> Self {
        for c in coefficients.iter_mut().filter(|c| **c >= prime) {
            *c %= prime;
        }
        while coefficients.last() == Some(&0) {
            coefficients.pop();
        }
        Self {
            coefficients,
            prime,
        }
    }

    /// Another polynomial modulo the same prime.
    pub fn with(&self, coefficients: Vec<u64>) -> Self {
        Self::new(coefficients, self.prime)
    }

    pub fn coefficients(&self) -> &[u64] {
        &self.coefficients
    }

    pub fn prime(&self) -> u64 {
        self.prime
    }

    /// `None` for the zero polynomial.
    pub fn degree(&self) -> Option<usize> {
        self.coefficients.len().checked_sub(1)
    }

    pub fn is_zero(&self) -> bool {
        self.coefficients.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.coefficients.len() <= 1
    }

    /// Zero for the zero polynomial.
    pub fn leading(&self) -> u64 {
        self.coefficients.last().copied().unwrap_or(0)
    }

    fn leading_inverse(&self) -> u64 {
        inverse_mod(self.leading(), self.prime).unwrap_or(0)
    }

    pub fn scale(&self, factor: u64) -> Self {
        let scaled = |&c| mul_mod(c, factor, self.prime);
        self.with(self.coefficients.iter().map(scaled).collect())
    }

    pub fn monic(&self) -> Self {
        self.scale(self.leading_inverse())
    }

    /// With coefficients from 0 up to the prime.
    pub fn lift(&self) -> IntPoly {
        IntPoly::new(self.coefficients.iter().map(|&c| c.into()).collect())
    }

    pub fn derivative(&self) -> Self {
        let terms = self.coefficients.iter().zip(0..).skip(1);
        self.with(terms.map(|(&c, k)| mul_mod(c, k, self.prime)).collect())
    }

    pub fn eval(&self, point: u64) -> u64 {
        self.coefficients.iter().rev().fold(0, |value, &c| {
            add_mod(mul_mod(value, point, self.prime), c, self.prime)
        })
    }

    /// Dividing by zero leaves everything in the remainder.
    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let (prime, inverse) = (self.prime, divisor.leading_inverse());
        let Some((_, lower)) = divisor.coefficients.split_last() else {
            return (divisor.clone(), self.clone());
        };
        let mut rest = self.coefficients.clone();
        let mut quotient = vec![0; rest.len().saturating_sub(lower.len())];
        // Modulo a small prime the sums fit a word, so each is reduced once, when it is read.
        let lazy = self.sums_fit_a_word();
        for k in (0..quotient.len()).rev() {
            let digit = mul_mod(rest.pop().unwrap_or(0) % prime, inverse, prime);
            quotient[k] = digit;
            if digit != 0 {
                add_multiple(&mut rest[k..], lower, prime - digit, prime, lazy);
            }
        }
        (self.with(quotient), self.with(rest))
    }

    fn sums_fit_a_word(&self) -> bool {
        self.prime < 1 << 16
    }

    pub fn quotient(&self, divisor: &Self) -> Self {
        self.div_rem(divisor).0
    }

    pub fn remainder(&self, divisor: &Self) -> Self {
        self.div_rem(divisor).1
    }

    /// Monic, or zero if both are.
    pub fn gcd(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let (mut a, mut b) = (self.clone(), other.clone());
        while !b.is_zero() {
            budget.poll()?;
            let remainder = a.remainder(&b);
            (a, b) = (b, remainder);
        }
        Ok(a.monic())
    }

    /// `[g, s, t]` with `g = s*self + t*other` the monic gcd.
    pub fn extended_gcd(&self, other: &Self, budget: &Budget) -> Result<[Self; 3], Exhausted> {
        let (zero, one) = (self.with(Vec::new()), self.with(vec![1]));
        let mut row = [self.clone(), one.clone(), zero.clone()];
        let mut next = [other.clone(), zero, one];
        while !next[0].is_zero() {
            budget.poll()?;
            let quotient = row[0].quotient(&next[0]);
            let reduced = [0, 1, 2].map(|k| &row[k] - &(&quotient * &next[k]));
            (row, next) = (next, reduced);
        }
        let inverse = row[0].leading_inverse();
        Ok(row.map(|entry| entry.scale(inverse)))
    }

    pub fn pow_mod(&self, power: u64, modulus: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let mut result = self.with(vec![1]).remainder(modulus);
        for bit in (0..u64::BITS - power.leading_zeros()).rev() {
            budget.poll()?;
            result = (&result * &result).remainder(modulus);
            if power >> bit & 1 == 1 {
                result = (self * &result).remainder(modulus);
            }
        }
        Ok(result)
    }

    pub fn resultant(&self, other: &Self, budget: &Budget) -> Result<u64, Exhausted> {
        let prime = self.prime;
        let (mut a, mut b, mut result) = (self.clone(), other.clone(), 1);
        while let (Some(m), Some(n)) = (a.degree(), b.degree()) {
            budget.poll()?;
            let remainder = a.remainder(&b);
            let drop = m - remainder.degree().unwrap_or(0);
            result = mul_mod(result, pow_mod(b.leading(), drop as u64, prime), prime);
            if n == 0 {
                return Ok(result);
            }
            if m % 2 == 1 && n % 2 == 1 {
                result = sub_mod(0, result, prime);
            }
            (a, b) = (b, remainder);
        }
        Ok(0)
    }

    fn product(&self, other: &Self) -> Self {
        let mut product = vec![0; self.coefficients.len() + other.coefficients.len()];
        let lazy = self.sums_fit_a_word();
        for (k, &c) in self
            .coefficients
            .iter()
            .enumerate()
            .filter(|(_, c)| **c != 0)
        {
            add_multiple(&mut product[k..], &other.coefficients, c, self.prime, lazy);
        }
        self.with(product)
    }

    fn zip(&self, other: &Self, combine: fn(u64, u64, u64) -> u64) -> Self {
        let at = |poly: &Self, k| poly.coefficients.get(k).copied().unwrap_or(0);
        let length = self.coefficients.len().max(other.coefficients.len());
        let combined = (0..length).map(|k| combine(at(self, k), at(other, k), self.prime));
        self.with(combined.collect())
    }
}

#[inline]
fn add_multiple(target: &mut [u64], source: &[u64], factor: u64, prime: u64, lazy: bool) {
    veracas_parser::halt::checkpoint();
    let pairs = target.iter_mut().zip(source);
    if lazy {
        // Narrow operands let the compiler multiply several at once.
        let factor = u64::from(factor as u32);
        pairs.for_each(|(slot, &c)| *slot += u64::from(c as u32) * factor);
    } else {
        pairs.for_each(|(slot, &c)| *slot = add_mod(*slot, mul_mod(c, factor, prime), prime));
    }
}

impl Add for &ModPoly {
    type Output = ModPoly;
    fn add(self, other: Self) -> ModPoly {
        self.zip(other, add_mod)
    }
}

impl Sub for &ModPoly {
    type Output = ModPoly;
    fn sub(self, other: Self) -> ModPoly {
        self.zip(other, sub_mod)
    }
}

impl Mul for &ModPoly {
    type Output = ModPoly;
    fn mul(self, other: Self) -> ModPoly {
        self.product(other)
    }
}
