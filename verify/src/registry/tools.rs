//! Every built-in tool, in the order in which callers see them: the checks first.

use super::{Tool, batch, help};
use crate::ops;

pub(super) fn built_in() -> Vec<Tool> {
    vec![
        Tool::of::<ops::CheckSteps>(),
        Tool::of::<ops::VerifyEqual>(),
        Tool::of::<ops::VerifyClaim>(),
        Tool::of::<ops::CheckDomain>(),
        Tool::of::<ops::CompareNumeric>(),
        Tool::of::<ops::Parse>(),
        Tool::of::<ops::NumberTheory>(),
        Tool::of::<ops::TruthTable>(),
        Tool::of::<ops::Represent>(),
        Tool::of::<ops::Export>(),
        Tool::of::<ops::Evaluate>(),
        Tool::of::<ops::Simplify>(),
        Tool::of::<ops::Rewrite>(),
        Tool::of::<ops::Differentiate>(),
        Tool::of::<ops::Matrix>(),
        Tool::of::<ops::Integrate>(),
        Tool::of::<ops::Limit>(),
        Tool::of::<ops::Series>(),
        Tool::of::<ops::Sum>(),
        Tool::of::<ops::Solve>(),
        Tool::of::<ops::SolveOde>(),
        Tool::of::<ops::Ideal>(),
        Tool::of::<ops::Plot>(),
        // Operations go above this line.
        batch::tool(),
        help::tool(),
    ]
}
