//! Rationals in other bases, in fixed point and in IEEE 754. Rounding is to nearest, ties to even.

use veracas_numeric::integer::{Abs, BitTest, DivRem, UnsignedAbs};
use veracas_numeric::{Budget, Exhausted, Integer, Natural, Rational};

pub fn power_of_two(exponent: i64) -> Rational {
    let size = Rational::from(Natural::ONE << exponent.unsigned_abs() as usize);
    if exponent < 0 {
        Rational::ONE / size
    } else {
        size
    }
}

pub fn nearest_integer(value: &Rational) -> Integer {
    let below = value.floor();
    match ((value - Rational::from(below.clone())) * Rational::from(2)).cmp(&Rational::ONE) {
        std::cmp::Ordering::Less => below,
        std::cmp::Ordering::Equal if (&below % 2) == 0 => below,
        _ => below + Integer::ONE,
    }
}

/// A number written in a base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Positional {
    /// With a repeating part in brackets: `0.0(0011)`.
    pub text: String,
    /// Its value, if the digits had to be rounded.
    pub rounded: Option<Rational>,
}

/// With at most `places` digits after the point. A repeating part is looked for only if `is_exact`.
pub fn in_base(
    value: &Rational,
    base: u32,
    places: usize,
    is_exact: bool,
    budget: &Budget,
) -> Result<Positional, Exhausted> {
    let written = |number: &Natural| format!("{:#}", number.in_radix(base as _));
    let sign = if *value < Rational::ZERO { "-" } else { "" };
    let (whole, mut rest) = value
        .numerator()
        .unsigned_abs()
        .div_rem(value.denominator());
    let (mut fraction, mut seen) = (String::new(), std::collections::BTreeMap::new());
    while is_exact && !rest.is_zero() && fraction.len() <= places {
        budget.poll()?;
        if let Some(start) = seen.insert(rest.clone(), fraction.len()) {
            fraction = format!("{}({})", &fraction[..start], &fraction[start..]);
            rest = Natural::ZERO;
            break;
        }
        let (digit, next) = (rest * base).div_rem(value.denominator());
        fraction += &written(&digit);
        rest = next;
    }
    if is_exact && rest.is_zero() {
        let point = if fraction.is_empty() { "" } else { "." };
        return Ok(Positional {
            text: format!("{sign}{}{point}{fraction}", written(&whole)),
            rounded: None,
        });
    }
    let scale = Rational::from(Natural::from(base).pow(places));
    let count = nearest_integer(&(value * &scale));
    let digits = written(&(&count).unsigned_abs());
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    Ok(Positional {
        text: format!("{sign}{whole}.{fraction}"),
        rounded: Some(Rational::from(count) / scale),
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Fixed {
        word_bits: usize,
        fraction_bits: i64,
        signed: bool,
    },
    /// With a sign bit, and a leading 1 that is not stored.
    Float {
        exponent_bits: usize,
        fraction_bits: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// The integer that a fixed-point word holds, or the bits of a float.
    pub raw: Integer,
    /// The value was out of range: clamped, or for a float infinite.
    pub saturated: bool,
}

impl Layout {
    pub fn word_bits(self) -> usize {
        match self {
            Self::Fixed { word_bits, .. } => word_bits,
            Self::Float {
                exponent_bits,
                fraction_bits,
            } => 1 + exponent_bits + fraction_bits,
        }
    }

    pub fn encode(self, value: &Rational) -> Word {
        match self {
            Self::Fixed {
                word_bits,
                fraction_bits,
                signed,
            } => {
                let limit = Integer::ONE << (word_bits - usize::from(signed));
                let wanted = nearest_integer(&(value * power_of_two(fraction_bits)));
                let raw = wanted.clone().clamp(
                    if signed { -&limit } else { Integer::ZERO },
                    limit - Integer::ONE,
                );
                Word {
                    saturated: raw != wanted,
                    raw,
                }
            }
            Self::Float {
                exponent_bits,
                fraction_bits,
            } => {
                let size = value.clone().abs();
                let least = 2 - (1 << (exponent_bits - 1));
                let rough = size.numerator().unsigned_abs().bit_len() as i64
                    - size.denominator().bit_len() as i64;
                let exponent = if size.is_zero() {
                    least
                } else {
                    (rough - i64::from(size < power_of_two(rough))).max(least)
                };
                // The leading 1 adds itself to the exponent field, and so does a carry.
                let bits = (Integer::from(exponent - least) << fraction_bits)
                    + nearest_integer(&(size * power_of_two(fraction_bits as i64 - exponent)));
                let infinity = Integer::from((1u32 << exponent_bits) - 1) << fraction_bits;
                let sign =
                    Integer::from(*value < Rational::ZERO) << (exponent_bits + fraction_bits);
                Word {
                    saturated: bits >= infinity,
                    raw: sign + bits.min(infinity),
                }
            }
        }
    }

    /// `None` for an infinity.
    pub fn decode(self, raw: &Integer) -> Option<Rational> {
        match self {
            Self::Fixed { fraction_bits, .. } => {
                Some(Rational::from(raw.clone()) * power_of_two(-fraction_bits))
            }
            Self::Float {
                exponent_bits,
                fraction_bits,
            } => {
                let bits = u64::try_from(raw).ok()?;
                let (top, fraction) = ((1 << exponent_bits) - 1, bits & ((1 << fraction_bits) - 1));
                let field = Some(bits >> fraction_bits & top).filter(|field| *field != top)?;
                let digits = fraction + (u64::from(field > 0) << fraction_bits);
                let size = Rational::from(digits)
                    * power_of_two(field.max(1) as i64 - (top / 2) as i64 - fraction_bits as i64);
                Some(if bits >> (exponent_bits + fraction_bits) == 1 {
                    -size
                } else {
                    size
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn single_floats_round_as_the_hardware_does(digits in -(1i64 << 26)..1 << 26, exponent in -180i32..110) {
            let value = digits as f64 * 2f64.powi(exponent);
            let word = Layout::Float { exponent_bits: 8, fraction_bits: 23 }.encode(&Rational::try_from(value).unwrap());
            prop_assert_eq!(word.raw, Integer::from((value as f32).to_bits()));
        }
    }

    #[test]
    fn finds_the_repeating_part() {
        let text = |value: &str, base| {
            in_base(&value.parse().unwrap(), base, 8, true, &Budget::unhurried())
                .unwrap()
                .text
        };
        assert_eq!(text("1/10", 2), "0.0(0011)");
        assert_eq!(text("-511/2", 16), "-FF.8");
        assert_eq!(text("1/97", 10), "0.01030928");
    }
}
