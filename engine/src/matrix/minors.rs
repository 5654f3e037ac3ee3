//! Where a matrix keeps its rank: exactly where some minor of that size is not zero. The minor that
//! elimination happened to reach would be a false condition, since another may take over.

use super::Grid;
use super::determinant::of_polynomials;
use super::scalars::Scalars;
use crate::Stop;
use crate::poly::Poly;

/// With more minors than this, the condition is sufficient but may not be necessary.
const MAX_MINORS: usize = 300;

/// Requires that the rank is not less than `rank`, which it is in general. `known`, if given, is
/// one minor of that size that is not zero.
pub(super) fn require_rank(
    grid: &Grid<Poly>,
    rank: usize,
    known: Option<&Poly>,
    scalars: &mut Scalars,
) -> Result<(), Stop> {
    if rank == 0
        || grid
            .entries()
            .iter()
            .all(|entry| scalars.is_constant(entry))
    {
        return Ok(());
    }
    let mut products = Vec::from_iter(
        known
            .map(|minor| scalars.doubtful_factors(minor))
            .transpose()?,
    );
    let is_only_minor = known.is_some() && (grid.rows(), grid.columns()) == (rank, rank);
    let places = subsets(grid.rows(), rank)
        .flat_map(|rows| subsets(grid.columns(), rank).map(move |columns| (rows.clone(), columns)));
    for (tried, (rows, columns)) in places.enumerate().take_while(|_| !is_only_minor) {
        if products
            .last()
            .is_some_and(|factors| factors.is_empty() || tried >= MAX_MINORS)
        {
            break;
        }
        let minor = of_polynomials(&grid.select(&rows, &columns), scalars)?;
        if !scalars.is_zero(&minor)? {
            products.push(scalars.doubtful_factors(&minor)?);
        }
    }
    scalars.require_any_nonzero(&products)
}

/// The ascending choices of `size` numbers below `count`.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..size).collect()), move |chosen: &Vec<usize>| {
        let place = (0..size).rfind(|&place| chosen[place] + size < count + place)?;
        Some(
            chosen[..place]
                .iter()
                .copied()
                .chain(chosen[place] + 1..)
                .take(size)
                .collect(),
        )
    })
}
