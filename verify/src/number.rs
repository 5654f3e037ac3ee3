//! The value of a constant, or of an expression at a point, at whatever precision it takes.

use std::collections::BTreeMap;

use veracas_numeric::literal::rational_of;
use veracas_numeric::{Budget, Effort, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Name, Syntax};

use crate::answer::Refusal;
use crate::claim::algebra::{is_zero_at, tidied};
use crate::claim::shape::is_scalar;
use crate::setting::Setting;

/// How many bits may cancel before a value is given up as perhaps zero.
const MOST_CANCELLATION: usize = 1 << 15;

pub(crate) type Values = BTreeMap<Name, Syntax>;

/// `None` if one of the constants has no value.
pub(crate) fn point_of(
    constants: &[Syntax],
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Vec<Value>>, Refusal> {
    let evaluation =
        Tape::compile(constants, &[], budget)?.evaluate(&[], Field::Complex, effort, budget)?;
    let number = |outcome| match outcome {
        Outcome::Number(value) => Some(value),
        _ => None,
    };
    Ok(evaluation.outcomes.into_iter().map(number).collect())
}

/// Raises the precision from `bits` until `is_enough`, or until more would not help.
fn refined(
    syntax: &Syntax,
    values: &Values,
    bits: usize,
    setting: &Setting,
    mut is_enough: impl FnMut(&Outcome) -> bool,
) -> Result<Outcome, Refusal> {
    let budget = setting.budget;
    let (names, constants): (Vec<Name>, Vec<Syntax>) = values.clone().into_iter().unzip();
    let rationals: Option<Vec<Value>> = constants
        .iter()
        .map(|at| rational_of(at).map(Value::from))
        .collect();
    let tape = Tape::compile(std::slice::from_ref(syntax), &names, budget)?;
    let (mut extra, mut exactness) = (32, false);
    loop {
        let effort = Effort {
            bits: bits + extra,
            exactness,
        };
        let point = match &rationals {
            None => point_of(&constants, effort, budget)?,
            known => known.clone(),
        };
        let Some(point) = point else {
            return Ok(Outcome::Unknown);
        };
        let mut evaluation = tape.evaluate(&point, setting.field, effort, budget)?;
        let outcome = evaluation.outcomes.pop().unwrap_or(Outcome::Unknown);
        let is_final = matches!(
            outcome,
            Outcome::Truth(_) | Outcome::Undefined | Outcome::NotReal
        );
        let reach = usize::try_from(evaluation.spread_bits)
            .unwrap_or(usize::MAX)
            .saturating_mul(4)
            .clamp(1 << 10, MOST_CANCELLATION);
        if is_final || is_enough(&outcome) || extra >= reach {
            return Ok(outcome);
        }
        let is_near_zero = matches!(&outcome, Outcome::Number(value) if value.is_zero().is_none());
        if exactness && is_near_zero && is_zero_at(syntax, values, setting.field, budget)? {
            return Ok(Outcome::Number(0.into()));
        }
        (extra, exactness) = (extra * 4, extra == 32);
    }
}

/// A constant or a constant formula; a number is refined until it is known whether it is 0.
pub(crate) fn outcome(syntax: &Syntax, setting: &Setting) -> Result<Outcome, Refusal> {
    outcome_at(syntax, &Values::new(), setting)
}

pub(crate) fn outcome_at(
    syntax: &Syntax,
    values: &Values,
    setting: &Setting,
) -> Result<Outcome, Refusal> {
    refined(
        syntax,
        values,
        96,
        setting,
        |outcome| matches!(outcome, Outcome::Number(value) if value.is_zero().is_some()),
    )
}

/// Rationals on each side of a real constant, `bits` of it apart; itself twice if it is rational.
pub(crate) fn real_bounds(
    syntax: &Syntax,
    bits: usize,
    setting: &Setting,
) -> Result<[Rational; 2], Refusal> {
    let is_sharp =
        |value: &Value| value.is_exact() || value.log2_radius() <= value.log2_upper() - bits as f64;
    let shown = || crate::text::brief(syntax);
    let value = match refined(
        syntax,
        &Values::new(),
        bits,
        setting,
        |outcome| matches!(outcome, Outcome::Number(value) if is_sharp(value)),
    )? {
        Outcome::Number(value) if value.is_real() != Some(false) => value,
        Outcome::Unknown => {
            return Err(Refusal::Declined(format!(
                "`{}` could not be evaluated.",
                shown()
            )));
        }
        _ => {
            return Err(Refusal::Invalid(format!(
                "`{}` has no real value.",
                shown()
            )));
        }
    };
    let simplified = if value.is_exact() {
        None
    } else {
        rational_of(&tidied(syntax, setting.budget)?)
    };
    let ends = value
        .enclose(bits)
        .re
        .bounds()
        .filter(|_| value.is_real() == Some(true) && is_sharp(&value));
    match (value.as_rational(), ends) {
        (Some(exact), _) => Ok([exact.clone(), exact.clone()]),
        (_, Some((low, high))) => Ok(simplified
            .filter(|exact| low <= *exact && *exact <= high)
            .map_or([low, high], |exact| [exact.clone(), exact])),
        _ => Err(Refusal::Declined(format!(
            "`{}` is too large, too small or too uncertain to write out.",
            shown()
        ))),
    }
}

/// Whether a constant formula certainly holds.
pub(crate) fn is_true(formula: &Syntax, setting: &Setting) -> Result<bool, Refusal> {
    Ok(matches!(outcome(formula, setting)?, Outcome::Truth(true)))
}

/// `None` if it is not one constant, or if its digits cannot be made certain.
pub(crate) fn decimal(
    syntax: &Syntax,
    digits: usize,
    setting: &Setting,
) -> Result<Option<String>, Refusal> {
    let is_plain = !syntax.any(|node| {
        matches!(
            node,
            veracas_parser::Node::Unknown { .. }
                | veracas_parser::Node::Constant(veracas_parser::Constant::Infinity)
        )
    });
    if !is_scalar(syntax) || !is_plain || !syntax.variables().is_empty() {
        return Ok(None);
    }
    match decimal_at(syntax, &Values::new(), digits, setting) {
        Err(Refusal::Declined(_)) => Ok(None),
        other => other,
    }
}

pub(crate) fn decimal_at(
    syntax: &Syntax,
    values: &Values,
    digits: usize,
    setting: &Setting,
) -> Result<Option<String>, Refusal> {
    let bits = (digits as f64 * std::f64::consts::LOG2_10) as usize + 16;
    let mut text = None;
    let is_enough = |outcome: &Outcome| {
        if let Outcome::Number(value) = outcome {
            text = value.decimal(digits);
        }
        text.is_some()
    };
    match refined(syntax, values, bits, setting, is_enough)? {
        Outcome::Number(value) => Ok(text.or_else(|| value.decimal(digits))),
        Outcome::NotReal if setting.field == Field::Real => {
            decimal_at(syntax, values, digits, &setting.over(Field::Complex))
        }
        Outcome::Undefined => Err(Refusal::Invalid(format!(
            "`{}` has no value: it has a division by zero, or a function at a pole.",
            crate::text::brief(syntax)
        ))),
        _ => Ok(None),
    }
}
