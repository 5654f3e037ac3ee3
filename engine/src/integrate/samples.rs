//! Rough values on a grid. They choose the form of an answer that is real most widely, never its value.

use std::collections::BTreeSet;

use veracas_numeric::{CompileError, Tape};
use veracas_parser::Name;

use super::search::Integrator;
use crate::{Context, Expr, Signs, Stop};

const MAGNITUDES: [f64; 14] = [
    0.03, 0.11, 0.23, 0.37, 0.46, 0.58, 0.71, 0.93, 1.13, 1.43, 1.9, 2.7, 4.3, 11.0,
];

impl Integrator<'_> {
    /// The values of `exprs` at each point, with the parameters positive; NaN where they are not real.
    pub fn samples(&self, exprs: &[Expr], x: &Name) -> Result<Vec<Vec<f64>>, Stop> {
        let mut names: Vec<Name> = exprs
            .iter()
            .flat_map(Expr::symbols)
            .filter(|name| name != x)
            .collect();
        names.sort();
        names.dedup();
        // Falling values, so that `a - b` is positive.
        let mut point: Vec<f64> = (0..names.len())
            .map(|index| 2.9 / (1.0 + 0.37 * index as f64))
            .chain([0.0])
            .collect();
        names.push(x.clone());
        let roots: Vec<_> = exprs.iter().map(Expr::to_syntax).collect();
        let tape = match Tape::compile(&roots, &names, self.context.budget) {
            Ok(tape) => tape,
            Err(CompileError::Exhausted(exhausted)) => return Err(exhausted.into()),
            Err(CompileError::Unsupported { .. }) => return Ok(Vec::new()),
        };
        let at = |value: f64| {
            let mut values = Vec::new();
            point[names.len() - 1] = value;
            tape.estimate(&point, &mut values);
            values
        };
        let may_be_negative = !self.context.signs(&x.into()).is_nonnegative();
        Ok(MAGNITUDES
            .iter()
            .flat_map(|size| [*size, -size])
            .filter(|value| may_be_negative || *value > 0.0)
            .map(at)
            .collect())
    }
}

/// Whether `expr` is clearly negative at some point of the grid that meets the assumed relations.
/// That spares the search for a proof that it is not.
pub(super) fn is_seen_negative(expr: &Expr, context: &Context) -> Result<bool, Stop> {
    const CLEAR: f64 = 1e-6;
    let all = || {
        [expr]
            .into_iter()
            .chain(context.facts().iter().map(|(fact, _)| fact))
    };
    let names: BTreeSet<Name> = all().flat_map(Expr::symbols).collect();
    let names = Vec::from_iter(names);
    let roots: Vec<_> = all().map(Expr::to_syntax).collect();
    let tape = match Tape::compile(&roots, &names, context.budget) {
        Ok(tape) => tape,
        Err(CompileError::Exhausted(exhausted)) => return Err(exhausted.into()),
        Err(CompileError::Unsupported { .. }) => return Ok(false),
    };
    let (mut point, mut values) = (vec![0.0; names.len()], Vec::new());
    Ok((0..2 * MAGNITUDES.len()).any(|round| {
        for (place, value) in point.iter_mut().enumerate() {
            let size = MAGNITUDES[(round / 2 * (2 * place + 3) + 5 * place) % MAGNITUDES.len()];
            *value = if (round >> (place % 4)) & 1 == 0 {
                -size
            } else {
                size
            };
        }
        tape.estimate(&point, &mut values);
        let meets = |((_, signs), value): (&(Expr, Signs), &f64)| {
            value.abs() > CLEAR
                && signs.may_be(if *value < 0.0 {
                    Signs::NEGATIVE
                } else {
                    Signs::POSITIVE
                })
        };
        values[0] < -CLEAR && context.facts().iter().zip(&values[1..]).all(meets)
    }))
}
