//! Sized delimiters and environments.

use super::Lexer;
use crate::Function;
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};

const ABS: Bracket = Bracket::Of(Function::Abs);

impl Lexer<'_> {
    /// After `\left`, `\bigl` and their kind. A bracket that shows its own side is left to be read.
    pub(super) fn left(&mut self, is_paired: bool) {
        if is_paired {
            self.lefts.push(self.tokens.len());
        }
        if self.eat(".") {
            self.push(Kind::Invisible);
        } else if self.eat("|") || self.eat(r"\vert") {
            self.push(Kind::Open(ABS));
        } else if self.eat(r"\|") || self.eat(r"\Vert") {
            self.push(Kind::Open(Bracket::Norm));
        } else if self.eat("<") {
            self.push(Kind::Open(Bracket::Angle));
        } else if self.eat("]") {
            self.push(Kind::Open(Bracket::Round));
        }
    }

    pub(super) fn right(&mut self, is_paired: bool) {
        let left = is_paired.then(|| self.lefts.pop()).flatten();
        if self.eat("|") || self.eat(r"\vert") || self.eat(r"\rvert") {
            // `\left. F \right|_a^b` is `[F]_a^b`.
            match left.filter(|left| {
                self.tokens
                    .get(*left)
                    .is_some_and(|left| left.kind == Kind::Invisible)
            }) {
                Some(left) => {
                    self.tokens[left].kind = Kind::Open(Bracket::Square);
                    self.push(Kind::Close(Bracket::Square));
                }
                None if !is_paired
                    && self.rest().starts_with(['_', '^'])
                    && !self.has_open_bar() =>
                {
                    self.push(Kind::Bar)
                }
                None => self.push(Kind::Close(ABS)),
            }
        } else if self.eat(r"\|") || self.eat(r"\Vert") {
            self.push(Kind::Close(Bracket::Norm));
        } else if self.eat(">") {
            self.push(Kind::Close(Bracket::Angle));
        } else if self.eat("[") {
            self.push(Kind::Close(Bracket::Round));
        } else {
            self.eat(".");
        }
    }

    fn has_open_bar(&self) -> bool {
        let mut bars = self
            .tokens
            .iter()
            .rev()
            .take(256)
            .filter(|token| matches!(token.kind, Kind::Open(ABS) | Kind::Close(ABS)));
        bars.next()
            .is_some_and(|token| token.kind == Kind::Open(ABS))
    }

    pub(super) fn norm_bar(&mut self) {
        self.in_norm = !self.in_norm;
        self.push(if self.in_norm {
            Kind::Open(Bracket::Norm)
        } else {
            Kind::Close(Bracket::Norm)
        });
    }

    pub(super) fn begin(&mut self) -> Fallible<()> {
        let name = self.take_argument()?;
        let family = name.trim_end_matches('*');
        if matches!(family, "array" | "alignat" | "alignedat") {
            self.take_argument()?;
        }
        let opens_cases =
            self.last() == Some(&Kind::Open(Bracket::Curly)) && !self.lefts.is_empty();
        let bracket = match family {
            "array" | "aligned" | "matrix" | "gathered" if opens_cases => {
                self.tokens.pop();
                Some(Bracket::Cases)
            }
            "array"
                if matches!(
                    self.last(),
                    Some(Kind::Open(Bracket::Round | Bracket::Square | ABS))
                ) =>
            {
                Some(Bracket::Matrix)
            }
            "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "psmallmatrix"
            | "bsmallmatrix" => Some(Bracket::Matrix),
            "vmatrix" => Some(Bracket::Determinant),
            "cases" | "dcases" => Some(Bracket::Cases),
            "align" | "aligned" | "alignat" | "alignedat" | "flalign" | "eqnarray" | "equation"
            | "gather" | "gathered" | "split" | "multline" | "displaymath" | "math" | "array"
            | "subequations" => None,
            _ => {
                return Err(fault(
                    self.span(),
                    format!("the environment `{name}` is not known"),
                    "use `align`, `aligned`, `equation`, `cases` or a matrix",
                ));
            }
        };
        self.environments.push((name, self.span(), bracket));
        self.push(bracket.map_or(Kind::Break, Kind::Open));
        Ok(())
    }

    pub(super) fn end(&mut self) -> Fallible<()> {
        let name = self.take_argument()?;
        match self.environments.pop() {
            Some((open, _, bracket)) if open == name => {
                self.push(bracket.map_or(Kind::Break, Kind::Close))
            }
            _ => {
                return Err(fault(
                    self.span(),
                    format!("`\\end{{{name}}}` has no `\\begin{{{name}}}`"),
                    "make the two names match",
                ));
            }
        }
        Ok(())
    }

    /// `\\`, with its optional `*` and `[2pt]`.
    pub(super) fn row_break(&mut self) {
        self.at += usize::from(self.rest().starts_with('*'));
        let rest = self.rest();
        if rest.starts_with('[')
            && let Some(end) = rest.bytes().take(16).position(|byte| byte == b']')
            && ["pt", "em", "ex", "mm", "cm", "in", r"\jot"]
                .iter()
                .any(|unit| rest[..end].ends_with(unit))
        {
            self.at += end + 1;
        }
        self.push(Kind::Row);
    }
}
