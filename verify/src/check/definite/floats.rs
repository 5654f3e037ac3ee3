//! Quadrature in hardware floats. It is not rigorous, but reaches what balls do not: waves that
//! converge only conditionally, and singular points that are not simple numbers.
//!
//! Panels use the tanh-sinh rule (Takahasi and Mori, 1974). A tail with waves is cut off smoothly
//! at doubling distances, and the results are extrapolated by Wynn's epsilon algorithm.

use std::f64::consts::FRAC_PI_2;

use veracas_numeric::{Budget, Effort, Field, Outcome, Tape, Value};

use crate::claim::point::exactly;

const MOST_EVALUATIONS: usize = 400_000;
/// A complex value is computed on balls, and costs as much as this many floats.
const BALL_COST: usize = 20;
const DEEPEST: usize = 30;
const TOLERANCE: f64 = 1e-9;
/// The rule reaches to within 1e-300 of an end.
const REACH: f64 = 6.1;
/// And to within 1e-20 where it may run on balls.
const BALL_REACH: f64 = 3.4;
/// Beyond this, an overflow is put down to a term that has died away.
const FAR: f64 = 20.0;
/// The weights of a tail overflow a little past this.
const FARTHEST: f64 = 1e150;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    pub value: f64,
    pub error: f64,
    /// The integral of the absolute value.
    pub mass: f64,
}

impl Estimate {
    fn plus(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            error: self.error + other.error,
            mass: self.mass + other.mass,
        }
    }

    /// What differences are measured against; not zero merely because the parts cancel.
    pub fn scale(&self) -> f64 {
        self.value.abs().max(self.mass / 1000.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// It has no value where it is not real.
    Whole,
    Real,
    Imaginary,
}

/// A part of an integrand, at one choice of its parameters.
pub(super) struct Integrand<'a> {
    tape: &'a Tape,
    part: Part,
    budget: &'a Budget,
    /// The parameters, and then the variable.
    point: Vec<f64>,
    values: Vec<f64>,
    left: usize,
}

/// Takes a point of a panel to the variable's value and the weight there.
type Map<'m> = &'m dyn Fn(f64) -> (f64, f64);

impl<'a> Integrand<'a> {
    pub fn new(tape: &'a Tape, part: Part, parameters: &[f64], budget: &'a Budget) -> Self {
        Self {
            tape,
            part,
            budget,
            point: [parameters, &[0.0]].concat(),
            values: Vec::new(),
            left: MOST_EVALUATIONS,
        }
    }

    fn at(&mut self, x: f64) -> Option<f64> {
        self.left = self.left.checked_sub(1)?;
        self.budget.poll().ok()?;
        *self.point.last_mut()? = x;
        self.tape.estimate(&self.point, &mut self.values);
        let value = *self.values.first()?;
        if self.part == Part::Whole || !value.is_nan() {
            return Some(if self.part == Part::Imaginary {
                0.0
            } else {
                value
            });
        }
        self.left = self.left.checked_sub(BALL_COST)?;
        let point: Option<Vec<Value>> = self
            .point
            .iter()
            .map(|&x| exactly(x).map(Value::from))
            .collect();
        let effort = Effort {
            bits: 64,
            exactness: false,
        };
        let evaluation = point.and_then(|point| {
            self.tape
                .evaluate(&point, Field::Complex, effort, self.budget)
                .ok()
        });
        Some(
            match evaluation
                .as_ref()
                .and_then(|evaluation| evaluation.outcomes.first())
            {
                Some(Outcome::Number(value)) if self.part == Part::Real => value.approx().0,
                Some(Outcome::Number(value)) => value.approx().1,
                _ => f64::NAN,
            },
        )
    }

    /// From `from` to `to`, with the range cut at those of `cuts` that lie between.
    pub fn integral(
        &mut self,
        from: f64,
        to: f64,
        cuts: &[f64],
        has_waves: bool,
    ) -> Option<Estimate> {
        let (low, high) = (from.min(to), from.max(to));
        let mut points: Vec<f64> = cuts
            .iter()
            .copied()
            .filter(|&cut| low < cut && cut < high)
            .collect();
        points.extend([low, high]);
        points.extend((low < 0.0 && 0.0 < high).then_some(0.0));
        points.sort_by(f64::total_cmp);
        points.dedup();
        let mut total = Estimate::default();
        for ends in points.windows(2) {
            total = total.plus(match (ends[0].is_finite(), ends[1].is_finite()) {
                (true, true) => self.adaptive(ends[0], ends[1], &|x| (x, 1.0))?,
                (true, false) => self.tail(ends[0], 1.0, has_waves)?,
                (false, _) => self.tail(ends[1], -1.0, has_waves)?,
            });
        }
        for (end, inwards) in [(low, 1.0), (high, -1.0)] {
            if end == 0.0 {
                total.error += self.out_of_reach(inwards / FARTHEST);
            } else if end.is_infinite() && !has_waves {
                total.error += self.out_of_reach(-inwards * FARTHEST);
            }
        }
        total.value *= (to - from).signum();
        (total.value.is_finite() && !from.is_nan() && !to.is_nan()).then_some(total)
    }

    /// About how much lies past `x`. It counts where the integrand is `1/x` but for a power of `log(x)`.
    fn out_of_reach(&mut self, x: f64) -> f64 {
        let share = self.at(x).map(|value| (value * x * x.abs().ln()).abs());
        share.filter(|share| share.is_finite()).unwrap_or(0.0)
    }

    fn tail(&mut self, start: f64, direction: f64, has_waves: bool) -> Option<Estimate> {
        if !has_waves || self.dies_fast(start, direction)? {
            let near = self.adaptive(0.0, 1.0, &|d| (start + direction * d, 1.0))?;
            let far = self.adaptive(0.0, 1.0, &|t| (start + direction / t, t.powi(-2)))?;
            return Some(near.plus(far));
        }
        // A smooth cut-off would give a value to waves that never die down.
        if self.keeps_waving(direction) != Some(false) {
            return None;
        }
        let mut sums: Vec<f64> = Vec::new();
        let mut best: Option<Estimate> = None;
        for doublings in 0..10 {
            let reach = f64::from(8 << doublings);
            let window = |d: f64| (start + direction * d, (-(d / reach).powi(12)).exp());
            let mut panels = (0..(reach * 1.35 / 4.0).ceil() as u32).map(|k| f64::from(k) * 4.0);
            let Some(sum) = panels.try_fold(Estimate::default(), |sum, low| {
                Some(sum.plus(self.adaptive(low, low + 4.0, &window)?))
            }) else {
                break;
            };
            sums.push(sum.value);
            for length in [1, 3, 5].into_iter().filter(|&length| length < sums.len()) {
                let ending = |end: usize| extrapolated(&sums[end - length..end]);
                let value = ending(sums.len());
                let error = sum.error + (value - ending(sums.len() - 1)).abs();
                if error < best.map_or(f64::INFINITY, |best| best.error) {
                    best = Some(Estimate {
                        value,
                        error,
                        mass: sum.mass,
                    });
                }
            }
            if best.is_some_and(|best| best.error < 100.0 * TOLERANCE * best.scale()) {
                break;
            }
        }
        best
    }

    /// Whether it is negligible a short way out, so that its waves are few.
    fn dies_fast(&mut self, start: f64, direction: f64) -> Option<bool> {
        let mut largest = |distance: f64| {
            (0..8).try_fold(0.0_f64, |largest, k| {
                let x = start + direction * distance * (1.0 + f64::from(k) / 7.3);
                Some(largest.max(self.at(x)?.abs()))
            })
        };
        Some(largest(40.0)? < 1e-15 * largest(0.9)?)
    }

    /// Whether short pieces of the integral far out are as large as those nearer in.
    pub fn keeps_waving(&mut self, direction: f64) -> Option<bool> {
        let mut largest = |distance: f64| {
            (0..24).try_fold(0.0_f64, |largest, k| {
                let low = distance * (1.0 + f64::from(k) / 41.0);
                let piece = self.adaptive(low, low + 0.7, &|d| (direction * d, 1.0))?;
                Some(largest.max(piece.value.abs()))
            })
        };
        let (near, far) = (largest(12.0)?, largest(96.0)?);
        Some(far > 0.0 && far >= 0.9 * near)
    }

    /// The sign of the integrand, if its integral over ever closer shells around `at` does not
    /// shrink. They lie on the side of `direction`.
    pub fn keeps_growing(&mut self, at: f64, direction: f64) -> Option<f64> {
        const NODES: u32 = 200;
        // Samples of a wave say nothing, so a shell counts only if one sign prevails in it.
        let mut shell = |depth: f64| {
            let (mut sum, mut mass) = (0.0, 0.0);
            for k in 0..NODES {
                let level = depth * (1.0 + (f64::from(k) + 0.5) / f64::from(NODES));
                let (x, distance) = match at.is_finite() {
                    true => (at + direction * (-level).exp(), (-level).exp()),
                    false => (at.signum() * level.exp(), level.exp()),
                };
                let term = self.at(x)? * distance * depth / f64::from(NODES);
                (sum, mass) = (sum + term, mass + term.abs());
            }
            Some(if sum.abs() < mass / 2.0 { 0.0 } else { sum })
        };
        // The shallowest pair serves where the integrand overflows further in.
        for depth in [7.0, 2.0, 0.6] {
            let (outer, inner) = (shell(depth)?, shell(2.0 * depth)?);
            if !outer.is_nan() && !inner.is_nan() {
                return (inner != 0.0 && inner.abs() >= 0.9 * outer.abs())
                    .then_some(inner.signum());
            }
        }
        None
    }

    /// Halves each panel until its error is small beside the whole.
    fn adaptive(&mut self, low: f64, high: f64, map: Map) -> Option<Estimate> {
        let whole = self.panel(low, high, map)?;
        let (mut total, mut pending) = (Estimate::default(), vec![(low, high, whole, 0)]);
        while let Some((low, high, estimate, depth)) = pending.pop() {
            if estimate.error <= TOLERANCE * whole.mass.max(total.mass) || depth == DEEPEST {
                total = total.plus(estimate);
                continue;
            }
            let middle = low.midpoint(high);
            let halves = [
                self.panel(middle, high, map)?,
                self.panel(low, middle, map)?,
            ];
            // Rounding next to a singular end is not cured by halving.
            let is_noise = estimate.error < 1e-6 * whole.mass
                && halves[0].error + halves[1].error > 0.8 * estimate.error;
            if is_noise {
                total = total.plus(estimate);
                continue;
            }
            pending.extend([
                (middle, high, halves[0], depth + 1),
                (low, middle, halves[1], depth + 1),
            ]);
        }
        Some(total)
    }

    fn panel(&mut self, low: f64, high: f64, map: Map) -> Option<Estimate> {
        let half = (high - low) / 2.0;
        let reach = if self.part == Part::Whole {
            REACH
        } else {
            BALL_REACH
        };
        let (mut sum, mut mass, mut estimate) = (0.0, 0.0, Estimate::default());
        for level in 0..5 {
            let step = 0.5_f64.powi(level);
            let nodes = (0..=(reach / step) as u32).filter(|k| level == 0 || k % 2 == 1);
            for t in nodes.map(|k| f64::from(k) * step) {
                let decay = (-2.0 * FRAC_PI_2 * t.sinh()).exp();
                let distance = 2.0 * half * decay / (1.0 + decay);
                let weight = distance * 2.0 * FRAC_PI_2 * t.cosh() / (1.0 + decay);
                for (end, inner) in [(low, low + distance), (high, high - distance)]
                    .into_iter()
                    .take(if t == 0.0 { 1 } else { 2 })
                {
                    if inner == end {
                        continue;
                    }
                    let (x, stretch) = map(inner);
                    let term = self.at(x)? * weight * stretch;
                    if term.is_finite() {
                        sum += term;
                        mass += term.abs();
                    } else if distance > 1e-6 * half && x.abs() < FAR && t != 0.0 {
                        return None;
                    }
                }
            }
            let value = sum * step;
            estimate = Estimate {
                value,
                error: (value - estimate.value).abs(),
                mass: mass * step,
            };
            if level >= 3 && estimate.error <= TOLERANCE * estimate.mass {
                break;
            }
        }
        Some(estimate)
    }
}

/// The limit of an odd count of terms, if what they lack is a sum of geometric sequences.
fn extrapolated(terms: &[f64]) -> f64 {
    let (mut before, mut column) = (vec![0.0; terms.len() + 1], terms.to_vec());
    while column.len() > 1 {
        let next = (1..column.len())
            .map(|k| before[k] + (column[k] - column[k - 1]).recip())
            .collect();
        before = std::mem::replace(&mut column, next);
    }
    column[0]
}
