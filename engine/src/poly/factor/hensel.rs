//! Hensel lifting with the leading coefficients known: modulo primes and in two variables (Geddes,
//! Czapor and Labahn, "Algorithms for Computer Algebra", chapter 6), and from there by interpolation.

use veracas_numeric::poly::{IntPoly, ModPoly};
use veracas_numeric::{Budget, Exhausted};

use crate::poly::interpolation::{Attempt, Line, Method, Plane, Rows};
use crate::poly::word::Prime;

/// Taylor coefficients in the second variable, lowest first.
type Series = Vec<Line>;

/// Its inputs are the polynomial, and the leading coefficient of each factor.
pub(super) struct Hensel<'a> {
    /// The factors at the point, up to numbers.
    pub starts: &'a [IntPoly],
    pub budget: &'a Budget,
}

impl Method for Hensel<'_> {
    fn start(&self, inputs: Vec<Line>, prime: Prime) -> Attempt<Vec<Line>> {
        let scaled = |(start, leading): (&IntPoly, &Line)| {
            let image = start.reduce(prime.value()).monic().scale(leading[0]);
            (image.degree() == start.degree()).then(|| image.coefficients().to_vec())
        };
        Ok(self.starts.iter().zip(&inputs[1..]).map(scaled).collect())
    }

    fn extend(
        &self,
        inputs: &[Plane],
        known: Vec<Line>,
        at: u64,
        prime: Prime,
    ) -> Attempt<Vec<Rows>> {
        if known.iter().any(|line| line.last() == Some(&0)) {
            return Ok(None);
        }
        let lift = Lift {
            prime,
            budget: self.budget,
        };
        let mut factors = Vec::new();
        for (start, leading) in known.into_iter().zip(&inputs[1..]) {
            let top = |c: Line| [vec![0; start.len() - 1], c].concat();
            let mut series: Series = lift.taylor(leading, at)?.into_iter().map(top).collect();
            series[0] = start;
            factors.push(series);
        }
        let Some(factors) = lift.run(&lift.taylor(&inputs[0], at)?, factors)? else {
            return Ok(None);
        };
        let summed = |series: &Series| lift.shifted(transposed(series), prime.sub(0, at));
        factors
            .iter()
            .map(summed)
            .collect::<Result<_, _>>()
            .map(Some)
    }
}

/// Short lines count as padded with zeros.
fn transposed(lines: &[Line]) -> Vec<Line> {
    let length = lines.iter().map(Vec::len).max().unwrap_or(0);
    let entries = |k| lines.iter().map(move |l| l.get(k).copied().unwrap_or(0));
    (0..length).map(|k| entries(k).collect()).collect()
}

struct Lift<'a> {
    prime: Prime,
    budget: &'a Budget,
}

impl Lift<'_> {
    fn taylor(&self, plane: &Plane, at: u64) -> Result<Series, Exhausted> {
        let length = |k: usize| 1 + plane.iter().map(|term| term.0[k]).max().unwrap_or(0) as usize;
        self.budget
            .require((length(0) as u64).saturating_mul(64 * length(1) as u64))?;
        let mut rows = vec![vec![0; length(1)]; length(0)];
        for &([i, j], value) in plane {
            rows[i as usize][j as usize] = value;
        }
        Ok(transposed(&self.shifted(rows, at)?))
    }

    /// With `y + by` for the second variable `y`.
    fn shifted(&self, mut rows: Rows, by: u64) -> Result<Rows, Exhausted> {
        for row in &mut rows {
            let length = row.iter().rposition(|&c| c != 0).map_or(0, |top| top + 1);
            for done in (0..length.saturating_sub(1)).rev() {
                if done % 64 == 63 {
                    self.budget.poll()?;
                }
                for k in done..length - 1 {
                    row[k] = self.prime.residue(row[k] + by * row[k + 1]);
                }
            }
        }
        Ok(rows)
    }

    /// One coefficient of a product of series.
    fn convolution(&self, a: &[Line], b: &[Line], order: usize) -> Result<Line, Exhausted> {
        let mut sums: Vec<u128> = Vec::new();
        for (k, x) in a.iter().enumerate().take(order + 1) {
            let Some(y) = b.get(order - k).filter(|y| !y.is_empty()) else {
                continue;
            };
            if k % 16 == 0 || x.len() > 64 {
                self.budget.poll()?;
            }
            sums.resize(sums.len().max(x.len() + y.len() - 1), 0);
            for (i, &c) in x.iter().enumerate().filter(|term| *term.1 != 0) {
                for (sum, &d) in sums[i..].iter_mut().zip(y) {
                    *sum += u128::from(c * d);
                }
            }
        }
        let mut line: Line = sums.iter().map(|&sum| self.prime.wide(sum)).collect();
        line.truncate(line.iter().rposition(|&c| c != 0).map_or(0, |top| top + 1));
        Ok(line)
    }

    /// Each first coefficient, with the inverse of the product of the others modulo it.
    fn inverses(&self, factors: &[Series]) -> Attempt<Vec<[ModPoly; 2]>> {
        let first = |series: &Series| ModPoly::new(series[0].clone(), self.prime.value());
        let firsts: Vec<ModPoly> = factors.iter().map(first).collect();
        let invert = |(k, own): (usize, &ModPoly)| {
            let others = firsts[..k].iter().chain(&firsts[k + 1..]);
            let cofactor = others.fold(own.with(vec![1]), |all, f| (&all * f).remainder(own));
            let [common, inverse, _] = cofactor.extended_gcd(own, self.budget)?;
            Ok(common.is_constant().then(|| [own.clone(), inverse]))
        };
        firsts.iter().enumerate().map(invert).collect()
    }

    fn run(&self, target: &[Line], mut factors: Vec<Series>) -> Attempt<Vec<Series>> {
        let Some(inverses) = self.inverses(&factors)? else {
            return Ok(None);
        };
        let poly = |line: &Line| ModPoly::new(line.clone(), self.prime.value());
        // `partial[k]` is the product of the first `k` factors.
        let mut partial = vec![Series::new(); factors.len() + 1];
        partial[0].push(vec![1]);
        let mut multiply = |factors: &[Series], order: usize| {
            for (k, factor) in factors.iter().enumerate() {
                let coefficient = self.convolution(factor, &partial[k], order)?;
                partial[k + 1].truncate(order);
                partial[k + 1].push(coefficient);
            }
            Ok::<_, Exhausted>(poly(&partial[factors.len()][order]))
        };
        for (order, wanted) in target.iter().enumerate() {
            let error = &poly(wanted) - &multiply(&factors, order)?;
            if error.is_zero() {
                continue;
            }
            for (factor, [first, inverse]) in factors.iter_mut().zip(&inverses) {
                let correction = (&error.remainder(first) * inverse).remainder(first);
                if !correction.is_zero() {
                    factor.resize(factor.len().max(order + 1), Line::new());
                    factor[order] = (&poly(&factor[order]) + &correction)
                        .coefficients()
                        .to_vec();
                }
            }
            if factors.iter().map(|factor| factor.len() - 1).sum::<usize>() >= target.len() {
                return Ok(None);
            }
            multiply(&factors, order)?;
        }
        Ok(Some(factors))
    }
}
