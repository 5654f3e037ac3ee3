//! Commas between relations, which list either the cases of an answer or the lines of a system.

use crate::assumption::{all, is_statement};
use crate::{Name, Node, Relation, Syntax};

/// The `x` of `x = 2`.
pub(super) fn subject(equation: &Syntax) -> Option<&Name> {
    let Node::Chain(left, _) = equation.node() else {
        return None;
    };
    let Node::Variable(name) = left.node() else {
        return None;
    };
    is_equation(equation).then_some(name)
}

fn is_equation(item: &Syntax) -> bool {
    matches!(item.node(), Node::Chain(_, links) if links.iter().all(|(relation, _)| *relation == Relation::Equal))
}

/// Roots listed as `x = 1, x = 2` or `x = 1, 2`, joined by `or`. Anything else is left as it is.
pub(crate) fn as_alternatives(syntax: Syntax) -> Syntax {
    let (Node::List(items) | Node::And(items)) = syntax.node() else {
        return syntax;
    };
    let Some(name) = items.first().and_then(subject) else {
        return syntax;
    };
    let is_root = |item: &Syntax| {
        subject(item).map_or(
            !is_statement(item) && matches!(syntax.node(), Node::List(_)),
            |other| other == name && item.variables().len() == 1,
        )
    };
    if items.len() < 2 || !items.iter().all(is_root) {
        return syntax;
    }
    let equation = |item: &Syntax| {
        if is_statement(item) {
            item.clone()
        } else {
            Syntax::variable(name.clone()).compare(Relation::Equal, item.clone())
        }
    };
    Syntax::new(Node::Or(items.iter().map(equation).collect()), syntax.span)
}

/// A step that lists relations: alternatives for one unknown, or else a system.
pub(super) fn as_formula(step: Syntax) -> Syntax {
    let step = as_alternatives(step);
    let node = match step.node() {
        Node::List(items) if items.len() > 1 && items.iter().all(is_statement) => {
            match solutions_of_a_system(items) {
                Some(solutions) => Node::Or(solutions),
                None if are_cases(items) => Node::Or(items.clone()),
                None => Node::And(items.clone()),
            }
        }
        Node::Chain(left, links) if subject(&step).is_some() => match links.as_slice() {
            [(_, values)] => match values.node() {
                Node::Set(roots) if roots.len() > 1 => {
                    let equation =
                        |root: &Syntax| left.clone().compare(Relation::Equal, root.clone());
                    Node::Or(roots.iter().map(equation).collect())
                }
                _ => return step,
            },
            _ => return step,
        },
        _ => return step,
    };
    Syntax::new(node, step.span)
}

/// Whether they cannot be meant together: `x - 1 = 0, x - 2 = 0`, or `x < -2, x > 2`.
fn are_cases(items: &[Syntax]) -> bool {
    if Syntax::from(Node::List(items.to_vec())).variables().len() != 1 {
        return false;
    }
    if let [first, second] = items
        && let (Some(first), Some(second)) = (ray(first), ray(second))
    {
        return matches!((first, second), ((true, top), (false, bottom)) | ((false, bottom), (true, top)) if top < bottom);
    }
    items
        .iter()
        .all(|item| is_equation(item) && !item.variables().is_empty())
}

/// Of `x < 2` or `x >= -1/2`: whether the variable is below its bound, and roughly that bound.
fn ray(item: &Syntax) -> Option<(bool, f64)> {
    let Node::Chain(left, links) = item.node() else {
        return None;
    };
    match (left.node(), links.as_slice()) {
        (Node::Variable(_), [(Relation::Less | Relation::LessEqual, end)]) => {
            Some((true, rough(end)?))
        }
        (Node::Variable(_), [(Relation::Greater | Relation::GreaterEqual, end)]) => {
            Some((false, rough(end)?))
        }
        _ => None,
    }
}

fn rough(constant: &Syntax) -> Option<f64> {
    match constant.node() {
        Node::Number(number) => format!("{}e{}", number.digits, number.exponent)
            .parse()
            .ok(),
        Node::Negate(inner) => Some(-rough(inner)?),
        Node::Sum(terms) => terms.iter().map(rough).sum(),
        Node::Call(crate::Function::Sqrt, args) => Some(rough(&args[0])?.sqrt()),
        Node::Product(factors) => factors
            .iter()
            .map(|factor| Some(rough(&factor.value)?.powi(if factor.divides { -1 } else { 1 })))
            .product(),
        _ => None,
    }
}

/// `x = 2, y = 3 or x = 3, y = 2`, where the comma binds more tightly than `or`.
fn solutions_of_a_system(items: &[Syntax]) -> Option<Vec<Syntax>> {
    let mut groups = vec![Vec::new()];
    for item in items {
        let ways = match item.node() {
            Node::Or(ways) => ways.as_slice(),
            _ => std::slice::from_ref(item),
        };
        groups.last_mut()?.extend(ways.first().cloned());
        groups.extend(ways.iter().skip(1).map(|way| vec![way.clone()]));
    }
    let unknowns = |group: &[Syntax]| -> Option<Vec<Name>> {
        let mut names: Vec<Name> = group
            .iter()
            .map(|item| subject(item).cloned())
            .collect::<Option<_>>()?;
        names.sort();
        Some(names).filter(|names| names.windows(2).all(|pair| pair[0] != pair[1]))
    };
    let first = unknowns(&groups[0])?;
    let are_alike = groups.len() > 1
        && groups
            .iter()
            .all(|group| unknowns(group).as_ref() == Some(&first));
    are_alike.then(|| {
        groups
            .into_iter()
            .map(|group| {
                let span = group[0].span;
                all(group, span)
            })
            .collect()
    })
}
