//! Multiplying out, modulo the relations. Every product is paid for before it is made.

use rustc_hash::FxHashMap;

use super::tower::{Atom, Halt, Step, Tower};
use super::value::{Value, bits};
use crate::poly::{Monomial, Poly};

const LARGEST_DEGREE: u64 = 1 << 22;

/// The count of terms, long coefficients counting for several.
pub(super) fn weight(poly: &Poly) -> u64 {
    poly.terms()
        .map(|(_, coefficient)| 1 + bits(&coefficient) / 512)
        .sum()
}

impl Tower<'_> {
    /// Multiplies out a value that has no denominator.
    pub fn expand(&mut self, value: &Value) -> Step<Poly> {
        self.expand_with(value, &mut FxHashMap::default())
    }

    pub fn expand_with(
        &mut self,
        value: &Value,
        powers: &mut FxHashMap<(Atom, i64), Poly>,
    ) -> Step<Poly> {
        self.charge(4 + value.powers.len() as u64)?;
        let (mut monomial, mut factors, mut degree) = (Vec::new(), Vec::new(), 0u64);
        for (atom, exponent) in value.entries() {
            let count = u32::try_from(exponent).map_err(|_| Halt::GaveUp)?;
            degree = degree.saturating_add(
                self.atoms[atom]
                    .poly
                    .total_degree()
                    .max(1)
                    .saturating_mul(count.into()),
            );
            if degree > LARGEST_DEGREE {
                return Err(Halt::GaveUp);
            }
            if let Some(var) = self.atoms[atom].var {
                monomial.push((var, count));
                continue;
            }
            if let std::collections::hash_map::Entry::Vacant(slot) = powers.entry((atom, exponent))
            {
                slot.insert(self.poly_power(&self.poly(atom), count)?);
            }
            factors.push((atom, exponent));
        }
        factors.sort_by_key(|key| powers[key].term_count());
        let mut product = self.reduce(Poly::term(Monomial::new(monomial), value.unit.clone()))?;
        for key in factors {
            product = self.poly_product(&product, &powers[&key])?;
        }
        Ok(product)
    }

    fn plain_product(&self, a: &Poly, b: &Poly) -> Step<Poly> {
        self.charge(weight(a).saturating_mul(weight(b)))?;
        Ok(a.times(b, self.budget())?)
    }

    pub fn poly_product(&self, a: &Poly, b: &Poly) -> Step<Poly> {
        self.reduce(self.plain_product(a, b)?)
    }

    fn poly_power(&self, base: &Poly, exponent: u32) -> Step<Poly> {
        if exponent <= 1 {
            return if exponent == 0 {
                Ok(Poly::one())
            } else {
                self.reduce(base.clone())
            };
        }
        // Squaring pays for a dense power; a sparse one grows faster than its halves' product.
        if exponent.is_multiple_of(2) && base.term_count() <= 3 {
            let half = self.poly_power(base, exponent / 2)?;
            return self.poly_product(&half, &half);
        }
        if base.term_count() <= 3 {
            return self.poly_product(&self.poly_power(base, exponent - 1)?, base);
        }
        (1..exponent).try_fold(base.clone(), |power, _| self.poly_product(&power, base))
    }

    /// The remainder modulo the relations.
    pub fn reduce(&self, mut poly: Poly) -> Step<Poly> {
        loop {
            let excess = poly.degrees().into_iter().rev().find_map(|(var, degree)| {
                self.relations
                    .get(&var)
                    .filter(|relation| degree >= relation.degree)
                    .map(|relation| (var, relation))
            });
            let Some((var, relation)) = excess else {
                return Ok(poly);
            };
            let mut parts = Vec::new();
            for (exponent, coefficient) in poly.collect(var) {
                let lowered =
                    coefficient.times_monomial(&Monomial::power(var, exponent % relation.degree));
                parts.push(self.plain_product(
                    &lowered,
                    &self.poly_power(&relation.poly, exponent / relation.degree)?,
                )?);
            }
            poly = parts.into_iter().sum();
        }
    }
}
