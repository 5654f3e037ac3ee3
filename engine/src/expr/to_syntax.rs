//! From a canonical expression to the form that people write: `x^2 + 2*x + 1`, `1/(2*pi*C*f)`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use veracas_numeric::integer::{Signed, UnsignedAbs};
use veracas_numeric::literal::natural;
use veracas_numeric::{Natural, Rational};
use veracas_parser::{Constant, Factor, Function, Name, Node, Syntax};

use super::{Expr, Kind, radical};

impl Expr {
    pub fn to_syntax(&self) -> Syntax {
        Writer::default().write(self)
    }

    /// The terms in the order in which they are written: by falling degree, then by name.
    pub fn ordered_terms(&self) -> Vec<&Self> {
        let mut terms: Vec<_> = self.terms().iter().collect();
        let constant = self.is_constant();
        terms.sort_by_cached_key(|term| (precedence(term), term.is_number() != constant));
        if let [first, second] = terms[..]
            && first.coefficient().is_negative()
            && !second.coefficient().is_negative()
            && first.has_i() == second.has_i()
        {
            terms.swap(0, 1);
        }
        terms
    }
}

/// What orders a term among the others. It does not depend on the coefficient.
pub(super) fn precedence(term: &Expr) -> impl Ord + '_ {
    let powers: Vec<_> = term
        .factors()
        .iter()
        .filter(|f| !f.is_constant())
        .map(weighted)
        .collect();
    let degree = powers
        .iter()
        .fold(Rational::ZERO, |sum, (_, by)| sum + &by.0);
    let imaginary = term.factors().iter().any(|factor| factor.is(Constant::I));
    (imaginary, Reverse(degree), powers)
}

/// What orders a factor among those of other terms: its base, and its share of the degree.
fn weighted(factor: &Expr) -> (&Expr, Reverse<Rational>) {
    match factor.kind() {
        Kind::Pow(base, exponent) if exponent.is_number() => {
            (base, Reverse(exponent.coefficient().clone()))
        }
        Kind::Pow(_, exponent) if exponent.looks_negative() => (factor, Reverse(Rational::NEG_ONE)),
        _ => (factor, Reverse(Rational::ONE)),
    }
}

/// The place of a factor in a product.
fn rank(factor: &Expr) -> u8 {
    match (factor.base().kind(), factor.kind()) {
        _ if radical::parts(factor).is_some() => 0,
        (Kind::Constant(_), Kind::Pow(_, exponent)) if !exponent.is_number() => 6,
        (Kind::Constant(_), _) => 1,
        (Kind::Symbol(_) | Kind::Number(_), _) => 2,
        (Kind::Add(_), Kind::Pow(_, exponent)) if exponent.as_integer().is_none() => 5,
        (Kind::Add(_), _) => 4,
        _ => 7,
    }
}

fn quotient(above: Vec<Syntax>, mut below: Vec<Syntax>) -> Syntax {
    let times = |value| Factor {
        value,
        divides: false,
    };
    let mut factors: Vec<_> = above.into_iter().map(times).collect();
    if factors.is_empty() {
        factors.push(times(Syntax::integer(1)));
    }
    let divisor = if below.len() > 1 {
        Some(quotient(below, Vec::new()))
    } else {
        below.pop()
    };
    factors.extend(divisor.map(|value| Factor {
        value,
        divides: true,
    }));
    if factors.len() == 1 {
        factors.swap_remove(0).value
    } else {
        Node::Product(factors).into()
    }
}

fn radicand(factor: &Expr) -> Option<&Expr> {
    match factor.kind() {
        Kind::Pow(base, exponent) if exponent.as_ratio() == Some((1, 2)) => Some(base),
        _ => None,
    }
}

#[derive(Default)]
struct Writer {
    known: FxHashMap<Expr, Syntax>,
}

impl Writer {
    fn write(&mut self, expr: &Expr) -> Syntax {
        if let Some(done) = self.known.get(expr) {
            return done.clone();
        }
        let done = self.write_node(expr);
        if expr.size() > 8 {
            self.known.insert(expr.clone(), done.clone());
        }
        done
    }

    fn write_all<'a>(&mut self, items: impl IntoIterator<Item = &'a Expr>) -> Vec<Syntax> {
        items.into_iter().map(|item| self.write(item)).collect()
    }

    fn write_node(&mut self, expr: &Expr) -> Syntax {
        let node = match expr.kind() {
            Kind::Number(_) | Kind::Mul(_) | Kind::Pow(..) => return self.product(expr),
            Kind::Constant(constant) => Node::Constant(*constant),
            Kind::Symbol(name) => Node::Variable(name.clone()),
            Kind::Add(_) => Node::Sum(self.write_all(expr.ordered_terms())),
            Kind::Call(function, args) => Node::Call(*function, self.write_all(args)),
            Kind::Unknown { name, orders, args } => return self.unknown(name, orders, args),
            Kind::Piecewise(pieces) => Node::Piecewise(
                pieces
                    .iter()
                    .map(|(a, b)| (self.write(a), self.write(b)))
                    .collect(),
            ),
            Kind::RootOf {
                polynomial,
                var,
                index,
            } => Node::RootOf {
                polynomial: self.write(polynomial),
                var: var.clone(),
                index: *index,
            },
            Kind::RootSum {
                polynomial,
                var,
                body,
            } => Node::RootSum {
                polynomial: self.write(polynomial),
                var: var.clone(),
                body: self.write(body),
            },
            Kind::Boolean(value) => Node::Boolean(*value),
            Kind::Compare(relation, a, b) => {
                return self.write(a).compare(*relation, self.write(b));
            }
            Kind::Member(element, set) => {
                Node::In(self.write(element), Node::NumberSet(*set).into())
            }
            Kind::Not(inner) => Node::Not(self.write(inner)),
            Kind::And(items) => Node::And(self.write_all(items)),
            Kind::Or(items) => Node::Or(self.write_all(items)),
            Kind::Undefined(_) => return Syntax::integer(0) / Syntax::integer(0),
        };
        node.into()
    }

    fn product(&mut self, expr: &Expr) -> Syntax {
        let mut coefficient = expr.coefficient().clone();
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for factor in expr.symbolic_factors() {
            match factor.kind() {
                Kind::Pow(base, exponent)
                    if exponent.is_number()
                        && exponent.looks_negative()
                        && !base.is(Constant::E) =>
                {
                    let flipped = -exponent;
                    below.push(if flipped.is_one() {
                        base.clone()
                    } else {
                        Expr::raw(Kind::Pow(base.clone(), flipped))
                    });
                }
                _ => above.push(factor.clone()),
            }
        }
        if let Some((outside, root)) = radical::as_one_root(&coefficient, &above) {
            above.retain(|factor| radical::parts(factor).is_none());
            above.insert(0, root);
            coefficient = outside;
        }
        // `sqrt(2)/(2*sqrt(pi))` is written `1/sqrt(2*pi)`.
        if below
            .iter()
            .any(|factor| radicand(factor).is_some_and(|r| !r.is_sum()))
            && above.iter().filter_map(radicand).count() == 1
            && let Some(at) = above
                .iter()
                .position(|f| radicand(f).is_some_and(Expr::is_number))
            && let Some(square) = above[at].base().as_integer()
            && (coefficient.denominator() % square.unsigned_abs()).is_zero()
        {
            coefficient *= Rational::from(square.clone());
            below.push(above.remove(at));
        }
        let above = self.side(&coefficient.numerator().unsigned_abs(), above);
        let below = self.side(coefficient.denominator(), below);
        let magnitude = quotient(above, below);
        if coefficient.is_negative() {
            -magnitude
        } else {
            magnitude
        }
    }

    /// The factors on one side of a fraction bar. Square roots of positive constants join another.
    fn side(&mut self, number: &Natural, mut factors: Vec<Expr>) -> Vec<Syntax> {
        let is_simple = |r: &Expr| r.is_plainly_positive() && !r.is_sum();
        let host = factors
            .iter()
            .rposition(|f| radicand(f).is_some_and(|r| !r.is_sum() && !is_simple(r)));
        let mut roots = Vec::new();
        for at in (0..factors.len()).rev() {
            if Some(at) == host || radicand(&factors[at]).is_some_and(is_simple) {
                roots.push(factors.remove(at).base().clone());
            }
        }
        if !roots.is_empty() {
            factors.push(Expr::raw(Kind::Pow(
                Expr::factored(roots),
                Expr::ratio(1, 2),
            )));
        }
        factors.sort_by_cached_key(|factor| {
            (
                rank(factor),
                factor.base().is_sum().then(|| factor.base().size()),
            )
        });
        let number = (!number.is_one()).then(|| natural(number));
        number
            .into_iter()
            .chain(factors.iter().map(|factor| self.factor(factor)))
            .collect()
    }

    fn factor(&mut self, factor: &Expr) -> Syntax {
        match factor.kind() {
            Kind::Pow(base, exponent) if base.is(Constant::E) => {
                Syntax::call(Function::Exp, [self.write(exponent)])
            }
            Kind::Pow(base, _) if radicand(factor).is_some() => {
                Syntax::call(Function::Sqrt, [self.write(base)])
            }
            Kind::Pow(base, exponent) => self.write(base).pow(self.write(exponent)),
            _ => self.write(factor),
        }
    }

    fn unknown(&mut self, name: &Name, orders: &[u32], args: &[Expr]) -> Syntax {
        let written = self.write_all(args);
        let call = |name: Name, primes| {
            Syntax::from(Node::Unknown {
                name,
                primes,
                args: written.clone(),
            })
        };
        if let [primes] = orders {
            return call(name.clone(), *primes);
        }
        let mut result = call(name.clone(), 0);
        for (arg, &order) in args.iter().zip(orders).filter(|(_, order)| **order > 0) {
            let is_alone =
                |var: &&Name| args.iter().filter(|other| other.contains(var)).count() == 1;
            let Some(var) = arg.as_symbol().filter(is_alone) else {
                // No notation names a partial derivative at a general point, so it gets a name.
                let suffix: String = orders.iter().map(|order| format!("_{order}")).collect();
                return call(format!("D{name}{suffix}").into(), 0);
            };
            result = Node::Derivative {
                body: result,
                var: var.clone(),
                order,
            }
            .into();
        }
        result
    }
}
