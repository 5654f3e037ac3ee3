use super::*;
use crate::Dialect::{Auto, C, Maxima, Python, Wolfram};
use crate::{Options, ParseError, Parsed, Source, read};

fn parsed(dialect: Dialect, source: Source) -> Result<Parsed, ParseError> {
    read(
        &[source],
        &Options {
            dialect,
            symbols: &[],
        },
    )
    .map(|mut reading| reading.parsed.remove(0))
}

/// Each row is the input, and its canonical text followed by the code of each warning.
#[track_caller]
fn check(dialect: Dialect, rows: &[(&str, &str)]) {
    for (input, expected) in rows {
        let shown = match parsed(dialect, Source::Expression(input)) {
            Ok(parsed) => parsed
                .traps
                .iter()
                .filter(|trap| !trap.quiet)
                .fold(parsed.syntax.to_string(), |text, trap| {
                    format!("{text} [{}]", trap.code.code())
                }),
            Err(error) => format!("{}: {}", error.position.column, error.problem),
        };
        assert_eq!(shown, *expected, "{input}");
    }
}

#[test]
fn python() {
    check(
        Python,
        &[
            ("2**-3*40", "2^(-3)*40"),
            ("-x**2**y", "-x^(2^y)"),
            ("-7 // 2 * 3 % n", "mod(floor(-7/2)*3, n)"),
            (
                "np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))",
                "max(x, 0) + log(1 + exp(-abs(x)))",
            ),
            (
                "a if x < 0 else b if x < 1 else c  # steps",
                "piecewise((a, x < 0), (b, x < 1), (c, true))",
            ),
            (
                "np.where((x > 0) & (x < 1), 1_000, 0x1F)",
                "piecewise((1000, x > 0 and x < 1), (31, true))",
            ),
            ("(x > 0)*x", "piecewise((1, x > 0), (0, true))*x"),
            (
                "E**(I*pi) + 2j + Rational(1, 3) + S(1)/2",
                "e^(i*pi) + 2*i + 1/3 + 1/2",
            ),
            ("sum(i**2 for i in range(1, n + 1))", "sum(i^2, i, 1, n)"),
            (
                "sin(x).diff(x, 2) + (x**2).subs(x, 3)",
                "diff(sin(x), x, 2) + 3^2",
            ),
            (
                "limit(1/x, x, 0) + limit(1/x, x, 0, dir='-')",
                "limit(1/x, x, 0, right) + limit(1/x, x, 0, left)",
            ),
            (
                "np.array([[1, 2], [3, 4]]).T @ np.array([x, y])",
                "transpose([[1, 2], [3, 4]])*[x, y]",
            ),
            (
                "self.k*x[n-1] + lambda_*w[0]",
                "self_k*x_n_minus_1 + lambda*w_0",
            ),
            (
                "import sympy as sp\nx, e = sp.symbols('x e')\nf = lambda t: sp.sin(e*x*t)",
                "sin(e*x*t)",
            ),
            ("y = m*x + c", "y = m*x + c"),
            (
                "def f(x: float, e) -> float:\n    if x < 0:\n        return 0\n    t = x*e\n    return t + 1",
                "piecewise((0, x < 0), (x*e + 1, true))",
            ),
            ("0.5*m*v^2", "0.5*m*v^2 [caret-xor]"),
        ],
    );
}

#[test]
fn c_and_rust() {
    check(
        C,
        &[
            ("4/3*M_PI*r", "trunc(4/3)*pi*r [integer-division]"),
            (
                "x*1/2 + 4/2 + 1.f/2 + (float)1/3 + 1/(double)3",
                "x*1/2 + 4/2 + 1/2 + 1/3 + 1/3",
            ),
            (
                "(7/2)/(3 - 1)",
                "trunc(trunc(7/2)/(3 - 1)) [integer-division] [integer-division]",
            ),
            ("(int)x % 3", "trunc(x) - 3*trunc(trunc(x)/3)"),
            (
                "powf(fabsf(x), 2.5e-1f) /* gain */ + erf(x) + ceil(x); // end",
                "abs(x)^0.25 + erf(x) + ceiling(x)",
            ),
            (
                "x > 0 ? x : y ? 1 : 2",
                "piecewise((x, x > 0), (1, y != 0), (2, true))",
            ),
            ("raw/(1 << 12) + p->x + in", "raw/(1*2^12) + p_x + in_var"),
            (
                "-x.powi(2) + 2.0_f64.sqrt()*std::f64::consts::PI + n as f64/2.",
                "-x^2 + sqrt(2.0)*pi + n/2",
            ),
            (
                "float p = c2;\np = p*x + c1;\np *= x;\nreturn p;",
                "(c2*x + c1)*x",
            ),
            ("static float half(int n) { return n/2; }", "trunc(n/2)"),
            (
                "fn f(x: f64) -> f64 { let t = x.abs(); if t < 1.0 { t } else { 1.0 } }",
                "piecewise((abs(x), abs(x) < 1.0), (1.0, true))",
            ),
            ("i*dt", "i*dt [reserved-constant]"),
        ],
    );
}

#[test]
fn wolfram() {
    check(
        Wolfram,
        &[
            (
                "2 Sin[x]^2 y/3 z (* c *) - E^-x a",
                "2*sin(x)^2*y/3*z - e^(-x)*a",
            ),
            (
                "Log[2, x] + ArcTan[x, y] + n! + 1.5*^3",
                "log(x, 2) + atan2(y, x) + factorial(n) + 1.5e3",
            ),
            (
                "Integrate[x y, {x, 0, 1}, {y, 0, x}]",
                "integrate(integrate(x*y, y, 0, x), x, 0, 1)",
            ),
            (
                "Sum[1/i, {i, n}] == D[f[x], {x, 2}]",
                "sum(1/i, i, 1, n) = diff(f(x), x, 2)",
            ),
            (
                "Limit[1/x, x -> 0, Direction -> -1]",
                "limit(1/x, x, 0, right)",
            ),
            ("f[x_, e_] := C[1] e x", "C1*e*x"),
            ("{{a, b}, {c, d}} . {1, 2}", "[[a, b], [c, d]]*[1, 2]"),
            (
                "\\[Theta] Subscript[v, 0] y'[t] /. t -> 2 // Simplify",
                "theta*v_0*y'(2)",
            ),
            (
                "Piecewise[{{x, !(x < 0) && y != 1}}]",
                "piecewise((x, not (x < 0) and y != 1), (0, true))",
            ),
        ],
    );
}

#[test]
fn maxima() {
    check(
        Maxima,
        &[
            (
                "%e^-x*%pi + %i*li[2](x) + 1.5b0;",
                "e^(-x)*pi + i*polylog(2, x) + 1.5",
            ),
            (
                "'diff(y, x) # limit(1/x, x, 0, minus)",
                "diff(y, x) != limit(1/x, x, 0, left)",
            ),
            (
                "a: x + 1$ if a = 0 then minf elseif a > 1 then 1 else 2",
                "piecewise((-oo, x + 1 = 0), (1, x + 1 > 1), (2, true))",
            ),
            ("matrix([1, 2], [3, 4])^^2", "[[1, 2], [3, 4]]^2"),
        ],
    );
}

#[test]
fn nothing_is_dropped_or_guessed() {
    check(
        Python,
        &[
            (
                "open('notes.txt').read()",
                "6: a quoted text is not mathematics, and code is never run",
            ),
            (
                "import os\nx",
                "1: this import is not read, and code is never run",
            ),
            ("2x", "2: in Python, `x` cannot follow `2`"),
            ("np.sin(x", "7: this `(` is never closed"),
            (
                "np.foo(x)",
                "1: `foo` of 1 argument(s) is not a known function of Python",
            ),
            (
                "np.max(x, 0)",
                "1: NumPy's `max` takes its later arguments as options, which are not read",
            ),
            (
                "np.sum(x, axis=0)",
                "11: the keyword argument `axis` is not read",
            ),
            ("a = 1\nx + 2", "1: this value of `a` is never used"),
            (
                "sum(x[k] for k in range(3))",
                "5: `k` indexes an array whose entries are not known",
            ),
        ],
    );
    check(
        C,
        &[
            (
                "010 + x",
                "1: a leading zero makes this number octal in C, but not in Rust",
            ),
            ("x /* y", "7: a comment is never closed"),
        ],
    );
    check(
        Wolfram,
        &[
            ("Sin(x)", "1: in Wolfram, `Sin(...)` is a product"),
            (
                "{{1, 2}, {3, 4}}^2",
                "17: in Wolfram, this works on arrays entry by entry, which is not read",
            ),
        ],
    );
}

#[test]
fn depth_and_size_are_bounded() {
    let refused = |dialect, text: String, problem: &str| {
        assert!(
            parsed(dialect, Source::Expression(&text))
                .unwrap_err()
                .problem
                .contains(problem),
            "{}",
            &text[..40]
        )
    };
    let run = move || {
        let nest = |open: &str, close: &str, depth| {
            format!("{}x{}", open.repeat(depth), close.repeat(depth))
        };
        assert!(parsed(Python, Source::Expression(&nest("np.sin(1 + ", ")", 990))).is_ok());
        for (open, close) in [
            ("(", ")"),
            ("-", ""),
            ("x**", ""),
            ("", "//2"),
            ("1 if y else ", ""),
            ("", ".real"),
            ("not ", ""),
            ("", "<<1"),
            ("", "%2*y"),
        ] {
            refused(Python, nest(open, close, 3000), "1,000 levels");
        }
        refused(C, nest("(int)", "", 3000), "1,000 levels");
        refused(C, "x = x + 1;".repeat(9000) + "x", "1,000 levels");
        refused(C, "x = x*x;".repeat(99) + "x", "1 MB");
        refused(Python, nest("np.sinc(", ")", 99), "1 MB");
    };
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn auto_goes_by_marks() {
    let rows = [
        ("np.exp(E*x)", Some(Python)),
        ("7 // 2", Some(Python)),
        ("2Sin[x]", Some(Wolfram)),
        ("\\[Alpha]^2", Some(Wolfram)),
        ("2*%pi", Some(Maxima)),
        ("0.5f*x", Some(C)),
        ("sqrtf(x)", Some(C)),
        ("x.powi(2)", Some(C)),
        ("0.5f + f", None),
        ("1.5f(x)", None),
        ("x%pi", None),
        ("x^2 + 2*x // expand", None),
        ("Solve[x == 1, x]", Some(Wolfram)),
        ("N[1 - p] + D[x + 1]", None),
        ("x**2 + erf(x) + 2[x + 1]", None),
        ("piecewise((1, x > 0), (0, else))", None),
        ("\\sin[x] + \\[ x \\]", None),
    ];
    for (text, expected) in rows {
        assert_eq!(dialects(Auto, &[text]), [expected], "{text}");
    }
    assert_eq!(
        dialects(Auto, &["Exp[I x]", "E^(I x)", "cos(x)"]),
        [Some(Wolfram), Some(Wolfram), None]
    );
}

#[test]
fn lines_are_a_derivation() {
    let members = |text| {
        parsed(Auto, Source::Derivation(&[text]))
            .unwrap()
            .members
            .iter()
            .map(|member| format!("{}: {}", member.line, member.syntax))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        members("np.exp(x)*(a\n  - b)\n-x\n== y == z"),
        ["1: exp(x)*(a - b)", "3: -x", "4: y", "4: z"]
    );
    assert_eq!(
        members("1. Sin[x] == 0\n2. x == Pi"),
        ["1: sin(x) = 0", "2: x = pi"]
    );
}
