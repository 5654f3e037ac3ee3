//! An error inside one text, before it is known which argument of the call that text is.

use crate::{ParseError, Position, Span};

pub(crate) const MAX_BYTES: usize = 1 << 20;
pub(crate) const MAX_DEPTH: usize = 1000;

#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Span,
    pub problem: String,
    pub fix: String,
}

/// Boxed, so that results stay small on the parser's deep stack.
pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

pub(crate) fn fault(span: Span, problem: impl Into<String>, fix: impl Into<String>) -> Box<Fault> {
    Box::new(Fault {
        span,
        problem: problem.into(),
        fix: fix.into(),
    })
}

const TOO_DEEP: &str = "the input nests deeper than the limit of 1,000 levels";

impl ParseError {
    pub fn is_too_deep(&self) -> bool {
        self.problem == TOO_DEEP
    }
}

pub(crate) fn too_deep(span: Span) -> Box<Fault> {
    fault(span, TOO_DEEP, "flatten it, or split it into smaller parts")
}

impl Fault {
    pub fn locate(self, text: &str, source: usize, part: usize) -> ParseError {
        let before = text.get(..self.span.start).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        ParseError {
            source,
            part,
            span: self.span,
            position: Position {
                line: before.matches('\n').count() + 1,
                column: before[line_start..].chars().count() + 1,
            },
            problem: self.problem,
            fix: self.fix,
        }
    }
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Position { line, column } = self.position;
        if line > 1 {
            write!(out, "line {line}, ")?;
        }
        write!(out, "column {column}: {}; {}", self.problem, self.fix)
    }
}

impl std::error::Error for ParseError {}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    /// The text here, cut short enough for a message.
    pub(crate) fn quote(self, text: &str) -> String {
        excerpt(text.get(self.start..self.end).unwrap_or_default())
    }
}

pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
