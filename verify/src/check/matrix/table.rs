//! Matrices of formulas as written, and comparing them.

use rustc_hash::FxHashSet;
use veracas_engine::matrix::Grid;
use veracas_numeric::Field;
use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_parser::{Composite, Function, Node, Syntax};

use super::{Outcome, exact, sample, wrong_shape};
use crate::answer::Refusal;
use crate::check::{Checked, same_value};
use crate::claim::{Ruling, decide};
use crate::setting::Setting;
use crate::unfold::unfold;

pub(crate) type Table = Grid<Syntax>;

/// A generous size for one node of a formula.
const NODE_BYTES: u64 = 200;
const MAX_RATIONAL_NODES: usize = 3000;
const MAX_OTHER_NODES: usize = 400;
const MAX_NESTED_NODES: usize = 200;

pub(super) fn shape(table: &Table) -> (usize, usize) {
    (table.rows(), table.columns())
}

/// Whether it is written as this digit.
pub(super) fn is_digit(entry: &Syntax, digit: &str) -> bool {
    matches!(entry.node(), Node::Number(number) if number.digits == digit && number.exponent == 0)
}

pub(super) fn identity(size: usize) -> Table {
    let one = Syntax::integer(1);
    Grid::diagonal(size, &Syntax::integer(0), |_| one.clone())
}

pub(super) fn sum(terms: impl IntoIterator<Item = Syntax>) -> Syntax {
    let mut terms: Vec<Syntax> = terms
        .into_iter()
        .filter(|term| !is_digit(term, "0"))
        .collect();
    match terms.len() {
        0 => Syntax::integer(0),
        1 => terms.remove(0),
        _ => Node::Sum(terms).into(),
    }
}

pub(super) fn times(a: &Syntax, b: &Syntax) -> Syntax {
    if is_digit(a, "0") || is_digit(b, "1") {
        a.clone()
    } else if is_digit(b, "0") || is_digit(a, "1") {
        b.clone()
    } else {
        a.clone() * b.clone()
    }
}

/// `a` has as many columns as `b` has rows.
pub(super) fn product(a: &Table, b: &Table, setting: &Setting) -> Result<Table, Refusal> {
    if let Some((a, b)) = a.map_all(rational_of).zip(b.map_all(rational_of)) {
        return Ok(exact::product(&a, &b, setting.budget)?.map(syntax_of));
    }
    Grid::try_new(a.rows(), b.columns(), |i, j| {
        setting.budget.require(NODE_BYTES * a.columns() as u64)?;
        Ok(sum(a
            .row(i)
            .iter()
            .zip(b.column(j))
            .map(|(x, y)| times(x, y))))
    })
}

/// `a - value*I`.
pub(super) fn less_diagonal(a: &Table, value: &Syntax) -> Table {
    let less = |entry: &Syntax| match rational_of(entry).zip(rational_of(value)) {
        Some((entry, value)) => syntax_of(&(entry - value)),
        None => entry.clone() - value.clone(),
    };
    Grid::new(a.rows(), a.columns(), |i, j| {
        if i == j {
            less(&a[(i, j)])
        } else {
            a[(i, j)].clone()
        }
    })
}

/// The conjugate transpose.
pub(super) fn adjoint(a: &Table, setting: &Setting) -> Table {
    let is_real = |entry: &Syntax| setting.field == Field::Real || rational_of(entry).is_some();
    a.transposed().map(|entry| {
        if is_real(entry) {
            entry.clone()
        } else {
            Syntax::call(Function::Conjugate, [entry.clone()])
        }
    })
}

pub(super) fn determinant(a: &Table, setting: &Setting) -> Result<Syntax, Refusal> {
    if let Some(a) = a.map_all(rational_of) {
        return Ok(syntax_of(&exact::determinant(&a, setting.budget)?));
    }
    let rows = (0..a.rows()).map(|row| Node::List(a.row(row).to_vec()).into());
    unfold(
        &Node::Composite(Composite::Det, vec![Node::List(rows.collect()).into()]).into(),
        setting.budget,
    )
}

pub(super) fn same_tables(a: &Table, b: &Table, setting: &Setting) -> Outcome {
    if shape(a) != shape(b) {
        return Ok(wrong_shape());
    }
    same_pairs(
        a.entries().iter().cloned().zip(b.entries().iter().cloned()),
        setting,
    )
}

/// Whether the judge could take too long over these formulas, one at a time. Its proofs are quick
/// for rational functions, and much slower with roots and functions.
pub(super) fn are_large(formulas: &[Syntax]) -> bool {
    let (mut nodes, mut limit) = (0, MAX_RATIONAL_NODES);
    Syntax::from(Node::List(formulas.to_vec())).walk(|part| {
        nodes += 1;
        match part.node() {
            Node::RootOf { .. } => limit = 0,
            Node::Call(_, args)
                if args
                    .iter()
                    .any(|arg| arg.any(|node| matches!(node, Node::Call(..)))) =>
            {
                limit = limit.min(MAX_NESTED_NODES)
            }
            Node::Call(..) => limit = limit.min(MAX_OTHER_NODES),
            _ => {}
        }
    });
    nodes > limit
}

/// Numbers are compared here. Each distinct pair of formulas goes to the judge, unless they are
/// large and can be sampled.
pub(super) fn same_pairs(
    pairs: impl IntoIterator<Item = (Syntax, Syntax)>,
    setting: &Setting,
) -> Outcome {
    let (mut seen, mut formulas) = (FxHashSet::default(), Vec::new());
    for (left, right) in pairs.into_iter().filter(|(left, right)| left != right) {
        setting.budget.poll()?;
        match rational_of(&left).zip(rational_of(&right)) {
            Some((x, y)) if x == y => {}
            Some(_) => {
                return Ok(Checked::failed(
                    "its defining identity fails in exact arithmetic",
                ));
            }
            None if seen.insert((left.clone(), right.clone())) => formulas.push((left, right)),
            None => {}
        }
    }
    let differences: Vec<Syntax> = formulas
        .iter()
        .map(|(left, right)| left.clone() - right.clone())
        .collect();
    if are_large(&differences)
        && let Some(checked) = sample::vanish(&differences, setting)?
    {
        return Ok(checked);
    }
    let mut checked = None::<Checked>;
    for (left, right) in &formulas {
        let next = same_value(left, right, setting)?;
        if !next.passed() {
            return Ok(next);
        }
        checked = Some(checked.map_or(next.clone(), |so_far| so_far.and(next)));
    }
    Ok(checked.unwrap_or_else(|| Checked::proved("exact arithmetic")))
}

/// For a side condition that may be past proof: a search must at least find nothing against it.
pub(super) fn unrefuted(formula: &Syntax, otherwise: &str, setting: &Setting) -> Outcome {
    Ok(match decide(formula, setting)?.ruling {
        Ruling::Proved(method) => Checked::proved(method),
        Ruling::Refuted(_) | Ruling::Nowhere => Checked::failed(otherwise),
        _ => Checked::supported(
            "exact identities, and a search for a point where the conditions are not enough",
            None,
            None,
        ),
    })
}

/// A pass if `holds`; for what can be read off the text, such as a shape.
pub(super) fn evident(holds: bool, otherwise: &str) -> Checked {
    if holds {
        Checked::proved("read off the answer")
    } else {
        Checked::failed(otherwise)
    }
}
