//! Checks that rest on deciding a claim about the answer.

use veracas_parser::{Relation, Syntax};

use super::{Checked, rational};
use crate::answer::Refusal;
use crate::claim::{self, Ruling};
use crate::domain::{self, Domain};
use crate::setting::Setting;
use crate::text::size;

/// A longer rewriting of a rational function is checked by algebra alone.
const MOST_NODES_SEARCHED: usize = 1000;

/// The check of a claim's own verdict, for which a counterexample is a pass.
pub(crate) fn verdict(ruling: &Ruling) -> Checked {
    match ruling {
        Ruling::Proved(method) => Checked::proved(*method),
        Ruling::Supported { points, digits } => Checked::supported(
            "rigorous arithmetic at aimed points",
            Some(*points),
            *digits,
        ),
        Ruling::Refuted(_) => Checked::proved("a counterexample in rigorous arithmetic"),
        Ruling::Undecided(why) => Checked::failed(format!("it could not be checked, since {why}")),
        Ruling::Nowhere => Checked::failed("it has no value at any point that was tried"),
    }
}

/// A counterexample is no more certain than the values of limits, sums and integrals in it.
pub(crate) fn estimated_counterexample() -> Checked {
    Checked::supported(
        "a counterexample, with values that were checked numerically",
        None,
        None,
    )
}

pub(super) fn passes(ruling: &Ruling, setting: &Setting) -> Result<Checked, Refusal> {
    Ok(match ruling {
        Ruling::Refuted(witness) => Checked::failed(format!(
            "its check fails{}",
            witness.place(" at ", setting.budget)?
        )),
        other => verdict(other),
    })
}

/// The formula holds wherever it has a value.
pub(crate) fn holds(formula: &Syntax, setting: &Setting) -> Result<Checked, Refusal> {
    passes(&claim::decide(formula, setting)?.ruling, setting)
}

/// Equal where both have values; lists and matrices entry by entry.
pub(crate) fn same_value(
    left: &Syntax,
    right: &Syntax,
    setting: &Setting,
) -> Result<Checked, Refusal> {
    holds(
        &left.clone().compare(Relation::Equal, right.clone()),
        setting,
    )
}

/// Equal to the input, and defined wherever that is. Also gives the conditions of the input that
/// the answer no longer shows.
pub(crate) fn rewriting(
    input: &Syntax,
    answer: &Syntax,
    setting: &Setting,
) -> Result<(Checked, Vec<Syntax>), Refusal> {
    if size(input) + size(answer) > MOST_NODES_SEARCHED
        && let Some(checked) = rational::same_function(input, answer, setting.budget)?
    {
        let lost = Domain::of(input, setting)?.beyond(&Domain::of(answer, setting)?, setting)?;
        return Ok((checked, domain::tidy(&lost, setting)?));
    }
    let decision = claim::decide(
        &input.clone().compare(Relation::Equal, answer.clone()),
        setting,
    )?;
    let setting = setting.over(decision.field);
    let checked = passes(&decision.ruling, &setting)?;
    if !checked.passed() {
        return Ok((checked, Vec::new()));
    }
    let (before, after) = (Domain::of(input, &setting)?, Domain::of(answer, &setting)?);
    if let Some(witness) = before.point_outside(&after, &setting)? {
        // A power with a real exponent is taken to have a positive base.
        let usual = domain::tidy(&before.conditions, &setting)?;
        if before
            .point_outside(&after, &setting.assuming(&usual))?
            .is_none()
        {
            return Ok((checked, usual));
        }
        return Ok((
            Checked::failed(format!(
                "it has no value{}, where the input has one",
                witness.place(" at ", setting.budget)?
            )),
            Vec::new(),
        ));
    }
    let lost = before.beyond(&after, &setting)?;
    Ok((checked, domain::tidy(&lost, &setting)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{read, with_setting};

    fn rewritten(input: &str, answer: &str) -> Option<Vec<String>> {
        let (checked, conditions) = with_setting(&[], |setting| {
            rewriting(&read(input), &read(answer), setting).unwrap()
        });
        checked
            .passed()
            .then(|| conditions.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn a_rewriting_keeps_the_value_and_the_domain() {
        assert_eq!(
            rewritten("(x^2 - 1)/(x - 1)", "x + 1"),
            Some(vec!["x != 1".into()])
        );
        assert_eq!(rewritten("1/x + 1/y", "(x + y)/(x*y)"), Some(vec![]));
        assert_eq!(rewritten("sqrt(x^2)", "x"), None);
        assert_eq!(rewritten("log(x^2)", "2*log(x)"), None);
    }
}
