//! Sparse polynomials over Z: the working form of every algorithm in this folder.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Neg, Sub};

use veracas_numeric::integer::{Abs, BitTest, RemEuclid, Signed, UnsignedAbs, gcd};
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Monomial;

pub(super) type Term = (Monomial, Integer);

/// Terms are non-zero and strictly descending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ZPoly {
    pub terms: Vec<Term>,
}

pub(super) fn bits(value: &Integer) -> u64 {
    value.unsigned_abs().bit_len() as u64
}

/// The residue nearest to zero.
pub(super) fn symmetric(value: &Integer, modulus: &Integer) -> Integer {
    let residue = Integer::from(value.rem_euclid(modulus));
    if &residue * 2 > *modulus {
        residue - modulus
    } else {
        residue
    }
}

impl ZPoly {
    pub fn one() -> Self {
        Self::constant(Integer::ONE)
    }

    pub fn constant(value: Integer) -> Self {
        Self::term(Monomial::one(), value)
    }

    pub fn term(monomial: Monomial, coefficient: Integer) -> Self {
        Self::from_sorted([(monomial, coefficient)])
    }

    /// From strictly descending terms, some of which may be zero.
    pub fn from_sorted(terms: impl IntoIterator<Item = Term>) -> Self {
        Self::without_zeros(terms.into_iter().collect())
    }

    fn without_zeros(mut terms: Vec<Term>) -> Self {
        terms.retain(|(_, c)| !c.is_zero());
        Self { terms }
    }

    pub fn from_terms(terms: impl IntoIterator<Item = Term>) -> Self {
        Self::merged(terms.into_iter().collect())
    }

    fn merged(mut terms: Vec<Term>) -> Self {
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += &next.1;
            }
            same
        });
        Self::without_zeros(terms)
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.terms.first().is_none_or(|(m, _)| m.is_one())
    }

    pub fn is_one(&self) -> bool {
        self.is_constant() && self.leading_coefficient().is_one()
    }

    pub fn leading_coefficient(&self) -> Integer {
        self.terms.first().map_or(Integer::ZERO, |(_, c)| c.clone())
    }

    pub fn degree(&self, var: usize) -> u32 {
        let degrees = self.terms.iter().map(|(m, _)| m.degree(var));
        degrees.max().unwrap_or(0)
    }

    /// The degree in each variable that occurs.
    pub fn degrees(&self) -> BTreeMap<usize, u32> {
        // Nearly all variables have low numbers, and an array is much faster than the map.
        let (mut low, mut degrees) = ([0; 16], BTreeMap::new());
        for (var, exponent) in self.terms.iter().flat_map(|(m, _)| m.powers()) {
            let degree = match low.get_mut(var) {
                Some(degree) => degree,
                None => degrees.entry(var).or_insert(0),
            };
            *degree = exponent.max(*degree);
        }
        degrees.extend((0..).zip(low).filter(|entry| entry.1 > 0));
        degrees
    }

    pub fn total_degree(&self) -> u64 {
        let degrees = self.terms.iter().map(|(m, _)| m.total_degree());
        degrees.max().unwrap_or(0)
    }

    /// The bit length of the largest coefficient.
    pub fn height_bits(&self) -> u64 {
        self.terms.iter().map(|(_, c)| bits(c)).max().unwrap_or(0)
    }

    /// No coefficient of a factor is longer than this (Gelfond's bound).
    pub fn factor_bits(&self) -> u64 {
        let degrees: u64 = self.degrees().into_values().map(u64::from).sum();
        bits(&self.one_norm()) + degrees
    }

    /// The sum of the magnitudes of the coefficients.
    pub fn one_norm(&self) -> Integer {
        self.terms.iter().map(|(_, c)| c.abs()).sum()
    }

    /// The gcd of the coefficients and `start`, never negative.
    pub fn content_with(&self, start: Integer) -> Integer {
        let mut content = start;
        for (_, coefficient) in &self.terms {
            if content.is_one() {
                break;
            }
            content = gcd(&content, coefficient);
        }
        content
    }

    /// The gcd of the coefficients, with the sign of the first.
    pub fn content(&self) -> Integer {
        let content = self.content_with(Integer::ZERO);
        match self.terms.first() {
            Some((_, first)) if first.is_negative() => -content,
            _ => content,
        }
    }

    /// With coprime coefficients, the first positive.
    pub fn primitive(&self) -> Self {
        self.divided_by(&self.content())
    }

    pub fn monomial_content(&self) -> Monomial {
        let mut monomials = self.terms.iter().rev().map(|(m, _)| m);
        let last = monomials.next().cloned().unwrap_or_default();
        monomials.fold(last, |so_far, m| match so_far.is_one() {
            true => so_far,
            false => so_far.gcd(m),
        })
    }

    /// The terms that `monomial` divides, divided by it.
    pub fn divided_by_monomial(&self, monomial: &Monomial) -> Self {
        let divide = |(m, c): &Term| Some((m.div_exact(monomial)?, c.clone()));
        Self::from_sorted(self.terms.iter().filter_map(divide))
    }

    pub fn map_coefficients(&self, mut change: impl FnMut(&Integer) -> Integer) -> Self {
        Self::from_sorted(self.terms.iter().map(|(m, c)| (m.clone(), change(c))))
    }

    pub fn map_monomials(&self, change: impl Fn(&Monomial) -> Monomial) -> Self {
        Self::from_terms(self.terms.iter().map(|(m, c)| (change(m), c.clone())))
    }

    pub fn scale(&self, factor: &Integer) -> Self {
        self.map_coefficients(|c| c * factor)
    }

    /// `divisor` must divide every coefficient.
    pub fn divided_by(&self, divisor: &Integer) -> Self {
        match divisor.is_one() {
            true => self.clone(),
            false => self.map_coefficients(|c| c / divisor),
        }
    }

    pub fn times_term(&self, monomial: &Monomial, factor: &Integer) -> Self {
        let multiply = |(m, c): &Term| (m.times(monomial), c * factor);
        Self::from_sorted(self.terms.iter().map(multiply))
    }

    /// Times `var^exponent`.
    pub fn shifted(&self, var: usize, exponent: u32) -> Self {
        self.times_term(&Monomial::power(var, exponent), &Integer::ONE)
    }

    /// The coefficient of `var^exponent`, a polynomial in the other variables.
    pub fn coefficient_in(&self, var: usize, exponent: u32) -> Self {
        let chosen = self.terms.iter().filter(|(m, _)| m.degree(var) == exponent);
        Self::from_sorted(chosen.map(|(m, c)| (m.without(var), c.clone())))
    }

    pub fn leading_in(&self, var: usize) -> Self {
        self.coefficient_in(var, self.degree(var))
    }

    /// The non-zero coefficients of the powers of `var`.
    pub fn collect(&self, var: usize) -> BTreeMap<u32, Self> {
        let mut parts: BTreeMap<u32, Self> = BTreeMap::new();
        for (m, c) in &self.terms {
            let part = parts.entry(m.degree(var)).or_default();
            part.terms.push((m.without(var), c.clone()));
        }
        parts
    }

    /// The non-zero coefficients of the monomials in the `chosen` variables.
    pub fn collect_by(&self, chosen: impl Fn(usize) -> bool) -> BTreeMap<Monomial, Self> {
        let mut parts: BTreeMap<Monomial, Self> = BTreeMap::new();
        for (m, c) in &self.terms {
            let side = |wanted| Monomial::from_sorted(m.powers().filter(|p| chosen(p.0) == wanted));
            let part = parts.entry(side(true)).or_default();
            part.terms.push((side(false), c.clone()));
        }
        parts
    }

    pub fn derivative(&self, var: usize) -> Self {
        let variable = Monomial::power(var, 1);
        let lower = |(m, c): &Term| Some((m.div_exact(&variable)?, c * m.degree(var)));
        Self::from_sorted(self.terms.iter().filter_map(lower))
    }

    pub fn evaluate(&self, var: usize, at: &Integer, budget: &Budget) -> Result<Self, Exhausted> {
        if at.is_zero() {
            return Ok(self.coefficient_in(var, 0));
        }
        let mut terms = Vec::with_capacity(self.len());
        let (mut power, mut reached) = (Integer::ONE, 0);
        for (exponent, part) in self.collect(var) {
            let bytes = (bits(at) - 1).saturating_mul(exponent.into()) / 8;
            budget.require(bytes.saturating_mul(part.len() as u64 + 4))?;
            power *= at.pow((exponent - reached) as usize);
            reached = exponent;
            terms.extend(part.terms.into_iter().map(|(m, c)| (m, c * &power)));
        }
        Ok(Self::from_terms(terms))
    }

    fn merge(&self, other: &Self, subtract: bool) -> Self {
        let signed = |c: &Integer| if subtract { -c } else { c.clone() };
        let mut terms = Vec::with_capacity(self.len() + other.len());
        let (mut left, mut right) = (self.terms.as_slice(), other.terms.as_slice());
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
            match a.0.cmp(&b.0) {
                Ordering::Greater => {
                    terms.push(a.clone());
                    left = after_a;
                }
                Ordering::Less => {
                    terms.push((b.0.clone(), signed(&b.1)));
                    right = after_b;
                }
                Ordering::Equal => {
                    let sum = if subtract { &a.1 - &b.1 } else { &a.1 + &b.1 };
                    if !sum.is_zero() {
                        terms.push((a.0.clone(), sum));
                    }
                    (left, right) = (after_a, after_b);
                }
            }
        }
        terms.extend_from_slice(left);
        terms.extend(right.iter().map(|(m, c)| (m.clone(), signed(c))));
        Self { terms }
    }
}

impl Add for &ZPoly {
    type Output = ZPoly;
    fn add(self, other: Self) -> ZPoly {
        self.merge(other, false)
    }
}

impl Sub for &ZPoly {
    type Output = ZPoly;
    fn sub(self, other: Self) -> ZPoly {
        self.merge(other, true)
    }
}

impl Neg for &ZPoly {
    type Output = ZPoly;
    fn neg(self) -> ZPoly {
        self.map_coefficients(|c| -c)
    }
}
