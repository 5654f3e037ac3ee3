//! The heuristic gcd: evaluate at a large integer, take the gcd there, and read the polynomial off
//! its digits (Char, Geddes and Gonnet, J. Symbolic Computation 7, 1989).

use veracas_numeric::integer::gcd as integer_gcd;
use veracas_numeric::{Budget, Exhausted, Integer};

use crate::poly::Monomial;
use crate::poly::integral::{ZPoly, symmetric};

/// The integers grow with the product of the degrees; past this, interpolation is faster.
const MAX_BITS: f64 = 40_000.0;

/// A primitive guess at the gcd, or `None` if the integers would be too long.
pub(super) fn candidate(a: &ZPoly, b: &ZPoly, budget: &Budget) -> Result<Option<ZPoly>, Exhausted> {
    let size = |poly: &ZPoly| {
        let slots: f64 = poly
            .degrees()
            .values()
            .map(|&d| f64::from(d) + 1.0)
            .product();
        slots * (poly.height_bits() + 16) as f64
    };
    if size(a).max(size(b)) > MAX_BITS {
        return Ok(None);
    }
    Ok(Some(guess(a, b, budget)?.primitive()))
}

fn guess(a: &ZPoly, b: &ZPoly, budget: &Budget) -> Result<ZPoly, Exhausted> {
    let content = integer_gcd(&a.content(), &b.content());
    let first = a.terms.first().and_then(|(m, _)| m.powers().next());
    let Some((var, _)) = first.filter(|_| !b.is_constant()) else {
        return Ok(ZPoly::constant(content));
    };
    let (a, b) = (a.primitive(), b.primitive());
    // The spare bits leave room for a chance common factor of the two values.
    let base = (Integer::ONE << (a.height_bits().min(b.height_bits()) + 12) as usize) + 37;
    let values = guess(
        &a.evaluate(var, &base, budget)?,
        &b.evaluate(var, &base, budget)?,
        budget,
    )?;
    let mut terms = Vec::new();
    for (monomial, mut value) in values.terms {
        let mut exponent = 0;
        while !value.is_zero() {
            let digit = symmetric(&value, &base);
            value = (value - &digit) / &base;
            terms.push((monomial.times(&Monomial::power(var, exponent)), digit));
            exponent += 1;
        }
    }
    Ok(ZPoly::from_terms(terms).primitive().scale(&content))
}
