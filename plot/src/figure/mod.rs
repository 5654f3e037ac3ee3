//! The kinds of picture. Each samples its expressions, chooses the view and hands marks to a chart.

mod curves;
mod formulas;
mod implicit;
mod parametric;
mod surfaces;
#[cfg(test)]
mod tests;
mod view;

use veracas_numeric::{Budget, CompileError, Exhausted, Field};
use veracas_parser::{Name, Syntax};

pub use self::curves::{curves, errors, sequences};
pub use self::formulas::formulas;
pub use self::implicit::implicit;
pub use self::parametric::parametric;
pub use self::surfaces::surfaces;
use crate::chart::{Axis, Scale};
use crate::drawing::Drawing;
use crate::sample::{Break, Evidence, Place, Sampler};

/// What is asked for, apart from the expressions.
#[derive(Clone)]
pub struct Figure<'a> {
    pub title: Option<String>,
    /// One for each series.
    pub legend: Vec<Label>,
    /// The variable or parameter, and the name of the y axis, which is the second variable if any.
    pub vars: [Name; 2],
    /// Of the first variable. Finite and ascending, and positive on a logarithmic axis.
    pub range: [f64; 2],
    /// Likewise, of the y axis.
    pub y_range: Option<[f64; 2]>,
    /// For each range, whether it was given in multiples of pi.
    pub in_radians: [bool; 2],
    /// For each axis. Only curves, sequences and errors heed it.
    pub is_log: [bool; 2],
    pub field: Field,
    pub budget: &'a Budget,
}

#[derive(Clone, Debug)]
pub struct Label {
    /// Shown as it is, if there is no LaTeX or that does not fit.
    pub text: String,
    pub latex: Option<String>,
}

pub struct Plotted {
    pub drawing: Drawing,
    /// The range of each axis; for errors, of the upper panel.
    pub view: Vec<[f64; 2]>,
    pub series: Vec<Series>,
    pub evidence: Evidence,
}

/// What sampling found in one expression.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Nothing of it is in the view.
    pub is_absent: bool,
    /// It varies in more places than were followed.
    pub is_crowded: bool,
    pub breaks: Vec<Break>,
    /// The stretches where it has no real value.
    pub gaps: Vec<[Place; 2]>,
    /// For an approximation whose error has no pole.
    pub worst_error: Option<Peak>,
}

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub at: Place,
    pub size: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Uncomputable(CompileError),
    /// A formula is too long or too deep to typeset.
    TooLarge,
}

impl From<CompileError> for Trouble {
    fn from(error: CompileError) -> Self {
        Self::Uncomputable(error)
    }
}

impl From<Exhausted> for Trouble {
    fn from(exhausted: Exhausted) -> Self {
        Self::Uncomputable(exhausted.into())
    }
}

impl<'a> Figure<'a> {
    pub(crate) fn description(&self) -> String {
        let labels: Vec<&str> = self.legend.iter().map(|label| &*label.text).collect();
        let whole = self.title.clone().unwrap_or_else(|| labels.join("; "));
        whole.chars().take(500).collect()
    }

    fn of_one_variable(&self, expr: &Syntax) -> Result<Sampler<'a>, CompileError> {
        Sampler::new(expr, &self.vars[..1], self.field, false, self.budget)
    }

    fn axis(&self, at: usize, range: [f64; 2]) -> Axis {
        let scale = if self.is_log[at] {
            Scale::Log
        } else if self.in_radians[at] {
            Scale::Radians
        } else {
            Scale::Linear
        };
        let name = veracas_parser::latex(&Syntax::variable(self.vars[at].clone()));
        Axis { range, scale, name }
    }
}
