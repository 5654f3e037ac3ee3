//! The error sampled across the range, with each peak and each crossing refined.

use veracas_numeric::Exhausted;

use super::{Approximation, Sample};

const STEPS: u32 = 512;
/// How many of the highest local peaks are refined, since an equal ripple has several.
const PEAKS: usize = 8;

pub(crate) struct Profile<'p, 'a> {
    of: &'p Approximation<'a>,
    /// Ascending.
    samples: Vec<Sample>,
    /// Sampled places with no real value, beside which there is none either.
    pub gap: Option<f64>,
}

impl<'p, 'a> Profile<'p, 'a> {
    pub fn new(of: &'p Approximation<'a>) -> Result<Self, Exhausted> {
        let near_ends = (10..40)
            .step_by(2)
            .map(|halvings| 0.5f64.powi(halvings))
            .flat_map(|share| [share, 1.0 - share]);
        let mut profile = Self {
            of,
            samples: Vec::new(),
            gap: None,
        };
        // Uneven, so that no regular pattern in the error falls into step with the samples.
        let inner = (1..STEPS).map(|step| {
            (f64::from(step) + 0.8 * ((f64::from(step) * 0.618_033_988_75).fract() - 0.5))
                / f64::from(STEPS)
        });
        for place in inner.chain([0.0, 0.5, 1.0]).chain(near_ends) {
            // A lone hole, as in `sin(x)/x`, is stepped over.
            let beside = place + if place < 0.5 { 1.0 } else { -1.0 } * 0.5f64.powi(50);
            match of
                .sample(place)?
                .map_or_else(|| of.sample(beside), |sample| Ok(Some(sample)))?
            {
                Some(sample) => profile.samples.push(sample),
                None => profile.gap = profile.gap.or(Some(place)),
            }
        }
        profile.samples.sort_by(|a, b| a.place.total_cmp(&b.place));
        Ok(profile)
    }

    /// Takes in a peak, and its flanks at every scale.
    pub fn include(&mut self, peak: Sample) -> Result<(), Exhausted> {
        let flanks = (10..36)
            .map(|halvings| 0.5f64.powi(halvings))
            .flat_map(|step| [peak.place - step, peak.place + step]);
        for place in flanks.filter(|place| (0.0..1.0).contains(place)) {
            self.samples.extend(self.of.sample(place)?);
        }
        self.samples.push(peak);
        self.samples.sort_by(|a, b| a.place.total_cmp(&b.place));
        Ok(())
    }

    /// Where `height` is greatest.
    pub fn peak(&self, height: fn(&Sample) -> f64) -> Result<Option<Sample>, Exhausted> {
        let samples = &self.samples;
        let around = |index: usize| {
            [
                samples[index.saturating_sub(1)],
                samples[(index + 1).min(samples.len() - 1)],
            ]
        };
        let mut peaks: Vec<usize> = (0..samples.len())
            .filter(|index| {
                around(*index)
                    .iter()
                    .all(|beside| height(beside) <= height(&samples[*index]))
            })
            .collect();
        peaks.sort_by(|a, b| height(&samples[*b]).total_cmp(&height(&samples[*a])));
        let mut best: Option<Sample> = None;
        for index in peaks.into_iter().take(PEAKS) {
            let ([mut low, mut high], mut top) =
                (around(index).map(|sample| sample.place), samples[index]);
            for _ in 0..40 {
                let place = top.place
                    + 0.382
                        * if high - top.place > top.place - low {
                            high - top.place
                        } else {
                            low - top.place
                        };
                match self
                    .of
                    .sample(place)?
                    .filter(|sample| height(sample) > height(&top))
                {
                    Some(higher) => {
                        let behind = if place > top.place {
                            &mut low
                        } else {
                            &mut high
                        };
                        *behind = std::mem::replace(&mut top, higher).place;
                    }
                    None => {
                        *(if place > top.place {
                            &mut high
                        } else {
                            &mut low
                        }) = place
                    }
                }
            }
            // Of two peaks that are level, as in a symmetric range, the later is named.
            let rank = |sample: &Sample| height(sample) * (1.0 + 1e-12 * sample.place);
            best = Some(best.filter(|best| rank(best) >= rank(&top)).unwrap_or(top));
        }
        Ok(best)
    }

    /// Infinite if the function is zero somewhere that the approximation is not.
    pub fn relative_peak(&self) -> Result<f64, Exhausted> {
        let relative = |sample: &Sample| {
            if sample.error == 0.0 {
                0.0
            } else {
                (sample.error / sample.exact).abs()
            }
        };
        let peak = self.peak(relative)?;
        let mut worst = peak.as_ref().map_or(0.0, relative);
        // A rise that has not levelled off this close to its top has no top.
        if let Some(peak) = peak {
            let step = if peak.place < 0.5 { 1e-7 } else { -1e-7 };
            if self
                .of
                .sample(peak.place + step)?
                .is_some_and(|beside| worst > 1e6 * relative(&beside) && worst > 1e9)
            {
                worst = f64::INFINITY;
            }
            // Nor has one that gains as much with each step towards its top as with the last.
            let mut rise = Vec::new();
            for halvings in [14, 22, 30] {
                let place = peak.place + step.signum() * 0.5f64.powi(halvings);
                rise.extend(self.of.sample(place)?.as_ref().map(relative));
            }
            if let [far, nearer, nearest] = rise[..]
                && nearer - far > 1e-3 * nearer
                && nearest - nearer >= 0.95 * (nearer - far)
                && worst > nearest + 0.5 * (nearest - nearer)
            {
                worst = f64::INFINITY;
            }
        }
        for pair in self
            .samples
            .windows(2)
            .filter(|pair| pair[0].exact * pair[1].exact < 0.0)
            .take(PEAKS)
        {
            let nearest = self.edge(pair[0], pair[1], &|sample| sample.exact > 0.0)?;
            if relative(&nearest) > 1e6 * relative(&pair[0]).min(relative(&pair[1])) {
                worst = f64::INFINITY;
            }
        }
        // Beside a zero at a sampled place, the samples only show a steep rise.
        let beside_zeros = self
            .samples
            .iter()
            .filter(|sample| sample.exact.abs() < 1e-40 * sample.error.abs());
        Ok(if beside_zeros.count() > 0 {
            f64::INFINITY
        } else {
            worst
        })
    }

    /// The root mean square, by Simpson's rule with halving where it has not settled; `None` if it never does.
    pub fn root_mean_square(&self, peak: f64) -> Result<Option<f64>, Exhausted> {
        if peak == 0.0 {
            return Ok(Some(0.0));
        }
        let square = |place: f64| {
            Ok::<_, Exhausted>(
                self.of
                    .sample(place)?
                    .map_or(0.0, |sample| (sample.error / peak).powi(2)),
            )
        };
        let mut pending = Vec::new();
        for pair in self
            .samples
            .iter()
            .step_by(2)
            .chain(self.samples.last())
            .collect::<Vec<_>>()
            .windows(2)
        {
            let (low, high) = (pair[0].place, pair[1].place);
            pending.push((
                low,
                high,
                [
                    (pair[0].error / peak).powi(2),
                    square(0.5 * (low + high))?,
                    (pair[1].error / peak).powi(2),
                ],
            ));
        }
        let simpson = |width: f64, [a, b, c]: [f64; 3]| width * (a + 4.0 * b + c) / 6.0;
        let rough: f64 = pending
            .iter()
            .map(|(low, high, values)| simpson(high - low, *values))
            .sum();
        let (mut total, mut halvings_left) = (0.0, 8000);
        while let Some((low, high, [a, b, c])) = pending.pop() {
            let middle = 0.5 * (low + high);
            let halves = [
                (low, middle, [a, square(0.5 * (low + middle))?, b]),
                (middle, high, [b, square(0.5 * (middle + high))?, c]),
            ];
            let finer: f64 = halves
                .iter()
                .map(|(low, high, values)| simpson(high - low, *values))
                .sum();
            if halvings_left > 0 && (finer - simpson(high - low, [a, b, c])).abs() > 1e-8 * rough {
                halvings_left -= 1;
                pending.extend(halves);
            } else {
                total += finer;
            }
        }
        Ok((halvings_left > 0).then(|| peak * total.sqrt()))
    }

    /// The stretches, as places, where the error is at most `tolerance`.
    pub fn within(&self, tolerance: f64) -> Result<Vec<[f64; 2]>, Exhausted> {
        let is_good = |sample: &Sample| sample.error.abs() <= tolerance;
        let mut stretches = Vec::new();
        let mut start = self
            .samples
            .first()
            .filter(|first| is_good(first))
            .map(|_| 0.0);
        for pair in self.samples.windows(2) {
            let mut marks = vec![pair[0], pair[1]];
            // A change of sign passes through zero, however steeply.
            if !is_good(&pair[0]) && !is_good(&pair[1]) && pair[0].error * pair[1].error < 0.0 {
                marks.insert(
                    1,
                    self.edge(pair[0], pair[1], &|sample| sample.error > 0.0)?,
                );
            }
            for step in marks
                .windows(2)
                .filter(|step| is_good(&step[0]) != is_good(&step[1]))
            {
                let place = self.edge(step[0], step[1], &is_good)?.place;
                match start.take() {
                    Some(start) => stretches.push([start, place]),
                    None => start = Some(place),
                }
            }
        }
        stretches.extend(start.map(|start| [start, 1.0]));
        Ok(stretches)
    }

    /// A sample beside the place where `test` changes, by bisection.
    fn edge(
        &self,
        mut low: Sample,
        mut high: Sample,
        test: &dyn Fn(&Sample) -> bool,
    ) -> Result<Sample, Exhausted> {
        for _ in 0..40 {
            let Some(middle) = self.of.sample(0.5 * (low.place + high.place))? else {
                break;
            };
            *(if test(&middle) == test(&low) {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        Ok(low)
    }
}
