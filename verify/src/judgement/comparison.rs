//! Two expressions, lists, matrices or finite sets, and a relation between them.

use std::collections::BTreeSet;

use veracas_numeric::Budget;
use veracas_parser::{Function, Name, Node, Relation, Syntax};

use super::constant::{integration_variables, slope, without_undone_integrals};
use super::grounds::lacks_value;
use super::{Counterexample, Judgement, Verdict, caveats, diagnosis, listed, region};
use crate::answer::Refusal;
use crate::call::Call;
use crate::claim::normal::{elementary, members};
use crate::claim::shape::{comparison, holds_plus_minus, is_scalar, is_set};
use crate::claim::{self, Decision, Ruling, Witness};
use crate::domain::{self, Domain};
use crate::setting::Setting;
use crate::text::clause;
use crate::unfold::unfold;

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// As written, not unfolded; so is `right`.
    pub left: Syntax,
    pub relation: Relation,
    pub right: Syntax,
    pub up_to_constant: Option<Name>,
    pub tolerance: Option<Syntax>,
    pub relative_tolerance: Option<Syntax>,
    /// A point where only one side has a value refutes it.
    pub strict: bool,
}

/// What the steps around a broken one say of where the slip is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Neighbours<'n> {
    /// The step before holds, so the left side is not to blame.
    pub left_is_sound: bool,
    /// It is a step of a derivation, whose first member may have been copied wrongly.
    pub is_step: bool,
    /// The step after, if that is broken too.
    pub broken_next: Option<&'n Comparison>,
}

impl Comparison {
    pub fn new(left: &Syntax, relation: Relation, right: &Syntax) -> Self {
        let [left, right] = [left, right].map(without_undone_integrals);
        let up_to_constant = integration_variables(&(left.clone() - right.clone()))
            .into_iter()
            .next();
        Self {
            left,
            relation,
            right,
            up_to_constant,
            tolerance: None,
            relative_tolerance: None,
            strict: false,
        }
    }

    pub fn between(&self, left: Syntax, right: Syntax) -> Self {
        Self {
            left,
            right,
            ..self.clone()
        }
    }

    pub fn is_exact_equality(&self) -> bool {
        self.relation == Relation::Equal
            && self.tolerance.is_none()
            && self.relative_tolerance.is_none()
    }

    /// What is really compared: the sides, their derivatives, or the sets that `±` makes.
    pub fn sides(&self, budget: &Budget) -> Result<[Syntax; 2], Refusal> {
        let [left, right] = crate::unfold::sides(&self.left, &self.right, budget)?;
        let sides = [&left, &right];
        if let Some(var) = &self.up_to_constant {
            return Ok([
                unfold(&slope(&left, var)?, budget)?,
                unfold(&slope(&right, var)?, budget)?,
            ]);
        }
        let choices = sides.iter().filter(|side| holds_plus_minus(side)).count();
        let is_identity = choices == 2 && sides.iter().any(|side| !side.variables().is_empty());
        if choices > 0 && !is_identity && self.relation == Relation::Equal {
            return Ok(sides.map(|side| {
                members(side).map_or_else(|| side.clone(), |items| Node::Set(items).into())
            }));
        }
        Ok(sides.map(Syntax::clone))
    }

    pub fn formula(&self, budget: &Budget) -> Result<Syntax, Refusal> {
        let [left, right] = self.sides(budget)?;
        let exact = left.compare(self.relation, right);
        if self.tolerance.is_none() && self.relative_tolerance.is_none() {
            return Ok(exact);
        }
        Ok(self.loosened(&elementary(&exact, &mut BTreeSet::new())?))
    }

    fn loosened(&self, formula: &Syntax) -> Syntax {
        let Some((left, _, right)) = comparison(formula) else {
            return formula.map(|part| self.loosened(part));
        };
        let abs = |value: Syntax| Syntax::call(Function::Abs, [value]);
        let larger = Syntax::call(Function::Max, [abs(left.clone()), abs(right.clone())]);
        let bounds = self.tolerance.iter().cloned().chain(
            self.relative_tolerance
                .iter()
                .map(|share| share.clone() * larger.clone()),
        );
        claim::shape::any(
            bounds
                .map(|bound| abs(left.clone() - right.clone()).compare(Relation::LessEqual, bound))
                .collect(),
        )
    }

    /// Whether just one side holds a limit that does not exist, or a sum that diverges.
    fn is_lopsided(&self) -> bool {
        self.relation != Relation::NotEqual && lacks_value(&self.left) != lacks_value(&self.right)
    }

    /// The ruling alone, with no explanation.
    pub fn rule(&self, setting: &Setting) -> Result<Decision, Refusal> {
        if self.is_lopsided() {
            return claim::decide(&claim::shape::truth(false), setting);
        }
        match self
            .formula(setting.budget)
            .and_then(|formula| claim::decide(&formula, setting))
        {
            Err(Refusal::Declined(why)) => Ok(Decision {
                ruling: Ruling::Undecided(clause(&why)),
                field: setting.field,
            }),
            Ok(decision) if decision.ruling.holds() && self.jumps(setting)? => Ok(Decision {
                ruling: Ruling::Undecided(
                    "the derivatives agree, but the difference of the sides jumps".into(),
                ),
                ..decision
            }),
            decided => decided,
        }
    }

    /// Whether sides with the same derivative, defined everywhere, still differ by a step.
    fn jumps(&self, setting: &Setting) -> Result<bool, Refusal> {
        use Function as F;
        let (Some(var), gap) = (&self.up_to_constant, self.left.clone() - self.right.clone())
        else {
            return Ok(false);
        };
        let has_step = gap.any(|node| {
            matches!(
                node,
                Node::Piecewise(_)
                    | Node::Call(
                        F::Floor
                            | F::Ceiling
                            | F::Trunc
                            | F::Round
                            | F::Mod
                            | F::Sign
                            | F::Heaviside,
                        _
                    )
            )
        });
        if !has_step
            || !integration_variables(&gap).is_empty()
            || !Domain::of(&gap, setting)?.conditions.is_empty()
        {
            return Ok(false);
        }
        let other = Syntax::variable(claim::shape::fresh_variable(var, &[&gap]));
        let also: Vec<Syntax> = setting
            .assumptions
            .iter()
            .map(|assumption| assumption.with(var, &other))
            .collect();
        let same = gap.with(var, &other).compare(Relation::Equal, gap.clone());
        Ok(
            claim::counterexample(&claim::Claim::where_defined(same), &setting.assuming(&also))?
                .is_some(),
        )
    }

    pub fn judge(&self, call: &Call, setting: &Setting) -> Result<Judgement, Refusal> {
        let mut judgement = self.explain(self.rule(setting)?, call, setting)?;
        self.diagnose(&mut judgement, Neighbours::default(), call, setting)?;
        Ok(judgement)
    }

    pub fn explain(
        &self,
        decision: Decision,
        call: &Call,
        setting: &Setting,
    ) -> Result<Judgement, Refusal> {
        let setting = &setting.over(decision.field);
        let mut judgement = Judgement::new(decision);
        match judgement.ruling.clone() {
            Ruling::Refuted(witness) if self.is_lopsided() => {
                let [left, right] = [&self.left, &self.right].map(|side| match lacks_value(side) {
                    true => "undefined".to_owned(),
                    false => call.print(side),
                });
                let example = Counterexample::worded(&witness, left, right, call)?;
                judgement.summary = format!("It does not hold: {}", example.in_words());
                judgement.details.counterexample = Some(example);
            }
            Ruling::Refuted(witness) => {
                self.explain_failure(&witness, &mut judgement, call, setting)?
            }
            Ruling::Proved(_) | Ruling::Supported { .. } if self.strict => {
                self.explain_domains(&mut judgement, call, setting)?
            }
            Ruling::Proved(_) | Ruling::Supported { .. } => {
                if setting
                    .extra(|setting| self.explain_domains(&mut judgement, call, setting))?
                    .is_none()
                {
                    judgement.summary = format!(
                        "{} wherever both sides are defined{}; their domains were not compared",
                        self.holding(),
                        caveats(&judgement.ruling, judgement.field)
                    );
                    judgement.has_gaps = true;
                }
            }
            Ruling::Undecided(_) | Ruling::Nowhere => {}
        }
        Ok(judgement)
    }

    /// Adds why it failed.
    pub fn diagnose(
        &self,
        judgement: &mut Judgement,
        neighbours: Neighbours,
        call: &Call,
        setting: &Setting,
    ) -> Result<(), Refusal> {
        let Ruling::Refuted(witness) = &judgement.ruling else {
            return Ok(());
        };
        if judgement.warning.is_some() || self.is_lopsided() {
            return Ok(());
        }
        let setting = &setting.over(judgement.field);
        let difference = setting.extra(|setting| self.difference(setting))?.flatten();
        let region = setting
            .extra(|setting| region::holds_when(&self.formula(setting.budget)?, setting))?
            .flatten();
        let details = &mut judgement.details;
        details.difference = difference.as_ref().map(|difference| call.print(difference));
        details.holds_when = region.as_ref().map(|region| call.print(&region.formula));
        let in_region = region
            .as_ref()
            .zip(details.holds_when.as_ref())
            .map(|(region, text)| {
                if region.is_whole {
                    format!("It holds only for {text}.")
                } else {
                    format!("It holds for {text}, but not everywhere.")
                }
            });
        details.diagnosis = setting
            .extra(|setting| {
                diagnosis::of_comparison(
                    self,
                    witness,
                    difference.as_ref(),
                    in_region,
                    neighbours,
                    call,
                    setting,
                )
            })?
            .flatten()
            // An edit of a value that was worked out would not be found in the caller's text.
            .filter(|found| match found.side {
                Some("left") => !call.worked_out.contains(&self.left),
                Some(_) => !call.worked_out.contains(&self.right),
                None => true,
            });
        if let Some(region) = &details.holds_when {
            judgement.summary += &format!("; it holds when {region}");
        }
        Ok(())
    }

    fn holding(&self) -> String {
        let near = if self.is_exact_equality() || self.relation != Relation::Equal {
            ""
        } else {
            " within the tolerance"
        };
        match (&self.up_to_constant, self.relation) {
            (Some(var), _) => {
                format!("Equal up to a constant: the derivatives in {var} are the same{near}")
            }
            (None, Relation::Equal) => format!("Equal{near}"),
            (None, _) => "It holds".into(),
        }
    }

    fn explain_domains(
        &self,
        judgement: &mut Judgement,
        call: &Call,
        setting: &Setting,
    ) -> Result<(), Refusal> {
        let [left, right] = self.sides(setting.budget)?;
        let counted = claim::counting(&(self.left.clone() - self.right.clone()));
        let granted = domain::tidy(&counted, setting)?;
        let setting = &setting.assuming(&counted);
        let (left_domain, right_domain) =
            (Domain::of(&left, setting)?, Domain::of(&right, setting)?);
        let lopsided = match right_domain.point_outside(&left_domain, setting)? {
            Some(witness) => Some((witness, "right")),
            None => left_domain
                .point_outside(&right_domain, setting)?
                .map(|witness| (witness, "left")),
        };
        let conditions = [left_domain.conditions, right_domain.conditions].concat();
        let holding = self.holding();
        let caveats = caveats(&judgement.ruling, judgement.field);
        let Some((witness, side)) = lopsided else {
            let scope = if conditions.is_empty() {
                ""
            } else {
                " wherever both sides are defined"
            };
            let counts = if granted.is_empty() {
                String::new()
            } else {
                format!(", for {}", listed(&granted, call))
            };
            judgement.summary = format!("{holding}{scope}{counts}{caveats}");
            judgement.conditions = granted;
            return Ok(());
        };
        judgement.has_gaps = true;
        judgement.conditions = [granted, domain::tidy(&conditions, setting)?].concat();
        let (region, place) = (
            listed(&judgement.conditions, call),
            witness.place("at ", call.budget)?,
        );
        judgement.summary = format!(
            "{holding} where both sides are defined, {region}{caveats}; {place} only the {side} is"
        );
        judgement.warning = Some((
            "domain-differs",
            format!("The sides have different domains: {place} only the {side} side has a value."),
        ));
        if self.strict {
            let (mut example, _) =
                Counterexample::of_sides(&witness, [&left, &right], call, setting)?;
            let lacking = if side == "left" {
                &mut example.right
            } else {
                &mut example.left
            };
            if lacking != "not real" {
                *lacking = "undefined".into();
            }
            judgement.summary = format!(
                "Not strictly the same: {}, although they agree where both are defined",
                example.in_words()
            );
            judgement.details.counterexample = Some(example);
            judgement.details.holds_when = Some(call.print(&claim::shape::all(std::mem::take(
                &mut judgement.conditions,
            ))));
            judgement.details.verdict = Some(Verdict::Refuted);
            judgement.ruling = Ruling::Refuted(witness.into());
        }
        Ok(())
    }

    fn explain_failure(
        &self,
        witness: &Witness,
        judgement: &mut Judgement,
        call: &Call,
        setting: &Setting,
    ) -> Result<(), Refusal> {
        let [left, right] = self.sides(setting.budget)?;
        let entry = witness.sides.as_ref().filter(|_| {
            self.is_exact_equality()
                && [&left, &right]
                    .iter()
                    .all(|side| !is_scalar(side) && !is_set(side))
        });
        let (example, shared) = Counterexample::of_sides(
            witness,
            entry.map_or([&left, &right], |(left, right)| [left, right]),
            call,
            setting,
        )?;
        let failing = match (&self.up_to_constant, self.relation) {
            (Some(var), _) => {
                format!("Not equal up to a constant, since the derivatives in {var} differ")
            }
            (None, Relation::Equal) if entry.is_some() => {
                "Not equal, since an entry differs".into()
            }
            (None, Relation::Equal) if self.is_exact_equality() => "Not equal".into(),
            (None, Relation::Equal) => "Not within the tolerance".into(),
            (None, _) => "It does not hold".into(),
        };
        judgement.summary = format!(
            "{failing}{}: {}",
            caveats(&judgement.ruling, judgement.field),
            example.in_words()
        );
        if example.at.is_empty() && (2..1_000_000).contains(&shared) {
            judgement.details.agreeing_digits = Some(shared);
            judgement.summary += &format!("; they agree to {shared} digits");
        }
        judgement.details.counterexample = Some(example);
        Ok(())
    }
}
