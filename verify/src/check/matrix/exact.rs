//! Matrices of rational numbers, where a check is plain arithmetic.

use veracas_engine::matrix::Grid;
use veracas_numeric::integer::{BitTest, lcm};
use veracas_numeric::primes::{inverse_mod, mul_mod, primes_below, residue, sub_mod};
use veracas_numeric::{Budget, Exhausted, Integer, Natural, Rational};

type Exact = Grid<Rational>;

/// Each row as integers, and the denominator that was cleared from it.
fn cleared(a: &Exact) -> Vec<(Vec<Integer>, Integer)> {
    let clear = |row: &[Rational]| {
        let scale = row.iter().fold(Integer::ONE, |so_far, entry| {
            lcm(&so_far, &entry.denominator().clone().into())
        });
        (
            row.iter()
                .map(|entry| &scale / entry.denominator() * entry.numerator())
                .collect(),
            scale,
        )
    };
    (0..a.rows()).map(|row| clear(a.row(row))).collect()
}

pub(super) fn product(a: &Exact, b: &Exact, budget: &Budget) -> Result<Exact, Exhausted> {
    let (rows, columns) = (cleared(a), cleared(&b.transposed()));
    Grid::try_new(rows.len(), columns.len(), |i, j| {
        budget.poll()?;
        let sum = rows[i]
            .0
            .iter()
            .zip(&columns[j].0)
            .map(|(x, y)| x * y)
            .sum();
        Ok(Rational::from_parts_signed(sum, &rows[i].1 * &columns[j].1))
    })
}

fn identity(size: usize) -> Exact {
    Grid::diagonal(size, &Rational::ZERO, |_| Rational::ONE)
}

pub(super) fn power(a: &Exact, count: &Natural, budget: &Budget) -> Result<Exact, Exhausted> {
    (0..count.bit_len())
        .rev()
        .try_fold(identity(a.rows()), |power, bit| {
            let square = product(&power, &power, budget)?;
            if count.bit(bit) {
                product(&square, a, budget)
            } else {
                Ok(square)
            }
        })
}

/// By Bareiss's elimination.
pub(super) fn determinant(a: &Exact, budget: &Budget) -> Result<Rational, Exhausted> {
    let (mut rows, scales): (Vec<_>, Vec<_>) = cleared(a).into_iter().unzip();
    let (mut previous, mut scale) = (Integer::ONE, scales.into_iter().product::<Integer>());
    for k in 0..rows.len() {
        let Some(found) = (k..rows.len()).find(|&row| !rows[row][k].is_zero()) else {
            return Ok(Rational::ZERO);
        };
        if found != k {
            rows.swap(k, found);
            scale = -scale;
        }
        let pivot = std::mem::take(&mut rows[k]);
        for row in &mut rows[k + 1..] {
            budget.poll()?;
            for j in k + 1..pivot.len() {
                row[j] = (&row[j] * &pivot[k] - &row[k] * &pivot[j]) / &previous;
            }
        }
        previous = pivot[k].clone();
    }
    Ok(Rational::from_parts_signed(previous, scale))
}

/// The coefficients of `det(x*I - A)`, highest first, by Faddeev and LeVerrier's traces.
pub(super) fn characteristic(a: &Exact, budget: &Budget) -> Result<Vec<Rational>, Exhausted> {
    let (mut coefficients, mut power) = (vec![Rational::ONE], identity(a.rows()));
    for step in 1..=a.rows() {
        power = product(a, &power, budget)?;
        let trace = (0..a.rows()).fold(Rational::ZERO, |sum, k| sum + &power[(k, k)]);
        let coefficient = -trace / Rational::from(step);
        (0..a.rows()).for_each(|k| power[(k, k)] += &coefficient);
        coefficients.push(coefficient);
    }
    Ok(coefficients)
}

/// The rank modulo a prime, and the signed product of the pivots.
fn eliminate_modulo(
    rows: &[(Vec<Integer>, Integer)],
    prime: u64,
    budget: &Budget,
) -> Result<(usize, u64), Exhausted> {
    let mut rows: Vec<Vec<u64>> = rows
        .iter()
        .map(|row| row.0.iter().map(|entry| residue(entry, prime)).collect())
        .collect();
    let (mut rank, mut value) = (0, 1);
    for column in 0..rows.first().map_or(0, Vec::len) {
        budget.poll()?;
        let Some(found) = (rank..rows.len()).find(|&row| rows[row][column] != 0) else {
            continue;
        };
        rows.swap(rank, found);
        let pivot = std::mem::take(&mut rows[rank]);
        value = mul_mod(
            value,
            if found == rank {
                pivot[column]
            } else {
                prime - pivot[column]
            },
            prime,
        );
        rank += 1;
        let inverse = inverse_mod(pivot[column], prime).unwrap_or(0);
        for row in &mut rows[rank..] {
            let factor = mul_mod(row[column], inverse, prime);
            for (x, &y) in row.iter_mut().zip(&pivot).skip(column) {
                *x = sub_mod(*x, mul_mod(factor, y, prime), prime);
            }
        }
    }
    Ok((rank, value))
}

fn primes() -> impl Iterator<Item = u64> {
    primes_below((1 << 61) - (1 << 40)).take(3)
}

/// `true` is certain, since a rank can only fall modulo a prime.
pub(super) fn has_rank_at_least(
    a: &Exact,
    rank: usize,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let rows = cleared(a);
    for prime in primes() {
        if eliminate_modulo(&rows, prime, budget)?.0 >= rank {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn determinant_agrees_modulo_primes(
    a: &Exact,
    answer: &Rational,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let rows = cleared(a);
    let scaled = answer * Rational::from(rows.iter().map(|row| &row.1).product::<Integer>());
    for prime in primes() {
        let (rank, value) = eliminate_modulo(&rows, prime, budget)?;
        if residue(scaled.numerator(), prime) != if rank == rows.len() { value } else { 0 } {
            return Ok(false);
        }
    }
    Ok(scaled.denominator().is_one())
}
