use super::Signs;
use crate::Expr;
use crate::testing::{read, with_context};

#[track_caller]
fn check(input: &str, assume: &[&str], expected: Signs) {
    let signs = with_context(assume, |context| {
        context.signs(&Expr::from_syntax(&read(input), context).unwrap())
    });
    assert_eq!(signs, expected, "{input}");
}

fn is_integer(input: &str, assume: &[&str]) -> bool {
    with_context(assume, |context| {
        context.is_integer(&Expr::from_syntax(&read(input), context).unwrap())
    })
}

#[test]
fn signs_follow_from_bounds() {
    check("3*x - 1", &["x >= 1/3"], Signs::NON_NEGATIVE);
    check("1 - x^2", &["abs(x) < 1"], Signs::POSITIVE);
    check("a", &["a > b", "b > c", "c >= 0"], Signs::POSITIVE);
    check("n - 1", &["n in Z", "n > 0"], Signs::NON_NEGATIVE);
    check("1/x", &["x >= 0"], Signs::POSITIVE);
    check("cos(t)", &["pi/2 < t < pi"], Signs::NEGATIVE);
    check("x^2 + x + 1", &[], Signs::POSITIVE);
    check("exp(pi) - pi^e", &[], Signs::POSITIVE);
}

#[test]
fn signs_claim_nothing_uncertain() {
    check("x*y", &["x > 0"], Signs::REAL);
    check("sin(t)", &["0 < t < 4"], Signs::REAL);
    check("z^2", &["z in C"], Signs::ANY);
    check("sqrt(1 - sqrt(3))", &[], Signs::NON_REAL);
}

#[test]
fn knows_integers() {
    assert!(is_integer("n*(n + 1)/2", &["n in Z"]));
    assert!(is_integer("(n^2 - 1)/8", &["mod(n, 2) = 1"]));
    assert!(!is_integer("n*(n + 2)/2", &["n in Z"]));
    assert!(!is_integer("2^n", &["n in Z"]));
}
