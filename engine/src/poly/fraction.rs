//! Quotients of polynomials in lowest terms, with Henrici's small gcds (Knuth, TAOCP 2, 4.5.1).

use std::ops::Neg;

use veracas_numeric::{Budget, Exhausted, Rational};

use super::Poly;

/// The denominator is primitive and coprime to the numerator, so `==` is equality.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RationalFunction {
    numerator: Poly,
    denominator: Poly,
}

impl From<Poly> for RationalFunction {
    fn from(numerator: Poly) -> Self {
        Self {
            numerator,
            denominator: Poly::one(),
        }
    }
}

/// Both, without their gcd.
fn cancel(a: &Poly, b: &Poly, budget: &Budget) -> Result<(Poly, Poly), Exhausted> {
    if !b.is_one() {
        let common = Poly::gcd(a, b, budget)?;
        if !common.is_one() {
            return Ok((a.over(&common, budget)?, b.over(&common, budget)?));
        }
    }
    Ok((a.clone(), b.clone()))
}

impl RationalFunction {
    /// `None` if the denominator is zero.
    pub fn new(
        numerator: &Poly,
        denominator: &Poly,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        (!denominator.is_zero())
            .then(|| Self::reduced(numerator, denominator, budget))
            .transpose()
    }

    /// For a denominator that is known not to be zero.
    pub(crate) fn reduced(
        numerator: &Poly,
        denominator: &Poly,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let (numerator, denominator) = cancel(numerator, denominator, budget)?;
        Ok(Self::coprime(&numerator, &denominator))
    }

    fn coprime(numerator: &Poly, denominator: &Poly) -> Self {
        Self {
            numerator: numerator.scale(&(Rational::ONE / denominator.content())),
            denominator: denominator.primitive(),
        }
    }

    pub fn zero() -> Self {
        Poly::zero().into()
    }

    pub fn one() -> Self {
        Poly::one().into()
    }

    pub fn constant(value: impl Into<Rational>) -> Self {
        Poly::constant(value).into()
    }

    pub fn variable(var: usize) -> Self {
        Poly::variable(var).into()
    }

    pub fn numerator(&self) -> &Poly {
        &self.numerator
    }

    pub fn denominator(&self) -> &Poly {
        &self.denominator
    }

    pub fn into_parts(self) -> (Poly, Poly) {
        (self.numerator, self.denominator)
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.numerator.is_one() && self.denominator.is_one()
    }

    pub fn as_poly(&self) -> Option<&Poly> {
        self.denominator.is_one().then_some(&self.numerator)
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.as_poly()?.as_constant()
    }

    pub fn contains(&self, var: usize) -> bool {
        self.numerator.contains(var) || self.denominator.contains(var)
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        match factor.is_zero() {
            true => Self::zero(),
            false => Self {
                numerator: self.numerator.scale(factor),
                denominator: self.denominator.clone(),
            },
        }
    }

    pub fn plus(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        if self.denominator.is_one() && other.denominator.is_one() {
            return Ok((&self.numerator + &other.numerator).into());
        }
        let common = Poly::gcd(&self.denominator, &other.denominator, budget)?;
        let mine = self.denominator.over(&common, budget)?;
        let theirs = other.denominator.over(&common, budget)?;
        let sum = self.numerator.times(&theirs, budget)? + other.numerator.times(&mine, budget)?;
        if sum.is_zero() {
            return Ok(Self::zero());
        }
        let (numerator, common) = cancel(&sum, &common, budget)?;
        let denominator = mine.times(&theirs, budget)?.times(&common, budget)?;
        Ok(Self {
            numerator,
            denominator,
        })
    }

    pub fn minus(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        self.plus(&-other, budget)
    }

    /// Adds in a balanced tree, so that a long sum is not quadratic.
    pub fn sum(terms: &[Self], budget: &Budget) -> Result<Self, Exhausted> {
        match terms {
            [only] => Ok(only.clone()),
            _ if terms.iter().all(|term| term.denominator.is_one()) => Ok(terms
                .iter()
                .map(|term| term.numerator.clone())
                .sum::<Poly>()
                .into()),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                Self::sum(left, budget)?.plus(&Self::sum(right, budget)?, budget)
            }
        }
    }

    pub fn times(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        if self.denominator.is_one() && other.denominator.is_one() {
            return Ok(self.numerator.times(&other.numerator, budget)?.into());
        }
        if self.is_zero() || other.is_zero() {
            return Ok(Self::zero());
        }
        let (a, d) = cancel(&self.numerator, &other.denominator, budget)?;
        let (c, b) = cancel(&other.numerator, &self.denominator, budget)?;
        Ok(Self {
            numerator: a.times(&c, budget)?,
            denominator: b.times(&d, budget)?,
        })
    }

    /// `None` for zero.
    pub fn recip(&self) -> Option<Self> {
        (!self.is_zero()).then(|| Self::coprime(&self.denominator, &self.numerator))
    }

    /// `None` if the divisor is zero.
    pub fn divided_by(&self, divisor: &Self, budget: &Budget) -> Result<Option<Self>, Exhausted> {
        divisor
            .recip()
            .map(|recip| self.times(&recip, budget))
            .transpose()
    }

    pub fn pow(&self, exponent: u32, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(Self {
            numerator: self.numerator.pow(exponent, budget)?,
            denominator: self.denominator.pow(exponent, budget)?,
        })
    }

    pub fn derivative(&self, var: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let (slope, rest) = cancel(&self.denominator.derivative(var), &self.denominator, budget)?;
        let top = self.numerator.derivative(var).times(&rest, budget)?
            - self.numerator.times(&slope, budget)?;
        let (top, bottom) = cancel(&top, &self.denominator.times(&rest, budget)?, budget)?;
        Ok(Self::coprime(&top, &bottom))
    }

    /// `None` if the denominator becomes zero.
    pub fn substitute(
        &self,
        var: usize,
        value: &Self,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let horner = |poly: &Poly| {
            let mut parts = poly.collect(var);
            parts.entry(0).or_default();
            let (mut sum, mut above) = (Self::zero(), poly.degree(var));
            for (exponent, part) in parts.into_iter().rev() {
                sum = sum
                    .times(&value.pow(above - exponent, budget)?, budget)?
                    .plus(&part.into(), budget)?;
                above = exponent;
            }
            Ok(sum)
        };
        horner(&self.numerator)?.divided_by(&horner(&self.denominator)?, budget)
    }
}

impl Neg for &RationalFunction {
    type Output = RationalFunction;
    fn neg(self) -> RationalFunction {
        RationalFunction {
            numerator: -&self.numerator,
            denominator: self.denominator.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, seeded};

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn agrees_with_cross_multiplying(a in any_poly(3), b in any_poly(3), c in any_poly(3), d in any_poly(3)) {
            prop_assume!(!b.is_zero() && !c.is_zero() && !d.is_zero());
            let budget = Budget::unhurried();
            let over = |top: Poly, bottom: Poly| RationalFunction::new(&top, &bottom, &budget).unwrap().unwrap();
            let (x, y) = (over(a.clone(), &b * &c), over(c.clone(), &b * &d));
            prop_assert_eq!(x.plus(&y, &budget).unwrap(), over(&a * &d + &c * &c, &b * &c * &d));
            prop_assert_eq!(x.times(&y, &budget).unwrap(), over(a.clone(), &b * &b * &d));
            let slope = over(a.derivative(0) * &b - &a * b.derivative(0), &b * &b);
            prop_assert_eq!(over(a, b).derivative(0, &budget).unwrap(), slope);
        }
    }
}
