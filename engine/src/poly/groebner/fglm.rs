//! Changing the basis of a zero-dimensional ideal to lex, by linear algebra in the quotient ring
//! (Faugère, Gianni, Lazard and Mora, J. Symbolic Computation 16, 1993).

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Rational};

use super::ordered::{Ordered, Ring};
use super::remainder;
use crate::poly::{Monomial, Poly};

pub(super) fn to_lex(
    ring: &Ring,
    basis: &[Ordered],
    budget: &Budget,
) -> Result<Vec<Poly>, Exhausted> {
    // Monomials to visit, each with a polynomial congruent to it.
    let mut pending = BTreeMap::from([(Monomial::one(), Poly::one())]);
    // Monic normal forms by their first monomial, each with the combination that it came from.
    let mut echelon: BTreeMap<Monomial, (Poly, Poly)> = BTreeMap::new();
    let mut found: Vec<(Monomial, Poly)> = Vec::new();
    while let Some((monomial, congruent)) = pending.pop_first() {
        if found.iter().any(|(leading, _)| leading.divides(&monomial)) {
            continue;
        }
        let form = remainder(ring, &congruent, basis, budget)?;
        let (mut rest, mut source) = (form.clone(), Poly::term(monomial.clone(), Rational::ONE));
        let first = |poly: &Poly| poly.terms().next().map(|(m, _)| m.clone());
        while let Some((row, row_source)) = first(&rest).and_then(|m| echelon.get(&m)) {
            budget.poll()?;
            let factor = rest.leading_coefficient();
            (rest, source) = (
                rest - row.scale(&factor),
                source - row_source.scale(&factor),
            );
        }
        let Some(pivot) = first(&rest) else {
            found.push((monomial, source));
            continue;
        };
        let scale = Rational::ONE / rest.leading_coefficient();
        echelon.insert(pivot, (rest.scale(&scale), source.scale(&scale)));
        for &var in ring.variables() {
            let step = Monomial::power(var, 1);
            pending
                .entry(monomial.times(&step))
                .or_insert_with(|| form.times_monomial(&step));
        }
    }
    Ok(found.into_iter().rev().map(|(_, member)| member).collect())
}
