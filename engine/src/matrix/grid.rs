//! A dense rectangular array.

use std::convert::Infallible;
use std::ops::{Index, IndexMut};

/// Indexed by `(row, column)`, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    entries: Vec<T>,
}

impl<T> Grid<T> {
    pub fn new(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let Ok(grid) = Self::try_new(rows, columns, |i, j| Ok::<_, Infallible>(entry(i, j)));
        grid
    }

    pub fn try_new<E>(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> Result<T, E>,
    ) -> Result<Self, E> {
        let mut entries = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            for column in 0..columns {
                entries.push(entry(row, column)?);
            }
        }
        Ok(Self {
            rows,
            columns,
            entries,
        })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Row by row.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.entries[row * self.columns..][..self.columns]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &T> {
        (0..self.rows).map(move |row| &self[(row, column)])
    }

    pub fn swap_rows(&mut self, a: usize, b: usize) {
        for column in 0..self.columns {
            self.entries
                .swap(a * self.columns + column, b * self.columns + column);
        }
    }

    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::new(self.rows, self.columns, |i, j| change(&self[(i, j)]))
    }

    pub fn try_map<U, E>(&self, mut change: impl FnMut(&T) -> Result<U, E>) -> Result<Grid<U>, E> {
        Grid::try_new(self.rows, self.columns, |i, j| change(&self[(i, j)]))
    }

    /// `None` if `change` gives it for any entry.
    pub fn map_all<U>(&self, mut change: impl FnMut(&T) -> Option<U>) -> Option<Grid<U>> {
        self.try_map(|entry| change(entry).ok_or(())).ok()
    }
}

impl<T: Clone> Grid<T> {
    /// Each of `columns` has `rows` entries.
    pub fn from_columns(rows: usize, columns: &[Vec<T>]) -> Self {
        Self::new(rows, columns.len(), |i, j| columns[j][i].clone())
    }

    pub fn diagonal(size: usize, zero: &T, mut entry: impl FnMut(usize) -> T) -> Self {
        Self::new(
            size,
            size,
            |i, j| if i == j { entry(i) } else { zero.clone() },
        )
    }

    pub fn to_columns(&self) -> Vec<Vec<T>> {
        (0..self.columns)
            .map(|j| self.column(j).cloned().collect())
            .collect()
    }

    pub fn transposed(&self) -> Self {
        Self::new(self.columns, self.rows, |i, j| self[(j, i)].clone())
    }

    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        Self::new(rows.len(), columns.len(), |i, j| {
            self[(rows[i], columns[j])].clone()
        })
    }

    pub fn select_columns(&self, columns: &[usize]) -> Self {
        Self::new(self.rows, columns.len(), |i, j| {
            self[(i, columns[j])].clone()
        })
    }

    /// With the columns of `right`, which has as many rows, after its own.
    pub fn beside(&self, right: &Self) -> Self {
        Self::new(self.rows, self.columns + right.columns, |i, j| {
            match j.checked_sub(self.columns) {
                Some(j) => right[(i, j)].clone(),
                None => self[(i, j)].clone(),
            }
        })
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;
    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.row(row)[column]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.entries[row * self.columns..][..self.columns][column]
    }
}
