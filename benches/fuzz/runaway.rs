//! For every tool and op, inputs that are too long, too deep, too large or too hard.

use serde_json::{Value, json};

use super::calls::Call;
use super::random::Random;

const SEMIPRIME: &str = "(2^521 - 1)*(2^607 - 1)";

fn joined(count: usize, between: &str, term: impl FnMut(usize) -> String) -> String {
    (1..=count).map(term).collect::<Vec<_>>().join(between)
}

fn nested(opening: &str, levels: usize) -> String {
    format!("{}x{}", opening.repeat(levels), ")".repeat(levels))
}

fn expressions() -> Vec<String> {
    let short = [
        "x + 9^9^9^9",
        "x*3^(10^8)/7^(10^7)",
        "x + 1e999999999",
        "x^(10^9) - x - 1",
        "1/(x^20000 + x + 1)",
        "x^(1/99991) + x^(1/99989) - 1",
        "(x + 1)^100000 - x",
        "(x + y + z + a + b)^400 - 1",
        "factorial(10^7)*x",
        "binomial(x, 10^6) + fibonacci(10^9)",
        "sin(10^6*x)/cos(x)^5000",
        "sin(10^(10^7)) + x",
        "sqrt(10^4000 + 7)*x + log(10^4000 + 9)",
        "sqrt(2) + sqrt(3) + sqrt(5) + sqrt(7) + sqrt(11) + sqrt(13) + sqrt(17) + sqrt(19) + sqrt(23) - x^2",
        "diff(tan(exp(x))/log(x), x, 5000)",
        "sum(sum(sum(sin(j*k*m*x), j, 1, 9000), k, 1, 9000), m, 1, 9000)",
        "integrate(integrate(integrate(integrate(integrate(sin(s*t*u*v*w*x), s, 0, 1), t, 0, 1), u, 0, 1), v, 0, 1), w, 0, 1)",
        "product(x + k, k, 1, 10^6)",
        "root_of(t^900 - t - 1, t, 7) + x",
        "zeta(x + 10^9*i) + besselj(10^6, 10^6*x) + polygamma(10^5, x)",
        "partitions(10^7) + bell(10^5)*x + stirling2(10^5, 500) + harmonic(10^7)",
        "trace([[x, 1], [1, 2]]^(10^6))",
    ];
    let long = [
        joined(40_000, " + ", |k| format!("{k}*x^{k}")),
        joined(20_000, " + ", |k| format!("1/(x + {k})")),
        joined(20_000, "*", |k| format!("sin(x + {k})")),
        joined(30_000, " + ", |k| format!("x*v{k}")),
        joined(300, " + ", |k| format!("abs(x - {k})*sqrt(x + {k})")),
        "7".repeat(900_000) + "*x/" + &"3".repeat(90_000),
        nested("sin(x + ", 450),
        nested("1/(1 + x*", 300),
        nested("sqrt(1 + exp(", 200) + &")".repeat(200),
    ];
    short.into_iter().map(String::from).chain(long).collect()
}

fn matrices() -> Vec<String> {
    let mut random = Random::new(1);
    let square = |size: usize, entry: &mut dyn FnMut(usize, usize) -> String| {
        let rows = joined(size, ", ", |row| {
            format!("[{}]", joined(size, ", ", |column| entry(row, column)))
        });
        format!("[{rows}]")
    };
    vec![
        square(400, &mut |_, _| random.below(100).to_string()),
        square(120, &mut |row, column| format!("1/{}", row + column)),
        square(14, &mut |row, column| {
            format!("a{}_{}", row.min(column), row.max(column))
        }),
        square(7, &mut |row, column| {
            format!("sqrt({}) + x^{}", row * column + 1, row * column * 99)
        }),
        square(3, &mut |row, column| format!("{}^300000", row + column)),
    ]
}

fn ideals() -> Vec<Vec<String>> {
    let cyclic = |size: usize| {
        let sum = |length| {
            joined(size, " + ", |start| {
                joined(length, "*", |step| format!("x{}", (start + step) % size))
            })
        };
        (1..=size)
            .map(|length| sum(length) + if length == size { " - 1" } else { "" })
            .collect()
    };
    let listed = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
    vec![
        cyclic(11),
        listed(&["x0^30000 - x1 - 1", "x1^29999 - x0^7 - 2"]),
        listed(&["(x0 + x1 + x2 + x3 + 1)^60", "x0^2 - 3^400000*x1"]),
        (0..300)
            .map(|k| format!("x{}*x{}", k % 60, (k * k / 7 + 1) % 60))
            .collect(),
    ]
}

/// Each word that the parameter of the tool takes.
fn words(tools: &[Value], tool: &str, parameter: &str) -> Vec<Value> {
    let tool = tools.iter().find(|listed| listed["name"] == tool);
    let words =
        tool.and_then(|tool| tool["inputSchema"]["properties"][parameter]["enum"].as_array());
    words.cloned().unwrap_or_default()
}

pub fn calls(tools: &[Value]) -> Vec<Call> {
    let mut calls = Vec::new();
    let mut add = |tool: &str, arguments: Value| {
        let tool = tool.to_owned();
        calls.push(Call { tool, arguments });
    };
    let words = |tool: &str, parameter: &str| words(tools, tool, parameter);
    for (turn, expr) in expressions().iter().enumerate() {
        for tool in ["parse", "check_domain", "simplify"] {
            add(tool, json!({"expr": expr}));
        }
        add(
            "evaluate",
            json!({"expr": expr, "at": {"x": "1/3"}, "digits": 100_000}),
        );
        add("verify_equal", json!({"left": expr, "right": "x"}));
        add(
            "verify_equal",
            json!({"left": "x", "right": "1", "assume": format!("{expr} > 0")}),
        );
        add(
            "verify_claim",
            json!({"claim": format!("abs({expr}) + x^2 >= 0")}),
        );
        add(
            "check_steps",
            json!({"steps": [format!("{expr} = 0"), "x = 1"]}),
        );
        add(
            "compare_numeric",
            json!({"exact": expr, "approx": "x", "from": "1", "to": "2"}),
        );
        add(
            "differentiate",
            json!({"expr": expr, "var": "x", "order": 40}),
        );
        add("integrate", json!({"expr": expr, "var": "x"}));
        add(
            "integrate",
            json!({"expr": expr, "var": "x", "from": "0", "to": "oo"}),
        );
        add("limit", json!({"expr": expr, "var": "x", "to": "oo"}));
        add(
            "series",
            json!({"expr": expr, "var": "x", "at": "1", "order": 60}),
        );
        add(
            "sum",
            json!({"expr": expr, "var": "x", "from": "1", "to": "n", "product": turn % 2 == 0}),
        );
        add(
            "solve",
            json!({"constraints": expr, "vars": "x", "domain": (["real", "complex", "integer"][turn % 3])}),
        );
        add(
            "solve_ode",
            json!({"equations": format!("f''(x) + ({expr})*f(x) = 1"), "var": "x"}),
        );
        add("run", json!({"code": format!("u := {expr}\nu^2")}));
        add(
            "batch",
            json!({"calls": vec![json!({"tool": "simplify", "args": {"expr": expr}}); 3]}),
        );
        // Each op meets a third of the expressions.
        let some = |tool: &str, parameter: &str| {
            words(tool, parameter).into_iter().skip(turn % 3).step_by(3)
        };
        for form in some("rewrite", "form") {
            add(
                "rewrite",
                json!({"expr": expr, "form": form, "var": "x", "at": {"x": "x^2 + x"}}),
            );
        }
        for target in some("export", "to") {
            add("export", json!({"expr": expr, "to": target}));
        }
        for kind in some("plot", "kind") {
            add("plot", json!({"exprs": [expr, "x"], "kind": kind}));
        }
    }
    for a in matrices() {
        for op in words("matrix", "op") {
            let mut arguments = json!({"op": op, "a": a});
            match op.as_str() {
                Some("multiply" | "kron" | "solve") => arguments["b"] = json!(a),
                Some("power") => arguments["n"] = json!("10^6"),
                _ => {}
            }
            add("matrix", arguments);
        }
    }
    for generators in ideals() {
        add(
            "solve",
            json!({"constraints": generators, "domain": "complex"}),
        );
        for op in words("ideal", "op") {
            let mut arguments = json!({"op": op, "generators": generators});
            match op.as_str() {
                Some("eliminate") => arguments["other"] = json!("x0"),
                Some("contains" | "intersect" | "quotient" | "saturate") => {
                    arguments["other"] = json!("x0^9 + x1 + 1")
                }
                _ => {}
            }
            add("ideal", arguments);
        }
    }
    for number in [SEMIPRIME, "10^30000 + 7", "3^(10^7) + 2", "factorial(3000)"] {
        for op in words("number_theory", "op") {
            let arguments = match op.as_str() {
                Some("gcd" | "lcm" | "mod_inverse") => json!([number, "7^(5*10^6) + 4"]),
                Some("mod_pow") => json!(["5", number, number]),
                Some("crt") => json!(["1", number, "2", "7^(5*10^6) + 4"]),
                Some("continued_fraction") => json!([format!("sqrt({number})")]),
                _ => json!([number]),
            };
            add("number_theory", json!({"op": op, "args": arguments}));
        }
        for format in words("represent", "format") {
            add(
                "represent",
                json!({"value": format!("pi + 1/({number})"), "format": format, "word_bits": 4000, "digits": 100_000}),
            );
            add(
                "represent",
                json!({"value": format!("({number})/(10^40 + 121)"), "format": format, "word_bits": 4000}),
            );
        }
    }
    let pairs = |count: usize| joined(count, " or ", |k| format!("(a{k} and b{})", k * k % count));
    for formula in [
        pairs(200),
        pairs(20_000),
        joined(40, " xor ", |k| format!("p{k}")),
    ] {
        add("truth_table", json!({"expr": formula}));
        add("verify_claim", json!({"claim": formula}));
    }
    for code in [
        "u := 2\nfor k from 1 to 10^12 do u := u^2 + 1 end",
        "u := x\nfor k from 1 to 10^12 do u := sin(u) + cos(u) end",
        "for k from 1 to 10^12 do k end",
        "f(n) := piecewise((1, n < 1), (f(n - 1) + f(n - 2), true))\nf(900)",
    ] {
        add("run", json!({"code": code}));
    }
    add(
        "check_steps",
        json!({"steps": (0..10_000).map(|k| format!("(x + {k})^9 - {k}")).collect::<Vec<_>>()}),
    );
    add(
        "series",
        json!({"expr": "tan(exp(x) - 1)", "order": 1_000_000}),
    );
    add(
        "differentiate",
        json!({"expr": "tan(x)", "order": 1_000_000}),
    );
    add(
        "sum",
        json!({"expr": "k^100000", "from": "1", "to": "n", "var": "k"}),
    );
    add(
        "sum",
        json!({"expr": "1/(k^2 + 1)", "from": "1", "to": "10^7"}),
    );
    add(
        "solve",
        json!({"constraints": ["sin(10^9*x) = x", "-1 < x < 1"], "numeric": true}),
    );
    add(
        "solve_ode",
        json!({"equations": "a(n + 5000) = a(n + 1) + a(n)"}),
    );
    add(
        "rewrite",
        json!({"expr": "x^200000 + x + 1", "form": "factor", "modulus": "2147483647"}),
    );
    add("help", json!({"topic": "x".repeat(4_000_000)}));
    calls.retain(|call| tools.iter().any(|tool| tool["name"] == call.tool));
    calls
}
