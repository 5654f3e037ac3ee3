//! Special functions against mpmath's values in `special.tsv`, which `special.py` writes.
#![cfg(test)]

use veracas_numeric::{Budget, Effort, Field, Outcome, Tape};
use veracas_parser::parse;

/// Whether the value is within `10^-30` of the expected one, relative to that.
fn check(call: &str, re: &str, im: &str) -> bool {
    let claim = format!("abs({call}/({re} + ({im})*i) - 1) < 1e-30");
    let budget = Budget::unhurried();
    let tape = Tape::compile(&[parse(&claim).unwrap()], &[], &budget).unwrap();
    let effort = Effort {
        bits: 128,
        exactness: false,
    };
    matches!(
        tape.evaluate(&[], Field::Complex, effort, &budget)
            .unwrap()
            .outcomes[0],
        Outcome::Truth(true)
    )
}

#[test]
fn values_agree_with_mpmath() {
    let rows = include_str!("special.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let wrong: Vec<_> = rows
        .filter(|row| !check(row[0], row[1], row[2]))
        .map(|row| row.join(" "))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
