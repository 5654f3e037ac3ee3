//! The sparse modular gcd (Zippel, EUROSAM 1979).
//!
//! Variables are interpolated one at a time. The terms found so far are assumed to be all there
//! are, so each further image takes one Vandermonde system for each power of the main variable.
//! Images are scaled to the gcd of the leading coefficients, and primes are joined until the
//! coefficients settle.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Integer};

use super::image::{Point, monomial_at};
use super::{content_in, gcd};
use crate::poly::Monomial;
use crate::poly::integral::{ZPoly, symmetric};
use crate::poly::word::{Prime, Sequence};

/// A monomial in the other variables, with its power of the main one.
type Support = Vec<(u32, Monomial)>;

struct Problem<'a> {
    /// The two inputs, then the leading coefficient to impose.
    polys: [&'a ZPoly; 3],
    main: usize,
    degree: u32,
    budget: &'a Budget,
}

/// A primitive guess at the gcd, which has at most these degrees; `None` after an unlucky choice.
pub(super) fn candidate(
    a: &ZPoly,
    b: &ZPoly,
    bounds: &BTreeMap<usize, u32>,
    sequence: &mut Sequence,
    budget: &Budget,
) -> Result<Option<ZPoly>, Exhausted> {
    let scaling_cost = |var| a.leading_in(var).len().min(b.leading_in(var).len());
    let cheapest = bounds
        .iter()
        .min_by_key(|&(&var, &degree)| (scaling_cost(var), !degree));
    let Some((&main, &degree)) = cheapest else {
        return Ok(None);
    };
    let content = gcd(
        &content_in(a, main, budget)?,
        &content_in(b, main, budget)?,
        budget,
    )?;
    let leading = gcd(&a.leading_in(main), &b.leading_in(main), budget)?;
    let problem = Problem {
        polys: [a, b, &leading],
        main,
        degree,
        budget,
    };
    let Some(scaled) = problem.over_integers(bounds, sequence)? else {
        return Ok(None);
    };
    let primitive = scaled.over(&content_in(&scaled, main, budget)?, budget)?;
    Ok(Some(primitive.times(&content, budget)?.primitive()))
}

impl Problem<'_> {
    fn over_integers(
        &self,
        bounds: &BTreeMap<usize, u32>,
        sequence: &mut Sequence,
    ) -> Result<Option<ZPoly>, Exhausted> {
        let prime = Prime::draw(sequence);
        let Some((support, residues)) = self.first_image(bounds, prime, sequence)? else {
            return Ok(None);
        };
        let mut modulus = Integer::from(prime.0);
        let lift = |residue: &u64| symmetric(&Integer::from(*residue), &modulus);
        let mut values: Vec<Integer> = residues.iter().map(lift).collect();
        loop {
            let prime = Prime::draw(sequence);
            if prime.reduce(&modulus) == 0 {
                continue;
            }
            let others = bounds.keys().filter(|&&var| var != self.main);
            let steps: Point = others.map(|&var| (var, prime.unit(sequence))).collect();
            let Some(residues) = self.on_support(&support, &Point::new(), &steps, prime)? else {
                return Ok(None);
            };
            let inverse = prime.inverse(prime.reduce(&modulus));
            let next = &modulus * prime.0;
            let mut settled = true;
            for (value, residue) in values.iter_mut().zip(residues) {
                let step = prime.mul(prime.sub(residue, prime.reduce(value)), inverse);
                settled &= step == 0;
                *value = symmetric(&(&*value + &modulus * step), &next);
            }
            if settled {
                let whole = |(e, m): &(u32, Monomial)| m.times(&Monomial::power(self.main, *e));
                let poly = ZPoly::from_terms(support.iter().map(whole).zip(values));
                return Ok((!poly.is_zero()).then_some(poly));
            }
            modulus = next;
        }
    }

    fn first_image(
        &self,
        bounds: &BTreeMap<usize, u32>,
        prime: Prime,
        sequence: &mut Sequence,
    ) -> Result<Option<(Support, Vec<u64>)>, Exhausted> {
        let others: Vec<usize> = bounds.keys().copied().filter(|&v| v != self.main).collect();
        let mut fixed: Point = others.iter().map(|&v| (v, prime.unit(sequence))).collect();
        let mut steps = Point::new();
        let mut support: Support = (0..=self.degree).map(|e| (e, Monomial::one())).collect();
        let Some(mut values) = self.on_support(&support, &fixed, &steps, prime)? else {
            return Ok(None);
        };
        for var in others {
            let mut nodes = vec![fixed[&var]];
            let mut tables: Vec<Vec<u64>> = values.iter().map(|&value| vec![value]).collect();
            for _ in 0..bounds[&var] + self.polys[2].degree(var) {
                let node = prime.unit(sequence);
                fixed.insert(var, node);
                let image = self.on_support(&support, &fixed, &steps, prime)?;
                let Some(image) = image.filter(|_| !nodes.contains(&node)) else {
                    return Ok(None);
                };
                if !extend_newton(&mut tables, &nodes, node, &image, prime) {
                    break;
                }
                nodes.push(node);
            }
            let mut terms = Vec::new();
            for ((power, monomial), table) in support.iter().zip(&tables) {
                for (e, c) in (0..).zip(from_newton(table, &nodes, prime)) {
                    if c != 0 {
                        terms.push(((*power, monomial.times(&Monomial::power(var, e))), c));
                    }
                }
            }
            (support, values) = terms.into_iter().unzip();
            fixed.remove(&var);
            steps.insert(var, prime.unit(sequence));
        }
        Ok(Some((support, values)))
    }

    /// The coefficients on a support sorted by power, from images at the powers of `steps`. One
    /// image more than is needed tests the support.
    fn on_support(
        &self,
        support: &Support,
        fixed: &Point,
        steps: &Point,
        prime: Prime,
    ) -> Result<Option<Vec<u64>>, Exhausted> {
        let groups: Vec<_> = support.chunk_by(|a, b| a.0 == b.0).collect();
        let count = groups.iter().map(|group| group.len()).max().unwrap_or(0) + 1;
        let mut walks = self
            .polys
            .map(|poly| Walk::new(poly, self.main, fixed, steps, prime));
        let mut images = Vec::new();
        for _ in 0..count {
            self.budget.poll()?;
            let [a, b, leading] = walks.each_mut().map(|walk| walk.advance(prime));
            if a.last() == Some(&0) || b.last() == Some(&0) {
                return Ok(None);
            }
            let common = prime.gcd(a, b, self.budget)?;
            if common.len() != self.degree as usize + 1 {
                return Ok(None);
            }
            images.push(
                common
                    .iter()
                    .map(|&c| prime.mul(c, leading[0]))
                    .collect::<Vec<_>>(),
            );
        }
        let mut values = Vec::new();
        for group in groups {
            let nodes: Vec<u64> = group
                .iter()
                .map(|(_, m)| monomial_at(m, steps, prime))
                .collect();
            let sums: Vec<u64> = images
                .iter()
                .map(|image| image[group[0].0 as usize])
                .collect();
            match solve_vandermonde(&nodes, &sums, prime, self.budget)? {
                Some(solution) => values.extend(solution),
                None => return Ok(None),
            }
        }
        Ok(Some(values))
    }
}

/// A polynomial's images at successive powers of a point, one multiplication a term.
struct Walk {
    /// The power of the main variable, the value now, and its ratio from one image to the next.
    terms: Vec<(usize, u64, u64)>,
    degree: usize,
}

impl Walk {
    fn new(poly: &ZPoly, main: usize, fixed: &Point, steps: &Point, prime: Prime) -> Self {
        let terms = poly.terms.iter().map(|(m, c)| {
            let start = prime.mul(prime.reduce(c), monomial_at(m, fixed, prime));
            (m.degree(main) as usize, start, monomial_at(m, steps, prime))
        });
        Self {
            terms: terms.collect(),
            degree: poly.degree(main) as usize,
        }
    }

    fn advance(&mut self, prime: Prime) -> Vec<u64> {
        let mut dense = vec![0; self.degree + 1];
        for (power, value, ratio) in &mut self.terms {
            *value = prime.mul(*value, *ratio);
            dense[*power] = prime.add(dense[*power], *value);
        }
        dense
    }
}

/// Solves `sum_i c_i * nodes_i^(j + 1) = sums_j`, which has at least one equation to spare.
fn solve_vandermonde(
    nodes: &[u64],
    sums: &[u64],
    prime: Prime,
    budget: &Budget,
) -> Result<Option<Vec<u64>>, Exhausted> {
    let mut master = vec![1];
    for &node in nodes {
        budget.poll()?;
        times_linear(&mut master, node, prime);
    }
    let dot = |a: &[u64], b: &[u64]| a.iter().zip(b).fold(0, |s, (&x, &y)| (s + x * y) % prime.0);
    if dot(&master, sums) != 0 {
        return Ok(None);
    }
    let mut solution = Vec::new();
    for &node in nodes {
        budget.poll()?;
        // Synthetic division of the master polynomial by `z - node`, from the top.
        let (mut coefficient, mut top, mut bottom) = (0, 0, 0);
        for j in (0..nodes.len()).rev() {
            coefficient = prime.add(master[j + 1], prime.mul(coefficient, node));
            top = prime.add(top, prime.mul(coefficient, sums[j]));
            bottom = prime.mul(prime.add(bottom, coefficient), node);
        }
        if bottom == 0 {
            return Ok(None);
        }
        solution.push(prime.mul(top, prime.inverse(bottom)));
    }
    Ok(Some(solution))
}

/// Multiplies by `z - root`.
fn times_linear(poly: &mut Vec<u64>, root: u64, prime: Prime) {
    poly.insert(0, 0);
    for i in 0..poly.len() - 1 {
        poly[i] = prime.sub(poly[i], prime.mul(poly[i + 1], root));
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
        times_linear(&mut poly, node, prime);
        poly[0] = prime.add(poly[0], coefficient);
    }
    poly
}
