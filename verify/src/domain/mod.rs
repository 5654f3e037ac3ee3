//! Where expressions have values, and where those places differ.

mod hazards;
mod tidy;

use veracas_engine::domain::conditions;
use veracas_engine::{Context, Expr};
use veracas_numeric::{Exhausted, Outcome};
use veracas_parser::Syntax;

pub(crate) use self::hazards::{hazards, real_domain};
pub(crate) use self::tidy::tidy;
use crate::answer::Refusal;
use crate::claim::algebra::attempt;
use crate::claim::shape::{all, is_scalar};
use crate::claim::{self, Claim, Witness};
use crate::number;
use crate::setting::Setting;

/// Past this size the engine is not asked whether a condition always holds.
const MOST_NODES_BOUNDED: usize = 150;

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
        let own: Vec<Syntax> = self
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
        let inside = setting.assuming(&self.conditions);
        let mut claim = Claim::everywhere(all(further));
        let value_at = |side: &Syntax, witness: &Witness| {
            number::outcome_at(
                &witness.restate(side, setting.budget),
                &witness.values,
                setting,
            )
        };
        // The conditions alone are cheap to search. Only if they prove too weak is the whole
        // expression made a guard.
        for is_guarded in [false, true] {
            let mut witness = match claim::counterexample(&claim, &inside) {
                Ok(Some(witness)) => witness,
                Ok(None) | Err(Refusal::Declined(_)) => return Ok(None),
                Err(refusal) => return Err(refusal),
            };
            for name in witness
                .restate(&(self.of.clone() - other.of.clone()), setting.budget)
                .variables()
            {
                witness
                    .values
                    .entry(name)
                    .or_insert_with(|| Syntax::integer(1));
            }
            if is_guarded
                || !matches!(
                    value_at(&self.of, &witness),
                    Ok(Outcome::Undefined | Outcome::NotReal | Outcome::Unknown)
                )
                || !is_scalar(&self.of)
            {
                return Ok(
                    (!matches!(value_at(&other.of, &witness), Ok(Outcome::Number(_))))
                        .then_some(witness),
                );
            }
            claim.defined.push(self.of.clone());
        }
        Ok(None)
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
        if crate::text::size(&condition) > MOST_NODES_BOUNDED || !is_plain(&condition, &context)? {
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
