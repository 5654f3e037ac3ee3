//! Products, traces and integer powers.

use rustc_hash::FxHashMap;
use veracas_numeric::Integer;
use veracas_numeric::integer::{BitTest, Signed, UnsignedAbs};

use super::elimination::as_integers;
use super::scalars::{Scalar, Scalars};
use super::systems::invert;
use super::{Conditional, Grid, Matrix, require_square};
use crate::poly::Poly;
use crate::{Context, Expr, Stop};

/// Entries this long are taken to go on doubling with each squaring.
const GROWING_BITS: u64 = 1 << 14;

pub fn trace(matrix: &Matrix, context: &Context) -> Result<Expr, Stop> {
    let size = require_square(matrix)?;
    Scalars::new(context).tidied((0..size).map(|k| matrix[(k, k)].clone()).sum())
}

pub fn multiply(a: &Matrix, b: &Matrix, context: &Context) -> Result<Matrix, Stop> {
    if a.columns() != b.rows() {
        return Err(Stop::undefined(format!(
            "the first matrix has {} columns, but the second has {} rows",
            a.columns(),
            b.rows()
        )));
    }
    context.budget.require(entry_bytes(a.rows(), b.columns()))?;
    let mut scalars = Scalars::new(context);
    if a.entries().iter().chain(b.entries()).all(Expr::is_number) {
        let (a, b) = (
            Scaled::of(&scalars.read_matrix(a)?, &scalars)?,
            Scaled::of(&scalars.read_matrix(b)?, &scalars)?,
        );
        return scalars.write_matrix(&a.times(&b, &scalars)?.entries(&scalars)?);
    }
    Grid::try_new(a.rows(), b.columns(), |i, j| {
        context.budget.poll()?;
        let pairs = a
            .row(i)
            .iter()
            .zip(b.column(j))
            .filter(|(x, y)| !x.is_zero() && !y.is_zero());
        scalars.tidied(pairs.map(|(x, y)| x * y).sum())
    })
}

fn entry_bytes(rows: usize, columns: usize) -> u64 {
    (rows as u64)
        .saturating_mul(columns as u64)
        .saturating_mul(64)
}

/// Equal products are made once, and shared.
pub fn kron(a: &Matrix, b: &Matrix, context: &Context) -> Result<Matrix, Stop> {
    let (rows, columns) = (a.rows() * b.rows(), a.columns() * b.columns());
    context.budget.require(entry_bytes(rows, columns))?;
    let mut scalars = Scalars::new(context);
    let mut products: FxHashMap<(&Expr, &Expr), Expr> = FxHashMap::default();
    Grid::try_new(rows, columns, |i, j| {
        let pair = (
            &a[(i / b.rows(), j / b.columns())],
            &b[(i % b.rows(), j % b.columns())],
        );
        if let Some(known) = products.get(&pair) {
            return Ok(known.clone());
        }
        context.budget.poll()?;
        let product = (pair.0 * pair.1).defined()?;
        let product = if product.is_constant() {
            scalars.tidied(product)?
        } else {
            product
        };
        products.insert(pair, product.clone());
        Ok(product)
    })
}

pub fn integer_power(
    matrix: &Matrix,
    exponent: &Integer,
    context: &Context,
) -> Result<Conditional<Matrix>, Stop> {
    let size = require_square(matrix)?;
    let mut scalars = Scalars::new(context);
    let mut base = scalars.read_matrix(matrix)?;
    if exponent.is_negative() {
        base = invert(&base, &mut scalars)?;
    }
    let (base, count) = (Scaled::of(&base, &scalars)?, exponent.unsigned_abs());
    let mut power = Scaled {
        numerators: identity(size),
        denominator: Poly::one(),
    };
    for bit in (0..count.bit_len()).rev() {
        let bits = power.bits();
        if bits > GROWING_BITS * (size * size) as u64 {
            context
                .budget
                .require(bits.saturating_mul(2_u64.saturating_pow(bit as u32 + 1)))?;
        }
        power = power.times(&power, &scalars)?;
        if count.bit(bit) {
            power = power.times(&base, &scalars)?;
        }
    }
    let power = scalars.write_matrix(&power.entries(&scalars)?)?;
    Ok(scalars.finish(power))
}

pub(super) fn identity(size: usize) -> Grid<Poly> {
    Grid::diagonal(size, &Poly::zero(), |_| Poly::one())
}

/// Reduced by the relations.
pub(super) fn product(
    a: &Grid<Poly>,
    b: &Grid<Poly>,
    scalars: &Scalars,
) -> Result<Grid<Poly>, Stop> {
    let integers = as_integers(a).zip(as_integers(&b.transposed()));
    Grid::try_new(a.rows(), b.columns(), |i, j| {
        scalars.budget.poll()?;
        match &integers {
            Some((a, b)) => Ok(Poly::constant(
                a.row(i)
                    .iter()
                    .zip(b.row(j))
                    .map(|(x, y)| x * y)
                    .sum::<Integer>(),
            )),
            None => scalars.dot(a.row(i), b.column(j)),
        }
    })
}

/// A matrix over one denominator.
pub(super) struct Scaled {
    pub numerators: Grid<Poly>,
    pub denominator: Poly,
}

impl Scaled {
    pub fn of(grid: &Grid<Scalar>, scalars: &Scalars) -> Result<Self, Stop> {
        let (entries, denominator) = scalars.over_common_denominator(grid.entries())?;
        let numerators = Grid::new(grid.rows(), grid.columns(), |i, j| {
            entries[i * grid.columns() + j].clone()
        });
        Ok(Self {
            numerators,
            denominator,
        })
    }

    /// Common numbers cancel, so that the powers of a rotation stay small.
    pub fn times(&self, other: &Self, scalars: &Scalars) -> Result<Self, Stop> {
        let numerators = product(&self.numerators, &other.numerators, scalars)?;
        let denominator =
            scalars.reduce(&self.denominator.times(&other.denominator, scalars.budget)?)?;
        let polys = [&denominator].into_iter().chain(numerators.entries());
        let common = polys.fold(Integer::ZERO, |so_far, poly| {
            veracas_numeric::integer::gcd(&so_far, poly.content().numerator())
        });
        let scale = veracas_numeric::Rational::ONE / veracas_numeric::Rational::from(common);
        Ok(Self {
            numerators: numerators.map(|entry| entry.scale(&scale)),
            denominator: denominator.scale(&scale),
        })
    }

    pub fn entries(&self, scalars: &Scalars) -> Result<Grid<Scalar>, Stop> {
        self.numerators
            .try_map(|entry| scalars.fraction(entry, &self.denominator))
    }

    fn bits(&self) -> u64 {
        let terms = self
            .numerators
            .entries()
            .iter()
            .chain([&self.denominator])
            .flat_map(Poly::terms);
        terms
            .map(|(_, coefficient)| coefficient.numerator().bit_len() as u64)
            .sum()
    }
}
