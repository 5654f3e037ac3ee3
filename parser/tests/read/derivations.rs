//! Derivations, as texts and their members.

use veracas_parser::{Dialect, Link, Source};

/// Each expected member is its line, its link, and its text.
#[track_caller]
fn check(texts: &[&str], expected: &[&str]) {
    let parsed = crate::read_one(Source::Derivation(texts), Dialect::Auto)
        .unwrap_or_else(|error| panic!("{error}"));
    let members = parsed.members.iter().map(|member| {
        let link = match member.link {
            Link::Unmarked => ":",
            Link::Relation(relation) => relation.symbol(),
            Link::Implies => "=>",
            Link::Iff => "<=>",
        };
        let unit = member
            .unit
            .as_ref()
            .map(|unit| format!(" [{unit}]"))
            .unwrap_or_default();
        format!("{} {link} {}{unit}", member.line, member.syntax)
    });
    assert_eq!(members.collect::<Vec<_>>(), expected);
    assert_eq!(crate::warnings(&parsed), [""; 0]);
}

#[test]
fn expressions() {
    check(&["a + a = 2a <= 3a"], &["1 : a + a", "1 = 2*a", "1 <= 3*a"]);
    check(
        &["a + a\n\n-a + 3a\n2a"],
        &["1 : a + a", "3 : -a + 3*a", "4 : 2*a"],
    );
    check(
        &["a + a", "= 2a", "≈ 3"],
        &["1 : a + a", "2 = 2*a", "3 ≈ 3"],
    );
    check(
        &["(a + b)^2 =\n= a^2 + b^2\n  + 2a b"],
        &["1 : (a + b)^2", "2 = a^2 + b^2 + 2*a*b"],
    );
}

#[test]
fn relations() {
    check(
        &["x^2 = x", "x_1 = 0, x_2 = 1", "x = 0 and x = 1"],
        &["1 : x^2 = x", "2 : x = 0 or x = 1", "3 : x = 0 or x = 1"],
    );
    check(
        &["2x = 4\nx = 4/2\n  = 2"],
        &["1 : 2*x = 4", "2 : x = 4/2 = 2"],
    );
    check(
        &["2x = 4 <=> x = 2 => x^2 = 4"],
        &["1 : 2*x = 4", "1 <=> x = 2", "1 => x^2 = 4"],
    );
    check(
        &["x^2 = 4\nSo x = 2, -2."],
        &["1 : x^2 = 4", "2 => x = 2 or x = -2"],
    );
    check(
        &["x + y = 3, x = y", "x = 1, y = 2"],
        &["1 : x + y = 3 and x = y", "2 : x = 1 and y = 2"],
    );
    check(&["$$2x = 4$$\n$$x = 2$$"], &["1 : 2*x = 4", "2 : x = 2"]);
}

#[test]
fn margins() {
    check(
        &["Start with this: 2x = 4  (÷ 2)\nDivide by 2: x = 2 ✓"],
        &["1 : 2*x = 4", "2 : x = 2"],
    );
    check(
        &["```\n1. x + x   (collect the terms)\n2) = 2x  # done\n```"],
        &["2 : x + x", "3 = 2*x"],
    );
    check(&["- 2x = 2\n- x = 1"], &["1 : 2*x = 2", "2 : x = 1"]);
    check(&["2x = 2\n- x = -1"], &["1 : 2*x = 2", "2 : -x = -1"]);
    check(
        &["**Step 1:** $2x = 2$\r\n**Step 2:** $x = 1$"],
        &["1 : 2*x = 2", "2 : x = 1"],
    );
}

#[test]
fn environments() {
    let align = r"\begin{align}
        &(x + 1)
         (x - 1) \\
        &= x^2 + x && \text{(expand, by \ref{law})} \nonumber \\[2pt]
        &\quad - x - 1 \qquad (2) \\
        &\overset{?}{=} \boxed{x^2 - 1}.
    \end{align}";
    check(
        &[align],
        &["2 : (x + 1)*(x - 1)", "4 = x^2 + x - x - 1", "6 = x^2 - 1"],
    );
    check(
        &[r"\begin{eqnarray*} 2x &=& 4 \\ \Rightarrow x &=& 2 \end{eqnarray*}"],
        &["1 : 2*x = 4", "1 => x = 2"],
    );
    check(
        &[r"\begin{aligned} a &= 1 & b &= a \\ a &= 1 & b &= 1 \end{aligned}"],
        &["1 : a = 1 and b = a", "1 : a = 1 and b = 1"],
    );
    check(
        &[r"3 \cdot 4 = \boxed{12 \text{ cm}}"],
        &["1 : 3*4", "1 = 12 [cm]"],
    );
}
