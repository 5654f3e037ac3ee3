use super::*;
use crate::testing::{read, with_setting};

/// The verdict, with the point if it is refuted.
fn outcome(claim: &str, assume: &[&str]) -> String {
    with_setting(assume, |setting| {
        match decide(&read(claim), setting).unwrap().ruling {
            Ruling::Proved(_) => "proved".into(),
            Ruling::Supported { .. } => "supported".into(),
            Ruling::Refuted(witness) => {
                format!("refuted{}", witness.place(" at ", setting.budget).unwrap())
            }
            Ruling::Undecided(why) => format!("undecided: {why}"),
            Ruling::Nowhere => "nowhere".into(),
        }
    })
}

/// Each row is a claim, its assumptions, and how the outcome begins.
fn check(rows: &[(&str, &[&str], &str)]) {
    let outcomes = rows
        .iter()
        .map(|(claim, assume, expected)| (claim, outcome(claim, assume), expected));
    let faults: Vec<_> = outcomes
        .filter(|(_, found, expected)| !found.starts_with(**expected))
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn gives_the_simplest_counterexample() {
    check(&[
        ("sqrt(x^2) = x", &[], "refuted at x = -1"),
        ("(x + y)^2 = x^2 + y^2", &[], "refuted at x = 1, y = 1"),
        ("x + 1e-40 = x", &[], "refuted at x = 0"),
        ("sqrt(1/z) = 1/sqrt(z)", &["z in C"], "refuted at z = -1"),
        (
            "(not (p and q)) = ((not p) and (not q))",
            &[],
            "refuted at p = ",
        ),
    ]);
}

#[test]
fn an_equation_in_the_variable_of_a_derivative_names_a_place() {
    check(&[
        ("diff(L*x^2, x) = 3*L*x", &["x = L/2"], "refuted"),
        ("diff(x*(L - x), x) = 0", &["x = L/2"], "proved"),
        ("diff(x*(L - x), x) = 0", &["2*x = L"], "proved"),
        ("diff(x^3 - 3*a^2*x, x) = 0", &["x = a"], "proved"),
        ("diff(y^2, x) = 4*x^3", &["y = x^2"], "proved"),
        ("diff(y, x) = -1", &["x + y = 1"], "proved"),
    ]);
}

#[test]
fn a_derivative_follows_the_curve_that_is_assumed() {
    let (circle, parabola) = (["x^2 + y^2 = 25"], ["y = x^2"]);
    let (cusp, point) = (["x = t^2", "y = t^3"], ["x^2 + y^2 = 25", "x = 3", "y = 4"]);
    let polar = ["f = r^2", "x = r*cos(t)", "y = r*sin(t)"];
    use crate::Verdict::{Proved, Refuted, Undecided};
    for (claim, assume, verdict) in [
        ("dy/dx = 3*t/2", &cusp[..], Proved),
        ("dy/dx = 0", &cusp, Refuted),
        ("d^2y/dx^2 = 3/(4*t)", &cusp, Proved),
        ("d^2y/dx^2 = 2", &parabola, Proved),
        ("diff(y, x) = -x/y", &circle, Proved),
        ("diff(y, x) = 0", &circle, Refuted),
        ("dy/dx = -3/4", &point, Proved),
        ("dy/dx = 0", &point, Refuted),
        ("diff(x^2 + y^2, x) = 0", &circle, Undecided),
        ("diff(f, x) = 2*x", &polar, Undecided),
        ("diff(f, x) = 0", &polar, Undecided),
        (
            r"\frac{dy}{dx} = \frac{dy}{du} \frac{du}{dx}",
            &[],
            Undecided,
        ),
        (r"x \, dx = \frac{dy}{2}", &parabola, Proved),
        ("dy = 2x dx", &parabola, Proved),
        (r"dy = x \, dx", &parabola, Refuted),
        (r"d(x^2) = 2x \, dx", &[], Undecided),
        ("d*(a + b) = d*a - d*b", &[], Refuted),
        ("d*y = d*x", &["y = x + 5"], Refuted),
        ("d*(x + 1) = d*x", &[], Refuted),
        (r"d y = 2 x \, d x", &parabola, Proved),
        ("du = dx + 5*dv", &["u = x", "v = 3*t"], Refuted),
        ("dy = 5*dx", &["y = x^2", "dy = 5", "dx = 1"], Proved),
        ("diff(b, x) = 0", &["y = a*x + b"], Proved),
        (r"dA = x \, dx", &["A = x^2"], Refuted),
        (r"du = x \, dx", &["u = x^2", "dv = dx"], Refuted),
        (r"dz = y \, dx + x \, dy", &["z = x*y"], Proved),
        (r"dz = y \, dx - x \, dy", &["z = x*y"], Refuted),
        ("dy/dx = 3", &["x = t^2", "y = t^3", "t = 2"], Proved),
        ("diff(r, x) = sec(t)", &polar[1..], Undecided),
        ("y^{(4)} = 24", &["y = x^4"], Proved),
        (
            r"\frac{\partial f}{\partial x} = y",
            &["f(x, y) = x*y"],
            Proved,
        ),
        ("u_xx + u_yy = 0", &["u = x^2 - y^2"], Undecided),
        ("a_5 = 11", &["a_n = 2*n + 1"], Proved),
    ] {
        let mut call = crate::VerifyClaim::new(claim);
        call.options.assume = assume.iter().map(ToString::to_string).collect();
        assert_eq!(call.run().details.verdict, Some(verdict), "{claim}");
    }
}

#[test]
fn what_samples_cannot_show_is_not_supported() {
    let rational = &["x in Q", "y in Q", "x > 0", "y > 0"];
    for (claim, assume) in [
        ("x in Q", &[][..]),
        ("x^2 + y^2 != 13/49", rational),
        ("sign(exp(x) - x - 3)^2 = 1", &[]),
        ("sqrt(1/(z - 7 - 3*i)) = 1/sqrt(z - 7 - 3*i)", &["z in C"]),
        (
            "log(1/(z^3 + 2*z + 5*i)) = -log(z^3 + 2*z + 5*i)",
            &["z in C"],
        ),
        ("log(log(log(x))) < 5", &["x > 100"]),
        ("x^(1e-12) > 1/2", &["0 < x < 1"]),
        ("acot(x - cos(x)) = -acot(cos(x) - x)", &[]),
        ("0^((x - cos(x))^2) = 0", &[]),
        (
            "sqrt((sin(n) + 0.99999999)^2) = sin(n) + 0.99999999",
            &["n in N"],
        ),
        ("2 + i > 1 + i", &[]),
        ("z + 1 > z", &["z in C"]),
        ("factorial2(n) in Z", &["n in Z"]),
        ("f(b) = 0", &["f(a) = 0"]),
        ("f'(c) = 0", &["f(c) = 0"]),
    ] {
        let found = outcome(claim, assume);
        assert!(
            found.starts_with("refuted") || found.starts_with("undecided"),
            "{claim}: {found}"
        );
    }
    check(&[
        ("f(a)*b = 0", &["f(a) = 0"], "proved"),
        ("f'(x) = 0", &["f(x) = 5"], "proved"),
    ]);
}

#[test]
fn evidence_on_one_side_of_a_breakpoint_is_not_enough() {
    // The waves can be evaluated only where the hidden term is zero.
    let waves = "x*sin(exp(exp(y)))^2 + x*cos(exp(exp(y)))^2";
    for hidden in ["abs(y - 23) + y - 23", "max(0, 1e-9 - (y - 23)^2)"] {
        let found = outcome(&format!("{waves} = x + {hidden}"), &[]);
        assert!(found.ends_with("beyond a breakpoint"), "{found}");
    }
}

#[test]
fn endless_waves_are_not_supported() {
    // With a deadline, since only that ends the search for their roots.
    let mut claim = crate::VerifyClaim::new("sin(1/x)*sin(1/x^2) < 0.9999999");
    claim.options.assume = vec!["0 < x < 1".into()];
    let verdict = claim.run().details.verdict;
    assert!(!verdict.is_some_and(crate::Verdict::holds), "{verdict:?}");
}

#[test]
fn finds_single_points_and_narrow_windows() {
    check(&[
        ("sign(11*x - 29)^2 = 1", &[], "refuted at x = 29/11"),
        ("(x^2 - 3)^2 > 0", &[], "refuted at x = -sqrt(3)"),
        ("sin(x - 1/3) != 1", &[], "refuted"),
        ("cos(x) != x", &[], "refuted at x ≈ 0.739085133"),
        ("z^2 + 2*z + 10 != 0", &["z in C"], "refuted"),
        ("abs(z - 20 - 30*i) > 1/10", &["z in C"], "refuted"),
        ("sin(tan(x)) = tan(sin(x))", &["0 < x < 1e-40"], "refuted"),
        ("x + exp(-10^6*(x - 23)^2) = x", &[], "refuted at x = 23"),
        (
            "abs((x - 70)^2 + (y + 9)^2 - 1/400) = (x - 70)^2 + (y + 9)^2 - 1/400",
            &[],
            "refuted at x = 70, y = -9",
        ),
        ("abs(x - 10^50) + x = 10^50", &[], "refuted"),
        ("acos(cos(x/500)) = abs(x)/500", &[], "refuted"),
        ("x^30 > exp(x/1000)", &["x > 2"], "refuted"),
        (
            "sum(binomial(n, k), k, 0, 50) = 2^n",
            &["n in N"],
            "refuted",
        ),
        ("abs(1/(1 - w^2 + i*w/10)) <= 10", &[], "refuted"),
        ("sin(x) + sin(y) + sin(x + y) < 2.598", &[], "refuted"),
        ("log(log(x)) < 7", &["x > 3"], "refuted"),
        (
            "gcd(n^5 + 5, (n + 1)^5 + 5) = 1",
            &["n in N"],
            "refuted at n = 533360",
        ),
        (
            "floor(n*22/7) = floor(n*pi)",
            &["n in N"],
            "refuted at n = 7",
        ),
    ]);
}

#[test]
fn looks_beyond_cancellation() {
    check(&[
        ("1 + exp(-1000) = 1", &[], "refuted"),
        ("tanh(x^2 + 300) = 1", &[], "refuted"),
        ("tanh(x^2 + 10^6) = 1", &[], "refuted"),
        ("1/(1 + exp(-x^2 - 5000)) = 1", &[], "refuted"),
        ("erf(x^2 + 40) = 1", &[], "refuted"),
        ("abs(x)^2 = x^2 + exp(-2300 - x^2)", &[], "refuted"),
        ("cos(exp(-x^2 - 300)) = 1", &[], "refuted"),
        ("5^(10^15 + 1) - 5^(10^15) = 4*5^(10^15)", &[], "proved"),
        ("sin(tan(1e-30)) = tan(sin(1e-30))", &[], "refuted"),
        ("cosh(x + 300)^2 - sinh(x + 300)^2 = 1", &[], "proved"),
    ]);
}

#[test]
fn samples_inside_the_assumptions() {
    check(&[
        (
            "sqrt(1 - sin(x)^2) = cos(x)",
            &["x > 2002", "x < 2002.1"],
            "refuted",
        ),
        ("x*y = 0", &["x^2 + y^2 = 1"], "refuted"),
        ("x = y", &["(x - 300)^2 + (y + 50)^2 < 1"], "refuted"),
        ("u - 1 = x^2", &["u = x^2 + 1"], "proved"),
        ("f(2) = 5", &["f(x) = x^2 + 1"], "proved"),
    ]);
}

#[test]
fn proves_inequalities() {
    check(&[
        ("a^2 + b^2 + c^2 >= a*b + b*c + c*a", &[], "proved"),
        ("(a + b)/2 >= sqrt(a*b)", &["a > 0", "b > 0"], "proved"),
        ("x + 9/x > 6", &["x > 0"], "refuted at x = 3"),
        ("(2*k + 3)^2 >= 1", &["k in Z"], "proved"),
        ("exp(x) + exp(-x) > 0", &[], "proved"),
        ("gcd(21*n + 4, 14*n + 3) = 1", &["n in Z"], "proved"),
        ("floor(sqrt(n^2 + n)) = n", &["n in N"], "proved"),
        (
            "floor(sqrt(n) + sqrt(n + 1)) = floor(sqrt(4*n + 3))",
            &["n in N"],
            "proved",
        ),
        (
            "floor(sqrt(9*n + 5)) = floor(sqrt(9*n + 6))",
            &["n in N"],
            "proved",
        ),
        (
            "floor(sqrt(9*n + 6)) = floor(sqrt(9*n + 7))",
            &["n in N"],
            "refuted at n = 1",
        ),
        ("mod(4^n + 15*n - 1, 9) = 0", &["n in N"], "proved"),
        ("n! > 2^n", &["n in Z", "n >= 4"], "proved"),
        ("mod(a^2 + b^2, 4) != 3", &["a in Z", "b in Z"], "proved"),
        ("mod(n^2, 8) = 1", &["n in Z", "n > 100"], "refuted"),
        ("log(x) <= x - 1", &[], "proved"),
        ("cos(x) >= 1 - x^2/2", &[], "proved"),
        ("tan(x) > x", &["0 < x < pi/2"], "proved"),
        (
            "abs(exp(x) - 1 - x) <= 0.00518",
            &["abs(x) <= 0.1"],
            "proved",
        ),
        (
            "abs(exp(x) - 1 - x) <= 0.00517",
            &["abs(x) <= 0.1"],
            "refuted",
        ),
        ("x^2 - 2*pi*x + 9.8696045 > 0", &[], "proved"),
        ("n^2 + n + 41 < 2000", &["n in Z", "0 <= n <= 40"], "proved"),
    ]);
}

#[test]
fn samples_are_not_evidence_where_the_truth_can_hide() {
    check(&[
        (
            "ceiling(2/(2^(1/n) - 1)) = floor(2*n/log(2))",
            &["n in Z", "n >= 2"],
            "undecided",
        ),
        (
            "n^2 - 109*m^2 != 1",
            &["n in Z", "m in Z", "m >= 1"],
            "undecided",
        ),
        ("cosh(x*y - 5) + (x - y - 1)^2 > 1", &[], "undecided"),
        ("abs(zeta(1/2 + i*t)) > 1/1000", &[], "undecided"),
        ("sin(x) + sin(sqrt(2)*x) < 1.999999999", &[], "undecided"),
    ]);
}

#[test]
fn turns_complex_only_without_a_real_region() {
    check(&[
        ("sqrt(x)^2 = sqrt(-x)^2", &[], "refuted"),
        ("sqrt(-4) = 2*sqrt(-1)", &[], "proved"),
        (
            "sqrt(x - 500)*sqrt(500.001 - x) = sqrt((x - 500)*(500.001 - x))",
            &[],
            "proved",
        ),
        ("(x - x)/(x - x) = 1", &[], "nowhere"),
    ]);
}

#[test]
fn tries_examples_of_unknown_functions() {
    check(&[
        (
            "diff(f(x)*g(x), x) = f'(x)*g(x) + f(x)*g'(x)",
            &[],
            "proved",
        ),
        ("diff(f(x)*g(x), x) = f'(x)*g'(x)", &[], "refuted"),
        ("f(x + y) = f(x) + f(y)", &[], "refuted"),
    ]);
}
