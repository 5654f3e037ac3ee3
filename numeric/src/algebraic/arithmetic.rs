//! Arithmetic on real algebraic numbers: build a polynomial that has the result as a root, then
//! narrow the operands until only one of its roots fits.
//!
//! Each operation gives `None` where that polynomial would be too large to factor quickly.

use std::cmp::Ordering;

use super::RealAlgebraic;
use super::real::product_range;
use crate::integer::RemEuclid;
use crate::poly::IntPoly;
use crate::{Budget, Exhausted, Integer, Rational};

const MOST_DEGREE: usize = 36;
/// On the degree times the length of the coefficients.
const MOST_BITS: usize = 100_000;

type Attempt = Result<Option<RealAlgebraic>, Exhausted>;

impl RealAlgebraic {
    pub fn add(&self, other: &Self, budget: &Budget) -> Attempt {
        let (a, b) = (self.polynomial(), other.polynomial());
        let candidates = match (self.as_rational(), other.as_rational()) {
            (Some(x), Some(y)) => return Ok(Some((x + y).into())),
            _ if !self.combines_with(other) => return Ok(None),
            (Some(_), None) => return other.add(self, budget),
            (None, Some(y)) => Self::roots_of_irreducible(&a.shift_roots(y, budget)?, budget)?,
            (None, None) => Self::real_roots(&a.composed_sum(b, budget)?, budget)?,
        };
        select(candidates, budget, |bits| {
            let (x, y) = (self.bounds(bits), other.bounds(bits));
            (x.0 + y.0, x.1 + y.1)
        })
    }

    pub fn sub(&self, other: &Self, budget: &Budget) -> Attempt {
        if self == other {
            return Ok(Some(0.into()));
        }
        self.add(&other.neg(), budget)
    }

    pub fn mul(&self, other: &Self, budget: &Budget) -> Attempt {
        let (a, b) = (self.polynomial(), other.polynomial());
        let candidates = match (self.as_rational(), other.as_rational()) {
            (Some(x), Some(y)) => return Ok(Some((x * y).into())),
            (Some(_), None) => return other.mul(self, budget),
            (None, Some(y)) if y.is_zero() => return Ok(Some(other.clone())),
            _ if self == other => return self.pow(2, budget),
            _ if !self.combines_with(other) => return Ok(None),
            (None, Some(y)) => Self::roots_of_irreducible(&a.scale_roots(y), budget)?,
            (None, None) => Self::real_roots(&a.composed_product(b, budget)?, budget)?,
        };
        select(candidates, budget, |bits| {
            product_range(&self.bounds(bits), &other.bounds(bits))
        })
    }

    fn combines_with(&self, other: &Self) -> bool {
        let bits = self.degree() * other.polynomial().height_bits()
            + other.degree() * self.polynomial().height_bits();
        let degree = self.degree() * other.degree();
        degree <= MOST_DEGREE && degree.saturating_mul(bits) <= MOST_BITS
    }

    /// `None` for zero.
    pub fn recip(&self, budget: &Budget) -> Attempt {
        if self.sign().is_eq() {
            return Ok(None);
        }
        let candidates = Self::roots_of_irreducible(&self.polynomial().reversed(), budget)?;
        select(candidates, budget, |bits| {
            let (low, high) = self.bounds(bits);
            (Rational::ONE / high, Rational::ONE / low)
        })
    }

    /// `None` also for a negative power of zero.
    pub fn pow(&self, exponent: i64, budget: &Budget) -> Attempt {
        let power = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
        let size = self.degree() * (self.polynomial().height_bits() + self.degree());
        if power == 0 {
            return Ok(Some(1.into()));
        } else if size.saturating_mul(power) > MOST_BITS {
            return Ok(None);
        }
        let poly = self.polynomial().power_of_roots(power, budget)?;
        // That is a power of the result's minimal polynomial.
        let candidates = Self::roots_of_irreducible(&poly.square_free_part(budget)?, budget)?;
        let result = select(candidates, budget, |bits| {
            power_range(self.bounds(bits), power)
        })?;
        match result {
            Some(result) if exponent < 0 => result.recip(budget),
            _ => Ok(result),
        }
    }

    /// The real root, with the sign of this number. `None` also for an even root of a negative.
    pub fn nth_root(&self, n: u32, budget: &Budget) -> Attempt {
        let (n, poly) = (n as usize, self.polynomial());
        let degree = self.degree().saturating_mul(n);
        if !(1..=MOST_DEGREE).contains(&degree) || degree * poly.height_bits() > MOST_BITS {
            return Ok(None);
        }
        let mut candidates = Self::real_roots(&poly.inflate(n), budget)?;
        candidates.retain(|root| root.sign() == self.sign());
        if self.sign().is_lt() && n % 2 == 0 {
            return Ok(None);
        }
        narrow(candidates, budget, |root, bits| {
            overlap(&power_range(root.bounds(bits), n), &self.bounds(bits))
        })
    }

    /// `cos(pi * turns)`.
    pub fn cos_pi(turns: &Rational, budget: &Budget) -> Attempt {
        // The angle is 2*pi*k/n in lowest terms.
        let fraction = turns / Rational::from(2);
        let n = usize::try_from(fraction.denominator()).unwrap_or(usize::MAX);
        if n > 10 * MOST_DEGREE {
            return Ok(None);
        } else if n <= 2 {
            return Ok(Some(if n == 1 { 1 } else { -1 }.into()));
        }
        let k = usize::try_from(fraction.numerator().rem_euclid(Integer::from(n))).unwrap_or(0);
        let coprime = |j: &usize| dashu_base::Gcd::gcd(*j, n) == 1;
        let half = (1..=n / 2).filter(coprime).count();
        if half > MOST_DEGREE {
            return Ok(None);
        }
        // Divided by z^half, the cyclotomic polynomial is a sum of terms z^j + z^-j = 2*T_j(x).
        let cyclotomic = IntPoly::cyclotomic(n, budget)?;
        let twice_x = IntPoly::from_i64(&[0, 2]);
        let (mut previous, mut chebyshev) = (IntPoly::from_i64(&[2]), twice_x.clone());
        let mut minimal = IntPoly::constant(cyclotomic.coefficient(half));
        for c in &cyclotomic.coefficients()[half + 1..] {
            minimal = &minimal + &chebyshev.scale(c);
            let next = &(&twice_x * &chebyshev) - &previous;
            (previous, chebyshev) = (chebyshev, next);
        }
        let smaller = (k.min(n - k) + 1..=n / 2).filter(coprime).count();
        Ok(Self::roots_of_irreducible(&minimal, budget)?
            .into_iter()
            .nth(smaller))
    }

    pub fn abs(&self) -> Self {
        match self.sign() {
            Ordering::Less => self.neg(),
            _ => self.clone(),
        }
    }
}

/// For ends of one sign.
fn power_range((low, high): (Rational, Rational), power: usize) -> (Rational, Rational) {
    let raise = |end: Rational| {
        Rational::from_parts(end.numerator().pow(power), end.denominator().pow(power))
    };
    let (a, b) = (raise(low), raise(high));
    if a <= b { (a, b) } else { (b, a) }
}

fn overlap(a: &(Rational, Rational), b: &(Rational, Rational)) -> bool {
    a.0 <= b.1 && b.0 <= a.1
}

/// The candidate that lies in every enclosure.
fn select(
    candidates: Vec<RealAlgebraic>,
    budget: &Budget,
    enclose: impl Fn(usize) -> (Rational, Rational),
) -> Attempt {
    narrow(candidates, budget, |root, bits| {
        overlap(&root.bounds(bits), &enclose(bits))
    })
}

fn narrow(
    mut candidates: Vec<RealAlgebraic>,
    budget: &Budget,
    fits: impl Fn(&RealAlgebraic, usize) -> bool,
) -> Attempt {
    let mut bits = 32;
    while candidates.len() > 1 {
        budget.poll()?;
        candidates.retain(|root| fits(root, bits));
        bits *= 2;
    }
    Ok(candidates.pop())
}
