//! Cylindrical algebraic decomposition: one exact point in each cell on which no sign changes.
//!
//! The projection is McCallum's (1988), with every coefficient. It is valid unless a polynomial
//! below the top level vanishes over a whole cell, and then the proof is given up.

use std::cmp::Ordering;

use veracas_engine::poly::{Poly, RationalFunction};
use veracas_numeric::{Budget, Field, Integer, Rational, RealAlgebraic};
use veracas_parser::{Node, Relation, Syntax};

use super::Proof;
use crate::answer::Refusal;
use crate::claim::fractions::{Reader, Unread, within};
use crate::claim::logic::admits;
use crate::claim::point::{Coordinate, Point};
use crate::claim::probe::{Depth, Finding, Probe};
use crate::claim::problem::{Kind, Problem};

const MOST_VARIABLES: usize = 5;
const MOST_POLYNOMIALS: usize = 48;
const MOST_CELLS: usize = 6000;

pub(super) fn decompose(problem: &Problem) -> Result<Proof, Refusal> {
    let count = problem.variables.len();
    if !(1..=MOST_VARIABLES).contains(&count) || problem.field != Field::Real {
        return Ok(Proof::Missing);
    }
    let Some((polys, is_rough)) = within(polynomials(problem))? else {
        return Ok(Proof::Missing);
    };
    let Some(levels) = within(project(polys, count, problem.budget))? else {
        return Ok(Proof::Missing);
    };
    let probe = Probe::new(problem)?;
    let mut lifter = Lifter {
        probe: &probe,
        levels,
        only_open: !is_rough && fails_on_open_set(&probe),
        cells: 0,
    };
    Ok(
        within(lifter.lift(&mut Vec::new()))?.map_or(Proof::Missing, |broken| {
            broken.map_or(
                Proof::Found("one exact point in each cell where no sign changes"),
                Proof::Broken,
            )
        }),
    )
}

/// The polynomials whose signs decide the problem, and whether it has roots or jumps.
pub(crate) fn polynomials(problem: &Problem) -> Result<(Vec<Poly>, bool), Unread> {
    let mut leaf = |part: &Syntax| {
        problem
            .variables
            .iter()
            .position(
                |variable| matches!(part.node(), Node::Variable(name) if *name == variable.name),
            )
            .map(RationalFunction::variable)
    };
    let mut reader = Reader::new(&mut leaf, Some(problem.variables.len()), problem.budget);
    reader.condition(&problem.formula)?;
    problem
        .assumptions
        .iter()
        .try_for_each(|assumption| reader.condition(assumption))?;
    problem
        .defined
        .iter()
        .try_for_each(|tree| reader.read(tree).map(drop))?;
    let mut polys = Vec::new();
    for value in &reader.critical {
        polys.extend(reader.breaks(value.numerator())?);
        polys.extend(reader.breaks(value.denominator())?);
    }
    Ok((polys, reader.is_rough))
}

/// Whether a counterexample, if there is one, has others all around it.
fn fails_on_open_set(probe: &Probe) -> bool {
    let mut is_open = !probe.problem.total
        && probe
            .problem
            .variables
            .iter()
            .all(|variable| variable.kind == Kind::Real);
    let mut note = |_, relation: Relation, wanted: bool| {
        is_open &= admits(relation, Ordering::Equal) == wanted
    };
    probe.claim.uses(true, &mut note);
    probe.assumed.uses(false, &mut note);
    is_open
}

/// The irreducible polynomials of each level: those whose last variable has that number.
fn project(
    mut pending: Vec<Poly>,
    count: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Poly>>, Unread> {
    let mut levels: Vec<Vec<Poly>> = vec![Vec::new(); count];
    for var in (0..count).rev() {
        for poly in pending.drain(..).filter(|poly| !poly.is_constant()) {
            for (factor, _) in poly.factor(budget)?.factors {
                let factor = factor.monic().primitive();
                let level = &mut levels[factor.variables().into_iter().max().unwrap_or(0)];
                if !level.contains(&factor) {
                    level.push(factor);
                }
            }
        }
        let level = &levels[var];
        if var == 0 {
            break;
        }
        if level.len() > MOST_POLYNOMIALS / var.min(4)
            || level
                .iter()
                .any(|poly| poly.total_degree() > 24 / var as u64 || poly.term_count() > 80)
        {
            return Err(Unread::Beyond);
        }
        for (place, poly) in level.iter().enumerate() {
            // Below a constant coefficient the degree cannot drop further.
            let coefficients = poly.collect(var).into_values().rev();
            pending.extend(coefficients.take_while(|coefficient| !coefficient.is_constant()));
            if poly.degree(var) > 1 {
                pending.push(poly.discriminant(var, budget)?);
            }
            for other in &level[..place] {
                pending.push(Poly::resultant(poly, other, var, budget)?);
            }
        }
        if pending
            .iter()
            .any(|poly| !crate::claim::fractions::is_small(poly))
        {
            return Err(Unread::Beyond);
        }
    }
    Ok(levels)
}

struct Lifter<'l, 'p, 'a> {
    probe: &'l Probe<'p, 'a>,
    levels: Vec<Vec<Poly>>,
    only_open: bool,
    cells: usize,
}

impl Lifter<'_, '_, '_> {
    /// A counterexample over `point`, which has the first coordinates; `None` if there is none.
    fn lift(&mut self, point: &mut Point) -> Result<Option<Point>, Unread> {
        let problem = self.probe.problem;
        let Some(variable) = problem.variables.get(point.len()) else {
            self.cells += 1;
            return match self.probe.at(point, Depth::Certain)? {
                _ if self.cells > MOST_CELLS => Err(Unread::Beyond),
                Finding::Holds | Finding::Outside | Finding::Undefined | Finding::NotReal => {
                    Ok(None)
                }
                Finding::Fails { .. }
                    if problem
                        .variables
                        .iter()
                        .zip(&*point)
                        .all(|(variable, at)| variable.admits(at)) =>
                {
                    Ok(Some(point.clone()))
                }
                _ => Err(Unread::Beyond),
            };
        };
        // Only the last variable's cells can be sifted for integers: a point of an earlier one
        // stands for its whole cell.
        let is_sifted = variable.is_discrete() && problem.variables.len() == 1;
        let roots = self.roots_over(point)?;
        for at in if is_sifted {
            integer_samples(&roots)
        } else {
            samples(&roots, self.only_open)
        } {
            let (value, slack) = (at.approx(), 1e-9 * at.approx().abs() + 1e-300);
            if value + slack < variable.low || value - slack > variable.high {
                continue;
            }
            point.push(at);
            let broken = self.lift(point)?;
            point.pop();
            if broken.is_some() {
                return Ok(broken);
            }
        }
        Ok(None)
    }

    /// Every root of the next level over `point`, and perhaps other numbers; ascending.
    fn roots_over(&self, point: &[Coordinate]) -> Result<Vec<RealAlgebraic>, Unread> {
        let (var, budget) = (point.len(), self.probe.problem.budget);
        let mut roots = Vec::new();
        for poly in &self.levels[var] {
            let mut poly = poly.clone();
            for (place, at) in point.iter().enumerate() {
                if let Coordinate::Rational(value) = at {
                    poly = poly.substitute(place, &Poly::constant(value.clone()), budget)?;
                }
            }
            if poly.is_zero() && var + 1 == self.levels.len() {
                continue;
            }
            for (place, at) in point.iter().enumerate() {
                if let Coordinate::Algebraic(number) = at
                    && poly.contains(place)
                {
                    if number.degree() as u32 * poly.total_degree() as u32 > 48 {
                        return Err(Unread::Beyond);
                    }
                    poly = Poly::resultant(
                        &poly,
                        &Poly::from_dense(number.polynomial(), place),
                        place,
                        budget,
                    )?;
                }
            }
            let dense = poly
                .to_dense(var, budget)?
                .filter(|dense| !dense.is_zero())
                .ok_or(Unread::Beyond)?;
            roots.extend(RealAlgebraic::real_roots(&dense, budget)?);
        }
        roots.sort();
        roots.dedup();
        Ok(roots)
    }
}

/// A rational in each gap between the roots and beyond them, then the roots themselves.
pub(crate) fn samples(roots: &[RealAlgebraic], only_open: bool) -> Vec<Coordinate> {
    let (Some(first), Some(last)) = (roots.first(), roots.last()) else {
        return vec![0.into()];
    };
    let below = Rational::from(first.floor() - Integer::ONE);
    let above = Rational::from(last.floor() + Integer::ONE);
    let between = roots
        .windows(2)
        .filter_map(|pair| pair[0].rational_before(&pair[1]));
    let open = [below]
        .into_iter()
        .chain(between)
        .chain([above])
        .map(Coordinate::Rational);
    open.chain(
        roots
            .iter()
            .filter(|_| !only_open)
            .cloned()
            .map(Coordinate::from),
    )
    .collect()
}

/// An integer in each cell that has one.
fn integer_samples(roots: &[RealAlgebraic]) -> Vec<Coordinate> {
    let mut integers: Vec<Integer> = roots
        .iter()
        .flat_map(|root| [-1, 0, 1].map(|step| root.floor() + Integer::from(step)))
        .chain([Integer::ZERO])
        .collect();
    integers.sort();
    integers.dedup();
    integers
        .into_iter()
        .map(|value| Coordinate::Rational(value.into()))
        .collect()
}
