use serde_json::{Value, json};

use crate::registry::{Cancellation, Registry};

fn plot(mut arguments: Value) -> Value {
    arguments["timeout_ms"] = 600_000.into();
    arguments["format"] = "svg".into();
    Registry::default().call("plot", arguments, &Cancellation::default())
}

fn check(arguments: Value, field: &str, expected: Value) {
    let report = plot(arguments.clone());
    assert_eq!(
        report["status"], "solved",
        "{arguments}: {}",
        report["message"]
    );
    assert_eq!(report.pointer(field), Some(&expected), "{arguments}");
}

#[test]
fn the_kind_follows_from_the_form() {
    for (exprs, kind) in [
        (json!("x^2, 2"), "curve"),
        (json!("f(t) = t^2"), "curve"),
        (json!("y = ±sqrt(x)"), "curve"),
        (json!("(cos(t), sin(t))"), "parametric"),
        (json!("r = 1 + cos(theta)"), "polar"),
        (json!(["x = 1", "x^2"]), "implicit"),
        (json!("(x^2 + y^2 - 1)^2 = 0"), "implicit"),
        (json!("y > x and x > 0"), "implicit"),
        (json!("z = u*v"), "surface"),
    ] {
        check(json!({"exprs": exprs}), "/kind", kind.into());
    }
    let loose = json!({"exprs": ["2cos(t)", "sin(t)"], "kind": "parametric"});
    check(
        loose,
        "/view",
        json!(["-2.2 <= x <= 2.2", "-1.1 <= y <= 1.1"]),
    );
}

#[test]
fn the_report_tells_what_was_found() {
    check(
        json!({"exprs": ["x", "sqrt(x + 1)/(2x - 1)"]}),
        "/curves",
        json!([{"expr": "sqrt(x + 1)/(2*x - 1)", "poles": ["1/2"], "gaps": ["x from -10 to -1"]}]),
    );
    check(
        json!({"exprs": ["x^3", "x"], "kind": "error", "from": 0, "to": 1}),
        "/curves",
        json!([{"expr": "x", "max_error": "0.3849", "max_error_at": "0.57735"}]),
    );
    check(
        json!({"exprs": ["x", "sqrt(-1 - x^2)"]}),
        "/warnings/0/code",
        "not-in-view".into(),
    );
    check(
        json!({"exprs": "x", "title": "漢"}),
        "/warnings/0/code",
        "missing-glyph".into(),
    );
}

#[test]
fn assumptions_give_values_and_narrow_the_domain() {
    let assume = ["b = 2a", "a = 3", "x > 1"];
    let arguments = json!({"exprs": "b*x", "assume": assume, "from": 0, "to": "a"});
    check(
        arguments,
        "/view",
        json!(["0 <= x <= 3", "5.4 <= y <= 18.6"]),
    );
    let sequence = json!({"exprs": "(-1)^n", "assume": "n in Z", "from": 1, "to": 5});
    check(sequence, "/check/points", 5.into());
}

#[test]
fn a_logarithmic_view_holds_the_tails() {
    let report = plot(json!({"exprs": "exp(-x^2)", "log": "y"}));
    let low: f64 = report["view"][1]
        .as_str()
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!((1e-47..(-100_f64).exp()).contains(&low), "{low}");
}

#[test]
fn every_construct_is_typeset() {
    for expr in [
        "integrate(exp(-x^2), x, -oo, oo) = sqrt(pi)",
        "limit(sin(x)/x, x, 0, right) != product(1 - 1/k^2, k, 2, n)",
        "[[alpha, x_hat], [floor(Omega), binomial(n, k)]]",
        "piecewise((abs(x), x >= 0), (cbrt(x), true))",
        "x in Z and not y <= 1 or diff(f(x), x, 2) ≈ 3",
        "besselj(0, conjugate(z)) + mass_total!",
    ] {
        let report = plot(json!({"exprs": expr, "kind": "formula"}));
        assert_eq!(report["status"], "solved", "{expr}: {}", report["message"]);
        assert!(
            !report["warnings"].to_string().contains("missing-glyph"),
            "{expr}"
        );
    }
}

#[test]
fn what_cannot_be_drawn_says_why() {
    for (arguments, status, words) in [
        (json!({"exprs": []}), "failed", "1 to 12"),
        (json!({"exprs": "a*x", "var": "x"}), "failed", "`a = 1`"),
        (
            json!({"exprs": "x", "from": 1, "to": 1}),
            "failed",
            "less than",
        ),
        (json!({"exprs": "x", "to": "oo"}), "failed", "finite"),
        (
            json!({"exprs": "x", "from": 1, "to": "1 + 1e-12"}),
            "failed",
            "too close",
        ),
        (
            json!({"exprs": "x", "from": 0, "log": "x"}),
            "failed",
            "positive",
        ),
        (json!({"exprs": "x", "y_to": 1}), "failed", "both"),
        (
            json!({"exprs": "x", "kind": "error"}),
            "failed",
            "approximations",
        ),
        (
            json!({"exprs": "x", "labels": ["a", "b"]}),
            "failed",
            "`labels`",
        ),
        (
            json!({"exprs": "log(-1 - x^2)"}),
            "declined",
            "check_domain",
        ),
        (json!({"exprs": "exp(i*x)"}), "declined", "`abs`"),
        (json!({"exprs": "x^2 + y^2 = -1"}), "declined", "no point"),
        (json!({"exprs": "f(x)"}), "declined", "unknown function"),
        (
            json!({"exprs": "x*".repeat(3000) + "x", "kind": "formula"}),
            "declined",
            "too long",
        ),
    ] {
        let report = plot(arguments);
        assert_eq!(report["status"], status, "{words}");
        assert!(
            report["message"].as_str().unwrap().contains(words),
            "{report}"
        );
    }
}
