//! `matrix`: linear algebra on exact and symbolic entries.

mod arrays;
mod decompositions;
mod plain;
mod singular;
mod spectral;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::arrays::{Operand, Work};
use crate::answer::{Answer, Refusal};
use crate::call::{Argument, Call};
use crate::operation::{Operation, Options};
use crate::report::Report;
use crate::worker;

/// One operation on a matrix, checked by its defining identity.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Matrix {
    pub op: MatrixOp,
    /// The matrix, such as "[[1, x], [0, 2]]".
    pub a: String,
    /// The second matrix or vector of multiply, kron and solve.
    #[serde(default)]
    pub b: Option<String>,
    /// The exponent of power: a number or a formula.
    #[serde(default)]
    pub n: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MatrixOp {
    Det,
    Inverse,
    Transpose,
    Rank,
    Rref,
    Trace,
    Multiply,
    Kron,
    Power,
    Nullspace,
    Solve,
    Charpoly,
    Eigenvalues,
    Eigenvectors,
    Jordan,
    Exp,
    Lu,
    Qr,
    Cholesky,
    Svd,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MatrixDetails {
    /// The factors of a decomposition, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<&'static str, String>,
    /// Each distinct eigenvalue, with its vectors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<Eigenpair>,
    /// The eigenvalues or singular values as decimals, if some are irrational.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decimals: Vec<String>,
    /// The free variables of a solution that is not unique.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    /// Set where the entries are rounded. Every digit shown is right.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rounded: bool,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Eigenpair {
    pub value: String,
    /// Algebraic: a defective eigenvalue has fewer vectors.
    pub multiplicity: usize,
    pub vectors: Vec<String>,
}

type Ending = Result<Answer<MatrixDetails>, Refusal>;

impl Matrix {
    pub fn new(op: MatrixOp, a: impl Into<String>) -> Self {
        Self {
            op,
            a: a.into(),
            b: None,
            n: None,
            options: Options::default(),
        }
    }

    pub fn run(self) -> Report<MatrixDetails> {
        worker::run(self)
    }

    /// An argument that the op would ignore is refused, like one that it lacks.
    fn require_arguments(&self, op: &str) -> Result<(), Refusal> {
        let takes_b = matches!(
            self.op,
            MatrixOp::Multiply | MatrixOp::Kron | MatrixOp::Solve
        );
        let arguments = [
            ("b", &self.b, takes_b, "a second matrix or vector"),
            ("n", &self.n, self.op == MatrixOp::Power, "the exponent"),
        ];
        for (name, given, wanted, meaning) in arguments {
            match (given, wanted) {
                (None, true) => {
                    return Err(Refusal::Invalid(format!(
                        "`{op}` needs `{name}`, {meaning}."
                    )));
                }
                (Some(_), false) => {
                    return Err(Refusal::Invalid(format!(
                        "`{op}` does not take `{name}`; leave it out."
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Operation for Matrix {
    const NAME: &'static str = "matrix";
    const DESCRIPTION: &'static str = "Exact and symbolic linear algebra, each answer checked by its defining identity. Use it instead of row-reducing or finding eigenvalues by hand. `conditions` lists what the parameters must satisfy. `solve` solves a*x = b; `exp` of \"-i*t*[[0,1],[1,0]]\" is a time evolution; `n` may be symbolic.";
    const POSITIONAL: &'static [&'static str] = &["op", "a", "b"];
    const EXAMPLE: &'static str = r#"{"op": "inverse", "a": "[[x, 1], [1, x]]"}"#;

    type Details = MatrixDetails;

    fn options(&self) -> &Options {
        &self.options
    }

    fn perform(&self, call: &mut Call) -> Ending {
        use MatrixOp as Op;
        let op = format!("{:?}", self.op).to_lowercase();
        let blank_as_absent =
            |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let this = Self {
            b: blank_as_absent(&self.b),
            n: blank_as_absent(&self.n),
            ..self.clone()
        };
        this.require_arguments(&op)?;
        let arguments = [
            Argument::One("a", &this.a),
            Argument::Optional("b", this.b.as_deref()),
            Argument::Optional("n", this.n.as_deref()),
        ];
        let ([a, b, n], setting) = call.read(arguments, &[])?;

        let any_shape = matches!(
            self.op,
            Op::Transpose
                | Op::Rank
                | Op::Rref
                | Op::Multiply
                | Op::Kron
                | Op::Nullspace
                | Op::Solve
                | Op::Lu
                | Op::Qr
                | Op::Svd
        );
        let a = Operand::read(&a.syntax, &op, !any_shape, &setting)?;
        let b = b
            .items()
            .first()
            .map(|b| Operand::read(b, &op, false, &setting))
            .transpose()?;
        let mut work = Work::new(call, &setting, [&a].into_iter().chain(&b))?;
        match (self.op, &b, n.items()) {
            (Op::Det, ..) => work.determinant(&a),
            (Op::Inverse, ..) => work.inverse(&a),
            (Op::Transpose, ..) => work.transpose(&a),
            (Op::Rank, ..) => work.rank(&a),
            (Op::Rref, ..) => work.rref(&a),
            (Op::Trace, ..) => work.trace(&a),
            (Op::Nullspace, ..) => work.nullspace(&a),
            (Op::Multiply, Some(b), _) => work.multiply(&a, b),
            (Op::Kron, Some(b), _) => work.kron(&a, b),
            (Op::Solve, Some(b), _) => work.solve(&a, b),
            (Op::Power, _, [n]) => work.power(&a, n),
            (Op::Charpoly, ..) => work.charpoly(&a),
            (Op::Eigenvalues, ..) => work.eigenvalues(&a),
            (Op::Eigenvectors, ..) => work.eigenvectors(&a),
            (Op::Jordan, ..) => work.jordan(&a),
            (Op::Exp, ..) => work.exp(&a),
            (Op::Lu, ..) => work.lu(&a),
            (Op::Qr, ..) => work.qr(&a),
            (Op::Cholesky, ..) => work.cholesky(&a),
            (Op::Svd, ..) => work.svd(&a),
            (Op::Multiply | Op::Kron | Op::Solve | Op::Power, ..) => {
                Err(Refusal::Internal("an argument was lost in reading".into()))
            }
        }
    }
}
