//! `export`: an expression as code.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_numeric::Field;
use veracas_parser::{Inexpressible, Target};

use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::check::{self, Checked};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::unfold::unfold;
use crate::worker;

/// Writes an expression for another system or language.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Export {
    /// An expression, relation, list or matrix.
    pub expr: String,
    pub to: ExportTarget,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExportTarget {
    Sympy,
    Latex,
    Python,
    C,
    Rust,
    Wolfram,
    Maxima,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ExportDetails {
    /// One expression in the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Source that runs as it is: it defines `expr` in SymPy, and in Python, C and Rust a function
    /// `f` of the variables in sorted order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// Each name that is reserved in the target, and how the code spells it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
}

impl Export {
    pub fn new(expr: impl Into<String>, to: ExportTarget) -> Self {
        Self {
            expr: expr.into(),
            to,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<ExportDetails> {
        worker::run(self)
    }
}

impl ExportTarget {
    fn of_parser(self) -> Target {
        match self {
            Self::Sympy => Target::Sympy,
            Self::Latex => Target::Latex,
            Self::Python => Target::Python,
            Self::C => Target::C,
            Self::Rust => Target::Rust,
            Self::Wolfram => Target::Wolfram,
            Self::Maxima => Target::Maxima,
        }
    }
}

impl Operation for Export {
    const NAME: &'static str = "export";
    const DESCRIPTION: &'static str = "Write an expression as code, and check it by reading it back. Use it rather than translating by hand: it avoids integer division, precedence slips and reserved names. `code` is one expression; `program` runs as it is.";
    const POSITIONAL: &'static [&'static str] = &["expr", "to"];
    const EXAMPLE: &'static str = r#"{"expr": "4/3*pi*r^3", "to": "c"}"#;

    type Details = ExportDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<ExportDetails>, Refusal> {
        let ([expr], setting) = call.read_as_written([Argument::One("expr", &self.expr)], &[])?;
        let target = self.to.of_parser();
        // The targets disagree on what `*` and `^` do to a matrix, so code gets its entries.
        let input = if target == Target::Latex {
            expr.syntax
        } else {
            unfold(&expr.syntax, call.budget)?
        };
        let setting = setting.fitting(&[&input])?;
        call.judged_over(setting.field);
        let export = veracas_parser::export(&input, target, setting.field == Field::Complex).map_err(|why| {
            Refusal::Declined(match why {
                Inexpressible::Lacks(what) => format!("There is no export to {} for {what}.", target.name()),
                Inexpressible::TooLong => "The code would be longer than the limit of 1 MB. Export the expression in parts.".into(),
            })
        })?;
        let checked = match export.read_back(call.scope()) {
            Ok(read_back) => check::translation(&input, &read_back, &setting)?
                .by(&format!("read back as {}", target.name())),
            Err(error) => Checked::failed(format!(
                "the code could not be read back, since {}",
                error.problem
            )),
        };
        let renamed = export
            .renamed
            .into_iter()
            .map(|(name, identifier)| (name.to_string(), identifier))
            .collect();
        Ok(Answer::checked(
            checked,
            ExportDetails {
                code: Some(export.code),
                program: export.program,
                renamed,
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::ExportTarget::*;
    use super::*;
    use crate::report::Status;

    #[track_caller]
    fn check(expr: &str, to: ExportTarget, status: Status) {
        let mut call = Export::new(expr, to);
        call.options.timeout_ms = Some(600_000);
        let report = call.run();
        assert_eq!(report.status, status, "{report:?}");
    }

    #[test]
    fn every_target_passes_its_check() {
        let inputs = [
            "1/2*lambda*v_0^2 - 0.25*E/sec(x)",
            "log(x, 3) + cbrt(x) + sign(x)",
            "piecewise((x, 0 < x <= 1), (e^x, x in [2, 3]))",
            "[[1, x], [0, 2]]^2",
        ];
        for target in [Sympy, Latex, Python, C, Rust, Wolfram, Maxima] {
            inputs
                .iter()
                .for_each(|input| check(input, target, Status::Solved));
        }
    }

    #[test]
    fn what_a_target_lacks_is_declined() {
        check("integrate(exp(-x^2), x, 0, 1)", Sympy, Status::Solved);
        check("integrate(exp(-x^2), x, 0, 1)", C, Status::Declined);
        check("exp(i*x)", Rust, Status::Declined);
        check("(-8)^(1/3)", C, Status::Declined);
        check("y''(x) + y(x)", Maxima, Status::Solved);
    }
}
