//! Arithmetic in `Z[x]`.

use std::ops::{Add, Mul, Neg, Sub};

use super::ModPoly;
use crate::integer::{BitTest, DivRem, UnsignedAbs, gcd, lcm};
use crate::primes::residue;
use crate::{Budget, Exhausted, Integer, Rational};

/// Coefficients are lowest first, and the last is never zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IntPoly(Vec<Integer>);

impl IntPoly {
    pub fn new(mut coefficients: Vec<Integer>) -> Self {
        veracas_parser::halt::checkpoint();
        while coefficients.last().is_some_and(Integer::is_zero) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    pub fn from_i64(coefficients: &[i64]) -> Self {
        Self::new(coefficients.iter().map(|&c| c.into()).collect())
    }

    /// The polynomial times the least common multiple of its denominators.
    pub fn from_rationals(coefficients: &[Rational]) -> Self {
        let common = coefficients.iter().fold(Integer::ONE, |common, c| {
            lcm(&common, &c.denominator().clone().into())
        });
        let cleared = |c: &Rational| c.numerator() * (&common / c.denominator());
        Self::new(coefficients.iter().map(cleared).collect())
    }

    pub fn constant(value: Integer) -> Self {
        Self::new(vec![value])
    }

    pub fn one() -> Self {
        Self::constant(Integer::ONE)
    }

    /// The primitive linear polynomial that vanishes at `root`.
    pub fn with_root(root: &Rational) -> Self {
        Self(vec![-root.numerator(), root.denominator().clone().into()])
    }

    pub fn coefficients(&self) -> &[Integer] {
        &self.0
    }

    pub fn coefficient(&self, power: usize) -> Integer {
        self.0.get(power).cloned().unwrap_or_default()
    }

    /// Zero for the zero polynomial.
    pub fn leading(&self) -> Integer {
        self.0.last().cloned().unwrap_or_default()
    }

    /// `None` for the zero polynomial.
    pub fn degree(&self) -> Option<usize> {
        self.0.len().checked_sub(1)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.0.len() <= 1
    }

    /// The length in bits of the largest coefficient.
    pub fn height_bits(&self) -> usize {
        let bits = self.0.iter().map(|c| c.unsigned_abs().bit_len());
        bits.max().unwrap_or(0)
    }

    /// The Euclidean norm is below 2 to this power.
    pub(super) fn norm_bits(&self) -> usize {
        self.height_bits() + self.0.len().bit_len().div_ceil(2)
    }

    /// The gcd of the coefficients, with the sign of the leading one.
    pub fn content(&self) -> Integer {
        let common = self.0.iter().fold(Integer::ZERO, |g, c| gcd(&g, c));
        common * self.leading().signum()
    }

    /// With coprime coefficients, the leading one positive.
    pub fn primitive(&self) -> Self {
        let content = self.content();
        self.map(|c| c / &content)
    }

    pub fn scale(&self, factor: &Integer) -> Self {
        self.map(|c| c * factor)
    }

    pub(super) fn map(&self, change: impl FnMut(&Integer) -> Integer) -> Self {
        Self::new(self.0.iter().map(change).collect())
    }

    pub fn derivative(&self) -> Self {
        Self((1..self.0.len()).map(|k| &self.0[k] * k).collect())
    }

    pub fn eval(&self, point: &Rational) -> Rational {
        let denominator = point.denominator();
        let value = self.eval_homogeneous(point.numerator(), &denominator.clone().into());
        Rational::from_parts(value, denominator.pow(self.degree().unwrap_or(0)))
    }

    pub fn sign_at(&self, point: &Rational) -> std::cmp::Ordering {
        self.eval_homogeneous(point.numerator(), &point.denominator().clone().into())
            .cmp(&Integer::ZERO)
    }

    /// `denominator^degree * p(numerator / denominator)`.
    pub fn eval_homogeneous(&self, numerator: &Integer, denominator: &Integer) -> Integer {
        let (mut value, mut power) = (self.leading(), Integer::ONE);
        for c in self.0.iter().rev().skip(1) {
            power *= denominator;
            value = value * numerator + c * &power;
        }
        value
    }

    /// `None` unless the quotient is in `Z[x]`.
    pub fn div_exact(&self, divisor: &Self) -> Option<Self> {
        let (lead, lower) = divisor.0.split_last()?;
        if self.is_zero() {
            return Some(Self::default());
        }
        let length = self.0.len().checked_sub(lower.len())?;
        // Mignotte's bound on a factor stops a failing division before its numbers swell.
        let most_bits = self.norm_bits() + length;
        let mut rest = self.0.clone();
        let mut quotient = vec![Integer::ZERO; length];
        for k in (0..length).rev() {
            let (digit, remainder) = rest.pop()?.div_rem(lead);
            if !remainder.is_zero() || digit.bit_len() > most_bits {
                return None;
            }
            if !digit.is_zero() {
                for (slot, c) in rest[k..].iter_mut().zip(lower) {
                    *slot -= c * &digit;
                }
            }
            quotient[k] = digit;
        }
        rest.iter().all(Integer::is_zero).then_some(Self(quotient))
    }

    /// `p(x^power)`, for a positive power.
    pub fn inflate(&self, power: usize) -> Self {
        let mut spread = vec![Integer::ZERO; self.degree().map_or(0, |d| d * power + 1)];
        for (k, c) in self.0.iter().enumerate() {
            spread[k * power] = c.clone();
        }
        Self(spread)
    }

    /// The `q` and the largest `k` with `p(x) = q(x^k)`; `k` is 1 for a constant.
    pub fn deflate(&self) -> (Self, usize) {
        let powers = (1..self.0.len()).filter(|&k| !self.0[k].is_zero());
        let step = powers.reduce(dashu_base::Gcd::gcd).unwrap_or(1);
        (Self(self.0.iter().step_by(step).cloned().collect()), step)
    }

    /// `x^degree * p(1/x)`, whose roots are the reciprocals.
    pub fn reversed(&self) -> Self {
        Self::new(self.0.iter().rev().cloned().collect())
    }

    /// `p(-x)`.
    pub fn mirrored(&self) -> Self {
        self.scale_roots(&Rational::NEG_ONE)
    }

    /// A polynomial whose roots are these times `factor`, which is not zero.
    pub fn scale_roots(&self, factor: &Rational) -> Self {
        let mut scaled = self.0.clone();
        let mut power = Integer::ONE;
        for c in &mut scaled {
            *c *= &power;
            power *= factor.denominator();
        }
        power = Integer::ONE;
        for c in scaled.iter_mut().rev() {
            *c *= &power;
            power *= factor.numerator();
        }
        Self::new(scaled)
    }

    /// `p(x + step)`.
    pub fn taylor_shift(&self, step: &Integer, budget: &Budget) -> Result<Self, Exhausted> {
        let mut shifted = self.0.clone();
        for done in 1..shifted.len() {
            budget.poll()?;
            for k in (done..shifted.len()).rev() {
                let (lower, upper) = shifted.split_at_mut(k);
                if step.is_one() {
                    lower[k - 1] += &upper[0];
                } else {
                    lower[k - 1] += &upper[0] * step;
                }
            }
        }
        Ok(Self(shifted))
    }

    /// A polynomial whose roots are these plus `step`.
    pub fn shift_roots(&self, step: &Rational, budget: &Budget) -> Result<Self, Exhausted> {
        let denominator = Rational::from(step.denominator().clone());
        Ok(self
            .scale_roots(&denominator)
            .taylor_shift(&-step.numerator(), budget)?
            .scale_roots(&(Rational::ONE / denominator))
            .primitive())
    }

    pub fn reduce(&self, prime: u64) -> ModPoly {
        ModPoly::new(self.0.iter().map(|c| residue(c, prime)).collect(), prime)
    }

    fn zip(&self, other: &Self, combine: impl Fn(&Integer, &Integer) -> Integer) -> Self {
        let zero = Integer::ZERO;
        let at = |k| {
            combine(
                self.0.get(k).unwrap_or(&zero),
                other.0.get(k).unwrap_or(&zero),
            )
        };
        Self::new((0..self.0.len().max(other.0.len())).map(at).collect())
    }
}

impl Add for &IntPoly {
    type Output = IntPoly;
    fn add(self, other: Self) -> IntPoly {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for &IntPoly {
    type Output = IntPoly;
    fn sub(self, other: Self) -> IntPoly {
        self.zip(other, |a, b| a - b)
    }
}

impl Neg for &IntPoly {
    type Output = IntPoly;
    fn neg(self) -> IntPoly {
        self.map(|c| -c)
    }
}

impl Mul for &IntPoly {
    type Output = IntPoly;
    fn mul(self, other: Self) -> IntPoly {
        let mut product = vec![Integer::ZERO; self.0.len() + other.0.len()];
        for (k, a) in self.0.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            for (slot, b) in product[k..].iter_mut().zip(&other.0) {
                *slot += a * b;
            }
        }
        IntPoly::new(product)
    }
}
