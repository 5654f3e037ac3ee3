//! Rough values on a grid. They choose the form of an answer that is real most widely, never its value.

use veracas_numeric::{CompileError, Tape};
use veracas_parser::Name;

use super::search::Integrator;
use crate::{Expr, Stop};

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
