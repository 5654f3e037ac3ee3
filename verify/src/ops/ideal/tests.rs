use super::IdealOp::*;
use super::*;
use crate::report::{Level, Status};

const CUBIC: &str = "x*z - y^2, y*w - z^2, x*w - y*z | x, y, z, w";
const QUARTIC: &str = "b*c - a*d, c^3 - b*d^2, a*c^2 - b^2*d, b^3 - a^2*c";

/// `input` is the generators, then after a `;` the other, after a `|` the variables, and after a
/// `%` the modulus. It starts with `lex` for that order.
fn run(op: IdealOp, input: &str) -> Report<IdealDetails> {
    let (input, modulus) = input.split_once('%').unwrap_or((input, ""));
    let (input, vars) = input.split_once('|').unwrap_or((input, ""));
    let (input, other) = input.split_once(';').unwrap_or((input, ""));
    let list = |text: &str| -> Vec<String> {
        text.split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(String::from)
            .collect()
    };
    let mut ideal = Ideal::new(op, list(input.trim_start_matches("lex")));
    if input.starts_with("lex") {
        ideal.order = MonomialOrder::Lex;
    }
    (ideal.other, ideal.vars, ideal.modulus) = (list(other), list(vars), list(modulus).pop());
    ideal.options.timeout_ms = Some(600_000);
    ideal.run()
}

#[track_caller]
fn check(op: IdealOp, input: &str, expected: &str) -> IdealDetails {
    let report = run(op, input);
    assert_eq!(
        report.check.as_ref().map(|check| check.level),
        Some(Level::Proved),
        "{report:?}"
    );
    assert_eq!(report.result.as_deref(), Some(expected));
    report.details
}

#[track_caller]
fn check_refused(op: IdealOp, input: &str, cause: &str) {
    let report = run(op, input);
    assert_eq!((report.status, report.internal), (Status::Failed, false));
    assert!(
        report.message.as_ref().unwrap().contains(cause),
        "{report:?}"
    );
}

#[test]
fn bases() {
    check(
        Groebner,
        "x^3 - 2*x*y, x^2*y - 2*y^2 + x",
        "[x^2, x*y, y^2 - x/2]",
    );
    check(Groebner, "lex x^2 + y^2 = 1, x = y", "[x - y, y^2 - 1/2]");
    check(
        Groebner,
        "lex x^2 - y, x^3 - z",
        "[x^2 - y, x*y - z, x*z - y^2, y^3 - z^2]",
    );
    check(Groebner, "lex x^2 + y^2 - 1, x - y % 7", "[x - y, y^2 + 3]");
    check(Groebner, "x*y - 1, x", "[1]");
    check(Groebner, "2*x % 2", "[]");
    check(Groebner, "x10 + x2", "[x2 + x10]");
}

#[test]
fn membership() {
    assert_eq!(
        check(Contains, "x - 1, y - x; y - 1", "true").cofactors,
        ["[1, 1]"]
    );
    assert_eq!(check(Contains, "x^2, y; x + y", "false").remainders, ["x"]);
    check(Contains, "x*y - 1, x^2; 1, y % 5", "true");
}

#[test]
fn operations() {
    check(
        Eliminate,
        "x - t^2 + 1, y - t^3 + t; t",
        "[x^3 + x^2 - y^2]",
    );
    check(Intersect, "x; x^2, y", "[x^2, x*y]");
    check(Quotient, "x^3, x*y; x, y", "[x^2, x*y]");
    check(Quotient, "x; 0", "[1]");
    check(Saturate, "x^3, x*y; x, y", "[x]");
    check(Radical, "x^2*y, (x - y)^3*y^2", "[y]");
    check(Radical, "x^2 + y^2 % 2", "[x + y]");
}

#[test]
fn invariants() {
    check(Dimension, CUBIC, "2");
    check(Degree, CUBIC, "3");
    check(Degree, "x^100000000 - 1", "100000000");
    check(HilbertSeries, CUBIC, "(1 + 2*T)/(1 - T)^2");
    check(HilbertPolynomial, CUBIC, "3*T + 1");
    check(HilbertPolynomial, QUARTIC, "4*T + 1");
    check(HilbertSeries, "x^2, y^2", "1 + 2*T + T^2");
    check(Dimension, "x, x - 1", "-1");
    check(Dimension, "0 | x, y", "2");
}

#[test]
fn resolutions() {
    let cubic = check(Resolution, CUBIC, "[1, 3, 2]");
    assert_eq!(cubic.betti.unwrap(), [[1, 0, 0], [0, 3, 2]]);
    assert_eq!(
        cubic.betti_table.unwrap(),
        "       0 1 2\ntotal: 1 3 2\n    0: 1 . .\n    1: . 3 2"
    );
    check(Resolution, QUARTIC, "[1, 4, 4, 1]");
    check(
        Resolution,
        "x^2 + y*z, y^2 + x*z, z^2 + x*y + y*z",
        "[1, 3, 3, 1]",
    );
    assert_eq!(
        check(Resolution, "y - x^2, z - x^3", "[1, 3, 2]").vars,
        ["x", "y", "z", "h"]
    );
    // The projective plane on six vertices has torsion, which shows in characteristic 2.
    let plane =
        "a*b*c, a*b*f, a*c*e, a*d*e, a*d*f, b*c*d, b*d*e, b*e*f, c*d*f, c*e*f | a, b, c, d, e, f";
    check(Resolution, plane, "[1, 10, 15, 6]");
    check(Resolution, &format!("{plane} % 2"), "[1, 10, 15, 7, 1]");
}

#[test]
fn primes() {
    check(IsPrime, "y^2 - x*z, x^3 - y*z, z^2 - x^2*y", "true");
    check(IsPrime, "x*z - y^2, x*w - y*z", "false");
    check(IsPrime, "x^2 - 2, y^2 - 3", "true");
    check(IsPrime, "x^2 - 2, y^2 - 8", "false");
    check(IsPrime, "x^2 + y^2", "true");
    check(IsPrime, "x^2 + y^2 % 5", "false");
    check(IsPrime, "x^2 + x + 1, y^3 + y + 1 % 2", "true");
    check(IsPrime, "0 | x", "true");
    check(IsPrime, "1 | x", "false");
    assert_eq!(check(IsPrime, "x^2", "false").zero_divisors, ["x", "x"]);
}

#[test]
fn decompositions() {
    let components = check(PrimaryDecomposition, "x^2, x*y", "[[x], [x^2, y]]")
        .components
        .unwrap();
    let marked: Vec<_> = components
        .iter()
        .map(|c| (c.prime.as_str(), c.dimension, c.embedded))
        .collect();
    assert_eq!(marked, [("[x]", 1, false), ("[x, y]", 0, true)]);
    check(
        PrimaryDecomposition,
        "x*z, y*z^2",
        "[[z], [x, y], [z^2, x]]",
    );
    check(
        PrimaryDecomposition,
        "(x^2 - 2)^2, y - x",
        "[[y^4 - 4*y^2 + 4, x - y]]",
    );
    check(PrimaryDecomposition, "1 | x", "[]");
}

#[test]
fn bad_input_is_named() {
    check_refused(
        Groebner,
        "x + sin(y)",
        "`x + sin(y)` is not a polynomial in x, y",
    );
    check_refused(Groebner, "x + a | x", "`a` is not among them");
    check_refused(Groebner, "x^2/x", "it divides by `x`");
    check_refused(Groebner, "x^(1/2)", "not a natural number");
    check_refused(Groebner, "x - sqrt(2)", "a variable of its own");
    check_refused(Groebner, "a*e - 1", "list it in `vars`");
    check_refused(Groebner, "x % 32004", "The modulus 32004 is not prime");
    check_refused(Groebner, "x/7 % 7", "denominator");
    check_refused(Groebner, "x | x, x", "twice");
    check_refused(Eliminate, "x - y; x*y", "it has `x*y`");
    check_refused(Quotient, "x", "needs `other`");
}
