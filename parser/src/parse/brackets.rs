//! Everything between brackets: groups, lists, tuples, sets, intervals and absolute values.

use super::Parser;
use super::arithmetic::{is_number, is_sign};
use crate::callee::{interval, is_infinite};
use crate::fault::{Fallible, Fault, fault};
use crate::lex::{Bracket, Kind};
use crate::{Composite, Function, Node, Span, Syntax};

pub(super) struct Enclosed {
    pub items: Vec<Syntax>,
    close: Bracket,
    trailing_comma: bool,
}

impl Parser<'_> {
    /// Reads from an opening bracket to the closing one, of whatever shape.
    fn enclosed(&mut self, item: fn(&mut Self) -> Fallible<Syntax>) -> Fallible<Enclosed> {
        let (open, is_square) = (self.span(), *self.kind() == Kind::Open(Bracket::Square));
        let mut rows = Vec::new();
        self.descend()?;
        self.at += 1;
        let outer = std::mem::take(&mut self.level);
        let (mut items, mut trailing_comma) = (Vec::new(), false);
        let close = loop {
            match self.kind() {
                Kind::Close(close) => break *close,
                Kind::End => return Err(self.unclosed(open)),
                _ if items.is_empty() || trailing_comma => items.push(item(self)?),
                _ => return Err(self.unexpected()),
            }
            trailing_comma = self.eat(&Kind::Comma);
            // `[1, 2; 3, 4]` is a matrix, but `[0; 1]` may be an interval.
            if is_square && !trailing_comma && items.len() > 1 && self.eat(&Kind::Semicolon) {
                let start = items[0].span;
                rows.push(self.node(Node::List(std::mem::take(&mut items)), start));
            }
        };
        if !rows.is_empty() {
            if let Some(start) = items.first().map(|first| first.span) {
                rows.push(self.node(Node::List(items), start));
            }
            check_rows(&rows)?;
            items = rows;
        }
        self.at += 1;
        self.level = outer;
        self.depth -= 1;
        Ok(Enclosed {
            items,
            close,
            trailing_comma,
        })
    }

    pub(super) fn unclosed(&self, open: Span) -> Box<Fault> {
        fault(
            open,
            format!("this `{}` is never closed", open.quote(self.text)),
            "add the closing bracket, or remove this one",
        )
    }

    fn mismatched(&self, open: Span) -> Box<Fault> {
        let close = self.previous().map_or(open, |token| token.span);
        fault(
            close,
            format!(
                "`{}` does not match the `{}` that it closes",
                close.quote(self.text),
                open.quote(self.text)
            ),
            "use brackets of one shape, or add the one that is missing",
        )
    }

    /// The items between a matching pair of brackets.
    pub(super) fn items(
        &mut self,
        item: fn(&mut Self) -> Fallible<Syntax>,
    ) -> Fallible<Vec<Syntax>> {
        let (start, open) = (self.span(), self.kind());
        let enclosed = self.enclosed(item)?;
        if *open != Kind::Open(enclosed.close) {
            return Err(self.mismatched(start));
        }
        Ok(enclosed.items)
    }

    /// One formula between brackets that only group.
    pub(super) fn group(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let items = self.items(Self::stacked)?;
        self.only(items, start)
    }

    fn only(&self, items: Vec<Syntax>, start: Span) -> Fallible<Syntax> {
        match <[Syntax; 1]>::try_from(items) {
            Ok([only]) => Ok(only),
            Err(items) if items.is_empty() => Err(fault(
                self.since(start),
                "these brackets are empty",
                "put an expression in them, or remove them",
            )),
            Err(_) => Err(fault(
                self.since(start),
                "these brackets hold a list where one expression belongs",
                "remove the commas; a decimal is written with a point",
            )),
        }
    }

    pub(super) fn bracketed(&mut self, open: Bracket) -> Fallible<Syntax> {
        let start = self.span();
        let after_operator = self.previous().is_some_and(|token| {
            is_arithmetic(&token.kind)
                || matches!(
                    token.kind,
                    Kind::Value(_)
                        | Kind::Word(_)
                        | Kind::Letter(_)
                        | Kind::Close(_)
                        | Kind::Root(_)
                )
        });
        let enclosed = self.enclosed(Self::stacked)?;
        let inner = self.shape(open, enclosed, after_operator, start)?;
        let has_bounds = *self.kind() == Kind::Underscore
            || *self.kind() == Kind::Caret
                && (2..8).any(|ahead| {
                    *self.peek(ahead) == Kind::Underscore
                        && (ahead == 2
                            || matches!(self.peek(ahead - 1), Kind::Close(Bracket::Group)))
                });
        match open {
            Bracket::Labelled => self.skip_label(),
            Bracket::Square if has_bounds => return self.evaluated(inner, start),
            Bracket::Round
                if *self.kind() == Kind::Underscore
                    && matches!(self.peek(2), Kind::Caret | Kind::Value(_) | Kind::Letter(_))
                    && !matches!(inner.node(), Node::Number(_) | Node::Variable(_)) =>
            {
                return self.evaluated(inner, start);
            }
            _ => {}
        }
        Ok(inner)
    }

    /// Skips the `_{label}` of an `\underbrace`.
    fn skip_label(&mut self) {
        if self.eat(&Kind::Underscore) || self.eat(&Kind::Caret) {
            let mut depth = 0;
            while *self.kind() != Kind::End {
                depth += self.kind().nesting();
                self.at += 1;
                if depth <= 0 {
                    break;
                }
            }
        }
    }

    fn shape(
        &self,
        open: Bracket,
        enclosed: Enclosed,
        after_operator: bool,
        start: Span,
    ) -> Fallible<Syntax> {
        let Enclosed {
            items,
            close,
            trailing_comma,
        } = enclosed;
        let is_operand = after_operator
            || is_arithmetic(self.kind())
            || self.kind().starts_operand()
            || matches!(self.kind(), Kind::Underscore | Kind::Prime(_));
        let node = match (open, close, items.as_slice()) {
            (Bracket::Round | Bracket::Square, Bracket::Round | Bracket::Square, [low, high])
                if open != close
                    || open == Bracket::Round && (is_infinite(low) || is_infinite(high)) =>
            {
                interval(low, high, open == Bracket::Square, close == Bracket::Square)
            }
            _ if open != close => return Err(self.mismatched(start)),
            (Bracket::Round, _, [] | [_]) if !trailing_comma => return self.only(items, start),
            (Bracket::Square | Bracket::Curly, _, [only])
                if is_operand && !trailing_comma && !matches!(only.node(), Node::List(_)) =>
            {
                return Ok(only.clone());
            }
            (Bracket::Square, _, [only])
                if !trailing_comma
                    && (self.is_latex || is_operand && *self.kind() == Kind::Underscore) =>
            {
                return Ok(only.clone());
            }
            (Bracket::Round | Bracket::Angle, ..) => Node::Tuple(items),
            (Bracket::Square, ..) => {
                check_rows(&items)?;
                Node::List(items)
            }
            (Bracket::Curly, ..) => Node::Set(items),
            (Bracket::Group | Bracket::Frame, _, [_, _, ..]) if !is_operand => Node::List(items),
            (Bracket::Norm, ..) => Node::Composite(Composite::Norm, vec![self.only(items, start)?]),
            (Bracket::Of(Function::Abs), ..) => magnitude(self.only(items, start)?),
            (Bracket::Of(function), ..) => Node::Call(function, vec![self.only(items, start)?]),
            _ => return self.only(items, start),
        };
        Ok(self.node(node, start))
    }

    pub(super) fn absolute_value(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        self.descend()?;
        self.at += 1;
        self.level.bars += 1;
        let inner = self.sum()?;
        if !self.eat(&Kind::Bar) {
            return Err(fault(
                start,
                "this `|` is never closed",
                "add the closing `|`, or write `abs(x)`; for logic, write `or`",
            ));
        }
        self.level.bars -= 1;
        self.depth -= 1;
        Ok(self.node(magnitude(inner), start))
    }

    /// Whether a bar that could close an absolute value opens another, as in `|x - 2|y||`. It does
    /// only if the bars after it could not be paired otherwise.
    pub(super) fn bar_opens_again(&self) -> bool {
        if !self.peek(1).starts_operand() {
            return false;
        }
        let (mut open, mut depth, mut after_operand) = (self.level.bars - 1, 0, true);
        for ahead in 1..64 {
            let kind = self.peek(ahead);
            depth += kind.nesting();
            if depth < 0 || matches!(kind, Kind::End | Kind::Relation(_)) {
                break;
            }
            if depth > 0 || *kind != Kind::Bar {
                after_operand = kind.ends_operand();
            } else if after_operand && open > 0 {
                open -= 1;
            } else if after_operand && !self.peek(ahead + 1).starts_operand() {
                // It would open on a sign or on nothing. `|a|b|-c|` is possible; `|2|x|-1|` is not meant.
                let may_open =
                    is_sign(self.peek(ahead + 1)) && !is_number(&self.tokens[self.at - 1].kind);
                return !may_open && *self.peek(ahead + 1) != Kind::Underscore;
            } else {
                (open, after_operand) = (open + 1, false);
            }
        }
        false
    }
}

/// What bars mean around `inner`: of a square matrix, its determinant.
fn magnitude(inner: Syntax) -> Node {
    match inner.node() {
        Node::List(rows)
            if rows.iter().all(
                |row| matches!(row.node(), Node::List(entries) if entries.len() == rows.len()),
            ) =>
        {
            Node::Composite(Composite::Det, vec![inner])
        }
        Node::List(_) | Node::Tuple(_) => Node::Composite(Composite::Norm, vec![inner]),
        _ => Node::Call(Function::Abs, vec![inner]),
    }
}

fn is_arithmetic(kind: &Kind) -> bool {
    is_sign(kind) || matches!(kind, Kind::Times | Kind::Divide | Kind::Caret | Kind::Bang)
}

/// A list of lists is a matrix, so its rows must have one length.
pub(crate) fn check_rows(rows: &[Syntax]) -> Fallible<()> {
    let width = |row: &Syntax| match row.node() {
        Node::List(entries) => Some(entries.len()),
        _ => None,
    };
    let Some(widths) = rows.iter().map(width).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    match widths.iter().position(|width| *width != widths[0]) {
        Some(at) => Err(fault(
            rows[at].span,
            format!(
                "row {} has {} entries, but row 1 has {}",
                at + 1,
                widths[at],
                widths[0]
            ),
            "give every row of the matrix the same length",
        )),
        None => Ok(()),
    }
}
