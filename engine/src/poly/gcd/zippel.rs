//! The sparse modular gcd (Zippel, EUROSAM 1979). Images in one variable are scaled to the gcd of
//! the leading coefficients, and those in two are interpolated by Newton's method.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Integer};

use super::{content_in, gcd, gcd_of_all};
use crate::poly::integral::ZPoly;
use crate::poly::interpolation::{Attempt, Line, Method, Plane, Problem, Rows, line};
use crate::poly::word::{Powers, Prime, Sequence};

/// A primitive guess at the gcd, which has at most these degrees, in every variable of the inputs.
pub(super) fn candidate(
    a: &ZPoly,
    b: &ZPoly,
    bounds: &BTreeMap<usize, u32>,
    sequence: &mut Sequence,
    budget: &Budget,
) -> Attempt<ZPoly> {
    let scaling_cost = |var| a.leading_in(var).len().min(b.leading_in(var).len());
    let cheapest = bounds
        .iter()
        .min_by_key(|&(&var, &degree)| (scaling_cost(var), !degree));
    let Some((&main, &degree)) = cheapest else {
        return Ok(None);
    };
    let leading = gcd(&a.leading_in(main), &b.leading_in(main), budget)?;
    // No variable divides the inputs, so a single term here leaves them no common content.
    let content = match leading.len() {
        1 => ZPoly::one(),
        _ => {
            let parts = [a, b].map(|poly| poly.collect(main).into_values());
            gcd_of_all(parts.into_iter().flatten(), budget)?
        }
    };
    let others = bounds.keys().filter(|&&var| var != main);
    let point: Vec<(usize, Integer)> = others
        .map(|&var| (var, (1 + sequence.below(1 << 30)).into()))
        .collect();
    let problem = Problem {
        inputs: &[a, b, &leading],
        main,
        point: &point,
        most_bits: a.factor_bits() + leading.factor_bits(),
        budget,
    };
    let method = Euclid {
        degree: degree as usize,
        budget,
    };
    let answers = problem.solve(&method, sequence)?.unwrap_or_default();
    let Some(scaled) = answers.first().filter(|poly| !poly.is_zero()) else {
        return Ok(None);
    };
    let primitive = scaled.over(&content_in(scaled, main, budget)?, budget)?;
    Ok(Some(primitive.times(&content, budget)?.primitive()))
}

/// Its inputs are the two polynomials, and the leading coefficient to impose.
struct Euclid<'a> {
    degree: usize,
    budget: &'a Budget,
}

impl Method for Euclid<'_> {
    fn start(&self, inputs: Vec<Line>, prime: Prime) -> Attempt<Vec<Line>> {
        let Ok([a, b, leading]) = <[Line; 3]>::try_from(inputs) else {
            return Ok(None);
        };
        if a.last() == Some(&0) || b.last() == Some(&0) {
            return Ok(None);
        }
        let common = prime.gcd(a, b, self.budget)?;
        let scaled = common.iter().map(|&c| prime.mul(c, leading[0]));
        Ok((common.len() == self.degree + 1).then(|| vec![scaled.collect()]))
    }

    fn extend(
        &self,
        inputs: &[Plane],
        known: Vec<Line>,
        at: u64,
        prime: Prime,
    ) -> Attempt<Vec<Rows>> {
        let degree = |plane: &Plane| plane.iter().map(|term| term.0[1]).max().unwrap_or(0);
        let most_nodes = degree(&inputs[0]).min(degree(&inputs[1])) + degree(&inputs[2]) + 1;
        let mut tables: Vec<Vec<u64>> = known[0].iter().map(|&value| vec![value]).collect();
        let (mut nodes, mut sequence) = (vec![at], Sequence::starting_at(at));
        while nodes.len() < most_nodes as usize {
            self.budget.poll()?;
            let node = prime.unit(&mut sequence);
            if nodes.contains(&node) {
                continue;
            }
            let powers = Powers::of(node, prime);
            let lines = inputs.iter().map(|plane| line(plane, &powers, prime));
            let Some(image) = self.start(lines.collect(), prime)? else {
                return Ok(None);
            };
            if !extend_newton(&mut tables, &nodes, node, &image[0], prime) {
                break;
            }
            nodes.push(node);
        }
        let rows = tables.iter().map(|table| {
            self.budget.poll()?;
            Ok(from_newton(table, &nodes, prime))
        });
        Ok(Some(vec![rows.collect::<Result<_, Exhausted>>()?]))
    }
}

/// Adds a node to Newton interpolants, unless they all pass through its values already.
fn extend_newton(
    tables: &mut [Vec<u64>],
    nodes: &[u64],
    node: u64,
    values: &[u64],
    prime: Prime,
) -> bool {
    let gaps: Vec<u64> = nodes.iter().map(|&other| prime.sub(node, other)).collect();
    let weight = prime.inverse(gaps.iter().fold(1, |product, &gap| prime.mul(product, gap)));
    let errors = tables.iter().zip(values).map(|(table, &value)| {
        let nested = table.iter().zip(&gaps).rev();
        prime.sub(
            value,
            nested.fold(0, |sum, (&c, &gap)| prime.add(prime.mul(sum, gap), c)),
        )
    });
    let errors: Vec<u64> = errors.collect();
    let changed = errors.iter().any(|&error| error != 0);
    if changed {
        for (table, error) in tables.iter_mut().zip(errors) {
            table.push(prime.mul(error, weight));
        }
    }
    changed
}

fn from_newton(table: &[u64], nodes: &[u64], prime: Prime) -> Vec<u64> {
    let mut poly = Vec::new();
    for (&coefficient, &node) in table.iter().zip(nodes).rev() {
        prime.times_linear(&mut poly, node);
        poly[0] = prime.add(poly[0], coefficient);
    }
    poly
}
