//! Infinite sums and products.

use veracas_engine::sum::Total;
use veracas_engine::{Expr, simplify};
use veracas_numeric::Field;
use veracas_parser::{Constant, Node, Syntax};

use super::{Attempt, Range, attempt, engine_total};
use crate::answer::Refusal;
use crate::call::Call;
use crate::check::approach::{self, Endless, infinite_sign};
use crate::check::{self, Checked};
use crate::ops::closed_form::{ClosedForm, conditions_of};
use crate::setting::{Setting, mentions_complex};

pub(super) fn infinite(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<Attempt, Refusal> {
    let (found, assumed) = engine_total(term, range, setting)?;
    let series = Endless {
        term,
        var: range.var,
        from: range.from,
        is_product: range.is_product,
    };
    let (value, checked, remark) = match found {
        Total::Converges => {
            if approach::diverges(&series, &assumed, setting)?.passed()
                && term.variables().len() == 1
            {
                return Err(Refusal::Declined(
                    "It is not known whether it converges: its far terms fall too slowly to tell."
                        .into(),
                ));
            }
            let conditions = conditions_of(None, assumed, range.var, setting)?;
            return Ok(Attempt::Converges {
                term: term.clone(),
                from: range.from.clone(),
                conditions,
            });
        }
        Total::Value(value) => {
            let shown = call.show(&value.to_syntax())?;
            let checked = approach::adds_up_to(&series, &shown.syntax, &assumed, setting)?;
            (Some(shown), checked, None)
        }
        Total::Diverges(end) => {
            let end = match end.as_ref().and_then(Expr::infinite_sign) {
                Some(sign) if !approach::keeps_sign(&series, sign, &assumed, setting)?.passed() => {
                    None
                }
                _ => end,
            };
            let end = end.map(|end| call.show(&end.to_syntax())).transpose()?;
            let remark = end
                .as_ref()
                .map_or("diverges".into(), |end| format!("diverges to {}", end.text));
            (
                end,
                approach::diverges(&series, &assumed, setting)?,
                Some(remark),
            )
        }
    };
    let field = if value
        .as_ref()
        .is_some_and(|value| mentions_complex(&value.syntax))
    {
        Field::Complex
    } else {
        setting.field
    };
    let setting = &setting.over(field);
    let conditions = conditions_of(
        value.as_ref().map(|value| &value.syntax),
        assumed,
        range.var,
        setting,
    )?;
    Ok(Attempt::Found(ClosedForm {
        value,
        checked,
        conditions,
        remark,
    }))
}

/// Each half of a series over all the integers must converge by itself.
pub(super) fn from_minus_infinity(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<Attempt, Refusal> {
    let (mirrored, infinity) = (
        term.with(range.var, &-Syntax::variable(range.var.clone())),
        Node::Constant(Constant::Infinity).into(),
    );
    let onwards = |term: &Syntax, from: Syntax, call: &mut Call| {
        attempt(
            term,
            &Range {
                from: &from,
                to: &infinity,
                ..*range
            },
            setting,
            call,
        )
    };
    if infinite_sign(range.to).is_none() {
        return onwards(&mirrored, -range.to.clone(), call);
    }
    let (mut values, mut conditions, mut checked) = (Vec::new(), Vec::new(), None::<Checked>);
    for half in [
        onwards(term, Syntax::integer(0), call)?,
        onwards(&mirrored, Syntax::integer(1), call)?,
    ] {
        let half = match half {
            Attempt::Found(half) => half,
            Attempt::Converges {
                conditions: own, ..
            } => {
                conditions.extend(own);
                continue;
            }
        };
        let Some(value) = half
            .value
            .filter(|value| infinite_sign(&value.syntax).is_none())
        else {
            return Ok(Attempt::Found(ClosedForm {
                value: None,
                remark: Some("diverges".into()),
                ..half
            }));
        };
        values.push(value.syntax);
        conditions.extend(half.conditions);
        checked = Some(checked.into_iter().fold(half.checked, Checked::and));
    }
    let (Some(checked), [upper, lower]) = (checked, &values[..]) else {
        let next = Syntax::variable(range.var.clone()) + Syntax::integer(1);
        let context = setting.context()?;
        let other = simplify(
            &Expr::from_syntax(&mirrored.with(range.var, &next), &context)?,
            &context,
        )?
        .to_syntax();
        return Ok(Attempt::Converges {
            term: if range.is_product {
                term.clone() * other
            } else {
                term.clone() + other
            },
            from: Syntax::integer(0),
            conditions,
        });
    };
    let whole = if range.is_product {
        upper.clone() * lower.clone()
    } else {
        upper.clone() + lower.clone()
    };
    let setting = setting.assuming(&conditions);
    let context = setting.context()?;
    let value =
        call.show(&simplify(&Expr::from_syntax(&whole, &context)?, &context)?.to_syntax())?;
    let checked = checked.and(check::same_value(&whole, &value.syntax, &setting)?);
    conditions.dedup();
    Ok(Attempt::Found(ClosedForm {
        value: Some(value),
        checked,
        conditions,
        remark: None,
    }))
}
