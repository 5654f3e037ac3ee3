//! The singular value decomposition: exact where that is short, else to certain digits.

use veracas_engine::matrix::{self as engine, Grid, Matrix};
use veracas_engine::{Expr, Kind};
use veracas_numeric::{ComplexBall, Effort, Field, Outcome, Tape};
use veracas_parser::{Node, Syntax};

use super::arrays::{Operand, Work};
use super::{Ending, MatrixDetails};
use crate::answer::{Answer, Refusal};
use crate::check::matrix::{self as check, Table, mentions_unknown};

const NAMES: [&str; 3] = ["U", "S", "V"];
const SUMMARY: &str = "The result is the singular values: the diagonal of S, with A = U*S*V^H.";
/// An exact singular vector with a longer entry than this tells less than its digits do.
const MAX_EXACT_SIZE: usize = 60;

fn text(grid: &Grid<String>) -> String {
    let rows: Vec<String> = (0..grid.rows())
        .map(|row| format!("[{}]", grid.row(row).join(", ")))
        .collect();
    format!("[{}]", rows.join(", "))
}

fn diagonal<T: Clone>(grid: &Grid<T>) -> Vec<T> {
    (0..grid.rows()).map(|k| grid[(k, k)].clone()).collect()
}

impl Work<'_, '_> {
    pub fn svd(&mut self, a: &Operand) -> Ending {
        let is_constant = a
            .table
            .entries()
            .iter()
            .all(|entry| entry.variables().is_empty() && !mentions_unknown(entry));
        if is_constant
            && !engine::has_short_svd(&a.matrix, &self.context()?)?
            && let Some(answer) = self.numeric_svd(&a.table)?
        {
            return Ok(answer);
        }
        self.exact_svd(a)
    }

    /// `None` for a singular value that is repeated or zero, as far as digits can tell.
    fn numeric_svd(&mut self, table: &Table) -> Result<Option<Answer<MatrixDetails>>, Refusal> {
        let (digits, budget) = (self.call.options.digits(), self.setting.budget);
        let tape = Tape::compile(table.entries(), &[], budget)?;
        let is_wide = table.rows() < table.columns();
        for extra in [192, 1024] {
            let bits = 4 * digits + extra;
            let outcomes = tape
                .evaluate(
                    &[],
                    Field::Complex,
                    Effort {
                        bits,
                        exactness: false,
                    },
                    budget,
                )?
                .outcomes;
            let balls = Grid::new(table.rows(), table.columns(), |i, j| {
                &outcomes[i * table.columns() + j]
            });
            let Some(balls) = balls.map_all(|outcome| {
                if let Outcome::Number(value) = outcome {
                    Some(value.enclose(bits))
                } else {
                    None
                }
            }) else {
                continue;
            };
            let tall = if is_wide {
                balls.transposed().map(ComplexBall::conjugate)
            } else {
                balls
            };
            let vectors = engine::singular_vectors(&tall, bits, budget)?;
            if let Some(mut found) = check::singular_digits(&tall, &vectors, digits, budget)? {
                if is_wide {
                    found.parts.reverse();
                }
                let details = MatrixDetails {
                    parts: NAMES
                        .into_iter()
                        .zip(found.parts.iter().map(text))
                        .collect(),
                    rounded: true,
                    ..MatrixDetails::default()
                };
                let values = format!("[{}]", diagonal(&found.parts[1]).join(", "));
                return Ok(Some(
                    self.answer(found.checked, details)
                        .text(values)
                        .summary(SUMMARY.into()),
                ));
            }
        }
        Ok(None)
    }

    /// The exact parts are what is checked; if they are unwieldy, their digits are shown.
    fn exact_svd(&mut self, a: &Operand) -> Ending {
        let found = self.accept(engine::svd(&a.matrix, &self.context()?)?)?;
        let (parts, mut details) = self.show_parts(NAMES, &found)?;
        let checked = check::svd(&a.table, &parts, &self.setting)?;
        let values = diagonal(&parts[1]);
        details.decimals = self.useful_decimals(&values)?;

        let unwieldy = |entry: &Expr| {
            entry.size() > MAX_EXACT_SIZE
                || entry.any(|part| matches!(part.kind(), Kind::RootOf { .. }))
        };
        if found.iter().flat_map(Matrix::entries).any(unwieldy) {
            let rounded = parts
                .iter()
                .map(|part| self.rounded(part))
                .collect::<Result<Vec<_>, _>>()?;
            if let Some(texts) = rounded.into_iter().collect::<Option<Vec<_>>>() {
                (details.parts, details.rounded) = (NAMES.into_iter().zip(texts).collect(), true);
            }
        }
        let values = self.call.show(&Syntax::from(Node::List(values)))?;
        Ok(self
            .answer(checked, details)
            .result(&values)
            .summary(SUMMARY.into()))
    }

    fn rounded(&self, table: &Table) -> Result<Option<String>, Refusal> {
        let entries = self.decimals(table.entries())?;
        Ok(entries.map(|entries| {
            text(&Grid::new(table.rows(), table.columns(), |i, j| {
                entries[i * table.columns() + j].clone()
            }))
        }))
    }
}
