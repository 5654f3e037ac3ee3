//! Names: variables, constants, terms of sequences, and unknown functions.

use super::Parser;
use crate::callee::{Callee, small_integer};
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::scope::{is_function_letter, power_before_bracket};
use crate::{Name, Node, NumberSet, Span, Syntax, Trap, TrapCode};

pub(super) const ROUND: Kind = Kind::Open(Bracket::Round);

impl Parser<'_> {
    pub(super) fn name(&mut self, name: &Name, may_be_known: bool) -> Fallible<Syntax> {
        let start = self.span();
        if name.starts_with('d')
            && !self.notes.is_answer
            && let Some(derivative) = self.plain_derivative()?
        {
            return Ok(derivative);
        }
        if may_be_known && matches!(&**name, "sum" | "prod") && *self.peek(1) == Kind::Underscore {
            return self.iterated(&**name == "prod");
        }
        self.at += 1;
        if may_be_known && let Some(callee) = Callee::named(name) {
            if callee == Callee::Limit && self.at_limit() {
                return self.limit(start);
            }
            let is_greek = crate::spelling::is_greek(name);
            let is_factor = is_greek && self.is_latex && self.usage.variables.contains(name);
            if *self.kind() == ROUND && !is_factor
                || callee.takes_bare_argument()
                || !is_greek
                    && (self.is_latex || self.token(0).spaced && self.kind().starts_operand())
            {
                return self.call(callee, name, start);
            }
        }
        if !matches!(
            self.kind(),
            Kind::Open(_) | Kind::Prime(_) | Kind::Underscore | Kind::Caret
        ) {
            return Ok(self.node(self.variable(name), start));
        }
        self.decorated(name, start)
    }

    /// What a name means by itself.
    pub(super) fn variable(&self, name: &Name) -> Node {
        if let Some(constant) = self.scope.constant(name) {
            Node::Constant(constant)
        } else if let Some(set) = NumberSet::from_word(name) {
            Node::NumberSet(set)
        } else if let Some((sequence, index)) =
            self.scope.term(name).filter(|_| !self.notes.is_answer)
        {
            let index = index
                .parse()
                .map_or_else(|_| Syntax::variable(index), Syntax::integer);
            Node::Unknown {
                name: sequence.clone(),
                primes: 0,
                args: vec![index],
            }
        } else {
            Node::Variable(name.clone())
        }
    }

    /// A name with an index, primes or a bracket after it.
    fn decorated(&mut self, name: &Name, start: Span) -> Fallible<Syntax> {
        let unknown = |primes, args| Node::Unknown {
            name: name.clone(),
            primes,
            args,
        };
        if self.eat(&Kind::Underscore) {
            let args = if matches!(self.kind(), Kind::Open(_)) {
                self.items(Self::formula)?
            } else {
                vec![self.argument()?]
            };
            return Ok(self.node(unknown(0, args), start));
        }
        let mut primes = self.raised_order(name, start)?;
        while let Kind::Prime(count) = self.kind() {
            primes = primes.saturating_add(*count);
            self.at += 1;
        }
        let is_square = *self.kind() == Kind::Open(Bracket::Square);
        if let (true, Kind::Value(index), Kind::Close(Bracket::Square)) = (
            is_square && !self.is_latex && !self.token(0).spaced,
            self.peek(1),
            self.peek(2),
        ) && let Some(index) =
            small_integer(index).filter(|_| !self.usage.variables.contains(name))
        {
            self.at += 3;
            return Ok(self.node(Node::Variable(format!("{name}_{index}").into()), start));
        }
        let bracketed = *self.kind() == ROUND || is_square;
        let called = bracketed && (primes > 0 || self.is_called(name));
        if called || primes > 0 {
            let args = if called {
                self.items(Self::formula)?
            } else {
                Vec::new()
            };
            return Ok(self.node(unknown(primes, args), start));
        }
        if bracketed {
            self.doubt_factor(name, start);
        }
        Ok(self.node(self.variable(name), start))
    }

    /// The 3 of `f^{(3)}(x)`, or 0 if no such mark is next.
    fn raised_order(&mut self, name: &Name, start: Span) -> Fallible<u32> {
        let is_function = is_function_letter(name) && !self.usage.variables.contains(name);
        if *self.kind() != Kind::Caret
            || !is_function
            || !power_before_bracket(&self.tokens[self.at..])
        {
            return Ok(0);
        }
        if let (&ROUND, Kind::Value(order)) = (self.peek(2), self.peek(3))
            && let Some(order @ 0..=100) = small_integer(order)
        {
            self.at += 6;
            return Ok(order);
        }
        Err(fault(
            start,
            format!(
                "the inverse or symbolic derivative of the unknown function `{name}` cannot be expressed"
            ),
            format!("write the function out; for a reciprocal, write `1/{name}(x)`"),
        ))
    }

    /// Whether an unknown name, with a bracket next, is a function rather than a factor.
    fn is_called(&self, name: &Name) -> bool {
        if self.usage.functions.contains(name) {
            return true;
        }
        if self.usage.differentiated.contains(name) {
            // `y(0)` and `y(t)` are values of the unknown; `y(1 - y)` is a product.
            let is_simple = matches!(
                self.peek(2 + usize::from(*self.peek(1) == Kind::Minus)),
                Kind::Close(_) | Kind::Comma
            );
            return !self.usage.variables.contains(name)
                || !self.bracket_mentions(name) && (is_simple || !self.bracket_has_name());
        }
        let is_customary = !self.is_latex
            || name.len() > 1
                && matches!(self.previous(), Some(token) if !matches!(token.kind, Kind::Letter(_)))
            || is_function_letter(name)
            || matches!(&**name, "O" | "O_cal" | "o")
            || self.usage.applied.contains(name);
        is_customary && !self.usage.variables.contains(name) && self.scope.constant(name).is_none()
    }

    /// Warns of a name that was taken as a factor of the bracket after it, against the evidence.
    fn doubt_factor(&mut self, name: &Name, start: Span) {
        let is_applied = matches!(&**name, "f" | "g")
            && self.peek(1).name().is_some()
            && matches!(self.peek(2), Kind::Close(_));
        let is_alone = self.at < 2
            || !matches!(
                self.tokens[self.at - 2].kind,
                Kind::Letter(_) | Kind::Value(_)
            );
        if is_applied
            || is_alone
                && !self.usage.variables.contains(name)
                && self.scope.constant(name).is_none()
        {
            let message = || {
                format!(
                    "`{name}` was read as a factor of the bracket after it. Write `{name}*(...)` to confirm that; a function needs a name that is not also a variable, such as `F`."
                )
            };
            self.notes.add(false, || {
                Trap::new(TrapCode::UnknownFunction, start, message())
            });
        }
    }

    /// The first tokens of the bracket that is next, each with the one after it.
    fn bracket(&self) -> impl Iterator<Item = (&Kind, &Kind)> {
        let mut depth = 0;
        (0..64)
            .map(|ahead| (self.peek(ahead), self.peek(ahead + 1)))
            .take_while(move |(kind, _)| {
                depth += kind.nesting();
                depth > 0
            })
    }

    fn bracket_mentions(&self, name: &Name) -> bool {
        self.bracket().any(|(kind, next)| {
            kind.name() == Some(name) && !matches!(next, &ROUND | Kind::Prime(_))
        })
    }

    fn bracket_has_name(&self) -> bool {
        self.bracket().any(|(kind, _)| {
            kind.name().is_some_and(|name| {
                self.usage.variables.contains(name) && self.scope.constant(name).is_none()
            })
        })
    }
}
