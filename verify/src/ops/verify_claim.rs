//! `verify_claim`: whether a statement holds for all values of its variables.

use schemars::JsonSchema;
use serde::Deserialize;
use veracas_parser::{Node, Source, Syntax};

use super::settle::settle;
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::claim::shape::is_formula;
use crate::claim::{self, Claim};
use crate::judgement::{ClaimDetails, judge_statement, rule_on_statement, warn_of_rescues};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::setting::Setting;
use crate::worker;

/// Checks that a relation or a Boolean combination of relations always holds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VerifyClaim {
    /// Such as "exp(x) >= 1 + x" or "a < b => a^3 < b^3".
    pub claim: String,
    /// Refute if one side is defined at a point where the other is not.
    #[serde(default)]
    pub strict: bool,
    #[serde(flatten)]
    pub options: Options,
}

impl VerifyClaim {
    pub fn new(claim: impl Into<String>) -> Self {
        Self {
            claim: claim.into(),
            strict: false,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<ClaimDetails> {
        worker::run(self)
    }
}

impl Operation for VerifyClaim {
    const NAME: &'static str = "verify_claim";
    const DESCRIPTION: &'static str = "Check that an inequality, bound or implication holds for all values. Call it before you state one: most fail at an edge, a negative value or a narrow window that a few trials miss. Put the range in `assume`. Gives a verdict (proved, supported, refuted, undecided) and, if refuted, an exact counterexample.";
    const POSITIONAL: &'static [&'static str] = &["claim"];
    const EXAMPLE: &'static str = r#"{"claim": "x + 1/x >= 2", "assume": ["x > 0"]}"#;

    type Details = ClaimDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Result<Answer<ClaimDetails>, Refusal> {
        let ([mut claim], setting) = call.read_as_written(
            [Argument::Statement("claim", Source::Claim(&self.claim))],
            &[],
        )?;
        if !is_formula(&claim.syntax) {
            return Err(Refusal::Invalid(
                "`claim` is an expression, not a statement. Write a relation, such as `x^2 >= 0`."
                    .into(),
            ));
        }
        let grounds = settle([&mut claim.syntax], &setting, call)?;
        let setting = grounds.setting(&setting);
        let judgement = judge_statement(&claim.syntax, self.strict, call, &setting)?;
        if judgement.ruling.holds() {
            refuse_empty_range(&claim.written, &setting)?;
        }
        if judgement.is_refuted() {
            let traps: Vec<_> = claim.traps.iter().collect();
            warn_of_rescues(&traps, &[&claim.syntax], call, &|reread| {
                Ok(rule_on_statement(&reread[0], &setting)?.ruling.holds())
            })?;
        }
        grounds.under(judgement, call).into_answer(call)
    }
}

/// In `a = b, x > y` the last part was taken for a range. If it never holds, it may be a false claim.
fn refuse_empty_range(claim: &Syntax, setting: &Setting) -> Result<(), Refusal> {
    let Node::Implies(range, body) = claim.node() else {
        return Ok(());
    };
    let never = Claim::everywhere(Node::Not(range.clone()).into());
    if range.span.end > body.span.end && claim::judge(&never, setting)?.ruling.holds() {
        return Err(Refusal::Invalid(format!(
            "`{}` was read as the range of the claim, but it never holds. Correct it, or join several claims with `and`.",
            crate::text::brief(range)
        )));
    }
    Ok(())
}
