//! Samples a function of one variable, more densely where it bends or may hide something.
//!
//! Stretches are split in rounds. One is split again if its middle is off the chord, if only part of
//! it has a value, or if its ball enclosure reaches far past its samples, as it does over a narrow
//! spike or pole. What is still unsettled after the last round is a candidate for a break.

use veracas_numeric::Exhausted;

use super::breaks::{self, Break, Place};
use super::{Enclosure, HUGE, Reading, Sampler, extent, spread};

const STRETCHES: usize = 512;
const ROUNDS: usize = 32;
/// After these a stretch is far narrower than a pixel, and only the worst are followed.
const FULL_ROUNDS: usize = 4;
const FOLLOWED: usize = 256;
const FOLLOWED_ON_SUSPICION: usize = 48;
/// Off centre, so that the middle of a symmetric jump is not taken for a point of a line.
const SPLIT: f64 = 0.483;
/// As shares of the height of the view.
const CHORD_TOLERANCE: f64 = 5e-4;
const ENCLOSURE_TOLERANCE: f64 = 2e-2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub x: f64,
    pub reading: Reading,
}

pub(crate) struct Survey {
    /// In order.
    pub samples: Vec<Sample>,
    /// In order.
    pub breaks: Vec<Break>,
    /// It bends or breaks in more places than were followed.
    pub is_crowded: bool,
}

/// Evenly spaced on a linear or a logarithmic axis, from one end to the other.
pub(crate) fn nodes([from, to]: [f64; 2], count: usize, is_log: bool) -> Vec<f64> {
    (0..=count)
        .map(|step| match step as f64 / count as f64 {
            0.0 => from,
            1.0 => to,
            share if is_log => (from.ln() * (1.0 - share) + to.ln() * share).exp(),
            share => from + (to - from) * share,
        })
        .collect()
}

/// The size against which a difference is seen in the picture.
#[derive(Clone, Copy)]
pub(super) struct Yardstick {
    middle: f64,
    height: f64,
}

impl Yardstick {
    fn of(samples: &[Sample]) -> Self {
        let mut values: Vec<f64> = samples.iter().filter_map(|at| at.reading.value()).collect();
        values.sort_by(f64::total_cmp);
        let middle = values.get(values.len() / 2).copied().unwrap_or(0.0);
        let whole = extent(values.iter().copied()).map_or(0.0, |[low, high]| high - low);
        let height = [spread(values), whole, middle.abs()]
            .into_iter()
            .find(|height| *height > middle.abs() * 1e-12);
        Self {
            middle,
            height: height.unwrap_or(1.0),
        }
    }

    /// A view that holds `value` is at least this high.
    pub fn near(self, value: f64) -> f64 {
        self.height.max((value - self.middle).abs())
    }
}

struct Stretch {
    ends: [Sample; 2],
    middle: Sample,
    /// As multiples of their tolerances.
    bend: f64,
    suspicion: f64,
}

struct Surveyor<'a> {
    function: &'a Sampler<'a>,
    yardstick: Yardstick,
    samples: Vec<Sample>,
}

impl Survey {
    /// `view` is the range of values shown, if that is fixed; `is_log` is for each axis.
    pub fn of(
        function: &Sampler,
        range: [f64; 2],
        view: Option<[f64; 2]>,
        is_log: [bool; 2],
    ) -> Result<Self, Exhausted> {
        let nodes = nodes(range, STRETCHES, is_log[0]);
        let samples = nodes
            .iter()
            .map(|&x| function.at(x).map(|reading| Sample { x, reading }))
            .collect::<Result<Vec<_>, _>>()?;
        let linear = Yardstick::of(&samples);
        let yardstick = match view {
            _ if is_log[1] => Yardstick {
                middle: 0.0,
                height: f64::MIN_POSITIVE,
            },
            Some([low, high]) => Yardstick {
                middle: low.midpoint(high),
                height: high - low,
            },
            None => linear,
        };
        let mut pending: Vec<[Sample; 2]> =
            samples.windows(2).map(|two| [two[0], two[1]]).collect();
        let mut surveyor = Surveyor {
            function,
            yardstick,
            samples,
        };
        let mut unsettled = Vec::new();
        for round in 1..=ROUNDS {
            let stretches = pending
                .drain(..)
                .map(|ends| surveyor.split(ends))
                .collect::<Result<Vec<_>, _>>()?;
            for Stretch { ends, middle, .. } in worst(stretches, round) {
                if round == ROUNDS || ends[1].x - ends[0].x <= 64.0 * f64::EPSILON * middle.x.abs()
                {
                    unsettled.push(ends.map(|end| end.x));
                } else {
                    pending.extend([[ends[0], middle], [middle, ends[1]]]);
                }
            }
        }
        let mut samples = surveyor.samples;
        samples.sort_by(|a, b| a.x.total_cmp(&b.x));
        let yardstick = if is_log[1] { linear } else { yardstick };
        let breaks = breaks::among(unsettled, function, range, yardstick)?;
        Ok(Self {
            is_crowded: breaks.len() >= FOLLOWED / 2 || turns(&samples, yardstick) > STRETCHES,
            samples,
            breaks,
        })
    }

    /// The stretches in which no sample has a value, apart from single points.
    pub fn gaps(&self) -> Vec<[Place; 2]> {
        let range = extent(self.samples.iter().map(|at| at.x)).unwrap_or_default();
        let width = range[1] - range[0];
        let place = |x: f64| Place::between(x - width * 1e-11, x + width * 1e-11, width);
        let is_undefined = |sample: &Sample| sample.reading.value().is_none();
        self.samples
            .chunk_by(|a, b| is_undefined(a) == is_undefined(b))
            .filter(|run| run.iter().any(|at| at.reading == Reading::Undefined))
            .filter_map(|run| extent(run.iter().map(|at| at.x)))
            .filter(|gap| gap[1] - gap[0] > width * 1e-10)
            .map(|gap| gap.map(place))
            .collect()
    }
}

/// How often the samples turn from a visible rise to a visible fall, or back.
fn turns(samples: &[Sample], yardstick: Yardstick) -> usize {
    let mut values = samples.iter().filter_map(|at| at.reading.value());
    let (mut extreme, mut way, mut turns) = (values.next().unwrap_or(0.0), 1.0, 0);
    for value in values {
        let gain = (value - extreme) * way;
        if gain < -ENCLOSURE_TOLERANCE * yardstick.near(value) {
            (extreme, way, turns) = (value, -way, turns + 1);
        } else if gain > 0.0 {
            extreme = value;
        }
    }
    turns
}

/// Those to split again.
fn worst(stretches: Vec<Stretch>, round: usize) -> Vec<Stretch> {
    let (mut bent, mut suspected): (Vec<_>, Vec<_>) = stretches
        .into_iter()
        .filter(|stretch| stretch.bend > 1.0 || stretch.suspicion > 1.0)
        .partition(|stretch| stretch.bend > 1.0);
    if round >= FULL_ROUNDS {
        bent.sort_by(|a, b| (b.bend + b.suspicion).total_cmp(&(a.bend + a.suspicion)));
        bent.truncate(FOLLOWED);
    }
    suspected.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
    suspected.truncate(FOLLOWED_ON_SUSPICION);
    bent.append(&mut suspected);
    bent
}

impl Surveyor<'_> {
    fn split(&mut self, ends: [Sample; 2]) -> Result<Stretch, Exhausted> {
        /// The score of what has no size: ahead of any bend that is in view.
        const URGENT: f64 = 1e9;
        let x = ends[0].x + (ends[1].x - ends[0].x) * SPLIT;
        let middle = Sample {
            x,
            reading: self.function.at(x)?,
        };
        self.samples.push(middle);
        let values = [ends[0], middle, ends[1]].map(|sample| sample.reading.value());
        let bend = match values {
            [Some(first), Some(between), Some(last)] => {
                let off = between - (first + (last - first) * SPLIT);
                let height = self.yardstick.near(between);
                // Far from the usual values, it is most likely out of view.
                let slack = (height / self.yardstick.height / 4.0).clamp(1.0, 20.0);
                (off.abs() / (height * slack * CHORD_TOLERANCE)).min(URGENT)
            }
            [None, None, None] => 0.0,
            _ => URGENT,
        };
        let seen = extent(values.into_iter().flatten());
        let suspicion = match (self.function.over(ends[0].x, ends[1].x)?, seen) {
            (Enclosure::Within(low, high), Some([least, most])) => {
                let height = self.yardstick.near(least).max(self.yardstick.near(most));
                let excess = (least - low).max(high - most) / height / ENCLOSURE_TOLERANCE;
                // What overflows is out of every view.
                if excess.is_nan() || least >= HUGE || most <= -HUGE {
                    0.0
                } else {
                    excess.min(URGENT / 2.0)
                }
            }
            (Enclosure::Open, _) if middle.reading != Reading::Unknown => URGENT,
            _ => 0.0,
        };
        Ok(Stretch {
            ends,
            middle,
            bend,
            suspicion,
        })
    }
}
