//! Elementary functions of complex balls, on SymPy's principal branches.
//!
//! On a cut the value is the limit that goes counter-clockwise around the branch point. A ball
//! that lies across a cut gets a result that covers both sides.
//!
//! Reference: Kahan, "Branch cuts for complex elementary functions" (1987).

use super::ComplexBall;
use crate::ball::{Ball, Magnitude};

/// Whether every point is from -1 to 1.
fn within_unit(x: &Ball) -> bool {
    (1 - x).all_nonnegative() && (1 + x).all_nonnegative()
}

impl ComplexBall {
    pub fn exp(&self) -> Self {
        let size = self.re.exp();
        if self.on_real_axis() {
            return size.into();
        }
        let (sine, cosine) = self.im.sin_cos();
        Self::new(&size * cosine, size * sine)
    }

    /// `exp(pi * i * self)`.
    pub fn exp_pi_i(&self) -> Self {
        let (sine, cosine) = self.re.sin_cos_pi();
        Self::new(cosine, sine) * Self::from((-&self.im * Ball::pi(self.bits())).exp())
    }

    pub fn log(&self) -> Self {
        if self.on_real_axis() && self.re.all_positive() {
            return self.re.log().into();
        }
        let size = if self.on_real_axis() {
            self.re.abs().log()
        } else {
            self.guarded(16).norm().log().scaled(-1)
        };
        Self::new(size.rounded(self.bits()), self.arg())
    }

    pub fn sqrt(&self) -> Self {
        let (x, y, bits) = (&self.re, &self.im, self.bits());
        if self.on_real_axis() && x.all_nonnegative() {
            return x.sqrt().into();
        }
        if self.on_real_axis() && x.all_nonpositive() {
            return Self::imaginary((-x).sqrt());
        }
        if self.contains_zero() {
            let size = self.abs_upper().sqrt();
            return Self::new(Ball::up_to(size, bits), Ball::around_zero(size, bits));
        }
        let larger = (self.guarded(4).abs() + x.abs())
            .scaled(-1)
            .nonnegative_part()
            .sqrt();
        if x.all_nonnegative() {
            return Self::new(larger.clone(), (y / larger).scaled(-1)).rounded(bits);
        }
        // With `x` of either sign the root is still right in this form, which only cancels more.
        let height = if x.all_nonpositive() {
            larger
        } else {
            (self.abs() - x).scaled(-1).nonnegative_part().sqrt()
        };
        let re = (y.abs() / &height).scaled(-1);
        let im = if y.all_nonnegative() {
            height
        } else if y.all_negative() {
            -height
        } else {
            Ball::around_zero(height.abs_upper(), bits)
        };
        Self::new(re, im).rounded(bits)
    }

    /// The principal power. Around a base of zero it needs a positive real exponent.
    pub fn pow(&self, exponent: &Self) -> Self {
        let bits = self.bits().max(exponent.bits());
        if exponent.on_real_axis() {
            if self.on_real_axis() && self.re.all_nonnegative() {
                return self.re.pow(&exponent.re).into();
            }
            if self.on_real_axis() && self.re.all_nonpositive() {
                return Self::from((-&self.re).pow(&exponent.re))
                    * exponent.clone().with_bits(bits).exp_pi_i();
            }
            if self.contains_zero() {
                let size = Ball::up_to(self.abs_upper(), bits).pow(&exponent.re);
                return Self::ZERO.with_bits(bits).widened(size.abs_upper());
            }
        }
        let extra = exponent.abs_upper().exponent().clamp(0, 128) as usize + 24;
        (self.clone().with_bits(bits + extra).log() * exponent)
            .exp()
            .rounded(bits)
    }

    pub fn sin_cos(&self) -> (Self, Self) {
        self.with_imaginary_part(self.re.sin_cos(), &self.im)
    }

    /// `(sin, cos)` of `pi` times this.
    pub fn sin_cos_pi(&self) -> (Self, Self) {
        self.with_imaginary_part(self.re.sin_cos_pi(), &(&self.im * Ball::pi(self.bits())))
    }

    fn with_imaginary_part(&self, (sine, cosine): (Ball, Ball), im: &Ball) -> (Self, Self) {
        if self.on_real_axis() {
            return (sine.into(), cosine.into());
        }
        let (sinh, cosh) = (im.sinh(), im.cosh());
        (
            Self::new(&sine * &cosh, &cosine * &sinh),
            Self::new(cosine * cosh, -(sine * sinh)),
        )
    }

    pub fn sin(&self) -> Self {
        self.sin_cos().0
    }

    pub fn cos(&self) -> Self {
        self.sin_cos().1
    }

    pub fn tan(&self) -> Self {
        if self.on_real_axis() {
            return self.re.tan().into();
        }
        if self.re.is_exact_zero() {
            return Self::imaginary(self.im.tanh());
        }
        let (sine, cosine) = self.guarded(8).sin_cos();
        (sine / cosine).rounded(self.bits())
    }

    pub fn sinh(&self) -> Self {
        if self.on_real_axis() {
            self.re.sinh().into()
        } else {
            self.clone().times_i().sin().over_i()
        }
    }

    pub fn cosh(&self) -> Self {
        if self.on_real_axis() {
            self.re.cosh().into()
        } else {
            self.clone().times_i().cos()
        }
    }

    pub fn tanh(&self) -> Self {
        self.clone().times_i().tan().over_i()
    }

    /// An odd function within `|z|^3` of `z` near zero, from a formula for the right half-plane.
    fn odd(&self, formula: impl Fn(&Self) -> Self) -> Self {
        let size: Magnitude = self.abs_upper();
        if size.exponent() < -(self.bits() as i128) {
            return self.clone().widened(size.pow(3));
        }
        let z = self.guarded(12 + (-size.exponent()).max(0) as usize);
        let flipped = self
            .re
            .midpoint_sign()
            .then(self.im.midpoint_sign())
            .is_lt();
        if flipped { -formula(&-z) } else { formula(&z) }.rounded(self.bits())
    }

    pub fn asinh(&self) -> Self {
        if self.on_real_axis() {
            self.re.asinh().into()
        } else if self.re.is_exact_zero() && within_unit(&self.im) {
            Self::imaginary(self.im.asin())
        } else {
            self.odd(|z| (z + (z.square() + 1).sqrt()).log())
        }
    }

    pub fn atanh(&self) -> Self {
        if self.on_real_axis() && within_unit(&self.re) {
            self.re.atanh().into()
        } else if self.re.is_exact_zero() {
            Self::imaginary(self.im.atan())
        } else {
            self.odd(|z| ((1 + z).log() - (1 - z).log()).scaled(-1))
        }
    }

    pub fn acosh(&self) -> Self {
        if self.on_real_axis() && (&self.re - 1).all_nonnegative() {
            self.re.acosh().into()
        } else if self.on_real_axis() && within_unit(&self.re) {
            Self::imaginary(self.re.acos())
        } else {
            let z = self.guarded(12);
            (&z + (&z + 1).sqrt() * (&z - 1).sqrt())
                .log()
                .rounded(self.bits())
        }
    }

    pub fn asin(&self) -> Self {
        self.clone().times_i().asinh().over_i()
    }

    pub fn acos(&self) -> Self {
        if self.on_real_axis() && within_unit(&self.re) {
            self.re.acos().into()
        } else if self.on_real_axis() && (&self.re - 1).all_nonnegative() {
            Self::imaginary(self.re.acosh())
        } else {
            (Self::pi(self.bits() + 12).scaled(-1) - self.guarded(12).asin()).rounded(self.bits())
        }
    }

    pub fn atan(&self) -> Self {
        self.clone().times_i().atanh().over_i()
    }
}
