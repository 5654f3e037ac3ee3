//! The operations: each pairs an engine call with its check.

mod number_theory;
mod parse;

pub use number_theory::{NumberTheory, NumberTheoryDetails, NumberTheoryOp};
pub use parse::{Parse, ParseDetails};
