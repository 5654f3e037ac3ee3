//! A number that exists for certain: exact while it can be, else a finite ball.

mod decimal;

use std::cmp::Ordering;
use std::sync::Arc;

use crate::integer::BitTest;
use crate::{Ball, ComplexBall, Integer, Magnitude, Rational, RealAlgebraic};

#[derive(Clone, Debug)]
pub struct Value(pub(crate) Form);

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Rational(Rational),
    /// Never rational.
    Scaled(Scaled),
    /// Never rational.
    Algebraic(RealAlgebraic),
    Ball(ComplexBall, Option<Arc<Origin>>),
}

/// `(re + im*i) * pi^pi`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaled {
    pub re: Rational,
    pub im: Rational,
    pub pi: i64,
}

/// What a ball was made from, so that `log(e^2)` is 2 and `sin(asin(x))` is `x`.
#[derive(Debug)]
pub(crate) enum Origin {
    /// `factor * exp(power)`, with an exact power.
    Exp {
        factor: Rational,
        power: Value,
    },
    Log(Value),
    Asin(Value),
}

static ZERO: Value = Value::ZERO;

impl From<Rational> for Value {
    fn from(value: Rational) -> Self {
        Self(Form::Rational(value))
    }
}

impl From<Integer> for Value {
    fn from(value: Integer) -> Self {
        Rational::from(value).into()
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Rational::from(value).into()
    }
}

impl From<Scaled> for Value {
    fn from(value: Scaled) -> Self {
        if value.im.is_zero() && (value.pi == 0 || value.re.is_zero()) {
            value.re.into()
        } else {
            Self(Form::Scaled(value))
        }
    }
}

pub(crate) fn fraction(top: i64, bottom: u64) -> Rational {
    Rational::from_parts(top.into(), bottom.into())
}

/// The length of the numerator and the denominator together.
pub(crate) fn height(value: &Rational) -> usize {
    value.numerator().bit_len() + value.denominator().bit_len()
}

impl Value {
    pub const ZERO: Self = Self(Form::Rational(Rational::ZERO));
    pub const ONE: Self = Self(Form::Rational(Rational::ONE));

    pub fn gaussian(re: Rational, im: Rational) -> Self {
        Scaled { re, im, pi: 0 }.into()
    }

    pub fn pi_times(re: Rational) -> Self {
        Scaled {
            re,
            im: Rational::ZERO,
            pi: 1,
        }
        .into()
    }

    pub fn algebraic(value: RealAlgebraic) -> Self {
        match value.as_rational() {
            Some(rational) => rational.clone().into(),
            None => Self(Form::Algebraic(value)),
        }
    }

    /// Some number in `ball`; `None` if that is indeterminate.
    ///
    /// An outcome at a point of such values holds for every number in them.
    pub fn from_ball(ball: ComplexBall) -> Option<Self> {
        if ball.re.is_exact() && ball.on_real_axis() {
            let size = ball.re.abs_upper();
            if size.is_zero() || size.exponent().abs() < 64 {
                return ball.re.midpoint_rational().map(Self::from);
            }
        }
        ball.is_finite().then_some(Self(Form::Ball(ball, None)))
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        match &self.0 {
            Form::Rational(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<&Integer> {
        self.as_rational()
            .filter(|value| value.is_int())
            .map(Rational::numerator)
    }

    pub(crate) fn as_i64(&self) -> Option<i64> {
        i64::try_from(self.as_integer()?).ok()
    }

    /// The value, if it is held as a rational or a real algebraic number.
    pub fn to_algebraic(&self) -> Option<RealAlgebraic> {
        match &self.0 {
            Form::Rational(value) => Some(value.clone().into()),
            Form::Algebraic(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// The real and imaginary parts, if both are held as rationals.
    pub fn to_gaussian(&self) -> Option<(Rational, Rational)> {
        self.to_scaled()
            .filter(|value| value.pi == 0)
            .map(|value| (value.re, value.im))
    }

    /// `q`, if the value is held as `q*pi`.
    pub fn to_pi_multiple(&self) -> Option<Rational> {
        match &self.0 {
            Form::Rational(value) if value.is_zero() => Some(Rational::ZERO),
            Form::Scaled(value) if value.pi == 1 && value.im.is_zero() => Some(value.re.clone()),
            _ => None,
        }
    }

    pub(crate) fn to_scaled(&self) -> Option<Scaled> {
        match &self.0 {
            Form::Rational(re) => Some(Scaled {
                re: re.clone(),
                im: Rational::ZERO,
                pi: 0,
            }),
            Form::Scaled(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub(crate) fn origin(&self) -> Option<&Origin> {
        match &self.0 {
            Form::Ball(_, origin) => origin.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn made_from(self, origin: Option<Origin>) -> Self {
        match self.0 {
            Form::Ball(ball, _) => Self(Form::Ball(ball, origin.map(Arc::new))),
            _ => self,
        }
    }

    /// The value as `factor * exp(power)`, if it is known in that form.
    pub(crate) fn to_exponential(&self) -> Option<(&Rational, &Self)> {
        match self.origin() {
            Some(Origin::Exp { factor, power }) => Some((factor, power)),
            _ => Some((self.as_rational()?, &ZERO)),
        }
    }

    pub fn is_exact(&self) -> bool {
        !matches!(self.0, Form::Ball(..))
    }

    /// `Some` is certain, here and in the next three.
    pub fn is_real(&self) -> Option<bool> {
        match &self.0 {
            Form::Rational(_) | Form::Algebraic(_) => Some(true),
            Form::Scaled(value) => Some(value.im.is_zero()),
            Form::Ball(ball, _) => ball.im.sign().map(Ordering::is_eq),
        }
    }

    pub fn is_zero(&self) -> Option<bool> {
        match &self.0 {
            Form::Rational(value) => Some(value.is_zero()),
            Form::Ball(ball, _) if ball.contains_zero() => None,
            _ => Some(false),
        }
    }

    pub fn is_integer(&self) -> Option<bool> {
        match &self.0 {
            Form::Rational(value) => Some(value.is_int()),
            Form::Ball(ball, _) if ball.im.contains_zero() && ball.re.may_be_integer() => {
                (ball.radius().is_zero() && ball.re.floor().is_some()).then_some(true)
            }
            _ => Some(false),
        }
    }

    /// `None` if the sign is not known, or the value not real.
    pub fn sign(&self) -> Option<Ordering> {
        let (low, high) = self.end_signs()?;
        (low == high).then_some(low)
    }

    /// The least and the greatest sign that a certainly real value may have.
    pub fn end_signs(&self) -> Option<(Ordering, Ordering)> {
        let sign = match &self.0 {
            Form::Rational(value) => value.numerator().cmp(&Integer::ZERO),
            Form::Algebraic(value) => value.sign(),
            Form::Scaled(value) if value.im.is_zero() => value.re.numerator().cmp(&Integer::ZERO),
            Form::Ball(ball, _) if ball.on_real_axis() => return Some(ball.re.end_signs()),
            _ => return None,
        };
        Some((sign, sign))
    }

    /// The real and imaginary parts, roughly.
    pub fn approx(&self) -> (f64, f64) {
        match &self.0 {
            Form::Rational(value) if height(value) < 100 => {
                return (crate::literal::float_of(value), 0.0);
            }
            Form::Ball(ball, _) => return (ball.re.to_f64(), ball.im.to_f64()),
            _ => {}
        }
        let ball = self.enclose(80);
        (ball.re.to_f64(), ball.im.to_f64())
    }

    /// An upper bound on `log2` of the absolute value, apart from the rounding of an `f64`.
    pub fn log2_upper(&self) -> f64 {
        match &self.0 {
            Form::Ball(ball, _) => ball.abs_upper().log2(),
            _ => self.enclose(48).abs_upper().log2(),
        }
    }

    /// `log2` of the radius; minus infinity for an exact value.
    pub fn log2_radius(&self) -> f64 {
        match &self.0 {
            Form::Ball(ball, _) => ball.radius().log2(),
            _ => f64::NEG_INFINITY,
        }
    }

    /// `log2` of the absolute value to within a few, cheaply; `None` if the value may be zero.
    pub(crate) fn scale(&self) -> Option<i128> {
        match &self.0 {
            Form::Rational(value) => (!value.is_zero()).then(|| {
                value.numerator().bit_len() as i128 - value.denominator().bit_len() as i128
            }),
            Form::Ball(ball, _) => {
                let size = ball.re.abs_upper().max(ball.im.abs_upper()).exponent();
                // An underflow holds zero only because it is too small to hold apart from it.
                (!ball.contains_zero() || size < i128::from(i64::MIN)).then_some(size)
            }
            _ => Some(self.enclose(32).abs_upper().exponent()),
        }
    }

    /// A ball with working precision `bits`, as narrow as that if the value is exact.
    pub fn enclose(&self, bits: usize) -> ComplexBall {
        match &self.0 {
            Form::Rational(value) => ComplexBall::from_rational(value, bits),
            Form::Scaled(Scaled { re, im, pi }) => {
                let value =
                    ComplexBall::new(Ball::from_rational(re, bits), Ball::from_rational(im, bits));
                if *pi == 0 {
                    value
                } else {
                    (value * ComplexBall::pi(bits + 16).powi(*pi)).rounded(bits)
                }
            }
            Form::Algebraic(value) => {
                let (low, high) = value.bounds(bits);
                let width: Magnitude = Ball::from_rational(&(high - &low), 32).abs_upper();
                Ball::from_rational(&low, bits).widened(width).into()
            }
            Form::Ball(ball, _) => ball.clone().with_bits(bits),
        }
    }

    pub fn neg(&self) -> Self {
        Self(match &self.0 {
            Form::Rational(value) => Form::Rational(-value),
            Form::Scaled(value) => Form::Scaled(Scaled {
                re: -&value.re,
                im: -&value.im,
                pi: value.pi,
            }),
            Form::Algebraic(value) => Form::Algebraic(value.neg()),
            Form::Ball(ball, _) => {
                let origin = self.to_exponential().map(|(factor, power)| Origin::Exp {
                    factor: -factor,
                    power: power.clone(),
                });
                Form::Ball(-ball, origin.map(Arc::new))
            }
        })
    }

    /// The real and the imaginary part.
    pub fn parts(&self) -> (Self, Self) {
        match &self.0 {
            Form::Scaled(Scaled { re, im, pi }) => {
                let part = |re: &Rational| {
                    Scaled {
                        re: re.clone(),
                        im: Rational::ZERO,
                        pi: *pi,
                    }
                    .into()
                };
                (part(re), part(im))
            }
            Form::Ball(ball, _) if !ball.on_real_axis() => {
                let part = |part: &Ball| {
                    if part.is_exact_zero() {
                        Self::ZERO
                    } else {
                        Self(Form::Ball(part.clone().into(), None))
                    }
                };
                (part(&ball.re), part(&ball.im))
            }
            _ => (self.clone(), Self::ZERO),
        }
    }
}
