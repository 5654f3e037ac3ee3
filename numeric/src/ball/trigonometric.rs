//! The circular functions of real balls, and their inverses.
//!
//! `sin` and `cos` reduce by `pi/2` and by halving; `atan` corrects a rough value through them.
//!
//! Reference: Brent and Zimmermann, "Modern Computer Arithmetic", chapter 4.

use super::{Ball, Magnitude, fraction, taylor};
use crate::Integer;
use crate::integer::BitTest;

/// Past this power of two, or four times the precision, an argument is not reduced.
const MAX_REDUCED_EXPONENT: i128 = 1 << 16;

/// `(sin, cos)` of an exact point of size below 1, by doubling `1 - cos`.
fn near_zero(x: &Ball) -> (Ball, Ball) {
    let halvings = taylor::halvings(x).saturating_sub(3);
    let square = x.guarded(halvings).scaled(-(halvings as i128)).square();
    if halvings == 0 {
        let sine = x * taylor::sum(&-square, |k| (1, 2 * k * (2 * k + 1)));
        let cosine = (1 - sine.square()).sqrt();
        return (sine, cosine);
    }
    let mut versine =
        (taylor::sum(&-&square, |k| (1, (2 * k + 1) * (2 * k + 2))) * square).scaled(-1);
    for _ in 0..halvings {
        versine = (&versine * (2 - &versine)).scaled(1);
    }
    let sine = (&versine * (2 - &versine)).sqrt();
    (
        if x.midpoint_sign().is_lt() {
            -sine
        } else {
            sine
        },
        1 - versine,
    )
}

/// `(sin, cos)` of `quarters * pi/2 + angle`, for an angle whose midpoint is below 1.
fn turned(angle: &Ball, quarters: &Integer, bits: usize) -> (Ball, Ball) {
    let middle = angle.midpoint().with_bits(bits + 12);
    let (sine, cosine) = match fraction::sinc_cos(&middle, bits) {
        Some((sinc, cosine)) if !middle.is_exact_zero() => (sinc * middle, cosine),
        _ => near_zero(&middle),
    };
    let slope = |other: &Ball| (other.abs_upper() + angle.radius.scaled(-1)).min(Magnitude::ONE);
    let errors = (slope(&cosine) * angle.radius, slope(&sine) * angle.radius);
    let sine = within_one(sine.widened(errors.0).rounded(bits));
    let cosine = within_one(cosine.widened(errors.1).rounded(bits));
    match (quarters.bit(1), quarters.bit(0)) {
        (false, false) => (sine, cosine),
        (false, true) => (cosine, -sine),
        (true, false) => (-sine, -cosine),
        (true, true) => (-cosine, sine),
    }
}

/// Cuts a wide ball back to the range of the sine.
fn within_one(value: Ball) -> Ball {
    if value.radius.exponent() < -24 || value.abs_upper() <= Magnitude::ONE {
        value
    } else if value.radius >= Magnitude::ONE {
        Ball::around_zero(Magnitude::ONE, value.bits)
    } else if value.midpoint_sign().is_lt() {
        -within_one(-value)
    } else {
        1 - Ball::up_to((1 - &value).abs_upper(), value.bits)
    }
}

impl Ball {
    fn any_sine(&self) -> (Self, Self) {
        let radius = if self.is_finite() {
            Magnitude::ONE
        } else {
            Magnitude::INFINITE
        };
        let range = Self::around_zero(radius, self.bits);
        (range.clone(), range)
    }

    pub fn sin_cos(&self) -> (Self, Self) {
        let size = self.abs_upper().exponent();
        if self.radius.exponent() > 2 || size > MAX_REDUCED_EXPONENT.max(4 * self.bits as i128) {
            return self.any_sine();
        }
        if self.is_exact_zero() {
            return (self.clone(), Self::from_integer(1, self.bits));
        }
        if size < 0 {
            return turned(self, &Integer::ZERO, self.bits);
        }
        let quarter = Self::pi(self.bits + size as usize + 32).scaled(-1);
        let Some(count) = self.nearest_multiple(&quarter) else {
            return self.any_sine();
        };
        let angle = self - Self::from_integer(count.clone(), quarter.bits) * quarter;
        turned(&angle, &count, self.bits)
    }

    /// `(sin, cos)` of `pi` times this; exact at multiples of one half.
    pub fn sin_cos_pi(&self) -> (Self, Self) {
        let doubled = self.clone().scaled(1);
        let Some(count) = doubled
            .nearest_integer()
            .filter(|_| self.radius < Magnitude::ONE)
        else {
            return self.any_sine();
        };
        let rest = doubled.minus_integer(&count).rounded(self.bits + 8);
        if rest.is_exact_zero() {
            let unit = Self::from_integer(if count.bit(1) { -1 } else { 1 }, self.bits);
            return if count.bit(0) {
                (unit, rest)
            } else {
                (rest, unit)
            };
        }
        turned(
            &(rest * Self::pi(self.bits + 8)).scaled(-1),
            &count,
            self.bits,
        )
    }

    pub fn sin(&self) -> Self {
        self.sin_cos().0
    }

    pub fn cos(&self) -> Self {
        self.sin_cos().1
    }

    pub fn tan(&self) -> Self {
        let (sine, cosine) = self.guarded(4).sin_cos();
        if self.is_wide() && !cosine.contains_zero() {
            return self.monotonic(Self::tan);
        }
        (sine / cosine).rounded(self.bits)
    }

    pub fn atan(&self) -> Self {
        if self.is_wide() {
            return self.monotonic(Self::atan);
        }
        let x = self.midpoint().guarded(12);
        let size = x.abs_upper().exponent();
        let value = if size > 2 {
            let quarter = Self::pi(x.bits).scaled(-1);
            (if x.all_negative() { -quarter } else { quarter }) - x.recip().atan()
        } else if -size > (self.bits as i128 / 24).max(8) {
            taylor::inverse_tangent(&x, true)
        } else {
            let rough = if self.bits < 1000 {
                Self::from_f64(x.to_f64().atan(), x.bits)
            } else {
                x.clone()
                    .rounded(x.bits / 8)
                    .midpoint()
                    .atan()
                    .midpoint()
                    .with_bits(x.bits)
            };
            let (sine, cosine) = rough.sin_cos();
            taylor::inverse_tangent(&((&x * &cosine - &sine) / (cosine + x * sine)), true) + rough
        };
        let least = self.abs_lower().max(Magnitude::ONE);
        value
            .widened(self.radius / least.mul_down(least))
            .rounded(self.bits)
    }

    /// The angle of the point `(x, self)`, above `-pi` and up to `pi`.
    pub fn atan2(&self, x: &Self) -> Self {
        let bits = self.bits.max(x.bits);
        let y = self.clone().with_bits(bits + 4);
        let pi = || Self::pi(bits + 4);
        let angle = if !y.is_finite() || !x.is_finite() {
            Self::INDETERMINATE
        } else if x.all_positive() && (x.abs_lower() >= y.abs_lower() || !x.is_wide()) {
            (y / x).atan()
        } else if y.all_positive() {
            pi().scaled(-1) - (x / y).atan()
        } else if y.all_negative() {
            -pi().scaled(-1) - (x / y).atan()
        } else if !x.all_negative() {
            Self::INDETERMINATE
        } else if y.all_nonnegative() {
            pi() + (y / x).atan()
        } else {
            Self::around_zero(pi().abs_upper(), bits)
        };
        angle.rounded(bits)
    }

    pub fn asin(&self) -> Self {
        if self.is_wide() {
            return self.monotonic(Self::asin);
        }
        let x = self.guarded(8);
        x.atan2(&((1 - &x) * (1 + &x)).sqrt()).rounded(self.bits)
    }

    pub fn acos(&self) -> Self {
        if self.is_wide() {
            return self.monotonic(Self::acos);
        }
        let x = self.guarded(8);
        ((1 - &x) * (1 + &x)).sqrt().atan2(&x).rounded(self.bits)
    }
}
