//! The gap between two sides at a few points, as a function of one knob at a time.

use veracas_numeric::{Budget, Effort, Field, Outcome, Rational, Tape, Value, Variation};

use crate::claim::point::{exactly, float, simplest_near};

struct Reading {
    /// The real and the imaginary part.
    gap: (f64, f64),
    /// Of the sides.
    size: f64,
}

impl Reading {
    fn of_floats([left, right, gap]: [f64; 3]) -> Option<Self> {
        gap.is_finite().then(|| Self {
            gap: (gap, 0.0),
            size: left.abs() + right.abs(),
        })
    }

    fn distance(&self) -> f64 {
        match self.gap {
            (re, 0.0) => re.abs(),
            (re, im) => re.hypot(im),
        }
    }
}

pub(super) struct Meter<'m> {
    /// Its roots are the sides and their difference; its variables a point's, and then the knobs.
    tape: &'m Tape,
    points: Vec<Vec<Value>>,
    knobs: Vec<Rational>,
    budget: &'m Budget,
    /// For the first points, where floats give the gap as it is written and so can stand in for balls.
    in_floats: Vec<Variation<'m>>,
    first_gap: f64,
}

impl<'m> Meter<'m> {
    /// `None` if the gap has no value at the first point.
    pub fn new(
        tape: &'m Tape,
        points: Vec<Vec<Value>>,
        knobs: Vec<Rational>,
        budget: &'m Budget,
    ) -> Option<Self> {
        let is_real = points.iter().flatten().all(|at| at.is_real() == Some(true));
        let mut meter = Self {
            tape,
            points,
            knobs,
            budget,
            in_floats: Vec::new(),
            first_gap: 0.0,
        };
        let variation = meter.variation(meter.points.first()?);
        let reading = Reading::of_floats([0, 1, 2].map(|root| variation.base(root)))
            .filter(|reading| is_real && reading.distance() > 1e-8 * reading.size);
        meter
            .in_floats
            .extend(reading.is_some().then_some(variation));
        meter.first_gap = reading.or_else(|| meter.on_balls(0, None))?.distance();
        Some(meter)
    }

    pub fn is_float(&self) -> bool {
        !self.in_floats.is_empty()
    }

    fn variation(&self, point: &[Value]) -> Variation<'m> {
        let at = point.iter().map(|value| value.approx().0);
        let at: Vec<f64> = at.chain(self.knobs.iter().map(float)).collect();
        self.tape.variation(&at)
    }

    /// Points are read in order.
    fn read(
        &mut self,
        point: usize,
        knob: usize,
        value: f64,
        exact: Option<&Rational>,
    ) -> Option<Reading> {
        if !self.is_float() {
            let value = exact.cloned().or_else(|| exactly(value))?;
            return self.on_balls(point, Some((knob, value)));
        }
        if point == self.in_floats.len() {
            self.in_floats.push(self.variation(&self.points[point]));
        }
        Reading::of_floats(self.in_floats[point].with(self.points[point].len() + knob, value))
    }

    fn on_balls(&self, point: usize, turned: Option<(usize, Rational)>) -> Option<Reading> {
        let mut at = self.points[point].clone();
        at.extend(self.knobs.iter().cloned().map(Value::from));
        if let Some((knob, value)) = turned {
            at[self.points[point].len() + knob] = value.into();
        }
        let effort = Effort {
            bits: 128,
            exactness: false,
        };
        let evaluation = self.tape.evaluate(&at, Field::Complex, effort, self.budget);
        match &evaluation.ok()?.outcomes[..] {
            [
                Outcome::Number(left),
                Outcome::Number(right),
                Outcome::Number(gap),
            ] => Some(Reading {
                gap: gap.approx(),
                size: left.log2_upper().max(right.log2_upper()).exp2(),
            }),
            _ => None,
        }
    }

    /// Whether the sides agree at every point, with this knob at this value.
    pub fn closes(&mut self, knob: usize, value: &Rational) -> bool {
        let first_gap = self.first_gap;
        (0..self.points.len()).all(|point| {
            self.read(point, knob, float(value), Some(value))
                .map_or(point > 0, |reading| {
                    let gap = reading.distance();
                    gap <= 1e-9 * reading.size.max(first_gap)
                        && (point > 0 || gap <= 1e-3 * first_gap)
                })
        })
    }

    /// A short number that closes the gap, by the secant method.
    pub fn solve(&mut self, knob: usize) -> Option<Rational> {
        let (own, first_gap) = (float(&self.knobs[knob]), self.first_gap);
        let rounds = if self.is_float() { 24 } else { 6 };
        let mut gap = |at| {
            self.read(0, knob, at, None)
                .map(|Reading { gap, .. }| gap.0 + gap.1)
        };
        let (mut before, mut now) = (own, own + 1.0);
        let mut earlier_gap = gap(before)?;
        for _ in 0..rounds {
            let Some(this_gap) = gap(now).filter(|gap| *gap != 0.0 && *gap != earlier_gap) else {
                break;
            };
            (before, now, earlier_gap) = (
                now,
                now - this_gap * (now - before) / (this_gap - earlier_gap),
                this_gap,
            );
            if (now - before).abs() <= 1e-12 * now.abs() {
                break;
            }
        }
        if gap(now).is_some_and(|gap| gap.abs() > 0.01 * first_gap) {
            return None;
        }
        simplest_near(now, 1e-10 * now.abs().max(1.0)).filter(|value| self.closes(knob, value))
    }
}
