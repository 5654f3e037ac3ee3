//! Guesses from values at a few points, for methods whose answers are checked afterwards.

use std::collections::BTreeMap;

use veracas_numeric::{Effort, Value};

use crate::context::enclosure;
use crate::simplify::refine;
use crate::zero::prove_zero;
use crate::{Context, Expr, Stop};

const EFFORT: Effort = Effort {
    bits: 192,
    exactness: false,
};
/// A ball around zero that is narrower than this power of two counts as zero.
const NEGLIGIBLE: f64 = -80.0;

/// The value with a small fraction for each symbol; `round` chooses among such points.
fn sample(expr: &Expr, round: i64, context: &Context) -> Option<Value> {
    let point: BTreeMap<_, _> = (1..)
        .zip(expr.symbols())
        .map(|(k, name)| {
            let size = Expr::ratio(17 + (k * k * 29 + round * 31) % 71, 101);
            let is_negative = context.signs(&(&name).into()).is_nonpositive();
            (name, if is_negative { -size } else { size })
        })
        .collect();
    enclosure::value(&expr.substitute_all(&point), EFFORT, context.budget)
}

/// Whether it seems to be zero for all values of its symbols.
pub(crate) fn seems_zero(expr: &Expr, context: &Context) -> Result<bool, Stop> {
    context.budget.poll()?;
    let expr = refine(expr, context);
    if expr.is_number() || expr.is_undefined() {
        return Ok(expr.is_zero());
    }
    for round in 0..if expr.is_constant() { 1 } else { 2 } {
        match sample(&expr, round, context) {
            Some(value) if value.is_zero() == Some(false) => return Ok(false),
            Some(value) if value.log2_upper() < NEGLIGIBLE => {}
            _ => {
                return Ok(Stop::attempt(prove_zero(&expr, context))?
                    .flatten()
                    .is_some());
            }
        }
    }
    Ok(true)
}
