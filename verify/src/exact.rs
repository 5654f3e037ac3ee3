//! Exact values to and from `num-bigint` and `num-rational`.

pub use num_bigint::BigInt;
pub use num_rational::BigRational;
use veracas_numeric::{Integer, literal};
use veracas_parser::Scope;

use crate::report::{Report, Status};

/// The text of an integer or a rational, bracketed where need be, so that it can stand anywhere in an expression.
pub fn text(value: impl Into<BigRational>) -> String {
    let text = value.into().to_string();
    if text.contains(['-', '/']) {
        format!("({text})")
    } else {
        text
    }
}

/// The value of a rational number in a report, such as `-3/4`, `0.25` or `1e-20`. `None` for any other text.
pub fn rational(text: &str) -> Option<BigRational> {
    // A longer run of operators is no number, and could nest too deeply for the caller's stack.
    const MOST_SYMBOLS: usize = 16;
    if text.bytes().filter(|byte| !byte.is_ascii_digit()).count() > MOST_SYMBOLS {
        return None;
    }
    let (numerator, denominator) =
        literal::rational_of(&Scope::default().read_answer(text).ok()?)?.into_parts();
    let convert = |value: Integer| BigInt::from_signed_bytes_le(&value.to_le_bytes());
    Some(BigRational::new_raw(
        convert(numerator),
        convert(denominator.into()),
    ))
}

impl<D> Report<D> {
    /// The result, if it is `Solved` and a rational number.
    pub fn rational(&self) -> Option<BigRational> {
        rational(
            self.result
                .as_deref()
                .filter(|_| self.status == Status::Solved)?,
        )
    }

    /// The result, if it is `Solved` and an integer.
    pub fn integer(&self) -> Option<BigInt> {
        self.rational()
            .filter(BigRational::is_integer)
            .map(|value| value.into_raw().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(input: &str, expected: Option<&str>) {
        let expected: Option<BigRational> = expected.map(|value| value.parse().unwrap());
        assert_eq!(rational(input), expected, "{input}");
        assert_eq!(
            expected.clone().and_then(|value| rational(&text(value))),
            expected,
            "{input}"
        );
    }

    #[test]
    fn values_go_both_ways() {
        check("0", Some("0"));
        check("-128", Some("-128"));
        check("-6/8", Some("-3/4"));
        check("0.25", Some("1/4"));
        check(
            "340282366920938463463374607431768211456",
            Some("340282366920938463463374607431768211456"),
        );
        check("sqrt(2)", None);
        check("1/0", None);
    }

    #[test]
    fn a_sign_or_a_fraction_is_bracketed() {
        assert_eq!(
            format!("{}^{}", text(BigInt::from(-2)), text(BigInt::from(2))),
            "(-2)^2"
        );
    }
}
