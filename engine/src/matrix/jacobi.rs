//! Approximate singular vectors at any precision, by one-sided Jacobi rotations (Hestenes 1958;
//! Demmel and Veselić, SIAM J. Matrix Analysis 13, 1992). Nothing here is rigorous: the caller
//! bounds the error from the residuals.

use std::cmp::{Ordering, Reverse};

use veracas_numeric::{Ball, Budget, ComplexBall, Exhausted};

use super::Grid;

/// Convergence is quadratic, and takes about ten.
const MAX_SWEEPS: usize = 60;

fn norm(vector: &[ComplexBall]) -> Ball {
    vector
        .iter()
        .fold(Ball::from(0), |sum, entry| sum + entry.norm())
        .midpoint()
}

/// The right singular vectors as columns, by descending singular value, of a matrix with no fewer
/// rows than columns.
pub fn singular_vectors(
    matrix: &Grid<ComplexBall>,
    bits: usize,
    budget: &Budget,
) -> Result<Grid<ComplexBall>, Exhausted> {
    let (rows, size) = (matrix.rows(), matrix.columns());
    // The identity rides below the matrix, and collects the rotations.
    let entry = |i: usize, j| {
        if i < rows {
            matrix[(i, j)].midpoint()
        } else {
            ComplexBall::from_integer(u8::from(i - rows == j), bits)
        }
    };
    let mut columns = Grid::new(rows + size, size, entry).to_columns();
    for _ in 0..MAX_SWEEPS {
        let mut moved = false;
        for second in 1..size {
            let (before, after) = columns.split_at_mut(second);
            for first in before {
                budget.poll()?;
                moved |= rotate(first, &mut after[0], rows, bits);
            }
        }
        if !moved {
            break;
        }
    }
    columns.sort_by_cached_key(|column| Reverse(norm(&column[..rows]).midpoint_rational()));
    Ok(Grid::new(size, size, |i, j| columns[j][rows + i].clone()))
}

/// Makes the first `rows` entries of two columns orthogonal, unless they are so already.
fn rotate(p: &mut [ComplexBall], q: &mut [ComplexBall], rows: usize, bits: usize) -> bool {
    let (alpha, beta) = (norm(&p[..rows]), norm(&q[..rows]));
    let gamma = p
        .iter()
        .zip(&*q)
        .take(rows)
        .fold(ComplexBall::from(0), |sum, (x, y)| sum + x.conjugate() * y)
        .midpoint();
    let size = gamma.abs().midpoint();
    if size.abs_upper() <= (&alpha + &beta).abs_upper().scaled(24 - bits as i128) {
        return false;
    }
    let one = Ball::from_integer(1, bits);
    let zeta = ((beta - alpha) / &size).scaled(-1).midpoint();
    let tangent = (zeta.abs() + (&one + zeta.square()).sqrt()).recip();
    let tangent = if zeta.midpoint_sign() == Ordering::Less {
        -tangent
    } else {
        tangent
    };
    let cosine = (one + tangent.square()).sqrt().recip();
    let sine = gamma * ComplexBall::from(tangent * &cosine / size);
    let cosine = ComplexBall::from(cosine);
    for (x, y) in p.iter_mut().zip(q) {
        (*x, *y) = (
            (&cosine * &*x - sine.conjugate() * &*y).midpoint(),
            (&sine * &*x + &cosine * &*y).midpoint(),
        );
    }
    true
}
