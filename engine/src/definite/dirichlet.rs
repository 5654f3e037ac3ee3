//! Mellin transforms of rational functions of `exp(-u)`, such as Bose's and Fermi's: the power
//! series in `exp(-u)` turns into a Dirichlet series, and its partial fractions into polylogarithms.

use veracas_parser::Function::*;
use veracas_parser::{Constant, Name};

use super::mellin::Transform;
use super::search::{Found, Search, need};
use crate::rational::{apart, cancel, coefficients, linear};
use crate::rewrite::hyperbolic_to_exp;
use crate::{Expr, distribute};

const HIGHEST_POWER: i64 = 24;

impl Search<'_> {
    /// The transform at `exponent` in `x`, which is `exponent/k` in `u = x^k`.
    pub fn dirichlet(&mut self, kernel: &Expr, exponent: &Expr) -> Found<(Expr, Transform)> {
        let (x, w) = (self.x.clone(), Name::from("#w"));
        let kernel = hyperbolic_to_exp(kernel);
        let mut rates = Vec::new();
        for node in kernel.find_all(|node| node.as_exp().is_some() && node.contains(&x)) {
            let (offset, varying) = distribute(&node.as_power().1, &self.context)?.split_terms(&x);
            rates.push((need!(self.monomial(&varying)?), offset, node));
        }
        let (first, k) = need!(rates.first()).0.clone();
        let s = &(exponent / &k);
        let mut multiples = Vec::new();
        for (place, ((rate, own), ..)) in rates.iter().enumerate() {
            let ratio = cancel(&(rate / &first), &self.context)?;
            need!(ratio.as_ratio().filter(|_| *own == k));
            multiples.push(ratio * Expr::symbol(format!("#{place}")));
        }
        let mut unit = first * Expr::add(multiples).content();
        unit *= need!(self.required_sign(&unit));
        let mut pairs = Vec::new();
        for ((rate, _), offset, node) in rates {
            let count = need!(cancel(&(rate / &unit), &self.context)?.as_i64());
            need!((count.abs() <= HIGHEST_POWER).then_some(()));
            pairs.push((node, offset.exp() * Expr::from(&w).pow(-count)));
        }
        let rational = cancel(&kernel.replace_all(&pairs), &self.context)?;
        if rational.contains(&x) || !rational.substitute(&w, &Expr::zero()).is_zero() {
            return Ok(None);
        }
        let (mut series, mut pole) = (Expr::zero(), 0);
        for fraction in distribute(&apart(&rational, &w, &self.context)?, &self.context)?.terms() {
            let (scale, varying) = fraction.split_factors(&w);
            let (sum, order) = need!(self.dirichlet_series(&varying, &w, s)?);
            series += scale * sum;
            pole = pole.max(order);
        }
        let value = s.apply(Gamma) * series / unit.pow(s);
        Ok(Some((k, Transform::above(pole, value))))
    }

    /// The sum from 1 of the coefficients of `fraction` over `n^s`, and the order of its pole at 1.
    fn dirichlet_series(&mut self, fraction: &Expr, w: &Name, s: &Expr) -> Found<(Expr, i64)> {
        let var = Expr::from(w);
        let circle = var.pow(2) + 1;
        let (base, power) = fraction.as_power();
        if fraction.is_one() {
            return Ok(Some((Expr::zero(), 0)));
        } else if base == var {
            return Ok(Some((power.pow(-s), 0)));
        } else if *fraction == circle.recip() {
            return Ok(Some((
                polylogarithm(s, &(-1).into()) / Expr::from(2).pow(s),
                0,
            )));
        } else if *fraction == &var / circle {
            return Ok(odd_alternating(s).map(|sum| (sum, 0)));
        }
        let (slope, offset) = need!(linear(&base, w, &self.context)?);
        let order = need!(
            power
                .as_i64()
                .map(|k| -k)
                .filter(|k| (1..=HIGHEST_POWER).contains(k))
        );
        let z = -slope / &offset;
        if !z.is_one() && !(&z + 1).is_zero() && !self.require(&(1 - z.pow(2))) {
            return Ok(None);
        }
        // The coefficient of `w^n` is `z^n` times this polynomial in `n`.
        let count: Expr = (1..order).map(|j| (&var + j) / j).product();
        let terms = (0..).zip(need!(coefficients(&count, w, &self.context)?));
        let sum: Expr = terms.map(|(j, c)| c * polylogarithm(&(s - j), &z)).sum();
        Ok(Some((
            sum * offset.pow(power),
            if z.is_one() { order } else { 0 },
        )))
    }
}

fn polylogarithm(s: &Expr, z: &Expr) -> Expr {
    match z.as_i64() {
        Some(1) => s.apply(Zeta),
        Some(-1) if s.is_one() => -Expr::from(2).log(),
        Some(-1) => (Expr::from(2).pow(1 - s) - 1) * s.apply(Zeta),
        _ => Expr::call(Polylog, [s.clone(), z.clone()]),
    }
}

/// Dirichlet's beta function, where it has a closed form.
fn odd_alternating(s: &Expr) -> Option<Expr> {
    let (above, below) = match s.as_i64()? {
        2 => return Some(Expr::constant(Constant::Catalan)),
        1 => (1, 4),
        3 => (1, 32),
        5 => (5, 1536),
        7 => (61, 184_320),
        _ => return None,
    };
    Some(Expr::pi().pow(s) * Expr::ratio(above, below))
}
