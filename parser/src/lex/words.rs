//! Telling English from a product of variables.

use super::{Kind, Token};
use crate::callee::Callee;
use crate::spelling::is_greek;

/// Common words that nobody uses as a variable, or as a product of one-letter variables.
const PROSE: &[&str] = &[
    "about",
    "all",
    "answer",
    "are",
    "because",
    "but",
    "calculate",
    "can",
    "compute",
    "divided",
    "does",
    "each",
    "equal",
    "equals",
    "evaluate",
    "every",
    "expand",
    "find",
    "for",
    "from",
    "get",
    "given",
    "gives",
    "has",
    "have",
    "hello",
    "how",
    "if",
    "into",
    "is",
    "let",
    "minus",
    "of",
    "over",
    "please",
    "plus",
    "prove",
    "show",
    "simplify",
    "since",
    "solve",
    "squared",
    "such",
    "that",
    "the",
    "then",
    "there",
    "this",
    "times",
    "to",
    "using",
    "was",
    "we",
    "what",
    "when",
    "where",
    "which",
    "why",
    "with",
    "you",
];

pub(crate) fn is_prose(word: &str) -> bool {
    PROSE.iter().any(|known| {
        known.eq_ignore_ascii_case(word)
            && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
    })
}

/// Whether a remark's words introduce a condition.
pub(crate) fn is_condition(words: &str) -> bool {
    let first = words
        .trim_start_matches(['(', ',', ' '])
        .split(' ')
        .next()
        .unwrap_or_default();
    matches!(
        first,
        "for" | "if" | "when" | "where" | "provided" | "assume" | "assuming" | "suppose" | "with"
    )
}

/// A word that leads from one step to the next.
pub(crate) fn is_step_word(word: &str) -> bool {
    matches!(
        word,
        "so" | "So" | "thus" | "Thus" | "hence" | "Hence" | "therefore" | "Therefore" | "Then"
    )
}

/// Whether a run of letters in LaTeX is more likely a word than a product, as `abcde` is not.
pub(super) fn looks_like_a_word(run: &str) -> bool {
    let vowels = run.bytes().filter(|byte| b"aeiou".contains(byte)).count();
    let descents = run
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0] > pair[1])
        .count();
    run.len() >= 6
        && vowels >= 2
        && descents >= 2
        && run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// Marks the words of plain text that are prose: a common word that multiplies its neighbour,
/// and three long names in a row.
pub(super) fn mark_prose(tokens: &mut [Token]) {
    let is_long = |token: &Token| matches!(&token.kind, Kind::Word(word) if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_greek(word) && Callee::named(word).is_none());
    for at in 0..tokens.len() {
        let Kind::Word(word) = &tokens[at].kind else {
            continue;
        };
        if word.len() < 2 {
            continue;
        }
        let before = at > 0 && tokens[at].spaced && tokens[at - 1].kind.ends_operand();
        let after = tokens.get(at + 1).is_some_and(|next| {
            next.spaced && next.kind.starts_operand() || next.kind == Kind::Colon
        });
        if is_step_word(word)
            && tokens
                .get(at + 1)
                .is_some_and(|next| after || next.kind == Kind::Comma)
        {
            tokens[at].kind = Kind::Implies;
        } else if (before || after)
            && (is_prose(word)
                || tokens
                    .get(at..at + 3)
                    .is_some_and(|run| run.iter().all(is_long)))
        {
            tokens[at].kind = Kind::Prose;
        }
    }
}
