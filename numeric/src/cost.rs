//! One operation on long integers cannot be interrupted, so none is begun that would end past the
//! deadline. The times are those of dashu on a slow core, and need only be roughly right.

use std::time::Duration;

use veracas_parser::halt;

use crate::integer::BitTest;
use crate::{Integer, Rational};

/// Anything on fewer bits takes a few milliseconds at most.
const QUICK_BITS: usize = 1 << 16;

#[inline]
fn foresee(bits: usize, nanoseconds: impl FnOnce(f64) -> f64) {
    if bits > QUICK_BITS {
        halt::before(Duration::from_nanos(nanoseconds(bits as f64) as u64));
    }
}

/// Of a result this long.
#[inline]
pub fn before_product(bits: usize) {
    foresee(bits, |bits| 8.0 * bits);
}

/// Also of a root, or a conversion to or from decimal.
#[inline]
pub fn before_division(bits: usize) {
    foresee(bits, |bits| 80.0 * bits);
}

#[inline]
pub fn before_gcd(a: usize, b: usize) {
    foresee(a.min(b), |least| {
        80.0 * a.max(b) as f64 + 4e-4 * least * least
    });
}

/// Of the gcds that keep their sum or product in lowest terms.
#[inline]
pub fn before_combining(a: &Rational, b: &Rational) {
    let [a, b] = [a, b].map(|x| (x.numerator().bit_len(), x.denominator().bit_len()));
    before_product(a.0.min(b.0) * 2);
    before_gcd(a.0.max(a.1), b.1);
    before_gcd(b.0.max(b.1), a.1);
}

/// The product, unless it would end past the deadline.
pub fn product(a: &Integer, b: &Integer) -> Integer {
    before_product(a.bit_len() + b.bit_len());
    a * b
}
