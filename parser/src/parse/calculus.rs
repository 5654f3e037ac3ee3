//! Integrals, sums, products and limits, as they are written on paper.

use super::Parser;
use super::arithmetic::{product, times};
use super::derivatives::{factors, implied_variable, is_d};
use crate::callee::{bound_name, is_infinite};
use crate::fault::{Fallible, Fault, fault};
use crate::lex::Kind;
use crate::{Constant, Function, Name, Node, NumberSet, Relation, Side, Span, Syntax, TrapCode};

impl Parser<'_> {
    /// The scripts of a big operator or a bar, in either order: below, then above.
    fn scripts(&mut self) -> Fallible<(Option<Syntax>, Option<Syntax>)> {
        let (mut below, mut above) = (None, None);
        loop {
            if below.is_none() && self.eat(&Kind::Underscore) {
                below = Some(self.argument()?);
            } else if above.is_none() && self.eat(&Kind::Caret) {
                above = Some(self.argument()?);
            } else {
                return Ok((below, above));
            }
        }
    }

    pub(super) fn misused(&self, start: Span, problem: &str, example: &str) -> Box<Fault> {
        fault(
            self.since(start),
            problem,
            format!("write it as in `{example}`"),
        )
    }

    /// The variable of the `dx` that is `ahead`, and how many tokens spell it.
    pub(super) fn differential(&self, ahead: usize) -> Option<(Name, usize)> {
        match self.peek(ahead).differential_word() {
            Some(var) => Some((var.into(), 1)),
            None => Some((
                self.peek(ahead + 1)
                    .name()
                    .filter(|var| {
                        self.peek(ahead).is_differential()
                            && &***var != "d"
                            && !self.is_function(var)
                    })?
                    .clone(),
                2,
            )),
        }
    }

    /// Whether a `dx` that ends an open integral is next. In `\int a d x \, dx` the first is not.
    pub(super) fn at_differential(&self) -> bool {
        self.level.integrals > 0
            && self.differential(0).is_some_and(|(_, width)| {
                self.level.integrals > 1 || self.differential(width).is_none()
            })
    }

    /// The numerator of `\int \frac{x \, dx}{1 + x}`, without its `dx`.
    pub(super) fn without_differential(&mut self, top: Syntax) -> Syntax {
        if self.level.integrals == 0 || self.level.differential.is_some() {
            return top;
        }
        let all = factors(&top);
        let [rest @ .., d, var] = all.as_slice() else {
            return top;
        };
        let is_last = !(0..64)
            .take_while(|ahead| {
                !matches!(
                    self.peek(*ahead),
                    Kind::Integral | Kind::Relation(_) | Kind::End
                )
            })
            .any(|ahead| self.differential(ahead).is_some());
        self.level.differential = bound_name(var).filter(|_| is_d(d) && is_last);
        match rest {
            _ if self.level.differential.is_none() => top,
            [] => Syntax::integer(1),
            _ => product(rest.iter().cloned().map(times).collect(), top.span),
        }
    }

    pub(super) fn integral(&mut self) -> Fallible<Syntax> {
        let start = self.span();
        self.at += 1;
        let bounds = match self.scripts()? {
            (Some(from), Some(to)) => Some((named_bound(&from).1, named_bound(&to).1)),
            (Some(set), None) if is_real_line(&set) => {
                let end = Syntax::from(Node::Constant(Constant::Infinity));
                Some((-end.clone(), end))
            }
            (None, None) => None,
            _ => {
                return Err(self.misused(
                    start,
                    "this integral has only one bound",
                    r"\int_0^1 x \, dx",
                ));
            }
        };
        self.level.integrals += 1;
        let body = if self.at_differential() {
            Syntax::integer(1)
        } else {
            self.nested(Self::sum)?
        };
        self.level.integrals -= 1;
        let var = match self.level.differential.take() {
            Some(var) => var,
            None => {
                if matches!(
                    self.kind(),
                    Kind::Unknown(_) | Kind::Stray | Kind::Dots | Kind::Prose
                ) {
                    return Err(self.unexpected());
                }
                let (var, width) = self.differential(0).ok_or_else(|| {
                    self.misused(start, "this integral has no `dx`", r"\int x^2 \, dx")
                })?;
                self.at += width;
                var
            }
        };
        if body == Syntax::integer(1) && self.at_operand() && self.kind() != &Kind::Integral {
            return Err(self.misused(
                start,
                "the `dx` comes before the integrand",
                r"\int x^2 \, dx",
            ));
        }
        self.integration_variable = Some(var.clone());
        Ok(self.node(Node::Integral { body, var, bounds }, start))
    }

    /// `\sum_{k=1}^{n}`, `\sum_{k \ge 0}` or `\sum_{1 \le k \le n}`, and its term.
    pub(super) fn iterated(&mut self, product: bool) -> Fallible<Syntax> {
        let start = self.span();
        self.at += 1;
        let (below, above) = self.scripts()?;
        let range = below.as_ref().and_then(|below| {
            let Node::Chain(first, links) = below.node() else {
                return None;
            };
            let inside = |relation: &Relation, end: &Syntax, step: i64| match relation {
                Relation::LessEqual => Some(end.clone()),
                Relation::Less => Some(if step > 0 {
                    end.clone() + Syntax::integer(1)
                } else {
                    end.clone() - Syntax::integer(1)
                }),
                _ => None,
            };
            match (links.as_slice(), above) {
                ([(Relation::Equal, from)], Some(to)) => {
                    Some((bound_name(first)?, from.clone(), to))
                }
                ([(Relation::GreaterEqual, from)], None) => Some((
                    bound_name(first)?,
                    from.clone(),
                    Node::Constant(Constant::Infinity).into(),
                )),
                ([(low, var), (high, to)], None) => Some((
                    bound_name(var)?,
                    inside(low, first, 1)?,
                    inside(high, to, -1)?,
                )),
                _ => None,
            }
        });
        let (var, from, to) = range.ok_or_else(|| {
            self.misused(
                start,
                "the range of this sum or product is not clear",
                r"\sum_{k=1}^{n} k",
            )
        })?;
        let body = self.nested(|parser| parser.term(true))?;
        if let Some(name) = body.variables().iter().find(|name| has_index(name, &var)) {
            return Err(fault(
                body.span,
                format!("the index `{var}` cannot run inside the subscript of `{name}`"),
                "write the entry as a function, as in `a(i, j)`",
            ));
        }
        Ok(self.loose(
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            },
            start,
        ))
    }

    /// Whether `_{x \to` or `(x ->` is next, after the word `lim`.
    pub(super) fn at_limit(&self) -> bool {
        *self.kind() == Kind::Underscore
            || *self.peek(1) == Kind::Arrow
            || matches!(self.kind(), Kind::Open(_)) && *self.peek(2) == Kind::Arrow
    }

    pub(super) fn limit(&mut self, start: Span) -> Fallible<Syntax> {
        let unclear = |parser: &Self| {
            parser.misused(
                start,
                "it is not clear what this limit tends to",
                r"\lim_{x \to 0^+} x",
            )
        };
        self.eat(&Kind::Underscore);
        let bracketed = matches!(self.kind(), Kind::Open(_));
        self.at += usize::from(bracketed);
        let var = self
            .kind()
            .name()
            .filter(|_| *self.peek(1) == Kind::Arrow)
            .ok_or_else(|| unclear(self))?
            .clone();
        self.at += 2;
        let outer = std::mem::take(&mut self.level);
        self.level.in_limit = true;
        let to = self.nested(if bracketed { Self::sum } else { Self::argument })?;
        self.level = outer;
        let (side, width) = self.approach().unwrap_or((Side::Both, 0));
        self.at += width;
        if bracketed && !matches!(self.kind(), Kind::Close(_)) {
            return Err(unclear(self));
        }
        self.at += usize::from(bracketed);
        let body = self.nested(|parser| parser.term(true))?;
        Ok(self.loose(
            Node::Limit {
                body,
                var,
                to,
                side,
            },
            start,
        ))
    }

    /// The `^+`, `^{-}` or `+` that ends a limit's point, and how many tokens spell it.
    pub(super) fn approach(&self) -> Option<(Side, usize)> {
        let raised = usize::from(*self.kind() == Kind::Caret);
        let braced = raised * usize::from(matches!(self.peek(1), Kind::Open(_)));
        let side = match self.peek(raised + braced) {
            Kind::Plus => Side::Right,
            Kind::Minus => Side::Left,
            _ => return None,
        };
        matches!(self.peek(raised + braced + 1), Kind::Close(_))
            .then_some((side, raised + 2 * braced + 1))
    }

    /// A binder whose operand ended at a sign. If the next term uses its variable, it was
    /// probably meant to reach further.
    fn loose(&mut self, node: Node, start: Span) -> Syntax {
        let binder = self.node(node, start);
        self.level.binder = Some((binder.clone(), self.at));
        binder
    }

    pub(super) fn doubt_reach(&mut self, binder: &Syntax, next: &Syntax) {
        let Some((var, _)) = binder.binder() else {
            return;
        };
        if next.mentions(var) {
            let message = format!(
                "`{}` ends at the next sign, so the `{var}` after it is another variable. To include that, bracket the whole operand.",
                binder.span.quote(self.text)
            );
            self.notes.add(false, || {
                crate::Trap::new(TrapCode::AmbiguousArgument, binder.span, message)
            });
        }
    }

    /// `[F]_a^b` or `F|_{x=a}`, from the scripts on.
    pub(super) fn evaluated(&mut self, body: Syntax, start: Span) -> Fallible<Syntax> {
        let unclear = |parser: &Self| {
            parser.misused(
                start,
                "it is not clear what is put in for which variable",
                r"\left[ x^2 \right]_{x=0}^{1}",
            )
        };
        // Each evaluation doubles its body, so one inside another could grow without bound.
        let is_nested = self.last_evaluation.is_some_and(|last| last >= start.start);
        self.last_evaluation = Some(self.span().start);
        let mark = self.last_evaluation;
        let (Some(below), above) = self.scripts()? else {
            return Err(unclear(self));
        };
        if !below.is_small() || above.as_ref().is_some_and(|above| !above.is_small()) {
            return Err(unclear(self));
        }
        let (named, from) = named_bound(&below);
        if let Some(var) = named
            .as_ref()
            .filter(|var| above.is_none() && !body.mentions(var))
            && !body.variables().is_empty()
        {
            return Err(fault(
                self.since(start),
                format!("this expression has no `{var}` to put the value in for"),
                "give the value in `assume`",
            ));
        }
        let ends: Vec<&Syntax> = [Some(&from), above.as_ref()]
            .into_iter()
            .flatten()
            .collect();
        let var = named
            .or_else(|| self.evaluated_variable(&body, &ends))
            .filter(|_| !is_nested && self.last_evaluation == mark)
            .ok_or_else(|| unclear(self))?;
        self.scope.refuse_formulas_in(&body, self.since(start))?;
        let limit = |to: &Syntax, side| {
            let (body, var, to) = (body.clone(), var.clone(), to.clone());
            Syntax::from(Node::Limit {
                body,
                var,
                to,
                side,
            })
        };
        let at = |to: &Syntax| match is_infinite(to) {
            true => limit(to, Side::Both),
            false => body.with(&var, to),
        };
        let end =
            |to: &Syntax, other: &Syntax| match !is_infinite(to) && is_singular(&body, &var, to) {
                true => limit(to, side_of(other, to)),
                false => at(to),
            };
        let value = match above.map(|above| named_bound(&above).1) {
            Some(to) => end(&to, &from) - end(&from, &to),
            None => at(&from),
        };
        Ok(value.at(self.since(start)))
    }

    /// The variable of `[F]_a^b`, where the bounds do not name it.
    fn evaluated_variable(&self, body: &Syntax, ends: &[&Syntax]) -> Option<Name> {
        let known = (self.integration_variable.clone()).filter(|var| body.mentions(var));
        // Inside an integral, the last `dx` that was read is that of the outer one.
        if known.is_some() && self.level.integrals == 0 {
            return known;
        }
        let mut usual = body.variables();
        usual.retain(|name| matches!(&**name, "x" | "y" | "z"));
        let is_end = |name: &&Name| ends.iter().any(|end| end.mentions(name));
        match usual
            .iter()
            .filter(|name| !is_end(name))
            .collect::<Vec<_>>()[..]
        {
            _ if usual.len() < 2 => known.or_else(|| implied_variable(body)),
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    /// `a + F \Big|_0^1`: the bar acts on the terms from the first that has a variable.
    pub(super) fn evaluate_terms(&mut self, terms: &mut Vec<Syntax>) -> Fallible<()> {
        let since = self.last_evaluation;
        let fresh = terms
            .iter()
            .rposition(|term| since.is_some_and(|last| term.span.start <= last))
            .map_or(0, |done| done + 1)
            .min(terms.len() - 1);
        let first = terms[fresh..]
            .iter()
            .position(|term| !term.variables().is_empty())
            .map_or(terms.len() - 1, |at| fresh + at);
        let start = terms[first].span;
        let body = self.joined(terms.split_off(first), Node::Sum, start);
        self.at += 1;
        terms.push(self.evaluated(body, start)?);
        Ok(())
    }
}

/// A bound, and the variable that it names: `x=0`, or just `0`.
fn named_bound(bound: &Syntax) -> (Option<Name>, Syntax) {
    match bound.node() {
        Node::Chain(var, links) if matches!(links.as_slice(), [(Relation::Equal, _)]) => {
            (bound_name(var), links[0].1.clone())
        }
        _ => (None, bound.clone()),
    }
}

/// Whether `name` has a subscript of two indices, of which `index` is one.
fn has_index(name: &str, index: &str) -> bool {
    let subscript = name.rsplit_once('_').unwrap_or_default().1;
    subscript.len() == 2
        && subscript != "in"
        && subscript.contains(index)
        && subscript
            .chars()
            .all(|own| matches!(own, 'i'..='n' | '1'..='9'))
}

/// The side of `point` on which `other` lies, if both are plain numbers.
fn side_of(other: &Syntax, point: &Syntax) -> Side {
    fn rough(end: &Syntax) -> Option<f64> {
        match end.node() {
            Node::Number(number) => format!("{}e{}", number.digits, number.exponent)
                .parse()
                .ok(),
            Node::Constant(Constant::Infinity) => Some(f64::INFINITY),
            Node::Constant(Constant::Pi) => Some(std::f64::consts::PI),
            Node::Negate(inner) => Some(-rough(inner)?),
            Node::Product(factors) => factors.iter().try_fold(1.0, |all, factor| {
                Some(all * rough(&factor.value)?.powi(if factor.divides { -1 } else { 1 }))
            }),
            _ => None,
        }
    }
    match rough(other).zip(rough(point)) {
        Some((other, point)) if other > point => Side::Right,
        Some((other, point)) if other < point => Side::Left,
        _ => Side::Both,
    }
}

fn is_real_line(bound: &Syntax) -> bool {
    matches!(bound.node(), Node::NumberSet(NumberSet::Reals))
}

/// Whether it plainly takes the logarithm of zero there, or divides by zero.
fn is_singular(body: &Syntax, var: &Name, at: &Syntax) -> bool {
    body.any(|node| match node {
        Node::Call(Function::Log, args) => vanishes(&args[0], var, at),
        Node::Product(factors) => {
            (factors.iter()).any(|factor| factor.divides && vanishes(&factor.value, var, at))
        }
        Node::Power(base, by) => matches!(by.node(), Node::Negate(_)) && vanishes(base, var, at),
        _ => false,
    })
}

fn vanishes(part: &Syntax, var: &Name, at: &Syntax) -> bool {
    let is_var = |part: &Syntax| matches!(part.node(), Node::Variable(name) if name == var);
    match part.node() {
        Node::Variable(_) => is_var(part) && *at == Syntax::integer(0),
        Node::Sum(terms) => matches!(&terms[..], [a, b] if matches!(b.node(), Node::Negate(b)
            if (is_var(a) && b == at) || (a == at && is_var(b)))),
        Node::Product(factors) => {
            (factors.iter()).any(|factor| !factor.divides && vanishes(&factor.value, var, at))
        }
        Node::Power(base, by) => !matches!(by.node(), Node::Negate(_)) && vanishes(base, var, at),
        Node::Call(Function::Abs | Function::Sqrt | Function::Sin | Function::Tan, args) => {
            vanishes(&args[0], var, at)
        }
        _ => false,
    }
}
