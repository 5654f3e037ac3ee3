//! An axis: its range, its scale and its ticks.

use std::f64::consts::PI;

use crate::drawing::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Linear,
    /// Linear, with ticks at multiples of pi.
    Radians,
    Log,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub range: [f64; 2],
    pub scale: Scale,
    /// LaTeX.
    pub name: String,
}

impl Axis {
    /// From 0 at the start to 1 at the end. On a logarithmic axis, zero is far below the start.
    pub fn share(&self, value: f64) -> f64 {
        let warp = |value: f64| match self.scale {
            Scale::Log => value.max(f64::MIN_POSITIVE).ln(),
            _ => value,
        };
        let [low, high] = self.range.map(warp);
        ((warp(value) - low) / (high - low)).clamp(-1e6, 1e6)
    }

    /// The shares and labels of the ticks that fit in `room` em, along the text or else across it.
    pub fn ticks(&self, room: f64, is_along: bool) -> Vec<(f64, Text)> {
        let mut most = (room / if is_along { 3.4 } else { 2.4 }).clamp(2.0, 11.0);
        loop {
            let ticks: Vec<(f64, Text)> = self
                .marks(most)
                .iter()
                .map(|(value, latex)| (self.share(*value), Text::short(latex)))
                .collect();
            let collide = |two: &[(f64, Text)]| {
                (two[1].0 - two[0].0) * room < two[0].1.width.midpoint(two[1].1.width) + 0.8
            };
            if !is_along || most <= 2.0 || !ticks.windows(2).any(collide) {
                return ticks;
            }
            most /= 1.3;
        }
    }

    /// Values with their LaTeX, in at most about `most` steps.
    fn marks(&self, most: f64) -> Vec<(f64, String)> {
        let [low, high] = self.range;
        let special = match self.scale {
            Scale::Linear => None,
            Scale::Radians => radians(low / PI, high / PI, most),
            Scale::Log => decades(low.log10(), high.log10(), most),
        };
        special.unwrap_or_else(|| {
            let (digit, exponent) = round_step((high - low) / most);
            let is_plain = (1e-3..1e6).contains(&low.abs().max(high.abs()));
            multiples(low, high, decimal(digit, exponent))
                .map(|count| count * digit)
                .map(|digits| {
                    (
                        decimal(digits, exponent),
                        written(digits, exponent, is_plain),
                    )
                })
                .collect()
        })
    }
}

fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
fn round_step(step: f64) -> (i64, i32) {
    let exponent = step.log10().floor() as i32;
    [1, 2, 5]
        .into_iter()
        .find(|&digit| decimal(digit, exponent) >= step)
        .map_or((1, exponent + 1), |digit| (digit, exponent))
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = i64> {
    ((low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64).take(40)
}

/// `digits * 10^exponent`.
fn written(digits: i64, exponent: i32, is_plain: bool) -> String {
    let value = decimal(digits, exponent);
    if is_plain || digits == 0 {
        return value.to_string();
    }
    let scientific = format!("{value:e}");
    match scientific.split_once('e') {
        Some(("1", power)) => format!("10^{{{power}}}"),
        Some(("-1", power)) => format!("-10^{{{power}}}"),
        Some((mantissa, power)) => format!(r"{mantissa}{{\times}}10^{{{power}}}"),
        None => scientific,
    }
}

/// The ends are in multiples of pi.
fn radians(low: f64, high: f64, most: f64) -> Option<Vec<(f64, String)>> {
    const TWENTY_FOURTHS: [i64; 9] = [1, 2, 3, 6, 12, 24, 48, 120, 240];
    let step = TWENTY_FOURTHS
        .into_iter()
        .find(|&step| (high - low) * 24.0 <= most * step as f64)?;
    let mark = |count: i64| {
        let parts = count * step;
        let below = (1..24).find(|below| parts * below % 24 == 0).unwrap_or(24);
        let above = match parts * below / 24 {
            0 => "0".into(),
            1 => r"\pi".into(),
            -1 => r"-\pi".into(),
            above => format!(r"{above}\pi"),
        };
        let latex = if below == 1 {
            above
        } else {
            format!("{above}/{below}")
        };
        (parts as f64 * PI / 24.0, latex)
    };
    let fits = high - low >= 0.1 && low.abs() < 1e4;
    fits.then(|| multiples(low, high, step as f64 / 24.0).map(mark).collect())
}

/// The ends are logarithms. `None` within less than a decade, where linear ticks serve.
fn decades(low: f64, high: f64, most: f64) -> Option<Vec<(f64, String)>> {
    if high - low < 1.0 {
        return None;
    }
    let (digit, exponent) = round_step(((high - low) / most).max(1.0));
    let step = decimal(digit, exponent);
    let leading: &[i64] = if (high - low) * 3.0 <= most {
        &[1, 2, 5]
    } else {
        &[1]
    };
    let is_plain = low > -3.5 && high < 4.5;
    let marks = multiples(low - 1.0, high, step)
        .map(|count| (count as f64 * step) as i32)
        .flat_map(|power| leading.iter().map(move |&digit| (digit, power)))
        .map(|(digit, power)| {
            (
                decimal(digit, power),
                written(digit, power, is_plain || (0..=1).contains(&power)),
            )
        })
        .filter(|(value, _)| (low - 1e-9..=high + 1e-9).contains(&value.log10()));
    Some(marks.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(range: [f64; 2], scale: Scale, expected: &str) {
        let name = String::new();
        let marks = Axis { range, scale, name }.marks(5.0);
        let labels: Vec<String> = marks.into_iter().map(|(_, latex)| latex).collect();
        assert_eq!(labels.join(" "), expected);
    }

    #[test]
    fn ticks_are_round_numbers() {
        check([-0.3, 0.1], Scale::Linear, "-0.3 -0.2 -0.1 0 0.1");
        check(
            [1000.0, 1000.002],
            Scale::Linear,
            "1000 1000.0005 1000.001 1000.0015 1000.002",
        );
        check([0.0, 2.6e-9], Scale::Linear, r"0 10^{-9} 2{\times}10^{-9}");
        check([-PI, PI], Scale::Radians, r"-\pi -\pi/2 0 \pi/2 \pi");
        check([1e-9, 2.0], Scale::Log, "10^{-8} 10^{-6} 10^{-4} 10^{-2} 1");
        check([1.0, 30.0], Scale::Log, "1 2 5 10 20");
    }
}
