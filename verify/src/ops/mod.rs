//! The operations: each pairs an engine call with its check.

#[cfg(test)]
mod algebra_tests;
#[cfg(test)]
mod argument_tests;
mod asymptotic;
mod check_domain;
mod check_steps;
mod closed_form;
mod compare_numeric;
mod definite;
mod differentiate;
mod entries;
mod error_terms;
mod evaluate;
#[cfg(test)]
mod exceptional_tests;
mod exceptions;
mod export;
mod ideal;
mod integrate;
mod limit;
#[cfg(test)]
mod limit_tests;
mod matrix;
mod number_theory;
mod open_integrals;
mod operations;
mod parse;
mod plot;
mod represent;
mod rewrite;
mod series;
mod settle;
mod simplify;
mod solve;
mod solve_ode;
mod sum;
mod truth_table;
mod verify_claim;
mod verify_equal;

pub use check_domain::{CheckDomain, DomainDetails, Hazard};
pub use check_steps::{CheckSteps, StepsDetails, Transition};
pub use compare_numeric::{CompareDetails, CompareNumeric};
pub use definite::{IntegralCase, IntegrateDetails};
pub use differentiate::{Differentiate, DifferentiateDetails};
pub use evaluate::{Evaluate, EvaluateDetails};
pub use export::{Export, ExportDetails, ExportTarget};
pub use ideal::{Ideal, IdealDetails, IdealOp, MonomialOrder, PrimaryComponent};
pub use integrate::Integrate;
pub use limit::{Limit, LimitDetails, LimitSide};
pub use matrix::{Eigenpair, Matrix, MatrixDetails, MatrixOp};
pub use number_theory::{NumberTheory, NumberTheoryDetails, NumberTheoryOp};
pub use parse::{Parse, ParseDetails};
pub use plot::{Image, ImageFormat, LogAxes, Plot, PlotDetails, PlotKind, PlottedCurve};
pub use represent::{FloatType, NumberFormat, Represent, RepresentDetails};
pub use rewrite::{Form, Rewrite, RewriteDetails};
pub use series::{Series, SeriesDetails};
pub use simplify::{Simplify, SimplifyDetails};
pub use solve::{Assignment, Solve, SolveDetails, SolveDomain, SpecialCase};
pub use solve_ode::{SolveOde, SolveOdeDetails};
pub use sum::{Sum, SumDetails};
pub use truth_table::{TruthRow, TruthTable, TruthTableDetails};
pub use verify_claim::VerifyClaim;
pub use verify_equal::VerifyEqual;
