//! Infeasibility of polynomial inequalities, with each monomial taken as an unknown of its own:
//! Fourier–Motzkin elimination, rounding the rows whose unknowns are all integers.

use std::collections::BTreeSet;

use veracas_numeric::Rational;
use veracas_numeric::integer::Abs;

use super::signs::sign_of;
use super::tower::{Atom, PI, Step, Tower};
use super::value::ratio;
use crate::Signs;
use crate::poly::{Monomial, Poly};

const MOST_ROWS: usize = 300;
const MOST_TERMS: usize = 24;

/// `poly > 0` if strict, else `poly >= 0`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    poly: Poly,
    strict: bool,
}

fn rows_for(poly: &Poly, signs: Signs) -> Vec<Row> {
    let strict = !signs.may_be(Signs::ZERO);
    let sides = [
        (Signs::NON_NEGATIVE, poly.clone()),
        (Signs::NON_POSITIVE, -poly),
    ];
    sides
        .into_iter()
        .filter(|(side, _)| signs.is_within(*side))
        .map(|(_, poly)| Row { poly, strict })
        .collect()
}

fn unknowns(poly: &Poly) -> impl Iterator<Item = &Monomial> {
    poly.terms()
        .map(|(monomial, _)| monomial)
        .filter(|monomial| !monomial.is_one())
}

fn coefficient(poly: &Poly, of: &Monomial) -> Rational {
    poly.terms()
        .find(|(monomial, _)| *monomial == of)
        .map_or(Rational::ZERO, |(_, coefficient)| coefficient)
}

impl Tower<'_> {
    /// The signs that the linear relaxation of the facts leaves to a real atom.
    pub fn linear_signs(&mut self, atom: Atom) -> Step<Signs> {
        let poly = self.poly(atom);
        if poly.term_count() > MOST_TERMS {
            return Ok(Signs::ANY);
        }
        let facts = self.facts_about(&poly)?;
        let mut possible = Signs::NONE;
        for sign in [Signs::NEGATIVE, Signs::ZERO, Signs::POSITIVE] {
            if self.atoms[atom].signs.may_be(sign)
                && !self.is_infeasible([facts.clone(), rows_for(&poly, sign)].concat())?
            {
                possible = possible | sign;
            }
        }
        Ok(possible)
    }

    /// The rows linked to `poly` through shared monomials, all of which are real.
    fn facts_about(&mut self, poly: &Poly) -> Step<Vec<Row>> {
        let pi = Poly::variable(PI);
        let mut pool = rows_for(
            &(&pi - Poly::constant(ratio(103_993, 33_102))),
            Signs::POSITIVE,
        );
        pool.extend(rows_for(
            &(pi - Poly::constant(ratio(104_348, 33_215))),
            Signs::NEGATIVE,
        ));
        for state in self
            .atoms
            .iter()
            .filter(|state| state.informative && state.poly.term_count() <= MOST_TERMS)
        {
            pool.extend(rows_for(&state.poly, state.signs));
        }
        for (product, allowed) in self.constraints.clone() {
            if product.is_polynomial()
                && product.entries().map(|(_, exponent)| exponent).sum::<i64>() <= 4
            {
                pool.extend(rows_for(&self.expand(&product)?, allowed));
            }
        }
        // The system is linear, so it holds of the real parts too: only the signs of monomials need them real.
        let mut linked: BTreeSet<Monomial> = unknowns(poly).cloned().collect();
        let mut rows = Vec::new();
        loop {
            self.charge(4 * pool.len() as u64)?;
            let (near, far): (Vec<_>, Vec<_>) = pool
                .into_iter()
                .partition(|row| unknowns(&row.poly).any(|monomial| linked.contains(monomial)));
            if near.is_empty() {
                break;
            }
            linked.extend(near.iter().flat_map(|row| unknowns(&row.poly)).cloned());
            rows.extend(near);
            pool = far;
        }
        for monomial in linked {
            let term = Poly::term(monomial, Rational::ONE);
            rows.extend(rows_for(&term, self.signs_by_terms(&term)));
        }
        Ok(rows)
    }

    fn is_infeasible(&self, mut rows: Vec<Row>) -> Step<bool> {
        loop {
            let distinct: BTreeSet<Row> = rows.iter().map(|row| self.tightened(row)).collect();
            let fails = |row: &Row| {
                row.poly
                    .as_constant()
                    .is_some_and(|value| value < Rational::ZERO || (row.strict && value.is_zero()))
            };
            if distinct.iter().any(fails) {
                return Ok(true);
            }
            let candidates: BTreeSet<&Monomial> = distinct
                .iter()
                .flat_map(|row| unknowns(&row.poly))
                .collect();
            self.charge((8 * distinct.len() * candidates.len()) as u64)?;
            let bounds = |monomial: &Monomial, sign: Signs| -> Vec<(Rational, &Row)> {
                let all = distinct
                    .iter()
                    .map(|row| (coefficient(&row.poly, monomial), row));
                all.filter(|(by, _)| sign_of(by) == sign).collect()
            };
            let pairs = |monomial: &Monomial| {
                bounds(monomial, Signs::POSITIVE).len() * bounds(monomial, Signs::NEGATIVE).len()
            };
            let next = candidates
                .into_iter()
                .min_by_key(|monomial| (self.is_integer_monomial(monomial), pairs(monomial)));
            let Some(next) = next.filter(|next| pairs(next) <= MOST_ROWS) else {
                return Ok(false);
            };
            rows = bounds(next, Signs::ZERO)
                .into_iter()
                .map(|(_, row)| row.clone())
                .collect();
            for (up, lower) in bounds(next, Signs::POSITIVE) {
                for (down, upper) in bounds(next, Signs::NEGATIVE) {
                    rows.push(Row {
                        poly: lower.poly.scale(&-down) + upper.poly.scale(&up),
                        strict: lower.strict || upper.strict,
                    });
                }
            }
        }
    }

    /// Scaled to a normal form, and rounded if its unknowns are integers.
    fn tightened(&self, row: &Row) -> Row {
        let offset = coefficient(&row.poly, &Monomial::one());
        let varying = &row.poly - Poly::constant(offset.clone());
        if varying.is_zero() {
            return row.clone();
        }
        let scale = Rational::ONE / varying.content().abs();
        let (varying, offset) = (varying.scale(&scale), offset * scale);
        if !unknowns(&varying).all(|monomial| self.is_integer_monomial(monomial)) {
            return Row {
                poly: varying + Poly::constant(offset),
                strict: row.strict,
            };
        }
        let rounded = if row.strict {
            Rational::from(offset.ceil()) - Rational::ONE
        } else {
            offset.floor().into()
        };
        Row {
            poly: varying + Poly::constant(rounded),
            strict: false,
        }
    }
}
