//! Real balls: a binary midpoint and a radius that together contain the true value.
//!
//! A ball carries its working precision, and an operation works at the larger of its operands'.
//! An infinite radius means that nothing is known, not even that the value exists: it is what a
//! function returns unless the whole ball is inside its domain.
//!
//! Reference: Johansson, "Arb", IEEE Trans. Computers 66 (2017).

mod arithmetic;
mod constants;
mod exponential;
mod fraction;
mod magnitude;
mod taylor;
mod trigonometric;

use std::cmp::Ordering;

pub(crate) use arithmetic::operators;
pub(crate) use constants::split;
pub use magnitude::{EXPONENT_LIMIT, Magnitude};

use crate::integer::{Abs, BitTest};
use crate::{Integer, Natural, Rational};

/// The least working precision.
const MIN_BITS: usize = 32;
/// Up to this precision any function is over in a moment, and a checkpoint would cost too much.
const CHECKPOINT_BITS: usize = 512;
/// Midpoints are written out as integers or rationals only up to this binary exponent.
const MAX_WRITTEN_EXPONENT: i128 = 1 << 24;

/// The numbers within `radius` of `mantissa * 2^exponent`.
#[derive(Clone, Debug)]
pub struct Ball {
    mantissa: Integer,
    exponent: i128,
    radius: Magnitude,
    bits: usize,
}

/// `value * 2^exponent`, overflowing to infinity and underflowing to zero.
fn scale_f64(value: f64, exponent: i128) -> f64 {
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    value * power(exponent / 2) * power(exponent - exponent / 2)
}

impl Ball {
    pub const ZERO: Self = Self {
        mantissa: Integer::ZERO,
        exponent: 0,
        radius: Magnitude::ZERO,
        bits: MIN_BITS,
    };
    pub const INDETERMINATE: Self = Self {
        mantissa: Integer::ZERO,
        exponent: 0,
        radius: Magnitude::INFINITE,
        bits: MIN_BITS,
    };

    /// Cuts the mantissa to `bits`, and keeps the exponent in range.
    #[inline]
    fn new(mut mantissa: Integer, mut exponent: i128, mut radius: Magnitude, bits: usize) -> Self {
        let bits = bits.max(MIN_BITS);
        if bits > CHECKPOINT_BITS {
            veracas_parser::halt::checkpoint();
        }
        let length = mantissa.bit_len();
        let top = exponent + length as i128;
        if !radius.is_finite() || (length > 0 && top >= EXPONENT_LIMIT) {
            return Self::INDETERMINATE;
        }
        if length == 0 {
            exponent = 0;
        } else if top <= -EXPONENT_LIMIT {
            radius = radius + Magnitude::power_of_two(top);
            (mantissa, exponent) = (Integer::ZERO, 0);
        } else if length > bits {
            let dropped = length - bits;
            exponent += dropped as i128;
            if mantissa.trailing_zeros() < Some(dropped) {
                radius = radius + Magnitude::power_of_two(exponent);
            }
            let (sign, size) = mantissa.into_parts();
            mantissa = Integer::from_parts(sign, size >> dropped);
        }
        Self {
            mantissa,
            exponent,
            radius,
            bits,
        }
    }

    pub fn from_integer(value: impl Into<Integer>, bits: usize) -> Self {
        Self::new(value.into(), 0, Magnitude::ZERO, bits)
    }

    pub fn from_rational(value: &Rational, bits: usize) -> Self {
        let top = Self::from_integer(value.numerator().clone(), bits + 8);
        if value.is_int() {
            return top.rounded(bits);
        }
        (top / Self::from_integer(value.denominator().clone(), bits + 8)).rounded(bits)
    }

    /// Exactly `value`; indeterminate if that is not finite.
    pub fn from_f64(value: f64, bits: usize) -> Self {
        if !value.is_finite() {
            return Self::INDETERMINATE;
        }
        let field = (value.to_bits() >> 52 & 0x7ff) as i64;
        let fraction = (value.to_bits() & ((1 << 52) - 1)) as i64;
        let size = if field == 0 {
            fraction
        } else {
            fraction | 1 << 52
        };
        let mantissa = if value < 0.0 { -size } else { size };
        Self::new(
            mantissa.into(),
            i128::from(field.max(1) - 1075),
            Magnitude::ZERO,
            64,
        )
        .with_bits(bits)
    }

    /// Exactly `value`.
    pub fn from_magnitude(value: Magnitude, bits: usize) -> Self {
        if !value.is_finite() {
            return Self::INDETERMINATE;
        }
        let (mantissa, exponent) = value.parts();
        Self::new(mantissa.into(), exponent, Magnitude::ZERO, bits)
    }

    /// Contains every number from `low` to `high`.
    pub fn between(low: &Rational, high: &Rational, bits: usize) -> Self {
        Self::from_rational(low, bits).union(&Self::from_rational(high, bits))
    }

    /// The interval from 0 to `high`.
    pub fn up_to(high: Magnitude, bits: usize) -> Self {
        // Staying clear of underflow keeps the lower end at exactly 0.
        let half = high
            .scaled(-1)
            .max(Magnitude::power_of_two(64 - EXPONENT_LIMIT));
        Self::from_magnitude(half, bits).widened(half)
    }

    /// The interval from `-radius` to `radius`.
    pub fn around_zero(radius: Magnitude, bits: usize) -> Self {
        Self::new(Integer::ZERO, 0, radius, bits)
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The same set, with another working precision.
    pub fn with_bits(mut self, bits: usize) -> Self {
        self.bits = bits.max(MIN_BITS);
        self
    }

    pub fn rounded(self, bits: usize) -> Self {
        Self::new(self.mantissa, self.exponent, self.radius, bits)
    }

    pub fn widened(self, error: Magnitude) -> Self {
        let radius = self.radius + error;
        if radius.is_finite() {
            Self { radius, ..self }
        } else {
            Self::INDETERMINATE
        }
    }

    /// The midpoint, as an exact ball.
    pub fn midpoint(&self) -> Self {
        Self {
            radius: Magnitude::ZERO,
            ..self.clone()
        }
    }

    pub fn radius(&self) -> Magnitude {
        self.radius
    }

    pub fn is_finite(&self) -> bool {
        self.radius.is_finite()
    }

    pub fn is_exact(&self) -> bool {
        self.radius.is_zero()
    }

    /// Whether this is the single point 0.
    pub fn is_exact_zero(&self) -> bool {
        self.mantissa.is_zero() && self.radius.is_zero()
    }

    fn midpoint_upper(&self) -> Magnitude {
        Magnitude::of_integer(&self.mantissa, self.exponent, true)
    }

    fn midpoint_lower(&self) -> Magnitude {
        Magnitude::of_integer(&self.mantissa, self.exponent, false)
    }

    /// An upper bound on the absolute value.
    pub fn abs_upper(&self) -> Magnitude {
        self.midpoint_upper() + self.radius
    }

    /// A lower bound on the absolute value.
    pub fn abs_lower(&self) -> Magnitude {
        self.midpoint_lower().sub_down(self.radius)
    }

    pub fn midpoint_sign(&self) -> Ordering {
        self.mantissa.cmp(&Integer::ZERO)
    }

    /// The signs of the lower and the upper end.
    pub fn end_signs(&self) -> (Ordering, Ordering) {
        let middle = self.midpoint_sign();
        match self.radius.order_of(&self.mantissa, self.exponent) {
            Ordering::Greater => (middle, middle),
            Ordering::Equal => (middle.min(Ordering::Equal), middle.max(Ordering::Equal)),
            Ordering::Less => (Ordering::Less, Ordering::Greater),
        }
    }

    /// The sign that every point has, if they agree.
    pub fn sign(&self) -> Option<Ordering> {
        let (low, high) = self.end_signs();
        (low == high).then_some(low)
    }

    /// Whether every point is positive. Likewise the next three: false may mean "not all".
    pub fn all_positive(&self) -> bool {
        self.end_signs().0.is_gt()
    }

    pub fn all_negative(&self) -> bool {
        self.end_signs().1.is_lt()
    }

    pub fn all_nonnegative(&self) -> bool {
        self.end_signs().0.is_ge()
    }

    pub fn all_nonpositive(&self) -> bool {
        self.end_signs().1.is_le()
    }

    pub fn contains_zero(&self) -> bool {
        let (low, high) = self.end_signs();
        low.is_le() && high.is_ge()
    }

    /// True only if every point of `other` is in this ball, and both are finite.
    pub fn encloses(&self, other: &Self) -> bool {
        self.is_finite() && (other - self.midpoint()).abs_upper() <= self.radius
    }

    /// Whether the radius is so large that the ends say more than a derivative bound.
    fn is_wide(&self) -> bool {
        !self.is_exact() && (self.mantissa.is_zero() || self.radius.exponent() + 12 > self.top())
    }

    /// Narrow balls around the lower and the upper end.
    pub fn ends(&self) -> (Self, Self) {
        let (middle, radius) = (
            self.midpoint(),
            Self::from_magnitude(self.radius, self.bits),
        );
        (&middle - &radius, middle + radius)
    }

    /// An exact point at or just above the upper end.
    fn point_above(&self) -> Self {
        let end = self.ends().1;
        // Twice the error, since this sum too is rounded, by a tiny part of it.
        let step = Self::from_magnitude(end.radius.scaled(1), self.bits + 2 * MIN_BITS);
        (end.midpoint() + step).midpoint().with_bits(self.bits)
    }

    /// The image under a monotonic function, from its values at the ends.
    fn monotonic(&self, function: impl Fn(&Self) -> Self) -> Self {
        if !self.is_finite() {
            return Self::INDETERMINATE;
        }
        let (low, high) = (-(-self).point_above(), self.point_above());
        function(&low).union(&function(&high))
    }

    /// Contains both balls and all between.
    pub fn union(&self, other: &Self) -> Self {
        let middle = (self.ends().0.least_midpoint(other.ends().0)
            - (-self.ends().1).least_midpoint(-other.ends().1))
        .scaled(-1)
        .midpoint();
        let radius = (self - &middle)
            .abs_upper()
            .max((other - &middle).abs_upper());
        let hull = middle.widened(radius);
        if self.all_nonnegative() && other.all_nonnegative() {
            hull.nonnegative_part()
        } else if self.all_nonpositive() && other.all_nonpositive() {
            -(-hull).nonnegative_part()
        } else {
            hull
        }
    }

    fn least_midpoint(self, other: Self) -> Self {
        if (&self - &other).midpoint_sign().is_le() {
            self
        } else {
            other
        }
    }

    /// Drops the negative points, for a value known not to be negative.
    pub fn nonnegative_part(self) -> Self {
        if self.all_nonnegative() {
            self
        } else {
            Self::up_to(self.abs_upper(), self.bits)
        }
    }

    pub fn abs(&self) -> Self {
        Self {
            mantissa: self.mantissa.clone().abs(),
            ..*self
        }
        .nonnegative_part()
    }

    /// Times `2^shift`.
    pub fn scaled(self, shift: i128) -> Self {
        let bits = self.bits;
        let kept = bits.max(self.mantissa.bit_len());
        Self::new(
            self.mantissa,
            self.exponent + shift,
            self.radius.scaled(shift),
            kept,
        )
        .with_bits(bits)
    }

    /// The midpoint, roughly; NaN if indeterminate.
    pub fn to_f64(&self) -> f64 {
        if !self.is_finite() {
            return f64::NAN;
        }
        let dropped = self.mantissa.bit_len().saturating_sub(64);
        let (sign, words) = self.mantissa.as_sign_words();
        let size = magnitude::bits_from(words, dropped) as f64;
        scale_f64(sign * size, self.exponent + dropped as i128)
    }

    /// The floor of the midpoint times `2^shift`, unless that is too long to write out.
    fn fixed_point(&self, shift: i128) -> Option<Integer> {
        let shift = self.exponent + shift;
        if shift < 0 {
            Some(&self.mantissa >> (-shift).min(self.mantissa.bit_len() as i128 + 1) as usize)
        } else {
            (shift <= MAX_WRITTEN_EXPONENT).then(|| &self.mantissa << shift as usize)
        }
    }

    /// An integer nearest to the midpoint.
    pub fn nearest_integer(&self) -> Option<Integer> {
        Some((self.fixed_point(1).filter(|_| self.is_finite())? + Integer::ONE) >> 1)
    }

    /// About how many times `unit`, which is near 1, goes into the midpoint.
    fn nearest_multiple(&self, unit: &Self) -> Option<Integer> {
        if self.top() < 40 {
            return Some(((self.to_f64() / unit.to_f64()).round() as i64).into());
        }
        (self.midpoint() / unit).nearest_integer()
    }

    /// The floor that every point has, if they agree.
    pub fn floor(&self) -> Option<Integer> {
        if self.radius >= Magnitude::ONE {
            return None;
        }
        let nearest = self.nearest_integer()?;
        let offset = self.minus_integer(&nearest);
        if offset.abs_upper() >= Magnitude::ONE {
            None
        } else if offset.all_nonnegative() {
            Some(nearest)
        } else {
            offset.all_negative().then(|| nearest - Integer::ONE)
        }
    }

    /// False only if no point is an integer.
    pub fn may_be_integer(&self) -> bool {
        self.nearest_integer()
            .is_none_or(|nearest| self.minus_integer(&nearest).contains_zero())
    }

    fn minus_integer(&self, integer: &Integer) -> Self {
        self - Self::from_integer(integer.clone(), self.bits.max(integer.bit_len()))
    }

    /// The midpoint, unless it is too long to write out.
    pub fn midpoint_rational(&self) -> Option<Rational> {
        if !self.is_finite() || self.exponent.abs() > MAX_WRITTEN_EXPONENT {
            None
        } else if self.exponent >= 0 {
            self.fixed_point(0).map(Rational::from)
        } else {
            Some(Rational::from_parts(
                self.mantissa.clone(),
                Natural::ONE << -self.exponent as usize,
            ))
        }
    }

    /// The lower and the upper end, unless they are too long to write out.
    pub fn bounds(&self) -> Option<(Rational, Rational)> {
        let middle = self.midpoint_rational()?;
        let radius = Self::from_magnitude(self.radius, MIN_BITS).midpoint_rational()?;
        Some((&middle - &radius, middle + radius))
    }
}
