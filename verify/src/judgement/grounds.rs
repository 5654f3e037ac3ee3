//! The values of limits and sums that a verdict rests on. Most are checked numerically, and
//! what holds with those is supported, and not proved.

use veracas_parser::{Node, Syntax};

use super::{Derivation, Judgement, Verdict, listed};
use crate::call::Call;
use crate::check::Checked;
use crate::claim::Ruling;
use crate::report::Level;
use crate::setting::Setting;
use crate::text::clause;

/// A summary names at most this many of them.
const MOST_NAMED: usize = 2;

/// What stands for a limit that does not exist, or a sum that diverges: no piece of it applies.
pub(crate) fn no_value() -> Syntax {
    Node::Piecewise(vec![(Syntax::integer(0), Node::Boolean(false).into())]).into()
}

pub(super) fn lacks_value(side: &Syntax) -> bool {
    let marker = no_value();
    side.any(|node| node == marker.node())
}

#[derive(Default)]
pub(crate) struct Grounds {
    /// Clauses: "`limit(sin(x)/x, x, 0)` is 1".
    pub facts: Vec<String>,
    pub conditions: Vec<Syntax>,
    /// What a replaced sum implied of its bounds.
    pub understood: Vec<Syntax>,
    /// A limit or an infinite sum that was not found.
    pub unknown: Option<String>,
    /// A clause on how the terms before an order term are wrong.
    pub mismatch: Option<String>,
    is_estimated: bool,
    digits: Option<usize>,
}

impl Grounds {
    pub fn add(&mut self, checked: Checked, conditions: Vec<Syntax>) {
        let check = checked.into_result().ok();
        self.is_estimated |= check
            .as_ref()
            .is_none_or(|check| check.level != Level::Proved);
        let digits = check.and_then(|check| check.digits);
        self.digits = self.digits.into_iter().chain(digits).min();
        for condition in conditions {
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
    }

    pub fn is_estimated(&self) -> bool {
        self.is_estimated
    }

    /// A value that is known only to some digits.
    pub fn estimate(&mut self, fact: String) {
        self.facts.push(fact);
        self.is_estimated = true;
    }

    /// The setting in which the values hold.
    pub fn setting<'a>(&self, setting: &Setting<'a>) -> Setting<'a> {
        setting
            .assuming(&self.conditions)
            .assuming(&self.understood)
    }

    fn weaken(&self, ruling: &mut Ruling) {
        if self.is_estimated && matches!(ruling, Ruling::Proved(_)) {
            *ruling = Ruling::Supported {
                points: 1,
                digits: self.digits,
            };
        }
    }

    fn add_to(
        &self,
        ruling: &mut Ruling,
        summary: &mut String,
        conditions: &mut Vec<Syntax>,
        call: &Call,
    ) {
        self.weaken(ruling);
        if !self.conditions.is_empty() && !matches!(ruling, Ruling::Refuted(_)) {
            *summary += &format!(", for {}", listed(&self.conditions, call));
            conditions.extend(self.conditions.iter().cloned());
        }
        *summary += &match self.facts.len() {
            ..=MOST_NAMED => format!("; {}", self.facts.join(", and ")),
            _ => "; its limits, sums and integrals were worked out first".to_owned(),
        };
        if self.is_estimated {
            *summary += " (checked numerically, not proved)";
        }
    }

    pub fn under(&self, mut judgement: Judgement, call: &Call) -> Judgement {
        match (&mut judgement.ruling, &self.unknown, &self.mismatch) {
            (Ruling::Undecided(why), Some(name), _) => {
                *why = format!("no closed form was found for `{name}`");
                judgement.summary = format!("Undecided: {why}");
            }
            (Ruling::Refuted(_), _, Some(how)) => judgement.summary = format!("Not equal: {how}"),
            _ => {}
        }
        if !self.facts.is_empty() {
            self.add_to(
                &mut judgement.ruling,
                &mut judgement.summary,
                &mut judgement.conditions,
                call,
            );
            judgement.details.verdict = Some(Verdict::of(&judgement.ruling));
        }
        judgement
    }

    /// `is_changed` says of each member whether it had a limit or a sum.
    pub fn under_steps(&self, derivation: &mut Derivation, is_changed: &[bool], call: &Call) {
        if self.facts.is_empty() {
            return;
        }
        if let (Ruling::Refuted(_), Some(how)) = (&derivation.ruling, &self.mismatch) {
            // An order term has no value at the point of a counterexample.
            let mut broken = derivation.steps.iter_mut().filter(|step| step.is_refuted());
            match (broken.next(), broken.next()) {
                (Some(step), None) if derivation.summary.contains(&clause(&step.summary)) => {
                    derivation.summary = derivation.summary.replace(&clause(&step.summary), how);
                    step.summary = format!("Not equal: {how}");
                }
                _ => derivation.summary += &format!("; {how}"),
            }
        }
        for (step, pair) in derivation.steps.iter_mut().zip(is_changed.windows(2)) {
            if pair.contains(&true) {
                self.weaken(&mut step.ruling);
                step.details.verdict = Some(Verdict::of(&step.ruling));
            }
        }
        self.add_to(
            &mut derivation.ruling,
            &mut derivation.summary,
            &mut derivation.conditions,
            call,
        );
    }
}
