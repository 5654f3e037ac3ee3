//! Polynomials modulo a prime, and their images in two variables at successive powers of a point.

use rustc_hash::FxHashMap;

use crate::poly::Monomial;
use crate::poly::integral::ZPoly;
use crate::poly::word::{Powers, Prime};

/// Terms in the first and the last variable: the two exponents, and the coefficient.
pub(in crate::poly) type Plane = Vec<([u32; 2], u64)>;

/// Ascending lexicographically. A coefficient may be zero.
pub(super) struct Terms {
    /// The number of variables.
    width: usize,
    exponents: Vec<u32>,
    values: Vec<u64>,
}

impl Terms {
    pub fn empty(width: usize) -> Self {
        Self {
            width,
            exponents: Vec::new(),
            values: Vec::new(),
        }
    }

    /// `vars` are all of its variables, in any order.
    pub fn of(poly: &ZPoly, vars: &[usize], prime: Prime) -> Self {
        let places: FxHashMap<usize, usize> = vars.iter().copied().zip(0..).collect();
        let mut exponents = vec![0; poly.len() * vars.len()];
        let mut rows = Vec::with_capacity(poly.len());
        for (row, (monomial, c)) in exponents.chunks_mut(vars.len()).zip(&poly.terms) {
            for (var, exponent) in monomial.powers() {
                row[places[&var]] = exponent;
            }
            rows.push((&*row, prime.reduce(c)));
        }
        // Only the first variable is out of turn, so a stable sort by it is enough.
        debug_assert!(vars[1..].is_sorted());
        rows.reverse();
        rows.sort_by_key(|(row, _)| row[0]);
        let mut terms = Self::empty(vars.len());
        for (row, value) in rows {
            terms.push(&[], row, value);
        }
        terms
    }

    pub fn to_poly(&self, vars: &[usize]) -> ZPoly {
        let monomial = |row: &[u32]| Monomial::new(vars.iter().copied().zip(row.iter().copied()));
        ZPoly::from_terms(self.iter().map(|(row, c)| (monomial(row), c.into())))
    }

    pub fn push(&mut self, head: &[u32], tail: &[u32], value: u64) {
        self.exponents.extend_from_slice(head);
        self.exponents.extend_from_slice(tail);
        self.values.push(value);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u32], u64)> {
        self.exponents
            .chunks(self.width)
            .zip(self.values.iter().copied())
    }

    pub fn with_last_fixed(&self, at: u64, prime: Prime) -> Self {
        let (mut fixed, powers) = (Self::empty(self.width - 1), Powers::of(at, prime));
        let mut previous = None;
        for (row, value) in self.iter() {
            let (head, last) = row.split_at(fixed.width);
            let value = prime.mul(value, powers.get(last[0]));
            match fixed.values.last_mut() {
                Some(sum) if previous == Some(head) => *sum = prime.add(*sum, value),
                _ => fixed.push(head, &[], value),
            }
            previous = Some(head);
        }
        fixed
    }

    /// The value of each monomial, where the variables after the first are `steps` and then 1.
    pub fn ratios(&self, steps: &[Powers], prime: Prime) -> Vec<u64> {
        let ratio = |(row, _): (&[u32], u64)| {
            let powers = row[1..].iter().zip(steps);
            powers.fold(1, |ratio, (&e, step)| prime.mul(ratio, step.get(e)))
        };
        self.iter().map(ratio).collect()
    }
}

/// Each image costs one multiplication a term.
pub(super) struct Walk {
    /// The place in the plane, the value now, and its ratio from one image to the next.
    terms: Vec<[u32; 3]>,
    places: Vec<[u32; 2]>,
}

impl Walk {
    /// A variable after those of the `steps` is the second of the plane.
    pub fn new(poly: &Terms, steps: &[Powers], prime: Prime) -> Self {
        let (mut numbers, mut places) = (FxHashMap::default(), Vec::new());
        let term = |((row, value), ratio): ((&[u32], u64), u64)| {
            let place = [row[0], row.get(steps.len() + 1).copied().unwrap_or(0)];
            let number = *numbers.entry(place).or_insert_with(|| {
                places.push(place);
                places.len() as u32 - 1
            });
            [number, value as u32, ratio as u32]
        };
        let terms = poly.iter().zip(poly.ratios(steps, prime)).map(term);
        Self {
            terms: terms.collect(),
            places,
        }
    }

    pub fn advance(&mut self, prime: Prime) -> Plane {
        let mut sums = vec![0; self.places.len()];
        for [place, value, ratio] in &mut self.terms {
            let next = prime.mul((*value).into(), (*ratio).into());
            *value = next as u32;
            sums[*place as usize] += next;
        }
        let sums = sums.into_iter().map(|sum| prime.residue(sum));
        self.places.iter().copied().zip(sums).collect()
    }
}

/// The coefficients in the first variable, lowest first, with a value for the second. The last is
/// zero if the degree drops.
pub(in crate::poly) fn line(plane: &Plane, at: &Powers, prime: Prime) -> Vec<u64> {
    let mut dense = vec![
        0;
        plane
            .last()
            .map_or(0, |([power, _], _)| *power as usize + 1)
    ];
    for &([power, other], value) in plane {
        dense[power as usize] += prime.mul(value, at.get(other));
    }
    dense.into_iter().map(|sum| prime.residue(sum)).collect()
}
