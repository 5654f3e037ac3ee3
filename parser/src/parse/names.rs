//! Names: variables, constants, and functions with or without brackets.

use super::Parser;
use super::arithmetic::{is_sign, product, starts_operand, times};
use crate::callee::{Callee, small_integer};
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Name, Node, NumberSet, Relation, Span, Syntax};

const ROUND: Kind = Kind::Open(Bracket::Round);

impl Parser<'_> {
    pub(super) fn name(&mut self, name: &Name, may_be_known: bool) -> Fallible<Syntax> {
        let start = self.span();
        self.at += 1;
        if let Some(callee) = Callee::named(name).filter(|_| may_be_known)
            && (*self.kind() == ROUND || callee.takes_bare_argument())
        {
            return self.call(callee, name, start);
        }
        let mut primes = 0;
        while let Kind::Prime(count) = self.kind() {
            primes += count;
            self.at += 1;
        }
        let called = *self.kind() == ROUND && (primes > 0 || self.is_called(name));
        let node = if called || primes > 0 {
            let args = if called {
                self.items(Self::formula)?
            } else {
                Vec::new()
            };
            Node::Unknown {
                name: name.clone(),
                primes,
                args,
            }
        } else if let Some(constant) = self.scope.constant(name) {
            Node::Constant(constant)
        } else if let Some(set) = NumberSet::from_word(name) {
            Node::NumberSet(set)
        } else {
            Node::Variable(name.clone())
        };
        Ok(self.node(node, start))
    }

    /// Whether an unknown name, with a bracket next, is a function rather than a factor.
    fn is_called(&self, name: &Name) -> bool {
        if self.usage.differentiated.contains(name) {
            // `y(0)` and `y(t)` are values of the unknown; `y(1 - y)` is a product.
            return !self.bracket_mentions(name);
        }
        !self.usage.variables.contains(name) && self.scope.constant(name).is_none()
    }

    /// Whether `name` stands as a variable early in the bracket that is next.
    fn bracket_mentions(&self, name: &Name) -> bool {
        let mut depth = 0;
        for ahead in 0..64 {
            match self.peek(ahead) {
                Kind::Open(_) => depth += 1,
                Kind::Close(_) if depth == 1 => break,
                Kind::Close(_) => depth -= 1,
                Kind::Word(other) | Kind::Letter(other)
                    if other == name && *self.peek(ahead + 1) != ROUND =>
                {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn call(&mut self, mut callee: Callee, name: &str, start: Span) -> Fallible<Syntax> {
        let mut power = if self.eat(&Kind::Caret) {
            Some(self.function_power()?)
        } else {
            None
        };
        if let (Callee::Function(function), Some(Node::Negate(one))) =
            (callee, power.as_ref().map(Syntax::node))
            && let (Some(inverse), Some(1)) = (function.inverse(), small_integer(one))
        {
            (callee, power) = (Callee::Function(inverse), None);
        }
        let args = if *self.kind() == ROUND {
            self.items(if callee == Callee::Limit {
                Self::limit_argument
            } else {
                Self::formula
            })?
        } else if starts_operand(self.kind()) || is_sign(self.kind()) || *self.kind() == Kind::Bar {
            vec![self.nested(Self::bare_argument)?]
        } else {
            return Err(fault(
                start,
                format!("the function `{name}` has no argument"),
                format!("write `{name}(x)`"),
            ));
        };
        let call = callee.apply(name, args, self.since(start))?;
        Ok(match power {
            Some(power) => self.node(Node::Power(call, power), start),
            None => call,
        })
    }

    /// The exponent in `sin^2 x`. It is one token or group, so `sin^n(x)` does not call `n`.
    fn function_power(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let negative = self.eat(&Kind::Minus);
        let power = match self.kind() {
            Kind::Open(_) => self.group()?,
            Kind::Value(_) => self.primary()?,
            Kind::Word(name) | Kind::Letter(name) => {
                self.at += 1;
                self.node(Node::Variable(name.clone()), start)
            }
            _ => return Err(self.unexpected()),
        };
        Ok(if negative {
            self.node(Node::Negate(power), start)
        } else {
            power
        })
    }

    /// The argument in `sin 2x cos x`: factors side by side, up to the next function.
    fn bare_argument(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let mut factors = vec![times(self.factor()?)];
        while self.at_operand()
            && !matches!(self.kind(), Kind::Word(name) if Callee::named(name).is_some_and(Callee::takes_bare_argument))
        {
            self.check_juxtaposition()?;
            factors.push(times(self.factor()?));
        }
        Ok(product(factors, self.since(start)))
    }

    /// An argument of `limit`, whose side may be written `'+'` or `dir='-'`.
    fn limit_argument(&mut self) -> Fallible<Syntax> {
        if matches!(self.kind(), Kind::Word(key) if matches!(&**key, "dir" | "side"))
            && *self.peek(1) == Kind::Relation(Relation::Equal)
        {
            self.at += 2;
        }
        let Kind::Quoted(side) = self.kind() else {
            return self.formula();
        };
        self.at += 1;
        Ok(Syntax::variable(match &**side {
            "+" => "right",
            "-" => "left",
            word => word,
        }))
    }
}
