//! Operations on values: exact where that is cheap, and otherwise on balls.
//!
//! This is where "undefined" is decided. Balls alone can only fail to give a result.

mod arithmetic;
mod circular;
mod counting;
mod powers;
mod refine;
mod steps;
mod transcendental;

use veracas_parser::Function;

use crate::value::fraction;
use crate::{Budget, ComplexBall, Effort, Exhausted, Field, Rational, Value};

/// Why there is no value. `Undefined` and `NotReal` are certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Undefined,
    NotReal,
    Unknown,
    Exhausted(Exhausted),
}

impl From<Exhausted> for Failure {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason)
    }
}

pub(crate) type Computed<T = Value> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub(crate) struct Calculator<'a> {
    pub field: Field,
    pub effort: Effort,
    pub budget: &'a Budget,
}

/// Goes on only if the condition for being defined certainly holds.
fn require(condition: Option<bool>) -> Computed<()> {
    match condition {
        Some(true) => Ok(()),
        Some(false) => Err(Failure::Undefined),
        None => Err(Failure::Unknown),
    }
}

fn nonzero(value: &Value) -> Computed<()> {
    require(value.is_zero().map(|zero| !zero))
}

fn half() -> Value {
    fraction(1, 2).into()
}

fn unit() -> Value {
    Value::gaussian(Rational::ZERO, Rational::ONE)
}

impl Calculator<'_> {
    /// The most bits that an exact integer, or else a fraction, grows to before it becomes a ball.
    fn exact_limit(&self, integer: bool) -> usize {
        let base = match (self.effort.exactness, integer) {
            (true, true) => 1 << 22,
            (true, false) => 1 << 18,
            (false, true) => 1 << 14,
            (false, false) => 1 << 10,
        };
        base + 8 * self.effort.bits
    }

    /// The most rounds that a sum or a recurrence may take.
    pub fn step_limit(&self) -> usize {
        self.effort.bits.clamp(128, 1024)
            * if self.effort.exactness {
                1 << 13
            } else {
                1 << 8
            }
    }

    fn ball(&self, value: &Value) -> ComplexBall {
        value.enclose(self.effort.bits)
    }

    /// A ball whose error is small absolutely too, as a periodic or growing function needs.
    fn argument(&self, value: &Value) -> ComplexBall {
        let whole_bits = if value.is_exact() {
            value.scale().unwrap_or(0).clamp(0, 1 << 16)
        } else {
            0
        };
        value
            .enclose(self.effort.bits + whole_bits as usize + 8)
            .with_bits(self.effort.bits)
    }

    pub fn inexact(&self, ball: impl Into<ComplexBall>) -> Computed {
        Value::from_ball(ball.into()).ok_or(Failure::Unknown)
    }

    /// Refuses a value outside the field.
    pub fn admit(&self, value: Value) -> Computed {
        match (self.field, value.is_real()) {
            (Field::Complex, _) | (_, Some(true)) => Ok(value),
            (_, Some(false)) => Err(Failure::NotReal),
            (_, None) => Err(Failure::Unknown),
        }
    }

    /// The result may be outside the field.
    pub fn call(&self, function: Function, args: &[&Value]) -> Computed {
        use Function as F;
        match (function, args) {
            (F::Sqrt, [x]) => self.root(x, 2),
            (F::Cbrt, [x]) => self.real_root(x, &3.into()),
            (F::RealRoot, [x, n]) => self.real_root(x, n),
            (F::Exp, [x]) => self.exp(x),
            (F::Log, [x]) => self.log(x),
            (F::Log, [x, base]) => self.log_to_base(x, base),
            (F::Sin | F::Cos | F::Tan | F::Cot | F::Sec | F::Csc, [x]) => {
                self.circular(function, x)
            }
            (F::Sinh | F::Cosh | F::Tanh | F::Coth | F::Sech | F::Csch, [x]) => {
                self.hyperbolic(function, x)
            }
            (F::Asin, [x]) => self.asin(x),
            (F::Acos, [x]) => self.acos(x),
            (F::Atan, [x]) => self.atan(x),
            (F::Asinh, [x]) => self.asinh(x),
            (F::Acosh, [x]) => self.acosh(x),
            (F::Atanh, [x]) => self.atanh(x),
            (F::Acsc, [x]) => self.asin(&self.recip(x)?),
            (F::Asec, [x]) => self.acos(&self.recip(x)?),
            (F::Acsch, [x]) => self.asinh(&self.recip(x)?),
            (F::Asech, [x]) => self.acosh(&self.recip(x)?),
            (F::Acot, [x]) if x.is_zero() == Some(true) => self.acos(x),
            (F::Acoth, [x]) if x.is_zero() == Some(true) => self.acosh(x),
            (F::Acot, [x]) => self.atan(&self.recip(x)?),
            (F::Acoth, [x]) => self.atanh(&self.recip(x)?),
            (F::Atan2, [y, x]) => self.atan2(y, x),
            (F::Abs, [x]) => self.abs(x),
            (F::Sign, [x]) => self.sign(x),
            (F::Re, [x]) => Ok(x.parts().0),
            (F::Im, [x]) => Ok(x.parts().1),
            (F::Arg, [x]) => self.arg(x),
            (F::Conjugate, [x]) => self.conjugate(x),
            (F::Heaviside, [x]) => self.heaviside(x),
            (F::Floor | F::Ceiling | F::Trunc | F::Round, [x]) => self.rounded(function, x),
            (F::Mod, [a, b]) => self.modulo(a, b),
            (F::Min | F::Max, _) => self.extreme(function == F::Max, args),
            (F::Gcd | F::Lcm, _) => self.common(function == F::Gcd, args),
            (F::Factorial, [x]) => self.factorial(x),
            (F::Factorial2, [x]) => self.double_factorial(x),
            (F::Binomial, [n, k]) => self.binomial(n, k),
            (F::Multinomial, _) => self.multinomial(args),
            (F::CatalanNumber, [n]) => self.catalan_number(n),
            (F::Stirling1 | F::Stirling2, [n, k]) => self.stirling(function == F::Stirling1, n, k),
            (F::Bell, [n]) => self.bell(n),
            (F::Partitions, [n]) => self.partitions(n),
            (F::Fibonacci | F::Lucas, [n]) => self.fibonacci(function == F::Lucas, n),
            (F::Harmonic, [n]) => self.harmonic(n),
            _ => self.transcendental(function, args),
        }
    }
}
