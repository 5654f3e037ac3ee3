//! Conditions, and the piecewise expressions that hold them.

use std::cmp::Ordering;

use veracas_numeric::integer::Signed;
use veracas_parser::{NumberSet, Relation};

use super::{Expr, Kind};

impl Expr {
    pub fn boolean(value: bool) -> Self {
        Self::raw(Kind::Boolean(value))
    }

    pub fn as_boolean(&self) -> Option<bool> {
        match self.kind() {
            Kind::Boolean(value) => Some(*value),
            _ => None,
        }
    }

    pub fn compare(&self, relation: Relation, right: impl Into<Self>) -> Self {
        let right = right.into();
        if let Some(undefined) = [self, &right].into_iter().find(|side| side.is_undefined()) {
            return undefined.clone();
        }
        let order = match (self.as_rational(), right.as_rational()) {
            (Some(a), Some(b)) => Some(a.cmp(b)),
            _ => (*self == right).then_some(Ordering::Equal),
        };
        match (relation, order) {
            (Relation::Equal, Some(order)) => Self::boolean(order.is_eq()),
            (Relation::NotEqual, Some(order)) => Self::boolean(order.is_ne()),
            (Relation::Less, Some(order)) => Self::boolean(order.is_lt()),
            (Relation::LessEqual, Some(order)) => Self::boolean(order.is_le()),
            (Relation::Greater, Some(order)) => Self::boolean(order.is_gt()),
            (Relation::GreaterEqual, Some(order)) => Self::boolean(order.is_ge()),
            _ => Self::raw(Kind::Compare(relation, self.clone(), right)),
        }
    }

    pub fn member(&self, set: NumberSet) -> Self {
        match self.kind() {
            Kind::Undefined(_) => self.clone(),
            Kind::Number(value) => Self::boolean(match set {
                NumberSet::Naturals => value.denominator().is_one() && !value.is_negative(),
                NumberSet::Integers => value.denominator().is_one(),
                NumberSet::Rationals | NumberSet::Reals | NumberSet::Complexes => true,
            }),
            _ => Self::raw(Kind::Member(self.clone(), set)),
        }
    }

    /// The negation of a condition, pushed down to its relations.
    pub fn negation(&self) -> Self {
        match self.kind() {
            Kind::Undefined(_) => self.clone(),
            Kind::Boolean(value) => Self::boolean(!value),
            Kind::Not(inner) => inner.clone(),
            Kind::And(items) => Self::or(items.iter().map(Self::negation)),
            Kind::Or(items) => Self::and(items.iter().map(Self::negation)),
            Kind::Compare(relation, left, right) => {
                let opposite = match relation {
                    Relation::Equal => Relation::NotEqual,
                    Relation::NotEqual => Relation::Equal,
                    Relation::Less => Relation::GreaterEqual,
                    Relation::LessEqual => Relation::Greater,
                    Relation::Greater => Relation::LessEqual,
                    Relation::GreaterEqual => Relation::Less,
                    Relation::Approx => return Self::raw(Kind::Not(self.clone())),
                };
                left.compare(opposite, right)
            }
            _ => Self::raw(Kind::Not(self.clone())),
        }
    }

    pub fn and(conditions: impl IntoIterator<Item = Self>) -> Self {
        connect(conditions, true)
    }

    pub fn or(conditions: impl IntoIterator<Item = Self>) -> Self {
        connect(conditions, false)
    }

    pub fn piecewise(pieces: impl IntoIterator<Item = (Self, Self)>) -> Self {
        let mut kept: Vec<(Self, Self)> = Vec::new();
        for (value, condition) in pieces {
            match condition.as_boolean() {
                Some(false) => {}
                None => kept.push((value, condition)),
                Some(true) => {
                    while kept.pop_if(|(last, _)| *last == value).is_some() {}
                    if kept.is_empty() {
                        return value;
                    }
                    kept.push((value, condition));
                    break;
                }
            }
        }
        while kept.pop_if(|(value, _)| value.is_undefined()).is_some() {}
        if kept.is_empty() {
            return Self::undefined("no piece of it has a value there");
        }
        Self::raw(Kind::Piecewise(kept))
    }
}

fn connect(conditions: impl IntoIterator<Item = Expr>, all: bool) -> Expr {
    let mut kept = Vec::new();
    for condition in conditions {
        match (condition.kind(), all) {
            (Kind::Boolean(value), _) if *value == all => {}
            (Kind::Boolean(_), _) => return condition,
            (Kind::And(items), true) | (Kind::Or(items), false) => kept.extend_from_slice(items),
            _ => kept.push(condition),
        }
    }
    kept.sort();
    kept.dedup();
    match kept.len() {
        0 | 1 => kept.pop().unwrap_or_else(|| Expr::boolean(all)),
        _ if all => Expr::raw(Kind::And(kept)),
        _ => Expr::raw(Kind::Or(kept)),
    }
}
