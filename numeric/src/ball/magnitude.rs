//! Cheap bounds on absolute values: a 32-bit mantissa, rounded in a stated direction.
//!
//! Reference: Johansson, "Arb", IEEE Trans. Computers 66 (2017), the type `mag_t`.

use std::ops::{Add, Div, Mul};

use crate::Integer;
use crate::integer::{BitTest, Word};

/// Binary exponents stay within this. Larger numbers are infinite, and smaller ones round up.
pub const EXPONENT_LIMIT: i128 = 1 << 120;

/// The 64 bits from place `lowest` upwards.
#[inline]
pub(super) fn bits_from(words: &[Word], lowest: usize) -> u64 {
    const WORD_BITS: usize = Word::BITS as usize;
    let word = |index: usize| words.get(index).map_or(0, |&word| u128::from(word));
    let window = (0..=64 / WORD_BITS).fold(0, |window, place| {
        window | word(lowest / WORD_BITS + place) << (place * WORD_BITS)
    });
    (window >> (lowest % WORD_BITS)) as u64
}

/// `mantissa * 2^(exponent - 32)`, with the mantissa's top bit at place 31. Operators round up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Magnitude {
    exponent: i128,
    mantissa: u64,
}

impl Magnitude {
    pub const ZERO: Self = Self {
        exponent: -2 * EXPONENT_LIMIT,
        mantissa: 0,
    };
    pub const ONE: Self = Self {
        exponent: 1,
        mantissa: 1 << 31,
    };
    pub const INFINITE: Self = Self {
        exponent: 2 * EXPONENT_LIMIT,
        mantissa: 1 << 31,
    };

    /// `value * 2^scale`, rounded up or down.
    #[inline]
    fn rounded(value: u64, scale: i128, up: bool) -> Self {
        if value == 0 {
            return Self::ZERO;
        }
        let zeros = value.leading_zeros();
        let aligned = value << zeros;
        let mut mantissa = (aligned >> 32) + u64::from(up && aligned << 32 != 0);
        let mut exponent = scale + i128::from(64 - zeros);
        if mantissa >> 32 != 0 {
            mantissa >>= 1;
            exponent += 1;
        }
        match (exponent > EXPONENT_LIMIT, exponent < -EXPONENT_LIMIT, up) {
            (true, _, true) => Self::INFINITE,
            (true, _, false) => Self {
                exponent: EXPONENT_LIMIT,
                mantissa,
            },
            (_, true, true) => Self {
                exponent: -EXPONENT_LIMIT,
                mantissa,
            },
            (_, true, false) => Self::ZERO,
            _ => Self { exponent, mantissa },
        }
    }

    pub fn power_of_two(exponent: i128) -> Self {
        Self::rounded(1, exponent, true)
    }

    pub fn above(value: u64) -> Self {
        Self::rounded(value, 0, true)
    }

    pub fn below(value: u64) -> Self {
        Self::rounded(value, 0, false)
    }

    /// `|value| * 2^scale`, rounded up or down.
    #[inline]
    pub(super) fn of_integer(value: &Integer, scale: i128, up: bool) -> Self {
        let dropped = value.bit_len().saturating_sub(32);
        let top = bits_from(value.as_sign_words().1, dropped);
        let inexact = up && value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        Self::rounded(top + u64::from(inexact), scale + dropped as i128, up)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    pub fn is_finite(self) -> bool {
        self.exponent <= EXPONENT_LIMIT
    }

    /// The least `e` with `self < 2^e`; far beyond the limit for zero and infinity.
    pub fn exponent(self) -> i128 {
        self.exponent
    }

    /// The exact value, as an integer and a power of two.
    pub(super) fn parts(self) -> (u64, i128) {
        (self.mantissa, self.exponent - 32)
    }

    /// Whether `|value| * 2^scale` is below, at or above this, exactly.
    pub(super) fn order_of(self, value: &Integer, scale: i128) -> std::cmp::Ordering {
        let below = Self::of_integer(value, scale, false);
        if below != self || value.is_zero() {
            return below.cmp(&self);
        }
        Self::of_integer(value, scale, true).cmp(&self)
    }

    pub fn log2(self) -> f64 {
        if self.is_finite() {
            (self.mantissa as f64).log2() + (self.exponent - 32) as f64
        } else {
            f64::INFINITY
        }
    }

    pub fn to_f64(self) -> f64 {
        super::scale_f64(self.mantissa as f64, self.exponent - 32)
    }

    /// Times `2^shift`.
    pub fn scaled(self, shift: i128) -> Self {
        if self.is_finite() {
            Self::rounded(self.mantissa, self.exponent - 32 + shift, true)
        } else {
            self
        }
    }

    pub fn mul_down(self, other: Self) -> Self {
        Self::rounded(
            self.mantissa * other.mantissa,
            self.exponent + other.exponent - 64,
            false,
        )
    }

    /// A lower bound on `self - other`, or zero.
    pub fn sub_down(self, other: Self) -> Self {
        if other >= self {
            return Self::ZERO;
        }
        let taken = other.aligned_up(self.exponent);
        Self::rounded(
            (self.mantissa << 31).saturating_sub(taken),
            self.exponent - 63,
            false,
        )
    }

    /// This in units of `2^(exponent - 63)`, rounded up. `exponent` is at least its own.
    #[inline]
    fn aligned_up(self, exponent: i128) -> u64 {
        let gap = (exponent - self.exponent).min(63) as u32;
        let wide = self.mantissa << 31;
        (wide >> gap) + u64::from(wide & ((1 << gap) - 1) != 0)
    }

    pub fn sqrt(self) -> Self {
        self.root(true)
    }

    pub fn sqrt_down(self) -> Self {
        self.root(false)
    }

    fn root(self, up: bool) -> Self {
        if !self.is_finite() {
            return self;
        }
        let shift = 30 + (self.exponent & 1);
        let square = self.mantissa << shift;
        let root = square.isqrt();
        let root = root + u64::from(up && root * root != square);
        Self::rounded(root, (self.exponent - 32 - shift) / 2, up)
    }

    pub fn pow(self, exponent: u64) -> Self {
        (0..64 - exponent.leading_zeros())
            .rev()
            .fold(Self::ONE, |power, place| {
                let square = power * power;
                if exponent >> place & 1 == 1 {
                    square * self
                } else {
                    square
                }
            })
    }
}

impl Add for Magnitude {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self >= other {
            (self, other)
        } else {
            (other, self)
        };
        if small.is_zero() || !large.is_finite() {
            return large;
        }
        let sum = (large.mantissa << 31) + small.aligned_up(large.exponent);
        Self::rounded(sum, large.exponent - 63, true)
    }
}

/// Infinity stands for "not known to exist", so it absorbs zero too.
impl Mul for Magnitude {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        if !self.is_finite() || !other.is_finite() {
            return Self::INFINITE;
        }
        Self::rounded(
            self.mantissa * other.mantissa,
            self.exponent + other.exponent - 64,
            true,
        )
    }
}

/// The divisor must be a lower bound.
impl Div for Magnitude {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        if !self.is_finite() || !other.is_finite() || other.is_zero() {
            return Self::INFINITE;
        }
        let quotient = (self.mantissa << 32).div_ceil(other.mantissa);
        Self::rounded(quotient, self.exponent - other.exponent - 32, true)
    }
}
