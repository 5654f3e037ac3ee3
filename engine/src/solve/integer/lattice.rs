//! Linear Diophantine systems, by unimodular column operations (Knuth, "The Art of Computer
//! Programming", volume 2, 4.5.2).

use std::collections::BTreeMap;

use veracas_numeric::integer::{Abs, DivEuclid};
use veracas_numeric::{Budget, Integer};
use veracas_parser::Name;

use super::{Found, Search};
use crate::solve::kernels::Kernels;
use crate::solve::system::Candidate;
use crate::{Expr, Stop};

/// The points `origin + n1*directions[0] + ...`.
struct Lattice {
    origin: Vec<Integer>,
    directions: Vec<Vec<Integer>>,
}

impl Lattice {
    /// The part on which `row . point + constant = 0`.
    fn cut(
        mut self,
        row: &[Integer],
        constant: &Integer,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let dot = |vector: &[Integer]| row.iter().zip(vector).map(|(a, b)| a * b).sum::<Integer>();
        let mut kept = Vec::new();
        let mut crossing: Option<Vec<Integer>> = None;
        for mut direction in std::mem::take(&mut self.directions) {
            // Euclid's algorithm on the two rates leaves one direction inside the plane.
            while !dot(&direction).is_zero() {
                budget.poll()?;
                let Some(mut other) = crossing.replace(direction.clone()) else {
                    direction.clear();
                    break;
                };
                let quotient = dot(&other) / dot(&direction);
                add_multiple(&mut other, &direction, &-quotient);
                direction = other;
            }
            kept.extend(Some(direction).filter(|direction| !direction.is_empty()));
        }
        let gap = dot(&self.origin) + constant;
        match crossing {
            Some(direction) if (&gap % dot(&direction)).is_zero() => {
                add_multiple(&mut self.origin, &direction, &(-gap / dot(&direction)))
            }
            None if gap.is_zero() => {}
            _ => return Ok(None),
        }
        Ok(Some(Self {
            directions: kept,
            ..self
        }))
    }

    /// With each direction's first entry positive, and the origin reduced by it.
    fn reduced(mut self) -> Self {
        for direction in &mut self.directions {
            let Some(lead) = direction.iter().position(|entry| !entry.is_zero()) else {
                continue;
            };
            let sign = direction[lead].signum();
            direction.iter_mut().for_each(|entry| *entry *= &sign);
            let quotient = (&self.origin[lead]).div_euclid(direction[lead].clone().abs());
            add_multiple(&mut self.origin, direction, &-quotient);
        }
        self
    }
}

fn add_multiple(target: &mut [Integer], vector: &[Integer], multiple: &Integer) {
    target
        .iter_mut()
        .zip(vector)
        .for_each(|(entry, step)| *entry += step * multiple);
}

impl Search<'_> {
    /// Where the linear equations leave at most one direction.
    pub(super) fn by_line(&mut self, formula: &Expr, equations: &[Expr], vars: &[Name]) -> Found {
        self.on_lattice(formula, equations, vars, 1)
    }

    pub(super) fn by_lattice(
        &mut self,
        formula: &Expr,
        equations: &[Expr],
        vars: &[Name],
    ) -> Found {
        self.on_lattice(formula, equations, vars, vars.len())
    }

    fn on_lattice(
        &mut self,
        formula: &Expr,
        equations: &[Expr],
        vars: &[Name],
        most_directions: usize,
    ) -> Found {
        let (budget, count) = (self.oracle.context.budget, vars.len());
        let axis = |k: usize| {
            (0..count)
                .map(|j| Integer::from(u8::from(j == k)))
                .collect()
        };
        let mut lattice = Lattice {
            origin: vec![Integer::ZERO; count],
            directions: (0..count).map(axis).collect(),
        };
        for f in equations {
            let poly = Kernels::starting_with(vars.iter().map(Expr::from)).numerator(f, budget)?;
            if poly.total_degree() == 1 && poly.variables().iter().all(|&var| var < count) {
                let mut row = vec![Integer::ZERO; count + 1];
                for (monomial, coefficient) in poly.primitive().terms() {
                    row[monomial.powers().next().map_or(count, |(var, _)| var)] =
                        coefficient.numerator().clone();
                }
                let Some(smaller) = lattice.cut(&row[..count], &row[count], budget)? else {
                    return Ok(Some(Vec::new()));
                };
                lattice = smaller;
            }
        }
        if lattice.directions.len() > most_directions.min(count - 1) {
            return Ok(None);
        }
        let lattice = lattice.reduced();
        let outer = self.taken.clone();
        let counters: Vec<Name> = lattice.directions.iter().map(|_| self.counter()).collect();
        let coordinate = |k: usize| {
            let steps = lattice
                .directions
                .iter()
                .zip(&counters)
                .map(|(direction, n)| Expr::from(n) * &direction[k]);
            (vars[k].clone(), steps.sum::<Expr>() + &lattice.origin[k])
        };
        let point: BTreeMap<Name, Expr> = (0..count).map(coordinate).collect();
        let found = self.candidates(&formula.substitute_all(&point), &counters);
        self.taken = outer;
        let placed = |found: Candidate| {
            let values = point
                .iter()
                .map(|(var, value)| (var.clone(), value.substitute_all(&found.values)));
            Candidate {
                values: values.collect(),
                ..found
            }
        };
        Ok(Some(found?.into_iter().map(placed).collect()))
    }
}
