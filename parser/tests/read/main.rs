//! What texts mean, as input and the canonical text that it is read as.

#![cfg(test)]

mod derivations;
mod errors;
mod latex;
mod plain;
mod round_trip;
mod statements;
mod traps;

use veracas_parser::{Dialect, Options, ParseError, Parsed, Source, read};

fn read_one(source: Source, dialect: Dialect) -> Result<Parsed, ParseError> {
    read(
        &[source],
        &Options {
            dialect,
            symbols: &[],
        },
    )
    .map(|mut reading| reading.parsed.remove(0))
}

fn warnings(parsed: &Parsed) -> Vec<&'static str> {
    parsed
        .traps
        .iter()
        .filter(|trap| !trap.quiet)
        .map(|trap| trap.code.code())
        .collect()
}

/// `input` is read as `expected`, with no warning, and `expected` is read as itself.
#[track_caller]
fn check_in(dialect: Dialect, input: &str, expected: &str) {
    let parsed = read_one(Source::Expression(input), dialect)
        .unwrap_or_else(|error| panic!("{input}: {error}"));
    let unit = parsed
        .unit
        .as_ref()
        .map(|unit| format!(" [{unit}]"))
        .unwrap_or_default();
    assert_eq!(
        format!("{}{unit}", parsed.syntax),
        expected,
        "reading {input}"
    );
    assert_eq!(warnings(&parsed), [""; 0], "reading {input}");
    let canonical = parsed.syntax.to_string();
    assert_eq!(
        read_one(Source::Expression(&canonical), Dialect::Plain)
            .map(|again| again.syntax.to_string()),
        Ok(canonical)
    );
}
