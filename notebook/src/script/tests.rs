use super::*;

fn outline(statements: &[Statement]) -> String {
    let one = |statement: &Statement| match &statement.kind {
        Kind::Simple(passage) => Vec::from_iter(passage.text.split_whitespace()).join(" "),
        Kind::For(head, body) => format!("for {} <{}>", head.text, outline(body)),
        Kind::While(head, body) => format!("while {} <{}>", head.text, outline(body)),
        Kind::If(branches) => {
            let branch = |(head, body): &(Option<Passage>, Vec<Statement>)| {
                let head = head.as_ref().map_or("else", |head| &head.text);
                format!("{head} <{}>", outline(body))
            };
            format!(
                "if {}",
                Vec::from_iter(branches.iter().map(branch)).join(" ")
            )
        }
    };
    Vec::from_iter(statements.iter().map(one)).join(" | ")
}

#[track_caller]
fn check(code: &str, expected: &str) {
    let script = Script::read(code).unwrap();
    assert_eq!(outline(&script.statements), expected, "{code}");
}

#[test]
fn statements_are_parted_by_lines_and_semicolons() {
    check("\u{feff}a := 1; b # two\r\n\r\n// no\rc", "a := 1 | b | c");
    check("M := [1, 2; # row\n 3, 4]\nM", "M := [1, 2; 3, 4] | M");
    check("a := 1 +\n  2\nb := 1 +\n2", "a := 1 + 2 | b := 1 + | 2");
    check("a := (1\nb := 2\n(3\n4", "a := (1 | b := 2 | (3 | 4");
    check("f(\"a; # b\"); x \\; y", "f(\"a; # b\") | x \\; y");
    check("for all x: x^2 >= 0", "for all x: x^2 >= 0");
    check("end := 1; done + 1", "end := 1 | done + 1");
}

#[test]
fn every_spelling_of_a_block_reads_alike() {
    for code in [
        "for k in L:\n  if k > 1:\n    a\n  else:\n    b\n  c\nd",
        "for k in L\n\tif k > 1\n\t\ta\n\telse\n\t\tb\n\tend\n\tc\nend\nd",
        "for k in L do\nif k > 1 then\na\nelse\nb\nend if\nc\nend do\nd",
        "for k in L do if k > 1 then a else b fi; c od; d",
        "for k in L {\n  if k > 1 { a } else { b }\n  c\n}\nd",
        "for k in L {\n  if k > 1 {\n    a\n  }\n  else {\n    b\n  }\n  c\n}\nd",
        "for k in L:\n  if k > 1: a\n  else: b\n  c\nd",
    ] {
        check(code, "for k in L <if k > 1 <a> else <b> | c> | d");
    }
    check("for k in {1, 2}: a; b\nc", "for k in {1, 2} <a | b> | c");
    check(
        "if p:\n  if q:\n    a\nelif r:\n  b",
        "if p <if q <a>> r <b>",
    );
    check("while p do\nif q then a\nend\nb", "while p <if q <a>> | b");
}

#[test]
fn a_misfit_is_named_with_its_line() {
    for (code, line, words) in [
        ("a\nend", 2, "ends no block"),
        ("a\n\nelse: b", 3, "has no `if`"),
        ("a\nfor k in L:\nb", 2, "never ends"),
        (&"if p: ".repeat(50), 1, "limit of 32"),
    ] {
        let error = Script::read(code).err().unwrap();
        assert!(
            error.line == line && error.message.contains(words),
            "{error:?}"
        );
    }
}

#[test]
fn typing_goes_on_while_something_is_open() {
    for code in ["f(1,", "for k in L:", "for k in L:\n  a", "if p {\na"] {
        assert!(is_unfinished(code), "{code}");
    }
    for code in ["a", "for k in L: a", "for k in L:\n  a\n", "if p\n a\nend"] {
        assert!(!is_unfinished(code), "{code}");
    }
}
