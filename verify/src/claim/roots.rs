//! Exact places where a term meets a level, as one variable moves and the others stay.

use std::collections::BTreeMap;

use veracas_engine::poly::RationalFunction;
use veracas_numeric::{Exhausted, Rational, RealAlgebraic};
use veracas_parser::{Node, Syntax};

use super::algebra;
use super::fractions::{Reader, Unread, within};
use super::point::Coordinate;
use super::problem::{Kind, Problem, constant};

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

/// Places where `term` may be zero: as above, or else as the engine suggests.
pub(crate) fn along(
    term: &Syntax,
    base: &[Coordinate],
    index: usize,
    problem: &Problem,
    solves_left: &mut u32,
) -> Result<Vec<Coordinate>, Exhausted> {
    let variable = &problem.variables[index];
    if variable.kind != Kind::Complex
        && let Some(found) = at_levels(term, &[Rational::ZERO], base, index, problem)?
    {
        return Ok(found);
    }
    let mut others: BTreeMap<_, _> = problem
        .names()
        .into_iter()
        .zip(base.iter().map(Coordinate::syntax))
        .collect();
    others.remove(&variable.name);
    let suggested = algebra::suggest_roots(
        term,
        &others,
        &variable.name,
        variable.kind == Kind::Complex,
        solves_left,
        problem.budget,
    )?;
    let coordinate = |root: Syntax| match veracas_numeric::literal::rational_of(&root) {
        Some(value) => Coordinate::Rational(value),
        None => Coordinate::Constant(
            root.clone(),
            constant(&root, problem.budget).unwrap_or(f64::NAN),
        ),
    };
    Ok(suggested.into_iter().map(coordinate).collect())
}
