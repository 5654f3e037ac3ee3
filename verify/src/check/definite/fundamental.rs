//! The fundamental theorem of calculus, for an antiderivative that is plainly continuous.

use veracas_engine::domain::conditions;
use veracas_numeric::{Field, Outcome};
use veracas_parser::Function::*;
use veracas_parser::{Node, Relation, Syntax};

use super::{BITS, Integral, Sampled, infinity};
use crate::answer::Refusal;
use crate::claim::shape::all;
use crate::claim::{self, Claim, Ruling};
use crate::number;
use crate::setting::Setting;

/// An infinite bound is taken at the exponential of this, and zero at its reciprocal.
const REMOTE: i64 = 1 << 40;
/// The gap that may be left there, as a power of two.
const LARGEST_GAP: f64 = -20.0;

fn is_proved(claim: Claim, setting: &Setting) -> Result<bool, Refusal> {
    let decision = claim::judge(&claim, setting)?;
    Ok(decision.field == Field::Real && matches!(decision.ruling, Ruling::Proved(_)))
}

/// Whether `primitive` differentiates to the integrand, both are built of functions that are
/// continuous where they are real, and both have values on the whole range, `closed` or open.
fn is_continuous_primitive(
    integral: &Integral,
    primitive: &Syntax,
    closed: bool,
    setting: &Setting,
) -> Result<bool, Refusal> {
    let Integral {
        body,
        var,
        from,
        to,
    } = integral;
    let may_jump = |node: &Node| match node {
        Node::Call(function, _) => !matches!(
            function,
            Sqrt | Cbrt
                | Exp
                | Log
                | Sin
                | Cos
                | Tan
                | Cot
                | Sec
                | Csc
                | Asin
                | Acos
                | Atan
                | Sinh
                | Cosh
                | Tanh
                | Asinh
                | Acosh
                | Atanh
                | Abs
                | Erf
                | Erfc
                | Erfi
                | Si
                | FresnelS
                | FresnelC
        ),
        // `0^0` is 1, beside values that are 0.
        Node::Power(base, by) => closed && base.mentions(var) && !by.variables().is_empty(),
        Node::Number(_)
        | Node::Constant(_)
        | Node::Variable(_)
        | Node::Sum(_)
        | Node::Product(_)
        | Node::Negate(_) => false,
        _ => true,
    };
    if setting.field != Field::Real || primitive.any(may_jump) || body.any(may_jump) {
        return Ok(false);
    }
    let holds =
        |relation| match number::outcome(&from.clone().compare(relation, to.clone()), setting) {
            Err(refusal @ Refusal::Exhausted(_)) => Err(refusal),
            outcome => Ok(matches!(outcome, Ok(Outcome::Truth(true)))),
        };
    let is_constant = from.variables().is_empty() && to.variables().is_empty();
    let ends = if is_constant && holds(Relation::Less)? {
        vec![from, to]
    } else if is_constant && holds(Relation::Greater)? {
        vec![to, from]
    } else {
        Vec::new()
    };
    let relations = match closed {
        true => [Relation::GreaterEqual, Relation::LessEqual],
        false => [Relation::Greater, Relation::Less],
    };
    let finite = ends
        .into_iter()
        .zip(relations)
        .filter(|(end, _)| infinity(end).is_none());
    let range: Vec<Syntax> = finite
        .map(|(end, relation)| Syntax::variable(var.clone()).compare(relation, end.clone()))
        .collect();
    let on_range = setting.assuming(&range);
    let needs = all([
        conditions(body, Field::Real),
        conditions(primitive, Field::Real),
    ]
    .concat());
    let slope: Syntax = Node::Derivative {
        body: primitive.clone(),
        var: var.clone(),
        order: 1,
    }
    .into();
    Ok(is_proved(Claim::everywhere(needs), &on_range)?
        && is_proved(
            Claim::where_defined(slope.compare(Relation::Equal, body.clone())),
            &on_range,
        )?)
}

/// Whether the theorem proves `answer`.
pub(super) fn follows(
    integral: &Integral,
    primitive: &Syntax,
    answer: &Syntax,
    setting: &Setting,
) -> Result<bool, Refusal> {
    if integral.is_endless() || !is_continuous_primitive(integral, primitive, true, setting)? {
        return Ok(false);
    }
    let change =
        primitive.with(&integral.var, &integral.to) - primitive.with(&integral.var, &integral.from);
    is_proved(
        Claim::where_defined(change.compare(Relation::Equal, answer.clone())),
        setting,
    )
}

/// Whether the change in `primitive` is `answer` next to the bounds. It serves where an integral
/// converges too slowly for quadrature, since balls reach much further than floats.
pub(super) fn is_approached(
    sampled: &Sampled,
    primitive: &Syntax,
    answer: &Syntax,
) -> Result<bool, Refusal> {
    let Integral { var, from, to, .. } = sampled.integral;
    if !is_continuous_primitive(sampled.integral, primitive, false, &sampled.setting)? {
        return Ok(false);
    }
    let remote = |power: i64| Syntax::call(Exp, [Syntax::integer(power)]);
    for point in &sampled.points {
        let direction = (sampled.float(to, point)? - sampled.float(from, point)?).signum() as i64;
        let next_to = |end: &Syntax, inward: i64| match infinity(end) {
            Some(sign) => remote(REMOTE) * Syntax::integer(sign.signum() as i64),
            None if *end == Syntax::integer(0) => remote(-REMOTE) * Syntax::integer(inward),
            None => end.clone() + remote(-200) * Syntax::integer(inward),
        };
        let change = primitive.with(var, &next_to(to, -direction))
            - primitive.with(var, &next_to(from, direction));
        let gap = change / answer.clone() - Syntax::integer(1);
        if !matches!(sampled.value(&gap, point, 8 * BITS)?, Outcome::Number(gap) if gap.log2_upper() < LARGEST_GAP)
        {
            return Ok(false);
        }
    }
    Ok(!sampled.points.is_empty())
}
