use super::*;

/// Each is `name := text`, `name(a, b) := text`, or either with ` if condition` after it.
fn defining(lines: &[&str]) -> Definitions {
    let mut definitions = Definitions::default();
    for line in lines {
        let (head, rest) = line.split_once(" := ").unwrap();
        let mut names = head.split(['(', ',', ')']).map(str::trim);
        let name = names.next().unwrap();
        let mut texts = rest.split(" if ").map(str::to_owned);
        let definition = Definition {
            parameters: names.filter(|n| !n.is_empty()).map(Name::from).collect(),
            text: texts.next().unwrap(),
            conditions: texts.collect(),
            ..Definition::default()
        };
        definitions.define(name.into(), Arc::new(definition));
    }
    definitions
}

fn expanded(lines: &[&str], text: &str) -> Result<String, String> {
    let definitions = defining(lines);
    let reading = definitions.read(&[Source::Expression(text)], &Options::default());
    let mut expansion = Expansion::new(&definitions);
    let syntax = expansion.expand(&reading.unwrap().parsed[0].syntax, &[])?;
    let parts = [syntax].into_iter().chain(expansion.conditions);
    Ok(Vec::from_iter(parts.map(|part| part.to_string())).join(" if "))
}

#[track_caller]
fn check(lines: &[&str], text: &str, expected: &str) {
    assert_eq!(expanded(lines, text).as_deref(), Ok(expected));
}

#[track_caller]
fn check_refused(lines: &[&str], text: &str, expected: &str) {
    let message = expanded(lines, text).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_value_is_an_abbreviation() {
    check(&["y := x + 1"], "2y^2", "2*(x + 1)^2");
    check(&["y := x^2", "x := 3"], "y", "3^2");
    check(
        &["y := x^2", "x := 3"],
        "integrate(y, x, 0, x)",
        "integrate(x^2, x, 0, 3)",
    );
    check(&["y := x^2", "f(x) := y + 1"], "f(3)", "3^2 + 1");
    check(&["y := x^2"], "dy/dx + y'", "diff(x^2, x) + diff(x^2, x)");
    check(&["a := 2", "i := 5"], "a(x + i)", "2*(x + 5)");
}

#[test]
fn nothing_is_captured() {
    check(&["x := 5", "f(x) := x^2"], "f(3) + x", "3^2 + 5");
    check(&["k := 5"], "sum(k, k, 1, k)", "sum(k, k, 1, 5)");
    check(
        &["f(n) := sum(k*n, k, 1, 3)"],
        "f(k)",
        "sum(t_1*k, t_1, 1, 3)",
    );
    check(&["f(x) := a*x", "g(a) := f(2) + a"], "g(5)", "a*2 + 5");
    check(
        &["k := 2", "f(x) := k*x"],
        "sum(f(k), k, 1, 3)",
        "sum(2*k, k, 1, 3)",
    );
    check(&["f(x, y) := x - y"], "f(y, x)", "y - x");
}

#[test]
fn a_derivative_is_taken_before_its_variable_gets_a_value() {
    let at_three = "limit(diff(x^2, x), x, 3)";
    check(&["x := 3"], "diff(x^2, x)", at_three);
    check(&["f(x) := x^2"], "f'(3)", at_three);
    check(&["f(x) := x^2"], "f'(t)", "diff(t^2, t)");
    check(&["f(x) := x^2"], "diff(f, x)", "diff(x^2, x)");
}

#[test]
fn conditions_follow_a_value() {
    let line = ["g := x + 1 if x != 1", "h(x) := g"];
    check(&line, "2*g", "2*(x + 1) if x != 1");
    check(&line, "h(t^2)", "t^2 + 1 if t^2 != 1");
    check(
        &line,
        "sum(g, x, 0, 2)",
        "sum(piecewise((x + 1, x != 1)), x, 0, 2)",
    );
}

#[test]
fn what_cannot_be_written_out_is_refused() {
    check_refused(&["a := b", "b := a"], "a", "defined by itself");
    check_refused(&["f(x) := x"], "f(1, 2)", "called with 2 arguments");
    check_refused(&["p := x^2"], "p(3)", "not a function");
    let mut lines = vec!["f_0(x) := x + x".to_owned()];
    lines.extend((1..40).map(|k| format!("f_{k}(x) := f_{0}(f_{0}(x))", k - 1)));
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    check_refused(&lines, "f_39(1)", "past the limit");
}
