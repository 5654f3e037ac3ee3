//! Polynomials over Q, as a polynomial over Z and one denominator.

use std::collections::BTreeMap;
use std::fmt;

use veracas_numeric::integer::{Signed, lcm};
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::integral::{ZPoly, bits};
use super::{Monomial, gcd};

/// A polynomial over Q. Its form is unique, so `==` is equality.
///
/// Terms descend lexicographically, with variable 0 the greatest. The operators take no budget:
/// where the size depends on the input, use [`Self::times`] and [`Self::pow`].
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Poly {
    pub(super) numerator: ZPoly,
    /// Positive, and coprime to the numerator's content.
    pub(super) denominator: Integer,
}

impl Default for Poly {
    fn default() -> Self {
        Self::zero()
    }
}

impl Poly {
    pub(super) fn integral(numerator: ZPoly) -> Self {
        Self {
            numerator,
            denominator: Integer::ONE,
        }
    }

    pub(super) fn reduced(numerator: ZPoly, denominator: Integer) -> Self {
        veracas_parser::halt::checkpoint();
        if denominator.is_negative() {
            return Self::reduced(-&numerator, -denominator);
        }
        let common = numerator.content_with(denominator.clone());
        if common.is_one() {
            return Self {
                numerator,
                denominator,
            };
        }
        Self {
            numerator: numerator.divided_by(&common),
            denominator: denominator / common,
        }
    }

    pub(super) fn with_numerator(&self, numerator: ZPoly) -> Self {
        Self::reduced(numerator, self.denominator.clone())
    }

    fn rational(&self, numerator: Integer) -> Rational {
        match self.denominator.is_one() {
            true => numerator.into(),
            false => Rational::from_parts_signed(numerator, self.denominator.clone()),
        }
    }

    pub fn zero() -> Self {
        Self::integral(ZPoly::default())
    }

    pub fn one() -> Self {
        Self::integral(ZPoly::one())
    }

    pub fn constant(value: impl Into<Rational>) -> Self {
        Self::term(Monomial::one(), value.into())
    }

    pub fn variable(var: usize) -> Self {
        Self::term(Monomial::power(var, 1), Rational::ONE)
    }

    pub fn term(monomial: Monomial, coefficient: Rational) -> Self {
        let (numerator, denominator) = coefficient.into_parts();
        Self {
            numerator: ZPoly::term(monomial, numerator),
            denominator: denominator.into(),
        }
    }

    /// From terms in any order; repeats are added.
    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, Rational)>) -> Self {
        let terms: Vec<_> = terms.into_iter().collect();
        let mut common = Integer::ONE;
        for (_, c) in &terms {
            if !c.denominator().is_one() && !(&common % c.denominator()).is_zero() {
                common = lcm(&common, &c.denominator().clone().into());
            }
        }
        let cleared = |(m, c): (Monomial, Rational)| (m, &common / c.denominator() * c.numerator());
        Self::from_integer_terms(terms.into_iter().map(cleared), common.clone())
    }

    /// The same, with a denominator that the terms share.
    pub fn from_integer_terms(
        terms: impl IntoIterator<Item = (Monomial, Integer)>,
        denominator: Integer,
    ) -> Self {
        Self::reduced(ZPoly::from_terms(terms), denominator)
    }

    /// `coefficients[k] * var^k`, summed.
    pub fn from_coefficients(var: usize, coefficients: &[Self]) -> Self {
        let terms = (0..).zip(coefficients);
        terms
            .map(|(k, c)| c.times_monomial(&Monomial::power(var, k)))
            .sum()
    }

    pub fn terms(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Monomial, Rational)> + ExactSizeIterator {
        self.numerator
            .terms
            .iter()
            .map(|(m, c)| (m, self.rational(c.clone())))
    }

    /// The terms times [`Self::denominator`].
    pub fn integer_terms(&self) -> impl ExactSizeIterator<Item = (&Monomial, &Integer)> {
        self.numerator.terms.iter().map(|(m, c)| (m, c))
    }

    /// The least positive one that the coefficients share.
    pub fn denominator(&self) -> &Integer {
        &self.denominator
    }

    pub fn term_count(&self) -> usize {
        self.numerator.len()
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.numerator.is_one() && self.denominator.is_one()
    }

    pub fn is_constant(&self) -> bool {
        self.numerator.is_constant()
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.is_constant().then(|| self.leading_coefficient())
    }

    /// Those that occur, ascending.
    pub fn variables(&self) -> Vec<usize> {
        self.numerator.degrees().into_keys().collect()
    }

    pub fn contains(&self, var: usize) -> bool {
        self.numerator.terms.iter().any(|(m, _)| m.degree(var) > 0)
    }

    /// 0 for the zero polynomial too.
    pub fn degree(&self, var: usize) -> u32 {
        self.numerator.degree(var)
    }

    /// The degree in each variable that occurs.
    pub fn degrees(&self) -> BTreeMap<usize, u32> {
        self.numerator.degrees()
    }

    pub fn total_degree(&self) -> u64 {
        self.numerator.total_degree()
    }

    /// Of the first term; 0 for the zero polynomial.
    pub fn leading_coefficient(&self) -> Rational {
        self.rational(self.numerator.leading_coefficient())
    }

    /// The coefficient of the highest power of `var`.
    pub fn leading_in(&self, var: usize) -> Self {
        self.with_numerator(self.numerator.leading_in(var))
    }

    pub fn coefficient_in(&self, var: usize, exponent: u32) -> Self {
        self.with_numerator(self.numerator.coefficient_in(var, exponent))
    }

    /// The coefficients of all the powers of `var`, lowest first; none for the zero polynomial.
    /// For a degree that may be huge, use [`Self::collect`].
    pub fn coefficients_in(&self, var: usize) -> Vec<Self> {
        let mut dense = Vec::new();
        for (exponent, coefficient) in self.collect(var) {
            dense.resize(exponent as usize, Self::zero());
            dense.push(coefficient);
        }
        dense
    }

    /// The non-zero coefficients of the powers of `var`.
    pub fn collect(&self, var: usize) -> BTreeMap<u32, Self> {
        let parts = self.numerator.collect(var).into_iter();
        parts
            .map(|(e, part)| (e, self.with_numerator(part)))
            .collect()
    }

    /// The non-zero coefficients of the monomials in the `chosen` variables.
    pub fn collect_by(&self, chosen: impl Fn(usize) -> bool) -> BTreeMap<Monomial, Self> {
        let parts = self.numerator.collect_by(chosen).into_iter();
        parts
            .map(|(m, part)| (m, self.with_numerator(part)))
            .collect()
    }

    /// The number `c` with `self = c * self.primitive()`.
    pub fn content(&self) -> Rational {
        self.rational(self.numerator.content())
    }

    /// The multiple with coprime integer coefficients, the first positive.
    pub fn primitive(&self) -> Self {
        Self::integral(self.numerator.primitive())
    }

    /// The multiple whose first coefficient is 1; zero stays zero.
    pub fn monic(&self) -> Self {
        match self.is_zero() {
            true => Self::zero(),
            false => Self::reduced(self.numerator.clone(), self.numerator.leading_coefficient()),
        }
    }

    /// The greatest monomial that divides every term.
    pub fn monomial_content(&self) -> Monomial {
        self.numerator.monomial_content()
    }

    /// The primitive gcd of the coefficients of the powers of `var`.
    pub fn content_in(&self, var: usize, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(Self::integral(
            gcd::content_in(&self.numerator, var, budget)?.primitive(),
        ))
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        Self::reduced(
            self.numerator.scale(factor.numerator()),
            &self.denominator * factor.denominator(),
        )
    }

    pub fn times_monomial(&self, monomial: &Monomial) -> Self {
        self.with_numerator(self.numerator.times_term(monomial, &Integer::ONE))
    }

    pub fn times(&self, other: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let numerator = self.numerator.times(&other.numerator, budget)?;
        Ok(Self::reduced(
            numerator,
            &self.denominator * &other.denominator,
        ))
    }

    /// Fails at once if the result would not fit in the budget, or its degree would pass 2^30.
    pub fn pow(&self, exponent: u32, budget: &Budget) -> Result<Self, Exhausted> {
        budget.require((bits(&self.denominator) - 1).saturating_mul(exponent.into()) / 4)?;
        Ok(Self {
            numerator: self.numerator.pow(exponent, budget)?,
            denominator: self.denominator.pow(exponent as usize),
        })
    }

    pub fn derivative(&self, var: usize) -> Self {
        self.with_numerator(self.numerator.derivative(var))
    }

    /// With each monomial replaced; terms that fall together are added.
    pub fn map_monomials(&self, change: impl Fn(&Monomial) -> Monomial) -> Self {
        self.with_numerator(self.numerator.map_monomials(change))
    }

    pub fn rename(&self, new_number: impl Fn(usize) -> usize) -> Self {
        self.map_monomials(|m| Monomial::new(m.powers().map(|(var, e)| (new_number(var), e))))
    }

    pub fn substitute(&self, var: usize, value: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        let mut parts = self.collect(var);
        parts.entry(0).or_default();
        let (mut sum, mut above) = (Self::zero(), self.degree(var));
        for (exponent, part) in parts.into_iter().rev() {
            sum = sum.times(&value.pow(above - exponent, budget)?, budget)? + part;
            above = exponent;
        }
        Ok(sum)
    }

    /// The quotient, if there is no remainder. Nothing is divisible by zero.
    pub fn div_exact(&self, divisor: &Self, budget: &Budget) -> Result<Option<Self>, Exhausted> {
        // By Gauss's lemma, a primitive divisor over Q divides over Z.
        let quotient = self
            .numerator
            .div_exact(&divisor.numerator.primitive(), budget)?;
        Ok(quotient.map(|quotient| {
            let denominator = &self.denominator * divisor.numerator.content();
            Self::reduced(quotient.scale(&divisor.denominator), denominator)
        }))
    }

    /// For a divisor that is known to divide, such as a gcd.
    pub fn over(&self, divisor: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        match self.div_exact(divisor, budget)? {
            Some(quotient) => Ok(quotient),
            None => unreachable!("a known divisor left a remainder"),
        }
    }

    /// `(m, q, r)` with `m * self = q * divisor + r`, and `r` zero or of lower degree in `var` than
    /// the non-zero `divisor`. `m` is 1 if the divisor's leading coefficient in `var` is a number,
    /// and otherwise a power of it.
    pub fn pseudo_div_rem(
        &self,
        divisor: &Self,
        var: usize,
        budget: &Budget,
    ) -> Result<(Self, Self, Self), Exhausted> {
        let (quotient, rest) = self
            .numerator
            .pseudo_div_rem(&divisor.numerator, var, budget)?;
        let steps = (self.degree(var) + 1).saturating_sub(divisor.degree(var));
        let leading = divisor.leading_in(var);
        let (multiplier, scale) = match leading.is_constant() {
            true => (
                Self::one(),
                divisor.numerator.leading_in(var).leading_coefficient(),
            ),
            false => (leading.pow(steps, budget)?, divisor.denominator.clone()),
        };
        let denominator = &self.denominator * scale.pow(steps as usize);
        let quotient = Self::reduced(quotient.scale(&divisor.denominator), denominator.clone());
        Ok((multiplier, quotient, Self::reduced(rest, denominator)))
    }

    /// Primitive, so 1 for coprime inputs; zero only if both are.
    pub fn gcd(a: &Self, b: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        Ok(Self::integral(
            gcd::gcd(&a.numerator, &b.numerator, budget)?.primitive(),
        ))
    }

    /// Primitive; zero if either is.
    pub fn lcm(a: &Self, b: &Self, budget: &Budget) -> Result<Self, Exhausted> {
        if a.is_zero() || b.is_zero() {
            return Ok(Self::zero());
        }
        let rest = b.over(&Self::gcd(a, b, budget)?, budget)?;
        Ok(a.times(&rest, budget)?.primitive())
    }
}

impl fmt::Debug for Poly {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let terms: Vec<String> = self.terms().map(|(m, c)| format!("{c}*{m:?}")).collect();
        write!(out, "({})", terms.join(" + "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::poly::testing::{any_poly, poly, seeded};

    #[test]
    fn refuses_a_power_that_would_not_fit() {
        let budget = Budget::unhurried();
        assert_eq!(poly("a+b+c+d").pow(10_000, &budget), Err(Exhausted::Memory));
        assert_eq!(poly("x^2").pow(u32::MAX, &budget), Err(Exhausted::Memory));
        assert_eq!(poly("a+b+c+d").pow(20, &budget).unwrap().term_count(), 1771);
    }

    #[test]
    fn dense_products_are_right_at_every_size_of_coefficient() {
        let budget = Budget::unhurried();
        let (base, other) = (poly("1+x-y+2*z"), poly("(3+x+y-z)^5"));
        let expected = (0..6).fold(other.clone(), |product, _| product * &base);
        for bits in [0, 70, 200] {
            let scale = Rational::from(Integer::ONE << bits);
            let power = base.pow(6, &budget).unwrap().scale(&scale);
            assert_eq!(power * &other, expected.scale(&scale));
        }
    }

    #[test]
    fn works_in_more_variables_than_pack() {
        let budget = Budget::unhurried();
        let sum: Poly = (0..100).map(Poly::variable).sum();
        let square = sum.pow(2, &budget).unwrap();
        assert_eq!(square.term_count(), 5050);
        assert_eq!(square.div_exact(&sum, &budget), Ok(Some(sum)));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn ring_laws_hold(a in any_poly(4), b in any_poly(4), c in any_poly(4)) {
            let budget = Budget::unhurried();
            let a = a.scale(&Rational::from(1_u128 << 100)) + &b;
            prop_assert_eq!(&a * (&b - &c), &a * &b - &a * &c);
            prop_assert_eq!(c.pow(3, &budget).unwrap(), &c * &c * &c);
            let at = |poly: &Poly| poly.substitute(1, &c, &budget).unwrap();
            prop_assert_eq!(at(&(&a * &b)), at(&a) * at(&b));
        }

        #[test]
        fn division_undoes_a_product(a in any_poly(4), b in any_poly(4)) {
            prop_assume!(!b.is_constant());
            let budget = Budget::unhurried();
            prop_assert_eq!((&a * &b).div_exact(&b, &budget), Ok(Some(a.clone())));
            prop_assert_eq!((&a * &b + Poly::one()).div_exact(&b, &budget), Ok(None));
            let (m, q, r) = a.pseudo_div_rem(&b, 1, &budget).unwrap();
            prop_assert!(r.is_zero() || r.degree(1) < b.degree(1));
            prop_assert_eq!(m * a, q * b + r);
        }
    }
}
