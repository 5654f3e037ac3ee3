//! Integrals over the whole line: Gaussian moments, and Fourier integrals of rational functions by residues.

use veracas_numeric::Field;
use veracas_parser::Function::Factorial;

use super::search::{Found, Search, need};
use crate::rational::{coefficients, linear, numerator_denominator};
use crate::rewrite::{exp_to_trig, to_exp};
use crate::simplify::complex_parts;
use crate::solve::polynomial_roots;
use crate::{Expr, Kind, distribute, expand, nth_derivative};

const MOST_TERMS: usize = 300;

impl Search<'_> {
    /// Each term, with waves written as exponentials, as an amplitude and an exponent.
    fn exponential_terms(&self, f: &Expr) -> Found<Vec<(Expr, Expr)>> {
        let spread = distribute(&to_exp(f, &self.context)?, &self.context)?;
        let split = |term: &Expr| {
            let (exponentials, others): (Vec<Expr>, Vec<Expr>) = term
                .factors()
                .iter()
                .cloned()
                .partition(|factor| factor.as_exp().is_some() && factor.contains(&self.x));
            (
                Expr::mul(others),
                exponentials.iter().map(|e| e.as_power().1).sum(),
            )
        };
        Ok(
            (spread.terms().len() <= MOST_TERMS)
                .then(|| spread.terms().iter().map(split).collect()),
        )
    }

    /// Without `i`, if the integrand has none.
    fn made_real(&self, value: &Expr, f: &Expr) -> Found {
        if f.has_i() || !value.has_i() {
            return Ok(Some(value.clone()));
        }
        let context = self.context.over(Field::Complex);
        let spread = exp_to_trig(&expand(value, &context)?, &context)?;
        Ok(complex_parts(&spread, &context).map(|(re, _)| re))
    }

    /// Polynomials times exponentials of quadratics.
    pub fn gaussian(&mut self, f: &Expr) -> Found {
        need!(f.any(|node| node.as_exp().is_some()).then_some(()));
        let mut total = Expr::zero();
        for (amplitude, exponent) in need!(self.exponential_terms(f)?) {
            let [c, b, a] = &need!(coefficients(&exponent, &self.x, &self.context)?)[..] else {
                return Ok(None);
            };
            let weights = need!(coefficients(&amplitude, &self.x, &self.context)?);
            need!(self.require(&-a).then_some(()));
            let (mean, variance) = (-b / (a * 2), -(a * 2).recip());
            let (mut before, mut moment, mut sum) = (Expr::zero(), Expr::one(), Expr::zero());
            for (n, weight) in weights.iter().enumerate() {
                sum += weight * &moment;
                let next = distribute(&(&mean * &moment + &variance * before * n), &self.context)?;
                (before, moment) = (moment, next);
            }
            let peak = expand(&(c - b.pow(2) / (a * 4)), &self.context)?;
            total += sum * (-Expr::pi() / a).sqrt() * peak.exp();
        }
        self.made_real(&total, f)
    }

    /// The roots of a denominator. Those whose radicand has no known sign are required to be off
    /// the line, where alone the integral converges.
    fn poles(&mut self, below: &Expr) -> Found<Vec<(Expr, u32)>> {
        let poles = polynomial_roots(below, &self.x, &self.context)?;
        let is_root =
            |node: &Expr| matches!(node.kind(), Kind::Pow(_, by) if by.as_integer().is_none());
        let known = self.conditions.len();
        for root in poles.iter().flat_map(|(pole, _)| pole.find_all(is_root)) {
            let signs = self.context.signs(root.base());
            if !root.is_constant() && !signs.is_nonnegative() && !signs.is_negative() {
                need!(self.require(&-root.base()).then_some(()));
            }
        }
        Ok(Some(match self.conditions.len() > known {
            true => polynomial_roots(below, &self.x, &self.context)?,
            false => poles,
        }))
    }

    /// Rational functions times waves, by Jordan's lemma. A real pole of a term counts half, which
    /// is right if the whole has none.
    pub fn residues(&mut self, f: &Expr) -> Found {
        let x = self.x.clone();
        let context = self.context.over(Field::Complex);
        let mut total = Expr::zero();
        for (amplitude, exponent) in need!(self.exponential_terms(f)?) {
            let (side, decay) = match linear(&exponent, &x, &context)? {
                None if !exponent.contains(&x) => (1, 2),
                None => return Ok(None),
                Some((slope, _)) => {
                    let frequency = expand(&(slope / Expr::i()), &context)?;
                    (need!(self.required_sign(&frequency)), 1)
                }
            };
            let (above, below) = numerator_denominator(&amplitude, &context)?;
            let top = need!(coefficients(&above, &x, &context)?);
            let bottom = need!(coefficients(&below, &x, &context)?);
            let leading = need!(bottom.last().filter(|_| top.len() + decay <= bottom.len()));
            let poles = need!(self.poles(&below)?);
            for (pole, order) in &poles {
                let height = need!(complex_parts(pole, &self.context)).1;
                let turns = match self.is_zero(&height)? {
                    true => 1,
                    false if need!(self.required_sign(&height)) == side => 2,
                    false => continue,
                };
                let others = poles.iter().filter(|(other, _)| other != pole);
                let others: Expr = others
                    .map(|(other, count)| (self.var() - other).pow(*count))
                    .product();
                let regular = &above * exponent.exp() / (leading * others);
                let residue =
                    nth_derivative(&regular, &x, order - 1, &context)?.substitute(&x, pole);
                total += Expr::pi() * Expr::i() * residue * (side * turns)
                    / Expr::from(order - 1).apply(Factorial);
            }
        }
        self.made_real(&total, f)
    }
}
