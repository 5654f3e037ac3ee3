//! A real algebraic number: its minimal polynomial, and an interval that holds no other root.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::isolate::isolate;
use super::refine::refine;
use super::simplest_between;
use crate::poly::IntPoly;
use crate::{Budget, Exhausted, Integer, Rational};

/// Most comparisons need no more than the interval that is stored.
const STORED_BITS: usize = 32;

/// Above this degree the roots of the last few polynomials are remembered.
const MOST_DEGREE_FORGOTTEN: usize = 8;
const MOST_REMEMBERED: usize = 16;
const MOST_REMEMBERED_BITS: usize = 1 << 24;

thread_local! {
    /// A call meets the polynomial of a `root_of` many times.
    static RECENT: RefCell<Vec<Vec<RealAlgebraic>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Debug)]
pub struct RealAlgebraic(Arc<Root>);

#[derive(Debug)]
struct Root {
    polynomial: IntPoly,
    index: usize,
    /// How many real roots the polynomial has.
    real_count: usize,
    /// Equal for a rational number; else dyadic, of one sign, and strictly around the root.
    low: Rational,
    high: Rational,
}

impl From<Rational> for RealAlgebraic {
    fn from(value: Rational) -> Self {
        Self(Arc::new(Root {
            polynomial: IntPoly::with_root(&value),
            index: 0,
            real_count: 1,
            low: value.clone(),
            high: value,
        }))
    }
}

impl From<i64> for RealAlgebraic {
    fn from(value: i64) -> Self {
        Rational::from(value).into()
    }
}

impl RealAlgebraic {
    /// The distinct real roots, ascending. The zero polynomial is given none.
    pub fn real_roots(poly: &IntPoly, budget: &Budget) -> Result<Vec<Self>, Exhausted> {
        let mut roots = Vec::new();
        for (factor, _) in poly.factor(budget)?.1 {
            roots.extend(Self::roots_of_irreducible(&factor, budget)?);
        }
        roots.sort();
        Ok(roots)
    }

    /// As [`Self::real_roots`], for a polynomial known to be irreducible over the rationals.
    pub fn roots_of_irreducible(poly: &IntPoly, budget: &Budget) -> Result<Vec<Self>, Exhausted> {
        if let [constant, slope] = poly.coefficients() {
            return Ok(vec![(Rational::from(-constant) / slope).into()]);
        }
        let polynomial = poly.primitive();
        let is_asked = |roots: &&Vec<Self>| *roots[0].polynomial() == polynomial;
        if let Some(roots) = RECENT.with_borrow(|recent| recent.iter().find(is_asked).cloned()) {
            return Ok(roots);
        }
        let mut roots = Vec::new();
        let intervals = isolate(&polynomial, budget)?;
        let real_count = intervals.len();
        for (index, (low, high)) in intervals.into_iter().enumerate() {
            budget.poll()?;
            let (low, high) = refine(&polynomial, low, high, STORED_BITS);
            roots.push(Self(Arc::new(Root {
                polynomial: polynomial.clone(),
                index,
                real_count,
                low,
                high,
            })));
        }
        let length = polynomial.coefficients().len();
        let bits = roots.len() * length * (64 + polynomial.height_bits());
        if length > MOST_DEGREE_FORGOTTEN + 1 && (1..MOST_REMEMBERED_BITS).contains(&bits) {
            RECENT.with_borrow_mut(|recent| {
                recent.truncate(MOST_REMEMBERED - 1);
                recent.insert(0, roots.clone());
            });
        }
        Ok(roots)
    }

    /// The one at `index`, among the real roots ascending and repeated by multiplicity.
    pub fn nth_real_root(
        poly: &IntPoly,
        index: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let mut roots = Vec::new();
        for (factor, multiplicity) in poly.factor(budget)?.1 {
            for root in Self::roots_of_irreducible(&factor, budget)? {
                roots.extend(std::iter::repeat_n(root, multiplicity as usize));
            }
        }
        roots.sort();
        Ok(roots.into_iter().nth(index))
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        (self.degree() == 1).then_some(&self.0.low)
    }

    /// The minimal polynomial: primitive, with a positive leading coefficient.
    pub fn polynomial(&self) -> &IntPoly {
        &self.0.polynomial
    }

    pub fn degree(&self) -> usize {
        self.0.polynomial.degree().unwrap_or(0)
    }

    /// The place among the real roots of the minimal polynomial, ascending from 0.
    pub fn index(&self) -> usize {
        self.0.index
    }

    /// Bounds no further apart than `2^-bits`, both absolutely and relative to the number.
    pub fn bounds(&self, bits: usize) -> (Rational, Rational) {
        let (low, high) = (self.0.low.clone(), self.0.high.clone());
        if bits <= STORED_BITS || self.degree() == 1 {
            return (low, high);
        }
        refine(&self.0.polynomial, low, high, bits)
    }

    pub fn to_f64(&self) -> f64 {
        self.bounds(60).0.to_f64().value()
    }

    pub fn sign(&self) -> Ordering {
        self.0.low.cmp(&Rational::ZERO)
    }

    pub fn neg(&self) -> Self {
        let root = &*self.0;
        Self(Arc::new(Root {
            polynomial: root.polynomial.mirrored().primitive(),
            index: root.real_count - 1 - root.index,
            low: -&root.high,
            high: -&root.low,
            ..*root
        }))
    }

    pub fn floor(&self) -> Integer {
        let candidate = self.0.high.floor();
        if self.cmp_rational(&candidate.clone().into()).is_lt() {
            candidate - 1u8
        } else {
            candidate
        }
    }

    pub fn cmp_rational(&self, other: &Rational) -> Ordering {
        let root = &*self.0;
        if root.low < *other && *other < root.high {
            let same_side = root.polynomial.sign_at(other) == root.polynomial.sign_at(&root.low);
            if same_side {
                Ordering::Greater
            } else {
                Ordering::Less
            }
        } else {
            root.low.cmp(other).then(root.high.cmp(other))
        }
    }

    /// The sign of `poly` at this number.
    pub fn sign_of(&self, poly: &IntPoly, budget: &Budget) -> Result<Ordering, Exhausted> {
        if poly.div_exact(self.polynomial()).is_some() {
            return Ok(Ordering::Equal);
        }
        let mut bits = STORED_BITS;
        loop {
            budget.poll()?;
            let point = self.bounds(bits);
            let mut range = (Rational::ZERO, Rational::ZERO);
            for c in poly.coefficients().iter().rev() {
                let (low, high) = product_range(&range, &point);
                range = (low + c, high + c);
            }
            if range.0 > Rational::ZERO || range.1 < Rational::ZERO {
                return Ok(range.0.cmp(&Rational::ZERO));
            }
            bits *= 2;
        }
    }

    /// A simple rational strictly between this and a larger number.
    pub fn rational_before(&self, larger: &Self) -> Option<Rational> {
        if self >= larger {
            return None;
        }
        let mut bits = STORED_BITS;
        loop {
            let (low, high) = (self.bounds(bits).1, larger.bounds(bits).0);
            if low < high {
                return Some(simplest_between(low, high));
            }
            bits *= 2;
        }
    }
}

pub(super) fn product_range(
    a: &(Rational, Rational),
    b: &(Rational, Rational),
) -> (Rational, Rational) {
    let mut corners = [&a.0 * &b.0, &a.0 * &b.1, &a.1 * &b.0, &a.1 * &b.1];
    corners.sort();
    let [low, _, _, high] = corners;
    (low, high)
}

impl Ord for RealAlgebraic {
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some(value) = other.as_rational() {
            return self.cmp_rational(value);
        }
        if self.polynomial() == other.polynomial() {
            return self.index().cmp(&other.index());
        }
        // Different minimal polynomials share no root, so the bounds must part.
        let mut bits = STORED_BITS;
        loop {
            let (a, b) = (self.bounds(bits), other.bounds(bits));
            if a.1 < b.0 || b.1 < a.0 {
                return a.0.cmp(&b.0);
            }
            bits *= 2;
        }
    }
}

impl PartialOrd for RealAlgebraic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RealAlgebraic {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index() && self.polynomial() == other.polynomial()
    }
}

impl Eq for RealAlgebraic {}

impl Hash for RealAlgebraic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.polynomial(), self.index()).hash(state);
    }
}
