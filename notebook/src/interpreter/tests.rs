use serde_json::{Value, json};
use veracas_verify::registry::{Cancellation, Registry};

use crate::{Notebooks, Settings, report};

fn server() -> impl Fn(&str, Value) -> Value {
    let registry = (Notebooks::open(Settings::default()).unwrap()).install(Registry::default());
    move |tool, mut arguments| {
        arguments["timeout_ms"] = 3_600_000.into();
        registry.call(tool, arguments, &Cancellation::default())
    }
}

fn last(code: &str) -> Value {
    let report = server()("run", json!({"code": code}));
    assert!(report["not_run"].is_null(), "{report:#}");
    report::list(&report["outputs"]).last().unwrap().clone()
}

/// The last statement's verdict, or else its result.
#[track_caller]
fn check(code: &str, expected: &str) {
    let output = last(code);
    assert!(report::is_good(&output), "{output:#}");
    let got = output["verdict"].as_str().or(output["result"].as_str());
    assert_eq!(got, Some(expected), "{output:#}");
}

#[track_caller]
fn check_refused(code: &str, words: &str) {
    let output = last(code);
    let message = output["message"].as_str().unwrap_or_default();
    assert!(
        !report::is_good(&output) && message.contains(words),
        "{output:#}"
    );
}

#[test]
fn definitions_build_on_each_other() {
    check("f(x) := x^2 + 1\na := f(3)\na + 1", "11");
    check("x := 1; x := x + 1; x := x^3; x", "8");
    check("E := m*c^2; m := 2; c := 3; E", "18");
    check("a := 2; f(x) := a*x; a := 3; f(1)", "3");
    check("f(x) := x + 1; f(x) := f(x)^2; f(2)", "9");
    check("y := x^2; integrate(y, x, 0, 1)", "1/3");
    check("d := diff(x^3, x); g(x) := d; g(2)", "12");
    check("f(x) := x^3; f'(2)", "12");
    check("θ := \\frac{\\pi}{2}; sin(theta)", "1");
    check("a := 5; forget a; a", "a");
}

#[test]
fn a_derivative_where_pieces_meet_is_that_of_its_definition() {
    let wild = "f(x) := piecewise((x^2*sin(1/x), x != 0), (0, true))";
    check(&format!("{wild}; f'(0)"), "0");
    check("f(x) := abs(x)^3; f''(-1)", "6");
    check("f(x) := x^2; f'(2*x)", "4*x");
    for code in ["f(x) := sign(x); f'(0)", "f(x) := abs(x); f''(0)"] {
        let output = last(code);
        assert!(
            !report::is_good(&output) || output["result"] == "oo",
            "{output:#}"
        );
    }
}

#[test]
fn a_value_keeps_an_assumption_whose_variable_is_given_a_value() {
    let size = "assume a > 0; v := simplify(abs(a))";
    check(&format!("{size}; evaluate(v, a = 2)"), "2");
    check(&format!("{size}; integrate(v, a, 1, 3)"), "4");
    check_refused(&format!("{size}; evaluate(v, a = -2)"), "undefined");
    check_refused(&format!("{size}; f(a) := v; f(-2)"), "undefined");
}

#[test]
fn a_new_letter_of_an_answer_is_not_a_defined_one() {
    check("n := 5; s := solve(sin(x) = 0, x); s", "[pi*n1]");
    check("C1 := 3; s := rhs(solve_ode(y' = y)); s", "C2*exp(x)");
    check_refused("length(solve(sin(x) = 0, x))", "families");
}

#[test]
fn break_and_continue_act_on_the_innermost_loop() {
    check(
        "c := 0\nfor k in 1..10:\n  if k > 3: break\n  c := c + 1\nc",
        "3",
    );
    check(
        "c := 0\nfor k in 1..10:\n  if k > 3: continue\n  c := c + k\nc",
        "6",
    );
    check(
        "c := 0\nfor k in 1..3:\n  while true:\n    c := c + 1\n    break\nc",
        "3",
    );
    check_refused("if 1 < 2: break", "inside a `for`");
    check_refused("return 1", "no `return`");
}

#[test]
fn habits_from_other_languages_are_not_misread() {
    check_refused("p := x^2 + 1; p.subs(x, 2)", "evaluate(p, x = 2)");
    check_refused(
        r"p := x^2; \left[ x p \right]_{x=0}^{1}",
        "evaluate(p, x = 2)",
    );
    check_refused("x := 2; integrate(x^2)", "no variable is left");
    check_refused("f := x -> x^2", "f(x) := x^2");
    check_refused("s := 0; s += 1", "s := s + (");
    check(
        "s := solve_ode(y' = y, y(0) = 1); y(x) := rhs(s); y(0)",
        "1",
    );
}

#[test]
fn a_name_is_not_captured() {
    check("k := 10; sum(k, k, 1, k)", "55");
    check("f(n) := sum(k*n, k, 1, 3); f(k)", "6*k");
    check("x := 3; s := solve(x^2 = 4, x); s", "[-2, 2]");
    check("z := 2*i; s := 0; for i in 1..3: s := s + i*z\ns", "12*i");
    check("f(e) := e^2; f(3) + log(e)", "10");
    check("a := differentiate(e^3, e); evaluate(a, e = 2)", "12");
}

#[test]
fn a_domain_is_not_lost() {
    check_refused("f(x) := (x^2 - 1)/(x - 1); f(1)", "undefined");
    check_refused("g := x/x; h := g + 1; x := 0; h", "undefined");
    let simplified = "g := simplify((x^2 - 1)/(x - 1))";
    check_refused(&format!("{simplified}; x := 1; g"), "undefined");
    check_refused(&format!("{simplified}; h(x) := g; h(1)"), "undefined");
    check(&format!("{simplified}; h(x) := g; h(2)"), "3");
    check(
        &format!("{simplified}; v := evaluate(g, x = 2); x := 1; v"),
        "3",
    );
    check_refused(&format!("{simplified}; evaluate(g, x = 1)"), "undefined");
    let claim = last(&format!("{simplified}; g = x + 1"));
    assert_eq!(claim["conditions"], json!(["x != 1"]), "{claim:#}");
    check_refused(
        "assume x > 0; y := simplify(abs(x)); x := -2; y",
        "undefined",
    );
}

#[test]
fn an_assumption_reaches_only_its_own_variables() {
    check("assume x > 0\nsqrt(x^2) = x", "proved");
    check("assume x > 0; forget x; sqrt(x^2) = x", "refuted");
    check("assume x > y; assume y > 0; abs(x) = x", "proved");
    check("assume x > 0; x := first(solve(x^2 = 4, x)); x", "2");
    check("assume z in C; x^2 >= 0", "proved");
    check("assume n is an integer; sin(pi*n) = 0", "proved");
    check_refused("assume x > 1; assume x < 0", "contradict");
}

#[test]
fn every_operation_is_a_function() {
    check("factor(x^2 - 1)", "(x - 1)*(x + 1)");
    check("n := 12; factor(n)", "2^2*3");
    check("expand(factor(x^2 - 1)*2) - 2*x^2", "-2");
    check(
        "n := 3; series(exp(x), x, 0, order = n - 1)",
        "1 + x + x^2/2",
    );
    check("limit(abs(x)/x, x, 0, '-')", "-1");
    check("M := [[1, 2], [2, 4]]; rank(M) + det(M)", "1");
    check("lu([[1, 2], [3, 4]], part = U)", "[[1, 2], [0, -2]]");
    check(
        "s := solve(x + y = 3, x - y = 1, [x, y]); nth(s, 1, 2)",
        "1",
    );
    check("eq := 2*x = 6; first(solve(eq, x))", "3");
    check("rhs(solve_ode(y' = y, y(0) = 2))", "2*exp(x)");
    check("J := [x^2, y]; contains(J, x^3 + y)", "true");
    check("sum(totient(k), k, 1, 5)", "10");
    check("F(x) := integrate(x^2, x); F(3)", "9");
    check("T(n) := totient(n) + 1; U(n) := 2*T(n); U(9)", "14");
    check("check_steps(\"(x + 1)^2 = x^2 + 1\")", "refuted");
    check("product(k, k, 1, 5)", "120");
    check(
        "r(n) := piecewise((1, n = 0), (n*r(n - 1), true)); r(10)",
        "3628800",
    );
}

#[test]
fn blocks_repeat_and_choose() {
    check("s := 0\nfor k in 1..10:\n  s := s + k\ns", "55");
    check("s := 0; for k in range(10, 0, -3): s := s + k\ns", "22");
    check("s := 0; for k from 1 to 5 by 2 do s := s + k od; s", "9");
    check("p := 1; for r in solve(x^2 = 4): p := p*r\np", "-4");
    check("n := 1; while n < 100: n := 3*n\nn", "243");
    check("k := 7; for k in 1..2: a := k\nk", "7");
    check(
        "if is_prime(91): a := 1\nelif 1 < 2: a := 2\nelse: a := 3\na",
        "2",
    );
    check("assume x > 1\nif x < 0: a := 1\nelse: a := 2\na", "2");
    check_refused("if x > 0: a := 1", "for some values");
    let output = last("for n in 35..250: is_prime(n^2 + n + 41) <=> true");
    assert_eq!(output["outputs"][0]["at"], json!({"n": "40"}), "{output:#}");
}

#[test]
fn a_mistake_is_reported_and_defines_nothing() {
    check_refused("h(3) + 1", "`h` is not defined");
    check_refused("a := fator(6)", "Did you mean `factor`");
    check_refused("x := x + 1", "by itself");
    check_refused("pi := 3", "already has a meaning");
    check_refused("sin(x) := 3", "known function");
    check_refused("f(0) := 1", "piecewise");
    check_refused("f(n) := n*f(n - 1)", "no base case");
    check_refused(
        "r(n) := piecewise((1, n = 0), (r(n - 1), true)); r(-1)",
        "limit of 500",
    );
    check_refused("L := [1, 2]; L[1]", "nth(L, k)");
    check_refused("a := sum(1/k, k, 1, oo)", "no single value");
    check_refused("a := 1; a := integrate(x^x, x)", "keeps its earlier");
    check_refused("assert 1 + 1 = 3", "assertion");
    check("function u; u(3) - u(3)", "0");
    assert_eq!(last("a = 2")["warnings"][0]["code"], "not-a-definition");
    let position = json!({"argument": "code", "line": 2, "column": 22});
    assert_eq!(last("1\n  a := expand(x + 1 + )")["position"], position);
}

#[test]
fn an_error_stops_the_rest_and_undoes_its_block() {
    let call = server();
    let code = "a := 1\nfor k in [1, 0]: a := 5/k\nb := 2";
    let report = call("run", json!({"code": code, "notebook": "n"}));
    assert_eq!(report["status"], "failed");
    assert_eq!(
        report["not_run"],
        json!([{"line": 3, "statement": "b := 2"}])
    );
    let variables = || call("notebook", json!({"action": "variables", "name": "n"}));
    assert_eq!(variables()["variables"], json!({"a": "1"}));
    call(
        "run",
        json!({"code": code, "notebook": "n", "stop_on_error": false}),
    );
    assert_eq!(variables()["variables"], json!({"a": "1", "b": "2"}));
}

#[test]
fn a_checkpoint_is_compared_by_value() {
    for (code, expect, is_met) in [
        ("expand((x + 1)^2)", "(1 + x)^2", true),
        ("a := 1/2", "0.5", true),
        ("1/3", "0.333", false),
        ("1/3", "≈ 0.333", true),
        ("solve(x^2 = 4)", "[2, -2]", true),
        ("solve(x^2 = 4)", "2", false),
        ("1 < 2", "refuted", false),
        ("1/0", "false", false),
    ] {
        let report = server()("run", json!({"code": code, "expect": expect}));
        assert_eq!(report["checkpoint"]["met"], is_met, "{report:#}");
        assert_eq!(report["status"] == "solved", is_met, "{report:#}");
    }
}

#[test]
fn a_read_only_tool_sees_a_notebook_and_only_that_one() {
    let call = server();
    call(
        "run",
        json!({"code": "f(x) := x^2; a := 3; T(n) := totient(n)", "notebook": "one"}),
    );
    call("run", json!({"code": "a := 4", "notebook": "two"}));
    let evaluate = |expr, notebook| call("evaluate", json!({"expr": expr, "notebook": notebook}));
    assert_eq!(evaluate("f(a)", "one")["result"], "9");
    assert_eq!(
        evaluate("f(a)", "two")["warnings"][0]["code"],
        "unknown-function"
    );
    assert_eq!(evaluate("a", "")["result"], "a");
    assert_eq!(evaluate("a", "three")["status"], "failed");
    assert_eq!(evaluate("T(5)", "one")["status"], "failed");
    let steps = call(
        "check_steps",
        json!({"steps": "f(a + 1) = 16 = f(a) + 1", "notebook": "one"}),
    );
    assert_eq!(steps["first_invalid"], 2);
    let calls = json!([
        {"tool": "evaluate", "args": {"expr": "a"}},
        {"tool": "evaluate", "args": {"expr": "a", "notebook": "two"}},
        {"tool": "run", "args": {"code": "a := 0"}},
    ]);
    let reports = &call("batch", json!({"calls": calls, "notebook": "one"}))["reports"];
    assert_eq!([&reports[0]["result"], &reports[1]["result"]], ["3", "4"]);
    assert_eq!(reports[2]["status"], "failed");
}
