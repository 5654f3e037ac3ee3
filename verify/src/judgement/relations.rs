//! Two equations, inequalities or formulas, compared by their solutions.

use veracas_parser::{Node, Relation, Syntax};

use super::{Counterexample, Judgement, SolutionSets, caveats, diagnosis, family};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::shape::{all, whole};
use crate::claim::{self, Claim, Decision, Ruling, Witness};
use crate::domain::Domain;
use crate::setting::Setting;
use crate::text::clause;
use crate::unfold::unfold;

pub(crate) struct Relations {
    first: Syntax,
    second: Syntax,
    /// That no solution of the first is lost, and that none is gained.
    keeps: Ruling,
    adds_none: Ruling,
}

pub(super) fn implies(
    premise: &Syntax,
    conclusion: &Syntax,
    setting: &Setting,
) -> Result<Ruling, Refusal> {
    let (mut premise, mut conclusion) = (
        unfold(premise, setting.budget)?,
        unfold(conclusion, setting.budget)?,
    );
    let mut rule = || {
        let own = family::counters(&premise, &conclusion, setting);
        let sought = family::counters(&conclusion, &premise, setting);
        if own.iter().any(|name| family::is_excluded(&premise, name)) {
            premise = family::for_some(&premise, &own, setting)?;
        }
        let free: Vec<Syntax> = own.into_iter().map(Syntax::variable).map(whole).collect();
        if !sought.is_empty() {
            conclusion = family::for_some(&conclusion, &sought, setting)?;
        }
        claim::implies(
            &premise,
            &Claim::everywhere(conclusion.clone()),
            &setting.assuming(&free),
        )
    };
    match rule() {
        Err(Refusal::Declined(why)) => Ok(Ruling::Undecided(clause(&why))),
        ruling => ruling,
    }
}

fn is_rounding(node: &Node) -> bool {
    matches!(node, Node::Chain(_, links) if links.iter().any(|(relation, _)| *relation == Relation::Approx))
}

impl Relations {
    pub fn compare(first: &Syntax, second: &Syntax, setting: &Setting) -> Result<Self, Refusal> {
        Ok(Self {
            first: first.clone(),
            second: second.clone(),
            keeps: implies(first, second, setting)?,
            adds_none: implies(second, first, setting)?,
        })
    }

    pub fn are_equivalent(&self) -> bool {
        self.keeps.holds() && self.adds_none.holds()
    }

    /// `None` if that is not known.
    fn equivalence(&self) -> Option<bool> {
        let differs = [&self.keeps, &self.adds_none]
            .iter()
            .any(|ruling| matches!(ruling, Ruling::Refuted(_)));
        (differs || self.are_equivalent()).then_some(!differs)
    }

    pub fn relation(&self) -> Option<SolutionSets> {
        let state = |ruling: &Ruling| {
            if ruling.holds() {
                Some(true)
            } else {
                matches!(ruling, Ruling::Refuted(_)).then_some(false)
            }
        };
        Some(match (state(&self.keeps)?, state(&self.adds_none)?) {
            (true, true) => SolutionSets::Equivalent,
            (true, false) => SolutionSets::Widens,
            (false, true) => SolutionSets::Narrows,
            (false, false) => SolutionSets::Different,
        })
    }

    fn judgement(&self, ruling: Ruling, setting: &Setting) -> Judgement {
        let mut judgement = Judgement::new(Decision {
            ruling,
            field: setting.field,
        });
        judgement.details.relation = self.relation();
        judgement
    }

    /// The claim that both have the same solutions.
    pub fn as_equivalence(&self, call: &Call, setting: &Setting) -> Result<Judgement, Refusal> {
        let mut judgement = self.judgement(self.keeps.clone().and(self.adds_none.clone()), setting);
        let caveats = caveats(&judgement.ruling, setting.field);
        if let Ruling::Refuted(witness) = &judgement.ruling {
            let is_left = matches!(self.keeps, Ruling::Refuted(_));
            let example =
                Counterexample::worded(witness, is_left.to_string(), (!is_left).to_string(), call)?;
            let (holds, fails) = if is_left {
                ("left", "right")
            } else {
                ("right", "left")
            };
            judgement.summary = format!(
                "Not equivalent{caveats}: {}the {holds} holds and the {fails} does not",
                example.place()
            );
            judgement.details.counterexample = Some(example);
            judgement.details.diagnosis = setting
                .extra(|setting| {
                    diagnosis::of_relations(&self.first, &self.second, witness, call, setting)
                })?
                .flatten();
        } else if judgement.ruling.holds() {
            judgement.summary = format!("Equivalent: they hold for the same values{caveats}");
        }
        Ok(judgement)
    }

    /// The claim that the second follows. A lost solution that fails `origin` was extraneous.
    pub fn as_step(
        &self,
        origin: Option<&Syntax>,
        call: &Call,
        setting: &Setting,
    ) -> Result<Judgement, Refusal> {
        let ruling = match (&self.keeps, origin) {
            (Ruling::Refuted(_), Some(origin)) if self.may_lean_on(origin) => implies(
                &all(vec![self.first.clone(), origin.clone()]),
                &self.second,
                setting,
            )?,
            (ruling, _) => ruling.clone(),
        };
        let mut judgement = self.judgement(ruling, setting);
        let at = |witness: &Witness| witness.place("", call.budget);
        match (&judgement.ruling, &self.adds_none) {
            (Ruling::Refuted(witness), _) => {
                let example = Counterexample::worded(witness, "true".into(), "false".into(), call)?;
                judgement.summary = match at(witness)? {
                    place if place.is_empty() => {
                        "The line before is true and this one is false".into()
                    }
                    place => format!(
                        "A solution is lost: {place} satisfies the line before but not this one"
                    ),
                };
                judgement.details.counterexample = Some(example);
            }
            (ruling, Ruling::Refuted(witness))
                if ruling.holds() && self.gains_roots(setting)? =>
            {
                let place = at(witness)?;
                let message = if place.is_empty() {
                    "a true line follows a false one".into()
                } else {
                    format!(
                        "{place} satisfies the new line but not the one before. Check the final solutions in the first line"
                    )
                };
                judgement.warning = Some(("extraneous-roots", message));
            }
            _ => {}
        }
        Ok(judgement)
    }

    /// A step may use the first line to reject a root, or to go on to another unknown of a system;
    /// but not to exchange one root for another.
    fn may_lean_on(&self, origin: &Syntax) -> bool {
        let (before, after) = (self.first.variables(), self.second.variables());
        !matches!(self.adds_none, Ruling::Refuted(_))
            || self.second.any(is_rounding)
            || (before != after && after.is_subset(&origin.variables()))
    }

    /// Whether the second is a right conclusion from the first: all its solutions, or one unknown's.
    pub fn concludes(&self) -> Option<bool> {
        let is_partial = self.second.any(is_rounding)
            || self.second.variables().len() < self.first.variables().len();
        if is_partial && self.keeps.holds() {
            Some(true)
        } else {
            self.equivalence()
        }
    }

    /// Rounding, eliminating a variable and clearing the denominators of a formula widen a relation
    /// too, but leave no root to be rejected.
    fn gains_roots(&self, setting: &Setting) -> Result<bool, Refusal> {
        let (before, after) = (self.first.variables(), self.second.variables());
        if self.second.any(is_rounding)
            || (!after.is_empty() && !before.is_empty() && !before.is_subset(&after))
        {
            return Ok(false);
        }
        let defined = if before.len() > 1 {
            Domain::of(&self.first, setting)?.conditions
        } else {
            Vec::new()
        };
        Ok(defined.is_empty()
            || !implies(&self.second, &self.first, &setting.assuming(&defined))?.holds())
    }

    pub fn diagnose(
        &self,
        judgement: &mut Judgement,
        call: &Call,
        setting: &Setting,
    ) -> Result<(), Refusal> {
        if let Ruling::Refuted(witness) = &judgement.ruling {
            let lost = || super::Diagnosis::remark("solutions", format!("{}.", judgement.summary));
            judgement.details.diagnosis = Some(
                setting
                    .extra(|setting| {
                        diagnosis::of_relations(&self.first, &self.second, witness, call, setting)
                    })?
                    .flatten()
                    .unwrap_or_else(lost),
            );
        }
        Ok(())
    }
}
