//! Definite integrals: a checked closed form, divergence, or certified digits.

mod nested;
mod regions;
#[cfg(test)]
mod tests;

use serde::Serialize;
use veracas_engine::Expr;
use veracas_engine::definite::{Definite, Outcome, SpecialCase, by_cases, definite};
use veracas_numeric::{Field, Value};
use veracas_parser::{Constant, Node, Syntax};

use self::nested::{Flattened, exchanged};
pub(super) use self::regions::by_regions;
use super::closed_form::ClosedForm;
use super::operations::is_indefinite;
use crate::answer::{Answer, Refusal};
use crate::call::{Call, Shown};
use crate::check::definite::Integral;
use crate::check::{self, Checked};
use crate::claim::shape::{all, fresh_variable, is_scalar, truth};
use crate::claim::{self, Claim};
use crate::domain::{self, Domain};
use crate::number;
use crate::setting::Setting;

/// Quadrature is not asked for more digits than this.
const MOST_DIGITS: usize = 300;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct IntegrateDetails {
    /// Present, and false, if a definite integral diverges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converges: Option<bool>,
    /// With no closed form: how far `decimal` may be from the integral, at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<String>,
    /// The integral at values of a parameter that `conditions` excludes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub special_cases: Vec<IntegralCase>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct IntegralCase {
    pub when: String,
    pub result: String,
}

/// What a definite integral came to.
struct Evaluated {
    /// `None` if it diverges, to no infinity.
    value: Option<Shown>,
    /// Where it diverges, if it does.
    diverges_at: Option<Syntax>,
    checked: Checked,
    conditions: Vec<Syntax>,
    /// Conditions, and the values under them, for what `conditions` excludes.
    special_cases: Vec<(Syntax, Shown)>,
    field: Field,
}

pub(super) fn is_definite(node: &Node) -> bool {
    matches!(
        node,
        Node::Integral {
            bounds: Some(_),
            ..
        }
    )
}

pub(super) fn integral_of(syntax: &Syntax) -> Option<Integral> {
    let Node::Integral {
        body,
        var,
        bounds: Some((from, to)),
    } = syntax.node()
    else {
        return None;
    };
    Some(Integral {
        body: body.clone(),
        var: var.clone(),
        from: from.clone(),
        to: to.clone(),
    })
}

/// The same integral, in a variable that neither its bounds nor the assumptions have.
fn apart(integral: &Integral, setting: &Setting) -> Integral {
    let outside = || {
        setting
            .assumptions
            .iter()
            .chain([&integral.from, &integral.to])
    };
    if !outside().any(|part| part.mentions(&integral.var)) {
        return integral.clone();
    }
    let trees: Vec<&Syntax> = outside().chain([&integral.body]).collect();
    let var = fresh_variable("t", &trees);
    Integral {
        body: integral
            .body
            .with(&integral.var, &Syntax::variable(var.clone())),
        var,
        ..integral.clone()
    }
}

/// `None` if no closed form is found.
fn checked_integral(
    integral: &Integral,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<Evaluated>, Refusal> {
    let integral = &apart(integral, setting);
    match in_the_other_order(integral, setting, call)? {
        Some(done) => Ok(Some(done)),
        None => evaluated(&Flattened::new(integral, setting, call)?, setting, call),
    }
}

/// `None` unless that gives a finite value with no conditions.
fn in_the_other_order(
    integral: &Integral,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<Evaluated>, Refusal> {
    let Some(single) = exchanged(integral, setting)? else {
        return Ok(None);
    };
    let done = evaluated(&Flattened::new(&single, setting, call)?, setting, call)?;
    let is_plain = |done: &Evaluated| {
        done.checked.passed()
            && done.diverges_at.is_none()
            && done.conditions.is_empty()
            && done.field == setting.field
    };
    Ok(done.filter(is_plain).map(|done| Evaluated {
        checked: done.checked.clone().by("in the other order of integration"),
        ..done
    }))
}

/// The value for use inside an expression. `None` unless it holds for all values of the
/// parameters, since a condition that is only sufficient would narrow a claim.
pub(super) fn closed_integral(
    integral: &Integral,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<ClosedForm>, Refusal> {
    Ok(match coverage(integral, setting, call)? {
        Coverage::Whole(found) => Some(found),
        Coverage::Only(_) | Coverage::Nothing => None,
    })
}

/// For which values of the parameters an integral was found.
enum Coverage {
    Whole(ClosedForm),
    /// Those that meet these conditions.
    Only(Vec<Syntax>),
    Nothing,
}

fn coverage(integral: &Integral, setting: &Setting, call: &mut Call) -> Result<Coverage, Refusal> {
    let done = match checked_integral(integral, setting, call) {
        Ok(Some(done)) if done.checked.passed() && done.field == setting.field => done,
        Err(refusal @ (Refusal::Exhausted(_) | Refusal::Internal(_))) => return Err(refusal),
        _ => return Ok(Coverage::Nothing),
    };
    let cases = done.special_cases.iter();
    let elsewhere: Vec<Syntax> = cases
        .clone()
        .map(|(when, _)| Node::Not(when.clone()).into())
        .collect();
    if !done.conditions.is_empty()
        && !claim::judge(
            &Claim::everywhere(all(done.conditions.clone())),
            &setting.assuming(&elsewhere),
        )?
        .ruling
        .holds()
    {
        return Ok(Coverage::Only(done.conditions));
    }
    let value = match done.value {
        Some(general) if !elsewhere.is_empty() => {
            let special = cases.map(|(when, value)| (value.syntax.clone(), when.clone()));
            let pieces = special.chain([(general.syntax, truth(true))]).collect();
            Some(call.show(&Node::Piecewise(pieces).into())?)
        }
        value => value,
    };
    Ok(Coverage::Whole(ClosedForm {
        value,
        checked: done.checked,
        conditions: Vec::new(),
        remark: done.diverges_at.map(|_| "diverges".into()),
    }))
}

fn evaluated(
    flat: &Flattened,
    setting: &Setting,
    call: &Call,
) -> Result<Option<Evaluated>, Refusal> {
    let Integral {
        body,
        var,
        from,
        to,
    } = &flat.integral;
    let inner = setting.assuming(&flat.conditions);
    let context = inner.context()?;
    let [f, from, to] = [body, from, to].map(|part| Expr::from_syntax(part, &context));
    let found = match f.and_then(|f| definite(&f, var, (&from?, &to?), &context)) {
        Err(veracas_engine::Stop::Unsupported(_)) => None,
        found => found?,
    };
    let Some(found) = found else {
        return Ok(None);
    };
    if found.outcome == Outcome::NotReal {
        return evaluated(flat, &setting.over(Field::Complex), call);
    }
    let mut done = checked(&flat.integral, &found, &inner, call)?;
    done.checked = flat.checks.iter().cloned().fold(done.checked, Checked::and);
    done.conditions = domain::tidy(&[&flat.conditions[..], &done.conditions].concat(), setting)?;
    Ok(Some(done))
}

fn checked(
    integral: &Integral,
    found: &Definite,
    setting: &Setting,
    call: &Call,
) -> Result<Evaluated, Refusal> {
    let mut conditions: Vec<Syntax> = found.conditions.iter().map(Expr::to_syntax).collect();
    let assumed = setting.assuming(&conditions);
    let general = match &found.outcome {
        Outcome::Value(value) => value,
        Outcome::Diverges(how) => {
            let value = how
                .to
                .as_ref()
                .map(|to| call.show(&to.to_syntax()))
                .transpose()?;
            let (at, to) = (
                how.at.to_syntax(),
                value.as_ref().map(|shown| &shown.syntax),
            );
            let checked = check::definite::divergence(integral, &at, how.side, to, &assumed)?;
            return Ok(Evaluated {
                value,
                diverges_at: Some(at),
                checked,
                conditions,
                special_cases: Vec::new(),
                field: setting.field,
            });
        }
        Outcome::NotReal => {
            return Err(Refusal::Internal(
                "an integrand is not real over the complex numbers".into(),
            ));
        }
    };
    let (hidden, plain): (Vec<&SpecialCase>, Vec<&SpecialCase>) =
        found.special_cases.iter().partition(|case| case.is_hidden);
    let shown = call.show(&by_cases(general, hidden).to_syntax())?;
    let excluded = |case: &SpecialCase| case.when().negation().to_syntax();
    conditions.extend(plain.iter().copied().map(excluded));
    let elsewhere: Vec<Syntax> = found.special_cases.iter().map(excluded).collect();
    let (ordinary, mut needs) = (assumed.assuming(&elsewhere), Vec::new());
    for need in Domain::of(&general.to_syntax(), &ordinary)?.conditions {
        if !claim::judge(&Claim::everywhere(need.clone()), &ordinary)?
            .ruling
            .holds()
        {
            needs.push(need);
        }
    }
    let cuts: Vec<Syntax> = found.cuts.iter().map(Expr::to_syntax).collect();
    let primitive = found.antiderivative.as_ref().map(Expr::to_syntax);
    let usual = ordinary.assuming(&needs);
    let mut checked =
        check::definite::value(integral, &shown.syntax, &cuts, primitive.as_ref(), &usual)?;
    conditions.extend(needs);

    let mut special_cases = Vec::new();
    for case in &found.special_cases {
        let (own, equals) = (call.show(&case.value.to_syntax())?, case.equals.to_syntax());
        let answer = if case.is_hidden {
            &shown.syntax
        } else {
            &own.syntax
        };
        let mut there = assumed.clone();
        there
            .assumptions
            .iter_mut()
            .for_each(|formula| *formula = formula.with(&case.parameter, &equals));
        let answer = answer.with(&case.parameter, &equals);
        let own_check = check::definite::value(
            &integral.with(&case.parameter, &equals),
            &answer,
            &[],
            None,
            &there,
        )?;
        if case.is_hidden {
            checked = checked.and(own_check);
        } else if own_check.passed() {
            special_cases.push((case.when().to_syntax(), own));
        }
    }
    Ok(Evaluated {
        value: Some(shown),
        diverges_at: None,
        checked,
        conditions,
        special_cases,
        field: setting.field,
    })
}

/// The answer of the `integrate` tool, given both bounds.
pub(super) fn answer(
    integral: &Integral,
    setting: &Setting,
    call: &mut Call,
) -> Result<Answer<IntegrateDetails>, Refusal> {
    for (name, part) in [
        ("expr", &integral.body),
        ("from", &integral.from),
        ("to", &integral.to),
    ] {
        if !is_scalar(part) {
            return Err(Refusal::Invalid(format!(
                "`{name}` must be one expression, not a list, a set or a relation."
            )));
        }
    }
    if integral.body.any(is_indefinite) {
        return Err(Refusal::Declined("The value depends on the constant of the inner indefinite integral. Give that one bounds too.".into()));
    }
    let integral = &apart(integral, setting);
    if let Some(done) = in_the_other_order(integral, setting, call)? {
        return reported(done, setting, call);
    }
    let flat = match Flattened::new(integral, setting, call) {
        Err(refusal @ Refusal::Declined(_)) => {
            let single = exchanged(integral, setting)?.ok_or(refusal)?;
            return numeric(&Flattened::new(&single, setting, call)?, setting, call);
        }
        flat => flat?,
    };
    let done = evaluated(&flat, setting, call)?;
    if done.as_ref().is_none_or(|done| !done.checked.passed())
        && flat.integral.to_syntax().variables().is_empty()
        && let Some((checked, place)) = check::definite::pole_inside(&flat.integral, setting)?
    {
        let details = IntegrateDetails {
            converges: Some(false),
            ..IntegrateDetails::default()
        };
        let checked = flat.checks.iter().cloned().fold(checked, Checked::and);
        return Ok(Answer::checked(checked, details)
            .summary(format!("The integral diverges at a pole near {place:.6}.")));
    }
    match done {
        Some(done) => reported(done, setting, call),
        None => numeric(&flat, setting, call),
    }
}

fn reported(
    done: Evaluated,
    setting: &Setting,
    call: &mut Call,
) -> Result<Answer<IntegrateDetails>, Refusal> {
    call.judged_over(done.field);
    let case = |(when, value): &(Syntax, Shown)| IntegralCase {
        when: call.print(when),
        result: value.text.clone(),
    };
    let details = IntegrateDetails {
        converges: done.diverges_at.as_ref().map(|_| false),
        special_cases: done.special_cases.iter().map(case).collect(),
        ..IntegrateDetails::default()
    };
    let mut answer =
        Answer::checked(done.checked, details).conditions(call.print_all(&done.conditions));
    if let Some(at) = &done.diverges_at {
        answer = answer.summary(format!("The integral diverges at {}.", call.print(at)));
    }
    Ok(match &done.value {
        Some(shown) => answer.result(shown).decimal(number::decimal(
            &shown.syntax,
            call.options.digits(),
            &setting.over(done.field),
        )?),
        None => answer,
    })
}

/// With no closed form: certified digits, or certain divergence.
fn numeric(
    flat: &Flattened,
    setting: &Setting,
    call: &mut Call,
) -> Result<Answer<IntegrateDetails>, Refusal> {
    use veracas_numeric::Outcome::{NotReal, Number, Undefined};
    let parameters = flat.integral.to_syntax().variables();
    if !parameters.is_empty() || !flat.checks.iter().all(Checked::passed) {
        return Err(Refusal::Declined("No closed form was found; there may be none. Give the signs of the parameters in `assume`, or numbers for them to get certified digits.".into()));
    }
    let digits = call.options.digits().min(MOST_DIGITS);
    let enclosure = flat.integral.enclose(
        (digits as f64 * std::f64::consts::LOG2_10) as usize + 24,
        setting,
    )?;
    call.judged_over(setting.field);
    match &enclosure {
        NotReal if setting.field == Field::Real => {
            return numeric(flat, &setting.over(Field::Complex), call);
        }
        Undefined
            if !flat
                .integral
                .body
                .any(|node| matches!(node, Node::Constant(Constant::Infinity))) =>
        {
            let details = IntegrateDetails {
                converges: Some(false),
                ..IntegrateDetails::default()
            };
            let checked = flat
                .checks
                .iter()
                .cloned()
                .fold(check::definite::absent(&enclosure), Checked::and);
            return Ok(Answer::checked(checked, details).summary(
                "The integral diverges, or its integrand has no value on part of the range.".into(),
            ));
        }
        Number(value) => {
            if let Some((decimal, bound)) = certified(value, digits) {
                let details = IntegrateDetails {
                    error_bound: Some(bound),
                    ..IntegrateDetails::default()
                };
                let message = "No closed form was found; there may be none. `decimal` is certified by rigorous quadrature, to within `error_bound`.";
                return Ok(Answer::declined(message, details).decimal(Some(decimal)));
            }
        }
        _ => {}
    }
    Err(Refusal::Declined("No closed form was found, and quadrature could certify no digit. Split the range at singular points, or substitute to remove them.".into()))
}

/// As many digits as are certain, and a power of ten no smaller than a unit of the last.
fn certified(value: &Value, most: usize) -> Option<(String, String)> {
    let (digits, decimal) = (1..=most)
        .rev()
        .find_map(|digits| Some((digits, value.decimal(digits)?)))?;
    let places = (value.log2_upper() * std::f64::consts::LOG10_2).floor() as i64 + 1;
    Some((decimal, format!("1e{}", places - digits as i64)))
}
