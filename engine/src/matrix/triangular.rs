//! The LU and Cholesky decompositions (Golub and Van Loan, "Matrix Computations", 3.4 and 4.2).
//! Their pivots are denominators of the answer, so here they are true conditions.

use veracas_parser::Relation;

use super::scalars::{Scalar, Scalars};
use super::{Conditional, Grid, Matrix, require_square};
use crate::{Context, Expr, Stop};

/// `[P, L, U]` with `P*A = L*U`. `L` is square with a unit diagonal, and `U` is in echelon form.
/// Rows are exchanged only for a zero pivot.
pub fn lu(matrix: &Matrix, context: &Context) -> Result<Conditional<[Matrix; 3]>, Stop> {
    let mut scalars = Scalars::new(context);
    let mut upper = scalars.read_matrix(matrix)?;
    let rows = upper.rows();
    let mut lower = Grid::diagonal(rows, &Scalar::zero(), |_| Scalar::zero());
    let mut permutation = Grid::diagonal(rows, &Expr::zero(), |_| Expr::one());
    let mut top = 0;
    for column in 0..upper.columns() {
        let mut found = top;
        while found < rows && scalars.is_zero(upper[(found, column)].numerator())? {
            upper[(found, column)] = Scalar::zero();
            found += 1;
        }
        if found < rows {
            upper.swap_rows(top, found);
            lower.swap_rows(top, found);
            permutation.swap_rows(top, found);
            clear_below(&mut upper, &mut lower, top, column, &scalars)?;
            top += 1;
        }
    }
    (0..rows).for_each(|k| lower[(k, k)] = Scalar::one());
    let parts = [
        permutation,
        scalars.write_matrix(&lower)?,
        scalars.write_matrix(&upper)?,
    ];
    Ok(scalars.finish(parts))
}

/// Clears the entries below a pivot, and notes the multipliers in column `top` of `lower`.
fn clear_below(
    upper: &mut Grid<Scalar>,
    lower: &mut Grid<Scalar>,
    top: usize,
    column: usize,
    scalars: &Scalars,
) -> Result<(), Stop> {
    for row in top + 1..upper.rows() {
        scalars.budget.poll()?;
        let entry = std::mem::replace(&mut upper[(row, column)], Scalar::zero());
        let factor = scalars.quotient(&entry, &upper[(top, column)])?;
        for j in (column + 1..upper.columns()).filter(|_| !factor.is_zero()) {
            upper[(row, j)] =
                scalars.subtract_multiple(&upper[(row, j)], &factor, &upper[(top, j)])?;
        }
        lower[(row, top)] = factor;
    }
    Ok(())
}

/// The lower triangular `L`, with a positive diagonal, whose product with its conjugate transpose
/// is the matrix.
pub fn cholesky(matrix: &Matrix, context: &Context) -> Result<Conditional<Matrix>, Stop> {
    let size = require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let mut upper = scalars.read_matrix(matrix)?;
    for (i, j) in (0..size).flat_map(|i| (i..size).map(move |j| (i, j))) {
        let mirrored = scalars.conjugate(&upper[(j, i)])?;
        if !scalars.is_zero(upper[(i, j)].minus(&mirrored, context.budget)?.numerator())? {
            let (i, j) = (i + 1, j + 1);
            return Err(Stop::undefined(format!(
                "the matrix is not symmetric (or Hermitian), as entries ({i}, {j}) and ({j}, {i}) show, so it has no Cholesky factor"
            )));
        }
    }
    let mut lower = Grid::diagonal(size, &Scalar::zero(), |_| Scalar::one());
    let mut roots = Vec::new();
    let mut minor = Scalar::one();
    for k in 0..size {
        let pivot = upper[(k, k)].clone();
        minor = scalars.product(&minor, &pivot)?;
        let written = scalars.write_unconditionally(&minor)?;
        let sign = if written.is_constant() {
            super::scalars::enclosure(&written, 1024, context.budget)?
                .and_then(|value| value.sign())
        } else {
            None
        };
        if scalars.is_zero(pivot.numerator())?
            || context.signs(&written).is_nonpositive()
            || sign.is_some_and(std::cmp::Ordering::is_lt)
        {
            return Err(Stop::undefined(format!(
                "the matrix is not positive definite (its leading minor of size {} is {written}), so it has no Cholesky factor",
                k + 1
            )));
        }
        if sign.is_none() {
            let doubtful = written
                .factors()
                .iter()
                .filter(|factor| !context.signs(factor).is_positive());
            let product = Expr::mul(doubtful.cloned());
            let expanded = scalars
                .read(&product)?
                .as_poly()
                .map(|poly| scalars.expanded(poly));
            scalars.require(
                expanded
                    .filter(|form| form.size() <= product.size())
                    .unwrap_or(product)
                    .compare(Relation::Greater, 0),
            );
        }
        clear_below(&mut upper, &mut lower, k, k, &scalars)?;
        let root = scalars.write_unconditionally(&pivot)?.sqrt();
        roots.push(scalars.simplified(root)?);
    }
    // Positive minors already keep every denominator from zero.
    let factor = Grid::try_new(size, size, |i, j| {
        if i <= j {
            return Ok(if i == j {
                roots[j].clone()
            } else {
                Expr::zero()
            });
        }
        let scaled = scalars.write_unconditionally(&lower[(i, j)])? * &roots[j];
        let divided = scalars
            .write_unconditionally(&scalars.product(&lower[(i, j)], &upper[(j, j)])?)?
            / &roots[j];
        Ok::<_, Stop>(if divided.size() < scaled.size() {
            divided
        } else {
            scaled
        })
    })?;
    Ok(scalars.finish(factor))
}
