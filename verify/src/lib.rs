//! The checks, and the operations that pair an engine call with its check.
//!
//! Only what the crate `veracas` re-exports is a stable interface.

mod answer;
mod approximation;
mod call;
mod check;
mod claim;
mod defaults;
mod defined;
mod domain;
pub mod exact;
mod judgement;
mod number;
mod operation;
mod ops;
pub mod registry;
mod report;
mod setting;
#[cfg(test)]
mod testing;
mod text;
mod unfold;
mod worker;

pub use judgement::{ClaimDetails, Counterexample, Diagnosis, SolutionSets, Verdict};
pub use operation::{Dialect, Options, parser_dialect};
pub use ops::*;
pub use report::{Check, Echo, Level, Position, Report, Status, Warning};
