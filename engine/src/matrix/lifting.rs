//! Determinants of integer matrices. The solution of one linear system, lifted from a prime (Dixon,
//! Numerische Mathematik 40, 1982), has a denominator that is nearly all of the determinant. A few
//! more primes find the rest, up to Hadamard's bound (Abbott, Bronstein and Mulders, ISSAC 1999).

use veracas_numeric::integer::{Abs, BitTest, DivRem, gcd};
use veracas_numeric::primes::{inverse_mod, primes_below, residue};
use veracas_numeric::{Budget, Exhausted, Integer};

use super::Grid;

const PRIME_LIMIT: u64 = 1 << 28;
/// This many products of residues, and one residue more, fit a word.
const LAZY_PRODUCTS: usize = 255;

/// The factors `L` and `U` of a matrix with its columns permuted, modulo a prime.
struct Factors {
    prime: u64,
    /// `L` below the diagonal and `U` from there on.
    rows: Vec<Vec<u32>>,
    columns: Vec<usize>,
    pivot_inverses: Vec<u64>,
    determinant: u64,
}

impl Factors {
    /// `None` if the matrix is singular modulo the prime.
    fn of(grid: &Grid<Integer>, prime: u64, budget: &Budget) -> Result<Option<Self>, Exhausted> {
        let mut factors = Self {
            prime,
            rows: Vec::new(),
            columns: (0..grid.rows()).collect(),
            pivot_inverses: Vec::new(),
            determinant: 1,
        };
        for i in 0..grid.rows() {
            budget.poll()?;
            let entries = factors
                .columns
                .iter()
                .map(|&j| residue(&grid[(i, j)], prime));
            let mut row = factors.eliminated(entries.collect());
            let Some(found) = (i..row.len()).find(|&j| row[j] != 0) else {
                return Ok(None);
            };
            if found != i {
                factors.columns.swap(i, found);
                row.swap(i, found);
                factors.rows.iter_mut().for_each(|row| row.swap(i, found));
                factors.determinant = prime - factors.determinant;
            }
            let pivot = u64::from(row[i]);
            factors.determinant = factors.determinant * pivot % prime;
            factors.pivot_inverses.extend(inverse_mod(pivot, prime));
            factors.rows.push(row);
        }
        Ok(Some(factors))
    }

    /// The next row of the factors.
    fn eliminated(&self, mut sums: Vec<u64>) -> Vec<u32> {
        let prime = self.prime;
        for (k, pivot) in self.rows.iter().enumerate() {
            if k % LAZY_PRODUCTS == LAZY_PRODUCTS - 1 {
                sums.iter_mut().for_each(|sum| *sum %= prime);
            }
            sums[k] = sums[k] % prime * self.pivot_inverses[k] % prime;
            if sums[k] != 0 {
                let factor = (prime - sums[k]) as u32;
                for (sum, &entry) in sums[k + 1..].iter_mut().zip(&pivot[k + 1..]) {
                    *sum += u64::from(factor) * u64::from(entry);
                }
            }
        }
        sums.iter().map(|sum| (sum % prime) as u32).collect()
    }

    /// `start` less the dot product.
    fn less(&self, start: u32, a: &[u32], b: &[u32]) -> u64 {
        let chunks = a.chunks(LAZY_PRODUCTS).zip(b.chunks(LAZY_PRODUCTS));
        chunks.fold(start.into(), |rest, (a, b)| {
            let products = a.iter().zip(b).map(|(&x, &y)| u64::from(x) * u64::from(y));
            (rest + self.prime - products.sum::<u64>() % self.prime) % self.prime
        })
    }

    /// Replaces a right side by the solution, in the order of the permuted columns.
    fn solve(&self, vector: &mut [u32]) {
        for (i, row) in self.rows.iter().enumerate() {
            vector[i] = self.less(vector[i], &row[..i], &vector[..i]) as u32;
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let rest = self.less(vector[i], &row[i + 1..], &vector[i + 1..]);
            vector[i] = (rest * self.pivot_inverses[i] % self.prime) as u32;
        }
    }
}

/// By Cramer's rule, the denominator of the sum of the unknowns divides the determinant. `bits`
/// bounds that, and also the determinant with ones and minus ones in any one column.
fn divisor(
    grid: &Grid<i64>,
    factors: &Factors,
    bits: usize,
    budget: &Budget,
) -> Result<Integer, Exhausted> {
    let (grid, prime) = (grid.select_columns(&factors.columns), factors.prime);
    let numerator_bits = bits + grid.rows().bit_len();
    let sign = |i: usize| 1 - 2 * i128::from((i as u32).wrapping_mul(0x9e37_79b9).count_ones() % 2);
    let mut residual: Vec<i128> = (0..grid.rows()).map(sign).collect();
    let (mut sum, mut modulus) = (Integer::ZERO, Integer::ONE);
    while modulus.bit_len() <= numerator_bits + bits + 2 {
        budget.poll()?;
        let reduced = residual.iter().map(|r| r.rem_euclid(prime.into()) as u32);
        let mut digits: Vec<u32> = reduced.collect();
        factors.solve(&mut digits);
        for (i, rest) in residual.iter_mut().enumerate() {
            let pairs = grid.row(i).iter().zip(&digits);
            let image: i128 = pairs.map(|(&a, &x)| i128::from(a) * i128::from(x)).sum();
            *rest = (*rest - image) / i128::from(prime);
        }
        sum += &modulus * digits.iter().map(|&x| u64::from(x)).sum::<u64>();
        modulus *= prime;
    }
    // Within the bounds only one fraction has this residue, and Euclid's algorithm passes it.
    let (mut rest, mut above) = (sum % &modulus, modulus);
    let (mut earlier, mut denominator) = (Integer::ZERO, Integer::ONE);
    while rest.bit_len() > numerator_bits {
        budget.poll()?;
        let (quotient, next) = above.div_rem(&rest);
        above = std::mem::replace(&mut rest, next);
        let next = earlier - quotient * &denominator;
        earlier = std::mem::replace(&mut denominator, next);
    }
    Ok(denominator.abs())
}

/// Of a square matrix.
pub fn integer_determinant(grid: &Grid<Integer>, budget: &Budget) -> Result<Integer, Exhausted> {
    let mut squared_bound = Integer::ONE;
    for i in 0..grid.rows() {
        budget.poll()?;
        squared_bound *= grid.row(i).iter().map(|a| a * a).sum::<Integer>() + 1;
    }
    let bits = squared_bound.bit_len().div_ceil(2);
    let mut words = grid.map_all(|entry| i64::try_from(entry).ok());
    // The determinant is `known * cofactor`.
    let (mut known, mut cofactor, mut modulus) = (Integer::ONE, Integer::ZERO, Integer::ONE);
    for prime in primes_below(PRIME_LIMIT) {
        let factors = Factors::of(grid, prime, budget)?;
        // The primes so far divide the determinant, so those that miss the divisor divide the cofactor.
        if let Some(factors) = &factors
            && let Some(words) = words.take()
        {
            let found = divisor(&words, factors, bits, budget)?;
            modulus /= gcd(&modulus, &found);
            known = found;
        }
        let scale = residue(&known, prime);
        let Some(inverse) = inverse_mod(scale * residue(&modulus, prime), prime) else {
            continue;
        };
        let image = factors.map_or(0, |factors| factors.determinant);
        let gap = image + prime - scale * residue(&cofactor, prime) % prime;
        cofactor += &modulus * (gap * inverse % prime);
        modulus *= prime;
        if modulus.bit_len() + known.bit_len() > bits + 3 {
            if &cofactor * 2 > modulus {
                cofactor -= modulus;
            }
            return Ok(known * cofactor);
        }
    }
    Err(Exhausted::Memory)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A triangular matrix with this diagonal, mixed by operations that keep its determinant.
    fn check(diagonal: &[i64]) {
        let size = diagonal.len();
        let mut grid = Grid::new(size, size, |i, j| match i == j {
            true => Integer::from(diagonal[i]),
            false => Integer::from(if i < j { (i * j * j + i) % 7 } else { 0 }),
        });
        for (i, j) in (1..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
            grid[(i, j)] = &grid[(i, j)] - &grid[(i / 2, j)];
        }
        grid.swap_rows(0, size - 1);
        let expected: Integer = diagonal.iter().map(|&d| Integer::from(d)).product();
        assert_eq!(
            integer_determinant(&grid, &Budget::unhurried()),
            Ok(-expected)
        );
    }

    #[test]
    fn primes_that_divide_the_determinant_do_no_harm() {
        let primes: Vec<i64> = primes_below(PRIME_LIMIT)
            .take(3)
            .map(|p| p as i64)
            .collect();
        check(&[primes[0], -5, primes[0], 3, primes[2], 1 << 40]);
        check(&[primes[1], 7, 7, 7]);
        check(&[4, 0, 9]);
    }

    #[test]
    fn long_sums_are_reduced_in_time() {
        check(
            &(0..LAZY_PRODUCTS as i64 + 5)
                .map(|k| k % 2 + 1)
                .collect::<Vec<_>>(),
        );
    }
}
