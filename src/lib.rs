//! Veracas checks mathematical claims, derivations and its own answers.
//!
//! ```
//! use veracas::{CheckSteps, Verdict};
//!
//! let steps = CheckSteps::new(["(x+1)^2 - 1", "x^2 + 1 - 1", "x^2"]).run().details;
//! assert_eq!(steps.verdict, Some(Verdict::Refuted));
//! assert_eq!(steps.first_invalid, Some(1));
//! assert_eq!(steps.transitions[0].claim.difference.as_deref(), Some("2*x"));
//! ```
//!
//! Each tool is a struct of arguments whose `run` gives a [`Report`]. Rely on an answer only if its
//! status is [`Status::Solved`]. A [`Registry`] offers the same tools by name, in JSON, with cancellation.
//!
//! Exact values go in and come out as the types of `num-bigint` and `num-rational`:
//!
//! ```
//! use veracas::Evaluate;
//! use veracas::exact::{self, BigRational};
//!
//! let base = BigRational::new((-2).into(), 3.into());
//! let report = Evaluate::new(format!("{}^2 + 1", exact::text(base))).run();
//! assert_eq!(report.rational(), Some(BigRational::new(13.into(), 9.into())));
//! ```
//!
//! A call runs on a thread with a large stack, and returns by its deadline, ten seconds by default.
//! A library cannot count what its host allocates, so here the memory budget stops only what is
//! predicted to be too large, such as a power or an expansion. The `veracas` program counts all of it.

mod registry;

pub use registry::Registry;
pub use veracas_verify::registry::Cancellation;
pub use veracas_verify::{Check, Echo, Level, Position, Report, Status, Verdict, Warning, exact};

// The tools.
pub use veracas_verify::{
    CheckDomain, CheckSteps, CompareNumeric, Differentiate, Evaluate, Export, Ideal, Integrate,
    Limit, Matrix, NumberTheory, Parse, Plot, Represent, Rewrite, Series, Simplify, Solve,
    SolveOde, Sum, TruthTable, VerifyClaim, VerifyEqual,
};

// What their arguments choose from.
pub use veracas_verify::{
    Dialect, ExportTarget, FloatType, Form, IdealOp, ImageFormat, LimitSide, LogAxes, MatrixOp,
    MonomialOrder, NumberFormat, NumberTheoryOp, Options, PlotKind, SolveDomain,
};

/// What each tool puts in [`Report::details`], and the parts of that.
pub mod details {
    pub use veracas_verify::{
        Assignment, ClaimDetails, CompareDetails, Counterexample, Diagnosis, DifferentiateDetails,
        DomainDetails, Eigenpair, EvaluateDetails, ExportDetails, Hazard, IdealDetails, Image,
        IntegralCase, IntegrateDetails, LimitDetails, MatrixDetails, NumberTheoryDetails,
        ParseDetails, PlotDetails, PlottedCurve, PrimaryComponent, RepresentDetails,
        RewriteDetails, SeriesDetails, SimplifyDetails, SolutionSets, SolveDetails,
        SolveOdeDetails, SpecialCase, StepsDetails, SumDetails, Transition, TruthRow,
        TruthTableDetails,
    };
}
