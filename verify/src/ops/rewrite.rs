//! `rewrite`: an expression in a named form.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_engine::rewrite::angles::{CIRCULAR, HYPERBOLIC};
use veracas_engine::rewrite::{collect, factor_modulo, horner, logs, to_exp, to_trig};
use veracas_engine::{Context, Expr, Stop, expand, rational, simplify};
use veracas_numeric::primes::is_prime_u64;
use veracas_numeric::{Budget, Field};
use veracas_parser::{Composite, Name, Node, Relation, Syntax};

use super::entries::{Rewritten, fit, is_reordering, map_entries, without_plus_minus};
use super::evaluate::{read_with_values, with_arrays};
use super::operations::carry_out;
use crate::answer::{Answer, Refusal};
use crate::call::{Call, variable_or_only};
use crate::claim::shape::{comparison, is_scalar};
use crate::domain::{self, Domain};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::{check, text, worker};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    Expand,
    Factor,
    Together,
    Apart,
    Collect,
    Substitute,
    Horner,
    Exp,
    Trig,
}

/// Writes an expression in a named form.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rewrite {
    /// An expression, or a list, matrix or relation of them.
    pub expr: String,
    pub form: Form,
    /// The variable for apart, collect and horner.
    #[serde(default)]
    pub var: Option<String>,
    /// For substitute: name to value.
    #[serde(default)]
    pub at: BTreeMap<String, String>,
    /// For factor: a prime to work modulo.
    #[serde(default)]
    pub modulus: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RewriteDetails {}

impl Rewrite {
    pub fn new(expr: impl Into<String>, form: Form) -> Self {
        Self {
            expr: expr.into(),
            form,
            var: None,
            at: BTreeMap::new(),
            modulus: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<RewriteDetails> {
        worker::run(self)
    }

    fn prime(&self, budget: &Budget) -> Result<Option<u64>, Refusal> {
        let Some(text) = &self.modulus else {
            return Ok(None);
        };
        if self.form != Form::Factor {
            return Err(Refusal::Invalid(
                "`modulus` is only for the form `factor`. Leave it out.".into(),
            ));
        }
        let value = veracas_parser::parse(text)
            .ok()
            .and_then(|syntax| Expr::from_syntax(&syntax, &Context::new(budget, Field::Real)).ok());
        let named = text::shortened(text.clone());
        match value.and_then(|value| u64::try_from(value.as_i64()?).ok()) {
            Some(prime) if is_prime_u64(prime) => Ok(Some(prime)),
            Some(_) => Err(Refusal::Invalid(format!(
                "The modulus {named} is not prime, and factors are unique only modulo a prime. Give a prime."
            ))),
            None => Err(Refusal::Invalid(format!(
                "The modulus `{named}` is not a prime below 2^63. Give one, such as 7."
            ))),
        }
    }
}

impl Operation for Rewrite {
    const NAME: &'static str = "rewrite";
    const DESCRIPTION: &'static str = "Write an expression in a named form, checked to be equal. Forms: expand, factor (over the rationals, or modulo a prime), together (one fraction), apart (partial fractions), collect, horner, exp, trig, and substitute (plugs in `at` and evaluates nothing).";
    const POSITIONAL: &'static [&'static str] = &["expr", "form"];
    const EXAMPLE: &'static str = r#"{"expr": "x^3 - x", "form": "factor"}"#;

    type Details = RewriteDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<RewriteDetails>, Refusal> {
        let prime = self.prime(call.budget)?;
        if self.form == Form::Substitute && self.at.is_empty() {
            return Err(Refusal::Invalid(
                r#"The form `substitute` needs `at`, such as {"x": "y + 1"}."#.into(),
            ));
        }
        let (expr, values, setting) =
            read_with_values(&self.expr, &self.at, self.var.as_deref(), call)?;
        let is_literal = self.form == Form::Substitute
            && !expr.any(|node| {
                matches!(
                    node,
                    Node::Composite(
                        Composite::Grad | Composite::Div | Composite::Curl | Composite::Laplacian,
                        _
                    )
                )
            });
        let done = carry_out(
            &if is_literal {
                expr.clone()
            } else {
                with_arrays(&expr, &values, call)?
            },
            &setting,
            call,
        )?;
        let input = done.syntax.substitute(&values);
        if self.form == Form::Substitute {
            let shown = call.show(&input)?;
            if input == expr {
                return Ok(Answer::unchanged(
                    "No name in `at` is free in the expression.",
                    RewriteDetails {},
                )
                .result(&shown));
            }
            let checked = check::round_trip(&shown.text, &call.print(&shown.syntax));
            let result = done.after(Rewritten {
                shown,
                checked,
                conditions: Vec::new(),
            });
            let conditions: Vec<_> = result
                .conditions
                .iter()
                .map(|condition| condition.substitute(&values))
                .collect();
            return Ok(Answer::checked(result.checked, RewriteDetails {})
                .result(&result.shown)
                .conditions(call.print_all(&conditions)));
        }
        let input = without_plus_minus(&input);
        let setting = fit(&input, &setting, call)?;
        let context = setting.context()?;
        if let Some(prime) = prime {
            if !is_scalar(&input) {
                return Err(Refusal::Invalid(
                    "With `modulus`, `expr` must be one polynomial.".into(),
                ));
            }
            let shown = call.show(
                &factor_modulo(&Expr::from_syntax(&input, &context)?, prime, &context)?.to_syntax(),
            )?;
            let checked = check::congruent(&input, &shown.syntax, prime, &context)?;
            let result = done.after(Rewritten {
                shown,
                checked,
                conditions: Vec::new(),
            });
            return Ok(Answer::checked(result.checked, RewriteDetails {})
                .result(&result.shown)
                .summary(format!("The factors hold modulo {prime}.")));
        }
        let needs_var = matches!(self.form, Form::Apart | Form::Collect | Form::Horner);
        let var = if needs_var {
            variable_or_only(self.var.as_deref(), &input)?
        } else {
            "x".into()
        };
        if needs_var && !input.mentions(&var) && !input.variables().is_empty() {
            let names: Vec<Name> = input.variables().into_iter().collect();
            return Err(Refusal::Invalid(format!(
                "`{var}` is not in the expression. Set `var` to one of {}.",
                text::shortened(names.join(", "))
            )));
        }
        let answer = map_entries(&input, &mut |entry| {
            Ok(in_form(self.form, entry, &var, &context, call)?)
        })?;
        let (before, after) = (call.print(&expr), call.print(&answer));
        let is_order_the_aim = matches!(self.form, Form::Collect | Form::Horner | Form::Expand);
        if before == after || (!is_order_the_aim && is_reordering(&before, &after)) {
            let message = match self.form {
                Form::Factor if input.variables().is_empty() => {
                    "There is no polynomial to factor. For an integer, use `number_theory` with op `factor`."
                }
                Form::Factor => "It has no further factors with rational coefficients.",
                _ => "Nothing changed: the rewrite found no part to work on.",
            };
            return Ok(Answer::unchanged(message, RewriteDetails {}).result(&call.show(&expr)?));
        }
        // Partial fractions take the parameters to be in general position, and say so.
        let mut general = Vec::new();
        if self.form == Form::Apart {
            let needed =
                Domain::of(&answer, &setting)?.beyond(&Domain::of(&input, &setting)?, &setting)?;
            let parts = needed.iter().flat_map(nonzero_factors);
            general = domain::tidy(
                &parts
                    .filter(|part| !part.mentions(&var))
                    .collect::<Vec<_>>(),
                &setting,
            )?;
        }
        let mut result = done.after(Rewritten::check(
            &input,
            &answer,
            &setting.assuming(&general),
            call,
        )?);
        result.conditions.extend(general);
        result.answer(RewriteDetails {}, &setting, call)
    }
}

/// `a*b != 0` as `a != 0` and `b != 0`.
fn nonzero_factors(condition: &Syntax) -> Vec<Syntax> {
    match comparison(condition) {
        Some((left, Relation::NotEqual, zero))
            if *zero == Syntax::integer(0) && matches!(left.node(), Node::Product(_)) =>
        {
            let each = left
                .children()
                .into_iter()
                .map(|factor| factor.clone().compare(Relation::NotEqual, zero.clone()));
            each.flat_map(|part| nonzero_factors(&part)).collect()
        }
        _ => vec![condition.clone()],
    }
}

fn in_form(
    form: Form,
    entry: &Syntax,
    var: &Name,
    context: &Context,
    call: &Call,
) -> Result<Syntax, Stop> {
    let value = Expr::from_syntax(entry, context)?;
    let rewritten = match form {
        Form::Expand => {
            let multiplied = expand(&value, context)?;
            if multiplied != value
                || !is_reordering(&call.print(&value.to_syntax()), &call.print(entry))
            {
                multiplied
            } else {
                // With nothing to multiply out, what is asked for is the laws of its functions.
                let angles = HYPERBOLIC.expand(&CIRCULAR.expand(&value, context)?, context)?;
                expand(&logs::expand_logs(&angles, false, context)?, context)?
            }
        }
        Form::Factor => rational::factor(&value, context)?,
        Form::Together => rational::together(&value, context)?,
        Form::Apart => rational::apart(&value, var, context)?,
        Form::Collect => return collect(&value, var, context),
        Form::Horner => return horner(&value, var, context),
        Form::Exp => to_exp(&value, context)?,
        Form::Trig => {
            let direct = to_trig(&value, context)?;
            let exponentials = |expr: &Expr| expr.find_all(|node| node.as_exp().is_some());
            Some(simplify(&direct, context)?)
                .filter(|short| exponentials(short).iter().all(|power| direct.has(power)))
                .unwrap_or(direct)
        }
        Form::Substitute => value,
    };
    Ok(rewritten.to_syntax())
}
