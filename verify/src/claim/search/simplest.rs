//! Moves a counterexample to the simplest point that still is one.

use veracas_numeric::{Exhausted, Rational};

use super::survey::simple_values;
use super::{Failure, Search};
use crate::claim::point::{Coordinate, Point, floats, guesses, moved, simplest_near};
use crate::claim::probe::{Depth, Finding, Guess};
use crate::claim::problem::Variable;

/// The complexity of -3.
const SMALLEST: usize = 5;

impl Search<'_, '_, '_> {
    pub fn simplest(&mut self, mut failure: Failure) -> Result<Failure, Exhausted> {
        let variables = &self.problem.variables;
        let mut spare = 8 * self.share(120) + (32 * variables.len()).min(400);
        let total = |point: &Point| point.iter().map(Coordinate::complexity).sum::<usize>();
        if !self.equations.is_empty() {
            // One variable cannot move alone, so the simple points are settled afresh.
            self.tried.clear();
            self.goal = super::Goal::Counterexample;
            super::finished(self.simple_points(true))?;
            failure = self
                .tally
                .failure
                .take()
                .filter(|other| !other.faint && total(&other.point) < total(&failure.point))
                .unwrap_or(failure);
        }
        if variables.len() > 1 {
            for value in [1, 2] {
                let point: Point = variables.iter().map(|_| value.into()).collect();
                if total(&point) < total(&failure.point) {
                    self.try_instead(&mut failure, point, &mut spare)?;
                }
            }
        }
        for _ in 0..variables.len().min(2) {
            for (index, variable) in variables.iter().enumerate() {
                if spare == 0 {
                    return Ok(failure);
                }
                let now = failure.point[index].clone();
                // The values that take some work to list are seldom needed.
                let later = std::iter::once_with(|| simpler(variable, &now)).flatten();
                for value in smallest(variable, &now)
                    .into_iter()
                    .chain(later.filter(|value| value.complexity() > SMALLEST))
                {
                    let point = moved(&failure.point, index, value);
                    if self.try_instead(&mut failure, point, &mut spare)? {
                        break;
                    }
                }
            }
        }
        Ok(failure)
    }

    fn try_instead(
        &self,
        failure: &mut Failure,
        point: Point,
        spare: &mut usize,
    ) -> Result<bool, Exhausted> {
        if *spare == 0 {
            return Ok(false);
        }
        *spare -= 1;
        let fits = self
            .problem
            .variables
            .iter()
            .zip(&point)
            .all(|(variable, at)| variable.admits(at));
        let mut values = Vec::new();
        // Floats are believed only if they also see the failure that is known.
        let is_hopeless = !self.probe.is_slow
            && self.probe.estimate(&floats(&point), &mut values) == Guess::Holds
            && self.probe.estimate(&floats(&failure.point), &mut values) == Guess::Fails;
        if !fits || is_hopeless {
            return Ok(false);
        }
        // A rigorous look costs as much as several in floats.
        *spare = spare.saturating_sub(if self.probe.is_slow { 15 } else { 7 });
        match self.probe.at(&point, Depth::Glance)? {
            Finding::Fails { atom, faint } if failure.faint || !faint => {
                *failure = Failure { point, atom, faint }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The integers from -3 to 3 that are simpler than `now`, the simplest first.
fn smallest(variable: &Variable, now: &Coordinate) -> Vec<Coordinate> {
    let mut values = simple_values(variable);
    values.retain(|value| value.complexity() < now.complexity().min(SMALLEST + 1));
    values.sort_by_key(Coordinate::complexity);
    values
}

/// Values simpler than `now`, the simplest first.
fn simpler(variable: &Variable, now: &Coordinate) -> Vec<Coordinate> {
    if now.complexity() <= SMALLEST + 1 {
        return Vec::new();
    }
    let mut values = simple_values(variable);
    values.extend((4..=10).flat_map(|size| [size.into(), (-size).into()]));
    let value = now.approx();
    let roundings = |value: f64| {
        (0..16)
            .filter_map(move |place| simplest_near(value, 0.6 * value.abs() * 0.3f64.powi(place)))
    };
    match now {
        Coordinate::Gaussian(re, im) => {
            let [re, im] = [re, im].map(crate::claim::point::float);
            values.extend(
                roundings(im)
                    .take(4)
                    .map(|im| Coordinate::Gaussian(Rational::ZERO, im)),
            );
            values.extend(
                roundings(re)
                    .zip(roundings(im))
                    .map(|(re, im)| Coordinate::Gaussian(re, im)),
            );
        }
        _ => {
            values.extend(roundings(value).map(Coordinate::Rational));
            values.extend(guesses(value, 1e-12 * value.abs()));
            let sizes = (2..12).flat_map(|place| [1, 3].map(|digit| digit * 10i64.pow(place)));
            values
                .extend(sizes.map(|size| Coordinate::from(if value < 0.0 { -size } else { size })));
            let power = 10f64.powf(value.abs().log10().ceil());
            values.extend(
                simplest_near(power.copysign(value), 1e-9 * power).map(Coordinate::Rational),
            );
        }
    }
    if let Coordinate::PiTimes(turns) = now {
        let within_a_turn = turns - Rational::from((turns / Rational::from(2)).floor() * 2);
        values.extend([&within_a_turn - Rational::from(2), within_a_turn].map(Coordinate::PiTimes));
    }
    values.retain(|value| value.complexity() < now.complexity());
    values.sort_by_key(Coordinate::complexity);
    values.dedup_by(|a, b| a.as_rational().is_some() && a.as_rational() == b.as_rational());
    values
}
