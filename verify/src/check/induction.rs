//! The check of a formula for a sum or a product with symbolic bounds: the terms added up at many
//! values of the bounds, and then induction on the upper one.

use veracas_engine::zero::prove_zero;
use veracas_engine::{Expr, Stop};
use veracas_numeric::{Effort, Outcome, Rational, Tape, Value};
use veracas_parser::{Name, Node, NumberSet, Relation, Syntax};

use super::Checked;
use super::approach::{made, with_examples};
use super::solve::samples::{parameter_points, parameters};
use crate::answer::Refusal;
use crate::claim::shape::all;
use crate::domain::Domain;
use crate::setting::Setting;

/// A formula may need up to this many terms before it holds.
const MOST_TERMS_NEEDED: i64 = 3;
const EFFORT: Effort = Effort {
    bits: 384,
    exactness: false,
};
const AGREEING_DIGITS: usize = 30;
const FEWEST_POINTS: usize = 6;
const MOST_LANDMARKS: usize = 14;

/// Also gives conditions on the bounds, if the formula fails for short ranges or negative indices.
pub(crate) fn partial_sums(
    whole: &Syntax,
    formula: &Syntax,
    setting: &Setting,
) -> Result<(Checked, Vec<Syntax>), Refusal> {
    let Node::Iterated { from, to, .. } = whole.node() else {
        return Ok((Checked::failed("it is not a sum"), Vec::new()));
    };
    let first = Expr::from_syntax(from, &setting.context()?)?;
    let bounds: Vec<Name> = from.variables().union(&to.variables()).cloned().collect();
    let mut failed = None;
    let from_zero = (!first.is_constant()).then(|| {
        from.clone()
            .compare(Relation::GreaterEqual, Syntax::integer(0))
    });
    for lower in [None].into_iter().chain(from_zero.map(Some)) {
        for count in 0..=MOST_TERMS_NEEDED {
            let least = (&first + count - 1).to_syntax();
            let upper =
                (count > 0).then(|| to.clone().compare(Relation::GreaterEqual, least.clone()));
            let conditions: Vec<Syntax> = lower.iter().cloned().chain(upper).collect();
            let checked =
                made(|| term_by_term(whole, formula, &bounds, &setting.assuming(&conditions)))?;
            if !checked.passed() {
                failed.get_or_insert(checked);
            } else if by_induction(whole, formula, &least, setting)? {
                return Ok((Checked::proved("induction on the upper bound"), conditions));
            } else {
                return Ok((checked, conditions));
            }
        }
    }
    Ok((
        failed.unwrap_or_else(|| Checked::failed("it was not tried")),
        Vec::new(),
    ))
}

/// Bounds next to the larger integers in a sum, where its formula is most likely to have an exception.
fn landmarks(whole: &Syntax) -> Vec<i64> {
    let mut found = Vec::new();
    whole.walk(|part| {
        if let Node::Number(number) = part.node()
            && let (0, Ok(value @ 13..=200)) = (number.exponent, number.digits.parse::<i64>())
            && found.len() < MOST_LANDMARKS
        {
            found.extend(value - 1..value + FEWEST_POINTS as i64);
        }
    });
    found
}

fn term_by_term(
    whole: &Syntax,
    formula: &Syntax,
    bounds: &[Name],
    setting: &Setting,
) -> Result<Checked, Refusal> {
    let names = parameters([whole, formula], &[], setting);
    let landmarks = landmarks(whole);
    let [whole, formula] = [whole, formula].map(with_examples);
    let guard = Tape::compile(&[all(setting.assumptions.clone())], &names, setting.budget)?;
    let stated = all(Domain::of(&formula, setting)?.conditions);
    let gap = whole.clone() - formula.clone();
    let tape = Tape::compile(&[gap, formula], &names, setting.budget)?;
    let promise = Tape::compile(&[whole, stated], &names, setting.budget)?;
    let at =
        |tape: &Tape, point: &[Value]| tape.evaluate(point, setting.field, EFFORT, setting.budget);
    let (mut tried, mut passed) = (Vec::new(), 0);
    for sample in parameter_points(&names, &[], 4, setting)? {
        for place in (0..names.len()).filter(|place| bounds.contains(&names[*place])) {
            let own = sample[place].as_rational().cloned().unwrap_or_default();
            let near = (0..FEWEST_POINTS).map(|step| &own + Rational::from(step));
            for bound in (-2..=12)
                .chain([25, 40])
                .chain(landmarks.iter().copied())
                .map(Rational::from)
                .chain(near)
            {
                let mut point = sample.clone();
                point[place] = bound.into();
                let key: Vec<_> = point
                    .iter()
                    .map(|value| value.as_rational().cloned())
                    .collect();
                if tried.contains(&key)
                    || !matches!(at(&guard, &point)?.outcomes[..], [Outcome::Truth(true)])
                {
                    continue;
                }
                tried.push(key);
                let outcomes = at(&tape, &point)?.outcomes;
                if matches!(outcomes[..], [_, Outcome::Undefined])
                    && let [Outcome::Number(_), Outcome::Truth(true)] =
                        at(&promise, &point)?.outcomes[..]
                {
                    return Ok(Checked::failed("it has no value where the sum has one"));
                }
                let [Outcome::Number(gap), Outcome::Number(value)] = &outcomes[..] else {
                    continue;
                };
                if gap.is_zero() == Some(false) {
                    return Ok(Checked::failed(
                        "it differs from the terms taken one by one",
                    ));
                }
                let digits =
                    (value.log2_upper().max(0.0) - gap.log2_upper()) * std::f64::consts::LOG10_2;
                passed += usize::from(digits >= AGREEING_DIGITS as f64);
            }
        }
    }
    Ok(match passed {
        FEWEST_POINTS.. => Checked::supported(
            "the terms taken one by one",
            Some(passed),
            Some(AGREEING_DIGITS),
        ),
        _ => Checked::failed("it could not be checked, since too few bounds gave values"),
    })
}

/// Whether it is proved at `least`, and from each bound to the next.
fn by_induction(
    whole: &Syntax,
    formula: &Syntax,
    least: &Syntax,
    setting: &Setting,
) -> Result<bool, Refusal> {
    let Node::Iterated {
        body,
        var,
        from,
        to,
        product,
    } = whole.node()
    else {
        return Ok(false);
    };
    let Node::Variable(n) = to.node() else {
        return Ok(false);
    };
    if body.mentions(n) || !from.variables().is_empty() {
        return Ok(false);
    }
    let mut any = setting.clone();
    any.assumptions.retain(|assumed| !assumed.mentions(n));
    let is_proved = |left: Syntax, right: Syntax, setting: &Setting| {
        let context = setting.context()?;
        let proof =
            Expr::from_syntax(&(left - right), &context).and_then(|gap| prove_zero(&gap, &context));
        Ok::<_, Stop>(Stop::attempt(proof)?.flatten().is_some())
    };
    let onwards = any.assuming(&[
        Node::In(to.clone(), Node::NumberSet(NumberSet::Integers).into()).into(),
        to.clone().compare(Relation::GreaterEqual, least.clone()),
    ]);
    let next = to.clone() + Syntax::integer(1);
    let term = body.with(var, &next);
    let grown = if *product {
        formula.clone() * term
    } else {
        formula.clone() + term
    };
    // A bound at which the formula has no value would break the chain.
    if Domain::of(&grown, &onwards)?
        .conditions
        .iter()
        .any(|condition| condition.mentions(n))
    {
        return Ok(false);
    }
    Ok(
        is_proved(whole.with(n, least), formula.with(n, least), &any)?
            && is_proved(formula.with(n, &next), grown, &onwards)?,
    )
}
