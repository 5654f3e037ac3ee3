//! Fractions whose kernels are roots: reducing their powers, and clearing them from a denominator.

use veracas_parser::{Constant, Function};

use super::Kernels;
use crate::poly::{Poly, RationalFunction};
use crate::{Context, Expr, Kind, Stop};

/// Each round reduces one level of nested roots.
const MOST_ROUNDS: usize = 8;
/// The highest degree of the norm that clearing a denominator may take.
const HIGHEST_NORM: u32 = 32;

/// The `n` and the `a` for which `kernel^n` is `a`.
pub fn as_root(kernel: &Expr) -> Option<(u32, Expr)> {
    match kernel.kind() {
        Kind::Constant(Constant::I) => Some((2, Expr::from(-1))),
        Kind::Call(Function::Cbrt, args) => Some((3, args[0].clone())),
        Kind::Pow(base, exponent) => match exponent.as_ratio()? {
            (1, index) => Some((index as u32, base.clone())),
            _ => None,
        },
        _ => None,
    }
}

impl Kernels {
    /// The roots in `poly` whose radicands are not powers of them already, outermost first.
    pub fn roots_in(&self, poly: &Poly) -> Vec<(usize, u32, Expr)> {
        let each = poly.variables().into_iter().filter_map(|var| {
            let kernel = &self.kernels()[var];
            let is_free = matches!(kernel.kind(), Kind::Pow(base, _) if matches!(base.kind(), Kind::Symbol(_) | Kind::Call(..) | Kind::Constant(_)));
            as_root(kernel).filter(|_| !is_free).map(|(index, radicand)| (var, index, radicand))
        });
        let mut roots: Vec<_> = each.collect();
        roots.sort_by_key(|(_, _, radicand)| std::cmp::Reverse(radicand.size()));
        roots
    }

    /// As [`Self::fraction`], with no root raised as high as its index.
    pub fn reduced_fraction(
        &mut self,
        expr: &Expr,
        context: &Context,
    ) -> Result<RationalFunction, Stop> {
        let fraction = self.fraction(expr, context)?;
        self.reduce(fraction, context)
    }

    fn reduce(
        &mut self,
        mut fraction: RationalFunction,
        context: &Context,
    ) -> Result<RationalFunction, Stop> {
        for _ in 0..MOST_ROUNDS {
            let is_reduced = |poly: &Poly| {
                self.roots_in(poly)
                    .iter()
                    .all(|(var, index, _)| poly.degree(*var) < *index)
            };
            if is_reduced(fraction.numerator()) && is_reduced(fraction.denominator()) {
                break;
            }
            let above = self.fraction(&self.try_expr(fraction.numerator(), context)?, context)?;
            let below = self.fraction(&self.try_expr(fraction.denominator(), context)?, context)?;
            let quotient = above.divided_by(&below, context.budget)?;
            fraction = quotient.ok_or_else(|| Stop::undefined("it divides by zero"))?;
        }
        Ok(fraction)
    }

    /// The fraction with no root in its denominator, by inverting that modulo each root's
    /// polynomial. The new denominator may vanish where the old one does not.
    pub fn rationalise(
        &mut self,
        fraction: &RationalFunction,
        context: &Context,
    ) -> Result<Option<RationalFunction>, Stop> {
        let budget = context.budget;
        let mut fraction = fraction.clone();
        let mut norm = 1u32;
        loop {
            let below = fraction.denominator();
            let root_of = |var: usize| {
                as_root(&self.kernels()[var]).map(|(index, radicand)| (var, index, radicand))
            };
            let Some((var, index, radicand)) = below
                .variables()
                .into_iter()
                .filter_map(root_of)
                .max_by_key(|root| root.2.size())
            else {
                return Ok(Some(fraction));
            };
            norm = norm.saturating_mul(index);
            if norm > HIGHEST_NORM {
                return Ok(None);
            }
            let (top, bottom) = self.fraction(&radicand, context)?.into_parts();
            let relation = Poly::variable(var)
                .pow(index, budget)?
                .times(&bottom, budget)?
                - top;
            if relation.degree(var) != index {
                return Ok(None);
            }
            let Some(inverse) = below.inverse_mod(&relation, var, budget)? else {
                return Ok(None);
            };
            let product = inverse.times(&fraction.numerator().clone().into(), budget)?;
            fraction = self.reduce(product, context)?;
        }
    }
}
