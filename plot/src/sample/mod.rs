//! Evaluates expressions at the points that a picture needs, and finds where they break.

mod breaks;
pub(crate) mod contour;
mod survey;

use std::cell::RefCell;

use veracas_numeric::{
    Ball, Budget, CompileError, ComplexBall, Effort, Exhausted, Field, Outcome, Rational, Tape,
    Value,
};
use veracas_parser::{Function, Name, Node, Syntax};

pub use self::breaks::{Break, BreakKind, Place};
pub(crate) use self::survey::{Survey, nodes};

/// Larger values are taken for this, so that differences do not overflow.
pub(crate) const HUGE: f64 = 1e300;
/// Precision rises through these until a value is sharp.
const PRECISIONS: [usize; 4] = [64, 192, 576, 1728];
const SHARP_BITS: f64 = 30.0;
const AUDITED_POINTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// For a formula, 1 or 0.
    Value(f64),
    /// Certainly no real value.
    Undefined,
    Unknown,
}

impl Reading {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }
}

/// How far the points of a picture were confirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Points whose value, or lack of one, ball arithmetic gave or confirmed.
    pub confirmed: usize,
    /// Points where it could not tell.
    pub unknown: usize,
    /// Some points are hardware floats, of which only a spread was confirmed.
    pub has_floats: bool,
}

impl std::ops::AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.confirmed += other.confirmed;
        self.unknown += other.unknown;
        self.has_floats |= other.has_floats;
    }
}

/// A point, and what floats gave there.
type Estimate = ([f64; 2], Reading);

/// An expression in one or two variables.
pub(crate) struct Sampler<'a> {
    tape: Tape,
    field: Field,
    budget: &'a Budget,
    /// It has a function that jumps, so a bounded enclosure does not show that it is continuous.
    has_steps: bool,
    /// `Some` while floats are in use.
    estimates: Option<RefCell<Vec<Estimate>>>,
    evidence: RefCell<Evidence>,
}

impl<'a> Sampler<'a> {
    /// It uses floats where balls would be slow: for a sum or an integral, or if `is_dense`.
    pub fn new(
        expr: &Syntax,
        vars: &[Name],
        field: Field,
        is_dense: bool,
        budget: &'a Budget,
    ) -> Result<Self, CompileError> {
        let has_loops =
            expr.any(|node| matches!(node, Node::Integral { .. } | Node::Iterated { .. }));
        Ok(Self {
            tape: Tape::compile(std::slice::from_ref(expr), vars, budget)?,
            field,
            budget,
            has_steps: field == Field::Complex || expr.any(can_jump),
            estimates: (field == Field::Real && (is_dense || has_loops)).then(RefCell::default),
            evidence: RefCell::default(),
        })
    }

    /// Runs `sample`, and once more in balls if it used floats that balls contradict.
    pub fn checked<T>(
        &mut self,
        sample: impl Fn(&Self) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        let found = sample(self)?;
        if self.floats_hold()? {
            return Ok(found);
        }
        self.estimates = None;
        self.evidence.take();
        sample(self)
    }

    pub fn evidence(&self) -> Evidence {
        Evidence {
            has_floats: self.estimates.is_some(),
            ..*self.evidence.borrow()
        }
    }

    fn floats_hold(&self) -> Result<bool, Exhausted> {
        let Some(estimates) = self.estimates.as_ref().map(RefCell::take) else {
            return Ok(true);
        };
        let mut pairs = Vec::new();
        for turn in 0..AUDITED_POINTS.min(estimates.len()) {
            // Steps of the golden ratio fall in no row or column of a grid.
            let share = (turn as f64 * 0.618_033_988_75 + 0.01).fract();
            let (point, estimate) = estimates[(share * estimates.len() as f64) as usize];
            pairs.push((estimate, self.in_balls(point)?));
        }
        let values = pairs.iter().filter_map(|(_, exact)| exact.value());
        let tolerance = spread(values.collect()) * 1e-4;
        Ok(pairs.iter().all(|pair| match *pair {
            (Reading::Value(estimate), Reading::Value(exact)) => {
                (estimate - exact).abs() <= tolerance.max(exact.abs() * 1e-8)
            }
            (estimate, exact) => exact == Reading::Unknown || estimate == exact,
        }))
    }

    pub fn at(&self, x: f64) -> Result<Reading, Exhausted> {
        self.at_point([x, 0.0])
    }

    pub fn at_point(&self, point: [f64; 2]) -> Result<Reading, Exhausted> {
        let Some(estimates) = &self.estimates else {
            return self.in_balls(point);
        };
        self.budget.poll()?;
        let mut values = Vec::new();
        self.tape.estimate(&point, &mut values);
        let reading = match values[..] {
            [value] if !value.is_nan() => Reading::Value(value.clamp(-HUGE, HUGE)),
            _ => Reading::Undefined,
        };
        estimates.borrow_mut().push((point, reading));
        Ok(reading)
    }

    fn in_balls(&self, point: [f64; 2]) -> Result<Reading, Exhausted> {
        let exact = point.map(|x| Value::from(Rational::try_from(x).unwrap_or_default()));
        let reading = self.exactly(&exact)?;
        let mut evidence = self.evidence.borrow_mut();
        match reading {
            Reading::Unknown => evidence.unknown += 1,
            _ => evidence.confirmed += 1,
        }
        Ok(reading)
    }

    fn outcome(&self, point: &[Value], bits: usize) -> Result<Outcome, Exhausted> {
        let effort = Effort {
            bits,
            exactness: false,
        };
        let mut evaluation = self.tape.evaluate(point, self.field, effort, self.budget)?;
        Ok(evaluation.outcomes.pop().unwrap_or(Outcome::Unknown))
    }

    fn exactly(&self, point: &[Value]) -> Result<Reading, Exhausted> {
        for bits in PRECISIONS {
            let value = match self.outcome(point, bits)? {
                Outcome::Number(value) => value,
                Outcome::Truth(truth) => return Ok(Reading::Value(truth.into())),
                Outcome::Undefined | Outcome::NotReal => return Ok(Reading::Undefined),
                Outcome::Unknown if bits < PRECISIONS[1] => continue,
                Outcome::Unknown => break,
            };
            if value.is_real() == Some(false) {
                return Ok(Reading::Undefined);
            }
            if value.log2_radius() <= value.log2_upper() - SHARP_BITS {
                return Ok(Reading::Value(value.approx().0.clamp(-HUGE, HUGE)));
            }
            if value.log2_upper() < f64::MIN_EXP.into() {
                return Ok(Reading::Value(0.0));
            }
        }
        Ok(Reading::Unknown)
    }

    /// What balls say of every point from `low` to `high` at once.
    fn over(&self, low: f64, high: f64) -> Result<Enclosure, Exhausted> {
        let bits = PRECISIONS[0];
        let ball = Ball::from_f64(low, bits).union(&Ball::from_f64(high, bits));
        let (None, Some(range)) = (&self.estimates, Value::from_ball(ComplexBall::from(ball)))
        else {
            return Ok(Enclosure::Untried);
        };
        Ok(match self.outcome(&[range], bits)? {
            Outcome::Number(value) => {
                let (middle, radius) = (value.approx().0, value.log2_radius().exp2());
                Enclosure::Within(middle - radius, middle + radius)
            }
            Outcome::Unknown => Enclosure::Open,
            _ => Enclosure::Untried,
        })
    }
}

#[derive(Clone, Copy)]
enum Enclosure {
    Within(f64, f64),
    /// There may be a pole, or an end of the domain.
    Open,
    Untried,
}

fn can_jump(node: &Node) -> bool {
    use Function as F;
    match node {
        Node::Call(function, _) => matches!(
            function,
            F::Sign
                | F::Heaviside
                | F::Floor
                | F::Ceiling
                | F::Trunc
                | F::Round
                | F::Mod
                | F::Arg
                | F::Atan2
                | F::Acot
        ),
        Node::Piecewise(_) | Node::Derivative { .. } | Node::RootOf { .. } => true,
        _ => false,
    }
}

/// The least and the greatest.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values
        .into_iter()
        .map(|value| [value, value])
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// The least and the greatest, after `share` of the values is left out at each end.
pub(crate) fn trimmed_extent(mut values: Vec<f64>, share: f64) -> Option<[f64; 2]> {
    values.sort_by(f64::total_cmp);
    let dropped = (values.len() as f64 * share) as usize;
    extent(values[dropped..values.len() - dropped].iter().copied())
}

/// How much the values vary, apart from a few that may be near a pole.
fn spread(values: Vec<f64>) -> f64 {
    trimmed_extent(values, 0.04).map_or(0.0, |[low, high]| high - low)
}
