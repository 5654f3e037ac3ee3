//! Solving equations, inequalities and systems.
//!
//! Methods propose candidates by steps that lose no solution; each candidate is then tested in the
//! constraints as written. A solution set that is not a list of points comes from a sign chart.

mod admit;
mod cartesian;
mod chart;
mod closed_form;
mod conditions;
mod formula;
mod integer;
mod kernels;
mod linear;
mod oracle;
mod periodic;
mod polynomial_system;
mod range;
mod region;
mod roots;
mod sample;
mod set;
mod solver;
mod system;
mod tails;
#[cfg(test)]
mod tests;
mod tidy;
mod zeros;

use veracas_parser::{Name, Syntax};

pub use roots::polynomial_roots;
pub use set::{End, Piece, RealSet, real_set};
pub use solver::solve;

use crate::Expr;

/// Where the unknowns lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Real,
    Complex,
    Integer,
}

#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// They all hold; a bare expression means `= 0`. What is assumed of an unknown belongs here.
    pub constraints: &'a [Syntax],
    pub vars: &'a [Name],
    pub domain: Domain,
    /// How many digits must be right in a root that has no closed form.
    pub digits: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// One for each unknown. An unknown that is free has itself as its value.
    pub values: Vec<Expr>,
    /// On the parameters and the free unknowns.
    pub conditions: Vec<Expr>,
    /// Whether a rational in it stands in for a root that has no closed form.
    pub approximate: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Solutions {
    pub solutions: Vec<Solution>,
    /// Candidates that fail the constraints.
    pub rejected: Vec<Vec<Expr>>,
    /// Whether every solution is listed, wherever the generic conditions hold.
    pub complete: bool,
}

/// A solution set given by relations.
#[derive(Clone, Debug)]
pub struct Region {
    pub formula: Syntax,
    /// The values at which the formula's truth changes.
    pub ends: Vec<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Solved {
    /// Absent if the solutions fill an interval.
    pub points: Option<Solutions>,
    /// Present if a sign chart was needed.
    pub region: Option<Region>,
    /// New symbols, each of which runs over the integers.
    pub counters: Vec<Name>,
    /// What is taken for granted of the parameters.
    pub generic: Vec<Expr>,
    /// The answers at values of a parameter that `generic` excludes.
    pub special_cases: Vec<(Name, Expr, Solved)>,
    /// Whether rationals stand in for roots that have no closed form.
    pub approximate: bool,
}
