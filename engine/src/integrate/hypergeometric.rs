//! The last resort: binomials as `hyp2f1`, and a power times an exponential as the incomplete gamma function.

use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, is_polynomial, need, partition};
use crate::{Expr, Signs};

impl Integrator<'_> {
    pub fn hypergeometric(&mut self, f: &Expr, x: &Name) -> Found {
        let variable = Expr::from(x);
        let (power, rest) = partition(f, |factor| *factor.base() == variable);
        let m = if power.is_one() {
            Expr::zero()
        } else {
            power.as_power().1
        };
        let (base, p) = rest.as_power();
        if m.contains(x) {
            return Ok(None);
        }
        if !base.contains(x) && p.contains(x) {
            return Ok(incomplete_gamma(&m, &base, &p, x));
        }
        let (a, term) = base.split_terms(x);
        let (b, monomial) = term.split_factors(x);
        let (own, n) = monomial.as_power();
        if own != variable || a.is_zero() || p.contains(x) || n.contains(x) {
            return self.from_a_linear_factor(f, x);
        }
        // The series is in `z`, and real for `z < 1`: about infinity, if the constant term is negative.
        let (z, s, lowest) = if self.leans_negative(&a) && p.as_integer().is_none() {
            (-&a / &term, -(&m + 1) / &n - &p, -&n * &b * &monomial)
        } else {
            (-&term / &a, (&m + 1) / &n, &n * &a)
        };
        if s.as_i64().is_some_and(|s| s <= 0) {
            return Ok(None);
        }
        let series = Expr::call(Function::Hyp2f1, [Expr::one(), &p + &s + 1, &s + 1, z]);
        Ok(Some(f * x * base / lowest / s * series))
    }

    /// Moves the origin to the root of a linear factor that has a fractional power.
    fn from_a_linear_factor(&mut self, f: &Expr, x: &Name) -> Found {
        let factor = need!(f.factors().iter().find(
                |factor| factor.as_power().1.as_integer().is_none() && factor.base().is_sum()
            ));
        let (slope, offset) = need!(self.linear(factor.base(), x)?);
        if f.factors().len() != 2
            || f.factors().iter().any(|other| {
                other.base().as_symbol().is_some() && other.as_power().1.as_integer().is_none()
            })
        {
            return Ok(None);
        }
        let (t, symbol) = self.fresh(Signs::REAL);
        let g = f
            .replace(factor.base(), &symbol)
            .substitute(x, &((&symbol - offset) / &slope));
        let g = g.try_transform(|node| {
            if node.is_sum() && is_polynomial(node, &t) {
                self.expanded(node)
            } else {
                Ok(node.clone())
            }
        })?;
        let (constant, g) = g.split_factors(&t);
        Ok(self
            .hypergeometric(&g, &t)?
            .map(|found| found.substitute(&t, factor.base()) * constant / slope))
    }
}

/// The integral of `x^m * base^exponent`, where the exponent is `a + b*x^n`.
fn incomplete_gamma(m: &Expr, base: &Expr, exponent: &Expr, x: &Name) -> Option<Expr> {
    let (offset, term) = exponent.split_terms(x);
    let (own, n) = term.split_factors(x).1.as_power();
    if own.as_symbol() != Some(x) || n.contains(x) {
        return None;
    }
    let (s, z) = ((m + 1) / &n, -&term * base.log());
    if s.is_number() && !s.looks_negative() && !s.is_zero() {
        // `lowergamma(s, z)/z^s` is entire, but as written it is real only for positive `z`.
        return Some(
            base.pow(offset) * own.pow(m + 1) / n
                * Expr::call(Function::LowerGamma, [s.clone(), z.clone()])
                / z.pow(s),
        );
    }
    Some(
        -base.pow(offset) * own.pow(m + 1) / n
            * Expr::call(Function::UpperGamma, [s.clone(), z.clone()])
            / z.pow(s),
    )
}
