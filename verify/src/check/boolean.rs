//! The check of a truth table: the formula as written, evaluated row by row.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Natural};
use veracas_parser::{Name, Node, Relation, Syntax};

use super::Checked;

pub(crate) type Row = BTreeMap<Name, bool>;

/// With more variables than this, rows are sampled.
const MOST_ENUMERATED: usize = 12;
const SAMPLES: usize = 1024;

pub(crate) fn truth_in(formula: &Syntax, row: &Row) -> bool {
    let mut parts = formula
        .children()
        .into_iter()
        .map(|part| truth_in(part, row));
    match formula.node() {
        Node::Boolean(value) => *value,
        Node::Number(number) => number.digits != "0",
        Node::Variable(name) => row.get(name) == Some(&true),
        Node::And(_) => parts.all(|value| value),
        Node::Or(_) => parts.any(|value| value),
        Node::Implies(..) => parts.next() <= parts.next(),
        Node::Xor(_) => parts.fold(false, |odd, value| odd != value),
        Node::Chain(_, links) if links[0].0 == Relation::NotEqual => parts.next() != parts.next(),
        Node::Iff(..) | Node::Chain(..) => parts.next() == parts.next(),
        _ => parts.next() == Some(false),
    }
}

/// Row `number` of the table, in which the last variable changes fastest.
pub(crate) fn numbered_row(names: &[Name], number: usize) -> Row {
    names
        .iter()
        .rev()
        .enumerate()
        .map(|(bit, name)| (name.clone(), number >> bit & 1 == 1))
        .collect()
}

/// `answer` has the table of `input`, `count` rows of it are true, and so are the `satisfying`.
pub(crate) fn truth_table(
    input: &Syntax,
    answer: &Syntax,
    count: &Natural,
    satisfying: &[Row],
    budget: &Budget,
) -> Result<Checked, Exhausted> {
    let names: Vec<Name> = input.variables().into_iter().collect();
    let is_whole = names.len() <= MOST_ENUMERATED;
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut coin = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        state >> 63 == 1
    };
    let (mut true_rows, mut agrees) = (
        0usize,
        satisfying
            .iter()
            .all(|row| truth_in(input, row) && truth_in(answer, row)),
    );
    for number in 0..if is_whole { 1 << names.len() } else { SAMPLES } {
        budget.poll()?;
        let row = if is_whole {
            numbered_row(&names, number)
        } else {
            names.iter().map(|name| (name.clone(), coin())).collect()
        };
        true_rows += usize::from(truth_in(input, &row));
        agrees &= truth_in(input, &row) == truth_in(answer, &row);
    }
    Ok(match () {
        _ if is_whole => Checked::exactly(
            agrees && *count == Natural::from(true_rows),
            "every row evaluated",
        ),
        _ if agrees && (true_rows == 0 || !count.is_zero()) => Checked::supported(
            "sampled rows evaluated; the count has no independent check",
            Some(SAMPLES),
            None,
        ),
        _ => Checked::failed("it differs from the input in a row"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::read;

    #[test]
    fn a_wrong_formula_or_count_fails() {
        let passes = |answer, count: u8| {
            truth_table(
                &read("p and (q or not q)"),
                &read(answer),
                &count.into(),
                &[],
                &Budget::unhurried(),
            )
            .unwrap()
            .passed()
        };
        assert!(passes("p", 2));
        assert!(!passes("q", 2));
        assert!(!passes("p", 1));
    }
}
