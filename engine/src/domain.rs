//! Where an expression has a value, read from the input as written.

use rustc_hash::FxHashSet;
use veracas_numeric::literal::rational_of;
use veracas_numeric::{Field, Rational};
use veracas_parser::{Constant, Function, Name, Node, NumberSet, Relation, Syntax};

/// Formulas that all hold wherever `syntax` is defined (over the reals: and real throughout).
///
/// Inner ones come first, and each has a value where those before it hold. They are also
/// sufficient, except inside sums, integrals and limits, and for some special functions.
pub fn conditions(syntax: &Syntax, field: Field) -> Vec<Syntax> {
    let mut reader = Reader::new(field, Vec::new());
    reader.read(syntax);
    reader.found
}

struct Reader {
    real: bool,
    field: Field,
    /// The variables of the derivatives that enclose what is being read.
    differentiated: Vec<Name>,
    visited: FxHashSet<Syntax>,
    known: FxHashSet<Syntax>,
    found: Vec<Syntax>,
}

impl Reader {
    fn new(field: Field, differentiated: Vec<Name>) -> Self {
        Self {
            real: field == Field::Real,
            field,
            differentiated,
            visited: FxHashSet::default(),
            known: FxHashSet::default(),
            found: Vec::new(),
        }
    }

    fn read(&mut self, syntax: &Syntax) {
        if matches!(syntax.node(), Node::Number(_) | Node::Variable(_))
            || !self.visited.insert(syntax.clone())
        {
            return;
        }
        match syntax.node() {
            Node::Piecewise(pieces) => return self.piecewise(pieces),
            Node::Derivative { body, var, .. } => {
                let vars = self.differentiated.iter().chain([var]).cloned().collect();
                return self
                    .apart(body, vars)
                    .into_iter()
                    .for_each(|condition| self.require(condition));
            }
            _ => {}
        }
        let bound = syntax.binder().map_or(0, |(_, count)| count);
        for child in syntax.children().into_iter().skip(bound) {
            self.read(child);
        }
        match syntax.node() {
            Node::Product(factors) => factors
                .iter()
                .filter(|factor| factor.divides)
                .for_each(|factor| self.nonzero(&factor.value)),
            Node::Power(base, exponent) => self.power(base, exponent),
            Node::Call(function, args) => self.call(*function, args),
            Node::Iterated { from, to, .. } => {
                for end in [from, to]
                    .into_iter()
                    .filter(|end| !end.variables().is_empty())
                {
                    self.require(integer(end));
                }
                if !(from.variables().is_empty() && to.variables().is_empty())
                    && *to.node() != Node::Constant(Constant::Infinity)
                {
                    self.require(
                        to.clone()
                            .compare(Relation::GreaterEqual, from.clone() - Syntax::integer(1)),
                    );
                }
            }
            _ => {}
        }
    }

    fn apart(&self, syntax: &Syntax, differentiated: Vec<Name>) -> Vec<Syntax> {
        let mut reader = Self::new(self.field, differentiated);
        reader.read(syntax);
        reader.found
    }

    fn piecewise(&mut self, pieces: &[(Syntax, Syntax)]) {
        let mut earlier: Vec<Syntax> = Vec::new();
        for (value, when) in pieces {
            let needs = self.apart(value, self.differentiated.clone());
            if !needs.is_empty() {
                let mut ways = earlier.clone();
                ways.extend([Node::Not(when.clone()).into(), all(needs)]);
                self.require(Node::Or(ways).into());
            }
            if *when.node() == Node::Boolean(true) {
                return;
            }
            earlier.push(when.clone());
        }
        self.require(if earlier.len() == 1 {
            earlier.remove(0)
        } else {
            Node::Or(earlier).into()
        });
    }

    fn require(&mut self, condition: Syntax) {
        if self.known.insert(condition.clone()) {
            self.found.push(condition);
        }
    }

    /// Whether a derivative is being taken through `value`, so that corners have no value.
    fn moves(&self, value: &Syntax) -> bool {
        self.differentiated.iter().any(|var| value.mentions(var))
    }

    fn compare(&mut self, value: &Syntax, relation: Relation, level: i64) {
        let relation = match relation {
            Relation::GreaterEqual if self.moves(value) => Relation::Greater,
            Relation::LessEqual if self.moves(value) => Relation::Less,
            _ => relation,
        };
        let order = known_size(value).map(|size| size.cmp(&Rational::from(level)));
        let plainly = order.is_some_and(|order| match relation {
            Relation::Greater => order.is_gt(),
            Relation::GreaterEqual => order.is_ge(),
            Relation::Less => order.is_lt(),
            Relation::LessEqual => order.is_le(),
            _ => order.is_ne(),
        });
        if !plainly {
            self.require(value.clone().compare(relation, Syntax::integer(level)));
        }
    }

    fn nonzero(&mut self, value: &Syntax) {
        match value.node() {
            Node::Product(factors) => factors
                .iter()
                .filter(|factor| !factor.divides)
                .for_each(|factor| self.nonzero(&factor.value)),
            Node::Negate(inner) | Node::PlusMinus(inner) => self.nonzero(inner),
            Node::Call(Function::Exp, _) | Node::Constant(Constant::I) => {}
            Node::Call(Function::Sqrt | Function::Abs | Function::Cbrt, args) => {
                self.nonzero(&args[0])
            }
            Node::Power(base, _) if is_positive(base) => {}
            Node::Power(base, exponent)
                if rational_of(exponent).is_some_and(|power| !power.is_zero()) =>
            {
                self.nonzero(base)
            }
            _ => self.compare(value, Relation::NotEqual, 0),
        }
    }

    fn positive(&mut self, value: &Syntax) {
        if self.real {
            self.compare(value, Relation::Greater, 0)
        } else {
            self.nonzero(value)
        }
    }

    fn when_real(&mut self, value: &Syntax, relation: Relation, level: i64) {
        if self.real {
            self.compare(value, relation, level);
        }
    }

    fn power(&mut self, base: &Syntax, exponent: &Syntax) {
        if is_positive(base) {
            return;
        }
        let zero = || Syntax::integer(0);
        match rational_of(exponent) {
            Some(power) if power.is_int() && power >= Rational::ZERO => {}
            Some(power) if power.is_int() => self.nonzero(base),
            Some(power) if power < Rational::ZERO => self.positive(base),
            Some(_) => self.when_real(base, Relation::GreaterEqual, 0),
            None => {
                let growth = if self.real {
                    exponent.clone()
                } else {
                    Syntax::call(Function::Re, [exponent.clone()])
                };
                let ways = vec![
                    base.clone().compare(Relation::NotEqual, zero()),
                    growth.compare(Relation::GreaterEqual, zero()),
                ];
                if self.real {
                    self.require(
                        Node::Or(vec![
                            base.clone().compare(Relation::GreaterEqual, zero()),
                            integer(exponent),
                        ])
                        .into(),
                    );
                }
                self.require(Node::Or(ways).into());
            }
        }
    }

    /// The poles of gamma, at `value + shift`.
    fn off_poles(&mut self, value: &Syntax, shift: i64) {
        if !rational_of(value)
            .is_some_and(|number| !number.is_int() || number > Rational::from(-shift))
        {
            let ways = vec![
                Node::Not(integer(value)).into(),
                value
                    .clone()
                    .compare(Relation::Greater, Syntax::integer(-shift)),
            ];
            self.require(Node::Or(ways).into());
        }
    }

    fn call(&mut self, function: Function, args: &[Syntax]) {
        use Function as F;
        use Relation::{Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let (Some(first), Some(last)) = (args.first(), args.last()) else {
            return;
        };
        let of = |function| Syntax::call(function, [first.clone()]);
        match function {
            F::Sqrt => self.when_real(first, GreaterEqual, 0),
            F::RealRoot => match rational_of(last)
                .filter(|index| index.is_int() && *index > Rational::ZERO)
            {
                Some(index) if !(&index / Rational::from(2)).is_int() => {}
                Some(_) => self.when_real(first, GreaterEqual, 0),
                None => {
                    self.nonzero(last);
                    let odd = integer(&((last.clone() + Syntax::integer(1)) / Syntax::integer(2)));
                    if self.real {
                        self.require(
                            Node::Or(vec![
                                first.clone().compare(GreaterEqual, Syntax::integer(0)),
                                odd,
                            ])
                            .into(),
                        );
                    }
                }
            },
            F::Log => {
                args.iter().for_each(|arg| self.positive(arg));
                if args.len() == 2 {
                    self.compare(last, NotEqual, 1);
                }
            }
            F::Tan | F::Sec => self.nonzero(&of(F::Cos)),
            F::Cot | F::Csc => self.nonzero(&of(F::Sin)),
            F::Asin | F::Acos | F::ErfInv => {
                let closed = function != F::ErfInv;
                self.when_real(first, if closed { GreaterEqual } else { Greater }, -1);
                self.when_real(first, if closed { LessEqual } else { Less }, 1);
            }
            F::Asec | F::Acsc if self.real => self.compare(&of(F::Abs), GreaterEqual, 1),
            F::Asec | F::Acsc | F::Acsch | F::Arg => self.nonzero(first),
            F::Atan | F::Acot if !self.real => {
                self.compare(&first.clone().pow(Syntax::integer(2)), NotEqual, -1)
            }
            F::Atan2 => self.require(
                Node::Or(
                    args.iter()
                        .map(|arg| arg.clone().compare(NotEqual, Syntax::integer(0)))
                        .collect(),
                )
                .into(),
            ),
            F::Coth | F::Csch if self.real => self.nonzero(first),
            F::Coth | F::Csch => self.nonzero(&of(F::Sinh)),
            F::Tanh | F::Sech if !self.real => self.nonzero(&of(F::Cosh)),
            F::Acosh => self.when_real(first, GreaterEqual, 1),
            F::Atanh if self.real => {
                self.compare(first, Greater, -1);
                self.compare(first, Less, 1);
            }
            F::Acoth if self.real => self.compare(&of(F::Abs), Greater, 1),
            F::Atanh | F::Acoth => [-1, 1]
                .into_iter()
                .for_each(|level| self.compare(first, NotEqual, level)),
            F::Asech => {
                self.positive(first);
                self.when_real(first, LessEqual, 1);
            }
            F::Abs | F::Sign | F::Heaviside | F::Cbrt if self.moves(first) => self.nonzero(first),
            F::Floor | F::Ceiling if self.moves(first) => {
                self.require(Node::Not(integer(first)).into())
            }
            F::Mod => self.nonzero(last),
            F::Factorial | F::Harmonic => self.off_poles(first, 1),
            F::Gamma | F::Digamma | F::Polygamma => self.off_poles(last, 0),
            F::LogGamma if self.real => self.positive(first),
            F::LogGamma => self.off_poles(first, 0),
            F::Factorial2 | F::Stirling1 | F::Stirling2 | F::Bell | F::Partitions => {
                for arg in args
                    .iter()
                    .filter(|arg| !rational_of(arg).is_some_and(|number| number.is_int()))
                {
                    self.require(integer(arg));
                }
            }
            F::BesselJ | F::BesselI => match rational_of(first).filter(|order| !order.is_int()) {
                Some(order) if order < Rational::ZERO => self.positive(last),
                Some(_) => self.when_real(last, GreaterEqual, 0),
                None => {}
            },
            F::Binomial if rational_of(last).is_some_and(|count| !count.is_int()) => {
                self.off_poles(first, 1)
            }
            F::Zeta => self.compare(first, NotEqual, 1),
            F::Polylog => self.when_real(last, LessEqual, 1),
            F::Ei => self.nonzero(first),
            F::Ci | F::Chi | F::BesselY | F::BesselK => self.positive(last),
            F::Li => {
                self.when_real(first, GreaterEqual, 0);
                self.compare(first, NotEqual, 1);
            }
            F::EllipticK if self.real => self.compare(first, Less, 1),
            F::EllipticK => self.compare(first, NotEqual, 1),
            F::EllipticE if args.len() == 1 => self.when_real(first, LessEqual, 1),
            F::LambertW if self.real => {
                let branch_point = -Syntax::call(F::Exp, [Syntax::integer(-1)]);
                self.require(first.clone().compare(GreaterEqual, branch_point));
                if args.len() == 2 && rational_of(last) == Some(-Rational::ONE) {
                    self.compare(first, Less, 0);
                }
            }
            _ => {}
        }
    }
}

fn integer(value: &Syntax) -> Syntax {
    Node::In(value.clone(), Node::NumberSet(NumberSet::Integers).into()).into()
}

fn all(mut parts: Vec<Syntax>) -> Syntax {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Node::And(parts).into()
    }
}

/// A literal's value, or for `pi` and `e` a number on the same side of every level used here.
fn known_size(value: &Syntax) -> Option<Rational> {
    match value.node() {
        Node::Constant(Constant::Pi | Constant::E) => Some(Rational::from(3)),
        _ => rational_of(value),
    }
}

fn is_positive(value: &Syntax) -> bool {
    known_size(value).is_some_and(|size| size > Rational::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, field: Field, expected: &[&str]) {
        let found: Vec<String> = conditions(&veracas_parser::parse(text).unwrap(), field)
            .iter()
            .map(ToString::to_string)
            .collect();
        assert_eq!(found, expected, "{text}");
    }

    #[test]
    fn keeps_what_simplifying_would_lose() {
        check("x/x", Field::Real, &["x != 0"]);
        check("sqrt(x)^2/(2*y^3)", Field::Real, &["x >= 0", "y != 0"]);
        check(
            "log(asin(x))",
            Field::Real,
            &["x >= -1", "x <= 1", "asin(x) > 0"],
        );
        check("log(sqrt(x))", Field::Complex, &["x != 0"]);
    }

    #[test]
    fn a_derivative_has_no_value_at_a_corner() {
        check(
            "diff(sqrt(x)*sqrt(a) + abs(x - 1), x)",
            Field::Real,
            &["x > 0", "a >= 0", "x - 1 != 0"],
        );
    }

    #[test]
    fn a_piece_matters_only_where_it_is_chosen() {
        check("piecewise((1, x = 0), (2, true))", Field::Real, &[]);
        check("piecewise((1, x > 0))", Field::Real, &["x > 0"]);
    }
}
