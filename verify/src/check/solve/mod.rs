//! The check of `solve`: each solution is put into the constraints as written, and a numeric hunt
//! looks for solutions that the answer lacks.

mod hunt;
mod newton;
mod region;
mod roots;
pub(super) mod samples;

use std::collections::BTreeMap;

use veracas_engine::solve::Domain;
use veracas_numeric::{Ball, Effort, Field, Outcome, Rational, Value, literal};
use veracas_parser::{Name, Node, NumberSet, Relation, Syntax};

pub(crate) use self::region::region;
use self::samples::Compiled;
use super::{Checked, verdict};
use crate::answer::Refusal;
use crate::claim::shape::{all, comparison, conjuncts};
use crate::claim::{self, Claim, Ruling};
use crate::number;
use crate::setting::Setting;
use crate::text::brief;

/// What was asked.
#[derive(Clone)]
pub(crate) struct Question<'a> {
    pub formula: Syntax,
    pub vars: &'a [Name],
    pub domain: Domain,
    /// Its assumptions are on the parameters only.
    pub setting: Setting<'a>,
}

/// One solution, as shown.
pub(crate) struct Offered {
    pub values: Vec<Syntax>,
    pub conditions: Vec<Syntax>,
    /// Its decimals stand for a root that has no closed form, to this many digits.
    pub digits: Option<usize>,
}

pub(crate) fn member(value: &Syntax, set: NumberSet) -> Syntax {
    Node::In(value.clone(), Node::NumberSet(set).into()).into()
}

impl Question<'_> {
    fn number_set(&self) -> NumberSet {
        match self.domain {
            Domain::Real => NumberSet::Reals,
            Domain::Complex => NumberSet::Complexes,
            Domain::Integer => NumberSet::Integers,
        }
    }

    /// `left - right` of each equation that must hold, and the other constraints.
    fn equations_and_bounds(&self) -> (Vec<Syntax>, Syntax) {
        let (mut equations, mut bounds) = (Vec::new(), Vec::new());
        for part in conjuncts(&self.formula) {
            match comparison(&part) {
                Some((left, Relation::Equal, right)) => {
                    equations.push(left.clone() - right.clone())
                }
                _ => bounds.push(part),
            }
        }
        (equations, all(bounds))
    }

    fn describe(&self, values: &[Syntax]) -> String {
        let pairs = self
            .vars
            .iter()
            .zip(values)
            .map(|(var, value)| format!("{var} = {}", brief(value)));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

/// `generic` is what the answer takes for granted, and `counters` are its integer parameters.
pub(crate) fn solutions(
    question: &Question,
    offered: &[Offered],
    generic: &[Syntax],
    counters: &[Name],
) -> Result<Checked, Refusal> {
    let mut substituted: Option<Checked> = None;
    for solution in offered {
        let checked = match solution.digits {
            Some(digits) => encloses_a_root(question, solution, digits)?,
            None => satisfies(question, solution, generic, counters)?,
        };
        if !checked.passed() {
            return Ok(checked);
        }
        substituted = Some(substituted.map_or(checked.clone(), |earlier| earlier.and(checked)));
    }
    Ok(
        match (
            hunt::missed(question, offered, generic, counters)?,
            substituted,
        ) {
            (hunt::Hunt::Missed(place), _) => {
                Checked::failed(format!("it lacks a solution near {place}"))
            }
            (_, Some(checked)) => checked.by("substituted into the constraints"),
            (hunt::Hunt::Nothing { starts }, None) if starts > 0 => Checked::supported(
                "exact elimination leaves no candidate, and a numeric hunt finds none",
                Some(starts),
                None,
            ),
            (_, None) => Checked::supported(
                "exact elimination leaves no candidate; there was no independent check",
                None,
                None,
            ),
        },
    )
}

fn satisfies(
    question: &Question,
    solution: &Offered,
    generic: &[Syntax],
    counters: &[Name],
) -> Result<Checked, Refusal> {
    let mut point = BTreeMap::new();
    let mut given: Vec<Syntax> = counters
        .iter()
        .map(|name| member(&Syntax::variable(name.clone()), NumberSet::Integers))
        .collect();
    let mut wanted = vec![question.formula.clone()];
    for (var, value) in question.vars.iter().zip(&solution.values) {
        let in_domain = member(value, question.number_set());
        if *value == Syntax::variable(var.clone()) {
            given.push(in_domain);
        } else {
            point.insert(var.clone(), value.clone());
            let is_implied = question.domain == Domain::Complex
                || (question.domain == Domain::Real && question.setting.field == Field::Real);
            wanted.extend((!is_implied).then_some(in_domain));
        }
    }
    let wanted = all(wanted);
    given.extend(
        solution
            .conditions
            .iter()
            .chain(generic)
            .map(|condition| condition.substitute(&point)),
    );
    let mut claimed = wanted.substitute(&point);
    // A derivative is taken before the unknown gets its value.
    if wanted.any(|node| matches!(node, Node::Derivative { .. })) {
        given.extend(point.iter().map(|(var, value)| {
            Syntax::variable(var.clone()).compare(Relation::Equal, value.clone())
        }));
        claimed = wanted;
    }
    let plain = claimed.variables().is_empty()
        && !claimed.any(|node| {
            matches!(
                node,
                Node::Unknown { .. } | Node::Call(..) | Node::RootOf { .. }
            )
        });
    if plain && number::is_true(&claimed, &question.setting)? {
        return Ok(Checked::proved("exact arithmetic"));
    }
    let setting = question.setting.assuming(&given);
    let substituted = Question {
        formula: claimed.clone(),
        setting: setting.clone(),
        ..question.clone()
    };
    if let Some(checked) = roots::at_roots(&substituted)? {
        return Ok(checked);
    }
    let decision = claim::judge(&Claim::everywhere(claimed), &setting)?;
    let shown = question.describe(&solution.values);
    Ok(match decision.ruling {
        Ruling::Refuted(witness) => Checked::failed(format!(
            "{shown} fails the constraints{}",
            witness.place(" at ", setting.budget)?
        )),
        _ if decision.field != setting.field => Checked::failed(format!("{shown} is not real")),
        ruling @ Ruling::Undecided(_) => {
            at_samples(&substituted)?.unwrap_or_else(|| verdict(&ruling))
        }
        ruling => verdict(&ruling),
    })
}

/// Passes if at each sample of the parameters the residuals vanish far beyond any cancellation.
fn at_samples(substituted: &Question) -> Result<Option<Checked>, Refusal> {
    const BITS: usize = 1024;
    const POINTS: usize = 12;
    let setting = &substituted.setting;
    let names = samples::parameters([&substituted.formula], &[], setting);
    let (mut roots, bounds) = substituted.equations_and_bounds();
    roots.insert(0, bounds);
    let Some(tape) = Compiled::new(&roots, &names, setting)? else {
        return Ok(None);
    };
    let points = samples::parameter_points(&names, &[], POINTS, setting)?;
    for point in &points {
        let evaluation = tape.tape.evaluate(
            point,
            setting.field,
            Effort {
                bits: BITS,
                exactness: false,
            },
            setting.budget,
        )?;
        let negligible = -(128.0 + 2.0 * evaluation.spread_bits as f64);
        let passes = |outcome: &Outcome| match outcome {
            Outcome::Number(value) => {
                value.is_zero() != Some(false) && value.log2_upper() < negligible
            }
            other => matches!(other, Outcome::Truth(true)),
        };
        if !evaluation.outcomes.iter().all(passes) {
            return Ok(None);
        }
    }
    let enough = points.len() == if names.is_empty() { 1 } else { POINTS };
    Ok(enough.then(|| {
        Checked::supported(
            "rigorous arithmetic at sample points",
            Some(points.len()),
            Some(38),
        )
    }))
}

/// Within a unit of the last digit the other constraints hold, and the equations may. In one
/// unknown the equation must change sign there, which proves a root.
fn encloses_a_root(
    question: &Question,
    solution: &Offered,
    digits: usize,
) -> Result<Checked, Refusal> {
    let failure = || {
        Checked::failed(format!(
            "no root could be confirmed at {}",
            question.describe(&solution.values)
        ))
    };
    let Some(centres) = solution
        .values
        .iter()
        .map(literal::rational_of)
        .collect::<Option<Vec<_>>>()
    else {
        return Ok(failure());
    };
    let bits = 4 * digits + 128;
    let unit = Rational::ONE / Rational::from(veracas_numeric::Integer::from(10).pow(digits - 1));
    let ends: Vec<[Rational; 2]> = centres
        .iter()
        .map(|centre| {
            let mut ends = [centre - centre * &unit, centre + centre * &unit];
            ends.sort();
            ends
        })
        .collect();
    let boxed: Option<Vec<Value>> = ends
        .iter()
        .map(|[low, high]| Value::from_ball(Ball::between(low, high, bits).into()))
        .collect();
    let (mut roots, bounds) = question.equations_and_bounds();
    let count = roots.len();
    roots.push(bounds);
    let (Some(tape), Some(boxed)) = (
        Compiled::new(&roots, question.vars, &question.setting)?,
        boxed,
    ) else {
        return Ok(failure());
    };
    let on_box = tape.at(&boxed, bits)?;
    let may_vanish = |outcome: &Outcome| matches!(outcome, Outcome::Number(value) if value.is_zero() != Some(false));
    if count == 0
        || !on_box[..count].iter().all(may_vanish)
        || !matches!(on_box[count], Outcome::Truth(true) | Outcome::Unknown)
    {
        return Ok(failure());
    }
    if let ([[low, high]], 1) = (&ends[..], count) {
        let sign = |end: &Rational| {
            Ok::<_, Refusal>(
                samples::number(&tape.at(&[end.clone().into()], bits)?[0]).and_then(Value::sign),
            )
        };
        if sign(low)?
            .zip(sign(high)?)
            .is_some_and(|(a, b)| a == b.reverse())
        {
            return Ok(Checked::proved("a change of sign within the last digit"));
        }
    }
    Ok(Checked::supported(
        "the residuals vanish within the last digit",
        None,
        Some(digits),
    ))
}
