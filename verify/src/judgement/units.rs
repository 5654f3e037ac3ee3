//! Two quantities in different units. Units are set aside, never converted.

use super::{Comparison, Counterexample, Judgement};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::is_scalar;
use crate::claim::{self, Ruling};
use crate::setting::Setting;

/// The same number of two units is refuted; with different numbers it is left open.
pub(crate) fn different_units(
    step: &Comparison,
    units: [&String; 2],
    call: &Call,
    setting: &Setting,
) -> Result<Judgement, Refusal> {
    let [first, second] = units;
    if is_scalar(&step.left) && step.rule(setting)?.ruling.holds() {
        let vanishes = step.left.clone().compare(
            veracas_parser::Relation::Equal,
            veracas_parser::Syntax::integer(0),
        );
        let mut judgement = Judgement::new(claim::decide(&vanishes, setting)?);
        if let Ruling::Refuted(witness) = &judgement.ruling {
            let (values, _) =
                Counterexample::of_sides(witness, [&step.left, &step.right], call, setting)?;
            let example = Counterexample::worded(
                witness,
                format!("{} {first}", values.left),
                format!("{} {second}", values.right),
                call,
            )?;
            judgement.summary =
                format!("Not equal, since the units differ: {}", example.in_words());
            judgement.details.counterexample = Some(example);
            return Ok(judgement);
        }
    }
    Ok(Judgement::undecided(
        format!("the units differ, {first} and {second}, and units are not converted"),
        setting.field,
    ))
}
