//! Polynomials over Z sorted in a chosen monomial order, and their fraction-free reduction.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use smallvec::SmallVec;
use veracas_numeric::integer::gcd;
use veracas_numeric::{Budget, Exhausted, Integer, Rational};

use super::Order;
use crate::poly::integral::ZPoly;
use crate::poly::monomial::MAX_DEGREE;
use crate::poly::{Monomial, Poly};

/// A monomial as a vector that multiplies by addition and compares as a slice. For lex it is 0 and
/// the exponents; for grevlex, the degree and the negated exponents from last to first.
pub(super) type Key = SmallVec<[i32; 8]>;

fn zipped(a: &Key, b: &Key, combine: impl Fn(i32, i32) -> i32) -> Key {
    a.iter().zip(b).map(|(&x, &y)| combine(x, y)).collect()
}

pub(super) fn divides(a: &Key, b: &Key) -> bool {
    a[1..].iter().zip(&b[1..]).all(|(x, y)| x.abs() <= y.abs())
}

pub(super) fn coprime(a: &Key, b: &Key) -> bool {
    a[1..].iter().zip(&b[1..]).all(|(&x, &y)| x == 0 || y == 0)
}

pub(super) fn degree(key: &Key) -> u64 {
    key[1..].iter().map(|x| u64::from(x.unsigned_abs())).sum()
}

/// Terms descend. `sugar` is the degree that it would have if the input were homogenised, so it
/// bounds the degree of every term.
#[derive(Clone)]
pub(super) struct Ordered {
    pub terms: Vec<(Key, Integer)>,
    pub sugar: u64,
}

impl Ordered {
    pub fn leading(&self) -> &Key {
        &self.terms[0].0
    }

    fn require_degree(&mut self, sugar: u64) -> Result<(), Exhausted> {
        self.sugar = self.sugar.max(sugar);
        if self.sugar > MAX_DEGREE {
            Err(Exhausted::Memory)
        } else {
            Ok(())
        }
    }

    /// The multiple that leads with `target`.
    pub fn raised_to(&self, target: &Key) -> Result<Self, Exhausted> {
        let shift = zipped(target, self.leading(), |x, y| x - y);
        let mut raised = self.clone();
        raised.require_degree(self.sugar + degree(&shift))?;
        for (key, _) in &mut raised.terms {
            *key = zipped(key, &shift, |x, y| x + y);
        }
        Ok(raised)
    }

    /// Cancels one term by a multiple of `reducer`, and gives the factor that this was scaled by.
    pub fn cancel(&mut self, index: usize, reducer: &Self) -> Result<Integer, Exhausted> {
        let (key, coefficient) = &self.terms[index];
        let shift = zipped(key, reducer.leading(), |x, y| x - y);
        let common = gcd(coefficient, &reducer.terms[0].1);
        let (mine, theirs) = (&reducer.terms[0].1 / &common, -(coefficient / &common));
        self.require_degree(reducer.sugar + degree(&shift))?;
        if !mine.is_one() {
            self.terms.iter_mut().for_each(|(_, c)| *c *= &mine);
        }
        let mut tail = self.terms.split_off(index).into_iter().skip(1).peekable();
        for (key, c) in &reducer.terms[1..] {
            let (key, mut sum) = (zipped(key, &shift, |x, y| x + y), c * &theirs);
            while let Some(term) = tail.next_if(|term| term.0 >= key) {
                match term.0.cmp(&key) {
                    Ordering::Equal => sum += term.1,
                    _ => self.terms.push(term),
                }
            }
            if !sum.is_zero() {
                self.terms.push((key, sum));
            }
        }
        self.terms.extend(tail);
        Ok(mine)
    }

    fn remove_content(&mut self) -> Integer {
        let mut content = Integer::ZERO;
        for (_, c) in &self.terms {
            content = gcd(&content, c);
            if content.is_one() {
                return content;
            }
        }
        self.terms.iter_mut().for_each(|(_, c)| *c /= &content);
        content.max(Integer::ONE)
    }
}

pub(super) struct Ring {
    /// In the order of their places in a key.
    vars: Vec<usize>,
    order: Order,
}

impl Ring {
    pub fn of<'a>(polys: impl IntoIterator<Item = &'a Poly>, order: Order) -> Self {
        let vars: BTreeSet<usize> = polys.into_iter().flat_map(Poly::variables).collect();
        let vars = match order {
            Order::Lex => vars.into_iter().collect(),
            Order::Grevlex => vars.into_iter().rev().collect(),
        };
        Self { vars, order }
    }

    pub fn variables(&self) -> &[usize] {
        &self.vars
    }

    pub fn is_graded(&self) -> bool {
        self.order == Order::Grevlex
    }

    fn key(&self, exponents: impl Iterator<Item = i32>) -> Key {
        let sign = if self.is_graded() { -1 } else { 1 };
        let mut key: Key = std::iter::once(0)
            .chain(exponents.map(|e| sign * e))
            .collect();
        if self.is_graded() {
            key[0] = i32::try_from(degree(&key)).unwrap_or(i32::MAX);
        }
        key
    }

    pub fn lcm(&self, a: &Key, b: &Key) -> Key {
        self.key(
            a[1..]
                .iter()
                .zip(&b[1..])
                .map(|(x, y)| x.abs().max(y.abs())),
        )
    }

    /// The primitive part.
    pub fn ordered(&self, poly: &Poly) -> Ordered {
        let key = |m: &Monomial| self.key(self.vars.iter().map(|&var| m.degree(var) as i32));
        let terms = poly.numerator.primitive().terms.into_iter();
        let mut terms: Vec<_> = terms.map(|(m, c)| (key(&m), c)).collect();
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        Ordered {
            terms,
            sugar: poly.total_degree(),
        }
    }

    pub fn poly(&self, ordered: &Ordered) -> Poly {
        let monomial = |key: &Key| {
            Monomial::new(
                self.vars
                    .iter()
                    .zip(&key[1..])
                    .map(|(&v, e)| (v, e.unsigned_abs())),
            )
        };
        Poly::integral(ZPoly::from_terms(
            ordered
                .terms
                .iter()
                .map(|(key, c)| (monomial(key), c.clone())),
        ))
    }

    pub fn monic(&self, ordered: &Ordered) -> Poly {
        Poly::reduced(self.poly(ordered).numerator, ordered.terms[0].1.clone())
    }

    /// Whether each variable has a power that leads a member.
    pub fn is_zero_dimensional(&self, basis: &[Ordered]) -> bool {
        let is_power =
            |key: &Key, place: usize| u64::from(key[place].unsigned_abs()) == degree(key);
        (1..=self.vars.len())
            .all(|place| basis.iter().any(|member| is_power(member.leading(), place)))
    }

    /// Reduces every term from `index` on, and gives the factor that `poly` was scaled by.
    pub fn reduce(
        &self,
        poly: &mut Ordered,
        mut index: usize,
        basis: &[&Ordered],
        budget: &Budget,
    ) -> Result<Rational, Exhausted> {
        const STEPS_BETWEEN_CONTENTS: usize = 16;
        let (mut scale, mut pending, mut steps) = (Rational::ONE, Integer::ONE, 0);
        while let Some((key, _)) = poly.terms.get(index) {
            let reducers = basis.iter().filter(|member| divides(member.leading(), key));
            let Some(reducer) = reducers.min_by_key(|member| member.terms.len()) else {
                index += 1;
                continue;
            };
            budget.poll()?;
            pending *= poly.cancel(index, reducer)?;
            steps += 1;
            if steps % STEPS_BETWEEN_CONTENTS == 0 {
                scale *= Rational::from_parts_signed(pending, poly.remove_content());
                pending = Integer::ONE;
            }
        }
        Ok(scale * Rational::from_parts_signed(pending, poly.remove_content()))
    }
}
