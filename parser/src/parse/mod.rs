//! Tokens to [`Syntax`], by precedence climbing. Each token is read once, so time is linear.
//!
//! ```text
//! list     = formula ("," formula)*
//! formula  = operands joined, loosest first, by: iff, implies, or, xor, and, not,
//!            relations and `in`, union and without, intersect
//! sum      = term (("+" | "-" | "±" | "∓") term)*
//! term     = sign* factor (("*" | "/" | "mod")? factor)*
//! factor   = sign* primary ("!" | "°" | "%" | "^" exponent)*
//! primary  = number | name | name "(" list ")" | function factor+ | "√" primary | brackets
//! ```

mod arithmetic;
mod brackets;
mod formula;
mod names;

use crate::fault::{Fallible, Fault, MAX_DEPTH, fault, too_deep};
use crate::lex::{Kind, Token};
use crate::scope::Usage;
use crate::{Node, Scope, Span, Syntax};

pub(crate) struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    scope: &'a Scope,
    usage: &'a Usage,
    end: Token,
    at: usize,
    depth: usize,
    /// Absolute-value bars open since the nearest bracket.
    bars: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], scope: &'a Scope, usage: &'a Usage) -> Self {
        let last = tokens.last().map_or(0, |token| token.span.end);
        let end = Token {
            kind: Kind::End,
            span: Span {
                start: last,
                end: last,
            },
            spaced: false,
        };
        Self {
            text,
            tokens,
            scope,
            usage,
            end,
            at: 0,
            depth: 0,
            bars: 0,
        }
    }

    /// Reads all the tokens as one formula, or as a bare list of them.
    pub fn whole(&mut self) -> Fallible<Syntax> {
        if self.tokens.is_empty() {
            return Err(fault(
                self.end.span,
                "there is nothing to read",
                "give an expression, such as `x^2 + 1`",
            ));
        }
        let start = self.span();
        let mut items = vec![self.formula()?];
        while self.eat(&Kind::Comma) || self.eat(&Kind::Semicolon) {
            items.push(self.formula()?);
        }
        if *self.kind() != Kind::End {
            return Err(self.unexpected());
        }
        Ok(self.joined(items, Node::List, start))
    }

    fn token(&self, ahead: usize) -> &Token {
        self.tokens.get(self.at + ahead).unwrap_or(&self.end)
    }

    fn peek(&self, ahead: usize) -> &'a Kind {
        self.tokens
            .get(self.at + ahead)
            .map_or(&Kind::End, |token| &token.kind)
    }

    fn kind(&self) -> &'a Kind {
        self.peek(0)
    }

    fn span(&self) -> Span {
        self.token(0).span
    }

    fn previous(&self) -> Option<&'a Token> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    fn eat(&mut self, kind: &Kind) -> bool {
        let found = self.kind() == kind;
        self.at += usize::from(found);
        found
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous().map_or(start, |token| token.span))
    }

    fn node(&self, node: Node, start: Span) -> Syntax {
        Syntax::new(node, self.since(start))
    }

    /// The only item, or `join` of them all.
    fn joined(&self, items: Vec<Syntax>, join: fn(Vec<Syntax>) -> Node, start: Span) -> Syntax {
        match <[Syntax; 1]>::try_from(items) {
            Ok([only]) => only,
            Err(items) => self.node(join(items), start),
        }
    }

    fn descend(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(too_deep(self.span()))
        } else {
            Ok(())
        }
    }

    /// Runs `read` one level down. A bracket counts itself, so `-(` and `^(` are one level.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let depth = self.depth;
        if !matches!(self.kind(), Kind::Open(_)) {
            self.descend()?;
        }
        let result = read(self);
        self.depth = depth;
        result
    }

    /// The error for a token that cannot stand where it does.
    fn unexpected(&self) -> Box<Fault> {
        let span = self.span();
        let written = span.quote(self.text);
        let before = self.previous().map(|token| token.span.quote(self.text));
        match (self.kind(), before) {
            (Kind::End, Some(before)) => fault(
                span,
                format!("the text ends after `{before}`"),
                format!("add what follows `{before}`, or remove it"),
            ),
            (Kind::Close(_), _) if self.depth == 0 => fault(
                span,
                format!("this `{written}` closes nothing"),
                "remove it, or add the bracket that it closes",
            ),
            (Kind::Stray, _) if matches!(&*written, "..." | "…" | "⋯") => fault(
                span,
                "the terms that the dots stand for are not known",
                "write them out, or use `sum(f, k, a, b)` or `product(f, k, a, b)`",
            ),
            (Kind::Stray, _) => fault(
                span,
                format!("`{written}` has no meaning here"),
                "remove it; give only the mathematics",
            ),
            (_, Some(before)) => fault(
                span,
                format!("`{written}` cannot follow `{before}`"),
                "add what is missing between them, or remove one",
            ),
            (_, None) => fault(
                span,
                format!("an expression cannot start with `{written}`"),
                "add what comes before it, or remove it",
            ),
        }
    }
}
