//! Interval arithmetic in hardware floats with infinite ends (Moore, "Interval Analysis", 1966).
//!
//! A range covers the values that an expression takes where it is defined and real.

mod enclose;
mod special;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use veracas_numeric::Rational;
use veracas_parser::Function;

pub(super) use enclose::Ranges;
pub(super) use special::is_continuous;

const INFINITY: f64 = f64::INFINITY;
/// Far more than the error of any platform's elementary functions.
const LIBRARY_ERROR: f64 = 1e-14;

#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    /// Zero is not a value, even if it is an end.
    pub nonzero: bool,
    /// Defined and continuous at every point.
    pub continuous: bool,
}

impl Range {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const UNKNOWN: Self = Self::ALL.broken();
    const EMPTY: Self = Self::new(INFINITY, -INFINITY).broken();

    pub const fn new(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            nonzero: false,
            continuous: true,
        }
    }

    pub const fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn of(value: &Rational) -> Self {
        let near = value.to_f64().value();
        if Rational::try_from(near).is_ok_and(|exact| exact == *value) {
            return Self::point(near);
        }
        Self {
            nonzero: true,
            ..Self::new(near.next_down(), near.next_up())
        }
    }

    const fn broken(self) -> Self {
        Self {
            continuous: false,
            ..self
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_bounded(self) -> bool {
        self.low > -INFINITY && self.high < INFINITY
    }

    pub fn is_positive(self) -> bool {
        self.low > 0.0 || (self.low == 0.0 && self.nonzero)
    }

    pub fn is_negative(self) -> bool {
        self.neg().is_positive()
    }

    pub fn avoids_zero(self) -> bool {
        self.nonzero || self.low > 0.0 || self.high < 0.0
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            nonzero: self.nonzero || other.nonzero,
            continuous: self.continuous,
        }
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high)).broken()
    }

    pub fn neg(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    pub fn add(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let upper_sum = |a: f64, b: f64| {
            let sum = a + b;
            if sum - a == b && sum - b == a {
                sum
            } else {
                sum.next_up()
            }
        };
        let rises = |a: Self, b: Self| a.is_positive() && b.low >= 0.0;
        let one_sided = |a: Self, b: Self| rises(a, b) || rises(b, a);
        Self {
            low: -upper_sum(-self.low, -other.low),
            high: upper_sum(self.high, other.high),
            nonzero: one_sided(self, other) || one_sided(self.neg(), other.neg()),
            continuous: self.continuous && other.continuous,
        }
    }

    pub fn mul(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let mut product = Self::EMPTY;
        for a in [self.low, self.high] {
            for b in [other.low, other.high] {
                let corner = match a * b {
                    _ if a == 0.0 || b == 0.0 => Self::point(0.0),
                    exact if a.abs() == 1.0 || b.abs() == 1.0 => Self::point(exact),
                    rounded => around(rounded, 0.0),
                };
                product = product.hull(corner);
            }
        }
        Self {
            nonzero: self.avoids_zero() && other.avoids_zero(),
            continuous: self.continuous && other.continuous,
            ..product
        }
    }

    pub fn recip(self) -> Self {
        let result = match self {
            _ if self.is_empty() || (self.low == 0.0 && self.high == 0.0) => return Self::EMPTY,
            _ if self.low >= 0.0 => self.neg().rising(|x| 1.0 / x.abs(), f64::NAN),
            _ if self.high <= 0.0 => return self.neg().recip().neg(),
            _ => Self::UNKNOWN,
        };
        Self {
            nonzero: true,
            continuous: result.continuous && self.avoids_zero(),
            ..result
        }
    }

    fn abs(self) -> Self {
        match self {
            _ if self.low >= 0.0 => self,
            _ if self.high <= 0.0 => self.neg(),
            _ => Self {
                low: 0.0,
                high: self.high.max(-self.low),
                ..self
            },
        }
    }

    /// Through a strictly increasing function that vanishes only at `root`, if anywhere.
    fn rising(self, function: impl Fn(f64) -> f64, root: f64) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let at = |x: f64| {
            if x == root {
                Self::point(0.0)
            } else {
                around(function(x), LIBRARY_ERROR)
            }
        };
        let nonzero = root.is_nan() || (root == 0.0 && self.avoids_zero());
        Self {
            low: at(self.low).low,
            high: at(self.high).high,
            nonzero,
            ..self
        }
    }

    /// The part inside a closed domain.
    fn within(self, low: f64, high: f64) -> Self {
        let inside = self.meet(Self::new(low, high));
        if low <= self.low && self.high <= high {
            inside
        } else {
            inside.broken()
        }
    }

    fn exp(self) -> Self {
        self.rising(f64::exp, f64::NAN)
    }

    fn log(self) -> Self {
        if self.high <= 0.0 {
            return Self::EMPTY;
        }
        let result = self.within(0.0, INFINITY).rising(f64::ln, 1.0);
        if self.is_positive() {
            result
        } else {
            result.broken()
        }
    }

    fn power(self, exponent: Self) -> Self {
        if exponent.low == exponent.high && exponent.low.fract() == 0.0 {
            let n = exponent.low.abs();
            let base = if n % 2.0 == 0.0 { self.abs() } else { self };
            let raised = base.rising(|x| x.abs().powf(n).copysign(x), 0.0);
            return match exponent.low {
                0.0 => Self {
                    continuous: self.continuous,
                    ..Self::point(1.0)
                },
                ..0.0 => raised.recip(),
                _ => raised,
            };
        }
        let mut result = self.log().mul(exponent).exp();
        if self.low <= 0.0 && 0.0 <= self.high && !self.nonzero && exponent.high >= 0.0 {
            let continuous =
                self.continuous && exponent.continuous && self.low == 0.0 && exponent.low > 0.0;
            let at_zero = Self::new(0.0, if exponent.avoids_zero() { 0.0 } else { 1.0 });
            result = Self {
                continuous,
                ..result.hull(at_zero)
            };
        }
        if self.low < 0.0 && exponent.low.ceil() <= exponent.high {
            let size = self.neg().log().mul(exponent).exp();
            let avoids = self.avoids_zero();
            result = Self {
                nonzero: avoids,
                ..result.hull(size).hull(size.neg())
            };
        }
        result
    }

    /// Whether it may hold `phase + k*period` for an integer `k`.
    fn meets_lattice(self, phase: f64, period: f64) -> bool {
        let slack = LIBRARY_ERROR * (1.0 + self.low.abs().max(self.high.abs()));
        !self.is_bounded()
            || ((self.low - phase) / period - slack).ceil() <= (self.high - phase) / period + slack
    }

    /// `crest` is where the sine or cosine is 1.
    fn wave(self, function: fn(f64) -> f64, crest: f64) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let at = |x: f64| {
            if x == 0.0 {
                Self::point(function(x))
            } else {
                around(function(x), LIBRARY_ERROR)
            }
        };
        let ends = at(self.low).hull(at(self.high));
        let low = if self.meets_lattice(crest + PI, TAU) {
            -1.0
        } else {
            ends.low.max(-1.0)
        };
        let high = if self.meets_lattice(crest, TAU) {
            1.0
        } else {
            ends.high.min(1.0)
        };
        Self {
            low,
            high,
            nonzero: false,
            ..self
        }
    }

    fn steps(self, function: fn(f64) -> f64) -> Self {
        let (low, high) = (function(self.low), function(self.high));
        Self {
            low,
            high,
            nonzero: false,
            continuous: self.continuous && low == high,
        }
    }

    fn unary(self, function: Function) -> Option<Self> {
        use Function as F;
        let of = |function| self.unary(function);
        let sign = |x: f64| if x == 0.0 { 0.0 } else { x.signum() };
        Some(match function {
            F::Cbrt => self.rising(f64::cbrt, 0.0),
            F::Log => self.log(),
            F::Sin => self.wave(f64::sin, FRAC_PI_2),
            F::Cos => self.wave(f64::cos, 0.0),
            F::Tan => of(F::Sin)?.mul(of(F::Cos)?.recip()),
            F::Cot => of(F::Cos)?.mul(of(F::Sin)?.recip()),
            F::Sec => of(F::Cos)?.recip(),
            F::Csc => of(F::Sin)?.recip(),
            F::Asin => self.within(-1.0, 1.0).rising(f64::asin, 0.0),
            F::Acos => self.within(-1.0, 1.0).neg().rising(|x| (-x).acos(), -1.0),
            F::Atan => self.rising(f64::atan, 0.0),
            F::Acot if self.avoids_zero() => self.recip().unary(F::Atan)?,
            F::Acot => Self::ALL.unary(F::Atan)?.broken(),
            F::Asec => self.recip().unary(F::Acos)?,
            F::Acsc => self.recip().unary(F::Asin)?,
            F::Sinh => self.rising(f64::sinh, 0.0),
            F::Cosh => self.abs().rising(f64::cosh, f64::NAN),
            F::Tanh => self.rising(f64::tanh, 0.0).meet(Self::new(-1.0, 1.0)),
            F::Coth => of(F::Tanh)?.recip(),
            F::Sech => of(F::Cosh)?.recip(),
            F::Csch => of(F::Sinh)?.recip(),
            F::Abs => self.abs(),
            F::Re | F::Conjugate => self,
            F::Sign => self.steps(sign),
            F::Heaviside => of(F::Sign)?.add(Self::point(1.0)).mul(Self::point(0.5)),
            F::Floor => self.steps(f64::floor),
            F::Ceiling => self.steps(f64::ceil),
            F::Trunc => self.steps(f64::trunc),
            F::Round => self.steps(f64::round),
            _ => return None,
        })
    }
}

/// Covers the true value behind a rounded one, and keeps its sign.
fn around(value: f64, error: f64) -> Range {
    let size = value.abs();
    let range = Range::new(
        (size * (1.0 - error)).next_down().clamp(0.0, f64::MAX),
        (size * (1.0 + error)).next_up(),
    );
    if value.is_sign_negative() {
        range.neg()
    } else {
        range
    }
}
