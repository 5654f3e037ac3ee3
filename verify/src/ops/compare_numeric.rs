//! `compare_numeric`: how good an approximation is over a range.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use veracas_numeric::Field;
use veracas_parser::{Name, Node, Relation, Syntax};

use crate::answer::{Answer, Refusal};
use crate::approximation::{Approximation, Profile, Sample, certain_bound};
use crate::call::{Argument, Call, variable_or_only};
use crate::claim::point::float;
use crate::claim::shape::is_scalar;
use crate::claim::{self, Decision, Ruling};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::{check, number, worker};

/// Measures the error of an approximation over a range.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CompareNumeric {
    /// The true function.
    pub exact: String,
    pub approx: String,
    pub var: Option<String>,
    pub from: String,
    pub to: String,
    /// Absolute: also say where the error is within it.
    pub tolerance: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

/// The figures have six significant digits.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CompareDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error_at: Option<String>,
    /// `oo` if the function has a zero that the approximation has not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_relative_error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rms_error: Option<String>,
    /// The error is certainly never above this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<String>,
    /// Where the error is within the tolerance, as a relation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_tolerance: Option<String>,
}

impl CompareNumeric {
    pub fn new(
        exact: impl Into<String>,
        approx: impl Into<String>,
        from: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        Self {
            exact: exact.into(),
            approx: approx.into(),
            var: None,
            from: from.into(),
            to: to.into(),
            tolerance: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<CompareDetails> {
        worker::run(self)
    }
}

impl Operation for CompareNumeric {
    const NAME: &'static str = "compare_numeric";
    const DESCRIPTION: &'static str = "Measure the error of an approximation over a range. Call it before you quote the accuracy of a series, fit or fast formula: gives the worst error and where, a certain bound, the relative and RMS errors, and where a tolerance holds.";
    const POSITIONAL: &'static [&'static str] = &["exact", "approx", "from", "to"];
    const EXAMPLE: &'static str =
        r#"{"exact": "sin(x)", "approx": "x - x^3/6", "from": "0", "to": "pi/4"}"#;

    type Details = CompareDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<CompareDetails>, Refusal> {
        let arguments = [
            Argument::One("exact", &self.exact),
            Argument::One("approx", &self.approx),
            Argument::One("from", &self.from),
            Argument::One("to", &self.to),
            Argument::Optional("tolerance", self.tolerance.as_deref()),
        ];
        let ([exact, approx, from, to, tolerance], setting) =
            call.read(arguments, self.var.as_deref().as_slice())?;
        let both = approx.syntax.clone() - exact.syntax.clone();
        let var = variable_or_only(self.var.as_deref(), &both)?;
        if let Some(other) = both.variables().into_iter().find(|name| *name != var) {
            return Err(Refusal::Invalid(format!(
                "`{other}` has no value. Write a number in its place, so that only `{var}` varies."
            )));
        }
        if !is_scalar(&exact.syntax) || !is_scalar(&approx.syntax) {
            return Err(Refusal::Invalid(
                "`exact` and `approx` must each be one expression.".into(),
            ));
        }
        let ends = [
            constant("from", &from.syntax, &setting)?,
            constant("to", &to.syntax, &setting)?,
        ];
        if ends[0][1] >= ends[1][0] {
            return Err(Refusal::Invalid("`from` must be less than `to`.".into()));
        }
        let tolerance = tolerance
            .items()
            .first()
            .map(|given| constant("tolerance", given, &setting))
            .transpose()?
            .map(|[low, _]| float(&low));
        let same = exact
            .syntax
            .clone()
            .compare(Relation::Equal, approx.syntax.clone());
        let unassumed = Setting {
            assumptions: Vec::new(),
            ..setting.clone()
        };
        let within = unassumed.assuming(&[Node::Chain(
            from.syntax.clone(),
            vec![
                (Relation::LessEqual, Syntax::variable(var.clone())),
                (Relation::LessEqual, to.syntax.clone()),
            ],
        )
        .into()]);
        for assumption in setting.assumptions.iter().filter(|own| own.mentions(&var)) {
            if !super::closed_form::holds_throughout(std::slice::from_ref(assumption), &within)? {
                return Err(Refusal::Invalid(format!(
                    "`{}` does not hold in all of the range. Give the range by `from` and `to` alone.",
                    call.print(assumption)
                )));
            }
        }
        if claim::seems_to_hold(&same, &within)?
            && let Decision {
                ruling: ruling @ Ruling::Proved(_),
                field: Field::Real,
            } = claim::decide(&same, &within)?
        {
            let zero = || Some("0".to_owned());
            let details = CompareDetails {
                max_error: zero(),
                max_error_at: None,
                max_relative_error: zero(),
                rms_error: zero(),
                error_bound: zero(),
                within_tolerance: tolerance.map(|_| "true".into()),
            };
            return Ok(Answer::checked(check::verdict(&ruling), details)
                .summary("They are equal wherever both are defined in the range.".into()));
        }
        let range = [call.print(&from.syntax), call.print(&to.syntax)];
        measure(
            &Approximation::new(&exact.syntax, &approx.syntax, &var, ends, call.budget)?,
            tolerance,
            &range,
        )
    }
}

fn constant(
    name: &str,
    given: &Syntax,
    setting: &Setting,
) -> Result<[veracas_numeric::Rational; 2], Refusal> {
    if !is_scalar(given)
        || !given.variables().is_empty()
        || given
            .any(|node| *node == veracas_parser::Node::Constant(veracas_parser::Constant::Infinity))
    {
        return Err(Refusal::Invalid(format!(
            "`{name}` must be a finite number."
        )));
    }
    number::real_bounds(given, 200, setting)
}

fn measure(
    of: &Approximation,
    tolerance: Option<f64>,
    range: &[String; 2],
) -> Result<Answer<CompareDetails>, Refusal> {
    let height = |sample: &Sample| sample.error.abs();
    let (var, at) = (&of.var, |place: f64| {
        let point = of.rough_point(place);
        figure(
            if point.abs() < 1e-10 * (of.rough_point(1.0) - of.rough_point(0.0))
                && place > 1e-9
                && place < 1.0 - 1e-9
            {
                0.0
            } else {
                point
            },
        )
    });
    let mut profile = Profile::new(of)?;
    let (None, Some(mut peak)) = (profile.gap, profile.peak(height)?) else {
        return Err(Refusal::Invalid(format!(
            "`exact` or `approx` has no real value at {var} = {}. Narrow the range; `check_domain` says to what.",
            at(profile.gap.unwrap_or(0.0))
        )));
    };
    let bound = certain_bound(of, height(&peak))?;
    if let Some(higher) = bound.higher {
        profile.include(higher)?;
        peak = profile.peak(height)?.unwrap_or(higher);
    }
    profile.include(peak)?;
    let worst = height(&peak);
    let away = [1e-9, -1e-9]
        .into_iter()
        .map(|step| peak.place + step)
        .filter(|place| (0.0..=1.0).contains(place))
        .map(|place| of.sample(place))
        .collect::<Result<Vec<_>, _>>()?;
    let is_steep = away
        .iter()
        .flatten()
        .any(|beside| height(beside) < 0.99 * worst)
        && (peak.place - bound.place).abs() < 1e-9;
    if !worst.is_finite() || (bound.most.is_infinite() && is_steep) {
        return Err(Refusal::Invalid(format!(
            "The error has no bound that can be found: there is a pole, a jump or an overflow near {var} = {}. Narrow the range.",
            at(peak.place)
        )));
    }
    let details = CompareDetails {
        max_error: Some(figure(worst)),
        max_error_at: Some(at(peak.place)),
        max_relative_error: Some(figure(profile.relative_peak()?)),
        rms_error: profile.root_mean_square(worst)?.map(figure),
        // Raised by more than rounding to six digits can lower it.
        error_bound: bound
            .most
            .is_finite()
            .then(|| figure(bound.most * (1.0 + 6e-6))),
        within_tolerance: tolerance
            .map(|tolerance| {
                profile
                    .within(tolerance)
                    .map(|stretches| relation(&stretches, var, range, &at))
            })
            .transpose()?,
    };
    let certainly = details
        .error_bound
        .as_ref()
        .map_or(", by sampling alone".into(), |bound| {
            format!(", and certainly never above {bound}")
        });
    let summary = format!(
        "From {var} = {} to {} the worst error is {}, at {var} = {}{certainly}.",
        range[0],
        range[1],
        figure(worst),
        at(peak.place)
    );
    Ok(Answer::checked(check::worst_error(worst, bound.most), details).summary(summary))
}

fn relation(
    stretches: &[[f64; 2]],
    var: &Name,
    range: &[String; 2],
    at: &dyn Fn(f64) -> String,
) -> String {
    let end = |place: f64| {
        if place == 0.0 || place == 1.0 {
            range[place as usize].clone()
        } else {
            at(place)
        }
    };
    let ways: Vec<String> = stretches
        .iter()
        .map(|[low, high]| format!("{} <= {var} <= {}", end(*low), end(*high)))
        .collect();
    if ways.is_empty() {
        "false".into()
    } else {
        ways.join(" or ")
    }
}

/// Six significant digits, without trailing zeros.
fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    match rounded.abs() {
        size if size.is_infinite() => "oo".into(),
        size if size == 0.0 || (1e-4..1e6).contains(&size) => format!("{rounded}"),
        _ => format!("{rounded:e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    #[test]
    fn a_flat_peak_is_placed_and_a_slow_rise_has_no_top() {
        let measured = |exact, approx| CompareNumeric::new(exact, approx, "0", "1").run().details;
        assert_eq!(measured("x^x", "1").max_error_at.unwrap(), "0.367879");
        assert_eq!(measured("x^2.2", "x^2").max_relative_error.unwrap(), "oo");
    }

    #[test]
    fn measures_a_parabola_against_its_chord() {
        let report = CompareNumeric {
            tolerance: Some("3/16".into()),
            ..CompareNumeric::new("x^2", "x", "0", "1")
        }
        .run();
        let CompareDetails {
            max_error,
            max_error_at,
            rms_error,
            error_bound,
            within_tolerance,
            ..
        } = report.details;
        assert_eq!(
            [
                max_error,
                max_error_at,
                rms_error,
                error_bound,
                within_tolerance
            ]
            .map(Option::unwrap),
            [
                "0.25",
                "0.5",
                "0.182574",
                "0.250002",
                "0 <= x <= 0.25 or 0.75 <= x <= 1"
            ]
        );
    }

    #[test]
    fn finds_a_spike_between_the_samples() {
        let details = CompareNumeric::new("x + exp(-10^10*(x - 0.3001)^2)", "x + 1/1000", "0", "1")
            .run()
            .details;
        assert_eq!(
            [details.max_error, details.max_error_at].map(Option::unwrap),
            ["0.999", "0.3001"]
        );
        assert_eq!(
            CompareNumeric::new("x", "x + exp(-10^8*(x - 0.317)^2)", "0", "1")
                .run()
                .details
                .rms_error
                .as_deref(),
            Some("0.0111952")
        );
    }

    #[test]
    fn names_a_pole_or_a_gap() {
        for (exact, place) in [("1/(3*x - 1)", "0.333333"), ("sqrt(x - 1/2)", "x = 0.")] {
            let report = CompareNumeric::new(exact, "x", "0", "1").run();
            assert_eq!(report.status, Status::Failed);
            assert!(report.message.unwrap().contains(place));
        }
    }
}
