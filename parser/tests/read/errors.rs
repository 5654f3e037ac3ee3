//! Bad input: the place and the problem, the limits, and no panic.

use proptest::prelude::*;
use veracas_parser::{Dialect, Source};

use crate::read_one;

#[track_caller]
fn check(source: Source, expected: &str) {
    let error = read_one(source, Dialect::Auto)
        .map(|parsed| parsed.syntax.to_string())
        .unwrap_err()
        .to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn errors_name_the_place_and_the_problem() {
    for (input, expected) in [
        ("", "column 1: there is nothing to read"),
        ("θ + sqrt((x + 1)", "column 9: this `(` is never closed"),
        ("x + 1)", "column 6: this `)` closes nothing"),
        ("(x + 1]", "column 7: `]` does not match"),
        ("x^2 +", "column 6: the text ends after `+`"),
        ("2 3", "column 3: two numbers stand side by side"),
        ("sin(x, y)", "column 1: `sin` takes 1 argument, not 2"),
        ("diff(x, 2)", "column 1: `diff` cannot take these arguments"),
        ("[[1, 2], [3]]", "column 10: row 2 has 1 entries"),
        ("x + 1\nx + 2", "line 2, column 1: a second expression"),
        (
            "1 + 2 + ... + n",
            "column 9: the terms that the dots stand for",
        ),
        ("what is x", "column 1: `what` is prose"),
        (
            r"\fracc{1}{x}",
            r"column 1: the command `\fracc` is not known; did you mean `\frac`?",
        ),
        (r"\frac{1}", "column 9: the text ends after `}`"),
        (r"\int x^2", "column 1: this integral has no `dx`"),
        (
            r"\begin{align} x",
            "column 1: the environment `align` is never closed",
        ),
        (
            r"5\text{ million}",
            "column 2: `million` is prose, not a unit",
        ),
        (
            r"3\text{ ft} + 4",
            "column 2: the unit or words `ft` stand inside",
        ),
        (
            r"1\text{ m} = 1\text{ ft}",
            "column 15: the units `m` and `ft` differ",
        ),
        (r"$19_8$", "column 2: `19` has a digit that base 8 lacks"),
        (r"\vec a \times \vec b", "column 15: a product of vectors"),
        (r"f^{-1}(x)", "column 1: the inverse"),
        (
            r"\partial x",
            "column 1: this `∂` is not part of a derivative",
        ),
    ] {
        check(Source::Expression(input), expected);
    }
    check(
        Source::Derivation(&["x = 1\n2"]),
        "line 2, column 1: this step is an expression",
    );
    check(
        Source::Derivation(&["x = 1 =>"]),
        "column 7: an expression cannot start with `=>`",
    );
    check(
        Source::Derivation(&["= 1"]),
        "column 3: nothing comes before",
    );
}

/// Runs `test` on a stack as large as a worker's.
fn on_large_stack(test: fn()) {
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(test)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn nesting_is_limited_however_it_is_spelled() {
    on_large_stack(|| {
        for (open, close) in [
            ("(", ")"),
            ("sin(", ")"),
            ("-", ""),
            ("x^", ""),
            ("sin ", ""),
            ("not ", ""),
            ("√", ""),
            ("|1+", "|"),
            ("", "%"),
            ("p => ", ""),
            ("", " <=> p"),
            ("", " mod 2"),
            (r"\frac1{", "}"),
            (r"\sqrt ", ""),
            (r"\int ", " dx"),
            (r"\sum_{k=1}^2 ", ""),
            (r"\frac{d}{dx}", ""),
            (r"\begin{matrix}", r"\end{matrix}"),
        ] {
            let nested = |depth: usize| {
                read_one(
                    Source::Expression(&format!("{}x{}", open.repeat(depth), close.repeat(depth))),
                    Dialect::Auto,
                )
                .map(drop)
            };
            assert_eq!(nested(990), Ok(()), "{open}x{close}");
            assert!(
                nested(3000).unwrap_err().problem.contains("1,000 levels"),
                "{open}x{close}"
            );
        }
    });
}

#[test]
fn length_and_steps_are_limited() {
    check(
        Source::Expression(&"1".repeat((1 << 20) + 1)),
        "column 1: the text is longer than the limit of 1 MB",
    );
    check(
        Source::Derivation(&[&"1\n".repeat(10_002)]),
        "line 10002, column 1: the derivation is longer",
    );
    let repeats = format!("{}1{}", "nPr(2, ".repeat(40), ")".repeat(40));
    assert!(read_one(Source::Expression(&repeats), Dialect::Auto).is_err());
}

const FRAGMENTS: &str = r"x y d e f dx 1 20 .5 ( ) [ ] { } | , + - * / ^ _ ! ' = < => & \\ $ % ² √ ° θ ≡ mod in sin log lim sum diff \frac \sqrt \left \right . \, \quad \text{a} \text{ \mathrm \int \sum \lim \to \partial \overline \hat \boxed \underbrace \pmod \begin{cases} \end{cases} \begin{align} \end{align} \begin{pmatrix} \end{pmatrix} \{ \} \ ` # - is real";

proptest! {
    #![proptest_config(crate::round_trip::config(3000))]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec((prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), prop::sample::select(&["", "", " ", "\n"][..])), 0..9)) {
        let text: String = pieces.into_iter().flat_map(<[&str; 2]>::from).collect();
        for source in [Source::Expression(&text), Source::Assumption(&text), Source::Derivation(&[&text])] {
            for dialect in [Dialect::Plain, Dialect::Latex] {
                if let Err(error) = read_one(source, dialect) {
                    prop_assert!(text.get(error.span.start..error.span.end).is_some());
                }
            }
        }
    }
}
