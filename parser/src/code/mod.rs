//! Formulas written as code: Python, C and Rust, Wolfram, Maxima. They are parsed, never run.
//!
//! The four share one precedence-climbing parser. What differs is in tables: the tokens
//! (`code.pest`), the operators (`operators.rs`) and the names (`library.rs`).

mod calls;
mod detect;
mod forms;
mod header;
mod lex;
mod library;
mod literal;
mod names;
mod operand;
mod operators;
mod primary;
mod statements;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::detect::{dialects, reads_as};
use self::lex::{Class, Lexeme};
pub(crate) use self::library::define;
pub(crate) use self::names::is_keyword;
use self::statements::{Local, Sizes};
use crate::fault::{Fallible, Fault, MAX_DEPTH, fault, too_deep};
use crate::traps::MAX_TRAPS;
use crate::{Dialect, Link, Name, Node, Scope, Span, Syntax, Trap};

/// How one text is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Manner<'a> {
    /// Python, C, Wolfram or Maxima.
    pub dialect: Dialect,
    /// The caller asked for the dialect, rather than leaving it to `auto`.
    pub by_name: bool,
    pub scope: &'a Scope,
    /// Identifiers that are these variables, whatever else they could mean.
    pub renamed: &'a BTreeMap<String, Name>,
}

/// One formula, which assignments and a function's header may precede.
pub(crate) fn formula(text: &str, manner: Manner) -> Fallible<(Syntax, Vec<Trap>)> {
    let mut reader = Reader::new(text, manner, false)?;
    Ok((reader.program()?, reader.traps))
}

/// A step of a derivation, and the link that starts its line.
type Row = (Link, Syntax);

/// A derivation, one step a line.
pub(crate) fn rows(text: &str, manner: Manner) -> Fallible<(Vec<Row>, Vec<Trap>)> {
    let mut reader = Reader::new(text, manner, true)?;
    Ok((reader.rows()?, reader.traps))
}

struct Reader<'a> {
    text: &'a str,
    manner: Manner<'a>,
    dialect: Dialect,
    /// Each line is a step, so only a line that cannot stand alone continues the one before.
    by_line: bool,
    lexemes: Vec<Lexeme<'a>>,
    at: usize,
    depth: usize,
    locals: BTreeMap<&'a str, Local>,
    /// Names that were folded into others, as `n` is in `x[n]`, and so cannot be bound.
    indices: BTreeSet<&'a str>,
    sizes: Sizes,
    traps: Vec<Trap>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, manner: Manner<'a>, by_line: bool) -> Fallible<Self> {
        Ok(Self {
            text,
            manner,
            dialect: manner.dialect,
            by_line,
            lexemes: lex::lexemes(text, manner.dialect)?,
            at: 0,
            depth: 0,
            locals: BTreeMap::new(),
            indices: BTreeSet::new(),
            sizes: Sizes::default(),
            traps: Vec::new(),
        })
    }

    fn peek(&self, ahead: usize) -> Lexeme<'a> {
        self.lexemes[(self.at + ahead).min(self.lexemes.len() - 1)]
    }

    /// The word or symbol that is `ahead` lexemes on, or else nothing.
    fn ahead(&self, ahead: usize) -> &'a str {
        let lexeme = self.peek(ahead);
        if matches!(lexeme.class, Class::Word | Class::Symbol) {
            lexeme.text
        } else {
            ""
        }
    }

    /// What is next, if it can continue the expression before it.
    fn continuation(&self) -> &'a str {
        let text = self.ahead(0);
        let starts_afresh = match text {
            "+" | "*" | "/" | "?" | ":" | "." | "&&" | "||" | "and" | "or" => false,
            "(" | "[" | "!" | "if" | "=" | "'" => true,
            _ => self.by_line,
        };
        if starts_afresh && self.peek(0).starts_line {
            ""
        } else {
            text
        }
    }

    fn span(&self) -> Span {
        self.peek(0).span
    }

    fn advance(&mut self) -> Lexeme<'a> {
        let lexeme = self.peek(0);
        self.at += usize::from(lexeme.class != Class::End);
        lexeme
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.ahead(0) == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Fallible<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(fault(
            self.span(),
            format!("`{text}` is missing here"),
            format!("add `{text}`"),
        ))
    }

    fn word(&mut self) -> Fallible<&'a str> {
        if self.peek(0).class == Class::Word {
            Ok(self.advance().text)
        } else {
            Err(self.unexpected())
        }
    }

    /// From `start` to the last lexeme read.
    fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.at.saturating_sub(1)].span)
    }

    fn node(&self, node: Node, start: Span) -> Syntax {
        Syntax::new(node, self.since(start))
    }

    fn descend(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(too_deep(self.span()))
        } else {
            Ok(())
        }
    }

    /// Runs `read` one level down. A bracket counts itself, so `-(` and `**(` are one level.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let depth = self.depth;
        if self.ahead(0) != "(" {
            self.descend()?;
        }
        let result = read(self);
        self.depth = depth;
        result
    }

    fn trap(&mut self, trap: Trap) {
        // Quiet traps must not crowd out those that warn.
        if self.traps.len() < MAX_TRAPS * if trap.quiet { 1 } else { 2 } {
            self.traps.push(trap);
        }
    }

    fn language(&self) -> &'static str {
        match self.dialect {
            Dialect::C => "C",
            Dialect::Wolfram => "Wolfram",
            Dialect::Maxima => "Maxima",
            _ => "Python",
        }
    }

    /// The error for a lexeme that cannot stand where it does.
    fn unexpected(&self) -> Box<Fault> {
        let Lexeme {
            class, text, span, ..
        } = self.peek(0);
        let written = span.quote(self.text);
        let Some(before) = self.at.checked_sub(1).map(|at| self.lexemes[at]) else {
            return match class {
                Class::End => fault(span, "there is nothing to read", "give an expression"),
                _ => fault(
                    span,
                    format!("{} cannot start with `{written}`", self.language()),
                    "give only the formula, or choose another `syntax`",
                ),
            };
        };
        let after_operand = before.class != Class::Symbol || matches!(before.text, ")" | "]");
        let before = before.span.quote(self.text);
        match (class, text) {
            (Class::End, _) => fault(
                span,
                format!("the text ends after `{before}`"),
                format!("add what follows `{before}`, or remove it"),
            ),
            (Class::Quoted, _) | (_, "'" | "\"") => fault(
                span,
                "a quoted text is not mathematics, and code is never run",
                "give only the formula",
            ),
            (Class::Symbol, ")" | "]" | "}") if self.depth == 0 => fault(
                span,
                format!("this `{written}` closes nothing"),
                "remove it, or add the bracket that it closes",
            ),
            (Class::Word | Class::Number, _) | (_, "(") if after_operand => fault(
                span,
                format!(
                    "in {}, `{written}` cannot follow `{before}`",
                    self.language()
                ),
                "put `*` or another operator between them, or choose another `syntax`",
            ),
            _ => fault(
                span,
                format!(
                    "in {}, `{written}` cannot follow `{before}`",
                    self.language()
                ),
                "add what is missing between them, or remove one",
            ),
        }
    }
}
