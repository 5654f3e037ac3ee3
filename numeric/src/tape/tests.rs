use veracas_parser::{Function, Name, parse};

use crate::{Budget, CompileError, Effort, Evaluation, Field, Outcome, Tape, Value};

const QUICK: Effort = Effort {
    bits: 128,
    exactness: false,
};
const EXACT: Effort = Effort {
    bits: 128,
    exactness: true,
};

fn compile(text: &str) -> Result<Tape, CompileError> {
    Tape::compile(
        &[parse(text).unwrap()],
        &[Name::from("x"), Name::from("y")],
        &Budget::unhurried(),
    )
}

/// Evaluates `term` or `term @ x`, with `y = 3`.
fn evaluate(input: &str, field: Field, effort: Effort) -> Evaluation {
    let (text, at) = input.split_once(" @ ").unwrap_or((input, "0"));
    let run = |text, point: &[Value]| {
        compile(text)
            .unwrap()
            .evaluate(point, field, effort, &Budget::unhurried())
            .unwrap()
    };
    let Outcome::Number(x) = run(at, &[]).outcomes.remove(0) else {
        panic!("{at} is no number")
    };
    run(text, &[x, 3.into()])
}

/// Rationals are written as fractions, and other numbers to 12 digits after a `~`.
#[track_caller]
fn check(field: Field, effort: Effort, cases: &[(&str, &str)]) {
    let wrong: Vec<String> = cases
        .iter()
        .filter_map(|(input, expected)| {
            let found = match evaluate(input, field, effort).outcomes.remove(0) {
                Outcome::Number(value) => match value.as_rational() {
                    Some(exact) => exact.to_string(),
                    None => format!("~{}", value.decimal(12).unwrap_or_default()),
                },
                Outcome::Truth(truth) => truth.to_string(),
                other => format!("{other:?}"),
            };
            (found != *expected).then(|| format!("{input}: {found}, not {expected}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn special_values_are_exact() {
    check(
        Field::Complex,
        QUICK,
        &[
            ("sin(pi)", "0"),
            ("cos(10^30*pi + pi)", "-1"),
            ("tan(3*pi/4)", "-1"),
            ("log(1)", "0"),
            ("exp(0)", "1"),
            ("asin(1)/pi", "1/2"),
            ("atan2(-1, -1)/pi", "-3/4"),
            ("sqrt(4/9)", "2/3"),
            ("0^0", "1"),
            ("0*sin(1)", "0"),
            ("sin(1) + 2 - sin(1)", "2"),
            ("sin(1)/sin(1)", "1"),
            ("e^(i*pi)", "-1"),
            ("log(e^2)", "2"),
            ("exp(log(7))", "7"),
            ("log(1000, 10)", "3"),
            ("log(-1)/(i*pi)", "1"),
            ("abs(3 + 4*i)", "5"),
            ("sqrt(-3 + 4*i) - 2*i", "1"),
            ("cbrt(-27/8)", "-3/2"),
            ("8^(-2/3)", "1/4"),
            ("i^(10^30 + 2)", "-1"),
            ("cosh(i*pi)", "-1"),
            ("0.1 + 0.2", "3/10"),
        ],
    );
}

#[test]
fn undefined_is_kept_apart_from_unknown() {
    check(
        Field::Real,
        QUICK,
        &[
            ("x/x", "Undefined"),
            ("1/x - 1/x", "Undefined"),
            ("0*log(x)", "Undefined"),
            ("tan(pi/2)", "Undefined"),
            ("0^(-1)", "Undefined"),
            ("atanh(1)", "Undefined"),
            ("log(2, 1)", "Undefined"),
            ("mod(1, 0)", "Undefined"),
            ("sqrt(-1)^2", "NotReal"),
            ("(-8)^(1/3)", "NotReal"),
            ("(-2)^pi", "NotReal"),
            ("asin(2)", "NotReal"),
            ("1/(sin(1)^2 + cos(1)^2 - 1)", "Unknown"),
            ("sqrt(sin(1)^2 + cos(1)^2 - 1)", "Unknown"),
            ("0*(1/(sin(1)^2 + cos(1)^2 - 1))", "Unknown"),
            ("9^9^9^9", "Unknown"),
            ("csc(10^100*sqrt(2))", "Unknown"),
            ("gamma(-10^100*sqrt(2))", "Unknown"),
            ("(-1)!", "Undefined"),
        ],
    );
}

#[test]
fn extremes_of_size_get_balls() {
    check(
        Field::Real,
        QUICK,
        &[
            ("exp(-10^30) > 0", "true"),
            ("9^9^9", "~4.28124773176e369693099"),
            ("sin(10^400)", "~-0.998538231983"),
            ("1e-9999999 > 0", "true"),
            ("exp(-exp(1000)) >= 0", "true"),
            ("tanh(10^50)", "~1.00000000000"),
            ("(1 + 10^-30)^(10^30)", "~2.71828182846"),
            ("mod(7^(10^20), 1000)", "1"),
            ("log(1 + 10^-60)", "~1.00000000000e-60"),
        ],
    );
}

#[test]
fn branches_are_principal_on_the_cuts() {
    check(
        Field::Complex,
        QUICK,
        &[
            ("asin(2)", "~1.57079632679 - 1.31695789692*i"),
            ("acos(-2)", "~3.14159265359 - 1.31695789692*i"),
            ("atan(-2*i)", "~-1.57079632679 - 0.549306144334*i"),
            ("asinh(-2*i)", "~-1.31695789692 - 1.57079632679*i"),
            ("acosh(-2)", "~1.31695789692 + 3.14159265359*i"),
            ("atanh(2)", "~0.549306144334 - 1.57079632679*i"),
            ("acot(i/2)", "~-1.57079632679 - 0.549306144334*i"),
            ("asech(-2)", "~2.09439510239*i"),
            ("(-8)^(1/3)", "~1.00000000000 + 1.73205080757*i"),
            ("sqrt(-2)*sqrt(-3)", "~-2.44948974278"),
            ("log(sqrt(-2)^2)", "~0.693147180560 + 3.14159265359*i"),
            ("i^i", "~0.207879576351"),
            (
                "elliptic_f(pi/2 + i, -1)",
                "~1.31102877715 + 0.650607132327*i",
            ),
        ],
    );
}

#[test]
fn algebraic_numbers_decide_ties() {
    let ties = [
        "sqrt(2)*sqrt(3) = sqrt(6)",
        "2*cos(pi/5) = (1 + sqrt(5))/2",
        "floor(sqrt(2)^2) = 2",
        "atan(sqrt(3)) = pi/3",
        "root_of(t^2 - 2, t, 1) = sqrt(2)",
    ];
    check(Field::Real, QUICK, &ties.map(|tie| (tie, "Unknown")));
    check(Field::Real, EXACT, &ties.map(|tie| (tie, "true")));
}

#[test]
fn integers_and_steps() {
    check(
        Field::Real,
        QUICK,
        &[
            ("floor(-pi)", "-4"),
            ("ceiling(e)", "3"),
            ("round(-5/2)", "-3"),
            ("trunc(-sqrt(2))", "-1"),
            ("mod(-7, 3)", "2"),
            ("mod(7, -3)", "-2"),
            ("max(1, pi, 3) - pi", "0"),
            ("gcd(12, -18)", "6"),
            ("gcd(1/2, 3)", "Undefined"),
            ("20!", "2432902008176640000"),
            ("binomial(-3, 3)", "-10"),
            ("binomial(1/2, 3)", "1/16"),
            ("binomial(3, 5)", "0"),
            ("binomial(10^20, 10^20 - 1)", "100000000000000000000"),
            ("factorial2(7)", "105"),
            ("fibonacci(-8)", "-21"),
            ("lucas(-5)", "-11"),
            ("bell(10)", "115975"),
            ("partitions(100)", "190569292"),
            ("stirling1(6, 3)", "225"),
            ("stirling2(6, 3)", "90"),
            ("harmonic(4)", "25/12"),
            ("multinomial(2, 3, 4)", "1260"),
            ("fibonacci(10^6)", "~1.95328212871e208987"),
        ],
    );
}

#[test]
fn formulas_have_three_values() {
    check(
        Field::Real,
        QUICK,
        &[
            ("x > 0 and log(x) < 1 @ -1", "false"),
            ("x < 0 and log(x) < 1 @ -1", "NotReal"),
            ("x = 0 or 1/x > 0", "true"),
            ("1 < 0 < 1/x", "Undefined"),
            ("sin(1) <= sin(1)", "true"),
            ("sin(1)^2 + cos(1)^2 = 1", "Unknown"),
            ("x in (0, 1]", "false"),
            ("x in [0, oo)", "true"),
            ("sqrt(2) in Z", "false"),
            ("pi in Q", "false"),
            ("y in {1, 3}", "true"),
            ("piecewise((1/x, x != 0), (5, x = 0))", "5"),
            ("piecewise((1, x > 0))", "Undefined"),
            ("exp(pi) > pi^e", "true"),
        ],
    );
}

#[test]
fn loops() {
    check(
        Field::Real,
        QUICK,
        &[
            ("sum(k^2, k, 1, 100)", "338350"),
            ("product(k, k, 1, x)", "1"),
            ("sum(sum(j*k*y, j, 1, k), k, 1, 3)", "75"),
            ("sum(sum(j, j, 1, y)*k, k, 1, 2) + sum(j, j, 1, y)", "24"),
            ("sum(1/k, k, 0, 3)", "Undefined"),
            ("sum(k, k, 1, 1/2)", "Undefined"),
            ("sum(k, k, 1, 10^9)", "Unknown"),
            ("root_sum(t^3 + t + 1, t, t^2)", "~-2.00000000000"),
            (
                "diff(root_sum(t^2 + 1, t, -t/2*log(x - t)), x) @ 2",
                "~0.200000000000",
            ),
            ("root_of(t^5 - t - 1, t, 0)", "~1.16730397826"),
        ],
    );
}

#[test]
fn derivatives() {
    check(
        Field::Real,
        QUICK,
        &[
            ("diff(x^2, x, 3)", "0"),
            ("diff(tan(x), x, 15)", "1903757312"),
            ("diff(diff(x^3*y^2, x), y) @ 2", "72"),
            ("diff(exp(sin(x)), x, 12)", "5973"),
            ("diff(x^x, x, 5) @ 1", "10"),
            ("diff(zeta(x), x) @ 2", "~-0.937548254316"),
            ("diff(zeta(x), x, 3) @ -1/2", "~-1.19135208874"),
            ("diff(abs(x), x) @ -2", "-1"),
            ("diff(abs(x), x)", "Unknown"),
            ("diff(log(x), x) @ -1", "NotReal"),
            ("diff(floor(x), x, 2) @ 1", "Unknown"),
            ("diff(x*sign(x) + floor(x), x, 2) @ pi", "0"),
            ("diff(max(x^2, y), x) @ 2", "4"),
            ("diff(piecewise((1, x = 0), (x, x != 0)), x)", "Unknown"),
            ("diff(sum(x^k, k, 1, 3), x) @ 2", "17"),
            ("diff(product(x + k, k, 1, 3), x)", "11"),
            ("diff(1/(1 - x), x, 20)/20!", "1"),
        ],
    );
}

#[test]
fn integrals() {
    check(
        Field::Real,
        Effort { bits: 64, ..QUICK },
        &[
            ("integrate(t^t, t, 1, 2)", "~2.05044623453"),
            ("integrate(1/(5 + 3*cos(t)), t, 2*pi, 0)", "~-1.57079632679"),
            ("integrate(abs(t^2 - 3*t + 2), t, 0, y)", "~1.83333333333"),
            (
                "integrate(floor(t) + cbrt(t - 1), t, 0, 2)",
                "~1.00000000000",
            ),
            (
                "integrate(piecewise((t, t < 1/3), (1, t >= 1/3)), t, 0, 1)",
                "~0.722222222222",
            ),
            ("integrate(sqrt(1 - cos(2*t)), t, 0, 5)", "~4.64379959693"),
            ("integrate(log(t)/sqrt(t), t, 0, 1)", "~-4.00000000000"),
            ("integrate(1/sqrt(abs(t - 1)), t, 0, 5)", "~6.00000000000"),
            ("integrate(sin(t)/t, t, -1, 2)", "~2.55149604717"),
            ("integrate(t^3/(exp(t) - 1), t, 0, oo)", "~6.49393940227"),
            ("integrate(1/(t^2 + 2*t + 5), t, -oo, oo)", "~1.57079632679"),
            (
                "integrate(exp(-10^6*(t - 1/7)^2), t, -1, 1)",
                "~0.00177245385091",
            ),
            ("integrate(1/t, t, -1, 2)", "Undefined"),
            ("integrate(t/(t^2 + 1), t, -oo, oo)", "Undefined"),
            ("integrate(sqrt(t), t, -1, 1)", "NotReal"),
            ("integrate(1/(t^2 - 2), t, 0, 2)", "Unknown"),
            ("integrate(sin(t)/t, t, 0, oo)", "Unknown"),
            (
                "diff(integrate(exp(x*t), t, x, x^2), x, 2) @ 1",
                "~19.0279727992",
            ),
        ],
    );
    check(
        Field::Complex,
        Effort { bits: 64, ..QUICK },
        &[(
            "integrate(log(t*i - 1), t, -1, 2)",
            "~0.848558383906 + 2.17083874734*i",
        )],
    );
}

/// Each rule against a central difference, in each argument, off the cuts and along them.
#[test]
fn slopes_match_difference_quotients() {
    let fine = Effort { bits: 192, ..QUICK };
    let mut compared = 0;
    for function in Function::ALL {
        let fewest = match function {
            Function::Min | Function::Max => 2,
            _ => *function.arity().start(),
        };
        for count in fewest..=(*function.arity().end()).min(fewest + 1) {
            for (place, at) in (0..count)
                .flat_map(|place| ["2/7", "-19/7", "19/7", "2/7 + i/3"].map(|at| (place, at)))
            {
                let call = |argument: &str| {
                    let args: Vec<String> = (0..count)
                        .map(|k| {
                            if k == place {
                                argument.to_string()
                            } else {
                                format!("{}/13", k + 2)
                            }
                        })
                        .collect();
                    format!("{}({})", function.name(), args.join(", "))
                };
                let gap = format!(
                    "diff({}, x) - ({} - {})*10^12/2",
                    call(&format!("{at} + x")),
                    call(&format!("{at} + 10^-12")),
                    call(&format!("{at} - 10^-12"))
                );
                if compile(&gap).is_ok()
                    && let Outcome::Number(value) =
                        evaluate(&gap, Field::Complex, fine).outcomes.remove(0)
                {
                    assert!(value.log2_upper() < -50.0, "{gap}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 350, "only {compared} slopes have values");
}

#[test]
fn special_functions_know_their_poles_and_exact_values() {
    check(
        Field::Real,
        QUICK,
        &[
            ("zeta(4)/pi^4", "1/90"),
            ("zeta(-11)", "691/32760"),
            ("polylog(2, -1)/pi^2", "-1/12"),
            ("polylog(-2, 1/2)", "6"),
            ("beta(2, 3)", "1/12"),
            ("hyp2f1(-2, 1, 3, 5)", "11/6"),
            ("LambertW(-1/e)", "-1"),
            ("LambertW(-2*e^(-2), -1)", "-2"),
            ("elliptic_e(1)", "1"),
            ("erf(0)", "0"),
            ("gamma(-3)", "Undefined"),
            ("zeta(1)", "Undefined"),
            ("elliptic_k(1)", "Undefined"),
            ("erfinv(1)", "Undefined"),
            ("li(1)", "Undefined"),
            ("hyp2f1(1, 1, 2, 1)", "Undefined"),
            ("hyp2f1(1, 1, -2, 1/2)", "Undefined"),
            ("besselk(1, 0)", "Undefined"),
            ("LambertW(-1)", "NotReal"),
            ("polylog(2, 2)", "NotReal"),
            ("Ci(-1)", "NotReal"),
            ("elliptic_f(1, 2)", "NotReal"),
            ("diff(airyai(x), x, 3) @ 1", "~-0.0238550249839"),
            ("(10^9)!", "~9.90462657922e8565705522"),
        ],
    );
}

#[test]
fn spread_counts_what_may_cancel() {
    for (input, least) in [
        ("1 + exp(-1000)", 1440),
        ("tanh(1000)", 2880),
        ("1 + exp(-exp(1000))", u64::MAX),
    ] {
        assert!(
            evaluate(input, Field::Real, QUICK).spread_bits >= least,
            "{input}"
        );
    }
    assert!(evaluate("sin(1)^2 + cos(1)^2 - 1", Field::Real, QUICK).spread_bits < 8);
}

#[test]
fn decimals_show_only_right_digits() {
    check(
        Field::Complex,
        QUICK,
        &[
            ("1 - exp(-40)", "~1.00000000000"),
            ("pi*10^11", "~314159265359"),
            ("pi*10^12", "~3.14159265359e12"),
            ("1/8 + i/3", "~0.125 + 0.333333333333*i"),
            ("exp(100) + sin(1) - exp(50)^2", "~"),
            ("EulerGamma", "~0.577215664902"),
            ("Catalan", "~0.915965594177"),
        ],
    );
}

#[test]
fn estimates_follow_the_balls() {
    let mut out = Vec::new();
    for (text, expected) in [
        ("diff(sin(x*y), x)", 3.0 * 6_f64.cos()),
        ("sum(k*x, k, 1, y)", 12.0),
        ("x < y", 1.0),
        ("binomial(y, x)", 3.0),
        ("integrate(t*x, t, 0, y)", 9.0),
        ("integrate(exp(t), t, -oo, x)", 2_f64.exp()),
    ] {
        compile(text).unwrap().estimate(&[2.0, 3.0], &mut out);
        assert!((out[0] - expected).abs() < 1e-6, "{text}");
    }
    compile("1/(x - 2)")
        .unwrap()
        .estimate(&[2.0, 3.0], &mut out);
    assert!(out[0].is_nan());
}

#[test]
fn what_has_no_ball_is_refused() {
    for text in ["f(x) + 1", "z", "[x, y]", "oo - oo", "diff(gcd(x, 2), x)"] {
        assert!(
            matches!(compile(text), Err(CompileError::Unsupported { .. })),
            "{text}"
        );
    }
}
