//! The subcommands.

use serde_json::json;

use crate::program::{as_saved, endless, file, run};

/// Bad input is reported on the standard error, and all else on the standard output.
fn check(arguments: &[&str], code: i32, words: &str) {
    let ending = run(arguments, "");
    assert_eq!(ending.code, code, "{arguments:?}: {ending:?}");
    assert!(
        if code == 2 { &ending.err } else { &ending.out }.contains(words),
        "{arguments:?}: {ending:?}"
    );
}

#[test]
fn completions_know_the_tools_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let ending = run(&["completions", shell], "");
        assert_eq!(ending.code, 0, "{shell}: {}", ending.err);
        assert!(ending.out.contains("verify-equal") && ending.out.contains("up-to-constant"));
    }
}

#[test]
fn the_exit_status_tells_the_outcome() {
    check(
        &["verify-equal", "sqrt(x^2)", "x", "--assume", "x >= 0"],
        0,
        "proved",
    );
    check(
        &["verify-equal", "sqrt(x^2)", "x"],
        1,
        "counterexample: at x = -1",
    );
    check(&["verify-equal", "x"], 2, "`right`");
    check(
        &["verify-equal", "x", "x", "--asume", "x > 0"],
        2,
        "--assume",
    );
    check(&["serve", "--tools", "prase"], 2, "Did you mean `parse`?");
    let (tool, arguments) = endless(0);
    check(
        &[
            tool,
            arguments["expr"].as_str().unwrap(),
            "--digits",
            "100000",
            "--timeout-ms",
            "100",
        ],
        3,
        "timeout",
    );
}

#[test]
fn an_expression_may_start_with_a_minus() {
    check(
        &["verify-equal", "-h", "-1*h", "--assume", "-h > 0"],
        0,
        "proved",
    );
    check(
        &["check-steps", "-x - x", "-2x", "--2*(-x)", "--json"],
        0,
        r#""verdict":"proved""#,
    );
    check(&["evaluate", "-x*y", "--at", "x=-2", "--at=y=3"], 0, "6\n");
    check(&["evaluate", "-h"], 0, "Usage: veracas evaluate");
}

#[test]
fn an_error_is_pointed_at() {
    check(&["parse", "θ + * 2"], 2, "  θ + * 2\n      ^\n");
}

#[test]
fn the_broken_step_is_pointed_at() {
    let steps = "(x+1)^2 - 1 = x^2 + 1 - 1 = x^2";
    check(
        &["check-steps", steps],
        1,
        "    (x + 1)^2 - 1\n==>   | step 1: BROKEN\n",
    );
    check(&["check-steps", steps], 1, "difference: 2*x");
}

#[test]
fn an_argument_can_be_piped() {
    assert_eq!(
        run(&["evaluate", "-", "--json"], "1/2 + 1/3\n").json_lines()[0]["result"],
        "5/6"
    );
    assert_eq!(run(&["check-steps"], "2x = 6\nx = 4\n").code, 1);
}

#[test]
fn derivations_are_read_however_they_were_saved() {
    let documents = [
        ("txt", "(x + 1)² - 1\n\n= x² + 2 × x\n\n= x² + x\n"),
        (
            "md",
            "# Café\nExpand:\n$$(x + 1)^2 - 1 = x^2 + 2x$$\nand so\n$$= x^2 + x$$\n",
        ),
        (
            "tex",
            "\\begin{document} Café: % \\[\n\\begin{align*}\n(x + 1)^2 - 1 &= x^2 + 2x \\\\\n% tidy\n&= x^2 + x\n\\end{align*}\n\\end{document}\n",
        ),
    ];
    for (extension, text) in documents {
        for (variant, bytes) in as_saved(text) {
            let report = &run(
                &[
                    "check-steps",
                    &file(&format!("{variant}.{extension}"), bytes),
                    "--json",
                ],
                "",
            )
            .json_lines()[0];
            assert_eq!(
                (&report["first_invalid"], &report["transitions"][1]["line"]),
                (&json!(2), &json!(5)),
                "{variant}.{extension}: {report}"
            );
        }
    }
}

#[test]
fn each_derivation_of_a_document_is_checked() {
    let path = file(
        "several.md",
        "Let $$y = 3$$\n$$2x = x + x = 2x$$\n$$x x = x^2 = 2x$$\n",
    );
    let ending = run(&["check-steps", &path, "--json"], "");
    assert_eq!(
        ending
            .json_lines()
            .iter()
            .map(|report| &report["verdict"])
            .collect::<Vec<_>>(),
        ["proved", "refuted"]
    );
    assert!(
        ending.code == 1 && ending.err.contains("not checked: line 1"),
        "{ending:?}"
    );
    check(&["check-steps", &path, "--lines", "2-2"], 0, "proved");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    check(
        &["check-steps", "absent.tex"],
        2,
        "cannot read `absent.tex`",
    );
    check(
        &["check-steps", &file("paper.pdf", "%PDF-1.7")],
        2,
        "not text",
    );
    check(&["batch", "absent.jsonl"], 2, "cannot read `absent.jsonl`");
}

#[test]
fn the_program_describes_and_tests_itself() {
    check(&["--version"], 0, env!("CARGO_PKG_VERSION"));
    check(&["help", "verify-equal"], 0, "`up_to_constant`");
    check(&["--selftest"], 0, "near misses are refuted");
    for tool in veracas::Registry::default().names() {
        check(&[tool, "--help"], 0, "Usage: veracas");
    }
}
