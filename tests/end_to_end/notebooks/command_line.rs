use super::scratch;
use crate::program::{as_saved, file, run};

#[test]
fn a_script_is_run_from_a_file_however_it_was_saved() {
    for (name, bytes) in as_saved("f(x) := x²\nfor k in 1..2:\n  f(k) >= k\nf(3) × 2\n") {
        let ending = run(&["run", &file(&format!("script-{name}.txt"), bytes)], "");
        assert_eq!(ending.code, 0, "{name}: {ending:?}");
        assert!(
            ending
                .out
                .ends_with("\n18\n3 statements done; claims: 2 proved.\n"),
            "{ending:?}"
        );
    }
}

#[test]
fn the_exit_status_says_how_a_script_ended() {
    for (arguments, input, code) in [
        (&["run", "a := 2; a^2 = 4"][..], "", 0),
        (&["run"], "for k in 1..3: k^2 = k", 1),
        (&["run", "1 + 1", "--expect", "3"], "", 1),
        (&["run", "-"], "h(1)", 2),
        (&["run", "missing.txt"], "", 2),
        (&["run", "1", "--notebook", "n"], "", 2),
        (&["run", "a := integrate(x^x, x)"], "", 3),
    ] {
        let ending = run(arguments, input);
        assert_eq!(ending.code, code, "{arguments:?}: {ending:?}");
    }
}

#[test]
fn commands_and_the_repl_share_a_workspace() {
    let workspace = scratch("command-line");
    let workspace = workspace.to_str().unwrap();
    let typed =
        "a := 2\n1/0\nfor k in 1..3:\n  a := a*k\n\nf(x) := (a*\nx)\n:variables\n:quit\n9*9\n";
    let ending = run(&["repl", "--workspace", workspace], typed);
    assert!(
        ending.out.contains("undefined") && !ending.out.contains("81"),
        "{ending:?}"
    );
    assert!(ending.out.contains("a := 12\nf(x) := a*x\n"), "{ending:?}");
    let ending = run(
        &[
            "--workspace",
            workspace,
            "evaluate",
            "f(2)",
            "--notebook",
            "repl",
        ],
        "",
    );
    assert!(ending.out.starts_with("24\n"), "{ending:?}");
    let ending = run(
        &[
            "notebook",
            "finalize",
            "repl",
            "--workspace",
            workspace,
            "--json",
        ],
        "",
    );
    assert_eq!(ending.json_lines()[0]["sealed"], true);
}

#[test]
fn the_documented_examples_give_their_results() {
    let page = include_str!("../../../docs/statements.md");
    let tables = page
        .split("\n\n")
        .filter(|block| block.contains("| Result |"));
    let rows: Vec<&str> = tables.flat_map(|table| table.lines().skip(2)).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let cells: Vec<&str> = row
            .rsplit('|')
            .map(|cell| cell.trim().trim_matches('`'))
            .collect();
        let ending = run(&["run", "-", "--json"], cells[2]);
        assert_eq!(ending.json_lines()[0]["result"], cells[1], "{row}");
    }
}
