//! Monomial orders: blocks of variables compared in turn, each by grevlex.

use crate::poly::{Monomial, Poly};

/// The blocks hold each variable from 0 up once. Earlier blocks and variables are greater.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order(Vec<Vec<usize>>);

impl Order {
    pub fn blocks(blocks: impl IntoIterator<Item = Vec<usize>>) -> Self {
        Self(blocks.into_iter().filter(|b| !b.is_empty()).collect())
    }

    pub fn grevlex(vars: usize) -> Self {
        Self::blocks([(0..vars).collect()])
    }

    pub fn lex(vars: usize) -> Self {
        Self::blocks((0..vars).map(|var| vec![var]))
    }

    /// Any monomial that has a `chosen` variable is greater than all that have none.
    pub fn eliminating(vars: usize, chosen: impl Fn(usize) -> bool) -> Self {
        let (first, rest) = (0..vars).partition(|&var| chosen(var));
        Self::blocks([first, rest])
    }

    pub fn vars(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// With one more variable, which only breaks ties.
    pub(super) fn extended(&self) -> Self {
        Self::blocks(self.0.iter().cloned().chain([vec![self.vars()]]))
    }

    /// Appends a word for each variable. Keys compare as their monomials do, and add as they multiply.
    pub(super) fn push_key(&self, exponents: &[u32], key: &mut impl Extend<u32>) {
        for block in &self.0 {
            let mut sum: u32 = block.iter().map(|&var| exponents[var]).sum();
            key.extend(block.iter().rev().map(|&var| {
                let word = sum;
                sum -= exponents[var];
                word
            }));
        }
    }

    pub(super) fn key(&self, exponents: &[u32]) -> Vec<u32> {
        let mut key = Vec::with_capacity(exponents.len());
        self.push_key(exponents, &mut key);
        key
    }

    pub(super) fn exponents(&self, monomial: &Monomial) -> Vec<u32> {
        let mut exponents = vec![0; self.vars()];
        for (var, exponent) in monomial.powers() {
            exponents[var] = exponent;
        }
        exponents
    }

    /// The monomials of `poly` with their coefficients, greatest first.
    pub fn terms(&self, poly: &Poly) -> Vec<(Monomial, veracas_numeric::Rational)> {
        let mut terms: Vec<_> = poly.terms().map(|(m, c)| (m.clone(), c)).collect();
        terms.sort_by_cached_key(|(m, _)| std::cmp::Reverse(self.key(&self.exponents(m))));
        terms
    }

    /// The greatest monomial of each polynomial that is not zero.
    pub fn leads(&self, polys: &[Poly]) -> Vec<Monomial> {
        let lead = |poly: &Poly| {
            let monomials = poly.integer_terms().map(|(m, _)| m);
            monomials
                .max_by_key(|m| self.key(&self.exponents(m)))
                .cloned()
        };
        polys.iter().filter_map(lead).collect()
    }
}

/// Degrees stop here, so that the sum of two fits a word.
pub(super) const MAX_DEGREE: u32 = 1 << 30;

pub(super) fn divides(divisor: &[u32], multiple: &[u32]) -> bool {
    divisor.iter().zip(multiple).all(|(a, b)| a <= b)
}

pub(super) fn monomial(exponents: &[u32]) -> Monomial {
    Monomial::new(
        exponents
            .iter()
            .copied()
            .enumerate()
            .filter(|power| power.1 > 0),
    )
}
