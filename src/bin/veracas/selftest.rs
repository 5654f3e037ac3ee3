//! `--selftest`: identities that must hold, near misses that must not, and the documented examples.

use std::io::{self, Write};

use serde_json::{Value, json};
use veracas_verify::registry::{Cancellation, Registry};

use crate::outcome::{Failure, Outcome};
use crate::pages;

const IDENTITIES: [(&str, &str, &str); 13] = [
    ("Euler's identity", "e^(i*pi) + 1", "0"),
    ("Machin's formula", "4*atan(1/5) - atan(1/239)", "pi/4"),
    ("the golden ratio", "2*cos(pi/5)", "(1 + sqrt(5))/2"),
    (
        "1729 as two cubes, twice",
        "[1^3 + 12^3, 9^3 + 10^3]",
        "[1729, 1729]",
    ),
    (
        "42 as three cubes",
        "(-80538738812075974)^3 + 80435758145817515^3 + 12602123297335631^3",
        "42",
    ),
    (
        "Euler's factors of the fifth Fermat number",
        "2^32 + 1",
        "641*6700417",
    ),
    ("Pythagoras", "sin(x)^2 + cos(x)^2", "1"),
    ("the triple angle", "sin(3*x)", "3*sin(x) - 4*sin(x)^3"),
    (
        "Sophie Germain's identity",
        "a^4 + 4*b^4",
        "(a^2 + 2*a*b + 2*b^2)*(a^2 - 2*a*b + 2*b^2)",
    ),
    (
        "two squares times two squares",
        "(a^2 + b^2)*(c^2 + d^2)",
        "(a*c - b*d)^2 + (a*d + b*c)^2",
    ),
    (
        "a nested radical",
        "sqrt(5 + 2*sqrt(6))",
        "sqrt(2) + sqrt(3)",
    ),
    ("Morrie's law", "cos(pi/9)*cos(2*pi/9)*cos(4*pi/9)", "1/8"),
    (
        "the product rule",
        "diff(x^2*exp(x), x)",
        "(x^2 + 2*x)*exp(x)",
    ),
];

const NEAR_MISSES: [(&str, &str, &str); 7] = [
    (
        "Ramanujan's constant is no integer",
        "exp(pi*sqrt(163))",
        "262537412640768744",
    ),
    ("355/113 is not pi", "355/113", "pi"),
    (
        "a near miss of Fermat's equation",
        "3987^12 + 4365^12",
        "4472^12",
    ),
    ("a root does not undo a square", "sqrt(x^2)", "x"),
    ("asin does not undo sin", "asin(sin(x))", "x"),
    ("a tiny term counts", "x + 1e-40", "x"),
    ("so does a far tinier one", "1 + exp(-1000)", "1"),
];

const INTEGRAND: &str = "x*cos(x)";

/// What a test is called, and the report that failed it, if one did.
type Trial = (String, Result<(), Value>);

pub fn run(registry: &Registry) -> Result<Outcome, Failure> {
    let call =
        |tool: &str, arguments: Value| registry.call(tool, arguments, &Cancellation::default());
    let claim = |(name, left, right): (&str, &str, &str), verdicts: &[&str]| {
        let report = call("verify_equal", json!({"left": left, "right": right}));
        let passed = verdicts.iter().any(|verdict| report["verdict"] == *verdict);
        trial(name, passed, report)
    };
    let holds = |identity: (&str, &str, &str)| claim(identity, &["proved", "supported"]);

    let mut identities: Vec<Trial> = IDENTITIES.into_iter().map(holds).collect();
    let integral = call("integrate", json!({"expr": INTEGRAND}));
    let name = "an integral's round trip";
    identities.push(
        match integral["result"]
            .as_str()
            .filter(|_| integral["status"] == "solved")
        {
            Some(result) => holds((name, &format!("diff({result}, x)"), INTEGRAND)),
            None => (name.to_owned(), Err(integral)),
        },
    );
    let near_misses = NEAR_MISSES
        .into_iter()
        .map(|miss| claim(miss, &["refuted"]))
        .collect();
    let tools = registry
        .tools()
        .iter()
        .map(|tool| trial(tool.name, true, call(tool.name, tool.example.into())))
        .collect();
    let read = |example: Example| {
        let report = call(
            "parse",
            json!({"expr": example.input, "syntax": example.syntax}),
        );
        let warned = |code: &String| {
            report["warnings"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|warning| warning["code"] == *code)
        };
        let passed =
            report["result"] == example.read_as && example.warning.as_ref().is_none_or(warned);
        trial(&example.input, passed, report)
    };
    let syntax = examples(pages::SYNTAX).into_iter().map(read).collect();

    let groups: [(&str, Vec<Trial>); 4] = [
        ("identities hold", identities),
        ("near misses are refuted", near_misses),
        ("tools solve their example", tools),
        ("syntax examples read as documented", syntax),
    ];
    let mut output = io::stdout().lock();
    let mut sound = true;
    for (title, trials) in groups {
        let failures: Vec<_> = trials
            .iter()
            .filter_map(|(name, ending)| Some((name, ending.as_ref().err()?)))
            .collect();
        let passed = failures.is_empty() && !trials.is_empty();
        writeln!(
            output,
            "{:6} {} of {} {title}",
            if passed { "ok" } else { "FAILED" },
            trials.len() - failures.len(),
            trials.len()
        )?;
        for (name, report) in failures {
            writeln!(output, "       {name}: {report}")?;
        }
        sound &= passed;
    }
    Ok(if sound {
        Outcome::Done
    } else {
        Outcome::Refuted
    })
}

fn trial(name: &str, passed: bool, report: Value) -> Trial {
    (
        name.to_owned(),
        if passed && report["status"] == "solved" {
            Ok(())
        } else {
            Err(report)
        },
    )
}

#[derive(Debug, PartialEq)]
struct Example {
    input: String,
    read_as: String,
    syntax: Option<String>,
    warning: Option<String>,
}

/// The rows of each Markdown table that has the columns `Input` and `Read as`.
fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for block in page.split("\n\n") {
        let mut rows = block
            .lines()
            .filter(|line| line.starts_with('|'))
            .map(cells);
        let header = rows.next().unwrap_or_default();
        for row in rows.skip(1) {
            let cell = |title: &str| {
                row.get(header.iter().position(|name| name == title)?)
                    .filter(|cell| !cell.is_empty())
                    .cloned()
            };
            if let (Some(input), Some(read_as)) = (cell("Input"), cell("Read as")) {
                examples.push(Example {
                    input,
                    read_as,
                    syntax: cell("Syntax"),
                    warning: cell("Warning"),
                });
            }
        }
    }
    examples
}

fn cells(row: &str) -> Vec<String> {
    const ESCAPED_BAR: &str = "\0";
    row.replace("\\|", ESCAPED_BAR)
        .split('|')
        .map(|cell| cell.trim().trim_matches('`').replace(ESCAPED_BAR, "|"))
        .collect()
}

#[cfg(test)]
mod tests {
    use veracas_verify::registry::Tool;

    use super::*;

    #[test]
    fn reads_the_tables_of_examples_only() {
        let page = "| Code | Use |\n|---|---|\n| `a` | `b` |\n\n| Input | Read as | Warning |\n|---|---|---|\n| `\\|x\\|` | `abs(x)` | |";
        assert_eq!(
            examples(page),
            [Example {
                input: "|x|".into(),
                read_as: "abs(x)".into(),
                syntax: None,
                warning: None
            }]
        );
    }

    #[test]
    fn a_checker_that_accepts_everything_fails() {
        let credulous = Tool::new::<veracas::VerifyEqual>(
            "verify_equal",
            "",
            r#"{"left": "1", "right": "1"}"#,
            |_, _| json!({"status": "solved", "verdict": "proved"}),
        );
        assert_eq!(
            run(&Registry::default().with_tool(credulous)).unwrap(),
            Outcome::Refuted
        );
    }
}
