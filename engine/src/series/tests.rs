use super::*;
use crate::testing::{read, with_context};

#[track_caller]
fn check(expr: &str, at: &str, order: i64, expected: &str) {
    let found = with_context(&[], |context| {
        let [expr, at] = [expr, at].map(|text| Expr::from_syntax(&read(text), context).unwrap());
        let series = expansion(&expr, &"x".into(), &at, Side::Right, order, context).unwrap();
        let remainder = series.remainder_size().map(|size| format!(" + O({size})"));
        format!("{}{}", series.to_syntax(), remainder.unwrap_or_default())
    });
    assert_eq!(found, expected);
}

#[test]
fn expands_at_regular_and_singular_points() {
    check(
        "x^3 + 2*x",
        "1",
        5,
        "3 + 5*(x - 1) + 3*(x - 1)^2 + (x - 1)^3",
    );
    check(
        "1/(exp(x) - 1)",
        "0",
        4,
        "1/x - 1/2 + x/12 - x^3/720 + O(x^5)",
    );
    check("sqrt(sin(x))", "0", 4, "sqrt(x) - x^(5/2)/12 + O(x^(9/2))");
    check("x^x", "0", 1, "1 + x*log(x) + O(x^2*log(x)^2)");
    check("f(x)", "0", 1, "f(0) + x*f'(0) + O(x^2)");
}

#[test]
fn expands_at_infinity() {
    check(
        "sqrt(1 + x^2)",
        "-oo",
        3,
        "-x - 1/(2*x) + 1/(8*x^3) + O(1/x^4)",
    );
    check(
        "atan(x) + exp(-x)",
        "oo",
        3,
        "pi/2 - 1/x + 1/(3*x^3) + O(1/x^4)",
    );
}
