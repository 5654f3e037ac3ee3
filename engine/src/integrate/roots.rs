//! Radicals that are nested, or inside sums and functions: substitutions that remove the innermost.

use veracas_numeric::Rational;
use veracas_parser::{Function, Name};

use super::search::{Found, Integrator, need};
use super::shapes::{as_radical, is_rational, nodes_with, rewrite};
use crate::rational::{Kernels, numerator_denominator};
use crate::{Expr, Signs, Stop};

const HIGHEST_ORDER: i64 = 60;

/// The distinct radicands that are rational in `x`, each with the least order of root that serves.
fn radicands(f: &Expr, x: &Name) -> Vec<(Expr, i64)> {
    let mut found: Vec<(Expr, i64)> = Vec::new();
    for node in nodes_with(f, x, |node| {
        as_radical(node).is_some_and(|(base, _)| is_rational(base, x))
    }) {
        let (base, exponent) = node.as_power();
        let index = found
            .iter()
            .position(|(known, _)| *known == base)
            .unwrap_or_else(|| {
                found.push((base, 1));
                found.len() - 1
            });
        let missing = (exponent * found[index].1)
            .as_ratio()
            .map_or(i64::MAX, |(_, denominator)| denominator);
        found[index].1 = found[index].1.saturating_mul(missing);
    }
    found.retain(|(_, order)| *order <= HIGHEST_ORDER);
    found
}

/// Puts `value` for `x`, and `root` for the root of this order of `base`.
fn put_root(f: &Expr, x: &Name, value: &Expr, (base, order): (&Expr, i64), root: &Expr) -> Expr {
    rewrite(f, x, &|node| match as_radical(node) {
        Some((own, exponent)) if own == base => Some(root.pow(exponent * Rational::from(order))),
        _ if node == base => Some(root.pow(order)),
        _ => node.as_symbol().map(|_| value.clone()),
    })
}

impl Integrator<'_> {
    /// `t^n = (a*x + b)/(c*x + d)`.
    pub fn root_of_linear(&mut self, f: &Expr, x: &Name) -> Found {
        for (base, order) in radicands(f, x) {
            let (above, below) = numerator_denominator(&base, &self.context)?;
            let (t, symbol) = self.fresh(Signs::POSITIVE);
            let Some((slope, offset)) = self.linear(&(above - below * symbol.pow(order)), x)?
            else {
                continue;
            };
            let value = -offset / slope;
            let g = put_root(f, x, &value, (&base, order), &symbol)
                * self.factored(&self.derivative(&value, &t)?)?;
            let g = self.with_plain_radicands(&g, &t)?;
            return self.integrate_then_put(&g, &t, &base.pow(Expr::ratio(1, order)));
        }
        Ok(None)
    }

    /// A square root times an exponential leads to the error functions, which are real on both sides.
    pub fn root_beside_exponential(&mut self, f: &Expr, x: &Name) -> Found {
        let has_exponential = f
            .factors()
            .iter()
            .any(|factor| factor.as_power().1.contains(x));
        if has_exponential && matches!(radicands(f, x)[..], [(_, 2)]) {
            self.root_of_linear(f, x)
        } else {
            Ok(None)
        }
    }

    /// Brings each rational radicand to lowest terms, and takes positive powers of `t` out of it.
    fn with_plain_radicands(&self, g: &Expr, t: &Name) -> Result<Expr, Stop> {
        let g = g.try_transform(|node| match as_radical(node) {
            Some((base, exponent)) if base.contains(t) && is_rational(base, t) => {
                Ok::<_, Stop>(crate::rational::cancel(base, &self.context)?.pow(exponent))
            }
            _ => Ok(node.clone()),
        })?;
        Ok(crate::simplify::refine(&g, &self.context))
    }

    /// Clears square roots from the denominator, which leaves a sum of plainer terms.
    pub fn rationalised(&mut self, f: &Expr, x: &Name) -> Found {
        if nodes_with(f, x, |node| as_radical(node).is_some()).is_empty() {
            return Ok(None);
        }
        let mut kernels = Kernels::with_variables(&[x.into()], &[f]);
        let fraction = kernels.reduced_fraction(f, &self.context)?;
        self.spend_on(&fraction)?;
        let fraction = need!(kernels.rationalise(&fraction, &self.context)?);
        let below = self.factored(&kernels.expr(fraction.denominator()))?;
        let groups = fraction
            .numerator()
            .collect_by(|var| !is_rational(&kernels.kernels()[var], x));
        let terms = groups.into_iter().map(|(roots, by)| {
            kernels.expr(&crate::poly::Poly::term(roots, Rational::ONE)) * kernels.expr(&by)
                / &below
        });
        self.integrate(&terms.sum(), x)
    }

    /// Euler's substitutions, which make the square root of a quadratic rational.
    pub fn euler(&mut self, f: &Expr, x: &Name) -> Found {
        let [(base, 2)] = &radicands(f, x)[..] else {
            return Ok(None);
        };
        let [c, b, a] = &need!(self.coefficients(base, x)?)[..] else {
            return Ok(None);
        };
        // The root of a square is linear on each side of its zero, and on one the new variable is constant.
        if self.expanded(&(b.pow(2) - a * c * 4))?.is_zero() {
            return Ok(None);
        }
        let (t, symbol) = self.fresh(Signs::REAL);
        let (value, root, back) = if !self.leans_negative(a) {
            let slope = self.any_root(a, 2)?;
            let value = (symbol.pow(2) - c) / (&slope * &symbol * 2 + b);
            (
                value.clone(),
                &symbol - &slope * value,
                base.sqrt() + slope * x,
            )
        } else if self.leans_positive(c) {
            let height = c.sqrt();
            let value = (b - &height * &symbol * 2) / (symbol.pow(2) - a);
            (
                value.clone(),
                &symbol * value + &height,
                (base.sqrt() - height) / x,
            )
        } else {
            return Ok(None);
        };
        let g = put_root(f, x, &value, (base, 2), &self.factored(&root)?)
            * self.factored(&self.derivative(&value, &t)?)?;
        let g = g.try_transform(|node| match node.argument_of(Function::Log) {
            Some(u) if is_rational(u, &t) => Ok::<_, Stop>(self.factored(u)?.log()),
            _ => Ok(node.clone()),
        })?;
        let g = self.with_plain_radicands(&g, &t)?;
        self.integrate_then_put(&g, &t, &back)
    }
}
