//! `check_domain`: where an expression has a real value, and what goes wrong elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_numeric::Field;

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::claim::shape::{all, is_scalar};
use crate::domain::{hazards, real_domain};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::{check, worker};

/// Finds where an expression is defined and real.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckDomain {
    /// As written: x/x keeps its hole.
    pub expr: String,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DomainDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hazards: Option<Vec<Hazard>>,
}

/// A part of an expression that has no real value somewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hazard {
    /// `division-by-zero`, `negative-root`, `logarithm`, `power`, `pole`, `out-of-range`,
    /// `not-differentiable` or `no-case`.
    pub kind: &'static str,
    pub expr: String,
    /// Where it has none.
    pub r#where: String,
}

impl CheckDomain {
    pub fn new(expr: impl Into<String>) -> Self {
        Self {
            expr: expr.into(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<DomainDetails> {
        worker::run(self)
    }
}

impl Operation for CheckDomain {
    const NAME: &'static str = "check_domain";
    const DESCRIPTION: &'static str = "Find where a formula is defined and real. Call it before a formula goes into code: lists each division by zero, negative root, logarithm and pole, with where it bites.";
    const POSITIONAL: &'static [&'static str] = &["expr"];
    const EXAMPLE: &'static str = r#"{"expr": "sqrt(x + 1)/(x - 2)"}"#;

    type Details = DomainDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<DomainDetails>, Refusal> {
        let ([expr], setting) = call.read([Argument::One("expr", &self.expr)], &[])?;
        let mut numbers = Vec::new();
        let mut pending = vec![&expr.syntax];
        while let Some(next) = pending.pop() {
            if is_scalar(next) {
                numbers.push(next.clone())
            } else {
                pending.extend(next.children())
            }
        }
        if expr.syntax.any(|node| {
            matches!(
                node,
                veracas_parser::Node::Limit { .. } | veracas_parser::Node::Integral { .. }
            )
        }) {
            return Err(Refusal::Declined("Where an integral or a limit exists is not found here. Ask about its value, or its integrand.".into()));
        }
        let parts = real_domain(&expr.syntax, &setting)?;
        let shown = call.show(&all(parts.clone()))?;
        let checked = check::domain(&numbers, &shown.syntax, &setting)?;
        let found = hazards(&expr.syntax, &setting)?
            .into_iter()
            .map(|(kind, part, place)| Hazard {
                kind,
                expr: call.print(&part),
                r#where: call.print(&place),
            });
        let real = if setting.field == Field::Real {
            " and real"
        } else {
            ""
        };
        let summary = match shown.text.as_str() {
            "true" => format!(
                "Defined{real} everywhere{}.",
                if setting.assumptions.is_empty() {
                    ""
                } else {
                    " that the assumptions allow"
                }
            ),
            "false" => format!("Defined{real} nowhere."),
            _ => format!(
                "Defined{real} exactly where {}.",
                crate::judgement::listed(&parts, call)
                    .replace("under the listed conditions", "`result` holds")
            ),
        };
        Ok(Answer::checked(
            checked,
            DomainDetails {
                hazards: Some(found.collect()),
            },
        )
        .result(&shown)
        .summary(summary))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expr: &str, result: &str, hazards: &[(&str, &str)]) {
        let report = CheckDomain::new(expr).run();
        assert_eq!(
            (report.status, report.result.as_deref()),
            (crate::Status::Solved, Some(result)),
            "{expr}"
        );
        let found = report.details.hazards.unwrap();
        assert_eq!(
            found
                .iter()
                .map(|hazard| (hazard.kind, hazard.r#where.as_str()))
                .collect::<Vec<_>>(),
            hazards,
            "{expr}"
        );
    }

    #[test]
    fn names_the_domain_and_each_hazard() {
        check("x^2 + 1/(x^2 + 1)", "true", &[]);
        check(
            "sqrt(x + 1)/(x - 2)",
            "x >= -1 and x != 2",
            &[("division-by-zero", "x = 2"), ("negative-root", "x < -1")],
        );
        check("log(x*y)", "x*y > 0", &[("logarithm", "x*y <= 0")]);
        check("sqrt(-1 - x^2)", "false", &[("negative-root", "true")]);
    }
}
