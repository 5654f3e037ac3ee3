//! A polynomial ring, and reduced bases in it.

use std::fmt::Arguments;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use veracas_numeric::primes::{inverse_mod, residue};
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::f4::{self, Sparse};
use super::multimodular;
use super::order::{MAX_DEGREE, Order, monomial};
use crate::poly::{Monomial, Poly};

/// A modulus is a prime below this.
pub const MODULUS_LIMIT: u32 = 1 << 31;

/// Modulo a prime, coefficients are the integers of least magnitude: see [`Self::reduce`].
#[derive(Clone, Copy, Debug)]
pub struct Ring<'a> {
    /// At least one.
    pub vars: usize,
    pub modulus: Option<u32>,
    /// With the input, this chooses the primes that a basis over Q is lifted from.
    pub seed: u64,
    /// The word that starts each report of progress.
    pub activity: &'static str,
    pub budget: &'a Budget,
}

/// A fixed pseudo-random sequence (SplitMix64), so that every run takes the same path.
pub(super) struct Sequence(pub u64);

impl Sequence {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)) % bound
    }
}

/// `None` if the prime divides the denominator.
pub(super) fn image(value: &Rational, prime: u32) -> Option<u32> {
    let prime = u64::from(prime);
    let top = residue(value.numerator(), prime);
    if value.denominator().is_one() {
        return Some(top as u32);
    }
    Some((top * inverse_mod(value.denominator() % prime, prime)? % prime) as u32)
}

/// Of a polynomial whose denominator the prime does not divide.
fn images(poly: &Poly, prime: u32) -> impl Iterator<Item = (&Monomial, u32)> {
    let prime = u64::from(prime);
    let inverse = inverse_mod(residue(poly.denominator(), prime), prime).unwrap_or(0);
    let terms = poly.integer_terms();
    terms.map(move |(m, c)| (m, (residue(c, prime) * inverse % prime) as u32))
}

fn balanced(residue: u32, prime: u32) -> Integer {
    let excess = if residue > prime / 2 { prime } else { 0 };
    Integer::from(i64::from(residue) - i64::from(excess))
}

impl<'a> Ring<'a> {
    pub fn new(vars: usize, modulus: Option<u32>, budget: &'a Budget) -> Self {
        Self {
            vars,
            modulus,
            seed: 0,
            activity: "computing",
            budget,
        }
    }

    /// With more variables, numbered after its own.
    pub fn extended(self, more: usize) -> Self {
        Self {
            vars: self.vars + more,
            ..self
        }
    }

    pub fn report(&self, progress: Arguments) {
        self.budget.report(format!("{}, {progress}", self.activity));
    }

    pub fn grevlex(&self) -> Order {
        Order::grevlex(self.vars)
    }

    /// Whether the modulus divides no denominator. All other methods take that for granted.
    pub fn admits(&self, poly: &Poly) -> bool {
        self.modulus
            .is_none_or(|prime| residue(poly.denominator(), prime.into()) != 0)
    }

    pub fn scalar(&self, value: Rational) -> Rational {
        match self.modulus {
            Some(prime) => balanced(image(&value, prime).unwrap_or(0), prime).into(),
            None => value,
        }
    }

    pub fn reduce(&self, poly: Poly) -> Poly {
        match self.modulus {
            Some(prime) => Poly::from_integer_terms(
                images(&poly, prime).map(|(m, c)| (m.clone(), balanced(c, prime))),
                Integer::ONE,
            ),
            None => poly,
        }
    }

    pub fn times(&self, a: &Poly, b: &Poly) -> Result<Poly, Exhausted> {
        Ok(self.reduce(a.times(b, self.budget)?))
    }

    /// The ideal made homogeneous by one more variable; `None` if it is homogeneous already.
    pub fn homogenised(&self, ideal: &[Poly]) -> Option<Vec<Poly>> {
        let homogenise = |member: &Poly| {
            let degree = member.total_degree();
            member.map_monomials(|m| {
                m.times(&Monomial::power(
                    self.vars,
                    (degree - m.total_degree()) as u32,
                ))
            })
        };
        let members: Vec<Poly> = ideal.iter().map(homogenise).collect();
        (members != ideal).then_some(members)
    }

    /// The reduced monic basis in grevlex.
    pub fn ideal(&self, generators: &[Poly]) -> Result<Vec<Poly>, Exhausted> {
        self.basis(generators, &self.grevlex())
    }

    /// The reduced monic basis, by descending leading monomial: `[1]` for the whole ring, and `[]`
    /// for the zero ideal.
    pub fn basis(&self, generators: &[Poly], order: &Order) -> Result<Vec<Poly>, Exhausted> {
        self.basis_without(generators, order, |_| false)
    }

    /// The members of the basis whose lead has no `dropped` variable. Only they are lifted to Q.
    pub(super) fn basis_without(
        &self,
        generators: &[Poly],
        order: &Order,
        dropped: impl Fn(usize) -> bool,
    ) -> Result<Vec<Poly>, Exhausted> {
        if generators
            .iter()
            .any(|g| g.total_degree() > MAX_DEGREE.into())
        {
            return Err(Exhausted::Memory);
        }
        let terms: usize = generators.iter().map(Poly::term_count).sum();
        self.budget.require((16 * terms * order.vars()) as u64)?;
        // Coefficients that are integers need no inverses, and no prime is barred by a denominator.
        let integral = |g: &Poly| {
            if self.modulus.is_some() {
                g.clone()
            } else {
                g.primitive()
            }
        };
        let generators: Vec<Poly> = generators.iter().map(integral).collect();
        let modulo = |prime: u32, report: &dyn Fn(Arguments)| {
            let (mut reduced, mut is_faithful) = (Vec::new(), true);
            for generator in &generators {
                let mut sparse = Sparse::default();
                self.budget.poll()?;
                for (m, c) in images(generator, prime) {
                    match c {
                        0 => is_faithful = false,
                        c => {
                            sparse.exponents.extend(order.exponents(m));
                            sparse.coefficients.push(c);
                        }
                    }
                }
                reduced.extend(Some(sparse).filter(|sparse| !sparse.coefficients.is_empty()));
            }
            let mut basis = f4::basis(&reduced, order, prime, self.budget, report)?;
            basis.retain(|member| {
                member
                    .lead()
                    .iter()
                    .enumerate()
                    .all(|(v, &e)| e == 0 || !dropped(v))
            });
            Ok((basis, is_faithful))
        };
        let Some(prime) = self.modulus else {
            let sequence = Sequence(FxBuildHasher.hash_one((self.seed, &generators)));
            return multimodular::lift(sequence, self.budget, |prime, count| {
                let report = |step: Arguments| self.report(format_args!("prime {count}, {step}"));
                modulo(prime, &report).map(|(basis, is_faithful)| is_faithful.then_some(basis))
            });
        };
        let poly = |member: &Sparse| {
            let coefficients = member.coefficients.iter().map(|&c| balanced(c, prime));
            let terms = member.monomials().map(monomial).zip(coefficients);
            Poly::from_integer_terms(terms, Integer::ONE)
        };
        let (basis, _) = modulo(prime, &|step| self.report(step))?;
        let polys = basis
            .iter()
            .map(|member| self.budget.poll().map(|()| poly(member)));
        polys.collect()
    }
}
