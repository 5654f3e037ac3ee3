//! Quantifiers, divisibility, ratios and the notations of logic.

use veracas_parser::{Dialect, Source};

use crate::read_one;

/// Each row is an input and its reading, or `!` and a part of its error.
#[track_caller]
fn check(source: fn(&'static str) -> Source<'static>, rows: &[(&'static str, &str)]) {
    for (input, expected) in rows {
        match (
            read_one(source(input), Dialect::Auto),
            expected.strip_prefix('!'),
        ) {
            (Err(error), Some(part)) => assert!(error.problem.contains(part), "{input}: {error}"),
            (read, _) => assert_eq!(
                read.map(|parsed| parsed.syntax.to_string()).as_deref(),
                Ok(*expected),
                "{input}"
            ),
        }
    }
}

#[test]
fn a_quantifier_leaves_its_range() {
    check(
        Source::Claim,
        &[
            (r"\forall x \in \mathbb{R}: x^2 \ge 0", "x^2 >= 0"),
            ("For all $x > 0$, $x^3 > 0$.", "x > 0 => x^3 > 0"),
            ("for all x, y > 0, x*y > 0", "x > 0 and y > 0 => x*y > 0"),
            (
                "for all positive integers n: n >= 1",
                "n > 0 and n in Z => n >= 1",
            ),
            (
                r"n^2 \ge n \quad \text{for all integers } n",
                "n in Z => n^2 >= n",
            ),
            ("If x > 1, then x^2 > 1", "x > 1 => x^2 > 1"),
            ("x^3 > 0 if and only if x > 0", "x^3 > 0 <=> x > 0"),
            (
                r"\forall z \in \mathbb{C}: z^2 \ne -1",
                "!cannot make a variable complex",
            ),
            (
                "for all x > 0, x^2 > 2x, x > -1",
                "!not a variable or the range",
            ),
            ("not (∀x: x > 0)", "!only at the start or the end"),
            ("∀x:", "!no statement follows"),
        ],
    );
    // To drop it from a constraint would change what is solved for.
    check(
        Source::Expression,
        &[("∀x: x^2 > a", "!only at the start or the end")],
    );
}

#[test]
fn bars_colons_and_prefixes() {
    check(
        Source::Expression,
        &[
            (r"6 \mid n^3 - n", "mod(n^3 - n, 6) = 0"),
            ("6 | n", "mod(n, 6) = 0"),
            ("2 | x | + 1", "2*abs(x) + 1"),
            (r"p \nmid a", "mod(a, p) != 0"),
            (r"a \not\equiv b \mod 5", "mod(a, 5) != mod(b, 5)"),
            (r"P(A \mid B)", "!has no meaning here"),
            (r"2 \mid x \mid", "!cannot be chained"),
            ("3:4", "3/4"),
            ("a:b = c:d", "a/b = c/d"),
            ("4:30", "!has no meaning here"),
            ("1:2:3", "!has no meaning here"),
            ("1: 2", "!has no meaning here"),
            ("0xFF + 0b101", "255 + 5"),
            ("[1, 2; 3, 4]", "[[1, 2], [3, 4]]"),
            ("[0; 1]", "!cannot follow"),
            ("round(x, 2)", "round(x*10^2)/10^2"),
            ("airyaiprime(x)", "diff(airyai(x), x)"),
        ],
    );
}

#[test]
fn circuit_notation() {
    check(
        Source::Logic,
        &[
            ("a & ~b | c", "(a and not b) or c"),
            ("a ^ b", "a xor b"),
            ("a nand b", "not (a and b)"),
            ("busy nor idle", "not (busy or idle)"),
            ("s ? a : b", "(s and a) or (not s and b)"),
            ("A'B + AB'", "(not A and B) or (A and not B)"),
            (
                r"\overline{A}B + \overline{A + B}",
                "(not A and B) or not (A or B)",
            ),
            ("busy + idle'", "busy or not idle"),
            ("a nand b nand c", "!no agreed precedence"),
            ("(p ^ q) -> p", "!could be"),
            ("a |", "!an operand is missing"),
        ],
    );
}

#[test]
fn an_inverse_angle_may_be_meant_in_degrees() {
    let parsed = read_one(Source::Expression("asin(1/2)"), Dialect::Auto).unwrap();
    let trap = &parsed.traps[0];
    assert!(trap.quiet);
    assert_eq!(
        trap.reread(&parsed.syntax).unwrap().to_string(),
        "asin(1/2)*180/pi"
    );
}
