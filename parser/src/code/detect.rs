//! Tells code from plain text and LaTeX, by marks that only code has.

use std::collections::BTreeMap;

use super::library::{self, Module, is_wolfram_function};
use super::{Manner, formula, rows};
use crate::callee::Callee;
use crate::fault::MAX_BYTES;
use crate::spelling::is_greek;
use crate::{Dialect, Scope};

/// For each text of a call, its dialect if it is code.
pub(crate) fn dialects(asked: Dialect, texts: &[&str]) -> Vec<Option<Dialect>> {
    match asked {
        Dialect::Auto => {}
        Dialect::Plain | Dialect::Latex => return vec![None; texts.len()],
        code => return vec![Some(code); texts.len()],
    }
    let mut found: Vec<_> = texts
        .iter()
        .map(|text| {
            if text.len() > MAX_BYTES {
                None
            } else {
                detect(text)
            }
        })
        .collect();
    // Beside `Exp[I x]`, `E^(I x)` is Wolfram too, though it has no mark of its own.
    if found.contains(&Some(Dialect::Wolfram)) {
        for (dialect, text) in found
            .iter_mut()
            .zip(texts)
            .filter(|(dialect, _)| dialect.is_none())
        {
            let names_a_constant =
                words(text).any(|word| matches!(word.text, "E" | "I" | "Degree" | "GoldenRatio"));
            if (names_a_constant || text.trim_start().starts_with('{'))
                && reads_as(text, Dialect::Wolfram)
            {
                *dialect = Some(Dialect::Wolfram);
            }
        }
    }
    found
}

/// A run of letters, digits and underscores, with the text on each side.
struct Word<'a> {
    before: &'a str,
    text: &'a str,
    after: &'a str,
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(is_part)?;
        from = text[start..]
            .find(|c| !is_part(c))
            .map_or(text.len(), |length| start + length);
        Some(Word {
            before: &text[..start],
            text: &text[start..from],
            after: &text[from..],
        })
    })
}

fn detect(text: &str) -> Option<Dialect> {
    let is_wolfram_letter = |rest: &str| {
        rest.strip_prefix('[').is_some_and(|rest| {
            let name = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
            name > 1 && rest[name..].starts_with(']')
        })
    };
    // Any other backslash, unless it continues a line, is LaTeX's.
    if text
        .split('\\')
        .skip(1)
        .any(|rest| !is_wolfram_letter(rest) && !rest.starts_with(['\n', '\r']))
    {
        return None;
    }
    if text.contains("\\[") {
        return Some(Dialect::Wolfram);
    }
    let fenced = text
        .trim_start()
        .strip_prefix("```")
        .and_then(|rest| rest.lines().next())
        .and_then(|language| match language.trim() {
            "python" | "py" => Some(Dialect::Python),
            "c" | "cpp" | "c++" | "rust" => Some(Dialect::C),
            "wolfram" | "mathematica" | "wl" => Some(Dialect::Wolfram),
            "maxima" => Some(Dialect::Maxima),
            _ => None,
        });
    fenced
        .or_else(|| words(text).find_map(|word| certain_mark(&word)))
        .or_else(|| likely_dialects(text).find(|dialect| reads_as(text, *dialect)))
}

fn certain_mark(
    Word {
        before,
        text,
        after,
    }: &Word,
) -> Option<Dialect> {
    // A coefficient may run into a Wolfram name: `2Sin[x]`.
    let head = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_capitalised = matches!(
        head.as_bytes(),
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', _, ..]
    ) && !is_greek(head);
    let is_head = is_capitalised
        || is_wolfram_function(head)
        || matches!(
            head,
            "Re" | "Im" | "If" | "Which" | "Subscript" | "And" | "Or" | "Xor" | "Total"
        );
    let member = after
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    if after.starts_with('[') && is_head {
        Some(Dialect::Wolfram)
    } else if before.ends_with('%')
        && matches!(*text, "pi" | "e" | "i" | "gamma" | "phi")
        && !before[..before.len() - 1].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')')
    {
        Some(Dialect::Maxima)
    } else if member && text.len() > 1 && Module::named(text, Module::None).is_some() {
        Some(if text.starts_with('M') {
            Dialect::C
        } else {
            Dialect::Python
        })
    } else if (text.starts_with("M_")
        && *text != "M_E"
        && library::constant(text, Dialect::C, false, false).is_some())
        || after.starts_with("::")
    {
        Some(Dialect::C)
    } else {
        None
    }
}

/// Dialects with a mark in `text` that plain text could hold only by accident.
fn likely_dialects(text: &str) -> impl Iterator<Item = Dialect> {
    let is_remark = |rest: &str| {
        rest.strip_prefix(' ')
            .is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_alphabetic).count() > 3)
    };
    let (has_colon, has_comma) = (text.contains(':'), text.contains(','));
    let (mut python, mut c) = (
        text.split("//").skip(1).any(|rest| !is_remark(rest)),
        text.contains('?') && has_colon,
    );
    let (mut maxima, mut wolfram) = (
        false,
        text.contains("*^") || text.trim_start().starts_with("{{"),
    );
    let (mut float_suffix, mut variable_f) = (false, false);
    for Word {
        before,
        text: word,
        after,
    } in words(text)
    {
        let called = after.starts_with('(');
        let is_method =
            before.ends_with('.') && called && !word.starts_with(|c: char| c.is_ascii_digit());
        let is_single = word.strip_suffix('f').is_some_and(|stem| {
            stem.len() > 2
                && Callee::named(word).is_none()
                && (Callee::named(stem).is_some()
                    || library::meaning(stem, 2, Dialect::C, Module::None).is_some())
        });
        let is_cast = before.ends_with('(') && after.starts_with(')');
        python |= matches!(word, "else" | "def" | "range" | "import")
            || (called && matches!(word, "Rational" | "Fraction" | "Symbol"))
            || (word == "lambda" && has_colon);
        python |= is_method
            && matches!(
                word,
                "diff" | "subs" | "det" | "inv" | "conjugate" | "doit" | "expand" | "simplify"
            );
        c |= (called && is_single)
            || (is_method
                && (after.starts_with("()")
                    || matches!(
                        word,
                        "powi" | "powf" | "atan2" | "hypot" | "mul_add" | "max" | "min" | "clamp"
                    )));
        c |= matches!(word, "return" | "double" | "float" | "f32" | "f64")
            || (is_cast && word == "int")
            || word.ends_with("f32")
            || word.ends_with("f64");
        maxima |= word == "then" || word == "minf";
        wolfram |= after.starts_with("'[") || (word == "D" && after.starts_with('[') && has_comma);
        let is_suffixed = word.strip_suffix(['f', 'F']).is_some_and(|digits| {
            digits
                .bytes()
                .all(|digit| digit.is_ascii_digit() || digit == b'e')
        });
        float_suffix |= is_suffixed && before.ends_with('.') && !called;
        variable_f |= word == "f" && !before.ends_with('.');
    }
    c |= float_suffix && !variable_f;
    // In C, `//` starts a comment, which would silently drop a Python divisor.
    c &= text.contains(';') || text.split("//").skip(1).all(is_remark);
    [
        (python, Dialect::Python),
        (c, Dialect::C),
        (maxima, Dialect::Maxima),
        (wolfram, Dialect::Wolfram),
    ]
    .into_iter()
    .filter_map(|(marked, dialect)| marked.then_some(dialect))
}

pub(crate) fn reads_as(text: &str, dialect: Dialect) -> bool {
    let manner = Manner {
        dialect,
        by_name: false,
        scope: &Scope::default(),
        renamed: &BTreeMap::new(),
    };
    formula(text, manner).is_ok() || rows(text, manner).is_ok()
}
