//! Each trap, with its other reading, and the clean spellings that must not set it.

use veracas_parser::{Dialect, Options, Source, read};

/// `input` sets the trap `code`, loudly or not, whose other reading is `meant`.
#[track_caller]
fn check(input: &str, code: &str, loud: bool, meant: &str) {
    let parsed = crate::read_one(Source::Expression(input), Dialect::Auto).unwrap();
    let trap = parsed
        .traps
        .iter()
        .find(|trap| trap.code.code() == code)
        .unwrap_or_else(|| panic!("{input} sets no {code}"));
    assert_eq!(!trap.quiet, loud, "{input}");
    assert_eq!(
        trap.reread(&parsed.syntax)
            .map(|reread| reread.to_string())
            .unwrap_or_default(),
        meant
    );
}

#[test]
fn loud_traps() {
    for (input, code, meant) in [
        ("x2 + x + 3x2", "trailing-digit", "x^2 + x + 3*x^2"),
        ("(a+b)2", "trailing-digit", "(a + b)^2"),
        ("1/2x + 1/3y", "ambiguous-division", "1/(2*x) + 1/(3*y)"),
        ("a/b(c+d)*b", "ambiguous-division", "a/(b*(c + d))*b"),
        ("e^2x", "ambiguous-exponent", "e^(2*x)"),
        ("x^1/2", "ambiguous-exponent", "x^(1/2)"),
        (r"2 \cdot x^10", "ambiguous-exponent", "2*x^10"),
        ("sin 2x cos x", "ambiguous-argument", "sin(2)*x*cos(x)"),
        (r"\sin x/2", "ambiguous-argument", "sin(x/2)"),
        ("sinx + ln2", "ambiguous-argument", "sin(x) + log(2)"),
        (r"\ln(x+1)^2", "ambiguous-argument", "log(x + 1)^2"),
        ("$3e-8$", "ambiguous-exponent", ""),
        ("C(5, 2)", "unknown-function", "binomial(5, 2)"),
        ("n!=120", "ambiguous-argument", ""),
        (r"\sum_{k=1}^n k + k^2", "ambiguous-argument", ""),
        ("sqr(x)", "unknown-function", "sqrt(x)"),
        ("xsin(x)", "unknown-function", "x*sin(x)"),
        ("a(b+c)", "unknown-function", "a*(b + c)"),
        (
            "xy^2 + xy + x + y",
            "joined-variables",
            "x*y^2 + x*y + x + y",
        ),
        ("a*d + b*e + c*f", "reserved-constant", "a*d + b*e + c*f"),
        ("E^x + exp(I*pi)", "reserved-constant", "e^x + exp(i*pi)"),
        (
            "log(100) + log(0.1)",
            "log-base",
            "log(100, 10) + log(0.1, 10)",
        ),
        (
            "sin(30) + cos(7)",
            "degrees",
            "sin(30*pi/180) + cos(7*pi/180)",
        ),
        ("(-8)^(2/3)", "principal-root", "cbrt(-8)^2"),
        ("15,600", "ambiguous-comma", "[15, 600]"),
        ("3,14", "ambiguous-comma", ""),
        (r"x \quad \text{(for now)}", "ignored-remark", ""),
    ] {
        check(input, code, true, meant);
    }
}

#[test]
fn quiet_traps() {
    check("log(x) + ln(x)", "log-base", false, "log(x, 10) + log(x)");
    check("x^3/2", "ambiguous-exponent", false, "x^(3/2)");
    check("2ab", "joined-variables", false, "2*(a*b)");
}

#[test]
fn clean_spellings_draw_no_warning() {
    for input in [
        "x1 + x2 + x",
        "(1/2)x + 1/(2x) + 1/2*x",
        "1/2 m v^2",
        "e^(2x) + 3x^2y + x^2/2",
        "sin(2x) cos x",
        r"\sin 2x \cos x",
        r"3^2(3) + t(3) + t",
        "f(x+1) + y(t)",
        "a(n+1) = 2a(n)",
        "mass*g + alpha",
        "a*e^(b*x) + c + d",
        "E*I*x^2",
        "I*exp(-I*R)",
        "ln(100) + log(x)/log(10)",
        "sin(30°) + sin(1)",
        "cbrt(-8) + (-1)^n",
        "3, 14",
    ] {
        let parsed = crate::read_one(Source::Expression(input), Dialect::Auto).unwrap();
        assert_eq!(crate::warnings(&parsed), [""; 0], "{input}");
    }
}

#[test]
fn a_declared_name_is_meant() {
    let options = Options {
        dialect: Dialect::Plain,
        symbols: &["xy", "x2", "e"],
    };
    let reading = read(&[Source::Expression("xy + x2 + x + y + d*e*f")], &options).unwrap();
    assert!(reading.parsed[0].traps.is_empty());
}

#[test]
fn the_advice_is_in_the_dialect_of_the_input() {
    for (input, message) in [
        (
            "1/2x",
            "`1/2x` was read as `(1/2)*x`. If you meant `1/(2*x)`, write that.",
        ),
        (
            "$2^10$",
            "`2^10` was read as `(2^1)*0`. If you meant `2^{10}`, write that.",
        ),
    ] {
        let parsed = crate::read_one(Source::Expression(input), Dialect::Auto).unwrap();
        assert_eq!(parsed.traps[0].message, message);
    }
}
