//! Exact numbers, rigorous balls, and the evaluation of input as written.
//!
//! This crate cannot see the engine, so a bug there cannot reach a verdict here.

pub mod algebraic;
pub mod ball;
pub mod budget;
mod calculator;
pub mod complex;
pub mod cost;
pub mod integer;
pub mod literal;
pub mod poly;
pub mod primes;
mod special;
mod tape;
mod value;

pub use algebraic::{RealAlgebraic, RootDisc, complex_roots};
pub use ball::{Ball, Magnitude};
pub use budget::{Budget, Exhausted};
pub use complex::ComplexBall;
pub use integer::{Integer, Natural, Rational};
pub use tape::{CompileError, Effort, Evaluation, Outcome, Tape, Variation};
pub use value::Value;

/// Where the values of a call lie. Variables are real in both, unless assumed otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// An expression has no value where any of its subexpressions is not real.
    Real,
    /// Principal branches.
    Complex,
}
