//! `evaluate`: the exact value and its decimal.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::{Context, Expr, Stop, simplify};
use veracas_numeric::integer::BitTest;
use veracas_numeric::literal::syntax_of;
use veracas_numeric::{Exhausted, Outcome};
use veracas_parser::{Function, Node, Syntax};

use super::entries::{Rewritten, fit, map_entries, without_plus_minus};
use super::operations::carry_out;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call, variable};
use crate::claim::shape::{is_formula, truth};
use crate::claim::{self, Ruling};
use crate::number::{self, Values};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::unfold::unfold;
use crate::{check, text, worker};

/// A longer fraction is of no use beside its decimal, but one up to the second size may cancel.
const MOST_BITS_SHOWN: u64 = 100_000;
const MOST_BITS_TRIED: u64 = 400_000;
const LARGEST_FACTORIAL: i64 = 200_000;

/// Works out an expression exactly, and to any number of digits.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Evaluate {
    /// An expression, formula, list or matrix.
    pub expr: String,
    /// Values of variables: name to value.
    #[serde(default)]
    pub at: BTreeMap<String, String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct EvaluateDetails {}

impl Evaluate {
    pub fn new(expr: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            at: BTreeMap::new(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<EvaluateDetails> {
        worker::run(self)
    }
}

impl Operation for Evaluate {
    const NAME: &'static str = "evaluate";
    const DESCRIPTION: &'static str = "Work out an expression exactly, with a decimal whose every digit is right. Use it for any arithmetic, in place of working by hand. `at` gives values to variables. A relation gives true or false; an undefined value is an error.";
    const POSITIONAL: &'static [&'static str] = &["expr", "at"];
    const EXAMPLE: &'static str = r#"{"expr": "sqrt(x^2 + 1)/2", "at": {"x": "7"}}"#;

    type Details = EvaluateDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<EvaluateDetails>, Refusal> {
        let (expr, values, general) = read_with_values(&self.expr, &self.at, None, call)?;
        let expr = with_binders_fixed(&with_arrays(&expr, &values, call)?, &values);
        let mut done = carry_out(&without_plus_minus(&expr), &general, call)?;
        let input = without_plus_minus(&done.syntax.substitute(&values));
        let assumptions: Vec<_> = general
            .assumptions
            .iter()
            .map(|formula| formula.substitute(&values))
            .collect();
        let setting = if values.is_empty() {
            general
        } else {
            Setting::new(call.budget, &assumptions, [&input].into_iter())?
        };
        let setting = fit(&input, &setting, call)?;
        done.conditions = conditions_at(&done.conditions, &values, &setting)?;
        if is_formula(&input) && input.variables().is_empty() {
            return truth_value(&input, &setting, call).and_then(|result| {
                done.after(result)
                    .answer(EvaluateDetails {}, &setting, call)
            });
        }
        let context = setting.context()?;
        let bits = fraction_bits(&input, &context);
        let has_digits = bits > MOST_BITS_SHOWN
            && number::decimal(&input, self.options.digits(), &setting)?.is_some();
        let is_long = |node: &Node| matches!(node, Node::Number(own) if own.digits.len() as u64 > MOST_BITS_SHOWN / 4);
        let answer = (!has_digits || bits <= MOST_BITS_TRIED)
            .then(|| map_entries(&input, &mut |entry| Ok(exact(entry, &context)?)))
            .filter(|answer| !(has_digits && answer.as_ref().is_ok_and(|own| own.any(is_long))))
            .unwrap_or(Err(Refusal::Exhausted(Exhausted::Memory)));
        match answer {
            Ok(answer) => done
                .after(Rewritten::check(&input, &answer, &setting, call)?)
                .answer(EvaluateDetails {}, &setting, call),
            Err(refusal @ (Refusal::Declined(_) | Refusal::Exhausted(Exhausted::Memory))) => {
                let Some(decimal) = number::decimal(&input, self.options.digits(), &setting)?
                else {
                    return Err(refusal);
                };
                if let Refusal::Declined(why) = refusal {
                    let Outcome::Number(value) = number::outcome(&input, &setting)? else {
                        return Err(Refusal::Declined(why));
                    };
                    let Some(exact) = value.as_rational() else {
                        let message = format!(
                            "There is no exact form, but every digit of `decimal` is right. {why}"
                        );
                        return Ok(
                            Answer::declined(message, EvaluateDetails {}).decimal(Some(decimal))
                        );
                    };
                    let result = Rewritten::check(&input, &syntax_of(exact), &setting, call)?;
                    return done
                        .after(result)
                        .answer(EvaluateDetails {}, &setting, call);
                }
                let result = done.after(Rewritten {
                    shown: call.show(&input)?,
                    checked: check::enclosed(&decimal),
                    conditions: Vec::new(),
                });
                let summary = "The exact value is not written out; `decimal` gives it.".to_owned();
                Ok(Answer::checked(result.checked, EvaluateDetails {})
                    .result(&result.shown)
                    .decimal(Some(decimal))
                    .summary(summary))
            }
            Err(refusal) => Err(refusal),
        }
    }
}

/// Reads `expr` and the values of `at` in one scope, where the names of `at` and `var` are bound.
pub(super) fn read_with_values<'a>(
    expr: &str,
    at: &BTreeMap<String, String>,
    var: Option<&str>,
    call: &mut Call<'a>,
) -> Result<(Syntax, Values, Setting<'a>), Refusal> {
    let names = at
        .keys()
        .map(|key| variable("at", key))
        .collect::<Result<Vec<_>, _>>()?;
    var.map(|text| variable("var", text)).transpose()?;
    let bound: Vec<&str> = at.keys().map(String::as_str).chain(var).collect();
    let texts: Vec<String> = at.values().cloned().collect();
    let ([expr, given], setting) = call.read_as_written(
        [Argument::One("expr", expr), Argument::Many("at", &texts)],
        &bound,
    )?;
    let mut values = Values::new();
    for (name, value) in names.into_iter().zip(given.items()) {
        if is_formula(value) {
            return Err(Refusal::Invalid(format!(
                "The value of `{name}` in `at` is a formula. Give a number or an expression."
            )));
        }
        if values
            .insert(name.clone(), unfold(value, call.budget)?)
            .is_some()
        {
            return Err(Refusal::Invalid(format!(
                "`at` gives `{name}` twice, under two spellings. Keep one."
            )));
        }
    }
    Ok((expr.syntax, values, setting))
}

/// Puts in the values that are lists or matrices, and writes out the operations on them.
pub(super) fn with_arrays(expr: &Syntax, values: &Values, call: &Call) -> Result<Syntax, Refusal> {
    let mut arrays = values.clone();
    arrays.retain(|_, value| matches!(value.node(), Node::List(_) | Node::Tuple(_)));
    unfold(&expr.substitute(&arrays), call.budget)
}

/// Puts the values into limits and sums first, since a general formula may fail at them.
fn with_binders_fixed(expr: &Syntax, values: &Values) -> Syntax {
    let is_binder = |node: &Node| {
        matches!(
            node,
            Node::Limit { .. }
                | Node::Iterated { .. }
                | Node::Integral {
                    bounds: Some(_),
                    ..
                }
        )
    };
    let is_plain = |value: &Syntax| value.variables().is_empty();
    match expr.node() {
        node if is_binder(node) && values.values().all(is_plain) => expr.substitute(values),
        Node::Derivative { .. } | Node::Integral { .. } => expr.clone(),
        _ if expr.any(is_binder) => expr.map(|part| with_binders_fixed(part, values)),
        _ => expr.clone(),
    }
}

/// The size of the greatest power of a fraction in a constant. A vast factorial counts as endless.
fn fraction_bits(input: &Syntax, context: &Context) -> u64 {
    let value = |part: &Syntax| Expr::from_syntax(part, context).ok();
    let bits = |node: &Node| match node {
        Node::Power(base, exponent) => {
            let count = value(exponent)?.as_i64()?.unsigned_abs();
            let base = value(base).filter(|_| count > 1000)?;
            let below = base
                .as_rational()
                .filter(|own| !own.is_int())?
                .denominator();
            Some(count.saturating_mul(below.bit_len() as u64))
        }
        Node::Call(Function::Factorial, args) => {
            (value(&args[0])?.as_i64()? > LARGEST_FACTORIAL).then_some(u64::MAX)
        }
        _ => None,
    };
    let mut most = 0;
    if input.variables().is_empty() {
        input.walk(|part| most = most.max(bits(part.node()).unwrap_or(0)));
    }
    most
}

fn exact(entry: &Syntax, context: &Context) -> Result<Syntax, Stop> {
    Ok(simplify(&Expr::from_syntax(entry, context)?, context)?.to_syntax())
}

/// The conditions of the operations inside, at the point; those that hold there are dropped.
fn conditions_at(
    conditions: &[Syntax],
    values: &Values,
    setting: &Setting,
) -> Result<Vec<Syntax>, Refusal> {
    let mut open = Vec::new();
    for condition in conditions {
        let there = condition.substitute(values);
        if !there.variables().is_empty() {
            open.push(there);
        } else if !number::is_true(&there, setting)? {
            return Err(Refusal::Declined(format!(
                "The operations in the expression were carried out for {}, which does not hold at this point. It may have no value there; try `limit`.",
                text::brief(condition)
            )));
        }
    }
    Ok(open)
}

fn truth_value(formula: &Syntax, setting: &Setting, call: &Call) -> Result<Rewritten, Refusal> {
    let formula = match formula.node() {
        Node::List(items) | Node::Tuple(items) | Node::Set(items) => {
            let each = items
                .iter()
                .map(|item| truth_value(item, setting, call))
                .collect::<Result<Vec<_>, _>>()?;
            let shown = call.show(
                &Node::List(each.iter().map(|item| item.shown.syntax.clone()).collect()).into(),
            )?;
            let checked = each
                .into_iter()
                .map(|item| item.checked)
                .reduce(check::Checked::and);
            let checked = checked.unwrap_or_else(|| check::Checked::failed("the list is empty"));
            return Ok(Rewritten {
                shown,
                checked,
                conditions: Vec::new(),
            });
        }
        _ => formula,
    };
    if matches!(number::outcome(formula, setting), Ok(Outcome::Undefined)) {
        return Err(Refusal::Invalid(format!(
            "`{}` is neither true nor false, since a side is undefined.",
            text::brief(formula)
        )));
    }
    let ruling = claim::decide(formula, setting)?.ruling;
    match ruling {
        Ruling::Undecided(why) => Err(Refusal::Declined(format!(
            "Its truth could not be decided, since {why}."
        ))),
        Ruling::Nowhere => Err(Refusal::Invalid(format!(
            "`{}` is neither true nor false, since a side has no real value.",
            text::brief(formula)
        ))),
        _ => Ok(Rewritten {
            shown: call.show(&truth(ruling.holds()))?,
            checked: check::verdict(&ruling),
            conditions: Vec::new(),
        }),
    }
}
