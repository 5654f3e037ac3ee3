//! Determinants and inverses of square matrices.
//!
//! Formulas divide by nothing but the determinant, so no pivot adds a condition: cofactors for
//! small matrices, else Berkowitz, "On computing the determinant in small parallel time using a
//! small number of processors" (1984). A matrix of rational literals is eliminated exactly.

use veracas_numeric::literal::{rational_of, syntax_of};
use veracas_numeric::{Budget, Exhausted, Rational};
use veracas_parser::Syntax;

use super::array::{Array, require_nodes};
use super::formula::{integer, sum, sum_of_products};
use crate::answer::Refusal;

const MAX_SIZE_FOR_COFACTORS: usize = 4;

pub(super) fn determinant(matrix: &Array, budget: &Budget) -> Result<Syntax, Refusal> {
    let size = matrix.columns;
    if let Some(mut rows) = rational_rows(matrix) {
        return Ok(syntax_of(&eliminate(&mut rows, budget)?));
    }
    if size <= MAX_SIZE_FOR_COFACTORS {
        return Ok(by_cofactors(matrix));
    }
    Ok(signed(
        characteristic(matrix, budget)?[size - 1].clone(),
        size,
    ))
}

pub(super) fn inverse(matrix: &Array, budget: &Budget) -> Result<Array, Refusal> {
    let size = matrix.columns;
    if let Some(mut rows) = rational_rows(matrix) {
        for (k, row) in rows.iter_mut().enumerate() {
            row.extend((0..size).map(|column| Rational::from(u8::from(column == k))));
        }
        if eliminate(&mut rows, budget)?.is_zero() {
            return Err(Refusal::Invalid(
                "The matrix is singular (its determinant is 0), so it has no inverse.".to_owned(),
            ));
        }
        return Ok(Array::matrix(size, size, |row, column| {
            syntax_of(&rows[row][size + column])
        }));
    }
    if size <= MAX_SIZE_FOR_COFACTORS {
        let determinant = by_cofactors(matrix);
        return Ok(Array::matrix(size, size, |row, column| {
            cofactor(matrix, column, row) / determinant.clone()
        }));
    }
    // Cayley and Hamilton: A * (A^(n-1) + c1*A^(n-2) + ... + c(n-1)) = -cn.
    require_nodes(&[size; 4], budget)?;
    let coefficients = characteristic(matrix, budget)?;
    let mut horner = matrix.clone();
    for (k, coefficient) in coefficients[..size - 1].iter().enumerate() {
        if k > 0 {
            horner = matrix.times(&horner, budget)?;
        }
        for diagonal in horner.entries.iter_mut().step_by(size + 1) {
            *diagonal = diagonal.clone() + coefficient.clone();
        }
    }
    let divisor = -coefficients[size - 1].clone();
    Ok(horner.map(|entry| entry / divisor.clone()))
}

fn signed(value: Syntax, flips: usize) -> Syntax {
    if flips.is_multiple_of(2) {
        value
    } else {
        -value
    }
}

fn by_cofactors(matrix: &Array) -> Syntax {
    if let [only] = matrix.entries.as_slice() {
        return only.clone();
    }
    sum((0..matrix.columns).map(|column| {
        signed(
            matrix.at(0, column).clone() * minor(matrix, 0, column),
            column,
        )
    }))
}

fn minor(matrix: &Array, row: usize, column: usize) -> Syntax {
    match matrix.columns - 1 {
        0 => integer(1),
        size => by_cofactors(&Array::matrix(size, size, |r, c| {
            matrix
                .at(r + usize::from(r >= row), c + usize::from(c >= column))
                .clone()
        })),
    }
}

fn cofactor(matrix: &Array, row: usize, column: usize) -> Syntax {
    signed(minor(matrix, row, column), row + column)
}

/// `c1, ..., cn`, where `det(x*I - A) = x^n + c1*x^(n-1) + ... + cn`.
fn characteristic(matrix: &Array, budget: &Budget) -> Result<Vec<Syntax>, Exhausted> {
    let size = matrix.columns;
    require_nodes(&[size, size, size, size / 4], budget)?;
    let mut coefficients: Vec<Syntax> = Vec::new();
    for corner in 0..size {
        // With the leading block M, and R and C the row and column beside it: a, R*C, R*M*C, ...
        let mut moments = vec![matrix.at(corner, corner).clone()];
        let mut column: Vec<Syntax> = matrix.column(corner).take(corner).cloned().collect();
        for step in 0..corner {
            budget.poll()?;
            if step > 0 {
                column = (0..corner)
                    .map(|row| sum_of_products(matrix.row(row), &column))
                    .collect();
            }
            moments.push(sum_of_products(matrix.row(corner), &column));
        }
        let next = |k: usize| {
            let earlier = coefficients[..k].iter().zip(moments[..k].iter().rev());
            let taken = sum(earlier
                .map(|(c, m)| c.clone() * m.clone())
                .chain([moments[k].clone()]));
            sum(coefficients.get(k).cloned().into_iter().chain([-taken]))
        };
        coefficients = (0..=corner).map(next).collect();
    }
    Ok(coefficients)
}

fn rational_rows(matrix: &Array) -> Option<Vec<Vec<Rational>>> {
    (0..matrix.rows())
        .map(|row| matrix.row(row).iter().map(rational_of).collect())
        .collect()
}

/// Gauss–Jordan elimination of the leading square block; gives that block's determinant.
fn eliminate(rows: &mut [Vec<Rational>], budget: &Budget) -> Result<Rational, Exhausted> {
    let mut determinant = Rational::ONE;
    for k in 0..rows.len() {
        let Some(found) = (k..rows.len()).find(|&row| !rows[row][k].is_zero()) else {
            return Ok(Rational::ZERO);
        };
        rows.swap(k, found);
        let pivot = rows[k][k].clone();
        let unit_row: Vec<Rational> = rows[k].iter().map(|entry| entry / &pivot).collect();
        determinant *= if found == k { pivot } else { -pivot };
        for row in rows.iter_mut().filter(|row| !row[k].is_zero()) {
            budget.poll()?;
            let multiple = row[k].clone();
            for (entry, unit) in row.iter_mut().zip(&unit_row).skip(k) {
                *entry -= &multiple * unit;
            }
        }
        rows[k] = unit_row;
    }
    Ok(determinant)
}
