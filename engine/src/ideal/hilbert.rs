//! Hilbert series of monomial ideals, by splitting on a pivot (Bigatti, J. Pure and Applied Algebra
//! 119, 1997). Series and polynomials are in variable 0.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Rational};

use crate::poly::{Monomial, Poly};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HilbertSeries {
    /// Over `(1 - T)^vars`. It stays sparse, as it would not in lowest terms.
    unreduced: Poly,
    vars: usize,
    /// The order of the pole at 1.
    pub poles: usize,
    /// The coefficients in powers of `1 - T`, from the first that is not zero up to the constant.
    expansion: Vec<Rational>,
}

impl HilbertSeries {
    /// Of the quotient of a ring in `vars` variables by these monomials.
    pub fn of(monomials: &[Monomial], vars: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let unreduced = numerator(monomials.to_vec(), budget)?;
        let (mut derivative, mut expansion) = (unreduced.clone(), Vec::new());
        for k in 1..=vars + 1 {
            budget.poll()?;
            expansion.extend(
                Some(at_one(&derivative)).filter(|c| !c.is_zero() || !expansion.is_empty()),
            );
            derivative = derivative
                .derivative(0)
                .scale(&(Rational::NEG_ONE / Rational::from(k)));
        }
        Ok(Self {
            unreduced,
            vars,
            poles: expansion.len().saturating_sub(1),
            expansion,
        })
    }

    /// Over `(1 - T)^poles`.
    pub fn numerator(&self, budget: &Budget) -> Result<Poly, Exhausted> {
        let pole = Poly::one() - power(1);
        (self.poles..self.vars).try_fold(self.unreduced.clone(), |rest, _| rest.over(&pole, budget))
    }

    /// The Krull dimension: -1 for the zero ring.
    pub fn dimension(&self) -> i64 {
        self.expansion.len() as i64 - 1
    }

    pub fn degree(&self) -> Rational {
        self.expansion.first().cloned().unwrap_or_default()
    }

    /// Its values at large integers are the coefficients of the series.
    pub fn polynomial(&self, budget: &Budget) -> Result<Poly, Exhausted> {
        // A pole of order k + 1 gives binomial(T + k, k).
        let weights = &self.expansion[..self.poles];
        let (mut sum, mut binomial) = (Poly::zero(), Poly::one());
        for (k, weight) in (1_usize..).zip(weights.iter().rev()) {
            sum = sum + binomial.scale(weight);
            let next = power(1).scale(&(Rational::ONE / Rational::from(k))) + Poly::one();
            binomial = binomial.times(&next, budget)?;
        }
        Ok(sum)
    }
}

fn power(exponent: u32) -> Poly {
    Poly::term(Monomial::power(0, exponent), Rational::ONE)
}

fn at_one(poly: &Poly) -> Rational {
    poly.terms().fold(Rational::ZERO, |sum, (_, c)| sum + c)
}

/// Over `(1 - T)^vars`.
fn numerator(mut monomials: Vec<Monomial>, budget: &Budget) -> Result<Poly, Exhausted> {
    monomials.sort_by_key(Monomial::total_degree);
    let mut minimal: Vec<Monomial> = Vec::new();
    for monomial in monomials {
        budget.poll()?;
        if !minimal.iter().any(|smaller| smaller.divides(&monomial)) {
            minimal.push(monomial);
        }
    }
    let mut counts = BTreeMap::new();
    for (var, _) in minimal.iter().flat_map(Monomial::powers) {
        *counts.entry(var).or_insert(0) += 1;
    }
    let (alone, mut tangled): (Vec<_>, Vec<_>) = minimal
        .into_iter()
        .partition(|m| m.powers().all(|(var, _)| counts[&var] == 1));
    let mut product = Poly::one();
    if let Some((&var, _)) = counts
        .iter()
        .filter(|entry| *entry.1 > 1)
        .max_by_key(|entry| entry.1)
    {
        let mixed = tangled.iter().filter(|m| m.powers().len() > 1);
        let mut exponents: Vec<u32> = mixed.map(|m| m.degree(var)).filter(|&e| e > 0).collect();
        exponents.sort_unstable();
        let exponent = exponents[exponents.len() / 2];
        let pivot = Monomial::power(var, exponent);
        let colon = tangled
            .iter()
            .filter_map(|m| m.div_exact(&m.gcd(&pivot)))
            .collect();
        tangled.push(pivot);
        product = numerator(tangled, budget)?
            + numerator(colon, budget)?.times(&power(exponent), budget)?;
    }
    alone.iter().try_fold(product, |product, m| {
        product.times(&(Poly::one() - power(m.total_degree() as u32)), budget)
    })
}
