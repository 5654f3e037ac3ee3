//! Linear algebra on exact and symbolic entries.
//!
//! Entries become polynomials in their kernels (`scalars`), and elimination is fraction-free, so
//! nothing is divided by a pivot. A pivot is used only once it is known not to be identically zero.
//! An answer holds wherever its entries' inputs are defined and its conditions hold.

mod arithmetic;
mod determinant;
mod eigenvectors;
mod elimination;
mod function;
mod grid;
mod jacobi;
mod lifting;
mod minors;
mod modular;
mod orthogonal;
mod scalars;
mod spectrum;
mod systems;
mod triangular;

pub use arithmetic::{integer_power, kron, multiply, trace};
pub use determinant::{characteristic_polynomial, determinant};
pub use eigenvectors::{Eigenspace, eigenvectors, jordan};
pub use function::{Component, Spectral, exp, power};
pub use grid::Grid;
pub use jacobi::singular_vectors;
pub use lifting::integer_determinant;
pub use orthogonal::{has_short_svd, qr, svd};
pub use spectrum::eigenvalues;
pub use systems::{Solution, inverse, nullspace, rank, rref, solve};
pub use triangular::{cholesky, lu};

use crate::{Expr, Stop};

pub type Matrix = Grid<Expr>;

/// A value, and what must hold of the variables for it to be right.
#[derive(Clone, Debug)]
pub struct Conditional<T> {
    pub value: T,
    pub conditions: Vec<Expr>,
}

fn require_square(matrix: &Matrix) -> Result<usize, Stop> {
    match (matrix.rows(), matrix.columns()) {
        (rows, columns) if rows == columns => Ok(rows),
        (rows, columns) => Err(Stop::undefined(format!(
            "the matrix is {rows}×{columns}, not square"
        ))),
    }
}
