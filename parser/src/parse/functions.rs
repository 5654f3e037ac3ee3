//! Known functions, with brackets or without: `sin(x)`, `\sin^2 2x \cos x`, `\log_2 8`.

use super::Parser;
use super::arithmetic::{is_number, is_sign, over, product, times};
use super::names::ROUND;
use crate::callee::{Callee, small_integer};
use crate::fault::{Fallible, fault};
use crate::lex::{Bracket, Kind};
use crate::{Constant, Function, Node, Relation, Span, Syntax, TrapCode};

const LOG: Callee = Callee::Function(Function::Log);

/// A number, `pi`, or a fraction or root of them: what may lead an argument, as in `\sin 2\pi x`.
fn is_coefficient(syntax: &Syntax) -> bool {
    match syntax.node() {
        Node::Number(_) | Node::Constant(Constant::Pi) => true,
        Node::Negate(inner) | Node::Power(inner, _) => is_coefficient(inner),
        Node::Call(Function::Sqrt, args) => is_coefficient(&args[0]),
        Node::Product(factors) => {
            factors.len() == 2
                && factors
                    .iter()
                    .all(|factor| matches!(factor.value.node(), Node::Number(_)))
        }
        _ => false,
    }
}

impl Parser<'_> {
    pub(super) fn is_function(&self, name: &str) -> bool {
        Callee::named(name).is_some() && !crate::spelling::is_greek(name)
    }

    /// Whether a known function, or an operator such as `\int`, is next.
    pub(super) fn at_function(&self) -> bool {
        match self.kind() {
            Kind::Word(name) => {
                Callee::named(name)
                    .is_some_and(|callee| callee.takes_bare_argument() || *self.peek(1) == ROUND)
                    || self.is_latex && self.is_function(name)
            }
            kind => matches!(kind, Kind::Integral | Kind::Iterated { .. }),
        }
    }

    pub(super) fn call(&mut self, mut callee: Callee, name: &str, start: Span) -> Fallible<Syntax> {
        let (mut power, mut base) = (None, None);
        loop {
            if power.is_none() && self.eat(&Kind::Caret) {
                power = Some(self.argument()?);
            } else if callee == LOG && base.is_none() && self.eat(&Kind::Underscore) {
                base = Some(self.argument()?);
            } else {
                break;
            }
        }
        if let (Callee::Function(function), Some(Node::Negate(one))) =
            (callee, power.as_ref().map(Syntax::node))
            && let (Some(inverse), Some(1)) = (function.inverse(), small_integer(one))
        {
            (callee, power) = (Callee::Function(inverse), None);
        }
        let is_bare = !self.at_arguments();
        let mut args = if is_bare {
            vec![self.bare(callee, name, start)?]
        } else {
            self.arguments(callee)?
        };
        if is_bare
            && *callee.arity().end() == usize::MAX
            && !matches!(args[0].node(), Node::Set(_) | Node::List(_))
        {
            return Err(fault(
                start,
                format!("`{name}` needs its arguments in brackets"),
                format!("write `{name}(a, b)`"),
            ));
        }
        let is_natural =
            callee == LOG && base.is_none() && args.len() == 1 && name.eq_ignore_ascii_case("log");
        args.extend(base);
        let raises_argument = !is_bare && self.raises_argument(callee, &args);
        let call = callee.apply(name, args, self.since(start))?;
        let call = if raises_argument {
            self.log_of_power(call, start)?
        } else {
            call
        };
        if is_natural && !self.notes.is_answer {
            self.notes.logs.push(call.clone());
        }
        if is_bare {
            self.doubt_bare(&call);
        }
        Ok(match power {
            Some(power) => self.node(Node::Power(call, power), start),
            None => call,
        })
    }

    /// Whether brackets that hold the whole argument are next. `\cos{2}x` is `\cos 2x`.
    fn at_arguments(&self) -> bool {
        match self.kind() {
            Kind::Open(Bracket::Round | Bracket::Square) => true,
            Kind::Open(Bracket::Group) => *self.peek(1) == ROUND,
            _ => false,
        }
    }

    fn arguments(&mut self, callee: Callee) -> Fallible<Vec<Syntax>> {
        let braced = *self.kind() == Kind::Open(Bracket::Group);
        let args = self.items(if callee == Callee::Limit {
            Self::limit_argument
        } else {
            Self::stacked
        })?;
        Ok(match args.as_slice() {
            [only] if braced && matches!(only.node(), Node::Tuple(_)) => {
                only.children().into_iter().cloned().collect()
            }
            _ => args,
        })
    }

    /// On paper `\log(x+1)^2` is the logarithm of the square, which needs those brackets.
    fn raises_argument(&self, callee: Callee, args: &[Syntax]) -> bool {
        let needs_brackets =
            |argument: &Syntax| crate::print::binding(argument) < crate::print::Binding::Atom;
        self.is_latex
            && callee == LOG
            && *self.kind() == Kind::Caret
            && self.tokens[self.at - 1].kind != Kind::Close(Bracket::Group)
            && args.first().is_some_and(needs_brackets)
    }

    fn log_of_power(&mut self, log: Syntax, start: Span) -> Fallible<Syntax> {
        self.at += 1;
        let exponent = self.argument()?;
        let mut args: Vec<_> = log.children().into_iter().cloned().collect();
        args[0] = args[0].clone().pow(exponent.clone());
        let read = self.node(Node::Call(Function::Log, args), start);
        let is_numeric = small_integer(&exponent).is_some_and(|power| power <= 3);
        self.doubt(TrapCode::AmbiguousArgument, !is_numeric, &read, || {
            log.pow(exponent)
        });
        Ok(read)
    }

    fn bare(&mut self, callee: Callee, name: &str, start: Span) -> Fallible<Syntax> {
        if !(self.kind().starts_operand()
            || is_sign(self.kind()) && *self.kind() != Kind::Plus
            || *self.kind() == Kind::Bar)
        {
            return Err(fault(
                start,
                format!("the function `{name}` has no argument"),
                format!("write `{name}(x)`"),
            ));
        }
        let takes_angle =
            matches!(callee, Callee::Function(function) if function.inverse().is_some());
        self.nested(|parser| parser.bare_argument(takes_angle))
    }

    /// The argument in `\sin 2x \cos x`: a coefficient, then the letters beside it.
    fn bare_argument(&mut self, takes_angle: bool) -> Fallible<Syntax> {
        let start = self.span();
        let is_delimited = matches!(self.kind(), Kind::Open(_) | Kind::Bar) || self.at_function();
        let mut factors = vec![times(self.factor()?)];
        let mut in_coefficient = is_coefficient(&factors[0].value);
        while (in_coefficient || !is_delimited)
            && self.at_operand()
            && !self.at_function()
            && !self.at_unit()
        {
            let previous = &self.tokens[self.at - 1];
            // By `\,`, `\;` or `\quad`, which leave no token.
            let is_set_apart = self.text
                [previous.span.end.min(self.span().start)..self.span().start]
                .contains([',', ';', 'q']);
            let goes_on = match self.kind() {
                _ if previous.kind == Kind::Degree || is_set_apart && !in_coefficient => false,
                Kind::Letter(name) | Kind::Word(name) => match self.scope.constant(name) {
                    Some(Constant::E) => in_coefficient && !self.token(0).spaced,
                    Some(Constant::I) => {
                        in_coefficient && factors.len() == 1 || self.peek(1).name().is_some()
                    }
                    _ => {
                        (takes_angle || !is_set_apart)
                            && !(*self.peek(1) == ROUND
                                && !self.usage.variables.contains(name)
                                && self.scope.constant(name).is_none())
                    }
                },
                Kind::Open(Bracket::Group) => true,
                Kind::Open(_) | Kind::Fraction => in_coefficient && takes_angle,
                Kind::Apply(Function::Sqrt) | Kind::Root(_) => in_coefficient,
                _ => false,
            };
            if !goes_on {
                break;
            }
            let factor = self.factor()?;
            in_coefficient &= is_coefficient(&factor);
            factors.push(times(factor));
        }
        // Nobody means `sin(pi)/6` by `\sin \pi/6`.
        let ends_in_pi = factors
            .last()
            .is_some_and(|last| *last.value.node() == Node::Constant(Constant::Pi));
        if takes_angle && ends_in_pi && *self.kind() == Kind::Divide && is_number(self.peek(1)) {
            self.at += 1;
            factors.push(over(self.factor()?));
        }
        Ok(product(factors, self.since(start)))
    }

    /// In plain text, a bare argument of several factors could end sooner. In LaTeX it is usual.
    fn doubt_bare(&mut self, call: &Syntax) {
        let Node::Call(function, args) = call.node() else {
            return;
        };
        let Node::Product(factors) = args[0].node() else {
            return;
        };
        if self.is_latex && function.inverse().is_some()
            || self.tokens[self.at - 1].kind == Kind::Degree
        {
            return;
        }
        self.doubt(TrapCode::AmbiguousArgument, self.is_latex, call, || {
            let mut args = args.clone();
            args[0] = factors[0].value.clone();
            product(
                [&[times(Syntax::call(*function, args))], &factors[1..]].concat(),
                Span::default(),
            )
        });
    }

    /// An argument of `limit`, whose side may be written `'+'` or `dir='-'`.
    fn limit_argument(&mut self) -> Fallible<Syntax> {
        if matches!(self.kind(), Kind::Word(key) if matches!(&**key, "dir" | "side"))
            && *self.peek(1) == Kind::Relation(Relation::Equal)
        {
            self.at += 2;
        }
        let side = match self.kind() {
            Kind::Quoted(side) => &**side,
            Kind::Plus if matches!(self.peek(1), Kind::Close(_)) => "+",
            Kind::Minus if matches!(self.peek(1), Kind::Close(_)) => "-",
            _ => return self.formula(),
        };
        self.at += 1;
        Ok(Syntax::variable(match side {
            "+" => "right",
            "-" => "left",
            word => word,
        }))
    }
}
