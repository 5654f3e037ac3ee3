//! Tests of the points that a general method of calculus passes over: resonance, corners, cuts and edges.

use serde_json::{Value, json};

use super::{
    CheckSteps, Evaluate, Integrate, Limit, Rewrite, SolveOde, Sum, VerifyClaim, VerifyEqual,
};
use crate::testing::{check_report as check, solved};

fn over(expr: &str, var: &str, [from, to]: [&str; 2], assume: &[&str]) -> Value {
    json!({"expr": expr, "var": var, "from": from, "to": to, "assume": assume, "digits": 10})
}

#[track_caller]
fn equal(left: &str, right: &str, assume: &[&str], expected: Value) {
    check::<VerifyEqual>(
        json!({"left": left, "right": right, "assume": assume}),
        expected,
    );
}

fn verdict(verdict: &str) -> Value {
    json!({"verdict": verdict})
}

fn declined() -> Value {
    json!({"status": "declined"})
}

#[test]
fn a_finite_sum_keeps_the_divisors_that_cancel() {
    check::<Sum>(
        over("binomial(m + k, k)", "k", ["0", "n"], &[]),
        json!({"status": "solved", "conditions": null}),
    );
    for (term, range, condition) in [
        ("exp(2*pi*i*k*m/n)", ["0", "n - 1"], "sin(pi*m/n) != 0"),
        ("cos(2*pi*97*k/n)", ["1", "n"], "sin(97*pi/n) != 0"),
        ("cos(2*pi*k/n)", ["1", "n"], "n >= 2"),
        (
            "(-1)^k*binomial(n, k)*binomial(k, 30)",
            ["0", "n"],
            "n != 30",
        ),
    ] {
        check::<Sum>(
            over(term, "k", range, &["m in Z", "n in N"]),
            json!({"status": "solved", "result": "0", "conditions": [condition]}),
        );
    }
    check::<Sum>(
        over("(-1)^k*k^2*binomial(n, k)", "k", ["0", "n"], &[]),
        json!({"status": "solved", "result": "0", "conditions": ["n != 1", "n != 2"]}),
    );
    check::<Sum>(
        over("binomial(n, k)*binomial(k, 50)", "k", ["0", "n"], &[]),
        json!({"status": "solved", "conditions": ["n > 49"]}),
    );
    check::<Sum>(
        over("sum((-1)^j*binomial(k, j), j, 0, k)", "k", ["0", "n"], &[]),
        declined(),
    );
    check::<Sum>(
        over("floor(sqrt(k))", "k", ["1", "2500"], &[]),
        solved("82125"),
    );
}

#[test]
fn divergence_names_its_parameters_and_no_false_sign() {
    for (term, condition) in [
        ("k!*x^k", "x != 0"),
        ("k^k*x^k", "x != 0"),
        ("(a*k + 1)/k^2", "a != 0"),
        ("sin(a/k)", "a != 0"),
    ] {
        check::<Sum>(
            over(term, "k", ["1", "oo"], &[]),
            json!({"status": "solved", "summary": "The sum diverges.", "conditions": [condition]}),
        );
    }
}

#[test]
fn limits_mind_the_plane_and_its_cuts() {
    check::<Limit>(
        json!({"expr": "n!*x^n", "var": "n", "to": "oo"}),
        json!({"result": "oo", "conditions": ["x > 0"]}),
    );
    let in_the_plane = |expr: &str| json!({"expr": expr, "to": "0", "assume": ["z in C"]});
    check::<Limit>(in_the_plane("exp(-1/z^2)"), declined());
    check::<Limit>(in_the_plane("exp(sin(z)/z)"), solved("e"));
    check::<Limit>(
        json!({"expr": "log(-1 + i*x)", "to": "0", "side": "left"}),
        solved("-pi*i"),
    );
    check::<Limit>(
        json!({"expr": "sqrt(-1 + i*x)", "to": "0"}),
        json!({"status": "solved", "exists": false}),
    );
    check::<Limit>(json!({"expr": "n*sin(2*pi*e*n!)", "to": "oo"}), declined());
    check::<Limit>(json!({"expr": "sum(x^k, k, 0, oo)", "to": "2"}), declined());
}

#[test]
fn integrals_mind_every_corner_and_cut() {
    for (expr, range, decimal) in [
        ("exp(-x)*abs(sin(x))", ["0", "oo"], "0.5451657054"),
        ("sqrt(x^2)*exp(-x^2)*cos(x)", ["-oo", "oo"], "0.5755636165"),
        ("1/(x^3 - x - 1)", ["0", "1"], "-0.8075165290"),
        ("1/sqrt(1 + cos(x)^2)", ["0", "2*pi"], "5.244115109"),
        ("1/(i*x - 1)", ["-1", "1"], "-1.570796327"),
        ("besselj(0, x)*exp(-x)", ["0", "oo"], "0.7071067812"),
        ("sqrt(4*sin(x)^2 + cos(x)^2)", ["0", "2*pi"], "9.688448221"),
    ] {
        check::<Integrate>(
            over(expr, "x", range, &[]),
            json!({"status": "solved", "decimal": decimal}),
        );
    }
    for swinging in ["sign(sin(x))", "mod(x, 1) - 1/2"] {
        check::<Integrate>(
            over(swinging, "x", ["0", "oo"], &[]),
            json!({"result": null}),
        );
    }
    // Without `abs` it is exactly that.
    let claim = "integrate(x*exp(-20*x)*abs(sin(x)), x, 0, oo) <= 40/160801";
    check::<VerifyClaim>(json!({"claim": claim}), verdict("refuted"));
    check::<Integrate>(
        over("abs(sin(x))", "x", ["0", "n*pi"], &["n in N"]),
        solved("2*n"),
    );
    check::<Integrate>(
        over("i*exp(i*x)/(exp(i*x) - 1/2)", "x", ["0", "2*pi"], &[]),
        solved("2*pi*i"),
    );
    check::<Integrate>(
        over("integrate(abs(x - y), y, 0, 1)", "x", ["-1", "2"], &[]),
        solved("7/3"),
    );
}

#[test]
fn a_pole_with_no_closed_form_diverges() {
    for expr in ["1/(x^3 - x - 1)", "1/(exp(x) - 3*x)", "1/(cos(x) - x)^2"] {
        check::<Integrate>(
            over(expr, "x", ["0", "3/2"], &[]),
            json!({"status": "solved", "converges": false}),
        );
    }
    check::<Integrate>(
        over("sin(cos(x) - x)/(cos(x) - x)", "x", ["0", "1"], &[]),
        json!({"converges": null}),
    );
}

#[test]
fn right_integrals_pass_their_checks() {
    check::<Integrate>(over("1/(x^5 - x - 1)", "x", ["2", "oo"], &[]), declined());
    check::<Integrate>(
        over("1/(x*log(x)^p)", "x", ["2", "oo"], &[]),
        solved("log(2)^(1 - p)/(p - 1)"),
    );
    check::<Integrate>(over("f'(x)", "x", ["a", "b"], &[]), solved("f(b) - f(a)"));
    check::<Integrate>(
        over("exp(-abs(x))*exp(-i*k*x)", "x", ["-oo", "oo"], &[]),
        json!({"result": "2/(k^2 + 1)", "conditions": null}),
    );
    check::<Evaluate>(
        json!({"expr": "integrate(sin(a*x)/x, x, 0, oo)", "at": {"a": "-1"}}),
        solved("-pi/2"),
    );
}

#[test]
fn a_solution_holds_only_up_to_a_jump() {
    check::<SolveOde>(
        json!({"equations": ["y' = sqrt(1 - cos(x))"], "initial": ["y(0) = 0"]}),
        json!({"status": "solved", "conditions": ["x > 0", "x < 2*pi", "cos(x) != 1"]}),
    );
}

#[test]
fn a_recurrence_may_leave_its_first_terms_free() {
    for (equations, initial) in [
        (
            &["a(n + 2) = 2*a(n + 1)"][..],
            &["a(0) = 1", "a(1) = 5"][..],
        ),
        (&["a(n + 1) = 0*a(n) + n"], &["a(0) = 5"]),
        (
            &["a(n + 1) = (a(n) + b(n))/2", "b(n + 1) = (a(n) + b(n))/2"],
            &[],
        ),
    ] {
        check::<SolveOde>(
            json!({"equations": equations, "initial": initial}),
            declined(),
        );
    }
}

#[test]
fn a_recurrence_may_divide_its_argument() {
    check::<SolveOde>(
        json!({"equations": ["T(n) = 2*T(n/2)"]}),
        solved("T = C1*n"),
    );
    check::<SolveOde>(
        json!({"equations": ["T(n) = 2*T(n/2) + n"], "initial": ["T(1) = 1"]}),
        json!({"status": "solved", "result": "T = n*log(n)/log(2) + n", "conditions": ["n > 0", "log(n)/log(2) in Z"]}),
    );
}

#[test]
fn a_prime_is_tied_to_its_function() {
    for (left, right, assume) in [
        ("y'' + y", "0", &["y = sin(x)"][..]),
        ("y''", "2", &["y(x) = x^2"]),
        ("x'", "2*t", &["x = t^2"]),
        ("y'", "6*x*u^2", &["y = u^3", "u = x^2 + 1"]),
        ("y'", "u'*v + u*v'", &["y = u*v"]),
        ("diff(y^2, x)", "2*y*y'", &[]),
    ] {
        equal(left, right, assume, verdict("proved"));
    }
    equal("y''", "y", &["y = sin(x)"], verdict("refuted"));
    let rotation = ["x' = x*cos(a) - y*sin(a)", "y' = x*sin(a) + y*cos(a)"];
    equal("x'^2 + y'^2", "x^2 + y^2", &rotation, verdict("proved"));
    equal("x'^2 - y'^2", "x^2 + y^2", &rotation, verdict("refuted"));
    for (steps, expected) in [
        (
            &["x^2 + y^2 = 1", "2*x + 2*y*y' = 0", "y' = -x/y"][..],
            "proved",
        ),
        (&["y = x^2", "y' = 3*x"], "refuted"),
        (&["y' = y", "y = C*exp(x)"], "undecided"),
    ] {
        check::<CheckSteps>(json!({"steps": steps}), verdict(expected));
    }
}

#[test]
fn a_sum_from_zero_has_a_first_term() {
    equal(
        "sum(binomial(n, k)*x^k*y^(n - k), k, 0, n)",
        "(x + y)^n",
        &[],
        verdict("supported"),
    );
}

#[test]
fn a_claim_is_judged_at_the_edges_of_a_closed_form() {
    for (left, right, assume) in [
        ("limit(n*x/(1 + n*x), n, oo)", "1", &[][..]),
        ("limit(atan(n*x), n, oo)", "pi/2", &["x >= 0"]),
        ("sum(x^2/(1 + x^2)^k, k, 0, oo)", "1 + x^2", &[]),
        ("sum(sin(k*x)/k, k, 1, oo)", "(pi - x)/2", &["0 <= x <= pi"]),
        (
            "integrate(cos(a*x)/(1 + x^2), x, -oo, oo)",
            "pi*exp(-a)",
            &[],
        ),
        ("integrate(abs(t - 5), t, 0, x)", "5*x - x^2/2", &[]),
    ] {
        let method = "a counterexample, with values that were checked numerically";
        let expected =
            json!({"verdict": "refuted", "check": {"level": "supported", "method": method}});
        equal(left, right, assume, expected);
    }
    equal(
        "integrate(1/t^2, t, 1, x)",
        "1 - 1/x",
        &[],
        json!({"verdict": "supported", "conditions": ["x > 0"]}),
    );
}

#[test]
fn integrals_of_unknown_functions_follow_their_rules() {
    equal(
        "diff(integrate(exp(-t^2)*f(t), t, 0, x^2), x)",
        "2*x*exp(-x^4)*f(x^2)",
        &[],
        verdict("proved"),
    );
    equal(
        "diff(integrate(f(t), t, 0, x^2), x)",
        "f(x^2)",
        &[],
        verdict("refuted"),
    );
    equal(
        "integrate(f(x), x, a, b)",
        "-integrate(f(t), t, b, a)",
        &[],
        verdict("proved"),
    );
}

#[test]
fn a_report_speaks_of_what_was_written() {
    equal(
        "integrate(2*x*exp(x^2), x, 0, 2)",
        "integrate(exp(u), u, 0, 2)",
        &[],
        json!({"verdict": "refuted", "diagnosis": null}),
    );
    let summary = "Not equal: the series of `cos(x)` begins 1 - x^2/2 + x^4/24, and not 1 - x^2/2; `O(...)` stands for the rest of the series as x tends to 0 (checked numerically, not proved).";
    equal(
        "cos(x)",
        "1 - x^2/2 + O(x^5)",
        &[],
        json!({"summary": summary}),
    );
    equal(
        "sum(1/k^k, k, 1, oo)",
        "x",
        &[],
        json!({"summary": "Undecided: no closed form was found for `sum(1/k^k, k, 1, oo)`."}),
    );
    for term in ["O(x^3)", r"\mathcal{O}(x^3)"] {
        equal(
            r"\sin x",
            &format!(r"\frac{{x}}{{1}} + {term}"),
            &[],
            json!({"verdict": "supported", "warnings": null}),
        );
    }
    equal("exp(x)", "1 + x + o(x)", &[], declined());
}

#[test]
fn samples_do_not_support_an_integral_with_a_corner() {
    let integral = "integrate(abs(t - 50)*t^t, t, 1, x)";
    equal(
        integral,
        "integrate((50 - t)*t^t, t, 1, x)",
        &["1 < x < 2"],
        verdict("undecided"),
    );
}

#[test]
fn a_sum_starts_past_its_zero_terms() {
    for (term, to, result) in [
        (
            "binomial(n, k)*binomial(k, m)",
            "n",
            "2^(n - m)*binomial(n, m)",
        ),
        ("binomial(k, m)/2^k", "oo", "2"),
        ("x^k/(k - m)!", "oo", "x^m*exp(x)"),
    ] {
        check::<Sum>(
            json!({"expr": term, "var": "k", "from": "0", "to": to, "assume": ["m in N", "n in N"]}),
            json!({"status": "solved", "result": result}),
        );
    }
}

#[test]
fn a_condition_is_one_that_the_assumptions_allow() {
    check::<Sum>(
        json!({"expr": "1/(k - a)^2", "var": "k", "from": "1", "to": "oo", "assume": ["a > 1"]}),
        json!({"result": "polygamma(1, 1 - a)", "conditions": ["not (1 - a in Z)"]}),
    );
    check::<Rewrite>(
        json!({"expr": "x^(2*n) - 1", "form": "factor"}),
        json!({"status": "solved", "result": "(x^n - 1)*(x^n + 1)", "conditions": ["x > 0"]}),
    );
}

#[test]
fn an_assumed_order_bounds_a_quotient() {
    check::<Limit>(
        json!({"expr": "(a/b)^n", "var": "n", "to": "oo", "assume": ["a > 0", "b > a"]}),
        json!({"result": "0"}),
    );
}

#[test]
fn a_huge_power_of_a_fraction_gets_its_digits() {
    check::<Evaluate>(
        json!({"expr": "(1 + 1/10^6)^(10^6)", "digits": 10}),
        json!({"status": "solved", "decimal": "2.718280469"}),
    );
}

#[test]
fn a_sum_may_start_before_or_after_its_zero_terms() {
    check::<Sum>(
        over("binomial(k, m)/2^k", "k", ["1", "oo"], &["m in N"]),
        json!({"status": "solved", "result": "2 - binomial(0, m)"}),
    );
    check::<Sum>(
        over("x^k/k!", "k", ["m", "oo"], &["m in N"]),
        json!({"status": "solved", "result": "(exp(x)*lowergamma(m + 1, x) + x^m)/factorial(m)"}),
    );
    check::<VerifyClaim>(
        json!({"claim": "sum(binomial(n, k)*p^k*(1 - p)^(n - k), k, 0, n) = 1"}),
        json!({"verdict": "supported"}),
    );
}

#[test]
fn a_parameter_does_not_hide_the_jumps_of_an_integrand() {
    for integrand in ["floor(a*x/10)", "mod(a*x, 24)", "atan(tan(a*x/20))"] {
        let problem = over(integrand, "x", ["0", "1"], &[]);
        check::<Integrate>(problem, json!({"status": "declined"}));
    }
}

#[test]
fn a_solution_ends_where_its_slope_jumps_or_it_meets_a_cut() {
    let from_rest =
        |equation| json!({"equations": [equation], "initial": ["y(0) = 0", "y'(0) = 0"]});
    check::<SolveOde>(
        from_rest("y'' + y = asin(sin(x))"),
        json!({"status": "solved", "conditions": ["x > -pi/2", "x < pi/2"]}),
    );
    check::<SolveOde>(
        from_rest("y'' + y = abs(x - 1)"),
        json!({"status": "solved", "conditions": null}),
    );
    check::<SolveOde>(
        json!({"equations": ["y' = y + 1/(2 + cos(x))"], "initial": ["y(0) = 0"]}),
        json!({"status": "declined"}),
    );
    check::<SolveOde>(
        json!({"equations": ["y' = a*y/x + x^b"], "initial": ["y(-1) = -1"]}),
        json!({"status": "suspect"}),
    );
}

#[test]
fn large_powers_that_cancel_stay_exact() {
    check::<Evaluate>(
        json!({"expr": "(1/3)^60000*3^59999"}),
        json!({"result": "1/3"}),
    );
}
