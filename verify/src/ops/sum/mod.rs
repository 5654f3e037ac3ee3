//! `sum`: finite and infinite sums and products.

mod endless;
mod finite;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::sum::{Total, total};
use veracas_engine::{Expr, Stop};
use veracas_numeric::literal::rational_of;
use veracas_parser::{Name, Node, Relation, Syntax};

use self::endless::{from_minus_infinity, infinite};
use self::finite::{MANY_TERMS, counted, symbolic};
use super::closed_form::{ClosedForm, require_number, within};
use super::exceptions::Negligible;
use super::limit::read_point;
use crate::answer::{Answer, Refusal};
use crate::call::{self, Argument, Call};
use crate::check::approach::{self, Endless, infinite_sign};
use crate::claim::shape::whole;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{number, worker};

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

/// What goes without saying of finite bounds: their variables are integers, and they do not cross.
fn sensible_bounds(from: &Syntax, to: &Syntax) -> Vec<Syntax> {
    let names = from.variables().into_iter().chain(to.variables());
    let mut facts: Vec<Syntax> = names.map(|name| whole(Syntax::variable(name))).collect();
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
        whole(k.clone()),
        k.clone().compare(Relation::GreaterEqual, from.clone()),
    ];
    // Under the upper bound an inner check has few points, so it is assumed only where it is needed.
    let inner = match within(term, var, &inside, Negligible::Nothing, &setting, call) {
        Err(refusal @ (Refusal::Declined(_) | Refusal::Invalid(_))) if !high.has_infinity() => {
            inside.push(k.compare(Relation::LessEqual, to.clone()));
            let inner = within(term, var, &inside, Negligible::Nothing, &setting, call)?;
            if inner.checked.as_ref().is_some_and(|own| !own.passed()) {
                return Err(refusal);
            }
            inner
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
