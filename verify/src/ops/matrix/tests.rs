use super::MatrixOp::*;
use super::*;
use crate::report::Status;

/// `input` is `a`, then after a `;` either `b` or `n`, then after a `|` each assumption.
fn run(op: MatrixOp, input: &str) -> Report<MatrixDetails> {
    let mut pieces = input.split('|');
    let mut operands = pieces.next().unwrap().split(';');
    let mut matrix = Matrix::new(op, operands.next().unwrap());
    *(if op == Power {
        &mut matrix.n
    } else {
        &mut matrix.b
    }) = operands.next().map(String::from);
    matrix.options.assume = pieces.map(String::from).collect();
    matrix.options.timeout_ms = Some(600_000);
    matrix.run()
}

/// The answer, as its result or parts or pairs, and then its conditions.
#[track_caller]
fn check(op: MatrixOp, input: &str, expected: &str) {
    let report = run(op, input);
    assert_eq!(report.status, Status::Solved, "{report:?}");
    let parts = report
        .details
        .parts
        .iter()
        .map(|(name, part)| format!("{name} = {part}"));
    let pairs = report.details.pairs.iter().map(|pair| {
        format!(
            "{} ({}): {}",
            pair.value,
            pair.multiplicity,
            pair.vectors.join(" ")
        )
    });
    let mut found = parts.chain(pairs).collect::<Vec<_>>().join("; ");
    if found.is_empty() {
        found = report.result.unwrap();
    }
    if !report.conditions.is_empty() {
        found = format!("{found} if {}", report.conditions.join(", "));
    }
    assert_eq!(found, expected);
}

#[track_caller]
fn check_refused(op: MatrixOp, input: &str, cause: &str) {
    let report = run(op, input);
    assert_eq!(
        (report.status, report.internal),
        (Status::Failed, false),
        "{report:?}"
    );
    assert!(
        report.message.as_ref().unwrap().contains(cause),
        "{:?}",
        report.message
    );
}

#[test]
fn bad_input_is_named() {
    check_refused(Det, "[[1, 2], [3]]", "same length");
    check_refused(Det, "[[1, 2, 3], [4, 5, 6]]", "square");
    check_refused(Det, "[[1/0]]", "divides by zero");
    check_refused(
        Transpose,
        "[[1/(sqrt(2) + sqrt(3) - sqrt(5 + 2*sqrt(6)))]]",
        "divides by zero",
    );
    check_refused(Det, "[[x > 0]]", "row 1, column 1");
    check_refused(Det, "[[1]]; [[2]]", "does not take `b`");
    check_refused(Inverse, "[[sqrt(3) - 1, 2], [1, sqrt(3) + 1]]", "singular");
    check_refused(Multiply, "[[1, 2]]; [[1, 2]]", "shapes do not match");
    check_refused(Solve, "[[1, 1], [1, 1]]", "needs `b`");
    check_refused(Solve, "[[1, 1], [1, 1]]; [1, 2]", "no solution");
    check_refused(Power, "[[0, 1], [0, 0]]; 1/2", "singular");
    check_refused(Cholesky, "[[1, 2], [3, 4]]", "not symmetric");
    check_refused(Cholesky, "[[1, 2], [2, 1]]", "not positive definite");
}

#[test]
fn arithmetic() {
    check(
        Det,
        "[[2, -1, 0, 3], [1, 4, -2, 0], [0, 5, 1, -1], [3, 0, 2, 2]]",
        "-74",
    );
    check(Det, "[[cos(t), -r*sin(t)], [sin(t), r*cos(t)]]", "r");
    check(Det, "[[exp(x), exp(-x)], [exp(x), -exp(-x)]]", "-2");
    check(
        Det,
        "[[1/(a + x), 1/(a + y), 1/(a + z)], [1/(b + x), 1/(b + y), 1/(b + z)], [1/(c + x), 1/(c + y), 1/(c + z)]]",
        "(a - b)*(a - c)*(b - c)*(x - y)*(x - z)*(y - z)/((a + x)*(a + y)*(a + z)*(b + x)*(b + y)*(b + z)*(c + x)*(c + y)*(c + z))",
    );
    check(Trace, "[[sin(x)^2, 5], [7, cos(x)^2]]", "1");
    check(Transpose, "[[1, x, 3]]", "[[1], [x], [3]]");
    check(Multiply, "[[1, 2], [3, 4]]; [x, y]", "[x + 2*y, 3*x + 4*y]");
    check(Multiply, "[1, 1]; [[1/2, 2], [3, 4]]", "[7/2, 6]");
    check(Kron, "[[1, x]]; [[2], [3]]", "[[2, 2*x], [3, 3*x]]");
    check(
        Power,
        "[[1, 1], [1, 0]]; 50",
        "[[20365011074, 12586269025], [12586269025, 7778742049]]",
    );
    check(Power, "[[0, 1], [1, 0]]; 10^18 + 1", "[[0, 1], [1, 0]]");
    check(
        Power,
        "[[x, 1], [0, x]]; -2",
        "[[1/x^2, -2/x^3], [0, 1/x^2]] if x != 0",
    );
    assert_eq!(
        run(Power, "[[1, 2], [3, 4]]; 10^18").status,
        Status::Timeout
    );
}

#[test]
fn a_pivot_that_is_secretly_zero_is_not_used() {
    check(
        Rank,
        "[[sqrt(2) + sqrt(3), sqrt(5 + 2*sqrt(6))], [log(6), log(2) + log(3)]]",
        "1",
    );
    check(Rank, "[[sin(2*x), 2*sin(x)], [cos(x), 1]]", "1");
    check(Rank, "[[sqrt(x^2), x], [1, 1]] | x > 0", "1");
    check(Rank, "[[a, 1], [2, 1]] | a = 2", "1");
    check(Rank, "[[1, 1], [1, 1 + exp(-500)]]", "2");
    check(
        Rref,
        "[[log(6) - log(2) - log(3), 1], [0, 2]]",
        "[[0, 1], [0, 0]]",
    );
}

#[test]
fn only_true_conditions_are_given() {
    check(Inverse, "[[1/sqrt(1 - v^2)]]", "[[sqrt(1 - v^2)]]");
    check(Rank, "[[x, 1 - x]]", "1");
    check(Rank, "[[f(x), 0], [1, 1]]", "2 if f(x) != 0");
    check(Rank, "[[sin(x)], [cos(x)]]", "1");
    check(Rank, "[[x, y]]", "1 if x != 0 or y != 0");
    check(
        Rank,
        "[[x, 1, 1], [1, x, 1], [1, 1, x]]",
        "3 if x != -2, x != 1",
    );
    check(Rank, "[[x, 1], [1, x]] | x > 1", "2");
    check(Inverse, "[[x, 1], [x - 1, 1]]", "[[1, -1], [1 - x, x]]");
    check(Inverse, "[[1/x, 0], [0, 1]]", "[[x, 0], [0, 1]]");
    check(
        Inverse,
        "[[a, b], [c, d]]",
        "[[d/(a*d - b*c), -b/(a*d - b*c)], [-c/(a*d - b*c), a/(a*d - b*c)]] if a*d - b*c != 0",
    );
    check(
        Eigenvectors,
        "[[0, J], [J, 0]]",
        "-J (1): [-1, 1]; J (1): [1, 1]",
    );
    check(Eigenvectors, "[[1, a], [0, 1]]", "1 (2): [1, 0] if a != 0");
}

#[test]
fn systems() {
    check(
        Nullspace,
        "[[1, 2, 3], [4, 5, 6], [7, 8, 9]]",
        "[[1, -2, 1]]",
    );
    check(Nullspace, "[[1, 0], [0, 1]]", "[]");
    check(Solve, "[[2, 1], [1, 3]]; [[1], [2]]", "[[1/5], [3/5]]");
    check(Solve, "[[1, 2], [2, 4]]; [3, 6]", "[3 - 2*t1, t1]");
    check(
        Solve,
        "[[k, 1], [1, k]]; [1, 1]",
        "[1/(k + 1), 1/(k + 1)] if k != -1, k != 1",
    );
    check(Inverse, "[[1, i], [i, 1]]", "[[1/2, -i/2], [-i/2, 1/2]]");
}

#[test]
fn spectra() {
    check(
        Eigenvalues,
        "[[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [-1, 0, 10, 0]]",
        "[-sqrt(2) - sqrt(3), sqrt(2) - sqrt(3), sqrt(3) - sqrt(2), sqrt(2) + sqrt(3)]",
    );
    assert_eq!(
        run(Svd, "[[1, 10^-30], [10^-30, 1]]").status,
        Status::Solved
    );
    check(
        Charpoly,
        "[[a, b], [c, d]]",
        "lambda^2 - (a + d)*lambda + a*d - b*c",
    );
    check(
        Eigenvalues,
        "[[2, 1, 1], [1, 2, 1], [1, 1, 2]]",
        "[1, 1, 4]",
    );
    check(
        Eigenvalues,
        "[[cos(t), -sin(t)], [sin(t), cos(t)]]",
        "[exp(-i*t), exp(i*t)]",
    );
    check(
        Eigenvalues,
        "[[a, b, 0], [b, a, b], [0, b, a]]",
        "[a - sqrt(2)*b, a, a + sqrt(2)*b]",
    );
    check(
        Eigenvalues,
        "[[log(6), 1], [0, log(2) + log(3)]]",
        "[log(6), log(6)]",
    );
    check(
        Jordan,
        "[[3, 1], [-1, 1]]",
        "J = [[2, 1], [0, 2]]; P = [[1, 1], [-1, 0]]",
    );
    check(
        Jordan,
        "[[a, 1], [0, b]]",
        "J = [[a, 0], [0, b]]; P = [[1, -1], [0, a - b]] if a != b",
    );
    assert_eq!(
        run(Eigenvectors, "[[1, 2, 3], [4, 5, 6], [7, 8, 10]]").status,
        Status::Solved
    );
}

#[test]
fn functions() {
    assert_eq!(
        run(Exp, "[[1, x, 0], [x, 2, 1], [0, 1, 4]]").status,
        Status::Declined
    );
    check(
        Exp,
        "-i*t*[[0, J], [J, 0]]",
        "[[cos(J*t), -i*sin(J*t)], [-i*sin(J*t), cos(J*t)]]",
    );
    check(
        Exp,
        "[[0, t], [t, 0]]",
        "[[cosh(t), sinh(t)], [sinh(t), cosh(t)]]",
    );
    check(
        Exp,
        "[[0, t, 0], [0, 0, t], [0, 0, 0]]",
        "[[1, t, t^2/2], [0, 1, t], [0, 0, 1]]",
    );
    check(
        Power,
        "[[1, 1, 0], [0, 1, 1], [0, 0, 1]]; n",
        "[[1, n, n*(n - 1)/2], [0, 1, n], [0, 0, 1]]",
    );
    check(
        Power,
        "[[1, 1], [1, 1]]; n",
        "[[2^n/2, 2^n/2], [2^n/2, 2^n/2]] if n > 0",
    );
    check(Power, "[[5, 4], [4, 5]]; 1/2", "[[2, 1], [1, 2]]");
    check(
        Power,
        "[[cos(t), -sin(t)], [sin(t), cos(t)]]; n",
        "[[cos(n*t), -sin(n*t)], [sin(n*t), cos(n*t)]] if n in Z",
    );
}

#[test]
fn decompositions() {
    check(
        Lu,
        "[[0, 1], [2, 3]]",
        "L = [[1, 0], [0, 1]]; P = [[0, 1], [1, 0]]; U = [[2, 3], [0, 1]]",
    );
    check(
        Qr,
        "[[3, 1], [4, 2]]",
        "Q = [[3/5, -4/5], [4/5, 3/5]]; R = [[5, 11/5], [0, 2/5]]",
    );
    check(Cholesky, "[[4, 2*i], [-2*i, 2]]", "[[2, 0], [-i, 1]]");
    check(
        Cholesky,
        "[[1, r], [r, 1]]",
        "[[1, 0], [r, sqrt(1 - r^2)]] if 1 - r^2 > 0",
    );
    check(
        Svd,
        "[[0, 0, 2], [-3, 0, 0]]",
        "S = [[3, 0], [0, 2]]; U = [[0, 1], [1, 0]]; V = [[-1, 0], [0, 0], [0, 1]]",
    );
}

#[test]
fn singular_values_without_radicals_come_as_digits() {
    // The second has a zero singular value, which only the exact route can tell.
    for input in [
        "[[1, 2, 3], [4, 5, 6], [7, 8, 10]]",
        "[[1, 2, 3, 0], [4, 5, 6, 0], [7, 8, 10, 0], [0, 0, 0, 0]]",
        "[[1, 2*i, 3, 0], [4, 5*i, 6, 0], [7, 8*i, 10, 0]]",
    ] {
        let report = run(Svd, input);
        assert!(
            report.status == Status::Solved && report.details.rounded,
            "{report:?}"
        );
        assert!(
            report.details.parts["S"].starts_with("[[17.41250516680859"),
            "{report:?}"
        );
        assert!(
            report.details.parts["U"].contains("0.2093373"),
            "{report:?}"
        );
    }
}

#[test]
fn a_large_kronecker_product_is_whole() {
    let doubled = |a: &str| format!("kron({a}, {a})");
    let hadamard = doubled(&doubled("[[1, 1], [1, -1]]/sqrt(2)"));
    let report = run(Kron, &format!("{hadamard}; {hadamard}"));
    assert_eq!(report.status, Status::Solved);
    let result = report.result.unwrap();
    assert_eq!(
        (result.matches("1/16").count(), result.matches('-').count()),
        (256 * 256, 128 * 255)
    );
}
