//! Sums and products with finitely many terms.

use veracas_engine::simplify::refine;
use veracas_engine::sum::Total;
use veracas_engine::{Expr, Stop, simplify};
use veracas_numeric::Field;
use veracas_parser::{Relation, Syntax};

use super::{Range, engine_total};
use crate::answer::Refusal;
use crate::call::Call;
use crate::check;
use crate::claim::shape::{self, fresh_variable};
use crate::ops::closed_form::{ClosedForm, conditions_of, holds_throughout};
use crate::ops::exceptions::edge_of;
use crate::setting::{Setting, mentions_complex};

/// Up to this many terms are written out; more only if they add up to a number, or have no formula.
const FEW_TERMS: i64 = 12;
pub(super) const MANY_TERMS: i64 = 2_000;

/// A fixed count of terms: written out, or a formula for any count taken at this one.
pub(super) fn counted(
    term: &Syntax,
    range: &Range,
    count: i64,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let (whole, context) = (range.over(term), setting.context()?);
    let written = || Expr::from_syntax(&whole, &context);
    let short = if count <= MANY_TERMS {
        Stop::attempt(written())?
    } else {
        None
    };
    let short = short.filter(|value| count <= FEW_TERMS || value.size() <= 4 * FEW_TERMS as usize);
    if short.is_none() {
        let n = fresh_variable("n", &[&whole, &Syntax::variable(range.var.clone())]);
        let end = Syntax::variable(n.clone());
        let general = setting.assuming(&[
            shape::whole(end.clone()),
            end.clone()
                .compare(Relation::GreaterEqual, range.from.clone()),
        ]);
        match symbolic(term, &Range { to: &end, ..*range }, &general, call) {
            Ok(ClosedForm {
                value: Some(formula),
                checked,
                conditions,
                ..
            }) if checked.passed() && conditions.iter().all(|own| !own.mentions(&n)) => {
                let exact = formula.syntax.with(&n, range.to);
                let value = call.show(
                    &simplify(&Expr::from_syntax(&exact, &context)?, &context)?.to_syntax(),
                )?;
                let checked = checked.and(check::same_value(&exact, &value.syntax, setting)?);
                return Ok(ClosedForm {
                    value: Some(value),
                    checked,
                    conditions,
                    remark: None,
                });
            }
            Ok(_) | Err(Refusal::Declined(_)) => {}
            Err(refusal) => return Err(refusal),
        }
    }
    let value = match short {
        Some(value) => simplify(&value, &context)?,
        None => refine(&written()?, &context),
    };
    let value = call.show(&value.to_syntax())?;
    let checked = check::same_value(&whole, &value.syntax, setting)?.by("term by term");
    Ok(ClosedForm {
        value: Some(value),
        checked,
        conditions: Vec::new(),
        remark: None,
    })
}

pub(super) fn symbolic(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let (Total::Value(value), exceptions) = engine_total(term, range, setting)? else {
        return Err(Refusal::Declined("No closed form was found.".into()));
    };
    let value = call.show(&value.to_syntax())?;
    let setting = &if mentions_complex(&value.syntax) {
        setting.over(Field::Complex)
    } else {
        setting.clone()
    };
    let whole = range.over(term);
    // Exceptions among the first bounds read best as a least bound, which the check finds by itself.
    let is_of_bounds = |own: &Syntax| own.variables().is_subset(&range.to.variables());
    let (of_bounds, others): (Vec<_>, Vec<_>) = exceptions.iter().cloned().partition(is_of_bounds);
    let check =
        |given: &[Syntax]| check::partial_sums(&whole, &value.syntax, &setting.assuming(given));
    let (checked, mut assumed) = match check(&others)? {
        (checked, _) if !checked.passed() && !of_bounds.is_empty() => check(&exceptions)?,
        done => done,
    };
    let beyond = setting.assuming(&assumed);
    for exception in exceptions {
        if !holds_throughout(std::slice::from_ref(&exception), &beyond)?
            && !is_needless(&exception, &whole, &value.syntax, &beyond)?
        {
            assumed.push(exception);
        }
    }
    let conditions = conditions_of(Some(&value.syntax), assumed, range.var, setting)?;
    Ok(ClosedForm {
        value: Some(value),
        checked,
        conditions,
        remark: None,
    })
}

/// Whether the formula also holds at the one value of a parameter that `exception` excludes.
fn is_needless(
    exception: &Syntax,
    whole: &Syntax,
    formula: &Syntax,
    setting: &Setting,
) -> Result<bool, Refusal> {
    let Some((name, value)) = edge_of(exception, setting)? else {
        return Ok(false);
    };
    let [whole, formula] = [whole, formula].map(|part| part.with(&name, &value));
    let there = setting
        .at(&name, &value)
        .extra(|there| check::partial_sums(&whole, &formula, there))?;
    Ok(there.is_some_and(|(checked, conditions)| checked.passed() && conditions.is_empty()))
}
