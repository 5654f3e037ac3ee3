//! Walking downhill in several variables, to a region or a sign that scattered points missed.
//!
//! The method is Nelder and Mead's simplex (Computer Journal 7, 1965).

use std::cmp::Ordering;

use super::watch::{Role, Watches};
use super::{Origin, Search, Step};
use crate::claim::point::{Coordinate, Point, guesses};
use crate::claim::probe::Guess;

/// The simplex needs too many steps in more variables than this.
const MOST_VARIABLES: usize = 12;

impl Search<'_, '_, '_> {
    pub(super) fn descend_to_region(&mut self, watches: &Watches) -> Step {
        if watches.list.iter().all(|watch| watch.required.is_none()) {
            return Ok(());
        }
        let violation = |at: &[f64]| {
            let values = watches.estimate(at);
            let misses =
                watches
                    .list
                    .iter()
                    .zip(watches.terms(&values))
                    .filter_map(|(watch, value)| match watch.required? {
                        _ if value.is_nan() => Some(50.0),
                        Ordering::Greater if *value > 0.0 => None,
                        Ordering::Less if *value < 0.0 => None,
                        _ => Some(1.0 + value.abs().ln_1p().min(40.0)),
                    });
            misses.sum::<f64>()
        };
        for round in 0..self.share(6).max(3) {
            let start: Vec<f64> = self
                .problem
                .variables
                .iter()
                .map(|variable| self.random.value(variable, 0.6, round == 0))
                .collect();
            let (at, least) = self.minimise(&violation, &start, 1e-9)?;
            if least <= 0.0 {
                let exact: Option<Point> = self.generic_near(&at, false);
                let finer = at
                    .iter()
                    .map(|value| {
                        self.random
                            .rational_near(*value, 1e-8 * value.abs())
                            .map(Coordinate::Rational)
                    })
                    .collect();
                for point in [exact, finer].into_iter().flatten() {
                    self.test(&point, Origin::Generic, None)?;
                }
            }
            if !self.tally.generic.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Tries to take each watch that has only been seen on one side of 0 to the other.
    pub(super) fn descend_to_unseen(&mut self, watches: &Watches) -> Step {
        let mut walks = self.share(12);
        for (place, watch) in watches.list.iter().enumerate() {
            let is_wanted = watch.role > Role::Scale
                && watch.required.is_none()
                && watch.levels.len() == 1
                && watch.variables.iter().filter(|has| **has).count() > 1;
            let (side, start) = match &self.extremes[place] {
                [Some((least, at)), _] if is_wanted && *least > -1e-9 => (1.0, at.clone()),
                [_, Some((greatest, at))] if is_wanted && *greatest < 1e-9 => (-1.0, at.clone()),
                _ => continue,
            };
            let height = |at: &[f64]| {
                let values = watches.estimate(at);
                let value = side * watches.terms(&values)[place];
                if value.is_nan()
                    || matches!(
                        watches.guess(self.probe, &values),
                        Guess::Outside | Guess::NoValue
                    )
                {
                    f64::INFINITY
                } else {
                    value
                }
            };
            let others = self
                .tally
                .generic
                .iter()
                .take(if self.probe.claim.is_identity() { 1 } else { 5 })
                .map(|point| crate::claim::point::floats(point));
            let mut ends = Vec::new();
            for start in std::iter::once(start).chain(others) {
                ends.push(self.minimise(&height, &start, -1e-3)?);
            }
            ends.sort_by(|a, b| a.1.total_cmp(&b.1));
            let is_touching = watch.role == Role::Sharp
                && ends.first().is_some_and(|(at, least)| {
                    let values = watches.estimate(at);
                    let is_inside = watches
                        .list
                        .iter()
                        .zip(watches.terms(&values))
                        .all(|(other, value)| other.required.is_none() || value.abs() > 1e-2);
                    least.abs() < 1e-9 && is_inside && at.iter().all(|value| value.abs() < 20.0)
                });
            if is_touching && self.equations.is_empty() {
                self.doubt(|| {
                    format!(
                        "`{}` comes as near to zero as could be told",
                        crate::text::brief(&watch.term)
                    )
                });
            }
            for (rank, (at, _)) in ends.iter().enumerate() {
                for slack in [1e-2, 1e-5, 1e-12] {
                    let near: Option<Point> = at
                        .iter()
                        .zip(&self.problem.variables)
                        .map(|(value, variable)| {
                            if variable.is_discrete() {
                                crate::claim::point::exactly(value.round())
                                    .map(Coordinate::Rational)
                            } else {
                                guesses(*value, slack * value.abs().max(1e-3))
                                    .into_iter()
                                    .next()
                            }
                        })
                        .collect();
                    let Some(point) = near else { continue };
                    self.test(&point, Origin::Special, None)?;
                    if rank == 0 && slack == 1e-5 {
                        self.lines_through(&point, watches)?;
                    }
                }
            }
            walks -= 1;
            if walks == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The lowest point found from `start`, and its height. Stops on going below `enough`.
    fn minimise(
        &self,
        f: &dyn Fn(&[f64]) -> f64,
        start: &[f64],
        enough: f64,
    ) -> Step<(Vec<f64>, f64)> {
        let count = start.len();
        let vertex = |at: Vec<f64>| {
            let height = f(&at);
            (at, height)
        };
        let mut simplex = vec![vertex(start.to_vec())];
        if count > MOST_VARIABLES {
            return Ok(simplex.remove(0));
        }
        for (index, variable) in self.problem.variables.iter().enumerate() {
            let mut at = start.to_vec();
            let step = (0.5 * at[index].abs().max(0.5)).min(0.25 * (variable.high - variable.low));
            at[index] += if at[index] + step < variable.high {
                step
            } else {
                -step
            };
            simplex.push(vertex(at));
        }
        for _ in 0..self.share(100 * count).max(40 * count) {
            self.problem.budget.poll()?;
            simplex.sort_by(|a, b| a.1.total_cmp(&b.1));
            let is_collapsed = simplex[0]
                .0
                .iter()
                .zip(&simplex[count].0)
                .all(|(a, b)| (a - b).abs() <= 1e-12 * a.abs().max(1e-3));
            if simplex[0].1 < enough || is_collapsed {
                break;
            }
            let centre: Vec<f64> = (0..count)
                .map(|axis| {
                    simplex[..count].iter().map(|(at, _)| at[axis]).sum::<f64>() / count as f64
                })
                .collect();
            let beyond = |reach: f64| {
                vertex(
                    centre
                        .iter()
                        .zip(&simplex[count].0)
                        .map(|(centre, worst)| centre + reach * (centre - worst))
                        .collect(),
                )
            };
            let reflected = beyond(1.0);
            let next = if reflected.1 < simplex[0].1 {
                Some(beyond(2.0))
                    .filter(|expanded| expanded.1 < reflected.1)
                    .or(Some(reflected))
            } else if reflected.1 < simplex[count - 1].1 {
                Some(reflected)
            } else {
                Some(beyond(-0.5)).filter(|contracted| contracted.1 < simplex[count].1)
            };
            match next {
                Some(better) => simplex[count] = better,
                None => {
                    let best = simplex[0].0.clone();
                    for point in &mut simplex[1..] {
                        *point = vertex(
                            point
                                .0
                                .iter()
                                .zip(&best)
                                .map(|(at, best)| 0.5 * (at + best))
                                .collect(),
                        );
                    }
                }
            }
        }
        simplex.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(simplex.remove(0))
    }
}
