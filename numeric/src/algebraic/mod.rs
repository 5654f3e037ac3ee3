//! Real algebraic numbers, and certified roots of integer polynomials.

mod arithmetic;
mod complex;
mod isolate;
mod real;
mod refine;
#[cfg(test)]
mod tests;

pub use complex::{RootDisc, complex_roots};
pub use real::RealAlgebraic;

use crate::integer::BitTest;
use crate::{Integer, Natural, Rational};

/// The rational with the least denominator strictly between `low` and a larger `high`.
pub fn simplest_between(low: Rational, high: Rational) -> Rational {
    // `simplest_in` counts zero as positive, and would give it back for `(-1, 0)`.
    if high.is_zero() {
        -Rational::simplest_in(high, -low)
    } else {
        Rational::simplest_in(low, high)
    }
}

fn power_of_two(exponent: isize) -> Rational {
    let power = Natural::ONE << exponent.unsigned_abs();
    if exponent < 0 {
        Rational::from_parts(Integer::ONE, power)
    } else {
        power.into()
    }
}

/// Within 1 of `log2|value|`, for a value that is not zero.
fn log2(value: &Rational) -> isize {
    value.numerator().bit_len() as isize - value.denominator().bit_len() as isize
}
