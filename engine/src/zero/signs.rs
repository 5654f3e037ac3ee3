//! Arithmetic on sets of signs.

use veracas_numeric::Rational;

use crate::Signs;

const EACH: [Signs; 4] = [
    Signs::NEGATIVE,
    Signs::ZERO,
    Signs::POSITIVE,
    Signs::NON_REAL,
];

pub(super) fn sign_of(number: &Rational) -> Signs {
    EACH[(number.cmp(&Rational::ZERO) as i8 + 1) as usize]
}

/// The signs, taken one at a time, that pass `test`.
pub(super) fn signs_where(test: impl Fn(Signs) -> bool) -> Signs {
    union(
        Signs::ANY,
        |sign| if test(sign) { sign } else { Signs::NONE },
    )
}

fn union(over: Signs, image: impl Fn(Signs) -> Signs) -> Signs {
    EACH.into_iter()
        .filter(|sign| over.may_be(*sign))
        .fold(Signs::NONE, |all, sign| all | image(sign))
}

pub(super) fn sum_signs(a: Signs, b: Signs) -> Signs {
    union(a, |a| {
        union(b, |b| match (a, b) {
            (Signs::ZERO, other) | (other, Signs::ZERO) => other,
            (Signs::NON_REAL, Signs::NON_REAL) => Signs::ANY,
            (Signs::NON_REAL, _) | (_, Signs::NON_REAL) => Signs::NON_REAL,
            _ if a == b => a,
            _ => Signs::REAL,
        })
    })
}

pub(super) fn product_signs(a: Signs, b: Signs) -> Signs {
    union(a, |a| match a {
        Signs::POSITIVE => b,
        Signs::NEGATIVE => b.negated(),
        _ => union(b, |b| match (a, b) {
            (Signs::ZERO, _) | (_, Signs::ZERO) => Signs::ZERO,
            (_, Signs::NON_REAL) => Signs::NON_ZERO,
            _ => Signs::NON_REAL,
        }),
    })
}

/// The exponent is not 0. A negative one is only ever put on what is non-zero.
pub(super) fn power_signs(base: Signs, exponent: i64) -> Signs {
    union(base, |sign| match sign {
        Signs::ZERO if exponent < 0 => Signs::NONE,
        Signs::NEGATIVE if exponent % 2 == 0 => Signs::POSITIVE,
        Signs::NON_REAL if exponent.abs() > 1 => Signs::NON_ZERO,
        _ => sign,
    })
}
