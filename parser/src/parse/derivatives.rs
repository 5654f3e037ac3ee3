//! Derivatives as they are written on paper: Leibniz's fractions, and primes on a bracket.

use super::Parser;
use super::arithmetic::{product, times};
use crate::callee::{bound_name, small_integer};
use crate::fault::Fallible;
use crate::lex::{Bracket, Kind};
use crate::scope::leibniz_quotient;
use crate::{Name, Node, Span, Syntax};

/// The factors of a product with no division, or the one factor of anything else.
pub(super) fn factors(syntax: &Syntax) -> Vec<Syntax> {
    match syntax.node() {
        Node::Product(factors) if factors.iter().all(|factor| !factor.divides) => {
            factors.iter().map(|factor| factor.value.clone()).collect()
        }
        _ => vec![syntax.clone()],
    }
}

/// `x^2` as `x` and 2; anything else is its own first power.
fn with_order(syntax: &Syntax) -> (&Syntax, Option<u32>) {
    match syntax.node() {
        Node::Power(base, order) => (base, small_integer(order)),
        _ => (syntax, Some(1)),
    }
}

pub(super) fn is_d(syntax: &Syntax) -> bool {
    matches!(syntax.node(), Node::Variable(name) if matches!(&**name, "d" | "∂"))
}

/// The variable that is meant when none is named: the only one, or else `x`.
pub(super) fn implied_variable(body: &Syntax) -> Option<Name> {
    let variables = body.variables();
    if variables.len() > 1 {
        variables.get("x").cloned()
    } else {
        Some(variables.first().cloned().unwrap_or_else(|| "x".into()))
    }
}

fn derivative(body: Syntax, vars: Vec<(Name, u32)>) -> Syntax {
    // Under `dy/dx`, a bare `y` depends on `x`.
    let body = match body.node() {
        Node::Variable(name) if vars.iter().all(|(var, _)| var != name) => {
            let args = vars
                .iter()
                .map(|(var, _)| Syntax::variable(var.clone()))
                .collect();
            Node::Unknown {
                name: name.clone(),
                primes: 0,
                args,
            }
            .into()
        }
        _ => body,
    };
    vars.into_iter().rev().fold(body, |body, (var, order)| {
        Node::Derivative { body, var, order }.into()
    })
}

impl Parser<'_> {
    /// The derivative that a fraction spells, if it does: `\frac{d}{dx} f`, `\frac{\partial^2 u}{\partial x \partial y}`.
    pub(super) fn leibniz(
        &mut self,
        top: &Syntax,
        bottom: &Syntax,
        partials: usize,
        start: Span,
    ) -> Fallible<Option<Syntax>> {
        if !matches!(bottom.node(), Node::Product(factors) if is_d(&factors[0].value) && factors.len() <= 16)
        {
            return Ok(None);
        }
        let (above, below) = (factors(top), factors(bottom));
        let variable = |pair: &[Syntax]| match pair {
            [d, var] if is_d(d) => bound_name(with_order(var).0).zip(with_order(var).1),
            _ => None,
        };
        let (d, order) = with_order(&above[0]);
        let Some(vars) = below
            .chunks(2)
            .map(variable)
            .collect::<Option<Vec<_>>>()
            .filter(|_| is_d(d))
        else {
            return Ok(None);
        };
        if order.map(u64::from) != Some(vars.iter().map(|(_, order)| u64::from(*order)).sum()) {
            return match order {
                Some(_) if self.partials.len() == partials => Ok(None),
                _ => Err(self.misused(
                    start,
                    "the orders of this derivative do not agree, or are not numbers",
                    r"\frac{d^2 y}{dx^2}",
                )),
            };
        }
        self.partials.truncate(partials);
        let body = match &above[1..] {
            [] => self.nested(Self::differentiated)?,
            rest => product(rest.iter().cloned().map(times).collect(), top.span),
        };
        Ok(Some(derivative(body, vars).at(self.since(start))))
    }

    /// What `d/dx` acts on: the brackets that follow it, or else the whole term.
    fn differentiated(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        let mut brackets = Vec::new();
        while matches!(
            self.kind(),
            Kind::Open(Bracket::Round | Bracket::Square | Bracket::Curly)
        ) && (brackets.is_empty() || *self.kind() == Kind::Open(Bracket::Round))
        {
            brackets.push(times(self.factor()?));
        }
        if brackets.is_empty() {
            self.term(true)
        } else {
            Ok(product(brackets, self.since(start)))
        }
    }

    /// Plain text's `d/dx f`, `d^2/dx^2 f` and `dy/dx = ...`, if one is next.
    pub(super) fn plain_derivative(&mut self) -> Fallible<Option<Syntax>> {
        let start = self.span();
        if let Some((unknown, var)) = leibniz_quotient(&self.tokens[self.at..]) {
            // Elsewhere by itself, `dy` is a finite difference.
            let is_quantity = self
                .kind()
                .name()
                .is_some_and(|name| self.usage.variables.contains(name));
            if is_quantity
                || !self.usage.variables.contains(unknown)
                    && !self.usage.declared.contains_key(unknown)
                    && !matches!(self.peek(3), Kind::Relation(_))
            {
                return Ok(None);
            }
            self.at += 3;
            return Ok(Some(
                derivative(Syntax::variable(unknown), vec![(var.into(), 1)]).at(self.since(start)),
            ));
        }
        if !self.kind().is_differential() {
            return Ok(None);
        }
        let (order, raised) = self.small_power(1).unwrap_or((1, 0));
        let unknown = self.peek(1 + raised).name();
        let slash = 1 + raised + usize::from(unknown.is_some());
        let Some((var, width)) = self
            .differential(slash + 1)
            .filter(|_| *self.peek(slash) == Kind::Divide)
        else {
            return Ok(None);
        };
        let (below, lowered) = self.small_power(slash + 1 + width).unwrap_or((1, 0));
        let end = slash + 1 + width + lowered;
        if below != order || unknown.is_none() && !self.peek(end).starts_operand() {
            return Ok(None);
        }
        self.at += end;
        let body = match unknown {
            Some(unknown) => Syntax::variable(unknown.clone()),
            None => self.nested(Self::differentiated)?,
        };
        Ok(Some(
            derivative(body, vec![(var, order)]).at(self.since(start)),
        ))
    }

    /// The `^2` or `²` that is `ahead`, and how many tokens spell it.
    fn small_power(&self, ahead: usize) -> Option<(u32, usize)> {
        match [0, 1, 2, 3].map(|more| self.peek(ahead + more)) {
            [Kind::Caret, Kind::Value(order), ..] => Some((small_integer(order)?, 2)),
            [
                Kind::Caret,
                Kind::Open(_),
                Kind::Value(order),
                Kind::Close(_),
            ] => Some((small_integer(order)?, 4)),
            _ => None,
        }
    }

    /// `(x^2)'`.
    pub(super) fn primed(&self, body: Syntax, order: u32, start: Span) -> Fallible<Node> {
        // `(uv)'` is the derivative of a product, by a variable that is not named.
        let is_joined = |name: &Name| {
            name.len() == 2
                && name.bytes().all(|own| own.is_ascii_lowercase())
                && !crate::spelling::is_greek(name)
        };
        let var = implied_variable(&body)
            .filter(|var| !is_joined(var))
            .filter(|_| {
                !body.variables().is_empty()
                    || matches!(self.tokens[self.at - 2].kind, Kind::Close(_))
            });
        let var = var.ok_or_else(|| {
            self.misused(
                start,
                "it is not clear which variable this prime is for",
                "diff(f, x)",
            )
        })?;
        Ok(Node::Derivative { body, var, order })
    }
}
