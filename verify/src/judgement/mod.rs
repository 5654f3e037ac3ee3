//! From a ruling to what a caller is told: the summary, the conditions and the reasons.

mod comparison;
mod constant;
mod derivation;
mod details;
mod diagnosis;
mod difference;
mod example;
mod family;
mod grounds;
mod lines;
mod region;
mod relations;
mod rescue;
mod statement;
#[cfg(test)]
mod tests;
mod units;

use veracas_numeric::Field;
use veracas_parser::Syntax;

pub(crate) use self::comparison::{Comparison, Neighbours};

pub(crate) use self::constant::{has_added_constant, without_undone_integrals};
pub(crate) use self::derivation::Derivation;
pub use self::details::{ClaimDetails, Counterexample, Diagnosis, SolutionSets, Verdict};
pub(crate) use self::grounds::{Grounds, no_value};
pub(crate) use self::relations::Relations;
pub(crate) use self::rescue::warn_of_rescues;
pub(crate) use self::statement::{judge_statement, rule_on_statement};
pub(crate) use self::units::different_units;
use crate::answer::{Answer, Refusal};
use crate::call::Call;
use crate::check;
use crate::claim::{Decision, Ruling};

pub(crate) struct Judgement {
    pub ruling: Ruling,
    pub field: Field,
    /// One sentence, without its full stop.
    pub summary: String,
    pub conditions: Vec<Syntax>,
    /// One side may have a value where the other has none.
    pub has_gaps: bool,
    pub warning: Option<(&'static str, String)>,
    pub details: ClaimDetails,
}

impl Judgement {
    /// With the summary of an open claim; the caller words any other.
    pub fn new(Decision { ruling, field }: Decision) -> Self {
        let summary = match &ruling {
            Ruling::Undecided(why) => format!("Undecided: {why}"),
            Ruling::Nowhere => {
                "It does not hold: it has no value at any point that was tried".into()
            }
            _ => String::new(),
        };
        let details = ClaimDetails {
            verdict: Some(Verdict::of(&ruling)),
            ..ClaimDetails::default()
        };
        Self {
            ruling,
            field,
            summary,
            conditions: Vec::new(),
            has_gaps: false,
            warning: None,
            details,
        }
    }

    pub fn undecided(why: impl Into<String>, field: Field) -> Self {
        Self::new(Decision {
            ruling: Ruling::Undecided(why.into()),
            field,
        })
    }

    pub fn is_refuted(&self) -> bool {
        matches!(self.ruling, Ruling::Refuted(_))
    }

    pub fn into_answer(self, call: &mut Call) -> Result<Answer<ClaimDetails>, Refusal> {
        if let Ruling::Nowhere = self.ruling {
            return Err(Refusal::Invalid("The claim is undefined at every point that was tried, so it does not hold. Look for a division by zero or a function at a pole.".into()));
        }
        call.judged_over(self.field);
        if let Some((code, message)) = self.warning {
            call.warn(code, message);
        }
        Ok(answer(&self.ruling, self.summary, self.details, call)
            .conditions(call.print_all(&self.conditions)))
    }
}

/// `summary` is one sentence, without its full stop.
pub(crate) fn answer<D>(ruling: &Ruling, summary: String, details: D, call: &Call) -> Answer<D> {
    let open = |why: &str| {
        format!("No verdict: {why}. Try smaller steps, or narrow the claim with `assume`.")
    };
    let answer = match ruling {
        Ruling::Undecided(why) => Answer::declined(open(why), details),
        Ruling::Nowhere => Answer::declined(
            open("a side has no value at any point that was tried"),
            details,
        ),
        Ruling::Refuted(_) if call.rests_on_estimates => {
            Answer::checked(check::estimated_counterexample(), details)
        }
        decided => Answer::checked(check::verdict(decided), details),
    };
    let assumed = call.assumed();
    let under = if assumed.is_empty() || !ruling.holds() {
        String::new()
    } else {
        format!(" (assuming {})", crate::text::shortened(assumed.join(", ")))
    };
    answer.summary(format!("{summary}{under}."))
}

/// What a summary adds so that sampling is not taken for proof, nor complex values for real ones.
pub(crate) fn caveats(ruling: &Ruling, field: Field) -> String {
    let over = if field == Field::Complex {
        ", with complex values on principal branches"
    } else {
        ""
    };
    match ruling {
        Ruling::Supported {
            points: 1,
            digits: Some(digits),
        } => format!("{over}, to {digits} digits but not proved"),
        Ruling::Supported { points: 1, .. } => {
            format!("{over}, at the one point tried but not proved")
        }
        Ruling::Supported { points, .. } => {
            format!("{over}, at all {points} points tried but not proved")
        }
        _ => over.to_owned(),
    }
}

pub(crate) fn listed(conditions: &[Syntax], call: &Call) -> String {
    let text = call.print(&crate::claim::shape::all(conditions.to_vec()));
    if text.len() > 160 {
        "under the listed conditions".into()
    } else {
        text
    }
}
