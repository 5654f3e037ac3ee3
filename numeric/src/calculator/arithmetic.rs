//! Sums, products, quotients and comparisons of values.

use std::cmp::Ordering;

use veracas_parser::Relation;

use super::{Calculator, Computed, Failure, nonzero, require};
use crate::value::{Form, Origin, Scaled, height};
use crate::{Budget, Exhausted, Rational, RealAlgebraic, Value};

/// Higher powers of pi are not kept exact.
pub(super) const MAX_PI_POWER: i64 = 1 << 10;

type AlgebraicOperation =
    fn(&RealAlgebraic, &RealAlgebraic, &Budget) -> Result<Option<RealAlgebraic>, Exhausted>;

impl Calculator<'_> {
    fn fits(&self, value: &Rational) -> bool {
        height(value) <= self.exact_limit(value.is_int())
    }

    /// Turns an exact value into a ball once it has grown too long.
    pub(super) fn kept(&self, value: impl Into<Value>) -> Computed {
        let value = value.into();
        let fits = match &value.0 {
            Form::Rational(value) => self.fits(value),
            Form::Scaled(value) => {
                self.fits(&value.re) && self.fits(&value.im) && value.pi.abs() <= MAX_PI_POWER
            }
            _ => true,
        };
        if fits {
            Ok(value)
        } else {
            self.inexact(self.ball(&value))
        }
    }

    fn algebraically(
        &self,
        a: &Value,
        b: &Value,
        operation: AlgebraicOperation,
    ) -> Computed<Option<Value>> {
        if self.effort.exactness
            && let (Some(a), Some(b)) = (a.to_algebraic(), b.to_algebraic())
        {
            return Ok(operation(&a, &b, self.budget)?.map(Value::algebraic));
        }
        Ok(None)
    }

    pub fn add(&self, a: &Value, b: &Value) -> Computed {
        match (&a.0, &b.0) {
            (Form::Ball(x, _), Form::Ball(y, _)) => return self.inexact(x + y),
            (Form::Rational(x), Form::Rational(y)) => return self.kept(x + y),
            (Form::Rational(x), _) if x.is_zero() => return Ok(b.clone()),
            (_, Form::Rational(y)) if y.is_zero() => return Ok(a.clone()),
            (Form::Ball(x, _), _) => return self.inexact(x + self.ball(b)),
            (_, Form::Ball(y, _)) => return self.inexact(self.ball(a) + y),
            _ => {}
        }
        if let (Some(x), Some(y)) = (a.to_scaled(), b.to_scaled())
            && x.pi == y.pi
        {
            return self.kept(Scaled {
                re: x.re + y.re,
                im: x.im + y.im,
                pi: x.pi,
            });
        }
        match self.algebraically(a, b, RealAlgebraic::add)? {
            Some(sum) => Ok(sum),
            None => self.inexact(self.ball(a) + self.ball(b)),
        }
    }

    pub fn sub(&self, a: &Value, b: &Value) -> Computed {
        self.add(a, &b.neg())
    }

    /// Remembers a product or quotient of terms like `2*exp(3)` as one such term.
    fn merge_exponentials(&self, result: Value, a: &Value, b: &Value, divide: bool) -> Computed {
        let (false, Some((p, x)), Some((q, y))) =
            (result.is_exact(), a.to_exponential(), b.to_exponential())
        else {
            return Ok(result);
        };
        let (factor, power) = if divide {
            (p / q, self.sub(x, y)?)
        } else {
            (p * q, self.add(x, y)?)
        };
        if power.is_zero() == Some(true) {
            return self.kept(factor);
        }
        let keep = power.is_exact() && self.fits(&factor);
        Ok(result.made_from(keep.then_some(Origin::Exp { factor, power })))
    }

    pub fn mul(&self, a: &Value, b: &Value) -> Computed {
        self.merge_exponentials(self.product(a, b)?, a, b, false)
    }

    fn product(&self, a: &Value, b: &Value) -> Computed {
        match (&a.0, &b.0) {
            (Form::Ball(x, _), Form::Ball(y, _)) => return self.inexact(x * y),
            (Form::Rational(x), Form::Rational(y)) => return self.kept(x * y),
            (Form::Rational(x), _) if x.is_one() => return Ok(b.clone()),
            (_, Form::Rational(y)) if y.is_one() => return Ok(a.clone()),
            (Form::Ball(x, _), _) => return self.inexact(x * self.ball(b)),
            (_, Form::Ball(y, _)) => return self.inexact(self.ball(a) * y),
            _ => {}
        }
        if let (Some(x), Some(y)) = (a.to_scaled(), b.to_scaled()) {
            return self.kept(Scaled {
                re: &x.re * &y.re - &x.im * &y.im,
                im: x.re * y.im + x.im * y.re,
                pi: x.pi + y.pi,
            });
        }
        match self.algebraically(a, b, RealAlgebraic::mul)? {
            Some(product) => Ok(product),
            None => self.inexact(self.ball(a) * self.ball(b)),
        }
    }

    pub fn recip(&self, value: &Value) -> Computed {
        nonzero(value)?;
        match &value.0 {
            Form::Rational(x) => return Ok((Rational::ONE / x).into()),
            Form::Scaled(Scaled { re, im, pi }) => {
                let norm = re.sqr() + im.sqr();
                return self.kept(Scaled {
                    re: re / &norm,
                    im: -im / norm,
                    pi: -pi,
                });
            }
            Form::Algebraic(x) if self.effort.exactness => {
                if let Some(inverse) = x.recip(self.budget)? {
                    return Ok(Value::algebraic(inverse));
                }
            }
            _ => {}
        }
        self.inexact(self.ball(value).recip())
    }

    pub fn div(&self, a: &Value, b: &Value) -> Computed {
        self.merge_exponentials(self.quotient(a, b)?, a, b, true)
    }

    fn quotient(&self, a: &Value, b: &Value) -> Computed {
        nonzero(b)?;
        match (&a.0, &b.0) {
            (Form::Ball(x, _), Form::Ball(y, _)) => self.inexact(x / y),
            (Form::Rational(x), Form::Rational(y)) => self.kept(x / y),
            (Form::Ball(..), _) | (_, Form::Ball(..)) => self.inexact(self.ball(a) / self.ball(b)),
            _ => self.mul(a, &self.recip(b)?),
        }
    }

    /// The least and the greatest sign that `a - b` may have. Undefined unless both are real.
    pub(super) fn order(&self, a: &Value, b: &Value) -> Computed<(Ordering, Ordering)> {
        if a.is_real() == Some(false) || b.is_real() == Some(false) {
            return Err(Failure::Undefined);
        }
        require(a.is_real().and(b.is_real()))?;
        let order = match (&a.0, &b.0) {
            (Form::Rational(x), Form::Rational(y)) => x.cmp(y),
            (Form::Algebraic(x), Form::Algebraic(y)) => x.cmp(y),
            (Form::Algebraic(x), Form::Rational(y)) => x.cmp_rational(y),
            (Form::Rational(x), Form::Algebraic(y)) => y.cmp_rational(x).reverse(),
            _ => return self.sub(a, b)?.end_signs().ok_or(Failure::Unknown),
        };
        Ok((order, order))
    }

    pub(super) fn equal(&self, a: &Value, b: &Value) -> Computed<bool> {
        match (&a.0, &b.0) {
            (Form::Rational(x), Form::Rational(y)) => Ok(x == y),
            (Form::Scaled(x), Form::Scaled(y)) => Ok(x == y),
            (Form::Algebraic(x), Form::Algebraic(y)) => Ok(x == y),
            // Pi is transcendental, so exact values of different forms differ.
            _ if a.is_exact() && b.is_exact() => Ok(false),
            _ => self.sub(a, b)?.is_zero().ok_or(Failure::Unknown),
        }
    }

    pub fn compare(&self, relation: Relation, a: &Value, b: &Value) -> Computed<bool> {
        let holds = match relation {
            Relation::Equal => return self.equal(a, b),
            Relation::NotEqual => return self.equal(a, b).map(|equal| !equal),
            Relation::Approx => return Err(Failure::Unknown),
            Relation::Less => Ordering::is_lt,
            Relation::LessEqual => Ordering::is_le,
            Relation::Greater => Ordering::is_gt,
            Relation::GreaterEqual => Ordering::is_ge,
        };
        let (low, high) = self.order(a, b)?;
        if holds(low) == holds(high) {
            Ok(holds(low))
        } else {
            Err(Failure::Unknown)
        }
    }
}
