//! The pages that are generated are up to date, and the scorer behind one of them can tell wrong from right.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};
use veracas_notebook::{Notebooks, Settings};
use veracas_verify::registry::Registry;

use crate::program::AMPLE_MS;
use crate::scoring::{self, Grade, Scored, reliability};

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn assert_current(path: &str, fresh: &str, command: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, fresh).unwrap();
    }
    let stored = read(path);
    let change = stored
        .lines()
        .zip(fresh.lines())
        .find(|(old, new)| old != new);
    assert!(
        stored == fresh,
        "{path} is out of date; run `{command}`. First change: {change:#?}"
    );
}

#[test]
fn the_tools_page_is_current() {
    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
    const COMMAND: &str = "UPDATE_DOCS=1 cargo test --test end_to_end tools_page";
    let notebooks = Notebooks::open(Settings::default()).unwrap();
    let fresh = format!(
        "# Tools\n\nThis page is generated from the code, by `{COMMAND}`.\n\n{}",
        notebooks.install(Registry::default()).reference()
    );
    assert_current(PATH, &fresh, COMMAND);
}

#[test]
fn no_case_is_wrong_and_the_reliability_page_is_current() {
    let stored = read(reliability::PATH);
    let late_list = stored
        .lines()
        .find(|line| line.starts_with(reliability::LATE_LIST))
        .unwrap_or("");
    let cases = scoring::load(&scoring::corpus_files().unwrap()).unwrap();
    let (late, cases): (Vec<_>, Vec<_>) = cases
        .into_iter()
        .partition(|case| late_list.contains(&format!("`{}`", case.id)));
    let mut scores = scoring::score(cases, Duration::from_millis(AMPLE_MS)).unwrap();
    scores.extend(late.into_iter().map(|case| Scored {
        case,
        report: Value::Null,
        grade: Grade::Missed,
        why: scoring::LATE.into(),
        time: Duration::ZERO,
    }));
    let wrong: Vec<String> = scores
        .iter()
        .filter(|scored| scored.grade == Grade::Wrong)
        .map(Scored::to_string)
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_current(
        reliability::PATH,
        &reliability::page(&scores),
        "cargo bench --bench corpus -- --write",
    );
}

#[test]
fn the_scorer_tells_wrong_from_right() {
    let check = |args: Value, expect: Value, report: Value, expected: Grade| {
        let case =
            serde_json::from_value(json!({"id": "", "tool": "", "args": args, "expect": expect}))
                .unwrap();
        assert_eq!(
            scoring::grade(&case, &report).0,
            expected,
            "{expect} {report}"
        );
    };
    let answer = |expect: Value, result: &str, expected: Grade| {
        check(
            json!({"expr": "abs(x)"}),
            expect,
            json!({"status": "solved", "result": result}),
            expected,
        );
    };
    answer(
        json!({"equals": "[1, (x+1)^2]"}),
        "[sin(x)^2 + cos(x)^2, x^2 + 2*x + 1]",
        Grade::Right,
    );
    answer(json!({"equals": "x"}), "x + 1e-20", Grade::Wrong);
    answer(json!({"equals": "0"}), "1e-40", Grade::Wrong);
    answer(json!({"equals": "oo"}), "-oo", Grade::Wrong);
    answer(json!({"equals": "x"}), "f(x)", Grade::Unjudged);
    answer(
        json!({"equals": "x", "max_length": 1}),
        "2*x - x",
        Grade::Missed,
    );
    answer(json!({"equals_set": [1, 2]}), "[2, 1]", Grade::Right);
    answer(json!({"equals_set": [1, 2]}), "[1, 1]", Grade::Wrong);
    answer(
        json!({"inside": ["1"], "outside": ["0"]}),
        "x > 0",
        Grade::Right,
    );
    answer(json!({"outside": ["0"]}), "x >= 0", Grade::Wrong);
    answer(json!({"antiderivative": true}), "x*abs(x)/2", Grade::Right);
    answer(json!({"antiderivative": true}), "x^2/2", Grade::Wrong);
    check(
        json!({}),
        json!({"holds": false}),
        json!({"status": "solved", "verdict": "supported"}),
        Grade::Wrong,
    );
    check(
        json!({}),
        json!({"holds": true}),
        json!({"status": "declined", "verdict": "undecided"}),
        Grade::Missed,
    );
    check(
        json!({}),
        json!({"solutions": [{"x": "1"}]}),
        json!({"status": "solved", "solutions": []}),
        Grade::Wrong,
    );
    check(
        json!({}),
        json!({"decimal": "3.14159"}),
        json!({"status": "solved", "decimal": "3.1426"}),
        Grade::Wrong,
    );
    check(
        json!({}),
        json!({"status": ["failed"]}),
        json!({"status": "failed", "internal": true}),
        Grade::Wrong,
    );
}
