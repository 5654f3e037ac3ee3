//! The hunt for solutions that an answer lacks: at simple exact points, and by Newton's method from
//! many starts. A find counts only once it is confirmed far beyond hardware precision.

use veracas_engine::solve::Domain;
use veracas_numeric::{Ball, ComplexBall, Field, Outcome, Rational, Value};
use veracas_parser::{Name, Syntax};

use super::newton::{Jacobian, norm, settle};
use super::samples::{BITS, Compiled, Stream, number, parameter_points, parameters};
use super::{Offered, Question};
use crate::answer::Refusal;
use crate::claim::shape::all;

const MOST_UNKNOWNS: usize = 8;
const GRID_POINTS: usize = 2500;
const MOST_FINDS: usize = 60;
/// Members of a family are tried one by one this far, and found by bisection beyond.
const NEAR_MEMBERS: i64 = 12;

pub(super) enum Hunt {
    Missed(String),
    Nothing { starts: usize },
}

pub(super) fn missed(
    question: &Question,
    offered: &[Offered],
    generic: &[Syntax],
    counters: &[Name],
) -> Result<Hunt, Refusal> {
    let (setting, vars) = (&question.setting, question.vars);
    let skipped = Ok(Hunt::Nothing { starts: 0 });
    if vars.len() > MOST_UNKNOWNS || counters.len() > 1 {
        return skipped;
    }
    let question = &Question {
        formula: all([std::slice::from_ref(&question.formula), generic].concat()),
        ..question.clone()
    };
    let parameters = parameters([&question.formula], &[vars], setting);
    let names = [vars, &parameters].concat();
    let (equations, bounds) = question.equations_and_bounds();
    let compile = |roots: &[Syntax]| Compiled::new(roots, &names, setting);
    let (Some(formula), Some(residuals), Some(bounds)) = (
        compile(std::slice::from_ref(&question.formula))?,
        compile(&equations)?,
        compile(&[bounds])?,
    ) else {
        return skipped;
    };
    let mut answers = Vec::new();
    for solution in offered {
        let roots = [&solution.values[..], &[all(solution.conditions.clone())]].concat();
        let Some(tape) = Compiled::new(&roots, &[&names, counters].concat(), setting)? else {
            return skipped;
        };
        let is_fixed = roots.iter().all(|root| {
            root.variables()
                .iter()
                .all(|name| parameters.contains(name))
        });
        answers.push(Answer {
            tape,
            is_fixed,
            tolerance: solution
                .digits
                .map_or(0.0, |digits| 10f64.powi(1 - digits.min(20) as i32))
                .max(1e-9),
        });
    }
    let mut starts = 0;
    for at in parameter_points(&parameters, generic, 3, setting)? {
        let hunter = Hunter {
            question,
            formula: &formula,
            residuals: &residuals,
            bounds: &bounds,
            at: &at,
        };
        let mut finds = hunter.on_grid(&mut starts)?;
        if question.domain != Domain::Integer && !equations.is_empty() {
            finds.extend(hunter.by_newton(&mut starts)?);
        }
        let mut fixed = Vec::new();
        for answer in answers.iter().filter(|answer| answer.is_fixed) {
            let zeros = |count| vec![Value::from(0); count];
            fixed.push((
                answer,
                answer.tape.at(
                    &[zeros(vars.len()), at.clone(), zeros(counters.len())].concat(),
                    BITS,
                )?,
            ));
        }
        'finds: for find in finds {
            if fixed
                .iter()
                .any(|(answer, outcomes)| answer.matches(outcomes, &find))
            {
                continue;
            }
            for answer in answers.iter().filter(|answer| !answer.is_fixed) {
                if answer.covers(&find, &at, !counters.is_empty())? {
                    continue 'finds;
                }
            }
            let show = |(name, value): (&Name, &Value)| match value.approx() {
                (re, 0.0) => format!("{name} = {re}"),
                (re, im) => format!("{name} = {re} + {im}*i"),
            };
            return Ok(Hunt::Missed(
                names
                    .iter()
                    .zip(find.iter().chain(&at))
                    .map(show)
                    .collect::<Vec<_>>()
                    .join(", "),
            ));
        }
    }
    Ok(Hunt::Nothing { starts })
}

/// The values of a solution, then its conditions, at the unknowns, parameters and counter.
struct Answer<'a> {
    tape: Compiled<'a>,
    /// Whether it depends on the parameters alone.
    is_fixed: bool,
    tolerance: f64,
}

impl Answer<'_> {
    fn matches(&self, outcomes: &[Outcome], find: &[Value]) -> bool {
        let close = |(outcome, found): (&Outcome, &Value)| match outcome {
            Outcome::Number(value) => {
                let (a, b) = (value.approx(), found.approx());
                (a.0 - b.0).hypot(a.1 - b.1) <= self.tolerance * b.0.hypot(b.1) + 1e-25
            }
            // On the edge of its domain a value is not known, and no miss can be claimed.
            other => matches!(other, Outcome::Unknown),
        };
        outcomes.iter().zip(find).all(close)
            && matches!(
                outcomes.last(),
                Some(Outcome::Truth(true) | Outcome::Unknown)
            )
    }

    fn covers(&self, find: &[Value], at: &[Value], has_counter: bool) -> Result<bool, Refusal> {
        let member = |n: i64| {
            self.tape.at(
                &[find, at, &[Value::from(n)][..usize::from(has_counter)]].concat(),
                BITS,
            )
        };
        let reach = if has_counter { NEAR_MEMBERS } else { 0 };
        for n in -reach..=reach {
            if self.matches(&member(n)?, find) {
                return Ok(true);
            }
        }
        for (direction, coordinate) in [1, -1]
            .into_iter()
            .flat_map(|direction| (0..2 * find.len()).map(move |k| (direction, k)))
            .filter(|_| has_counter)
        {
            let part = |value: &Value| [value.approx().0, value.approx().1][coordinate % 2];
            let is_below = |n: i64| {
                Ok::<_, Refusal>(
                    number(&member(direction * n)?[coordinate / 2])
                        .map(|value| part(value) < part(&find[coordinate / 2])),
                )
            };
            let (mut near, mut far) = (NEAR_MEMBERS, 1 << 50);
            let first = is_below(near)?;
            if first == is_below(far)? {
                continue;
            }
            while far - near > 1 {
                let middle = near.midpoint(far);
                *if is_below(middle)? == first {
                    &mut near
                } else {
                    &mut far
                } = middle;
            }
            if self.matches(&member(direction * near)?, find)
                || self.matches(&member(direction * far)?, find)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

struct Hunter<'a> {
    question: &'a Question<'a>,
    formula: &'a Compiled<'a>,
    residuals: &'a Compiled<'a>,
    bounds: &'a Compiled<'a>,
    at: &'a [Value],
}

impl Hunter<'_> {
    fn floats(&self, point: &[f64]) -> Vec<f64> {
        point
            .iter()
            .copied()
            .chain(self.at.iter().map(|value| value.approx().0))
            .collect()
    }

    /// Integers and halves, where even a multiple root shows in exact arithmetic.
    fn on_grid(&self, starts: &mut usize) -> Result<Vec<Vec<Value>>, Refusal> {
        let count = self.question.vars.len();
        let is_real = self.question.setting.field == Field::Real;
        let side = ((if is_real { GRID_POINTS } else { 60 } as f64).powf(1.0 / count as f64)
            as usize)
            .clamp(2, 201);
        let denominator = if self.question.domain == Domain::Integer {
            1
        } else {
            2
        };
        let (mut finds, mut estimates) = (Vec::new(), Vec::new());
        for index in 0..side.pow(count as u32) {
            self.question.setting.budget.poll()?;
            *starts += 1;
            let steps: Vec<i64> = (0..count)
                .map(|k| (index / side.pow(k as u32) % side) as i64 - side as i64 / 2)
                .collect();
            if is_real {
                let point: Vec<f64> = steps
                    .iter()
                    .map(|&step| step as f64 / denominator as f64)
                    .collect();
                self.residuals
                    .tape
                    .estimate(&self.floats(&point), &mut estimates);
                if !estimates.iter().all(|residual| residual.abs() < 1e-6) {
                    continue;
                }
            }
            let point: Vec<Value> = steps
                .iter()
                .map(|&step| (Rational::from(step) / Rational::from(denominator)).into())
                .collect();
            if finds.len() < MOST_FINDS
                && self.formula.truth(&[&point, self.at].concat())? == Some(true)
            {
                finds.push(point);
            }
        }
        Ok(finds)
    }

    /// The unknowns from their real coordinates, of which a complex one has two.
    fn values(&self, coordinates: &[Rational]) -> Vec<Value> {
        let width = coordinates.len() / self.question.vars.len();
        coordinates
            .chunks(width)
            .map(|parts| {
                Value::gaussian(parts[0].clone(), parts.get(1).cloned().unwrap_or_default())
            })
            .collect()
    }

    fn rigorous_residuals(&self, coordinates: &[Rational], bits: usize) -> Option<Vec<f64>> {
        let point = self
            .values(coordinates)
            .into_iter()
            .map(|value| Value::from_ball(value.enclose(bits)));
        let point = [point.collect::<Option<Vec<_>>>()?, self.at.to_vec()].concat();
        let outcomes = self.residuals.at(&point, bits).ok()?;
        let width = if self.question.setting.field == Field::Real {
            1
        } else {
            2
        };
        let parts = outcomes.iter().map(|outcome| {
            number(outcome).map(|value| <[f64; 2]>::from(value.approx())[..width].to_vec())
        });
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }

    fn by_newton(&self, starts: &mut usize) -> Result<Vec<Vec<Value>>, Refusal> {
        let is_real = self.question.setting.field == Field::Real;
        let size = self.question.vars.len()
            * if self.question.domain == Domain::Complex {
                2
            } else {
                1
            };
        let mut residuals = |point: &[f64]| {
            let mut estimates = Vec::new();
            if is_real {
                self.residuals
                    .tape
                    .estimate(&self.floats(point), &mut estimates);
            } else {
                estimates = self.rigorous_residuals(&exact(point)?, 64)?;
            }
            Some(estimates).filter(|estimates| norm(estimates).is_finite())
        };
        let mut stream = Stream::new();
        let mut scattered = |k: usize| {
            (0..size)
                .map(|_| stream.scattered([3.0, 10.0, 100.0][k % 3]))
                .collect()
        };
        let mut points: Vec<Vec<f64>> = (0..if is_real { 60 } else { 12 })
            .map(&mut scattered)
            .collect();
        if is_real && size == 1 {
            // Steps of 0.01 near the origin, growing to reach a few million.
            let line: Vec<f64> = (-1500..1500)
                .map(|k| (0.01 * f64::from(k) + 0.003).sinh())
                .collect();
            let signs: Vec<_> = line
                .iter()
                .map(|&x| residuals(&[x]).map(|values| values[0] < 0.0))
                .collect();
            let mut changes: Vec<usize> = (1..line.len())
                .filter(|&k| signs[k] != signs[k - 1])
                .collect();
            changes.sort_by_key(|k| k.abs_diff(1500));
            points.splice(
                ..0,
                changes
                    .into_iter()
                    .take(MOST_FINDS)
                    .flat_map(|k| [vec![line[k - 1]], vec![line[k]]]),
            );
        }
        let (mut seen, mut finds): (Vec<Vec<f64>>, _) = (Vec::new(), Vec::new());
        for start in points {
            self.question.setting.budget.poll()?;
            *starts += 1;
            let Some((point, jacobian)) = settle(&mut residuals, start) else {
                continue;
            };
            let is_near = |other: &Vec<f64>| {
                other
                    .iter()
                    .zip(&point)
                    .all(|(a, b)| (a - b).abs() <= 1e-7 * a.abs().max(1e-3))
            };
            if seen.len() < MOST_FINDS && !seen.iter().any(is_near) {
                finds.extend(self.confirmed(&point, &jacobian)?);
                seen.push(point);
            }
        }
        Ok(finds)
    }

    /// Further steps in exact coordinates shrink to nothing only at a simple root.
    fn confirmed(&self, point: &[f64], jacobian: &Jacobian) -> Result<Option<Vec<Value>>, Refusal> {
        let polished = || {
            let mut coordinates = exact(point)?;
            let mut last = 1e-7 * norm(point).max(1e-3);
            for _ in 0..16 {
                let residuals = self.rigorous_residuals(&coordinates, 512)?;
                let step = jacobian
                    .solve(&residuals)
                    .filter(|step| norm(step) < last)?;
                if norm(&step) < 1e-50 {
                    return (norm(&residuals) < 1e-35).then_some(coordinates);
                }
                last = norm(&step) / 100.0;
                coordinates
                    .iter_mut()
                    .zip(exact(&step)?)
                    .for_each(|(x, step)| *x -= step);
            }
            None
        };
        let Some((coordinates, blur)) = polished().zip(Rational::try_from(1e-40).ok()) else {
            return Ok(None);
        };
        // The root is known only to a small box, on which everything must have a value.
        let ball = |x: &Rational| Ball::between(&(x - &blur), &(x + &blur), 256);
        let width = coordinates.len() / self.question.vars.len();
        let boxed = coordinates.chunks(width).map(|parts| match parts {
            [re, im] => Value::from_ball(ComplexBall::new(ball(re), ball(im))),
            _ => Value::from_ball(ball(&parts[0]).into()),
        });
        let Some(boxed) = boxed.collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let all = [&boxed, self.at].concat();
        let is_tight =
            |outcome: &Outcome| number(outcome).is_some_and(|value| value.log2_upper() < -60.0);
        let holds = self.residuals.at(&all, 256)?.iter().all(is_tight)
            && self.bounds.truth(&all)? == Some(true);
        Ok(holds.then_some(boxed))
    }
}

fn exact(point: &[f64]) -> Option<Vec<Rational>> {
    point.iter().map(|&x| Rational::try_from(x).ok()).collect()
}
