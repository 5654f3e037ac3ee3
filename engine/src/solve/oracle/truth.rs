//! The truth of formulas, from the signs of their relations.

use veracas_parser::{NumberSet, Relation};

use super::Oracle;
use crate::{Expr, Kind, Signs, Stop};

impl Oracle<'_> {
    pub fn truth(&self, formula: &Expr) -> Result<Option<bool>, Stop> {
        Ok(self.reduce(formula)?.as_boolean())
    }

    /// The formula less the relations that are decided. One that has no value is false.
    pub fn reduce(&self, formula: &Expr) -> Result<Expr, Stop> {
        let mut parts = Vec::new();
        match formula.kind() {
            Kind::And(items) | Kind::Or(items) => {
                let all = matches!(formula.kind(), Kind::And(_));
                for item in items {
                    let part = self.reduce(item)?;
                    if part.as_boolean() == Some(!all) {
                        return Ok(part);
                    }
                    parts.push(part);
                }
                Ok(if all {
                    Expr::and(parts)
                } else {
                    Expr::or(parts)
                })
            }
            _ => Ok(self
                .decide(formula)?
                .map_or_else(|| formula.clone(), Expr::boolean)),
        }
    }

    fn decide(&self, relation: &Expr) -> Result<Option<bool>, Stop> {
        let within = |signs: Signs, allowed: Signs| {
            (signs.is_within(allowed) || !signs.may_be(allowed)).then(|| signs.may_be(allowed))
        };
        Ok(match relation.kind() {
            Kind::Undefined(_) => Some(false),
            Kind::Compare(relation, left, right) => {
                within(self.signs(&(left - right))?, allowed(*relation))
            }
            Kind::Member(value, NumberSet::Integers) if self.is_constant(value) => {
                match self.nearest_integer(value)? {
                    Some(whole) => within(self.signs(&(value - whole))?, Signs::ZERO),
                    None => (!self.may_have_value(value)?).then_some(false),
                }
            }
            Kind::Member(value, NumberSet::Reals) if self.is_real() => {
                Some(self.may_have_value(value)?)
            }
            Kind::Member(value, NumberSet::Reals) if self.is_constant(value) => {
                within(self.signs(value)?, Signs::REAL)
            }
            Kind::Member(value, NumberSet::Rationals) => {
                let exact = self
                    .value(value, 128, true)?
                    .and_then(|value| value.to_algebraic());
                exact
                    .map(|number| number.as_rational().is_some())
                    .or(self.context.decide(relation))
            }
            Kind::Not(inner) => self.decide(inner)?.map(|holds| !holds),
            _ => self.context.decide(relation),
        })
    }
}

pub(in crate::solve) fn allowed(relation: Relation) -> Signs {
    match relation {
        Relation::Equal | Relation::Approx => Signs::ZERO,
        Relation::NotEqual => Signs::NON_ZERO,
        Relation::Less => Signs::NEGATIVE,
        Relation::LessEqual => Signs::NON_POSITIVE,
        Relation::Greater => Signs::POSITIVE,
        Relation::GreaterEqual => Signs::NON_NEGATIVE,
    }
}
