//! Sums, products, powers and postfix marks.

use super::Parser;
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Constant, Factor, Function, Node, Span, Syntax};

pub(super) fn is_sign(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Plus | Kind::Minus | Kind::PlusMinus | Kind::MinusPlus
    )
}

pub(super) fn is_number(kind: &Kind) -> bool {
    matches!(kind, Kind::Value(value) if matches!(value.node(), Node::Number(_)))
}

pub(super) fn times(value: Syntax) -> Factor {
    Factor {
        value,
        divides: false,
    }
}

pub(super) fn over(value: Syntax) -> Factor {
    Factor {
        value,
        divides: true,
    }
}

/// The product of one or more factors.
pub(super) fn product(factors: Vec<Factor>, span: Span) -> Syntax {
    match <[Factor; 1]>::try_from(factors) {
        Ok([only]) => only.value,
        Err(factors) => Syntax::new(Node::Product(factors), span),
    }
}

pub(crate) fn degrees(angle: Syntax) -> Node {
    Node::Product(vec![
        times(angle),
        times(Node::Constant(Constant::Pi).into()),
        over(Syntax::integer(180)),
    ])
}

impl Parser<'_> {
    pub(super) fn sum(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let first = self.term(true)?;
        if !is_sign(self.kind()) {
            return Ok(first);
        }
        let mut terms = vec![first];
        while is_sign(self.kind()) {
            terms.push(self.term(false)?);
        }
        Ok(self.node(Node::Sum(terms), start))
    }

    pub(super) fn signed(&self, sign: &Kind, value: Syntax, start: Span) -> Syntax {
        match sign {
            Kind::Minus => self.node(Node::Negate(value), start),
            Kind::PlusMinus => self.node(Node::PlusMinus(value), start),
            Kind::MinusPlus => self.node(
                Node::Negate(self.node(Node::PlusMinus(value), start)),
                start,
            ),
            _ => value,
        }
    }

    /// A product with its sign. The sign of a `leading` term is its own: `-7 mod 3` is 2.
    pub(super) fn term(&mut self, leading: bool) -> Fallible<Syntax> {
        let (start, depth) = (self.span(), self.depth);
        let mut sign = self.kind();
        self.at += usize::from(is_sign(sign));
        let mut value = if is_sign(self.kind()) {
            self.nested(|parser| parser.term(true))?
        } else {
            self.product()?
        };
        while matches!(self.kind(), Kind::Mod | Kind::Percent) {
            if leading {
                value = self.signed(std::mem::replace(&mut sign, &Kind::Plus), value, start);
            }
            self.at += 1;
            self.descend()?;
            let modulus = self.product()?;
            value = self.node(Node::Call(Function::Mod, vec![value, modulus]), start);
        }
        self.depth = depth;
        Ok(self.signed(sign, value, start))
    }

    fn product(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let first = self.factor()?;
        if !matches!(self.kind(), Kind::Times | Kind::Divide) && !self.at_operand() {
            return Ok(first);
        }
        let mut factors = vec![times(first)];
        loop {
            let divides = *self.kind() == Kind::Divide;
            if divides || *self.kind() == Kind::Times {
                self.at += 1;
            } else if self.at_operand() {
                self.check_juxtaposition()?;
            } else {
                return Ok(product(factors, self.since(start)));
            }
            factors.push(Factor {
                value: self.factor()?,
                divides,
            });
        }
    }

    /// Whether the next token starts a factor, so that it multiplies what came before.
    pub(super) fn at_operand(&self) -> bool {
        match self.kind() {
            Kind::Bar => self.bars == 0 && !self.at_double_bar(),
            kind => starts_operand(kind),
        }
    }

    pub(super) fn check_juxtaposition(&self) -> Fallible<()> {
        if is_number(self.kind()) && self.previous().is_some_and(|token| is_number(&token.kind)) {
            return Err(fault(
                self.span(),
                "two numbers stand side by side",
                "put an operator between them, or join their digits",
            ));
        }
        Ok(())
    }

    pub(super) fn factor(&mut self) -> Fallible<Syntax> {
        let (start, sign) = (self.span(), self.kind());
        if is_sign(sign) {
            self.at += 1;
            let value = self.nested(Self::factor)?;
            return Ok(self.signed(sign, value, start));
        }
        let value = self.primary()?;
        self.postfixes(value, start)
    }

    pub(super) fn postfixes(&mut self, mut value: Syntax, start: Span) -> Fallible<Syntax> {
        let depth = self.depth;
        for count in 0.. {
            let kind = self.kind();
            let is_postfix = match kind {
                Kind::Caret | Kind::Bang | Kind::Degree => true,
                Kind::Percent => !starts_operand(self.peek(1)),
                _ => false,
            };
            if !is_postfix {
                break;
            }
            if count > 0 {
                self.descend()?;
            }
            self.at += 1;
            let node = match kind {
                Kind::Caret => Node::Power(value, self.exponent()?),
                Kind::Bang if self.eat(&Kind::Bang) => {
                    Node::Call(Function::Factorial2, vec![value])
                }
                Kind::Bang => Node::Call(Function::Factorial, vec![value]),
                Kind::Degree => degrees(value),
                _ => Node::Product(vec![times(value), over(Syntax::integer(100))]),
            };
            value = self.node(node, start);
        }
        self.depth = depth;
        Ok(value)
    }

    /// What follows `^`.
    pub(super) fn exponent(&mut self) -> Fallible<Syntax> {
        if matches!(self.kind(), Kind::Open(Bracket::Group | Bracket::Curly)) {
            let start = self.span();
            let group = self.group()?;
            return if *self.kind() == Kind::Caret {
                self.nested(|parser| parser.postfixes(group, start))
            } else {
                Ok(group)
            };
        }
        self.nested(Self::factor)
    }

    pub(super) fn primary(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        match self.kind() {
            Kind::Value(value) => {
                self.at += 1;
                Ok(value.clone().at(start))
            }
            Kind::Word(name) => self.name(name, true),
            Kind::Letter(name) => self.name(name, false),
            Kind::Mod if *self.peek(1) == Kind::Open(Bracket::Round) => {
                self.name(&"mod".into(), true)
            }
            Kind::Open(bracket) => self.bracketed(*bracket),
            Kind::Bar => self.absolute_value(),
            Kind::Root(index) => {
                self.at += 1;
                let radicand = self.nested(Self::radicand)?;
                Ok(self.node(root(radicand, Syntax::integer((*index).into())), start))
            }
            _ => Err(self.unexpected()),
        }
    }

    /// `√x²` is the root of the square, but `√(x)²` the square of the root.
    fn radicand(&mut self) -> Fallible<Syntax> {
        if matches!(self.kind(), Kind::Open(_)) {
            self.primary()
        } else {
            self.factor()
        }
    }
}

pub(super) fn starts_operand(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Value(_) | Kind::Word(_) | Kind::Letter(_) | Kind::Open(_) | Kind::Root(_)
    )
}

/// A radical sign: the real root, where there is one.
pub(super) fn root(radicand: Syntax, index: Syntax) -> Node {
    match crate::callee::small_integer(&index) {
        Some(2) => Node::Call(Function::Sqrt, vec![radicand]),
        Some(3) => Node::Call(Function::Cbrt, vec![radicand]),
        _ => Node::Call(Function::RealRoot, vec![radicand, index]),
    }
}
