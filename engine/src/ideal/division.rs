//! Division with remainder, one term at a time, in exact arithmetic (Cox, Little and O'Shea,
//! "Ideals, Varieties, and Algorithms", 2.3). It serves polynomials and vectors of them alike.

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;
use veracas_numeric::integer::{BitTest, Signed, gcd};
use veracas_numeric::primes::{inverse_mod, residue};
use veracas_numeric::{Exhausted, Integer, Rational};

use super::order::{MAX_DEGREE, Order};
use super::ring::{Ring, Sequence};
use super::vector::{Place, Power, Vector, critical_powers, lead, poly, vector};
use crate::Stop;
use crate::poly::Poly;

/// Random weights hide a remainder with a chance below one in this.
const ODDS_AGAINST_A_MISS: u64 = 1000;
/// Work between two looks at the budget, within one step.
const POLL_INTERVAL: u64 = 1 << 14;

/// A sum in the making. Its terms share one denominator, which spares a gcd for each. Modulo a prime
/// that stays 1, and a coefficient is reduced only when it comes first.
pub(super) struct Sum {
    numerators: FxHashMap<Place, Integer>,
    places: BinaryHeap<Place>,
    denominator: Integer,
}

impl Sum {
    pub fn new(terms: Vector) -> Self {
        Self::over(terms, Integer::ONE)
    }

    pub fn over(terms: Vector, denominator: Integer) -> Self {
        Self {
            places: terms.iter().map(|term| term.0.clone()).collect(),
            numerators: terms.into_iter().collect(),
            denominator,
        }
    }
}

/// The multiple of a divisor whose first term is `power * numerator / denominator`.
pub(super) struct Multiple {
    pub divisor: usize,
    pub power: Power,
    pub numerator: Integer,
    pub denominator: Integer,
}

pub(super) struct Division {
    /// The remainder is this over the denominator.
    pub rest: Vector,
    /// A multiple of those in `taken`.
    pub denominator: Integer,
    pub taken: Vec<Multiple>,
}

/// Arithmetic that gives up after a count of operations, each about one on small numbers.
pub(super) struct Divider<'a> {
    pub ring: Ring<'a>,
    pub work: u64,
}

fn product_work(a: &Integer, b: &Integer) -> u64 {
    let [a, b] = [a, b].map(|n| n.bit_len() as u64 / 64);
    1 + (a + b).min(2) + (a + b + a * b) / 32
}

impl<'a> Divider<'a> {
    pub fn unlimited(ring: Ring<'a>) -> Self {
        Self {
            ring,
            work: u64::MAX,
        }
    }

    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.ring.budget.poll()?;
        let left = self.work.checked_sub(work);
        self.work = left.ok_or_else(|| Stop::unsupported("the exact computation is too long"))?;
        Ok(())
    }

    fn accrue(&mut self, unspent: &mut u64, work: u64) -> Result<(), Stop> {
        *unspent += work;
        match *unspent > POLL_INTERVAL {
            true => self.spend(std::mem::take(unspent)),
            false => Ok(()),
        }
    }

    /// Makes a divisor of it: primitive over Q, and monic modulo a prime.
    pub fn normalise(&mut self, vector: &mut Vector) -> Result<(), Stop> {
        if vector
            .iter()
            .any(|term| term.0.0.degree() > MAX_DEGREE.into())
        {
            return Err(Exhausted::Memory.into());
        }
        let first = vector[0].1.clone();
        if let Some(prime) = self.ring.modulus.map(u64::from) {
            let inverse = inverse_mod(residue(&first, prime), prime).unwrap_or(0);
            for (_, c) in vector {
                *c = (residue(c, prime) * inverse % prime).into();
            }
            return Ok(());
        }
        let (mut content, mut unspent) = (Integer::ZERO, 0);
        for (_, c) in vector.iter() {
            self.accrue(&mut unspent, 2 * product_work(&content, c))?;
            content = gcd(&content, c);
        }
        if first.is_negative() {
            content = -content;
        }
        for (_, c) in vector {
            self.accrue(&mut unspent, product_work(&content, c))?;
            *c /= &content;
        }
        self.spend(unspent)
    }

    /// Subtracts all but the first term of the multiple of a divisor that starts with
    /// `coefficient * power`.
    pub fn subtract_tail(
        &mut self,
        sum: &mut Sum,
        divisors: &[Vector],
        (divisor, power): (usize, Power),
        coefficient: i64,
    ) -> Result<Multiple, Stop> {
        let numerator = &sum.denominator * coefficient;
        self.subtract_over_denominator(sum, divisors, (divisor, power), numerator)
    }

    fn subtract_over_denominator(
        &mut self,
        sum: &mut Sum,
        divisors: &[Vector],
        (divisor, power): (usize, Power),
        numerator: Integer,
    ) -> Result<Multiple, Stop> {
        if power.degree() > MAX_DEGREE.into() {
            return Err(Exhausted::Memory.into());
        }
        let (mut place, leading) = (divisors[divisor][0].0.clone(), &divisors[divisor][0].1);
        let shift = power.over(&place.0);
        let mut factor = -&numerator;
        let multiple = Multiple {
            divisor,
            power,
            numerator,
            denominator: sum.denominator.clone(),
        };
        let mut unspent = 2 + divisors.len() as u64 / 8;
        if !leading.is_one() {
            unspent += 8 * product_work(&factor, leading);
            let common = gcd(&factor, leading);
            factor /= &common;
            let scale = leading / common;
            if !scale.is_one() {
                sum.denominator *= &scale;
                for entry in sum.numerators.values_mut() {
                    self.accrue(&mut unspent, product_work(entry, &scale))?;
                    *entry *= &scale;
                }
            }
        }
        for ((own, component), c) in &divisors[divisor][1..] {
            self.accrue(&mut unspent, product_work(c, &factor))?;
            place.0.set_product(own, &shift);
            place.1 = *component;
            match sum.numerators.get_mut(&place) {
                Some(entry) => *entry += c * &factor,
                None => {
                    unspent += 4;
                    sum.places.push(place.clone());
                    sum.numerators.insert(place.clone(), c * &factor);
                }
            }
        }
        self.spend(unspent)?;
        Ok(multiple)
    }

    /// `choose` names a divisor of a term.
    pub fn divide(
        &mut self,
        mut sum: Sum,
        divisors: &[Vector],
        choose: impl Fn(&Place) -> Option<usize>,
    ) -> Result<Division, Stop> {
        let (mut left, mut taken) = (Vec::new(), Vec::new());
        while let Some(place) = sum.places.pop() {
            let mut numerator = sum.numerators.remove(&place).unwrap_or_default();
            if let Some(prime) = self.ring.modulus {
                numerator = residue(&numerator, prime.into()).into();
            }
            if numerator.is_zero() {
                continue;
            }
            match choose(&place) {
                Some(divisor) => taken.push(self.subtract_over_denominator(
                    &mut sum,
                    divisors,
                    (divisor, place.0),
                    numerator,
                )?),
                None => left.push((place, numerator, sum.denominator.clone())),
            }
        }
        let (mut rest, mut unspent) = (Vec::with_capacity(left.len()), 0);
        for (place, numerator, denominator) in left {
            self.accrue(&mut unspent, 2 * product_work(&numerator, &denominator))?;
            rest.push((place, numerator * (&sum.denominator / denominator)));
        }
        self.spend(unspent)?;
        Ok(Division {
            rest,
            denominator: sum.denominator,
            taken,
        })
    }

    /// Divides a polynomial, always by the first of the `usable` divisors that fits.
    pub fn reduce(
        &mut self,
        sum: Sum,
        divisors: &[Vector],
        usable: &[usize],
    ) -> Result<Division, Stop> {
        self.divide(sum, divisors, |(power, _)| {
            let mut usable = usable.iter().copied();
            usable.find(|&i| lead(&divisors[i]).divides(power))
        })
    }
}

/// What each divisor, made monic, was multiplied by.
pub(super) fn quotients(
    ring: Ring,
    taken: &[Multiple],
    divisors: &[Vector],
) -> Result<BTreeMap<usize, Poly>, Stop> {
    let mut terms: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for multiple in taken {
        ring.budget.poll()?;
        let shift = multiple.power.over(lead(&divisors[multiple.divisor]));
        let coefficient =
            Rational::from_parts_signed(multiple.numerator.clone(), multiple.denominator.clone());
        terms
            .entry(multiple.divisor)
            .or_default()
            .push((shift.monomial(), ring.scalar(coefficient)));
    }
    let polys = terms.into_iter();
    Ok(polys
        .map(|(divisor, terms)| (divisor, Poly::from_terms(terms)))
        .collect())
}

/// Polynomials made ready to divide by. If they are a Gröbner basis, remainders are normal forms.
pub struct Divisors<'a> {
    ring: Ring<'a>,
    order: Order,
    /// By ascending lead.
    members: Vec<Vector>,
    shortest_first: Vec<usize>,
}

impl<'a> Divisors<'a> {
    pub fn new(ring: Ring<'a>, polys: &[Poly], order: &Order) -> Result<Self, Stop> {
        let mut members = Vec::new();
        for poly in polys {
            ring.budget.poll()?;
            let mut member = vector(&ring.reduce(poly.clone()), order);
            if !member.is_empty() {
                Divider::unlimited(ring).normalise(&mut member)?;
                members.push(member);
            }
        }
        members.sort_by(|a, b| lead(a).cmp(lead(b)));
        let mut shortest_first: Vec<usize> = (0..members.len()).collect();
        shortest_first.sort_by_key(|&i| members[i].len());
        Ok(Self {
            ring,
            order: order.clone(),
            members,
            shortest_first,
        })
    }

    /// For an ideal, which is a basis in grevlex.
    pub fn of(ring: Ring<'a>, ideal: &[Poly]) -> Result<Self, Stop> {
        Self::new(ring, ideal, &ring.grevlex())
    }

    fn reduce(&self, sum: Sum) -> Result<Division, Stop> {
        Divider::unlimited(self.ring).reduce(sum, &self.members, &self.shortest_first)
    }

    fn divide(&self, dividend: &Poly) -> Result<Division, Stop> {
        let dividend = self.ring.reduce(dividend.clone());
        let terms = vector(&dividend, &self.order);
        self.reduce(Sum::over(terms, dividend.denominator().clone()))
    }

    pub fn remainder(&self, dividend: &Poly) -> Result<Poly, Stop> {
        let division = self.divide(dividend)?;
        Ok(self
            .ring
            .reduce(poly(&division.rest, &division.denominator)))
    }

    /// What the only divisor, made monic, is multiplied by.
    pub(super) fn quotient(&self, dividend: &Poly) -> Result<Poly, Stop> {
        let mut quotients = quotients(self.ring, &self.divide(dividend)?.taken, &self.members)?;
        Ok(quotients.remove(&0).unwrap_or_default())
    }

    /// The first of `polys` that leaves a remainder.
    pub fn outsider<'p>(&self, polys: &'p [Poly]) -> Result<Option<&'p Poly>, Stop> {
        for poly in polys {
            if !self.divide(poly)?.rest.is_empty() {
                return Ok(Some(poly));
            }
        }
        Ok(None)
    }

    pub fn contains(&self, polys: &[Poly]) -> Result<bool, Stop> {
        Ok(self.outsider(polys)?.is_none())
    }

    /// Buchberger's criterion. The remainder is linear in the dividend, so one division of a sum with
    /// random weights tests all the S-pairs. `false` is certain, and `true` very likely.
    pub fn seem_a_basis(&self) -> Result<bool, Stop> {
        let (members, mut pairs) = (&self.members, Vec::new());
        for (new, member) in members.iter().enumerate() {
            self.ring.budget.poll()?;
            for (lcm, old) in critical_powers(&members[..new], member, &self.order) {
                if lcm.degree() < lead(member).degree() + lead(&members[old]).degree() {
                    pairs.push((lcm, old, new));
                }
            }
        }
        let range = self.ring.modulus.map_or(1 << 31, u64::from);
        let (mut divider, mut weights) = (Divider::unlimited(self.ring), Sequence(self.ring.seed));
        for _ in 0..=ODDS_AGAINST_A_MISS.ilog(range) {
            let mut sum = Sum::new(Vec::new());
            for (lcm, old, new) in &pairs {
                let weight = weights.below(range) as i64;
                divider.subtract_tail(&mut sum, members, (*old, lcm.clone()), weight)?;
                divider.subtract_tail(&mut sum, members, (*new, lcm.clone()), -weight)?;
            }
            if !self.reduce(sum)?.rest.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The remainder of `poly` with `value` for `var`, by Horner's rule.
    pub fn evaluate(&self, poly: &Poly, var: usize, value: &Poly) -> Result<Poly, Stop> {
        let mut coefficients = poly.coefficients_in(var).into_iter().rev();
        coefficients.try_fold(Poly::zero(), |sum, c| {
            self.remainder(&(sum.times(value, self.ring.budget)? + c))
        })
    }
}
