//! The QR and singular value decompositions, in their reduced forms.
//!
//! Gram and Schmidt's process runs on vectors without denominators, and square roots are taken
//! only at the end. Singular values come from the exact eigenvalues of `A^H*A`.

use veracas_parser::Relation;

use super::arithmetic::{Scaled, identity};
use super::eigenvectors::{eigenbasis, kernel};
use super::scalars::{Scalar, Scalars, UNKNOWN};
use super::spectrum::Spectrum;
use super::{Conditional, Grid, Matrix};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

const MAX_SHORT_TERMS: usize = 5;
/// Past this, even the characteristic polynomial is not worth finding for the chance.
const MAX_SHORT_SIZE_BY_KERNELS: usize = 16;

/// A non-zero vector, its conjugate, and its squared length.
struct Direction {
    vector: Vec<Scalar>,
    conjugate: Vec<Scalar>,
    norm: Scalar,
}

fn dot(a: &[Scalar], b: &[Scalar], scalars: &Scalars) -> Result<Scalar, Stop> {
    let products = a.iter().zip(b).map(|(x, y)| x.times(y, scalars.budget));
    scalars.normal(&Scalar::sum(
        &products.collect::<Result<Vec<_>, _>>()?,
        scalars.budget,
    )?)
}

fn fractions(vector: Vec<Poly>) -> Vec<Scalar> {
    vector.into_iter().map(Scalar::from).collect()
}

/// Up to `count` orthogonal directions that span the same as the vectors do, taken in order.
fn orthogonalise(
    vectors: impl IntoIterator<Item = Vec<Scalar>>,
    count: usize,
    scalars: &mut Scalars,
) -> Result<Vec<Direction>, Stop> {
    let mut directions: Vec<Direction> = Vec::new();
    for mut vector in vectors {
        if directions.len() == count {
            break;
        }
        for earlier in &directions {
            scalars.budget.poll()?;
            let factor =
                scalars.quotient(&dot(&earlier.conjugate, &vector, scalars)?, &earlier.norm)?;
            vector = vector
                .iter()
                .zip(&earlier.vector)
                .map(|(x, y)| scalars.subtract_multiple(x, &factor, y))
                .collect::<Result<_, _>>()?;
        }
        for entry in &mut vector {
            if scalars.is_zero(entry.numerator())? {
                *entry = Scalar::zero();
            }
        }
        if !vector.iter().all(Scalar::is_zero) {
            let vector = fractions(scalars.primitive(&vector)?);
            let conjugate: Vec<Scalar> = vector
                .iter()
                .map(|entry| scalars.conjugate(entry))
                .collect::<Result<_, _>>()?;
            directions.push(Direction {
                norm: dot(&conjugate, &vector, scalars)?,
                vector,
                conjugate,
            });
        }
    }
    Ok(directions)
}

/// Each entry over the square root of `norm`.
fn normalised(vector: &[Scalar], norm: &Scalar, scalars: &mut Scalars) -> Result<Vec<Expr>, Stop> {
    scalars.require_nonzero(norm.numerator())?;
    let length = scalars.write_root(norm)?;
    let entries = vector.iter().map(|entry| {
        let quotient = scalars.write(entry)? / &length;
        if entry.as_constant().and(norm.as_constant()).is_some() {
            Ok(quotient)
        } else {
            scalars.simplified(quotient)
        }
    });
    entries.collect()
}

/// `[Q, R]`: `Q` has `min(rows, columns)` orthonormal columns, and `R` is upper triangular.
pub fn qr(matrix: &Matrix, context: &Context) -> Result<Conditional<[Matrix; 2]>, Stop> {
    let mut scalars = Scalars::new(context);
    let columns = scalars.read_matrix(matrix)?.to_columns();
    let (rows, width) = (matrix.rows(), matrix.columns());
    let spare = identity(rows).to_columns().into_iter().map(fractions);
    let directions = orthogonalise(
        columns.iter().cloned().chain(spare),
        rows.min(width),
        &mut scalars,
    )?;
    let (mut q, mut r) = (Vec::new(), Vec::new());
    for (k, direction) in directions.iter().enumerate() {
        let along = |(j, column): (usize, &Vec<Scalar>)| {
            if j < k {
                Ok(Scalar::zero())
            } else {
                dot(&direction.conjugate, column, &scalars)
            }
        };
        let row: Vec<Scalar> = columns
            .iter()
            .enumerate()
            .map(along)
            .collect::<Result<_, _>>()?;
        q.push(normalised(
            &direction.vector,
            &direction.norm,
            &mut scalars,
        )?);
        r.push(normalised(&row, &direction.norm, &mut scalars)?);
    }
    Ok(scalars.finish([
        Grid::from_columns(rows, &q),
        Grid::from_columns(width, &r).transposed(),
    ]))
}

/// Whether the singular values are short expressions in square roots.
pub fn has_short_svd(matrix: &Matrix, context: &Context) -> Result<bool, Stop> {
    let mut scalars = Scalars::new(context);
    let grid = scalars.read_matrix(matrix)?;
    let size = grid.rows().min(grid.columns());
    if size * scalars.kernel_count() > MAX_SHORT_SIZE_BY_KERNELS {
        return Ok(false);
    }
    let adjoint = grid
        .transposed()
        .try_map(|entry| scalars.conjugate(entry))?;
    let [a, b] = if grid.rows() == size {
        [grid, adjoint]
    } else {
        [adjoint, grid]
    };
    let gram = Scaled::of(&a, &scalars)?
        .times(&Scaled::of(&b, &scalars)?, &scalars)?
        .entries(&scalars)?;
    let is_short =
        |factor: &Poly| factor.degree(UNKNOWN) <= 2 && factor.term_count() <= MAX_SHORT_TERMS;
    Ok(Spectrum::factored(&gram, &scalars)?
        .factors
        .iter()
        .all(|(factor, _)| is_short(factor)))
}

/// `[U, S, V]` with `A = U*S*V^H`. `S` is square and diagonal, and descends; `U` and `V` have
/// `min(rows, columns)` orthonormal columns.
pub fn svd(matrix: &Matrix, context: &Context) -> Result<Conditional<[Matrix; 3]>, Stop> {
    let mut scalars = Scalars::new(context);
    let grid = scalars.read_matrix(matrix)?;
    let adjoint = grid
        .transposed()
        .try_map(|entry| scalars.conjugate(entry))?;
    let parts = if grid.rows() >= grid.columns() {
        svd_of_tall(&grid, &adjoint, &mut scalars)?
    } else {
        let [v, s, u] = svd_of_tall(&adjoint, &grid, &mut scalars)?;
        [u, s, v]
    };
    Ok(scalars.finish(parts))
}

fn svd_of_tall(
    grid: &Grid<Scalar>,
    adjoint: &Grid<Scalar>,
    scalars: &mut Scalars,
) -> Result<[Matrix; 3], Stop> {
    let (rows, size) = (grid.rows(), grid.columns());
    let scaled_adjoint = Scaled::of(adjoint, scalars)?;
    let gram = scaled_adjoint
        .times(&Scaled::of(grid, scalars)?, scalars)?
        .entries(scalars)?;
    let before = scalars.kernel_count();
    let spectrum = Spectrum::of(&gram, scalars)?;
    scalars.declare_real_since(before);

    let mut squares: Vec<(Scalar, Expr, &Poly, usize)> = Vec::new();
    for (root, count) in &spectrum.roots {
        let mut square = spectrum.eigenvalue(root, scalars)?;
        if scalars.is_zero(square.numerator())? {
            square = Scalar::zero();
        }
        let written = scalars.write(&square)?;
        // They come ascending, if that could be told; assumptions may tell more.
        let is_larger = |other: &Expr| {
            written.is_zero()
                || (!other.is_zero() && scalars.context.signs(&(other - &written)).is_nonnegative())
        };
        let place = squares
            .iter()
            .take_while(|other| is_larger(&other.1))
            .count();
        squares.insert(place, (square, written, root, *count));
    }
    for pair in squares
        .windows(2)
        .filter(|pair| !pair[1].1.is_zero() && !(&pair[0].1 - &pair[1].1).is_constant())
    {
        scalars.require(pair[0].1.compare(Relation::GreaterEqual, &pair[1].1));
    }

    let (mut u, mut values, mut v) = (Vec::new(), Vec::new(), Vec::new());
    for (square, _, root, count) in squares {
        let basis = eigenbasis(&spectrum, root, scalars)?;
        for Direction { vector, norm, .. } in
            orthogonalise(basis.into_iter().map(fractions), count, scalars)?
        {
            v.push(normalised(&vector, &norm, scalars)?);
            values.push(scalars.write_root(&square)?);
            if !square.is_zero() {
                let image: Vec<Scalar> = (0..rows)
                    .map(|row| dot(grid.row(row), &vector, scalars))
                    .collect::<Result<_, _>>()?;
                u.push(normalised(
                    &image,
                    &scalars.product(&square, &norm)?,
                    scalars,
                )?);
            }
        }
    }
    if u.len() < size {
        let rest = kernel(&scaled_adjoint.numerators, scalars)?;
        for Direction { vector, norm, .. } in
            orthogonalise(rest.into_iter().map(fractions), size - u.len(), scalars)?
        {
            u.push(normalised(&vector, &norm, scalars)?);
        }
    }
    if (u.len(), v.len()) != (size, size) {
        return Err(Stop::unsupported(
            "the singular vectors depend on an identity that could not be proved",
        ));
    }
    Ok([
        Grid::from_columns(rows, &u),
        Grid::diagonal(size, &Expr::zero(), |k| values[k].clone()),
        Grid::from_columns(size, &v),
    ])
}
