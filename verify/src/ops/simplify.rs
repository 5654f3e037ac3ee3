//! `simplify`: a shorter equal form.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::simplify::{alternatives, lowest_terms, refine};
use veracas_engine::{Context, Expr, simplify};
use veracas_numeric::Rational;
use veracas_numeric::literal::rational_of;
use veracas_parser::{Function, Node, Syntax};

use super::entries::{Rewritten, fit, is_reordering, map_entries, without_plus_minus};
use super::operations::{carry_out_all, is_indefinite};
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::claim::shape::is_scalar;
use crate::judgement::without_undone_integrals;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{number, text, worker};

const MOST_ALTERNATIVES: usize = 6;
/// How many characters it is worth to cancel a factor, or to take one out of a root.
const ALLOWANCE: usize = 8;

/// Finds a shorter form that is equal wherever the input has a value.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Simplify {
    /// An expression, or a list, matrix or relation of them.
    pub expr: String,
    /// Also give other useful forms.
    #[serde(default)]
    pub alternatives: bool,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SimplifyDetails {
    /// Other forms, each checked as the result is, and equal under the same conditions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<String>,
}

impl Simplify {
    pub fn new(expr: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            alternatives: false,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<SimplifyDetails> {
        worker::run(self)
    }
}

impl Operation for Simplify {
    const NAME: &'static str = "simplify";
    const DESCRIPTION: &'static str = "Simplify an expression, and check that the result is equal to it. Handles fractions, radicals, trigonometry, logs, powers, factorials and abs. The result is longer than the input only to cancel a factor or reduce a root; `conditions` lists what it no longer shows, such as x != 1. Give `assume` (x > 0) to allow more.";
    const POSITIONAL: &'static [&'static str] = &["expr"];
    const EXAMPLE: &'static str = r#"{"expr": "(x^2 - 1)/(x - 1)"}"#;

    type Details = SimplifyDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<SimplifyDetails>, Refusal> {
        let ([expr], setting) = call.read([Argument::One("expr", &self.expr)], &[])?;
        let done = carry_out_all(
            &without_undone_integrals(&without_plus_minus(&expr.syntax)),
            &setting,
            call,
        )?;
        let input = &done.syntax;
        let is_worked_out =
            done.is_changed() || expr.syntax.any(is_indefinite) || expr.syntax != expr.written;
        let setting = fit(input, &setting, call)?;
        let context = setting.context()?;
        let mut standard = None;
        let answer = map_entries(input, &mut |entry| {
            let limit = if is_worked_out {
                usize::MAX
            } else {
                length(entry, call)
            };
            let value = Expr::from_syntax(entry, &context)?;
            let simplest = simplify(&value, &context)?;
            if let Some(cancelled) = lowest_terms(&simplest, &context)? {
                let cancelled = cancelled.to_syntax();
                if length(&cancelled, call) <= length(&simplest.to_syntax(), call) + ALLOWANCE {
                    return Ok(cancelled);
                }
            }
            let simplest = simplest.to_syntax();
            let is_reduced = || {
                Ok::<_, Refusal>(
                    radicands(&simplest) < radicands(entry)
                        || lowest_terms(&value, &context)?.is_some(),
                )
            };
            let excess = length(&simplest, call).saturating_sub(limit);
            if excess == 0 || excess <= ALLOWANCE && is_reduced()? {
                return Ok(simplest);
            }
            standard = Some(simplest).filter(|_| is_scalar(input));
            let collected = refine(&value, &context).to_syntax();
            Ok(if length(&collected, call) < limit {
                collected
            } else {
                entry.clone()
            })
        })?;
        let mut details = SimplifyDetails::default();
        let text = call.print(&answer);
        if self.alternatives && is_scalar(input) {
            details.alternatives = other_forms(input, &text, &context, &setting, call)?;
        }
        if is_worked_out || !is_reordering(&text, &call.print(input)) {
            return done
                .after(Rewritten::check(input, &answer, &setting, call)?)
                .answer(details, &setting, call);
        }
        let mut message =
            "No shorter form was found. `assume` may allow more, and `rewrite` gives a named form."
                .to_owned();
        if let Some(standard) = standard {
            let standard = Rewritten::check(input, &standard, &setting, call)?;
            if standard.checked.passed() && standard.conditions.is_empty() {
                message += &format!(
                    " Its standard form is longer: `{}`.",
                    text::shortened(standard.shown.text)
                );
            }
        }
        let decimal = number::decimal(input, self.options.digits(), &setting)?;
        Ok(Answer::unchanged(message, details)
            .result(&call.show(input)?)
            .decimal(decimal))
    }
}

fn length(syntax: &Syntax, call: &Call) -> usize {
    call.print(syntax)
        .chars()
        .filter(|letter| *letter != ' ')
        .count()
}

/// The total of the whole numbers that are factors under roots.
fn radicands(syntax: &Syntax) -> Rational {
    let mut total = Rational::ZERO;
    syntax.walk(|part| {
        let radicand = match part.node() {
            Node::Call(Function::Sqrt | Function::Cbrt | Function::RealRoot, args) => &args[0],
            Node::Power(base, exponent)
                if rational_of(exponent).is_some_and(|by| !by.denominator().is_one()) =>
            {
                base
            }
            _ => return,
        };
        let factors = match radicand.node() {
            Node::Product(_) | Node::Negate(_) => radicand.children(),
            _ => vec![radicand],
        };
        for factor in factors
            .into_iter()
            .filter(|factor| matches!(factor.node(), Node::Number(_)))
        {
            total += rational_of(factor).unwrap_or_default();
        }
    });
    total
}

fn other_forms(
    input: &Syntax,
    result: &str,
    context: &Context,
    setting: &Setting,
    call: &mut Call,
) -> Result<Vec<String>, Refusal> {
    let mut texts: Vec<String> = Vec::new();
    for form in alternatives(&Expr::from_syntax(input, context)?, context)? {
        let form = form.to_syntax();
        let text = call.print(&form);
        let is_new = !texts
            .iter()
            .map(String::as_str)
            .chain([result])
            .any(|known| is_reordering(known, &text));
        if is_new
            && texts.len() < MOST_ALTERNATIVES
            && Rewritten::check(input, &form, setting, call)?
                .checked
                .passed()
        {
            texts.push(text);
        }
    }
    Ok(texts)
}
