//! `check_steps`: whether each line of a derivation follows from the one before.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settle::{require_equated_order_terms, settle};
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::judgement::{self, ClaimDetails, Derivation, Verdict};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::worker;

/// Checks a derivation step by step.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckSteps {
    /// One entry a step, or one text: lines, a = b = c, or an align block. All expressions, or all equations or inequalities.
    pub steps: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct StepsDetails {
    /// `None` if the input could not be read, or time ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The first refuted transition. Transition `k` leads from member `k` to the next, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_invalid: Option<usize>,
    /// The source line of the member that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// If a step broke: whether the last member follows from the first all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_result_holds: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Transition {
    /// From 1.
    pub step: usize,
    /// The source line of the member that it leads to; for a list of steps, its place there.
    pub line: usize,
    #[serde(flatten)]
    pub claim: ClaimDetails,
    /// Where it is refuted or undecided: why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Where its two sides have different domains: where both have values.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
}

impl CheckSteps {
    pub fn new(steps: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            steps: steps.into_iter().map(Into::into).collect(),
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<StepsDetails> {
        worker::run(self)
    }
}

impl Operation for CheckSteps {
    const NAME: &'static str = "check_steps";
    const DESCRIPTION: &'static str = "Check a derivation and find the first step that breaks. Call it on any algebra of two or more lines before you present it, however sure you are: paste the work as written (plain text, LaTeX align, code). Works on chains of equal expressions, chains with < or <=, and the solving of equations or inequalities (roots lost or gained). Gives a verdict for each step, a counterexample, the smallest edit that repairs the broken one, and whether the end result is right anyway.";
    const POSITIONAL: &'static [&'static str] = &["steps"];
    const EXAMPLE: &'static str = r#"{"steps": ["(x+1)^2 - 1", "x^2 + 1 - 1", "x^2"]}"#;

    type Details = StepsDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<StepsDetails>, Refusal> {
        let ([steps], setting) =
            call.read_as_written([Argument::Derivation("steps", &self.steps)], &[])?;
        require_equated_order_terms(&steps.members)?;
        let mut members = steps.members.clone();
        let grounds = settle(
            members.iter_mut().map(|member| &mut member.syntax),
            &setting,
            call,
        )?;
        let setting = grounds.setting(&setting);
        let mut derivation = Derivation::judge(&members, &steps.traps, call, &setting)?;
        let pairs = members.iter().zip(&steps.members);
        let is_changed: Vec<bool> = pairs.map(|(new, old)| new.syntax != old.syntax).collect();
        grounds.under_steps(&mut derivation, &is_changed, call);
        let lines = steps.members.iter().skip(1).map(|member| member.line);
        let transitions: Vec<Transition> = derivation
            .steps
            .into_iter()
            .zip(lines)
            .zip(1..)
            .map(|((judged, line), step)| Transition {
                step,
                line,
                summary: (!judged.ruling.holds()).then(|| format!("{}.", judged.summary)),
                conditions: call.print_all(&judged.conditions),
                claim: judged.details,
            })
            .collect();
        let broken = transitions
            .iter()
            .find(|transition| transition.claim.verdict == Some(Verdict::Refuted));
        let details = StepsDetails {
            verdict: Some(Verdict::of(&derivation.ruling)),
            first_invalid: broken.map(|transition| transition.step),
            line: broken.map(|transition| transition.line),
            end_result_holds: derivation.end_result_holds,
            transitions,
        };
        Ok(
            judgement::answer(&derivation.ruling, derivation.summary, details, call)
                .conditions(call.print_all(&derivation.conditions)),
        )
    }
}
