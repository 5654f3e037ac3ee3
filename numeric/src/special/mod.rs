//! Special functions of complex balls, on SymPy's branches.
//!
//! Each works at the precision of its arguments and may lose bits to cancellation; the caller
//! raises the precision. At a pole, or where no method here applies, the ball is indeterminate.
//! Where the function is certainly real, the imaginary part is exactly zero.

pub mod appell;
pub mod bernoulli;
pub mod bessel;
pub mod elliptic;
pub mod erf;
pub mod gamma;
pub mod gauss;
pub mod incomplete;
pub mod lambert;
pub mod legendre;
mod newton;
pub mod polylog;
mod series;
pub mod zeta;

use crate::value::fraction;
use crate::{Ball, ComplexBall, Exhausted, Magnitude};

pub type Enclosure = Result<ComplexBall, Exhausted>;

const NO_METHOD: Enclosure = Ok(ComplexBall::INDETERMINATE);

/// The most terms or recurrence steps that a method takes at this precision.
fn most_terms(bits: usize) -> i64 {
    4000 + 20 * bits as i64
}

fn ratio(top: i64, bottom: u64, bits: usize) -> ComplexBall {
    ComplexBall::from_rational(&fraction(top, bottom), bits)
}

fn half() -> ComplexBall {
    ComplexBall::from(1).scaled(-1)
}

fn sqrt_pi(bits: usize) -> ComplexBall {
    Ball::pi(bits).sqrt().into()
}

impl ComplexBall {
    /// The ball's one point, if that is a small integer.
    fn as_integer(&self) -> Option<i64> {
        let single = self.on_real_axis() && self.re.is_exact() && self.abs_upper().exponent() < 62;
        (single && self.re.may_be_integer())
            .then(|| i64::try_from(self.re.nearest_integer()?).ok())?
    }

    fn may_be_integer(&self) -> bool {
        self.im.contains_zero() && self.re.may_be_integer()
    }

    fn all_positive(&self) -> bool {
        self.on_real_axis() && self.re.all_positive()
    }

    /// Whether the ball may have points on both sides of the cut from 0 to minus infinity.
    fn crosses_negative_axis(&self) -> bool {
        !self.re.all_positive() && !self.im.all_nonnegative() && !self.im.all_negative()
    }

    /// The real part alone, if the value is known to be real.
    fn real_if(self, real: bool) -> Self {
        if real { self.re.into() } else { self }
    }

    /// The power, by squaring if the exponent is an integer, so that the base may be zero.
    fn raised(&self, exponent: &Self) -> Self {
        match exponent.as_integer() {
            Some(count) => self.powi(count),
            None => self.pow(exponent),
        }
    }

    /// Whether an error of this size would be lost in the ball's rounding or its radius.
    fn hides(&self, error: Magnitude) -> bool {
        error
            <= self
                .abs_upper()
                .scaled(-(self.bits() as i128))
                .max(self.radius().scaled(-4))
    }

    /// The value at the midpoint, widened by a bound on the slope over the ball.
    ///
    /// Cancellation inside `function` then does not magnify the radius. The function must be
    /// analytic on the ball, or along it if that lies on a cut.
    fn through_midpoint(
        &self,
        slope: impl FnOnce() -> Magnitude,
        function: impl FnOnce(&Self) -> Enclosure,
    ) -> Enclosure {
        if !self.is_finite() {
            return NO_METHOD;
        }
        let value = function(&self.midpoint())?;
        Ok(if self.radius().is_zero() {
            value
        } else {
            value.widened(slope() * self.radius())
        })
    }
}
