//! What the reduced row echelon form gives: rank, null space, solutions and the inverse.

use veracas_parser::Name;

use super::elimination::{Echelon, clear_rows, eliminate};
use super::minors::require_rank;
use super::scalars::{Scalar, Scalars};
use super::{Conditional, Grid, Matrix, require_square};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

/// The general solution of a linear system.
#[derive(Clone, Debug)]
pub struct Solution {
    pub matrix: Matrix,
    /// The new variables in it, which take any values.
    pub parameters: Vec<Name>,
}

fn polynomials(matrix: &Matrix, scalars: &mut Scalars) -> Result<Grid<Poly>, Stop> {
    Ok(clear_rows(&scalars.read_matrix(matrix)?, scalars)?.0)
}

/// The reduced form holds wherever its pivot columns stay independent.
fn reduce(matrix: &Matrix, scalars: &mut Scalars) -> Result<Echelon, Stop> {
    let grid = polynomials(matrix, scalars)?;
    let echelon = eliminate(&grid, true, scalars)?;
    require_rank(
        &grid.select_columns(&echelon.pivots),
        echelon.pivots.len(),
        Some(&echelon.denominator),
        scalars,
    )?;
    Ok(echelon)
}

/// The rank, and the reduced row echelon form that shows it is no greater.
pub fn rank(matrix: &Matrix, context: &Context) -> Result<Conditional<(usize, Matrix)>, Stop> {
    let mut scalars = Scalars::new(context);
    let grid = polynomials(matrix, &mut scalars)?;
    let echelon = eliminate(&grid, true, &scalars)?;
    let rank = echelon.pivots.len();
    require_rank(&grid, rank, Some(&echelon.denominator), &mut scalars)?;
    let reduced = Grid::try_new(rank, grid.columns(), |i, j| {
        let (top, bottom) = echelon.entry(i, j, &scalars)?.into_parts();
        Ok::<_, Stop>(scalars.expanded(&top) / scalars.expanded(&bottom))
    })?;
    Ok(scalars.finish((rank, reduced)))
}

pub fn rref(matrix: &Matrix, context: &Context) -> Result<Conditional<Matrix>, Stop> {
    let mut scalars = Scalars::new(context);
    let echelon = reduce(matrix, &mut scalars)?;
    let grid = Grid::try_new(matrix.rows(), matrix.columns(), |i, j| {
        echelon.entry(i, j, &scalars)
    })?;
    let reduced = scalars.write_matrix(&grid)?;
    Ok(scalars.finish(reduced))
}

/// A basis, as the rows of a matrix. Each vector is 1 at its own free column and 0 at the others.
pub fn nullspace(matrix: &Matrix, context: &Context) -> Result<Conditional<Matrix>, Stop> {
    let mut scalars = Scalars::new(context);
    let vectors = reduce(matrix, &mut scalars)?.null_vectors(matrix.columns(), &scalars)?;
    let basis =
        scalars.write_matrix(&Grid::from_columns(matrix.columns(), &vectors).transposed())?;
    Ok(scalars.finish(basis))
}

pub fn inverse(matrix: &Matrix, context: &Context) -> Result<Conditional<Matrix>, Stop> {
    require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let grid = scalars.read_matrix(matrix)?;
    let inverse = invert(&grid, &mut scalars)?;
    let inverse = scalars.write_matrix(&inverse)?;
    Ok(scalars.finish(inverse))
}

pub(super) fn invert(grid: &Grid<Scalar>, scalars: &mut Scalars) -> Result<Grid<Scalar>, Stop> {
    let size = grid.rows();
    let identity = Grid::diagonal(size, &Scalar::zero(), |_| Scalar::one());
    let echelon = eliminate(
        &clear_rows(&grid.beside(&identity), scalars)?.0,
        true,
        scalars,
    )?;
    let rank = echelon.pivots.partition_point(|&column| column < size);
    if rank < size {
        return Err(Stop::undefined(format!(
            "the matrix is singular (its determinant is 0, and its rank is {rank} of {size}), so it has no inverse"
        )));
    }
    scalars.require_nonzero(&echelon.denominator)?;
    Grid::try_new(size, size, |i, j| echelon.entry(i, size + j, scalars))
}

/// All `x` with `a*x = b`.
pub fn solve(a: &Matrix, b: &Matrix, context: &Context) -> Result<Conditional<Solution>, Stop> {
    if a.rows() != b.rows() {
        return Err(Stop::undefined(format!(
            "the matrix has {} rows, but the right side has {}",
            a.rows(),
            b.rows()
        )));
    }
    let width = a.columns();
    let mut scalars = Scalars::new(context);
    let joined = a.beside(b);
    let echelon = reduce(&joined, &mut scalars)?;
    if echelon.pivots.last().is_some_and(|&column| column >= width) {
        let conditions: Vec<String> = scalars
            .finish(())
            .conditions
            .iter()
            .map(ToString::to_string)
            .collect();
        let place = if conditions.is_empty() {
            String::new()
        } else {
            format!(" where {}", conditions.join(", "))
        };
        let unless = match joined.entries().iter().all(Expr::is_constant) {
            true => "",
            false => ", except perhaps at special values of the parameters, which `solve` can find",
        };
        return Err(Stop::undefined(format!(
            "the equations contradict each other (the matrix is singular, or has more rows than columns), so there is no solution{place}{unless}"
        )));
    }
    let directions = Grid::from_columns(width, &echelon.null_vectors(width, &scalars)?);
    let directions = scalars.write_matrix(&directions)?;
    let unused = |name: &Name| !joined.entries().iter().any(|entry| entry.contains(name));
    let names = (1..).map(|k| Name::from(format!("t{k}"))).filter(unused);
    let parameters: Vec<Name> = names.take(directions.columns() * b.columns()).collect();
    let matrix = Grid::try_new(width, b.columns(), |place, side| {
        let particular = match echelon.pivots.binary_search(&place) {
            Ok(row) => scalars.write(&echelon.entry(row, width + side, &scalars)?)?,
            Err(_) => Expr::zero(),
        };
        let free = directions
            .row(place)
            .iter()
            .zip(&parameters[side * directions.columns()..]);
        Ok::<_, Stop>(Expr::add(
            free.map(|(direction, name)| direction * name)
                .chain([particular]),
        ))
    })?;
    Ok(scalars.finish(Solution { matrix, parameters }))
}
