//! The operations that give a matrix as a product of named parts.

use veracas_engine::matrix::{self as engine, Matrix};

use super::arrays::{Operand, Work};
use super::{Ending, MatrixDetails};
use crate::answer::Refusal;
use crate::check::matrix::{self as check, Table};

impl Work<'_, '_> {
    pub fn show_parts<const N: usize>(
        &mut self,
        names: [&'static str; N],
        matrices: &[Matrix; N],
    ) -> Result<([Table; N], MatrixDetails), Refusal> {
        let shown = matrices
            .iter()
            .map(|matrix| self.show_matrix(matrix))
            .collect::<Result<Vec<_>, _>>()?;
        let parts = names
            .into_iter()
            .zip(&shown)
            .map(|(name, part)| (name, part.text()))
            .collect();
        Ok((
            std::array::from_fn(|k| shown[k].table.clone()),
            MatrixDetails {
                parts,
                ..MatrixDetails::default()
            },
        ))
    }

    pub fn lu(&mut self, a: &Operand) -> Ending {
        let found = self.accept(engine::lu(&a.matrix, &self.context()?)?)?;
        let (parts, details) = self.show_parts(["P", "L", "U"], &found)?;
        Ok(self
            .answer(check::lu(&a.table, &parts, &self.setting)?, details)
            .summary("P*A = L*U.".into()))
    }

    pub fn qr(&mut self, a: &Operand) -> Ending {
        let found = self.accept(engine::qr(&a.matrix, &self.context()?)?)?;
        let (parts, details) = self.show_parts(["Q", "R"], &found)?;
        Ok(self
            .answer(check::qr(&a.table, &parts, &self.setting)?, details)
            .summary("A = Q*R, and the columns of Q are orthonormal.".into()))
    }

    pub fn cholesky(&mut self, a: &Operand) -> Ending {
        let found = self.accept(engine::cholesky(&a.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&found)?;
        let checked = check::cholesky(&a.table, &shown.table, &self.setting)?;
        Ok(self
            .matrix_answer(checked, &shown, false, MatrixDetails::default())?
            .summary("The result is L, with A = L*L^H.".into()))
    }

    pub fn jordan(&mut self, a: &Operand) -> Ending {
        self.allow_complex();
        let found = self.accept(engine::jordan(&a.matrix, &self.context()?)?)?;
        let (parts, details) = self.show_parts(["P", "J"], &found)?;
        let form = self.show_matrix(&found[1])?;
        let checked = check::jordan(&a.table, &parts, &self.setting)?;
        Ok(self
            .matrix_answer(checked, &form, false, details)?
            .summary("The result is J, with A = P*J*P^-1.".into()))
    }
}
