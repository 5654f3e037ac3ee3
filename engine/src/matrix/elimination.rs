//! Fraction-free Gauss–Jordan elimination (Bareiss, Mathematics of Computation 22, 1968).
//!
//! Every entry along the way is a minor of the input, so each division is exact with the kernels
//! taken as free variables. Their relations matter only to the choice of pivots.

use veracas_numeric::{Budget, Integer};

use super::Grid;
use super::scalars::{Scalar, Scalars};
use crate::Stop;
use crate::poly::Poly;

/// The reduced row echelon form is `numerators / denominator`.
pub(super) struct Echelon<T = Poly> {
    numerators: Grid<T>,
    /// The minor of the pivots, or its negative if `negated`.
    pub denominator: T,
    pub negated: bool,
    pub pivots: Vec<usize>,
}

trait Ring {
    type Entry: Clone + From<One>;
    /// The index of a good pivot among `candidates`, or `None` if all are zero.
    fn choose(&self, candidates: &[&Self::Entry]) -> Result<Option<usize>, Stop>;
    /// A form of a pivot that is quick to divide by.
    fn prepare(&self, pivot: &Self::Entry) -> Result<Self::Entry, Stop> {
        Ok(pivot.clone())
    }
    /// `(a*d - b*c) / divisor`.
    fn step(&self, entries: [&Self::Entry; 4], divisor: &Self::Entry) -> Result<Self::Entry, Stop>;
}

struct One;

impl From<One> for Integer {
    fn from(_: One) -> Self {
        Self::ONE
    }
}

impl From<One> for Poly {
    fn from(_: One) -> Self {
        Self::one()
    }
}

struct Integers;

impl Ring for Integers {
    type Entry = Integer;

    fn choose(&self, candidates: &[&Integer]) -> Result<Option<usize>, Stop> {
        Ok(candidates.iter().position(|entry| !entry.is_zero()))
    }

    fn step(&self, [a, b, c, d]: [&Integer; 4], divisor: &Integer) -> Result<Integer, Stop> {
        Ok((a * d - b * c) / divisor)
    }
}

/// Polynomials, with a test of which are zero.
struct Polynomials<'a, Z>(Z, &'a Budget);

impl<Z: Fn(&Poly) -> Result<bool, Stop>> Ring for Polynomials<'_, Z> {
    type Entry = Poly;

    fn choose(&self, candidates: &[&Poly]) -> Result<Option<usize>, Stop> {
        let mut order: Vec<usize> = (0..candidates.len())
            .filter(|&k| !candidates[k].is_zero())
            .collect();
        order.sort_by_key(|&k| (candidates[k].term_count(), candidates[k].total_degree()));
        let mut outcome = Ok(None);
        for k in order {
            match self.0(candidates[k]) {
                Ok(false) => return Ok(Some(k)),
                Ok(true) => {}
                Err(undecided @ Stop::Unsupported(_)) => outcome = Err(undecided),
                Err(stop) => return Err(stop),
            }
        }
        outcome
    }

    fn step(&self, [a, b, c, d]: [&Poly; 4], divisor: &Poly) -> Result<Poly, Stop> {
        Ok((a.times(d, self.1)? - b.times(c, self.1)?).over(divisor, self.1)?)
    }
}

/// Algebraic numbers, reduced at each step so that their degrees do not grow.
struct Numbers<'s, 'c, 'a>(&'s Scalars<'c, 'a>);

impl Ring for Numbers<'_, '_, '_> {
    type Entry = Poly;

    fn choose(&self, candidates: &[&Poly]) -> Result<Option<usize>, Stop> {
        Polynomials(|entry: &Poly| self.0.is_zero(entry), self.0.budget).choose(candidates)
    }

    fn prepare(&self, pivot: &Poly) -> Result<Poly, Stop> {
        let inverse = self.0.fraction(&Poly::one(), pivot)?;
        inverse
            .as_poly()
            .cloned()
            .ok_or_else(|| Stop::unsupported("a pivot has no inverse by the known relations"))
    }

    fn step(&self, [a, b, c, d]: [&Poly; 4], inverse: &Poly) -> Result<Poly, Stop> {
        let budget = self.0.budget;
        let difference = self
            .0
            .reduce(&(a.times(d, budget)? - b.times(c, budget)?))?;
        self.0.reduce(&difference.times(inverse, budget)?)
    }
}

/// With `backward` false, rows above a pivot are left alone: enough for the pivots and the minor.
fn run<R: Ring>(
    ring: &R,
    mut grid: Grid<R::Entry>,
    backward: bool,
    budget: &Budget,
) -> Result<Echelon<R::Entry>, Stop> {
    let (mut pivots, mut negated) = (Vec::new(), false);
    let mut denominator = R::Entry::from(One);
    for column in 0..grid.columns() {
        let top = pivots.len();
        let Some(offset) = ring.choose(&grid.column(column).skip(top).collect::<Vec<_>>())? else {
            continue;
        };
        grid.swap_rows(top, top + offset);
        negated ^= offset > 0;
        pivots.push(column);
        let divisor = ring.prepare(&denominator)?;
        denominator = grid[(top, column)].clone();
        let open = |j: &usize| {
            if backward {
                pivots.binary_search(j).is_err()
            } else {
                *j > column
            }
        };
        let open: Vec<usize> = (0..grid.columns()).filter(open).collect();
        for row in (0..grid.rows()).filter(|&row| row > top || (backward && row < top)) {
            budget.poll()?;
            for &j in &open {
                grid[(row, j)] = ring.step(
                    [
                        &denominator,
                        &grid[(top, j)],
                        &grid[(row, column)],
                        &grid[(row, j)],
                    ],
                    &divisor,
                )?;
            }
        }
    }
    Ok(Echelon {
        numerators: grid,
        denominator,
        negated,
        pivots,
    })
}

pub(super) fn as_integers(grid: &Grid<Poly>) -> Option<Grid<Integer>> {
    grid.map_all(|entry| {
        entry
            .as_constant()
            .filter(|value| value.denominator().is_one())
            .map(|value| value.into_parts().0)
    })
}

pub(super) fn eliminate(
    grid: &Grid<Poly>,
    backward: bool,
    scalars: &Scalars,
) -> Result<Echelon, Stop> {
    let budget = scalars.budget;
    if let Some(integers) = as_integers(grid) {
        let Echelon {
            numerators,
            denominator,
            negated,
            pivots,
        } = run(&Integers, integers, backward, budget)?;
        let numerators = numerators.map(|entry| Poly::constant(entry.clone()));
        return Ok(Echelon {
            numerators,
            denominator: Poly::constant(denominator),
            negated,
            pivots,
        });
    }
    if grid
        .entries()
        .iter()
        .all(|entry| scalars.is_algebraic(entry))
        && let Some(echelon) =
            Stop::attempt(run(&Numbers(scalars), grid.clone(), backward, budget))?
    {
        return Ok(echelon);
    }
    run(
        &Polynomials(|entry: &Poly| scalars.is_zero(entry), budget),
        grid.clone(),
        backward,
        budget,
    )
}

/// Forward elimination with the kernels taken as free, which is all that a determinant needs.
pub(super) fn eliminate_freely(grid: &Grid<Poly>, budget: &Budget) -> Result<Echelon, Stop> {
    run(
        &Polynomials(|entry: &Poly| Ok(entry.is_zero()), budget),
        grid.clone(),
        false,
        budget,
    )
}

/// Each row times its least common denominator, and those denominators.
pub(super) fn clear_rows(
    grid: &Grid<Scalar>,
    scalars: &Scalars,
) -> Result<(Grid<Poly>, Vec<Poly>), Stop> {
    let rows = (0..grid.rows()).map(|row| scalars.over_common_denominator(grid.row(row)));
    let (rows, denominators): (Vec<_>, Vec<_>) =
        rows.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    Ok((
        Grid::new(grid.rows(), grid.columns(), |i, j| rows[i][j].clone()),
        denominators,
    ))
}

impl Echelon {
    /// An entry of the reduced form, after backward elimination.
    pub fn entry(&self, row: usize, column: usize, scalars: &Scalars) -> Result<Scalar, Stop> {
        match self.pivots.get(row) {
            Some(&pivot) if pivot == column => Ok(Scalar::one()),
            Some(&pivot) if pivot < column && self.pivots.binary_search(&column).is_err() => {
                scalars.fraction(&self.numerators[(row, column)], &self.denominator)
            }
            _ => Ok(Scalar::zero()),
        }
    }

    /// For each of the first `width` columns that has no pivot, the null vector that is 1 there and
    /// 0 at the others.
    pub fn null_vectors(&self, width: usize, scalars: &Scalars) -> Result<Vec<Vec<Scalar>>, Stop> {
        let entry = |free: usize, place: usize| match self.pivots.binary_search(&place) {
            Ok(row) => Ok(-&self.entry(row, free, scalars)?),
            Err(_) => Ok(Scalar::constant(u8::from(place == free))),
        };
        let free = (0..width).filter(|column| self.pivots.binary_search(column).is_err());
        free.map(|free| (0..width).map(|place| entry(free, place)).collect())
            .collect()
    }
}
