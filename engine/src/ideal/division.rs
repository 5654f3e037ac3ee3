//! Division with remainder, one term at a time, in exact arithmetic (Cox, Little and O'Shea,
//! "Ideals, Varieties, and Algorithms", 2.3). It serves polynomials and vectors of them alike.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use veracas_numeric::integer::BitTest;
use veracas_numeric::{Exhausted, Rational};

use super::order::{MAX_DEGREE, Order, divides, monomial};
use super::ring::Ring;
use crate::Stop;
use crate::poly::{Monomial, Poly};

/// A monomial as its key in some order and then its exponents, so `Ord` is that order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Power(SmallVec<[u32; 12]>);

impl Power {
    pub fn new(exponents: &[u32], order: &Order) -> Self {
        let mut words = SmallVec::new();
        order.push_key(exponents, &mut words);
        words.extend_from_slice(exponents);
        Self(words)
    }

    fn exponents(&self) -> &[u32] {
        &self.0[self.0.len() / 2..]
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
        Self::new(&pairs.map(|(a, b)| *a.max(b)).collect::<Vec<_>>(), order)
    }

    fn times(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a + b).collect())
    }

    pub fn over(&self, divisor: &Self) -> Self {
        Self(self.0.iter().zip(&divisor.0).map(|(a, b)| a - b).collect())
    }
}

/// A monomial and the component of a free module that it lies in: 0 for a polynomial.
pub(super) type Place = (Power, usize);

/// Terms, greatest first.
pub(super) type Vector = Vec<(Place, Rational)>;

/// A sum in the making. Modulo a prime, a coefficient is reduced only when it comes first.
pub(super) type Sum = BTreeMap<Place, Rational>;

pub(super) fn vector(poly: &Poly, order: &Order) -> Vector {
    let place = |m: &Monomial| (Power::new(&order.exponents(m), order), 0);
    let mut terms: Vector = poly.terms().map(|(m, c)| (place(m), c)).collect();
    terms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    terms
}

pub(super) fn poly(vector: &Vector) -> Poly {
    Poly::from_terms(
        vector
            .iter()
            .map(|((power, _), c)| (power.monomial(), c.clone())),
    )
}

pub(super) fn lead(vector: &Vector) -> &Power {
    &vector[0].0.0
}

/// The multiple of a divisor whose first term is `coefficient * power`.
pub(super) struct Multiple {
    pub divisor: usize,
    pub power: Power,
    pub coefficient: Rational,
}

/// Arithmetic that gives up after a count of operations on words.
pub(super) struct Divider<'a> {
    pub ring: Ring<'a>,
    pub work: u64,
}

impl Divider<'_> {
    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.ring.budget.poll()?;
        let left = self.work.checked_sub(work);
        self.work = left.ok_or_else(|| Stop::unsupported("the exact computation is too long"))?;
        Ok(())
    }

    /// Scales to a first coefficient of 1, and gives the factor.
    pub fn make_monic(&self, vector: &mut Vector) -> Rational {
        let factor = self.ring.scalar(Rational::ONE / &vector[0].1);
        for (_, c) in vector {
            *c = self.ring.scalar(&*c * &factor);
        }
        factor
    }

    /// Subtracts all of `multiple` but its first term. The divisors are monic.
    pub fn subtract_tail(
        &mut self,
        sum: &mut Sum,
        multiple: &Multiple,
        divisors: &[Vector],
    ) -> Result<(), Stop> {
        if multiple.power.degree() > MAX_DEGREE.into() {
            return Err(Exhausted::Memory.into());
        }
        let divisor = &divisors[multiple.divisor];
        let shift = multiple.power.over(lead(divisor));
        let mut work = 1;
        for ((power, component), c) in &divisor[1..] {
            let entry = sum.entry((power.times(&shift), *component)).or_default();
            *entry -= c * &multiple.coefficient;
            let words = (entry.numerator().bit_len() + entry.denominator().bit_len()) as u64 / 64;
            work += 1 + words + words * words / 32;
            if words > 256 {
                self.ring.budget.poll()?;
            }
        }
        self.spend(work)
    }

    /// The remainder, and the multiples that were taken away. `choose` names a divisor of a term.
    pub fn divide(
        &mut self,
        mut sum: Sum,
        divisors: &[Vector],
        choose: impl Fn(&Place) -> Option<usize>,
    ) -> Result<(Vector, Vec<Multiple>), Stop> {
        let (mut rest, mut taken) = (Vec::new(), Vec::new());
        while let Some((place, coefficient)) = sum.pop_last() {
            let coefficient = self.ring.scalar(coefficient);
            if coefficient.is_zero() {
                continue;
            }
            match choose(&place) {
                Some(divisor) => {
                    let multiple = Multiple {
                        divisor,
                        power: place.0,
                        coefficient,
                    };
                    self.subtract_tail(&mut sum, &multiple, divisors)?;
                    taken.push(multiple);
                }
                None => rest.push((place, coefficient)),
            }
        }
        Ok((rest, taken))
    }

    /// Divides a polynomial, always by the shortest divisor that fits.
    pub fn reduce(
        &mut self,
        sum: Sum,
        divisors: &[Vector],
    ) -> Result<(Vector, Vec<Multiple>), Stop> {
        self.divide(sum, divisors, |(power, _)| {
            let fitting = (0..divisors.len()).filter(|&i| lead(&divisors[i]).divides(power));
            fitting.min_by_key(|&i| divisors[i].len())
        })
    }
}

/// What each divisor was multiplied by.
pub(super) fn quotients(taken: &[Multiple], divisors: &[Vector]) -> BTreeMap<usize, Poly> {
    let mut terms: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for multiple in taken {
        let shift = multiple.power.over(lead(&divisors[multiple.divisor]));
        terms
            .entry(multiple.divisor)
            .or_default()
            .push((shift.monomial(), multiple.coefficient.clone()));
    }
    terms
        .into_iter()
        .map(|(divisor, terms)| (divisor, Poly::from_terms(terms)))
        .collect()
}

/// Polynomials made ready to divide by. If they are a Gröbner basis, remainders are normal forms.
pub struct Divisors<'a> {
    ring: Ring<'a>,
    order: Order,
    members: Vec<Vector>,
}

impl<'a> Divisors<'a> {
    pub fn new(ring: Ring<'a>, polys: &[Poly], order: &Order) -> Self {
        let divider = Divider {
            ring,
            work: u64::MAX,
        };
        let present = polys.iter().filter(|poly| !poly.is_zero());
        let mut members: Vec<Vector> = present.map(|poly| vector(poly, order)).collect();
        for member in members.iter_mut().filter(|member| !member[0].1.is_one()) {
            divider.make_monic(member);
        }
        Self {
            ring,
            order: order.clone(),
            members,
        }
    }

    /// For an ideal, which is a basis in grevlex.
    pub fn of(ring: Ring<'a>, ideal: &[Poly]) -> Self {
        Self::new(ring, ideal, &ring.grevlex())
    }

    fn divide(&self, dividend: &Poly) -> Result<(Vector, Vec<Multiple>), Stop> {
        let mut divider = Divider {
            ring: self.ring,
            work: u64::MAX,
        };
        divider.reduce(
            vector(dividend, &self.order).into_iter().collect(),
            &self.members,
        )
    }

    pub fn remainder(&self, dividend: &Poly) -> Result<Poly, Stop> {
        Ok(poly(&self.divide(dividend)?.0))
    }

    /// What the first divisor, made monic, is multiplied by.
    pub(super) fn quotient(&self, dividend: &Poly) -> Result<Poly, Stop> {
        Ok(quotients(&self.divide(dividend)?.1, &self.members)
            .remove(&0)
            .unwrap_or_default())
    }

    /// The first of `polys` that leaves a remainder.
    pub fn outsider<'p>(&self, polys: &'p [Poly]) -> Result<Option<&'p Poly>, Stop> {
        for poly in polys {
            if !self.divide(poly)?.0.is_empty() {
                return Ok(Some(poly));
            }
        }
        Ok(None)
    }

    pub fn contains(&self, polys: &[Poly]) -> Result<bool, Stop> {
        Ok(self.outsider(polys)?.is_none())
    }

    /// The remainder of `poly` with `value` for `var`, by Horner's rule.
    pub fn evaluate(&self, poly: &Poly, var: usize, value: &Poly) -> Result<Poly, Stop> {
        let mut coefficients = poly.coefficients_in(var).into_iter().rev();
        coefficients.try_fold(Poly::zero(), |sum, c| {
            self.remainder(&(sum.times(value, self.ring.budget)? + c))
        })
    }
}
