//! Eigenvectors, and the Jordan form by chains of generalised ones (Horn and Johnson, "Matrix
//! Analysis", 3.1).

use super::arithmetic::product;
use super::elimination::{clear_rows, eliminate};
use super::minors::require_rank;
use super::scalars::{Scalar, Scalars};
use super::spectrum::Spectrum;
use super::{Conditional, Grid, Matrix, require_square};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

#[derive(Clone, Debug)]
pub struct Eigenspace {
    pub value: Expr,
    /// Algebraic; there may be fewer vectors.
    pub multiplicity: usize,
    /// A basis, as rows.
    pub vectors: Matrix,
}

/// A basis of the null space, with no denominators, which would only add conditions.
pub(super) fn kernel(grid: &Grid<Poly>, scalars: &Scalars) -> Result<Vec<Vec<Poly>>, Stop> {
    let (grid, _) = clear_rows(&grid.map(|entry| entry.clone().into()), scalars)?;
    let vectors = eliminate(&grid, true, scalars)?.null_vectors(grid.columns(), scalars)?;
    vectors
        .iter()
        .map(|vector| scalars.primitive(vector))
        .collect()
}

fn no_vector() -> Stop {
    Stop::unsupported("an eigenvector depends on an identity that could not be proved")
}

pub(super) fn eigenbasis(
    spectrum: &Spectrum,
    root: &Poly,
    scalars: &Scalars,
) -> Result<Vec<Vec<Poly>>, Stop> {
    Some(kernel(&spectrum.less_root(root), scalars)?)
        .filter(|basis| !basis.is_empty())
        .ok_or_else(no_vector)
}

pub fn eigenvectors(
    matrix: &Matrix,
    context: &Context,
) -> Result<Conditional<Vec<Eigenspace>>, Stop> {
    let size = require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let spectrum = Spectrum::of(&scalars.read_matrix(matrix)?, &mut scalars)?;
    let mut spaces = Vec::new();
    for (root, multiplicity) in &spectrum.roots {
        let basis = Grid::from_columns(size, &eigenbasis(&spectrum, root, &scalars)?);
        let dimension = basis.columns();
        require_rank(&basis, dimension, None, &mut scalars)?;
        if dimension < *multiplicity {
            // Where the rank falls, the eigenspace is larger than these vectors span.
            require_rank(
                &spectrum.less_root(root),
                size - dimension,
                None,
                &mut scalars,
            )?;
            scalars.require_nonzero(spectrum.scale.numerator())?;
        }
        spaces.push(Eigenspace {
            value: scalars.write(&spectrum.eigenvalue(root, &scalars)?)?,
            multiplicity: *multiplicity,
            vectors: scalars.write_matrix(&basis.transposed().map(|entry| entry.clone().into()))?,
        });
    }
    Ok(scalars.finish(spaces))
}

/// `[P, J]` with `A*P = P*J`.
pub fn jordan(matrix: &Matrix, context: &Context) -> Result<Conditional<[Matrix; 2]>, Stop> {
    let size = require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let spectrum = Spectrum::of(&scalars.read_matrix(matrix)?, &mut scalars)?;
    let mut columns: Vec<Vec<Scalar>> = Vec::new();
    let mut form = Grid::diagonal(size, &Expr::zero(), |_| Expr::zero());
    for (root, multiplicity) in &spectrum.roots {
        let value = scalars.write(&spectrum.eigenvalue(root, &scalars)?)?;
        for chain in chains(&spectrum.less_root(root), *multiplicity, &scalars)? {
            for (step, vector) in chain.iter().enumerate().rev() {
                let place = columns.len();
                form[(place, place)] = value.clone();
                if step + 1 < chain.len() {
                    form[(place - 1, place)] = Expr::one();
                }
                let scale = spectrum.scale.pow(step as u32, scalars.budget)?;
                columns.push(
                    vector
                        .iter()
                        .map(|entry| scalars.product(&scale, &entry.clone().into()))
                        .collect::<Result<_, _>>()?,
                );
            }
        }
    }
    let basis = Grid::from_columns(size, &columns);
    require_rank(&clear_rows(&basis, &scalars)?.0, size, None, &mut scalars)?;
    let basis = scalars.write_matrix(&basis)?;
    Ok(scalars.finish([basis, form]))
}

/// Chains `v, N*v, N^2*v, ...` that span the generalised null space of `N`, longest first.
fn chains(
    nilpotent: &Grid<Poly>,
    dimension: usize,
    scalars: &Scalars,
) -> Result<Vec<Vec<Vec<Poly>>>, Stop> {
    let size = nilpotent.rows();
    // The null spaces of the powers, from the zeroth.
    let mut levels = vec![Vec::new(), kernel(nilpotent, scalars)?];
    let mut power = nilpotent.clone();
    while let [.., below, top] = levels.as_slice()
        && top.len() != dimension
    {
        if top.len() == below.len() {
            return Err(no_vector());
        }
        power = product(&power, nilpotent, scalars)?;
        levels.push(kernel(&power, scalars)?);
    }
    let mut chains: Vec<Vec<Vec<Poly>>> = Vec::new();
    for pair in levels.windows(2).rev() {
        let mut spanned = pair[0].clone();
        for chain in &mut chains {
            let image =
                (0..size).map(|row| scalars.dot(nilpotent.row(row), &chain[chain.len() - 1]));
            let image: Vec<Poly> = image.collect::<Result<_, _>>()?;
            spanned.push(image.clone());
            chain.push(image);
        }
        let candidates = [spanned.as_slice(), &pair[1]].concat();
        let pivots = eliminate(&Grid::from_columns(size, &candidates), false, scalars)?.pivots;
        let new = pivots.into_iter().filter(|&column| column >= spanned.len());
        chains.extend(new.map(|column| vec![candidates[column].clone()]));
    }
    if chains.iter().map(Vec::len).sum::<usize>() == dimension {
        Ok(chains)
    } else {
        Err(no_vector())
    }
}
