//! Tests of `limit`, `series` and `sum`, of their checks, and of their use inside claims.

use serde_json::{Value, json};
use veracas_parser::Side;

use super::{CheckSteps, Evaluate, Limit, Series, Sum, VerifyEqual};
use crate::answer::Answer;
use crate::check::approach::{self, Approach, Endless};
use crate::check::{self, Checked};
use crate::report::{NoDetails, Status};
use crate::setting::Setting;
use crate::testing::{check_report as check, read, solved, with_setting};

fn sum(term: &str, from: &str, to: &str) -> Value {
    json!({"expr": term, "var": "k", "from": from, "to": to, "digits": 12})
}

fn product(term: &str, from: &str, to: &str) -> Value {
    json!({"expr": term, "var": "k", "from": from, "to": to, "product": true})
}

#[test]
fn limits_say_their_side_and_conditions() {
    let limit = |expr: &str, to: &str| json!({"expr": expr, "var": "x", "to": to});
    check::<Limit>(limit("x*log(x)", "0"), solved("0"));
    check::<Limit>(limit("gamma(x + 1/2)/gamma(x)/sqrt(x)", "oo"), solved("1"));
    check::<Limit>(
        limit("sin(a*x)/sin(b*x)", "0"),
        json!({"result": "a/b", "conditions": ["b != 0"]}),
    );
    for (expr, to) in [("abs(x)/x", "0"), ("sin(1/x)", "0"), ("(-1)^x", "oo")] {
        check::<Limit>(
            limit(expr, to),
            json!({"status": "solved", "exists": false, "result": null}),
        );
    }
    check::<Limit>(limit("a*x", "oo"), json!({"status": "declined"}));
    check::<Limit>(limit("x", "x + 1"), json!({"status": "failed"}));
}

#[test]
fn a_series_names_its_remainder_and_its_side() {
    check::<Series>(
        json!({"expr": "sin(x)", "order": 3}),
        json!({"result": "x - x^3/6", "remainder": "O(x^4)", "conditions": null}),
    );
    check::<Series>(
        json!({"expr": "abs(x)"}),
        json!({"result": "x", "conditions": ["x > 0"]}),
    );
    check::<Series>(
        json!({"expr": "erfc(x)*exp(x^2)", "at": "oo", "order": 2}),
        solved("1/(sqrt(pi)*x)"),
    );
    check::<Series>(json!({"expr": "exp(1/x)"}), json!({"status": "declined"}));
}

#[test]
fn finite_sums_and_products_get_formulas() {
    check::<Sum>(sum("k^2", "1", "10^6"), solved("333333833333500000"));
    check::<Sum>(
        sum("x^k", "0", "n"),
        json!({"status": "solved", "conditions": ["x != 1"]}),
    );
    check::<Sum>(
        sum("1/(sqrt(k) + sqrt(k + 1))", "1", "n"),
        solved("sqrt(n + 1) - 1"),
    );
    check::<Sum>(
        sum("harmonic(k)", "1", "n"),
        solved("(n + 1)*harmonic(n) - n"),
    );
    check::<Sum>(
        sum("(-1)^k*binomial(n, k)", "0", "n"),
        json!({"result": "0", "conditions": ["n >= 1"]}),
    );
    check::<Sum>(
        sum("binomial(n, k)*a^k*b^(n - k)", "0", "n"),
        solved("(a + b)^n"),
    );
    check::<Sum>(
        sum("(-1)^(k + 1)*binomial(n, k)/k", "1", "n"),
        solved("harmonic(n)"),
    );
    check::<Sum>(
        sum("binomial(k, m)", "m", "n"),
        solved("binomial(n + 1, m + 1)"),
    );
    check::<Sum>(product("1 + 1/k", "1", "n"), solved("n + 1"));
}

#[test]
fn series_converge_or_do_not() {
    check::<Sum>(
        sum("1/(k^2*binomial(2*k, k))", "1", "oo"),
        solved("pi^2/18"),
    );
    check::<Sum>(
        sum("(-1)^k/(k^2 + 1)", "0", "oo"),
        solved("1/2 + pi*csch(pi)/2"),
    );
    check::<Sum>(sum("catalan(k)/4^k", "0", "oo"), solved("2"));
    check::<Sum>(
        sum("1/k^s", "1", "oo"),
        json!({"result": "zeta(s)", "conditions": ["s > 1"]}),
    );
    check::<Sum>(product("1 + 1/k^2", "1", "oo"), solved("sinh(pi)/pi"));
    for term in ["1/(k*log(k))", "sin(k)", "(-2)^k"] {
        check::<Sum>(
            sum(term, "2", "oo"),
            json!({"status": "solved", "converges": false}),
        );
    }
    check::<Sum>(sum("1/(k*(k - 5))", "1", "oo"), json!({"status": "failed"}));
}

#[test]
fn digits_stand_in_for_a_closed_form() {
    for (term, decimal) in [("1/k^k", "1.29128599706"), ("log(k)/k^2", "0.937548254316")] {
        check::<Sum>(
            sum(term, "1", "oo"),
            json!({"status": "declined", "converges": true, "decimal": decimal}),
        );
    }
}

#[test]
fn claims_rest_on_their_values() {
    let verdict = |left: &str, right: &str, verdict: &str| {
        check::<VerifyEqual>(
            json!({"left": left, "right": right}),
            json!({"verdict": verdict}),
        );
    };
    verdict("limit(sin(x)/x, x, 0)", "1", "supported");
    verdict("limit(abs(x)/x, x, 0)", "1", "refuted");
    verdict("sum(k, k, 1, oo)", "-1/12", "refuted");
    verdict("sum((-1)^k, k, 0, oo)", "1/2", "refuted");
    verdict("sum(k^3, k, 1, n)", "sum(k, k, 1, n)^2", "proved");
    verdict("sum(floor(k*tanh(pi))/10^k, k, 1, oo)", "1/81", "undecided");
    check::<CheckSteps>(
        json!({"steps": ["limit((x + sin(x))/x, x, oo)", "limit(1 + cos(x), x, oo)"]}),
        json!({"first_invalid": 1}),
    );
    check::<Evaluate>(
        json!({"expr": "limit(sum(k, k, 1, n)/n^2, n, oo)"}),
        solved("1/2"),
    );
    check::<Evaluate>(
        json!({"expr": "sum(x^k, k, 0, n)", "at": {"x": "1", "n": "4"}}),
        solved("5"),
    );
}

#[test]
fn a_wrong_answer_is_suspect() {
    #[track_caller]
    fn rejects(assume: &[&str], check: impl FnOnce(&Setting) -> Checked) {
        let answer = Answer::checked(with_setting(assume, check), NoDetails {});
        let report = answer.into_report();
        assert_eq!(report.status, Status::Suspect, "{:?}", report.check);
    }
    let towards = |to: &str| Approach {
        var: "x".into(),
        to: read(to),
        side: Side::Right,
        is_sequence: false,
    };
    for (body, to, wrong) in [
        ("sin(x)/x", "0", "1 + 1e-20"),
        ("atan(x)", "oo", "oo"),
        ("sin(x)", "oo", "0"),
        ("-x", "oo", "oo"),
        ("x*sin(x)", "oo", "oo"),
    ] {
        rejects(&[], |setting| {
            approach::tends_to(&read(body), &read(wrong), &towards(to), &[], setting).unwrap()
        });
    }
    rejects(&[], |setting| {
        approach::oscillates(&read("sin(x)/x"), &towards("oo"), &[], setting).unwrap()
    });
    for wrong in ["x - x^3/6", "x - x^3/6 + x^5/121"] {
        rejects(&[], |setting| {
            approach::remainder_is(
                &read("sin(x)"),
                &read(wrong),
                (&read("x^6"), 5),
                &towards("0"),
                &[],
                setting,
            )
            .unwrap()
        });
    }
    let (var, from) = (&"k".into(), &read("1"));
    for (term, wrong) in [
        ("1/k^2", "pi^2/6 + 1e-9"),
        ("(-1)^k*k", "-1/4"),
        ("1/2^k", "1 + 1e-25"),
    ] {
        let series = Endless {
            term: &read(term),
            var,
            from,
            is_product: false,
        };
        rejects(&[], |setting| {
            approach::adds_up_to(&series, &read(wrong), &[], setting).unwrap()
        });
    }
    for term in ["1/k^(11/10)", "(-1)^k/k"] {
        let series = Endless {
            term: &read(term),
            var,
            from,
            is_product: false,
        };
        rejects(&[], |setting| {
            approach::diverges(&series, &[], setting).unwrap()
        });
    }
    rejects(&["n in N"], |setting| {
        check::partial_sums(&read("sum(k, k, 1, n)"), &read("n*(n - 1)/2"), setting)
            .unwrap()
            .0
    });
}

#[test]
fn binomial_sums_follow_recurrences_of_higher_order() {
    for (term, to, at_ten) in [
        ("binomial(n - k, k)", "floor(n/2)", "89"),
        ("binomial(n + k, 2*k)*2^(n - k)", "n", "699051"),
        ("binomial(n, 3*k)", "n", "341"),
        ("2^k/k!", "n", "34913/4725"),
    ] {
        let report = Sum::new(term, "k", "0", to).run();
        assert_eq!(report.status, Status::Solved, "{term}");
        let formula = report.result.unwrap();
        assert!(!formula.contains("hyp2f1"), "{formula}");
        let value = read(&formula).with(&"n".into(), &read("10"));
        let is_same = with_setting(&[], |setting| {
            check::same_value(&value, &read(at_ten), setting)
                .unwrap()
                .passed()
        });
        assert!(is_same, "{term}: {formula}");
    }
    check::<Sum>(
        sum("binomial(n, k)^3", "0", "n"),
        json!({"status": "declined"}),
    );
}

#[test]
fn double_two_sided_and_alternating_ranges() {
    check::<Sum>(
        sum("sum(j*k, j, 1, k)", "1", "n"),
        solved("n*(n + 1)*(n + 2)*(3*n + 1)/24"),
    );
    check::<Sum>(product("1 + (-1)^k/k", "2", "oo"), solved("1"));
    check::<Sum>(
        sum("2^(-k^2)", "-oo", "oo"),
        json!({"converges": true, "decimal": "2.12893682721"}),
    );
}

#[test]
fn logarithmic_series_of_special_functions() {
    let agrees = |left: &str, right: &str| {
        check::<VerifyEqual>(
            json!({"left": left, "right": right}),
            json!({"verdict": "supported"}),
        )
    };
    agrees(
        "series(besselk(0, x), x, 0, 2)",
        "-(log(x/2) + EulerGamma)*(1 + x^2/4) + x^2/4",
    );
    agrees(
        "series(bessely(1, x), x, 0, 1)",
        "-2/(pi*x) + x*(log(x/2) + EulerGamma - 1/2)/pi",
    );
    agrees(
        "series(log(gamma(x)), x, oo, 1)",
        "(x - 1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x)",
    );
}

#[test]
fn limits_of_what_has_no_closed_form() {
    let limit = |expr: &str, to: &str| json!({"expr": expr, "var": "x", "to": to});
    check::<Limit>(limit("sum(sqrt(k), k, 1, x)/x^(3/2)", "oo"), solved("2/3"));
    check::<Limit>(limit("sum(x/(x^2 + k^2), k, 1, x)", "oo"), solved("pi/4"));
    check::<Limit>(limit("integrate(t^t, t, 1, x)/(x - 1)", "1"), solved("1"));
    check::<Limit>(limit("(x^3/6 + O(x^5))/x^3", "0"), solved("1/6"));
    check::<Limit>(limit("(x + O(x^3))/(x + O(x^2))", "0"), solved("1"));
    check::<Limit>(limit("(1 + 1/x + O(1/x^2))^x", "oo"), solved("e"));
    check::<Limit>(
        limit("product(1 + k/x, k, 1, x)^(1/x)", "oo"),
        solved("4*exp(-1)"),
    );
    // The error term decides these.
    for (expr, to) in [
        ("(x + O(x^3) - x)/x^3", "0"),
        ("x*(sum(sqrt(k), k, 1, x)/x^(3/2) - 2/3)", "oo"),
        ("1/(x*(sum(sqrt(k), k, 1, x)/x^(3/2) - 2/3))", "oo"),
        ("O(x^2)/O(x)", "0"),
        ("x/(1 + O(1))", "0"),
        ("x*tan(O(1))", "0"),
        ("O(1)*sign(x)", "0"),
        ("sin(1/x) + O(1)", "0"),
        ("diff(O(x^2), x)", "0"),
        ("sum(O(1)*(-1)^k, k, 1, x)/x", "oo"),
        // The last term has no value, and the last factor is 0.
        ("sum(1/sqrt(x^2 - k^2), k, 1, x)", "oo"),
        ("product(1 - k/x, k, 1, x)^(1/x)", "oo"),
    ] {
        check::<Limit>(limit(expr, to), json!({"status": "declined"}));
    }
}

#[test]
fn a_point_where_an_inner_result_fails_may_count() {
    let declined = json!({"status": "declined"});
    // The term is 1, but 0 at k = 2.
    check::<Sum>(
        sum("limit((k - 2)*x/((k - 2)*x + 1), x, oo)", "0", "n"),
        declined.clone(),
    );
    // It is 1, but 0 at every even n.
    let expr = "limit(sin(pi*n/2)*y/(sin(pi*n/2)*y + 1), y, oo)";
    check::<Limit>(json!({"expr": expr, "var": "n", "to": "oo"}), declined);
    check::<Limit>(
        json!({"expr": "limit(x*y/(x*y + 1), y, oo)", "var": "x", "to": "0"}),
        solved("1"),
    );
}

#[test]
fn order_terms_in_claims() {
    let judged = |left: &str, right: &str, verdict: &str| {
        check::<VerifyEqual>(
            json!({"left": left, "right": right}),
            json!({"verdict": verdict, "warnings": null}),
        );
    };
    judged("sin(x)", "x - x^3/6 + O(x^5)", "supported");
    judged("sin(x)", "x - x^3/3 + O(x^5)", "refuted");
    judged("sin(x)", "x + O(x^4)", "refuted");
    judged("x^x", "1 + O(x)", "refuted");
    judged("sqrt(x^2 + 1)", "x + O(1/x)", "supported");
    judged("sum(k, k, 1, n)", "n^2/2 + O(n)", "supported");
    judged("x + x^2 + O(x^3)", "x + O(x^2)", "supported");
    let declined = json!({"status": "declined"});
    for (left, right) in [("O(x^2)", "O(x^3)"), ("1/x", "1/O(x)")] {
        check::<VerifyEqual>(json!({"left": left, "right": right}), declined.clone());
    }
    check::<CheckSteps>(json!({"steps": ["sin(x) < x + O(x^3)"]}), declined);
    judged("series(exp(x), x, 0, 2)", "1 + x + x^2", "refuted");
    check::<CheckSteps>(
        json!({"steps": ["sin(x)/x", "(x - x^3/6 + O(x^5))/x", "1 - x^2/6 + O(x^5)"]}),
        json!({"verdict": "refuted", "first_invalid": 2}),
    );
}

#[test]
fn a_series_with_no_closed_form_is_compared_by_its_digits() {
    let series = "sum(1/(2^k - 1), k, 1, oo)";
    check::<VerifyEqual>(
        json!({"left": series, "right": "1.6"}),
        json!({"verdict": "refuted"}),
    );
    check::<VerifyEqual>(
        json!({"left": series, "right": "1.6067", "tolerance": "1e-4"}),
        json!({"verdict": "supported"}),
    );
    // Digits cannot show that two values are the same.
    check::<VerifyEqual>(
        json!({"left": series, "right": "sum(1/(2^(k + 1) - 1), k, 0, oo)"}),
        json!({"verdict": "undecided"}),
    );
}
