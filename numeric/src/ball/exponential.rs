//! The exponential, the logarithm, and the hyperbolic functions of real balls.
//!
//! `exp` reduces by `log(2)` and by halving; `log` corrects a rough value through `exp`.
//!
//! Reference: Brent and Zimmermann, "Modern Computer Arithmetic", chapter 4.

use super::{Ball, Magnitude, fraction, taylor};

/// `exp` of anything past this power of two leaves the range of exponents.
const MAX_ARGUMENT_EXPONENT: i128 = 119;

impl Ball {
    /// The same ball, with more working precision.
    pub fn guarded(&self, extra: usize) -> Self {
        self.clone().with_bits(self.bits + extra)
    }

    pub fn exp(&self) -> Self {
        if !self.is_finite() {
            return Self::INDETERMINATE;
        }
        if self.radius.exponent() > -12 {
            return self.monotonic(Self::exp);
        }
        if self.is_exact_zero() {
            return Self::from_integer(1, self.bits);
        }
        let size = self.abs_upper().exponent();
        if size > MAX_ARGUMENT_EXPONENT {
            return if self.all_negative() {
                Self::up_to(
                    Magnitude::power_of_two(-(1 << (MAX_ARGUMENT_EXPONENT - 1))),
                    self.bits,
                )
            } else {
                Self::INDETERMINATE
            };
        }
        let mut reduced = self.guarded(16);
        let mut twos = 0;
        if size >= 0 {
            let ln2 = Self::ln2(reduced.bits + size as usize);
            twos = self
                .nearest_multiple(&ln2)
                .and_then(|count| i128::try_from(count).ok())
                .unwrap_or(0);
            reduced = (self - Self::from_integer(twos, ln2.bits) * ln2).rounded(reduced.bits);
        }
        if let Some(value) = fraction::exp(&reduced, self.bits) {
            // The radius is below 1, so `exp(radius) - 1` is below `radius + radius^2`.
            let growth = reduced.radius + reduced.radius * reduced.radius;
            let error = value.abs_upper() * growth;
            return value.widened(error).scaled(twos).rounded(self.bits);
        }
        let halvings = taylor::halvings(&reduced);
        let small = reduced.guarded(halvings).scaled(-(halvings as i128));
        let mut value = taylor::sum(&small, |k| (1, k + 1)) * small + 1;
        for _ in 0..halvings {
            value = &value * &value;
        }
        value.scaled(twos).rounded(self.bits)
    }

    pub fn log(&self) -> Self {
        if !self.all_positive() {
            return Self::INDETERMINATE;
        }
        if self.is_wide() {
            return self.monotonic(Self::log);
        }
        let twos = (self * 3).top() - 2;
        let near_one = self.midpoint().guarded(16).scaled(-twos);
        let offset = &near_one - 1;
        let closeness = -offset.abs_upper().exponent();
        let series = |x: Self| taylor::inverse_tangent(&((&x - 1) / (x + 1)), false).scaled(1);
        let mut value = if closeness > (self.bits as i128 / 24).max(8) {
            series(near_one)
        } else {
            let bits = near_one.bits + closeness.max(0) as usize;
            let rough = if self.bits < 1000 {
                Self::from_f64(offset.to_f64().ln_1p(), bits)
            } else {
                near_one
                    .clone()
                    .rounded(bits / 8)
                    .midpoint()
                    .log()
                    .midpoint()
                    .with_bits(bits)
            };
            series(near_one * (-&rough).exp()) + rough
        };
        if twos != 0 {
            value = value + Self::ln2(self.bits + 16) * Self::from_integer(twos, self.bits + 16);
        }
        value
            .widened(self.radius / self.abs_lower())
            .rounded(self.bits)
    }

    /// An odd increasing function within `|x|^3` of `x` near zero, from a formula for `x >= 0` that
    /// cancels there.
    fn odd_increasing(&self, formula: &impl Fn(&Self) -> Self) -> Self {
        let size = self.abs_upper();
        if size.exponent() < -(self.bits as i128) {
            return self.clone().widened(size.pow(3));
        }
        if self.is_wide() || self.radius.exponent() > -12 {
            return self.monotonic(|x| x.odd_increasing(formula));
        }
        let value =
            formula(&self.abs().guarded(8 + (-size.exponent()).max(0) as usize)).rounded(self.bits);
        if self.midpoint_sign().is_lt() {
            -value
        } else {
            value
        }
    }

    pub fn sinh(&self) -> Self {
        self.odd_increasing(&|x| {
            let growth = x.exp();
            (&growth - growth.recip()).scaled(-1)
        })
    }

    pub fn cosh(&self) -> Self {
        if self.is_wide() || self.radius.exponent() > -12 {
            return self.abs().monotonic(Self::cosh);
        }
        let growth = self.abs().guarded(4).exp();
        (&growth + growth.recip()).scaled(-1).rounded(self.bits)
    }

    pub fn tanh(&self) -> Self {
        self.odd_increasing(&|x| {
            let decay = (x * -2).exp();
            (1 - &decay) / (1 + decay)
        })
    }

    pub fn asinh(&self) -> Self {
        self.odd_increasing(&|x| (x + (x.square() + 1).sqrt()).log())
    }

    pub fn acosh(&self) -> Self {
        ((self.guarded(8) - 1).scaled(-1).sqrt().asinh())
            .scaled(1)
            .rounded(self.bits)
    }

    pub fn atanh(&self) -> Self {
        self.odd_increasing(&|x| ((1 + x) / (1 - x)).log().scaled(-1))
    }

    /// `self^exponent` for a positive base, or a base that reaches 0 and a positive exponent.
    pub fn pow(&self, exponent: &Self) -> Self {
        let bits = self.bits.max(exponent.bits);
        if self.all_nonnegative() && self.abs_lower().is_zero() && exponent.all_positive() {
            if self.is_exact_zero() {
                return self.clone();
            }
            let highest = Self::from_magnitude(self.abs_upper(), bits).pow(exponent);
            return Self::up_to(highest.abs_upper(), bits);
        }
        let extra = exponent.abs_upper().exponent().clamp(0, 128) as usize + 24;
        (self.clone().with_bits(bits + extra).log() * exponent)
            .exp()
            .rounded(bits)
    }
}
