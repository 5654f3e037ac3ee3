//! Sums, products, powers and postfix marks.

use super::Parser;
use super::derivatives::is_d;
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Composite, Constant, Factor, Function, Node, Span, Syntax, Trap, TrapCode};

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
pub(crate) fn product(factors: Vec<Factor>, span: Span) -> Syntax {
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
        if !is_sign(self.kind()) && *self.kind() != Kind::Bar {
            return Ok(first);
        }
        let mut terms = vec![first];
        loop {
            if self.at_evaluation_bar() {
                self.evaluate_terms(&mut terms)?;
            }
            if !is_sign(self.kind())
                || self.level.differential.is_some()
                || self.level.in_limit && self.approach().is_some()
            {
                return Ok(self.joined(terms, Node::Sum, start));
            }
            self.doubt_scientific();
            let binder = self.level.binder.take().filter(|(_, end)| *end == self.at);
            let term = self.term(false)?;
            if let Some((binder, _)) = binder {
                self.doubt_reach(&binder, &term);
            }
            terms.push(term);
        }
    }

    pub(super) fn at_evaluation_bar(&self) -> bool {
        *self.kind() == Kind::Bar
            && self.level.bars == 0
            && matches!(self.peek(1), Kind::Underscore | Kind::Caret)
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
            if !leading {
                let span = self.since(start);
                let message = "`mod` acts on the term before it, not on the whole sum. Write `mod(a + b, n)` or `a + mod(b, n)`.";
                self.notes.add(false, || {
                    Trap::new(TrapCode::AmbiguousArgument, span, message.into())
                });
            }
            value = self.node(Node::Call(Function::Mod, vec![value, modulus]), start);
        }
        self.depth = depth;
        Ok(self.signed(sign, value, start))
    }

    fn product(&mut self) -> Fallible<Syntax> {
        let (start, first_token) = (self.span(), self.at);
        let first = self.factor()?;
        if !matches!(
            self.kind(),
            Kind::Times | Kind::Divide | Kind::Text(_) | Kind::Currency(_) | Kind::Degree
        ) && !self.at_operand()
        {
            return Ok(first);
        }
        let (mut factors, mut starts) = (vec![times(first)], vec![first_token]);
        let mut has_unit = false;
        loop {
            let divides = *self.kind() == Kind::Divide;
            if divides || *self.kind() == Kind::Times {
                self.at += 1;
                if self.at_differential() {
                    break;
                }
            } else if !self.level.in_case && self.at_unit() {
                self.unit()?;
                has_unit = true;
                break;
            } else if self.at_operand()
                || matches!(self.kind(), Kind::Text(_)) && !self.level.in_case
            {
                self.check_juxtaposition()?;
            } else {
                break;
            }
            let (begins, operator) = (self.at, self.tokens[self.at - 1].span);
            let mut value = self.factor()?;
            // A `d` with no sign after it reaches to what follows, which marks it as a differential.
            if let Some(last) = factors.last_mut().filter(|last| is_d(&last.value))
                && self.is_juxtaposed(begins)
            {
                let (start, end) = (last.value.span.start, value.span.start);
                last.value = last.value.clone().at(Span { start, end });
            }
            if divides && operator.quote(self.text) != "/" && self.at_slash_fraction() {
                self.at += 1;
                let parts = vec![times(value), over(self.factor()?)];
                value = self.node(Node::Product(parts), self.tokens[begins].span);
            }
            match factors
                .last_mut()
                .filter(|last| !last.divides)
                .and_then(|last| {
                    Some((
                        vector_product(
                            &last.value,
                            &self.text[operator.start..operator.end],
                            &value,
                        )?,
                        last,
                    ))
                }) {
                Some((node, last)) => {
                    last.value = Syntax::new(node, last.value.span.to(value.span))
                }
                None => {
                    starts.push(begins);
                    factors.push(Factor { value, divides });
                }
            }
        }
        self.check_vectors(&factors)?;
        let is_several = factors.len() > 1;
        let read = product(factors, self.since(start));
        if is_several && !self.notes.is_answer {
            self.doubt_product(&read, &starts);
        }
        // The span takes in the unit, which is how a derivation's member finds it.
        Ok(if has_unit {
            read.at(self.since(start))
        } else {
            read
        })
    }

    /// Whether the number just read goes on as `3/8` does, which `÷` then divides by as a whole.
    fn at_slash_fraction(&self) -> bool {
        self.span().quote(self.text) == "/"
            && is_number(&self.tokens[self.at - 1].kind)
            && is_number(self.peek(1))
            && !matches!(self.peek(2), Kind::Caret | Kind::Bang)
            && !(self.token(0).spaced || self.token(1).spaced)
    }

    /// Variables are numbers, which commute; vectors and matrices named by bold letters may not.
    fn check_vectors(&self, factors: &[Factor]) -> Fallible<()> {
        let is_vector = |factor: &&Factor| {
            self.is_latex
                && matches!(factor.value.node(), Node::Variable(name) if name.contains("_vec"))
        };
        match factors.iter().filter(is_vector).nth(1) {
            Some(second) => Err(fault(
                second.value.span,
                "a product of vectors or matrices needs their entries",
                "write them out, as in `dot([a, b], [c, d])`",
            )),
            None => Ok(()),
        }
    }

    /// Whether the next token starts a factor, so that it multiplies what came before.
    pub(super) fn at_operand(&self) -> bool {
        match self.kind() {
            Kind::Bar if self.level.bars == 0 => !self.at_double_bar() && !self.at_evaluation_bar(),
            Kind::Bar => self.bar_opens_again(),
            kind => kind.starts_operand() && !self.at_differential(),
        }
    }

    fn check_juxtaposition(&self) -> Fallible<()> {
        if is_number(self.kind())
            && self.argument_end != self.at
            && self.previous().is_some_and(|token| is_number(&token.kind))
        {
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
                Kind::Caret => !(self.level.in_limit && self.approach().is_some()),
                Kind::Bang | Kind::Prime(_) => true,
                Kind::Degree => !self.at_unit(),
                Kind::Percent => {
                    self.span().end - self.span().start > 1 || !self.peek(1).starts_operand()
                }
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
                Kind::Caret => power(value, self.exponent()?),
                Kind::Prime(order) => self.primed(value, *order, start)?,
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
    fn exponent(&mut self) -> Fallible<Syntax> {
        let is_one_token = self.is_latex && self.tokens[self.at - 1].span.quote(self.text) == "^";
        if !is_one_token && !matches!(self.kind(), Kind::Open(Bracket::Group | Bracket::Curly)) {
            return self.nested(Self::factor);
        }
        let start = self.span();
        let exponent = self.argument()?;
        if *self.kind() == Kind::Caret {
            self.nested(|parser| parser.postfixes(exponent, start))
        } else {
            Ok(exponent)
        }
    }

    pub(super) fn primary(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        match self.kind() {
            Kind::Value(value) => {
                self.doubt_euler();
                self.at += 1;
                self.mixed_number(value.clone().at(start))
            }
            Kind::Word(name) => self.name(name, true),
            Kind::Letter(name) => self.name(name, false),
            Kind::Mod if *self.peek(1) == Kind::Open(Bracket::Round) => {
                self.name(&"mod".into(), true)
            }
            Kind::Open(bracket) if bracket.is_table() => self.table(*bracket),
            Kind::Open(bracket) => self.bracketed(*bracket),
            Kind::Fraction => self.fraction(),
            Kind::Apply(function) => self.command(*function),
            Kind::Integral => self.integral(),
            Kind::Iterated { product } => self.iterated(*product),
            Kind::Currency(mark) => self.priced(*mark),
            Kind::Text(words) => self.worded(words),
            Kind::Partial => self
                .plain_derivative()?
                .map_or_else(|| Ok(self.partial()), Ok),
            Kind::Bar => self.absolute_value(),
            Kind::Root(index) => {
                self.at += 1;
                let radicand = self.nested(Self::radicand)?;
                Ok(self.node(root(radicand, Syntax::integer((*index).into())), start))
            }
            _ => Err(self.unexpected()),
        }
    }

    /// A `∂`, which stands as a variable until its fraction is complete.
    fn partial(&mut self) -> Syntax {
        let start = self.span();
        self.partials.push(start);
        self.at += 1;
        self.node(Node::Variable("∂".into()), start)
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

/// A radical sign: the real root, where there is one.
pub(crate) fn root(radicand: Syntax, index: Syntax) -> Node {
    match crate::callee::small_integer(&index) {
        Some(2) => Node::Call(Function::Sqrt, vec![radicand]),
        Some(3) => Node::Call(Function::Cbrt, vec![radicand]),
        _ => Node::Call(Function::RealRoot, vec![radicand, index]),
    }
}

/// A power, or the transpose that `^T` means on a matrix.
fn power(base: Syntax, exponent: Syntax) -> Node {
    match (base.node(), exponent.node()) {
        (Node::List(_), Node::Variable(letter)) if &**letter == "T" => {
            Node::Composite(Composite::Transpose, vec![base])
        }
        (_, Node::Boolean(true)) => Node::Composite(Composite::Transpose, vec![base]),
        _ => Node::Power(base, exponent),
    }
}

/// The dot or cross product that `operator` means between two tuples or two columns.
fn vector_product(left: &Syntax, operator: &str, right: &Syntax) -> Option<Node> {
    let composite = match operator {
        r"\cdot" | "·" | "⋅" => Composite::Dot,
        r"\times" | "×" => Composite::Cross,
        _ => return None,
    };
    let is_vector = |syntax: &Syntax| match syntax.node() {
        Node::Tuple(entries) => entries.len() > 1,
        Node::List(rows) => {
            rows.len() > 1
                && rows
                    .iter()
                    .all(|row| matches!(row.node(), Node::List(entry) if entry.len() == 1))
        }
        _ => false,
    };
    (is_vector(left) && is_vector(right))
        .then(|| Node::Composite(composite, vec![left.clone(), right.clone()]))
}
