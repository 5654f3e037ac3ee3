//! The field operations, square roots and integer powers of real balls.

use std::ops::Neg;

use super::{Ball, Magnitude};
use crate::Integer;
use crate::integer::{BitTest, SquareRootRem, UnsignedAbs};

/// Defines `+ - * /` for owned and borrowed operands and for `i64`, from four methods.
macro_rules! operators {
    ($type:ty) => {
        operators!($type, Add, add, plus);
        operators!($type, Sub, sub, minus);
        operators!($type, Mul, mul, times);
        operators!($type, Div, div, over);
    };
    ($type:ty, $trait:ident, $name:ident, $method:ident) => {
        operators!($type, $trait, $name, $method, $type);
        operators!($type, $trait, $name, $method, &$type);
    };
    ($type:ty, $trait:ident, $name:ident, $method:ident, $left:ty) => {
        impl std::ops::$trait<$type> for $left {
            type Output = $type;
            fn $name(self, other: $type) -> $type {
                self.$method(&other)
            }
        }
        impl std::ops::$trait<&$type> for $left {
            type Output = $type;
            fn $name(self, other: &$type) -> $type {
                self.$method(other)
            }
        }
        impl std::ops::$trait<i64> for $left {
            type Output = $type;
            fn $name(self, other: i64) -> $type {
                self.$method(&<$type>::from(other))
            }
        }
        impl std::ops::$trait<$left> for i64 {
            type Output = $type;
            fn $name(self, other: $left) -> $type {
                <$type>::from(self).$method(&other)
            }
        }
    };
}
pub(crate) use operators;

operators!(Ball);

/// Exact, and with the least precision, so that the other operand sets it.
impl From<i64> for Ball {
    fn from(value: i64) -> Self {
        Self {
            mantissa: value.into(),
            ..Self::ZERO
        }
    }
}

impl Neg for Ball {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            mantissa: -self.mantissa,
            ..self
        }
    }
}

impl Neg for &Ball {
    type Output = Ball;
    fn neg(self) -> Ball {
        -self.clone()
    }
}

impl Ball {
    /// The least `e` with `|midpoint| < 2^e`, for a midpoint that is not zero.
    pub(super) fn top(&self) -> i128 {
        self.exponent + self.mantissa.bit_len() as i128
    }

    fn plus(&self, other: &Self) -> Self {
        self.combine(other, false)
            .keeping_sign(|| self.side().filter(|&side| Some(side) == other.side()))
    }

    fn minus(&self, other: &Self) -> Self {
        self.combine(other, true)
            .keeping_sign(|| self.side().filter(|&side| Some(!side) == other.side()))
    }

    /// True if no point is negative, and otherwise false if none is positive.
    fn side(&self) -> Option<bool> {
        let (low, high) = self.end_signs();
        (low.is_ge() || high.is_le()).then_some(low.is_ge())
    }

    /// Rounding a radius up can carry a wide ball across zero, though its side is known.
    fn keeping_sign(self, side: impl FnOnce() -> Option<bool>) -> Self {
        match self.is_wide().then(side).flatten() {
            Some(true) => self.nonnegative_part(),
            Some(false) => -(-self).nonnegative_part(),
            None => self,
        }
    }

    fn combine(&self, other: &Self, subtract: bool) -> Self {
        let bits = self.bits.max(other.bits);
        let radius = self.radius + other.radius;
        let negligible = |small: &Self, large: &Self| {
            small.mantissa.is_zero()
                || (!large.mantissa.is_zero() && small.top() + bits as i128 + 2 < large.top())
        };
        if negligible(other, self) {
            return Self::new(
                self.mantissa.clone(),
                self.exponent,
                radius + other.midpoint_upper(),
                bits,
            );
        }
        if negligible(self, other) {
            let mantissa = if subtract {
                -&other.mantissa
            } else {
                other.mantissa.clone()
            };
            return Self::new(
                mantissa,
                other.exponent,
                radius + self.midpoint_upper(),
                bits,
            );
        }
        let gap = self.exponent - other.exponent;
        let mantissa = match (gap >= 0, subtract) {
            (true, false) => (&self.mantissa << gap as usize) + &other.mantissa,
            (true, true) => (&self.mantissa << gap as usize) - &other.mantissa,
            (false, false) => &self.mantissa + (&other.mantissa << -gap as usize),
            (false, true) => &self.mantissa - (&other.mantissa << -gap as usize),
        };
        Self::new(mantissa, self.exponent.min(other.exponent), radius, bits)
    }

    fn times(&self, other: &Self) -> Self {
        let mut radius = Magnitude::ZERO;
        if !other.is_exact() {
            radius = self.abs_upper() * other.radius;
        }
        if !self.is_exact() {
            radius = radius + other.midpoint_upper() * self.radius;
        }
        let product = Self::new(
            &self.mantissa * &other.mantissa,
            self.exponent + other.exponent,
            radius,
            self.bits.max(other.bits),
        );
        if self.is_wide() && other.is_wide() && self.side().and(other.side()).is_some() {
            // The midpoint rule would reach much too near to zero.
            return self.monotonic(|x| other.monotonic(|y| x * y));
        }
        product.keeping_sign(|| Some(self.side()? == other.side()?))
    }

    fn over(&self, other: &Self) -> Self {
        if other.is_wide() {
            if other.contains_zero() || other.abs_lower().is_zero() {
                return Self::INDETERMINATE;
            }
            return self
                * other
                    .clone()
                    .with_bits(self.bits.max(other.bits))
                    .monotonic(Self::recip);
        }
        if other.mantissa.is_zero() {
            return Self::INDETERMINATE;
        }
        let bits = self.bits.max(other.bits);
        let shift = (bits + other.mantissa.bit_len()).saturating_sub(self.mantissa.bit_len());
        let (quotient, remainder) =
            crate::integer::DivRem::div_rem(&self.mantissa << shift, &other.mantissa);
        let exponent = self.exponent - other.exponent - shift as i128;
        let rounding = if remainder.is_zero() {
            Magnitude::ZERO
        } else {
            Magnitude::power_of_two(exponent)
        };
        let mut radius = rounding;
        if !self.is_exact() || !other.is_exact() {
            let size = Magnitude::of_integer(&quotient, exponent, true) + rounding;
            radius = radius + (self.radius + size * other.radius) / other.abs_lower();
        }
        Self::new(quotient, exponent, radius, bits)
            .keeping_sign(|| Some(self.side()? == other.side()?))
    }

    pub fn recip(&self) -> Self {
        1 / self
    }

    /// Tighter than a product, since it is never negative.
    pub fn square(&self) -> Self {
        if self.is_wide() {
            self.abs().monotonic(|x| x * x).nonnegative_part()
        } else {
            self * self
        }
    }

    pub fn sqrt(&self) -> Self {
        if !self.all_nonnegative() {
            return Self::INDETERMINATE;
        }
        if self.is_exact_zero() {
            return self.clone();
        }
        if self.is_wide() {
            return self.monotonic(|x| {
                if x.all_positive() {
                    x.sqrt()
                } else {
                    Self::ZERO
                }
            });
        }
        let mut shift = (2 * self.bits).saturating_sub(self.mantissa.bit_len());
        shift += ((self.exponent - shift as i128) & 1) as usize;
        let (root, remainder) = ((&self.mantissa).unsigned_abs() << shift).sqrt_rem();
        let exponent = (self.exponent - shift as i128) / 2;
        let mut radius = if remainder.is_zero() {
            Magnitude::ZERO
        } else {
            Magnitude::power_of_two(exponent)
        };
        if !self.is_exact() {
            radius = radius + (self.radius / self.abs_lower().sqrt_down()).scaled(-1);
        }
        Self::new(root.into(), exponent, radius, self.bits)
    }

    /// By repeated squaring; `0^0` is 1.
    pub fn powi(&self, exponent: i64) -> Self {
        let count = exponent.unsigned_abs();
        if !self.is_finite() {
            return Self::INDETERMINATE;
        }
        if count == 0 {
            return Self::from_integer(Integer::ONE, self.bits);
        }
        if exponent < 0 && self.is_wide() {
            let inverse = self.recip();
            return inverse.powi(-(exponent + 1)) * inverse;
        }
        if self.is_wide() {
            let base = if count.is_multiple_of(2) {
                self.abs()
            } else {
                self.clone()
            };
            return base.monotonic(|x| x.powi(exponent));
        }
        let length = 64 - count.leading_zeros();
        let base = self.clone().with_bits(self.bits + length as usize + 2);
        let mut power = base.clone();
        for place in (0..length - 1).rev() {
            power = &power * &power;
            if count >> place & 1 == 1 {
                power = power * &base;
            }
        }
        if exponent < 0 { power.recip() } else { power }.rounded(self.bits)
    }
}
