//! Decimal text in which every digit is right.

use super::Value;
use crate::integer::{Abs, BitTest};
use crate::{Ball, Integer, Magnitude, Rational};

impl Value {
    /// The value rounded to `digits` significant digits in each part, as canonical text.
    ///
    /// `None` if the ball is too wide to tell them. A rational that needs fewer digits gets fewer.
    /// A part that may be zero is left out once it is far below the last digit of the other.
    pub fn decimal(&self, digits: usize) -> Option<String> {
        let digits = digits.max(1);
        let bits = digits * 10 / 3 + 256;
        let (re, im) = self.parts();
        let text = |part: &Self, other: &Self| {
            let ball = part.enclose(bits).re;
            if ball.contains_zero() {
                let unseen = other
                    .enclose(64)
                    .abs_lower()
                    .scaled(-(digits as i128 * 7 + 64));
                return (ball.abs_upper() <= unseen).then_some(None);
            }
            real_text(&ball, part.as_rational(), digits).map(Some)
        };
        Some(match (text(&re, &im)?, text(&im, &re)?) {
            (None, None) => "0".to_string(),
            (Some(re), None) => re,
            (None, Some(im)) => format!("{im}*i"),
            (Some(re), Some(im)) => match im.strip_prefix('-') {
                Some(size) => format!("{re} - {size}*i"),
                None => format!("{re} + {im}*i"),
            },
        })
    }
}

fn power_of_ten(exponent: i128, bits: usize) -> Ball {
    let ten = Ball::from_integer(10, bits);
    match i64::try_from(exponent) {
        Ok(exponent) => ten.powi(exponent),
        Err(_) => ten.pow(&Ball::from_integer(exponent, 128)),
    }
}

/// The digits as an integer, and the power of ten of the first.
fn significand(size: &Ball, digits: usize) -> Option<(Integer, i128)> {
    let log2 = size.abs_lower().log2();
    let nearest = if log2.abs() < 1e12 {
        (log2 * std::f64::consts::LOG10_2).round() as i128
    } else {
        let rough =
            Ball::from_magnitude(size.abs_lower(), 192).log() / Ball::from_integer(10, 192).log();
        i128::try_from(rough.nearest_integer()?).ok()?
    };
    let below = nearest - 1;
    let limit = Integer::from(10).pow(digits);
    for exponent in below..below + 3 {
        let shifted = size * power_of_ten(digits as i128 - 1 - exponent, size.bits());
        let half_up = &shifted + Ball::from(1).scaled(-1);
        if (&half_up - Ball::from_integer(limit.clone(), size.bits())).all_nonnegative() {
            continue;
        }
        // Within a hair of a tie, either neighbour is right to the last place.
        let hair = Magnitude::power_of_two(-64);
        let tie = || {
            half_up
                .nearest_integer()
                .filter(|_| half_up.radius() < hair)
        };
        let rounded = half_up.floor().or_else(tie)?;
        if rounded < limit {
            return Some((rounded, exponent));
        }
    }
    None
}

fn real_text(ball: &Ball, exact: Option<&Rational>, digits: usize) -> Option<String> {
    let (significand, exponent) = significand(&ball.abs(), digits)?;
    let mut figures = significand.to_string();
    if exact.is_some_and(|exact| is_written_by(exact, &significand, exponent + 1 - digits as i128))
    {
        figures.truncate(figures.trim_end_matches('0').len());
    }
    let sign = if ball.all_negative() { "-" } else { "" };
    let pointed = |whole: usize| match figures.split_at_checked(whole) {
        Some((whole, rest)) if !rest.is_empty() => format!("{whole}.{rest}"),
        _ => figures.clone() + &"0".repeat(whole - figures.len()),
    };
    Some(if (0..digits as i128).contains(&exponent) {
        format!("{sign}{}", pointed(exponent as usize + 1))
    } else if (-6..0).contains(&exponent) {
        format!("{sign}0.{}{figures}", "0".repeat((-exponent - 1) as usize))
    } else {
        format!("{sign}{}e{exponent}", pointed(1))
    })
}

/// Whether `|exact|` is `significand * 10^exponent`.
fn is_written_by(exact: &Rational, significand: &Integer, exponent: i128) -> bool {
    let (top, bottom) = (
        exact.numerator().clone().abs(),
        significand * exact.denominator(),
    );
    let places = exponent
        .unsigned_abs()
        .min((top.bit_len() + bottom.bit_len()) as u128);
    let scale = Integer::from(10).pow(places as usize);
    if exponent < 0 {
        top * scale == bottom
    } else {
        top == bottom * scale
    }
}
