use veracas_engine::definite::Divergence;
use veracas_numeric::Budget;
use veracas_parser::Side;

use super::*;
use crate::testing::{read, with_setting};
use crate::{Integrate, Level, Options, Report, Status, Verdict, VerifyEqual};

/// `problem` is the integrand in `x` and the two bounds, then any assumptions, joined by `;`.
fn run(problem: &str) -> Report<IntegrateDetails> {
    let parts: Vec<&str> = problem.split(';').collect();
    let mut call = Integrate::new(parts[0], "x").between(parts[1], parts[2]);
    call.options.assume = parts[3..].iter().map(ToString::to_string).collect();
    call.options.timeout_ms = Some(120_000);
    call.run()
}

fn check(problem: &str, expected: &str) {
    let report = run(problem);
    assert_eq!(
        report.status,
        Status::Solved,
        "{problem}: {:?}",
        report.message
    );
    let found = report.result.unwrap_or_default();
    let assumed: Vec<&str> = problem.split(';').skip(3).collect();
    let is_same = with_setting(&assumed, |setting| {
        check::same_value(&read(&found), &read(expected), setting)
            .unwrap()
            .passed()
    });
    assert!(is_same, "{problem}: {found}, not {expected}");
}

#[test]
fn splits_at_jumps_kinks_and_singular_points() {
    check("abs(x^2 - 3*x + 2); 0; 3", "11/6");
    check("x*floor(x); 0; 7/2", "91/8");
    check("1/sqrt(abs(x - 1)); 0; 5", "6");
    check("sqrt(1 - cos(2*x)); 0; 2*pi", "4*sqrt(2)");
    check("1/(1 + sin(x)^2); 0; 2*pi", "sqrt(2)*pi");
    check(
        "(x^4 - 3*x^2 + 6)/(x^6 - 5*x^4 + 5*x^2 + 4); 1; 2",
        "5*pi/4 - atan(2)",
    );
    check("1/(x*log(x)^2); 2; oo", "1/log(2)");
    check("sqrt(x); -1; 1", "2/3 + 2*i/3");
}

#[test]
fn poles_with_parameters_are_kept_off_the_line() {
    for (problem, value, condition) in [
        ("1/(x^2 + a); -oo; oo", "pi/sqrt(a)", "a > 0"),
        ("x^2/(x^2 + a)^2; -oo; oo", "pi/(2*sqrt(a))", "a > 0"),
    ] {
        let report = run(problem);
        assert_eq!(report.status, Status::Solved, "{problem}");
        assert_eq!(report.result.as_deref(), Some(value));
        assert_eq!(report.conditions, [condition]);
    }
}

#[test]
fn keeps_track_of_signs_with_parameters() {
    check("x^(2*n)*exp(-x^2); -oo; oo; n in N", "gamma(n + 1/2)");
    check(
        "sin(x)/sqrt(a - b*cos(x)); 0; pi; a > b; b > 0",
        "2*(sqrt(a + b) - sqrt(a - b))/b",
    );
}

#[test]
fn knows_the_classical_families() {
    check("exp(-x^2)*cos(2*b*x); 0; oo", "sqrt(pi)*exp(-b^2)/2");
    check("x^(a - 1)/(1 + x); 0; oo; a > 0; a < 1", "pi/sin(pi*a)");
    check("(exp(-a*x) - exp(-b*x))/x; 0; oo; a > 0; b > 0", "log(b/a)");
    check("sin(x)^3/x^3; 0; oo", "3*pi/8");
    check("cos(2*x)/(x^2 + 1); -oo; oo", "pi*exp(-2)");
    check("cos(x)/cosh(x); -oo; oo", "pi/cosh(pi/2)");
    check("log(1 + a^2*x^2)/(1 + x^2); 0; oo; a > 0", "pi*log(1 + a)");
    check("x^3/(exp(x) - 1); 0; oo", "pi^4/15");
    check("log(sin(x)); 0; pi/2", "-pi*log(2)/2");
    check("x^2/(1 + exp(x)); -1; 1", "1/3");
    check(
        "1/(a + b*cos(x)); 0; 2*pi; a > b; b > 0",
        "2*pi/sqrt(a^2 - b^2)",
    );
}

#[test]
fn nests() {
    check("integrate(x*y^2, y, 0, x); 0; 1", "1/15");
    check(
        "integrate(1, y, -sqrt(1 - x^2), sqrt(1 - x^2)); -1; 1",
        "pi",
    );
}

#[test]
fn shows_what_the_parameters_need() {
    check(
        "cos(n*x)*cos(3*x); 0; pi; n in N",
        "piecewise((pi/2, n = 3), (0, true))",
    );
    assert_eq!(run("x^n; 0; 1").conditions, ["n > -1"]);
    let report = run("exp(a*x); 0; 1");
    assert_eq!(report.conditions, ["a != 0"]);
    assert_eq!(report.details.special_cases[0].result, "1");
}

#[test]
fn finds_divergence() {
    for problem in [
        "1/x; -1; 2",
        "x; -oo; oo",
        "sin(x); 0; oo",
        "1/(x*log(x)); 2; oo",
        "cos(x)/(x^2*(x^2 + 4)); 0; oo",
    ] {
        let report = run(problem);
        assert_eq!(
            (report.status, report.details.converges),
            (Status::Solved, Some(false)),
            "{problem}"
        );
    }
}

#[test]
fn certifies_digits_where_there_is_no_closed_form() {
    let report = run("x^x; 1; 2");
    assert_eq!(report.status, Status::Declined);
    assert!(
        report
            .decimal
            .is_some_and(|decimal| decimal.starts_with("2.05044623453473"))
    );
    assert_eq!(report.details.error_bound.as_deref(), Some("1e-19"));
}

#[test]
fn a_continuous_antiderivative_is_a_proof() {
    assert_eq!(
        run("x*exp(x); 0; 1").check.map(|check| check.level),
        Some(Level::Proved)
    );
}

#[test]
fn a_claim_uses_the_closed_form() {
    let verdict = |left: &str, right: &str, assume: &[&str]| {
        let mut call = VerifyEqual::new(left, right);
        call.options.assume = assume.iter().map(ToString::to_string).collect();
        call.run().details.verdict
    };
    assert_eq!(
        verdict("integrate(x*exp(x), x, 0, 1)", "1", &[]),
        Some(Verdict::Proved)
    );
    assert_eq!(
        verdict("integrate(sin(x)/x, x, 0, oo)", "pi/2", &[]),
        Some(Verdict::Supported)
    );
    assert_eq!(
        verdict("integrate(cos(n*x)*cos(3*x), x, 0, pi)", "0", &["n in Z"]),
        Some(Verdict::Refuted)
    );
    assert_eq!(
        verdict("integrate(1/(x^2 + a^2), x, 0, oo)", "pi/(2*a)", &[]),
        Some(Verdict::Refuted)
    );
}

/// The status that an engine's answer gets. `value` is `None` for divergence at the upper bound.
fn offered(integral: &str, value: Option<&str>, antiderivative: Option<&str>) -> Status {
    let (options, budget) = (Options::default(), Budget::unhurried());
    let mut call = Call::new(&options, &budget);
    with_setting(&[], |setting| {
        let integral = integral_of(&read(integral)).unwrap();
        let expr =
            |syntax: &Syntax| Expr::from_syntax(syntax, &setting.context().unwrap()).unwrap();
        let diverges = Outcome::Diverges(Divergence {
            at: expr(&integral.to),
            side: Side::Left,
            to: None,
        });
        let found = Definite {
            outcome: value.map_or(diverges, |value| Outcome::Value(expr(&read(value)))),
            conditions: Vec::new(),
            special_cases: Vec::new(),
            cuts: Vec::new(),
            antiderivative: antiderivative.map(|text| expr(&read(text))),
        };
        let done = checked(&integral, &found, setting, &call).unwrap();
        reported(done, setting, &mut call)
            .unwrap()
            .into_report()
            .status
    })
}

#[test]
fn a_wrong_answer_is_suspect() {
    assert_eq!(
        offered("integrate(x, x, 0, 1)", Some("1/2"), None),
        Status::Solved
    );
    for (integral, value, antiderivative) in [
        ("integrate(x, x, 0, 1)", Some("1/2 + 1e-15"), None),
        ("integrate(1/x^2, x, -1, 1)", Some("-2"), Some("-1/x")),
        (
            "integrate(1/(2 + cos(x)), x, 0, 2*pi)",
            Some("0"),
            Some("2*atan(tan(x/2)/sqrt(3))/sqrt(3)"),
        ),
        ("integrate(sin(a*x)/x, x, 0, oo)", Some("pi/2"), None),
        ("integrate(sin(x), x, 0, oo)", Some("1"), None),
        ("integrate(1/x^2, x, 1, oo)", None, None),
        ("integrate(sin(x)/x, x, 1, oo)", None, None),
    ] {
        assert_eq!(
            offered(integral, value, antiderivative),
            Status::Suspect,
            "{integral}"
        );
    }
}

#[test]
fn steps_at_irrational_points_and_without_end() {
    check("floor(x^2); 0; 2", "5 - sqrt(2) - sqrt(3)");
    check("floor(x); 0; n; n in N", "n*(n - 1)/2");
    check("2^(-floor(x)); 0; oo", "2");
}

#[test]
fn inner_operations_and_the_other_order() {
    check(
        "integrate(sqrt(1 + y^3), y, sqrt(x), 1); 0; 1",
        "2*(2*sqrt(2) - 1)/9",
    );
    check("x*integrate(exp(y^3), y, 1, x); 0; 1", "(1 - e)/6");
    check(
        "integrate(sqrt(R^2 - x^2 - y^2), y, 0, sqrt(R^2 - x^2)); 0; R; R > 0",
        "pi*R^3/6",
    );
    check("sum(x^k/k, k, 1, oo); 0; 1", "1");
    assert_eq!(run("integrate(x*y, y); 0; 1").status, Status::Declined);
    for (integrand, expected) in [
        ("integrate(x*y, y)", "x^2*y^2/4"),
        ("integrate(x*y, y, 0, x)", "x^4/8"),
        ("sum(x^k/k!, k, 0, oo)", "exp(x)"),
        ("besselj(1, x)", "-besselj(0, x)"),
        ("x*besselk(0, x)", "-x*besselk(1, x)"),
    ] {
        assert_eq!(
            Integrate::new(integrand, "x").run().result.as_deref(),
            Some(expected)
        );
    }
}
