//! Polynomials and vectors of them, with their terms in a monomial order and integer coefficients.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use veracas_numeric::Integer;

use super::order::{Order, divides, monomial};
use super::ring::Sequence;
use crate::poly::{Monomial, Poly};

/// A monomial as its key in some order, its exponents and a hash, so `Ord` is that order. Each word
/// is linear in the exponents, so a product is a sum.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Power(SmallVec<[u32; 14]>);

impl Clone for Power {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Hash for Power {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.last().hash(state);
    }
}

impl Power {
    pub fn new(exponents: &[u32], order: &Order) -> Self {
        let mut words = SmallVec::with_capacity(2 * exponents.len() + 1);
        order.push_key(exponents, &mut words);
        words.extend_from_slice(exponents);
        let mut weights = Sequence(0);
        words.push(exponents.iter().fold(0_u32, |hash, e| {
            hash.wrapping_add(e.wrapping_mul(weights.below(1 << 32) as u32))
        }));
        Self(words)
    }

    fn exponents(&self) -> &[u32] {
        &self.0[self.0.len() / 2..self.0.len() - 1]
    }

    pub fn monomial(&self) -> Monomial {
        monomial(self.exponents())
    }

    pub fn degree(&self) -> u64 {
        self.exponents().iter().map(|&e| u64::from(e)).sum()
    }

    pub fn divides(&self, other: &Self) -> bool {
        divides(self.exponents(), other.exponents())
    }

    pub fn lcm(&self, other: &Self, order: &Order) -> Self {
        let pairs = self.exponents().iter().zip(other.exponents());
        let exponents: SmallVec<[u32; 16]> = pairs.map(|(a, b)| *a.max(b)).collect();
        Self::new(&exponents, order)
    }

    /// Only the hash can wrap, since degrees are bounded.
    pub fn set_product(&mut self, a: &Self, b: &Self) {
        for (word, (a, b)) in self.0.iter_mut().zip(a.0.iter().zip(b.0.iter())) {
            *word = a.wrapping_add(*b);
        }
    }

    pub fn over(&self, divisor: &Self) -> Self {
        let pairs = self.0.iter().zip(&divisor.0);
        Self(pairs.map(|(a, b)| a.wrapping_sub(*b)).collect())
    }

    /// In this order the syzygies of a stable monomial ideal are minimal, and others nearly so.
    pub fn rank(&self) -> (u64, Reverse<Self>) {
        (self.degree(), Reverse(self.clone()))
    }
}

/// A monomial and the component of a free module that it lies in: 0 for a polynomial.
pub(super) type Place = (Power, usize);

/// Terms, greatest first. As a divisor it stands for its monic multiple.
pub(super) type Vector = Vec<(Place, Integer)>;

/// The numerator of `poly`.
pub(super) fn vector(poly: &Poly, order: &Order) -> Vector {
    let place = |m: &Monomial| (Power::new(&order.exponents(m), order), 0);
    let terms = poly.integer_terms().map(|(m, c)| (place(m), c.clone()));
    let mut terms: Vector = terms.collect();
    terms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    terms
}

pub(super) fn poly(vector: &Vector, denominator: &Integer) -> Poly {
    let terms = vector.iter();
    let terms = terms.map(|((power, _), c)| (power.monomial(), c.clone()));
    Poly::from_integer_terms(terms, denominator.clone())
}

pub(super) fn lead(vector: &Vector) -> &Power {
    &vector[0].0.0
}

/// The multiples of the lead of `member` at which it needs an S-pair with one of the `earlier`,
/// each with the place of that one. Over all the members, these generate the syzygies of the leads.
pub(super) fn critical_powers(
    earlier: &[Vector],
    member: &Vector,
    order: &Order,
) -> Vec<(Power, usize)> {
    let lcms = earlier
        .iter()
        .map(|other| lead(other).lcm(lead(member), order));
    let mut lcms: Vec<(Power, usize)> = lcms.zip(0..).collect();
    lcms.sort_by_cached_key(|(lcm, _)| lcm.rank());
    let mut minimal: Vec<(Power, usize)> = Vec::new();
    for (lcm, other) in lcms {
        if !minimal.iter().any(|(smaller, _)| smaller.divides(&lcm)) {
            minimal.push((lcm, other));
        }
    }
    minimal
}
