//! The pages that `help` and the MCP resources give.

use std::ops::RangeInclusive;

use veracas_parser::{Composite, Function};
use veracas_verify::registry::Registry;

pub const SYNTAX: &str = include_str!("../../../docs/syntax.md");
const RELIABILITY: &str = include_str!("../../../docs/reliability.md");

const CONVENTIONS: &str = "# Functions

Arguments are in SymPy's order, on SymPy's principal branches. Angles are in radians. `log(x)` is natural, and \
`log(x, b)` has base `b`. `x^(1/3)` is the principal root; `cbrt` and `real_root` give the real one. The constants are \
`pi`, `e`, `i`, `oo`, `EulerGamma` and `Catalan`. Every function here is read; a call that needs the value of one with \
no rigorous evaluation is `declined`.

## With a variable or a condition of their own

| Form | Meaning |
|---|---|
| `diff(f, x)`, `diff(f, x, n)` | Derivative |
| `integrate(f, x)`, `integrate(f, x, a, b)` | Integral |
| `limit(f, x, a)` | Limit |
| `sum(f, k, a, b)`, `product(f, k, a, b)` | Over the integers from `a` to `b` |
| `piecewise((value, condition), ...)` | The first value whose condition holds |
| `root_of(p, x, k)` | Root `k` of a polynomial, from 0: real roots first, ascending |
| `root_sum(p, t, f)` | The sum of `f` over the roots `t` of `p` |
";

/// Every built-in tool, with the pages.
pub fn registry() -> Registry {
    Registry::default()
        .with_page(
            "syntax",
            "How to write input: notations, conventions and the slips that draw a warning",
            SYNTAX.into(),
        )
        .with_page(
            "functions",
            "The known functions and constants",
            functions(),
        )
        .with_page(
            "reliability",
            "Measured pass rates, by tool and by category",
            RELIABILITY.into(),
        )
}

fn functions() -> String {
    const HEADER: &str = "| Function | Arguments | Also read as |\n|---|---|---|";
    let of_numbers: String = Function::ALL
        .iter()
        .map(|function| row(function.name(), function.arity(), function.aliases()))
        .collect();
    let of_lists: String = Composite::ALL
        .iter()
        .map(|function| row(function.name(), function.arity(), function.aliases()))
        .collect();
    format!(
        "{CONVENTIONS}\n## Of numbers\n\n{HEADER}\n{of_numbers}\n## Of lists, matrices and distributions\n\n{HEADER}\n{of_lists}"
    )
}

fn row(name: &str, arity: RangeInclusive<usize>, aliases: &[&str]) -> String {
    let count = match arity.into_inner() {
        (least, usize::MAX) => format!("{least} or more"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    let aliases: Vec<String> = aliases.iter().map(|alias| format!("`{alias}`")).collect();
    format!("| `{name}` | {count} | {} |\n", aliases.join(", "))
}
