//! LaTeX's commands with arguments, and its tables.

use super::Parser;
use super::arithmetic::{is_number, is_sign, over, root, times};
use super::brackets::check_rows;
use crate::assumption::is_statement;
use crate::callee::small_integer;
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Composite, Function, Node, Span, Syntax, TrapCode};

/// The numerator and denominator of a fraction of whole numbers below 1.
fn is_proper(fraction: &Syntax) -> bool {
    let Node::Product(factors) = fraction.node() else {
        return false;
    };
    matches!(factors.as_slice(), [top, bottom] if bottom.divides && small_integer(&top.value).zip(small_integer(&bottom.value)).is_some_and(|(top, bottom)| top < bottom))
}

impl Parser<'_> {
    /// A command's argument, or a script: a group, or one token.
    pub(super) fn argument(&mut self) -> Fallible<Syntax> {
        let (start, kind) = (self.span(), self.kind());
        let argument = match kind {
            Kind::Open(_) => self.group()?,
            Kind::Value(value) => {
                self.at += 1;
                value.clone().at(start)
            }
            Kind::Letter(name) | Kind::Word(name) if name.len() == 1 || !self.at_function() => {
                self.at += 1;
                self.node(self.variable(name), start)
            }
            _ if is_sign(kind) => {
                self.at += 1;
                let value = self.nested(Self::argument)?;
                self.signed(kind, value, start)
            }
            _ => self.nested(Self::primary)?,
        };
        self.argument_end = self.at;
        Ok(argument)
    }

    /// `\sqrt`, `\binom` and the like.
    pub(super) fn command(&mut self, function: Function) -> Fallible<Syntax> {
        let start = self.span();
        self.at += 1;
        let index = if function == Function::Sqrt && *self.kind() == Kind::Open(Bracket::Square) {
            Some(self.group()?)
        } else {
            None
        };
        let mut args = vec![self.argument()?];
        if function == Function::Binomial {
            args.push(self.argument()?);
        }
        let node = match index {
            Some(index) => root(args.swap_remove(0), index),
            None => Node::Call(function, args),
        };
        Ok(self.node(node, start))
    }

    pub(super) fn fraction(&mut self) -> Fallible<Syntax> {
        let (start, partials) = (self.span(), self.partials.len());
        self.at += 1;
        let (top, bottom) = (self.argument()?, self.argument()?);
        if let Some(derivative) = self.leibniz(&top, &bottom, partials, start)? {
            return Ok(derivative);
        }
        let top = self.without_differential(top);
        Ok(self.node(Node::Product(vec![times(top), over(bottom)]), start))
    }

    /// A number just read, with the proper fraction after it if that makes a mixed number.
    pub(super) fn mixed_number(&mut self, whole: Syntax) -> Fallible<Syntax> {
        let width = |ahead: usize| match (self.peek(ahead), self.peek(ahead + 2)) {
            (number, _) if is_number(number) => Some(1),
            (Kind::Open(Bracket::Group), Kind::Close(Bracket::Group))
                if is_number(self.peek(ahead + 1)) =>
            {
                Some(3)
            }
            _ => None,
        };
        let is_fraction = match self.kind() {
            Kind::Fraction => width(1).is_some_and(|top| width(1 + top).is_some()),
            Kind::Value(value) => is_proper(value),
            _ => false,
        };
        if !is_fraction || small_integer(&whole).is_none() {
            return Ok(whole);
        }
        let before = self.at;
        let fraction = self.primary()?;
        if !is_proper(&fraction) || *self.kind() == Kind::Caret {
            self.at = before;
            return Ok(whole);
        }
        let mixed = self.node(Node::Sum(vec![whole.clone(), fraction.clone()]), whole.span);
        // `2\frac{1}{2}x` may well be a product; a mixed number seldom has a factor after it.
        let quiet = !matches!(self.kind(), Kind::Letter(_));
        self.doubt(TrapCode::AmbiguousDivision, quiet, &mixed, || {
            whole * fraction
        });
        Ok(mixed)
    }

    /// A formula, or TeX's `a \over b` or `n \choose k`.
    pub(super) fn stacked(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let top = self.formula()?;
        let node = if self.eat(&Kind::Over) {
            Node::Product(vec![times(top), over(self.formula()?)])
        } else if self.eat(&Kind::Choose) {
            Node::Call(Function::Binomial, vec![top, self.formula()?])
        } else {
            return Ok(top);
        };
        Ok(self.node(node, start))
    }

    /// A matrix, a determinant, or `cases`.
    pub(super) fn table(&mut self, bracket: Bracket) -> Fallible<Syntax> {
        let start = self.span();
        self.descend()?;
        self.at += 1;
        let outer = std::mem::take(&mut self.level);
        let mut rows = Vec::new();
        while !self.eat(&Kind::Close(bracket)) {
            if !self.eat(&Kind::Row) {
                rows.push(if bracket == Bracket::Cases {
                    self.case()?
                } else {
                    self.matrix_row()?
                });
                if !matches!(self.kind(), Kind::Row | Kind::Close(_)) {
                    return Err(self.unexpected());
                }
            }
        }
        self.level = outer;
        self.depth -= 1;
        if rows.is_empty() {
            return Err(fault(
                self.since(start),
                "this environment is empty",
                "give its entries",
            ));
        }
        if bracket == Bracket::Cases {
            return self.cases(rows, start);
        }
        check_rows(&rows)?;
        let matrix = self.node(Node::List(rows), start);
        Ok(if bracket == Bracket::Determinant {
            self.node(Node::Composite(Composite::Det, vec![matrix]), start)
        } else {
            matrix
        })
    }

    fn matrix_row(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let mut entries = vec![self.stacked()?];
        while self.eat(&Kind::Align) {
            entries.push(self.stacked()?);
        }
        Ok(self.node(Node::List(entries), start))
    }

    fn skip_punctuation(&mut self) {
        while matches!(
            self.kind(),
            Kind::Comma | Kind::Semicolon | Kind::Stop | Kind::Colon | Kind::Align
        ) {
            self.at += 1;
        }
    }

    /// One row of `cases`: the pair of a value and its condition, or a relation of a system.
    fn case(&mut self) -> Fallible<Syntax> {
        self.skip_punctuation();
        let start = self.span();
        self.level.in_case = true;
        let mut value = self.formula()?;
        self.skip_punctuation();
        if let Kind::Relation(relation) = self.kind() {
            self.at += 1;
            self.eat(&Kind::Align);
            value = value.compare(*relation, self.sum()?);
            self.skip_punctuation();
        }
        if matches!(self.kind(), Kind::Row | Kind::Close(_)) {
            return Ok(value);
        }
        let word = match self.kind() {
            Kind::Text(words) => words.trim_matches([',', '.', ' ', ':']).to_lowercase(),
            _ => String::new(),
        };
        let condition = if matches!(&*word, "otherwise" | "else" | "elsewhere") {
            self.at += 1;
            Node::Boolean(true).into()
        } else {
            self.at += usize::from(matches!(&*word, "if" | "for" | "when"));
            self.formula()?
        };
        self.skip_punctuation();
        Ok(self.node(Node::Tuple(vec![value, condition]), start))
    }

    fn cases(&self, rows: Vec<Syntax>, start: Span) -> Fallible<Syntax> {
        if rows.iter().all(is_statement) {
            return Ok(self.joined(rows, Node::And, start));
        }
        let pieces = rows.iter().map(|row| match row.node() {
            Node::Tuple(pair) if pair.len() == 2 && is_statement(&pair[1]) => {
                Ok((pair[0].clone(), pair[1].clone()))
            }
            _ => Err(fault(
                row.span,
                "this case has no condition",
                "write `value & x > 0`, or `value & \\text{otherwise}`",
            )),
        });
        Ok(self.node(Node::Piecewise(pieces.collect::<Fallible<_>>()?), start))
    }
}
