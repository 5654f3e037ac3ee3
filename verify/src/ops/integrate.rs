//! `integrate`: an antiderivative, differentiated back, or a definite integral.

use schemars::JsonSchema;
use serde::Deserialize;
use veracas_engine::Expr;
use veracas_engine::integrate::antiderivative;
use veracas_parser::{Name, Syntax};

use super::definite::{self, IntegrateDetails};
use super::entries::Rewritten;
use super::operations::{carry_out_all, is_indefinite};
use crate::answer::{Answer, Refusal};
use crate::call::{self, Argument, Call};
use crate::check::definite::Integral;
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{check, worker};

/// Finds an antiderivative or a definite integral, and checks it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Integrate {
    /// The integrand.
    pub expr: String,
    /// The variable of integration; may be left out if there is only one.
    #[serde(default)]
    pub var: Option<String>,
    /// The lower bound of a definite integral.
    #[serde(default)]
    pub from: Option<String>,
    /// The upper bound of a definite integral.
    #[serde(default)]
    pub to: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

impl Integrate {
    pub fn new(expr: impl Into<String>, var: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            var: Some(var.into()),
            from: None,
            to: None,
            options: Options::default(),
        }
    }

    /// Makes it a definite integral.
    #[must_use]
    pub fn between(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: Some(from.into()),
            to: Some(to.into()),
            ..self
        }
    }

    pub fn run(self) -> Report<IntegrateDetails> {
        worker::run(self)
    }
}

impl Operation for Integrate {
    const NAME: &'static str = "integrate";
    const DESCRIPTION: &'static str = "Find an antiderivative, or a definite integral with `from` and `to`. An antiderivative is differentiated back, and has no constant; a definite value is checked against quadrature, and bounds may be oo. `conditions` lists what the answer needs, such as n != -1. A divergent integral gives `converges: false`. With no closed form the status is `declined`, but a definite integral still gets a certified `decimal`.";
    const POSITIONAL: &'static [&'static str] = &["expr", "var", "from", "to"];
    const EXAMPLE: &'static str = r#"{"expr": "x*log(x)", "var": "x"}"#;

    type Details = IntegrateDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<IntegrateDetails>, Refusal> {
        let arguments = [
            Argument::One("expr", &self.expr),
            Argument::Optional("from", self.from.as_deref()),
            Argument::Optional("to", self.to.as_deref()),
        ];
        let ([expr, from, to], setting) = call.read(arguments, self.var.as_deref().as_slice())?;
        let var = call::variable_or_only(self.var.as_deref(), &expr.syntax)?;
        match (from.items(), to.items()) {
            ([], []) => indefinite(&expr.syntax, &var, &setting, call),
            ([from], [to]) => {
                let integral = Integral {
                    body: expr.syntax,
                    var,
                    from: from.clone(),
                    to: to.clone(),
                };
                definite::answer(&integral, &setting, call)
            }
            _ => Err(Refusal::Invalid(
                "A definite integral needs both `from` and `to`; give both, or neither.".into(),
            )),
        }
    }
}

fn indefinite(
    integrand: &Syntax,
    var: &Name,
    setting: &Setting,
    call: &mut Call,
) -> Result<Answer<IntegrateDetails>, Refusal> {
    let inner = carry_out_all(integrand, setting, call)?;
    let found = checked_antiderivative(
        &inner.syntax,
        var,
        &setting.assuming(&inner.conditions),
        call,
    )?;
    let found = inner.after(found);
    let answer = Answer::checked(found.checked, IntegrateDetails::default())
        .result(&found.shown)
        .conditions(call.print_all(&found.conditions));
    Ok(match integrand.any(is_indefinite) {
        true => answer.summary("The constant of each inner integral is taken as 0.".into()),
        false => answer,
    })
}

pub(super) fn checked_antiderivative(
    integrand: &Syntax,
    var: &Name,
    setting: &Setting,
    call: &mut Call,
) -> Result<Rewritten, Refusal> {
    let setting = setting.fitting(&[integrand])?;
    call.judged_over(setting.field);
    let context = setting.context()?;
    let Some(found) = antiderivative(&Expr::from_syntax(integrand, &context)?, var, &context)?
    else {
        return Err(Refusal::Declined("No antiderivative was found in the known functions; there may be none. `verify_equal` can check a candidate: diff(F, x) against the integrand.".into()));
    };
    let shown = call.show(&found.to_syntax())?;
    let outcome = check::antiderivative(integrand, &shown.syntax, var, &setting)?;
    call.judged_over(outcome.field);
    Ok(Rewritten {
        shown,
        checked: outcome.checked,
        conditions: outcome.conditions,
    })
}
