//! Symbolic preprocessing: gathers the multiples of the basis that reducing some rows can need.

use std::borrow::Cow;

use veracas_numeric::Exhausted;

use super::Basis;
use super::echelon::{Echelon, Row};
use super::table::{Id, Table, hash, mask};
use crate::ideal::order::{MAX_DEGREE, divides};

/// Until it is finished, the columns of a row are numbers in `table`.
pub(super) struct Builder<'a> {
    basis: &'a Basis<'a>,
    table: Table,
    pivots: Vec<Row<'a>>,
    has_pivot: Vec<bool>,
    rows: Vec<Row<'a>>,
}

pub(super) struct Matrix<'a> {
    pub echelon: Echelon<'a>,
    pub rows: Vec<Row<'a>>,
    pub columns: Columns,
}

/// The monomials of the columns, greatest first.
pub(super) struct Columns {
    table: Table,
    ids: Vec<Id>,
}

impl Columns {
    pub fn get(&self, column: u32) -> &[u32] {
        self.table.get(self.ids[column as usize])
    }
}

impl<'a> Builder<'a> {
    pub fn new(basis: &'a Basis<'a>) -> Self {
        Self {
            basis,
            table: Table::new(basis.order.vars()),
            pivots: Vec::new(),
            has_pivot: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// A row to reduce.
    pub fn add<'e>(&mut self, monomials: impl Iterator<Item = &'e [u32]>, coefficients: &'a [u32]) {
        let columns = monomials.map(|m| self.table.insert(m)).collect();
        self.rows.push(Row {
            columns,
            coefficients: Cow::Borrowed(coefficients),
        });
    }

    /// The multiple of a member that starts with `lead`. The first to start there is the pivot.
    pub fn add_multiple(&mut self, member: usize, lead: &[u32]) -> Result<(), Exhausted> {
        let basis = self.basis;
        basis.budget.poll()?;
        if lead.iter().map(|&e| u64::from(e)).sum::<u64>() > MAX_DEGREE.into() {
            return Err(Exhausted::Memory);
        }
        let own = basis.lead(member);
        let factor: Vec<u32> = lead.iter().zip(own).map(|(a, b)| a - b).collect();
        let shift = hash(&factor);
        let member = &basis.members[member];
        let product = |&id: &Id| {
            let hash = basis.table.hash_of(id).wrapping_add(shift);
            self.table
                .insert_product(basis.table.get(id), &factor, hash)
        };
        let row = Row {
            columns: member.monomials.iter().map(product).collect(),
            coefficients: Cow::Borrowed(&member.coefficients),
        };
        self.has_pivot.resize(self.table.len(), false);
        match std::mem::replace(&mut self.has_pivot[row.columns[0] as usize], true) {
            true => self.rows.push(row),
            false => self.pivots.push(row),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Matrix<'a>, Exhausted> {
        let basis = self.basis;
        let mut reducers: Vec<(u64, usize)> = basis
            .minimal
            .iter()
            .map(|&member| (mask(basis.lead(member)), member))
            .collect();
        reducers.sort_by_key(|&(_, member)| basis.members[member].monomials.len());
        let mut id = 0;
        while id < self.table.len() {
            if self.has_pivot.get(id) != Some(&true) {
                let monomial = self.table.get(id as Id);
                let absent = !mask(monomial);
                let reducer = reducers.iter().find(|&&(bits, member)| {
                    bits & absent == 0 && divides(basis.lead(member), monomial)
                });
                if let Some(&(_, member)) = reducer {
                    let lead = monomial.to_vec();
                    self.add_multiple(member, &lead)?;
                }
            }
            id += 1;
        }

        let (width, vars) = (self.table.len(), basis.order.vars());
        basis.budget.require((width * (4 * vars + 128)) as u64)?;
        let mut ids: Vec<Id> = (0..width as Id).collect();
        let mut keys = Vec::with_capacity(width * vars);
        for &id in &ids {
            basis.order.push_key(self.table.get(id), &mut keys);
        }
        let key = |id: Id| &keys[id as usize * vars..][..vars];
        ids.sort_unstable_by(|&a, &b| key(b).cmp(key(a)));
        let mut places = vec![0; width];
        for (place, &id) in (0..).zip(&ids) {
            places[id as usize] = place;
        }
        for row in self.pivots.iter_mut().chain(&mut self.rows) {
            for column in &mut row.columns {
                *column = places[*column as usize];
            }
        }
        let mut echelon = Echelon::new(width, basis.prime, basis.budget);
        for row in self.pivots {
            echelon.set_pivot(row);
        }
        Ok(Matrix {
            echelon,
            rows: self.rows,
            columns: Columns {
                table: self.table,
                ids,
            },
        })
    }
}
