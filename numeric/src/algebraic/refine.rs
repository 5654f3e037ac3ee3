//! Narrowing an isolating interval by secant steps that double the correct bits (Abbott,
//! "Quadratic interval refinement for real roots", 2006). Signs alone decide what is kept.

use super::{log2, power_of_two};
use crate::integer::{Abs, BitTest};
use crate::poly::IntPoly;
use crate::{Integer, Rational};

/// Narrows `(low, high)`, which holds one simple irrational root and not zero, until its width is
/// below `2^-bits` of both 1 and the root. The ends are dyadic.
pub(super) fn refine(
    poly: &IntPoly,
    mut low: Rational,
    mut high: Rational,
    bits: usize,
) -> (Rational, Rational) {
    if high < Rational::ZERO {
        let (low, high) = refine(&poly.mirrored(), -high, -low, bits);
        return (-high, -low);
    }
    // Ends of very different size are closed in by their exponents.
    while log2(&high) - log2(&low) > 3 {
        let middle = power_of_two((log2(&high) + log2(&low)) / 2);
        if poly.sign_at(&middle) == poly.sign_at(&low) {
            low = middle;
        } else {
            high = middle;
        }
    }
    let magnitude = (log2(&high) + 1).max(0) as usize;
    let wanted = bits + (1 - log2(&low)).max(0) as usize;
    // From here on the ends are integers over 2^scale.
    let mut scale = low.denominator().max(high.denominator()).bit_len() - 1;
    let whole = |end: Rational| (end * power_of_two(scale as isize)).floor();
    let mut start = whole(low);
    let width = whole(high) - &start;
    if width.bit_len() + wanted > scale {
        let values = Values::new(poly, width.bit_len() + wanted, magnitude);
        let value = |point: &Integer, scale| values.at(point, scale);
        let mut at_start = value(&start, scale);
        let mut at_end = value(&(&start + &width), scale);
        let mut stride = 1;
        while width.bit_len() + wanted > scale {
            // Cut into 2^stride cells, and test the grid point nearest to the secant's zero.
            stride = stride.min(width.bit_len() + wanted - scale);
            let fall = (&at_start - &at_end).abs();
            let nearest = ((at_start.clone().abs() << (stride + 1)) / fall + 1u8) >> 1;
            let guess = (&start << stride) + nearest * &width;
            let at_guess = value(&guess, scale + stride);
            let goes_right = at_guess.sign() == at_start.sign();
            let neighbour = if goes_right {
                &guess + &width
            } else {
                &guess - &width
            };
            let at_neighbour = value(&neighbour, scale + stride);
            if at_neighbour.sign() == at_guess.sign() {
                if stride > 1 {
                    stride /= 2;
                    continue;
                }
                // Of two cells, the root is in the other.
                (start, at_start, at_end) = if goes_right {
                    (neighbour, at_neighbour, at_end)
                } else {
                    (start << 1, at_start, at_neighbour)
                };
                scale += 1;
                continue;
            }
            (start, at_start, at_end) = if goes_right {
                (guess, at_guess, at_neighbour)
            } else {
                (neighbour, at_neighbour, at_guess)
            };
            scale += stride;
            stride *= 2;
        }
    }
    let end = &start + width;
    let unit = power_of_two(-(scale as isize));
    (Rational::from(start) * &unit, Rational::from(end) * unit)
}

/// Values of a polynomial in fixed point, each with the right sign. Exact values would be as many
/// times longer as the degree.
struct Values<'a> {
    poly: &'a IntPoly,
    places: usize,
    /// The rounding errors add up to less than 2 to this power.
    error_bits: usize,
}

impl<'a> Values<'a> {
    /// For points below `2^magnitude` that have up to `scale` places.
    fn new(poly: &'a IntPoly, scale: usize, magnitude: usize) -> Self {
        let length = poly.coefficients().len();
        let error_bits = length * magnitude + length.bit_len();
        Self {
            poly,
            places: scale + error_bits + 64,
            error_bits,
        }
    }

    /// About `2^places * p(point / 2^scale)`, at a point that is no root.
    fn at(&self, point: &Integer, scale: usize) -> Integer {
        let highest_first = || self.poly.coefficients().iter().rev();
        let rounded = highest_first().fold(Integer::ZERO, |value, c| {
            ((value * point) >> scale) + (c << self.places)
        });
        if (&rounded).abs().bit_len() > self.error_bits {
            return rounded;
        }
        let terms = highest_first().enumerate();
        let exact = terms.fold(Integer::ZERO, |value, (k, c)| {
            value * point + (c << (k * scale))
        });
        let size = ((&exact).abs() << self.places) >> (scale * self.poly.degree().unwrap_or(0));
        (size + 1u8) * exact.sign()
    }
}
