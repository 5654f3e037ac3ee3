//! What surrounds the mathematics on a line: Markdown fences, numbers, bullets and remarks.
//! It is overwritten with spaces, so every other byte keeps its place.

use std::borrow::Cow;
use std::ops::Range;

use crate::callee::Callee;
use crate::lex::words::{is_condition, is_prose};
use crate::spelling::is_greek;
use crate::{Span, Trap};

fn blank(text: &mut Cow<str>, range: Range<usize>) {
    if !range.is_empty() {
        let spaces = " ".repeat(range.len());
        text.to_mut().replace_range(range, &spaces);
    }
}

/// Each line that is not blank, trimmed, and where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_margin = |c: char| c.is_whitespace() || c == '\u{feff}';
    let mut next = 0;
    text.split('\n').filter_map(move |line| {
        let start = next + line.len() - line.trim_start_matches(is_margin).len();
        next += line.len() + 1;
        Some((start, line.trim_matches(is_margin))).filter(|(_, line)| !line.is_empty())
    })
}

/// `text` without its code fences and backticks.
pub(crate) fn without_fences(text: &str) -> Cow<'_, str> {
    let mut bare = Cow::Borrowed(text);
    if text.contains('`') {
        bare = Cow::Owned(text.replace('`', " "));
        for (start, line) in lines(text) {
            if line.strip_prefix("```").is_some_and(|language| {
                language
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')
            }) {
                blank(&mut bare, start..start + line.len());
            }
        }
    }
    bare
}

/// Whether every line of every text starts with `mark`, given its count from 1.
fn all_start_with(texts: &[Cow<str>], mark: impl Fn(usize) -> String) -> bool {
    let mut count = 0;
    texts.iter().flat_map(|text| lines(text)).all(|(_, line)| {
        count += 1;
        line.starts_with(&mark(count))
    }) && count > 1
}

/// Blanks the numbers and bullets of a derivation's lines. `- ` and `(1) ` could be mathematics,
/// so they are marks only if every line has one.
pub(crate) fn strip_marks(texts: &mut [Cow<str>]) {
    let uniform = all_start_with(texts, |_| "- ".into())
        || all_start_with(texts, |_| "* ".into())
        || all_start_with(texts, |count| format!("({count}) "));
    for text in texts {
        let marks: Vec<_> = lines(text)
            .map(|(start, line)| {
                let bullet = if uniform {
                    line.find(' ').unwrap_or(0)
                } else {
                    0
                };
                let rest = line[bullet..].trim_start();
                start
                    ..start
                        + if mark_length(rest) > 0 {
                            line.len() - rest.len() + mark_length(rest)
                        } else {
                            bullet
                        }
            })
            .collect();
        marks.into_iter().for_each(|mark| blank(text, mark));
    }
}

/// The length of `1.`, `2)`, `Step 3:`, `**Step 4.**` or `•` at the start of `line`.
fn mark_length(line: &str) -> usize {
    if let Some(bullet) = ["•", "◦", "▪", r"\item"]
        .iter()
        .find(|bullet| line.starts_with(**bullet))
    {
        return bullet.len();
    }
    let bold = line.trim_start_matches('*');
    let step = ["Step ", "step ", "Line "]
        .iter()
        .find_map(|word| bold.strip_prefix(word));
    let number = step.unwrap_or(line);
    let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after
        .trim_start_matches('*')
        .strip_prefix(['.', ')', ':'])
        .map(|rest| rest.trim_start_matches('*'));
    match rest {
        Some(rest)
            if after.len() < number.len() && (rest.starts_with([' ', '\t']) || step.is_some()) =>
        {
            line.len() - rest.len()
        }
        _ => 0,
    }
}

/// Blanks the remarks that start or end lines: `Expand:`, `# expand`, `(by parts)`, a far-off `(2)`.
/// One that states a condition gets a trap.
pub(crate) fn strip_remarks(text: &mut Cow<str>) -> Vec<Trap> {
    let (mut remarks, mut traps) = (Vec::new(), Vec::new());
    for (start, line) in lines(text) {
        remarks.push(start..start + label_length(line));
        let Some(at) = remark_start(line) else {
            continue;
        };
        remarks.push(start + at..start + line.len());
        if is_condition(line[at..].trim_start_matches(|c: char| !c.is_alphabetic())) {
            traps.push(Trap::ignored(
                Span {
                    start: start + at,
                    end: start + line.len(),
                },
                text,
            ));
        }
    }
    remarks.into_iter().for_each(|remark| blank(text, remark));
    traps
}

/// The length of words such as `Divide by 2:` that start `line`, if mathematics follows them.
fn label_length(line: &str) -> usize {
    let is_label = |label: &str| {
        starts_with_word(&label.trim_start_matches('*').to_lowercase())
            && !is_condition(&label.to_lowercase())
            && !label.contains(['=', '<', '>', '≤', '≥', '≠', '\\'])
    };
    match line.split_once(':') {
        Some((label, rest)) if is_label(label) && rest.trim_start_matches('*').starts_with(' ') => {
            line.len() - rest.trim_start_matches('*').len()
        }
        _ => 0,
    }
}

fn starts_with_word(text: &str) -> bool {
    let word = text
        .split([' ', ')', ']', ',', ':'])
        .next()
        .unwrap_or_default();
    let is_english = word.len() > 3
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'\'')
        && !is_greek(word);
    is_english || is_prose(word) || matches!(word, "by" | "add" | "use" | "FOIL")
}

fn remark_start(line: &str) -> Option<usize> {
    let comment = line
        .find(['#', '✓', '✔', '∎'])
        .filter(|at| !line[..*at].ends_with('\\'))
        .or_else(|| {
            [" // ", " -- ", " <- ", " ← ", " — "]
                .iter()
                .filter_map(|mark| {
                    line.find(mark).filter(|at| {
                        starts_with_word(&line[at + mark.len()..])
                            && line[at + mark.len()..].len() > 5
                    })
                })
                .min()
        });
    if comment.is_some() {
        return comment;
    }
    let mut depth = 0;
    let (open, _) = line
        .strip_suffix([')', ']'])?
        .char_indices()
        .rev()
        .find(|(_, c)| {
            depth += i32::from(matches!(c, ')' | ']')) - i32::from(matches!(c, '(' | '['));
            depth < 0
        })?;
    let (before, inside) = (&line[..open], &line[open + 1..line.len() - 1]);
    let last_word = before
        .trim_end()
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()?;
    let is_operand = before
        .trim_end()
        .ends_with(['+', '-', '*', '/', '^', '=', '<', '>', '−', '×', '·'])
        || Callee::named(last_word).is_some();
    let is_far = before.ends_with("  ") || before.ends_with('\t');
    let second_word = inside
        .split_once(' ')
        .is_some_and(|(_, rest)| rest.starts_with(char::is_alphanumeric));
    let is_verb = inside.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (is_prose(inside)
            || inside.ends_with("ing")
            || matches!(inside, "factor" | "distribute" | "cancel" | "substitute"));
    let is_remark = starts_with_word(inside)
        && (second_word || is_verb || is_far && !inside.contains(['+', '-', '*', '/', '^']))
        || is_far && (inside.parse::<u8>().is_ok() || inside.starts_with(['÷', '×', '*', '/']));
    (before.ends_with([' ', '\t']) && !is_operand && is_remark).then_some(open)
}
