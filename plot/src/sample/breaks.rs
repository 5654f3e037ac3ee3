//! Tells what happens at a place where sampling did not settle, from how the values approach it.

use std::f64::consts::PI;
use std::fmt;

use veracas_numeric::{Exhausted, Rational, Value};

use super::survey::Yardstick;
use super::{Enclosure, HUGE, Reading, Sampler};

/// Each probe of an approach is this many times nearer than the last.
const APPROACH: f64 = 32.0;
/// As a share of the height of the view.
const VISIBLE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakKind {
    /// It grows without bound on at least one side.
    Pole,
    Jump,
    /// Only the point itself has no value.
    Hole,
    /// There are values on one side only.
    End,
    /// It approaches nothing, as `sin(1/x)` at 0.
    Erratic,
}

#[derive(Clone, Copy, Debug)]
pub struct Break {
    pub kind: BreakKind,
    pub place: Place,
    /// No line is drawn between these.
    pub(crate) between: [f64; 2],
    /// The limits from the left and from the right.
    pub(crate) limits: [Option<f64>; 2],
    /// At the place itself.
    pub(crate) reading: Reading,
}

/// A point of an axis, as the simplest number that is within the resolution of the search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Fraction(i64, u64),
    PiTimes(i64, u64),
    /// With the count of digits to show.
    About(f64, usize),
}

impl Place {
    /// The place in a stretch that is a few units of rounding wide, on an axis `width` long.
    pub(crate) fn between(low: f64, high: f64, width: f64) -> Self {
        if let Some((above, below)) = fraction_between(low, high, 1000) {
            Self::Fraction(above, below)
        } else if let Some((above, below)) = fraction_between(low / PI, high / PI, 60) {
            Self::PiTimes(above, below)
        } else {
            Self::About(low.midpoint(high), digits(low, width))
        }
    }

    /// To six significant digits, or to more if an axis `width` long needs them.
    pub fn rounded(value: f64, width: f64) -> Self {
        Self::About(value, digits(value, width))
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Fraction(above, below) => above as f64 / below as f64,
            Self::PiTimes(above, below) => above as f64 / below as f64 * PI,
            Self::About(value, _) => value,
        }
    }

    fn exact(self) -> Option<Value> {
        let fraction = |above: i64, below: u64| Rational::from_parts(above.into(), below.into());
        match self {
            Self::Fraction(above, below) => Some(fraction(above, below).into()),
            Self::PiTimes(above, below) => Some(Value::pi_times(fraction(above, below))),
            Self::About(..) => None,
        }
    }
}

fn digits(value: f64, width: f64) -> usize {
    (((value / width).abs().log10() + 4.0) as usize).clamp(6, 16)
}

/// Canonical text.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (above, below) = match *self {
            Self::Fraction(above, below) => (above.to_string(), below),
            Self::PiTimes(1, below) => ("pi".into(), below),
            Self::PiTimes(-1, below) => ("-pi".into(), below),
            Self::PiTimes(above, below) => (format!("{above}*pi"), below),
            Self::About(value, digits) => {
                let rounded: f64 = format!("{value:.0$e}", digits - 1).parse().unwrap_or(value);
                return if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) {
                    write!(out, "{}", rounded + 0.0)
                } else {
                    write!(out, "{rounded:e}")
                };
            }
        };
        match below {
            1 => write!(out, "{above}"),
            _ => write!(out, "{above}/{below}"),
        }
    }
}

/// The one with the least denominator, if that is small enough not to be there by chance.
fn fraction_between(low: f64, high: f64, most_below: u64) -> Option<(i64, u64)> {
    if low <= 0.0 && 0.0 <= high {
        return Some((0, 1));
    }
    (1..=most_below)
        .take_while(|&below| (high - low) * (below * below) as f64 <= 1e-3)
        .find_map(|below| {
            let above = (low * below as f64).ceil();
            (above <= high * below as f64).then_some((above as i64, below))
        })
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Absent,
    Tends(f64),
    Unbounded,
    Erratic,
}

/// The breaks at the `unsettled` stretches, which are a few units of rounding wide.
pub(super) fn among(
    mut unsettled: Vec<[f64; 2]>,
    function: &Sampler,
    range: [f64; 2],
    yardstick: Yardstick,
) -> Result<Vec<Break>, Exhausted> {
    unsettled.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut found = Vec::new();
    for cluster in unsettled.chunk_by(|a, b| b[0] - a[1] <= 64.0 * (a[1] - a[0])) {
        let (low, high) = (cluster[0][0], cluster[cluster.len() - 1][1]);
        let margin = (high - low) / 16.0;
        found.extend(classify(
            [low - margin, high + margin],
            function,
            range,
            yardstick,
        )?);
    }
    Ok(found)
}

fn classify(
    between: [f64; 2],
    function: &Sampler,
    range: [f64; 2],
    yardstick: Yardstick,
) -> Result<Option<Break>, Exhausted> {
    let [low, high] = between;
    let is_bounded = matches!(function.over(low, high)?, Enclosure::Within(..));
    if is_bounded && !function.has_steps {
        return Ok(None);
    }
    let place = Place::between(low, high, range[1] - range[0]);
    let (x, step) = (place.float(), 2.0 * (high - low));
    let is_outside = [x - step < range[0], x + step > range[1]];
    let side = |at: usize, step: f64| {
        if is_outside[at] {
            return Ok(Side::Absent);
        }
        approach(function, x, step, yardstick)
    };
    let sides = [side(0, -step)?, side(1, step)?];
    let reading = match place.exact() {
        Some(exact) => function.exactly(&[exact])?,
        None => Reading::Unknown,
    };
    let differ = |a: f64, b: f64| (a - b).abs() > VISIBLE * yardstick.near(a);
    let is_apart = |limit: f64| reading.value().is_some_and(|value| differ(limit, value));
    let is_even = || {
        let sign = |x: f64| {
            function
                .at(x)
                .map(|reading| reading.value().map(f64::signum))
        };
        Ok::<_, Exhausted>(sign(x - step)? == sign(x + step)?)
    };
    let kind = match sides {
        [Side::Absent, Side::Absent] => return Ok(None),
        // A peak narrower than the search, such as that of `1/(x^2 + 1e-40)`.
        [Side::Unbounded, Side::Unbounded]
            if !function.has_steps && reading.value().is_some() && is_even()? =>
        {
            return Ok(None);
        }
        _ if sides.contains(&Side::Unbounded) && !is_bounded => BreakKind::Pole,
        [Side::Tends(left), Side::Tends(right)] if differ(left, right) || is_apart(left) => {
            BreakKind::Jump
        }
        [Side::Tends(_), Side::Tends(_)] if reading == Reading::Undefined => BreakKind::Hole,
        [Side::Tends(_), Side::Tends(_)] => return Ok(None),
        [Side::Tends(limit), Side::Absent] | [Side::Absent, Side::Tends(limit)] => {
            match (is_outside.contains(&true), reading) {
                (false, _) => BreakKind::End,
                (true, Reading::Undefined) => BreakKind::Hole,
                (true, _) if is_apart(limit) => BreakKind::Jump,
                (true, _) => return Ok(None),
            }
        }
        _ => BreakKind::Erratic,
    };
    let limits = sides.map(|side| match side {
        Side::Tends(limit) => Some(limit),
        _ => None,
    });
    Ok(Some(Break {
        kind,
        place,
        between,
        limits,
        reading,
    }))
}

/// What the values do as `x + step` is approached from further off.
fn approach(
    function: &Sampler,
    x: f64,
    step: f64,
    yardstick: Yardstick,
) -> Result<Side, Exhausted> {
    let Some(nearest) = function.at(x + step)?.value() else {
        return Ok(Side::Absent);
    };
    let mut values = vec![nearest];
    for power in 1..=4 {
        values.extend(function.at(x + step * APPROACH.powi(power))?.value());
    }
    // From the nearest outwards.
    let gains: Vec<f64> = values.windows(2).map(|two| two[0] - two[1]).collect();
    let Some(&last_gain) = gains.first() else {
        return Ok(Side::Erratic);
    };
    let ratios: Vec<f64> = gains.windows(2).map(|two| two[0] / two[1]).collect();
    let is_steady = |least: f64, most: f64, count: usize| {
        ratios.len() >= count
            && ratios[..count].iter().all(|ratio| {
                (least..most).contains(ratio) && (0.5..2.0).contains(&(ratio / ratios[0]))
            })
    };
    let is_negligible = last_gain.abs() <= VISIBLE / 4.0 * yardstick.near(nearest);
    let is_noise = last_gain.abs() <= 1e-7 * yardstick.near(nearest);
    // A logarithm gains as much at each step, and a power more by a fixed factor.
    Ok(
        if nearest.abs() >= HUGE || !is_noise && is_steady(0.9, f64::INFINITY, 2) {
            Side::Unbounded
        } else if is_steady(0.0, 0.9, 2) {
            Side::Tends(nearest + last_gain * ratios[0] / (1.0 - ratios[0]))
        } else if is_negligible {
            Side::Tends(nearest)
        } else {
            Side::Erratic
        },
    )
}
