//! The operations: each pairs an engine call with its check.

#[cfg(test)]
mod algebra_tests;
mod check_steps;
mod export;
mod integrate;
mod matrix;
mod number_theory;
mod parse;
mod verify_claim;
mod verify_equal;
mod solve;

pub use check_steps::{CheckSteps, StepsDetails, Transition};
pub use export::{Export, ExportDetails, ExportTarget};
pub use integrate::Integrate;
pub use matrix::{Eigenpair, Matrix, MatrixDetails, MatrixOp};
pub use number_theory::{NumberTheory, NumberTheoryDetails, NumberTheoryOp};
pub use parse::{Parse, ParseDetails};
pub use verify_claim::VerifyClaim;
pub use verify_equal::VerifyEqual;
mod differentiate;
mod entries;
mod evaluate;
mod operations;
mod rewrite;
mod simplify;

pub use differentiate::Differentiate;
pub use evaluate::Evaluate;
pub use rewrite::{Form, Rewrite};
pub use simplify::{Simplify, SimplifyDetails};
pub use solve::{Assignment, Solve, SolveDetails, SolveDomain, SpecialCase};
