//! Characteristic polynomials of integer matrices, modulo enough primes to pass Hadamard's bound
//! (Cohen, "A Course in Computational Algebraic Number Theory", 2.2.4).

use veracas_numeric::integer::{BitTest, UnsignedAbs};
use veracas_numeric::primes::{inverse_mod, primes_below, residue};
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Grid;

/// Arithmetic modulo a prime below 2^31.
#[derive(Clone, Copy)]
struct Prime(u64);

impl Prime {
    fn inverse(self, value: u64) -> u64 {
        inverse_mod(value, self.0).unwrap_or(0)
    }

    /// `target -= factor * source`, with one quotient worked out beforehand (Shoup's product).
    fn subtract_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        let factor = (self.0 - factor) % self.0;
        let quotient = (factor << 32) / self.0;
        for (x, &y) in target.iter_mut().zip(source) {
            let sum = *x + factor * y - ((quotient * y) >> 32) * self.0;
            let sum = sum.min(sum.wrapping_sub(self.0));
            *x = sum.min(sum.wrapping_sub(self.0));
        }
    }

    /// A similar matrix that is zero below its first subdiagonal.
    fn to_hessenberg(self, rows: &mut [Vec<u64>], budget: &Budget) -> Result<(), Exhausted> {
        for k in 1..rows.len() {
            budget.poll()?;
            let Some(found) = (k..rows.len()).find(|&row| rows[row][k - 1] != 0) else {
                continue;
            };
            rows.swap(k, found);
            rows.iter_mut().for_each(|row| row.swap(k, found));
            let inverse = self.inverse(rows[k][k - 1]);
            let (done, rest) = rows.split_at_mut(k + 1);
            let factors: Vec<u64> = rest
                .iter()
                .map(|row| row[k - 1] * inverse % self.0)
                .collect();
            for (row, &factor) in rest.iter_mut().zip(&factors) {
                self.subtract_multiple(&mut row[k - 1..], factor, &done[k][k - 1..]);
            }
            for row in rows.iter_mut() {
                let sum: u128 = row[k + 1..]
                    .iter()
                    .zip(&factors)
                    .map(|(x, y)| u128::from(x * y))
                    .sum();
                row[k] = ((sum + u128::from(row[k])) % u128::from(self.0)) as u64;
            }
        }
        Ok(())
    }

    fn characteristic(
        self,
        mut rows: Vec<Vec<u64>>,
        budget: &Budget,
    ) -> Result<Vec<u64>, Exhausted> {
        self.to_hessenberg(&mut rows, budget)?;
        // The polynomials of the leading blocks.
        let mut blocks = vec![vec![1]];
        for k in 0..rows.len() {
            budget.poll()?;
            let mut next = [&[0], blocks[k].as_slice()].concat();
            let mut chain = 1;
            for i in (0..=k).rev() {
                self.subtract_multiple(&mut next, chain * rows[i][k] % self.0, &blocks[i]);
                chain = chain * rows[i][i.saturating_sub(1)] % self.0;
            }
            blocks.push(next);
        }
        Ok(blocks.pop().unwrap_or_default())
    }
}

/// The coefficients of `det(x*I - A)`, lowest first.
pub(super) fn characteristic(
    grid: &Grid<Integer>,
    budget: &Budget,
) -> Result<Vec<Integer>, Exhausted> {
    // All the principal minors together are at most the product of `1 + |row|`.
    let norm_bits = |row| {
        grid.row(row)
            .iter()
            .map(|entry| entry.unsigned_abs().sqr())
            .sum::<veracas_numeric::Natural>()
            .bit_len()
            .div_ceil(2)
            + 1
    };
    let bits: usize = (0..grid.rows()).map(norm_bits).sum();
    let (mut values, mut modulus) = (Vec::new(), Integer::ONE);
    for prime in primes_below(1 << 31) {
        let rows = (0..grid.rows()).map(|row| {
            grid.row(row)
                .iter()
                .map(|entry| residue(entry, prime))
                .collect()
        });
        let residues = Prime(prime).characteristic(rows.collect(), budget)?;
        values.resize(residues.len(), Integer::ZERO);
        let inverse = Prime(prime).inverse(residue(&modulus, prime));
        for (value, wanted) in values.iter_mut().zip(residues) {
            *value += &modulus * ((wanted + prime - residue(value, prime)) * inverse % prime);
        }
        modulus *= prime;
        if modulus.bit_len() > bits + 2 {
            break;
        }
    }
    Ok(values
        .into_iter()
        .map(|value| {
            if &value * 2 > modulus {
                value - &modulus
            } else {
                value
            }
        })
        .collect())
}
