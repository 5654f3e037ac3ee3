//! The argument lists of `diff`, `integrate`, `sum`, `limit` and `piecewise`. Each reader gives
//! `None` for a list that it cannot use.

use super::{bound_name, small_integer};
use crate::{Name, Node, Side, Syntax};

/// Binders stack one level each, so their count is bounded like any other nesting.
const MAX_BINDERS: usize = 16;

fn sole_variable(body: &Syntax) -> Option<Name> {
    let mut variables = body.variables();
    variables.pop_first().filter(|_| variables.is_empty())
}

fn grouped(syntax: &Syntax) -> &[Syntax] {
    match syntax.node() {
        Node::Tuple(items) | Node::List(items) => items,
        _ => std::slice::from_ref(syntax),
    }
}

/// `diff(f)`, `diff(f, x, 2)`, `diff(f, x, y)`, `diff(f, (x, 2))`.
pub(super) fn derivative(body: &Syntax, rest: &[Syntax]) -> Option<Syntax> {
    let mut body = body.clone();
    if rest.is_empty() {
        let var = sole_variable(&body)?;
        return Some(
            Node::Derivative {
                body,
                var,
                order: 1,
            }
            .into(),
        );
    }
    if rest.len() > MAX_BINDERS || rest.iter().any(|item| matches!(item.node(), Node::List(_))) {
        return None;
    }
    let mut rest = rest.iter().flat_map(grouped).peekable();
    for _ in 0..MAX_BINDERS {
        let Some(var) = rest.next() else {
            return Some(body);
        };
        let order = rest
            .next_if(|next| small_integer(next).is_some())
            .and_then(small_integer);
        body = Node::Derivative {
            body,
            var: bound_name(var)?,
            order: order.unwrap_or(1),
        }
        .into();
    }
    None
}

/// The ranges after a body: `x, a, b`, or SymPy's `(x, a, b), (y, c, d)`.
fn ranges(rest: &[Syntax]) -> Option<Vec<&[Syntax]>> {
    let flat = rest.len() == 3 && rest.iter().all(|item| grouped(item).len() == 1);
    if flat {
        Some(vec![rest])
    } else {
        (rest.len() <= MAX_BINDERS).then(|| rest.iter().map(grouped).collect())
    }
}

pub(super) fn integral(body: &Syntax, rest: &[Syntax]) -> Option<Syntax> {
    if rest.is_empty() {
        return Some(
            Node::Integral {
                var: sole_variable(body)?,
                body: body.clone(),
                bounds: None,
            }
            .into(),
        );
    }
    ranges(rest)?
        .into_iter()
        .try_fold(body.clone(), |body, range| {
            let (var, bounds) = match range {
                [var] => (var, None),
                [var, from, to] => (var, Some((from.clone(), to.clone()))),
                _ => return None,
            };
            Some(
                Node::Integral {
                    body,
                    var: bound_name(var)?,
                    bounds,
                }
                .into(),
            )
        })
}

pub(super) fn iterated(body: &Syntax, rest: &[Syntax], product: bool) -> Option<Syntax> {
    if rest.is_empty() {
        let Node::List(items) = body.node() else {
            return None;
        };
        let value = |value: &Syntax| crate::Factor {
            value: value.clone(),
            divides: false,
        };
        return Some(match items.as_slice() {
            [] => Syntax::integer(product.into()),
            [only] => only.clone(),
            _ if product => Node::Product(items.iter().map(value).collect()).into(),
            _ => Node::Sum(items.clone()).into(),
        });
    }
    ranges(rest)?
        .into_iter()
        .try_fold(body.clone(), |body, range| {
            let [var, from, to] = range else { return None };
            Some(
                Node::Iterated {
                    body,
                    var: bound_name(var)?,
                    from: from.clone(),
                    to: to.clone(),
                    product,
                }
                .into(),
            )
        })
}

pub(super) fn limit(args: &[Syntax]) -> Option<Syntax> {
    let [body, var, to, rest @ ..] = args else {
        return None;
    };
    let side = match rest.first().map(bound_name) {
        None => Side::Both,
        Some(word) => match &*word? {
            "left" => Side::Left,
            "right" => Side::Right,
            "both" => Side::Both,
            _ => return None,
        },
    };
    Some(
        Node::Limit {
            body: body.clone(),
            var: bound_name(var)?,
            to: to.clone(),
            side,
        }
        .into(),
    )
}

pub(super) fn piecewise(args: &[Syntax]) -> Option<Syntax> {
    let pieces = args.iter().map(|piece| match grouped(piece) {
        [value, when] if matches!(when.node(), Node::Variable(word) if matches!(&**word, "otherwise" | "else")) => Some((value.clone(), Node::Boolean(true).into())),
        [value, when] => Some((value.clone(), when.clone())),
        _ => None,
    });
    Some(Node::Piecewise(pieces.collect::<Option<_>>()?).into())
}
