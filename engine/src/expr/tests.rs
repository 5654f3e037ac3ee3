use crate::Stop;
use crate::testing::{read, with_context};
use veracas_numeric::Exhausted;

use super::Expr;

fn built(input: &str) -> Result<Expr, Stop> {
    with_context(&[], |context| Expr::from_syntax(&read(input), context))
}

#[track_caller]
fn check(input: &str, expected: &str) {
    assert_eq!(built(input).unwrap().to_string(), expected);
}

#[test]
fn writes_in_the_conventional_order() {
    check("1 + 2*x + x^2", "x^2 + 2*x + 1");
    check("b^2 + 2*b*a + a^2", "a^2 + 2*a*b + b^2");
    check("-4*a*c + b^2", "b^2 - 4*a*c");
    check("1/f/C/pi/2", "1/(2*pi*C*f)");
    check("4*i + 3", "3 + 4*i");
    check("e^x*e^y", "exp(x + y)");
    check("1/sqrt(2*pi)", "1/sqrt(2*pi)");
    check("1.05^(1/12)", "(21/20)^(1/12)");
}

#[test]
fn normalises_numeric_radicals() {
    check("1/sqrt(2)", "sqrt(2)/2");
    check("sqrt(6)*sqrt(10)", "2*sqrt(15)");
    check(
        "sqrt(1000003*1000033)*sqrt(1000003)",
        "1000003*sqrt(1000033)",
    );
    check("sqrt(-12)", "2*sqrt(3)*i");
    check("cbrt(-54)", "-3*2^(1/3)");
}

#[test]
fn keeps_what_depends_on_a_sign() {
    for text in [
        "sqrt(x^2)",
        "sqrt(x*y)",
        "log(x^2)",
        "log(exp(x))",
        "(x^a)^b",
        "asin(sin(x))",
        "acot(-x)",
    ] {
        check(text, text);
    }
}

#[test]
fn knows_special_values() {
    check("sin(7*pi/6) + cos(x + pi/2)", "-sin(x) - 1/2");
    check("acos(-1/2) + atan(2 - sqrt(3))", "3*pi/4");
    check("log(8, 4)", "3/2");
    check("gamma(-3/2)", "4*sqrt(pi)/3");
    check("zeta(4)", "pi^4/90");
    check("zeta(-1) + binomial(1/2, 2) + fibonacci(10)", "1315/24");
    check("sum(k^2, k, 1, 10)", "385");
}

#[test]
fn finds_undefined_values() {
    for text in [
        "0/(x - x)",
        "0*log(0)",
        "tan(7*pi/2)",
        "oo - oo",
        "gamma(0)",
        "piecewise((1, 2 < 1))",
    ] {
        assert!(matches!(built(text), Err(Stop::Undefined(_))), "{text}");
    }
    check("piecewise((1/0, 2 < 1), (x, true))", "x");
}

#[test]
fn predicts_huge_numbers() {
    for text in ["9^9^9", "(2*x)^(10^30)", "factorial(10^12)", "1e999999999"] {
        assert_eq!(
            built(text),
            Err(Stop::Exhausted(Exhausted::Memory)),
            "{text}"
        );
    }
    check("(-1)^(10^30 + 1)", "-1");
}

#[test]
fn substitution_captures_nothing() {
    let root = built("root_of(x^5 - x - a, x, 0)").unwrap();
    assert_eq!(root.substitute("x", &Expr::one()), root);
    assert_eq!(
        root.substitute("a", &Expr::symbol("x")).to_string(),
        "root_of(x1^5 - x - x1, x1, 0)"
    );
}

#[test]
fn carries_out_derivatives() {
    check("diff(f(x^2), x)", "2*x*f'(x^2)");
    check("diff(x*exp(x), x, 30)", "x*exp(x) + 30*exp(x)");
    check(
        "diff(max(x, x^2), x)",
        "piecewise((1, x >= x^2), (2*x, true))",
    );
}
