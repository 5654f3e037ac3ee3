use veracas_engine::solve::{Domain, Solution, Solutions, Solved};
use veracas_parser::{Name, Syntax};

use super::{Solve, SolveDomain};
use crate::call::Call;
use crate::check;
use crate::check::solve::{Offered, Question};
use crate::report::{Level, Status};
use crate::testing::{read, with_setting};

fn problem(constraints: &str, vars: &str) -> Solve {
    Solve::new(constraints.split(';'), vars.split_whitespace())
}

/// Solutions are parted by `;`, and their values, in the order of the names, by `,`.
#[track_caller]
fn check(problem: Solve, expected: &str) {
    let report = problem.run();
    assert_eq!(report.status, Status::Solved, "{:?}", report.message);
    let listed = report
        .details
        .solutions
        .iter()
        .flatten()
        .map(|solution| solution.values().cloned().collect::<Vec<_>>().join(", "));
    let shown = report
        .result
        .clone()
        .unwrap_or_else(|| listed.collect::<Vec<_>>().join("; "));
    assert_eq!(shown, expected);
}

#[test]
fn extraneous_roots_are_rejected() {
    let details = problem("sqrt(2*x + 3) = x", "x").run().details;
    assert_eq!(details.solutions.unwrap()[0]["x"], "3");
    assert_eq!(details.rejected[0]["x"], "-1");
    assert_eq!(details.complete, Some(true));
}

#[test]
fn integrals_limits_and_series_are_worked_out_first() {
    check(problem("integrate(k*x^2, x, 0, 2) = 1", "k"), "3/8");
    check(problem("integrate(t, t, 0, x) = 8", "x"), "-4; 4");
    check(problem("limit(sin(a*x)/x, x, 0) = 3", "a"), "3");
    check(problem("sum(r^k, k, 0, oo) = 3; -1 < r < 1", "r"), "2/3");
    // The formula for the sum is 1/3 at -2, where it diverges.
    let unbounded = problem("sum(r^k, k, 0, oo) = 1/3", "r").run();
    assert_eq!(unbounded.status, Status::Declined);
}

#[test]
fn roots_of_high_degree_are_proved() {
    let decimals = |constraints: &str| {
        let report = problem(constraints, "x").run();
        assert_eq!(report.check.unwrap().level, Level::Proved);
        let decimals = report.details.decimals.into_iter();
        decimals
            .map(|values| values["x"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        decimals("20000 = 400*(1 - (1 + x)^(-60))/x; x > 0"),
        ["0.0061834131612539633251"]
    );
    assert_eq!(
        decimals("x^100 = x + 1"),
        ["-0.96658390107874729465", "1.0069906858502378481"]
    );
}

#[test]
fn each_kind_of_answer_passes_its_check() {
    check(problem("x^2 + 1", ""), "");
    check(problem("tan(x) = 1", "x"), "pi*n + pi/4");
    check(
        problem("tan(x)*cot(x) = 1", "x"),
        "x > pi*n/2 and x < pi*n/2 + pi/2",
    );
    check(problem("x + y = 3", "x y"), "3 - y, y");
    check(problem("1/x < x", "x"), "(x > -1 and x < 0) or x > 1");
    check(problem("diff(x^3 - 3*x, x) = 0", "x"), "-1; 1");
    check(
        problem("[[1, 2], [3, 4]]*[[x], [y]] = [[5], [6]]", "x y"),
        "-4, 9/2",
    );
    check(
        Solve {
            domain: SolveDomain::Complex,
            ..problem("z^2 = 3 + 4*i", "z")
        },
        "-2 - i; 2 + i",
    );
    check(
        Solve {
            domain: SolveDomain::Integer,
            ..problem("x^2 > 10", "x")
        },
        "x <= -4 or x >= 4",
    );
    check(
        Solve {
            numeric: true,
            ..problem("x = cos(x)", "x")
        },
        "0.73908513321516064166",
    );
    let mut loan = problem("M = P*r/(1 - (1 + r)^(-n))", "n");
    loan.options.assume = ["M > 0", "P > 0", "r > 0"].map(String::from).to_vec();
    check(loan, "-log(1 - P*r/M)/log(r + 1)");
}

#[test]
fn a_formula_comes_with_its_conditions_and_special_cases() {
    let report = problem("a*x^2 + b*x + c", "x").run();
    assert_eq!(report.conditions, ["a != 0", "4*a*c <= b^2"]);
    let linear = &report.details.special_cases[0];
    assert_eq!(linear.when, "a = 0");
    assert_eq!(linear.details.solutions.as_ref().unwrap()[0]["x"], "-c/b");
}

#[test]
fn what_cannot_be_solved_says_why() {
    for (constraints, vars, status, cause) in [
        ("x = cos(x)", "x", Status::Declined, "0.739"),
        ("f(x) = 1", "x", Status::Declined, "f(x)"),
        ("x + 1 = 2", "y", Status::Failed, "`y` does not occur"),
        ("x + y = 2", "", Status::Failed, "name the unknowns"),
        ("x + y = 2", "x x", Status::Failed, "twice"),
        ("x^2 = 2; x", "", Status::Failed, "give it in `vars`"),
        ("[x, 1] = [1, 2, 3]", "x", Status::Failed, "differ in shape"),
    ] {
        let report = problem(constraints, vars).run();
        assert_eq!(report.status, status, "{constraints}");
        assert!(
            report.message.as_ref().unwrap().contains(cause),
            "{:?}",
            report.message
        );
    }
}

fn with_question(
    formula: &str,
    vars: &str,
    domain: Domain,
    passes: impl FnOnce(&Question) -> bool,
) -> bool {
    let vars: Vec<Name> = vars.split(' ').map(Name::from).collect();
    with_setting(&[], |setting| {
        let field = if domain == Domain::Complex {
            veracas_numeric::Field::Complex
        } else {
            setting.field
        };
        passes(&Question {
            formula: read(formula),
            vars: &vars,
            domain,
            setting: setting.over(field),
        })
    })
}

fn accepts(formula: &str, vars: &str, domain: Domain, answer: &str) -> bool {
    let offer = |text: &str| Offered {
        values: text.split(',').map(read).collect(),
        conditions: Vec::new(),
        digits: text.contains('.').then_some(5),
    };
    let offered: Vec<_> = answer.split_terminator(';').map(offer).collect();
    let counters: Vec<Name> = answer
        .contains("*n")
        .then(|| "n".into())
        .into_iter()
        .collect();
    with_question(formula, vars, domain, |question| {
        check::solve::solutions(question, &offered, &[], &counters)
            .unwrap()
            .passed()
    })
}

#[test]
fn a_wrong_or_incomplete_list_fails_its_check() {
    use Domain::{Complex, Integer, Real};
    for (formula, vars, domain, right, wrong) in [
        ("sqrt(2*x + 3) = x", "x", Real, "3", "3; -1"),
        ("(x^2 - x)/x = -1 or x = 5", "x", Real, "5", "0; 5"),
        ("x^2 = 2", "x", Real, "sqrt(2); -sqrt(2)", "sqrt(2)"),
        ("(x - 3)^2 = 0", "x", Real, "3", ""),
        (
            "x^2 = a^2 + 1",
            "x",
            Real,
            "sqrt(a^2 + 1); -sqrt(a^2 + 1)",
            "sqrt(a^2 + 1)",
        ),
        ("sin(x) = 0", "x", Real, "pi*n", "2*pi*n"),
        ("x = cos(x)", "x", Real, "0.73909", "0.73929"),
        (
            "x^2 + y^2 = 3 and x = y",
            "x y",
            Real,
            "sqrt(3/2), sqrt(3/2); -sqrt(3/2), -sqrt(3/2)",
            "sqrt(3/2), sqrt(3/2)",
        ),
        (
            "x^2 = -2",
            "x",
            Complex,
            "sqrt(2)*i; -sqrt(2)*i",
            "sqrt(2)*i",
        ),
        ("2*x^2 = x", "x", Integer, "0", "0; 1/2"),
        (
            "3*x + 5*y = 7",
            "x y",
            Integer,
            "4 + 5*n, -1 - 3*n",
            "4 + 10*n, -1 - 6*n",
        ),
    ] {
        assert!(accepts(formula, vars, domain, right), "{formula}");
        assert!(!accepts(formula, vars, domain, wrong), "{formula}");
    }
}

#[test]
fn a_wrong_region_fails_its_check() {
    let accepts = |answer: &str| {
        with_question("(x + 1)/(x - 2) <= 2", "x", Domain::Real, |question| {
            check::solve::region(
                question,
                &read(answer),
                &[2, 5].map(Syntax::integer),
                &[],
                None,
            )
            .unwrap()
            .passed()
        })
    };
    assert!(accepts("x < 2 or x >= 5"));
    assert!(
        ["x <= 2 or x >= 5", "x < 2 or x > 5", "x >= 5"]
            .iter()
            .all(|wrong| !accepts(wrong))
    );
}

#[test]
fn a_wrong_answer_of_the_engine_is_suspect() {
    let solve = problem("x^2 = 4", "x");
    let is_suspect = |roots: &[i64]| {
        let solution = |&root: &i64| Solution {
            values: vec![root.into()],
            conditions: Vec::new(),
            approximate: false,
        };
        let points = Solutions {
            solutions: roots.iter().map(solution).collect(),
            rejected: Vec::new(),
            complete: true,
        };
        let solved = Solved {
            points: Some(points),
            ..Solved::default()
        };
        with_question("x^2 = 4", "x", Domain::Real, |question| {
            let call = Call::new(&solve.options, question.setting.budget);
            solve
                .answer(question, &solved, None, &call)
                .unwrap()
                .into_report()
                .status
                == Status::Suspect
        })
    };
    assert!(!is_suspect(&[-2, 2]));
    assert!(is_suspect(&[2]) && is_suspect(&[-2, 2, 4]) && is_suspect(&[]));
}
