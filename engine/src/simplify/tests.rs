use crate::testing::{read, with_context};
use crate::{Expr, simplify};

#[track_caller]
fn check(input: &str, assume: &[&str], expected: &str) {
    let simplest = with_context(assume, |context| {
        simplify(&Expr::from_syntax(&read(input), context)?, context)
    });
    assert_eq!(simplest.unwrap().to_string(), expected);
}

#[test]
fn fractions() {
    check("((x + h)^3 - x^3)/h", &[], "h^2 + 3*h*x + 3*x^2");
    check("(1/(x + h) - 1/x)/h", &[], "-1/(x*(h + x))");
    check("1/(1/a + 1/b)", &[], "a*b/(a + b)");
    check("(x + 1)^100 - x*(x + 1)^99", &[], "(x + 1)^99");
}

#[test]
fn radicals() {
    check("sqrt(x + 2*sqrt(x - 1))", &[], "sqrt(x - 1) + 1");
    check("sqrt(2 - 2*cos(t))", &["0 < t < pi"], "2*sin(t/2)");
    check("sqrt(7 + 4*sqrt(3)) + 1/(2 + sqrt(3))", &[], "4");
    check(
        "sqrt(10 + 2*sqrt(6) + 2*sqrt(10) + 2*sqrt(15))",
        &[],
        "sqrt(2) + sqrt(3) + sqrt(5)",
    );
    check("cbrt(2 + sqrt(5)) + cbrt(2 - sqrt(5))", &[], "1");
    check("(x - y)/(sqrt(x) - sqrt(y))", &[], "sqrt(x) + sqrt(y)");
    check("sqrt(x^2 + 2*x + 1)", &[], "abs(x + 1)");
}

#[test]
fn trigonometry() {
    check("cot(x) - tan(x)", &[], "2*cot(2*x)");
    check("cos(2*asin(x))", &[], "1 - 2*x^2");
    check("atan(x) + atan(1/x)", &["x < 0"], "-pi/2");
    check(
        "(1 - cos(2*x) + sin(2*x))/(1 + cos(2*x) + sin(2*x))",
        &[],
        "tan(x)",
    );
    check("(tan(a) + tan(b))/(1 - tan(a)*tan(b))", &[], "tan(a + b)");
    check("sin(x)/(1 + cos(x))", &[], "tan(x/2)");
    check("sqrt(1 - sin(t)^2)", &[], "abs(cos(t))");
    check("(exp(x) - exp(-x))/(exp(x) + exp(-x))", &[], "tanh(x)");
    check("4*atan(1/5) - atan(1/239)", &[], "pi/4");
    check("cos(n*pi)", &["n in Z"], "(-1)^n");
}

#[test]
fn logs_and_powers() {
    check("10^(2*log10(x))", &[], "x^2");
    check("atanh(x) - log((1 + x)/(1 - x))/2", &[], "0");
    check("log(x^2)", &[], "log(x^2)");
    check("log(x^2 - 1) - log(x - 1)", &[], "log(x + 1)");
    check("log(1/(1 + exp(-z))) - log(1 - 1/(1 + exp(-z)))", &[], "z");
    check("4^x/2^x", &[], "2^x");
    check("(x^a)^b", &["x > 0"], "x^(a*b)");
}

#[test]
fn factorials() {
    check("binomial(n, k)*k!*(n - k)!", &["n >= 0"], "factorial(n)");
    check("abs(x)*gamma(x)", &[], "abs(x)*gamma(x)");
    check("((n + 1)! - n!)/(n - 1)!", &[], "n^2");
    check(
        "binomial(n, k) + binomial(n, k + 1)",
        &[],
        "binomial(n + 1, k + 1)",
    );
    check("gamma(x)*gamma(1 - x)", &[], "pi/sin(pi*x)");
}

#[test]
fn complex_values() {
    check("i^i", &[], "exp(-pi/2)");
    check("(1/(i*w))/(1 + 1/(i*w))", &[], "1/(1 + i*w)");
    check("(z + conjugate(z))/2", &["z in C"], "re(z)");
}

#[test]
fn cases() {
    check("max(a, b) + min(a, b)", &[], "a + b");
    check("(a + b + abs(a - b))/2", &[], "max(a, b)");
    check("x^2 + y^2 + z", &["x^2 + y^2 = 1"], "z + 1");
    check("sqrt(x^2) + abs(x - 1) + 2*x", &["x < 0"], "1");
    check("piecewise((x, x >= 0), (-x, true))", &[], "abs(x)");
    check("x*sign(x)", &[], "abs(x)");
}
