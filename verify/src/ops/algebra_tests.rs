//! Tests of `simplify`, `rewrite`, `differentiate` and `evaluate`.

use serde_json::json;

use super::differentiate::check_derivative;
use super::entries::Rewritten;
use super::{Differentiate, Evaluate, Rewrite, Simplify};
use crate::call::Call;
use crate::operation::Options;
use crate::testing::{check_report as check, read, solved, with_setting};
use crate::{Status, check};

#[test]
fn simplify_keeps_conditions_and_never_lengthens() {
    check::<Simplify>(
        json!({"expr": "(x^2 - 1)/(x - 1)"}),
        json!({"result": "x + 1", "conditions": ["x != 1"]}),
    );
    check::<Simplify>(
        json!({"expr": "[x + x, 2 = y*y]"}),
        solved("[2*x, 2 = y^2]"),
    );
    check::<Simplify>(json!({"expr": "1 + x"}), json!({"status": "unchanged"}));
    check::<Simplify>(
        json!({"expr": "2^100"}),
        json!({"status": "unchanged", "result": "2^100"}),
    );
    check::<Simplify>(
        json!({"expr": "(x + 1)^2", "alternatives": true}),
        json!({"alternatives": ["x^2 + 2*x + 1"]}),
    );
}

#[test]
fn simplify_cancels_and_reduces_roots_at_some_length() {
    for (expr, result) in [
        ("sqrt(8)", "2*sqrt(2)"),
        ("(x^3 - 8)/(x^2 - 4)", "(x^2 + 2*x + 4)/(x + 2)"),
    ] {
        check::<Simplify>(json!({"expr": expr}), solved(result));
    }
    for expr in ["sqrt(2*x)", "(x^100 - 1)/(x - 1)"] {
        check::<Simplify>(json!({"expr": expr}), json!({"status": "unchanged"}));
    }
}

#[test]
fn evaluate_rounds_large_constants_and_takes_infinity() {
    for (expr, result) in [
        (
            "floor((1 + sqrt(2))^100)",
            "189482250299273866835746159841800035873",
        ),
        ("mod(floor(10^30*pi), 10)", "9"),
        ("atan(oo) + 1/oo", "pi/2"),
        ("1 - oo", "-oo"),
    ] {
        check::<Evaluate>(json!({"expr": expr}), solved(result));
    }
}

#[test]
fn one_convention_warns_once() {
    let report = Evaluate::new("sin(30)^2 + cos(30)^2").run();
    assert_eq!(report.warnings.len(), 1);
}

#[test]
fn a_norm_has_no_corner_on_an_axis() {
    check::<Differentiate>(
        json!({"expr": ["norm([x, y])"], "var": ["x"]}),
        json!({"result": "x/sqrt(x^2 + y^2)", "conditions": null}),
    );
}

#[test]
fn rewrite_gives_each_form() {
    for (form, expr, result) in [
        ("expand", "(x + 1/x)^2", "x^2 + 2 + 1/x^2"),
        ("expand", "cos(x + y)", "cos(x)*cos(y) - sin(x)*sin(y)"),
        ("factor", "2 - 2*x^3", "-2*(x - 1)*(x^2 + x + 1)"),
        ("factor", "exp(2*x) - 1", "(exp(x) - 1)*(exp(x) + 1)"),
        ("together", "x/2 + y/3", "(3*x + 2*y)/6"),
        ("apart", "2/(x^2 - 1)", "1/(x - 1) - 1/(x + 1)"),
        ("collect", "a*x + b*x + x^2 + c", "x^2 + (a + b)*x + c"),
        ("horner", "2*x^3 - x^2 + 7", "x^2*(2*x - 1) + 7"),
        ("collect", "a*x*sin(x) + x*sin(x)", "(a + 1)*x*sin(x)"),
        (
            "apart",
            "exp(-x)/(x*(x + 1))",
            "exp(-x)/x - exp(-x)/(x + 1)",
        ),
        ("exp", "2*cosh(x)", "exp(x) + exp(-x)"),
        ("trig", "exp((1 + i)*x)", "exp(x)*cos(x) + i*exp(x)*sin(x)"),
    ] {
        check::<Rewrite>(
            json!({"expr": expr, "form": form, "var": "x"}),
            solved(result),
        );
    }
    check::<Rewrite>(
        json!({"expr": "x^2 + y", "form": "substitute", "at": {"x": "y", "y": "1 + 1"}}),
        solved("y^2 + (1 + 1)"),
    );
    check::<Rewrite>(
        json!({"expr": "1/(s*(s + a))", "form": "apart", "var": "s"}),
        json!({"status": "solved", "conditions": ["a != 0"]}),
    );
    check::<Rewrite>(
        json!({"expr": "x^2 + 1", "form": "factor", "modulus": "5"}),
        solved("(x + 2)*(x + 3)"),
    );
    check::<Rewrite>(
        json!({"expr": "x^2 + 1", "form": "factor", "modulus": "6"}),
        json!({"status": "failed"}),
    );
}

#[test]
fn differentiate_gives_arrays_and_conditions() {
    check::<Differentiate>(
        json!({"expr": ["abs(x)^2"]}),
        json!({"result": "2*x", "conditions": null}),
    );
    check::<Differentiate>(
        json!({"expr": ["integrate(exp(-t^2), t, 0, x^2)"]}),
        solved("2*x*exp(-x^4)"),
    );
    check::<Differentiate>(
        json!({"expr": ["x*y", "x + y"], "var": ["x", "y"]}),
        solved("[[y, x], [1, 1]]"),
    );
    check::<Differentiate>(
        json!({"expr": ["x^2*y"], "var": ["x", "y"], "order": 2}),
        solved("[[2*y, 2*x], [2*x, 0]]"),
    );
    check::<Differentiate>(
        json!({"expr": ["abs(x)"]}),
        json!({"result": "sign(x)", "conditions": ["x != 0"]}),
    );
    check::<Differentiate>(
        json!({"expr": ["log(x)"]}),
        json!({"result": "1/x", "conditions": ["x > 0"]}),
    );
}

#[test]
fn evaluate_is_exact_or_says_why_not() {
    check::<Evaluate>(json!({"expr": "0.1 + 0.2 = 0.3"}), solved("true"));
    check::<Evaluate>(
        json!({"expr": "diff(x^3, x)", "at": {"x": "2"}}),
        solved("12"),
    );
    check::<Evaluate>(
        json!({"expr": "det(A)", "at": {"A": "[[1, 2], [3, 4]]"}}),
        solved("-2"),
    );
    check::<Evaluate>(
        json!({"expr": "9^9^9", "digits": 5}),
        json!({"status": "solved", "decimal": "4.2812e369693099"}),
    );
    check::<Evaluate>(
        json!({"expr": "x/x", "at": {"x": "0"}}),
        json!({"status": "failed"}),
    );
    check::<Evaluate>(
        json!({"expr": "diff(abs(x), x)", "at": {"x": "0"}}),
        json!({"status": "declined"}),
    );
}

#[test]
fn a_wrong_answer_is_suspect() {
    with_setting(&[], |setting| {
        let options = Options::default();
        let mut call = Call::new(&options, setting.budget);
        let status = |result: Rewritten, call: &Call| {
            result
                .answer((), setting, call)
                .unwrap()
                .into_report()
                .status
        };
        for (input, wrong) in [
            ("sqrt(x^2)", "x"),
            ("log(x^2)", "2*log(x)"),
            ("[x + x, y + y]", "[2*x, y]"),
            ("[x, x + x]", "[x]"),
            ("1/3", "0.3333333333333333333333"),
        ] {
            let result = Rewritten::check(&read(input), &read(wrong), setting, &mut call).unwrap();
            assert_eq!(status(result, &call), Status::Suspect, "{input}");
        }
        let slope = check_derivative(
            &read("abs(x)"),
            &[("x".into(), 1)],
            &read("1"),
            setting,
            &call,
        )
        .unwrap();
        assert_eq!(status(slope, &call), Status::Suspect);
        let factors = check::congruent(
            &read("x^2 + 1"),
            &read("(x + 1)^2"),
            5,
            &setting.context().unwrap(),
        );
        assert!(!factors.unwrap().passed());
    });
}
