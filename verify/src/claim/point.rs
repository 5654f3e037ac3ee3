//! Exact points, and the simple numbers that stand near a float.

use std::f64::consts::PI;

use veracas_numeric::integer::{Abs, BitTest, UnsignedAbs};
use veracas_numeric::literal::syntax_of;
use veracas_numeric::{
    Ball, Budget, Effort, Exhausted, Field, Integer, Outcome, Rational, RealAlgebraic, Tape, Value,
};
use veracas_parser::{Constant, Function, Node, Syntax};

pub(crate) type Point = Vec<Coordinate>;

#[derive(Clone, Debug)]
pub(crate) enum Coordinate {
    Rational(Rational),
    PiTimes(Rational),
    Gaussian(Rational, Rational),
    Algebraic(RealAlgebraic),
    /// Any other constant, with its real value; NaN if it has none.
    Constant(Syntax, f64),
    /// A zero of `of` that a change of sign shows to lie between these, and that has no other name.
    Between {
        low: Rational,
        high: Rational,
        of: Syntax,
    },
}

impl From<i64> for Coordinate {
    fn from(value: i64) -> Self {
        Self::Rational(value.into())
    }
}

impl From<RealAlgebraic> for Coordinate {
    fn from(number: RealAlgebraic) -> Self {
        match number.as_rational() {
            Some(rational) => Self::Rational(rational.clone()),
            None => Self::Algebraic(number),
        }
    }
}

impl Coordinate {
    pub fn as_rational(&self) -> Option<&Rational> {
        match self {
            Self::Rational(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_named(&self) -> bool {
        !matches!(self, Self::Between { .. })
    }

    pub fn is_real(&self) -> bool {
        !self.approx().is_nan()
    }

    /// NaN if it is not real.
    pub fn approx(&self) -> f64 {
        match self {
            Self::Rational(value) => float(value),
            Self::PiTimes(value) => float(value) * PI,
            Self::Gaussian(..) => f64::NAN,
            Self::Algebraic(number) => number.to_f64(),
            Self::Constant(_, approx) => *approx,
            Self::Between { low, .. } => float(low),
        }
    }

    /// Rationals just below and above it, or itself twice.
    pub fn bounds(&self) -> Option<(Rational, Rational)> {
        match self {
            Self::Rational(value) => Some((value.clone(), value.clone())),
            Self::Algebraic(number) => Some(number.bounds(256)),
            Self::Between { low, high, .. } => Some((low.clone(), high.clone())),
            _ => {
                let approx = self.approx();
                let slack = approx.abs() * 1e-13;
                Some((exactly(approx - slack)?, exactly(approx + slack)?))
            }
        }
    }

    pub fn value(&self, effort: Effort, budget: &Budget) -> Result<Option<Value>, Exhausted> {
        Ok(Some(match self {
            Self::Rational(value) => value.clone().into(),
            Self::PiTimes(value) => Value::pi_times(value.clone()),
            Self::Gaussian(re, im) => Value::gaussian(re.clone(), im.clone()),
            Self::Algebraic(number) => Value::algebraic(number.clone()),
            Self::Between { low, high, .. } => {
                return Ok(Value::from_ball(
                    Ball::between(low, high, effort.bits).into(),
                ));
            }
            Self::Constant(syntax, _) => {
                let Ok(tape) = Tape::compile(std::slice::from_ref(syntax), &[], budget) else {
                    return Ok(None);
                };
                match tape
                    .evaluate(&[], Field::Complex, effort, budget)?
                    .outcomes
                    .pop()
                {
                    Some(Outcome::Number(value)) => value,
                    _ => return Ok(None),
                }
            }
        }))
    }

    /// Not tidied; and for a zero that has no name, only its leading digits.
    pub fn syntax(&self) -> Syntax {
        let integer = |value: &Integer| syntax_of(&value.clone().into());
        match self {
            Self::Rational(value) => syntax_of(value),
            Self::PiTimes(value) => syntax_of(value) * Node::Constant(Constant::Pi).into(),
            Self::Gaussian(re, im) => {
                syntax_of(re) + syntax_of(im) * Node::Constant(Constant::I).into()
            }
            Self::Constant(syntax, _) => syntax.clone(),
            Self::Between { low, .. } => veracas_parser::parse(&format!("{:.9e}", float(low)))
                .unwrap_or_else(|_| syntax_of(low)),
            Self::Algebraic(number) => {
                match number.polynomial().coefficients() {
                    [c, b, a] => {
                        let root = Syntax::call(
                            Function::Sqrt,
                            [integer(&(b * b - Integer::from(4) * a * c))],
                        ) / integer(&(a * Integer::from(2)).abs());
                        let middle = integer(&-b) / integer(&(a * Integer::from(2)));
                        if number.index() == 0 {
                            middle - root
                        } else {
                            middle + root
                        }
                    }
                    coefficients => {
                        let terms = (0..).zip(coefficients).filter(|(_, c)| !c.is_zero()).map(
                            |(power, c)| {
                                integer(c) * Syntax::variable("x").pow(Syntax::integer(power))
                            },
                        );
                        Node::RootOf {
                            polynomial: Node::Sum(terms.collect()).into(),
                            var: "x".into(),
                            index: number.index() as u32,
                        }
                        .into()
                    }
                }
            }
        }
    }

    /// Lower is simpler to read.
    pub fn complexity(&self) -> usize {
        let size = |value: &Rational| {
            2 * value.numerator().unsigned_abs().bit_len()
                + 4 * (value.denominator().bit_len() - 1)
                + usize::from(*value < Rational::ZERO)
        };
        match self {
            Self::Rational(value) => size(value),
            Self::PiTimes(value) => 6 + size(value),
            Self::Gaussian(re, im) => 6 + size(re) + size(im),
            Self::Algebraic(_) | Self::Constant(..) | Self::Between { .. } => 100,
        }
    }
}

pub(crate) fn float(value: &Rational) -> f64 {
    veracas_numeric::literal::float_of(value)
}

pub(crate) fn exactly(value: f64) -> Option<Rational> {
    Rational::try_from(value).ok()
}

pub(crate) fn fraction(numerator: i64, denominator: u64) -> Rational {
    Rational::from_parts(numerator.into(), denominator.into())
}

/// The simplest rational strictly between `low` and `high`.
pub(crate) fn simplest_between(low: &Rational, high: &Rational) -> Rational {
    veracas_numeric::algebraic::simplest_between(low.clone(), high.clone())
}

/// The simplest rational within `slack` of `value`.
pub(crate) fn simplest_near(value: f64, slack: f64) -> Option<Rational> {
    let (centre, slack) = (exactly(value)?, exactly(slack.abs())?);
    Some(if slack.is_zero() {
        centre
    } else {
        simplest_between(&(&centre - &slack), &(&centre + &slack))
    })
}

/// What `value`, known to within `slack`, may be exactly. The simplest comes first.
pub(crate) fn guesses(value: f64, slack: f64) -> Vec<Coordinate> {
    let rational = simplest_near(value, slack).map(Coordinate::Rational);
    let turns = simplest_near(value / PI, slack / PI)
        .filter(|turns| !turns.is_zero())
        .map(Coordinate::PiTimes);
    let mut found: Vec<Coordinate> = rational.into_iter().chain(turns).collect();
    found.sort_by_key(Coordinate::complexity);
    found
}

pub(crate) fn floats(point: &[Coordinate]) -> Vec<f64> {
    point.iter().map(Coordinate::approx).collect()
}

pub(crate) fn moved(point: &[Coordinate], index: usize, to: Coordinate) -> Point {
    let mut point = point.to_vec();
    point[index] = to;
    point
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognises_simple_numbers() {
        let first = |value: f64| guesses(value, 1e-9)[0].syntax().to_string();
        assert_eq!(first(22.0 / 13.0), "22/13");
        assert_eq!(first(-1e-12), "0");
        assert!(
            matches!(&guesses(-PI / 6.0, 1e-9)[0], Coordinate::PiTimes(turns) if *turns == fraction(-1, 6))
        );
    }
}
