//! Transposed Vandermonde systems, in quadratic time (Zippel, J. Symbolic Computation 9, 1990).

use veracas_numeric::{Budget, Exhausted};

use crate::poly::word::Prime;

/// For each list of `sums`, solves `sum_i c_i * nodes_i^(j + 1) = sums_j`; the result is by node.
/// `None` if two nodes are equal, or if a spare equation fails.
pub(super) fn solve(
    nodes: &[u64],
    sums: &[Vec<u64>],
    prime: Prime,
    budget: &Budget,
) -> Result<Option<Vec<Vec<u64>>>, Exhausted> {
    let mut master = vec![1];
    for &node in nodes {
        budget.poll()?;
        prime.times_linear(&mut master, node);
    }
    let fails = |sums: &Vec<u64>| sums.len() > nodes.len() && prime.dot(&master, sums) != 0;
    if sums.iter().any(fails) {
        return Ok(None);
    }
    let (mut solution, mut quotient) = (Vec::new(), vec![0; nodes.len()]);
    for &node in nodes {
        budget.poll()?;
        // Synthetic division of the master polynomial by `z - node`, from the top.
        let (mut coefficient, mut bottom) = (0, 0);
        for j in (0..nodes.len()).rev() {
            coefficient = prime.add(master[j + 1], prime.mul(coefficient, node));
            quotient[j] = coefficient;
            bottom = prime.mul(prime.add(bottom, coefficient), node);
        }
        if bottom == 0 {
            return Ok(None);
        }
        let inverse = prime.inverse(bottom);
        let values = sums.iter().map(|sums| prime.dot(&quotient, sums));
        solution.push(values.map(|top| prime.mul(top, inverse)).collect());
    }
    Ok(Some(solution))
}
