//! `sum`: finite and infinite sums and products.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::sum::{Total, total};
use veracas_engine::{Expr, Stop, simplify};
use veracas_numeric::Field;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Constant, Name, Node, NumberSet, Relation, Syntax};

use super::closed_form::{ClosedForm, conditions_of, require_number, within};
use super::limit::read_point;
use crate::answer::{Answer, Refusal};
use crate::call::{self, Argument, Call};
use crate::check::approach::{self, Endless, infinite_sign};
use crate::check::{self, Checked};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::{Setting, mentions_complex};
use crate::{number, worker};

/// Up to this many terms are written out; more only if they add up to a number, or have no formula.
const FEW_TERMS: i64 = 12;
const MANY_TERMS: i64 = 2_000;

/// Finds a sum or a product in closed form, or shows that it diverges.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sum {
    /// The term.
    pub expr: String,
    /// The index; may be left out if the term has only one variable.
    #[serde(default)]
    pub var: Option<String>,
    /// The first value of the index: an integer, an expression or -oo.
    pub from: String,
    /// The last value of the index: an integer, an expression or oo.
    pub to: String,
    /// Multiply the terms instead.
    #[serde(default)]
    pub product: bool,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SumDetails {
    /// Of an infinite sum or product.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converges: Option<bool>,
    /// With no closed form: how far `decimal` can be from the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<String>,
}

impl Sum {
    pub fn new(
        expr: impl Into<String>,
        var: impl Into<String>,
        from: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        Self {
            expr: expr.into(),
            var: Some(var.into()),
            from: from.into(),
            to: to.into(),
            product: false,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<SumDetails> {
        worker::run(self)
    }
}

impl Operation for Sum {
    const NAME: &'static str = "sum";
    const DESCRIPTION: &'static str = "Find a sum or a product in closed form, checked against its partial results. Bounds may be symbolic or infinite. A divergent series has `converges: false`; `conditions` gives the range of a parameter, such as abs(x) < 1. With no closed form the status is `declined`, with `converges` and a certain `decimal` where they are known.";
    const POSITIONAL: &'static [&'static str] = &["expr", "var", "from", "to"];
    const EXAMPLE: &'static str = r#"{"expr": "1/k^2", "var": "k", "from": "1", "to": "oo"}"#;

    type Details = SumDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<SumDetails>, Refusal> {
        let arguments = [
            Argument::One("expr", &self.expr),
            Argument::One("from", &self.from),
            Argument::One("to", &self.to),
        ];
        let ([expr, from, to], setting) = call.read(arguments, self.var.as_deref().as_slice())?;
        let var = &call::variable_or_only(self.var.as_deref(), &expr.syntax)?;
        let range = Range {
            var,
            from: &from.syntax,
            to: &to.syntax,
            is_product: self.product,
        };
        let (digits, noun) = (
            self.options.digits(),
            if self.product { "product" } else { "sum" },
        );
        let found = match attempt(&expr.syntax, &range, &setting, call)? {
            Attempt::Found(found) => found,
            Attempt::Converges {
                term,
                from,
                conditions,
            } => {
                let series = Endless {
                    term: &term,
                    var,
                    from: &from,
                    is_product: self.product,
                };
                let (decimal, error_bound) =
                    approach::enclose_sum(&series, digits, &setting)?.unzip();
                let digits = if decimal.is_some() {
                    " `decimal` gives its value, and every digit is certain."
                } else {
                    ""
                };
                let message =
                    format!("The {noun} converges, but no closed form was found.{digits}");
                let details = SumDetails {
                    converges: Some(true),
                    error_bound,
                };
                return Ok(Answer::declined(message, details)
                    .decimal(decimal)
                    .conditions(call.print_all(&conditions)));
            }
        };
        let value = found
            .value
            .filter(|value| infinite_sign(&value.syntax).is_none());
        let is_endless = infinite_sign(range.from)
            .or(infinite_sign(range.to))
            .is_some();
        let details = SumDetails {
            converges: is_endless.then_some(value.is_some()),
            error_bound: None,
        };
        let mut answer =
            Answer::checked(found.checked, details).conditions(call.print_all(&found.conditions));
        if let Some(remark) = found.remark {
            answer = answer.summary(format!("The {noun} {remark}."));
        }
        Ok(match value {
            Some(value) => {
                answer
                    .result(&value)
                    .decimal(number::decimal(&value.syntax, digits, &setting)?)
            }
            None => answer,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Range<'s> {
    pub var: &'s Name,
    pub from: &'s Syntax,
    pub to: &'s Syntax,
    pub is_product: bool,
}

impl Range<'_> {
    fn over(&self, term: &Syntax) -> Syntax {
        Syntax::from(Node::Iterated {
            body: term.clone(),
            var: self.var.clone(),
            from: self.from.clone(),
            to: self.to.clone(),
            product: self.is_product,
        })
    }

    /// Whether its bounds are numbers, near enough for the terms to be written out.
    pub fn is_short(&self) -> bool {
        let ends = rational_of(self.from).zip(rational_of(self.to));
        ends.is_some_and(|(from, to)| to - from < MANY_TERMS.into())
    }
}

enum Attempt {
    Found(ClosedForm),
    /// The series of `term` from `from` on converges, and has no closed form.
    Converges {
        term: Syntax,
        from: Syntax,
        conditions: Vec<Syntax>,
    },
}

pub(super) fn checked_sum(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    match attempt(term, range, setting, call)? {
        Attempt::Found(found) => Ok(found),
        Attempt::Converges { .. } => Err(Refusal::Declined(
            "The series converges, but no closed form was found. The `sum` tool may give its digits.".into(),
        )),
    }
}

/// Of a convergent series with no closed form: a decimal, and a bound on its error.
pub(super) fn certified_sum(
    term: &Syntax,
    range: &Range,
    digits: usize,
    setting: &Setting,
    call: &mut Call,
) -> Result<Option<[Syntax; 2]>, Refusal> {
    let (term, from) = match attempt(term, range, setting, call) {
        Ok(Attempt::Converges { term, from, .. }) => (term, from),
        Ok(_) | Err(Refusal::Declined(_)) => return Ok(None),
        Err(refusal) => return Err(refusal),
    };
    let series = Endless {
        term: &term,
        var: range.var,
        from: &from,
        is_product: range.is_product,
    };
    let read = |text: &str| veracas_parser::parse(text).ok();
    let found = approach::enclose_sum(&series, digits, setting)?;
    Ok(found.and_then(|(decimal, bound)| Some([read(&decimal)?, read(&bound)?])))
}

fn integer(syntax: Syntax) -> Syntax {
    Node::In(syntax, Node::NumberSet(NumberSet::Integers).into()).into()
}

/// What goes without saying of finite bounds: their variables are integers, and they do not cross.
pub(super) fn sensible_bounds(from: &Syntax, to: &Syntax) -> Vec<Syntax> {
    let names = from.variables().into_iter().chain(to.variables());
    let mut facts: Vec<Syntax> = names.map(|name| integer(Syntax::variable(name))).collect();
    if !facts.is_empty() && infinite_sign(to).is_none() {
        facts.push(
            to.clone()
                .compare(Relation::GreaterEqual, from.clone() - Syntax::integer(1)),
        );
    }
    facts
}

fn attempt(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<Attempt, Refusal> {
    require_number("expr", term)?;
    let (var, k) = (range.var, Syntax::variable(range.var.clone()));
    let (low, from) = read_point("from", range.from, var, setting)?;
    let (high, to) = read_point("to", range.to, var, setting)?;
    let count = (&high - &low + 1).as_rational().cloned().map(Expr::from);
    let is_fraction = |end: &Expr| {
        end.is_constant() && end.infinite_sign().is_none() && end.as_integer().is_none()
    };
    let is_backwards = count.as_ref().is_some_and(Expr::looks_negative)
        || low.infinite_sign() == Some(1)
        || high.infinite_sign() == Some(-1);
    if is_fraction(&low) || is_fraction(&high) || is_backwards {
        return Err(Refusal::Invalid(
            "The bounds must be integers, and `to` at least `from - 1`, which gives no terms. Correct or swap them.".into(),
        ));
    }
    let range = Range {
        from: &from,
        to: &to,
        ..*range
    };
    if low.has_infinity() {
        return from_minus_infinity(term, &range, setting, call);
    }
    let mut setting = setting.clone();
    setting.assumptions.retain(|formula| !formula.mentions(var));
    setting = setting.assuming(&sensible_bounds(&from, &to));
    let mut inside = vec![
        integer(k.clone()),
        k.clone().compare(Relation::GreaterEqual, from.clone()),
    ];
    // Under the upper bound an inner check has few points, so it is assumed only where it is needed.
    let inner = match within(term, var, &inside, &setting, call) {
        Err(Refusal::Declined(_) | Refusal::Invalid(_)) if !high.has_infinity() => {
            inside.push(k.compare(Relation::LessEqual, to.clone()));
            within(term, var, &inside, &setting, call)?
        }
        inner => inner?,
    };
    let (term, setting) = (&inner.syntax, setting.assuming(&inner.conditions));
    let found = match count.map(|count| count.as_i64().unwrap_or(i64::MAX)) {
        _ if high.has_infinity() => match infinite(term, &range, &setting, call)? {
            Attempt::Found(found) => found,
            converges => return Ok(converges),
        },
        Some(count) => counted(term, &range, count, &setting, call)?,
        None => symbolic(term, &range, &setting, call)?,
    };
    Ok(Attempt::Found(inner.before(found)))
}

/// Each half of a series over all the integers must converge by itself.
fn from_minus_infinity(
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

fn engine_total(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
) -> Result<(Total, Vec<Syntax>), Stop> {
    let context = setting.context()?;
    let [term, from, to] =
        [term, range.from, range.to].map(|part| Expr::from_syntax(part, &context));
    let (found, conditions) = total(
        &term?,
        range.var,
        (&from?, &to?),
        range.is_product,
        &context,
    )?;
    Ok((found, conditions.iter().map(Expr::to_syntax).collect()))
}

fn infinite(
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

/// A fixed count of terms: written out, or a formula for any count taken at this one.
fn counted(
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
        let n = crate::claim::shape::fresh_variable(
            "n",
            &[&whole, &Syntax::variable(range.var.clone())],
        );
        let end = Syntax::variable(n.clone());
        let general = setting.assuming(&[
            integer(end.clone()),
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
        None => written()?,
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

fn symbolic(
    term: &Syntax,
    range: &Range,
    setting: &Setting,
    call: &mut Call,
) -> Result<ClosedForm, Refusal> {
    let (Total::Value(value), _) = engine_total(term, range, setting)? else {
        return Err(Refusal::Declined("No closed form was found.".into()));
    };
    let value = call.show(&value.to_syntax())?;
    let setting = &if mentions_complex(&value.syntax) {
        setting.over(Field::Complex)
    } else {
        setting.clone()
    };
    let (checked, assumed) = check::partial_sums(&range.over(term), &value.syntax, setting)?;
    let conditions = conditions_of(Some(&value.syntax), assumed, range.var, setting)?;
    Ok(ClosedForm {
        value: Some(value),
        checked,
        conditions,
        remark: None,
    })
}
