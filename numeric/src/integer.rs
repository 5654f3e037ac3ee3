//! The working integers and rationals. No other module names the crate behind them.

pub use dashu_base::{
    Abs, BitTest, DivEuclid, DivRem, DivRemEuclid, ExtendedGcd, RemEuclid, Sign, Signed,
    SquareRoot, SquareRootRem, UnsignedAbs,
};
pub use dashu_int::{DoubleWord, IBig as Integer, UBig as Natural, Word};
pub use dashu_ratio::RBig as Rational;

/// The greatest common divisor, never negative; `gcd(0, 0)` is 0.
pub fn gcd(a: &Integer, b: &Integer) -> Integer {
    if a.is_zero() && b.is_zero() {
        return Integer::ZERO;
    }
    crate::cost::before_gcd(a.bit_len(), b.bit_len());
    dashu_base::Gcd::gcd(a, b).into()
}

/// The least common multiple, never negative.
pub fn lcm(a: &Integer, b: &Integer) -> Integer {
    if a.is_zero() || b.is_zero() {
        return Integer::ZERO;
    }
    (a / gcd(a, b) * b).abs()
}
