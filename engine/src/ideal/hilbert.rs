//! Hilbert series of monomial ideals, by splitting on a pivot (Bigatti, J. Pure and Applied Algebra
//! 119, 1997). Series and polynomials are in variable 0.

use std::collections::BTreeMap;

use veracas_numeric::{Budget, Exhausted, Rational};

use crate::poly::{Monomial, Poly};

/// `numerator / (1 - T)^poles`, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HilbertSeries {
    pub numerator: Poly,
    pub poles: usize,
}

impl HilbertSeries {
    /// Of the quotient of a ring in `vars` variables by these monomials.
    pub fn of(monomials: &[Monomial], vars: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let mut numerator = numerator(monomials.to_vec(), budget)?;
        let mut poles = if numerator.is_zero() { 0 } else { vars };
        while poles > 0 && at_one(&numerator).is_zero() {
            numerator = numerator.over(&(Poly::one() - power(1)), budget)?;
            poles -= 1;
        }
        Ok(Self { numerator, poles })
    }

    /// The Krull dimension: -1 for the zero ring.
    pub fn dimension(&self) -> i64 {
        if self.numerator.is_zero() {
            -1
        } else {
            self.poles as i64
        }
    }

    pub fn degree(&self) -> Rational {
        at_one(&self.numerator)
    }

    /// Its values at large integers are the coefficients of the series.
    pub fn polynomial(&self, budget: &Budget) -> Result<Poly, Exhausted> {
        // With numerator = Σ e_k (1 - T)^k, the polynomial is Σ e_k binomial(T + d - k - 1, d - k - 1).
        let mut weights = Vec::new();
        let mut derivative = self.numerator.clone();
        for k in 1..=self.poles {
            budget.poll()?;
            weights.push(at_one(&derivative));
            derivative = derivative
                .derivative(0)
                .scale(&(Rational::NEG_ONE / Rational::from(k)));
        }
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
