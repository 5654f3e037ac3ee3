//! Polynomials whose roots are sums, products or powers of given roots, through Newton's power
//! sums (Bostan, Flajolet, Salvy and Schost, "Fast computation of special resultants", 2006).
//!
//! Roots are first scaled to algebraic integers, so every power sum is an integer.

use super::IntPoly;
use crate::{Budget, Exhausted, Integer, Rational};

impl IntPoly {
    /// Has the root `a + b` for each root `a` of this and `b` of `other`.
    pub fn composed_sum(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let degree = self.degree().unwrap_or(0) * other.degree().unwrap_or(0);
        let scale = self.leading() * other.leading();
        let a = self.power_sums(&scale, degree, budget)?;
        let b = other.power_sums(&scale, degree, budget)?;
        let mut sums = Vec::new();
        for k in 0..=degree {
            budget.poll()?;
            let (mut sum, mut binomial) = (Integer::ZERO, Integer::ONE);
            for j in 0..=k {
                sum += &binomial * &a[j] * &b[k - j];
                binomial = binomial * (k - j) / (j + 1);
            }
            sums.push(sum);
        }
        Self::from_power_sums(&sums, scale, budget)
    }

    /// Has the root `a * b` for each root `a` of this and `b` of `other`.
    pub fn composed_product(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let degree = self.degree().unwrap_or(0) * other.degree().unwrap_or(0);
        let a = self.power_sums(&self.leading(), degree, budget)?;
        let b = other.power_sums(&other.leading(), degree, budget)?;
        let sums: Vec<_> = a.iter().zip(b).map(|(a, b)| a * b).collect();
        Self::from_power_sums(&sums, self.leading() * other.leading(), budget)
    }

    /// Has the root `a^power` for each root `a`. The power is positive.
    pub fn power_of_roots(&self, power: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let count = self.degree().unwrap_or(0) * power;
        let sums = self.power_sums(&self.leading(), count, budget)?;
        let sums: Vec<_> = sums.into_iter().step_by(power).collect();
        Self::from_power_sums(&sums, self.leading().pow(power), budget)
    }

    /// Sums of the powers 0 to `last` of the roots times `scale`, a multiple of the leading
    /// coefficient.
    fn power_sums(
        &self,
        scale: &Integer,
        last: usize,
        budget: &Budget,
    ) -> Result<Vec<Integer>, Exhausted> {
        let monic = self.scale_roots(&scale.clone().into()).primitive();
        let lower: Vec<_> = monic.coefficients().iter().rev().skip(1).collect();
        let mut sums = vec![Integer::from(lower.len())];
        for k in 1..=last {
            budget.poll()?;
            let own = lower.get(k - 1).map_or(Integer::ZERO, |&c| c * k);
            let earlier = lower.iter().zip(sums[1..].iter().rev());
            sums.push(-earlier.fold(own, |total, (&c, sum)| total + c * sum));
        }
        Ok(sums)
    }

    fn from_power_sums(
        sums: &[Integer],
        scale: Integer,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut highest_first = vec![Integer::ONE];
        for k in 1..sums.len() {
            budget.poll()?;
            let terms = highest_first.iter().rev().zip(&sums[1..]);
            let total = terms.fold(Integer::ZERO, |total, (c, sum)| total + c * sum);
            highest_first.push(-total / k);
        }
        highest_first.reverse();
        let unscale = Rational::ONE / Rational::from(scale);
        Ok(Self::new(highest_first).scale_roots(&unscale).primitive())
    }
}
