//! Runs of consecutive integers, and all the cases when there are few.

use std::collections::BTreeSet;

use veracas_numeric::literal::rational_of;
use veracas_numeric::{Exhausted, Rational};

use super::{Goal, Origin, Search, Step, finished};
use crate::claim::divisor;
use crate::claim::point::{Coordinate, Point, exactly, moved};
use crate::claim::probe::{Depth, Finding};
use crate::claim::problem::Variable;
use veracas_parser::{Function, Node};

/// The most operations spent on going through every case.
const ENUMERATION_WORK: f64 = 4e6;

impl Search<'_, '_, '_> {
    /// Judges every point if there are few enough. `Some(true)` if each was certain, and
    /// `Some(false)` if some only agreed; `None` if they are too many or one stayed open.
    pub fn enumerate(&mut self) -> Result<Option<bool>, Exhausted> {
        let variables = &self.problem.variables;
        // The ends are floats, so one more is tried on each side.
        let ranges: Vec<(f64, f64)> = variables
            .iter()
            .map(|variable| (variable.low.floor(), variable.high.ceil()))
            .collect();
        let count: f64 = ranges
            .iter()
            .map(|(low, high)| (high - low + 1.0).max(0.0))
            .product();
        let is_small = |(low, high): &(f64, f64)| low.abs().max(high.abs()) < 1e12;
        if !variables.iter().all(Variable::is_discrete)
            || !ranges.iter().all(is_small)
            || count * (self.probe.cost + 10) as f64 > ENUMERATION_WORK
        {
            return Ok(None);
        }
        (self.goal, self.depth) = (Goal::Counterexample, Depth::Evidence);
        let mut certainty = Some(true);
        let step = (0..count as u64).try_for_each(|mut rest| {
            let point: Point = ranges
                .iter()
                .map(|(low, high)| {
                    let width = (high - low + 1.0) as u64;
                    let at = Coordinate::from(*low as i64 + (rest % width) as i64);
                    rest /= width;
                    at
                })
                .collect();
            self.tried.clear();
            match self.judge(&point, Origin::Generic)? {
                None
                | Some(Finding::Outside | Finding::Undefined | Finding::NotReal | Finding::Holds) =>
                    {}
                Some(Finding::Agrees(_)) => certainty = certainty.and(Some(false)),
                Some(_) => certainty = None,
            }
            Ok(())
        });
        finished(step)?;
        Ok(certainty)
    }

    pub(super) fn integer_runs(&mut self) -> Step {
        let variables = &self.problem.variables;
        let discrete: Vec<usize> = (0..variables.len())
            .filter(|index| variables[*index].is_discrete())
            .collect();
        let Some(base) = self
            .bases()
            .into_iter()
            .next()
            .filter(|_| !discrete.is_empty() && self.equations.is_empty())
        else {
            return Ok(());
        };
        let can_hide = crate::claim::evidence::hides_among_integers(self.probe);
        let points = if can_hide && self.probe.cost < 60 {
            self.share(3000)
        } else if can_hide && self.probe.cost < 200 {
            self.share(400)
        } else {
            self.share(40)
        };
        // A claim with a number in it often changes just past that number.
        let mut marks = BTreeSet::new();
        self.problem.formula.walk(|part| {
            marks.extend(
                rational_of(part).filter(|value| value.is_int() && *value > Rational::from(8)),
            )
        });
        for (mark, index) in marks
            .iter()
            .take(6)
            .flat_map(|mark| discrete.iter().take(3).map(move |index| (mark, *index)))
        {
            for value in [
                mark + Rational::ONE,
                mark + Rational::from(2),
                mark + mark + Rational::ONE,
                -mark - Rational::ONE,
            ] {
                self.judge(
                    &moved(&base, index, Coordinate::Rational(value)),
                    Origin::Generic,
                )?;
            }
        }
        if can_hide {
            // No number of points is evidence here, so none needs the extra digits.
            self.depth = Depth::Glance;
        }
        let side = ((points as f64).powf(1.0 / discrete.len() as f64) as usize).max(2);
        let mut order: Vec<Vec<usize>> =
            (0..side.saturating_pow(discrete.len() as u32).min(points))
                .map(|mut rest| {
                    discrete
                        .iter()
                        .map(|_| {
                            let place = rest % side;
                            rest /= side;
                            place
                        })
                        .collect()
                })
                .collect();
        order.sort_by_key(|places| places.iter().max().copied());
        for places in order {
            let mut point = base.clone();
            for (index, place) in discrete.iter().zip(places) {
                point[*index] = Coordinate::Rational(nth_integer(&variables[*index], place));
            }
            self.judge(&point, Origin::Generic)?;
        }
        self.common_factors()
    }

    /// Where the arguments of a `gcd` share a factor, however far out that is.
    fn common_factors(&mut self) -> Step {
        let [variable] = self.problem.variables.as_slice() else {
            return Ok(());
        };
        let mut found = Vec::new();
        self.problem.formula.walk(|part| {
            if let Node::Call(Function::Gcd, args) = part.node()
                && let [a, b] = args.as_slice()
                && found.len() < 4
            {
                found.extend(divisor::common_root(
                    a,
                    b,
                    &variable.name,
                    self.problem.budget,
                ));
            }
        });
        for (root, step) in found {
            for at in [&root + &step, &root - &step, root].into_iter().rev() {
                self.judge(&[Coordinate::Rational(at.into())], Origin::Generic)?;
            }
        }
        Ok(())
    }
}

/// The integers of a variable's range, from the nearest to 0 outwards.
fn nth_integer(variable: &Variable, place: usize) -> Rational {
    let start = 0f64.max(variable.low.ceil()).min(variable.high.floor());
    let (above, below) = (variable.high - start, start - variable.low);
    let paired = above.min(below).floor().min(1e9) as i64;
    let place = place as i64;
    let offset = match place {
        _ if place <= 2 * paired => {
            if place % 2 == 1 {
                (place + 1) / 2
            } else {
                -place / 2
            }
        }
        _ if above > below => place - paired,
        _ => paired - place,
    };
    exactly(start).unwrap_or_default() + Rational::from(offset)
}
