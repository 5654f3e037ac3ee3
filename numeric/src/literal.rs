//! Exact numbers to and from the literals of a syntax tree.

use veracas_parser::{Node, Number, Syntax};

use crate::integer::{BitTest, UnsignedAbs};
use crate::{Integer, Natural, Rational, cost};

/// The largest power of ten that a literal is written out with.
const MAX_DECIMAL_EXPONENT: u64 = 1_000_000;

/// The value of a literal, a negated one, or a quotient of them.
///
/// `None` for any other tree, for a division by zero, and for a literal like `1e9999999999`.
pub fn rational_of(syntax: &Syntax) -> Option<Rational> {
    match syntax.node() {
        Node::Number(number) => value_of(number),
        Node::Negate(inner) => rational_of(inner).map(|value| -value),
        Node::Product(factors) => match factors.as_slice() {
            [top, bottom] if bottom.divides => {
                let (top, bottom) = (rational_of(&top.value)?, rational_of(&bottom.value)?);
                cost::before_gcd(top.numerator().bit_len(), bottom.numerator().bit_len());
                (!bottom.is_zero()).then(|| top / bottom)
            }
            _ => None,
        },
        _ => None,
    }
}

/// The exact value of a literal, unless its power of ten is too large to write out.
pub fn value_of(number: &Number) -> Option<Rational> {
    cost::before_division(number.digits.len() * 2);
    let digits: Integer = match number.digits.parse::<u64>() {
        Ok(short) => short.into(),
        Err(_) => number.digits.parse().ok()?,
    };
    if digits.is_zero() || number.exponent == 0 {
        return Some(digits.into());
    }
    let places = number.exponent.unsigned_abs();
    if places > MAX_DECIMAL_EXPONENT {
        return None;
    }
    let scale = Natural::from(10u8).pow(places as usize);
    Some(if number.exponent > 0 {
        (digits * scale).into()
    } else {
        cost::before_gcd(digits.bit_len(), scale.bit_len());
        Rational::from_parts(digits, scale)
    })
}

/// The nearest float.
pub fn float_of(value: &Rational) -> f64 {
    // Floats hold such integers exactly, and their division rounds correctly.
    match (
        i64::try_from(value.numerator()),
        u64::try_from(value.denominator()),
    ) {
        (Ok(top), Ok(bottom)) if top.unsigned_abs().max(bottom) < 1 << 53 => {
            top as f64 / bottom as f64
        }
        _ => value.to_f64().value(),
    }
}

/// `n`, `-n`, `n/d` or `-(n/d)`.
pub fn syntax_of(value: &Rational) -> Syntax {
    let mut syntax = natural(&value.numerator().unsigned_abs());
    if !value.denominator().is_one() {
        syntax = syntax / natural(value.denominator());
    }
    if *value.numerator() < Integer::ZERO {
        -syntax
    } else {
        syntax
    }
}

pub fn natural(value: &Natural) -> Syntax {
    cost::before_division(value.bit_len());
    Syntax::from(Node::Number(Number {
        digits: value.to_string(),
        exponent: 0,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(digits: &str, exponent: i64, expected: Option<&str>) {
        let digits = digits.to_string();
        let value = rational_of(&Node::Number(Number { digits, exponent }).into());
        assert_eq!(value.as_ref().map(Rational::to_string).as_deref(), expected);
        if let Some(value) = value {
            assert_eq!(rational_of(&syntax_of(&-&value)), Some(-value));
        }
    }

    #[test]
    fn literals_are_exact() {
        check("250", -2, Some("5/2"));
        check("12", 3, Some("12000"));
        check("0", i64::MAX, Some("0"));
        check("1", i64::MIN, None);
    }

    #[test]
    fn a_division_by_zero_has_no_value() {
        assert_eq!(
            rational_of(&(Syntax::integer(1) / Syntax::integer(0))),
            None
        );
    }
}
