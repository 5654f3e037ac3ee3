//! Sparse elimination modulo a prime below 2^31. Several rows are spread side by side in one dense
//! array, so a pivot row is read once for all of them, and entries are reduced only when reached.

use std::borrow::Cow;

use veracas_numeric::primes::inverse_mod;
use veracas_numeric::{Budget, Exhausted};

const LANES: usize = 8;

/// Columns ascend. The multiples of one polynomial share its coefficients.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub columns: Vec<u32>,
    pub coefficients: Cow<'a, [u32]>,
}

pub(super) struct Echelon<'a> {
    prime: u32,
    /// For each column, the monic row that starts there.
    pivots: Vec<Option<Row<'a>>>,
    budget: &'a Budget,
}

pub(super) fn make_monic(coefficients: &mut [u32], prime: u32) {
    let prime = u64::from(prime);
    if let Some(inverse) = coefficients
        .first()
        .and_then(|&c| inverse_mod(c.into(), prime))
    {
        for c in coefficients {
            *c = (u64::from(*c) * inverse % prime) as u32;
        }
    }
}

impl<'a> Echelon<'a> {
    pub fn new(width: usize, prime: u32, budget: &'a Budget) -> Self {
        Self {
            prime,
            pivots: vec![None; width],
            budget,
        }
    }

    pub fn set_pivot(&mut self, row: Row<'a>) {
        let column = row.columns[0] as usize;
        self.pivots[column] = Some(row);
    }

    /// Each row with every pivot's column cleared.
    pub fn remainders(&self, rows: &[Row]) -> Result<Vec<Row<'a>>, Exhausted> {
        let mut dense = vec![[0; LANES]; self.pivots.len()];
        let mut found = Vec::with_capacity(rows.len());
        for group in rows.chunks(LANES) {
            found.extend(self.sweep(group, &mut dense)?.into_iter().take(group.len()));
        }
        Ok(found)
    }

    /// What `rows` add to the span of the pivots, in reduced echelon form, by ascending first column.
    pub fn extend(mut self, mut rows: Vec<Row>) -> Result<Vec<Row<'a>>, Exhausted> {
        rows.sort_by_key(|row| (std::cmp::Reverse(row.columns[0]), row.columns.len()));
        let mut wide = vec![[0; LANES]; self.pivots.len()];
        let mut narrow = vec![[0; 1]; self.pivots.len()];
        let mut starts = Vec::new();
        for group in rows.chunks(LANES) {
            let before = starts.len();
            for mut row in self.sweep(group, &mut wide)? {
                if starts.len() > before && !row.columns.is_empty() {
                    [row] = self.sweep(&[row], &mut narrow)?;
                }
                if let Some(&start) = row.columns.first() {
                    make_monic(row.coefficients.to_mut(), self.prime);
                    starts.push(start as usize);
                    self.set_pivot(row);
                }
            }
        }
        starts.sort_unstable();
        // With its own pivot taken out, a sweep leaves a row's first entry and clears the rest.
        for &start in starts.iter().rev() {
            let row = self.pivots[start].take();
            let [row] = self.sweep(row.as_slice(), &mut narrow)?;
            self.set_pivot(row);
        }
        Ok(starts
            .iter()
            .filter_map(|&start| self.pivots[start].take())
            .collect())
    }

    /// `dense` is all zeros, before and after.
    fn sweep<const N: usize>(
        &self,
        rows: &[Row],
        dense: &mut [[i64; N]],
    ) -> Result<[Row<'a>; N], Exhausted> {
        self.budget.poll()?;
        let mut first = dense.len();
        for (lane, row) in rows.iter().enumerate() {
            for (&column, &c) in row.columns.iter().zip(row.coefficients.iter()) {
                dense[column as usize][lane] = c.into();
                first = first.min(column as usize);
            }
        }
        let prime = i64::from(self.prime);
        let mut rests: [Row; N] = std::array::from_fn(|_| Row::default());
        for column in first..dense.len() {
            if dense[column] == [0; N] {
                continue;
            }
            if column % 1024 == 1023 {
                self.budget.poll()?;
            }
            let entries = std::mem::replace(&mut dense[column], [0; N]);
            let factors = entries.map(|entry| {
                if entry == 0 {
                    0
                } else {
                    entry.rem_euclid(prime) as u32
                }
            });
            match &self.pivots[column] {
                _ if factors == [0; N] => {}
                // Products are below 2^32, so 2^31 of them fit.
                Some(pivot) if prime < 1 << 16 => subtract(dense, pivot, factors, |entry| entry),
                Some(pivot) => {
                    let square = prime * prime;
                    subtract(dense, pivot, factors, |entry| {
                        entry + ((entry >> 63) & square)
                    });
                }
                None => {
                    for (rest, factor) in rests.iter_mut().zip(factors) {
                        if factor != 0 {
                            rest.columns.push(column as u32);
                            rest.coefficients.to_mut().push(factor);
                        }
                    }
                }
            }
        }
        Ok(rests)
    }
}

/// Nearly all the time of a large basis is spent here.
#[inline]
fn subtract<const N: usize>(
    dense: &mut [[i64; N]],
    pivot: &Row,
    factors: [u32; N],
    bound: impl Fn(i64) -> i64,
) {
    for (&column, &c) in pivot.columns[1..].iter().zip(&pivot.coefficients[1..]) {
        let entries = &mut dense[column as usize];
        for lane in 0..N {
            entries[lane] = bound(entries[lane] - (u64::from(c) * u64::from(factors[lane])) as i64);
        }
    }
}
