//! The check of a solution set given by relations: it must agree with the constraints everywhere.

use veracas_engine::solve::Domain;
use veracas_numeric::{Outcome, Rational, Value};
use veracas_parser::{Name, Node, NumberSet, Syntax};

use super::samples::{BITS, Compiled, number, parameter_points, parameters};
use super::{Question, member};
use crate::answer::Refusal;
use crate::check::{Checked, verdict};
use crate::claim::{self, Claim, Ruling};

/// Of a repeating set, the members this near are tried, at points that they cover.
const MEMBERS: i64 = 8;

/// `ends` are where the answer changes its truth. With `digits`, they are rounded to that many.
pub(crate) fn region(
    question: &Question,
    answer: &Syntax,
    ends: &[Syntax],
    counters: &[Name],
    digits: Option<usize>,
) -> Result<Checked, Refusal> {
    let sampled = sampled(question, answer, ends, counters, digits)?;
    if digits.is_some() || !counters.is_empty() {
        return Ok(sampled.unwrap_or_else(|| Checked::failed("it could not be evaluated")));
    } else if let Some(failed) = sampled.clone().filter(|checked| !checked.passed()) {
        return Ok(failed);
    }
    let same = Node::Iff(question.formula.clone(), answer.clone()).into();
    let whole = (question.domain == Domain::Integer).then(|| {
        member(
            &Syntax::variable(question.vars[0].clone()),
            NumberSet::Integers,
        )
    });
    Ok(
        match (
            claim::judge(
                &Claim::everywhere(same),
                &question.setting.assuming(whole.as_slice()),
            )?
            .ruling,
            sampled,
        ) {
            (Ruling::Refuted(witness), _) => Checked::failed(format!(
                "it disagrees with the constraints{}",
                witness.place(" at ", question.setting.budget)?
            )),
            (Ruling::Undecided(_) | Ruling::Nowhere, Some(sampled)) => sampled,
            (ruling, _) => verdict(&ruling).by("the same truth as the constraints"),
        },
    )
}

/// `None` if too few points could be decided.
fn sampled(
    question: &Question,
    answer: &Syntax,
    ends: &[Syntax],
    counters: &[Name],
    digits: Option<usize>,
) -> Result<Option<Checked>, Refusal> {
    let (setting, var) = (&question.setting, &question.vars[..1]);
    let parameters = parameters([&question.formula], &[var], setting);
    let names = [var, &parameters, counters].concat();
    let compile = |roots: &[Syntax]| Compiled::new(roots, &names, setting);
    let (Some(asked), Some(given), Some(ends)) = (
        compile(std::slice::from_ref(&question.formula))?,
        compile(std::slice::from_ref(answer))?,
        compile(ends)?,
    ) else {
        return Ok(None);
    };
    let (mut residuals, bounds) = question.equations_and_bounds();
    residuals.insert(0, bounds);
    let residuals = compile(&residuals)?;
    // Balls never show an identity to hold, only its residual to be negligible.
    let holds_at = |point: &[Value]| -> Result<Option<bool>, Refusal> {
        let negligible = |outcome: &Outcome| match outcome {
            Outcome::Number(value) => value.log2_upper() < -80.0,
            other => matches!(other, Outcome::Truth(true)),
        };
        Ok(match (asked.truth(point)?, &residuals) {
            (None, Some(residuals)) => residuals
                .at(point, BITS)?
                .iter()
                .all(negligible)
                .then_some(true),
            (certain, _) => certain,
        })
    };
    let reach = if counters.is_empty() { 0 } else { MEMBERS };
    let nearest = digits.map_or(1e-12, |digits| 10f64.powi(1 - digits.min(13) as i32));
    let margin = if counters.is_empty() { 2.0 } else { 0.0 };
    let mut agreed = 0;
    for at in parameter_points(&parameters, &[], 6, setting)? {
        let point = |x: &Value, n: i64| {
            [
                std::slice::from_ref(x),
                &at,
                &vec![Value::from(n); counters.len()],
            ]
            .concat()
        };
        let mut places = Vec::new();
        for n in -reach.min(1)..=reach.min(1) {
            places.extend(
                ends.at(&point(&0.into(), n), BITS)?
                    .iter()
                    .filter_map(number)
                    .map(|end| end.approx().0),
            );
        }
        let low = places.iter().copied().reduce(f64::min).unwrap_or(0.0) - margin;
        let high = places.iter().copied().reduce(f64::max).unwrap_or(0.0) + margin;
        let beside = places.iter().flat_map(|end| {
            [-1e-3, -nearest, nearest, 1e-3].map(|step| end + step * end.abs().max(1e-3))
        });
        let across = (0..=100).map(|k| low + (high - low) * f64::from(k) / 100.3);
        let far = (-60..=60)
            .map(|k| (0.2 * f64::from(k) + 0.013).sinh())
            .filter(|_| counters.is_empty());
        let is_clear = |x: &f64| {
            digits.is_none()
                || places
                    .iter()
                    .all(|end| (x - end).abs() > 0.9 * nearest * end.abs().max(1e-3))
        };
        for x in beside.chain(across).chain(far).filter(is_clear) {
            let x = if question.domain == Domain::Integer {
                x.round()
            } else {
                x
            };
            let Ok(exact) = Rational::try_from(x).map(Value::from) else {
                continue;
            };
            let mut claimed = Some(false);
            for n in -reach..=reach {
                claimed = match given.truth(&point(&exact, n))? {
                    Some(false) => claimed,
                    other if claimed != Some(true) => other,
                    _ => claimed,
                };
            }
            match claimed.zip(if claimed == Some(true) {
                holds_at(&point(&exact, 0))?
            } else {
                asked.truth(&point(&exact, 0))?
            }) {
                Some((claimed, holds)) if claimed != holds => {
                    return Ok(Some(Checked::failed(format!(
                        "it disagrees with the constraints at {} = {x}",
                        var[0]
                    ))));
                }
                Some(_) => agreed += 1,
                None => {}
            }
        }
    }
    let method = "the same truth as the constraints, beside each end and across the line";
    Ok((agreed >= 50).then(|| Checked::supported(method, Some(agreed), None)))
}
