//! Changing the order of a zero-dimensional ideal modulo a prime, by linear algebra in the quotient
//! ring (Faugère, Gianni, Lazard and Mora, J. Symbolic Computation 16, 1993).

use std::collections::BTreeMap;

use veracas_numeric::Exhausted;

use super::echelon::make_monic;
use super::matrix::Builder;
use super::table::{Id, Table};
use super::{Basis, Sparse};
use crate::ideal::order::{Order, divides};

/// The work is cubic in the dimension of the quotient ring.
const MAX_DIMENSION: usize = 4096;

/// `None` if the quotient ring is infinite or too large. The ideal is not the whole ring.
pub(super) fn change(basis: &Basis, order: &Order) -> Result<Option<Vec<Sparse>>, Exhausted> {
    let Some(standard) = standard_monomials(basis) else {
        return Ok(None);
    };
    let (size, vars) = (standard.len(), order.vars());
    let products = multiplication(basis, standard)?;
    let prime = i64::from(basis.prime);
    let residues =
        |sums: &[i64]| -> Vec<u32> { sums.iter().map(|sum| (sum % prime) as u32).collect() };
    let subtract = |sum: &mut i64, a: u32, b: u32| {
        *sum -= (u64::from(a) * u64::from(b)) as i64;
        *sum += (*sum >> 63) & (prime * prime);
    };

    // By key: a monomial to visit, and the variable and earlier normal form whose product it is.
    let mut pending = BTreeMap::from([(vec![0; vars], (vec![0; vars], None::<(usize, usize)>))]);
    let mut staircase: Vec<(Vec<u32>, Vec<u32>)> = Vec::new();
    // From its first entry on: a normal form, then the combination of the staircase that has it.
    let mut echelon: Vec<(usize, Vec<u32>)> = Vec::new();
    let mut found: Vec<Sparse> = Vec::new();
    while let Some((_, (monomial, source))) = pending.pop_first() {
        basis.budget.poll()?;
        if found.iter().any(|member| divides(member.lead(), &monomial)) {
            continue;
        }
        let mut sums = vec![0_i64; size + staircase.len() + 1];
        match source {
            None => sums[0] = 1,
            Some((var, earlier)) => {
                for (place, &c) in staircase[earlier]
                    .1
                    .iter()
                    .enumerate()
                    .filter(|entry| *entry.1 != 0)
                {
                    for &(target, d) in &products[place * vars + var] {
                        subtract(&mut sums[target as usize], basis.prime - c, d);
                    }
                }
            }
        }
        let form = residues(&sums[..size]);
        sums[size + staircase.len()] = 1;
        for (start, row) in &echelon {
            let factor = (sums[*start] % prime) as u32;
            if factor != 0 {
                for (sum, &c) in sums[*start..].iter_mut().zip(row) {
                    subtract(sum, factor, c);
                }
            }
        }
        let mut row = residues(&sums);
        let Some(start) = row[..size].iter().position(|&c| c != 0) else {
            let mut member = Sparse::default();
            member.push(&monomial, 1);
            for (step, &c) in staircase
                .iter()
                .zip(&row[size..])
                .rev()
                .filter(|entry| *entry.1 != 0)
            {
                member.push(&step.0, c);
            }
            found.push(member);
            continue;
        };
        row.drain(..start);
        make_monic(&mut row, basis.prime);
        echelon.push((start, row));
        for var in 0..vars {
            let next = times(&monomial, var);
            pending
                .entry(order.key(&next))
                .or_insert((next, Some((var, staircase.len()))));
        }
        staircase.push((monomial, form));
    }
    found.reverse();
    Ok(Some(found))
}

fn times(monomial: &[u32], var: usize) -> Vec<u32> {
    let mut product = monomial.to_vec();
    product[var] += 1;
    product
}

/// Those that no lead divides, starting with 1.
fn standard_monomials(basis: &Basis) -> Option<Table> {
    let vars = basis.order.vars();
    let leads = || basis.minimal.iter().map(|&member| basis.lead(member));
    if !(0..vars).all(|var| leads().any(|lead| lead[var] == lead.iter().sum())) {
        return None;
    }
    let mut table = Table::new(vars);
    table.insert(&vec![0; vars]);
    let mut next = 0;
    while next < table.len() {
        for var in 0..vars {
            let product = times(table.get(next as Id), var);
            if !leads().any(|lead| divides(lead, &product)) {
                table.insert(&product);
            }
        }
        if table.len() > MAX_DIMENSION {
            return None;
        }
        next += 1;
    }
    Some(table)
}

/// The normal form of each standard monomial times each variable.
fn multiplication(basis: &Basis, mut standard: Table) -> Result<Vec<Vec<(Id, u32)>>, Exhausted> {
    let mut builder = Builder::new(basis);
    for id in 0..standard.len() as Id {
        for var in 0..basis.order.vars() {
            builder.add([times(standard.get(id), var).as_slice()].into_iter(), &[1]);
        }
    }
    let matrix = builder.finish()?;
    let forms = matrix
        .echelon
        .remainders(&matrix.rows)?
        .into_iter()
        .map(|row| {
            let places = row
                .columns
                .iter()
                .map(|&column| standard.insert(matrix.columns.get(column)));
            places.zip(row.coefficients.iter().copied()).collect()
        });
    Ok(forms.collect())
}
