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
mod calculus;
mod commands;
mod derivatives;
mod doubts;
mod formula;
mod functions;
mod names;
mod notes;
mod relations;
mod units;

pub(crate) use arithmetic::{degrees, product, root};
pub(crate) use formula::{as_set, is_interval};
pub(crate) use notes::Notes;
pub(crate) use units::is_known_unit;

use crate::fault::{Fallible, Fault, MAX_DEPTH, fault, too_deep};
use crate::lex::{Kind, Token};
use crate::scope::Usage;
use crate::{Name, Node, Scope, Span, Syntax};

pub(crate) struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    scope: &'a Scope,
    usage: &'a Usage,
    end: Token,
    at: usize,
    depth: usize,
    is_latex: bool,
    notes: &'a mut Notes,
    level: Level,
    /// The token after the last argument of a command. In `x^2 3` the numbers are not side by side.
    argument_end: usize,
    /// Each `∂` that no derivative has claimed yet.
    partials: Vec<Span>,
    integration_variable: Option<Name>,
    /// Where the last `[F]_a^b` had its bounds.
    last_evaluation: Option<usize>,
}

/// What is open since the nearest bracket.
#[derive(Default)]
struct Level {
    /// Absolute-value bars.
    bars: usize,
    /// Integrals that wait for their `dx`.
    integrals: usize,
    /// The variable of a `dx` found in a numerator.
    differential: Option<Name>,
    /// The last `\sum` or `\lim`, and the token after it.
    binder: Option<(Syntax, usize)>,
    /// In the point of a limit, where `^+` is a side.
    in_limit: bool,
    /// In a row of `cases`, where `\text` starts the condition.
    in_case: bool,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        tokens: &'a [Token],
        is_latex: bool,
        scope: &'a Scope,
        usage: &'a Usage,
        notes: &'a mut Notes,
    ) -> Self {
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
            is_latex,
            notes,
            level: Level::default(),
            argument_end: 0,
            partials: Vec::new(),
            integration_variable: None,
            last_evaluation: None,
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
        let mut items = vec![self.stacked()?];
        while self.eat(&Kind::Comma) || self.eat(&Kind::Semicolon) {
            items.push(self.formula()?);
        }
        if *self.kind() != Kind::End {
            return Err(self.unexpected());
        }
        if let Some(partial) = self.partials.first() {
            return Err(fault(
                *partial,
                "this `∂` is not part of a derivative",
                r"write it as in `\frac{\partial f}{\partial x}`, or use `diff(f, x)`",
            ));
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
            (Kind::Prose | Kind::Text(_), _) => fault(
                span,
                format!("`{written}` is prose, not mathematics"),
                "give only the formula; put conditions in `assume`",
            ),
            (Kind::Unknown(Some(known)), _) => fault(
                span,
                format!("the command `{written}` is not known"),
                format!("did you mean `\\{known}`?"),
            ),
            (Kind::Unknown(None), _) => fault(
                span,
                format!("the command `{written}` is not known"),
                "write it with the commands that `help` lists under syntax",
            ),
            (Kind::Stray, _) if written == "\\" => fault(
                span,
                "a backslash has no meaning in plain text",
                "set `syntax` to `latex`, or remove it",
            ),
            (Kind::ForAll(_), _) => fault(
                span,
                "a quantifier is read only at the start or the end of a whole claim",
                "give the statement to `verify_claim`, or put the range in `assume`",
            ),
            (Kind::Colon, _) => fault(
                span,
                format!("`{written}` has no meaning here"),
                "write a ratio as `a/b`, a set by its relation (`x > 0`), and divisibility as `mod(b, a) = 0`",
            ),
            (Kind::Dots, _) => fault(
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
