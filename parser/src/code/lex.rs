//! The tokens of code, from `code.pest`.

use pest::Parser;

use crate::fault::{Fallible, fault};
use crate::{Dialect, Span};

#[derive(pest_derive::Parser)]
#[grammar = "code/code.pest"]
struct Grammar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Number,
    Word,
    /// A short quoted text, without its quotation marks.
    Quoted,
    Superscript,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'a> {
    pub class: Class,
    /// A Unicode operator has its ASCII spelling here.
    pub text: &'a str,
    pub span: Span,
    /// The first on its line, and inside no bracket.
    pub starts_line: bool,
}

/// The last lexeme is an `End`.
pub(super) fn lexemes(text: &str, dialect: Dialect) -> Fallible<Vec<Lexeme<'_>>> {
    let rule = match dialect {
        Dialect::C => Rule::c,
        Dialect::Wolfram => Rule::wolfram,
        Dialect::Maxima => Rule::maxima,
        _ => Rule::python,
    };
    let pairs = Grammar::parse(rule, text)
        .map_err(|error| fault(Span::default(), error.variant.message(), "check the text"))?;
    let mut lexemes: Vec<Lexeme> = Vec::with_capacity(pairs.len());
    let (mut open, mut starts_line) = (0usize, true);
    for pair in pairs {
        let written = pair.as_str();
        let mut span = Span {
            start: pair.as_span().start(),
            end: pair.as_span().end(),
        };
        let (class, text) = match pair.as_rule() {
            Rule::newline => {
                starts_line = open == 0;
                continue;
            }
            Rule::unclosed => {
                return Err(fault(
                    span,
                    "a comment is never closed",
                    "close it, or remove it",
                ));
            }
            Rule::EOI => {
                let end = lexemes.last().map_or(0, |last| last.span.end);
                span = Span { start: end, end };
                (Class::End, "")
            }
            Rule::python_number | Rule::c_number | Rule::wolfram_number | Rule::maxima_number => {
                (Class::Number, written)
            }
            Rule::string => (Class::Quoted, &written[1..written.len() - 1]),
            rule => match (ascii(written), rule) {
                (Some(symbol), _) => (Class::Symbol, symbol),
                (_, Rule::word | Rule::wolfram_word | Rule::maxima_word) => (Class::Word, written),
                _ if written.starts_with(|c| matches!(c, '²' | '³' | '¹' | '⁰' | '⁴'..='⁻')) => {
                    (Class::Superscript, written)
                }
                _ if written == "∞" => (Class::Word, "oo"),
                _ => (Class::Symbol, written),
            },
        };
        lexemes.push(Lexeme {
            class,
            text,
            span,
            starts_line: std::mem::take(&mut starts_line),
        });
        // In C, braces hold statements, which have lines of their own.
        match (class, text) {
            (Class::Symbol, "{" | "}") if dialect == Dialect::C => {}
            (Class::Symbol, "(" | "[" | "{") => open += 1,
            (Class::Symbol, ")" | "]" | "}") => open = open.saturating_sub(1),
            _ => {}
        }
    }
    Ok(lexemes)
}

fn ascii(written: &str) -> Option<&'static str> {
    Some(match written {
        "−" | "–" => "-",
        "×" | "·" | "⋅" | "∗" | "\\[Times]" => "*",
        "÷" | "∕" | "\\[Divide]" => "/",
        "≤" | "\\[LessEqual]" => "<=",
        "≥" | "\\[GreaterEqual]" => ">=",
        "≠" | "\\[NotEqual]" => "!=",
        "===" | "\\[Equal]" => "==",
        "∧" | "\\[And]" => "&&",
        "∨" | "\\[Or]" => "||",
        "→" | "\\[Rule]" => "->",
        "⇒" | "⟹" | "\\[Implies]" => "=>",
        "\\[Element]" => "∈",
        _ => return None,
    })
}
