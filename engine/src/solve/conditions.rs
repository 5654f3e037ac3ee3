//! Conditions on parameters, in their simplest form.

use std::collections::BTreeMap;

use veracas_parser::{Function, Name, Relation};

use super::formula::conjuncts;
use super::kernels::{factors, numerator};
use super::oracle::Oracle;
use super::sample::assumptions;
use super::set::{Piece, pieces, ways, ways_to_formula};
use crate::{Expr, Kind, Signs, Stop};

/// Larger conditions are kept as they come.
const MOST_SIZE: usize = 300;
const MOST_COMPARED: usize = 24;

/// An equivalent formula, where the oracle's assumptions hold.
pub(super) fn simplest(formula: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    let reduced = oracle.reduce(formula)?;
    let parts = conjuncts(&reduced)
        .iter()
        .map(|part| by_factors(part, oracle));
    let factored = oracle.reduce(&Expr::and(parts.collect::<Result<Vec<_>, _>>()?))?;
    let mut kept = Vec::new();
    let mut by_symbol: BTreeMap<Name, Vec<Expr>> = BTreeMap::new();
    for part in conjuncts(&factored) {
        match oracle.parameters(part).as_slice() {
            [only] => by_symbol
                .entry(only.clone())
                .or_default()
                .push(part.clone()),
            _ => kept.push(part.clone()),
        }
    }
    for (name, parts) in by_symbol {
        let together = Expr::and(parts);
        let shown = match set_of(&together, &name, oracle)? {
            Some(set) => oracle.reduce(&ways_to_formula(&ways(&set, &name)))?,
            None => together,
        };
        kept.extend_from_slice(conjuncts(&shown));
    }
    // Drop what follows from the rest, the longest first.
    kept.sort_by_key(Expr::size);
    for k in (0..kept.len())
        .rev()
        .filter(|_| conjuncts(&factored).len() <= MOST_COMPARED)
    {
        let others = Expr::and(kept[..k].iter().chain(&kept[k + 1..]).cloned());
        kept[k] = oracle.assuming(&others).reduce(&kept[k])?;
    }
    Ok(Expr::and(kept))
}

/// The exact set of a condition on one real symbol, within what is assumed of it alone.
pub(super) fn set_of(
    condition: &Expr,
    name: &Name,
    oracle: &Oracle,
) -> Result<Option<Vec<Piece>>, Stop> {
    let context = &oracle.context;
    if context.is_complex(name)
        || condition.size() > MOST_SIZE
        || condition.any(|node| matches!(node.kind(), Kind::Member(..)))
    {
        return Ok(None);
    }
    let real = context.forgetting(name).over(veracas_numeric::Field::Real);
    if !oracle.is_real()
        && condition.any(|node| {
            matches!(node.kind(), Kind::Call(..)) || node.as_power().1.as_integer().is_none()
        })
    {
        return Ok(None);
    }
    let assumed = assumptions(context)
        .into_iter()
        .filter(|fact| oracle.parameters(fact) == [name.clone()]);
    let set = Stop::attempt(pieces(
        &Expr::and(assumed.chain([condition.clone()])),
        name,
        &oracle.with(real),
    ))?;
    Ok(set.filter(|set| {
        set.iter()
            .flat_map(Piece::values)
            .all(|value| oracle.approximate(value) == *value)
    }))
}

/// With the factors of known sign divided out.
fn by_factors(condition: &Expr, oracle: &Oracle) -> Result<Expr, Stop> {
    let (relation, left, right) = match condition.kind() {
        Kind::Compare(relation, left, right) => (relation, left, right),
        Kind::And(_) | Kind::Or(_) => return condition.try_map(|part| by_factors(part, oracle)),
        _ => return Ok(condition.clone()),
    };
    if condition.size() > MOST_SIZE {
        return Ok(condition.clone());
    }
    if let Some(inner) = through_arc(&(left - right), *relation, oracle)? {
        return by_factors(&inner, oracle);
    }
    let Some((unit, parts)) = Stop::attempt(factors(&(left - right), oracle.context.budget))?
    else {
        return Ok(condition.clone());
    };
    let mut flipped = Expr::from(unit).looks_negative();
    let mut open = Vec::new();
    for (factor, power) in parts {
        match oracle.signs(&factor)? {
            Signs::POSITIVE => {}
            Signs::NEGATIVE => flipped ^= power % 2 != 0,
            _ => open.push((factor, power)),
        }
    }
    let is_radical = |factor: &Expr| {
        factor
            .as_power()
            .1
            .as_ratio()
            .is_some_and(|(p, q)| p > 0 && q > 1)
    };
    // Something simpler with the same zeros.
    let core = |factor: &Expr| match factor.argument_of(Function::Log) {
        Some(arg) => {
            numerator(&(arg - 1), oracle.context.budget).unwrap_or_else(|_| factor.clone())
        }
        None if is_radical(factor) => factor.base().clone(),
        None => factor.argument_of(Function::Abs).unwrap_or(factor).clone(),
    };
    let sizes_only = open
        .iter()
        .all(|(factor, _)| factor.argument_of(Function::Abs).is_some());
    let positive = if flipped {
        Relation::Less
    } else {
        Relation::Greater
    };
    let shorter = match relation {
        _ if sizes_only && *relation == positive => {
            let each = open.iter().map(|(factor, _)| {
                by_factors(&core(factor).compare(Relation::NotEqual, 0), oracle)
            });
            return Ok(Expr::and(each.collect::<Result<Vec<_>, _>>()?));
        }
        Relation::NotEqual => {
            return Ok(Expr::and(
                open.iter()
                    .map(|(factor, _)| balanced(&core(factor), *relation)),
            ));
        }
        Relation::Equal => Expr::or(
            open.iter()
                .filter(|(_, power)| *power > 0)
                .map(|(factor, _)| balanced(&core(factor), *relation)),
        ),
        _ => {
            // A root is never negative, so a strict inequality asks only that it is not zero.
            let strict = matches!(relation, Relation::Less | Relation::Greater) && oracle.is_real();
            let (roots, open): (Vec<_>, Vec<_>) = open
                .iter()
                .partition(|(factor, _)| strict && is_radical(factor));
            let radicands = roots
                .iter()
                .map(|(root, _)| by_factors(&root.base().compare(Relation::Greater, 0), oracle));
            let radicands = Expr::and(radicands.collect::<Result<Vec<_>, _>>()?);
            let product: Expr = open
                .iter()
                .map(|(factor, power)| factor.pow(*power))
                .product();
            Expr::and([
                radicands,
                balanced(
                    &product,
                    if flipped {
                        mirrored(*relation)
                    } else {
                        *relation
                    },
                ),
            ])
        }
    };
    Ok(if shorter.size() <= condition.size() + 2 {
        shorter
    } else {
        condition.clone()
    })
}

/// `asin(u) < pi/2` as `u < 1`, and the like. The arc's domain is a condition of its own.
fn through_arc(gap: &Expr, relation: Relation, oracle: &Oracle) -> Result<Option<Expr>, Stop> {
    let (constants, varying): (Vec<_>, Vec<_>) =
        gap.terms().iter().cloned().partition(Expr::is_constant);
    let [term] = varying.as_slice() else {
        return Ok(None);
    };
    let (weight, arc) = term.split_coefficient();
    let level = -Expr::add(constants) / &weight;
    let (u, angle) = match arc.as_unary().filter(|_| oracle.is_real()) {
        Some((Function::Asin, u)) => (u.clone(), level),
        Some((Function::Acos, u)) => (-u, level - Expr::pi() / 2),
        _ => return Ok(None),
    };
    let in_range =
        oracle.truth(&angle.abs().compare(Relation::LessEqual, Expr::pi() / 2))? == Some(true);
    let relation = if term.looks_negative() {
        mirrored(relation)
    } else {
        relation
    };
    Ok(in_range.then(|| u.compare(relation, angle.apply(Function::Sin))))
}

fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::LessEqual => Relation::GreaterEqual,
        Relation::Greater => Relation::Less,
        Relation::GreaterEqual => Relation::LessEqual,
        other => other,
    }
}

/// `a != b` for `a - b != 0`.
fn balanced(difference: &Expr, relation: Relation) -> Expr {
    let (negative, positive): (Vec<_>, Vec<_>) = difference
        .terms()
        .iter()
        .cloned()
        .partition(Expr::looks_negative);
    let (left, right) = (Expr::add(positive), -Expr::add(negative));
    if left.is_constant() {
        right.compare(mirrored(relation), left)
    } else {
        left.compare(relation, right)
    }
}
