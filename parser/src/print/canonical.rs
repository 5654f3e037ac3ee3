//! Canonical text: plain syntax with every `*` and `^` written, and few brackets.

use std::fmt;

use super::{Binding, binding, split_sign, starts_with_sign};
use crate::callee::is_infinite;
use crate::{Constant, Node, Scope, Side, Syntax};

impl Scope {
    /// The canonical text of `syntax`. Where this scope has made a constant's name a variable,
    /// the constant is spelled another way: `exp(1)`, `sqrt(-1)`, `acos(-1)`.
    pub fn print(&self, syntax: &Syntax) -> String {
        let mut printer = Printer {
            scope: self,
            out: String::new(),
        };
        printer.write(syntax);
        printer.out
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Scope::default().print(self))
    }
}

struct Printer<'a> {
    scope: &'a Scope,
    out: String,
}

impl Printer<'_> {
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn bracket_if(&mut self, bracketed: bool, syntax: &Syntax) {
        if bracketed {
            self.list("(", [syntax], ")")
        } else {
            self.write(syntax)
        }
    }

    /// Writes `syntax`, bracketed unless it binds more tightly than `place`.
    fn within(&mut self, place: Binding, syntax: &Syntax) {
        // Beside an operator, `[x]` and `{x}` would read as mere grouping.
        let single = matches!(syntax.node(), Node::List(items) | Node::Set(items) if items.len() == 1 && !matches!(items[0].node(), Node::List(_)));
        self.bracket_if(
            binding(syntax) <= place || single && place >= Binding::Sum,
            syntax,
        );
    }

    fn list<'s>(&mut self, open: &str, items: impl IntoIterator<Item = &'s Syntax>, close: &str) {
        self.text(open);
        for (at, item) in items.into_iter().enumerate() {
            self.text(if at > 0 { ", " } else { "" });
            self.write(item);
        }
        self.text(close);
    }

    fn call<'s>(&mut self, name: &str, args: impl IntoIterator<Item = &'s Syntax>) {
        self.text(name);
        self.list("(", args, ")");
    }

    /// `name(body, var, rest...)`.
    fn binder<'s>(
        &mut self,
        name: &str,
        body: &'s Syntax,
        var: &crate::Name,
        rest: impl IntoIterator<Item = &'s Syntax>,
    ) {
        let var = Syntax::variable(var.clone());
        let mut args = vec![body, &var];
        rest.into_iter().for_each(|arg| args.push(arg));
        self.call(name, args);
    }

    fn joined<'s>(
        &mut self,
        items: impl IntoIterator<Item = &'s Syntax>,
        operator: &str,
        place: Binding,
    ) {
        for (at, item) in items.into_iter().enumerate() {
            self.text(if at > 0 { operator } else { "" });
            match place {
                Binding::Union | Binding::Intersection => self.set(place, item),
                // Not needed, but few readers are sure that `and` binds before `or`.
                Binding::Or | Binding::Xor => self.within(Binding::And, item),
                _ => self.within(place, item),
            }
        }
    }

    /// Writes an operand where only a set can stand, so that `Z` and `(0, 1)` are unambiguous.
    fn set(&mut self, place: Binding, set: &Syntax) {
        match set.node() {
            Node::NumberSet(set) => self.text(set.names().0),
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => self.list(
                if *low_closed { "[" } else { "(" },
                [low, high],
                if *high_closed { "]" } else { ")" },
            ),
            _ => self.within(place, set),
        }
    }

    fn is_shadowed(&self, constant: Constant) -> bool {
        self.scope.constant(constant.name()).is_none()
    }

    fn constant(&mut self, constant: Constant) {
        self.text(match constant {
            _ if !self.is_shadowed(constant) => constant.name(),
            Constant::E => "exp(1)",
            Constant::I => "sqrt(-1)",
            Constant::Pi => "acos(-1)",
            Constant::Infinity => "∞",
            Constant::EulerGamma => "(-digamma(1))",
            Constant::Catalan => "((polygamma(1, 1/4) - acos(-1)^2)/8)",
        });
    }

    /// What follows a sign.
    fn magnitude(&mut self, term: &Syntax) {
        if starts_with_sign(term) {
            self.bracket_if(true, term)
        } else {
            self.within(Binding::Sum, term)
        }
    }

    fn sum(&mut self, terms: &[Syntax]) {
        for (at, term) in terms.iter().enumerate() {
            if at == 0 {
                if binding(term) == Binding::Sum {
                    self.write(term)
                } else {
                    self.within(Binding::Sum, term)
                }
                continue;
            }
            let (sign, rest) = split_sign(term).unwrap_or_else(|| ('+', term.clone()));
            self.out.extend([' ', sign, ' ']);
            self.magnitude(&rest);
        }
    }

    fn write(&mut self, syntax: &Syntax) {
        match syntax.node() {
            Node::Number(number) if number.exponent == 0 => self.text(&number.digits),
            Node::Number(number) => self.text(&number.to_string()),
            Node::Constant(constant) => self.constant(*constant),
            Node::Boolean(truth) => self.text(if *truth { "true" } else { "false" }),
            Node::Variable(name) => self.text(name),
            Node::Sum(terms) => self.sum(terms),
            Node::Product(factors) if !starts_with_sign(syntax) => {
                for (at, factor) in factors.iter().enumerate() {
                    if at > 0 {
                        self.text(if factor.divides { "/" } else { "*" });
                    }
                    self.within(
                        if at == 0 {
                            Binding::Sum
                        } else {
                            Binding::Product
                        },
                        &factor.value,
                    );
                }
            }
            Node::Product(_) | Node::Negate(_) | Node::PlusMinus(_) => {
                if let Some((sign, rest)) = split_sign(syntax) {
                    self.out.push(sign);
                    self.magnitude(&rest);
                }
            }
            Node::Power(base, exponent)
                if *base.node() == Node::Constant(Constant::E) && self.is_shadowed(Constant::E) =>
            {
                self.call("exp", [exponent])
            }
            Node::Power(base, exponent) => {
                self.within(Binding::Power, base);
                self.text("^");
                self.bracket_if(
                    binding(exponent) <= Binding::Power
                        || matches!(
                            exponent.node(),
                            Node::Set(_) | Node::List(_) | Node::Unknown { .. }
                        ),
                    exponent,
                );
            }
            Node::Call(function, args) => self.call(function.name(), args),
            Node::Composite(composite, args) => self.call(composite.name(), args),
            Node::Unknown { name, primes, args } => {
                self.text(name);
                self.text(&"'".repeat(*primes as usize));
                if !args.is_empty() || *primes == 0 {
                    self.call("", args);
                }
            }
            Node::Piecewise(pieces) => {
                self.text("piecewise(");
                for (at, (value, when)) in pieces.iter().enumerate() {
                    self.list(if at > 0 { ", (" } else { "(" }, [value, when], ")");
                }
                self.text(")");
            }
            Node::Derivative { body, var, order } => {
                let order = (*order != 1).then(|| Syntax::integer((*order).into()));
                self.binder("diff", body, var, &order);
            }
            Node::Integral { body, var, bounds } => self.binder(
                "integrate",
                body,
                var,
                bounds.iter().flat_map(|(from, to)| [from, to]),
            ),
            Node::Limit {
                body,
                var,
                to,
                side,
            } => {
                let side = match side {
                    Side::Both => None,
                    Side::Left => Some(Syntax::variable("left")),
                    Side::Right => Some(Syntax::variable("right")),
                };
                self.binder("limit", body, var, [to].into_iter().chain(&side));
            }
            Node::Iterated {
                body,
                var,
                from,
                to,
                product,
            } => self.binder(
                if *product { "product" } else { "sum" },
                body,
                var,
                [from, to],
            ),
            Node::RootOf {
                polynomial,
                var,
                index,
            } => self.binder(
                "root_of",
                polynomial,
                var,
                [&Syntax::integer((*index).into())],
            ),
            Node::RootSum {
                polynomial,
                var,
                body,
            } => self.binder("root_sum", polynomial, var, [body]),
            Node::Chain(first, links) => {
                self.within(Binding::Relation, first);
                for (relation, next) in links {
                    self.out.extend([" ", relation.symbol(), " "]);
                    self.within(Binding::Relation, next);
                }
            }
            Node::In(element, set) => {
                self.within(Binding::Relation, element);
                self.text(" in ");
                self.set(Binding::Relation, set);
            }
            Node::Not(inner) => {
                self.text("not ");
                self.within(Binding::Relation, inner);
            }
            Node::And(items) => self.joined(items, " and ", Binding::And),
            Node::Or(items) => self.joined(items, " or ", Binding::Or),
            Node::Xor(items) => self.joined(items, " xor ", Binding::Xor),
            Node::Implies(a, b) => self.joined([a, b], " => ", Binding::Implies),
            Node::Iff(a, b) => self.joined([a, b], " <=> ", Binding::Implies),
            Node::List(items) => self.list("[", items, "]"),
            Node::Tuple(items) => self.list("(", items, if items.len() == 1 { ",)" } else { ")" }),
            Node::Set(items) => self.list("{", items, "}"),
            Node::Interval {
                low,
                high,
                low_closed,
                high_closed,
            } => match (low_closed, high_closed) {
                (true, true) => self.call("closed_interval", [low, high]),
                (false, false) if !is_infinite(low) && !is_infinite(high) => {
                    self.call("open_interval", [low, high])
                }
                _ => self.set(Binding::Atom, syntax),
            },
            Node::Union(items) => self.joined(items, " union ", Binding::Union),
            Node::Intersection(items) => self.joined(items, " intersect ", Binding::Intersection),
            Node::Without(a, b) => self.joined([a, b], " without ", Binding::Union),
            Node::NumberSet(set) => self.text(set.names().1),
        }
    }
}
