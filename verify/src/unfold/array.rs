//! Vectors and matrices of formulas.

use veracas_numeric::{Budget, Exhausted};
use veracas_parser::{Node, Syntax};

use super::formula::{integer, sum, sum_of_products};
use crate::answer::Refusal;

/// A generous size for one node and its list of children.
const NODE_BYTES: u64 = 200;

/// Fails now if as many new nodes as the product of `counts` would not fit.
pub(super) fn require_nodes(counts: &[usize], budget: &Budget) -> Result<(), Exhausted> {
    budget.require(counts.iter().fold(NODE_BYTES, |bytes, &count| {
        bytes.saturating_mul(count as u64)
    }))
}

/// How an array is written. A vector or a tuple is held as one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Vector,
    Tuple,
    Matrix,
}

/// Never empty.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub form: Form,
    pub columns: usize,
    /// Row by row.
    pub entries: Vec<Syntax>,
}

pub(super) fn items(syntax: &Syntax) -> Option<&[Syntax]> {
    match syntax.node() {
        Node::List(items) | Node::Tuple(items) => Some(items),
        _ => None,
    }
}

/// The shape of an operand, as a phrase.
pub(super) fn describe(syntax: &Syntax) -> String {
    match (Array::of(syntax), syntax.node()) {
        (Ok(Some(array)), _) => array.describe(),
        (Err(_), _) => "a list".to_owned(),
        (_, Node::Set(_) | Node::Interval { .. } | Node::Union(_) | Node::NumberSet(_)) => {
            "a set".to_owned()
        }
        _ => "a scalar".to_owned(),
    }
}

impl Array {
    /// `None` for anything but a list or a tuple.
    pub fn of(syntax: &Syntax) -> Result<Option<Self>, Refusal> {
        let Some(rows) = items(syntax) else {
            return Ok(None);
        };
        let invalid = |message: String| Err(Refusal::Invalid(message));
        let Some(columns) = rows.iter().find_map(items).map(<[_]>::len) else {
            if rows.is_empty() {
                return invalid("The list is empty; give it at least one entry.".to_owned());
            }
            let form = if matches!(syntax.node(), Node::Tuple(_)) {
                Form::Tuple
            } else {
                Form::Vector
            };
            return Ok(Some(Self {
                form,
                columns: 1,
                entries: rows.to_vec(),
            }));
        };
        let mut entries = Vec::new();
        for (row, number) in rows.iter().zip(1..) {
            match items(row) {
                None => {
                    return invalid(format!(
                        "The matrix is ragged: row {number} is not a list. Put every row in brackets."
                    ));
                }
                Some([]) => {
                    return invalid(format!(
                        "Row {number} of the matrix is empty; give it at least one entry."
                    ));
                }
                Some(row) if row.len() != columns => {
                    return invalid(format!(
                        "The matrix is ragged: row {number} has length {}, but row 1 has length {columns}. Give every row the same length.",
                        row.len()
                    ));
                }
                Some(row) if row.iter().any(|entry| items(entry).is_some()) => {
                    return invalid(format!(
                        "Row {number} of the matrix has a list as an entry; entries must be scalars."
                    ));
                }
                Some(row) => entries.extend_from_slice(row),
            }
        }
        Ok(Some(Self {
            form: Form::Matrix,
            columns,
            entries,
        }))
    }

    /// An argument of the function `name`.
    pub fn required(syntax: &Syntax, name: &str) -> Result<Self, Refusal> {
        Self::of(syntax)?.ok_or_else(|| {
            Refusal::Invalid(format!(
                "`{name}` needs a vector or a matrix, but was given {}. Variables are scalars, so write the entries out, as in `[x, y]` or `[[a, b], [c, d]]`.",
                describe(syntax)
            ))
        })
    }

    pub fn matrix(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> Syntax,
    ) -> Self {
        let entries = (0..rows * columns)
            .map(|place| entry(place / columns, place % columns))
            .collect();
        Self {
            form: Form::Matrix,
            columns,
            entries,
        }
    }

    pub fn identity(size: usize) -> Self {
        let digits = [integer(0), integer(1)];
        Self::matrix(size, size, |row, column| {
            digits[usize::from(row == column)].clone()
        })
    }

    pub fn rows(&self) -> usize {
        self.entries.len() / self.columns
    }

    pub fn at(&self, row: usize, column: usize) -> &Syntax {
        &self.entries[row * self.columns + column]
    }

    pub fn row(&self, row: usize) -> &[Syntax] {
        &self.entries[row * self.columns..][..self.columns]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Syntax> {
        self.entries[column..].iter().step_by(self.columns)
    }

    pub fn describe(&self) -> String {
        match self.form {
            Form::Matrix => format!("a {}×{} matrix", self.rows(), self.columns),
            Form::Vector | Form::Tuple => format!("a vector of length {}", self.entries.len()),
        }
    }

    /// This array, if it is square, as the operation `name` needs.
    pub fn square(self, name: &str) -> Result<Self, Refusal> {
        if self.rows() == self.columns {
            Ok(self)
        } else {
            Err(Refusal::Invalid(format!(
                "`{name}` needs a square matrix, but was given {}.",
                self.describe()
            )))
        }
    }

    /// The entries of a vector, a row or a column, as the operation `name` needs.
    pub fn components(&self, name: &str) -> Result<&[Syntax], Refusal> {
        if self.rows() == 1 || self.columns == 1 {
            Ok(&self.entries)
        } else {
            Err(Refusal::Invalid(format!(
                "`{name}` needs a vector, but was given {}.",
                self.describe()
            )))
        }
    }

    /// The same shape, with as many other entries.
    pub fn with(&self, entries: impl IntoIterator<Item = Syntax>) -> Self {
        Self {
            form: self.form,
            columns: self.columns,
            entries: entries.into_iter().collect(),
        }
    }

    pub fn map(&self, change: impl FnMut(Syntax) -> Syntax) -> Self {
        self.with(self.entries.iter().cloned().map(change))
    }

    pub fn transpose(&self) -> Self {
        Self::matrix(self.columns, self.rows(), |row, column| {
            self.at(column, row).clone()
        })
    }

    pub fn trace(&self) -> Syntax {
        sum((0..self.columns).map(|k| self.at(k, k).clone()))
    }

    /// The matrix product. A vector is a column, but before a matrix of its own height, a row.
    pub fn times(&self, right: &Self, budget: &Budget) -> Result<Self, Refusal> {
        let is_vector = |array: &Self| array.form != Form::Matrix;
        if is_vector(self) && is_vector(right) {
            return Err(Refusal::Invalid(
                "The product of two vectors is ambiguous; write `dot(u, v)` or `cross(u, v)`."
                    .to_owned(),
            ));
        }
        if is_vector(self) && self.rows() == right.rows() {
            return right.transpose().times(self, budget);
        }
        if self.columns != right.rows() {
            return Err(Refusal::Invalid(format!(
                "The shapes do not match: {} cannot be multiplied by {}. The first needs as many columns as the second has rows.",
                self.describe(),
                right.describe()
            )));
        }
        require_nodes(&[self.entries.len(), right.columns], budget)?;
        let mut entries = Vec::new();
        for row in 0..self.rows() {
            budget.poll()?;
            entries.extend(
                (0..right.columns)
                    .map(|column| sum_of_products(self.row(row), right.column(column))),
            );
        }
        Ok(right.with(entries))
    }

    pub fn kron(&self, right: &Self, budget: &Budget) -> Result<Self, Refusal> {
        require_nodes(&[self.entries.len(), right.entries.len()], budget)?;
        let (rows, columns) = (right.rows(), right.columns);
        let product = Self::matrix(self.rows() * rows, self.columns * columns, |row, column| {
            self.at(row / rows, column / columns).clone()
                * right.at(row % rows, column % columns).clone()
        });
        let form = if right.form == Form::Matrix {
            Form::Matrix
        } else {
            self.form
        };
        Ok(Self { form, ..product })
    }
}

impl From<Array> for Syntax {
    fn from(array: Array) -> Self {
        match array.form {
            Form::Vector => Node::List(array.entries),
            Form::Tuple => Node::Tuple(array.entries),
            Form::Matrix => Node::List(
                array
                    .entries
                    .chunks(array.columns)
                    .map(|row| Node::List(row.to_vec()).into())
                    .collect(),
            ),
        }
        .into()
    }
}
