//! Brings a formula to elementary form: comparisons of two numbers and memberships of a number
//! set, joined by `not`, `and`, `or` and `iff`.

use std::collections::BTreeSet;

use veracas_parser::{Constant, Name, Node, Relation, Syntax};

use super::shape::{all, any, holds_plus_minus, is_formula, is_set, truth, with_signs};
use crate::answer::Refusal;

/// A variable that stands as a formula is added to `booleans`, and read as `variable = 1`.
pub(crate) fn elementary(
    formula: &Syntax,
    booleans: &mut BTreeSet<Name>,
) -> Result<Syntax, Refusal> {
    let mut each = |parts: &[Syntax]| {
        parts
            .iter()
            .map(|part| elementary(part, booleans))
            .collect::<Result<Vec<_>, _>>()
    };
    Ok(match formula.node() {
        Node::Boolean(_) => formula.clone(),
        Node::Variable(name) => {
            booleans.insert(name.clone());
            formula.clone().compare(Relation::Equal, Syntax::integer(1))
        }
        Node::And(parts) => all(each(parts)?),
        Node::Or(parts) => any(each(parts)?),
        Node::Xor(parts) => each(parts)?
            .into_iter()
            .reduce(|a, b| not(Node::Iff(a, b).into()))
            .unwrap_or_else(|| truth(false)),
        Node::Not(_) | Node::Iff(..) => formula.try_map(|part| elementary(part, booleans))?,
        Node::Implies(premise, conclusion) => any(vec![
            not(elementary(premise, booleans)?),
            elementary(conclusion, booleans)?,
        ]),
        Node::List(parts) | Node::Tuple(parts) | Node::Set(parts) if is_formula(formula) => {
            match alternatives(parts) {
                Some(ways) => any(each(&ways)?),
                None => all(each(parts)?),
            }
        }
        Node::Chain(first, links) => {
            let lefts = std::iter::once(first).chain(links.iter().map(|(_, next)| next));
            all(lefts
                .zip(links)
                .map(|(left, (relation, right))| link(left, *relation, right, booleans))
                .collect::<Result<_, _>>()?)
        }
        Node::In(element, set) => member(element, set, booleans)?,
        _ => {
            return Err(Refusal::Invalid(format!(
                "`{}` is not a statement. Write a relation, such as `x > 0`.",
                crate::text::brief(formula)
            )));
        }
    })
}

fn not(formula: Syntax) -> Syntax {
    Node::Not(formula).into()
}

/// `x = 2, x = 3` and `x = 2, 3` list the values of one variable; other lists are systems.
fn alternatives(parts: &[Syntax]) -> Option<Vec<Syntax>> {
    let solved_for = |part: &Syntax| match part.node() {
        Node::Chain(var, links) => match (var.node(), links.as_slice()) {
            (Node::Variable(_), [(Relation::Equal | Relation::Approx, _)]) => {
                Some((var.clone(), links[0].0))
            }
            _ => None,
        },
        _ => None,
    };
    let (var, relation) = solved_for(parts.first()?)?;
    let mut mentioned = BTreeSet::new();
    parts
        .iter()
        .for_each(|part| mentioned.extend(part.variables()));
    let way = |part: &Syntax| match solved_for(part) {
        Some((other, _)) if other == var && mentioned.len() == 1 => Some(part.clone()),
        None if !is_formula(part) => Some(var.clone().compare(relation, part.clone())),
        _ => None,
    };
    parts.iter().map(way).collect()
}

fn link(
    left: &Syntax,
    relation: Relation,
    right: &Syntax,
    booleans: &mut BTreeSet<Name>,
) -> Result<Syntax, Refusal> {
    if is_formula(left) || is_formula(right) {
        let same = Node::Iff(elementary(left, booleans)?, elementary(right, booleans)?).into();
        return match relation {
            Relation::Equal => Ok(same),
            Relation::NotEqual => Ok(not(same)),
            _ => Err(Refusal::Invalid(
                "Statements have no order. Join them with `and`, `or` or `=>`.".into(),
            )),
        };
    }
    if is_set(left) || is_set(right) {
        return sets(left, relation, right, booleans);
    }
    match (holds_plus_minus(left), holds_plus_minus(right)) {
        (false, false) => {}
        (on_left, on_right) => {
            let ways = [true, false]
                .into_iter()
                .map(|upper| {
                    link(
                        &with_signs(left, upper),
                        relation,
                        &with_signs(right, upper),
                        booleans,
                    )
                })
                .collect::<Result<_, _>>()?;
            let is_choice =
                on_left != on_right && matches!(relation, Relation::Equal | Relation::Approx);
            return Ok(if is_choice { any(ways) } else { all(ways) });
        }
    }
    match (entries(left), entries(right)) {
        (None, None) => numbers(left, relation, right),
        (lefts, rights) => {
            let shown = if relation == Relation::Approx {
                relation
            } else {
                Relation::Equal
            };
            let same = match (lefts, rights) {
                (Some(lefts), Some(rights)) if lefts.len() == rights.len() => all(lefts
                    .iter()
                    .zip(&rights)
                    .map(|(a, b)| link(a, shown, b, booleans))
                    .collect::<Result<_, _>>()?),
                (Some(only), None) if only.len() == 1 => link(&only[0], shown, right, booleans)?,
                (None, Some(only)) if only.len() == 1 => link(left, shown, &only[0], booleans)?,
                (Some(_), None) | (None, Some(_))
                    if [left, right]
                        .iter()
                        .any(|side| matches!(side.node(), Node::Variable(_))) =>
                {
                    return Err(Refusal::Declined("A variable stands for one number, so it cannot be compared with a list or a matrix. Write out its entries.".into()));
                }
                _ => truth(false),
            };
            equal_or_not(same, relation)
        }
    }
}

fn equal_or_not(same: Syntax, relation: Relation) -> Result<Syntax, Refusal> {
    match relation {
        Relation::Equal | Relation::Approx => Ok(same),
        Relation::NotEqual => Ok(not(same)),
        _ => Err(Refusal::Invalid(
            "Lists, matrices and sets have no order. Compare their entries instead.".into(),
        )),
    }
}

fn entries(syntax: &Syntax) -> Option<Vec<Syntax>> {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) => Some(items.clone()),
        _ => None,
    }
}

/// The members of a finite set, of a list read as one, or of a lone value.
pub(crate) fn members(syntax: &Syntax) -> Option<Vec<Syntax>> {
    let items = match syntax.node() {
        Node::Set(items) | Node::List(items) => items.as_slice(),
        _ if is_set(syntax) => return None,
        _ => std::slice::from_ref(syntax),
    };
    Some(
        items
            .iter()
            .flat_map(|item| {
                if holds_plus_minus(item) {
                    vec![with_signs(item, true), with_signs(item, false)]
                } else {
                    vec![item.clone()]
                }
            })
            .collect(),
    )
}

fn sets(
    left: &Syntax,
    relation: Relation,
    right: &Syntax,
    booleans: &mut BTreeSet<Name>,
) -> Result<Syntax, Refusal> {
    let (Some(lefts), Some(rights)) = (members(left), members(right)) else {
        return Err(Refusal::Declined(
            "Infinite sets are compared only as the two sides of `verify_equal`.".into(),
        ));
    };
    let mut inclusions = Vec::new();
    for (items, others) in [(&lefts, &rights), (&rights, &lefts)] {
        let others: Syntax = Node::Set(others.clone()).into();
        for item in items {
            inclusions.push(member(item, &others, booleans)?);
        }
    }
    equal_or_not(all(inclusions), relation)
}

fn infinity(syntax: &Syntax) -> i8 {
    match syntax.node() {
        Node::Constant(Constant::Infinity) => 1,
        Node::Negate(inner) => -infinity(inner),
        _ => 0,
    }
}

fn numbers(left: &Syntax, relation: Relation, right: &Syntax) -> Result<Syntax, Refusal> {
    let (low, high) = (infinity(left), infinity(right));
    let is_calculus = |side: &Syntax| {
        side.any(|node| {
            matches!(
                node,
                Node::Limit { .. } | Node::Integral { .. } | Node::Iterated { .. }
            )
        })
    };
    let may_be_infinite = |side: &Syntax| {
        infinity(side) == 0
            && (is_calculus(side) || side.any(|node| *node == Node::Constant(Constant::Infinity)))
    };
    if (low != 0 || high != 0) && !may_be_infinite(left) && !may_be_infinite(right) {
        // A finite side stays in the formula, since it must still have a value.
        let finite = [left, right].into_iter().find(|side| infinity(side) == 0);
        let holds = super::logic::admits(relation, low.cmp(&high));
        return Ok(finite.map_or_else(
            || truth(holds),
            |side| {
                side.clone().compare(
                    if holds {
                        Relation::Equal
                    } else {
                        Relation::NotEqual
                    },
                    side.clone(),
                )
            },
        ));
    }
    if relation != Relation::Approx {
        return Ok(left.clone().compare(relation, right.clone()));
    }
    super::rounding::rounds(left, right).ok_or_else(|| {
        Refusal::Declined("`≈` needs a decimal as one side, or in the place of a constant of the other, to say how near is near enough. Otherwise use `verify_equal` with a `tolerance`.".into())
    })
}

fn member(
    element: &Syntax,
    set: &Syntax,
    booleans: &mut BTreeSet<Name>,
) -> Result<Syntax, Refusal> {
    let mut each = |sets: &[Syntax]| {
        sets.iter()
            .map(|set| member(element, set, booleans))
            .collect::<Result<Vec<_>, _>>()
    };
    let between = |low: &Syntax, high: &Syntax, closed: [bool; 2]| {
        let [above, below] = closed.map(|closed| {
            if closed {
                Relation::LessEqual
            } else {
                Relation::Less
            }
        });
        let ends = [
            (infinity(low) != -1).then(|| numbers(low, above, element)),
            (infinity(high) != 1).then(|| numbers(element, below, high)),
        ];
        Ok(all(ends
            .into_iter()
            .flatten()
            .collect::<Result<_, Refusal>>()?))
    };
    match set.node() {
        Node::NumberSet(_) => match entries(element) {
            Some(items) => Ok(all(items
                .into_iter()
                .map(|item| Node::In(item, set.clone()).into())
                .collect())),
            None => Ok(Node::In(element.clone(), set.clone()).into()),
        },
        Node::Interval {
            low,
            high,
            low_closed,
            high_closed,
        } => between(low, high, [*low_closed, *high_closed]),
        Node::Tuple(ends) if ends.len() == 2 => between(&ends[0], &ends[1], [false; 2]),
        Node::List(ends) if ends.len() == 2 => between(&ends[0], &ends[1], [true; 2]),
        Node::Union(sets) => Ok(any(each(sets)?)),
        Node::Intersection(sets) => Ok(all(each(sets)?)),
        Node::Without(kept, removed) => Ok(all(vec![
            member(element, kept, booleans)?,
            not(member(element, removed, booleans)?),
        ])),
        Node::Set(_) | Node::List(_) => Ok(any(members(set)
            .into_iter()
            .flatten()
            .map(|item| link(element, Relation::Equal, &item, booleans))
            .collect::<Result<_, _>>()?)),
        _ => Err(Refusal::Invalid(format!(
            "`{}` is not a set. Write `Z`, `R`, `C`, an interval or `{{1, 2}}`.",
            crate::text::brief(set)
        ))),
    }
}
