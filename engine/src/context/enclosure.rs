//! The range of a constant, from a rigorous ball around it.

use veracas_numeric::{Budget, Effort, Field, Outcome, Tape, Value};

use super::{End, Range, Signs};
use crate::Expr;

/// Beyond this power of two, in either direction, only the sign is kept.
const LARGEST_EXPONENT: f64 = 1_000.0;

/// The value of a constant on principal branches, if it is known to have one.
pub(crate) fn value(constant: &Expr, effort: Effort, budget: &Budget) -> Option<Value> {
    let tape = Tape::compile(&[constant.to_syntax()], &[], budget).ok()?;
    match tape
        .evaluate(&[], Field::Complex, effort, budget)
        .ok()?
        .outcomes
        .pop()?
    {
        Outcome::Number(value) => Some(value),
        _ => None,
    }
}

pub(super) fn enclose(constant: &Expr, bits: usize, budget: &Budget) -> Range {
    let Some(value) = value(
        constant,
        Effort {
            bits,
            exactness: false,
        },
        budget,
    ) else {
        return Range::of(Signs::ANY);
    };
    let signs = match (value.sign(), value.is_real(), value.is_zero()) {
        (Some(std::cmp::Ordering::Less), ..) => Signs::NEGATIVE,
        (Some(std::cmp::Ordering::Equal), ..) => Signs::ZERO,
        (Some(std::cmp::Ordering::Greater), ..) => Signs::POSITIVE,
        (_, Some(true), _) => Signs::REAL,
        (_, Some(false), _) => Signs::NON_REAL,
        (.., Some(false)) => Signs::NON_ZERO,
        _ => Signs::ANY,
    };
    let is_moderate = signs.is_real() && value.log2_upper().abs() < LARGEST_EXPONENT;
    match is_moderate
        .then(|| value.enclose(bits).re.bounds())
        .flatten()
    {
        Some((low, high)) => Range::new(End::new(low, false), End::new(high, false), signs),
        None => Range::of(signs),
    }
}
