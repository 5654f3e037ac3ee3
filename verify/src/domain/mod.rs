//! Where expressions have values, and where those places differ.

mod tidy;

use veracas_engine::domain::conditions;
use veracas_engine::{Context, Expr};
use veracas_numeric::{Exhausted, Outcome};
use veracas_parser::Syntax;

pub(crate) use self::tidy::tidy;
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::shape::{all, is_scalar};
use crate::claim::{self, Claim, Witness};
use crate::number;
use crate::setting::Setting;

pub(crate) struct Domain {
    of: Syntax,
    /// Those that do not plainly follow from the assumptions.
    pub conditions: Vec<Syntax>,
}

impl Domain {
    pub fn of(syntax: &Syntax, setting: &Setting) -> Result<Self, Refusal> {
        let mut found = conditions(syntax, setting.field);
        found.retain(|condition| !condition.variables().is_empty());
        Ok(Self {
            of: syntax.clone(),
            conditions: not_implied(found, setting)?,
        })
    }

    /// Its conditions that do not plainly follow from those of `other`.
    pub fn beyond(&self, other: &Self, setting: &Setting) -> Result<Vec<Syntax>, Refusal> {
        let shared: rustc_hash::FxHashSet<&Syntax> = other.conditions.iter().collect();
        let own = self
            .conditions
            .iter()
            .filter(|condition| !shared.contains(condition))
            .cloned()
            .collect();
        not_implied(own, &setting.assuming(&other.conditions))
    }

    /// A point where this has a value and `other` has none, if one is found.
    pub fn point_outside(
        &self,
        other: &Self,
        setting: &Setting,
    ) -> Result<Option<Witness>, Refusal> {
        let further = other.beyond(self, setting)?;
        if further.is_empty() {
            return Ok(None);
        }
        // As a guard, it gives a value to each of its variables and shows that it has one itself.
        let defined = if is_scalar(&self.of) {
            vec![self.of.clone()]
        } else {
            Vec::new()
        };
        let claim = Claim {
            defined,
            ..Claim::everywhere(all(further))
        };
        let witness = match claim::counterexample(&claim, &setting.assuming(&self.conditions)) {
            Ok(Some(witness)) => witness,
            Ok(None) | Err(Refusal::Declined(_)) => return Ok(None),
            Err(refusal) => return Err(refusal),
        };
        let lacking = witness.restate(&other.of, setting.budget);
        let has_value = matches!(
            number::outcome_at(&lacking, &witness.values, setting),
            Ok(Outcome::Number(_))
        );

        Ok((!has_value).then_some(witness))
    }
}

fn not_implied(conditions: Vec<Syntax>, setting: &Setting) -> Result<Vec<Syntax>, Refusal> {
    if conditions.is_empty() {
        return Ok(conditions);
    }
    let Some(context) = attempt(setting.context())? else {
        return Ok(conditions);
    };
    let mut kept = Vec::new();
    for condition in conditions {
        if !is_plain(&condition, &context)? {
            kept.push(condition);
        }
    }
    Ok(kept)
}

fn is_plain(condition: &Syntax, context: &Context) -> Result<bool, Exhausted> {
    context.budget.poll()?;
    Ok(attempt(Expr::from_syntax(condition, context))?
        .is_some_and(|condition| context.decide(&condition) == Some(true)))
}
