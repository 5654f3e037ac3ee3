use veracas_engine::ode::{Form, Solution, Solved};
use veracas_engine::zero::prove_zero;
use veracas_numeric::Budget;

use super::*;
use crate::report::Status;
use crate::testing::{read, with_setting};

fn list(text: &str) -> Vec<&str> {
    text.split(';').filter(|part| !part.is_empty()).collect()
}

/// `expected` is the value of each unknown in the only solution. Lists are joined by `;`.
fn check(equations: &str, initial: &str, expected: &str) {
    let report = SolveOde::new(list(equations), list(initial)).run();
    assert_eq!(
        report.status,
        Status::Solved,
        "{equations}: {:?}",
        report.message
    );
    let solutions = report.details.solutions.unwrap_or_default();
    assert_eq!(solutions.len(), 1, "{equations}: {solutions:?}");
    assert_eq!(solutions[0].len(), list(expected).len());
    for (found, expected) in solutions[0].values().zip(list(expected)) {
        let is_same = with_setting(&["x > 0", "n in Z"], |setting| {
            let context = setting.context().unwrap();
            let difference = Expr::from_syntax(&(read(found) - read(expected)), &context).unwrap();
            prove_zero(&difference, &context).unwrap().is_some()
        });
        assert!(is_same, "{equations}: {found}, not {expected}");
    }
}

#[test]
fn a_second_integration_keeps_the_first_constant_in_place() {
    for (equation, family) in [
        ("y'' = y'^2", "C2 - log(abs(C1 - x))"),
        ("x*y'' = y' + x*y'^2", "C2 - log(abs(x^2 - 2*C1))"),
    ] {
        let report = SolveOde::new([equation], list("")).run();
        assert_eq!(report.status, Status::Solved, "{equation}");
        assert_eq!(report.details.solutions.unwrap()[0]["y"], family);
    }
}

#[test]
fn starts_at_a_corner_or_a_singular_point() {
    let rectified = "(abs(sin(x)) - cos(x)*sign(sin(x)) + exp(-x))/2";
    check("y' + y = abs(sin(x))", "y(0) = 0", rectified);
    check("x*y'' + y' + x*y = 0", "y(0) = 1", "besselj(0, x)");
}

#[test]
fn a_nonlinear_system_keeps_every_branch() {
    let report = SolveOde::new(list("x'(t) = -x(t)^3;y'(t) = -y(t)"), list("")).run();
    let found = report.details.solutions.unwrap();
    let firsts: Vec<&str> = found.iter().map(|own| &*own["x"]).collect();
    assert_eq!(firsts, ["1/sqrt(C1 + 2*t)", "-1/sqrt(C1 + 2*t)", "0"]);
}

#[test]
fn a_cubic_with_no_short_roots_gives_a_sum_over_them() {
    let report = SolveOde::new(
        list("a(n) = a(n - 1) + a(n - 2) + a(n - 3)"),
        list("a(1) = 0;a(2) = 0;a(3) = 1"),
    )
    .run();
    assert_eq!(report.status, Status::Solved);
    let term = report.details.solutions.unwrap()[0]["a"].replace('n', "11");
    let value = crate::Evaluate::new(term).run().decimal.unwrap();
    assert_eq!(value.parse::<f64>(), Ok(81.0));
}

#[test]
fn first_order() {
    check("y' + 2*x*y = x", "y(0) = 2", "1/2 + 3*exp(-x^2)/2");
    check("y' = x/y", "y(0) = -2", "-sqrt(x^2 + 4)");
    check("y' = y(1 - y)", "y(0) = 1/3", "1/(1 + 2*exp(-x))");
    check("y' = y*(1 - y)", "y(0) = 1", "1");
    check(
        "dy/dx = (x^2 + y^2)/(x*y)",
        "y(1) = 2",
        "x*sqrt(2*log(x) + 4)",
    );
    check("y' = y^2 - 2/x^2", "y(1) = 0", "2*(1 - x^3)/(x*(2 + x^3))");
    check("diff(y, x) = cos(x)", "y(pi/2) = 3", "sin(x) + 2");
    check("y' = (x + y)^2", "y(0) = 0", "tan(x) - x");
    check(
        "(2*x*y + 3)*dx + (x^2 - 1)*dy = 0",
        "y(0) = 1",
        "(3*x + 1)/(1 - x^2)",
    );
}

#[test]
fn linear() {
    check(
        "y'' + 4*y = cos(2*x)",
        "y(0) = 1; y'(0) = 0",
        "cos(2*x) + x*sin(2*x)/4",
    );
    check(
        "y'' + y = x",
        "y(0) = 1; y(pi/2) = 0",
        "x + cos(x) - pi*sin(x)/2",
    );
    check("y'' = y", "y(0) = 1; y(oo) = 0", "exp(-x)");
    check("y'' + y = 0", "y(0) = 0; y(pi) = 0", "C1*sin(x)");
    check(
        "y'' + y = sec(x)",
        "y(0) = 0; y'(0) = 0",
        "x*sin(x) + cos(x)*log(cos(x))",
    );
    check(
        "x^2*y'' - 3*x*y' + 4*y = 0",
        "y(1) = 1; y'(1) = 3",
        "x^2*(1 + log(x))",
    );
    check(
        "x*y'' - (x + 1)*y' + y = 0",
        "y(1) = 1; y'(1) = 0",
        "x + 1 - exp(x - 1)",
    );
    check("x*y'' - y' + 4*x^3*y = 0", "", "C1*cos(x^2) + C2*sin(x^2)");
    check(
        "u' = u + 2*v; v' = 3*u + 2*v",
        "u(0) = 0; v(0) = 5",
        "2*exp(4*x) - 2*exp(-x); 3*exp(4*x) + 2*exp(-x)",
    );
}

#[test]
fn nonlinear_of_second_order() {
    check("y'' = 2*y^3", "y(0) = 1; y'(0) = -1", "1/(1 + x)");
    check("y'' = 1/y^3", "y(0) = 1; y'(0) = 0", "sqrt(x^2 + 1)");
    check("y'' = 1 + y'^2", "y(0) = 0; y'(0) = 0", "-log(cos(x))");
}

#[test]
fn recurrences() {
    check("a(n + 1) = 2*a(n) + n", "a(0) = 1", "2^(n + 1) - n - 1");
    check("a(n) = n*a(n - 1)", "a_0 = 1", "factorial(n)");
    check("a(n + 2) = -a(n)", "a(0) = 1; a(1) = 0", "cos(pi*n/2)");
}

#[test]
fn implicit_and_missing_solutions() {
    let implicit = SolveOde::new(["y' = x/(y^4 + 1)"], ["y(0) = 0"]).run();
    assert_eq!(
        (implicit.status, implicit.details.implicit.len()),
        (Status::Solved, 1)
    );
    let none = SolveOde::new(["y'' + y = 0"], ["y(0) = 0", "y(pi) = 1"]).run();
    assert_eq!(
        (none.status, none.details.solutions),
        (Status::Solved, Some(Vec::new()))
    );
}

#[test]
fn bad_input_fails() {
    for (equations, initial) in [
        ("y = x", ""),
        ("y' > 0", ""),
        ("y' = y", "y = 1"),
        ("u' = v'", ""),
    ] {
        let report = SolveOde::new(list(equations), list(initial)).run();
        assert_eq!(
            (report.status, report.internal),
            (Status::Failed, false),
            "{equations}"
        );
    }
}

/// The status that `value` gets, offered as the solution of `y'' + y = 0`.
fn offered(value: &str, initial: &[&str]) -> Status {
    let (options, budget) = (Options::default(), Budget::unhurried());
    let call = Call::new(&options, &budget);
    with_setting(&[], |setting| {
        let conditions: Vec<Syntax> = initial.iter().map(|text| read(text)).collect();
        let equations = [read("y'' + y = 0")];
        let question =
            question::question(&equations, &conditions, Vec::new(), None, setting.clone());
        let value = Expr::from_syntax(&read(value), &setting.context().unwrap()).unwrap();
        let solution = Solution {
            constants: value
                .symbols()
                .into_iter()
                .filter(|name| name.starts_with('C'))
                .collect(),
            form: Form::Explicit(vec![value]),
            region: Vec::new(),
        };
        let solved = Solved {
            solutions: vec![solution],
            unfitted: None,
            generic: Vec::new(),
            depth: None,
            unbounded: 0,
        };
        answer(&question.unwrap(), &solved, &call)
            .unwrap()
            .into_report()
            .status
    })
}

#[test]
fn a_wrong_answer_is_suspect() {
    assert_eq!(offered("C1*cos(x) + C2*sin(x)", &[]), Status::Solved);
    assert_eq!(offered("C1*cos(x) + C2*sin(2*x)", &[]), Status::Suspect);
    assert_eq!(
        offered("C1*cos(x) + C2*sin(x) + sign(x)*sin(x)", &[]),
        Status::Suspect
    );
    assert_eq!(offered("C1*cos(x)", &[]), Status::Suspect);
    assert_eq!(offered("C1*cos(x) + C2*cos(x)", &[]), Status::Suspect);
    assert_eq!(
        offered("sin(x)", &["y(0) = 0", "y'(0) = 2"]),
        Status::Suspect
    );
}

#[test]
fn recurrences_whose_order_is_lowered() {
    check(
        "(n + 2)*a(n + 2) = (2*n + 3)*a(n + 1) - (n + 1)*a(n)",
        "a(0) = 0; a(1) = 1",
        "harmonic(n)",
    );
    check(
        "a(n + 2) - 2*a(n + 1) + a(n) = 2/((n + 1)*(n + 2)*(n + 3))",
        "a(0) = 1; a(1) = 1/2",
        "1/(n + 1)",
    );
}

#[test]
fn a_riccati_equation_starts_where_its_bessel_functions_are_singular() {
    check(
        "y' = x^2 + y^2",
        "y(0) = 0",
        "x*besselj(3/4, x^2/2)/besselj(-1/4, x^2/2)",
    );
    check(
        "y' = x + y^2",
        "y(0) = 0",
        "sqrt(x)*besselj(2/3, 2*x^(3/2)/3)/besselj(-1/3, 2*x^(3/2)/3)",
    );
}
