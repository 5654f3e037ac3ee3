//! What kind of thing a tree is, and small builders of formulas.

use rustc_hash::FxHashMap;
use veracas_parser::{Factor, Name, Node, NumberSet, Relation, Syntax};

pub(crate) fn is_formula(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) | Node::Set(items) => {
            items.first().is_some_and(is_formula)
        }
        _ => syntax.is_formula(),
    }
}

pub(crate) fn is_set(syntax: &Syntax) -> bool {
    matches!(
        syntax.node(),
        Node::Set(_)
            | Node::Interval { .. }
            | Node::Union(_)
            | Node::Intersection(_)
            | Node::Without(..)
            | Node::NumberSet(_)
    )
}

/// Whether it stands for one number.
pub(crate) fn is_scalar(syntax: &Syntax) -> bool {
    !is_formula(syntax)
        && !is_set(syntax)
        && !matches!(syntax.node(), Node::List(_) | Node::Tuple(_))
        && !holds_plus_minus(syntax)
}

pub(crate) fn holds_plus_minus(syntax: &Syntax) -> bool {
    syntax.any(|node| matches!(node, Node::PlusMinus(_)))
}

/// With the upper, or the lower, sign of every `±`.
pub(crate) fn with_signs(syntax: &Syntax, upper: bool) -> Syntax {
    rewrite(syntax, &mut |part| match part.node() {
        Node::PlusMinus(inner) if upper => inner.clone(),
        Node::PlusMinus(inner) => -inner.clone(),
        _ => part,
    })
}

/// Applies `change` to every distinct subtree, innermost first.
pub(crate) fn rewrite(syntax: &Syntax, change: &mut dyn FnMut(Syntax) -> Syntax) -> Syntax {
    fn visit(
        syntax: &Syntax,
        change: &mut dyn FnMut(Syntax) -> Syntax,
        done: &mut FxHashMap<usize, Syntax>,
    ) -> Syntax {
        let is_shared = syntax.is_shared();
        if is_shared && let Some(known) = done.get(&syntax.identity()) {
            return known.clone();
        }
        let inner = syntax.map(|child| visit(child, change, done));
        let changed = change(inner);
        if is_shared {
            done.insert(syntax.identity(), changed.clone());
        }
        changed
    }
    visit(syntax, change, &mut FxHashMap::default())
}

pub(crate) fn multiplied(start: Syntax, factors: Vec<Factor>) -> Syntax {
    factors
        .into_iter()
        .fold(start, |all, own| match own.divides {
            true => all / own.value,
            false => all * own.value,
        })
}

pub(crate) fn truth(value: bool) -> Syntax {
    Node::Boolean(value).into()
}

/// `value in Z`.
pub(crate) fn whole(value: Syntax) -> Syntax {
    Node::In(value, Node::NumberSet(NumberSet::Integers).into()).into()
}

pub(crate) fn all(parts: Vec<Syntax>) -> Syntax {
    let mut parts: Vec<Syntax> = parts.iter().flat_map(conjuncts).collect();
    match parts.len() {
        0 => truth(true),
        1 => parts.remove(0),
        _ => Node::And(parts).into(),
    }
}

pub(crate) fn any(parts: Vec<Syntax>) -> Syntax {
    let mut parts: Vec<Syntax> = parts.iter().flat_map(disjuncts).collect();
    match parts.len() {
        0 => truth(false),
        1 => parts.remove(0),
        _ => Node::Or(parts).into(),
    }
}

pub(crate) fn conjuncts(formula: &Syntax) -> Vec<Syntax> {
    match formula.node() {
        Node::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        Node::Boolean(true) => Vec::new(),
        _ => vec![formula.clone()],
    }
}

pub(crate) fn disjuncts(formula: &Syntax) -> Vec<Syntax> {
    match formula.node() {
        Node::Or(parts) => parts.iter().flat_map(disjuncts).collect(),
        Node::Boolean(false) => Vec::new(),
        _ => vec![formula.clone()],
    }
}

/// The parts of a single comparison.
pub(crate) fn comparison(formula: &Syntax) -> Option<(&Syntax, Relation, &Syntax)> {
    match formula.node() {
        Node::Chain(left, links) if links.len() == 1 => Some((left, links[0].0, &links[0].1)),
        _ => None,
    }
}

/// The relation that says the same with the sides exchanged.
pub(crate) fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::LessEqual => Relation::GreaterEqual,
        Relation::Greater => Relation::Less,
        Relation::GreaterEqual => Relation::LessEqual,
        Relation::Equal | Relation::NotEqual | Relation::Approx => relation,
    }
}

/// `left - right`, without the terms that both have, which could only hide a small difference.
pub(crate) fn difference(left: &Syntax, right: &Syntax) -> Syntax {
    let mut counts: FxHashMap<&Syntax, i64> = FxHashMap::default();
    let mut terms = Vec::new();
    let mut pending = vec![(right, -1), (left, 1)];
    while let Some((term, sign)) = pending.pop() {
        match term.node() {
            // A shared sum stays whole: opening each use of it could take exponential time.
            Node::Sum(inner) if !term.is_shared() || [left, right].contains(&term) => {
                pending.extend(inner.iter().rev().map(|term| (term, sign)))
            }
            Node::Negate(inner) => pending.push((inner, -sign)),
            Node::Number(number) if number.digits == "0" => {}
            _ => {
                terms.push(term);
                *counts.entry(term).or_default() += sign;
            }
        }
    }
    if counts.values().all(|count| *count != 0) {
        return if *right == Syntax::integer(0) {
            left.clone()
        } else {
            left.clone() - right.clone()
        };
    }
    let mut kept: Vec<Syntax> = terms
        .into_iter()
        .filter_map(|term| match counts.remove(term)? {
            0 => None,
            1 => Some(term.clone()),
            -1 => Some(-term.clone()),
            count => Some(Syntax::integer(count) * term.clone()),
        })
        .collect();
    match kept.len() {
        0 => Syntax::integer(0),
        1 => kept.remove(0),
        _ => Node::Sum(kept).into(),
    }
}

/// A variable that none of `trees` has: the first of `wanted` if it can.
pub(crate) fn fresh_variable(wanted: &str, trees: &[&Syntax]) -> Name {
    let taken: Vec<_> = trees.iter().map(|tree| tree.variables()).collect();
    let mut name = wanted.to_owned();
    for count in 1.. {
        if !taken.iter().any(|names| names.contains(name.as_str())) {
            break;
        }
        name = format!("{wanted}_{count}");
    }
    name.into()
}
