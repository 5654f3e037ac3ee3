//! Determinants and characteristic polynomials, with no division by anything that could be zero.
//!
//! Expansion by minors wins on small, sparse or many-variable matrices (Gentleman and Johnson, ACM
//! TOMS 2, 1976). Characteristic polynomials are Berkowitz's (Information Processing Letters 18).

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted};

use super::arithmetic::Scaled;
use super::elimination::{as_integers, clear_rows, eliminate, eliminate_freely};
use super::scalars::{Scalars, UNKNOWN};
use super::{Grid, Matrix, integer_determinant, modular, require_square};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

/// The most minors of one size that the expansion keeps: all of them for a dense 12×12 matrix.
const MAX_MINORS: usize = 1000;
/// The rows' denominators are not multiplied out if that could give more terms than this.
const MAX_DENOMINATOR_TERMS: usize = 100;
/// Smaller integer matrices are quicker without primes.
const MIN_MODULAR_SIZE: usize = 12;

pub fn determinant(matrix: &Matrix, context: &Context) -> Result<Expr, Stop> {
    require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let (grid, denominators) = clear_rows(&scalars.read_matrix(matrix)?, &scalars)?;
    let mut numerator = scalars.reduce(&of_polynomials(&grid, &scalars)?)?;
    let terms = denominators.iter().fold(1_usize, |count, poly| {
        count.saturating_mul(poly.term_count())
    });
    if terms <= MAX_DENOMINATOR_TERMS {
        let denominator = denominators.iter().try_fold(Poly::one(), |so_far, next| {
            so_far.times(next, context.budget)
        })?;
        return scalars.write_unconditionally(&scalars.fraction(&numerator, &denominator)?);
    }
    let mut factors = Vec::new();
    for denominator in &denominators {
        let common = Poly::gcd(&numerator, denominator, context.budget)?;
        numerator = numerator.over(&common, context.budget)?;
        factors.push(
            scalars
                .write_unconditionally(&denominator.over(&common, context.budget)?.into())?
                .recip(),
        );
    }
    factors.push(scalars.write_unconditionally(&numerator.into())?);
    Ok(Expr::mul(factors))
}

pub(super) fn of_polynomials(grid: &Grid<Poly>, scalars: &Scalars) -> Result<Poly, Stop> {
    let budget = scalars.budget;
    if grid.rows() >= MIN_MODULAR_SIZE
        && let Some(integers) = as_integers(grid)
    {
        return Ok(Poly::constant(integer_determinant(&integers, budget)?));
    }
    let echelon = if grid
        .entries()
        .iter()
        .all(|entry| scalars.is_algebraic(entry))
    {
        eliminate(grid, false, scalars)?
    } else if let Some(value) = by_minors(grid, budget)? {
        return Ok(value);
    } else {
        eliminate_freely(grid, budget)?
    };
    Ok(
        match (echelon.pivots.len() == grid.rows(), echelon.negated) {
            (false, _) => Poly::zero(),
            (true, true) => -echelon.denominator,
            (true, false) => echelon.denominator,
        },
    )
}

/// `None` if there would be too many minors.
fn by_minors(grid: &Grid<Poly>, budget: &Budget) -> Result<Option<Poly>, Exhausted> {
    if grid.columns() > u128::BITS as usize {
        return Ok(None);
    }
    // The non-zero minors of the rows so far, by their set of columns.
    let mut minors = BTreeMap::from([(0_u128, Poly::one())]);
    for row in 0..grid.rows() {
        let mut terms: BTreeMap<u128, Vec<Poly>> = BTreeMap::new();
        for (column, entry) in grid
            .row(row)
            .iter()
            .enumerate()
            .filter(|(_, entry)| !entry.is_zero())
        {
            for (set, minor) in minors.iter().filter(|(set, _)| *set >> column & 1 == 0) {
                let term = minor.times(entry, budget)?;
                let odd = (set >> column).count_ones() % 2 == 1;
                terms
                    .entry(set | 1 << column)
                    .or_default()
                    .push(if odd { -term } else { term });
            }
            if terms.len() > MAX_MINORS {
                return Ok(None);
            }
        }
        minors = terms
            .into_iter()
            .map(|(set, terms)| (set, terms.into_iter().sum()))
            .collect();
        minors.retain(|_, minor| !minor.is_zero());
    }
    Ok(Some(minors.into_values().next().unwrap_or_default()))
}

/// The coefficients of `det(x*I - A)`, lowest first.
pub fn characteristic_polynomial(matrix: &Matrix, context: &Context) -> Result<Vec<Expr>, Stop> {
    let size = require_square(matrix)? as u32;
    let mut scalars = Scalars::new(context);
    let Scaled {
        numerators,
        denominator,
    } = Scaled::of(&scalars.read_matrix(matrix)?, &scalars)?;
    let coefficients = characteristic(&numerators, context.budget)?.coefficients_in(UNKNOWN);
    let written = (0..).zip(coefficients).map(|(power, coefficient)| {
        let value = scalars.fraction(
            &coefficient,
            &denominator.pow(size - power, context.budget)?,
        )?;
        scalars.write_unconditionally(&value)
    });
    written.collect()
}

/// `det(x*I - A)` in [`UNKNOWN`], with the kernels taken as free.
pub(super) fn characteristic(grid: &Grid<Poly>, budget: &Budget) -> Result<Poly, Exhausted> {
    let size = grid.rows();
    if size >= MIN_MODULAR_SIZE
        && let Some(integers) = as_integers(grid)
    {
        let coefficients: Vec<Poly> = modular::characteristic(&integers, budget)?
            .into_iter()
            .map(Poly::constant)
            .collect();
        return Ok(Poly::from_coefficients(UNKNOWN, &coefficients));
    }
    let shifted = Grid::new(size, size, |i, j| {
        if i == j {
            Poly::variable(UNKNOWN) - &grid[(i, j)]
        } else {
            -&grid[(i, j)]
        }
    });
    match by_minors(&shifted, budget)? {
        Some(polynomial) => Ok(polynomial),
        None => berkowitz(grid, budget),
    }
}

fn berkowitz(grid: &Grid<Poly>, budget: &Budget) -> Result<Poly, Exhausted> {
    let dot = |a: &[Poly], b: &[Poly]| {
        a.iter()
            .zip(b)
            .map(|(x, y)| x.times(y, budget))
            .sum::<Result<Poly, _>>()
    };
    // Of the leading block, lowest first.
    let mut coefficients = vec![Poly::one()];
    for corner in 0..grid.rows() {
        // With that block M, and the row R and column C beside it: 1, -a, -R*C, -R*M*C, ...
        let mut moments = vec![Poly::one(), -&grid[(corner, corner)]];
        let mut column: Vec<Poly> = grid.column(corner).take(corner).cloned().collect();
        for step in 0..corner {
            if step > 0 {
                column = (0..corner)
                    .map(|row| dot(grid.row(row), &column))
                    .collect::<Result<_, _>>()?;
            }
            moments.push(-dot(grid.row(corner), &column)?);
        }
        coefficients.insert(0, Poly::zero());
        coefficients = (0..coefficients.len())
            .map(|k| dot(&coefficients[k..], &moments))
            .collect::<Result<_, _>>()?;
    }
    Ok(Poly::from_coefficients(UNKNOWN, &coefficients))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use veracas_numeric::Field;

    use super::*;
    use crate::poly::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn all_methods_agree(size in 1..7_usize, entries in prop::collection::vec(prop_oneof![Just(0), -2..3_i64, any::<i64>()], 36)) {
            let budget = Budget::unhurried();
            let context = Context::new(&budget, Field::Real);
            let grid = Grid::new(size, size, |i, j| Poly::constant(entries[6 * i + j]));
            let integers = as_integers(&grid).unwrap();

            let expected = by_minors(&grid, &budget).unwrap().unwrap();
            prop_assert_eq!(&of_polynomials(&grid, &Scalars::new(&context)).unwrap(), &expected);
            prop_assert_eq!(Poly::constant(integer_determinant(&integers, &budget).unwrap()), expected);

            let expected = characteristic(&grid, &budget).unwrap();
            prop_assert_eq!(&berkowitz(&grid, &budget).unwrap(), &expected);
            let by_primes = modular::characteristic(&integers, &budget).unwrap();
            prop_assert_eq!(by_primes.into_iter().map(Poly::constant).collect::<Vec<_>>(), expected.coefficients_in(UNKNOWN));
        }
    }
}
