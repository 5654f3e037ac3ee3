//! The checks of a stored number: its digits read back, and no neighbour is nearer.

use veracas_engine::formats::Layout;
use veracas_numeric::integer::Abs;
use veracas_numeric::{Integer, Rational};

use super::Checked;

/// No word beside `raw` is nearer to either end of the value's enclosure; on a tie `raw` is even.
pub(crate) fn nearest_word(layout: Layout, raw: &Integer, ends: &[Rational; 2]) -> Checked {
    let Some(stored) = layout.decode(raw) else {
        return Checked::failed("the word holds no finite number");
    };
    let sign_bit = Integer::ONE << (layout.word_bits() - 1);
    let is_float_zero =
        matches!(layout, Layout::Float { .. }) && (raw.is_zero() || *raw == sign_bit);
    let neighbours: Vec<Rational> = [
        Some(raw + Integer::ONE),
        (!is_float_zero).then(|| raw - Integer::ONE),
    ]
    .into_iter()
    .flatten()
    .filter_map(|word| layout.decode(&word))
    .collect();
    let is_nearest = |value: &Rational| {
        neighbours.iter().all(|other| {
            let (own, rival) = ((value - &stored).abs(), (value - other).abs());
            own < rival || (own == rival && raw % 2 == 0)
        })
    };
    Checked::exactly(
        ends.iter().all(is_nearest),
        "decoded, and nearer than both neighbours",
    )
}

/// The text, read in `base`, is the value; or is within half a last place of it, if `is_rounded`.
pub(crate) fn digits_in_base(
    text: &str,
    base: u32,
    is_rounded: bool,
    ends: &[Rational; 2],
) -> Checked {
    let number = |digits: &str| {
        Integer::from_str_radix(&format!("0{digits}"), base as _)
            .map(Rational::from)
            .ok()
    };
    let scale = |digits: &str| Rational::from(Integer::from(base).pow(digits.len()));
    let unsigned = text.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let (fixed, repeating) = fraction
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((fraction, ""));
    let read = || {
        let tail = if repeating.is_empty() {
            Rational::ZERO
        } else {
            number(repeating)? / (scale(repeating) - Rational::ONE)
        };
        let size = number(whole)? + (number(fixed)? + tail) / scale(fixed);
        Some(if unsigned == text { size } else { -size })
    };
    let slack = if is_rounded {
        Rational::ONE / (scale(fixed) * Rational::from(2))
    } else {
        Rational::ZERO
    };
    Checked::exactly(
        read().is_some_and(|read| ends.iter().all(|end| (end - &read).abs() <= slack)),
        "the digits read back",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_or_a_digit_that_is_one_out_fails() {
        let ends = ["5/2", "5/2"].map(|end| end.parse::<Rational>().unwrap());
        let passes = |raw: i32| {
            nearest_word(
                Layout::Fixed {
                    word_bits: 8,
                    fraction_bits: 0,
                    signed: true,
                },
                &raw.into(),
                &ends,
            )
            .passed()
        };
        assert_eq!([1, 2, 3].map(passes), [false, true, false]);
        assert_eq!(
            ["2.(1)", "2.1", "2.(2)"].map(|text| digits_in_base(text, 3, false, &ends).passed()),
            [true, false, false]
        );
    }
}
