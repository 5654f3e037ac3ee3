//! Images of polynomials in one variable modulo a prime, and the degree bounds that they give.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted};

use crate::poly::Monomial;
use crate::poly::integral::ZPoly;
use crate::poly::word::{Powers, Prime, Sequence};

/// Non-zero values of variables.
type Point = BTreeMap<usize, Powers>;

fn monomial_at(monomial: &Monomial, point: &Point, prime: Prime) -> u64 {
    let powers = monomial.powers();
    powers.fold(1, |value, (var, e)| prime.mul(value, point[&var].get(e)))
}

/// For each variable, the exponent and the value of each term that holds it.
struct Slices {
    by_variable: BTreeMap<usize, Vec<(u32, u64)>>,
    total: u64,
}

impl Slices {
    fn new(poly: &ZPoly, point: &Point, prime: Prime) -> Self {
        let mut by_variable: BTreeMap<usize, Vec<(u32, u64)>> = BTreeMap::new();
        let mut total = 0;
        for (monomial, coefficient) in &poly.terms {
            let value = prime.mul(
                prime.reduce(coefficient),
                monomial_at(monomial, point, prime),
            );
            total = prime.add(total, value);
            for (var, exponent) in monomial.powers() {
                by_variable.entry(var).or_default().push((exponent, value));
            }
        }
        Self { by_variable, total }
    }

    /// The image with `var` scaled by its value and the others fixed, unless its degree drops.
    fn image(
        &self,
        var: usize,
        prime: Prime,
        budget: &Budget,
    ) -> Result<Option<Vec<u64>>, Exhausted> {
        let terms = &self.by_variable[&var];
        let degree = terms.iter().map(|term| term.0).max().unwrap_or(0);
        budget.require(8 * u64::from(degree))?;
        let mut dense = vec![0; degree as usize + 1];
        dense[0] = self.total;
        for &(exponent, value) in terms {
            dense[exponent as usize] = prime.add(dense[exponent as usize], value);
            dense[0] = prime.sub(dense[0], value);
        }
        Ok((dense.last() != Some(&0)).then_some(dense))
    }
}

/// Lowers upper bounds on the degrees of the gcd, and drops those that reach 0.
///
/// Where an input keeps its degree, so does each of its factors; so the image of the gcd has full
/// degree, and it divides the gcd of the images.
pub(super) fn tighten(
    bounds: &mut BTreeMap<usize, u32>,
    a: &ZPoly,
    b: &ZPoly,
    sequence: &mut Sequence,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let prime = Prime::draw(sequence);
    let vars = a.degrees().into_keys().chain(b.degrees().into_keys());
    let point: Point = vars
        .map(|var| (var, Powers::of(prime.unit(sequence), prime)))
        .collect();
    let (a, b) = (Slices::new(a, &point, prime), Slices::new(b, &point, prime));
    for (&var, bound) in bounds.iter_mut() {
        if let (Some(a), Some(b)) = (a.image(var, prime, budget)?, b.image(var, prime, budget)?) {
            *bound = (*bound).min(prime.gcd(a, b, budget)?.len() as u32 - 1);
        }
    }
    bounds.retain(|_, bound| *bound > 0);
    Ok(())
}
