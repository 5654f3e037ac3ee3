//! Problems that are answered from a sign chart, over the whole line or over one period.

use veracas_parser::Relation;

use super::Solver;
use crate::solve::formula::{conjuncts, equation};
use crate::solve::periodic::{families, period};
use crate::solve::range::Ranges;
use crate::solve::region::region;
use crate::solve::set::{Piece, Ways, ways, ways_to_syntax};
use crate::solve::system::Candidate;
use crate::solve::{Domain, Region, Solution, Solutions, Solved};
use crate::{Expr, Kind, Stop};

impl Solver<'_> {
    /// The constraints that repeat,, with their period, and the others; unless the range is bounded.
    fn periodic_part(&self, formula: &Expr) -> Result<Option<(Expr, Expr, Expr)>, Stop> {
        let [var] = self.vars else { return Ok(None) };
        let (mut repeating, mut others) = (Vec::new(), Vec::new());
        for part in conjuncts(formula).iter().filter(|_| self.oracle.is_real()) {
            if period(part, var, &self.oracle)?.is_some() {
                &mut repeating
            } else {
                &mut others
            }
            .push(part.clone());
        }
        let (repeating, others) = (Expr::and(repeating), Expr::and(others));
        let Some(period) = period(&repeating, var, &self.oracle)? else {
            return Ok(None);
        };
        let range = Ranges::default().narrow(var, &others);
        let periods = (range.high - range.low) / Ranges::default().enclose(&period).low;
        Ok((periods > 200.0).then_some((repeating, period, others)))
    }

    /// Families that meet the repeating constraints, and the constraints left to meet.
    pub(super) fn periodic_points(
        &self,
        formula: &Expr,
    ) -> Result<Option<(Vec<Candidate>, Expr)>, Stop> {
        let Some((repeating, period, others)) = self.periodic_part(formula)? else {
            return Ok(None);
        };
        if conjuncts(&others)
            .iter()
            .any(|part| equation(part).is_some())
        {
            return Ok(None);
        }
        let Some(families) = families(&repeating, &self.vars[0], &period, &self.oracle)? else {
            return Ok(None);
        };
        let candidate = |(piece, step): &(Piece, Expr)| {
            Some(Candidate::default().with(
                &self.vars[0],
                &(self.counter() * step + piece.as_point()?),
                &[],
            ))
        };
        Ok(families
            .iter()
            .map(candidate)
            .collect::<Option<_>>()
            .map(|found| (found, others)))
    }

    pub(super) fn by_chart(&self, formula: &Expr) -> Result<Solved, Stop> {
        let var = self
            .vars
            .iter()
            .find(|var| formula.contains(var))
            .unwrap_or(&self.vars[0]);
        if self.domain == Domain::Complex || formula.has_i() {
            if let Some(truth) = self.oracle.truth(formula)? {
                return self.described(&if truth { vec![Vec::new()] } else { Vec::new() });
            }
            return Err(Stop::unsupported(
                "the solutions are not isolated points, and complex regions are not described",
            ));
        }
        let Some((repeating, period, others)) = self.periodic_part(formula)? else {
            return self.described(&region(formula, var, &self.oracle)?);
        };
        let repeated = match families(&repeating, var, &period, &self.oracle)? {
            Some(families) => families
                .iter()
                .flat_map(|(piece, step)| ways(&[piece.shifted(&(self.counter() * step))], var))
                .collect(),
            None => vec![Vec::new()],
        };
        let bounds = region(&others, var, &self.oracle)?;
        self.described(
            &bounds
                .iter()
                .flat_map(|bound| repeated.iter().map(move |way| [&way[..], bound].concat()))
                .collect(),
        )
    }

    pub(super) fn described(&self, exact: &Ways) -> Result<Solved, Stop> {
        let ways: Ways = exact
            .iter()
            .map(|way| {
                way.iter()
                    .map(|part| self.oracle.approximate(part))
                    .collect()
            })
            .collect();
        let on_unknown = |part: &Expr| match part.kind() {
            Kind::Compare(relation, left, right)
                if self.vars.iter().any(|var| *left == var.into()) =>
            {
                Some((*relation, right.clone()))
            }
            _ => None,
        };
        let point = |way: &Vec<Expr>| match (way.as_slice(), self.vars) {
            ([only], [_]) => on_unknown(only)
                .filter(|(relation, _)| *relation == Relation::Equal)
                .map(|(_, value)| value),
            _ => None,
        };
        let points: Option<Vec<Expr>> = ways.iter().map(point).collect();
        let points = points.map(|points| Solutions {
            solutions: points
                .into_iter()
                .map(|value| Solution {
                    values: vec![value],
                    conditions: Vec::new(),
                    approximate: ways != *exact,
                })
                .collect(),
            complete: true,
            ..Solutions::default()
        });
        let ends = ways
            .iter()
            .flatten()
            .filter_map(on_unknown)
            .map(|(_, value)| value)
            .collect();
        let region = Some(Region {
            formula: ways_to_syntax(&ways),
            ends,
        });
        Ok(Solved {
            points,
            region,
            approximate: ways != *exact,
            ..Solved::default()
        })
    }
}
