//! Plain text and Unicode, as input and the canonical text it means.

use veracas_parser::{Dialect, Options, Source, parse, read};

#[track_caller]
fn check(input: &str, expected: &str) {
    crate::check_in(Dialect::Auto, input, expected);
}

#[test]
fn arithmetic() {
    check("x**2+2x+1", "x^2 + 2*x + 1");
    check("-x^2 - -y", "-x^2 - (-y)");
    check("a^b^c + 2^-3*4", "a^(b^c) + 2^(-3)*4");
    check("(a)(b) + x(x+1)^2 + f(x)", "a*b + x*(x + 1)^2 + f(x)");
    check("0.50 + .5e-20 + 1e25 + 007", "0.50 + 5e-21 + 1e25 + 7");
    check(
        "||x|-1| + 2|y| + n!",
        "abs(abs(x) - 1) + 2*abs(y) + factorial(n)",
    );
    check("-7 mod 3", "mod(-7, 3)");
    check(
        "x/√(x² + 1) − 2πθ₁ ± 30°",
        "x/sqrt(x^2 + 1) - 2*pi*theta_1 ± 30*pi/180",
    );
}

#[test]
fn functions_and_binders() {
    check(
        "sin^2 x + sin^-1(x) + ln 2 + log10(x)",
        "sin(x)^2 + asin(x) + log(2) + log(x, 10)",
    );
    check("diff(f(x, y), x, 2, y)", "diff(diff(f(x, y), x, 2), y)");
    check(
        "Integral(x, (x, 0, 1)) + limit(1/x, x, 0, dir='+')",
        "integrate(x, x, 0, 1) + limit(1/x, x, 0, right)",
    );
    check("y' = y(1 - y) + y(0)", "y' = y*(1 - y) + y(0)");
    check(
        "Piecewise((x, x > 0), (0, True))",
        "piecewise((x, x > 0), (0, true))",
    );
}

#[test]
fn formulas_and_sets() {
    check("!(a || b) && c → d", "not (a or b) and c => d");
    check("x ∈ (0,1) ∪ [2,∞)", "x in (0, 1) union [2, oo)");
    check("n in Z+", "n in Z and n > 0");
    check("[[1],[2]]*[a+b]", "[[1], [2]]*(a + b)");
}

#[test]
fn assumptions_in_words() {
    for (input, expected) in [
        ("n is an integer", "n in Z"),
        (
            "a and b are positive real numbers",
            "a > 0 and a in R and b > 0 and b in R",
        ),
        ("x, a positive", "x > 0 and a > 0"),
        ("a, b > 0", "a > 0 and b > 0"),
        ("k odd", "k in Z and mod(k, 2) = 1"),
        ("n in integers", "n in Z"),
        (r"n \text{ is a positive integer}", "n > 0 and n in Z"),
        (r"m, n \in \mathbb{N}", "m in N and n in N"),
    ] {
        let reading = read(&[Source::Assumption(input)], &Options::default()).unwrap();
        assert_eq!(reading.parsed[0].syntax.to_string(), expected);
    }
}

#[test]
fn a_bound_constant_is_a_variable_in_the_whole_call() {
    let sources = [
        Source::Expression("i*e"),
        Source::Expression("sum(i, i, 1, 3)"),
    ];
    let reading = read(&sources, &Options::default()).unwrap();
    assert_eq!(reading.parsed[0].syntax.variables().len(), 1);
    assert_eq!(reading.scope.print(&parse("2*i").unwrap()), "2*sqrt(-1)");
}

#[test]
fn notation_from_paper() {
    check("2.*𝑥𝑦² + abs 𝜋", "2*x*y^2 + abs(pi)");
    check("x = 1, x = 2", "x = 1 or x = 2");
    check("d/dx sin(x)*x", "diff(sin(x)*x, x)");
    check(
        "d^2y/dx^2 = dy/dx + y",
        "diff(y(x), x, 2) = diff(y(x), x) + y(x)",
    );
    check("atan(dy/dx)", "atan(dy/dx)");
    check(
        "∫_0^1 x² dx + ∑_{k=1}^{n} k",
        "integrate(x^2, x, 0, 1) + sum(k, k, 1, n)",
    );
    check("lim_{x->0} sin(x)/x", "limit(sin(x)/x, x, 0)");
    check(
        "log_2(8) + log₂ x + log_price",
        "log(8, 2) + log(x, 2) + log_price",
    );
    check("17 ≡ 2 (mod 5)", "mod(17, 5) = mod(2, 5)");
    check("x = 2 or -2", "x = 2 or x = -2");
    check("2½ + 1,000,000", "2 + 1/2 + 1000000");
    check("101_2", "1*2^2 + 0*2 + 1");
    check("x[0] + gcd(12,100)", "x_0 + gcd(12, 100)");
    check("5 cm", "5 [cm]");
    check("\u{feff}```\r\nx\u{a0}+ 1\r\n- 2\r\n```", "x + 1 - 2");
}

#[test]
fn names_have_one_spelling() {
    for (input, expected) in [
        (r"\theta", "theta"),
        ("θ₁", "theta_1"),
        ("x_{1}", "x_1"),
        (r"V_\text{out}", "V_out"),
        ("Δt", "Delta_t"),
    ] {
        assert_eq!(veracas_parser::name(input).as_deref(), Ok(expected));
    }
    assert!(veracas_parser::name("x + 1").is_err());
}

#[test]
fn one_text_settles_how_another_is_read() {
    for (texts, expected) in [
        ([r"\frac{x}{y}", "xy + 1"], "x*y + 1"),
        (["(1, 2]", "(1, 2)"], "open_interval(1, 2)"),
        (["a + 1", "a(b + c)"], "a*(b + c)"),
    ] {
        let reading = read(&texts.map(Source::Expression), &Options::default()).unwrap();
        assert_eq!(reading.parsed[1].syntax.to_string(), expected);
    }
}
