//! An elementary formula as three-valued logic over its distinct atoms.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use veracas_parser::{Node, Relation, Syntax};

use super::shape::{comparison, difference};

#[derive(Clone, Debug)]
pub(crate) enum Logic {
    Known(bool),
    /// For a membership the relation is `Equal`.
    Atom(usize, Relation),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
    Same(Box<Logic>, Box<Logic>),
}

#[derive(Clone, Debug)]
pub(crate) enum Atom {
    Compare {
        left: Syntax,
        right: Syntax,
        difference: Syntax,
    },
    Member(Syntax),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Atoms {
    pub list: Vec<Atom>,
    places: FxHashMap<(Syntax, Option<Syntax>), usize>,
}

impl Atoms {
    pub fn read(&mut self, formula: &Syntax) -> Logic {
        if let Some((left, relation, right)) = comparison(formula) {
            let atom = || Atom::Compare {
                left: left.clone(),
                right: right.clone(),
                difference: difference(left, right),
            };
            return Logic::Atom(
                self.place((left.clone(), Some(right.clone())), atom),
                relation,
            );
        }
        match formula.node() {
            Node::Boolean(value) => Logic::Known(*value),
            Node::Not(inner) => Logic::Not(self.read(inner).into()),
            Node::And(parts) => Logic::All(parts.iter().map(|part| self.read(part)).collect()),
            Node::Or(parts) => Logic::Any(parts.iter().map(|part| self.read(part)).collect()),
            Node::Iff(a, b) => Logic::Same(self.read(a).into(), self.read(b).into()),
            _ => Logic::Atom(
                self.place((formula.clone(), None), || Atom::Member(formula.clone())),
                Relation::Equal,
            ),
        }
    }

    fn place(&mut self, key: (Syntax, Option<Syntax>), atom: impl FnOnce() -> Atom) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.list.push(atom());
            self.list.len() - 1
        })
    }
}

/// Whether `relation` holds when the left side is `order` than the right.
pub(crate) fn admits(relation: Relation, order: Ordering) -> bool {
    match relation {
        Relation::Equal | Relation::Approx => order.is_eq(),
        Relation::NotEqual => order.is_ne(),
        Relation::Less => order.is_lt(),
        Relation::LessEqual => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::GreaterEqual => order.is_ge(),
    }
}

impl Logic {
    pub fn truth(&self, atom: &dyn Fn(usize, Relation) -> Option<bool>) -> Option<bool> {
        let joined = |parts: &[Self], decisive: bool| {
            let mut result = Some(!decisive);
            for part in parts {
                match part.truth(atom) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => result = None,
                }
            }
            result
        };
        match self {
            Self::Known(value) => Some(*value),
            Self::Atom(index, relation) => atom(*index, *relation),
            Self::Not(inner) => inner.truth(atom).map(|value| !value),
            Self::All(parts) => joined(parts, false),
            Self::Any(parts) => joined(parts, true),
            Self::Same(a, b) => Some(a.truth(atom)? == b.truth(atom)?),
        }
    }

    /// Visits each use of an atom, with the value of it that helps the formula to be `wanted`.
    pub fn uses(&self, wanted: bool, visit: &mut dyn FnMut(usize, Relation, bool)) {
        self.uses_for([!wanted, wanted], visit);
    }

    fn uses_for(&self, wanted: [bool; 2], visit: &mut dyn FnMut(usize, Relation, bool)) {
        match self {
            Self::Known(_) => {}
            Self::Atom(index, relation) => [false, true]
                .into_iter()
                .filter(|value| wanted[usize::from(*value)])
                .for_each(|value| visit(*index, *relation, value)),
            Self::Not(inner) => inner.uses_for([wanted[1], wanted[0]], visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.uses_for(wanted, visit))
            }
            Self::Same(a, b) => [a, b]
                .into_iter()
                .for_each(|part| part.uses_for([true; 2], visit)),
        }
    }

    /// Whether the formula holds only by equalities holding, so that it is an identity.
    pub fn is_identity(&self) -> bool {
        let mut only_equalities = true;
        self.uses(true, &mut |_, relation, value| {
            only_equalities &= relation
                == if value {
                    Relation::Equal
                } else {
                    Relation::NotEqual
                }
        });
        only_equalities
    }
}
