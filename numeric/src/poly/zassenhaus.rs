//! Factoring in `Z[x]`: factor modulo a prime, lift, and try products of the lifted factors
//! (Zassenhaus, 1969), with the cheap tests of Abbott, Shoup and Zimmermann, "Factorization in
//! Z[x]: the searching phase" (2000).

use std::cell::RefCell;

use super::hensel::{centred, lift};
use super::{IntPoly, ModPoly};
use crate::integer::{Abs, BitTest, gcd};
use crate::primes::{primes_from, residue};
use crate::{Budget, Exhausted, Integer, Natural};

const PRIMES_COMPARED: usize = 5;
/// Above this degree the last few irreducible polynomials are remembered.
const MOST_DEGREE_FORGOTTEN: usize = 8;
const MOST_REMEMBERED: usize = 16;
const MOST_REMEMBERED_BITS: usize = 1 << 22;

thread_local! {
    /// A call meets the polynomial of a `root_of` many times.
    static IRREDUCIBLE: RefCell<Vec<IntPoly>> = const { RefCell::new(Vec::new()) };
}

fn remember(poly: &IntPoly) {
    let length = poly.coefficients().len();
    if length > MOST_DEGREE_FORGOTTEN + 1
        && length * (64 + poly.height_bits()) < MOST_REMEMBERED_BITS
    {
        IRREDUCIBLE.with_borrow_mut(|known| {
            known.truncate(MOST_REMEMBERED - 1);
            known.insert(0, poly.clone());
        });
    }
}

impl IntPoly {
    /// The signed content, and the irreducible factors by rising degree, with multiplicities.
    /// Factors are primitive, with a positive leading coefficient.
    pub fn factor(&self, budget: &Budget) -> Result<(Integer, Vec<(Self, u32)>), Exhausted> {
        if self.degree() > Some(MOST_DEGREE_FORGOTTEN) {
            let primitive = self.primitive();
            if IRREDUCIBLE.with_borrow(|known| known.contains(&primitive)) {
                return Ok((self.content(), vec![(primitive, 1)]));
            }
        }
        let mut factors = Vec::new();
        let zeros = self
            .coefficients()
            .iter()
            .take_while(|c| c.is_zero())
            .count();
        if zeros > 0 {
            factors.push((Self::from_i64(&[0, 1]), zeros as u32));
        }
        let rest = Self::new(self.coefficients()[zeros..].to_vec());
        if is_plainly_irreducible(&rest) {
            factors.push((rest.primitive(), 1));
        } else {
            for (part, multiplicity) in rest.square_free(budget)? {
                let irreducibles = split(&part, budget)?;
                irreducibles.iter().for_each(remember);
                factors.extend(irreducibles.into_iter().map(|f| (f, multiplicity)));
            }
        }
        factors.sort_by_cached_key(|(factor, _)| {
            let highest_first: Vec<_> = factor.coefficients().iter().rev().cloned().collect();
            (factor.degree(), highest_first)
        });
        Ok((self.content(), factors))
    }
}

/// Linear, or quadratic with a short discriminant that is no square.
fn is_plainly_irreducible(poly: &IntPoly) -> bool {
    match poly.coefficients() {
        [_, _] => true,
        [c, b, a] => i128::try_from(b * b - a * c * 4).is_ok_and(|discriminant| {
            discriminant < 0 || discriminant.isqrt().pow(2) != discriminant
        }),
        _ => false,
    }
}

/// For a primitive square-free polynomial with a constant term.
fn split(poly: &IntPoly, budget: &Budget) -> Result<Vec<IntPoly>, Exhausted> {
    // Factors of q(y) give factors of q(x^k), which leaves smaller searches.
    let (inner, step) = poly.deflate();
    let pieces = if step > 1 && inner.degree() > Some(1) {
        let factors = split(&inner, budget)?;
        factors.iter().map(|piece| piece.inflate(step)).collect()
    } else {
        vec![poly.clone()]
    };
    let mut factors = Vec::new();
    for piece in pieces {
        if piece.degree() == Some(1) || is_eisenstein(&piece) || is_eisenstein(&piece.reversed()) {
            factors.push(piece);
        } else if let Some(cyclotomics) = piece.split_unit_binomial(budget)? {
            factors.extend(cyclotomics);
        } else {
            factors.extend(search(piece, budget)?);
        }
    }
    Ok(factors)
}

fn is_eisenstein(poly: &IntPoly) -> bool {
    let lower = poly.coefficients().iter().rev().skip(1);
    let common = lower.fold(Integer::ZERO, |common, c| gcd(&common, c));
    let constant = poly.coefficient(0);
    !common.is_one()
        && primes_from(2)
            .take(50)
            .any(|p| residue(&common, p) == 0 && residue(&constant, p * p) != 0)
}

/// The factors modulo the best of a few primes, and as a bit set the degrees that every one of
/// those primes allows a true factor. `None` if they allow only the whole.
fn modular_factors(
    poly: &IntPoly,
    budget: &Budget,
) -> Result<Option<(Vec<ModPoly>, Natural)>, Exhausted> {
    let degree = poly.degree().unwrap_or(0);
    let mut degrees = (Natural::ONE << (degree + 1)) - Natural::ONE;
    let mut splittings = Vec::new();
    for prime in primes_from(3) {
        budget.poll()?;
        let image = poly.reduce(prime).monic();
        if image.degree() != Some(degree) || !image.gcd(&image.derivative(), budget)?.is_constant()
        {
            continue;
        }
        let groups = image.distinct_degrees(budget)?;
        let (mut sums, mut count) = (Natural::ONE, 0);
        for (group, each) in &groups {
            for _ in 0..group.degree().unwrap_or(0) / each {
                sums |= &sums << *each;
                count += 1;
            }
        }
        degrees &= sums;
        if degrees.count_ones() == 2 {
            return Ok(None);
        }
        splittings.push((count, groups));
        if splittings.len() == PRIMES_COMPARED || (count <= 6 && degree <= 12) {
            break;
        }
    }
    let mut factors = Vec::new();
    for (group, each) in splittings.into_iter().min().unwrap_or_default().1 {
        factors.extend(group.split_equal_degree(each, budget)?);
    }
    Ok(Some((factors, degrees)))
}

fn search(poly: IntPoly, budget: &Budget) -> Result<Vec<IntPoly>, Exhausted> {
    let Some((images, degrees)) = modular_factors(&poly, budget)? else {
        return Ok(vec![poly]);
    };
    // Mignotte: a factor, scaled to the leading coefficient of the whole, has shorter coefficients.
    let bits = poly.norm_bits() + poly.coefficients().len() + 16;
    let prime = images[0].prime();
    let exponent = (bits as f64 / (prime as f64).log2()) as usize + 1;
    let mut search = Search {
        lifted: lift(&poly, &images, exponent, budget)?,
        modulus: Integer::from(prime).pow(exponent),
        trace_bits: poly.norm_bits() + poly.coefficients().len().bit_len(),
        degrees,
        rest: poly,
        budget,
    };
    let mut factors = Vec::new();
    let mut size = 1;
    while 2 * size <= search.lifted.len() {
        match search.extend(&mut Vec::new(), size, &Integer::ZERO)? {
            Some(factor) => factors.push(factor),
            None => size += 1,
        }
    }
    factors.push(search.rest);
    Ok(factors)
}

struct Search<'a> {
    rest: IntPoly,
    lifted: Vec<IntPoly>,
    modulus: Integer,
    /// Bounds the second highest coefficient of a scaled factor.
    trace_bits: usize,
    degrees: Natural,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Finds and removes a true factor made of `size` lifted ones, starting with those `chosen`.
    fn extend(
        &mut self,
        chosen: &mut Vec<usize>,
        size: usize,
        trace: &Integer,
    ) -> Result<Option<IntPoly>, Exhausted> {
        if chosen.len() == size {
            return Ok(self.try_product(chosen, trace));
        }
        self.budget.poll()?;
        let first = chosen.last().map_or(0, |last| last + 1);
        for next in first..=self.lifted.len() - (size - chosen.len()) {
            let coefficients = self.lifted[next].coefficients();
            let trace = trace + &coefficients[coefficients.len() - 2];
            chosen.push(next);
            if let Some(factor) = self.extend(chosen, size, &trace)? {
                return Ok(Some(factor));
            }
            chosen.pop();
        }
        Ok(None)
    }

    fn try_product(&mut self, chosen: &[usize], trace: &Integer) -> Option<IntPoly> {
        let parts = || chosen.iter().map(|&k| &self.lifted[k]);
        let (leading, modulus) = (self.rest.leading(), &self.modulus);
        if !self.degrees.bit(parts().filter_map(IntPoly::degree).sum())
            || centred(&(trace * &leading), modulus).abs().bit_len() > self.trace_bits
        {
            return None;
        }
        let constant = parts().fold(leading.clone(), |product, part| {
            centred(&(product * &part.coefficients()[0]), modulus)
        });
        if constant.is_zero() || !(&leading * self.rest.coefficient(0) % constant).is_zero() {
            return None;
        }
        let factor = parts()
            .fold(IntPoly::constant(leading), |product, part| {
                (&product * part).centred(modulus)
            })
            .primitive();
        self.rest = self.rest.div_exact(&factor)?;
        for &used in chosen.iter().rev() {
            self.lifted.remove(used);
        }
        Some(factor)
    }
}
