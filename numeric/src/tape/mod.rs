//! A syntax tree compiled once to a flat list of steps, to be evaluated at many points.
//!
//! Equal subterms are one step. Nothing is rewritten in a way that changes where a term is
//! defined: `x/x` still fails at 0.

mod compile;
mod derivative;
mod estimate;
mod evaluate;
mod integral;
mod logic;
mod program;
mod roots;
mod slopes;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use veracas_parser::Span;

use crate::{Exhausted, Value};
pub use estimate::Variation;
use program::{Slot, Step};

/// How hard an evaluation tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The working precision of balls.
    pub bits: usize,
    /// Also keep algebraic numbers and very long rationals exact, and take longer sums. Slow.
    pub exactness: bool,
}

/// What a term is at a point. All but `Unknown` are certain.
#[derive(Clone, Debug)]
pub enum Outcome {
    Number(Value),
    Truth(bool),
    Undefined,
    /// Some subterm is not real. Only in [`crate::Field::Real`].
    NotReal,
    /// More effort may tell.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Evaluation {
    /// One for each root.
    pub outcomes: Vec<Outcome>,
    /// The largest `|log2|v||` of a nonzero value `v` on the way: how many bits may have cancelled.
    /// It also counts the gap by which a function such as `tanh` falls short of its limit.
    pub spread_bits: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CompileError {
    Unsupported { what: String, span: Span },
    Exhausted(Exhausted),
}

impl From<Exhausted> for CompileError {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason)
    }
}

#[derive(Clone, Debug)]
pub struct Tape {
    steps: Vec<Step>,
    /// The steps outside every loop that some root needs, in order.
    schedule: Vec<Slot>,
    roots: Vec<Slot>,
    /// The floats of the steps that are rationals.
    floats: OnceLock<Vec<f64>>,
}

impl Tape {
    /// The count of steps, as a measure of what one evaluation costs apart from its loops.
    pub fn size(&self) -> usize {
        self.steps.len()
    }
}
