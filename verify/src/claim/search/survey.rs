//! Points chosen without looking at the claim: simple ones, scattered ones, huge and tiny ones.

use veracas_numeric::{Field, Rational};

use super::watch::Watches;
use super::{FALSE_ALARMS, Origin, Search, Step};
use crate::claim::point::{Coordinate, Point, exactly, floats, fraction, moved};
use crate::claim::probe::Guess;
use crate::claim::problem::{Kind, Variable};
use veracas_parser::{Function, Node, Syntax};

/// The values of a variable that a reader would try first.
pub(super) fn simple_values(variable: &Variable) -> Vec<Coordinate> {
    let mut values: Vec<Rational> = [0, 1, -1, 2, -2].map(Rational::from).to_vec();
    values.extend([fraction(1, 2), fraction(-1, 2), 3.into(), (-3).into()]);
    for (end, inward) in [(variable.low.ceil(), 1.0), (variable.high.floor(), -1.0)] {
        values.extend((0..3).filter_map(|steps| exactly(end + inward * f64::from(steps))));
    }
    let mut found: Vec<Coordinate> = Vec::new();
    for value in values.into_iter().map(Coordinate::Rational) {
        let is_new = !found
            .iter()
            .any(|known| known.as_rational() == value.as_rational());
        if is_new
            && variable.admits(&value)
            && (variable.low..=variable.high).contains(&value.approx())
        {
            found.push(value);
        }
    }
    if variable.kind == Kind::Complex {
        found.extend(
            [(0, 1), (0, -1), (1, 1), (-1, 1), (-1, -1), (0, 4), (0, -4)]
                .map(|(re, im)| Coordinate::Gaussian(re.into(), im.into())),
        );
    }
    found
}

impl Search<'_, '_, '_> {
    pub(super) fn survey(&mut self) -> Step {
        if self.problem.variables.is_empty() {
            return self.test(&[], Origin::Generic, None);
        }
        let blind = !self.equations.is_empty() || self.problem.field == Field::Complex;
        let mut values = Vec::new();
        let mut judged = 0;
        for round in 0..40 {
            self.problem.budget.poll()?;
            if (self.probe.is_slow || blind) && self.tally.generic.len() >= 3 {
                break;
            }
            let at = self.draw(if round < 24 { 0.6 } else { 2.0 }, round % 4 == 0);
            let guess = if self.probe.is_slow && self.problem.field == Field::Complex {
                Guess::Blind
            } else {
                self.probe.estimate(&at, &mut values)
            };
            let is_wanted = match guess {
                Guess::Fails if self.false_alarms < FALSE_ALARMS / 3 => {
                    self.false_alarms += 1;
                    true
                }
                Guess::Outside if self.equations.is_empty() && !blind => false,
                Guess::NoValue if !blind => false,
                _ => {
                    judged < 8
                        && self.tally.generic.len()
                            < if blind || self.probe.is_slow { 3 } else { 2 }
                }
            };
            if is_wanted && let Some(point) = self.generic_near(&at, true) {
                judged += 1;
                self.test(&point, Origin::Generic, None)?;
            }
        }
        self.simple_points(false)
    }

    /// Whether floats find values at a few points. It only chooses a field, in which the check is then rigorous.
    pub fn seems_real(&mut self) -> bool {
        if !self.equations.is_empty() || self.probe.is_slow || self.problem.variables.is_empty() {
            return false;
        }
        let mut values = Vec::new();
        let mut is_real = |round: &usize| {
            let at = self.draw(0.6, round.is_multiple_of(2));
            self.probe.estimate(&at, &mut values) == Guess::Holds
                && values.iter().all(|value| value.is_finite())
        };
        (0..12).filter(&mut is_real).nth(2).is_some()
    }

    fn draw(&mut self, decades: f64, positive: bool) -> Vec<f64> {
        self.problem
            .variables
            .iter()
            .map(|variable| self.random.value(variable, decades, positive))
            .collect()
    }

    /// Judges the simple points that seem to fail, or with `trust_nothing` a share of them all.
    pub(super) fn simple_points(&mut self, trust_nothing: bool) -> Step {
        let choices: Vec<Vec<Coordinate>> =
            self.problem.variables.iter().map(simple_values).collect();
        if choices.iter().any(Vec::is_empty) {
            return Ok(());
        }
        let count: usize = choices
            .iter()
            .fold(1, |count, values| values.len().saturating_mul(count));
        let most = if self.probe.is_slow {
            16
        } else if trust_nothing {
            300
        } else {
            16
        };
        let mut values = Vec::new();
        self.allowance = if trust_nothing {
            self.share(if choices.len() == 1 { 24 } else { 120 })
        } else {
            0
        };
        for round in 0..count.min(most) {
            self.problem.budget.poll()?;
            let mut rest = round;
            let point: Point = choices
                .iter()
                .map(|values| {
                    let place = if count <= most {
                        rest
                    } else if round < 5 {
                        round
                    } else {
                        self.random.below(values.len())
                    };
                    rest /= values.len();
                    values[place % values.len()].clone()
                })
                .collect();
            let guess = if self.probe.is_slow {
                Guess::Blind
            } else {
                self.probe.estimate(&floats(&point), &mut values)
            };
            let is_alarm = guess == Guess::Fails && self.false_alarms < FALSE_ALARMS / 2;
            self.false_alarms += u32::from(is_alarm);
            let is_out = guess == Guess::Outside && self.equations.is_empty();
            if is_alarm || (!is_out && self.spend()) {
                self.test(&point, Origin::Special, None)?;
            }
        }
        Ok(())
    }

    /// Every sign pattern and many sizes, judging the points that land in a new cell.
    pub(super) fn scatter(&mut self, watches: &Watches) -> Step {
        self.false_alarms = 0;
        self.allowance = self.share(80);
        let has_complex = self
            .problem
            .variables
            .iter()
            .any(|variable| variable.kind == Kind::Complex);
        let rounds = (60 * self.problem.variables.len()).min(360);
        let mut unaimed = 24;
        for round in 0..rounds {
            self.problem.budget.poll()?;
            let at = self.draw(
                [0.6, 0.6, 1.2, 2.5, 6.0][5 * round / rounds],
                round % 8 == 0,
            );
            let is_wanted = if has_complex || !self.equations.is_empty() {
                round % rounds.div_ceil(self.share(80)) == 0
            } else {
                let values = watches.estimate(&at);
                let adds_evidence = self.tally.evidence < 12
                    && unaimed > 0
                    && (2 * round < rounds || !self.probe.is_slow)
                    && matches!(
                        watches.guess(self.probe, &values),
                        Guess::Holds | Guess::Blind
                    );
                unaimed -= usize::from(adds_evidence);
                self.is_promising(&at, &values, watches) || adds_evidence
            };
            if is_wanted && let Some(point) = self.generic_near(&at, true) {
                self.test(&point, Origin::Generic, None)?;
            }
        }
        Ok(())
    }

    /// Real points to draw lines through: usable ones if any are known.
    pub(super) fn bases(&mut self) -> Vec<Point> {
        let wanted = match self.problem.variables.len() {
            1 => 1,
            2..=3 => self.share(4).max(2),
            4..=8 => 2,
            _ => 1,
        };
        let known = &self.tally.generic;
        let is_rational = |point: &&Point| point.iter().all(|at| at.as_rational().is_some());
        let mut bases: Vec<Point> = known
            .iter()
            .filter(is_rational)
            .step_by(known.len().div_ceil(2 * wanted).max(1))
            .take(wanted)
            .cloned()
            .collect();
        for round in bases.len()..wanted {
            let at = self.draw(0.6, round == 0);
            bases.extend(self.generic_near(&at, false));
        }
        bases
    }

    /// Sizes that floats cannot hold or cannot tell from 0, and the very ends of the ranges.
    pub(super) fn far_and_near(&mut self) -> Step {
        let Some(base) = self.bases().into_iter().next() else {
            return Ok(());
        };
        // Special functions at such arguments can take long, and say little.
        let powers: &[usize] = if self.probe.is_slow {
            &[]
        } else if self.probe.cost < 200 {
            &[3, 7, 12, 40, 400]
        } else {
            &[3]
        };
        for (index, variable) in self
            .problem
            .variables
            .iter()
            .enumerate()
            .take(self.share(12))
        {
            // Logarithms grow so slowly that what they overtake, or what overtakes them, is further out.
            let has_log = self
                .problem
                .formula
                .any(|node| matches!(node, Node::Call(Function::Log, _)));
            for power in [4, 7, 20]
                .into_iter()
                .filter(|_| has_log && !self.probe.is_slow && !self.probe.claim.is_identity())
            {
                let tower = Syntax::call(
                    Function::Exp,
                    [Syntax::integer(10).pow(Syntax::integer(power))],
                );
                self.test(
                    &moved(&base, index, Coordinate::Constant(tower, f64::INFINITY)),
                    Origin::Extreme,
                    Some(index),
                )?;
            }
            for power in powers {
                let huge = Rational::from(10).pow(*power as _);
                let tiny = Rational::ONE / &huge;
                let ends = [
                    exactly(variable.low).map(|end| end + &tiny),
                    exactly(variable.high).map(|end| end - &tiny),
                ];
                for value in [huge.clone(), -huge, tiny.clone(), -tiny]
                    .into_iter()
                    .chain(ends.into_iter().flatten())
                {
                    let value = Coordinate::Rational(value);
                    if (variable.low..=variable.high).contains(&value.approx()) {
                        self.test(&moved(&base, index, value), Origin::Extreme, Some(index))?;
                    }
                }
            }
        }
        Ok(())
    }
}
