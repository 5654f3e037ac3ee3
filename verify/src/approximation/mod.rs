//! How far an approximation is from a function over a range.

mod bound;
mod profile;

use veracas_numeric::{Budget, Effort, Exhausted, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Name, Syntax};

pub(crate) use self::bound::certain_bound;
pub(crate) use self::profile::Profile;
use crate::answer::Refusal;
use crate::claim::point::{exactly, float};

/// The error and the function at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// From 0 at the start of the range to 1 at its end.
    pub place: f64,
    /// The approximation less the function.
    pub error: f64,
    pub exact: f64,
}

pub(crate) struct Approximation<'a> {
    pub error: Syntax,
    pub var: Name,
    /// Enclosures of the start and of the end.
    pub ends: [[Rational; 2]; 2],
    tape: Tape,
    budget: &'a Budget,
}

impl<'a> Approximation<'a> {
    pub fn new(
        exact: &Syntax,
        approx: &Syntax,
        var: &Name,
        ends: [[Rational; 2]; 2],
        budget: &'a Budget,
    ) -> Result<Self, Refusal> {
        let error = approx.clone() - exact.clone();
        let tape = Tape::compile(
            &[error.clone(), exact.clone()],
            std::slice::from_ref(var),
            budget,
        )?;
        Ok(Self {
            error,
            var: var.clone(),
            ends,
            tape,
            budget,
        })
    }

    /// The point of the range at `place`, never outside it.
    pub fn point(&self, place: f64) -> Rational {
        let [[_, start], [end, _]] = &self.ends;
        start + (end - start) * exactly(place).unwrap_or_default()
    }

    pub fn rough_point(&self, place: f64) -> f64 {
        float(&self.point(place))
    }

    /// `None` where either has no real value.
    pub fn sample(&self, place: f64) -> Result<Option<Sample>, Exhausted> {
        let point = [Value::from(self.point(place))];
        let mut found = None;
        for bits in [160, 512, 1536] {
            let outcomes = self
                .tape
                .evaluate(
                    &point,
                    Field::Real,
                    Effort {
                        bits,
                        exactness: false,
                    },
                    self.budget,
                )?
                .outcomes;
            let [Outcome::Number(error), Outcome::Number(exact)] = &outcomes[..] else {
                return Ok(None);
            };
            let is_sharp = error.log2_radius() <= error.log2_upper() - 60.0;
            found = Some(Sample {
                place,
                error: if is_sharp { error.approx().0 } else { 0.0 },
                exact: exact.approx().0,
            });
            if is_sharp {
                break;
            }
        }
        Ok(found)
    }
}
