//! The operations that need only arithmetic and elimination.

use veracas_engine::matrix as engine;
use veracas_numeric::Integer;

use super::arrays::{Operand, Work};
use super::{Ending, MatrixDetails};
use crate::answer::Refusal;
use crate::check::matrix as check;

impl Work<'_, '_> {
    pub fn determinant(&mut self, a: &Operand) -> Ending {
        let shown = self.show(&engine::determinant(&a.matrix, &self.context()?)?)?;
        self.scalar_answer(
            check::determinant(&a.table, &shown.syntax, &self.setting)?,
            &shown,
        )
    }

    pub fn trace(&mut self, a: &Operand) -> Ending {
        let shown = self.show(&engine::trace(&a.matrix, &self.context()?)?)?;
        self.scalar_answer(
            check::trace(&a.table, &shown.syntax, &self.setting)?,
            &shown,
        )
    }

    pub fn rank(&mut self, a: &Operand) -> Ending {
        let (rank, reduced) = self.accept(engine::rank(&a.matrix, &self.context()?)?)?;
        let shown = self.show(&rank.into())?;
        let checked = check::rank(
            &a.table,
            rank,
            &reduced.map(|entry| entry.to_syntax()),
            &self.setting,
        )?;
        Ok(self
            .answer(checked, MatrixDetails::default())
            .result(&shown))
    }

    pub fn transpose(&mut self, a: &Operand) -> Ending {
        let shown = self.show_matrix(&a.matrix.transposed())?;
        self.matrix_answer(
            check::transpose(&a.table, &shown.table, &self.setting)?,
            &shown,
            false,
            MatrixDetails::default(),
        )
    }

    pub fn inverse(&mut self, a: &Operand) -> Ending {
        let inverse = self.accept(engine::inverse(&a.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&inverse)?;
        self.matrix_answer(
            check::inverse(&a.table, &shown.table, &self.setting)?,
            &shown,
            false,
            MatrixDetails::default(),
        )
    }

    pub fn rref(&mut self, a: &Operand) -> Ending {
        let reduced = self.accept(engine::rref(&a.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&reduced)?;
        self.matrix_answer(
            check::rref(&a.table, &shown.table, &self.setting)?,
            &shown,
            false,
            MatrixDetails::default(),
        )
    }

    pub fn nullspace(&mut self, a: &Operand) -> Ending {
        let basis = self.accept(engine::nullspace(&a.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&basis)?;
        self.matrix_answer(
            check::nullspace(&a.table, &shown.table, &self.setting)?,
            &shown,
            false,
            MatrixDetails::default(),
        )
    }

    /// A vector on the left of a matrix of its own height is a row.
    pub fn multiply(&mut self, a: &Operand, b: &Operand) -> Ending {
        if a.is_vector && b.is_vector {
            return Err(Refusal::Invalid("The product of two vectors is ambiguous; write a row as `[[1, 2]]` and a column as `[[1], [2]]`.".into()));
        }
        let row = (a.is_vector && a.table.rows() == b.table.rows()).then(|| a.transposed());
        let a = row.as_ref().unwrap_or(a);
        if a.table.columns() != b.table.rows() {
            return Err(mismatch(
                a,
                b,
                "The first needs as many columns as the second has rows.",
            ));
        }
        let shown = self.show_matrix(&engine::multiply(&a.matrix, &b.matrix, &self.context()?)?)?;
        let checked = check::multiply(&a.table, &b.table, &shown.table, &self.setting)?;
        self.matrix_answer(
            checked,
            &shown,
            row.is_some() || b.is_vector,
            MatrixDetails::default(),
        )
    }

    pub fn kron(&mut self, a: &Operand, b: &Operand) -> Ending {
        let shown = self.show_matrix(&engine::kron(&a.matrix, &b.matrix, &self.context()?)?)?;
        let checked = check::kron(&a.table, &b.table, &shown.table, &self.setting)?;
        self.matrix_answer(
            checked,
            &shown,
            a.is_vector && b.is_vector,
            MatrixDetails::default(),
        )
    }

    pub fn solve(&mut self, a: &Operand, b: &Operand) -> Ending {
        if a.table.rows() != b.table.rows() {
            return Err(mismatch(
                a,
                b,
                "`b` needs one entry, or one row, for each row of `a`.",
            ));
        }
        let solution = self.accept(engine::solve(&a.matrix, &b.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&solution.matrix)?;
        let checked = check::solution(
            &a.table,
            &b.table,
            &shown.table,
            &solution.parameters,
            &self.setting,
        )?;
        let parameters = solution
            .parameters
            .iter()
            .map(|name| format!("{name} in R"))
            .collect();
        self.matrix_answer(
            checked,
            &shown,
            b.is_vector,
            MatrixDetails {
                parameters,
                ..MatrixDetails::default()
            },
        )
    }

    pub fn integer_power(&mut self, a: &Operand, exponent: &Integer) -> Ending {
        let power = self.accept(engine::integer_power(
            &a.matrix,
            exponent,
            &self.context()?,
        )?)?;
        let shown = self.show_matrix(&power)?;
        self.matrix_answer(
            check::integer_power(&a.table, exponent, &shown.table, &self.setting)?,
            &shown,
            false,
            MatrixDetails::default(),
        )
    }
}

fn mismatch(a: &Operand, b: &Operand, advice: &str) -> Refusal {
    Refusal::Invalid(format!(
        "The shapes do not match: `a` is {} and `b` is {}. {advice}",
        a.description, b.description
    ))
}
