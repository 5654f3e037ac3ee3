//! Rational linear relations among values, by Gaussian elimination on their numerators.

use std::collections::BTreeMap;

use veracas_numeric::Rational;

use super::tower::{Step, Tower};
use super::value::Value;
use crate::poly::Poly;

/// Rational coefficients, by the number of a generator.
pub(super) type Combination = BTreeMap<usize, Rational>;

/// Values with no known rational relation, each with what the caller keeps about it.
#[derive(Clone)]
pub(super) struct Span<T> {
    pub generators: Vec<(Value, T)>,
    denominator: Value,
    /// Each polynomial is its combination of the generators, times the denominator.
    /// No two have the same leading monomial.
    rows: Vec<(Poly, Combination)>,
}

impl<T> Default for Span<T> {
    fn default() -> Self {
        Self {
            generators: Vec::new(),
            denominator: 1.into(),
            rows: Vec::new(),
        }
    }
}

impl<'a> Tower<'a> {
    /// Writes `value` in the generators of a span. If it is outside it becomes one, with `data`.
    pub fn express<T>(
        &mut self,
        select: for<'t> fn(&'t mut Tower<'a>) -> &'t mut Span<T>,
        value: &Value,
        data: T,
    ) -> Step<Combination> {
        let mut span = std::mem::take(select(self));
        let combination = span.express(self, value, data);
        *select(self) = span;
        combination
    }
}

impl<T> Span<T> {
    fn express(&mut self, tower: &mut Tower, value: &Value, data: T) -> Step<Combination> {
        if let Some(known) = self.generators.iter().position(|(own, _)| own == value) {
            return Ok([(known, Rational::ONE)].into());
        }
        let mut cleared = tower.factorise_denominator(value)?;
        cleared.absorb(&self.denominator)?;
        let missing = Value::product(
            cleared
                .entries()
                .map(|(atom, exponent)| (atom, (-exponent).max(0))),
        );
        if !missing.powers.is_empty() {
            let factor = tower.expand(&missing)?;
            let mut widened = Self::default();
            for (poly, combination) in &self.rows {
                let row = widened.eliminate(
                    tower,
                    tower.poly_product(poly, &factor)?,
                    combination.clone(),
                )?;
                widened.rows.extend((!row.0.is_zero()).then_some(row));
            }
            cleared.absorb(&missing)?;
            let mut denominator = self.denominator.clone();
            denominator.absorb(&missing)?;
            (self.rows, self.denominator) = (widened.rows, denominator);
        }
        let own = self.generators.len();
        let numerator = tower.expand(&cleared)?;
        let (rest, mut combination) =
            self.eliminate(tower, numerator, [(own, Rational::ONE)].into())?;
        if rest.is_zero() {
            combination.remove(&own);
            return Ok(combination
                .into_iter()
                .filter(|(_, by)| !by.is_zero())
                .map(|(index, by)| (index, -by))
                .collect());
        }
        self.rows.push((rest, combination));
        self.generators.push((value.clone(), data));
        Ok([(own, Rational::ONE)].into())
    }

    fn eliminate(
        &self,
        tower: &Tower,
        mut poly: Poly,
        mut combination: Combination,
    ) -> Step<(Poly, Combination)> {
        let leader = |poly: &Poly| poly.terms().next().map(|(monomial, _)| monomial.clone());
        loop {
            tower.charge((self.rows.len() + poly.term_count()) as u64)?;
            let lead = leader(&poly);
            let Some((row, own)) = self.rows.iter().find(|(row, _)| leader(row) == lead) else {
                return Ok((poly, combination));
            };
            let by = poly.leading_coefficient() / row.leading_coefficient();
            poly = poly - row.scale(&by);
            for (index, coefficient) in own {
                *combination.entry(*index).or_insert(Rational::ZERO) -= coefficient * &by;
            }
        }
    }
}

impl Tower<'_> {
    fn factorise_denominator(&mut self, value: &Value) -> Step<Value> {
        let below = self.factorise(&Value::product(
            value.entries().filter(|&(_, exponent)| exponent < 0),
        ))?;
        let above = Value::product(value.entries().filter(|&(_, exponent)| exponent > 0))
            .scale(&value.unit);
        self.multiply(&above, &below)
    }
}
