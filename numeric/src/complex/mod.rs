//! Complex balls: rectangles, as a real ball for each part.
//!
//! A part that is exactly zero stays so wherever the mathematics allows. That is what places a
//! value on a branch cut, and not merely near it.

mod elementary;

use std::ops::Neg;

use crate::ball::{Ball, Magnitude, operators};
use crate::{Integer, Rational};

#[derive(Clone, Debug)]
pub struct ComplexBall {
    pub re: Ball,
    pub im: Ball,
}

operators!(ComplexBall);

impl From<Ball> for ComplexBall {
    fn from(re: Ball) -> Self {
        Self::new(re, Ball::ZERO)
    }
}

impl From<i64> for ComplexBall {
    fn from(value: i64) -> Self {
        Ball::from(value).into()
    }
}

impl Neg for ComplexBall {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            re: -self.re,
            im: -self.im,
        }
    }
}

impl Neg for &ComplexBall {
    type Output = ComplexBall;
    fn neg(self) -> ComplexBall {
        -self.clone()
    }
}

impl ComplexBall {
    pub const ZERO: Self = Self {
        re: Ball::ZERO,
        im: Ball::ZERO,
    };
    pub const INDETERMINATE: Self = Self {
        re: Ball::INDETERMINATE,
        im: Ball::INDETERMINATE,
    };

    #[inline]
    pub fn new(re: Ball, im: Ball) -> Self {
        if !re.is_finite() || !im.is_finite() {
            return Self::INDETERMINATE;
        }
        let bits = re.bits().max(im.bits());
        Self {
            re: re.with_bits(bits),
            im: im.with_bits(bits),
        }
    }

    pub fn imaginary(im: Ball) -> Self {
        Self::new(Ball::ZERO, im)
    }

    pub fn from_integer(value: impl Into<Integer>, bits: usize) -> Self {
        Ball::from_integer(value, bits).into()
    }

    pub fn from_rational(value: &Rational, bits: usize) -> Self {
        Ball::from_rational(value, bits).into()
    }

    pub fn pi(bits: usize) -> Self {
        Ball::pi(bits).into()
    }

    pub fn bits(&self) -> usize {
        self.re.bits().max(self.im.bits())
    }

    fn map(self, change: impl Fn(Ball) -> Ball) -> Self {
        Self::new(change(self.re), change(self.im))
    }

    /// The same set, with another working precision.
    pub fn with_bits(self, bits: usize) -> Self {
        self.map(|part| part.with_bits(bits))
    }

    /// The same set, with more working precision.
    pub fn guarded(&self, extra: usize) -> Self {
        self.clone().with_bits(self.bits() + extra)
    }

    pub fn rounded(self, bits: usize) -> Self {
        self.map(|part| part.rounded(bits))
    }

    /// Times `2^shift`.
    pub fn scaled(self, shift: i128) -> Self {
        self.map(|part| part.scaled(shift))
    }

    /// Widens both parts.
    pub fn widened(self, error: Magnitude) -> Self {
        self.map(|part| part.widened(error))
    }

    pub fn midpoint(&self) -> Self {
        Self::new(self.re.midpoint(), self.im.midpoint())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.re.union(&other.re), self.im.union(&other.im))
    }

    /// An upper bound on the distance from the midpoint.
    pub fn radius(&self) -> Magnitude {
        hypotenuse(self.re.radius(), self.im.radius())
    }

    pub fn is_finite(&self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    /// Whether the imaginary part is exactly zero.
    pub fn on_real_axis(&self) -> bool {
        self.im.is_exact_zero()
    }

    pub fn is_exact_zero(&self) -> bool {
        self.re.is_exact_zero() && self.im.is_exact_zero()
    }

    pub fn contains_zero(&self) -> bool {
        self.re.contains_zero() && self.im.contains_zero()
    }

    pub fn abs_upper(&self) -> Magnitude {
        hypotenuse(self.re.abs_upper(), self.im.abs_upper())
    }

    pub fn abs_lower(&self) -> Magnitude {
        let (re, im) = (self.re.abs_lower(), self.im.abs_lower());
        if re.is_zero() || im.is_zero() {
            return re.max(im);
        }
        // The sum was rounded up, by less than the part taken off.
        let sum = re.mul_down(re) + im.mul_down(im);
        if sum.is_finite() {
            sum.sub_down(sum.scaled(-30)).sqrt_down()
        } else {
            re.max(im)
        }
    }

    pub fn conjugate(&self) -> Self {
        Self::new(self.re.clone(), -&self.im)
    }

    pub fn times_i(self) -> Self {
        Self::new(-self.im, self.re)
    }

    pub fn over_i(self) -> Self {
        Self::new(self.im, -self.re)
    }

    /// The square of the absolute value.
    pub fn norm(&self) -> Ball {
        (self.re.square() + self.im.square()).nonnegative_part()
    }

    pub fn abs(&self) -> Ball {
        if self.on_real_axis() {
            self.re.abs()
        } else if self.re.is_exact_zero() {
            self.im.abs()
        } else {
            self.norm().sqrt()
        }
    }

    pub fn arg(&self) -> Ball {
        self.im.atan2(&self.re)
    }

    fn plus(&self, other: &Self) -> Self {
        if self.on_real_axis() && other.on_real_axis() {
            return (&self.re + &other.re).into();
        }
        Self::new(&self.re + &other.re, &self.im + &other.im)
    }

    fn minus(&self, other: &Self) -> Self {
        if self.on_real_axis() && other.on_real_axis() {
            return (&self.re - &other.re).into();
        }
        Self::new(&self.re - &other.re, &self.im - &other.im)
    }

    fn times(&self, other: &Self) -> Self {
        match (self.on_real_axis(), other.on_real_axis()) {
            (true, true) => (&self.re * &other.re).into(),
            (true, false) => other.times(self),
            (false, true) => Self::new(&self.re * &other.re, &self.im * &other.re),
            (false, false) => Self::new(
                &self.re * &other.re - &self.im * &other.im,
                &self.re * &other.im + &self.im * &other.re,
            ),
        }
    }

    fn over(&self, other: &Self) -> Self {
        if other.on_real_axis() {
            if self.on_real_axis() {
                return (&self.re / &other.re).into();
            }
            return Self::new(&self.re / &other.re, &self.im / &other.re);
        }
        if other.re.is_exact_zero() {
            return Self::new(&self.im / &other.im, -(&self.re / &other.im));
        }
        let divisor = other.clone().with_bits(self.bits().max(other.bits()));
        let (top, norm) = (self * divisor.conjugate(), divisor.norm());
        Self::new(top.re / &norm, top.im / norm)
    }

    pub fn recip(&self) -> Self {
        1 / self
    }

    pub fn square(&self) -> Self {
        if self.on_real_axis() {
            return self.re.square().into();
        }
        Self::new(
            self.re.square() - self.im.square(),
            (&self.re * &self.im).scaled(1),
        )
    }

    /// By repeated squaring; `0^0` is 1.
    pub fn powi(&self, exponent: i64) -> Self {
        if self.on_real_axis() || !self.is_finite() {
            return self.re.powi(exponent).into();
        }
        let count = exponent.unsigned_abs();
        let length = 64 - count.leading_zeros();
        let base = self.guarded(2 * length as usize + 2);
        let mut power = Self::from(1);
        for place in (0..length).rev() {
            power = power.square();
            if count >> place & 1 == 1 {
                power = power * &base;
            }
        }
        if exponent < 0 { power.recip() } else { power }.rounded(self.bits())
    }
}

fn hypotenuse(a: Magnitude, b: Magnitude) -> Magnitude {
    if a.is_zero() || b.is_zero() {
        a.max(b)
    } else {
        (a * a + b * b).sqrt().min(a + b)
    }
}
