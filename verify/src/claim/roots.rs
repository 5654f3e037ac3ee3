//! Exact places where a term meets a level, as one variable moves and the others stay.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use veracas_engine::poly::RationalFunction;
use veracas_numeric::{Effort, Exhausted, Rational, RealAlgebraic};
use veracas_parser::{Node, Syntax};

use super::algebra;
use super::fractions::{Reader, Unread, within};
use super::point::Coordinate;
use super::problem::{Kind, Problem};

/// Isolating the roots of more than this takes longer than finding them in floats.
const MOST_DEGREE: u32 = 24;

/// All such places, and perhaps others. `None` unless the term is algebraic on this line.
pub(crate) fn at_levels(
    term: &Syntax,
    levels: &[Rational],
    base: &[Coordinate],
    index: usize,
    problem: &Problem,
) -> Result<Option<Vec<Coordinate>>, Exhausted> {
    let budget = problem.budget;
    let mut leaf = |part: &Syntax| {
        let Node::Variable(name) = part.node() else {
            return None;
        };
        let place = problem
            .variables
            .iter()
            .position(|variable| variable.name == *name)?;
        if place == index {
            Some(RationalFunction::variable(0))
        } else {
            base[place]
                .as_rational()
                .cloned()
                .map(RationalFunction::constant)
        }
    };
    let mut reader = Reader::new(&mut leaf, Some(1), budget);
    let mut find = || -> Result<Vec<Coordinate>, Unread> {
        let value = reader.read(term)?;
        let is_simple = !reader.has_roots()
            && value
                .numerator()
                .degree(0)
                .max(value.denominator().degree(0))
                <= 2;
        if !is_simple && levels.len() > 8 {
            return Err(Unread::Beyond);
        }
        let mut found = Vec::new();
        for level in levels {
            for poly in reader.breaks(&(value.numerator() - &value.denominator().scale(level)))? {
                let dense = poly
                    .to_dense(0, budget)?
                    .filter(|_| poly.degree(0) <= MOST_DEGREE)
                    .ok_or(Unread::Beyond)?;
                match dense.coefficients() {
                    [offset, slope] => found.push(Coordinate::Rational(
                        -Rational::from(offset.clone()) / Rational::from(slope.clone()),
                    )),
                    _ => found.extend(
                        RealAlgebraic::real_roots(&dense, budget)?
                            .into_iter()
                            .map(Coordinate::from),
                    ),
                }
            }
        }
        Ok(found)
    };
    within(find())
}

/// The solver's formulas for the zeros of terms. Each term is solved once, in all its letters.
#[derive(Default)]
pub(crate) struct Formulas(FxHashMap<(Syntax, usize), Vec<Syntax>>);

impl Formulas {
    const MOST: usize = 12;

    /// Places where `term` may be zero: from [`at_levels`], or else as the solver suggests.
    pub fn roots(
        &mut self,
        term: &Syntax,
        base: &[Coordinate],
        index: usize,
        problem: &Problem,
    ) -> Result<Vec<Coordinate>, Exhausted> {
        let (variable, budget) = (&problem.variables[index], problem.budget);
        if variable.kind != Kind::Complex
            && let Some(found) = at_levels(term, &[Rational::ZERO], base, index, problem)?
        {
            return Ok(found);
        }
        let key = (term.clone(), index);
        if self.0.len() < Self::MOST && !self.0.contains_key(&key) {
            self.0.insert(
                key.clone(),
                algebra::suggest_roots(
                    term,
                    &variable.name,
                    variable.kind == Kind::Complex,
                    budget,
                )?,
            );
        }
        let values: BTreeMap<_, _> = problem
            .names()
            .into_iter()
            .zip(base.iter().map(Coordinate::syntax))
            .collect();
        let mut found = Vec::new();
        for root in self
            .0
            .get(&key)
            .into_iter()
            .flatten()
            .map(|root| root.substitute(&values))
        {
            let Some(value) = Coordinate::Constant(root.clone(), f64::NAN).value(
                Effort {
                    bits: 128,
                    exactness: false,
                },
                budget,
            )?
            else {
                continue;
            };
            let rough = if value.is_real() == Some(true) {
                value.approx().0
            } else {
                f64::NAN
            };
            found.push(
                value
                    .as_rational()
                    .map_or(Coordinate::Constant(root, rough), |exact| {
                        Coordinate::Rational(exact.clone())
                    }),
            );
        }
        Ok(found)
    }
}
