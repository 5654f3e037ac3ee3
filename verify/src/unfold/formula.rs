//! Small builders of formulas.

use veracas_parser::{Factor, Function, Node, Syntax};

pub(super) fn integer(value: usize) -> Syntax {
    Syntax::integer(value as i64)
}

pub(super) fn sqrt(radicand: Syntax) -> Syntax {
    Syntax::call(Function::Sqrt, [radicand])
}

pub(super) fn squared(base: Syntax) -> Syntax {
    base.pow(integer(2))
}

pub(super) fn sum(terms: impl IntoIterator<Item = Syntax>) -> Syntax {
    let mut terms: Vec<Syntax> = terms.into_iter().collect();
    if terms.len() > 1 {
        Node::Sum(terms).into()
    } else {
        terms.pop().unwrap_or_else(|| integer(0))
    }
}

pub(super) fn sum_of_products<'a>(
    left: impl IntoIterator<Item = &'a Syntax>,
    right: impl IntoIterator<Item = &'a Syntax>,
) -> Syntax {
    sum(left
        .into_iter()
        .zip(right)
        .map(|(a, b)| a.clone() * b.clone()))
}

/// A product of any factors, even none, or a first one that divides.
pub(super) fn product(mut factors: Vec<Factor>) -> Syntax {
    if factors.first().is_none_or(|first| first.divides) {
        factors.insert(
            0,
            Factor {
                value: integer(1),
                divides: false,
            },
        );
    }
    match factors.as_slice() {
        [only] => only.value.clone(),
        _ => Node::Product(factors).into(),
    }
}
