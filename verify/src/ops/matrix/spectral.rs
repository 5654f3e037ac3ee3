//! The operations that need eigenvalues, which may be complex though the matrix is real.

use veracas_engine::Expr;
use veracas_engine::matrix::{self as engine, Component, Grid};
use veracas_parser::{Name, Node, Syntax};

use super::arrays::{Operand, Work};
use super::{Eigenpair, Ending, MatrixDetails};
use crate::answer::Refusal;
use crate::check::matrix::{self as check, Part, Space};
use crate::claim::shape::{fresh_variable, is_scalar};

impl Work<'_, '_> {
    pub fn charpoly(&mut self, a: &Operand) -> Ending {
        let trees: Vec<&Syntax> = a
            .table
            .entries()
            .iter()
            .chain(&self.setting.assumptions)
            .collect();
        let var = fresh_variable("lambda", &trees);
        let coefficients = engine::characteristic_polynomial(&a.matrix, &self.context()?)?;
        let shown = self.call.show(&by_descending_powers(&coefficients, &var))?;
        let checked = check::charpoly(&a.table, &var, &shown.syntax, &self.setting)?;
        Ok(self
            .answer(checked, MatrixDetails::default())
            .result(&shown)
            .summary(format!("The polynomial is det({var}*I - A).")))
    }

    pub fn eigenvalues(&mut self, a: &Operand) -> Ending {
        self.allow_complex();
        let found = engine::eigenvalues(&a.matrix, &self.context()?)?;
        let values: Vec<Expr> = found
            .into_iter()
            .flat_map(|(value, count)| vec![value; count])
            .collect();
        let shown = self.show_matrix(&Grid::from_columns(values.len(), &[values]))?;
        let checked = check::eigenvalues(&a.table, shown.table.entries(), &self.setting)?;
        let decimals = self.useful_decimals(shown.table.entries())?;
        self.matrix_answer(
            checked,
            &shown,
            true,
            MatrixDetails {
                decimals,
                ..MatrixDetails::default()
            },
        )
    }

    pub fn eigenvectors(&mut self, a: &Operand) -> Ending {
        self.allow_complex();
        let (mut pairs, mut spaces) = (Vec::new(), Vec::new());
        for space in self.accept(engine::eigenvectors(&a.matrix, &self.context()?)?)? {
            let (value, vectors, multiplicity) = (
                self.show(&space.value)?,
                self.show_matrix(&space.vectors)?,
                space.multiplicity,
            );
            let texts = (0..vectors.table.rows()).map(|row| vectors.row_text(row));
            pairs.push(Eigenpair {
                value: value.text,
                multiplicity,
                vectors: texts.collect(),
            });
            spaces.push(Space {
                value: value.syntax,
                multiplicity,
                vectors: vectors.table,
            });
        }
        let checked = check::eigenvectors(&a.table, &spaces, &self.setting)?;
        let decimals = self.useful_decimals(
            &spaces
                .into_iter()
                .map(|space| space.value)
                .collect::<Vec<_>>(),
        )?;
        Ok(self.answer(
            checked,
            MatrixDetails {
                pairs,
                decimals,
                ..MatrixDetails::default()
            },
        ))
    }

    pub fn exp(&mut self, a: &Operand) -> Ending {
        self.allow_complex();
        let found = self.accept(engine::exp(&a.matrix, &self.context()?)?)?;
        let shown = self.show_matrix(&found.matrix)?;
        let checked = check::exp(
            &a.table,
            &shown.table,
            &parts(&found.components),
            &self.setting,
        )?;
        self.matrix_answer(checked, &shown, false, MatrixDetails::default())
    }

    pub fn power(&mut self, a: &Operand, n: &Syntax) -> Ending {
        let exponent = if is_scalar(n) {
            Some(Expr::from_syntax(n, &self.context()?)?)
        } else {
            None
        };
        let Some(exponent) = exponent.filter(|exponent| !exponent.has_infinity()) else {
            return Err(Refusal::Invalid(
                "`n` must be one finite number or formula, such as `3` or `k`.".into(),
            ));
        };
        if let Some(count) = exponent.as_integer() {
            return self.integer_power(a, count);
        }
        self.allow_complex();
        let found = self.accept(engine::power(&a.matrix, &exponent, &self.context()?)?)?;
        let shown = self.show_matrix(&found.matrix)?;
        let checked = check::power(
            &a.table,
            n,
            &shown.table,
            &parts(&found.components),
            &self.setting,
        )?;
        self.matrix_answer(checked, &shown, false, MatrixDetails::default())
    }
}

fn by_descending_powers(coefficients: &[Expr], var: &Name) -> Syntax {
    let present = coefficients
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, coefficient)| !coefficient.is_zero());
    let terms = present.flat_map(|(power, coefficient)| {
        let monomial = Expr::from(var).pow(power);
        let negative = coefficient.terms().iter().all(Expr::looks_negative);
        let size = if negative {
            -coefficient
        } else {
            coefficient.clone()
        };
        let term = match (power, coefficient.to_syntax().node()) {
            (0, Node::Sum(terms)) => return terms.clone(),
            _ if power == 0 || size.is_number() => (size * monomial).to_syntax(),
            _ => size.to_syntax() * monomial.to_syntax(),
        };
        vec![if negative { -term } else { term }]
    });
    match terms.collect::<Vec<_>>() {
        terms if terms.len() == 1 => terms[0].clone(),
        terms => Node::Sum(terms).into(),
    }
}

fn parts(components: &[Component]) -> Vec<Part> {
    let part = |component: &Component| Part {
        eigenvalue: component.eigenvalue.to_syntax(),
        matrices: component
            .matrices
            .iter()
            .map(|matrix| matrix.map(Expr::to_syntax))
            .collect(),
    };
    components.iter().map(part).collect()
}
