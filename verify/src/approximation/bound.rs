//! A certain bound on the error, by branch and bound on Taylor forms.
//!
//! On a piece with centre `c` and radius `r`, the error is at most the sum of `|e_k(c)|*r^k/k!` below
//! some order, plus that order's term with `e_k` enclosed over the whole piece.

use std::collections::BinaryHeap;

use veracas_numeric::{Ball, Effort, Exhausted, Field, Outcome, Rational, Tape, Value};
use veracas_parser::{Node, Syntax};

use super::{Approximation, Sample};
use crate::claim::point::{exactly, float};

const MOST_ORDER: u32 = 6;
const MOST_WORK: usize = 1_500_000;
/// The search ends once the bound is within this share of an error that was really seen.
const CLOSENESS: f64 = 1e-7;
/// Covers the rounding of the few float operations that sum a form.
const ROUNDING: f64 = 1.0 + 1e-12;

pub(crate) struct Bound {
    /// Infinite if some piece could not be enclosed.
    pub most: f64,
    /// The place of the piece that has this bound.
    pub place: f64,
    /// A sample higher than the one given, if the search came on one.
    pub higher: Option<Sample>,
}

/// `seen` is the largest error found by sampling.
pub(crate) fn certain_bound(of: &Approximation, mut seen: f64) -> Result<Bound, Exhausted> {
    let derivatives = |count: u32| {
        (0..=count)
            .map(|order| {
                if order == 0 {
                    of.error.clone()
                } else {
                    Node::Derivative {
                        body: of.error.clone(),
                        var: of.var.clone(),
                        order,
                    }
                    .into()
                }
            })
            .collect::<Vec<Syntax>>()
    };
    let tapes = [MOST_ORDER, 2, 0].into_iter().filter_map(|count| {
        Tape::compile(
            &derivatives(count),
            std::slice::from_ref(&of.var),
            of.budget,
        )
        .ok()
    });
    let Some(tape) = tapes.into_iter().find(|tape| tape.size() < 4000) else {
        return Ok(Bound {
            most: f64::INFINITY,
            place: 0.0,
            higher: None,
        });
    };
    let bits = 128 + (-seen.max(1e-200).log2()).max(0.0) as usize;
    let [[start, _], [_, end]] = &of.ends;
    let point = |place: f64| start + (end - start) * exactly(place).unwrap_or_default();

    // The bits of a float that is not negative are ordered as it is.
    let piece = |low: f64, high: f64| {
        Ok::<_, Exhausted>((
            taylor_bound(&tape, &point(low), &point(high), bits, of)?.to_bits(),
            low.to_bits(),
            high.to_bits(),
        ))
    };
    let mut pieces = BinaryHeap::from([piece(0.0, 1.0)?]);
    let mut higher = None;
    let mut splits_left = (MOST_WORK / (4 * tape.size() + 40)).max(100);
    loop {
        let (most, low, high) = pieces.pop().unwrap_or_default();
        let [most, low, high] = [most, low, high].map(f64::from_bits);
        let middle = 0.5 * (low + high);
        if most <= seen * (1.0 + CLOSENESS) || splits_left == 0 || high - low < 1e-15 {
            return Ok(Bound {
                most,
                place: middle,
                higher,
            });
        }
        if let Some(sample) = of
            .sample(middle)?
            .filter(|sample| sample.error.abs() > seen)
        {
            (seen, higher) = (sample.error.abs(), Some(sample));
        }
        splits_left -= 1;
        pieces.extend([piece(low, middle)?, piece(middle, high)?]);
    }
}

fn taylor_bound(
    tape: &Tape,
    low: &Rational,
    high: &Rational,
    bits: usize,
    of: &Approximation,
) -> Result<f64, Exhausted> {
    let sizes = |at: Value| {
        let outcomes = tape
            .evaluate(
                &[at],
                Field::Real,
                Effort {
                    bits,
                    exactness: false,
                },
                of.budget,
            )?
            .outcomes;
        Ok::<Vec<f64>, Exhausted>(
            outcomes
                .iter()
                .map_while(|outcome| {
                    if let Outcome::Number(value) = outcome {
                        Some(size(value))
                    } else {
                        None
                    }
                })
                .collect(),
        )
    };
    let Some(whole) = Value::from_ball(Ball::between(low, high, bits).into()) else {
        return Ok(f64::INFINITY);
    };
    let radius = float(&(high - low)) * 0.5 * ROUNDING;
    let (mut best, mut known, mut weight) = (f64::INFINITY, 0.0, 1.0);
    let at_centre = sizes(((low + high) / Rational::from(2)).into())?;
    for ((over_piece, at_centre), order) in sizes(whole)?.into_iter().zip(at_centre).zip(1..) {
        best = best.min((known + over_piece * weight) * ROUNDING);
        known += at_centre * weight;
        weight = (weight * radius / f64::from(order)).max(f64::MIN_POSITIVE);
    }
    Ok(best)
}

/// Not less than the absolute value.
fn size(value: &Value) -> f64 {
    if value.is_zero() == Some(true) {
        return 0.0;
    }
    (value.approx().0.abs() + value.log2_radius().exp2() * 1.001) * ROUNDING + f64::MIN_POSITIVE
}
