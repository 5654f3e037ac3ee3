use super::*;
use crate::testing::{read, with_context};

/// `expected` is a value, two values for the sides, "none" or "unknown".
#[track_caller]
fn check(expr: &str, to: &str, assume: &[&str], expected: &str) {
    let found = with_context(assume, |context| {
        let [expr, to] = [expr, to].map(|text| Expr::from_syntax(&read(text), context).unwrap());
        match limit(&expr, &"x".into(), &to, Side::Both, context) {
            Ok(Limit::Value(value)) => value.to_string(),
            Ok(Limit::Sides(left, right)) => format!("{left}, {right}"),
            Ok(Limit::Oscillates) => "none".into(),
            Err(_) => "unknown".into(),
        }
    });
    assert_eq!(found, expected, "{expr}");
}

#[test]
fn orders_scales_of_growth() {
    check("(sin(tan(x)) - tan(sin(x)))/x^7", "0", &[], "-1/30");
    check("exp(x - exp(-x)) - exp(x)", "oo", &[], "-1");
    check("(2^x + 3^x)^(1/x)", "oo", &[], "3");
    check("cbrt(x^3 + x^2) - x", "-oo", &[], "1/3");
    check(
        "exp(exp(exp(x + exp(-x))))/exp(exp(exp(x)))",
        "oo",
        &[],
        "oo",
    );
    check(
        "x*log(x)*log(x*exp(x) - x^2)^2/log(log(x^2 + 2*exp(exp(3*x^3*log(x)))))",
        "oo",
        &[],
        "1/3",
    );
}

#[test]
fn expands_special_functions() {
    check("x/factorial(x)^(1/x)", "oo", &[], "e");
    check("gamma(x) - 1/x", "0", &[], "-EulerGamma");
    check("Si(x)", "oo", &[], "pi/2");
    check("harmonic(x) - log(x)", "oo", &[], "EulerGamma");
}

#[test]
fn tells_no_limit_from_none_found() {
    check("floor(x)", "2", &[], "1, 2");
    check("x*sin(x)", "oo", &[], "none");
    check("x*(1 + sin(x))", "oo", &[], "none");
    check("x*(2 + sin(x))", "oo", &[], "oo");
    check("sin(pi*x)", "oo", &[], "none");
    check("sin(pi*x)", "oo", &["x in Z"], "0");
    check("(1 + (-1)^x/x)^x", "oo", &["x in Z"], "none");
    check("1/(x*sin(x))", "oo", &["x in Z"], "unknown");
    for unbounded in [
        "tan(x)/x",
        "exp(-x)/(sin(x) + 1/x)",
        "log(abs(sin(x)))/x",
        "gamma(sin(x))/x",
    ] {
        check(unbounded, "oo", &[], "unknown");
    }
    check("1/(x*(2 + sin(x)))", "oo", &[], "0");
    check("tan(x)", "oo", &[], "none");
    check("a*x", "oo", &[], "unknown");
    check("a^x", "oo", &["abs(a) < 1"], "0");
    check("conjugate(x)/x", "0", &["x in C"], "unknown");
}
