//! From the texts of a call to their tokens, each in its own dialect.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::assumption::Sentence;
use crate::callee::Callee;
use crate::code;
use crate::fault::{Fallible, Fault, MAX_BYTES, fault};
use crate::layout::{margins, rows};
use crate::lex::{self, Kind, Token, phrases};
use crate::{Constant, Dialect, Name, Source, Span, Trap};

/// One text, as tokens.
pub(super) struct Lexed<'a> {
    /// With its margins blanked.
    pub text: Cow<'a, str>,
    pub dialect: Dialect,
    pub statements: Vec<Vec<Token>>,
    pub sentence: Option<Sentence>,
    pub traps: Vec<Trap>,
    /// For code, which has no tokens here: whether its dialect was asked for by name.
    pub code_by_name: Option<bool>,
}

/// A fault, and which of a source's texts it is in.
pub(super) type InPart<T> = Result<T, (usize, Box<Fault>)>;

pub(super) fn texts<'a>(source: &'a Source<'a>) -> &'a [&'a str] {
    match source {
        Source::Expression(text)
        | Source::Assumption(text)
        | Source::Claim(text)
        | Source::Logic(text) => std::slice::from_ref(text),
        Source::Derivation(texts) => texts,
    }
}

/// `code` gives, for each text in turn, its dialect if it is code.
pub(super) fn lex_source<'a>(
    source: &'a Source<'a>,
    dialect: Dialect,
    code: &mut impl Iterator<Item = Option<Dialect>>,
) -> InPart<Vec<Lexed<'a>>> {
    if let Some(part) = texts(source).iter().position(|text| text.len() > MAX_BYTES) {
        return Err((
            part,
            fault(
                Span::default(),
                "the text is longer than the limit of 1 MB",
                "split it into smaller parts",
            ),
        ));
    }
    // An assumption in words, or with `in`, is read as plain text beside any code.
    let code: Vec<_> = texts(source)
        .iter()
        .zip(code)
        .map(|(text, code)| {
            code.filter(|code| match source {
                Source::Assumption(_) => {
                    Sentence::split(text).is_none() && code::reads_as(text, *code)
                }
                // With no `else`, this is an implication and not Maxima's conditional.
                Source::Claim(_) | Source::Logic(_) => {
                    dialect != Dialect::Auto || !text.contains(" then ") || text.contains("else")
                }
                _ => true,
            })
        })
        .collect();
    let mut bare: Vec<_> = texts(source)
        .iter()
        .zip(&code)
        .map(|(text, code)| {
            if code.is_some() {
                Cow::Borrowed(*text)
            } else {
                margins::without_fences(text)
            }
        })
        .collect();
    if matches!(source, Source::Derivation(_)) {
        margins::strip_marks(&mut bare);
    }
    bare.into_iter()
        .enumerate()
        .map(|(part, text)| match code[part] {
            Some(code) => Ok(Lexed {
                text,
                dialect: code,
                statements: Vec::new(),
                sentence: None,
                traps: Vec::new(),
                code_by_name: Some(code == dialect),
            }),
            None => lex_text(text, source, dialect).map_err(|fault| (part, fault)),
        })
        .collect()
}

fn lex_text<'a>(mut text: Cow<'a, str>, source: &Source, asked: Dialect) -> Fallible<Lexed<'a>> {
    let is_derivation = matches!(source, Source::Derivation(_));
    let sentence = matches!(source, Source::Assumption(_))
        .then(|| Sentence::split(&text))
        .flatten();
    let dialect = match asked {
        Dialect::Auto if lex::latex::is_marked(&text) => Dialect::Latex,
        Dialect::Latex => Dialect::Latex,
        _ => Dialect::Plain,
    };
    let is_latex = dialect == Dialect::Latex;
    let mut traps = Vec::new();
    if is_derivation && !text.contains("\\begin") {
        traps = margins::strip_remarks(&mut text);
    }
    let read = &text[..sentence
        .as_ref()
        .map_or(text.len(), |sentence| sentence.subjects.end)];

    let tokens = if is_latex {
        lex::latex::tokens(read)?
    } else {
        lex::plain::tokens(read)?
    };
    let tokens = phrases::mark(
        tokens,
        read,
        matches!(source, Source::Claim(_) | Source::Logic(_)),
    );
    let tokens = lex::commas::join_thousands(tokens, read, is_latex, &mut traps)?;
    let statements = rows::statements(tokens, is_derivation, is_latex, read, &mut traps);
    Ok(Lexed {
        text,
        dialect,
        statements,
        sentence,
        traps,
        code_by_name: None,
    })
}

/// Beside LaTeX that uses `x` and `y`, the `xy` of an unmarked text is their product too.
pub(super) fn split_words_as_in_latex(lexed: &mut [Vec<Lexed>], declared: &BTreeSet<Name>) {
    let latex = lexed
        .iter()
        .flatten()
        .filter(|part| part.dialect == Dialect::Latex);
    let names: BTreeSet<Name> = latex
        .flat_map(|part| part.statements.iter().flatten())
        .filter_map(|token| token.kind.name().cloned())
        .collect();
    if names.is_empty() {
        return;
    }
    let is_product = |word: &Name| {
        let has_meaning = names.contains(word)
            || declared.contains(word)
            || Callee::named(word).is_some()
            || Constant::from_name(word).is_some()
            || crate::spelling::is_greek(word);
        !has_meaning && word.is_ascii() && (0..word.len()).all(|at| names.contains(&word[at..=at]))
    };
    for statement in lexed
        .iter_mut()
        .flatten()
        .filter(|part| part.dialect == Dialect::Plain)
        .flat_map(|part| &mut part.statements)
    {
        for token in std::mem::take(statement) {
            match &token.kind {
                Kind::Word(word) if is_product(word) => {
                    statement.extend((0..word.len()).map(|at| Token {
                        kind: Kind::Letter(word[at..=at].into()),
                        span: Span {
                            start: token.span.start + at,
                            end: token.span.start + at + 1,
                        },
                        spaced: token.spaced && at == 0,
                    }))
                }
                _ => statement.push(token),
            }
        }
    }
}
